#include "engine/derived.h"

#include "engine/save.h"

static bool copy_rows(Job *job) {
    Object *object = job->extra;
    SavedRows *rows = ARENA_NEW(job->arena, SavedRows);
    *rows = saved_rows_copy(job->session->snapshot, object, job->arena);
    object->original = rows;
    return true;
}

bool derived_set_original(Session *session, const Object *table, bool keeps) {
    Colonnade *database = session->database;
    if (keeps == (table->original != NULL)) return true;
    Object *object = object_clone(table);
    if (!object) return session_out_of_memory(session);
    pool_release(object->original_pool);
    object->original = NULL;
    object->original_pool = keeps ? pool_new(&database->memory, NULL) : NULL;
    bool ok =
        !keeps || (object->original_pool
                       ? job_attempt(&(Job){session, .arena = &object->original_pool->arena, .extra = object},
                                     copy_rows)
                       : session_out_of_memory(session));
    ok = ok && definitions_replace(&database->definitions, table, object, &session->error);
    object_release(object);
    session_see_definitions(session);
    return ok;
}

bool derived_note_write(Session *session, const Object *table, bool truncates) {
    bool is_edit = session->settings.origin == ORIGIN_USER;
    if (!is_edit && !truncates) return true;
    table = directory_find(session->directory, OBJECT_TABLE, table->named.schema, table->named.name);
    return derived_set_original(session, table, is_edit);
}

/* Keeps the original rows of derived tables that are edited. */
#include "engine/persist/save.h"

#include <assert.h>

typedef struct Copying {
    Attempt attempt;
    const Snapshot *snapshot;
    Object *table;
} Copying;

static void copy_rows(Attempt *attempt) {
    const Copying *copying = (Copying *)attempt;
    SavedRows *rows = NEW(attempt, SavedRows);
    *rows = saved_rows_copy(copying->snapshot, copying->table, attempt);
    copying->table->original = rows;
}

static bool keep_original(Session *session, Object *table) {
    table->original_arena = shared_arena_new(&session->database->memory, NULL);
    if (!table->original_arena) return session_out_of_memory(session);
    Copying copying = {{&table->original_arena->arena, &session->error}, session->snapshot, table};
    return attempt_run(&copying.attempt, copy_rows);
}

bool derived_set_original(Session *session, const Object *table, bool keeps) {
    assert(session->is_writing);
    Colonnade *database = session->database;
    if (keeps == (table->original != NULL)) return true;
    Object *object = object_clone_alike(table);
    if (!object) return session_out_of_memory(session);
    shared_arena_release(object->original_arena);
    object->original = NULL;
    object->original_arena = NULL;
    bool ok = (!keeps || keep_original(session, object)) &&
              definitions_replace(&database->definitions, table, object, &session->error);
    object_release(object);
    session_see_definitions(session);
    return ok;
}

bool derived_note_write(Session *session, const Object *table, bool truncates) {
    bool is_edit = session->settings.origin == ORIGIN_USER;
    if (!is_edit && !truncates) return true;
    table = catalog_find(session->catalog, OBJECT_TABLE, table->named.schema, table->named.name);
    return derived_set_original(session, table, is_edit);
}

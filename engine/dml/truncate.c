/* TRUNCATE. */
#include "engine/dml/private.h"
#include "storage/write.h"

bool truncate_bind(Session *session, Command *command) {
    const CommandSpec *spec = &command->spec;
    const AstObjectList *objects = &spec->statement->drop.objects;
    ObjectList *tables = &command->dependencies;
    tables->items = ARENA_ARRAY(&command->arena, const Object *, objects->count);
    if (!tables->items) return session_out_of_memory(session);
    for (int i = 0; i < objects->count; i++) {
        const char *role = spec->scope.role;
        const Object *table = find_stored_table(session, spec->scope, spec->source, objects->items[i].path);
        if (!table || !rights_require(session->catalog, role, table, AST_MAY_TRUNCATE, &session->error))
            return false;
        tables->items[tables->count++] = object_hold(table);
    }
    command->guard = tables->items[0]->table.table->id;
    command->has_guard =
        tables->count == 1 && !spec->statement->cascade && !spec->statement->drop.restarts_identity;
    return true;
}

static bool is_listed(const Command *command, int id) {
    for (int i = 0; i < command->dependencies.count; i++)
        if (command->dependencies.items[i]->table.table->id == id) return true;
    return false;
}

/* Tables that refer to this one go first, if they are to go. Keys are only ever added to tables that exist,
 * but may still form a ring, which `depth` cuts. */
static bool truncate_table(Session *session, const Command *command, const Table *table, int depth) {
    enum { MAX_DEPTH = 16 };
    Store *store = session->database->store;
    bool cascades = command->spec.statement->cascade;
    if (!snapshot_table(session->snapshot, table)->rows.count && !cascades) return true;
    bool has_others = (cascades || command->dependencies.count > 1) && depth < MAX_DEPTH;
    for (const ForeignKey *key = NULL; has_others && (key = store_next_foreign_key(store, key));) {
        if (key->parent != table->id || key->table == table->id) continue;
        if (!is_listed(command, key->table)) {
            if (!cascades) continue;
            if (!rights_require(session->catalog, command->spec.scope.role,
                                catalog_table(session->catalog, key->table), AST_MAY_TRUNCATE,
                                &session->error))
                return false;
        }
        if (!session_may_go_on(session) ||
            !truncate_table(session, command, store_table(store, key->table), depth + 1))
            return false;
    }
    return referential_truncate(session, table);
}

bool truncate_run(Session *session, const Command *command, Outcome *outcome) {
    const AstStatement *statement = command->spec.statement;
    for (int i = 0; i < command->dependencies.count; i++) {
        const Table *table = command->dependencies.items[i]->table.table;
        const TableData *data = snapshot_table(session->snapshot, table);
        bool restarts = data->sequence && statement->drop.restarts_identity;
        outcome->count += data->rows.count;
        if (table->origin == ORIGIN_DERIVED &&
            !UPCALL(session, derived_note_write)(session, command->dependencies.items[i], true))
            return false;
        if (!truncate_table(session, command, table, 0) ||
            (restarts && !store_set_sequence(session->database->store, table, 0, &session->error)))
            return false;
    }
    return true;
}

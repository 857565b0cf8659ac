/* The rows as they will be go through the query that would insert them, which computes their generated
 * columns and their checks. As in PostgreSQL, it runs as the table's owner. */
#include "engine/dml/private.h"
#include "storage/write.h"

#include <assert.h>

typedef struct SetNullRules {
    RowRules rules; /* first, so that it leads back to the whole */
    Session *session;
    Command *command; /* of the last update, or NULL; it is in the arena */
    Arena arena;
} SetNullRules;

static bool has_rules(const CatalogTable *table) {
    for (int i = 0; i < table->table->column_count; i++)
        if (table->columns[i].generated.expr) return true;
    return table->check_count;
}

static bool sets(const Update *update, int column) {
    for (int i = 0; i < update->column_count; i++)
        if (update->columns[i] == column) return true;
    return false;
}

static void forget_update(SetNullRules *state) {
    if (!state->command) return;
    command_fini(state->command);
    arena_fini(&state->arena);
    state->command = NULL;
}

/* The listed columns of the rows, after the update. */
static Rows *nulled_rows(SetNullRules *state, const Table *table, const Update *update, const int *columns,
                         int count) {
    const Rows *stored = &snapshot_table(state->session->snapshot, table)->rows;
    Type *types = ARENA_ARRAY(&state->arena, Type, count + 1);
    for (int i = 0; types && i < count; i++) types[i] = table->columns[columns[i]].type;
    Rows *rows = types ? rows_new(&state->arena, types, count, update->count) : NULL;
    for (int i = 0; rows && i < count; i++) {
        PhysicalType physical = type_physical(types[i]);
        bool is_nulled = sets(update, columns[i]);
        for (int32_t row = 0; row < update->count; row++)
            vector_set(rows->columns[i], physical, row,
                       is_nulled ? (Value){.is_null = true}
                                 : vector_get(stored->columns[columns[i]], physical, update->rows[row]));
    }
    return rows;
}

/* What an INSERT of the updated rows would be given by its query. NULL with an error. */
static const Rows *compute(SetNullRules *state, const Object *object, const Update *update) {
    Session *session = state->session;
    const Table *table = object->table.table;
    const char *owner = session_intern(session, object->named.owner);
    arena_init(&state->arena, &session->memory);
    Command *command = ARENA_NEW(&state->arena, Command);
    int *columns = ARENA_ARRAY(&state->arena, int, table->column_count), count = 0;
    for (int i = 0; columns && i < table->column_count; i++)
        if (!object->table.columns[i].generated.expr) columns[count++] = i;
    const Rows *rows = owner && command && columns ? nulled_rows(state, table, update, columns, count) : NULL;
    if (!rows) {
        arena_fini(&state->arena);
        session_out_of_memory(session);
        return NULL;
    }
    command_init(state->command = command, session,
                 &(CommandSpec){FORM_LOAD, {owner}, .table = object, .columns = columns, .count = count});
    if (!command_bind(session, command)) return NULL;
    inputs_give(command->inputs, rows);
    RunContext context;
    rows = command_open_run(session, command, NULL, &context)
               ? prepared_query_run(command->prepared, &context, &session->error)
               : NULL;
    command_close_run(command);
    return rows;
}

static bool complete(RowRules *rules, const Table *table, Update *update) {
    SetNullRules *state = (SetNullRules *)rules;
    Session *session = state->session;
    const Object *object = catalog_table(session->catalog, table->id);
    if (!has_rules(&object->table)) return true;
    forget_update(state);
    const Rows *rows = compute(state, object, update);
    if (!rows || !write_passes_checks(state->command, rows, &session->error)) return false;
    int *columns = ARENA_ARRAY(&state->arena, int, table->column_count), count = 0;
    Vector *values = ARENA_ARRAY(&state->arena, Vector, table->column_count);
    if (!columns || !values) return session_out_of_memory(session);
    for (; count < update->column_count; count++) {
        columns[count] = update->columns[count];
        values[count] = update->values[count];
    }
    for (int i = 0; i < table->column_count; i++) {
        if (!object->table.columns[i].generated.expr || sets(update, i)) continue;
        columns[count] = i;
        values[count++] = rows->columns[state->command->bound->write.values[i]];
    }
    *update = (Update){update->count, update->rows, count, columns, values};
    return true;
}

static Store *begin(SetNullRules *state, Session *session) {
    assert(session->is_writing);
    state->rules.complete = complete;
    state->session = session;
    state->command = NULL;
    store_use_rules(session->database->store, &state->rules);
    return session->database->store;
}

static void end(SetNullRules *state) {
    store_use_rules(state->session->database->store, NULL);
    forget_update(state);
}

int32_t referential_delete(Session *session, const Table *table, const int32_t *rows, int32_t count) {
    SetNullRules state;
    count = store_delete(begin(&state, session), table, rows, count, &session->error);
    end(&state);
    return count;
}

bool referential_truncate(Session *session, const Table *table) {
    SetNullRules state;
    bool ok = store_truncate(begin(&state, session), table, &session->error);
    end(&state);
    return ok;
}

/* The rows as they will be go through the program that would insert them, which computes their generated
 * columns and their checks. As in PostgreSQL, it runs as the table's owner. */
#include "engine/referential.h"

#include "engine/inputs.h"
#include "engine/write.h"
#include "storage/write.h"

typedef struct Referee {
    RowRules rules; /* first, so that it leads back to the referee */
    Session *session;
    Command *command; /* of the last update, or NULL; it is in the arena */
    Arena arena;
} Referee;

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

static void forget_update(Referee *referee) {
    if (!referee->command) return;
    command_fini(referee->command);
    arena_fini(&referee->arena);
    referee->command = NULL;
}

/* The listed columns of the rows, after the update. */
static Rows *nulled_rows(Referee *referee, const Table *table, const Update *update, const int *columns,
                         int count) {
    const Rows *stored = &snapshot_table(referee->session->snapshot, table)->rows;
    Type *types = ARENA_ARRAY(&referee->arena, Type, count + 1);
    for (int i = 0; types && i < count; i++) types[i] = table->columns[columns[i]].type;
    Rows *rows = types ? rows_new(&referee->arena, types, count, update->count) : NULL;
    for (int i = 0; rows && i < count; i++) {
        PhysicalType lane = type_physical(types[i]);
        bool is_nulled = sets(update, columns[i]);
        for (int32_t row = 0; row < update->count; row++)
            vector_set(rows->columns[i], lane, row,
                       is_nulled ? (Value){.is_null = true}
                                 : vector_get(stored->columns[columns[i]], lane, update->rows[row]));
    }
    return rows;
}

/* What an INSERT of the updated rows would be given by its program. NULL with an error. */
static const Rows *compute(Referee *referee, const Object *object, const Update *update) {
    Session *session = referee->session;
    const Table *table = object->table.table;
    const char *owner = session_intern(session, object->named.owner);
    arena_init(&referee->arena, &session->memory);
    Command *command = ARENA_NEW(&referee->arena, Command);
    int *columns = ARENA_ARRAY(&referee->arena, int, table->column_count), count = 0;
    for (int i = 0; columns && i < table->column_count; i++)
        if (!object->table.columns[i].generated.expr) columns[count++] = i;
    const Rows *rows =
        owner && command && columns ? nulled_rows(referee, table, update, columns, count) : NULL;
    if (!rows) {
        arena_fini(&referee->arena);
        session_out_of_memory(session);
        return NULL;
    }
    command_init(referee->command = command, session,
                 &(Wording){FORM_LOAD, {owner}, .table = object, .columns = columns, .count = count});
    if (!command_bind(session, command)) return NULL;
    inputs_give(command->inputs, rows);
    RunContext context;
    rows = command_open_run(session, command, NULL, &context)
               ? prepared_query_run(command->program, &context, &session->error)
               : NULL;
    command_close_run(command);
    return rows;
}

static bool complete(RowRules *rules, const Table *table, Update *update) {
    Referee *referee = (Referee *)rules;
    Session *session = referee->session;
    const Object *object = directory_table(session->directory, table->id);
    if (!has_rules(&object->table)) return true;
    forget_update(referee);
    const Rows *rows = compute(referee, object, update);
    if (!rows || !write_passes_checks(referee->command, rows, &session->error)) return false;
    int *columns = ARENA_ARRAY(&referee->arena, int, table->column_count), count = 0;
    Vector *values = ARENA_ARRAY(&referee->arena, Vector, table->column_count);
    if (!columns || !values) return session_out_of_memory(session);
    for (; count < update->column_count; count++) {
        columns[count] = update->columns[count];
        values[count] = update->values[count];
    }
    for (int i = 0; i < table->column_count; i++) {
        if (!object->table.columns[i].generated.expr || sets(update, i)) continue;
        columns[count] = i;
        values[count++] = rows->columns[referee->command->bound->write.values[i]];
    }
    *update = (Update){update->count, update->rows, count, columns, values};
    return true;
}

static Store *begin(Referee *referee, Session *session) {
    referee->rules.complete = complete;
    referee->session = session;
    referee->command = NULL;
    store_use_rules(session->database->store, &referee->rules);
    return session->database->store;
}

static void end(Referee *referee) {
    store_use_rules(referee->session->database->store, NULL);
    forget_update(referee);
}

int32_t referential_delete(Session *session, const Table *table, const int32_t *rows, int32_t count) {
    Referee referee;
    count = store_delete(begin(&referee, session), table, rows, count, &session->error);
    end(&referee);
    return count;
}

bool referential_truncate(Session *session, const Table *table) {
    Referee referee;
    bool ok = store_truncate(begin(&referee, session), table, &session->error);
    end(&referee);
    return ok;
}

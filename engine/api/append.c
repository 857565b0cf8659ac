/* Bulk loading from the caller's arrays. */
#include "engine/api/private.h"
#include "storage/write.h"

#include <string.h>

static const Object *find_table(Session *session, Arena *arena, const char *name) {
    char *copy = arena_string(arena, name), *dot = copy ? strchr(copy, '.') : NULL;
    if (!copy) {
        session_out_of_memory(session);
        return NULL;
    }
    if (dot) *dot = '\0';
    AstPath path = {dot ? copy : NULL, dot ? dot + 1 : copy, -1};
    return find_stored_table(session, (Scope){session->role}, (AstSource){0}, path);
}

/* Whether the caller's values are the column's as they stand. */
static bool is_plain(ColonnadeType given, Type type) {
    return (TypeKind)given == type.kind &&
           (type.kind == TYPE_INTEGER || type.kind == TYPE_BIGINT || type.kind == TYPE_DOUBLE);
}

static bool fill_column(const ColonnadeColumn *from, Type type, int count, Vector to, Arena *arena,
                        Error *error) {
    Type given = {(TypeKind)from->type};
    PhysicalType physical = type_physical(given);
    for (int row = 0; from->nulls && row < count; row++) to.nulls[row] = from->nulls[row];
    if (is_plain(from->type, type)) {
        if (count) memcpy(to.values, from->values, physical_width(physical) * (size_t)count);
        return true;
    }
    for (int row = 0; row < count; row++) {
        if (to.nulls[row]) continue;
        Value value = {0};
        if (physical == PHYSICAL_TEXT) {
            const ColonnadeBytes *bytes = (const ColonnadeBytes *)from->values + row;
            value.text = text_new(arena, bytes->bytes, bytes->length);
            if (!value.text) return error_out_of_memory(error);
        } else {
            value = vector_get((Vector){(void *)from->values}, physical, row);
        }
        if (!value_import(&value, given, type, arena, error)) return false;
        vector_set(to, type_physical(type), row, value);
    }
    return true;
}

/* Then whole rows need no query, and go straight to the store. */
static bool has_no_rules(const CatalogTable *table) {
    for (int i = 0; i < table->table->column_count; i++)
        if (table->columns[i].generated.expr || table->columns[i].identity || table->columns[i].modifier)
            return false;
    return table->check_count == 0;
}

static bool append(Session *session, Arena *arena, const char *name, const ColonnadeColumn *columns,
                   int column_count, int row_count) {
    Error *error = &session->error;
    if (column_count < 0 || column_count > TABLE_MAX_COLUMNS || row_count < 0 || row_count > TABLE_MAX_ROWS)
        return error_set(error, STATE_INVALID_PARAMETER_VALUE, "cannot append %d rows of %d columns",
                         row_count, column_count);
    const Object *object = session_write(session) ? find_table(session, arena, name) : NULL;
    if (!object) return false;
    const Table *table = object->table.table;
    int *numbers = ARENA_ARRAY(arena, int, column_count);
    Type *types = ARENA_ARRAY(arena, Type, column_count);
    if (!numbers || !types) return session_out_of_memory(session);
    for (int i = 0; i < column_count; i++) {
        if (!table_list_column(table, columns[i].name, numbers, i, error)) return false;
        if (columns[i].type >= COLONNADE_ENUM)
            return error_set(error, STATE_INVALID_PARAMETER_VALUE,
                             "give the values of \"%s\" as text or numbers", columns[i].name);
        types[i] = table->columns[numbers[i]].type;
    }
    bool is_direct = column_count == table->column_count && has_no_rules(&object->table);
    Rows *rows = is_direct ? &(Rows){row_count, ARENA_ARRAY(arena, Vector, column_count)}
                           : rows_new(arena, types, column_count, row_count);
    if (!rows || !rows->columns) return session_out_of_memory(session);
    for (int i = 0; i < column_count; i++) {
        Vector *vector = &rows->columns[is_direct ? numbers[i] : i];
        if (is_direct && is_plain(columns[i].type, types[i]) && !columns[i].nulls) {
            vector->values = (void *)columns[i].values;
            continue;
        }
        const Rows *own = is_direct ? rows_new(arena, &types[i], 1, row_count) : rows;
        if (!own) return session_out_of_memory(session);
        if (is_direct) *vector = own->columns[0];
        if (!fill_column(&columns[i], types[i], row_count, *vector, arena, error))
            return report_context(session, "column \"%s\" of table \"%s\"", columns[i].name, name);
    }
    if (is_direct)
        return rights_require(session->catalog, session->role, object, AST_MAY_INSERT, error) &&
               store_insert(session->database->store, table, rows, error);
    CommandSpec spec = {
        FORM_LOAD, {session->role}, .table = object, .columns = numbers, .count = column_count};
    return command_load(session, &spec, rows);
}

bool colonnade_append(Session *session, const char *table, const ColonnadeColumn *columns, int column_count,
                      int row_count) {
    Arena arena;
    arena_init(&arena, &session->memory);
    bool ok = session_enter(session) && append(session, &arena, table, columns, column_count, row_count);
    arena_fini(&arena);
    return session_leave(session, ok);
}

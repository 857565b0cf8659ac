/* What all virtual tables share. */
#include "engine/system_views/private.h"

#include <assert.h>
#include <string.h>

bool virtual_table_define(Session *session, const char *schema, const VirtualTable *definition) {
    Colonnade *database = session->database;
    int count = 0;
    while (definition->columns[count].name) count++;
    Object *object = object_new(&database->memory, OBJECT_TABLE, NULL);
    Table *table =
        object ? arena_alloc(&object->shared->arena, sizeof *table + sizeof(Column) * (size_t)count) : NULL;
    bool ok = table || session_out_of_memory(session);
    if (table) {
        *table = (Table){definition->name, ORIGIN_STATE, count, .columns = (Column *)(table + 1), .id = -1};
        for (int i = 0; i < count; i++)
            table->columns[i] = (Column){definition->columns[i].name, {definition->columns[i].kind}};
        object->table = (CatalogTable){{CATALOG_TABLE, schema, definition->name, OWNER_NAME}, table};
        object->origin = ORIGIN_BUILT_IN;
        object->fill = definition->fill;
        ok = session_write(session) &&
             definitions_replace(&database->definitions, NULL, object, &session->error);
    }
    if (ok) object->order = ++database->definitions.last_order;
    if (ok) session_see_definitions(session);
    object_release(object);
    return ok;
}

void virtual_add(VirtualRows *rows, const Value *values) {
    attempt_require(&rows->attempt,
                    row_builder_add(&rows->builder, values) || session_out_of_memory(rows->session));
    attempt_require(&rows->attempt, session_may_go_on(rows->session));
}

Value virtual_text(VirtualRows *rows, const char *text) {
    return text ? (Value){.text = attempt_text(&rows->attempt, text, strlen(text))}
                : (Value){.is_null = true};
}

static void fill(Attempt *attempt) {
    VirtualRows *rows = (VirtualRows *)attempt;
    const Table *table = rows->table->table.table;
    Type *types = NEW_ARRAY(attempt, Type, table->column_count);
    for (int i = 0; i < table->column_count; i++) types[i] = table->columns[i].type;
    attempt_require(attempt, row_builder_init(&rows->builder, attempt->arena, types, table->column_count) ||
                                 error_out_of_memory(attempt->error));
    rows->table->fill(rows);
}

static const Rows *make_rows(Session *session, const Object *table, Arena *arena, Shape *shape) {
    VirtualRows rows = {{arena, &session->error}, session, table};
    if (!attempt_run(&rows.attempt, fill)) return NULL;
    *shape = (Shape){rows.builder.column_count, .types = rows.builder.types};
    return rows.builder.rows;
}

/* To list the columns of views is to bind them all, and tools ask for the list once for each table. */
typedef struct KeptColumns {
    Arena arena;
    uint64_t catalog_version;
    const Rows *rows;
    Shape shape;
} KeptColumns;

const Rows *virtual_table_rows(Session *session, const Object *table, Arena *arena) {
    assert(table->kind == OBJECT_TABLE && table->fill);
    if (strcmp(table->named.name, "columns") != 0) return make_rows(session, table, arena, &(Shape){0});
    if (!session->columns && (session->columns = session_alloc(session, sizeof *session->columns)))
        arena_init(&session->columns->arena, &session->memory);
    KeptColumns *kept = session->columns;
    if (kept && (!kept->rows || kept->catalog_version != session->catalog_version)) {
        arena_reset(&kept->arena);
        kept->catalog_version = session->catalog_version;
        if (!(kept->rows = make_rows(session, table, &kept->arena, &kept->shape))) return NULL;
    }
    const Rows *copy = kept ? rows_copy(arena, kept->rows, kept->shape) : NULL;
    if (!copy) session_out_of_memory(session);
    return copy;
}

void virtual_tables_close_session(Session *session) {
    if (session->columns) arena_fini(&session->columns->arena);
}

/* What all virtual tables share. */
#include "engine/catalog_tables.h"

#include <string.h>

enum { FILL_FAILED = ARENA_EXHAUSTED + 1 };

bool virtual_table_define(Session *session, const char *schema, const VirtualTable *definition) {
    Colonnade *database = session->database;
    int count = 0;
    while (definition->columns[count].name) count++;
    Object *object = object_new(&database->memory, OBJECT_TABLE, NULL);
    Table *table =
        object ? arena_alloc(&object->pool->arena, sizeof *table + sizeof(Column) * (size_t)count) : NULL;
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
    if (!row_builder_add(&rows->builder, values)) longjmp(*rows->arena->escape, ARENA_EXHAUSTED);
    if (!session_may_go_on(rows->session)) virtual_fail(rows);
}

Value virtual_text(VirtualRows *rows, const char *text) {
    return text ? (Value){.text = text_new(rows->arena, text, strlen(text))} : (Value){.is_null = true};
}

_Noreturn void virtual_fail(VirtualRows *rows) { longjmp(*rows->arena->escape, FILL_FAILED); }

static void fill(VirtualRows *rows, const Object *object) {
    const Table *table = object->table.table;
    Type *types = ARENA_ARRAY(rows->arena, Type, table->column_count);
    for (int i = 0; i < table->column_count; i++) types[i] = table->columns[i].type;
    row_builder_init(&rows->builder, rows->arena, types, table->column_count);
    object->fill(rows);
}

static bool try_fill(VirtualRows *rows, const Object *table, jmp_buf *escape) {
    switch (setjmp(*escape)) {
    case 0: fill(rows, table); return true;
    case ARENA_EXHAUSTED: return session_out_of_memory(rows->session);
    default: return false;
    }
}

const Rows *catalog_table_rows(Session *session, const Object *table, Arena *arena) {
    VirtualRows rows = {session, arena};
    jmp_buf escape;
    arena->escape = &escape;
    bool ok = try_fill(&rows, table, &escape);
    arena->escape = NULL;
    return ok ? rows.builder.rows : NULL;
}

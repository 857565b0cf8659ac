/* The errors for broken constraints, in PostgreSQL's words. */
#include "storage/internal.h"

#include <stdio.h>
#include <string.h>

typedef struct Phrase {
    char text[ERROR_HINT_SIZE + 1]; /* longer than a hint, which is cut between characters */
} Phrase;

static void add(Phrase *phrase, const char *text) {
    size_t length = strlen(phrase->text);
    snprintf(phrase->text + length, sizeof phrase->text - length, "%s", text);
}

void store_set_formatter(Store *store, ValueFormatter *format) { store->format = format; }

static void add_value(Phrase *phrase, const Store *store, Type type, Value value) {
    Arena arena;
    arena_init(&arena, store->memory);
    const Text *text = store->format ? store->format(value, type, &arena) : NULL;
    add(phrase, text ? text->bytes : "...");
    arena_fini(&arena);
}

/* "Key (a, b)=(1, 2)", under the names of `named_columns` in `named`. */
static Phrase describe_key(const TableStore *table, const int *columns, int32_t row, const Table *named,
                           const int *named_columns, int count) {
    Phrase phrase = {"Key ("};
    for (int k = 0; k < count; k++) {
        add(&phrase, named->columns[named_columns[k]].name);
        add(&phrase, k + 1 < count ? ", " : ")=(");
    }
    for (int k = 0; k < count; k++) {
        Type type = table->table.columns[columns[k]].type;
        add_value(&phrase, table->store, type,
                  vector_get(table->data.rows.columns[columns[k]], type_physical(type), row));
        add(&phrase, k + 1 < count ? ", " : ")");
    }
    return phrase;
}

bool violation_of_not_null(const TableStore *table, int column, Error *error) {
    return error_set(error, STATE_NOT_NULL_VIOLATION,
                     "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                     table->table.columns[column].name, table->table.name);
}

bool violation_of_unique(const TableStore *table, int index, int32_t row, Error *error) {
    const Index *definition = &table->table.indexes[index];
    Phrase key = describe_key(table, definition->columns, row, &table->table, definition->columns,
                              definition->column_count);
    error_set(error, STATE_UNIQUE_VIOLATION, "duplicate key value violates unique constraint \"%s\"",
              definition->name);
    error_hint(error, "%s already exists.", key.text);
    return false;
}

bool violation_by_child(const Store *store, const Link *link, int32_t row, Error *error) {
    const ForeignKey *key = &link->key;
    const TableStore *child = store->tables[key->table];
    Phrase phrase = describe_key(child, key->columns, row, &child->table, key->columns, key->column_count);
    error_set(error, STATE_FOREIGN_KEY_VIOLATION,
              "insert or update on table \"%s\" violates foreign key constraint \"%s\"", child->table.name,
              key->name);
    error_hint(error, "%s is not present in table \"%s\".", phrase.text,
               store_table(store, key->parent)->name);
    return false;
}

bool violation_by_parent(const Store *store, const Link *link, int32_t child_row, Error *error) {
    const ForeignKey *key = &link->key;
    const TableStore *child = store->tables[key->table];
    const Table *parent = store_table(store, key->parent);
    Phrase phrase =
        describe_key(child, key->columns, child_row, parent, key->parent_columns, key->column_count);
    error_set(error, STATE_FOREIGN_KEY_VIOLATION,
              "update or delete on table \"%s\" violates foreign key constraint \"%s\" on table \"%s\"",
              parent->name, key->name, child->table.name);
    error_hint(error, "%s is still referenced from table \"%s\".", phrase.text, child->table.name);
    return false;
}

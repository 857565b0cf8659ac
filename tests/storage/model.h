/* Three tables kept in the most naive way, to judge the store by. Every value is a number, whatever its type.
 */
#pragma once

#include "storage/base/arena.h"
#include "storage/store.h"

#define MODEL_NULL (INT64_MIN + 12345)

enum { MODEL_TABLES = 3, MODEL_COLUMNS = 5, MODEL_ROWS = 700, MODEL_LINKS = 4 };
enum { OWNERS, PARTS, NOTES };

typedef struct ModelTable {
    int count;
    int64_t sequence;
    int64_t cells[MODEL_ROWS][MODEL_COLUMNS];
} ModelTable;

typedef struct Model {
    ModelTable tables[MODEL_TABLES];
} Model;

extern const Table model_tables[MODEL_TABLES];
extern const ForeignKey model_links[MODEL_LINKS];

Value model_value(Arena *arena, Type type, int64_t number);
/* Whether another row has this one's key in a unique index, or in any if `index` is negative. */
bool model_repeats_key(const Model *model, int table, int index, int row);
bool model_is_valid(const Model *model);
/* Deletes the marked rows, and follows the foreign keys. */
void model_delete(Model *model, int table, const bool *is_deleted);
/* Asserts that rows, padding and look-ups are what the model says. */
void model_check(const Model *model, const Snapshot *snapshot, Arena *arena);

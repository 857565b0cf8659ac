/* The operators that must see all their input: buffers, join tables, grouping, sorting and windows.
 *
 * Each keeps its memory from run to run, so that the steady state allocates nothing, and each costs only
 * tens of nanoseconds on a few rows. They hold Text pointers and never copy what those point at. A
 * specification must outlive its operator. Constructors return NULL when memory fails; frees accept NULL.
 * Vectors that are passed in have VECTOR_PADDING spare bytes at the end. Floats compare as in PostgreSQL:
 * the two zeros are equal, and NaN equals itself and is greatest. */
#pragma once

#include "query/interrupt.h"
#include "query/logical.h"

#include <stdatomic.h>

typedef struct OperatorContext {
    Memory *memory;
    Arena *texts; /* for new Texts, until the next run */
    Error *error;
    const atomic_int *interrupt; /* never NULL; long loops fail with SQLSTATE 57014 when it is not 0 */
    bool use_simd;
} OperatorContext;

/* A column of an operator's input or output. It has a nulls array exactly when it is nullable. */
typedef struct Shape {
    PhysicalType type;
    bool nullable;
} Shape;

typedef struct SortKey {
    int column;
    bool descending, nulls_first;
} SortKey;

enum { NO_COLUMN = -1 };

/* Whether hashing or comparing these texts takes so long that it must look for an interrupt between rows. */
static inline bool has_long_texts(const void *values, int count) {
    enum { LONG_TEXT = 1 << 13 };
    int32_t lengths = 0;
    for (int i = 0; i < count; i++) lengths |= text_length(((const Text *const *)values)[i]);
    return count > 1 && lengths >= LONG_TEXT;
}

/* Growing rows. To empty a buffer, set `rows.count` to 0. */
typedef struct Buffer {
    Rows rows;
    int32_t capacity;
    int column_count;
    const Shape *shapes;
    void *block; /* holds all the arrays */
} Buffer;

/* A zeroed Buffer may be finished too. */
bool buffer_init(Buffer *buffer, Memory *memory, const Shape *shapes, int column_count);
void buffer_fini(Buffer *buffer, Memory *memory);
/* Makes room for `count` rows in all. More than 2^31 - 2^16 is an error. */
bool buffer_reserve(Buffer *buffer, int64_t count, const OperatorContext *context);
/* For a nullable column, a vector without nulls appends zeros. */
bool buffer_append(Buffer *buffer, const Vector *columns, int count, const OperatorContext *context);

/* Finds rows by key, like the look-ups of storage/table.h and under the same contract. Matches are listed
 * in row order. `shapes` describes all columns of the rows, and `keys` picks among them. */
typedef struct JoinTable JoinTable;
JoinTable *join_table_new(Memory *memory, const Shape *shapes, const int *keys, int key_count);
void join_table_free(JoinTable *table);
/* A hint of how many keys will be looked up after each build, which pays for as many empty slots. */
void join_table_expect(JoinTable *table, int32_t lookups);
/* It keeps no pointer into `rows`, other than to Texts. */
bool join_table_build(JoinTable *table, const Rows *rows, const OperatorContext *context);
/* The first match of each key, or -1. */
void join_table_find(JoinTable *table, const Vector *keys, int count, int32_t *rows);
Matches join_table_ranges(JoinTable *table, const Vector *keys, int count, int32_t *starts, int32_t *lengths);

/* A set of rows, in which NULLs are equal: what a recursive UNION has seen. */
typedef struct RowSet RowSet;
RowSet *row_set_new(Memory *memory, const Shape *shapes, int column_count);
void row_set_free(RowSet *set);
void row_set_clear(RowSet *set);
/* Adds the buffer's rows to the set, and removes from the buffer those that were there already. */
bool row_set_keep_new(RowSet *set, Buffer *buffer, const OperatorContext *context);

/* An aggregate over input columns. Counts are PHYSICAL_I64, sums of integers too (checked), and
 * the others have their argument's physical type. */
typedef struct Fold {
    AggregateKind kind;
    int argument, second, filter; /* or NO_COLUMN; a filter is a PHYSICAL_I32 of 0 and 1 without NULLs */
    bool is_distinct;
    const SortKey *order;
    int order_count;
    Shape result; /* not nullable only if no group can lack a value */
} Fold;

typedef struct AggregatorSpec {
    const Shape *inputs;
    int input_count;
    int key_count; /* the first inputs; NULLs group together */
    const Fold *folds;
    int fold_count;
    /* The groups are given: 0 to `group_count` - 1, all emitted, in order, whether they get rows or not.
     * The only key is the group's number, in any order; without a key there is one group. */
    bool is_dense;
} AggregatorSpec;

typedef struct Aggregator Aggregator;
Aggregator *aggregator_new(Memory *memory, const AggregatorSpec *spec);
void aggregator_free(Aggregator *aggregator);
bool aggregator_begin(Aggregator *aggregator, int group_count, const OperatorContext *context);
/* At most VECTOR_SIZE rows. */
bool aggregator_add(Aggregator *aggregator, const Vector *inputs, int count, const OperatorContext *context);
/* The keys (whose vector is unspecified if dense), then the folds. The order of groups depends only on the
 * rows added since `aggregator_begin`. Valid until the next begin; NULL on error. */
const Rows *aggregator_finish(Aggregator *aggregator, const OperatorContext *context);

/* An array with a slot for each 32-bit key from `first_key` on, which holds its row plus one, or 0. */
typedef struct Slots {
    int32_t *rows;
    int32_t first_key, count;
} Slots;

/* Those of the result, valid as long. Their count is 0 if the groups were found in another way. */
Slots aggregator_slots(const Aggregator *aggregator);

typedef struct Sorter Sorter;
Sorter *sorter_new(Memory *memory, const Shape *shapes, const SortKey *keys, int key_count);
void sorter_free(Sorter *sorter);
/* These two fill an empty buffer, and may leave out rows that cannot be among the first `needed`. */
void sorter_begin(Sorter *sorter, int64_t needed);
bool sorter_add(Sorter *sorter, Buffer *buffer, const Vector *columns, int count,
                const OperatorContext *context);
/* The row numbers in stable order, in a padded array that the caller may change; NULL on error. Only the
 * first `needed` of them have to be right. */
int32_t *sorter_sort(Sorter *sorter, const Rows *rows, int64_t needed, const OperatorContext *context);

/* Row numbers, ranks and counts are PHYSICAL_I64, and ntile PHYSICAL_I32. Ties keep the order of the input.
 */
typedef struct WindowFold {
    WindowKind kind;
    Fold fold;    /* the arguments and result of every kind */
    int fallback; /* a column in the argument's physical type, or NO_COLUMN */
    const int *partition;
    int partition_count;
    const SortKey *order;
    int order_count;
    Frame frame;
} WindowFold;

typedef struct Windower Windower;
Windower *windower_new(Memory *memory, const Shape *shapes, const WindowFold *windows, int window_count);
void windower_free(Windower *windower);
/* One column for each window, whose row i belongs to row i of the input. NULL on error. */
const Rows *windower_run(Windower *windower, const Rows *rows, const OperatorContext *context);

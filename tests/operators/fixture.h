/* Seeded random rows, and plain versions of comparing and folding to judge the operators by. */
#pragma once

#include "query/operators/operators.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { DATA_COLUMNS = 6, FILTER_COLUMN = DATA_COLUMNS, SMALL_COLUMN, TEXT_COLUMN, COLUMN_COUNT };

/* Data columns have any shape. The filter holds 0 or 1, and the small column 1 to 4. */
typedef struct Fixture {
    uint64_t seed, random;
    Memory memory, own_memory; /* the operator's, and the fixture's */
    Arena texts;
    Error error;
    atomic_int interrupt;
    OperatorContext context, own_context;
    Shape shapes[COLUMN_COUNT];
    Buffer input;
} Fixture;

void fixture_init(Fixture *fixture, uint64_t seed);
/* Fails if the operator's memory was not all freed. */
void fixture_fini(Fixture *fixture);
int fixture_below(Fixture *fixture, int limit);
/* Mostly a few, and sometimes up to `most`. */
int fixture_size(Fixture *fixture, int most);
/* New rows, with a new spread of values in each column. Without `extremes`, sums are exact. */
void fixture_fill(Fixture *fixture, int count, bool extremes);
Value fixture_get(const Fixture *fixture, int column, int row);
void fixture_slice(const Fixture *fixture, int first, Vector *vectors);
void fixture_pick_keys(Fixture *fixture, SortKey *keys, int count);
Fold fixture_pick_fold(Fixture *fixture);

int plain_compare(PhysicalType type, Value a, Value b);
int plain_compare_rows(const Fixture *fixture, const SortKey *keys, int key_count, int a, int b);
/* Stable. */
void plain_sort(const Fixture *fixture, const SortKey *keys, int key_count, int *rows, int count);
/* Folds the rows in the order given. */
Value plain_fold(Fixture *fixture, const Fold *fold, const int *rows, int count);

#define EXPECT(fixture, condition)                                                                           \
    do {                                                                                                     \
        if (!(condition)) fail_msg("seed %d: %s", (int)(fixture)->seed, #condition);                         \
    } while (0)

/* Runs `attempt` with each of its allocations failing in turn. It returns whether it got through. */
void expect_clean_failures(bool (*attempt)(Fixture *), uint64_t seed);

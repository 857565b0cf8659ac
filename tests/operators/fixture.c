#include "tests/operators/fixture.h"

#include "storage/base/arena.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum Spread { FEW, SOME, MANY, RISING, FALLING, STRIDED, WIDENING, CONSTANT, ANYTHING, EDGES } Spread;

static uint64_t next(Fixture *fixture) {
    fixture->random += 0x9E3779B97F4A7C15U;
    return hash_fold(hash_fold(1, fixture->random), 1);
}

int fixture_below(Fixture *fixture, int limit) { return (int)(next(fixture) % (uint64_t)limit); }

int fixture_size(Fixture *fixture, int most) {
    const int limits[] = {6, 40, 300, most};
    return fixture_below(fixture, limits[fixture_below(fixture, 4)]);
}

void fixture_init(Fixture *fixture, uint64_t seed) {
    memset(fixture, 0, sizeof *fixture);
    fixture->seed = fixture->random = seed;
    arena_init(&fixture->texts, &fixture->own_memory);
    fixture->context =
        (OperatorContext){&fixture->memory, &fixture->texts, &fixture->error, &fixture->interrupt};
#ifdef __x86_64__
    fixture->context.use_simd = seed % 2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
    fixture->own_context = fixture->context;
    /* The fixture makes its rows whatever a test does to the operator's memory or interrupt. */
    static const atomic_int never;
    fixture->own_context.memory = &fixture->own_memory;
    fixture->own_context.interrupt = &never;
    static const PhysicalType types[] = {PHYSICAL_I32, PHYSICAL_I32, PHYSICAL_I32, PHYSICAL_I64,
                                         PHYSICAL_I64, PHYSICAL_F64, PHYSICAL_TEXT};
    for (int i = 0; i < DATA_COLUMNS; i++)
        fixture->shapes[i] = (Shape){types[fixture_below(fixture, 7)], fixture_below(fixture, 3) == 0};
    fixture->shapes[TEXT_COLUMN] = (Shape){PHYSICAL_TEXT, fixture_below(fixture, 2)};
    assert_true(buffer_init(&fixture->input, &fixture->own_memory, fixture->shapes, COLUMN_COUNT));
}

void fixture_fini(Fixture *fixture) {
    EXPECT(fixture, fixture->memory.used == 0);
    buffer_fini(&fixture->input, &fixture->own_memory);
    arena_fini(&fixture->texts);
}

static int64_t draw(Fixture *fixture, Spread spread, int row) {
    static const int64_t edges[] = {INT64_MIN, INT64_MIN + 1, INT32_MIN, -1, 0, INT32_MAX, INT64_MAX};
    switch (spread) {
    case FEW: return fixture_below(fixture, 3);
    case SOME: return fixture_below(fixture, 40) - 20;
    case MANY: return fixture_below(fixture, 3000) + 100000;
    case RISING: return row / 3;
    case FALLING: return 500 - row;
    case STRIDED: return (fixture_below(fixture, 2000) - 1000) * 65536 + 5;
    case WIDENING: return fixture_below(fixture, row % 1500 == 1499 ? 1 << 30 : 1 + row);
    case CONSTANT: return 7;
    case ANYTHING: return (int64_t)next(fixture) >> fixture_below(fixture, 2) * 40;
    default: return edges[fixture_below(fixture, 7)];
    }
}

static Value make_value(Fixture *fixture, PhysicalType type, Spread spread, int64_t number) {
    static const double edges[] = {-INFINITY, -0.0, 0.0, 5e-324, 1e308, INFINITY, NAN, -NAN};
    if (type == PHYSICAL_F64)
        return (Value){.real = spread == EDGES ? edges[fixture_below(fixture, 8)] : (double)number / 4};
    if (type != PHYSICAL_TEXT) return (Value){.integer = number};
    if (number == 0) return (Value){.text = NULL};
    char bytes[48];
    int length =
        snprintf(bytes, sizeof bytes, spread % 2 ? "%lld" : "a shared start \xE9 %lld", (long long)number);
    return (Value){.text = text_new(&fixture->texts, bytes, (size_t)length + (number % 5 == 1))};
}

void fixture_fill(Fixture *fixture, int count, bool extremes) {
    fixture->input.rows.count = 0;
    assert_true(buffer_reserve(&fixture->input, count, &fixture->own_context));
    fixture->input.rows.count = count;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        Vector vector = fixture->input.rows.columns[column];
        PhysicalType type = fixture->shapes[column].type;
        Spread spread = (Spread)fixture_below(fixture, extremes ? EDGES + 1 : ANYTHING);
        int null_share = fixture_below(fixture, 5);
        for (int row = 0; row < count; row++) {
            Value value = make_value(fixture, type, spread, draw(fixture, spread, row));
            if (column == FILTER_COLUMN) value.integer = fixture_below(fixture, 2);
            if (column == SMALL_COLUMN)
                value.integer = spread % 3 ? 1 + fixture_below(fixture, 4) : 1 + (int)spread / 3;
            vector_set(vector, type, row, value);
            if (vector.nulls) vector.nulls[row] = fixture_below(fixture, 4) < null_share;
        }
    }
}

Value fixture_get(const Fixture *fixture, int column, int row) {
    if (column == NO_COLUMN) return (Value){0};
    return vector_get(fixture->input.rows.columns[column], fixture->shapes[column].type, row);
}

void fixture_slice(const Fixture *fixture, int first, Vector *vectors) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        Vector whole = fixture->input.rows.columns[i];
        vectors[i] = (Vector){(char *)whole.values + (size_t)first * physical_width(fixture->shapes[i].type),
                              whole.nulls ? whole.nulls + first : NULL};
    }
}

void fixture_pick_keys(Fixture *fixture, SortKey *keys, int count) {
    for (int i = 0; i < count; i++) {
        keys[i].column = fixture_below(fixture, COLUMN_COUNT);
        keys[i].descending = fixture_below(fixture, 3) == 0;
        keys[i].nulls_first = fixture_below(fixture, 2);
    }
}

Fold fixture_pick_fold(Fixture *fixture) {
    Fold fold = {(AggregateKind)fixture_below(fixture, AGGREGATE_STRING + 1), NO_COLUMN, NO_COLUMN,
                 NO_COLUMN};
    fold.argument = fixture_below(fixture, DATA_COLUMNS);
    if (fixture_below(fixture, 4) == 0) fold.filter = FILTER_COLUMN;
    PhysicalType type = fixture->shapes[fold.argument].type;
    bool is_bitwise = fold.kind >= AGGREGATE_BIT_AND && fold.kind <= AGGREGATE_BIT_XOR;
    if ((is_bitwise && type > PHYSICAL_I64) || (fold.kind == AGGREGATE_SUM && type == PHYSICAL_TEXT))
        fold.argument = SMALL_COLUMN;
    if (fold.kind == AGGREGATE_ARG_MIN || fold.kind == AGGREGATE_ARG_MAX)
        fold.second = fixture_below(fixture, DATA_COLUMNS);
    if (fold.kind == AGGREGATE_STRING) fold.argument = fold.second = TEXT_COLUMN;
    fold.result = (Shape){fixture->shapes[fold.argument].type, true};
    if (fold.kind == AGGREGATE_SUM && fold.result.type == PHYSICAL_I32) fold.result.type = PHYSICAL_I64;
    if (fold.kind == AGGREGATE_COUNT) fold.result = (Shape){PHYSICAL_I64, false};
    if (fold.kind == AGGREGATE_COUNT && fixture_below(fixture, 2)) fold.argument = NO_COLUMN;
    return fold;
}

int plain_compare(PhysicalType type, Value a, Value b) {
    if (a.is_null || b.is_null) return a.is_null - b.is_null;
    if (type == PHYSICAL_TEXT) return text_compare(a.text, b.text);
    if (type != PHYSICAL_F64) return (a.integer > b.integer) - (a.integer < b.integer);
    if (isnan(a.real) || isnan(b.real)) return !!isnan(a.real) - !!isnan(b.real);
    return (a.real > b.real) - (a.real < b.real);
}

int plain_compare_rows(const Fixture *fixture, const SortKey *keys, int key_count, int a, int b) {
    for (int i = 0; i < key_count; i++) {
        Value left = fixture_get(fixture, keys[i].column, a), right = fixture_get(fixture, keys[i].column, b);
        int order = plain_compare(fixture->shapes[keys[i].column].type, left, right);
        if (order)
            return (left.is_null || right.is_null ? keys[i].nulls_first : keys[i].descending) ? -order
                                                                                              : order;
    }
    return 0;
}

typedef struct Sorting {
    const Fixture *fixture;
    const SortKey *keys;
    int key_count;
} Sorting;

static int compare_for_sort(const void *a, const void *b, void *argument) {
    const Sorting *sorting = argument;
    int left = *(const int *)a, right = *(const int *)b;
    int order = plain_compare_rows(sorting->fixture, sorting->keys, sorting->key_count, left, right);
    return order ? order : left - right;
}

void plain_sort(const Fixture *fixture, const SortKey *keys, int key_count, int *rows, int count) {
    qsort_r(rows, (size_t)count, sizeof *rows, compare_for_sort, &(Sorting){fixture, keys, key_count});
}

static Value join_texts(Fixture *fixture, const Fold *fold, const int *rows, int count) {
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    for (int i = 0; i < 2 * count - 1; i++) {
        Value part = fixture_get(fixture, i % 2 ? fold->second : fold->argument, rows[(i + 1) / 2]);
        if (!part.is_null) fwrite(text_bytes(part.text), 1, (size_t)text_length(part.text), stream);
    }
    fclose(stream);
    Value joined = {.text = text_new(&fixture->texts, bytes, length)};
    free(bytes);
    return joined;
}

static Value fold_all(Fixture *fixture, const Fold *fold, const int *rows, int count) {
    if (fold->kind == AGGREGATE_COUNT) return (Value){.integer = count};
    if (count == 0) return (Value){.is_null = true};
    if (fold->kind == AGGREGATE_STRING) return join_texts(fixture, fold, rows, count);
    SortKey by = {fold->second == NO_COLUMN ? fold->argument : fold->second,
                  fold->kind == AGGREGATE_MAX || fold->kind == AGGREGATE_ARG_MAX};
    Value total = fixture_get(fixture, fold->argument, rows[0]);
    for (int i = 1, best = rows[0]; i < count && fold->kind != AGGREGATE_ANY; i++) {
        Value value = fixture_get(fixture, fold->argument, rows[i]);
        if (fold->kind == AGGREGATE_SUM && fold->result.type == PHYSICAL_F64) {
            total.real += value.real;
        } else if (fold->kind == AGGREGATE_SUM) {
            total.integer += value.integer;
        } else if (fold->kind == AGGREGATE_BIT_AND) {
            total.integer &= value.integer;
        } else if (fold->kind == AGGREGATE_BIT_OR) {
            total.integer |= value.integer;
        } else if (fold->kind == AGGREGATE_BIT_XOR) {
            total.integer ^= value.integer;
        } else if (plain_compare_rows(fixture, &by, 1, rows[i], best) < 0) {
            best = rows[i];
            total = value;
        }
    }
    return total;
}

Value plain_fold(Fixture *fixture, const Fold *fold, const int *rows, int count) {
    bool is_arg = fold->kind == AGGREGATE_ARG_MIN || fold->kind == AGGREGATE_ARG_MAX;
    int *taken = malloc(sizeof *taken * ((size_t)count + 1)), taken_count = 0;
    for (int i = 0; i < count; i++) {
        bool is_skipped = fixture_get(fixture, is_arg ? fold->second : fold->argument, rows[i]).is_null ||
                          (fold->filter != NO_COLUMN && !fixture_get(fixture, fold->filter, rows[i]).integer);
        for (int j = 0; fold->is_distinct && j < taken_count && !is_skipped; j++)
            is_skipped = plain_compare_rows(fixture, &(SortKey){fold->argument}, 1, taken[j], rows[i]) == 0;
        if (!is_skipped) taken[taken_count++] = rows[i];
    }
    if (fold->order_count)
        plain_sort(fixture, fold->order, fold->order_count, taken, taken_count);
    else if (fold->is_distinct && fold->kind == AGGREGATE_STRING)
        plain_sort(fixture, &(SortKey){fold->argument}, 1, taken, taken_count);
    Value result = fold_all(fixture, fold, taken, taken_count);
    free(taken);
    return result;
}

void expect_clean_failures(bool (*attempt)(Fixture *), uint64_t seed) {
    for (long allocation = 1, left = 0; left == 0; allocation++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        fixture.memory.fail_after = allocation;
        bool got_through = attempt(&fixture);
        left = fixture.memory.fail_after;
        EXPECT(&fixture, got_through == (left > 0));
        EXPECT(&fixture, !fixture.error.state || fixture.error.state == STATE_OUT_OF_MEMORY);
        fixture_fini(&fixture);
    }
}

/* Folds vectors into the states of their groups. */
#include "query/operators/accumulator.h"

#include "query/functions/numeric.h"
#include "query/operators/moments.h"
#include "query/operators/sweeps.h"

enum { KEPT_GROUP, KEPT_ARGUMENT, KEPT_SECOND, KEPT_ORDER };

enum { MOMENT_SQUARES, MOMENT_ORIGIN, MOMENT_COUNT, MOMENT_SUM, MOMENT_STATES };

static const int32_t zeros[VECTOR_SIZE + VECTOR_PADDING / sizeof(int32_t)];

static bool init_kept_rows(Accumulator *accumulator, Memory *memory, const Shape *inputs) {
    const Fold *fold = accumulator->fold;
    size_t count = KEPT_ORDER + (size_t)fold->order_count;
    Vector *vectors = memory_zeroed(memory, count * (sizeof(Vector) + sizeof(Shape) + sizeof(SortKey)));
    if (!vectors) return false;
    accumulator->kept_vectors = vectors;
    Shape *shapes = accumulator->kept_shapes = (Shape *)(vectors + count);
    SortKey *order = accumulator->kept_order = (SortKey *)(shapes + count);
    shapes[KEPT_ARGUMENT] = inputs[fold->argument];
    if (fold->second != NO_COLUMN) shapes[KEPT_SECOND] = inputs[fold->second];
    order[0].column = KEPT_ARGUMENT; /* as in PostgreSQL, DISTINCT alone sorts */
    for (int i = 0; i < fold->order_count; i++) {
        order[i] = fold->order[i];
        order[i].column = KEPT_ORDER + i;
        shapes[KEPT_ORDER + i] = inputs[fold->order[i].column];
    }
    int key_count = fold->order_count ? fold->order_count : fold->is_distinct;
    int distinct_count = fold->second == NO_COLUMN ? KEPT_SECOND : KEPT_ORDER;
    if (fold->is_distinct && !grouper_init(&accumulator->distinct, memory, shapes, distinct_count))
        return false;
    if (fold->order_count == 0 && fold->kind != AGGREGATE_STRING) return true;
    accumulator->sorter = sorter_new(memory, shapes, order, key_count);
    return accumulator->sorter && buffer_init(&accumulator->kept, memory, shapes, (int)count);
}

bool accumulator_init(Accumulator *accumulator, Memory *memory, const AggregatorSpec *spec, const Fold *fold,
                      Shape *states, int *state_count) {
    *accumulator = (Accumulator){.fold = fold, .state = *state_count};
    bool skips_rows = fold->filter != NO_COLUMN;
    if (fold->argument != NO_COLUMN) {
        Shape subject = spec->inputs[fold_subject(fold)];
        skips_rows |= subject.nullable;
        accumulator->subject_type = subject.type;
        accumulator->type = spec->inputs[fold->argument].type;
        accumulator->keeps_rows = fold->is_distinct || fold->order_count || fold->kind == AGGREGATE_STRING;
    }
    accumulator->picks_row = fold_picks_row(fold->kind, accumulator->type);
    accumulator->may_stay_empty = fold->result.nullable && fold->kind != AGGREGATE_COUNT &&
                                  (skips_rows || spec->is_dense || spec->key_count == 0);
    states[(*state_count)++] = fold->result;
    for (int i = 1; fold->kind == AGGREGATE_SQUARES && i < MOMENT_STATES; i++)
        states[(*state_count)++] = (Shape){i == MOMENT_ORIGIN ? PHYSICAL_I64 : PHYSICAL_F64, false};
    /* The best subject so far, which is NULL until there is one. */
    if (accumulator->picks_row) states[(*state_count)++] = (Shape){accumulator->subject_type, true};
    return !accumulator->keeps_rows || init_kept_rows(accumulator, memory, spec->inputs);
}

void accumulator_fini(Accumulator *accumulator, Memory *memory) {
    grouper_fini(&accumulator->distinct, memory);
    buffer_fini(&accumulator->kept, memory);
    sorter_free(accumulator->sorter);
    memory_free(memory, accumulator->lengths.data);
    memory_free(memory, accumulator->kept_vectors);
}

void accumulator_clear(Accumulator *accumulator) {
    grouper_clear(&accumulator->distinct);
    accumulator->kept.rows.count = 0;
}

void accumulator_open(const Accumulator *accumulator, const Rows *states, int32_t first, int32_t count,
                      bool use_simd) {
    const Sweeps *sweeps = sweeps_for(use_simd, count);
    const Vector *state = &states->columns[accumulator->state];
    PhysicalType type = accumulator->fold->result.type;
    int64_t identity = accumulator->picks_row ? 0 : fold_identity(accumulator->fold->kind, type);
    sweeps->fill(vector_from(*state, type, first).values, type, identity, count);
    if (state->nulls) sweeps->fill(state->nulls + first, PHYSICAL_I32, accumulator->may_stay_empty, count);
    if (accumulator->picks_row) sweeps->fill(state[1].nulls + first, PHYSICAL_I32, 1, count);
    for (int i = 1; accumulator->fold->kind == AGGREGATE_SQUARES && i < MOMENT_STATES; i++)
        sweeps->fill((int64_t *)state[i].values + first, PHYSICAL_I64, 0, count);
}

SPECIALIZED bool fold_integers_as(AggregateKind kind, PhysicalType type, void *states, const void *values,
                                  const int32_t *groups, int count) {
    PhysicalType state_type = kind == AGGREGATE_SUM ? PHYSICAL_I64 : type;
    bool has_failed = false;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        bool overflows = false;
        int32_t group = groups[i];
        int64_t state =
            fold_step(kind, word_at(states, state_type, group), word_at(values, type, i), &overflows);
        if (state_type == PHYSICAL_I32)
            ((int32_t *)states)[group] = (int32_t)state;
        else
            ((int64_t *)states)[group] = state;
        if (__builtin_expect(overflows, 0) && group >= 0) has_failed = true;
    }
    return !has_failed;
}

static bool fold_integers(AggregateKind kind, PhysicalType type, void *states, const void *values,
                          const int32_t *groups, int count) {
#define FOLD(kind)                                                                                           \
    (type == PHYSICAL_I32 ? fold_integers_as(kind, PHYSICAL_I32, states, values, groups, count)              \
                          : fold_integers_as(kind, PHYSICAL_I64, states, values, groups, count))
    switch (kind) {
    case AGGREGATE_MIN: return FOLD(AGGREGATE_MIN);
    case AGGREGATE_MAX: return FOLD(AGGREGATE_MAX);
    case AGGREGATE_BIT_AND: return FOLD(AGGREGATE_BIT_AND);
    case AGGREGATE_BIT_OR: return FOLD(AGGREGATE_BIT_OR);
    case AGGREGATE_BIT_XOR: return FOLD(AGGREGATE_BIT_XOR);
    default: return FOLD(AGGREGATE_SUM);
    }
#undef FOLD
}

static bool sum_reals(double *sums, const double *values, const int32_t *groups, int count) {
    bool overflows = false;
    for (int i = 0; i < count; i++)
        if (groups[i] >= 0) sums[groups[i]] = real_sum(sums[groups[i]], values[i], &overflows);
    return !overflows;
}

static bool sum_numerics(const Text **sums, const void *values, const int32_t *groups, int count,
                         const OperatorContext *context) {
    for (int i = 0; i < count; i++)
        if (groups[i] >= 0 &&
            !numeric_accumulate(&sums[groups[i]], text_at(values, i), context->texts, context->error))
            return false;
    return true;
}

static bool fold_moments(const Vector *state, const void *values, PhysicalType type, const int32_t *groups,
                         int count) {
    int64_t *origins = state[MOMENT_ORIGIN].values;
    double *counts = state[MOMENT_COUNT].values, *sums = state[MOMENT_SUM].values,
           *squares = state[MOMENT_SQUARES].values;
    bool overflows = false;
    for (int i = 0; i < count; i++) {
        int32_t at = groups[i];
        if (at < 0) continue;
        Moments all = {origins[at], counts[at], sums[at], squares[at]};
        all = moments_merge(all, moments_of(values, type, i), type, &overflows);
        origins[at] = all.origin, counts[at] = all.count, sums[at] = all.sum, squares[at] = all.squares;
    }
    return !overflows;
}

SPECIALIZED void pick_as(const Accumulator *accumulator, PhysicalType type, int direction,
                         const Vector *state, Vector argument, const void *subjects, const int32_t *groups,
                         int count) {
    Vector result = state[0], best = state[1];
    PhysicalType result_type = accumulator->type;
    for (int i = 0; i < count; i++) {
        int32_t group = groups[i];
        if (group < 0) continue;
        if (!best.nulls[group]) {
            int order = direction ? values_compare(type, subjects, i, best.values, group) : 0;
            if (direction > 0 ? order <= 0 : order >= 0) continue;
        }
        best.nulls[group] = 0;
        word_put(best.values, type, group, word_at(subjects, type, i));
        word_put(result.values, result_type, group, word_at(argument.values, result_type, i));
        if (result.nulls) result.nulls[group] = argument.nulls && argument.nulls[i];
    }
}

static void pick(const Accumulator *accumulator, const Vector *state, Vector argument, const void *subjects,
                 const int32_t *groups, int count) {
#define PICK(type, direction) pick_as(accumulator, type, direction, state, argument, subjects, groups, count)
    int direction = fold_direction(accumulator->fold->kind);
    PhysicalType type = accumulator->subject_type;
    if (direction == 0 || !physical_is_integer(type))
        PICK(type, direction);
    else if (type == PHYSICAL_I32)
        direction > 0 ? PICK(PHYSICAL_I32, 1) : PICK(PHYSICAL_I32, -1);
    else
        direction > 0 ? PICK(PHYSICAL_I64, 1) : PICK(PHYSICAL_I64, -1);
#undef PICK
}

static bool fold_vector(const Accumulator *accumulator, const Vector *state, Vector argument, Vector second,
                        const int32_t *groups, int count, const OperatorContext *context) {
    const Fold *fold = accumulator->fold;
    if (accumulator->picks_row) {
        const void *subjects = fold->second == NO_COLUMN ? argument.values : second.values;
        if (accumulator->subject_type != PHYSICAL_TEXT || !has_long_texts(subjects, count)) {
            pick(accumulator, state, argument, subjects, groups, count);
            return true;
        }
        for (int i = 0; i < count; i++) {
            if (!operator_may_go_on(context)) return false;
            pick(accumulator, state, vector_from(argument, accumulator->type, i),
                 (const Text *const *)subjects + i, groups + i, 1);
        }
        return true;
    }
    if (fold->kind == AGGREGATE_SQUARES)
        return fold_moments(state, argument.values, accumulator->type, groups, count) ||
               operator_overflow(PHYSICAL_F64, context);
    if (fold->kind == AGGREGATE_COUNT) {
        int64_t *counts = state->values;
        for (int i = 0; i < count; i++) counts[groups[i]]++;
        return true;
    }
    int32_t *nulls = state->nulls;
    if (accumulator->may_stay_empty)
        for (int i = 0; i < count; i++) nulls[groups[i]] = 0;
    PhysicalType type = accumulator->type;
    if (type == PHYSICAL_TEXT) return sum_numerics(state->values, argument.values, groups, count, context);
    return (type == PHYSICAL_F64
                ? sum_reals(state->values, argument.values, groups, count)
                : fold_integers(fold->kind, type, state->values, argument.values, groups, count)) ||
           operator_overflow(type, context);
}

static bool can_reduce(const Accumulator *accumulator) {
    AggregateKind kind = accumulator->fold->kind;
    return !accumulator->keeps_rows &&
           (kind == AGGREGATE_COUNT ||
            (physical_is_integer(accumulator->type) &&
             (kind == AGGREGATE_SUM || kind == AGGREGATE_MIN || kind == AGGREGATE_MAX)));
}

/* Folds a whole vector into group 0. */
static bool reduce(const Accumulator *accumulator, const Vector *state, const void *values, int count,
                   const OperatorContext *context) {
    const Sweeps *sweeps = sweeps_for(context->use_simd, count);
    AggregateKind kind = accumulator->fold->kind;
    PhysicalType type = accumulator->type, result_type = accumulator->fold->result.type;
    int64_t word = count;
    bool overflows = false;
    if (state->nulls) state->nulls[0] = 0;
    if (kind == AGGREGATE_SUM && type == PHYSICAL_I64)
        return sweeps->sum64(values, count, state->values) || operator_overflow(type, context);
    if (kind == AGGREGATE_SUM) {
        word = sweeps->sum32(values, count);
    } else if (kind != AGGREGATE_COUNT) {
        Extent extent = sweeps->extent(values, type, count);
        word = kind == AGGREGATE_MIN ? extent.low : extent.high;
    }
    word_put(state->values, result_type, 0,
             fold_step(kind, word_at(state->values, result_type, 0), word, &overflows));
    return !overflows || operator_overflow(type, context);
}

static Vector column_or_zeros(const Vector *inputs, int column) {
    return column == NO_COLUMN ? (Vector){(void *)zeros, NULL} : inputs[column];
}

/* Sends to group -1 the rows whose arguments their group has had before. */
static bool drop_repeats(Accumulator *accumulator, int32_t *groups, int count,
                         const OperatorContext *context) {
    int32_t known = accumulator->distinct.keys.rows.count, numbers[VECTOR_SIZE];
    if (!grouper_add(&accumulator->distinct, accumulator->kept_vectors, count, numbers, context))
        return false;
    bool is_taken[VECTOR_SIZE];
    memset(is_taken, 0, (size_t)count);
    for (int i = 0; i < count; i++) {
        if (numbers[i] < known || is_taken[numbers[i] - known])
            groups[i] = -1;
        else
            is_taken[numbers[i] - known] = true;
    }
    return true;
}

static bool keep_rows(Accumulator *accumulator, const Vector *state, const Vector *inputs, int32_t *groups,
                      int count, const OperatorContext *context) {
    const Fold *fold = accumulator->fold;
    Vector *vectors = accumulator->kept_vectors;
    vectors[KEPT_GROUP] = (Vector){groups, NULL};
    vectors[KEPT_ARGUMENT] = inputs[fold->argument];
    vectors[KEPT_SECOND] = column_or_zeros(inputs, fold->second);
    for (int i = 0; i < fold->order_count; i++) vectors[KEPT_ORDER + i] = inputs[fold->order[i].column];
    if (fold->is_distinct && !drop_repeats(accumulator, groups, count, context)) return false;
    if (!accumulator->sorter)
        return fold_vector(accumulator, state, vectors[KEPT_ARGUMENT], vectors[KEPT_SECOND], groups, count,
                           context);
    int32_t rows[VECTOR_SIZE], kept = 0;
    for (int i = 0; i < count; i++) {
        rows[kept] = i;
        kept += groups[i] >= 0;
    }
    return buffer_append_rows(&accumulator->kept, vectors, rows, kept, context);
}

bool accumulator_add(Accumulator *accumulator, const Rows *states, const Vector *inputs,
                     const int32_t *groups, int count, const OperatorContext *context) {
    const Fold *fold = accumulator->fold;
    const Vector *state = &states->columns[accumulator->state];
    const Sweeps *sweeps = sweeps_for(context->use_simd, count);
    const int32_t *nulls = column_or_zeros(inputs, fold_subject(fold)).nulls;
    Vector argument = column_or_zeros(inputs, fold->argument);
    if (!groups) {
        if (fold->filter == NO_COLUMN && can_reduce(accumulator) &&
            (!nulls || sweeps->sum32(nulls, count) == 0))
            return reduce(accumulator, state, argument.values, count, context);
        groups = zeros;
    }
    int32_t wanted[VECTOR_SIZE];
    if (nulls || accumulator->keeps_rows) {
        sweeps->divert(wanted, groups, nulls ? nulls : zeros, 1, count);
        groups = wanted;
    }
    if (fold->filter != NO_COLUMN) {
        sweeps->divert(wanted, groups, inputs[fold->filter].values, 0, count);
        groups = wanted;
    }
    if (accumulator->keeps_rows) return keep_rows(accumulator, state, inputs, wanted, count, context);
    return fold_vector(accumulator, state, argument, column_or_zeros(inputs, fold->second), groups, count,
                       context);
}

/* Returns where the part ends if it is put at byte `at`, and puts it there if there is an `out`. */
static inline int64_t put_part(char *out, int64_t at, const Text *part) {
    if (out && text_length(part)) memcpy(out + at, part->bytes, (size_t)part->length);
    return at + text_length(part);
}

/* Adds each row to its group's length, and to its text if there are `texts`. A length of -1 means no row. */
static void lay_out_strings(const Rows *kept, const int32_t *order, int64_t *lengths, Text **texts,
                            const atomic_int *interrupt) {
    const int32_t *groups = kept->columns[KEPT_GROUP].values;
    Vector separators = kept->columns[KEPT_SECOND];
    const void *arguments = kept->columns[KEPT_ARGUMENT].values;
    for (int32_t i = 0; i < kept->count && !interrupt_is_set(interrupt); i++) {
        int32_t row = order[i], group = groups[row];
        bool is_separated = lengths[group] >= 0 && !(separators.nulls && separators.nulls[row]);
        int64_t end = lengths[group] < 0 ? 0 : lengths[group];
        char *out = texts ? texts[group]->bytes : NULL;
        if (is_separated) end = put_part(out, end, text_at(separators.values, row));
        lengths[group] = put_part(out, end, text_at(arguments, row));
    }
}

static bool join_strings(Accumulator *accumulator, Vector result, int32_t group_count, const int32_t *order,
                         const OperatorContext *context) {
    if (!scratch_reserve(&accumulator->lengths, group_count, sizeof(int64_t), context)) return false;
    int64_t *lengths = memset(accumulator->lengths.data, -1, (size_t)group_count * sizeof *lengths);
    Text **texts = result.values;
    lay_out_strings(&accumulator->kept.rows, order, lengths, NULL, context->interrupt);
    for (int32_t group = 0; group < group_count; group++) {
        if (lengths[group] < 0) continue;
        texts[group] = operator_new_text(lengths[group], context);
        if (!texts[group]) return false;
        if (result.nulls) result.nulls[group] = 0;
        lengths[group] = -1;
    }
    lay_out_strings(&accumulator->kept.rows, order, lengths, texts, context->interrupt);
    return operator_may_go_on(context);
}

bool accumulator_finish(Accumulator *accumulator, const Rows *states, const OperatorContext *context) {
    if (!accumulator->sorter) return true;
    const Rows *kept = &accumulator->kept.rows;
    const Vector *state = &states->columns[accumulator->state];
    const int32_t *order = sorter_sort(accumulator->sorter, kept, kept->count, context);
    if (!order) return false;
    if (accumulator->fold->kind == AGGREGATE_STRING)
        return join_strings(accumulator, *state, states->count, order, context);
    const int32_t *groups = kept->columns[KEPT_GROUP].values;
    for (int32_t i = 0; i < kept->count; i++) {
        Vector argument = vector_from(kept->columns[KEPT_ARGUMENT], accumulator->type, order[i]);
        Vector second =
            vector_from(kept->columns[KEPT_SECOND], accumulator->kept_shapes[KEPT_SECOND].type, order[i]);
        if (!operator_may_go_on(context) ||
            !fold_vector(accumulator, state, argument, second, &groups[order[i]], 1, context))
            return false;
    }
    return true;
}

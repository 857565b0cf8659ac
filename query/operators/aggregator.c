/* Finds each row's group, and has the accumulators fold it in.
 *
 * Groups are numbered by a hash table. While a single integer key stays within a span that the number of
 * rows justifies, the key itself is the place of its group's states, and finishing closes the gaps. */
#include "query/operators/accumulator.h"
#include "query/operators/sweeps.h"

enum { FEWEST_DIRECT_ROWS = 8, MOST_SLOTS = 1 << 28 };

struct Aggregator {
    Memory *memory;
    const AggregatorSpec *spec;
    Accumulator *accumulators;
    Shape *state_shapes;
    Buffer states, moved;
    Grouper grouper;
    Rows result;
    bool may_be_direct, is_direct;
    int64_t row_count, low, high; /* of the keys so far */
    int64_t last_low, last_high;  /* of the run before: a guess that spares widening */
    int64_t base;                 /* the key of slot 0 */
    Scratch is_used, used_slots;
    Buffer used_keys;
};

static bool init(Aggregator *aggregator, Memory *memory, const AggregatorSpec *spec) {
    size_t fold_count = (size_t)spec->fold_count;
    aggregator->accumulators = memory_zeroed(memory, fold_count * sizeof(Accumulator));
    aggregator->state_shapes = memory_alloc(memory, fold_count * MOST_STATES_PER_FOLD * sizeof(Shape));
    aggregator->result.columns =
        memory_zeroed(memory, (fold_count + (size_t)spec->key_count) * sizeof(Vector));
    if (!aggregator->accumulators || !aggregator->state_shapes || !aggregator->result.columns) return false;
    aggregator->may_be_direct = !spec->is_dense && spec->key_count == 1 &&
                                lane_is_integer(spec->inputs[0].lane) && !spec->inputs[0].nullable;
    int state_count = 0;
    for (int i = 0; i < spec->fold_count; i++) {
        Accumulator *accumulator = &aggregator->accumulators[i];
        if (!accumulator_init(accumulator, memory, spec, &spec->folds[i], aggregator->state_shapes,
                              &state_count))
            return false;
        if (accumulator->keeps_rows) aggregator->may_be_direct = false;
    }
    if (aggregator->may_be_direct &&
        (!buffer_init(&aggregator->moved, memory, aggregator->state_shapes, state_count) ||
         !buffer_init(&aggregator->used_keys, memory, spec->inputs, 1)))
        return false;
    return buffer_init(&aggregator->states, memory, aggregator->state_shapes, state_count) &&
           grouper_init(&aggregator->grouper, memory, spec->inputs, spec->key_count);
}

Aggregator *aggregator_new(Memory *memory, const AggregatorSpec *spec) {
    Aggregator *aggregator = memory_alloc(memory, sizeof *aggregator);
    if (!aggregator) return NULL;
    *aggregator = (Aggregator){.memory = memory, .spec = spec};
    if (init(aggregator, memory, spec)) return aggregator;
    aggregator_free(aggregator);
    return NULL;
}

void aggregator_free(Aggregator *aggregator) {
    if (!aggregator) return;
    Memory *memory = aggregator->memory;
    for (int i = 0; aggregator->accumulators && i < aggregator->spec->fold_count; i++)
        accumulator_fini(&aggregator->accumulators[i], memory);
    buffer_fini(&aggregator->states, memory);
    buffer_fini(&aggregator->moved, memory);
    buffer_fini(&aggregator->used_keys, memory);
    grouper_fini(&aggregator->grouper, memory);
    void *blocks[] = {aggregator->accumulators, aggregator->state_shapes,    aggregator->result.columns,
                      aggregator->is_used.data, aggregator->used_slots.data, aggregator};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) memory_free(memory, blocks[i]);
}

static bool open_groups(Aggregator *aggregator, int32_t group_count, const OperatorContext *context) {
    Rows *states = &aggregator->states.rows;
    if (group_count == states->count) return true;
    if (!buffer_make_room(&aggregator->states, group_count, context)) return false;
    for (int i = 0; i < aggregator->spec->fold_count; i++)
        accumulator_open(&aggregator->accumulators[i], states, states->count, group_count - states->count,
                         context->use_simd);
    states->count = group_count;
    return true;
}

bool aggregator_begin(Aggregator *aggregator, int group_count, const OperatorContext *context) {
    const AggregatorSpec *spec = aggregator->spec;
    for (int i = 0; i < spec->fold_count; i++)
        if (aggregator->accumulators[i].keeps_rows) accumulator_clear(&aggregator->accumulators[i]);
    aggregator->states.rows.count = 0;
    if (spec->key_count == 0) return open_groups(aggregator, 1, context);
    if (spec->is_dense) return open_groups(aggregator, group_count, context);
    grouper_clear(&aggregator->grouper);
    aggregator->is_direct = false;
    aggregator->row_count = 0;
    aggregator->last_low = aggregator->low;
    aggregator->last_high = aggregator->high;
    aggregator->low = INT64_MAX;
    aggregator->high = INT64_MIN;
    return true;
}

static int32_t list_used(const uint8_t *is_used, int32_t first, int32_t end, int32_t *slots) {
    int32_t count = 0;
    for (int32_t slot = first; slot < end; slot += 8) {
        uint64_t flags;
        memcpy(&flags, is_used + slot, sizeof flags);
        if (!flags) continue;
        for (int32_t i = slot; i < slot + 8; i++) {
            slots[count] = i;
            count += is_used[i];
        }
    }
    return count;
}

/* Leaves only the states of used slots, in order, and their keys in `used_keys`. */
static bool close_gaps(Aggregator *aggregator, const OperatorContext *context) {
    Buffer *states = &aggregator->states, *keys = &aggregator->used_keys;
    const uint8_t *is_used = aggregator->is_used.data;
    Lane lane = keys->shapes[0].lane;
    int32_t first = (int32_t)(aggregator->low - aggregator->base);
    int32_t count = (int32_t)(aggregator->high - aggregator->low) + 1;
    keys->rows.count = 0;
    if (first == 0 && !memchr(is_used, 0, (size_t)count)) {
        if (!buffer_make_room(keys, count, context)) return false;
        sweeps_for(context->use_simd, count)
            ->count_up(keys->rows.columns[0].values, lane, aggregator->low, count);
        states->rows.count = count;
        return true;
    }
    if (!scratch_reserve(&aggregator->used_slots, count, sizeof(int32_t), context)) return false;
    int32_t *slots = aggregator->used_slots.data;
    count = list_used(is_used, first, first + count, slots);
    if (!buffer_make_room(keys, count, context)) return false;
    void *values = keys->rows.columns[0].values;
    int64_t base = aggregator->base;
    for (int32_t i = 0; i < count; i++) word_put(values, lane, i, base + slots[i]);
    states->rows.count = 0;
    return buffer_append_rows(states, states->rows.columns, slots, count, context);
}

static bool find_groups(Aggregator *aggregator, const Vector *keys, int count, int32_t *groups,
                        const OperatorContext *context) {
    if (!aggregator->is_direct)
        return grouper_add(&aggregator->grouper, keys, count, groups, context) &&
               open_groups(aggregator, aggregator->grouper.keys.rows.count, context);
    sweeps_for(context->use_simd, count)
        ->slots(groups, keys->values, aggregator->spec->inputs[0].lane, aggregator->base, INT32_MAX, count);
    uint8_t *is_used = aggregator->is_used.data;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) is_used[groups[i]] = 1;
    return true;
}

/* Moves the states to `slot_count` slots from key `base` on, or to the hash table for a count of 0. The
 * groups must have no gaps, and `keys` are theirs. */
static bool regroup(Aggregator *aggregator, Vector keys, int64_t base, int32_t slot_count,
                    const OperatorContext *context) {
    if (aggregator->states.rows.count) {
        Buffer spare = aggregator->moved;
        aggregator->moved = aggregator->states;
        aggregator->states = spare;
        aggregator->states.rows.count = 0;
    } else {
        aggregator->moved.rows.count = 0;
    }
    aggregator->is_direct = slot_count > 0;
    aggregator->base = base;
    grouper_clear(&aggregator->grouper);
    if (!scratch_reserve(&aggregator->is_used, slot_count, 1, context) ||
        !open_groups(aggregator, slot_count, context))
        return false;
    memset(aggregator->is_used.data, 0, (size_t)slot_count + sizeof(uint64_t));
    const Buffer *moved = &aggregator->moved;
    for (int32_t first = 0; first < moved->rows.count; first += VECTOR_SIZE) {
        int32_t groups[VECTOR_SIZE], count = vector_length(first, moved->rows.count);
        Vector some_keys = vector_from(keys, aggregator->spec->inputs[0].lane, first);
        if (!find_groups(aggregator, &some_keys, count, groups, context)) return false;
        for (int i = 0; i < moved->column_count; i++) {
            Lane lane = moved->shapes[i].lane;
            Vector from = vector_from(moved->rows.columns[i], lane, first),
                   to = aggregator->states.rows.columns[i];
            values_scatter(to.values, from.values, lane, groups, count);
            if (to.nulls) values_scatter(to.nulls, from.nulls, LANE_I32, groups, count);
        }
    }
    return true;
}

static uint64_t span_of(int64_t low, int64_t high) { return (uint64_t)high - (uint64_t)low; }

/* How many slots are cheaper than hashing so many rows: many while they fit the cache, and then fewer. */
static uint64_t affordable_span(int64_t row_count) {
    uint64_t rows = (uint64_t)row_count, cached = 64 * rows, large = (1 << 17) + 4 * rows;
    if (row_count < FEWEST_DIRECT_ROWS) return 0;
    return cached < large ? cached : large < MOST_SLOTS ? large : MOST_SLOTS;
}

/* Chooses between slots and hashing by this run's rows alone, since the order of the groups follows. */
static bool admit_keys(Aggregator *aggregator, Vector keys, int count, const OperatorContext *context) {
    Extent extent =
        sweeps_for(context->use_simd, count)->extent(keys.values, aggregator->spec->inputs[0].lane, count);
    int64_t low = extent.low < aggregator->low ? extent.low : aggregator->low;
    int64_t high = extent.high > aggregator->high ? extent.high : aggregator->high;
    bool was_direct = aggregator->is_direct;
    aggregator->row_count += count;
    uint64_t affordable = affordable_span(aggregator->row_count), span = span_of(low, high);
    bool is_direct =
        span < (was_direct ? 2 * affordable : affordable) && low > INT64_MIN / 2 && high < INT64_MAX / 2;
    bool stays =
        is_direct == was_direct &&
        (!is_direct || (low >= aggregator->base && high - aggregator->base < aggregator->states.rows.count));
    if (!stays && was_direct && !close_gaps(aggregator, context)) return false;
    int64_t old_low = aggregator->low, old_high = aggregator->high;
    aggregator->low = low;
    aggregator->high = high;
    if (stays) return true;
    Vector old_keys = (was_direct ? &aggregator->used_keys : &aggregator->grouper.keys)->rows.columns[0];
    if (!is_direct) return regroup(aggregator, old_keys, 0, 0, context);
    if (aggregator->last_low <= low && high <= aggregator->last_high &&
        span_of(aggregator->last_low, aggregator->last_high) < 16 * affordable &&
        span_of(aggregator->last_low, aggregator->last_high) < MOST_SLOTS) {
        low = aggregator->last_low;
        high = aggregator->last_high;
    } else if (was_direct) {
        if (low < old_low) low = low >= 0 && (uint64_t)low < span ? 0 : low - (int64_t)span;
        if (high > old_high) high += (int64_t)span;
    }
    return regroup(aggregator, old_keys, low, (int32_t)(high - low + 1), context);
}

bool aggregator_add(Aggregator *aggregator, const Vector *inputs, int count, const OperatorContext *context) {
    const AggregatorSpec *spec = aggregator->spec;
    int32_t found[VECTOR_SIZE];
    const int32_t *groups = NULL;
    if (count == 0) return true;
    if (spec->key_count && !spec->is_dense) {
        if (aggregator->may_be_direct && !admit_keys(aggregator, inputs[0], count, context)) return false;
        if (!find_groups(aggregator, inputs, count, found, context)) return false;
        groups = found;
    } else if (spec->key_count && aggregator->states.rows.count > 1) {
        groups = inputs[0].values;
    }
    for (int i = 0; i < spec->fold_count; i++)
        if (!accumulator_add(&aggregator->accumulators[i], &aggregator->states.rows, inputs, groups, count,
                             context))
            return false;
    return true;
}

const Rows *aggregator_finish(Aggregator *aggregator, const OperatorContext *context) {
    const AggregatorSpec *spec = aggregator->spec;
    const Rows *states = &aggregator->states.rows;
    if (aggregator->is_direct && !close_gaps(aggregator, context)) return NULL;
    const Buffer *keys = aggregator->is_direct ? &aggregator->used_keys : &aggregator->grouper.keys;
    Vector *columns = aggregator->result.columns;
    for (int i = 0; i < spec->key_count; i++) columns[i] = keys->rows.columns[i];
    for (int i = 0; i < spec->fold_count; i++) {
        Accumulator *accumulator = &aggregator->accumulators[i];
        if (accumulator->keeps_rows && !accumulator_finish(accumulator, states, context)) return NULL;
        columns[spec->key_count + i] = states->columns[accumulator->state];
    }
    aggregator->result.count = states->count;
    return &aggregator->result;
}

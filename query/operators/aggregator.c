/* Finds each row's group, and has the accumulators fold it in. */
#include "query/operators/accumulator.h"

struct Aggregator {
    Memory *memory;
    const AggregatorSpec *spec;
    Accumulator *accumulators;
    Shape *state_shapes;
    Buffer states;
    Grouper grouper;
    Rows result;
};

static bool init(Aggregator *aggregator, Memory *memory, const AggregatorSpec *spec) {
    size_t fold_count = (size_t)spec->fold_count;
    aggregator->accumulators = memory_zeroed(memory, fold_count * sizeof(Accumulator));
    aggregator->state_shapes = memory_alloc(memory, fold_count * MOST_STATES_PER_FOLD * sizeof(Shape));
    aggregator->result.columns =
        memory_zeroed(memory, (fold_count + (size_t)spec->key_count) * sizeof(Vector));
    if (!aggregator->accumulators || !aggregator->state_shapes || !aggregator->result.columns) return false;
    int state_count = 0;
    for (int i = 0; i < spec->fold_count; i++) {
        Accumulator *accumulator = &aggregator->accumulators[i];
        if (!accumulator_init(accumulator, memory, spec, &spec->folds[i], aggregator->state_shapes,
                              &state_count))
            return false;
    }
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
    grouper_fini(&aggregator->grouper, memory);
    memory_free(memory, aggregator->accumulators);
    memory_free(memory, aggregator->state_shapes);
    memory_free(memory, aggregator->result.columns);
    memory_free(memory, aggregator);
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
    return true;
}

bool aggregator_add(Aggregator *aggregator, const Vector *inputs, int count, const OperatorContext *context) {
    const AggregatorSpec *spec = aggregator->spec;
    int32_t found[VECTOR_SIZE];
    const int32_t *groups = NULL;
    if (count == 0) return true;
    if (spec->key_count && !spec->is_dense) {
        if (!grouper_add(&aggregator->grouper, inputs, count, found, context) ||
            !open_groups(aggregator, aggregator->grouper.keys.rows.count, context))
            return false;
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
    Vector *columns = aggregator->result.columns;
    for (int i = 0; i < spec->key_count; i++) columns[i] = aggregator->grouper.keys.rows.columns[i];
    for (int i = 0; i < spec->fold_count; i++) {
        Accumulator *accumulator = &aggregator->accumulators[i];
        if (accumulator->keeps_rows && !accumulator_finish(accumulator, states, context)) return NULL;
        columns[spec->key_count + i] = states->columns[accumulator->state];
    }
    aggregator->result.count = states->count;
    return &aggregator->result;
}

Slots aggregator_slots(const Aggregator *aggregator) {
    const KeyGrid *grid = &aggregator->grouper.grid;
    if (!aggregator->grouper.uses_grid || grid->key_count != 1) return (Slots){0};
    return (Slots){grid->cells.data, (int32_t)grid->ranges[0].low, grid->ranges[0].size};
}

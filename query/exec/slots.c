/* A join table for unique 32-bit keys that lie near each other: an array of row numbers, plus one so that a
 * gather from outside it finds nothing. Only the slots that were used are cleared, so a sparse one is cheap
 * too. A grouping may have such an array already, and then a join by its key borrows that. */
#include "query/exec/run.h"

enum { SLOTS_PER_ROW = 16, SPARE_SLOTS = 1 << 17, MOST_SLOTS = 1 << 28 };

void slots_clear(SinkState *sink) {
    Slots *slots = &sink->join_table.slots;
    const int32_t *keys = sink->buffer.rows.columns[sink->plan->join_table.keys.items[0]].values;
    int32_t count = slots->rows == sink->join_table.own_slots ? sink->buffer.rows.count : 0;
    for (int32_t row = 0; row < count; row++) slots->rows[keys[row] - slots->first_key] = 0;
    slots->count = 0;
}

/* Those of the grouping whose key column, whole and in order, is all that this sink was given. */
static Slots borrowed(const SinkState *sink) {
    const PipelineState *pipeline = &sink->pipelines.items[0];
    const InstructionState *key = pipeline->values[0];
    const SinkState *source = key->kind == INSTRUCTION_GATHER && !key->number ? key->relation->sink : NULL;
    bool is_whole = source && source->kind == SINK_AGGREGATE && sink->column_count == 1 &&
                    key->operands[0]->kind == INSTRUCTION_RAMP &&
                    sink->buffer.rows.count == source->result.rows->count;
    return is_whole ? aggregator_slots(source->aggregate.aggregator) : (Slots){0};
}

bool slots_fill(SinkState *sink, Memory *memory) {
    Slots *slots = &sink->join_table.slots;
    Shape shape = sink->plan->shapes.items[sink->plan->join_table.keys.items[0]];
    int32_t count = sink->buffer.rows.count;
    if (sink->plan->join_table.has_ranges || sink->plan->join_table.keys.count > 1 ||
        shape.type != PHYSICAL_I32 || !count)
        return false;
    if ((*slots = borrowed(sink)).count) return true;
    Vector column = sink->buffer.rows.columns[sink->plan->join_table.keys.items[0]];
    const int32_t *keys = column.values;
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (int32_t row = 0; row < count; row++) {
        low = keys[row] < low ? keys[row] : low;
        high = keys[row] > high ? keys[row] : high;
    }
    int64_t span = (int64_t)high - low + 1;
    if (span > (int64_t)count * SLOTS_PER_ROW + SPARE_SLOTS || span > MOST_SLOTS) return false;
    JoinTableState *own = &sink->join_table;
    if (span > own->capacity) {
        memory_free(memory, own->own_slots);
        own->own_slots = memory_zeroed(memory, (size_t)(span + span / 2) * sizeof(int32_t) + VECTOR_PADDING);
        own->capacity = own->own_slots ? (int32_t)(span + span / 2) : 0;
        if (!own->own_slots) return false;
    }
    int32_t *rows = own->own_slots;
    for (int32_t row = count - 1; row >= 0; row--)
        if (!column.nulls || !column.nulls[row]) rows[keys[row] - low] = row + 1;
    *slots = (Slots){rows, low, (int32_t)span};
    return true;
}

void slots_find(const KernelSet *kernels, const Slots *slots, const int32_t *keys, int count, int32_t *rows) {
    static const int32_t one = 1;
    _Alignas(64) int32_t places[BATCH_SIZE + VECTOR_PADDING], found[BATCH_SIZE + VECTOR_PADDING];
    Kernel subtract = kernels->find(KERNEL_SUB32, SCALAR_B);
    subtract(places, keys, &slots->first_key, keys, count);
    kernels->gather[0](found, slots->rows, slots->count, places, count);
    subtract(rows, found, &one, found, count);
}

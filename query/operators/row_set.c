/* The rows that a recursive UNION has seen. */
#include "query/operators/grouper.h"

struct RowSet {
    Memory *memory;
    Grouper seen;
    Vector vectors[];
};

RowSet *row_set_new(Memory *memory, const Shape *shapes, int column_count) {
    RowSet *set = memory_zeroed(memory, sizeof *set + sizeof(Vector) * (size_t)column_count);
    if (!set) return NULL;
    set->memory = memory;
    if (grouper_init(&set->seen, memory, shapes, column_count)) return set;
    row_set_free(set);
    return NULL;
}

void row_set_free(RowSet *set) {
    if (!set) return;
    grouper_fini(&set->seen, set->memory);
    memory_free(set->memory, set);
}

void row_set_clear(RowSet *set) { grouper_clear(&set->seen); }

static const Vector *vectors_from(RowSet *set, const Buffer *buffer, int32_t row) {
    buffer_slice(buffer, row, set->vectors);
    return set->vectors;
}

bool row_set_keep_new(RowSet *set, Buffer *buffer, const OperatorContext *context) {
    const Buffer *seen = &set->seen.keys;
    int32_t known = seen->rows.count, total = buffer->rows.count, groups[VECTOR_SIZE];
    for (int32_t first = 0; first < total; first += VECTOR_SIZE)
        if (!operator_may_go_on(context) || !grouper_add(&set->seen, vectors_from(set, buffer, first),
                                                         vector_length(first, total), groups, context))
            return false;
    buffer->rows.count = 0;
    return buffer_append(buffer, vectors_from(set, seen, known), seen->rows.count - known, context);
}

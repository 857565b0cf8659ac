/* Growing rows, and the other helpers of support.h. */
#include "query/operators/support.h"

enum { FIRST_CAPACITY = 16, MOST_ROWS = INT32_MAX - 65535, LONGEST_TEXT = (1 << 30) - 1 };

/* Each array follows a gap. That pads the array before it, and gives this one an element -1. */
static size_t array_size(int64_t capacity, size_t width) { return VECTOR_PADDING + (size_t)capacity * width; }

static void *next_array(char **next, int64_t capacity, size_t width) {
    char *array = *next + VECTOR_PADDING;
    *next += array_size(capacity, width);
    return array;
}

static void fill_array(char *array, const char *old, size_t size, const atomic_int *interrupt) {
    enum { BYTES_A_POLL = 1 << 20 };
    memset(array - VECTOR_PADDING, 0, VECTOR_PADDING);
    for (size_t at = 0; at < size && !interrupt_is_set(interrupt); at += BYTES_A_POLL)
        memcpy(array + at, old + at, size - at < BYTES_A_POLL ? size - at : BYTES_A_POLL);
}

/* If memory fails or there is an interrupt, the buffer stays as it was. */
static bool reallocate(Buffer *buffer, Memory *memory, int64_t capacity, const atomic_int *interrupt) {
    size_t size = VECTOR_PADDING;
    for (int i = 0; i < buffer->column_count; i++) {
        size += array_size(capacity, physical_width(buffer->shapes[i].type));
        if (buffer->shapes[i].nullable) size += array_size(capacity, sizeof(int32_t));
    }
    char *block = memory_alloc(memory, size), *next = block;
    if (!block) return false;
    size_t count = (size_t)buffer->rows.count;
    for (int i = 0; i < buffer->column_count; i++) {
        Vector column = buffer->rows.columns[i];
        size_t width = physical_width(buffer->shapes[i].type);
        fill_array(next_array(&next, capacity, width), column.values, count * width, interrupt);
        if (buffer->shapes[i].nullable)
            fill_array(next_array(&next, capacity, sizeof(int32_t)), (char *)column.nulls,
                       count * sizeof(int32_t), interrupt);
    }
    if (interrupt_is_set(interrupt)) {
        memory_free(memory, block);
        return false;
    }
    next = block;
    for (int i = 0; i < buffer->column_count; i++) {
        Vector *column = &buffer->rows.columns[i];
        column->values = next_array(&next, capacity, physical_width(buffer->shapes[i].type));
        if (buffer->shapes[i].nullable) column->nulls = next_array(&next, capacity, sizeof(int32_t));
    }
    memory_free(memory, buffer->block);
    buffer->block = block;
    buffer->capacity = (int32_t)capacity;
    return true;
}

bool buffer_init(Buffer *buffer, Memory *memory, const Shape *shapes, int column_count) {
    *buffer = (Buffer){.column_count = column_count, .shapes = shapes};
    buffer->rows.columns = memory_zeroed(memory, sizeof(Vector) * (size_t)column_count);
    return buffer->rows.columns && reallocate(buffer, memory, FIRST_CAPACITY, NULL);
}

void buffer_fini(Buffer *buffer, Memory *memory) {
    memory_free(memory, buffer->block);
    memory_free(memory, buffer->rows.columns);
    *buffer = (Buffer){0};
}

bool buffer_reserve(Buffer *buffer, int64_t count, const OperatorContext *context) {
    if (count <= buffer->capacity) return true;
    if (count > MOST_ROWS)
        return error_set(context->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                         "a query cannot hold more than %d rows at once", MOST_ROWS);
    int64_t capacity = 2 * (int64_t)buffer->capacity;
    if (capacity < count) capacity = (count + FIRST_CAPACITY - 1) / FIRST_CAPACITY * FIRST_CAPACITY;
    if (capacity > MOST_ROWS) capacity = MOST_ROWS;
    return reallocate(buffer, context->memory, capacity, context->interrupt) ||
           (operator_may_go_on(context) && error_out_of_memory(context->error));
}

/* Both sides are padded, so a few rows are copied as one block of constant size. */
static inline void copy_padded(void *out, const void *values, size_t size) {
    if (size <= VECTOR_PADDING / 2)
        memcpy(out, values, VECTOR_PADDING / 2);
    else
        memcpy(out, values, size);
}

/* Element -1 of each array is zero, as Rows promises. */
static inline bool has_zeros_in_front(const Buffer *buffer) {
    for (int i = 0; i < buffer->column_count; i++) {
        Value value = vector_get(buffer->rows.columns[i], buffer->shapes[i].type, -1);
        if (value.is_null || value.integer) return false;
    }
    return true;
}

bool buffer_append(Buffer *buffer, const Vector *columns, int count, const OperatorContext *context) {
    static const int32_t no_nulls[VECTOR_PADDING / 2 / sizeof(int32_t)];
    int32_t first = buffer->rows.count;
    if (!buffer_make_room(buffer, (int64_t)first + count, context)) return false;
    assert(count >= 0 && has_zeros_in_front(buffer));
    for (int i = 0; i < buffer->column_count; i++) {
        Vector out = buffer->rows.columns[i];
        size_t width = physical_width(buffer->shapes[i].type), nulls_size = (size_t)count * sizeof(int32_t);
        copy_padded((char *)out.values + (size_t)first * width, columns[i].values, (size_t)count * width);
        if (!out.nulls) continue;
        if (columns[i].nulls)
            copy_padded(out.nulls + first, columns[i].nulls, nulls_size);
        else if (nulls_size <= sizeof no_nulls)
            memcpy(out.nulls + first, no_nulls, sizeof no_nulls);
        else
            memset(out.nulls + first, 0, nulls_size);
    }
    buffer->rows.count = first + count;
    return true;
}

/* out[i] = values[rows[i]], which may be done in place if the rows ascend. */
static void values_gather(void *out, const void *values, PhysicalType type, const int32_t *rows,
                          int32_t count) {
    if (type == PHYSICAL_I32)
        for (int32_t i = 0; i < count; i++)
            word_put(out, PHYSICAL_I32, i, word_at(values, PHYSICAL_I32, rows[i]));
    else
        for (int32_t i = 0; i < count; i++)
            word_put(out, PHYSICAL_I64, i, word_at(values, PHYSICAL_I64, rows[i]));
}

bool buffer_append_rows(Buffer *buffer, const Vector *columns, const int32_t *rows, int count,
                        const OperatorContext *context) {
    int32_t first = buffer->rows.count;
    if (!buffer_make_room(buffer, (int64_t)first + count, context)) return false;
    for (int i = 0; i < buffer->column_count; i++) {
        PhysicalType type = buffer->shapes[i].type;
        Vector out = vector_from(buffer->rows.columns[i], type, first);
        values_gather(out.values, columns[i].values, type, rows, count);
        if (!out.nulls) continue;
        if (columns[i].nulls)
            values_gather(out.nulls, columns[i].nulls, PHYSICAL_I32, rows, count);
        else
            memset(out.nulls, 0, (size_t)count * sizeof(int32_t));
    }
    buffer->rows.count = first + count;
    return true;
}

bool scratch_grow(Scratch *scratch, size_t size, const OperatorContext *context) {
    memory_free(context->memory, scratch->data);
    size += size / 4;
    scratch->data = memory_alloc(context->memory, size);
    scratch->size = scratch->data ? size : 0;
    return scratch->data || error_out_of_memory(context->error);
}

bool operator_may_go_on(const OperatorContext *context) {
    return interrupt_check(context->interrupt, context->error);
}

bool operator_overflow(PhysicalType type, const OperatorContext *context) {
    return error_set(context->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "%s",
                     type == PHYSICAL_F64 ? "value out of range: overflow" : "bigint out of range");
}

Text *operator_new_text(int64_t length, const OperatorContext *context) {
    if (length > LONGEST_TEXT) {
        error_set(context->error, STATE_PROGRAM_LIMIT_EXCEEDED, "string_agg cannot make more than %d bytes",
                  LONGEST_TEXT);
        return NULL;
    }
    Text *text = text_unfilled(context->texts, (size_t)length);
    if (!text) error_out_of_memory(context->error);
    return text;
}

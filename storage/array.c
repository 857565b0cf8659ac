#include "storage/array.h"

#include <assert.h>
#include <string.h>

static size_t block_count(size_t elements) { return (elements + BLOCK_SIZE - 1) >> BLOCK_SHIFT; }

/* The zeros in front are element -1; those behind let a SIMD loop read past the last element. */
static char *padded_new(Memory *memory, size_t size) {
    char *block = memory_alloc(memory, size + 2 * VECTOR_PADDING);
    if (!block) return NULL;
    memset(block, 0, VECTOR_PADDING);
    memset(block + VECTOR_PADDING + size, 0, VECTOR_PADDING);
    return block + VECTOR_PADDING;
}

static void padded_free(Memory *memory, char *data) {
    if (data) memory_free(memory, data - VECTOR_PADDING);
}

bool array_resize(Array *array, Memory *memory, size_t capacity, size_t used) {
    if (!array->width || capacity == array->capacity) return true;
    assert(used <= capacity && used <= array->capacity);
    char *data = padded_new(memory, capacity * array->width);
    Epoch *stamps = data ? memory_zeroed(memory, block_count(capacity) * sizeof *stamps) : NULL;
    if (!stamps) {
        padded_free(memory, data);
        return false;
    }
    if (array->data) {
        size_t kept = capacity < array->capacity ? capacity : array->capacity;
        memcpy(data, array->data, used * array->width);
        memcpy(stamps, array->stamps, block_count(kept) * sizeof *stamps);
    }
    padded_free(memory, array->data);
    memory_free(memory, array->stamps);
    array->data = data;
    array->stamps = stamps;
    array->capacity = capacity;
    return true;
}

void array_fini(Array *array, Memory *memory) {
    array_drop_copies(array, memory, NULL);
    padded_free(memory, array->data);
    memory_free(memory, array->stamps);
}

size_t array_bytes(const Array *array) { return array->capacity * array->width + memory_size(array->stamps); }

static ArrayCopy *copy_new(const Array *array, Memory *memory) {
    ArrayCopy *copy = memory_alloc(memory, sizeof *copy);
    char *data = copy ? padded_new(memory, array->capacity * array->width) : NULL;
    if (!data) {
        memory_free(memory, copy);
        return NULL;
    }
    *copy = (ArrayCopy){.data = data, .capacity = array->capacity};
    return copy;
}

static void copy_free(ArrayCopy *copy, Memory *memory) {
    padded_free(memory, copy->data);
    memory_free(memory, copy);
}

/* Copies only the blocks that were written since the copy was last brought up to date. */
static void refresh(ArrayCopy *copy, const Array *array, size_t used, Epoch epoch) {
    assert(used <= copy->capacity && used <= array->capacity);
    for (size_t first = 0; first < used; first += BLOCK_SIZE) {
        if (array->stamps[first >> BLOCK_SHIFT] < copy->since) continue;
        size_t offset = first * array->width, length = used - first < BLOCK_SIZE ? used - first : BLOCK_SIZE;
        memcpy(copy->data + offset, array->data + offset, length * array->width);
    }
    copy->since = epoch;
}

/* Takes the newest copy that nobody reads out of the list, and leaves one more as a spare. */
static ArrayCopy *take_retired(Array *array, Memory *memory, size_t used, const Reader *readers) {
    ArrayCopy *taken = NULL;
    bool has_spare = false;
    for (ArrayCopy **link = &array->copies, *copy; (copy = *link);) {
        bool is_read = tenure_is_read(copy->tenure, readers), fits = copy->capacity >= used;
        if (is_read || (fits && taken && !has_spare)) {
            has_spare |= !is_read;
            link = &copy->next;
            continue;
        }
        *link = copy->next;
        if (fits && !taken)
            taken = copy;
        else
            copy_free(copy, memory);
    }
    return taken;
}

bool array_share(Array *array, Memory *memory, size_t used, Epoch epoch, const Reader *readers) {
    if (array->copies && !array->copies->tenure.end) array->copies->tenure.end = readers->number;
    ArrayCopy *copy = take_retired(array, memory, used, readers);
    if (!copy && !(copy = copy_new(array, memory))) return false;
    refresh(copy, array, used, epoch);
    copy->tenure = (Tenure){readers->number};
    copy->next = array->copies;
    array->copies = copy;
    array->shared = copy->data;
    array->shared_since = epoch;
    return true;
}

void array_drop_copies(Array *array, Memory *memory, const Reader *readers) {
    for (ArrayCopy **link = &array->copies, *copy; (copy = *link);) {
        if (tenure_is_read(copy->tenure, readers)) {
            link = &copy->next;
            continue;
        }
        if (!copy->tenure.end) array->shared_since = 0;
        *link = copy->next;
        copy_free(copy, memory);
    }
}

size_t array_copy_bytes(const Array *array) {
    size_t bytes = 0;
    for (const ArrayCopy *copy = array->copies; copy; copy = copy->next)
        bytes += copy->capacity * array->width;
    return bytes;
}

/* Sorts one word for each row. Its low bits are the row's number, which makes the sort stable. Above them
 * lie the keys, each cut down to the bits in which its values vary. If the keys do not all fit, rows whose
 * words agree are then put in order by comparing their values. */
#include "query/operators/sorter.h"

#include "query/operators/radix.h"
#include "query/operators/sweeps.h"

enum { WORD_BITS = 63, FEW_ROWS = 4, MANY_ROWS = 4096, PACKED_BYTES = 7 };

struct Sorter {
    Memory *memory;
    const Shape *shapes;
    const SortKey *keys;
    int key_count;
    int exact_count; /* of leading keys that the words hold in full */
    int row_bits, bits;
    const uint64_t *sorted;
    const atomic_int *interrupt; /* once it is set, passes may stop early, and the order is dropped */
    Scratch order, words, spare;
    int64_t needed; /* of the rows being added */
    bool has_bound; /* on the first key, which no later row may lie beyond */
    int64_t bound;
    int key_floors[]; /* the lowest bit of each of those keys */
};

Sorter *sorter_new(Memory *memory, const Shape *shapes, const SortKey *keys, int key_count) {
    Sorter *sorter = memory_zeroed(memory, sizeof *sorter + sizeof(int) * (size_t)key_count);
    if (sorter)
        *sorter = (Sorter){
            .memory = memory, .shapes = shapes, .keys = keys, .key_count = key_count, .needed = INT64_MAX};
    return sorter;
}

void sorter_free(Sorter *sorter) {
    if (!sorter) return;
    memory_free(sorter->memory, sorter->order.data);
    memory_free(sorter->memory, sorter->words.data);
    memory_free(sorter->memory, sorter->spare.data);
    memory_free(sorter->memory, sorter);
}

/* How many rows from `first` on a pass takes before it looks for an interrupt again; 0 when it is to end. */
static int32_t stretch(const Sorter *sorter, int32_t first, int32_t count) {
    enum { ROWS_A_POLL = 1 << 16 };
    return interrupt_is_set(sorter->interrupt) ? 0
           : count - first < ROWS_A_POLL       ? count - first
                                               : ROWS_A_POLL;
}

/* Compares by the keys that the words do not settle, up to `key_count`. */
static inline int compare_rows(const Sorter *sorter, const Rows *rows, int key_count, int32_t a, int32_t b) {
    if (interrupt_is_set(sorter->interrupt)) return 0;
    for (int i = sorter->exact_count; i < key_count; i++) {
        SortKey key = sorter->keys[i];
        Vector column = rows->columns[key.column];
        if (column.nulls && (column.nulls[a] || column.nulls[b])) {
            int order = column.nulls[a] - column.nulls[b];
            if (order) return key.nulls_first ? -order : order;
            continue;
        }
        int order = values_compare(sorter->shapes[key.column].type, column.values, a, column.values, b);
        if (order) return key.descending ? -order : order;
    }
    return 0;
}

static bool merge_sort(const Sorter *sorter, const Rows *rows, int32_t *order, int32_t *spare, int32_t count,
                       const OperatorContext *context) {
    int key_count = sorter->key_count;
    if (count <= FEW_ROWS) {
        for (int32_t i = 1; i < count; i++) {
            int32_t row = order[i], at = i;
            for (; at > 0 && compare_rows(sorter, rows, key_count, order[at - 1], row) > 0; at--)
                order[at] = order[at - 1];
            order[at] = row;
        }
        return true;
    }
    int32_t half = count / 2;
    if ((count > MANY_ROWS && !operator_may_go_on(context)) ||
        !merge_sort(sorter, rows, order, spare, half, context) ||
        !merge_sort(sorter, rows, order + half, spare, count - half, context))
        return false;
    if (compare_rows(sorter, rows, key_count, order[half - 1], order[half]) <= 0) return true;
    memcpy(spare, order, (size_t)half * sizeof *order);
    for (int32_t left = 0, right = half, at = 0; left < half; at++) {
        bool takes_right =
            right < count && compare_rows(sorter, rows, key_count, spare[left], order[right]) > 0;
        order[at] = takes_right ? order[right++] : spare[left++];
    }
    return true;
}

/* How many leading bytes all texts of the column have in common. They tell nothing about the order. */
static int32_t shared_prefix(Vector column, int32_t count, int32_t model_row, const atomic_int *interrupt) {
    const Text *model = text_at(column.values, model_row);
    int32_t shared = text_length(model);
    for (int32_t row = 0; row < count && shared > 0; row++) {
        if (interrupt_is_set(interrupt)) return 0;
        const Text *text = text_at(column.values, row);
        if (column.nulls && column.nulls[row]) continue;
        int32_t length = 0, most = text_length(text) < shared ? text_length(text) : shared;
        if (most && memcmp(text->bytes, model->bytes, (size_t)most) == 0) length = most;
        while (length < most && text->bytes[length] == model->bytes[length]) length++;
        shared = length;
    }
    return shared;
}

/* The bytes of `text` from `skip` on, padded to `width`, and then how many there are, where `width` + 1
 * stands for more. */
static int64_t text_ordinal(const Text *text, int32_t skip, int width) {
    int32_t left = text_length(text) - skip;
    int64_t word = 0;
    for (int i = 0; i < width; i++) word = word << 8 | (i < left ? (uint8_t)text->bytes[skip + i] : 0);
    return word << 4 | (left > width ? width + 1 : left);
}

/* Writes integers that order as the column does, with NULL rows given the value of some other row. False if
 * different values may have got the same integer. */
static bool make_ordinals(int64_t *ordinals, Vector column, PhysicalType type, int32_t count,
                          const atomic_int *interrupt) {
    int32_t model = 0;
    while (column.nulls && model < count - 1 && column.nulls[model]) model++;
    int32_t skip = type == PHYSICAL_TEXT ? shared_prefix(column, count, model, interrupt) : 0;
    int32_t longest = 0;
    for (int32_t i = 0; type == PHYSICAL_TEXT && i < count; i++)
        if (text_length(text_at(column.values, i)) - skip > longest)
            longest = text_length(text_at(column.values, i)) - skip;
    int width = longest < PACKED_BYTES ? longest : PACKED_BYTES;
    for (int32_t i = 0; i < count && !interrupt_is_set(interrupt); i++) {
        int32_t row = column.nulls && column.nulls[i] ? model : i;
        ordinals[i] = type == PHYSICAL_TEXT ? text_ordinal(text_at(column.values, row), skip, width)
                                            : ordinal_at(column.values, type, row);
    }
    return longest == width;
}

/* Adds a field below those that the words have. False if only its top fits. */
static bool pack_field(Sorter *sorter, const Sweeps *sweeps, const void *values, PhysicalType type,
                       int32_t count, bool is_reversed) {
    Extent extent = sweeps->extent(values, type, count);
    if (!extent.varying) return true;
    Field field = {is_reversed ? extent.high : extent.low, __builtin_ctzll(extent.varying), 0, is_reversed};
    field.width = bit_width((uint64_t)extent.high - (uint64_t)extent.low) - field.drop;
    int room = WORD_BITS - sorter->row_bits - sorter->bits,
        excess = field.width > room ? field.width - room : 0;
    if (room == 0) return false;
    field.drop += excess;
    sorter->bits += field.width - excess;
    for (int32_t at = 0, size; (size = stretch(sorter, at, count)); at += size)
        sweeps->pack((uint64_t *)sorter->words.data + at,
                     (const char *)values + physical_width(type) * (size_t)at, type, field,
                     WORD_BITS - sorter->bits, size);
    return excess == 0;
}

/* False if the words do not settle this key, in which case no later key is packed. */
static bool pack_key(Sorter *sorter, const Sweeps *sweeps, const Rows *rows, SortKey key) {
    Vector column = rows->columns[key.column];
    PhysicalType type = sorter->shapes[key.column].type;
    if (column.nulls && sweeps->sum32(column.nulls, rows->count) == 0) column.nulls = NULL;
    if (!column.nulls && physical_is_integer(type))
        return pack_field(sorter, sweeps, column.values, type, rows->count, key.descending);
    if (column.nulls && !pack_field(sorter, sweeps, column.nulls, PHYSICAL_I32, rows->count, key.nulls_first))
        return false;
    bool is_exact = make_ordinals(sorter->spare.data, column, type, rows->count, sorter->interrupt);
    if (interrupt_is_set(sorter->interrupt)) return false;
    return pack_field(sorter, sweeps, sorter->spare.data, PHYSICAL_I64, rows->count, key.descending) &&
           is_exact;
}

static void pack_keys(Sorter *sorter, const Sweeps *sweeps, const Rows *rows) {
    sorter->row_bits = bit_width((uint64_t)rows->count - 1);
    for (int32_t at = 0, size; (size = stretch(sorter, at, rows->count)); at += size)
        sweeps->count_up((uint64_t *)sorter->words.data + at, PHYSICAL_I64, at, size);
    while (sorter->exact_count < sorter->key_count && !interrupt_is_set(sorter->interrupt) &&
           pack_key(sorter, sweeps, rows, sorter->keys[sorter->exact_count]))
        sorter->key_floors[sorter->exact_count++] = WORD_BITS - sorter->bits;
}

/* The lowest bit that needs sorting: the input is often in the order of the last keys, or of all. */
static int first_unsorted_bit(const Sorter *sorter, const Sweeps *sweeps, int32_t count) {
    int low = WORD_BITS - sorter->bits;
    for (int i = 0; i <= sorter->exact_count; i++) {
        int top = i == 0 ? WORD_BITS : sorter->key_floors[i - 1];
        if (top == low || sweeps->ascends(sorter->words.data, ((uint64_t)1 << top) - 1, count)) return top;
    }
    return low;
}

static bool merge_ties(Sorter *sorter, const Rows *rows, int32_t count, int64_t needed,
                       const OperatorContext *context) {
    const uint64_t *words = sorter->sorted;
    int32_t *order = sorter->order.data;
    int32_t *spare = words == sorter->words.data ? sorter->spare.data : sorter->words.data;
    for (int32_t first = 0, end = 1; first < count && first < needed && !interrupt_is_set(sorter->interrupt);
         first = end++) {
        while (end < count && (words[end] ^ words[first]) >> sorter->row_bits == 0) end++;
        if (end - first > 1 && !merge_sort(sorter, rows, order + first, spare, end - first, context))
            return false;
    }
    return true;
}

int32_t *sorter_sort(Sorter *sorter, const Rows *rows, int64_t needed, const OperatorContext *context) {
    int32_t count = rows->count;
    if (!scratch_reserve(&sorter->order, count, sizeof(int32_t), context)) return NULL;
    int32_t *order = sorter->order.data;
    sorter->exact_count = sorter->bits = 0;
    sorter->interrupt = context->interrupt;
    if (count <= FEW_ROWS) {
        for (int32_t i = 0; i < FEW_ROWS; i++) order[i] = i;
        return merge_sort(sorter, rows, order, NULL, count, context) && operator_may_go_on(context) ? order
                                                                                                    : NULL;
    }
    if (!scratch_reserve(&sorter->words, count, sizeof(uint64_t), context) ||
        !scratch_reserve(&sorter->spare, count, sizeof(uint64_t), context) || !operator_may_go_on(context))
        return NULL;
    const Sweeps *sweeps = sweeps_for(context->use_simd, count);
    uint64_t *words = sorter->words.data;
    pack_keys(sorter, sweeps, rows);
    if (!operator_may_go_on(context)) return NULL;
    int low = first_unsorted_bit(sorter, sweeps, count);
    if (low < WORD_BITS) {
        if (count >= MANY_ROWS / 8 && needed < count / 4)
            count = radix_keep_least(words, count, needed, low, WORD_BITS);
        words = radix_sort(words, sorter->spare.data, count, low, WORD_BITS, context->interrupt);
    }
    if (!operator_may_go_on(context)) return NULL;
    assert(sorter->row_bits + sorter->bits <= WORD_BITS);
    assert(sweeps->ascends(words, INT64_MAX, count));
    sorter->sorted = words;
    for (int32_t at = 0, size; (size = stretch(sorter, at, count)); at += size)
        sweeps->unpack(order + at, words + at, ((uint64_t)1 << sorter->row_bits) - 1, size);
    if (sorter->exact_count < sorter->key_count && !merge_ties(sorter, rows, count, needed, context))
        return NULL;
    return operator_may_go_on(context) ? order : NULL;
}

void sorter_begin(Sorter *sorter, int64_t needed) {
    sorter->needed = needed;
    sorter->has_bound = false;
}

/* Whether all these rows sort after the last one that a LIMIT still needs, judging by the first key alone. */
static bool lies_beyond_bound(const Sorter *sorter, const Vector *columns, int count, bool use_simd) {
    SortKey key = sorter->keys[0];
    const Sweeps *sweeps = sweeps_for(use_simd, count);
    Vector column = columns[key.column];
    if (column.nulls && key.nulls_first && sweeps->sum32(column.nulls, count)) return false;
    Extent extent = sweeps->extent(column.values, sorter->shapes[key.column].type, count);
    return key.descending ? extent.high < sorter->bound : extent.low > sorter->bound;
}

/* Keeps the needed rows, in the order in which they came. */
static bool trim(Sorter *sorter, Buffer *buffer, const OperatorContext *context) {
    int32_t needed = (int32_t)sorter->needed, count = buffer->rows.count;
    int32_t *order = sorter_sort(sorter, &buffer->rows, needed, context);
    if (!order) return false;
    int column = sorter->keys[0].column;
    PhysicalType type = sorter->shapes[column].type;
    Value last = vector_get(buffer->rows.columns[column], type, order[needed - 1]);
    sorter->has_bound = physical_is_integer(type) && !last.is_null;
    sorter->bound = last.integer;
    bool *is_kept = memset(sorter->spare.data, 0, (size_t)count);
    for (int32_t i = 0; i < needed; i++) is_kept[order[i]] = true;
    for (int32_t row = 0, kept = 0; kept < needed; row++) {
        order[kept] = row;
        kept += is_kept[row];
    }
    buffer->rows.count = 0;
    return buffer_append_rows(buffer, buffer->rows.columns, order, needed, context);
}

bool sorter_add(Sorter *sorter, Buffer *buffer, const Vector *columns, int count,
                const OperatorContext *context) {
    if (sorter->has_bound && count > 0 && lies_beyond_bound(sorter, columns, count, context->use_simd))
        return true;
    if (!buffer_append(buffer, columns, count, context)) return false;
    int32_t held = buffer->rows.count;
    return held < MANY_ROWS || held / 8 < sorter->needed || sorter->needed == 0 ||
           trim(sorter, buffer, context);
}

int32_t sorter_list_runs(const Sorter *sorter, const Rows *rows, int key_count, int32_t *starts) {
    const uint64_t *words = sorter->sorted;
    const int32_t *order = sorter->order.data;
    int32_t count = rows->count, run_count = count > 0;
    starts[0] = 0;
    if (key_count > sorter->exact_count) {
        for (int32_t i = 1; i < count; i++) {
            starts[run_count] = i;
            run_count += (sorter->bits && (words[i] ^ words[i - 1]) >> sorter->row_bits) ||
                         compare_rows(sorter, rows, key_count, order[i - 1], order[i]) != 0;
        }
    } else if (key_count > 0) {
        uint64_t least_change = (uint64_t)1 << sorter->key_floors[key_count - 1];
        for (int32_t i = 1; i < count; i++) {
            starts[run_count] = i;
            run_count += (words[i] ^ words[i - 1]) >= least_change;
        }
    }
    starts[run_count] = count;
    return run_count;
}

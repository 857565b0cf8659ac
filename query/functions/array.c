#include "query/functions/array.h"

#include <endian.h>
#include <math.h>

enum { TAG_END, TAG_VALUE, TAG_NULL };
enum { WORD_KEY_SIZE = 1 + sizeof(uint64_t) };
typedef uint16_t Note;
_Static_assert(ARRAY_MAX_ELEMENTS * sizeof(Note) <= TEXT_MAX_ANNEX, "the notes fit in an annex");

static const uint64_t sign_bit = (uint64_t)1 << 63;

/* In a key, a text's zero bytes are each followed by a 1, and two zeros end it. */
static size_t key_size(Value value, Type type) {
    if (value.is_null) return 1;
    if (type_physical(type) != PHYSICAL_TEXT) return WORD_KEY_SIZE;
    size_t size = 3 + (size_t)text_length(value.text);
    for (int32_t i = 0; i < text_length(value.text); i++) size += !value.text->bytes[i];
    return size;
}

static char *put_key(char *out, Value value, Type type) {
    *out++ = value.is_null ? TAG_NULL : TAG_VALUE;
    if (value.is_null) return out;
    if (type_physical(type) == PHYSICAL_TEXT) {
        for (int32_t i = 0; i < text_length(value.text); i++)
            if (!(*out++ = value.text->bytes[i])) *out++ = 1;
        return mempcpy(out, "\0", 2);
    }
    bool is_real = type_physical(type) == PHYSICAL_F64;
    if (is_real) value.real = isnan(value.real) ? NAN : value.real + 0.0;
    uint64_t word = (uint64_t)value.integer;
    word = htobe64(is_real && word & sign_bit ? ~word : word ^ sign_bit);
    return mempcpy(out, &word, sizeof word);
}

static Note note_of(Value value, Type type) {
    Note note = 0;
    if (value.is_null) return 0;
    if (type.kind == TYPE_NUMERIC && value.text) memcpy(&note, text_annex(value.text), sizeof note);
    return type_physical(type) == PHYSICAL_F64 ? value.real == 0 && signbit(value.real) : note;
}

static Slice key_at(const char *start, Type type) {
    if (*start == TAG_NULL) return (Slice){start, 1};
    if (type_physical(type) != PHYSICAL_TEXT) return (Slice){start, WORD_KEY_SIZE};
    const char *zero = start + strlen(start);
    while (zero[1]) zero += 1 + strlen(zero + 1);
    return (Slice){start, zero + 2 - start};
}

static bool read_key(Slice key, Note note, Type type, Arena *arena, Value *value, Error *error) {
    *value = (Value){.is_null = array_key_is_null(key)};
    if (value->is_null) return true;
    if (type_physical(type) != PHYSICAL_TEXT) {
        uint64_t word;
        memcpy(&word, key.bytes + 1, sizeof word);
        word = be64toh(word);
        value->integer =
            (int64_t)(type_physical(type) == PHYSICAL_F64 && !(word & sign_bit) ? ~word : word ^ sign_bit);
        if (note) value->real = -0.0;
        return true;
    }
    size_t length = 0;
    for (int64_t i = 1; i < key.length - 2; i += 1 + !key.bytes[i]) length++;
    if (!length) return true;
    Text *text = text_annexed(arena, length, &note, type.kind == TYPE_NUMERIC ? sizeof note : 0);
    if (!text) return error_out_of_memory(error);
    for (int64_t i = 1, at = 0; i < key.length - 2; i += 1 + !key.bytes[i]) text->bytes[at++] = key.bytes[i];
    value->text = text;
    return true;
}

/* The 32-bit number that is `place` from the end, where 1 is the last. */
static int32_t number_from_end(const Text *array, int32_t place) {
    int32_t number;
    memcpy(&number, array->bytes + array->length - sizeof number * (size_t)place, sizeof number);
    return number;
}

int32_t array_count(const Text *array) { return text_length(array) ? number_from_end(array, 1) : 0; }

Slice array_key(const Text *array, int32_t index) {
    int32_t count = array_count(array), start = number_from_end(array, 1 + count - index);
    int32_t end = index + 1 < count ? number_from_end(array, count - index)
                                    : array->length - (int32_t)sizeof count * (count + 1) - 1;
    return (Slice){array->bytes + start, end - start};
}

bool array_key_is_null(Slice key) { return key.bytes[0] == TAG_NULL; }

bool array_get(const Text *array, Type type, int32_t index, Arena *arena, Value *value, Error *error) {
    Note note = 0;
    if (text_annex_size(array)) memcpy(&note, text_annex(array) + sizeof note * (size_t)index, sizeof note);
    return read_key(array_key(array, index), note, type, arena, value, error);
}

bool array_reserve(int64_t count, Arena *arena, Elements *elements, Error *error) {
    *elements = (Elements){0};
    if (count > ARRAY_MAX_ELEMENTS)
        return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "an array can have at most %d elements",
                         ARRAY_MAX_ELEMENTS);
    elements->items = arena_alloc_raw(arena, sizeof(Value) * (size_t)(count + 1));
    return elements->items || error_out_of_memory(error);
}

bool array_open(const Text *array, Type type, Arena *arena, Elements *elements, Error *error) {
    if (!array_reserve(array_count(array), arena, elements, error)) return false;
    for (; elements->count < array_count(array); elements->count++)
        if (!array_get(array, type, elements->count, arena, &elements->items[elements->count], error))
            return false;
    return true;
}

bool array_make(Elements elements, Type type, Arena *arena, Value *array, Error *error) {
    size_t count = (size_t)elements.count, keys_size = 1, size;
    bool has_notes = false;
    for (size_t i = 0; i < count && keys_size <= FUNCTION_MAX_RESULT_BYTES; i++) {
        keys_size += key_size(elements.items[i], type);
        has_notes |= note_of(elements.items[i], type) != 0;
    }
    if ((size = keys_size + sizeof(int32_t) * (count + 1)) > FUNCTION_MAX_RESULT_BYTES)
        return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "an array can take at most %d MB",
                         FUNCTION_MAX_RESULT_BYTES >> 20);
    Note none, *notes = has_notes ? arena_alloc_raw(arena, sizeof(Note) * count) : &none;
    for (size_t i = 0; has_notes && notes && i < count; i++) notes[i] = note_of(elements.items[i], type);
    Text *text = !count  ? text_unfilled(arena, 0)
                 : notes ? text_annexed(arena, size, notes, has_notes * sizeof(Note) * count)
                         : NULL;
    *array = (Value){.text = text};
    if (!text || !count) return text || error_out_of_memory(error);
    char *key = text->bytes, *starts = key + keys_size;
    for (size_t i = 0; i < count; i++) {
        starts = mempcpy(starts, &(int32_t){(int32_t)(key - text->bytes)}, sizeof(int32_t));
        key = put_key(key, elements.items[i], type);
    }
    *key = TAG_END;
    memcpy(starts, &(int32_t){elements.count}, sizeof(int32_t));
    return true;
}

static bool call_piece(const FunctionCall *call, Value *result) {
    Value value = call->arguments[0];
    Note note = note_of(value, call->types[0]);
    char *out = give_blank(call, result, (int64_t)(key_size(value, call->types[0]) + sizeof note));
    return out && memcpy(put_key(out, value, call->types[0]), &note, sizeof note);
}

Value array_null_piece(Arena *arena) {
    return (Value){.text = text_new(arena, (char[1 + sizeof(Note)]){TAG_NULL}, 1 + sizeof(Note))};
}

static bool call_of_pieces(const FunctionCall *call, Value *result) {
    Type type = type_element(call->result_type);
    Slice pieces = call_slice(call, 0), previous = {0};
    const char *end = pieces.bytes + pieces.length;
    int64_t count = 0;
    for (const char *at = pieces.bytes; at < end; at += key_at(at, type).length + sizeof(Note)) count++;
    Elements elements;
    if (!array_reserve(count, call->arena, &elements, call->error)) return false;
    for (const char *at = pieces.bytes; at < end; at += previous.length + sizeof(Note)) {
        Slice key = key_at(at, type);
        bool is_repeat = call_integer(call, 1) && slice_equals(key, previous);
        Note note;
        memcpy(&note, at + key.length, sizeof note);
        if (!is_repeat &&
            !read_key(key, note, type, call->arena, &elements.items[elements.count++], call->error))
            return false;
        previous = key;
    }
    return array_make(elements, type, call->arena, result, call->error);
}

enum { PIECE = WORD_KEY_SIZE + sizeof(Note) };

static double double_at(Slice pieces, int64_t place) {
    const char *piece = pieces.bytes + PIECE * place;
    Value value;
    read_key((Slice){piece}, piece[WORD_KEY_SIZE] || piece[WORD_KEY_SIZE + 1], (Type){TYPE_DOUBLE}, NULL,
             &value, NULL);
    return value.real;
}

static bool call_percentile(const FunctionCall *call, Value *result) {
    Slice pieces = call_slice(call, 0);
    double fraction = call_real(call, 1);
    int64_t count = pieces.length / PIECE;
    if (!(fraction >= 0 && fraction <= 1))
        return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE,
                         "percentile value %g is not between 0 and 1", fraction);
    *result = (Value){.is_null = true};
    if (!count) return true;
    double place = fraction * (double)(count - 1);
    double below = double_at(pieces, (int64_t)place), above = double_at(pieces, (int64_t)ceil(place));
    *result =
        (Value){.real = place == floor(place) ? below : below + (place - floor(place)) * (above - below)};
    return true;
}

/* Youngs and Cramer's updates, in the order that PostgreSQL makes them, so that the last digits agree. */
static bool call_correlation(const FunctionCall *call, Value *result) {
    Slice pieces = call_slice(call, 0);
    double sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
    bool is_finite = true;
    for (int64_t i = 0; i < pieces.length / PIECE / 2; i++) {
        double y = double_at(pieces, 2 * i), x = double_at(pieces, 2 * i + 1), count = (double)(i + 1);
        double gap_x = x * count - (sum_x += x), gap_y = y * count - (sum_y += y);
        double scale = i ? 1 / (count * (count - 1)) : 0;
        xx += gap_x * gap_x * scale, yy += gap_y * gap_y * scale, xy += gap_x * gap_y * scale;
        is_finite &= isfinite(x) && isfinite(y);
    }
    *result = (Value){.is_null = xx == 0 || yy == 0, .real = is_finite ? xy / sqrt(xx * yy) : NAN};
    return !is_finite || isfinite(xx + yy + xy) ||
           error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
}

const Function array_correlation_function = {"corr", 1, .call = call_correlation, .may_return_null = true};
const Function array_piece_function = {"piece", 1, .call = call_piece};
const Function array_of_pieces_function = {"array", 2, .call = call_of_pieces};
const Function array_percentile_function = {"percentile", 2, .call = call_percentile,
                                            .may_return_null = true};

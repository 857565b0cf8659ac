/* A column of integers in few bytes: a form, a count, and a zlib stream of what the form describes. All
 * numbers are four bytes, little-endian. */
#include "engine/server/connection.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

typedef enum Form {
    PACKED_RUNS, /* pairs of a step and a length: so many values, each that much above the last, from 0 */
    PACKED_DICTIONARY, /* DICTIONARY_SIZE values, then a byte for each row that picks one */
} Form;

enum {
    HEADER_SIZE = 5,
    DICTIONARY_SIZE = 256,
    DICTIONARY_BYTES = 4 * DICTIONARY_SIZE,
    FASTEST_LEVEL = 1,
    SLOT_BITS = 12,
    RUN_BYTES = 8
};

static void put_word(uint8_t *at, uint32_t word) { memcpy(at, &(uint32_t){htole32(word)}, sizeof word); }

static uint32_t word_at(const uint8_t *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

bool packs(const Connection *connection, Shape shape) {
    bool is_wanted = connection->results && strcmp(text_bytes(connection->results->value), "packed") == 0;
    for (int i = 0; is_wanted && i < shape.count; i++) is_wanted = shape.types[i].kind == TYPE_INTEGER;
    return is_wanted && shape.count;
}

/* These two return the size, or -1 if the values do not fit the form or the room. */

static ptrdiff_t write_runs(const uint32_t *values, int count, uint8_t *out, ptrdiff_t room) {
    ptrdiff_t size = 0;
    for (int start = 0, end; start < count; start = end, size += RUN_BYTES) {
        uint32_t step = values[start] - (start ? values[start - 1] : 0);
        for (end = start + 1; end < count && values[end] - values[end - 1] == step;) end++;
        if (size + RUN_BYTES > room) return -1;
        put_word(out + size, step);
        put_word(out + size + 4, (uint32_t)(end - start));
    }
    return size;
}

static ptrdiff_t write_dictionary(const uint32_t *values, int count, uint8_t *out) {
    uint16_t slots[1 << SLOT_BITS] = {0}; /* each an entry's number plus one */
    uint32_t entries[DICTIONARY_SIZE] = {0};
    int entry_count = 0;
    for (int i = 0; i < count; i++) {
        uint32_t value = values[i], slot = value * 0x9E3779B1u >> (32 - SLOT_BITS);
        while (slots[slot] && entries[slots[slot] - 1] != value) slot = (slot + 1) % (1 << SLOT_BITS);
        if (!slots[slot]) {
            if (entry_count == DICTIONARY_SIZE) return -1;
            entries[entry_count] = value;
            slots[slot] = (uint16_t)++entry_count;
        }
        out[DICTIONARY_BYTES + i] = (uint8_t)(slots[slot] - 1);
    }
    for (int i = 0; i < DICTIONARY_SIZE; i++) put_word(out + 4 * i, entries[i]);
    return DICTIONARY_BYTES + (ptrdiff_t)count;
}

void packer_free(Connection *connection) { libdeflate_free_compressor(connection->packer); }

const Text *packed_make(Connection *connection, const int32_t *values, int count) {
    ptrdiff_t most = (ptrdiff_t)count * RUN_BYTES + DICTIONARY_BYTES;
    uint8_t *plain = most < INT32_MAX / 2 ? arena_alloc_raw(&connection->arena, (size_t)most) : NULL;
    if (!connection->packer) connection->packer = libdeflate_alloc_compressor(FASTEST_LEVEL);
    if (!plain || !connection->packer) return NULL;
    Form form = PACKED_RUNS;
    ptrdiff_t size = write_runs((const uint32_t *)values, count, plain, count / 4 + DICTIONARY_BYTES);
    if (size < 0 && (size = write_dictionary((const uint32_t *)values, count, plain)) >= 0)
        form = PACKED_DICTIONARY;
    if (size < 0) size = write_runs((const uint32_t *)values, count, plain, most);

    size_t room = libdeflate_zlib_compress_bound(connection->packer, (size_t)size);
    Text *text = text_unfilled(&connection->arena, HEADER_SIZE + room);
    if (!text) return NULL;
    text->bytes[0] = (char)form;
    put_word((uint8_t *)text->bytes + 1, (uint32_t)count);
    size_t length =
        libdeflate_zlib_compress(connection->packer, plain, (size_t)size, text->bytes + HEADER_SIZE, room);
    text->length = (int32_t)(HEADER_SIZE + length);
    return text;
}

static bool expand(Form form, const uint8_t *plain, size_t size, int32_t *values, uint32_t count) {
    if (form == PACKED_DICTIONARY) {
        if (size != DICTIONARY_BYTES + (size_t)count) return false;
        for (uint32_t i = 0; i < count; i++)
            values[i] = (int32_t)word_at(plain + 4 * plain[DICTIONARY_BYTES + i]);
        return true;
    }
    uint32_t filled = 0, value = 0;
    for (size_t at = 0; at + RUN_BYTES <= size; at += RUN_BYTES) {
        uint32_t step = word_at(plain + at), length = word_at(plain + at + 4);
        if (length > count - filled) return false;
        while (length--) values[filled++] = (int32_t)(value += step);
    }
    return form == PACKED_RUNS && filled == count;
}

int colonnade_unpack(const void *bytes, size_t length, int32_t *values, int capacity) {
    const uint8_t *packed = bytes;
    if (length < HEADER_SIZE || capacity < 0 || word_at(packed + 1) > (uint32_t)capacity) return -1;
    uint32_t count = word_at(packed + 1);
    size_t size = (size_t)count * RUN_BYTES + DICTIONARY_BYTES;
    uint8_t *plain = malloc(size);
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    bool ok = plain && unpacker &&
              libdeflate_zlib_decompress(unpacker, packed + HEADER_SIZE, length - HEADER_SIZE, plain, size,
                                         &size) == LIBDEFLATE_SUCCESS &&
              expand(packed[0], plain, size, values, count);
    libdeflate_free_decompressor(unpacker);
    free(plain);
    return ok ? (int)count : -1;
}

/* A column of integers in few bytes: a form, a count, and a zlib stream of what the form describes. All
 * numbers are four bytes, little-endian. */
#include "engine/server/connection.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef enum Form {
    PACKED_RUNS, /* pairs of a step and a length: so many values, each that much above the last, from 0 */
    PACKED_DICTIONARY, /* DICTIONARY_SIZE values, then a byte for each row that picks one */
} Form;

enum {
    HEADER_SIZE = 5,
    DICTIONARY_SIZE = 256,
    DICTIONARY_BYTES = 4 * DICTIONARY_SIZE,
    SLOT_BITS = 12,
    RUN_BYTES = 8
};

typedef struct Packer {
    z_stream stream;
} Packer;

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

static z_stream *fresh_stream(Connection *connection) {
    if (connection->packer)
        return deflateReset(&connection->packer->stream) == Z_OK ? &connection->packer->stream : NULL;
    Packer *packer = calloc(1, sizeof *packer);
    if (packer && deflateInit2(&packer->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) == Z_OK)
        return &(connection->packer = packer)->stream;
    free(packer);
    return NULL;
}

void packer_free(Connection *connection) {
    if (connection->packer) deflateEnd(&connection->packer->stream);
    free(connection->packer);
}

const Text *packed_make(Connection *connection, const int32_t *values, int count) {
    ptrdiff_t most = (ptrdiff_t)count * RUN_BYTES + DICTIONARY_BYTES;
    uint8_t *plain = most < INT32_MAX / 2 ? arena_alloc_raw(&connection->arena, (size_t)most) : NULL;
    z_stream *stream = plain ? fresh_stream(connection) : NULL;
    if (!stream) return NULL;
    Form form = PACKED_RUNS;
    ptrdiff_t size = write_runs((const uint32_t *)values, count, plain, count / 4 + DICTIONARY_BYTES);
    if (size < 0 && (size = write_dictionary((const uint32_t *)values, count, plain)) >= 0)
        form = PACKED_DICTIONARY;
    if (size < 0) size = write_runs((const uint32_t *)values, count, plain, most);

    uLong room = deflateBound(stream, (uLong)size);
    Text *text = text_new(&connection->arena, NULL, HEADER_SIZE + room);
    if (!text) return NULL;
    text->bytes[0] = (char)form;
    put_word((uint8_t *)text->bytes + 1, (uint32_t)count);
    stream->next_in = plain;
    stream->avail_in = (uInt)size;
    stream->next_out = (Bytef *)text->bytes + HEADER_SIZE;
    stream->avail_out = (uInt)room;
    if (deflate(stream, Z_FINISH) != Z_STREAM_END) return NULL;
    text->length = (int32_t)(HEADER_SIZE + stream->total_out);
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
    uLongf size = (uLongf)count * RUN_BYTES + DICTIONARY_BYTES;
    uint8_t *plain = malloc(size);
    bool ok = plain && uncompress(plain, &size, packed + HEADER_SIZE, length - HEADER_SIZE) == Z_OK &&
              expand(packed[0], plain, size, values, count);
    free(plain);
    return ok ? (int)count : -1;
}

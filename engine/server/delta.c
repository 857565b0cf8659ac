#include "engine/server/delta.h"

#include "engine/server/connection.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_PIXELS = 16,
    BLOCK_SIZE = BLOCK_PIXELS * DELTA_PIXEL_SIZE,
    MOST_COLOURS = 256,
    SLOT_BITS = 12,
    FASTEST_LEVEL = 1,
    /* A block's mark is one of these. The last two have a version added. */
    MARK_SAME = 0,
    MARK_OLD = 1,
    MARK_NEW = MARK_OLD + COLONNADE_DELTA_VERSIONS
};

static size_t count_blocks(int width, int height) {
    return ((size_t)width * (size_t)height + BLOCK_PIXELS - 1) / BLOCK_PIXELS;
}

static size_t largest_plain(size_t blocks) {
    return blocks + blocks * BLOCK_SIZE + MOST_COLOURS * DELTA_PIXEL_SIZE;
}

/* A pixel is read as a word, so a byte follows the last. */
bool delta_init(Delta *delta, Memory *memory, int width, int height) {
    size_t blocks = count_blocks(width, height);
    *delta = (Delta){width,
                     height,
                     memory_zeroed(memory, blocks * BLOCK_SIZE + 1),
                     memory_zeroed(memory, blocks * COLONNADE_DELTA_VERSIONS * sizeof *delta->hashes),
                     memory_zeroed(memory, blocks),
                     .plain = memory_alloc(memory, largest_plain(blocks)),
                     libdeflate_alloc_compressor(FASTEST_LEVEL)};
    return delta->drawn && delta->hashes && delta->shown && delta->plain && delta->compressor;
}

void delta_fini(Delta *delta, Memory *memory) {
    memory_free(memory, delta->shown);
    memory_free(memory, delta->drawn);
    memory_free(memory, delta->hashes);
    memory_free(memory, delta->plain);
    libdeflate_free_compressor(delta->compressor);
    *delta = (Delta){0};
}

static uint64_t hash_block(const uint8_t *pixels) {
    uint64_t words[BLOCK_SIZE / sizeof(uint64_t)], hash = 1;
    memcpy(words, pixels, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) hash = hash_fold(hash, words[i]);
    return hash | 1;
}

/* All new blocks of a picture replace the same version, so that their marks compress to nothing. Which one is
 * left to chance: in turn, a light that blinks at a steady pace could always replace its other look. */
static bool mark_changes(Delta *delta, size_t blocks, uint8_t *marks) {
    bool has_changed = false;
    unsigned replaced = (unsigned)(hash_fold(1, ++delta->turn) >> 32) % COLONNADE_DELTA_VERSIONS;
    for (size_t block = 0; block < blocks; block++) {
        uint64_t hash = hash_block(delta->drawn + block * BLOCK_SIZE);
        uint64_t *kept = delta->hashes + block * COLONNADE_DELTA_VERSIONS;
        marks[block] = MARK_SAME;
        if (kept[delta->shown[block]] == hash) continue;
        unsigned version = 0;
        while (version < COLONNADE_DELTA_VERSIONS && kept[version] != hash) version++;
        bool is_new = version == COLONNADE_DELTA_VERSIONS;
        if (is_new) kept[version = replaced] = hash;
        delta->shown[block] = (uint8_t)version;
        marks[block] = (uint8_t)(version + (is_new ? MARK_NEW : MARK_OLD));
        has_changed = true;
    }
    return has_changed;
}

/* Writes a byte for each pixel of the new blocks, then the colours that those pick. Returns the end, or
 * NULL if there are too many colours. */
static uint8_t *write_picks(const Delta *delta, size_t blocks, const uint8_t *marks, uint8_t *out,
                            int *colours) {
    uint32_t slots[1 << SLOT_BITS] = {0}; /* each a colour, with its lowest bit set; or 0 */
    uint8_t picks[1 << SLOT_BITS], palette[MOST_COLOURS][DELTA_PIXEL_SIZE];
    int count = 0;
    for (size_t block = 0; block < blocks; block++) {
        if (marks[block] < MARK_NEW) continue;
        const uint8_t *pixel = delta->drawn + block * BLOCK_SIZE;
        for (int i = 0; i < BLOCK_PIXELS; i++, pixel += DELTA_PIXEL_SIZE) {
            uint32_t word;
            memcpy(&word, pixel, sizeof word);
            uint32_t colour = le32toh(word) << 8 | 1, slot = colour * 0x9E3779B1u >> (32 - SLOT_BITS);
            for (; slots[slot] != colour; slot = (slot + 1) % (1 << SLOT_BITS)) {
                if (slots[slot]) continue;
                if (count == MOST_COLOURS) return NULL;
                memcpy(palette[count], pixel, DELTA_PIXEL_SIZE);
                slots[slot] = colour;
                picks[slot] = (uint8_t)count++;
                break;
            }
            *out++ = picks[slot];
        }
    }
    *colours = count;
    return mempcpy(out, palette, (size_t)count * DELTA_PIXEL_SIZE);
}

static uint8_t *write_pixels(const Delta *delta, size_t blocks, const uint8_t *marks, uint8_t *out) {
    for (size_t block = 0; block < blocks; block++)
        if (marks[block] >= MARK_NEW) out = mempcpy(out, delta->drawn + block * BLOCK_SIZE, BLOCK_SIZE);
    return out;
}

static void send_marked(const Delta *delta, size_t blocks, Wire *wire) {
    uint8_t *marks = delta->plain, *body = marks + blocks;
    int colours = 0;
    uint8_t *end = write_picks(delta, blocks, marks, body, &colours);
    size_t size = (size_t)((end ? end : write_pixels(delta, blocks, marks, body)) - marks);
    size_t room = libdeflate_zlib_compress_bound(delta->compressor, size);
    wire_begin(wire, 'P');
    wire_int16(wire, delta->width);
    wire_int16(wire, delta->height);
    wire_int16(wire, colours);
    char *packed = wire_extend(wire, room);
    if (packed)
        wire->out.length -= room - libdeflate_zlib_compress(delta->compressor, marks, size, packed, room);
    wire_end(wire);
}

bool delta_send(Delta *delta, Wire *wire, bool is_forced) {
    size_t blocks = count_blocks(delta->width, delta->height);
    bool sends = mark_changes(delta, blocks, delta->plain) || is_forced;
    if (sends) send_marked(delta, blocks, wire);
    memset(delta->drawn, 0, blocks * BLOCK_SIZE);
    return sends;
}

static bool expand(const uint8_t *plain, size_t size, size_t colours, uint8_t *rgb, uint8_t *versions,
                   int width, int height) {
    size_t blocks = count_blocks(width, height), fresh = 0, step = colours ? 1 : DELTA_PIXEL_SIZE;
    size_t picture_size = (size_t)width * (size_t)height * DELTA_PIXEL_SIZE;
    if (size < blocks) return false;
    for (size_t block = 0; block < blocks; block++) fresh += plain[block] >= MARK_NEW;
    if (size != blocks + fresh * BLOCK_PIXELS * step + colours * DELTA_PIXEL_SIZE) return false;
    const uint8_t *next = plain + blocks, *palette = next + fresh * BLOCK_PIXELS * step;
    for (size_t block = 0; block < blocks; block++) {
        if (plain[block] == MARK_SAME) continue;
        size_t start = block * BLOCK_SIZE,
               length = picture_size - start < BLOCK_SIZE ? picture_size - start : BLOCK_SIZE;
        uint8_t *kept =
            versions + (plain[block] - MARK_OLD) % COLONNADE_DELTA_VERSIONS * picture_size + start;
        for (size_t at = 0; plain[block] >= MARK_NEW && at < length; at += DELTA_PIXEL_SIZE, next += step) {
            if (colours && *next >= colours) return false;
            memcpy(kept + at, colours ? palette + *next * DELTA_PIXEL_SIZE : next, DELTA_PIXEL_SIZE);
        }
        memcpy(rgb + start, kept, length);
    }
    return true;
}

bool colonnade_apply_delta(const void *bytes, size_t length, uint8_t *rgb, uint8_t *versions, int width,
                           int height) {
    Message message = {.next = bytes, .end = (const char *)bytes + length};
    bool fits = message_count(&message) == width && message_count(&message) == height;
    size_t colours = message_count(&message), size = largest_plain(count_blocks(width, height));
    if (!fits || message.is_bad) return false;
    uint8_t *plain = malloc(size);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool ok = plain && decompressor &&
              libdeflate_zlib_decompress(decompressor, message.next, (size_t)(message.end - message.next),
                                         plain, size, &size) == LIBDEFLATE_SUCCESS &&
              expand(plain, size, colours, rgb, versions, width, height);
    libdeflate_free_decompressor(decompressor);
    free(plain);
    return ok;
}

#include "engine/server/delta.h"

#include "engine/server/server.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_PIXELS = 16,
    BLOCK_SIZE = BLOCK_PIXELS * DELTA_PIXEL_SIZE,
    MOST_COLOURS = 256,
    SLOT_BITS = 12,
    FASTEST_LEVEL = 1
};

static size_t count_blocks(int width, int height) {
    return ((size_t)width * (size_t)height + BLOCK_PIXELS - 1) / BLOCK_PIXELS;
}

static size_t marks_size(size_t blocks) { return (blocks + 7) / 8; }
static bool is_marked(const uint8_t *marks, size_t block) { return marks[block / 8] >> block % 8 & 1; }

static size_t largest_plain(size_t blocks) {
    return marks_size(blocks) + blocks * BLOCK_SIZE + MOST_COLOURS * DELTA_PIXEL_SIZE;
}

/* A pixel is read as a word, so a byte follows the last. */
bool delta_init(Delta *delta, Memory *memory, int width, int height) {
    size_t blocks = count_blocks(width, height);
    *delta = (Delta){width,
                     height,
                     memory_zeroed(memory, blocks * BLOCK_SIZE + 1),
                     memory_zeroed(memory, blocks * BLOCK_SIZE + 1),
                     memory_alloc(memory, largest_plain(blocks)),
                     libdeflate_alloc_compressor(FASTEST_LEVEL)};
    return delta->shown && delta->drawn && delta->plain && delta->compressor;
}

void delta_fini(Delta *delta, Memory *memory) {
    memory_free(memory, delta->shown);
    memory_free(memory, delta->drawn);
    memory_free(memory, delta->plain);
    libdeflate_free_compressor(delta->compressor);
    *delta = (Delta){0};
}

static bool mark_changes(const Delta *delta, size_t blocks, uint8_t *marks) {
    bool has_changed = false;
    memset(marks, 0, marks_size(blocks));
    for (size_t block = 0; block < blocks; block++) {
        bool differs =
            memcmp(delta->shown + block * BLOCK_SIZE, delta->drawn + block * BLOCK_SIZE, BLOCK_SIZE) != 0;
        marks[block / 8] |= (uint8_t)(differs << block % 8);
        has_changed |= differs;
    }
    return has_changed;
}

/* Writes a byte for each pixel of the marked blocks, then the colours that those pick. Returns the end, or
 * NULL if there are too many colours. */
static uint8_t *write_picks(const Delta *delta, size_t blocks, const uint8_t *marks, uint8_t *out,
                            int *colours) {
    uint32_t slots[1 << SLOT_BITS] = {0}; /* each a colour, with its lowest bit set; or 0 */
    uint8_t picks[1 << SLOT_BITS], palette[MOST_COLOURS][DELTA_PIXEL_SIZE];
    int count = 0;
    for (size_t block = 0; block < blocks; block++) {
        if (!is_marked(marks, block)) continue;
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
        if (is_marked(marks, block)) out = mempcpy(out, delta->drawn + block * BLOCK_SIZE, BLOCK_SIZE);
    return out;
}

static void send_marked(const Delta *delta, size_t blocks, Wire *wire) {
    uint8_t *marks = delta->plain, *body = marks + marks_size(blocks);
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
    uint8_t *spare = delta->shown;
    delta->shown = delta->drawn;
    delta->drawn = memset(spare, 0, blocks * BLOCK_SIZE);
    return sends;
}

static bool expand(const uint8_t *plain, size_t size, size_t colours, uint8_t *rgb, int width, int height) {
    size_t blocks = count_blocks(width, height), marked = 0, pixels = (size_t)width * (size_t)height;
    if (size < marks_size(blocks)) return false;
    for (size_t block = 0; block < blocks; block++) marked += is_marked(plain, block);
    size_t step = colours ? 1 : DELTA_PIXEL_SIZE;
    if (size != marks_size(blocks) + marked * BLOCK_PIXELS * step + colours * DELTA_PIXEL_SIZE) return false;
    const uint8_t *next = plain + marks_size(blocks), *palette = next + marked * BLOCK_PIXELS * step;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        if (!is_marked(plain, pixel / BLOCK_PIXELS)) continue;
        if (colours && *next >= colours) return false;
        memcpy(rgb + pixel * DELTA_PIXEL_SIZE, colours ? palette + *next * DELTA_PIXEL_SIZE : next,
               DELTA_PIXEL_SIZE);
        next += step;
    }
    return true;
}

bool colonnade_apply_delta(const void *bytes, size_t length, uint8_t *rgb, int width, int height) {
    Message message = {.next = bytes, .end = (const char *)bytes + length};
    bool fits = message_count(&message) == width && message_count(&message) == height;
    size_t colours = message_count(&message), size = largest_plain(count_blocks(width, height));
    if (!fits || message.is_bad) return false;
    uint8_t *plain = malloc(size);
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    bool ok = plain && decompressor &&
              libdeflate_zlib_decompress(decompressor, message.next, (size_t)(message.end - message.next),
                                         plain, size, &size) == LIBDEFLATE_SUCCESS &&
              expand(plain, size, colours, rgb, width, height);
    libdeflate_free_decompressor(decompressor);
    free(plain);
    return ok;
}

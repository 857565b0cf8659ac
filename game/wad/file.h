/* Whole files in memory, and the little-endian numbers in them. */
#pragma once

#include "game/wad/game.h"

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

enum { FILE_SIZE_LIMIT = 1 << 30 };

/* Returns the contents with a NUL after them, for the caller to free, or NULL. */
uint8_t *file_read(const char *path, size_t *size, GameError *error);

/* The same for SQL, which must be text, and loses any byte order mark. */
char *file_read_script(const char *path, GameError *error);

/* By the name alone, in any case. The ending is given without its dot. */
bool file_has_ending(const char *path, const char *ending);
bool file_is_patch(const char *path);

static inline int32_t read_u16(const uint8_t *at) { return at[0] | at[1] << 8; }
static inline int32_t read_i16(const uint8_t *at) { return (int16_t)read_u16(at); }
static inline uint32_t read_u32(const uint8_t *at) {
    return (uint32_t)read_u16(at) | (uint32_t)read_u16(at + 2) << 16;
}

/* Whether that range lies inside. It adds nothing up, so no numbers from a file can overflow it. */
static inline bool bytes_hold(Bytes bytes, uint64_t offset, uint64_t length) {
    return offset <= bytes.size && length <= bytes.size - offset;
}

bool bytes_start_with(Bytes bytes, const char *prefix);

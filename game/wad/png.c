#include "game/wad/png.h"

#include <limits.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME_SIZE = 12 /* length, type and checksum */, HALF_OPAQUE = 128 };

bool measure_png(Bytes bytes, PngShape *shape) {
    *shape = (PngShape){0};
    if (!is_png(bytes)) return false;
    for (size_t at = SIGNATURE_SIZE, length; bytes_hold(bytes, at, CHUNK_FRAME_SIZE + 8);
         at += CHUNK_FRAME_SIZE + length) {
        const uint8_t *type = bytes.data + at + 4;
        length = png_get_uint_32(bytes.data + at);
        int32_t across = (int32_t)png_get_uint_32(type + 4), down = (int32_t)png_get_uint_32(type + 8);
        if (at == SIGNATURE_SIZE) *shape = (PngShape){across, down};
        if (memcmp(type, "grAb", 4) == 0 && length >= 8) {
            shape->left_offset = (int16_t)across;
            shape->top_offset = (int16_t)down;
        }
    }
    return shape->width > 0 && shape->width <= PICTURE_SIDE_LIMIT && shape->height > 0 &&
           shape->height <= PICTURE_SIDE_LIMIT;
}

static int16_t match_colour(ColourMatcher *matcher, const uint8_t *rgb) {
    uint16_t *known = &matcher->nearest[rgb[0] << 16 | rgb[1] << 8 | rgb[2]];
    if (*known) return (int16_t)(*known - 1);
    int least = INT_MAX;
    const uint8_t *entry = matcher->palette;
    for (int colour = 0; colour < 256; colour++, entry += 3) {
        int red = entry[0] - rgb[0], green = entry[1] - rgb[1], blue = entry[2] - rgb[2];
        int ranked = (red * red + green * green + blue * blue) << 8 | colour;
        least = ranked < least ? ranked : least;
    }
    *known = (uint16_t)((least & 255) + 1);
    return (int16_t)(least & 255);
}

static bool read_rgba(Bytes bytes, PngShape shape, uint8_t *rgba) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool ok = png_image_begin_read_from_memory(&image, bytes.data, bytes.size) &&
              image.width == (uint32_t)shape.width && image.height == (uint32_t)shape.height;
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    ok = ok && png_image_finish_read(&image, NULL, rgba, 0, NULL);
    png_image_free(&image);
    return ok;
}

int16_t *decode_png(Bytes bytes, PngShape shape, ColourMatcher *matcher) {
    size_t count = (size_t)shape.width * (size_t)shape.height;
    if (!matcher->nearest) matcher->nearest = calloc(1 << 24, sizeof *matcher->nearest);
    uint8_t *rgba = calloc(count, 4);
    bool ok = matcher->palette && matcher->nearest && rgba && read_rgba(bytes, shape, rgba);
    int16_t *colours = ok ? malloc(count * sizeof *colours) : NULL;
    for (size_t i = 0; colours && i < count; i++)
        colours[i] =
            (int16_t)(rgba[4 * i + 3] < HALF_OPAQUE ? CLEAR_TEXEL : match_colour(matcher, rgba + 4 * i));
    free(rgba);
    return colours;
}

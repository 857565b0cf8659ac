/* Decodes a PNG lump to a palette's colours. */
#include "game/wad/png.h"

#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t palette[768] = {255, 0, 0, 0, 255, 0};
    static ColourMatcher matcher = {palette};
    PngShape shape;
    if (!measure_png((Bytes){data, size}, &shape)) return 0;
    int16_t *colours = decode_png((Bytes){data, size}, shape, &matcher);
    for (int i = 0; colours && i < shape.width * shape.height; i++)
        fuzz_require(colours[i] >= CLEAR_TEXEL && colours[i] <= 2,
                     "a texel is clear or the first of its colour");
    free(colours);
    return 0;
}

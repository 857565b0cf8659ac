/* Converts MUS music and DMX sound. */
#include "client/audio/formats.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Chars converted = {0};
    if (mus_to_midi(data, size, &converted))
        fuzz_require(!memcmp(converted.bytes + converted.length - 3, "\xFF\x2F", 3), "a track has an end");
    if (sound_to_wave(data, size, &converted)) fuzz_require(converted.length > 0, "a sound is not empty");
    chars_fini(&converted);
    return 0;
}

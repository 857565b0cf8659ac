/* Decodes a demo. */
#include "game/wad/game.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Demo demo;
    GameError error = {""};
    if (demo_decode(&demo, "fuzz.lmp", data, size, &error)) {
        fuzz_require(demo.options.players && demo.options.skill >= 1 && demo.options.skill <= 5,
                     "a demo can be played");
        fuzz_require((size_t)demo.tic_count <= size / 4, "each tic comes from the file");
        demo_fini(&demo);
    } else {
        fuzz_require(error.text[0], "an error is described");
    }
    return 0;
}

/* Stands in for libFuzzer in an ordinary build: gives a target each file that is named, once. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    enum { LARGEST = 1 << 20 };
    fuzz_require(count > 1, "there is an input");
    uint8_t *data = malloc(LARGEST);
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        fuzz_require(data && file, arguments[i]);
        size_t size = fread(data, 1, LARGEST, file);
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
    }
    free(data);
    return 0;
}

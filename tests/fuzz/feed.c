/* Reads what a server sends in a feed: rows, errors and pictures. */
#include "client/remote/feed.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 5, HEIGHT = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = size ? malloc(size) : NULL;
    Picture picture = {WIDTH, HEIGHT, (uint8_t[WIDTH * HEIGHT * 3]){0}}, versions = {0};
    Parcel parcel;
    if (bytes && parcel_open(&parcel, memcpy(bytes, data, size), size)) {
        if (parcel.delta) parcel_draw(&parcel, &picture, &versions);
        fuzz_require(!parcel.error || strlen(parcel.error) < size, "an error ends");
        for (FeedRow row; parcel_next_row(&parcel, &row);)
            for (int i = 0; i < parcel.column_count; i++)
                fuzz_require(strlen(parcel.names[i]) < size &&
                                 !(row.values[i] && row.values[i][row.sizes[i]]),
                             "names and values end");
    }
    picture_fini(&versions);
    free(bytes);
    return 0;
}

/* Loads a save. Its size and checksum are put right first, so that changes reach the decoder. */
#include "tests/fuzz/fuzz.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHECKSUM_AT = 12, SIZE_AT = 16, HEADER_SIZE = 24 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *file = fuzz_string(data, size);
    if (size >= HEADER_SIZE) {
        uint32_t checksum = htole32((uint32_t)crc32_z(0, data + HEADER_SIZE, size - HEADER_SIZE));
        uint64_t body_size = htole64(size - HEADER_SIZE);
        memcpy(file + CHECKSUM_AT, &checksum, sizeof checksum);
        memcpy(file + SIZE_AT, &body_size, sizeof body_size);
    }
    ColonnadeSession *session = fuzz_open();
    fuzz_execute(session, "CREATE TABLE before AS SELECT 1 AS n; SET statement_timeout = 200");
    if (colonnade_load(session, fuzz_file(file, size))) {
        const char *sql =
            "TABLE things; TABLE catalog.components; TABLE catalog.tables; DELETE FROM entities";
        colonnade_run_script(session, &(ColonnadeScript){.sql = sql, .on_result = fuzz_read_result});
    } else {
        fuzz_require(colonnade_row_count(fuzz_execute(session, "TABLE before")) == 1,
                     "a failed load changes nothing");
    }
    fuzz_close(session);
    free(file);
    return 0;
}

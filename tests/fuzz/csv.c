/* COPY FROM, with options chosen by the first byte. Whatever is read must come back the same through COPY TO.
 */
#include "client/chars.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

static bool copy_in(ColonnadeSession *session, const char *table, const char *options, const void *data,
                    size_t size) {
    char sql[256];
    snprintf(sql, sizeof sql, "COPY %s FROM '%s' (%s)", table, fuzz_file(data, size), options);
    return colonnade_execute(session, sql);
}

static bool keep_bytes(void *user, const char *bytes, size_t length) {
    return chars_append(user, bytes, length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const options[] = {"FORMAT csv",
                                          "FORMAT text",
                                          "FORMAT csv, HEADER match",
                                          "FORMAT csv, DELIMITER ';', QUOTE '''', ESCAPE '\\', NULL 'nil'",
                                          "FORMAT text, DELIMITER ',', HEADER",
                                          "FORMAT binary"};
    if (size == 0) return 0;
    const char *chosen = options[data[0] % (sizeof options / sizeof *options)];
    ColonnadeSession *session = fuzz_open();
    fuzz_execute(session, "CREATE TABLE first (n INTEGER, t TEXT, d FLOAT8, b BYTEA);"
                          "CREATE TABLE second AS TABLE first");
    if (copy_in(session, "first", chosen, data + 1, size - 1)) {
        Chars written = {0};
        char sql[256];
        colonnade_on_copy(session, &(ColonnadeCopy){.write = keep_bytes, .user = &written});
        snprintf(sql, sizeof sql, "COPY first TO STDOUT (%s)",
                 strstr(chosen, "match") ? "FORMAT csv, HEADER" : chosen);
        fuzz_execute(session, sql);
        fuzz_require(copy_in(session, "second", chosen, chars_text(&written), written.length),
                     "what was written can be read");
        const char *changes =
            "(TABLE first EXCEPT ALL TABLE second) UNION ALL (TABLE second EXCEPT ALL TABLE first)";
        fuzz_require(colonnade_row_count(fuzz_execute(session, changes)) == 0, "rows survive the round trip");
        chars_fini(&written);
    } else {
        fuzz_require(colonnade_row_count(fuzz_execute(session, "TABLE first")) == 0,
                     "a failed COPY adds nothing");
    }
    fuzz_close(session);
    return 0;
}

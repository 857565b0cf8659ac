#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMORY_LIMIT = 128 << 20, MOST_ROWS_READ = 2000 };

static Colonnade *database;

void fuzz_require(bool holds, const char *promise) {
    if (holds) return;
    fprintf(stderr, "broken: %s\n", promise);
    abort();
}

ColonnadeSession *fuzz_open(void) {
    database = colonnade_open(&(ColonnadeOptions){.memory_limit = MEMORY_LIMIT});
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    fuzz_require(session, "a database opens");
    return session;
}

Colonnade *fuzz_database(void) { return database; }

void fuzz_close(ColonnadeSession *session) {
    colonnade_session_close(session);
    colonnade_close(database);
    database = NULL;
}

const ColonnadeResult *fuzz_execute(ColonnadeSession *session, const char *sql) {
    const ColonnadeResult *result = colonnade_execute(session, sql);
    if (!result) fuzz_require(false, colonnade_error(session)->formatted);
    return result;
}

void fuzz_read_result(void *user, const ColonnadeResult *result) {
    (void)user;
    for (int column = 0; column < colonnade_column_count(result); column++) {
        fuzz_require(colonnade_column_name(result, column), "a column has a name");
        for (int row = 0; row < colonnade_row_count(result) && row < MOST_ROWS_READ; row++)
            colonnade_text(result, row, column);
    }
}

const char *fuzz_file(const void *data, size_t size) {
    static char path[32];
    static int file;
    if (!path[0]) {
        file = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    fuzz_require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size,
                 "a file is written");
    return path;
}

char *fuzz_string(const uint8_t *data, size_t size) {
    char *string = calloc(size + 1, 1);
    fuzz_require(string, "there is memory");
    return size ? memcpy(string, data, size) : string;
}

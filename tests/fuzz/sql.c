/* Runs a script over a few small tables, as a role that may not touch files. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

static const char tables[] =
    "CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');"
    "CREATE TABLE few (id INTEGER PRIMARY KEY, k INTEGER NOT NULL, a INTEGER, b INTEGER, s SMALLINT, g "
    "BIGINT,"
    "    d FLOAT8, t TEXT, f BOOLEAN, m mood);"
    "CREATE INDEX ON few (k);"
    "INSERT INTO few VALUES (0, 1, 2, -2147483648, 32767, 9223372036854775807, 0.5, 'a', true, 'ok'),"
    "    (1, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (5, 0, -1, 7, 0, -1, 'NaN', '', false, "
    "'sad');"
    "CREATE TABLE many AS SELECT n AS id, n % 7 AS k, nullif(n % 5, 0) AS a FROM generate_series(0, 1030) AS "
    "n;"
    "SET statement_timeout = 30";

static void check_error(void *user, const ColonnadeError *error) {
    (void)user;
    fuzz_require(strlen(error->state) == 5 && error->message[0] && error->formatted[0],
                 "an error is described");
    fuzz_require(strncmp(error->state, "XX", 2) || strstr(error->formatted, "RAISE") || error->context[0],
                 error->formatted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *sql = fuzz_string(data, size);
    ColonnadeSession *owner = fuzz_open();
    fuzz_execute(owner, "CREATE ROLE visitor LOGIN; GRANT ALL ON SCHEMA public TO visitor");
    ColonnadeSession *session = colonnade_session_open_as(fuzz_database(), "visitor");
    fuzz_require(session, "a role can open a session");
    fuzz_execute(session, tables);
    if (!strcasestr(sql, "reset") && !strcasestr(sql, "discard") && !strcasestr(sql, "timeout"))
        colonnade_run_script(
            session, &(ColonnadeScript){.sql = sql, .on_result = fuzz_read_result, .on_error = check_error});
    colonnade_session_close(session);
    fuzz_require(colonnade_integer(fuzz_execute(owner, "SELECT count(*) FROM catalog.roles"), 0, 0) > 0,
                 "the database lives on");
    fuzz_close(owner);
    free(sql);
    return 0;
}

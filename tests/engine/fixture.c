#include "tests/engine/fixture.h"

#include <stdlib.h>

int fixture_set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    if (!fixture || !(fixture->database = colonnade_open(NULL))) return -1;
    fixture->session = colonnade_session_open(fixture->database);
    return fixture->session ? 0 : -1;
}

int fixture_tear_down(void **state) {
    Fixture *fixture = *state;
    colonnade_session_close(fixture->session);
    colonnade_close(fixture->database);
    free(fixture);
    return 0;
}

const ColonnadeResult *run(ColonnadeSession *session, const char *sql) {
    const ColonnadeResult *result = colonnade_execute(session, sql);
    if (!result) fail_msg("%s\n%s", sql, colonnade_error(session)->formatted);
    return result;
}

int64_t integer_of(ColonnadeSession *session, const char *sql) {
    return colonnade_integer(run(session, sql), 0, 0);
}

const char *text_of(ColonnadeSession *session, const char *sql) {
    const char *text = colonnade_text(run(session, sql), 0, 0);
    return text ? text : "NULL";
}

ColonnadeStatement *prepare(ColonnadeSession *session, const char *sql) {
    ColonnadeStatement *statement = colonnade_prepare(session, sql);
    if (!statement) fail_msg("%s\n%s", sql, colonnade_error(session)->formatted);
    return statement;
}

const ColonnadeError *refused(ColonnadeSession *session, const char *sql, const char *state) {
    if (colonnade_execute(session, sql)) fail_msg("succeeded: %s", sql);
    assert_string_equal(colonnade_error(session)->state, state);
    return colonnade_error(session);
}

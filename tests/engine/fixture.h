/* A database with one session, for tests of the public interface. */
#pragma once

#include "engine/colonnade.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct Fixture {
    Colonnade *database;
    ColonnadeSession *session;
} Fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, fixture_tear_down)

/* These fail the test if the SQL fails. */
const ColonnadeResult *run(ColonnadeSession *session, const char *sql);
int64_t integer_of(ColonnadeSession *session, const char *sql);
const char *text_of(ColonnadeSession *session, const char *sql);
ColonnadeStatement *prepare(ColonnadeSession *session, const char *sql);
/* This one fails the test unless the SQL fails with the SQLSTATE. */
const ColonnadeError *refused(ColonnadeSession *session, const char *sql, const char *state);

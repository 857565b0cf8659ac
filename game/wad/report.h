/* Errors and warnings of the importer. */
#pragma once

#include "game/wad/game.h"

/* These fill in `error` and return false. */
bool game_fail(GameError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool game_fail_memory(GameError *error);
bool game_fail_sql(GameError *error, const ColonnadeSession *session);

/* Where rows, warnings and an error go. */
typedef struct Import {
    ColonnadeSession *session;
    GameError *error;
    void (*on_warning)(void *user, const char *message);
    void *user;
} Import;

void import_warn(const Import *import, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool import_execute(const Import *import, const char *sql);

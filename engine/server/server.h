/* A server that speaks version 3 of PostgreSQL's protocol. Each connection has a thread and a session. */
#pragma once

#include "engine/colonnade.h"

typedef struct ColonnadeServer ColonnadeServer;

typedef struct ColonnadeServerOptions {
    const char *address; /* NULL: 127.0.0.1 */
    int port;            /* 0: any that is free */
    const char *certificate,
        *key; /* PEM files; with them, clients must use TLS unless they are on loopback */

    /* These may be NULL, and are called on the connections' threads. */
    void (*on_log)(void *user, const char *line);
    void (*on_last_logout)(void *user, const char *role);
    /* Called when a session has committed a change to roles or rights, before its client is told. An answer
     * of false sends the session's error instead. */
    bool (*on_rights_changed)(void *user, ColonnadeSession *session);
    void *user;
} ColonnadeServerOptions;

/* Listens at once, and serves in the background. NULL with a message in `error`. */
ColonnadeServer *colonnade_server_start(Colonnade *database, const ColonnadeServerOptions *options,
                                        char *error, size_t error_size);
int colonnade_server_port(const ColonnadeServer *server);
/* Cancels all statements, closes all connections, and waits for their threads. Accepts NULL. */
void colonnade_server_stop(ColonnadeServer *server);

/* A server that speaks version 3 of PostgreSQL's protocol. Each connection has a thread and a session. */
#pragma once

#include "engine/colonnade.h"

typedef struct ColonnadeServer ColonnadeServer;

typedef struct ColonnadeServerOptions {
    const char *address;           /* NULL: 127.0.0.1 */
    int port;                      /* 0: any that is free; -1: none, so all connections are adopted */
    const char *certificate, *key; /* PEM files; with them, every client must use TLS */

    void (*on_log)(void *user, const char *line); /* may be NULL; called on the connections' threads */
    void *user;
} ColonnadeServerOptions;

/* Lets CREATE ROLE and ALTER ROLE take passwords. Call it before other threads use the database. */
void colonnade_enable_passwords(Colonnade *database);

/* Takes the port, but leaves clients waiting. NULL with a message. */
ColonnadeServer *colonnade_server_open(Colonnade *database, const ColonnadeServerOptions *options,
                                       char *message, size_t size);
int colonnade_server_port(const ColonnadeServer *server);
/* Serves in the background from now on. False if no thread can be started. */
bool colonnade_server_start(ColonnadeServer *server);
/* Serves a stream socket that does not block, such as one end of a pair, and closes it in the end. Its client
 * logs in by a link, and whatever carries its bytes sees to TLS. The calling thread must block all signals.
 * False if no thread can be started. */
bool colonnade_server_adopt(ColonnadeServer *server, int socket, const char *peer);
/* Tells the feeds that a tic is complete. Until it is first called, they run 35 times a second. */
void colonnade_server_announce_tic(ColonnadeServer *server);
/* Cancels all statements, closes all connections, and waits for their threads. Accepts NULL. */
void colonnade_server_close(ColonnadeServer *server);

/* For clients. After SET server.results = packed, a result of INTEGER columns comes as one
 * row, with a BYTEA for each column, which is NULL if the column holds one. This reads one, and returns its
 * number of values, or -1 if it is malformed or has more than `capacity`. */
int colonnade_unpack(const void *bytes, size_t length, int32_t *values, int capacity);

/* For clients. This query starts a feed; docs/feeds.md has its messages. */
#define FEED_COMMAND "START FEED"
enum { COLONNADE_DELTA_VERSIONS = 8 };
/* Applies the contents of a feed's message 'P' to a picture of red, green and blue bytes. `versions` has room
 * for so many such pictures, and is kept from call to call. False if the message is malformed, or for another
 * size. */
bool colonnade_apply_delta(const void *bytes, size_t length, uint8_t *rgb, uint8_t *versions, int width,
                           int height);

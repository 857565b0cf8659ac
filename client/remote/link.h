/* A connection to a server, through libpq. It belongs to one thread, but any may ask it to stop. */
#pragma once

#include "game/wad/game.h"

#include <libpq-fe.h>
#include <stdatomic.h>

typedef struct Address {
    const char *url;
    const char *password; /* NULL leaves it to the URL, PGPASSWORD or ~/.pgpass */
    bool is_tunnel;       /* so errors do not name its port */
} Address;

/* Set the address, and zero the rest. */
typedef struct Link {
    Address address;
    PGconn *connection; /* NULL while there is none */
    GameError error;    /* why the last call failed, in lines for people */
    bool needs_password;
    atomic_bool wants_cancel;
} Link;

#define LINK_FOREVER 1e9
#define LINK_LOST "the connection to the server was lost"

/* Does nothing if it is open already. */
bool link_open(Link *link);
void link_close(Link *link);
/* Closes it for this reason, and returns false. */
bool link_drop(Link *link, const char *message);
/* The next result, for PQclear; NULL at the end of a query. A connection that is lost, is silent for
 * `timeout` seconds or ignores a cancellation is closed. */
PGresult *link_receive(Link *link, double timeout);
/* Runs one statement, opening the link if need be. The result is for PQclear; NULL on failure. */
PGresult *link_query(Link *link, const char *sql, int count, const char *const *parameters, double timeout);

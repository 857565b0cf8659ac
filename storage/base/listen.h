/* Sockets that listen. */
#pragma once

#include <stddef.h>

enum { PEER_SIZE = 64 };

/* A TCP socket that does not block, or -1 with a message. A NULL `host` is 127.0.0.1. A `port` of 0 takes any
 * that is free, and is replaced with it. */
int listen_on(const char *host, int *port, char *message, size_t size);
/* A connection that does not block or hold back small writes, and its peer's address. -1 with errno. */
int listen_accept(int listener, char peer[PEER_SIZE]);

/* Lets libpq follow a link: a port on loopback, whose connections are carried to the link's site in
 * WebSockets. The port is no way in for others on this machine, since the secret travels through it and is
 * not added by it. */
#pragma once

#include "client/remote/link.h"

typedef struct Tunnel Tunnel;

bool tunnel_is_needed(const char *url);
/* `name` is the player's, or NULL for that of their login here. Fills in an address that lasts as long as the
 * tunnel. Reports a failure. */
Tunnel *tunnel_open(const char *url, const char *name, Address *address);
/* Accepts NULL. */
void tunnel_close(Tunnel *tunnel);

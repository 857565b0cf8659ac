/* --http beside the window: a server with no port of its own, its site, and the match that seats visitors in
 * the window's game. The tic thread runs the two calls around each tic. Every function accepts NULL, for no
 * site. */
#pragma once

#include "client/host.h"

typedef struct Visitors Visitors;

/* Reports a failure. */
Visitors *visitors_open(Host *host, const Arguments *arguments);
/* Ends their connections, and so any transaction that holds up the tic thread. */
void visitors_dismiss(Visitors *visitors);
void visitors_close(Visitors *visitors);

/* Takes their input. `hosts` is how many play at the window, or 0 during a demo. Clears `may_run` while the
 * owner has paused the match. */
bool visitors_receive(Visitors *visitors, int hosts, bool *may_run, GameError *error);
/* Also when no tic has run. */
bool visitors_follow_up(Visitors *visitors, bool has_run, GameError *error);

/* --http: serves the pages, and hands their WebSockets to the database's server. Failures are reported on
 * standard error. */
#pragma once

#include "client/host.h"
#include "engine/server/server.h"

typedef struct Site Site;

/* Takes the port and makes the links, but leaves visitors waiting. The server must outlive it. */
Site *site_open(Host *host, ColonnadeServer *server, const Arguments *arguments);
/* Prints the links, and serves in the background. */
bool site_start(Site *site);
/* Accepts NULL. */
void site_close(Site *site);

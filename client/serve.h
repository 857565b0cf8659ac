/* `colonnade serve`: the server, with a referee that keeps the game's clock. */
#pragma once

#include "client/cli/arguments.h"

/* Serves until SIGINT or SIGTERM, and returns the exit status. */
int serve_main(const Arguments *arguments);

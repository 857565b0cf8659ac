/* `colonnade connect`: the window, for a game on a server. */
#pragma once

#include "client/cli/arguments.h"

/* Returns the exit status. */
int connect_main(const Arguments *arguments);

/* `colonnade`: the game in a window. */
#pragma once

#include "client/cli/arguments.h"

/* Returns the exit status. */
int play_main(const Arguments *arguments);

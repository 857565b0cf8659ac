/* `colonnade sql`: the console on standard input and output. */
#pragma once

#include "client/cli/arguments.h"

/* Returns the exit status. */
int terminal_main(const Arguments *arguments);

/* The console's backslash commands. */
#pragma once

#include "client/console/console.h"

/* `line` begins with the backslash, and is cut up in the reading. */
void commands_run(Console *console, char *line);
/* Each command's name in turn, with its backslash; NULL past the end. */
const char *commands_name(int number);

/* The console at a terminal's prompt, with libedit's editing, history and completion. */
#pragma once

#include "client/console/console.h"

/* Reads and runs lines until \q or the end of input. False if the prompt could not be set up. */
bool prompt_run(Console *console, const char *advice);

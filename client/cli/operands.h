/* Files that come without a flag, on the command line or dropped on the window. */
#pragma once

#include "client/cli/arguments.h"

/* Gives each such file to the flag that suits it, and each patch that came with -file to -deh. Reports a
 * failure. */
bool operands_sort(Arguments *arguments);
/* The call that plays `files` in place of what `old` plays. A demo or a patch keeps the WADs. `next` points
 * into both, and needs arguments_fini either way. Reports a failure. */
bool operands_replace(Arguments *next, const Arguments *old, Words files);

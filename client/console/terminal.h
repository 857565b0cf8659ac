/* `colonnade sql`: the console on standard input and output. */
#pragma once

#include "client/host.h"

/* Runs the scripts of -c and -f, or else what comes on standard input. False if any statement failed. */
bool terminal_run(Host *host, const Arguments *arguments);
/* Returns the exit status. */
int terminal_main(const Arguments *arguments);

/* Doom's sounds and music as rows, so that a server's players need no WAD. */
#pragma once

#include "client/host.h"

/* Does nothing for another game, whose files are rows already. Reports a failure. */
bool sound_files_share(Host *host);

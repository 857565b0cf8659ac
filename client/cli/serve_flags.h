/* What a server was started with. A data file remembers it, so that the same command goes on with the match,
 * whatever has happened in it since, and another command is followed or refused, but never in part. */
#pragma once

#include "client/host.h"

/* Sets the match's rules from the flags that are new. Before a match that is resumed, it fails if a flag asks
 * for another level, mode or mod. `level` is NULL unless the game is Doom. Reports. */
bool serve_flags_apply(Host *host, const Arguments *arguments, const GameOptions *level, bool is_resumed);

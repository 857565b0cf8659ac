/* Files that are dropped on the window. Their game is opened beside the one that runs, so a bad file ends
 * nothing. */
#pragma once

#include "client/chars.h"
#include "client/host.h"

/* Zeroed, it offers nothing. */
typedef struct Drops {
    Arguments arguments;
    Host host; /* its database is NULL unless a game is on offer */
    bool is_accepted;
    Words paths; /* all that were ever dropped, since the arguments of later games point at them */
} Drops;

/* Offers the game of `paths`, which are parted by NULs, in place of any earlier offer. */
bool drops_open(Drops *drops, const Arguments *playing, const Chars *paths, GameError *error);
/* False if there is no offer. */
bool drops_accept(Drops *drops);
/* Closes `host` and `arguments`, and puts the accepted ones in their place. False if none was accepted. */
bool drops_take(Drops *drops, Host *host, Arguments *arguments);
void drops_fini(Drops *drops);

/* How the process takes memory from the system. */
#pragma once

#include <stdbool.h>

/* Asks for the heap in huge pages, and keeps what is freed for reuse. Starting a game touches over 100 MB,
 * and faulting that in 4 kB at a time would take as long as all the rest. Only the first thread gains, unless
 * the heap `is_shared` by all, which then wait for each other. Call it before any other thread starts. */
void heap_tune(bool is_shared);
/* Has another core clear the pages that starting a game is about to need. */
void heap_prepare(void);
/* Goes back to small pages once the game has started, since clearing a huge one can hold up a tic. */
void heap_settle(void);
/* Gives back what starting needed, and from then on each large block as it is freed. A server runs for days,
 * and the buffers that its sessions outgrow would otherwise stay behind as holes. */
void heap_tighten(void);

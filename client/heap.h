/* How the process takes memory from the system. */
#pragma once

/* Asks for the heap in huge pages, and keeps what is freed for reuse. Starting a game touches over 100 MB,
 * and faulting that in 4 kB at a time would take as long as all the rest. Call it before anything else. */
void heap_tune(void);
/* Goes back to small pages once the game has started, since clearing a huge one can hold up a tic. */
void heap_settle(void);

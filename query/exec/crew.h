/* Threads that help a session with a long scan. They start when first needed, and serve one session at a
 * time. */
#pragma once

#include "query/exec/workspace.h"

/* False if the crew is busy or has no threads. Otherwise the caller must release it. */
bool crew_claim(Crew *crew);
void crew_release(Crew *crew);
/* Whether helpers are still up after a job, so that another costs no waking. It needs no claim. */
bool crew_is_awake(const Crew *crew);
int crew_size(const Crew *crew);
Workspace *crew_workspace(Crew *crew, int helper);

/* Each helper that wakes before `crew_close` calls `work`. */
void crew_offer(Crew *crew, void (*work)(void *job, int helper), void *job);
/* Withdraws the offer, and waits for those who took it. */
void crew_close(Crew *crew);

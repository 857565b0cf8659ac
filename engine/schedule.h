/* Schedules: the systems that share a schedule's name, in order, as one session runs them. */
#pragma once

#include "engine/session.h"

enum { MAX_SYSTEMS = 2000 }; /* in one schedule */

typedef struct Schedule Schedule;

/* A schedule exists as soon as it is named, and lasts as long as the session. NULL with an error. */
Schedule *schedule_find(Session *session, const char *name);
bool schedule_run(Session *session, Schedule *schedule);
void schedule_warm(Session *session, Schedule *schedule, PlanQueue *agenda);
void schedules_free(Session *session);

/* The systems of a schedule, enabled or not, in the order in which they run: that of their creation, except
 * that each is moved up or back as far as AFTER and BEFORE demand. Fails if those form a ring. */
bool schedule_order(const Catalog *directory, const char *name, Arena *arena, ObjectList *order,
                    Error *error);
/* Binds a system's statement and condition, and tells whether either depends on `used`, which may be NULL. */
bool system_check(Session *session, const Object *system, const Object *used, bool *is_used);

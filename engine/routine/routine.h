/* Stored code that runs commands: routines, and schedules of systems. */
#pragma once

#include "engine/dml/dml.h"

/* Procedures and procedural functions. A session compiles a routine into steps when it first calls it, and
 * each step's command is bound when it first runs. */

typedef struct Routine Routine;

/* The routine as `caller` runs it, valid while the session's catalog version stays the same. NULL with an
 * error. */
Routine *routine_find(Session *session, const Object *object, const char *caller);
/* `arguments` is one row. A function's result goes in `arena`, which is reset first. */
bool routine_call(Session *session, Routine *routine, const Rows *arguments, Arena *arena, Outcome *outcome);
void routine_warm(Session *session, Routine *routine, PlanQueue *queue);
/* DO. */
bool routine_run_block(Session *session, const AstRoutine *block, const char *role);
/* Binds all that can be bound before the routine runs. If `is_lenient`, a table or routine that does not
 * exist yet gets only a warning. */
bool routine_check(Session *session, const Object *object, bool is_lenient);
/* Frees those that are no longer defined. None may be running. */
void routines_sweep(Session *session);
/* Comes before a round of command_warm, which reaches each routine and schedule once. */
void routines_start_warming(Session *session);
/* False when memory fails. */
bool routines_open_session(Session *session);
void routines_close_session(Session *session);

/* Schedules: the systems that share a schedule's name, in order, as one session runs them. */

typedef struct Schedule Schedule;

/* A schedule exists as soon as it is named, and lasts as long as the session. NULL with an error. */
Schedule *schedule_find(Session *session, const char *name);
bool schedule_run(Session *session, Schedule *schedule);
void schedule_warm(Session *session, Schedule *schedule, PlanQueue *queue);

/* Binds a system's statement and condition, and tells whether either depends on `used`, which may be NULL. */
bool system_check(Session *session, const Object *system, const Object *used, bool *is_used);

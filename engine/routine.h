/* Procedures and procedural functions. A session compiles a routine into steps when it first calls it, and
 * each step's command is bound when it first runs. */
#pragma once

#include "engine/command.h"

typedef struct Routine Routine;

/* The routine as `caller` runs it, valid while the session's epoch stays the same. NULL with an error. */
Routine *routine_find(Session *session, const Object *object, const char *caller);
/* `arguments` is one row. A function's result goes in `arena`, which is reset first. */
bool routine_call(Session *session, Routine *routine, const Rows *arguments, Arena *arena, Outcome *outcome);
void routine_warm(Session *session, Routine *routine, PlanQueue *agenda);
/* DO. */
bool routine_run_block(Session *session, const AstRoutine *block, const char *role);
/* Binds all that can be bound before the routine runs. If `is_lenient`, a table or routine that does not
 * exist yet gets only a warning. */
bool routine_check(Session *session, const Object *object, bool is_lenient);
/* Frees those that are no longer defined. None may be running. */
void routines_sweep(Session *session);
void routines_free(Session *session);

/* What the files of routine/ share. */
#pragma once

#include "engine/routine/routine.h"

/* The compiled form of a routine, which compile.c makes and interpret.c runs. */

enum { MAX_VARIABLES = 200 };

typedef struct Step Step;
typedef LIST(Step) Steps;

/* Where a value goes. Variables are numbered as on a stack, so each step sees the first few of them. */
typedef struct Target {
    int slot;
    Type type;
    bool is_not_null;
    const char *name;
    int modifier; /* see storage/base/modifier.h */
    bool is_record;
} Target;

typedef enum StepKind {
    STEP_ASSIGN, /* targets[0] takes the command's value, or NULL if there is no command */
    STEP_SQL,    /* its first row goes to the targets, if there are any */
    STEP_IF,     /* the body is the branches, each a condition (none for ELSE) with a body */
    STEP_LOOP,
    STEP_FOR,      /* the command gives the first and last value and the stride, unless they are in `range` */
    STEP_FOR_ROWS, /* each row of the command goes to the targets */
    STEP_EXIT,
    STEP_CONTINUE,
    STEP_RETURN,
    STEP_RAISE, /* the command gives the arguments, then the hint, detail and code that are present */
    STEP_ROW_COUNT,
} StepKind;

struct Step {
    StepKind kind;
    bool sets_found, is_strict;
    Command *command;
    Steps body;
    LIST(Target) targets;
    int64_t range[3];
    int position;
    const AstStep *ast;
};

struct Routine {
    Steps steps;
    int slot_count, found_slot;
    Command *first_write; /* NULL if it has none of its own */
    bool has_texts, defines;
    bool is_sql, has_result;
    const Object *object; /* held; NULL for DO */
    const char *role;
    AstSource source;
    SharedArena *shared; /* the trees and steps */
    LIST(Command *) commands;
    uint64_t last_warming;
    Routine *next;
};

/* Adds the routine and the line to the context of the session's error, and returns false. */
bool routine_blame(Session *session, const Routine *routine, int position);

/* What a session has compiled. */
typedef struct RoutineCache {
    Routine *routines;
    Schedule *schedules;
    uint64_t
        warming_count; /* marks what one warming has reached, as routines may call each other in a ring */
    int64_t timed_nanoseconds; /* the sum of all systems' own times */
} RoutineCache;

/* Fills in the steps and commands of a routine whose object, role and arena are set. */
bool routine_compile(Session *session, Routine *routine, const AstRoutine *declaration);
void schedules_free(Session *session);

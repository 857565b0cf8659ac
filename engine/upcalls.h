/* The one seam through which a room calls a room above it. SQL is recursive: a statement may call a routine,
 * which runs statements, and a commit must reach the redo log, whose loading commits. Rather than include
 * each other, the lower rooms call these functions by way of UPCALL. api/upcalls.c fills them in, and the
 * header of the room that is named has each one's contract. */
#pragma once

#include "engine/colonnade.h"
#include "storage/base/arena.h"
#include "storage/store.h"

struct Command;
struct Object;
struct Outcome;
struct PlanQueue;
struct RedoRecord;
struct Routine;
struct Schedule;

typedef struct Upcalls {
    /* From session/ to routine/, at the start of a statement */
    void (*routines_sweep)(ColonnadeSession *session);

    /* From session/ to dml/ and persist/, at the end of a transaction */
    void (*inbox_note_end)(Colonnade *database, bool is_committed);
    void (*history_note_commit)(Colonnade *database);
    bool (*redo_is_awaited)(const ColonnadeSession *session);
    struct RedoRecord *(*redo_prepare)(ColonnadeSession *session);
    uint64_t (*redo_queue)(Colonnade *database, struct RedoRecord *record);
    bool (*redo_wait)(ColonnadeSession *session, uint64_t ticket);

    /* From dml/ to routine/: CALL and RUN SCHEDULE */
    struct Routine *(*routine_find)(ColonnadeSession *session, const struct Object *object,
                                    const char *caller);
    bool (*routine_call)(ColonnadeSession *session, struct Routine *routine, const Rows *arguments,
                         Arena *arena, struct Outcome *outcome);
    void (*routine_warm)(ColonnadeSession *session, struct Routine *routine, struct PlanQueue *queue);
    struct Schedule *(*schedule_find)(ColonnadeSession *session, const char *name);
    bool (*schedule_run)(ColonnadeSession *session, struct Schedule *schedule);
    void (*schedule_warm)(ColonnadeSession *session, struct Schedule *schedule, struct PlanQueue *queue);

    /* From dml/ to persist/ and system_views/: what a query reads or a write disturbs besides plain tables */
    bool (*redo_catch_up)(ColonnadeSession *session);
    bool (*derived_note_write)(ColonnadeSession *session, const struct Object *table, bool truncates);
    const Snapshot *(*history_as_of)(ColonnadeSession *session, const Table *table, Value time);
    const Rows *(*virtual_table_rows)(ColonnadeSession *session, const struct Object *table, Arena *arena);

    /* From ddl/ to persist/ */
    bool (*redo_is_started)(const Colonnade *database);

    /* From dml/ to utility/: every statement that has no plan */
    bool (*utility_bind)(ColonnadeSession *session, struct Command *command);
    bool (*utility_run)(ColonnadeSession *session, struct Command *command, const Value *variables,
                        struct Outcome *outcome);

    /* From persist/ and system_views/ to api/ */
    /* Runs statements inside the running one, as the session's role, until one fails. Does not report. */
    bool (*run_sql)(ColonnadeSession *session, const char *sql);
    bool (*run_script)(ColonnadeSession *session, const ColonnadeScript *script);
    /* Calls the application's `derive`, which may use the public interface in the middle of a call to it. */
    bool (*derive)(ColonnadeSession *session, const ColonnadeApplication *application, const char *sources,
                   char *message, size_t size);
} Upcalls;

#define UPCALL(session, name) ((session)->upcalls->name)

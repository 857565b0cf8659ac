/* Ties each upcall to the room that answers it. */
#include "engine/api/private.h"
#include "engine/persist/persist.h"
#include "engine/routine/routine.h"
#include "engine/system_views/system_views.h"
#include "engine/utility/utility.h"

static bool derive(Session *session, const ColonnadeApplication *application, const char *sources,
                   char *message, size_t size) {
    /* colonnade_execute frees the statement that it last ran, which may be the LOAD that is running. */
    ColonnadeStatement *running = session->statements->last_executed;
    session->statements->last_executed = NULL;
    bool ok = application->derive(application->user, session, sources, message, size);
    colonnade_statement_free(session->statements->last_executed);
    session->statements->last_executed = running;
    return ok;
}

const Upcalls engine_upcalls = {
    .routines_sweep = routines_sweep,
    .inbox_note_end = inbox_note_end,
    .history_note_commit = history_note_commit,
    .redo_is_awaited = redo_is_awaited,
    .redo_prepare = redo_prepare,
    .redo_queue = redo_queue,
    .redo_wait = redo_wait,
    .routine_find = routine_find,
    .routine_call = routine_call,
    .routine_warm = routine_warm,
    .schedule_find = schedule_find,
    .schedule_run = schedule_run,
    .schedule_warm = schedule_warm,
    .redo_catch_up = redo_catch_up,
    .derived_note_write = derived_note_write,
    .history_as_of = history_as_of,
    .virtual_table_rows = virtual_table_rows,
    .redo_is_started = redo_is_started,
    .utility_bind = utility_bind,
    .utility_run = utility_run,
    .run_sql = statement_run_nested,
    .run_script = colonnade_run_script,
    .derive = derive,
};

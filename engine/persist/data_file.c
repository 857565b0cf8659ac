/* A data file's lifetime: its lock, its first checkpoint, the checkpointer's thread, and its closing. */
#include "engine/persist/redo_log.h"
#include "storage/base/clock.h"
#include "storage/changes.h"
#include "storage/snapshot.h"

#include <sys/random.h>
#include <unistd.h>

static bool await_round(Redo *redo) {
    int64_t due = clock_nanoseconds() + ROUND_NANOSECONDS;
    pthread_mutex_lock(&redo->mutex);
    while (!redo->is_stopping && clock_nanoseconds() < due)
        condition_wait(&redo->stopping, &redo->mutex, due);
    bool goes_on = !redo->is_stopping;
    pthread_mutex_unlock(&redo->mutex);
    return goes_on;
}

static void *run_checkpointer(void *user) {
    Redo *redo = user;
    Session *session = redo->session;
    for (bool was_well = true; await_round(redo);) {
        bool is_well = !checkpoint_is_due(redo) || checkpoint_make(redo, session, false);
        is_well &= redo_catch_up(session) || session->error.state == STATE_LOCK_NOT_AVAILABLE;
        if (was_well && !is_well) report_notice(session, "warning", &session->error);
        was_well = is_well;
    }
    return NULL;
}

/* The public calls */

static bool lock_data(Session *session, const char *path) {
    Colonnade *database = session->database;
    if (!session_may_write_files(session, session->role, "keep a data file")) return false;
    if (database->redo)
        return error_set(&session->error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "the database has a data file already");
    Redo *redo = memory_zeroed(&database->memory, sizeof *redo);
    if (!redo) return session_out_of_memory(session);
    redo->lock = file_resolve(path, redo->path, &session->error) ? file_lock(path, &session->error) : -1;
    if (redo->lock < 0) {
        memory_free(&database->memory, redo);
        return false;
    }
    redo->database = database;
    redo->file.descriptor = redo->next_file.descriptor = -1;
    redo->queue_end = &redo->queue;
    redo->is_broken = !error_set(&redo->cause, STATE_IO_ERROR, "the data file has not been written yet");
    pthread_mutex_init(&redo->write_lock, NULL);
    pthread_mutex_init(&redo->room_lock, NULL);
    pthread_mutex_init(&redo->mutex, NULL);
    pthread_cond_init(&redo->stopping, NULL);
    database->redo = redo;
    return true;
}

bool colonnade_lock_data(Session *session, const char *path) {
    return session_leave(session, session_enter(session) && lock_data(session, path));
}

/* With a second session open, every commit is published. */
static bool take_first_state(Redo *redo, Session *session) {
    redo->session = session_new(redo->database);
    if (!redo->session) return session_out_of_memory(session);
    report_share_handler(redo->session, session);
    redo->session->settings.lock_timeout = ROUND_NANOSECONDS / 1000000;
    redo->session->settings.never_evicts = true;
    redo->logged = session_acquire_snapshot(session);
    if (!redo->logged) return false;
    redo->logged_epoch = store_epoch(redo->database->store);
    return getentropy(&redo->mark, sizeof redo->mark) == 0 || file_fail(&session->error, "write", redo->path);
}

/* A file that exists has all that was acknowledged, so a full disk need not keep it from being served. */
static bool keep_data(Redo *redo, Session *session) {
    if (!redo || redo->session || session->transaction != COLONNADE_IDLE)
        return error_set(&session->error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "lock a data file first, and end any transaction");
    if (!take_first_state(redo, session)) return false;
    if (!checkpoint_make(redo, session, false)) {
        if (access(redo->path, F_OK) != 0) return false;
        redo->cause = session->error;
        error_hint(&session->error, "Writes are refused until that is mended.");
        report_notice(session, "warning", &session->error);
    }
    redo_keep_spare_room(redo);
    redo->is_started = pthread_create(&redo->thread, NULL, run_checkpointer, redo) == 0;
    return redo->is_started ||
           error_set(&session->error, STATE_INSUFFICIENT_RESOURCES, "cannot start a thread");
}

bool colonnade_keep_data(Session *session) {
    report_clear(session);
    return keep_data(session->database->redo, session) || report_failure(session);
}

/* Either the last record or the last checkpoint is enough, as long as that has the record's state. */
static bool stop(Redo *redo, Session *session) {
    pthread_mutex_lock(&redo->mutex);
    redo->is_stopping = true;
    pthread_cond_signal(&redo->stopping);
    pthread_mutex_unlock(&redo->mutex);
    pthread_join(redo->thread, NULL);
    session_rollback(session);
    bool is_logged = redo_catch_up(session);
    const Snapshot *latest = is_logged ? NULL : session_acquire_snapshot(session);
    if (latest) {
        snapshot_release(redo->logged);
        redo->logged = latest;
    }
    return checkpoint_make(redo, session, true) || is_logged;
}

bool colonnade_close_data(Session *session) {
    Redo *redo = session->database->redo;
    if (!redo) return true;
    report_clear(session);
    bool ok = !redo->is_started || stop(redo, session);
    session->database->redo = NULL;
    if (redo->logged) snapshot_release(redo->logged);
    if (redo->session) session_free(redo->session);
    if (redo->file.descriptor >= 0) close(redo->file.descriptor);
    close(redo->lock);
    pthread_cond_destroy(&redo->stopping);
    pthread_mutex_destroy(&redo->mutex);
    pthread_mutex_destroy(&redo->room_lock);
    pthread_mutex_destroy(&redo->write_lock);
    memory_free(&session->database->memory, redo);
    return ok || report_failure(session);
}

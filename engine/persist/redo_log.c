/* The redo log. Nothing here touches the disk while it keeps the writer from others. Whoever waits for a
 * record writes the whole queue, and the checkpointer does the rest: records for commits that nobody waits
 * for, room ahead of need, and checkpoints. */
#include "engine/persist/redo_log.h"
#include "storage/changes.h"
#include "storage/snapshot.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool redo_is_started(const Colonnade *database) { return database->redo && database->redo->is_started; }

bool redo_is_awaited(const Session *session) {
    return redo_is_started(session->database) && !session->settings.commits_lazily;
}

bool redo_fail_broken(const Redo *redo, Error *error) {
    *error = redo->cause;
    return false;
}

/* Room */

/* Allocates up to the place `end`, in the file and in one that is about to take its name. */
static bool allocate(Redo *redo, int64_t end, Error *error) {
    pthread_mutex_lock(&redo->room_lock);
    int64_t start = redo->allocated;
    int failure = 0;
    for (const DataFile *file = &redo->file; file <= &redo->next_file && start < end && !failure; file++)
        if (file->descriptor >= 0)
            failure = posix_fallocate(file->descriptor, file->shift + start, end - start);
    pthread_mutex_lock(&redo->mutex);
    if (!failure && start < end) redo->allocated = end;
    pthread_mutex_unlock(&redo->mutex);
    pthread_mutex_unlock(&redo->room_lock);
    errno = failure;
    return !failure || file_fail(error, "extend", redo->path);
}

void redo_keep_spare_room(Redo *redo) {
    Error ignored;
    pthread_mutex_lock(&redo->mutex);
    int64_t promised = redo->promised, spare = redo->allocated - promised;
    pthread_mutex_unlock(&redo->mutex);
    if (spare < SPARE_ROOM / 2) allocate(redo, promised + SPARE_ROOM, &ignored);
}

/* Only the writer promises room. If it has to wait for the disk, others may take the writer from it. */
static bool promise_room(Redo *redo, Session *session, int64_t size) {
    for (;;) {
        pthread_mutex_lock(&redo->mutex);
        int64_t end = redo->promised + size;
        bool is_well = !redo->is_broken || redo_fail_broken(redo, &session->error),
             fits = end <= redo->allocated;
        assert(redo->promised <= redo->allocated);
        if (is_well && fits) redo->promised = end;
        pthread_mutex_unlock(&redo->mutex);
        if (!is_well || fits) return is_well;
        session_pause(session);
        bool has_room = allocate(redo, end, &session->error);
        if (!session_resume(session) || !has_room) return false;
    }
}

/* Records */

typedef struct Recording {
    Attempt attempt;
    Session *session;
    RedoRecord *record; /* the caller's to free */
} Recording;

static void describe_changes(Attempt *attempt) {
    Recording *recording = (Recording *)attempt;
    const Redo *redo = recording->session->database->redo;
    Save save = save_capture_changes(recording->session, redo->logged, redo->logged_epoch, attempt);
    SaveBytes body = save_encode(&save, attempt);
    RedoRecord *record =
        attempt_allocated(attempt, memory_alloc(&redo->database->memory, sizeof *record + body.size));
    *record = (RedoRecord){.size = sizeof(RecordHeader) + body.size};
    memcpy(record->body, body.bytes, body.size);
    recording->record = record;
}

RedoRecord *redo_prepare(Session *session) {
    assert(session_holds_writer(session));
    Redo *redo = session->database->redo;
    Recording recording = {{.error = &session->error}, session};
    if (attempt_run_scratch(&recording.attempt, &redo->database->memory, describe_changes) &&
        promise_room(redo, session, (int64_t)recording.record->size))
        return recording.record;
    memory_free(&redo->database->memory, recording.record);
    return NULL;
}

/* If memory failed to publish the state, there is nothing to compare the next one with. The record is then
 * dropped, and its changes will be part of the next. */
uint64_t redo_queue(Colonnade *database, RedoRecord *record) {
    Redo *redo = database->redo;
    const Snapshot *now = snapshot_acquire(database->store), *old = now;
    uint64_t ticket = UNQUEUED;
    pthread_mutex_lock(&redo->mutex);
    if (now && !redo->is_broken) {
        old = redo->logged == redo->lent ? NULL : redo->logged;
        redo->logged = now;
        redo->logged_epoch = store_epoch(database->store);
        *redo->queue_end = record;
        redo->queue_end = &record->next;
        ticket = ++redo->queued;
    } else {
        redo->promised -= (int64_t)record->size;
        memory_free(&database->memory, record);
    }
    pthread_mutex_unlock(&redo->mutex);
    if (old) snapshot_release(old);
    return ticket;
}

void redo_flush(Redo *redo, bool lends) {
    pthread_mutex_lock(&redo->mutex);
    RedoRecord *records = redo->queue;
    uint64_t synced = redo->synced, number = synced;
    bool was_well = !redo->is_broken, ok = was_well;
    redo->queue = NULL;
    redo->queue_end = &redo->queue;
    if (lends) redo->lent = redo->logged;
    pthread_mutex_unlock(&redo->mutex);
    if (!records) return;

    for (RedoRecord *record = records, *next; record; record = next) {
        next = record->next;
        record->header = record_header(redo->mark, ++number, synced,
                                       (SaveBytes){record->body, record->size - sizeof record->header});
        ok = ok && file_write_at(redo->file.descriptor, &record->header, record->size,
                                 redo->file.shift + redo->written);
        redo->written += (int64_t)record->size;
        memory_free(&redo->database->memory, record);
    }
    ok = ok && fdatasync(redo->file.descriptor) == 0;
    pthread_mutex_lock(&redo->mutex);
    assert(number <= redo->queued && redo->written <= redo->promised);
    if (ok) redo->synced = number;
    if (was_well && !ok) redo->is_broken = !file_fail(&redo->cause, "write", redo->path);
    pthread_mutex_unlock(&redo->mutex);
}

static bool is_synced(Redo *redo, uint64_t ticket) {
    pthread_mutex_lock(&redo->mutex);
    bool synced = redo->synced >= ticket;
    pthread_mutex_unlock(&redo->mutex);
    return synced;
}

bool redo_wait(Session *session, uint64_t ticket) {
    assert(!session_holds_writer(session));
    Redo *redo = session->database->redo;
    pthread_mutex_lock(&redo->write_lock);
    if (!is_synced(redo, ticket)) redo_flush(redo, false);
    bool ok = is_synced(redo, ticket);
    if (!ok) {
        error_set(&session->error, STATE_IO_ERROR,
                  "the commit is in force, but may not survive a restart: %s",
                  redo->is_broken ? redo->cause.message : "out of memory");
    }
    pthread_mutex_unlock(&redo->write_lock);
    if (ok) redo_keep_spare_room(redo);
    return ok;
}

bool redo_catch_up(Session *session) {
    Redo *redo = session->database->redo;
    if (!session_borrow_writer(session)) return false;
    bool is_behind = store_epoch(redo->database->store) != redo->logged_epoch;
    RedoRecord *record = is_behind ? redo_prepare(session) : NULL;
    uint64_t ticket = record ? redo_queue(redo->database, record) : is_behind ? UNQUEUED : redo->queued;
    if (session_holds_writer(session)) session_release_writer(session);
    return (record || !is_behind) && redo_wait(session, ticket);
}

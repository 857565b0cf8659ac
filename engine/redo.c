/* Nothing here touches the disk while it keeps the writer from others. Whoever waits for a record writes the
 * whole queue, and a background thread does the rest: records for commits that nobody waits for, room ahead
 * of need, and checkpoints. */
#include "engine/redo.h"

#include "engine/rights.h"
#include "engine/save.h"
#include "storage/changes.h"
#include "storage/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    SPARE_ROOM = 1 << 20,         /* allocated past the last record, so that a commit need not ask the disk */
    LEAST_CHECKPOINTED = 1 << 20, /* a shorter log is left as it is, however small its save */
    ROUND_NANOSECONDS = 1000000000,
};

#define UNQUEUED UINT64_MAX /* the ticket of a commit that got no record */

struct RedoRecord {
    RedoRecord *next;
    size_t size; /* with its header */
    RecordHeader header;
    uint8_t body[];
};

/* An open data file. Only the offsets of two differ, so a record's place is counted from the log's start. */
typedef struct DataFile {
    int descriptor; /* -1: none */
    int64_t shift;  /* the offset of place 0 */
} DataFile;

typedef struct Redo {
    Colonnade *database;
    Session *session; /* the background thread's */
    char path[PATH_MAX];
    int lock;
    uint64_t mark;
    bool is_started;
    pthread_t thread;
    uint64_t logged_epoch; /* the writer's: when `logged` was published */

    /* The locks are taken in this order. */
    pthread_mutex_t write_lock; /* held to write records */
    int64_t written, checkpointed, save_size;

    pthread_mutex_t room_lock; /* held to allocate; the files change under both */
    DataFile file, next_file;

    pthread_mutex_t mutex;  /* for the rest, and never held across a call to the disk */
    const Snapshot *logged; /* the state after the last record in the queue */
    const Snapshot *lent;   /* to a checkpoint, which releases it unless it is still `logged` */
    RedoRecord *queue, **queue_end;
    uint64_t queued, synced;     /* numbers of records */
    int64_t promised, allocated; /* places: the end of the records that were prepared, and of the room */
    bool is_broken;              /* no record can follow until a checkpoint has made a new file */
    Error cause;
    bool is_stopping;
    pthread_cond_t stopping;
} Redo;

bool redo_is_awaited(const Session *session) {
    const Redo *redo = session->database->redo;
    return redo && redo->is_started && !session->settings.commits_lazily;
}

static bool fail_broken(const Redo *redo, Error *error) {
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

static void keep_spare_room(Redo *redo) {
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
        bool is_well = !redo->is_broken || fail_broken(redo, &session->error), fits = end <= redo->allocated;
        if (is_well && fits) redo->promised = end;
        pthread_mutex_unlock(&redo->mutex);
        if (!is_well || fits) return is_well;
        session_pause(session);
        bool has_room = allocate(redo, end, &session->error);
        if (!session_resume(session) || !has_room) return false;
    }
}

/* Records */

static bool describe_changes(Job *job) {
    const Redo *redo = job->session->database->redo;
    RedoRecord **record = job->extra;
    Save save = save_capture_changes(job->session, redo->logged, redo->logged_epoch, job->arena);
    SaveBytes body = save_encode(&save, job->arena);
    *record = memory_alloc(&redo->database->memory, sizeof **record + body.size);
    if (!*record) return session_out_of_memory(job->session);
    **record = (RedoRecord){.size = sizeof(RecordHeader) + body.size};
    memcpy((*record)->body, body.bytes, body.size);
    return true;
}

RedoRecord *redo_prepare(Session *session) {
    Redo *redo = session->database->redo;
    RedoRecord *record = NULL;
    if (job_run(&(Job){session, .extra = &record}, &redo->database->memory, describe_changes) &&
        promise_room(redo, session, (int64_t)record->size))
        return record;
    memory_free(&redo->database->memory, record);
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

/* Writes and syncs the queue, with the write lock. `lends` also lends the state that it leads to. */
static void flush(Redo *redo, bool lends) {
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
    Redo *redo = session->database->redo;
    pthread_mutex_lock(&redo->write_lock);
    if (!is_synced(redo, ticket)) flush(redo, false);
    bool ok = is_synced(redo, ticket);
    if (!ok) {
        error_set(&session->error, STATE_IO_ERROR,
                  "the commit is in force, but may not survive a restart: %s",
                  redo->is_broken ? redo->cause.message : "out of memory");
    }
    pthread_mutex_unlock(&redo->write_lock);
    if (ok) keep_spare_room(redo);
    return ok;
}

bool redo_catch_up(Session *session) {
    Redo *redo = session->database->redo;
    if (!session_borrow_writer(session)) return false;
    bool is_behind = store_epoch(redo->database->store) != redo->logged_epoch;
    RedoRecord *record = is_behind ? redo_prepare(session) : NULL;
    uint64_t ticket = record ? redo_queue(redo->database, record) : is_behind ? UNQUEUED : redo->queued;
    if (session->holds_writer) session_release_writer(session);
    return (record || !is_behind) && redo_wait(session, ticket);
}

/* Checkpoints. A new file gets a save of the logged state while commits go on in the old one, then the
 * records that they have added meanwhile, and then the name. */

typedef struct Checkpoint {
    Redo *redo;
    bool is_last;    /* no log is to follow */
    bool mends;      /* the log was broken when it began */
    int64_t start;   /* the place of the first record that the save lacks */
    uint64_t number; /* of the last that it has */
    Replacement replacement;
    int64_t size; /* of the save and the log's first record, which is empty */
} Checkpoint;

static bool write_save(Job *job) {
    Checkpoint *checkpoint = job->extra;
    const Redo *redo = checkpoint->redo;
    Save save = save_capture(redo->lent, snapshot_tag(redo->lent), redo->database->baseline, job->arena);
    if (!save_file_begin(&checkpoint->replacement, redo->path, save_encode(&save, job->arena),
                         &job->session->error))
        return false;
    FILE *stream = checkpoint->replacement.stream;
    RecordHeader first = record_header(redo->mark, checkpoint->number, 0, (SaveBytes){0});
    if (!checkpoint->is_last) fwrite(&first, sizeof first, 1, stream);
    checkpoint->size = ftello(stream);
    if (fflush(stream) == 0 && !ferror(stream) && fdatasync(fileno(stream)) == 0) return true;
    file_fail(&job->session->error, "write", redo->path);
    replacement_abandon(&checkpoint->replacement);
    return false;
}

static bool copy_records(const Redo *redo, DataFile to, int64_t place) {
    char bytes[1 << 16];
    while (place < redo->written) {
        size_t wanted =
            redo->written - place < (int64_t)sizeof bytes ? (size_t)(redo->written - place) : sizeof bytes;
        ssize_t got = pread(redo->file.descriptor, bytes, wanted, redo->file.shift + place);
        if (got <= 0 || !file_write_at(to.descriptor, bytes, (size_t)got, to.shift + place)) return false;
        place += got;
    }
    return true;
}

/* The new file must have the room that has been promised in the old. */
static bool share_room(Redo *redo, DataFile fresh, bool keeps_room) {
    pthread_mutex_lock(&redo->room_lock);
    pthread_mutex_lock(&redo->mutex);
    if (!keeps_room) redo->allocated = redo->promised;
    int64_t room = redo->allocated - redo->written;
    pthread_mutex_unlock(&redo->mutex);
    int failure = room ? posix_fallocate(fresh.descriptor, fresh.shift + redo->written, room) : 0;
    if (!failure) redo->next_file = fresh;
    pthread_mutex_unlock(&redo->room_lock);
    errno = failure;
    return !failure;
}

/* With the write lock. */
static bool switch_files(Checkpoint *checkpoint, Error *error) {
    Redo *redo = checkpoint->redo;
    Replacement *replacement = &checkpoint->replacement;
    DataFile fresh = {fcntl(fileno(replacement->stream), F_DUPFD_CLOEXEC, 0),
                      checkpoint->size - checkpoint->start};
    bool is_ready = redo->is_broken && !checkpoint->mends
                        ? fail_broken(redo, error)
                        : (fresh.descriptor >= 0 && copy_records(redo, fresh, checkpoint->start) &&
                           share_room(redo, fresh, !checkpoint->mends && !checkpoint->is_last)) ||
                              file_fail(error, "write", redo->path);
    if (!is_ready) replacement_abandon(replacement);
    bool ok = is_ready && replacement_commit(replacement, error);

    pthread_mutex_lock(&redo->room_lock);
    int unused = ok ? redo->file.descriptor : fresh.descriptor;
    if (ok) redo->file = fresh;
    redo->next_file.descriptor = -1;
    pthread_mutex_unlock(&redo->room_lock);
    if (unused >= 0) close(unused);
    if (!is_ready) return false;

    /* A failed commit may have moved the name all the same, so the old file cannot be trusted either. */
    pthread_mutex_lock(&redo->mutex);
    redo->is_broken = !ok;
    if (!ok) redo->cause = *error;
    if (ok && checkpoint->mends) redo->synced = checkpoint->number;
    pthread_mutex_unlock(&redo->mutex);
    redo->checkpointed = checkpoint->start;
    redo->save_size = checkpoint->size;
    return ok;
}

static bool make_checkpoint(Redo *redo, Session *session, bool is_last) {
    pthread_mutex_lock(&redo->write_lock);
    flush(redo, true);
    pthread_mutex_lock(&redo->mutex);
    Checkpoint checkpoint = {redo, is_last, redo->is_broken, redo->written,
                             redo->is_broken ? redo->queued : redo->synced};
    bool is_torn = redo->is_broken && (redo->queue || redo->lent != redo->logged); /* it broke just now */
    pthread_mutex_unlock(&redo->mutex);
    pthread_mutex_unlock(&redo->write_lock);

    bool ok = is_torn ? fail_broken(redo, &session->error)
                      : job_run(&(Job){session, .extra = &checkpoint}, &redo->database->memory, write_save);
    if (ok) {
        pthread_mutex_lock(&redo->write_lock);
        ok = switch_files(&checkpoint, &session->error);
        pthread_mutex_unlock(&redo->write_lock);
    }
    pthread_mutex_lock(&redo->mutex);
    const Snapshot *unused = redo->lent == redo->logged ? NULL : redo->lent;
    redo->lent = NULL;
    pthread_mutex_unlock(&redo->mutex);
    if (unused) snapshot_release(unused);
    return ok;
}

/* A checkpoint costs as much as the database, so it waits until the log has cost as much too. */
static bool wants_checkpoint(Redo *redo) {
    pthread_mutex_lock(&redo->write_lock);
    int64_t length = redo->written - redo->checkpointed;
    bool wants = redo->is_broken || (length > LEAST_CHECKPOINTED && length > redo->save_size);
    pthread_mutex_unlock(&redo->write_lock);
    return wants;
}

/* The background thread */

static bool await_round(Redo *redo) {
    int64_t due = clock_nanoseconds() + ROUND_NANOSECONDS;
    pthread_mutex_lock(&redo->mutex);
    while (!redo->is_stopping && clock_nanoseconds() < due)
        condition_wait(&redo->stopping, &redo->mutex, due);
    bool goes_on = !redo->is_stopping;
    pthread_mutex_unlock(&redo->mutex);
    return goes_on;
}

static void *tend(void *user) {
    Redo *redo = user;
    Session *session = redo->session;
    for (bool was_well = true; await_round(redo);) {
        bool is_well = !wants_checkpoint(redo) || make_checkpoint(redo, session, false);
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
    redo->session = colonnade_session_open(redo->database);
    if (!redo->session) return session_out_of_memory(session);
    colonnade_on_notice(redo->session, session->on_notice, session->notice_user);
    redo->session->settings.lock_timeout = ROUND_NANOSECONDS / 1000000;
    redo->session->never_evicts = true;
    if (!colonnade_pin(session)) return false;
    redo->logged = session->pinned;
    redo->logged_epoch = store_epoch(redo->database->store);
    session->pinned = NULL;
    return getentropy(&redo->mark, sizeof redo->mark) == 0 || file_fail(&session->error, "write", redo->path);
}

/* A file that exists has all that was acknowledged, so a full disk need not keep it from being served. */
static bool keep_data(Redo *redo, Session *session) {
    if (!redo || redo->session || session->transaction != COLONNADE_IDLE)
        return error_set(&session->error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "lock a data file first, and end any transaction");
    if (!take_first_state(redo, session)) return false;
    if (!make_checkpoint(redo, session, false)) {
        if (access(redo->path, F_OK) != 0) return false;
        redo->cause = session->error;
        error_hint(&session->error, "Writes are refused until that is mended.");
        report_notice(session, "warning", &session->error);
    }
    keep_spare_room(redo);
    redo->is_started = pthread_create(&redo->thread, NULL, tend, redo) == 0;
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
    if (!is_logged && colonnade_pin(session)) {
        snapshot_release(redo->logged);
        redo->logged = session->pinned;
        session->pinned = NULL;
    }
    return make_checkpoint(redo, session, true) || is_logged;
}

bool colonnade_close_data(Session *session) {
    Redo *redo = session->database->redo;
    if (!redo) return true;
    report_clear(session);
    bool ok = !redo->is_started || stop(redo, session);
    session->database->redo = NULL;
    if (redo->logged) snapshot_release(redo->logged);
    colonnade_session_close(redo->session);
    if (redo->file.descriptor >= 0) close(redo->file.descriptor);
    close(redo->lock);
    pthread_cond_destroy(&redo->stopping);
    pthread_mutex_destroy(&redo->mutex);
    pthread_mutex_destroy(&redo->room_lock);
    pthread_mutex_destroy(&redo->write_lock);
    memory_free(&session->database->memory, redo);
    return ok || report_failure(session);
}

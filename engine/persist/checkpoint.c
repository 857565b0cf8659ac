/* Checkpoints. A new file gets a save of the logged state while commits go on in the old one, then the
 * records that they have added meanwhile, and then the name. */
#include "engine/persist/redo_log.h"
#include "storage/snapshot.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef struct Checkpoint {
    Redo *redo;
    bool is_last;    /* no log is to follow */
    bool mends;      /* the log was broken when it began */
    int64_t start;   /* the place of the first record that the save lacks */
    uint64_t number; /* of the last that it has */
    Replacement replacement;
    int64_t size; /* of the save and the log's first record, which is empty */
} Checkpoint;

static bool write_save(Checkpoint *checkpoint, Session *session) {
    const Redo *redo = checkpoint->redo;
    if (!save_begin(session, redo->lent, snapshot_tag(redo->lent), &redo->database->memory, redo->path,
                    &checkpoint->replacement))
        return false;
    FILE *stream = checkpoint->replacement.stream;
    RecordHeader first = record_header(redo->mark, checkpoint->number, 0, (SaveBytes){0});
    if (!checkpoint->is_last) fwrite(&first, sizeof first, 1, stream);
    checkpoint->size = ftello(stream);
    if (fflush(stream) == 0 && !ferror(stream) && fdatasync(fileno(stream)) == 0) return true;
    file_fail(&session->error, "write", redo->path);
    replacement_abandon(&checkpoint->replacement);
    return false;
}

static bool copy_records(const Redo *redo, DataFile to, int64_t place) {
    assert(redo->checkpointed <= place && place <= redo->written);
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
    assert(room >= 0);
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
                        ? redo_fail_broken(redo, error)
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

bool checkpoint_make(Redo *redo, Session *session, bool is_last) {
    pthread_mutex_lock(&redo->write_lock);
    redo_flush(redo, true);
    pthread_mutex_lock(&redo->mutex);
    Checkpoint checkpoint = {redo, is_last, redo->is_broken, redo->written,
                             redo->is_broken ? redo->queued : redo->synced};
    bool is_torn = redo->is_broken && (redo->queue || redo->lent != redo->logged); /* it broke just now */
    pthread_mutex_unlock(&redo->mutex);
    pthread_mutex_unlock(&redo->write_lock);

    bool ok = is_torn ? redo_fail_broken(redo, &session->error) : write_save(&checkpoint, session);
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
bool checkpoint_is_due(Redo *redo) {
    pthread_mutex_lock(&redo->write_lock);
    int64_t length = redo->written - redo->checkpointed;
    bool wants = redo->is_broken || (length > LEAST_CHECKPOINTED && length > redo->save_size);
    pthread_mutex_unlock(&redo->write_lock);
    return wants;
}

/* The state of a redo log, which commits, checkpoints and the data file's lifetime share. */
#pragma once

#include "engine/persist/save.h"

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
    pthread_mutex_t write_lock;    /* held to write records */
    int64_t written, checkpointed; /* places: the end of the records in the file, and their start */
    int64_t save_size;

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

/* Gives the cause of the log's being broken, and returns false. The caller holds `mutex` or `write_lock`. */
bool redo_fail_broken(const Redo *redo, Error *error);
/* Allocates ahead if room is running short. A failure is left for the commit that needs the room. */
void redo_keep_spare_room(Redo *redo);
/* Writes and syncs the queue, with the write lock. `lends` also lends the state that it leads to. */
void redo_flush(Redo *redo, bool lends);
/* Replaces the data file by a fresh save, and mends a broken log. With `is_last` no log is to follow. */
bool checkpoint_make(Redo *redo, Session *session, bool is_last);
bool checkpoint_is_due(Redo *redo);

/* The undo log: records that are added at the new end, read backwards, and dropped from either end. */
#pragma once

#include "storage/base/memory.h"
#include "storage/types.h"

#include <pthread.h>

typedef enum RecordKind {
    RECORD_TABLE, /* a TableState */
    RECORD_BLOCK, /* the start of a run of blocks of one of a table's arrays */
} RecordKind;

/* A Record lies after its payload, so that the log can be read backwards. */
typedef struct Record {
    struct TableStore *table;
    uint16_t kind, array;
    int32_t first; /* row */
    uint32_t size; /* of the payload */
    uint32_t gap;  /* bytes before the payload */
} Record;

typedef struct Log {
    Memory *memory;
    struct LogChunk *oldest, *newest, *spares;
    uint64_t position; /* of the new end */
    size_t chunk_count, spare_count;
    size_t appetite;       /* bytes that recent transactions have needed */
    struct Log *trunk;     /* of a branch, which another thread writes; it takes the trunk's spares */
    pthread_mutex_t mutex; /* guards the spares while there are branches */
} Log;

typedef struct LogCursor {
    struct LogChunk *chunk;
    uint64_t position;
} LogCursor;

void log_init(Log *log, Memory *memory);
void log_fini(Log *log);
/* Moves a branch's records to the end of its trunk. */
void log_graft(Log *branch);
/* The caller fills in the rest of the record, and its payload. NULL when memory fails. */
Record *log_add(Log *log, uint32_t size);
/* A log is rarely read, so a long one is written past the cache, which is left to the tables. These two do
 * that for a payload of at least LEAST_STREAMED bytes. */
enum { LONG_LOG = 1 << 20, LEAST_STREAMED = 1024 };
void log_stream(void *payload, const void *from, size_t size);
/* Also puts `values` where the old ones were, and fetches some of what is `upcoming`, which may be NULL, so
 * that reads from memory overlap the writes to it. `place` is whole blocks of an array. */
void log_exchange(void *payload, void *place, const void *values, size_t size, Upcoming *upcoming);
static inline size_t record_span(uint32_t size) { return ((size_t)size + 7) & ~(size_t)7; }
static inline void *record_payload(const Record *record) {
    return (char *)record - record_span(record->size);
}

static inline LogCursor log_end(const Log *log) { return (LogCursor){log->newest, log->position}; }
/* The record before the cursor, or NULL once the cursor is back at `stop`. */
const Record *log_previous(LogCursor *cursor, uint64_t stop);

/* `position` lies between two records. Dropped chunks become spares. */
void log_drop_after(Log *log, uint64_t position);
void log_drop_before(Log *log, uint64_t position);
/* Frees the spare chunks that transactions like the recent ones, the last of `size` bytes, will not need. */
void log_trim(Log *log, size_t size);
size_t log_bytes(const Log *log);

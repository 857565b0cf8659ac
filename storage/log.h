/* The undo log: records that are added at the new end, read backwards, and dropped from either end. */
#pragma once

#include "storage/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum RecordKind {
    RECORD_TABLE, /* a TableState */
    RECORD_BLOCK, /* the start of a run of blocks of one of a table's arrays */
} RecordKind;

/* Follows its payload. */
typedef struct Record {
    struct TableStore *table;
    uint16_t kind, array;
    int32_t first; /* row */
    uint32_t size; /* of the payload */
} Record;

typedef struct Log {
    Memory *memory;
    struct LogChunk *oldest, *newest, *spares;
    uint64_t position; /* of the new end */
    size_t chunk_count, spare_count;
    size_t appetite; /* bytes that recent transactions have needed */
} Log;

typedef struct LogCursor {
    struct LogChunk *chunk;
    uint64_t position;
} LogCursor;

void log_fini(Log *log);
/* Returns the payload for the caller to fill, or NULL when memory fails. */
void *log_add(Log *log, Record record);
/* Fills a payload, given how many bytes its transaction has logged. */
void log_fill(void *payload, const void *from, size_t size, uint64_t logged);
static inline size_t record_span(uint32_t size) { return ((size_t)size + 7) & ~(size_t)7; }
static inline const void *record_payload(const Record *record) {
    return (const char *)record - record_span(record->size);
}

static inline LogCursor log_end(const Log *log) { return (LogCursor){log->newest, log->position}; }
/* The record before the cursor, or NULL once the cursor is back at `stop`. */
const Record *log_previous(LogCursor *cursor, uint64_t stop);

void log_drop_after(Log *log, uint64_t position);
void log_drop_before(Log *log, uint64_t position);
/* Frees the spare chunks that transactions like the recent ones, the last of `size` bytes, will not need. */
void log_trim(Log *log, size_t size);
size_t log_bytes(const Log *log);

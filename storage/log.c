#include "storage/log.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { CHUNK_BYTES = 64 * 1024, LEAST_SPARES = 4, APPETITE_DECAY = 16 };

typedef struct LogChunk {
    struct LogChunk *older, *newer;
    uint64_t start; /* the position of its first byte */
    _Alignas(64) char bytes[CHUNK_BYTES];
} LogChunk;

static void retire(Log *log, LogChunk *chunk) {
    *(chunk->older ? &chunk->older->newer : &log->oldest) = chunk->newer;
    *(chunk->newer ? &chunk->newer->older : &log->newest) = chunk->older;
    chunk->older = log->spares;
    log->spares = chunk;
    log->chunk_count--;
    log->spare_count++;
}

static LogChunk *take_spare(Log *log) {
    LogChunk *chunk = log->spares;
    log->spares = chunk->older;
    log->spare_count--;
    return chunk;
}

void log_fini(Log *log) {
    while (log->newest) retire(log, log->newest);
    while (log->spares) memory_free(log->memory, take_spare(log));
}

static bool add_chunk(Log *log) {
    LogChunk *chunk = log->spares ? take_spare(log) : memory_alloc(log->memory, sizeof *chunk);
    if (!chunk) return false;
    chunk->older = log->newest;
    chunk->newer = NULL;
    chunk->start = log->position;
    *(log->newest ? &log->newest->newer : &log->oldest) = chunk;
    log->newest = chunk;
    log->chunk_count++;
    return true;
}

void *log_add(Log *log, Record record) {
    size_t span = record_span(record.size), size = span + sizeof record;
    bool fits = log->newest && log->position - log->newest->start + size <= CHUNK_BYTES;
    if (!fits && !add_chunk(log)) return NULL;
    char *payload = log->newest->bytes + (log->position - log->newest->start);
    *(Record *)(payload + span) = record;
    log->position += size;
    return payload;
}

/* A log is rarely read, so a long one is written past the cache, which is left to the tables. */
void log_fill(void *payload, const void *from, size_t size, uint64_t logged) {
    enum { LINE = 64, LONG_LOG = 1 << 20 };
    char *to = payload;
    const char *next = from;
#ifdef __SSE2__
    size_t head = -(uintptr_t)to % LINE;
    if (logged >= LONG_LOG && size >= head + LINE) {
        __builtin_prefetch(to + 2 * size + sizeof(Record), 1); /* the line that the next record ends in */
        memcpy(to, next, head);
        size_t ahead = size; /* where the next record is likely to come from */
        for (to += head, next += head, size -= head; size >= LINE; to += LINE, next += LINE, size -= LINE) {
            __builtin_prefetch(next + ahead);
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                _mm_stream_si128((__m128i *)to + i, _mm_loadu_si128((const __m128i *)next + i));
        }
    }
#endif
    memmove(to, next, size);
}

const Record *log_previous(LogCursor *cursor, uint64_t stop) {
    if (cursor->position <= stop) return NULL;
    if (cursor->position == cursor->chunk->start) cursor->chunk = cursor->chunk->older;
    const Record *record =
        (const Record *)(cursor->chunk->bytes + (cursor->position - cursor->chunk->start)) - 1;
    cursor->position -= record_span(record->size) + sizeof *record;
    return record;
}

void log_drop_after(Log *log, uint64_t position) {
    while (log->newest && log->newest->start >= position) retire(log, log->newest);
    log->position = position;
}

void log_drop_before(Log *log, uint64_t position) {
    while (log->oldest && (log->oldest->newer ? log->oldest->newer->start : log->position) <= position)
        retire(log, log->oldest);
}

void log_trim(Log *log, size_t size) {
    log->appetite -= log->appetite / APPETITE_DECAY;
    if (size > log->appetite) log->appetite = size;
    while (log->spare_count > LEAST_SPARES + 2 * log->appetite / CHUNK_BYTES)
        memory_free(log->memory, take_spare(log));
}

size_t log_bytes(const Log *log) { return (log->chunk_count + log->spare_count) * sizeof(LogChunk); }

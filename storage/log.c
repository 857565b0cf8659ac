#include "storage/log.h"

#include "storage/base/poison.h"

#include <assert.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { CHUNK_BYTES = 64 * 1024, LEAST_SPARES = 4, APPETITE_DECAY = 16, LINE = 64 };

typedef struct LogChunk {
    struct LogChunk *older, *newer;
    uint64_t start; /* the position of its first byte */
    _Alignas(LINE) char bytes[CHUNK_BYTES];
} LogChunk;

static void retire(Log *log, LogChunk *chunk) {
    *(chunk->older ? &chunk->older->newer : &log->oldest) = chunk->newer;
    *(chunk->newer ? &chunk->newer->older : &log->newest) = chunk->older;
    poison(chunk->bytes, CHUNK_BYTES);
    chunk->older = log->spares;
    log->spares = chunk;
    log->chunk_count--;
    log->spare_count++;
}

static LogChunk *take_spare(Log *log) {
    LogChunk *chunk = log->spares;
    unpoison(chunk->bytes, CHUNK_BYTES);
    log->spares = chunk->older;
    log->spare_count--;
    return chunk;
}

void log_init(Log *log, Memory *memory) {
    *log = (Log){memory};
    pthread_mutex_init(&log->mutex, NULL);
}

void log_fini(Log *log) {
    pthread_mutex_destroy(&log->mutex);
    while (log->newest) retire(log, log->newest);
    while (log->spares) memory_free(log->memory, take_spare(log));
}

static void append(Log *log, LogChunk *chunk, uint64_t start) {
    chunk->older = log->newest;
    chunk->newer = NULL;
    chunk->start = start;
    *(log->newest ? &log->newest->newer : &log->oldest) = chunk;
    log->newest = chunk;
    log->chunk_count++;
}

static bool add_chunk(Log *log) {
    Log *trunk = log->trunk ? log->trunk : log;
    pthread_mutex_lock(&trunk->mutex);
    LogChunk *chunk = trunk->spares ? take_spare(trunk) : NULL;
    pthread_mutex_unlock(&trunk->mutex);
    if (!chunk && !(chunk = memory_alloc(log->memory, sizeof *chunk))) return false;
    append(log, chunk, log->position);
    return true;
}

void log_graft(Log *branch) {
    Log *trunk = branch->trunk;
    for (LogChunk *chunk = branch->oldest, *next; chunk; chunk = next) {
        next = chunk->newer;
        append(trunk, chunk, trunk->position + chunk->start);
    }
    trunk->position += branch->position;
}

Record *log_add(Log *log, uint32_t size) {
    size_t span = record_span(size), used = log->newest ? log->position - log->newest->start : CHUNK_BYTES;
    assert(span + sizeof(Record) <= CHUNK_BYTES);
    /* Stores that bypass the cache are fast only when they fill whole lines. */
    size_t gap = size >= LEAST_STREAMED ? -used % LINE : 0;
    if (used + gap + span + sizeof(Record) > CHUNK_BYTES) {
        if (!add_chunk(log)) return NULL;
        used = gap = 0;
    }
    Record *record = (Record *)(log->newest->bytes + used + gap + span);
    record->size = size;
    record->gap = (uint32_t)gap;
    log->position += gap + span + sizeof *record;
    return record;
}

#ifdef __x86_64__
/* The next record is likely to be of the same size, and its Record is written through the cache. */
static inline void fetch_next_record(char *payload, size_t size) {
    __builtin_prefetch(payload + 2 * size + LINE, 1);
}

void log_stream(void *payload, const void *from, size_t size) {
    char *to = payload;
    const char *old = from;
    fetch_next_record(to, size);
    size_t at = 0;
    for (; at + LINE <= size; at += LINE) {
        __builtin_prefetch(old + size + at);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            _mm_stream_si128((__m128i *)(to + at) + i, _mm_loadu_si128((const __m128i *)(old + at) + i));
    }
    memcpy(to + at, old + at, size - at);
}

/* The pieces would crowd the vectors that are being stored out of the first cache. */
enum { TO_SECOND_CACHE = 2 };

static const char *take_piece(Upcoming *upcoming, const char *otherwise) {
    return upcoming && upcoming->taken < upcoming->count ? upcoming->pieces[upcoming->taken++] : otherwise;
}

__attribute__((target("avx2"))) static void exchange(char *to, char *place, const char *values, size_t size,
                                                     Upcoming *upcoming) {
    const char *first = take_piece(upcoming, place + size), *second = take_piece(upcoming, first);
    for (size_t at = 0; at < size; at += LINE) {
        __builtin_prefetch(first + at, 0, TO_SECOND_CACHE);
        __builtin_prefetch(second + at, 0, TO_SECOND_CACHE);
        __m256i *line = (__m256i *)(place + at), old[2] = {line[0], line[1]};
        _mm256_stream_si256((__m256i *)(to + at), old[0]);
        _mm256_stream_si256((__m256i *)(to + at) + 1, old[1]);
        line[0] = _mm256_loadu_si256((const __m256i *)(values + at));
        line[1] = _mm256_loadu_si256((const __m256i *)(values + at) + 1);
    }
}
#else
void log_stream(void *payload, const void *from, size_t size) { memcpy(payload, from, size); }
#endif

void log_exchange(void *payload, void *place, const void *values, size_t size, Upcoming *upcoming) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        fetch_next_record(payload, size);
        for (size_t at = 0; at < size; at += PIECE_SIZE)
            exchange((char *)payload + at, (char *)place + at, (const char *)values + at,
                     size - at < PIECE_SIZE ? size - at : PIECE_SIZE, upcoming);
        return;
    }
#endif
    (void)upcoming;
    log_stream(payload, place, size);
    memcpy(place, values, size);
}

const Record *log_previous(LogCursor *cursor, uint64_t stop) {
    if (cursor->position <= stop) return NULL;
    if (cursor->position == cursor->chunk->start) cursor->chunk = cursor->chunk->older;
    const Record *record =
        (const Record *)(cursor->chunk->bytes + (cursor->position - cursor->chunk->start)) - 1;
    cursor->position -= record->gap + record_span(record->size) + sizeof *record;
    assert(cursor->position >= stop && cursor->position >= cursor->chunk->start);
    return record;
}

void log_drop_after(Log *log, uint64_t position) {
    assert(position <= log->position);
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

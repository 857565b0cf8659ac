#include "client/remote/feed.h"

#include "client/chars.h"
#include "engine/server/server.h"

#include <poll.h>
#include <string.h>

enum { HEADER_SIZE = 5, COLUMN_FACTS_SIZE = 18 };

#define START_TIMEOUT 5.0

bool feed_start(Link *link) {
    if (!link_open(link)) return false;
    PGresult *result = PQsendQuery(link->connection, FEED_COMMAND) ? link_receive(link, START_TIMEOUT) : NULL;
    bool has_started = PQresultStatus(result) == PGRES_COPY_BOTH;
    PQclear(result);
    return has_started || (link->connection && link_drop(link, "the server is too old for this program"));
}

static bool send_bytes(Link *link, const char *bytes, size_t length) {
    return link->connection &&
           ((PQputCopyData(link->connection, bytes, (int)length) > 0 && PQflush(link->connection) == 0) ||
            link_drop(link, LINK_LOST));
}

static bool add_string(Chars *request, const char *text) {
    return chars_append(request, text, strlen(text) + 1);
}

static bool add_int16(Chars *request, int number) {
    return chars_append(request, (char[]){(char)(number >> 8), (char)number}, 2);
}

static bool begin(Chars *request, char verb, int slot, const char *sql) {
    return chars_append(request, (char[]){verb, (char)slot}, 2) && add_string(request, sql);
}

static bool finish(Link *link, Chars *request, bool is_whole) {
    bool is_sent =
        is_whole ? send_bytes(link, request->bytes, request->length) : link_drop(link, "out of memory");
    chars_fini(request);
    return is_sent;
}

bool feed_watch(Link *link, int slot, const char *sql, int period, const Picture *picture) {
    Chars request = {0};
    return finish(link, &request,
                  begin(&request, 'W', slot, sql) && add_int16(&request, *sql ? period : 0) &&
                      add_int16(&request, picture ? picture->width : 0) &&
                      add_int16(&request, picture ? picture->height : 0));
}

bool feed_run(Link *link, int slot, bool is_quiet, const char *sql, int count,
              const char *const *parameters) {
    Chars request = {0};
    bool ok = begin(&request, is_quiet ? 'Q' : 'R', slot, sql) && add_int16(&request, count);
    for (int i = 0; ok && i < count; i++)
        ok = chars_append(&request, parameters[i] ? "\1" : "", 1) &&
             (!parameters[i] || add_string(&request, parameters[i]));
    return finish(link, &request, ok);
}

bool feed_receive(Link *link, double seconds, Parcel *parcel) {
    if (!link->connection) return false;
    char *bytes = NULL;
    int size = PQgetCopyData(link->connection, &bytes, true);
    if (!size && poll(&(struct pollfd){PQsocket(link->connection), POLLIN}, 1, (int)(1000 * seconds)) > 0)
        size = PQconsumeInput(link->connection) ? PQgetCopyData(link->connection, &bytes, true) : -2;
    if (size == -1) {
        PGresult *last_words = link_receive(link, START_TIMEOUT);
        const char *message = PQresultErrorField(last_words, PG_DIAG_MESSAGE_PRIMARY);
        link_drop(link, message ? message : LINK_LOST);
        PQclear(last_words);
    }
    if (size <= 0) return size == -2 && link_drop(link, LINK_LOST);
    bool ok = (parcel_open(parcel, bytes, (size_t)size) ||
               link_drop(link, "the server sent a malformed message")) &&
              (parcel->slot != FEED_END_OF_ROUND || send_bytes(link, "A", 1));
    if (!ok) parcel_fini(parcel);
    return ok;
}

static uint32_t number_at(const char *at, int size) {
    uint32_t number = 0;
    for (int i = 0; i < size; i++) number = number << 8 | (uint8_t)at[i];
    return number;
}

/* Where the message at `at` ends, or NULL if it does not fit. */
static char *end_of_message(char *at, const char *end) {
    size_t length = end - at >= HEADER_SIZE ? number_at(at + 1, 4) : 0;
    return length >= 4 && length < (size_t)(end - at) ? at + 1 + length : NULL;
}

/* The string at `*at`, which moves past it and `gap` more bytes; NULL if they do not fit. */
static const char *take_string(const char **at, const char *end, size_t gap) {
    const char *string = *at;
    size_t length = strnlen(string, (size_t)(end - string)) + 1 + gap;
    if (length > (size_t)(end - string)) return NULL;
    *at += length;
    return string;
}

static bool read_shape(Parcel *parcel, const char *at, const char *end) {
    if (end - at < 2 || number_at(at, 2) > FEED_MOST_COLUMNS) return false;
    parcel->column_count = (int)number_at(at, 2);
    at += 2;
    for (int i = 0; i < parcel->column_count; i++)
        if (!(parcel->names[i] = take_string(&at, end, COLUMN_FACTS_SIZE))) return false;
    return true;
}

static void read_error(Parcel *parcel, const char *at, const char *end) {
    parcel->error = parcel->state = "";
    for (const char *field; (field = take_string(&at, end, 0));) {
        if (*field == 'M') parcel->error = field + 1;
        if (*field == 'C') parcel->state = field + 1;
    }
}

bool parcel_open(Parcel *parcel, char *bytes, size_t size) {
    *parcel = (Parcel){size ? (uint8_t)*bytes : 0, size == 1, .bytes = bytes, bytes + 1, bytes + size};
    for (char *at = parcel->next, *end; at < parcel->end; at = end) {
        if (!(end = end_of_message(at, parcel->end))) return false;
        const char *body = at + HEADER_SIZE;
        if (*at == 'T' && !read_shape(parcel, body, end)) return false;
        if (*at == 'E') read_error(parcel, body, end);
        if (*at == 'P') parcel->delta = body, parcel->delta_size = (size_t)(end - body);
    }
    return size;
}

/* Each value moves back over its length, which leaves room for its NUL. */
static bool read_row(char *at, const char *end, int column_count, FeedRow *row) {
    *row = (FeedRow){0};
    if (end - at < 2 || number_at(at, 2) != (uint32_t)column_count) return false;
    at += 2;
    for (int i = 0; i < column_count; i++, at += 4) {
        if (end - at < 4) return false;
        size_t size = number_at(at, 4);
        if (size == UINT32_MAX) continue;
        if (size > (size_t)(end - at) - 4) return false;
        row->values[i] = memmove(at, at + 4, row->sizes[i] = size);
        *(at += size) = '\0';
    }
    return true;
}

bool parcel_next_row(Parcel *parcel, FeedRow *row) {
    for (char *at; (at = parcel->next) < parcel->end;) {
        parcel->next = end_of_message(at, parcel->end);
        if (*at == 'D') return read_row(at + HEADER_SIZE, parcel->next, parcel->column_count, row);
    }
    return false;
}

bool parcel_draw(const Parcel *parcel, Picture *picture, Picture *versions) {
    int width = picture->width, height = picture->height;
    if (versions->width != width || versions->height != height * COLONNADE_DELTA_VERSIONS) {
        if (!picture_resize(versions, width, height * COLONNADE_DELTA_VERSIONS)) return false;
        picture_clear(versions);
    }
    return colonnade_apply_delta(parcel->delta, parcel->delta_size, picture->bytes, versions->bytes, width,
                                 height);
}

void parcel_fini(Parcel *parcel) { PQfreemem(parcel->bytes); }

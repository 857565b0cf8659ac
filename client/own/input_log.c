#include "client/own/input_log.h"

#include "client/cli/flags.h"
#include "game/wad/file.h"
#include "game/wad/report.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADING                                                                                              \
    GAME_INPUT_LOG_MARK " 1 %d %d %d\n" /* the format's version, the players, the seed, the digest */

static size_t start_of(const InputLog *log, int tic) { return tic ? log->ends[tic - 1] : 0; }

bool input_log_append(InputLog *log, const Held held[GAME_MAX_PLAYERS], GameError *error) {
    size_t start = start_of(log, log->tic_count);
    if (start > FILE_SIZE_LIMIT / 2) return game_fail(error, "a recording can hold at most 512 MB");
    if (log->tic_count == log->capacity) {
        size_t *ends = realloc(log->ends, (2 * (size_t)log->capacity + 1024) * sizeof *ends);
        if (!ends) return game_fail_memory(error);
        log->ends = ends;
        log->capacity = 2 * log->capacity + 1024;
    }
    if (start < log->lines.length) chars_remove(&log->lines, start, log->lines.length - start);
    for (int player = 0; player < log->players; player++)
        if (!chars_append(&log->lines, held[player].line, strlen(held[player].line)) ||
            !chars_append(&log->lines, "\n", 1))
            return game_fail_memory(error);
    log->ends[log->tic_count++] = log->lines.length;
    return true;
}

/* Moves past a line. False if it has no end, or is too long. */
static bool take_line(const char **text, Held *held) {
    const char *end = strchr(*text, '\n');
    if (!end || (size_t)(end - *text) >= sizeof held->line) return false;
    snprintf(held->line, sizeof held->line, "%.*s", (int)strcspn(*text, "\r\n"), *text);
    *text = end + 1;
    return true;
}

void input_log_get(const InputLog *log, int tic, Held held[GAME_MAX_PLAYERS]) {
    assert(tic < log->tic_count);
    const char *text = log->lines.bytes + start_of(log, tic);
    for (int player = 0; player < log->players; player++) take_line(&text, &held[player]);
}

static bool decode_heading(InputLog *log, const char **text) {
    static const char start[] = GAME_INPUT_LOG_MARK " 1 ";
    Held heading;
    if (!take_line(text, &heading) || strncmp(heading.line, start, strlen(start)) != 0) return false;
    char *rest = heading.line + strlen(start);
    const char *players = strsep(&rest, " "), *seed = strsep(&rest, " ");
    return rest && parse_number(players, 1, GAME_MAX_PLAYERS, &log->players) &&
           parse_number(seed, 0, INT_MAX, &log->seed) && parse_number(rest, 0, INT_MAX, &log->digest);
}

static bool decode(InputLog *log, const char *path, const char *text, const char *end, GameError *error) {
    if (!decode_heading(log, &text))
        return game_fail(error, "\"%s\" is not a recording of a game of one's own", path);
    for (Held held[GAME_MAX_PLAYERS];;) {
        for (int player = 0; player < log->players; player++) {
            if (!memchr(text, '\n', end - text)) return true;
            const char *fields[HELD_FIELD_COUNT];
            bool is_line = take_line(&text, &held[player]);
            Held cut = is_line ? held[player] : (Held){0};
            if (!held_split(&cut, fields))
                return game_fail(error, "the recording \"%s\" is damaged at line %d", path,
                                 2 + log->tic_count * log->players + player);
        }
        if (!input_log_append(log, held, error)) return false;
    }
}

bool input_log_read(InputLog *log, const char *path, GameError *error) {
    *log = (InputLog){0};
    size_t size;
    char *text = (char *)file_read(path, &size, error);
    bool ok = text && decode(log, path, text, text + size, error);
    free(text);
    if (!ok) input_log_fini(log);
    return ok;
}

bool input_log_follow(InputLog *log, FILE *file) {
    if (!log->heading_size) {
        int size = fprintf(file, HEADING, log->players, log->seed, log->digest);
        if (size < 0) return false;
        log->heading_size = size;
    }
    size_t wanted = start_of(log, log->tic_count);
    off_t end = (off_t)(log->heading_size + wanted);
    bool ok = wanted < log->written ? !ftruncate(fileno(file), end) && !fseeko(file, end, SEEK_SET)
                                    : fwrite(chars_text(&log->lines) + log->written, 1, wanted - log->written,
                                             file) == wanted - log->written;
    log->written = wanted;
    return ok && !fflush(file);
}

void input_log_fini(InputLog *log) {
    chars_fini(&log->lines);
    free(log->ends);
    *log = (InputLog){0};
}

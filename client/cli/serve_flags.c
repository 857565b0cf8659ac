/* The flags are kept as settings of the role `owner`, which a LOAD FROM leaves alone. */
#include "client/cli/serve_flags.h"

#include "client/report.h"
#include "game/wad/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct StartFlag {
    const char *flag, *name;
    int64_t value;      /* 0 if it is not given */
    const char *column; /* of `game`, or with `is_rule` of match.rules; NULL if no table holds it */
    bool is_rule;
} StartFlag;

typedef struct Start {
    ColonnadeSession *session;
    const char *data;
    bool is_resumed;
} Start;

/* The first value of a query, or -1 if it has none. */
static bool ask(const Start *start, const char *sql, int64_t *value) {
    const ColonnadeResult *result = colonnade_execute(start->session, sql);
    if (!result) return report_session(start->session);
    *value = colonnade_row_count(result) && !colonnade_is_null(result, 0, 0) ? colonnade_integer(result, 0, 0)
                                                                             : -1;
    return true;
}

static bool refuse(const Start *start, const StartFlag *flag) {
    return report_error(stderr,
                        "\"%s\" goes on from where it stopped, and was not started with this %s\n"
                        "hint: Leave %s out, or give --data another file to start afresh.",
                        start->data, flag->flag, flag->flag);
}

/* A file that remembers nothing has only its present state to go by, which says nothing of its mods or its
 * first map. */
static bool apply(const Start *start, const StartFlag *flag) {
    char sql[256];
    int64_t before, now = -1;
    snprintf(sql, sizeof sql, "SELECT current_setting('started_with.%s', true)::BIGINT", flag->name);
    if (!ask(start, sql, &before)) return false;
    if (flag->value == before || (start->is_resumed && !flag->value)) return true;
    if (flag->is_rule && flag->value) {
        snprintf(sql, sizeof sql, "UPDATE match.rules SET %s = %lld", flag->column, (long long)flag->value);
        if (!ask(start, sql, &now)) return false;
    } else if (start->is_resumed && flag->column) {
        snprintf(sql, sizeof sql, "SELECT %s FROM game", flag->column);
        if (!ask(start, sql, &now)) return false;
        if (now != flag->value && (before >= 0 || strcmp(flag->name, "map") != 0)) return refuse(start, flag);
    } else if (start->is_resumed && before >= 0) {
        return refuse(start, flag);
    }
    snprintf(sql, sizeof sql, "ALTER ROLE owner SET started_with.%s = '%lld'", flag->name,
             (long long)flag->value);
    return !start->data || ask(start, sql, &now);
}

/* Of the files' contents, and never 0 unless there are none. */
static bool hash_files(Words paths, int64_t *digest) {
    uint64_t hash = 0;
    for (int i = 0; i < paths.count; i++) {
        GameError error;
        size_t size;
        uint8_t *bytes = file_read(paths.words[i], &size, &error);
        if (!bytes) return report_lines(stderr, error.text);
        for (size_t at = 0; at < size; at++) hash = (hash ^ bytes[at]) * 0x100000001B3u;
        free(bytes);
    }
    *digest = paths.count ? (int64_t)(hash >> 1 | 1) : 0;
    return true;
}

static bool apply_all(const Start *start, const Arguments *a, const GameOptions *level) {
    int64_t mods, patches;
    if (!hash_files(a->mods, &mods) || !hash_files(a->patches, &patches)) return false;
    GameOptions asked = level ? *level : (GameOptions){0};
    const StartFlag flags[] = {
        {"--mod", "mods", mods},
        {"-deh", "patches", patches},
        {a->warp.count ? "-warp" : "-episode", "map",
         a->warp.count || a->episode ? 100 * asked.episode + asked.map : 0, "100 * episode + map"},
        {"-skill", "skill", a->skill, "skill"},
        {a->altdeath ? "-altdeath" : "-deathmatch", "deathmatch", asked.deathmatch, "deathmatch"},
        {"-nomonsters", "no_monsters", a->no_monsters, "no_monsters"},
        {"-fast", "fast", a->fast, "fast_monsters"},
        {"-respawn", "respawn", a->respawn, "respawn_monsters"},
        {"--seats", "seats", a->seats, "seats", true},
        {"--frags", "frags", a->frag_limit, "frag_limit", true},
        {"-timer", "timer", a->minutes, "minutes", true},
    };
    for (size_t i = 0; i < (level ? sizeof flags / sizeof *flags : 1); i++)
        if (!apply(start, &flags[i])) return false;
    return true;
}

bool serve_flags_apply(Host *host, const Arguments *arguments, const GameOptions *level, bool is_resumed) {
    Start start = {colonnade_session_open_as(host->database, "owner"), arguments->data, is_resumed};
    bool ok = start.session ? apply_all(&start, arguments, level) : report_error(stderr, "out of memory");
    colonnade_session_close(start.session);
    return ok;
}

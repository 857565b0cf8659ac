#include "client/demos.h"

#include "client/report.h"
#include "game/wad/file.h"
#include "game/wad/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { DIGEST_LENGTH = 8 };

static Path with_ending(const char *name) {
    Path path;
    const char *ending = strrchr(name, '.');
    snprintf(path.text, sizeof path.text, "%s%s", name, ending && !strcasecmp(ending, ".lmp") ? "" : ".lmp");
    return path;
}

Path demos_locate(const char *name) {
    Path path = with_ending(name);
    if (access(path.text, F_OK)) snprintf(path.text, sizeof path.text, "%s", name);
    return path;
}

bool demos_read(HostDemo *demo, Host *host, const char *name, bool may_be_file, GameError *error) {
    *demo = (HostDemo){host};
    Path path = demos_locate(name);
    if (!host->game) return input_log_read(&demo->log, path.text, error);
    size_t size;
    const void *lump = game_lump(host->game, name, &size);
    if (may_be_file && (!lump || !access(path.text, F_OK))) return demo_read(&demo->doom, path.text, error);
    return demo_decode(&demo->doom, name, lump, size, error);
}

/* Mods */

/* Lines as in Demo.mods. Line ends do not count, so that a mod is the same on every system. */
static bool list_mods(Words mods, char *list, size_t size, GameError *error) {
    *list = '\0';
    for (int i = 0; i < mods.count; i++) {
        char *sql = file_read_script(mods.words[i], error);
        if (!sql) return false;
        uLong digest = 0;
        for (const char *at = sql; *at; at++)
            if (*at != '\r') digest = crc32(digest, (const Bytef *)at, 1);
        free(sql);
        const char *name = basename(mods.words[i]);
        size_t used = strlen(list);
        int length =
            snprintf(list + used, size - used, "%08lx %.*s\n", digest, (int)strcspn(name, "\n"), name);
        if (used + length + strlen("mod ") >= size)
            return game_fail(error, "a demo cannot name so many mods");
    }
    return true;
}

/* Whether a line of `list` has this text at that offset. */
static bool is_listed(const char *list, size_t offset, const char *text, size_t length) {
    for (const char *end; (end = strchr(list, '\n')); list = end + 1)
        if (!strncmp(list + offset, text, length)) return true;
    return false;
}

static bool check_mods(const Demo *demo, Words mods, GameError *error) {
    char given[sizeof demo->mods];
    if (*demo->mods && !list_mods(mods, given, sizeof given, error)) return false;
    for (const char *line = demo->mods, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (end - line <= DIGEST_LENGTH || is_listed(given, 0, line, DIGEST_LENGTH)) continue;
        const char *name = line + DIGEST_LENGTH + 1;
        int length = (int)(end - name);
        if (!is_listed(given, DIGEST_LENGTH + 1, name, length + 1))
            return game_fail(error, "the demo was recorded with the mod \"%.*s\"\nhint: Add it with --mod.",
                             length, name);
        report_warning("the mod \"%.*s\" has changed since the demo was recorded", length, name);
    }
    return true;
}

/* Playing */

bool demos_start(const HostDemo *demo, const Arguments *arguments, GameError *error) {
    Host *host = demo->host;
    if (!host->game) {
        if (demo->log.digest != own_digest(host->own))
            report_warning("the game has changed since the demo was recorded");
        return host_seat(host, demo->log.players, error);
    }
    GameOptions options = host_demo_options(&demo->doom, arguments);
    return check_mods(&demo->doom, arguments->mods, error) && game_start(host->game, &options, error);
}

int demos_length(const HostDemo *demo) {
    return demo->host->game ? demo->doom.tic_count : demo->log.tic_count;
}

bool demos_play_tic(const HostDemo *demo, int tic, GameError *error) {
    if (demo->host->game) return game_play_demo_tic(demo->host->game, &demo->doom, tic, error);
    Held held[GAME_MAX_PLAYERS];
    input_log_get(&demo->log, tic, held);
    return host_give(demo->host, held, demo->log.players, error) && host_step(demo->host, error);
}

/* Recording */

static bool fail_to_write(const HostDemo *demo, GameError *error) {
    return game_fail(error, "cannot write %s: %s", demo->path.text, strerror(errno));
}

bool demos_record(HostDemo *demo, Host *host, const GameOptions *options, const Arguments *arguments,
                  GameError *error) {
    *demo = (HostDemo){host, {.options = *options}, .path = with_ending(arguments->record)};
    Demo *doom = &demo->doom;
    if (!host->game) {
        demo->log = (InputLog){__builtin_popcount(options->players), host->seed, own_digest(host->own)};
    } else if (!game_describe_rules(host->game, &doom->options, error) ||
               !list_mods(arguments->mods, doom->mods, sizeof doom->mods, error)) {
        return false;
    }
    /* Boom's format has no long tics, and MBF21's has no others. */
    doom->has_long_tics = doom->options.complevel < COMPLEVEL_BOOM
                              ? arguments->long_tics
                              : doom->options.complevel == COMPLEVEL_MBF21;
    demo->recording = (Recording){folders_create_numbered(&demo->path), demo->path.text};
    if (!demo->recording.file) return fail_to_write(demo, error);
    fprintf(stderr, "Recording %s\n", demo->path.text);
    return host->game ? recording_begin(&demo->recording, doom, error) : demos_keep(demo, error);
}

/* Most demos hold turns coarsely, so what one rounds off is carried to the next tic. */
bool demos_append(HostDemo *demo, GameCommand commands[GAME_MAX_PLAYERS], const Held held[GAME_MAX_PLAYERS],
                  GameError *error) {
    if (!demo->host->game) return input_log_append(&demo->log, held, error);
    int16_t *carried = demo->carried_turns;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
        carried[player] = commands[player].turn += carried[player];
        if (demo->doom.options.players >> player & 1 &&
            !game_make_demo_command(demo->host->game, player, &commands[player], error))
            return false;
    }
    if (!demo_append(&demo->doom, commands, error)) return false;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) carried[player] -= commands[player].turn;
    return true;
}

void demos_drop_last_tic(HostDemo *demo) {
    int *count = demo->host->game ? &demo->doom.tic_count : &demo->log.tic_count;
    if (*count) --*count;
}

bool demos_keep(HostDemo *demo, GameError *error) {
    if (demo->host->game) return recording_follow(&demo->recording, &demo->doom, error);
    return input_log_follow(&demo->log, demo->recording.file) || fail_to_write(demo, error);
}

bool demos_close(HostDemo *demo, GameError *error) {
    bool is_kept = !demo->recording.file || folders_close_durably(demo->recording.file, demo->path.text) ||
                   fail_to_write(demo, error);
    demo_fini(&demo->doom);
    input_log_fini(&demo->log);
    *demo = (HostDemo){0};
    return is_kept;
}

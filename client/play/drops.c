#include "client/play/drops.h"

#include "client/cli/operands.h"
#include "client/demos.h"
#include "game/wad/report.h"

#include <stdlib.h>
#include <string.h>

static void withdraw(Drops *drops) {
    host_close(&drops->host);
    arguments_fini(&drops->arguments);
    drops->arguments = (Arguments){0};
}

static bool keep_paths(Drops *drops, const Chars *paths) {
    for (const char *path = paths->bytes; path < paths->bytes + paths->length; path += strlen(path) + 1) {
        char *copy = strdup(path);
        if (copy && words_add(&drops->paths, copy, "")) continue;
        free(copy);
        return false;
    }
    return true;
}

/* Much that is wrong with a file shows only when its first level starts. */
static bool try_start(Host *host, const Arguments *arguments, GameError *error) {
    GameOptions options;
    HostDemo demo;
    if (!arguments->playdemo)
        return !host->game ||
               (host_choose_level(host, arguments, &options) && game_start(host->game, &options, error));
    if (!demos_read(&demo, host, arguments->playdemo, true, error)) return false;
    bool starts = demos_start(&demo, arguments, error);
    demos_close(&demo, error);
    return starts;
}

bool drops_open(Drops *drops, const Arguments *playing, const Chars *paths, GameError *error) {
    withdraw(drops);
    int first = drops->paths.count;
    game_fail(error, "those files cannot be played together");
    bool ok = keep_paths(drops, paths) &&
              operands_replace(&drops->arguments, playing,
                               (Words){drops->paths.words + first, .count = drops->paths.count - first}) &&
              host_open(&drops->host, &drops->arguments) && try_start(&drops->host, &drops->arguments, error);
    if (*drops->host.failure.text) *error = drops->host.failure;
    if (!ok) withdraw(drops);
    return ok;
}

bool drops_accept(Drops *drops) { return drops->is_accepted = drops->host.database; }

bool drops_take(Drops *drops, Host *host, Arguments *arguments) {
    if (!drops->is_accepted) return false;
    host_close(host);
    arguments_fini(arguments);
    *host = drops->host, *arguments = drops->arguments;
    *drops = (Drops){.paths = drops->paths};
    if (host->game) game_warm(host->game);
    return true;
}

void drops_fini(Drops *drops) {
    withdraw(drops);
    for (int i = 0; i < drops->paths.count; i++) free((char *)drops->paths.words[i]);
    words_fini(&drops->paths);
}

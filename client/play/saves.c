/* The numbered saves: a folder for each IWAD or game, and in it a save and a description for each slot. */
#include "client/folders.h"
#include "client/play/tic_thread.h"

#include <ctype.h>
#include <unistd.h>
#include <zlib.h>

enum { LONGEST_DESCRIPTION = 256 };

static bool find_slot(TicThread *tics, int slot, const char *ending, Path *path) {
    const Host *host = tics->host;
    const char *source = host->game ? game_iwad_path(host->game) : own_path(host->own);
    char folder[NAME_MAX + 1];
    /* Many games are called game.sql, so the whole path tells them apart. */
    if (host->game)
        snprintf(folder, sizeof folder, "%s", basename(source));
    else
        snprintf(folder, sizeof folder, "%.200s-%08lx", basename(source),
                 crc32(0, (const Bytef *)source, strlen(source)));
    for (char *at = folder; *at; at++) *at = (char)tolower((unsigned char)*at);
    if (slot >= 0 && slot <= LAST_SAVE_SLOT &&
        folders_user_path(path, "saves/%s/%d.%s", folder, slot, ending))
        return true;
    snprintf(tics->error.text, sizeof tics->error.text, "error: there is no place for the save in slot %d",
             slot);
    return false;
}

static bool run_on_slot(TicThread *tics, bool (*run)(ColonnadeSession *, const char *), int slot) {
    Path path;
    return find_slot(tics, slot, "save", &path) &&
           (run(tics->host->session, path.text) || statement_fail(tics));
}

bool saves_exist(TicThread *tics, int slot) {
    Path path;
    return find_slot(tics, slot, "save", &path) && !access(path.text, F_OK);
}

bool saves_mirror(TicThread *tics) {
    bool is_mirrored = statement_run(tics, STATEMENT_CLEAR_SLOTS, "");
    for (int slot = 0; slot <= LAST_SAVE_SLOT && is_mirrored; slot++) {
        Path path;
        if (!saves_exist(tics, slot) || !find_slot(tics, slot, "txt", &path)) continue;
        Chars description = {0};
        chars_read_file(&description, path.text, LONGEST_DESCRIPTION);
        is_mirrored = statement_run(tics, STATEMENT_PUT_SLOT, "it", slot, chars_text(&description)) ||
                      statement_run(tics, STATEMENT_PUT_SLOT, "it", slot, "");
        chars_fini(&description);
    }
    return is_mirrored && statement_notify(tics, "slots", "");
}

bool saves_write(TicThread *tics, int slot, const char *description) {
    if (!run_on_slot(tics, colonnade_save, slot)) return false;
    Path path;
    if (find_slot(tics, slot, "txt", &path)) folders_replace_file(path.text, description);
    return saves_mirror(tics) && statement_notify(tics, "message", "game saved.");
}

bool saves_read(TicThread *tics, int slot) {
    if (!run_on_slot(tics, colonnade_load, slot)) return false;
    if (tics->host->game) game_warm(tics->host->game);
    return request_end_of_demo(tics) && host_seat(tics->host, tic_thread_player_count(tics), &tics->error) &&
           saves_mirror(tics) && request_game_screen(tics);
}

/* A run keeps one such save, and leaves those of earlier runs alone. */
void saves_rescue(TicThread *tics) {
    Path path = tics->rescue_path;
    if (!*path.text && !(folders_user_path(&path, "saves/fault.save") && folders_number(&path))) return;
    if (!colonnade_save(tics->host->session, path.text)) return;
    tics->rescue_path = path;
    fprintf(stderr, "hint: The last good world is kept. Look at it with: colonnade sql --open %s\n",
            path.text);
}

/* The numbered saves: a folder for each game or set of WADs, and in it a save and a description for each
 * slot. */
#include "client/folders.h"
#include "client/play/tic_thread.h"
#include "game/wad/report.h"

#include <ctype.h>
#include <unistd.h>
#include <zlib.h>

enum { LONGEST_DESCRIPTION = 256 };

static void append_folder(Path *path, const char *name) {
    size_t length = strlen(path->text);
    snprintf(path->text + length, sizeof path->text - length, "%s%s", name, *name ? "/" : "");
    for (char *at = path->text + length; *at; at++) *at = (char)tolower((unsigned char)*at);
}

void saves_locate(TicThread *tics) {
    const Host *host = tics->host;
    Path *folder = &tics->game_folder;
    if (tics->arguments->save_folder)
        snprintf(folder->text, sizeof folder->text, "%s/", tics->arguments->save_folder);
    else if (!folders_user_path(folder, "saves/"))
        snprintf(folder->text, sizeof folder->text, "saves/");
    const char *source = host->game ? game_iwad_path(host->game) : own_path(host->own);
    char name[NAME_MAX + 1], pwads[64] = "";
    /* Many games are called game.sql, so the whole path tells them apart. */
    if (host->game)
        snprintf(name, sizeof name, "%s", basename(source));
    else
        snprintf(name, sizeof name, "%.200s-%08lx", basename(source),
                 crc32(0, (const Bytef *)source, strlen(source)));
    append_folder(folder, name);
    if (host->game) game_name_pwads(host->game, pwads, sizeof pwads);
    tics->save_folder = *folder;
    append_folder(&tics->save_folder, pwads);
}

static Path slot_path(const Path *folder, int slot, const char *ending) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.4000s%d.%s", folder->text, slot, ending);
    return path;
}

/* The folder that has the slot's save, or NULL. Version 0.1.0 kept all saves in the IWAD's own. */
static const Path *find_slot(const TicThread *tics, int slot) {
    if (!access(slot_path(&tics->save_folder, slot, "save").text, F_OK)) return &tics->save_folder;
    Path old = slot_path(&tics->game_folder, slot, "save");
    return tics->host->game && !access(old.text, F_OK) &&
                   game_suits_save(tics->host->game, old.text, &(GameError){0})
               ? &tics->game_folder
               : NULL;
}

bool saves_mirror(TicThread *tics) {
    bool is_mirrored = statement_run(tics, STATEMENT_CLEAR_SLOTS, "");
    for (int slot = 0; slot <= LAST_SAVE_SLOT && is_mirrored; slot++) {
        const Path *folder = find_slot(tics, slot);
        if (!folder) continue;
        Chars description = {0};
        chars_read_file(&description, slot_path(folder, slot, "txt").text, LONGEST_DESCRIPTION);
        is_mirrored = statement_run(tics, STATEMENT_PUT_SLOT, "it", slot, chars_text(&description)) ||
                      statement_run(tics, STATEMENT_PUT_SLOT, "it", slot, "");
        chars_fini(&description);
    }
    return is_mirrored && statement_notify(tics, "slots", "");
}

static bool tell_of_slot(TicThread *tics, int slot) {
    char number[16];
    snprintf(number, sizeof number, "%d", slot);
    return statement_notify(tics, "last_save", number);
}

bool saves_write(TicThread *tics, int slot, const char *description) {
    if (slot < 0 || slot > LAST_SAVE_SLOT)
        return game_fail(&tics->error, "slots are numbered from 0 to %d", LAST_SAVE_SLOT);
    Path path = slot_path(&tics->save_folder, slot, "save");
    folders_make_parents(path);
    if (!colonnade_save(tics->host->session, path.text)) return statement_fail(tics);
    folders_replace_file(slot_path(&tics->save_folder, slot, "txt").text, description);
    return saves_mirror(tics) && tell_of_slot(tics, slot) && statement_notify(tics, "message", "Game saved.");
}

bool saves_read(TicThread *tics, int slot) {
    Host *host = tics->host;
    const Path *folder = find_slot(tics, slot);
    if (!folder) return game_fail(&tics->error, "there is no such save yet");
    Path path = slot_path(folder, slot, "save");
    if (host->game && !game_suits_save(host->game, path.text, &tics->error)) return false;
    if (!colonnade_load(host->session, path.text)) return statement_fail(tics);
    if (host->game) game_warm(host->game);
    /* What was still to be done when it was saved, such as to quit, has been done since. */
    return statement_run(tics, STATEMENT_CLEAR_REQUESTS, "") && request_end_of_demo(tics) &&
           host_seat(host, tic_thread_player_count(tics), &tics->error) && saves_mirror(tics) &&
           bindings_mirror(tics) && request_game_screen(tics) && tell_of_slot(tics, slot);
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

/* The numbered saves of the menu: one folder for each IWAD, and in it a save and a description for each slot.
 */
#include "client/folders.h"
#include "client/window/director.h"

#include <ctype.h>
#include <unistd.h>

enum { LONGEST_DESCRIPTION = 256 };

static bool find_slot(Director *director, int slot, const char *ending, Path *path) {
    char iwad[NAME_MAX + 1];
    snprintf(iwad, sizeof iwad, "%s", basename(game_iwad_path(director->host->game)));
    for (char *at = iwad; *at; at++) *at = (char)tolower((unsigned char)*at);
    if (slot >= 0 && slot <= LAST_SAVE_SLOT && folders_user_path(path, "saves/%s/%d.%s", iwad, slot, ending))
        return true;
    snprintf(director->error.text, sizeof director->error.text,
             "error: there is no place for the save in slot %d", slot);
    return false;
}

static bool run_on_slot(Director *director, bool (*run)(ColonnadeSession *, const char *), int slot) {
    Path path;
    return find_slot(director, slot, "save", &path) &&
           (run(director->host->session, path.text) || errand_fail(director));
}

bool saves_mirror(Director *director) {
    bool is_mirrored = errand_run(director, ERRAND_CLEAR_SLOTS, "");
    for (int slot = 0; slot <= LAST_SAVE_SLOT && is_mirrored; slot++) {
        Path path;
        if (!find_slot(director, slot, "save", &path) || access(path.text, F_OK) ||
            !find_slot(director, slot, "txt", &path))
            continue;
        Chars description = {0};
        chars_read_file(&description, path.text, LONGEST_DESCRIPTION);
        is_mirrored = errand_run(director, ERRAND_PUT_SLOT, "it", slot, chars_text(&description)) ||
                      errand_run(director, ERRAND_PUT_SLOT, "it", slot, "");
        chars_fini(&description);
    }
    return is_mirrored;
}

bool saves_write(Director *director, int slot, const char *description) {
    if (!run_on_slot(director, colonnade_save, slot)) return false;
    Path path;
    if (find_slot(director, slot, "txt", &path)) folders_replace_file(path.text, description);
    return saves_mirror(director) && errand_run(director, ERRAND_SAY, "t", "game saved.");
}

bool saves_read(Director *director, int slot) {
    if (!run_on_slot(director, colonnade_load, slot)) return false;
    game_warm(director->host->game);
    return request_end_of_demo(director) && saves_mirror(director) && request_game_screen(director);
}

/* A run keeps one such save, and leaves those of earlier runs alone. */
void saves_rescue(Director *director) {
    Path path = director->rescue_path;
    if (!*path.text && !(folders_user_path(&path, "saves/fault.save") && folders_number(&path))) return;
    if (!colonnade_save(director->host->session, path.text)) return;
    director->rescue_path = path;
    fprintf(stderr, "hint: The last good world is kept. Look at it with: colonnade sql --open %s\n",
            path.text);
}

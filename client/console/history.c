#include "client/console/history.h"

#include "client/folders.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { HISTORY_LENGTH = 1000 };

#define HISTORY_FILE "history"

static bool write_entries(FILE *file, const void *entries) {
    HistEvent event;
    return history((History *)entries, &event, H_SAVE_FP, file) >= 0;
}

/* The file only grows while a console is open, and is cut back here. */
History *history_open(void) {
    History *entries = history_init();
    if (!entries) return NULL;
    HistEvent event;
    history(entries, &event, H_SETSIZE, HISTORY_LENGTH);
    history(entries, &event, H_SETUNIQUE, 1);
    Path path;
    if (folders_user_path(&path, HISTORY_FILE) &&
        history(entries, &event, H_LOAD, path.text) > 2 * HISTORY_LENGTH)
        folders_replace(path.text, write_entries, entries);
    return entries;
}

void history_close(History *entries) {
    if (entries) history_end(entries);
}

/* Appending keeps what other consoles have added, and a kill cannot leave the file empty. */
static void append_entry(const char *path, const char *text) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (descriptor < 0) return;
    FILE *file = fdopen(descriptor, "a");
    if (!file) {
        close(descriptor);
        return;
    }
    History *entry = history_init();
    HistEvent event;
    /* libedit writes its heading only at the start of a file. */
    if (entry && !fseek(file, 0, SEEK_END) && history(entry, &event, H_SETSIZE, 1) >= 0 &&
        history(entry, &event, H_ENTER, text) >= 0)
        write_entries(file, entry);
    history_close(entry);
    fclose(file);
}

void history_remember(History *entries, const char *text) {
    if (!entries || !text[strspn(text, " \t\n")]) return;
    HistEvent event;
    Path path;
    if (history(entries, &event, H_ENTER, text) > 0 && folders_user_path(&path, HISTORY_FILE))
        append_entry(path.text, text);
}

const char *history_recall(History *entries, int age) {
    HistEvent event;
    for (int i = 0; i < age; i++)
        if (!entries || history(entries, &event, i ? H_NEXT : H_FIRST) < 0) return NULL;
    return age > 0 ? event.str : NULL;
}

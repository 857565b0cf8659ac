#include "client/console/history.h"

#include "client/folders.h"

#include <string.h>

enum { HISTORY_LENGTH = 1000 };

#define HISTORY_FILE "history"

History *history_open(void) {
    History *entries = history_init();
    if (!entries) return NULL;
    HistEvent event;
    history(entries, &event, H_SETSIZE, HISTORY_LENGTH);
    history(entries, &event, H_SETUNIQUE, 1);
    Path path;
    if (folders_user_path(&path, HISTORY_FILE)) history(entries, &event, H_LOAD, path.text);
    return entries;
}

void history_close(History *entries) {
    if (entries) history_end(entries);
}

void history_remember(History *entries, const char *text) {
    if (!entries || !text[strspn(text, " \t\n")]) return;
    HistEvent event;
    history(entries, &event, H_ENTER, text);
    Path path;
    if (folders_user_path(&path, HISTORY_FILE)) history(entries, &event, H_SAVE, path.text);
}

const char *history_recall(History *entries, int age) {
    HistEvent event;
    for (int i = 0; i < age; i++)
        if (!entries || history(entries, &event, i ? H_NEXT : H_FIRST) < 0) return NULL;
    return age > 0 ? event.str : NULL;
}

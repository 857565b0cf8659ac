#include "client/folders.h"

#include <SDL.h>
#include <stdio.h>
#include <sys/stat.h>

bool folders_user_path(Path *path, const char *format, ...) {
    char *folder = SDL_GetPrefPath("", "colonnade");
    if (!folder) return false;
    size_t length = snprintf(path->text, sizeof path->text, "%s", folder);
    SDL_free(folder);
    if (length >= sizeof path->text) return false;
    va_list values;
    va_start(values, format);
    size_t added = vsnprintf(path->text + length, sizeof path->text - length, format, values);
    va_end(values);
    for (char *slash = path->text + length; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path->text, 0777);
    }
    return length + added < sizeof path->text;
}

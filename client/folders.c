#include "client/folders.h"

#include <SDL.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    bool is_written = file && fputs(text, file) >= 0;
    return file && !fclose(file) && is_written;
}

bool folders_replace_file(const char *path, const char *text) {
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) return write_file(path, text);
    Path target;
    char draft[sizeof target.text + 32];
    if (realpath(path, target.text)) path = target.text;
    snprintf(draft, sizeof draft, "%s.%d.new", path, (int)getpid());
    if (write_file(draft, text) && !rename(draft, path)) return true;
    int cause = errno;
    remove(draft);
    errno = cause;
    return false;
}

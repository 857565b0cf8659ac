#include "client/folders.h"

#include <SDL.h>
#include <errno.h>
#include <ftw.h>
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

bool folders_make_scratch(Path *path) {
    const char *parent = getenv("TMPDIR");
    snprintf(path->text, sizeof path->text, "%s/colonnade-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    return mkdtemp(path->text);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void folders_remove(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

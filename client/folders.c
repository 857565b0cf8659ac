#include "client/folders.h"

#include "storage/base/files.h"

#include <SDL.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

void folders_make_parents(Path path) {
    for (char *slash = path.text; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path.text, 0777);
    }
}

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
    folders_make_parents(*path);
    return length + added < sizeof path->text;
}

bool folders_close_durably(FILE *file, const char *path) {
    bool is_synced = !fflush(file) && !fsync(fileno(file));
    return !fclose(file) && is_synced && file_sync_folder(path);
}

bool folders_replace(const char *path, bool (*fill)(FILE *file, const void *contents), const void *contents) {
    struct stat status;
    /* A device or a pipe, such as /dev/stdout, cannot be replaced, so it is written to. */
    if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
        FILE *device = fopen(path, "w");
        bool is_filled = device && fill(device, contents);
        return device && !fclose(device) && is_filled;
    }
    Replacement replacement;
    Error error;
    if (!replacement_open(&replacement, path, 0666, &error)) return false;
    if (fill(replacement.stream, contents)) return replacement_commit(&replacement, &error);
    replacement_abandon(&replacement);
    return false;
}

static bool fill_with_text(FILE *file, const void *text) { return fputs(text, file) >= 0; }

bool folders_replace_file(const char *path, const char *text) {
    return folders_replace(path, fill_with_text, text);
}

bool folders_number(Path *path) {
    Path first = *path;
    const char *ending = strrchr(first.text, '.');
    struct stat status;
    for (int number = 2; !lstat(path->text, &status); number++) {
        int length = snprintf(path->text, sizeof path->text, "%.*s-%d%s", (int)(ending - first.text),
                              first.text, number, ending);
        errno = ENAMETOOLONG;
        if (length >= (int)sizeof path->text) return false;
    }
    return errno == ENOENT;
}

FILE *folders_create_numbered(Path *path) {
    for (Path first = *path; folders_number(path); *path = first) {
        FILE *file = fopen(path->text, "wbxe");
        if (file || errno != EEXIST) return file;
    }
    return NULL;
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

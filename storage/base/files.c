#include "storage/base/files.h"

#include "storage/base/machine.h"
#include "storage/base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAMES_TRIED = 100 };

bool file_fail(Error *error, const char *action, const char *path) {
    SqlState state = errno == ENOENT                                        ? STATE_UNDEFINED_FILE
                     : errno == EACCES                                      ? STATE_INSUFFICIENT_PRIVILEGE
                     : errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? STATE_DISK_FULL
                                                                            : STATE_IO_ERROR;
    return error_set(error, state, "could not %s \"%s\": %m", action, path);
}

bool file_write_at(int descriptor, const void *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

size_t file_read_start(const char *path, void *bytes, size_t size) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t count = file < 0 ? 0 : pread(file, bytes, size, 0);
    if (file >= 0) close(file);
    return count > 0 ? (size_t)count : 0;
}

static bool has_changed(FILE *stream, const struct stat *before) {
    struct stat now;
    return S_ISREG(before->st_mode) && fstat(fileno(stream), &now) == 0 &&
           (now.st_size != before->st_size || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

/* Gives 0 or an errno; the caller frees `*bytes` either way. The file's size is only a first guess, since a
 * pipe has none. Each round asks for more than is expected, so a short read marks the end. */
static int read_stream(FILE *stream, size_t limit, char **bytes, size_t *size) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0) return errno;
    if ((size_t)status.st_size > limit) return EFBIG;
    *size = 0;
    for (size_t capacity = (size_t)status.st_size + 1; *size <= limit; capacity = 2 * capacity + BUFSIZ) {
        if (capacity > limit) capacity = limit + 1;
        char *grown = realloc(*bytes, capacity);
        if (!grown) return ENOMEM;
        *bytes = grown;
        machine_prefer_huge_pages(grown, capacity);
        *size += fread(grown + *size, 1, capacity - *size, stream);
        if (ferror(stream)) return errno;
        if (has_changed(stream, &status)) return ETXTBSY;
        if (*size == capacity) continue;
        grown[*size] = '\0';
        return 0;
    }
    return EFBIG;
}

void *file_read_whole(const char *path, size_t limit, size_t *size) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) return NULL;
    char *bytes = NULL;
    int cause = read_stream(stream, limit, &bytes, size);
    fclose(stream);
    if (!cause) return bytes;
    free(bytes);
    errno = cause;
    return NULL;
}

char *file_read_text(const char *path, size_t limit) {
    size_t size;
    char *text = file_read_whole(path, limit, &size);
    if (!text) return NULL;
    size_t mark = utf8_mark_length(text);
    if (strlen(text) == size) return memmove(text, text + mark, size - mark + 1);
    free(text);
    errno = EILSEQ;
    return NULL;
}

bool file_resolve(const char *path, char resolved[PATH_MAX], Error *error) {
    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || snprintf(resolved, PATH_MAX, "%s", path) >= PATH_MAX)
        return file_fail(error, "write", path);
    for (int depth = 0; depth < MOST_LINKS; depth++) {
        char link[PATH_MAX];
        ssize_t length = readlink(resolved, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
        const char *slash = *link == '/' ? NULL : strrchr(resolved, '/');
        size_t folder = slash ? (size_t)(slash - resolved) + 1 : 0;
        if (folder + (size_t)length >= PATH_MAX) break;
        memcpy(resolved + folder, link, (size_t)length + 1);
    }
    errno = ELOOP;
    return file_fail(error, "write", path);
}

/* Gives the descriptor, or -1 with errno, which is EWOULDBLOCK if the lock is taken. */
static int try_lock(const char *resolved, int flags, int operation) {
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s.lock", resolved);
    int lock = open(name, flags | O_CLOEXEC | O_NONBLOCK, 0600);
    if (lock < 0 || flock(lock, operation | LOCK_NB) == 0) return lock;
    int cause = errno;
    close(lock);
    errno = cause;
    return -1;
}

static bool fail_locked(Error *error, const char *path) {
    return error_set(error, STATE_OBJECT_IN_USE, "another server is using \"%s\"", path);
}

int file_lock(const char *path, Error *error) {
    char resolved[PATH_MAX];
    if (!file_resolve(path, resolved, error)) return -1;
    int lock = try_lock(resolved, O_RDWR | O_CREAT, LOCK_EX);
    if (lock < 0 && errno == EWOULDBLOCK)
        fail_locked(error, path);
    else if (lock < 0)
        file_fail(error, "write beside", path);
    return lock;
}

bool file_require_unlocked(const char *path, Error *error) {
    char resolved[PATH_MAX];
    if (!file_resolve(path, resolved, error)) return false;
    int lock = try_lock(resolved, O_RDONLY, LOCK_SH);
    if (lock >= 0) close(lock);
    return lock >= 0 || errno != EWOULDBLOCK ||
           error_set(error, STATE_OBJECT_IN_USE, "\"%s\" is the data file of a running server", path);
}

/* mkstemp would ignore the umask. */
static int create_beside(Replacement *replacement, mode_t mode) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int file = -1;
    errno = EEXIST;
    for (long i = 0; file < 0 && errno == EEXIST && i < MOST_NAMES_TRIED; i++) {
        snprintf(replacement->temporary, sizeof replacement->temporary, "%s.%06lx", replacement->target,
                 (now.tv_nsec + i) & 0xFFFFFF);
        file = open(replacement->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
    return file;
}

bool replacement_open(Replacement *replacement, const char *path, mode_t mode, Error *error) {
    struct stat old;
    if (!file_resolve(path, replacement->target, error)) return false;
    bool exists = stat(replacement->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return error_set(error, STATE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    int file = exists && access(replacement->target, W_OK) != 0 ? -1 : create_beside(replacement, mode);
    if (file < 0) return file_fail(error, "write", path);
    if (exists) fchmod(file, old.st_mode & mode);
    replacement->stream = fdopen(file, "wb");
    if (replacement->stream) return true;
    close(file);
    unlink(replacement->temporary);
    return error_out_of_memory(error);
}

void replacement_abandon(Replacement *replacement) {
    fclose(replacement->stream);
    unlink(replacement->temporary);
}

bool file_sync_folder(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return true;
    bool ok = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return ok;
}

bool replacement_commit(Replacement *replacement, Error *error) {
    FILE *stream = replacement->stream;
    if (fflush(stream) != 0 || ferror(stream) || fsync(fileno(stream)) != 0 ||
        rename(replacement->temporary, replacement->target) != 0) {
        file_fail(error, "write", replacement->target);
        replacement_abandon(replacement);
        return false;
    }
    fclose(stream);
    return file_sync_folder(replacement->target) || file_fail(error, "sync", replacement->target);
}

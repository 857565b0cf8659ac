/* Reading whole files, locking them, and writing those that must never be seen half written. */
#pragma once

#include "storage/base/error.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

/* Sets the error from errno, and returns false. `action` completes "could not ...". */
bool file_fail(Error *error, const char *action, const char *path);
/* Writes all the bytes. False with errno. */
bool file_write_at(int descriptor, const void *bytes, size_t size, off_t offset);
/* Reads the first bytes of a regular file, and returns how many there were. 0 if it cannot. */
size_t file_read_start(const char *path, void *bytes, size_t size);
/* All of a file or pipe with a NUL after it, for the caller to free(). NULL with errno, which is EFBIG past
 * `limit` bytes and ETXTBSY if the file changed while it was read. */
void *file_read_whole(const char *path, size_t limit, size_t *size);
/* The same for text, less any byte order mark. errno is EILSEQ if it holds a NUL. */
char *file_read_text(const char *path, size_t limit);
/* Where a write to `path` would go: symbolic links are followed, even to a file that is not there yet. */
bool file_resolve(const char *path, char resolved[PATH_MAX], Error *error);
/* Locks the name of a file, by way of NAME.lock beside it, for as long as the returned descriptor is open.
 * -1 with an error. */
int file_lock(const char *path, Error *error);
/* Fails while someone holds that lock. */
bool file_require_unlocked(const char *path, Error *error);

/* A file's name lasts only once its folder is synced. True also if the folder cannot be read, or its file
 * system has no such sync, since that leaves nothing more to do. */
bool file_sync_folder(const char *path);

/* New contents for a file. They are written beside it, and take its name once they are on the disk. */
typedef struct Replacement {
    FILE *stream;
    char target[PATH_MAX], temporary[PATH_MAX + 8];
} Replacement;

/* A file that exists keeps its permissions, as far as `mode` allows them. */
bool replacement_open(Replacement *replacement, const char *path, mode_t mode, Error *error);
/* Ends it either way. After a failure the old file is still there, unless only the last sync has failed. */
bool replacement_commit(Replacement *replacement, Error *error);
void replacement_abandon(Replacement *replacement);

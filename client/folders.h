/* Where a user's settings, history and saves are kept. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

void folders_make_parents(Path path);
/* A path under the user's folder for Colonnade, with the folders on the way made. False if there is none. */
bool folders_user_path(Path *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* When these fail, errno says why. */

/* Writes a file whole and to the disk, or leaves the old one. A link is followed, and permissions are kept.
 */
bool folders_replace(const char *path, bool (*fill)(FILE *file, const void *contents), const void *contents);
bool folders_replace_file(const char *path, const char *text);
/* Closes `file` in any case. True if its contents and its name, `path`, have reached the disk. */
bool folders_close_durably(FILE *file, const char *path);
/* If `path` is taken, makes it the first that is free: after a.lmp come a-2.lmp and a-3.lmp. It has an
 * ending. */
bool folders_number(Path *path);
/* The same, and creates that file, which no other process can have done. */
FILE *folders_create_numbered(Path *path);

/* A new temporary folder, which the caller removes with all that is in it. */
bool folders_make_scratch(Path *path);
void folders_remove(const char *path);

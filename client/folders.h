/* Where a user's settings, history and saves are kept. */
#pragma once

#include <limits.h>
#include <stdbool.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* A path under the user's folder for Colonnade, with the folders on the way made. False if there is none. */
bool folders_user_path(Path *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Writes a small file whole, or leaves the old one; then errno says why. A link is followed. */
bool folders_replace_file(const char *path, const char *text);

/* A new temporary folder, which the caller removes with all that is in it. */
bool folders_make_scratch(Path *path);
void folders_remove(const char *path);

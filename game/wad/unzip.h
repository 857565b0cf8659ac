/* Takes the WADs and DeHackEd patches out of a zip archive, in memory. */
#pragma once

#include "game/wad/file.h"

typedef struct ZipMember {
    char name[128]; /* the start of it, for messages */
    bool is_patch;
    uint8_t *data;
    size_t size;
} ZipMember;

typedef struct ZipContents {
    ZipMember *members; /* the WADs and then the patches, each in the order of their names */
    int count;
} ZipContents;

static inline bool is_zip(Bytes bytes) {
    return bytes_start_with(bytes, "PK\3\4") || bytes_start_with(bytes, "PK\5\6");
}

/* It fails if there are none. Call zip_contents_fini either way. */
bool unzip(ZipContents *contents, Bytes zip, const char *path, GameError *error);
void zip_contents_fini(ZipContents *contents);

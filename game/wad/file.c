#include "game/wad/file.h"

#include "game/wad/report.h"
#include "storage/base/files.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

static void fail_to_read(const char *path, GameError *error) {
    game_fail(error, "cannot read \"%s\": %s", path,
              errno == EFBIG     ? "it is over 1 GB"
              : errno == ETXTBSY ? "it is being written"
                                 : strerror(errno));
}

uint8_t *file_read(const char *path, size_t *size, GameError *error) {
    uint8_t *data = file_read_whole(path, FILE_SIZE_LIMIT, size);
    if (!data) fail_to_read(path, error);
    return data;
}

bool file_has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, ending) == 0;
}

bool file_is_patch(const char *path) { return file_has_ending(path, "deh") || file_has_ending(path, "bex"); }

bool bytes_start_with(Bytes bytes, const char *prefix) {
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

char *file_read_script(const char *path, GameError *error) {
    char *sql = file_read_text(path, FILE_SIZE_LIMIT);
    if (!sql && errno == EILSEQ)
        game_fail(error, "the script \"%s\" is not text in UTF-8", path);
    else if (!sql)
        fail_to_read(path, error);
    return sql;
}

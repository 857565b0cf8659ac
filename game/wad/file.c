#include "game/wad/file.h"

#include "game/wad/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_changed(FILE *stream, const struct stat *before) {
    struct stat now;
    return S_ISREG(before->st_mode) && fstat(fileno(stream), &now) == 0 &&
           (now.st_size != before->st_size || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

/* The size is only a first guess, since a pipe has none. */
static uint8_t *read_stream(FILE *stream, size_t *size) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0) return NULL;
    uint8_t *data = NULL;
    *size = 0;
    for (size_t capacity = (size_t)status.st_size + 1;; capacity = 2 * capacity + 4096) {
        if (status.st_size > FILE_SIZE_LIMIT || *size > FILE_SIZE_LIMIT) {
            errno = EFBIG;
            break;
        }
        if (capacity > FILE_SIZE_LIMIT) capacity = FILE_SIZE_LIMIT + 1;
        uint8_t *grown = realloc(data, capacity);
        if (!grown) break;
        data = grown;
        *size += fread(data + *size, 1, capacity - *size, stream);
        if (ferror(stream)) break;
        if (has_changed(stream, &status)) {
            errno = ETXTBSY;
            break;
        }
        if (*size < capacity) {
            data[*size] = '\0';
            return data;
        }
    }
    free(data);
    return NULL;
}

uint8_t *file_read(const char *path, size_t *size, GameError *error) {
    FILE *stream = fopen(path, "rb");
    uint8_t *data = stream ? read_stream(stream, size) : NULL;
    if (!data)
        game_fail(error, "cannot read \"%s\": %s", path,
                  errno == EFBIG     ? "it is over 1 GB"
                  : errno == ETXTBSY ? "it is being written"
                                     : strerror(errno));
    if (stream) fclose(stream);
    return data;
}

bool bytes_start_with(Bytes bytes, const char *prefix) {
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

char *file_read_script(const char *path, GameError *error) {
    size_t size;
    char *sql = (char *)file_read(path, &size, error);
    if (!sql) return NULL;
    size_t mark = bytes_start_with((Bytes){(uint8_t *)sql, size}, "\xEF\xBB\xBF") ? 3 : 0;
    if (strlen(sql) == size) return memmove(sql, sql + mark, size - mark + 1);
    game_fail(error, "the script \"%s\" is not text in UTF-8", path);
    free(sql);
    return NULL;
}

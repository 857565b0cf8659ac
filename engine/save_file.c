/* A save on disk: a header with a checksum, then the body. It takes its name only when it is complete. */
#include "engine/save.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC                                                                                                \
    "\x89"                                                                                                   \
    "COLSAVE"

/* Numbers are little-endian. */
typedef struct Header {
    char magic[sizeof MAGIC - 1];
    uint32_t version, checksum;
    uint64_t body_size;
} Header;

/* The CRC-32 of zlib and PNG, four bytes at a time. */
static uint32_t checksum_of(SaveBytes body) {
    uint32_t tables[4][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 1; bit <= 32; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            if (bit % 8 == 0) tables[bit / 8 - 1][byte] = crc;
        }
    }
    uint32_t crc = UINT32_MAX, word;
    size_t i = 0;
    for (; i + sizeof word <= body.size; i += sizeof word) {
        memcpy(&word, body.bytes + i, sizeof word);
        word = le32toh(word) ^ crc;
        crc = tables[3][word & 255] ^ tables[2][word >> 8 & 255] ^ tables[1][word >> 16 & 255] ^
              tables[0][word >> 24];
    }
    for (; i < body.size; i++) crc = crc >> 8 ^ tables[0][(crc ^ body.bytes[i]) & 255];
    return ~crc;
}

static bool fail_system(Error *error, const char *action, const char *path) {
    const char *state = errno == ENOENT   ? "58P01"
                        : errno == EACCES ? "42501"
                        : errno == ENOSPC ? "53100"
                                          : "58030";
    return error_set(error, state, "could not %s \"%s\": %m", action, path);
}

static bool fail_kind(Error *error, const char *path) {
    return error_set(error, "42809", "\"%s\" is not a regular file", path);
}

static bool write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

/* Makes a rename last. Some file systems cannot, and the save is whole either way. */
static void sync_folder_of(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

bool save_file_write(const char *path, SaveBytes body, Error *error) {
    char resolved[PATH_MAX], temporary[PATH_MAX + 16];
    const char *target = realpath(path, resolved) ? resolved : path;
    struct stat status;
    if (stat(target, &status) == 0 && !S_ISREG(status.st_mode)) return fail_kind(error, path);
    if (!*path || strlen(target) >= PATH_MAX) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return fail_system(error, "write", path);
    }
    snprintf(temporary, sizeof temporary, "%s.XXXXXX", target);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0) return fail_system(error, "write", path);

    Header header = {MAGIC, htole32(SAVE_VERSION), htole32(checksum_of(body)), htole64(body.size)};
    bool ok = write_all(file, &header, sizeof header) && write_all(file, body.bytes, body.size) &&
              fsync(file) == 0 && rename(temporary, target) == 0;
    if (ok) {
        sync_folder_of(temporary);
    } else {
        fail_system(error, "write", path);
        unlink(temporary);
    }
    close(file);
    return ok;
}

static bool fail_damaged(Error *error, const char *path, const char *how) {
    return error_set(error, "XX001", "the save \"%s\" is damaged: %s", path, how);
}

static bool read_body(FILE *file, const char *path, Arena *arena, SaveBytes *body, Error *error) {
    struct stat status;
    Header header = {0};
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return fail_kind(error, path);
    bool has_header = fread(&header, 1, sizeof header, file) == sizeof header;
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return error_set(error, "XX001", "\"%s\" is not a Colonnade save", path);
    if (has_header && le32toh(header.version) > SAVE_VERSION) {
        error_set(error, "0A000",
                  "the save \"%s\" has format version %u, which is newer than this program's %d", path,
                  le32toh(header.version), SAVE_VERSION);
        error_hint(error, "Open it with the version of Colonnade that wrote it, or a later one.");
        return false;
    }
    if (!has_header || le64toh(header.body_size) > (uint64_t)status.st_size - sizeof header)
        return fail_damaged(error, path, "it is cut short");
    body->size = le64toh(header.body_size);
    if (!header.version || body->size != (uint64_t)status.st_size - sizeof header)
        return fail_damaged(error, path, "its header does not fit it");

    jmp_buf *escape = arena->escape;
    arena->escape = NULL;
    body->bytes = arena_alloc_raw(arena, body->size);
    arena->escape = escape;
    if (!body->bytes) return error_out_of_memory(error);
    if (fread(body->bytes, 1, body->size, file) != body->size) return fail_system(error, "read", path);
    return checksum_of(*body) == le32toh(header.checksum) ||
           fail_damaged(error, path, "its checksum is wrong");
}

bool save_file_read(const char *path, Arena *arena, Save *save, Error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file) {
        fail_system(error, "read", path);
        if (descriptor >= 0) close(descriptor);
        return false;
    }
    SaveBytes body = {0};
    bool ok = read_body(file, path, arena, &body, error);
    fclose(file);
    return ok && (save_decode(save, body, arena) || fail_damaged(error, path, "its contents make no sense"));
}

/* A save on disk: a header with a checksum, the body, and in a data file the records of its redo log. */
#include "engine/persist/save.h"
#include "grammar/parse.h"

#include <endian.h>
#include <fcntl.h>
#include <stdio.h>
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

static uint32_t crc_tables[4][256];

static void make_crc_tables(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 1; bit <= 32; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            if (bit % 8 == 0) crc_tables[bit / 8 - 1][byte] = crc;
        }
    }
}

/* The CRC-32 of zlib and PNG, four bytes at a time. */
static uint32_t checksum_of(SaveBytes body) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_crc_tables);
    uint32_t crc = UINT32_MAX, word;
    size_t i = 0;
    for (; i + sizeof word <= body.size; i += sizeof word) {
        memcpy(&word, body.bytes + i, sizeof word);
        word = le32toh(word) ^ crc;
        crc = crc_tables[3][word & 255] ^ crc_tables[2][word >> 8 & 255] ^ crc_tables[1][word >> 16 & 255] ^
              crc_tables[0][word >> 24];
    }
    for (; i < body.size; i++) crc = crc >> 8 ^ crc_tables[0][(crc ^ body.bytes[i]) & 255];
    return ~crc;
}

RecordHeader record_header(uint64_t mark, uint64_t number, uint64_t synced, SaveBytes body) {
    RecordHeader header = {mark, htole64(number), htole64(synced), htole64(body.size),
                           htole32(checksum_of(body))};
    header.checksum = htole32(checksum_of((SaveBytes){(uint8_t *)&header, offsetof(RecordHeader, checksum)}));
    return header;
}

bool save_file_begin(Replacement *replacement, const char *path, SaveBytes body, Error *error) {
    Header header;
    size_t count = file_read_start(path, header.magic, sizeof header.magic);
    if (memcmp(header.magic, MAGIC, count) != 0) {
        error_set(error, STATE_WRONG_OBJECT_TYPE, "\"%s\" exists, and is not a save", path);
        error_hint(error, "Only a save is replaced. Choose another name.");
        return false;
    }
    if (!replacement_open(replacement, path, 0600, error)) return false;
    header = (Header){MAGIC, htole32(SAVE_VERSION), htole32(checksum_of(body)), htole64(body.size)};
    if (fwrite(&header, sizeof header, 1, replacement->stream) &&
        fwrite(body.bytes, body.size, 1, replacement->stream))
        return true;
    file_fail(error, "write", path);
    replacement_abandon(replacement);
    return false;
}

/* Reading */

static bool fail_damaged(Error *error, const char *path, const char *how) {
    return error_set(error, STATE_DATA_CORRUPTED, "the save \"%s\" is damaged: %s", path, how);
}

static bool check_header(const Header *header, uint64_t file_size, const char *path, Error *error) {
    uint32_t version = le32toh(header->version);
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return error_set(error, STATE_DATA_CORRUPTED, "\"%s\" is not a Colonnade save", path);
    if (file_size >= sizeof *header && version > SAVE_VERSION) {
        error_set(error, STATE_FEATURE_NOT_SUPPORTED,
                  "the save \"%s\" has format version %u, which is newer than this program's %d", path,
                  version, SAVE_VERSION);
        error_hint(error, "Open it with the version of Colonnade that wrote it, or a later one.");
        return false;
    }
    if (file_size < sizeof *header || le64toh(header->body_size) > file_size - sizeof *header)
        return fail_damaged(error, path, "it is cut short");
    return version || fail_damaged(error, path, "its header does not fit it");
}

/* All that follows the header. */
static bool read_contents(FILE *file, const char *path, Arena *arena, Header *header, SaveBytes *rest,
                          Error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, STATE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    size_t count = fread(header, 1, sizeof *header, file);
    if (!check_header(header, count < sizeof *header ? count : (uint64_t)status.st_size, path, error))
        return false;
    rest->size = (size_t)status.st_size - sizeof *header;

    rest->bytes = arena_alloc_raw(arena, rest->size);

    if (!rest->bytes) return error_out_of_memory(error);
    return fread(rest->bytes, 1, rest->size, file) == rest->size || file_fail(error, "read", path);
}

/* Whether a whole record starts at `at`. */
static bool read_record(uint8_t *at, const uint8_t *end, RecordHeader *header, SaveBytes *body) {
    if ((size_t)(end - at) < sizeof *header) return false;
    memcpy(header, at, sizeof *header);
    *body = (SaveBytes){at + sizeof *header, le64toh(header->size)};
    return le32toh(header->checksum) == checksum_of((SaveBytes){at, offsetof(RecordHeader, checksum)}) &&
           body->size <= (size_t)(end - body->bytes) && le32toh(header->body_checksum) == checksum_of(*body);
}

/* The log ends at the first record that is not whole, as a crash may leave any of the last ones torn. But if
 * a later record says that it had reached the disk, commits that were acknowledged would be lost: false. */
static bool read_log(uint8_t *at, const uint8_t *end, const Attempt *attempt, SaveFile *file) {
    RecordHeader first, header;
    SaveBytes body;
    if ((size_t)(end - at) < sizeof first) return true;
    if (!read_record(at, end, &first, &body))
        return !memmem(at + 1, (size_t)(end - at - 1), at, sizeof first.mark) || !first.mark;
    uint64_t wanted = le64toh(first.number) + 1;
    for (at = body.bytes + body.size; read_record(at, end, &header, &body) && header.mark == first.mark &&
                                      le64toh(header.number) == wanted;
         wanted++) {
        APPEND(attempt, file->records, body);
        at = body.bytes + body.size;
    }
    for (; at < end && (at = memmem(at, (size_t)(end - at), &first.mark, sizeof first.mark)); at++)
        if (read_record(at, end, &header, &body) && le64toh(header.synced) >= wanted) return false;
    return true;
}

static bool read_file(const char *path, Arena *arena, Header *header, SaveBytes *rest, Error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* so that a pipe cannot hang it */
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!stream) {
        file_fail(error, "read", path);
        if (descriptor >= 0) close(descriptor);
        return false;
    }
    bool ok = read_contents(stream, path, arena, header, rest, error);
    fclose(stream);
    return ok;
}

static void upgrade(SavedStatements statements, const Attempt *attempt) {
    for (SavedStatement *statement = statements.items;
         statements.count && statement < statements.items + statements.count; statement++)
        attempt_require(attempt,
                        (statement->sql = parse_upgrade(attempt->arena, statement->sql, attempt->error)));
}

SaveFile save_file_read(const char *path, const Attempt *attempt) {
    Error *error = attempt->error;
    Header header = {0};
    SaveBytes rest = {0};
    SaveFile file = {0};
    attempt_require(attempt, read_file(path, attempt->arena, &header, &rest, error));
    SaveBytes body = {rest.bytes, le64toh(header.body_size)};
    attempt_require(attempt, checksum_of(body) == le32toh(header.checksum) ||
                                 fail_damaged(error, path, "its checksum is wrong"));
    attempt_require(attempt, save_decode(&file.save, body, attempt) ||
                                 fail_damaged(error, path, "its contents make no sense"));
    if (le32toh(header.version) == 1) {
        upgrade(file.save.definitions, attempt);
        upgrade(file.save.rules, attempt);
    }
    attempt_require(attempt,
                    read_log(body.bytes + body.size, rest.bytes + rest.size, attempt, &file) ||
                        fail_damaged(error, path, "a record in the middle of its log is unreadable"));
    return file;
}

/* COPY's binary format: a header, then for each row a count of fields and each field after its length, and
 * then a count of -1. */
#include "engine/utility/private.h"
#include "query/functions/binary.h"

#include <inttypes.h>
#include <string.h>

/* A signature, flags, and the length of an extension that follows. */
static const char header[19] = "PGCOPY\n\377\r\n";
enum { SIGNATURE_SIZE = 11 };

CsvField copy_binary_header(void) { return (CsvField){header, sizeof header}; }
CsvField copy_binary_trailer(void) { return (CsvField){"\377\377", 2}; }

char *copy_binary_record(const CsvField *fields, int count, char *out) {
    out = binary_put_fixed((Value){.integer = count}, (Type){TYPE_SMALLINT}, out);
    for (const CsvField *field = fields; field < fields + count; field++) {
        Value length = {.integer = field->bytes ? (int64_t)field->length : -1};
        out = binary_put_fixed(length, (Type){TYPE_INTEGER}, out);
        if (field->bytes) out = (char *)memcpy(out, field->bytes, field->length) + field->length;
    }
    return out;
}

static bool take(CsvReader *reader, int64_t length, CsvField *field, Error *error) {
    if (length < 0 || length > reader->end - reader->at)
        return error_set(error, STATE_BAD_COPY_FILE_FORMAT, "the binary data ends within a row");
    *field = (CsvField){reader->at, (size_t)length};
    reader->at += length;
    return true;
}

static bool take_number(CsvReader *reader, TypeKind kind, int64_t *number, Error *error) {
    CsvField field = {0};
    Value value;
    if (!take(reader, type_binary_size((Type){kind}), &field, error) ||
        !binary_parse(field.bytes, field.length, (Type){kind}, NULL, &value, error))
        return false;
    *number = value.integer;
    return true;
}

/* The upper flags mark changes that a reader must know of, and none is known here. */
bool copy_binary_open(CsvReader *reader, Error *error) {
    int64_t flags = 0, extension = 0;
    if (reader->end - reader->at < (ptrdiff_t)sizeof header ||
        memcmp(reader->at, header, SIGNATURE_SIZE) != 0)
        return error_set(error, STATE_BAD_COPY_FILE_FORMAT, "the data is not in COPY's binary format");
    reader->at += SIGNATURE_SIZE;
    return take_number(reader, TYPE_INTEGER, &flags, error) &&
           (!(flags >> 16) ||
            error_set(error, STATE_BAD_COPY_FILE_FORMAT, "the binary data has flags that are not known")) &&
           take_number(reader, TYPE_INTEGER, &extension, error) &&
           take(reader, extension, &(CsvField){0}, error);
}

int64_t copy_binary_read(CsvReader *reader, CsvField *fields, int count, Error *error) {
    int64_t given = -1, length = 0;
    reader->line++;
    if (reader->at < reader->end && !take_number(reader, TYPE_SMALLINT, &given, error)) return -1;
    if (given == -1 && reader->at == reader->end) return 0;
    if (given != count) {
        error_set(error, STATE_BAD_COPY_FILE_FORMAT, "expected %d fields, but the row has %" PRId64, count,
                  given);
        return -1;
    }
    for (int i = 0; i < count; i++) {
        fields[i] = (CsvField){0};
        if (!take_number(reader, TYPE_INTEGER, &length, error) ||
            (length != -1 && !take(reader, length, &fields[i], error)))
            return -1;
    }
    return count;
}

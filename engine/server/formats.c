/* Values in PostgreSQL's text and binary formats. */
#include "engine/server/connection.h"
#include "query/functions/function.h"

#include <math.h>
#include <string.h>

enum { OID_NUMERIC = 1700 };

/* A type is sent with its first entry. */
static const struct {
    int32_t oid;
    TypeKind kind;
} oids[] = {{16, TYPE_BOOLEAN}, {21, TYPE_SMALLINT},       {23, TYPE_INTEGER}, {20, TYPE_BIGINT},
            {700, TYPE_REAL},   {701, TYPE_DOUBLE},        {25, TYPE_TEXT},    {17, TYPE_BYTEA},
            {25, TYPE_ENUM},    {1043, TYPE_TEXT},         {1042, TYPE_TEXT},  {19, TYPE_TEXT},
            {26, TYPE_INTEGER}, {OID_NUMERIC, TYPE_DOUBLE}};

static const size_t binary_sizes[TYPE_ENUM + 1] = {
    [TYPE_BOOLEAN] = 1, [TYPE_SMALLINT] = 2, [TYPE_INTEGER] = 4,
    [TYPE_BIGINT] = 8,  [TYPE_REAL] = 4,     [TYPE_DOUBLE] = 8};

int32_t type_oid(Type type) {
    size_t i = 0;
    while (oids[i].kind != type.kind) i++;
    return oids[i].oid;
}

int type_binary_size(Type type) { return binary_sizes[type.kind] ? (int)binary_sizes[type.kind] : -1; }

bool type_of_oid(int32_t oid, Type *type) {
    for (size_t i = 0; i < sizeof oids / sizeof *oids; i++) {
        if (oids[i].oid != oid) continue;
        *type = (Type){oids[i].kind};
        return true;
    }
    return false;
}

static void send_bytes(Wire *wire, const char *bytes, size_t length) {
    wire_int32(wire, (int32_t)length);
    wire_bytes(wire, bytes, length);
}

static void send_digits(Wire *wire, int64_t number) {
    char digits[24], *end = digits + sizeof digits, *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--start = '-';
    send_bytes(wire, start, (size_t)(end - start));
}

static void send_binary_number(Wire *wire, Value value, TypeKind kind) {
    uint64_t bits = (uint64_t)value.integer;
    if (kind == TYPE_REAL) {
        uint32_t narrow;
        memcpy(&narrow, &(float){(float)value.real}, sizeof narrow);
        bits = narrow;
    }
    char bytes[8];
    for (size_t i = binary_sizes[kind]; i-- > 0; bits >>= 8) bytes[i] = (char)bits;
    send_bytes(wire, bytes, binary_sizes[kind]);
}

void value_send(Connection *connection, Value value, Type type, bool is_binary) {
    Wire *wire = &connection->wire;
    if (value.is_null) {
        wire_int32(wire, -1);
    } else if (is_binary && binary_sizes[type.kind]) {
        send_binary_number(wire, value, type.kind);
    } else if (type.kind >= TYPE_SMALLINT && type.kind <= TYPE_BIGINT) {
        send_digits(wire, value.integer);
    } else if (type.kind == TYPE_TEXT || (is_binary && type.kind == TYPE_BYTEA)) {
        send_bytes(wire, text_bytes(value.text), (size_t)text_length(value.text));
    } else {
        const Text *text = value_format(value, type, &connection->arena);
        if (!text) wire_lack_memory(wire);
        send_bytes(wire, text_bytes(text), (size_t)text_length(text));
    }
}

/* Digits in base 10,000, after their count, the weight of the first, a sign and a scale. */
static double read_numeric(Message *value) {
    enum { NEGATIVE = 0x4000, NOT_A_NUMBER = 0xC000, INFINITE = 0xD000 };
    int count = message_count(value), weight = (int16_t)message_count(value), sign = message_count(value);
    long double number = 0;
    message_count(value);
    for (int i = 0; i < count; i++) number += message_count(value) * powl(10000, weight - i);
    if (sign >= NOT_A_NUMBER) return sign == NOT_A_NUMBER ? NAN : sign == INFINITE ? INFINITY : -INFINITY;
    return (double)(sign == NEGATIVE ? -number : number);
}

static Value read_binary_number(Message *value, int32_t oid, TypeKind kind) {
    if (oid == OID_NUMERIC) return (Value){.real = read_numeric(value)};
    uint64_t bits = (uint64_t)(int64_t)(int8_t)message_byte(value);
    for (size_t i = 1; i < binary_sizes[kind]; i++) bits = bits << 8 | (uint8_t)message_byte(value);
    if (kind != TYPE_REAL) return (Value){.integer = kind == TYPE_BOOLEAN ? bits != 0 : (int64_t)bits};
    float real;
    memcpy(&real, &(uint32_t){(uint32_t)bits}, sizeof real);
    return (Value){.real = real};
}

bool value_receive(Connection *connection, ColonnadeStatement *statement, int number, int32_t oid,
                   Message value, bool is_binary) {
    Type type = statement_parameter_type(statement, number - 1);
    size_t length = (size_t)(value.end - value.next);
    bool ok;
    if (!value.next) {
        ok = colonnade_bind_null(statement, number);
    } else if (is_binary && binary_sizes[type.kind]) {
        Value read = read_binary_number(&value, oid, type.kind);
        if (!message_is_whole(&value))
            return reply_error(connection, STATE_INVALID_BINARY_REPRESENTATION,
                               "incorrect binary data format in bind parameter %d", number);
        ok = type_physical(type) == PHYSICAL_F64 ? colonnade_bind_double(statement, number, read.real)
                                                 : colonnade_bind_integer(statement, number, read.integer);
    } else if (is_binary && type.kind == TYPE_BYTEA) {
        ok = colonnade_bind_bytes(statement, number, value.next, length);
    } else if (memchr(value.next, 0, length)) {
        return reply_error(connection, STATE_CHARACTER_NOT_IN_REPERTOIRE,
                           "invalid byte sequence for encoding \"UTF8\": 0x00");
    } else {
        const Text *text = text_new(&connection->arena, value.next, length);
        if (!text) return reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
        ok = colonnade_bind_text(statement, number, text->bytes);
        arena_reset(&connection->arena);
    }
    return ok || reply_session_error(connection, NULL);
}

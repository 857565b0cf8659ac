/* Values in PostgreSQL's text and binary formats. */
#include "engine/server/connection.h"
#include "query/functions/function.h"

#include <string.h>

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

void value_send(Connection *connection, Value value, Type type, bool is_binary) {
    Wire *wire = &connection->wire;
    if (value.is_null) {
        wire_int32(wire, -1);
    } else if (is_binary && type_binary_size(type) > 0) {
        char bytes[sizeof(int64_t)];
        send_bytes(wire, bytes, (size_t)(binary_put_fixed(value, type, bytes) - bytes));
    } else if (type.kind >= TYPE_SMALLINT && type.kind <= TYPE_BIGINT) {
        send_digits(wire, value.integer);
    } else if (type.kind == TYPE_TEXT || (is_binary && type.kind == TYPE_BYTEA)) {
        send_bytes(wire, text_bytes(value.text), (size_t)text_length(value.text));
    } else {
        const Text *text = (is_binary ? binary_format : value_format)(value, type, &connection->arena);
        if (!text) wire_lack_memory(wire);
        send_bytes(wire, text_bytes(text), (size_t)text_length(text));
    }
}

/* The C interface takes what is no number or bytes in its text form. */
static bool receive_binary(Connection *connection, ColonnadeStatement *statement, int number, Message bytes) {
    Type type = statement_parameter_type(statement, number - 1);
    Value value;
    Error error;
    if (!binary_parse(bytes.next, (size_t)(bytes.end - bytes.next), type, &connection->arena, &value, &error))
        return reply_error(connection, error.state, "%s in bind parameter %d", error.message, number);
    const Text *text = NULL;
    if (type.kind > TYPE_DOUBLE && !(text = value_format(value, type, &connection->arena)))
        return reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
    bool ok = text                       ? colonnade_bind_text(statement, number, text->bytes)
              : type.kind <= TYPE_BIGINT ? colonnade_bind_integer(statement, number, value.integer)
                                         : colonnade_bind_double(statement, number, value.real);
    arena_reset(&connection->arena);
    return ok || reply_session_error(connection, NULL);
}

bool value_receive(Connection *connection, ColonnadeStatement *statement, int number, Message value,
                   bool is_binary) {
    Type type = statement_parameter_type(statement, number - 1);
    size_t length = (size_t)(value.end - value.next);
    bool ok;
    if (!value.next) {
        ok = colonnade_bind_null(statement, number);
    } else if (is_binary && type.kind == TYPE_BYTEA) {
        ok = colonnade_bind_bytes(statement, number, value.next, length);
    } else if (is_binary && type.kind != TYPE_TEXT) {
        return receive_binary(connection, statement, number, value);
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

/* Errors, notices and rows on their way to the client. */
#include "engine/server/connection.h"
#include "storage/base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void add_field(Wire *wire, char code, const char *text) {
    if (!text || !*text) return;
    wire_bytes(wire, &code, 1);
    wire_string(wire, text);
}

static void send_report(Wire *wire, char type, const char *severity, const ColonnadeError *report,
                        const char *sql) {
    char position[16] = "";
    if (sql && report->position >= 0) {
        int characters = 1;
        for (int i = 0; i < report->position && sql[i]; i++) characters += !utf8_is_continuation(sql[i]);
        snprintf(position, sizeof position, "%d", characters);
    }
    wire_begin(wire, type);
    add_field(wire, 'S', severity);
    add_field(wire, 'V', severity);
    add_field(wire, 'C', report->state);
    add_field(wire, 'M', report->message);
    add_field(wire, 'H', report->hint);
    add_field(wire, 'P', position);
    add_field(wire, 'W', report->context);
    wire_bytes(wire, "", 1);
    wire_end(wire);
}

bool reply_session_error(Connection *connection, const char *sql) {
    send_report(&connection->wire, 'E', "ERROR", colonnade_error(connection->session), sql);
    return false;
}

bool reply_error(Connection *connection, SqlState state, const char *format, ...) {
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Session *session = connection->session;
    if (session->transaction == COLONNADE_IN_TRANSACTION) session_fail(session);
    send_report(&connection->wire, 'E', "ERROR",
                &(ColonnadeError){.state = sql_state_code(state).text, .message = message}, NULL);
    return false;
}

bool reply_fatal(Connection *connection, SqlState state, const char *format, ...) {
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!connection->wire.is_broken) server_log(connection, "%s", message);
    send_report(&connection->wire, 'E', "FATAL",
                &(ColonnadeError){.state = sql_state_code(state).text, .message = message}, NULL);
    wire_flush(&connection->wire);
    connection->wire.is_broken = true;
    return false;
}

/* A notice comes in the middle of a statement, which must not wait for the client while it has the writer. */
void reply_notice(void *user, const ColonnadeError *notice) {
    Connection *connection = user;
    connection->wire.holds_back = session_holds_writer(connection->session);
    send_report(&connection->wire, 'N', strcmp(notice->severity, "warning") == 0 ? "WARNING" : "NOTICE",
                notice, NULL);
    connection->wire.holds_back = false;
    if (connection->wire.is_broken) colonnade_cancel(connection->session);
}

void reply_parameter(Wire *wire, const char *name, const char *value) {
    wire_begin(wire, 'S');
    wire_string(wire, name);
    wire_string(wire, value);
    wire_end(wire);
}

static void report_if_changed(Wire *wire, Reported *reported) {
    if (!reported->setting) return;
    const char *value = text_bytes(reported->setting->value);
    uint64_t hash = 1;
    for (const char *at = value; *at; at++) hash = hash_fold(hash, (uint8_t)*at);
    if (hash != reported->told) reply_parameter(wire, reported->name, value);
    reported->told = hash;
}

void reply_ready(Connection *connection) {
    for (int i = 0; i < REPORTED_COUNT; i++) report_if_changed(&connection->wire, &connection->reported[i]);
    wire_begin(&connection->wire, 'Z');
    wire_bytes(&connection->wire, &"ITE"[connection->session->transaction], 1);
    wire_end(&connection->wire);
    wire_flush(&connection->wire);
}

bool format_is_binary(Message formats, int column) {
    if (message_count(&formats) > 1) message_bytes(&formats, 2 * (size_t)column);
    return message_count(&formats) == 1;
}

/* ODBC and asyncpg can read these columns of the catalog only as types for which others stand in here. */
static int32_t column_oid(const char *name, Type type) {
    enum { INT2VECTOR = 22 };
    if (type.kind == TYPE_TEXT && (!strcmp(name, "indkey") || !strcmp(name, "indoption"))) return INT2VECTOR;
    bool holds_oids = type_equals(type, type_array_of((Type){TYPE_INTEGER})) && !strcmp(name, "attrtypoids");
    return holds_oids ? OID_OF_OIDS : type_oid(type);
}

void reply_shape(Connection *connection, Shape shape, Message formats) {
    Wire *wire = &connection->wire;
    bool is_packed = packs(connection, shape);
    wire_begin(wire, 'T');
    wire_int16(wire, shape.count);
    for (int i = 0; i < shape.count; i++) {
        Type type = is_packed ? (Type){TYPE_BYTEA} : shape.types[i];
        wire_string(wire, shape.names[i]);
        wire_int32(wire, 0); /* its table and column */
        wire_int16(wire, 0);
        wire_int32(wire, column_oid(shape.names[i], type));
        wire_int16(wire, type_binary_size(type));
        wire_int32(wire, -1); /* no modifier */
        wire_int16(wire, format_is_binary(formats, i));
    }
    wire_end(wire);
}

static void send_packed(Connection *connection, const Rows *rows, int column_count, Message formats) {
    wire_begin(&connection->wire, 'D');
    wire_int16(&connection->wire, column_count);
    for (int i = 0; i < column_count; i++) {
        Value value = {0};
        for (int32_t row = 0; rows->columns[i].nulls && row < rows->count; row++)
            value.is_null |= rows->columns[i].nulls[row];
        if (!value.is_null) value.text = packed_make(connection, rows->columns[i].values, rows->count);
        if (!value.is_null && !value.text) wire_lack_memory(&connection->wire);
        value_send(connection, value, (Type){TYPE_BYTEA}, format_is_binary(formats, i));
        arena_reset(&connection->arena);
    }
    wire_end(&connection->wire);
}

static void send_rows(Connection *connection, const ColonnadeResult *result, int first, int end,
                      Message formats) {
    Wire *wire = &connection->wire;
    Shape shape = result->shape;
    if (packs(connection, shape)) {
        if (first == 0) send_packed(connection, result->rows, shape.count, formats);
        return;
    }
    bool is_binary[shape.count + 1];
    for (int i = 0; i < shape.count; i++) is_binary[i] = format_is_binary(formats, i);
    for (int row = first; row < end && !wire->is_broken; row++) {
        wire_begin(wire, 'D');
        wire_int16(wire, shape.count);
        for (int i = 0; i < shape.count; i++)
            value_send(connection, vector_get(result->rows->columns[i], type_physical(shape.types[i]), row),
                       shape.types[i], is_binary[i]);
        wire_end(wire);
        arena_reset(&connection->arena);
    }
}

bool reply_rows(Connection *connection, const ColonnadeResult *result, int first, int end, Message formats) {
    send_rows(connection, result, first, end, formats);
    return !wire_take_back(&connection->wire) ||
           reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory for sending a row");
}

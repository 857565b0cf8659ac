/* The extended protocol's named statements and portals. */
#include "engine/server/connection.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PREPARED = 1000, MAX_PORTALS = 100, MESSAGES_KEPT = 8, OID_UNKNOWN = 705 };

static Prepared *find_prepared(Connection *connection, const char *name) {
    Prepared *prepared = connection->prepared;
    while (prepared && strcmp(prepared->name, name) != 0) prepared = prepared->next;
    if (!prepared)
        reply_error(connection, STATE_INVALID_SQL_STATEMENT_NAME,
                    "prepared statement \"%.63s\" does not exist", name);
    return prepared;
}

Portal *portal_find(Connection *connection, const char *name) {
    Portal *portal = connection->portals;
    while (portal && strcmp(portal->name, name) != 0) portal = portal->next;
    if (!portal) reply_error(connection, STATE_INVALID_CURSOR_NAME, "portal \"%.63s\" does not exist", name);
    return portal;
}

static void release(Connection *connection, Prepared *prepared) {
    if (--prepared->references) return;
    memory_free(&connection->session->memory, prepared->described);
    colonnade_statement_free(prepared->statement);
    memory_free(&connection->session->memory, prepared);
}

/* The one with a name, or without a name those of transactions before the one given. */
static void close_portals(Connection *connection, const char *name, uint64_t transaction) {
    for (Portal **link = &connection->portals, *portal; (portal = *link);) {
        if (name ? strcmp(portal->name, name) != 0 : portal->transaction >= transaction) {
            link = &portal->next;
            continue;
        }
        *link = portal->next;
        if (portal->prepared->last_run == portal) portal->prepared->last_run = NULL;
        release(connection, portal->prepared);
        arena_fini(&portal->arena);
        memory_free(&connection->session->memory, portal);
    }
}

void portals_forget(Connection *connection, bool all) {
    close_portals(connection, NULL, all ? UINT64_MAX : session_block_count(connection->session));
}

bool prepared_forget(Connection *connection, const char *name) {
    bool is_found = false;
    for (Prepared **link = &connection->prepared, *prepared; (prepared = *link);) {
        if (name ? strcmp(prepared->name, name) != 0 : !*prepared->name) {
            link = &prepared->next;
            continue;
        }
        *link = prepared->next;
        release(connection, prepared);
        is_found = true;
    }
    return is_found;
}

bool prepared_release_result(Connection *connection, Prepared *prepared) {
    Portal *portal = prepared->last_run;
    if (!portal) return true;
    ColonnadeResult *kept = &portal->kept;
    *kept = *portal->result;
    kept->arena = &portal->arena;
    if (kept->rows) {
        size_t size = sizeof(Type) * (size_t)kept->shape.count;
        int32_t count = kept->rows->count - portal->sent, *left = ARENA_ARRAY(&portal->arena, int32_t, count);
        Type *types = arena_alloc(&portal->arena, size);
        for (int32_t i = 0; left && i < count; i++) left[i] = portal->sent + i;
        const Rows *rows =
            left && types ? rows_gather(&portal->arena, kept->rows, kept->shape, left, count) : NULL;
        kept->rows = rows ? rows_keep_texts(&portal->arena, rows, kept->shape) : NULL;
        if (!kept->rows) return reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
        kept->shape = (Shape){kept->shape.count, NULL, size ? memcpy(types, kept->shape.types, size) : types};
        portal->sent = 0;
    }
    portal->result = kept;
    prepared->last_run = NULL;
    return true;
}

/* A struct of `size` bytes, followed by a copy of the message, which is made to read from the copy. */
static void *keep(Connection *connection, Message *message, size_t size) {
    size_t length = (size_t)(message->end - message->next);
    char *kept = memory_zeroed(&connection->session->memory, size + length);
    if (!kept) {
        reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    message->next = memcpy(kept + size, message->next, length);
    message->end = message->next + length;
    return kept;
}

static bool check_new_statement(Connection *connection, const char *name) {
    size_t count = 0, bytes = 0;
    for (const Prepared *prepared = connection->prepared; prepared; prepared = prepared->next, count++) {
        bytes += memory_size(prepared);
        if (strcmp(prepared->name, name) == 0)
            return reply_error(connection, STATE_DUPLICATE_PREPARED_STATEMENT,
                               "prepared statement \"%.63s\" already exists", name);
    }
    return !*name || (count < MAX_PREPARED && bytes < MESSAGES_KEPT * connection->longest_message) ||
           reply_error(connection, STATE_PROGRAM_LIMIT_EXCEEDED,
                       "a connection may keep %d prepared statements, of %zu bytes in all", MAX_PREPARED,
                       MESSAGES_KEPT * connection->longest_message);
}

static int32_t given_oid(const Prepared *prepared, int parameter) {
    Message oids = prepared->oids;
    message_bytes(&oids, 4 * (size_t)parameter);
    return message_int32(&oids);
}

static int32_t parameter_oid(const Prepared *prepared, int parameter) {
    Type type;
    int32_t oid = given_oid(prepared, parameter);
    bool is_given = parameter >= prepared->statement->parameter_count || type_of_oid(oid, &type);
    /* An OID is an INTEGER here. But asyncpg looks up the types that it does not know by an array of OIDs,
     * and an array of INTEGER is among those. */
    char cast[32];
    snprintf(cast, sizeof cast, "$%d::oid[]", parameter + 1);
    if (!is_given && strstr(prepared->sql, cast)) return OID_OF_OIDS;
    return is_given ? oid : type_oid(statement_parameter_type(prepared->statement, parameter));
}

static bool compile(Connection *connection, Prepared *prepared) {
    int offset = 0;
    ColonnadeStatement *statement = prepared->statement =
        statement_parse(connection->session, prepared->sql, &offset);
    if (!statement) return reply_session_error(connection, prepared->sql);
    if (!colonnade_is_blank(prepared->sql + offset + strspn(prepared->sql + offset, "; \t\r\n")))
        return reply_error(connection, STATE_SYNTAX_ERROR,
                           "cannot insert multiple commands into a prepared statement");
    if (prepared->parameter_count < statement->parameter_count)
        prepared->parameter_count = statement->parameter_count;
    Type type;
    for (int i = 0; i < statement->parameter_count; i++)
        if (type_of_oid(given_oid(prepared, i), &type)) statement->variables[i] = (BindVariable){NULL, type};
    return statement_describe(statement) || reply_session_error(connection, prepared->sql);
}

bool prepared_parse(Connection *connection, Message *message) {
    Prepared *prepared = keep(connection, message, sizeof *prepared);
    if (!prepared) return false;
    prepared->name = message_string(message);
    prepared->sql = message_string(message);
    prepared->parameter_count = message_count(message);
    prepared->oids = *message;
    message_bytes(message, 4 * (size_t)prepared->parameter_count);
    if (!*prepared->name) prepared_forget(connection, "");
    if (!(message_is_whole(message) || reply_malformed(connection)) ||
        !check_new_statement(connection, prepared->name) || !compile(connection, prepared)) {
        colonnade_statement_free(prepared->statement);
        memory_free(&connection->session->memory, prepared);
        return false;
    }
    prepared->references = 1;
    prepared->next = connection->prepared;
    connection->prepared = prepared;
    wire_signal(&connection->wire, '1');
    return true;
}

/* A count, and that many format codes. */
static Message take_formats(Message *message) {
    Message formats = *message;
    for (int count = message_count(message); count > 0 && !message->is_bad; count--)
        if (message_count(message) > 1) message->is_bad = true;
    formats.end = message->next;
    return formats;
}

/* Without bytes if it is NULL. */
static Message take_value(Message *message) {
    int32_t length = message_int32(message);
    const char *bytes = length == -1 ? NULL : message_bytes(message, (uint32_t)length);
    return (Message){.next = bytes, .end = bytes ? bytes + length : NULL};
}

bool portal_load(Connection *connection, const Portal *portal) {
    ColonnadeStatement *statement = portal->prepared->statement;
    Message message = portal->parameters, formats = take_formats(&message);
    message_count(&message);
    for (int i = 0; i < statement->parameter_count; i++) {
        Message value = take_value(&message);
        int32_t oid = given_oid(portal->prepared, i);
        bool is_binary = format_is_binary(formats, i);
        if (is_binary && value.next && oid && oid != OID_UNKNOWN && !type_of_oid(oid, &(Type){0}))
            return reply_error(connection, STATE_FEATURE_NOT_SUPPORTED,
                               "parameter $%d has a type that is not supported: its OID is %d", i + 1, oid);
        if (!value_receive(connection, statement, i + 1, value, is_binary)) return false;
    }
    return true;
}

static bool formats_fit(Message formats, int count) {
    int given = message_count(&formats);
    return given <= 1 || given == count;
}

static bool read_binding(Connection *connection, Message *message, Portal *portal) {
    portal->name = message_string(message);
    const char *statement_name = message_string(message);
    portal->parameters = *message;
    Message formats = take_formats(message);
    int count = message_count(message), open = 0;
    for (int i = 0; i < count; i++) take_value(message);
    portal->formats = take_formats(message);
    if (!message_is_whole(message)) return reply_malformed(connection);
    if (!(portal->prepared = find_prepared(connection, statement_name))) return false;
    if (count != portal->prepared->parameter_count || !formats_fit(formats, count))
        return reply_error(connection, STATE_PROTOCOL_VIOLATION,
                           "bind message supplies %d parameters, but the prepared statement requires %d",
                           count, portal->prepared->parameter_count);
    if (!formats_fit(portal->formats, portal->prepared->statement->command.shape.count))
        return reply_error(connection, STATE_PROTOCOL_VIOLATION,
                           "bind message does not have a result format for each column");
    if (!*portal->name) close_portals(connection, "", 0);
    for (const Portal *other = connection->portals; other; other = other->next, open++)
        if (strcmp(other->name, portal->name) == 0)
            return reply_error(connection, STATE_DUPLICATE_CURSOR, "portal \"%.63s\" already exists",
                               portal->name);
    return open < MAX_PORTALS || reply_error(connection, STATE_PROGRAM_LIMIT_EXCEEDED,
                                             "a connection may keep %d portals", MAX_PORTALS);
}

bool prepared_bind(Connection *connection, Message *message) {
    Portal *portal = keep(connection, message, sizeof *portal);
    if (!portal || !read_binding(connection, message, portal)) {
        memory_free(&connection->session->memory, portal);
        return false;
    }
    portal->prepared->references++;
    portal->transaction = session_block_count(connection->session);
    arena_init(&portal->arena, &connection->session->memory);
    portal->next = connection->portals;
    connection->portals = portal;
    wire_signal(&connection->wire, '2');
    return true;
}

static bool read_target(Connection *connection, Message *message, bool *is_portal, const char **name) {
    char kind = message_byte(message);
    *is_portal = kind == 'P';
    *name = message_string(message);
    return (message_is_whole(message) && (kind == 'P' || kind == 'S')) || reply_malformed(connection);
}

bool prepared_describe(Connection *connection, Message *message) {
    Wire *wire = &connection->wire;
    bool is_portal;
    const char *name;
    if (!read_target(connection, message, &is_portal, &name)) return false;
    const Portal *portal = is_portal ? portal_find(connection, name) : NULL;
    Prepared *prepared = portal ? portal->prepared : is_portal ? NULL : find_prepared(connection, name);
    if (!prepared) return false;
    if (!prepared->last_run && !statement_describe(prepared->statement))
        return reply_session_error(connection, prepared->sql);
    Shape shape = prepared->statement->command.shape;
    char *described = memory_zeroed(&connection->session->memory, (size_t)shape.count + 1);
    if (!described) return reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
    for (int i = 0; i < shape.count; i++) described[i] = (char)('a' + shape.types[i].kind);
    memory_free(&connection->session->memory, prepared->described);
    prepared->described = described;
    if (!portal) {
        wire_begin(wire, 't');
        wire_int16(wire, prepared->parameter_count);
        for (int i = 0; i < prepared->parameter_count; i++) wire_int32(wire, parameter_oid(prepared, i));
        wire_end(wire);
    }
    if (statement_gives_rows(prepared->statement))
        reply_shape(connection, shape, portal ? portal->formats : (Message){0});
    else
        wire_signal(wire, 'n');
    return true;
}

bool prepared_close(Connection *connection, Message *message) {
    bool is_portal;
    const char *name;
    if (!read_target(connection, message, &is_portal, &name)) return false;
    if (is_portal)
        close_portals(connection, name, 0);
    else
        prepared_forget(connection, name);
    wire_signal(&connection->wire, '3');
    return true;
}

bool prepared_was_described_as(const Prepared *prepared, Shape shape) {
    if (!prepared->described) return true;
    for (int i = 0; i < shape.count; i++)
        if (prepared->described[i] != 'a' + (int)shape.types[i].kind) return false;
    return !prepared->described[shape.count];
}

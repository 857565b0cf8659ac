/* The life of a session: simple queries, Execute and Sync, implicit transactions, and COPY. */
#include "engine/server/connection.h"
#include "engine/utility/utility.h"
#include "storage/base/clock.h"

#include <string.h>
#include <time.h>

enum { BURST_NANOSECONDS = 1000000000 };

void queries_pace(Connection *connection) {
    if (!connection->nanoseconds_per_statement) return;
    int64_t now = clock_nanoseconds();
    if (connection->allowed_at < now - BURST_NANOSECONDS) connection->allowed_at = now - BURST_NANOSECONDS;
    int64_t early = (connection->allowed_at += connection->nanoseconds_per_statement) - now;
    if (early > 0) nanosleep(&(struct timespec){early / 1000000000, early % 1000000000}, NULL);
}

bool queries_receive(Connection *connection, Message *message) {
    Arrival arrival = wire_receive(&connection->wire, true, connection->longest_message, message);
    bool is_closing = atomic_load(&connection->server->is_closing);
    if (is_closing || atomic_load(&connection->is_dismissed)) {
        connection->wire.is_broken = false;
        if (is_closing)
            return reply_fatal(connection, STATE_ADMIN_SHUTDOWN,
                               "terminating connection because the server is stopping");
        if (connection->is_adopted)
            return reply_fatal(connection, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                               "this link or name has been revoked");
        return reply_fatal(connection, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                           "role \"%s\" may no longer log in", connection->role);
    }
    if (arrival == TOO_LONG)
        return reply_fatal(connection, STATE_PROGRAM_LIMIT_EXCEEDED,
                           "a message may be at most %zu bytes long", connection->longest_message);
    return arrival == ARRIVED || (arrival == BAD_LENGTH && reply_malformed(connection));
}

/* COPY */

static void start_copy(void *user, bool is_from, int column_count) {
    Connection *connection = user;
    Wire *wire = &connection->wire;
    wire_begin(wire, is_from ? 'G' : 'H');
    char format = copy_is_binary(connection->session);
    wire_bytes(wire, &format, 1);
    wire_int16(wire, column_count);
    for (int i = 0; i < column_count; i++) wire_int16(wire, format);
    wire_end(wire);
    if (is_from) wire_flush(wire);
    connection->is_copying_out = !is_from;
    connection->copy_data = (Message){0};
}

static ptrdiff_t read_copy(void *user, char *bytes, size_t size) {
    Connection *connection = user;
    Message *data = &connection->copy_data;
    while (data->type != 'd' || data->next == data->end) {
        if (data->type == 'c') return 0;
        if (!queries_receive(connection, data) || !data->type || !strchr("dcHS", data->type)) return -1;
    }
    size_t length = (size_t)(data->end - data->next) < size ? (size_t)(data->end - data->next) : size;
    memcpy(bytes, message_bytes(data, length), length);
    return (ptrdiff_t)length;
}

static bool write_copy(void *user, const char *bytes, size_t length) {
    Wire *wire = &((Connection *)user)->wire;
    wire_begin(wire, 'd');
    wire_bytes(wire, bytes, length);
    wire_end(wire);
    return !wire->is_broken;
}

/* Transactions. Statements that arrive together succeed or fail together, unless they say otherwise. */

static bool end_implicit(Connection *connection) {
    if (!connection->is_implicit) return true;
    connection->is_implicit = false;
    if (connection->session->transaction == COLONNADE_IDLE) return true;
    return session_control(connection->session, &(AstStatement){AST_COMMIT}) ||
           reply_session_error(connection, NULL);
}

static const ColonnadeResult *run(Connection *connection, ColonnadeStatement *statement, const char *sql,
                                  bool has_company) {
    Session *session = connection->session;
    AstStatementKind kind = statement->ast->kind;
    queries_pace(connection);
    if (kind == AST_BEGIN && connection->is_implicit) {
        session->transaction = COLONNADE_IDLE;
        connection->is_implicit = false;
    } else if (kind != AST_BEGIN && has_company && session->transaction == COLONNADE_IDLE) {
        session->transaction = COLONNADE_IN_TRANSACTION;
        connection->is_implicit = true;
    }
    const ColonnadeResult *result = colonnade_run(statement);
    if (session->transaction == COLONNADE_IDLE) connection->is_implicit = false;
    if (connection->is_copying_out && result) wire_signal(&connection->wire, 'c');
    connection->is_copying_out = false;
    if (!result) reply_session_error(connection, sql);
    return result;
}

/* May free the statement and the portal whose result this is. */
static void complete(Connection *connection, const ColonnadeResult *result) {
    const AstStatement *ast = result->statement;
    wire_begin(&connection->wire, 'C');
    wire_string(&connection->wire, colonnade_tag(result));
    wire_end(&connection->wire);
    if (ast->kind == AST_DEALLOCATE) {
        const char *name = ast->path.name ? arena_string(&connection->arena, ast->path.name) : NULL;
        if (name || !ast->path.name) prepared_forget(connection, name);
    } else if (ast->kind == AST_DISCARD && strcmp(ast->path.name, "all") == 0) {
        prepared_forget(connection, NULL);
    }
    portals_forget(connection, false);
}

static void finish(Connection *connection) {
    end_implicit(connection);
    portals_forget(connection, connection->session->transaction == COLONNADE_IDLE);
    connection->skips_to_sync = false;
    reply_ready(connection);
}

/* Simple queries */

static void carry_copies(Connection *connection) {
    colonnade_on_copy(connection->session, &(ColonnadeCopy){start_copy, read_copy, write_copy, connection});
}

static bool run_next(Connection *connection, const char *sql, int *offset) {
    int start = *offset;
    ColonnadeStatement *statement = statement_parse(connection->session, sql, offset);
    if (!statement) return reply_session_error(connection, sql);
    bool is_last = colonnade_is_blank(sql + *offset + strspn(sql + *offset, "; \t\r\n"));
    bool may_run = start || is_last || statement_check_syntax(connection->session, sql, *offset) ||
                   reply_session_error(connection, sql);
    const ColonnadeResult *result =
        may_run && statement->ast ? run(connection, statement, sql, !is_last) : NULL;
    if (!statement->ast && !start) wire_signal(&connection->wire, 'I');
    if (result && is_last && !end_implicit(connection)) result = NULL;
    if (result && result->rows) {
        reply_shape(connection, result->shape, (Message){0});
        if (!reply_rows(connection, result, 0, result->rows->count, (Message){0})) result = NULL;
    }
    if (result) complete(connection, result);
    colonnade_statement_free(statement);
    return result && !is_last && !connection->wire.is_broken;
}

/* The text is copied, since COPY reads more messages. */
static void query(Connection *connection, Message *message) {
    const char *given = message_string(message);
    if (!message_is_whole(message)) {
        reply_malformed(connection);
        return;
    }
    if (strcmp(given, FEED_COMMAND) == 0) {
        colonnade_on_copy(connection->session, &(ColonnadeCopy){0});
        feed_serve(connection);
        carry_copies(connection);
        finish(connection);
        return;
    }
    char *sql = memory_alloc(connection->wire.memory, strlen(given) + 1);
    if (sql)
        memcpy(sql, given, strlen(given) + 1);
    else
        reply_error(connection, STATE_OUT_OF_MEMORY, "out of memory");
    for (int offset = 0; sql && run_next(connection, sql, &offset);) continue;
    memory_free(connection->wire.memory, sql);
    finish(connection);
}

/* The extended protocol */

static bool start_portal(Connection *connection, Portal *portal) {
    Prepared *prepared = portal->prepared;
    if (!prepared_release_result(connection, prepared) || !portal_load(connection, portal)) return false;
    portal->result = run(connection, prepared->statement, prepared->sql, !wire_holds(&connection->wire, 'S'));
    if (!portal->result) return false;
    prepared->last_run = portal;
    return !portal->result->rows || prepared_was_described_as(prepared, portal->result->shape) ||
           reply_error(connection, STATE_FEATURE_NOT_SUPPORTED, "cached plan must not change result type");
}

static bool execute(Connection *connection, Message *message) {
    const char *name = message_string(message);
    int32_t most = message_int32(message);
    if (!message_is_whole(message)) return reply_malformed(connection);
    Portal *portal = portal_find(connection, name);
    if (!portal) return false;
    if (!portal->prepared->statement->ast) {
        wire_signal(&connection->wire, 'I');
        return true;
    }
    if (portal->result && connection->session->transaction == COLONNADE_FAILED_TRANSACTION)
        return reply_error(connection, STATE_IN_FAILED_SQL_TRANSACTION,
                           "current transaction is aborted, commands ignored until end of transaction block");
    if (!portal->result && !start_portal(connection, portal)) return false;
    int count = colonnade_row_count(portal->result), first = portal->sent;
    portal->sent = most > 0 && most < count - first ? first + most : count;
    if (portal->result->rows && !reply_rows(connection, portal->result, first, portal->sent, portal->formats))
        return false;
    if (portal->sent < count)
        wire_signal(&connection->wire, 's');
    else
        complete(connection, portal->result);
    return true;
}

/* False after an error that makes the client's messages void until its Sync. */
static bool dispatch(Connection *connection, Message *message) {
    switch (message->type) {
    case 'Q': query(connection, message); return true;
    case 'P': queries_pace(connection); return prepared_parse(connection, message);
    case 'B': return prepared_bind(connection, message);
    case 'D': return prepared_describe(connection, message);
    case 'E': return execute(connection, message);
    case 'C': return prepared_close(connection, message);
    case 'S': finish(connection); return true;
    case 'H': wire_flush(&connection->wire); return true;
    case 'F':
        reply_error(connection, STATE_FEATURE_NOT_SUPPORTED, "function calls are not supported; use SELECT");
        finish(connection);
        return true;
    case 'd':
    case 'c':
    case 'f': return true; /* the rest of a COPY that has failed */
    default:
        return reply_fatal(connection, STATE_PROTOCOL_VIOLATION, "invalid frontend message type %d",
                           (unsigned char)message->type);
    }
}

void queries_serve(Connection *connection) {
    colonnade_on_notice(connection->session, reply_notice, connection);
    carry_copies(connection);
    for (Message message; queries_receive(connection, &message) && message.type != 'X';) {
        if ((connection->skips_to_sync && message.type != 'S') || dispatch(connection, &message)) continue;
        connection->skips_to_sync = true;
        wire_flush(&connection->wire);
    }
    portals_forget(connection, true);
    prepared_forget(connection, NULL);
    prepared_forget(connection, "");
}

#include "client/console/channel.h"

#include "client/chars.h"

#include <stdio.h>
#include <string.h>

/* PostgreSQL's numbers for its types. */
enum { OID_BIGINT = 20, OID_SMALLINT = 21, OID_INTEGER = 23, OID_REAL = 700, OID_DOUBLE = 701 };

bool channel_init_remote(Channel *channel, Address address) {
    *channel = (Channel){.mirror = colonnade_open(NULL), .link.address = address};
    channel->session = channel->mirror ? colonnade_session_open(channel->mirror) : NULL;
    return channel->session;
}

static void forget_statement(Channel *channel) {
    if (channel->statement) colonnade_statement_free(channel->statement);
    channel->statement = NULL;
}

void channel_fini(Channel *channel) {
    forget_statement(channel);
    link_close(&channel->link);
    if (channel->mirror && channel->session) colonnade_session_close(channel->session);
    if (channel->mirror) colonnade_close(channel->mirror);
}

static const ColonnadeResult *query_here(Channel *channel, const char *sql, int count,
                                         const char *const *parameters) {
    forget_statement(channel);
    if (!count) return colonnade_execute(channel->session, sql);
    bool is_ready = (channel->statement = colonnade_prepare(channel->session, sql));
    for (int i = 0; i < count && is_ready; i++)
        is_ready = colonnade_bind_text(channel->statement, i + 1, parameters[i]);
    return is_ready ? colonnade_run(channel->statement) : NULL;
}

static void print_quoted(FILE *out, const char *text, char quote) {
    fputc(quote, out);
    for (; *text; fputc(*text++, out))
        if (*text == quote) fputc(quote, out);
    fputc(quote, out);
}

static const char *type_of(Oid type) {
    if (type == OID_BIGINT || type == OID_SMALLINT || type == OID_INTEGER) return "BIGINT";
    return type == OID_REAL || type == OID_DOUBLE ? "DOUBLE PRECISION" : "TEXT";
}

/* A query that gives the same rows. Its VALUES starts with a spare row and column, so that it is never empty.
 */
static void print_as_query(FILE *out, const PGresult *rows) {
    fputs("SELECT ", out);
    for (int column = 0; column < PQnfields(rows); column++) {
        fprintf(out, "%scolumn%d::%s AS ", column ? ", " : "", column + 2, type_of(PQftype(rows, column)));
        print_quoted(out, PQfname(rows, column), '"');
    }
    fputs(" FROM (VALUES ", out);
    for (int row = -1; row < PQntuples(rows); row++) {
        fprintf(out, "%s(%d", row < 0 ? "" : ", ", row);
        for (int column = 0; column < PQnfields(rows); column++) {
            fputs(", ", out);
            if (row < 0 || PQgetisnull(rows, row, column))
                fputs("NULL::TEXT", out);
            else
                print_quoted(out, PQgetvalue(rows, row, column), '\'');
        }
        fputc(')', out);
    }
    fputs(") AS copied WHERE column1 >= 0 ORDER BY column1", out);
}

static const ColonnadeResult *mirror(Channel *channel, const PGresult *rows) {
    Chars sql = {0};
    FILE *out = open_memstream(&sql.bytes, &sql.length);
    if (out && PQresultStatus(rows) == PGRES_TUPLES_OK) print_as_query(out, rows);
    const ColonnadeResult *result =
        out && !fclose(out) ? colonnade_execute(channel->session, sql.bytes) : NULL;
    chars_fini(&sql);
    if (!result)
        snprintf(channel->link.error.text, sizeof channel->link.error.text,
                 "error: the result is too large to show here");
    return result;
}

const ColonnadeResult *channel_query(Channel *channel, const char *sql, int count,
                                     const char *const *parameters) {
    PGresult *rows =
        channel->mirror ? link_query(&channel->link, sql, count, parameters, LINK_FOREVER) : NULL;
    const ColonnadeResult *result = rows              ? mirror(channel, rows)
                                    : channel->mirror ? NULL
                                                      : query_here(channel, sql, count, parameters);
    if (result)
        snprintf(channel->tag, sizeof channel->tag, "%s", rows ? PQcmdStatus(rows) : colonnade_tag(result));
    PQclear(rows);
    return result;
}

const char *channel_error(const Channel *channel) {
    return channel->mirror ? channel->link.error.text : colonnade_error(channel->session)->formatted;
}

ColonnadeTransaction channel_transaction(const Channel *channel) {
    if (!channel->mirror) return colonnade_transaction(channel->session);
    PGTransactionStatusType status = PQtransactionStatus(channel->link.connection);
    return status == PQTRANS_INTRANS   ? COLONNADE_IN_TRANSACTION
           : status == PQTRANS_INERROR ? COLONNADE_FAILED_TRANSACTION
                                       : COLONNADE_IDLE;
}

void channel_cancel(Channel *channel) {
    channel->link.wants_cancel = true;
    colonnade_cancel(channel->session);
}

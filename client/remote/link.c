#include "client/remote/link.h"

#include "storage/base/clock.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

enum { POLL_MS = 50 };

#define CANCEL_TIMEOUT 2.0
#define FATAL "FATAL:  "

static bool fail(Link *link, const char *message, const char *hint) {
    size_t length = strlen(message);
    while (length && message[length - 1] == '\n') length--;
    snprintf(link->error.text, sizeof link->error.text, "error: %.*s%s%s", (int)length, message,
             hint ? "\nhint: " : "", hint ? hint : "");
    return false;
}

bool link_drop(Link *link, const char *message) {
    fail(link, message, NULL);
    link_close(link);
    return false;
}

bool link_open(Link *link) {
    if (link->connection) return true;
    const char *names[] = {"connect_timeout", "fallback_application_name", "dbname", "password", NULL};
    const char *values[] = {"5", "colonnade", link->address.url, link->address.password, NULL};
    link->connection = PQconnectdbParams(names, values, true);
    link->needs_password = PQconnectionNeedsPassword(link->connection);
    const char *message = PQerrorMessage(link->connection), *reason = strstr(message, FATAL);
    return PQstatus(link->connection) == CONNECTION_OK ||
           link_drop(link, link->address.is_tunnel && reason ? reason + strlen(FATAL) : message);
}

void link_close(Link *link) {
    PQfinish(link->connection);
    link->connection = NULL;
}

static void cancel(PGconn *connection) {
    char ignored[256];
    PGcancel *request = PQgetCancel(connection);
    PQcancel(request, ignored, sizeof ignored);
    PQfreeCancel(request);
}

PGresult *link_receive(Link *link, double timeout) {
    for (double deadline = clock_seconds() + timeout; link->connection && PQisBusy(link->connection);) {
        if (atomic_exchange(&link->wants_cancel, false) && deadline > clock_seconds() + CANCEL_TIMEOUT) {
            deadline = clock_seconds() + CANCEL_TIMEOUT;
            cancel(link->connection);
        }
        poll(&(struct pollfd){PQsocket(link->connection), POLLIN}, 1, POLL_MS);
        if (!PQconsumeInput(link->connection))
            link_drop(link, LINK_LOST);
        else if (clock_seconds() > deadline)
            link_drop(link, "the server does not answer");
    }
    return link->connection ? PQgetResult(link->connection) : NULL;
}

/* Whether the result is no error. Accepts NULL, which is one. */
static bool link_check(Link *link, const PGresult *result) {
    if (!link->connection) return false;
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY) return true;
    if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT)
        return link_drop(link, "COPY cannot be used here, so the connection starts again");
    const char *message = result ? PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY) : NULL;
    return message ? fail(link, message, PQresultErrorField(result, PG_DIAG_MESSAGE_HINT))
                   : link_drop(link, LINK_LOST);
}

PGresult *link_query(Link *link, const char *sql, int count, const char *const *parameters, double timeout) {
    link->wants_cancel = false;
    if (!link_open(link)) return NULL;
    if (!PQsendQueryParams(link->connection, sql, count, NULL, parameters, NULL, NULL, false))
        link_drop(link, PQerrorMessage(link->connection));
    PGresult *result = link_receive(link, timeout);
    bool has_run = link_check(link, result);
    for (PGresult *rest; (rest = link_receive(link, timeout)); PQclear(rest))
        has_run = has_run && link_check(link, rest);
    if (has_run && link->connection) return result;
    PQclear(result);
    return NULL;
}

/* What the server's files share. */
#pragma once

#include "engine/api/api.h"
#include "engine/server/scram.h"
#include "engine/server/server.h"
#include "engine/server/wire.h"
#include "query/functions/binary.h"
#include "storage/base/listen.h"

enum { MAX_CONNECTIONS = 100, REPORTED_COUNT = 11, OID_OF_OIDS = 1028 };

struct ColonnadeServer {
    Colonnade *database;
    ColonnadeServerOptions options;
    SSL_CTX *tls;
    int socket, port;
    unsigned char secret[SCRAM_KEY_SIZE];
    bool is_started;
    pthread_t listener;
    atomic_bool is_closing;
    atomic_bool keeps_time; /* the host announces tics */

    pthread_mutex_t
        mutex; /* guards the list, and each connection's `session`, role, link, bell and `is_over` */
    struct Connection *connections;
    int32_t last_id;
    int64_t next_guest_at;
};

typedef struct Prepared {
    struct Prepared *next;
    ColonnadeStatement *statement;
    int parameter_count;
    Message oids;            /* those that the client gave for its parameters */
    char *described;         /* a letter for the type of each column that the client was last told of */
    struct Portal *last_run; /* whose rows its result holds */
    int references;          /* by the connection's list and by portals */
    const char *name, *sql;
} Prepared;

typedef struct Portal {
    struct Portal *next;
    Prepared *prepared;
    const char *name;
    Message parameters, formats; /* parts of a copy of the Bind message */
    const ColonnadeResult *result;
    int sent;             /* rows */
    uint64_t transaction; /* the session's count when it was made */
    ColonnadeResult kept; /* its result, once the statement has run again for another portal */
    Arena arena;          /* holds that */
} Portal;

/* A setting that the client is told of at first, and whenever it has changed. */
typedef struct Reported {
    const char *name;
    const Setting *setting;
    uint64_t told; /* the hash of its value then, or 0 */
} Reported;

typedef struct Connection {
    struct Connection *next;
    ColonnadeServer *server;
    pthread_t thread;
    int32_t id, cancel_key;
    char peer[PEER_SIZE], role[NAME_SIZE];
    int64_t role_order;
    bool is_over;
    atomic_bool is_dismissed; /* its role is gone, or may no longer log in */
    Session *session;
    bool is_adopted; /* the host has handed it over, so it logs in by a link */
    struct {
        char role[NAME_SIZE], verifier[SCRAM_TEXT_SIZE];
        int connection_limit; /* of all who came by it */
    } link;
    int bell; /* where its feed hears of tics, or -1 */

    /* Its own thread's */
    Wire wire;
    size_t longest_message;
    int64_t nanoseconds_per_statement, allowed_at;
    Setting *results;
    Reported reported[REPORTED_COUNT];
    Prepared *prepared;
    Portal *portals;
    bool is_implicit;   /* the open transaction lasts only for a query string, or until Sync */
    bool skips_to_sync; /* after an error */
    bool is_copying_out;
    Message copy_data;
    Arena arena;
    struct libdeflate_compressor *packer;
} Connection;

/* listener.c */

void server_log(const Connection *connection, const char *format, ...) __attribute__((format(printf, 2, 3)));
void server_cancel(ColonnadeServer *server, int32_t id, int32_t key);

/* login.c. False if the connection is to be closed. */
bool login(Connection *connection);

/* links.c */

/* Asks for the password of the link `role`, and replaces that name with the visitor's. False as for login. */
bool links_admit(Connection *connection, char role[NAME_SIZE]);
/* Whether the link that the connection came by has not been revoked. */
bool links_hold(const Connection *connection, const Catalog *catalog);

/* queries.c */

/* Serves until the connection is to be closed. */
void queries_serve(Connection *connection);
/* False if the connection is to be closed. */
bool queries_receive(Connection *connection, Message *message);
/* Counts a statement. A client that is ahead of its rate waits. */
void queries_pace(Connection *connection);

/* feed.c. Serves a feed until the client ends it, or the wire breaks. */
void feed_serve(Connection *connection);

/* prepared.c. Those that return false have sent an error. */

bool prepared_parse(Connection *connection, Message *message);
bool prepared_bind(Connection *connection, Message *message);
bool prepared_describe(Connection *connection, Message *message);
bool prepared_close(Connection *connection, Message *message);
Portal *portal_find(Connection *connection, const char *name);
/* Gives the portal's statement its parameters. */
bool portal_load(Connection *connection, const Portal *portal);
/* A NULL name closes all but the unnamed one. False if there is none of that name. */
bool prepared_forget(Connection *connection, const char *name);
/* Closes all portals, or those whose transaction has ended. */
void portals_forget(Connection *connection, bool all);
/* Gives the portal that last ran the statement a copy of its rows, so that the statement can run again. */
bool prepared_release_result(Connection *connection, Prepared *prepared);
/* Whether the client was told of these types, if of any. */
bool prepared_was_described_as(const Prepared *prepared, Shape shape);

/* replies.c. The three that send errors return false. */

/* `sql` is the text that the error's position counts in, or NULL. */
bool reply_session_error(Connection *connection, const char *sql);
/* Fails an open transaction, as any error does. */
bool reply_error(Connection *connection, SqlState state, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Breaks the wire after sending. */
bool reply_fatal(Connection *connection, SqlState state, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
static inline bool reply_malformed(Connection *connection) {
    return reply_fatal(connection, STATE_PROTOCOL_VIOLATION, "invalid message format");
}
void reply_notice(void *user, const ColonnadeError *notice);
void reply_parameter(Wire *wire, const char *name, const char *value);
void reply_ready(Connection *connection);
/* `formats` is a count and that many codes, as in Bind, or empty for text. */
void reply_shape(Connection *connection, Shape shape, Message formats);
bool reply_rows(Connection *connection, const ColonnadeResult *result, int first, int end, Message formats);
bool format_is_binary(Message formats, int column);

/* formats.c */

/* Adds a value with its length. */
void value_send(Connection *connection, Value value, Type type, bool is_binary);
/* Binds parameter `number`, from 1. False with an error sent. */
bool value_receive(Connection *connection, ColonnadeStatement *statement, int number, Message value,
                   bool is_binary);

/* packed.c */

/* Whether the session has asked for packed results, and this shape allows them. */
bool packs(const Connection *connection, Shape shape);
/* In the connection's arena. NULL when memory fails. */
const Text *packed_make(Connection *connection, const int32_t *values, int count);
void packer_free(Connection *connection);

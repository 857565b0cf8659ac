/* From a client's first bytes until its session is ready. */
#include "engine/server/connection.h"
#include "storage/base/clock.h"
#include "storage/base/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PROTOCOL_3 = 3 << 16,
    CANCEL_REQUEST = 80877102,
    TLS_REQUEST = 80877103,
    GSS_REQUEST = 80877104,
    LONGEST_GREETING = 10000,
    LOGIN_SECONDS = 10,

    /* Unless a role or one of its groups says otherwise. Superusers have no limit but the server's. */
    DEFAULT_CONNECTION_LIMIT = 20,
    DEFAULT_MESSAGE_BYTES = 1 << 18,
    DEFAULT_STATEMENTS_PER_SECOND = 2000,
    DEFAULT_NICENESS = 5,
    LONGEST_MESSAGE = 65 << 20,
    KEPT_FOR_SUPERUSERS = 3,
};

typedef struct Account {
    char name[NAME_SIZE], verifier[SCRAM_TEXT_SIZE];
    int64_t order;
    bool is_superuser;
    int connection_limit;
} Account;

static bool is_extension(const char *name) { return strncmp(name, "_pq_.", strlen("_pq_.")) == 0; }

/* A client must be told of a later version, and of each extension, that it asks for in vain. */
static void negotiate(Wire *wire, int32_t version, Message parameters) {
    int count = 0;
    Message counted = parameters;
    for (const char *name; *(name = message_string(&counted)); message_string(&counted))
        count += is_extension(name);
    if (version == PROTOCOL_3 && !count) return;
    wire_begin(wire, 'v');
    wire_int32(wire, PROTOCOL_3);
    wire_int32(wire, count);
    for (const char *name; *(name = message_string(&parameters)); message_string(&parameters))
        if (is_extension(name)) wire_string(wire, name);
    wire_end(wire);
}

/* Answers requests for encryption, and gives the parameters of the message that starts a session. */
static bool greet(Connection *connection, Message *greeting) {
    Wire *wire = &connection->wire;
    SSL_CTX *tls = connection->is_adopted ? NULL : connection->server->tls;
    for (int attempt = 0; attempt < 3; attempt++) {
        Arrival arrival = wire_receive(wire, false, LONGEST_GREETING, greeting);
        if (arrival != ARRIVED)
            return arrival != HUNG_UP &&
                   reply_fatal(connection, STATE_PROTOCOL_VIOLATION, "invalid length of startup packet");
        int32_t code = message_int32(greeting);
        if (code == CANCEL_REQUEST) {
            int32_t id = message_int32(greeting), key = message_int32(greeting);
            if (message_is_whole(greeting)) server_cancel(connection->server, id, key);
            return false;
        }
        if (code == TLS_REQUEST || code == GSS_REQUEST) {
            bool agrees = code == TLS_REQUEST && tls && !wire->tls;
            wire_bytes(wire, agrees ? "S" : "N", 1);
            wire_flush(wire);
            if (agrees && !wire_start_tls(wire, tls)) return false;
            continue;
        }
        if (code >> 16 != PROTOCOL_3 >> 16)
            return reply_fatal(connection, STATE_FEATURE_NOT_SUPPORTED,
                               "unsupported frontend protocol: this server speaks 3.0");
        if (tls && !wire->tls)
            return reply_fatal(connection, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                               "this server takes only connections with TLS");
        negotiate(wire, code, *greeting);
        return true;
    }
    return reply_malformed(connection);
}

static bool read_user(Connection *connection, Message parameters, Account *account) {
    for (const char *name; *(name = message_string(&parameters));) {
        const char *value = message_string(&parameters);
        if (strcmp(name, "user") == 0) snprintf(account->name, sizeof account->name, "%s", value);
    }
    if (!message_is_whole(&parameters)) return reply_malformed(connection);
    return *account->name ||
           reply_fatal(connection, STATE_INVALID_AUTHORIZATION_SPECIFICATION, "no user name was given");
}

/* A role without a limit of its own has that of its group. */
static int connection_limit_of(const Catalog *catalog, const Object *role) {
    int limit = role->role.connection_limit;
    for (int i = 0; limit < 0 && i < role->role.groups.count; i++) {
        const Object *group = catalog_find(catalog, OBJECT_ROLE, NULL, role->role.groups.items[i]);
        if (group) limit = group->role.connection_limit;
    }
    return limit >= 0 ? limit : role->role.is_superuser ? MAX_CONNECTIONS : DEFAULT_CONNECTION_LIMIT;
}

static bool look_up(Session *session, Account *account, bool has_link) {
    bool ok = session_enter(session);
    const Object *role = ok ? catalog_find(session->catalog, OBJECT_ROLE, NULL, account->name) : NULL;
    if (role && (role->role.can_log_in || has_link) && role->role.verifier) {
        snprintf(account->verifier, sizeof account->verifier, "%s", role->role.verifier);
        account->order = role->order;
        account->is_superuser = role->role.is_superuser;
        account->connection_limit = connection_limit_of(session->catalog, role);
    }
    return session_leave(session, ok);
}

static void send_authentication(Wire *wire, int32_t code, const char *data, size_t length) {
    wire_begin(wire, 'R');
    wire_int32(wire, code);
    wire_bytes(wire, data, length);
    wire_end(wire);
}

static bool receive_answer(Connection *connection, Message *answer) {
    wire_flush(&connection->wire);
    Arrival arrival = wire_receive(&connection->wire, true, LONGEST_GREETING, answer);
    return arrival != HUNG_UP && ((arrival == ARRIVED && answer->type == 'p') || reply_malformed(connection));
}

static bool authenticate(Connection *connection, const Account *account) {
    enum { OK = 0, SASL = 10, SASL_CONTINUE = 11, SASL_FINAL = 12 };
    static const char mechanisms[] = "SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0";
    const char *plain = mechanisms + strlen(mechanisms) + 1;
    Wire *wire = &connection->wire;
    Message answer;
    Scram scram;
    scram_start(&scram, wire->tls ? SSL_get_certificate(wire->tls) : NULL);
    const char *offered = scram.channel_size ? mechanisms : plain;
    send_authentication(wire, SASL, offered, (size_t)(mechanisms + sizeof mechanisms - offered));
    if (!receive_answer(connection, &answer)) return false;
    const char *chosen = message_string(&answer);
    scram.is_bound = offered != plain && strcmp(chosen, mechanisms) == 0;
    bool is_scram = scram.is_bound || strcmp(chosen, plain) == 0;
    size_t length = (size_t)message_int32(&answer);
    const char *first = message_bytes(&answer, length);
    if (!is_scram || !message_is_whole(&answer) ||
        !scram_challenge(&scram, account->verifier, connection->server->secret, account->name, first, length))
        return reply_fatal(connection, STATE_PROTOCOL_VIOLATION, "malformed SCRAM message");
    send_authentication(wire, SASL_CONTINUE, scram.answer, strlen(scram.answer));
    if (!receive_answer(connection, &answer)) return false;
    if (!scram_verify(&scram, answer.next, (size_t)(answer.end - answer.next)))
        return reply_fatal(connection, STATE_INVALID_PASSWORD,
                           "password authentication failed for user \"%s\"", account->name);
    send_authentication(wire, SASL_FINAL, scram.answer, strlen(scram.answer));
    send_authentication(wire, OK, NULL, 0);
    return true;
}

static bool take_place(Connection *connection, const Account *account) {
    ColonnadeServer *server = connection->server;
    int total = 0, own = 0, by_link = 0;
    pthread_mutex_lock(&server->mutex);
    for (const Connection *other = server->connections; other; other = other->next) {
        total += *other->role && !other->is_over;
        own += strcmp(other->role, account->name) == 0 && !other->is_over;
        by_link += *other->role && strcmp(other->link.role, connection->link.role) == 0 && !other->is_over;
    }
    bool is_full = total >= MAX_CONNECTIONS - (account->is_superuser ? 0 : KEPT_FOR_SUPERUSERS) ||
                   (connection->is_adopted && by_link >= connection->link.connection_limit);
    bool has_place = !is_full && own < account->connection_limit;
    connection->role_order = account->order;
    if (has_place) memcpy(connection->role, account->name, sizeof connection->role);
    pthread_mutex_unlock(&server->mutex);
    return has_place ||
           (is_full ? reply_fatal(connection, STATE_TOO_MANY_CONNECTIONS, "sorry, too many clients already")
                    : reply_fatal(connection, STATE_TOO_MANY_CONNECTIONS,
                                  "too many connections for role \"%s\"", account->name));
}

/* As the role was given it, whatever the session sets. */
static long role_number(Session *session, const char *name, long fallback) {
    const Setting *setting = settings_find(session, name);
    long number = setting && setting->initial ? strtol(setting->initial->bytes, NULL, 10) : 0;
    return number > 0 ? number : fallback;
}

static void apply_limits(Connection *connection, const Account *account) {
    Session *session = connection->session;
    long rate = role_number(session, "server.statements_per_second",
                            account->is_superuser ? 0 : DEFAULT_STATEMENTS_PER_SECOND);
    long bytes = role_number(session, "server.message_bytes",
                             account->is_superuser ? LONGEST_MESSAGE : DEFAULT_MESSAGE_BYTES);
    connection->nanoseconds_per_statement = rate ? 1000000000 / rate : 0;
    connection->longest_message = (size_t)(bytes < LONGEST_MESSAGE ? bytes : LONGEST_MESSAGE);
    /* Clients give way to the threads of the host, which keep time. A superuser may hold the writer, so does
     * not. */
    long niceness = role_number(session, "server.niceness", account->is_superuser ? 0 : DEFAULT_NICENESS);
    if (niceness) workspace_leave_pool(session->workspace); /* whose threads have the host's priority */
    machine_lower_thread_priority((int)(niceness % 40));
}

/* Cuts out the next word, in which a backslash makes the following character plain. */
static char *take_word(char **rest) {
    char *from = *rest + strspn(*rest, " "), *word = from, *to = from;
    for (; *from && *from != ' '; from++) *to++ = *from == '\\' && from[1] ? *++from : *from;
    *rest = from + (*from != '\0');
    *to = '\0';
    return word;
}

/* "-c name=value" and "--name=value", as in PGOPTIONS. */
static bool apply_options(Session *session, char *options) {
    for (char *word; *(word = take_word(&options));) {
        char *value = strchr(word, '=');
        if (!value) continue;
        *value = '\0';
        if (!colonnade_set(session, word + (*word == '-' && word[1] ? 2 : 0), value + 1)) return false;
    }
    return true;
}

static bool apply_parameters(Connection *connection, Message parameters) {
    for (const char *name; *(name = message_string(&parameters));) {
        char *value = (char *)message_string(&parameters);
        if (strcmp(name, "user") == 0 || is_extension(name)) continue;
        if (strcmp(name, "database") == 0 && !settings_set_initial(connection->session, name, value))
            return false;
        if (!(strcmp(name, "options") == 0 ? apply_options(connection->session, value)
                                           : colonnade_set(connection->session, name, value)))
            return false;
    }
    return true;
}

static void welcome(Connection *connection, const Account *account) {
    static const char *const reported[REPORTED_COUNT] = {"application_name",
                                                         "client_encoding",
                                                         "DateStyle",
                                                         "integer_datetimes",
                                                         "IntervalStyle",
                                                         "server_encoding",
                                                         "server_version",
                                                         "standard_conforming_strings",
                                                         "TimeZone",
                                                         "in_hot_standby",
                                                         "default_transaction_read_only"};
    Wire *wire = &connection->wire;
    for (size_t i = 0; i < REPORTED_COUNT; i++)
        connection->reported[i] = (Reported){reported[i], settings_find(connection->session, reported[i])};
    reply_parameter(wire, "is_superuser", account->is_superuser ? "on" : "off");
    reply_parameter(wire, "session_authorization", account->name);
    wire_begin(wire, 'K');
    wire_int32(wire, connection->id);
    wire_int32(wire, connection->cancel_key);
    wire_end(wire);
    reply_ready(connection);
}

static bool refuse_for_session(Connection *connection) {
    const Error *error = &connection->session->error;
    return reply_fatal(connection, error->state, "%s", error->message);
}

bool login(Connection *connection) {
    ColonnadeServer *server = connection->server;
    Account account = {0};
    Message greeting;
    char parameters[LONGEST_GREETING];
    connection->wire.deadline = clock_nanoseconds() + LOGIN_SECONDS * (int64_t)1000000000;
    if (!greet(connection, &greeting) || !read_user(connection, greeting, &account)) return false;
    size_t length = (size_t)(greeting.end - greeting.next);
    greeting = (Message){.next = memcpy(parameters, greeting.next, length), .end = parameters + length};

    Session *session = colonnade_session_open(server->database);
    if (!session) return reply_fatal(connection, STATE_OUT_OF_MEMORY, "out of memory");
    pthread_mutex_lock(&server->mutex);
    connection->session = session;
    pthread_mutex_unlock(&server->mutex);
    bool has_link = connection->is_adopted;
    if (has_link && !links_admit(connection, account.name)) return false;
    if (!look_up(session, &account, has_link)) return refuse_for_session(connection);
    if (!(has_link || authenticate(connection, &account)) || !take_place(connection, &account)) return false;
    if (!session_log_in(session, account.name, true)) return refuse_for_session(connection);
    if (session_login_order(session) != account.order)
        return reply_fatal(connection, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                           "role \"%s\" has been dropped", account.name);
    if (!apply_parameters(connection, greeting)) return refuse_for_session(connection);
    if (!wire_move(&connection->wire, session_lasting_memory(session)))
        return reply_fatal(connection, STATE_OUT_OF_MEMORY,
                           "the other connections of role \"%s\" have taken its memory", account.name);
    arena_fini(&connection->arena);
    arena_init(&connection->arena, session_lasting_memory(session));
    apply_limits(connection, &account);
    connection->results = settings_find(session, "server.results");
    connection->wire.deadline = 0;
    server_log(connection, "%s logged in", account.name);
    welcome(connection, &account);
    return true;
}

/* The listening socket, and the lives of connections. */
#include "engine/server/connection.h"
#include "storage/snapshot.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/rand.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_STRANGERS = 64, SWEEP_MILLISECONDS = 250, GOODBYE_ROUNDS = 200 };

void server_log(const Connection *connection, const char *format, ...) {
    const ColonnadeServerOptions *options = &connection->server->options;
    char line[ERROR_MESSAGE_SIZE];
    int length = snprintf(line, sizeof line, "%s: ", connection->peer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - (size_t)length, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ') *at = '?';
    if (options->on_log) options->on_log(options->user, line);
}

void server_cancel(ColonnadeServer *server, int32_t id, int32_t key) {
    pthread_mutex_lock(&server->mutex);
    for (Connection *connection = server->connections; connection; connection = connection->next)
        if (connection->id == id && connection->cancel_key == key && connection->session)
            colonnade_cancel(connection->session);
    pthread_mutex_unlock(&server->mutex);
}

static void *serve(void *argument) {
    Connection *connection = argument;
    ColonnadeServer *server = connection->server;
    if (login(connection)) queries_serve(connection);
    shutdown(connection->wire.socket, SHUT_RDWR);
    packer_free(connection);
    wire_fini(&connection->wire);
    arena_fini(&connection->arena);

    pthread_mutex_lock(&server->mutex);
    Session *session = connection->session;
    connection->session = NULL;
    connection->is_over = true;
    pthread_mutex_unlock(&server->mutex);
    colonnade_session_close(session);
    return NULL;
}

/* Frees the connections that have ended, and returns whether any is left. */
static bool sweep(ColonnadeServer *server) {
    Connection *ended = NULL;
    pthread_mutex_lock(&server->mutex);
    for (Connection **link = &server->connections, *connection; (connection = *link);) {
        if (connection->is_over) {
            *link = connection->next;
            connection->next = ended;
            ended = connection;
        } else {
            link = &connection->next;
        }
    }
    bool has_more = server->connections;
    pthread_mutex_unlock(&server->mutex);
    for (Connection *next; ended; ended = next) {
        next = ended->next;
        pthread_join(ended->thread, NULL);
        close(ended->wire.socket);
        free(ended);
    }
    return has_more;
}

/* Connections that never log in must not keep others out, so the oldest of too many is dropped. */
static void limit_strangers(ColonnadeServer *server) {
    int count = 0;
    for (Connection *connection = server->connections; connection; connection = connection->next)
        if (!*connection->role && !connection->is_over && ++count > MAX_STRANGERS)
            shutdown(connection->wire.socket, SHUT_RDWR);
}

/* Takes over the socket. */
static bool start_connection(ColonnadeServer *server, int socket, const char *peer, bool is_adopted) {
    Connection *connection = calloc(1, sizeof *connection);
    bool ok = connection &&
              RAND_bytes((unsigned char *)&connection->cancel_key, sizeof connection->cancel_key) == 1;
    if (ok) {
        snprintf(connection->peer, PEER_SIZE, "%s", peer);
        connection->server = server;
        connection->is_adopted = is_adopted;
        connection->bell = -1;
        connection->wire = (Wire){socket, .memory = &server->database->memory};
        arena_init(&connection->arena, &server->database->memory);
        pthread_mutex_lock(&server->mutex);
        connection->id = server->last_id = server->last_id % INT32_MAX + 1;
        connection->next = server->connections;
        ok = pthread_create(&connection->thread, NULL, serve, connection) == 0;
        if (ok) server->connections = connection;
        limit_strangers(server);
        pthread_mutex_unlock(&server->mutex);
    }
    if (ok) return true;
    free(connection);
    close(socket);
    return false;
}

static bool admit(ColonnadeServer *server) {
    char peer[PEER_SIZE];
    int socket = listen_accept(server->socket, peer);
    if (socket < 0) return errno == EAGAIN || errno == ECONNABORTED;
    return start_connection(server, socket, peer, false);
}

bool colonnade_server_adopt(ColonnadeServer *server, int socket, const char *peer) {
    return start_connection(server, socket, peer, true);
}

/* Ends the connections of roles that are gone or may no longer log in. Each says so itself, once its read
 * fails. */
static void dismiss_strays(ColonnadeServer *server) {
    pthread_mutex_lock(&server->mutex);
    const Snapshot *snapshot = snapshot_acquire(server->database->store);
    for (Connection *connection = server->connections; snapshot && connection;
         connection = connection->next) {
        if (!*connection->role || !connection->session) continue;
        const Object *role = catalog_find(snapshot_tag(snapshot), OBJECT_ROLE, NULL, connection->role);
        if (role && role->order == connection->role_order &&
            (connection->is_adopted ? links_hold(connection, snapshot_tag(snapshot)) : role->role.can_log_in))
            continue;
        atomic_store(&connection->is_dismissed, true);
        colonnade_cancel(connection->session);
        shutdown(connection->wire.socket, SHUT_RD);
    }
    pthread_mutex_unlock(&server->mutex);
    if (snapshot) snapshot_release(snapshot);
}

static void *listen_for_clients(void *argument) {
    ColonnadeServer *server = argument;
    while (!atomic_load(&server->is_closing)) {
        bool has_client = poll(&(struct pollfd){server->socket, POLLIN}, 1, SWEEP_MILLISECONDS) > 0;
        sweep(server);
        dismiss_strays(server);
        if (has_client && !admit(server) && !atomic_load(&server->is_closing))
            poll(NULL, 0, SWEEP_MILLISECONDS);
    }
    return NULL;
}

static bool load_certificate(ColonnadeServer *server, char *message, size_t size) {
    const char *certificate = server->options.certificate,
               *key = server->options.key ? server->options.key : certificate;
    SSL_CTX *tls = server->tls = SSL_CTX_new(TLS_server_method());
    const char *bad =
        !tls || SSL_CTX_use_certificate_chain_file(tls, certificate) != 1 ? certificate
        : SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) != 1 || SSL_CTX_check_private_key(tls) != 1
            ? key
            : NULL;
    if (bad) {
        unsigned long code = ERR_get_error();
        const char *reason =
            ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
        snprintf(message, size, "cannot use \"%s\" for TLS: %s", bad,
                 reason ? reason : "it is not in PEM form");
        return false;
    }
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    /* Messages say how long they are, so an early end harms nothing, and a goodbye can still follow it. */
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET | SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE);
    return true;
}

ColonnadeServer *colonnade_server_open(Colonnade *database, const ColonnadeServerOptions *options,
                                       char *message, size_t size) {
    ColonnadeServer *server = calloc(1, sizeof *server);
    snprintf(message, size, "%s", server ? "there is no source of randomness" : "out of memory");
    if (!server) return NULL;
    server->database = database;
    server->options = *options;
    server->socket = -1;
    server->port = options->port;
    pthread_mutex_init(&server->mutex, NULL);
    if (RAND_bytes(server->secret, sizeof server->secret) == 1 &&
        (!options->certificate || load_certificate(server, message, size)) &&
        (options->port < 0 ||
         (server->socket = listen_on(options->address, &server->port, message, size)) >= 0))
        return server;
    colonnade_server_close(server);
    return NULL;
}

int colonnade_server_port(const ColonnadeServer *server) { return server->port; }

/* The server's threads take no signals, SIGPIPE least of all. */
bool colonnade_server_start(ColonnadeServer *server) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    server->is_started = pthread_create(&server->listener, NULL, listen_for_clients, server) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return server->is_started;
}

void colonnade_server_close(ColonnadeServer *server) {
    if (!server) return;
    atomic_store(&server->is_closing, true);
    if (server->socket >= 0) shutdown(server->socket, SHUT_RDWR);
    if (server->is_started) pthread_join(server->listener, NULL);
    /* A connection whose read fails says goodbye. One that waits for its client to read is cut off in the
     * end. */
    for (int round = 0; sweep(server); round++) {
        pthread_mutex_lock(&server->mutex);
        for (Connection *connection = server->connections; connection; connection = connection->next) {
            shutdown(connection->wire.socket, round < GOODBYE_ROUNDS ? SHUT_RD : SHUT_RDWR);
            if (connection->session) colonnade_cancel(connection->session);
        }
        pthread_mutex_unlock(&server->mutex);
        poll(NULL, 0, 5);
    }
    if (server->socket >= 0) close(server->socket);
    SSL_CTX_free(server->tls);
    pthread_mutex_destroy(&server->mutex);
    free(server);
}

static const char *make_verifier(Arena *arena, const char *password, Error *error) {
    char verifier[SCRAM_TEXT_SIZE];
    const char *copy = scram_make_verifier(password, verifier) ? arena_string(arena, verifier) : NULL;
    if (!copy) error_out_of_memory(error);
    return copy;
}

void colonnade_enable_passwords(Colonnade *database) { database->make_verifier = make_verifier; }

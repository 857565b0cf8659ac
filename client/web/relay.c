#include "client/web/relay.h"

#include "client/chars.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PIECE_SIZE = 1 << 15,
    MOST_DESCRIPTORS = 448, /* With those that the server has for each connection, under the usual 1,024. */
    PATIENCE_SECONDS = 10
};

#define PROTOCOL "relay"

/* The library watches a duplicate of the socket, and closes that as soon as the peer hangs up. The last
 * words, such as why a login failed, are then still read from the original. */
typedef struct Relay {
    struct lws *websocket, *watcher; /* NULL once closed */
    int socket;
    Chars unsent; /* to the socket */
} Relay;

static void free_if_unused(Relay *relay) {
    if (relay->websocket || relay->watcher) return;
    close(relay->socket);
    chars_fini(&relay->unsent);
    free(relay);
}

static struct lws *watch(Hub *hub, int socket, void *owner) {
    int duplicate = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    lws_adopt_desc_t adoption = {hub->vhost, LWS_ADOPT_RAW_FILE_DESC, {.filefd = duplicate}, PROTOCOL, NULL,
                                 owner};
    return duplicate < 0 ? NULL : lws_adopt_descriptor_vhost_via_info(&adoption);
}

bool relay_join(struct lws *websocket, int socket) {
    Relay *relay = calloc(1, sizeof *relay);
    struct lws *watcher = relay ? watch(hub_of(websocket), socket, NULL) : NULL;
    if (!watcher) {
        close(socket);
        free(relay);
        return false;
    }
    *relay = (Relay){websocket, watcher, socket};
    lws_set_opaque_user_data(websocket, relay);
    lws_set_opaque_user_data(watcher, relay);
    return true;
}

/* What a peer that has hung up did not take is dropped. */
static void pass_to_socket(Relay *relay) {
    ssize_t sent = send(relay->socket, relay->unsent.bytes, relay->unsent.length, MSG_NOSIGNAL);
    if (sent > 0) chars_remove(&relay->unsent, 0, (size_t)sent);
    if (!relay->watcher || (sent < 0 && errno != EAGAIN)) chars_clear(&relay->unsent);
    lws_rx_flow_control(relay->websocket, !relay->unsent.length);
    if (relay->unsent.length) lws_callback_on_writable(relay->watcher);
}

/* False at the end. */
static bool pass_to_websocket(Relay *relay) {
    unsigned char piece[LWS_PRE + PIECE_SIZE];
    ssize_t got = read(relay->socket, piece + LWS_PRE, PIECE_SIZE);
    bool goes_on = got > 0 ? lws_write(relay->websocket, piece + LWS_PRE, (size_t)got, LWS_WRITE_BINARY) >= 0
                           : got < 0 && errno == EAGAIN;
    if (relay->watcher)
        lws_rx_flow_control(relay->watcher, true);
    else
        lws_callback_on_writable(relay->websocket);
    return goes_on;
}

static void accept_one(Hub *hub) {
    char peer[PEER_SIZE];
    int socket = listen_accept(hub->listener, peer);
    if (socket >= 0) hub->on_accept(hub, socket);
}

int relay_handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                 size_t length) {
    Relay *relay = connection ? lws_get_opaque_user_data(connection) : NULL;
    if (reason == LWS_CALLBACK_RAW_RX_FILE && !relay) return accept_one(hub_of(connection)), 0;
    if (!relay) return lws_callback_http_dummy(connection, reason, user, in, length);
    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        if (!chars_append(&relay->unsent, in, length)) return -1;
        pass_to_socket(relay);
        return 0;
    case LWS_CALLBACK_RAW_WRITEABLE_FILE:
        if (relay->websocket) pass_to_socket(relay);
        return 0;
    case LWS_CALLBACK_RAW_RX_FILE:
        if (!relay->websocket) return -1;
        lws_rx_flow_control(connection, false);
        lws_callback_on_writable(relay->websocket);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        if (pass_to_websocket(relay)) return 0;
        lws_close_reason(connection, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return -1;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
        relay->websocket = NULL;
        shutdown(relay->socket, SHUT_RDWR);
        break;
    case LWS_CALLBACK_RAW_CLOSE_FILE:
        relay->watcher = NULL;
        if (!relay->websocket) break;
        lws_callback_on_writable(relay->websocket);
        lws_set_timeout(relay->websocket, PENDING_TIMEOUT_USER_OK, PATIENCE_SECONDS);
        break;
    default: return 0;
    }
    lws_set_opaque_user_data(connection, NULL);
    free_if_unused(relay);
    return 0;
}

bool hub_open(Hub *hub, struct lws_context_creation_info info) {
    lws_set_log_level(0, NULL);
    hub->protocols[0] =
        (struct lws_protocols){PROTOCOL, hub->on_event, .rx_buffer_size = PIECE_SIZE + LWS_PRE};
    info.protocols = hub->protocols;
    info.user = hub;
    info.uid = info.gid = -1;
    info.alpn = "http/1.1";
    info.timeout_secs = PATIENCE_SECONDS;
    info.fd_limit_per_thread = info.max_http_header_pool = MOST_DESCRIPTORS;
    info.options |= LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
    hub->context = lws_create_context(&info);
    hub->vhost = hub->context ? lws_create_vhost(hub->context, &info) : NULL;
    return hub->vhost && watch(hub, hub->listener, NULL);
}

static void *run_hub(void *argument) {
    Hub *hub = argument;
    while (!atomic_load(&hub->is_closing) && lws_service(hub->context, 0) >= 0) continue;
    return NULL;
}

bool hub_start(Hub *hub) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    hub->is_started = pthread_create(&hub->thread, NULL, run_hub, hub) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return hub->is_started;
}

void hub_close(Hub *hub) {
    atomic_store(&hub->is_closing, true);
    if (hub->is_started) {
        lws_cancel_service(hub->context);
        pthread_join(hub->thread, NULL);
    }
    if (hub->context) lws_context_destroy(hub->context);
    if (hub->listener >= 0) close(hub->listener);
}

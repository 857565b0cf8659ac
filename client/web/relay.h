/* Carries bytes between WebSockets and plain sockets, on a thread of its own. A side that takes nothing holds
 * up only its partner. The site and `connect` both use it, from opposite ends. */
#pragma once

#include "storage/base/listen.h"

#include <libwebsockets.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#define RELAY_PATH "/wire"

typedef struct Hub Hub;

/* Set the first three fields, and zero the rest. */
struct Hub {
    int listener; /* closed with the hub */
    /* Both run on the hub's thread. `on_event` ends by passing the event to relay_handle. */
    void (*on_accept)(Hub *hub, int socket);
    lws_callback_function *on_event;

    struct lws_protocols protocols[2];
    struct lws_context *context;
    struct lws_vhost *vhost;
    pthread_t thread;
    bool is_started;
    atomic_bool is_closing;
};

/* `info` has the caller's own settings. Call hub_close either way. */
bool hub_open(Hub *hub, struct lws_context_creation_info info);
bool hub_start(Hub *hub);
void hub_close(Hub *hub);
static inline Hub *hub_of(struct lws *connection) { return lws_context_user(lws_get_context(connection)); }

/* Joins a WebSocket that is established to a socket, which it closes in the end, or at once if it fails. */
bool relay_join(struct lws *websocket, int socket);
int relay_handle(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                 size_t length);

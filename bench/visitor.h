/* A player who comes by a link, and watches the same queries as the page does. Failures are in the link's
 * error. */
#pragma once

#include "client/remote/feed.h"
#include "client/remote/tunnel.h"

typedef struct Visitor {
    Tunnel *tunnel;
    Link link;
    bool looks; /* it applies the changes to its picture, which takes time from a server on the same cores */
    Picture picture, versions, before;
    size_t delta_size;    /* of the last round */
    double changed_share; /* of its pixels, if it looks */
} Visitor;

/* Call visitor_close either way. */
bool visitor_open(Visitor *visitor, const char *link, const char *name);
void visitor_close(Visitor *visitor);
bool visitor_sit(Visitor *visitor, bool looks);
bool visitor_hold(Visitor *visitor, const char *controls, int motion);
bool visitor_await_round(Visitor *visitor);

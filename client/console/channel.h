/* Where a console's SQL goes: to a session here, or to a server. One thread uses it, and any may cancel. */
#pragma once

#include "client/remote/link.h"

/* For a session that is lent, set it and zero the rest. */
typedef struct Channel {
    ColonnadeSession *session;
    ColonnadeStatement *statement;
    Colonnade *mirror; /* for a server: a database of its own, into which results are copied */
    Link link;
    char tag[64];
} Channel;

/* It connects when it is first used. False when memory fails. */
bool channel_init_remote(Channel *channel, Address address);
void channel_fini(Channel *channel);

/* One statement, with texts for $1 and so on. The result and the tag last until the next query. NULL on
 * failure. */
const ColonnadeResult *channel_query(Channel *channel, const char *sql, int count,
                                     const char *const *parameters);
const char *channel_error(const Channel *channel);
ColonnadeTransaction channel_transaction(const Channel *channel);
void channel_cancel(Channel *channel);

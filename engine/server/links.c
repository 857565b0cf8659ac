/* Logging in by a link, which only connections that the host hands over can do. A link is a role that cannot
 * log in otherwise, with a secret for its password and the setting server.link:
 *
 *   shared  Whoever knows the secret is that role.
 *   guests  They are a member of it, under a name of their choice. The member is made at the first visit, and
 *           its password is a key that the visitor made up, so that nobody else can take the name.
 *
 * The password is "SECRET" or "SECRET KEY NAME", in the clear: a page from an address without TLS has no
 * means to compute SCRAM. */
#include "engine/server/connection.h"
#include "storage/base/clock.h"
#include "storage/base/utf8.h"

#include <stdio.h>
#include <string.h>

enum {
    CLEARTEXT_PASSWORD = 3,
    LONGEST_PASSWORD = 256,
    LONGEST_NAME = 20, /* in characters */
    SHORTEST_KEY = 32,
    GUEST_CONNECTIONS = 6,
    MOST_GUESTS = 1000,
    NANOSECONDS_PER_GUEST = 500000000,
    GUESTS_AT_ONCE = 32
};

/* What the catalog says of the two roles. It is copied, since hashing a password takes a while. */
typedef struct Visit {
    const char *link, *secret, *key, *name;
    char link_verifier[SCRAM_TEXT_SIZE], guest_verifier[SCRAM_TEXT_SIZE];
    int link_limit;
    bool takes_guests, is_name_taken;
} Visit;

static const char *link_kind(const Object *role) {
    for (int i = 0; role && role->role.verifier && !role->role.can_log_in && i < role->role.settings.count;
         i++)
        if (strcmp(role->role.settings.items[i].name, "server.link") == 0)
            return role->role.settings.items[i].value;
    return NULL;
}

static bool is_guest_of(const Object *role, const char *link) {
    return role && role->role.verifier && !role->role.can_log_in && role->role.groups.count &&
           strcmp(role->role.groups.items[0], link) == 0;
}

static bool look_up(Session *session, Visit *visit) {
    bool ok = session_enter(session);
    const Object *link = ok ? catalog_find(session->catalog, OBJECT_ROLE, NULL, visit->link) : NULL;
    if (link_kind(link)) {
        const Object *guest = catalog_find(session->catalog, OBJECT_ROLE, NULL, visit->name);
        snprintf(visit->link_verifier, SCRAM_TEXT_SIZE, "%s", link->role.verifier);
        snprintf(visit->guest_verifier, SCRAM_TEXT_SIZE, "%s",
                 is_guest_of(guest, visit->link) ? guest->role.verifier : "");
        visit->link_limit = link->role.connection_limit;
        visit->takes_guests = strcmp(link_kind(link), "guests") == 0;
        visit->is_name_taken = guest;
    }
    return session_leave(session, ok);
}

static bool is_good_name(const char *name) {
    size_t length = strlen(name), characters = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        /* Control characters, of ASCII and of Latin-1, would steer a terminal that shows the name. */
        if (*at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0)) return false;
        characters += !utf8_is_continuation((char)*at);
    }
    return length && length < NAME_SIZE && characters <= LONGEST_NAME && name[0] != ' ' &&
           name[length - 1] != ' ' && utf8_valid_prefix(name, length) == length;
}

static char *add_quoted(char *end, const char *text, char quote) {
    for (*end++ = quote; *text; *end++ = *text++)
        if (*text == quote) *end++ = quote;
    *end++ = quote;
    *end = '\0';
    return end;
}

static bool may_add_guest_now(ColonnadeServer *server) {
    int64_t now = clock_nanoseconds(), earliest = now - (int64_t)GUESTS_AT_ONCE * NANOSECONDS_PER_GUEST;
    pthread_mutex_lock(&server->mutex);
    if (server->next_guest_at < earliest || !server->next_guest_at) server->next_guest_at = earliest;
    bool may = server->next_guest_at < now;
    if (may) server->next_guest_at += NANOSECONDS_PER_GUEST;
    pthread_mutex_unlock(&server->mutex);
    return may;
}

static bool add_guest(Connection *connection, const Visit *visit) {
    Session *session = connection->session;
    char sql[4 * LONGEST_PASSWORD];
    add_quoted(stpcpy(sql, "SELECT FROM catalog.roles WHERE member_of = "), visit->link, '\'');
    const ColonnadeResult *guests = colonnade_execute(session, sql);
    if (guests && colonnade_row_count(guests) >= MOST_GUESTS)
        return reply_fatal(connection, STATE_CONFIGURATION_LIMIT_EXCEEDED, "this link has had %d guests",
                           MOST_GUESTS);
    if (!may_add_guest_now(connection->server))
        return reply_fatal(connection, STATE_TOO_MANY_CONNECTIONS, "too many new names at once");
    char *end = add_quoted(stpcpy(sql, "CREATE ROLE "), visit->name, '"');
    end += sprintf(end, " CONNECTION LIMIT %d PASSWORD '%s' IN ROLE ", GUEST_CONNECTIONS, visit->key);
    add_quoted(end, visit->link, '"');
    return colonnade_execute(session, sql) ||
           reply_fatal(connection, session->error.state, "%s", session->error.message);
}

static bool admit_guest(Connection *connection, const Visit *visit) {
    if (strlen(visit->key) < SHORTEST_KEY || visit->key[strspn(visit->key, "0123456789abcdef")])
        return reply_fatal(connection, STATE_PROTOCOL_VIOLATION, "a guest's key is at least %d hex digits",
                           SHORTEST_KEY);
    if (!is_good_name(visit->name))
        return reply_fatal(connection, STATE_INVALID_PARAMETER_VALUE,
                           "a name is 1 to %d printable characters, with no space at either end",
                           LONGEST_NAME);
    if (!visit->is_name_taken) return add_guest(connection, visit);
    return scram_matches(visit->guest_verifier, visit->key) ||
           reply_fatal(connection, STATE_DUPLICATE_OBJECT, "the name \"%s\" is taken", visit->name);
}

static const char *cut_word(char **rest) {
    const char *word = strsep(rest, " ");
    return word ? word : "";
}

bool links_admit(Connection *connection, char role[NAME_SIZE]) {
    Wire *wire = &connection->wire;
    Message answer;
    wire_begin(wire, 'R');
    wire_int32(wire, CLEARTEXT_PASSWORD);
    wire_end(wire);
    wire_flush(wire);
    Arrival arrival = wire_receive(wire, true, LONGEST_PASSWORD, &answer);
    if (arrival != ARRIVED || answer.type != 'p') return arrival != HUNG_UP && reply_malformed(connection);
    char password[LONGEST_PASSWORD], *rest = password;
    snprintf(password, sizeof password, "%s", message_string(&answer));
    Visit visit = {role};
    visit.secret = cut_word(&rest);
    visit.key = cut_word(&rest);
    visit.name = rest ? rest : "";
    if (!look_up(connection->session, &visit))
        return reply_fatal(connection, STATE_OUT_OF_MEMORY, "out of memory");
    if (!scram_matches(visit.link_verifier, visit.secret))
        return reply_fatal(connection, STATE_INVALID_PASSWORD, "this link is not valid");
    if (visit.takes_guests && !admit_guest(connection, &visit)) return false;

    pthread_mutex_lock(&connection->server->mutex);
    connection->link.connection_limit = visit.link_limit < 0 ? MAX_CONNECTIONS : visit.link_limit;
    memcpy(connection->link.role, role, NAME_SIZE);
    memcpy(connection->link.verifier, visit.link_verifier, SCRAM_TEXT_SIZE);
    pthread_mutex_unlock(&connection->server->mutex);
    if (visit.takes_guests) snprintf(role, NAME_SIZE, "%s", visit.name);
    wire_begin(wire, 'R');
    wire_int32(wire, 0);
    wire_end(wire);
    return true;
}

bool links_hold(const Connection *connection, const Catalog *catalog) {
    const Object *link = catalog_find(catalog, OBJECT_ROLE, NULL, connection->link.role);
    return link_kind(link) && strcmp(link->role.verifier, connection->link.verifier) == 0;
}

/* A feed: the server runs a client's queries after each tic, and pushes the results that have changed. It
 * travels in both directions of a COPY, as PostgreSQL's replication does, so libpq can carry it. See
 * docs/feeds.md. */
#include "engine/server/connection.h"
#include "engine/server/delta.h"
#include "storage/base/clock.h"

#include <endian.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    SLOT_COUNT = 32, /* Slot 0 marks the end of a round. */
    LONGEST_SIDE = 4096,
    ROUNDS_AFTER_FAILURE = 35,
    LEAST_CREDIT = 2,
    MOST_CREDIT = 32,
    MILLISECOND = 1000000,
    TOLERATED_DELAY = 60 * MILLISECOND,
    /* Between two rounds, when no tic is announced: by a host that keeps time, and by one that does not. */
    LONGEST_SILENCE = 250 * MILLISECOND,
    OWN_PERIOD = 1000 * MILLISECOND / 35
};

typedef struct Slot {
    char *sql;
    ColonnadeStatement *statement;
    int period, rest; /* in rounds; a period of 0 is not watched */
    uint64_t told;    /* the hash of what the client has, or 0 */
    Delta delta;      /* if it has a width, the rows are pixels */
} Slot;

/* Rounds that the client has not confirmed. When they take longer than the link's best, they are queueing up
 * somewhere, so fewer are let out, and the tics in between are never drawn. */
typedef struct Credit {
    int64_t sent_at[MOST_CREDIT], best_trip;
    unsigned sent, confirmed, rounds;
} Credit;

typedef struct Feed {
    Connection *connection;
    Slot slots[SLOT_COUNT];
    Credit credit;
    int bell[2]; /* a pipe, which gets a byte for each tic */
    bool is_due;
    int64_t last_round;
} Feed;

static bool credit_has_room(const Credit *credit) {
    return credit->sent - credit->confirmed < credit->rounds;
}

static void credit_confirm(Credit *credit) {
    unsigned under_way = credit->sent - credit->confirmed;
    if (!under_way) return;
    int64_t trip = clock_nanoseconds() - credit->sent_at[credit->confirmed++ % MOST_CREDIT];
    /* A delay that stays with the least credit is the link's own, so the best is forgotten bit by bit. */
    if (credit->rounds == LEAST_CREDIT) credit->best_trip += 2 * MILLISECOND;
    if (credit->confirmed == 1 || trip < credit->best_trip) credit->best_trip = trip;
    if (trip > credit->best_trip + TOLERATED_DELAY || credit->rounds > under_way + LEAST_CREDIT)
        credit->rounds -= credit->rounds > LEAST_CREDIT;
    else
        credit->rounds += credit->rounds < MOST_CREDIT;
}

/* A parcel is a CopyData with a slot's number and ordinary messages in it. Returns where it starts. */
static size_t parcel_begin(Wire *wire, int slot) {
    size_t start = wire->out.length;
    wire_begin(wire, 'd');
    wire_bytes(wire, &(char){(char)slot}, 1);
    wire->holds_back = true;
    return start;
}

static void parcel_end(Wire *wire, size_t start) {
    wire->message_start = start + 1;
    wire_end(wire);
    wire->holds_back = false;
}

static void parcel_drop(Wire *wire, size_t start) {
    if (!wire->is_broken) wire->out.length = start;
    wire->holds_back = false;
}

static uint64_t parcel_hash(const Wire *wire, size_t start) {
    uint64_t hash = 1;
    for (size_t at = start; at < wire->out.length; at++) hash = hash_fold(hash, (uint8_t)wire->out.bytes[at]);
    return hash | 1;
}

/* Values come as text, but for a BYTEA, which would be twice as long. */
static void add_result(Connection *connection, const Slot *slot, const ColonnadeResult *result) {
    if (!result) {
        reply_session_error(connection, slot->sql);
        return;
    }
    if (result->rows) {
        uint16_t codes[result->shape.count + 1];
        codes[0] = htobe16((uint16_t)result->shape.count);
        for (int i = 0; i < result->shape.count; i++)
            codes[i + 1] = htobe16(result->shape.types[i].kind == TYPE_BYTEA);
        Message formats = {.next = (char *)codes, .end = (char *)codes + sizeof codes};
        reply_shape(connection, result->shape, formats);
        if (!reply_rows(connection, result, 0, result->rows->count, formats)) return;
    }
    wire_begin(&connection->wire, 'C');
    wire_string(&connection->wire, colonnade_tag(result));
    wire_end(&connection->wire);
}

static void push_rows(Feed *feed, Slot *slot, const ColonnadeResult *result) {
    Wire *wire = &feed->connection->wire;
    size_t start = parcel_begin(wire, (int)(slot - feed->slots));
    add_result(feed->connection, slot, result);
    uint64_t hash = parcel_hash(wire, start);
    (hash == slot->told ? parcel_drop : parcel_end)(wire, start);
    slot->told = hash;
    if (!result) slot->rest = ROUNDS_AFTER_FAILURE;
}

static void push_picture(Feed *feed, Slot *slot) {
    enum { HAS_PICTURE = 2 }; /* which no hash is */
    Delta *delta = &slot->delta;
    size_t pitch = (size_t)delta->width * DELTA_PIXEL_SIZE;
    ColonnadeArray array = {delta->drawn, delta->width, delta->height, DELTA_PIXEL_SIZE, pitch};
    if (colonnade_scatter(slot->statement, &array) < 0) {
        memset(delta->drawn, 0, pitch * (size_t)delta->height);
        push_rows(feed, slot, NULL);
        return;
    }
    Wire *wire = &feed->connection->wire;
    size_t start = parcel_begin(wire, (int)(slot - feed->slots));
    (delta_send(delta, wire, slot->told != HAS_PICTURE) ? parcel_end : parcel_drop)(wire, start);
    slot->told = HAS_PICTURE;
}

/* All results of a round are of the same tic. The session waits for its rate before it holds that. */
static void run_round(Feed *feed) {
    Connection *connection = feed->connection;
    for (Slot *slot = feed->slots; slot < feed->slots + SLOT_COUNT; slot++)
        if (slot->period && !slot->rest) queries_pace(connection);
    bool is_pinned = colonnade_pin(connection->session);
    for (Slot *slot = feed->slots; slot < feed->slots + SLOT_COUNT; slot++) {
        if (!slot->period || slot->rest--) continue;
        slot->rest = slot->period - 1;
        if (is_pinned && slot->delta.width)
            push_picture(feed, slot);
        else
            push_rows(feed, slot, is_pinned ? colonnade_run(slot->statement) : NULL);
    }
    colonnade_unpin(connection->session);
    parcel_end(&connection->wire, parcel_begin(&connection->wire, 0));
    feed->is_due = false;
    feed->credit.sent_at[feed->credit.sent++ % MOST_CREDIT] = clock_nanoseconds();
}

static void empty_slot(Feed *feed, Slot *slot) {
    Memory *memory = &feed->connection->session->memory;
    colonnade_statement_free(slot->statement);
    memory_free(memory, slot->sql);
    delta_fini(&slot->delta, memory);
    *slot = (Slot){0};
}

static void refuse(Feed *feed, Slot *slot, SqlState state, const char *reason) {
    Wire *wire = &feed->connection->wire;
    size_t start = parcel_begin(wire, (int)(slot - feed->slots));
    reply_error(feed->connection, state, "%s", reason);
    parcel_end(wire, start);
    empty_slot(feed, slot);
}

/* A slot that gets the same text again keeps its plan. False with an error sent. */
static bool fill_slot(Feed *feed, Slot *slot, const char *sql) {
    Session *session = feed->connection->session;
    slot->period = slot->rest = 0;
    slot->told = 0;
    delta_fini(&slot->delta, &session->memory);
    if (slot->statement && strcmp(slot->sql, sql) == 0) return true;
    empty_slot(feed, slot);
    slot->sql = memory_alloc(&session->memory, strlen(sql) + 1);
    if (!slot->sql) return refuse(feed, slot, STATE_OUT_OF_MEMORY, "out of memory"), false;
    slot->statement = colonnade_prepare(session, memcpy(slot->sql, sql, strlen(sql) + 1));
    if (!slot->statement) return push_rows(feed, slot, NULL), false;
    if (slot->statement->ast && slot->statement->ast->kind != AST_BEGIN) return true;
    return refuse(feed, slot, STATE_FEATURE_NOT_SUPPORTED, "a feed takes a statement, and no BEGIN"), false;
}

/* An empty parcel parts the results of the slot's last query from those of this one. */
static void watch(Feed *feed, Slot *slot, const char *sql, Message *message) {
    Wire *wire = &feed->connection->wire;
    parcel_end(wire, parcel_begin(wire, (int)(slot - feed->slots)));
    int period = message_count(message), width = message_count(message), height = message_count(message);
    if (!message_is_whole(message) || !period) {
        empty_slot(feed, slot);
    } else if (width > LONGEST_SIDE || height > LONGEST_SIDE || !width != !height) {
        refuse(feed, slot, STATE_PROGRAM_LIMIT_EXCEEDED, "a picture's sides must be from 1 to 4096");
    } else if (fill_slot(feed, slot, sql)) {
        slot->period = period;
        if (width && !delta_init(&slot->delta, &feed->connection->session->memory, width, height))
            refuse(feed, slot, STATE_OUT_OF_MEMORY, "out of memory");
    }
}

static void run_once(Feed *feed, Slot *slot, const char *sql, Message *message, bool is_quiet) {
    bool is_filled = fill_slot(feed, slot, sql), ok = is_filled;
    for (int i = 0, count = message_count(message); i < count && !message->is_bad; i++) {
        const char *text = message_byte(message) ? message_string(message) : NULL;
        ok = ok && (text ? colonnade_bind_text(slot->statement, i + 1, text)
                         : colonnade_bind_null(slot->statement, i + 1));
    }
    if (!is_filled || !message_is_whole(message)) return;
    const ColonnadeResult *result = ok ? colonnade_run(slot->statement) : NULL;
    if (!result || !is_quiet) push_rows(feed, slot, result);
}

static bool obey(Feed *feed, Message *message) {
    char verb = message_byte(message);
    if (verb == 'A') {
        credit_confirm(&feed->credit);
        return message_is_whole(message);
    }
    int number = (uint8_t)message_byte(message);
    const char *sql = message_string(message);
    if (message->is_bad || !number || number >= SLOT_COUNT || !verb || !strchr("WRQ", verb)) return false;
    queries_pace(feed->connection);
    if (verb == 'W')
        watch(feed, &feed->slots[number], sql, message);
    else
        run_once(feed, &feed->slots[number], sql, message, verb == 'Q');
    return message_is_whole(message);
}

/* Waits for a tic or for the client, and returns whether the client has sent something. */
static bool await_news(Feed *feed) {
    Wire *wire = &feed->connection->wire;
    if (wire->consumed < wire->in.length || (wire->tls && SSL_pending(wire->tls))) return true;
    int64_t period = atomic_load(&feed->connection->server->keeps_time) ? LONGEST_SILENCE : OWN_PERIOD;
    int64_t left = feed->last_round + period - clock_nanoseconds();
    int timeout = feed->is_due ? (credit_has_room(&feed->credit) ? 0 : -1)
                  : left > 0   ? (int)(left / MILLISECOND) + 1
                               : 0;
    struct pollfd sources[] = {{wire->socket, POLLIN}, {feed->bell[0], POLLIN}};
    poll(sources, 2, timeout);
    char rings[64];
    int64_t now = clock_nanoseconds();
    if ((sources[1].revents && read(feed->bell[0], rings, sizeof rings) > 0) ||
        now >= feed->last_round + period) {
        feed->is_due = true;
        feed->last_round = now;
    }
    return sources[0].revents;
}

/* Returns whether the client has ended it in good order. */
static bool run_feed(Feed *feed) {
    Connection *connection = feed->connection;
    for (Message message; wire_flush(&connection->wire), !connection->wire.is_broken;) {
        if (!await_news(feed)) {
            if (feed->is_due && credit_has_room(&feed->credit)) run_round(feed);
        } else if (!queries_receive(connection, &message) || message.type == 'X') {
            break;
        } else if (message.type == 'c') {
            return true;
        } else if (message.type != 'd' || !obey(feed, &message)) {
            reply_malformed(connection);
        }
    }
    connection->wire.is_broken = true;
    return false;
}

static void hang_bell(Connection *connection, int bell) {
    pthread_mutex_lock(&connection->server->mutex);
    connection->bell = bell;
    pthread_mutex_unlock(&connection->server->mutex);
}

void feed_serve(Connection *connection) {
    Wire *wire = &connection->wire;
    Feed feed = {connection, .credit.rounds = LEAST_CREDIT};
    if (connection->session->transaction != COLONNADE_IDLE) {
        reply_error(connection, STATE_FEATURE_NOT_SUPPORTED, "a feed cannot start inside a transaction");
        return;
    }
    if (pipe2(feed.bell, O_NONBLOCK | O_CLOEXEC) != 0) {
        reply_error(connection, STATE_TOO_MANY_CONNECTIONS, "the server has too many files open");
        return;
    }
    hang_bell(connection, feed.bell[1]);
    wire_begin(wire, 'W');
    wire_bytes(wire, "\1\0", 3); /* binary, with no columns */
    wire_end(wire);
    if (run_feed(&feed)) {
        wire_signal(wire, 'c');
        wire_begin(wire, 'C');
        wire_string(wire, FEED_COMMAND);
        wire_end(wire);
    }
    hang_bell(connection, -1);
    close(feed.bell[0]);
    close(feed.bell[1]);
    for (int i = 0; i < SLOT_COUNT; i++) empty_slot(&feed, &feed.slots[i]);
}

void colonnade_server_announce_tic(ColonnadeServer *server) {
    atomic_store(&server->keeps_time, true);
    pthread_mutex_lock(&server->mutex);
    for (const Connection *connection = server->connections; connection; connection = connection->next)
        if (connection->bell >= 0 && write(connection->bell, "", 1) < 0) continue; /* a full pipe has rung */
    pthread_mutex_unlock(&server->mutex);
}

/* The inbox: rows that wait outside any transaction until the host delivers them. */
#include "engine/dml/private.h"
#include "storage/base/clock.h"
#include "storage/write.h"

#include <string.h>

enum { MAX_WAITING = 64, MAX_MESSAGE_BYTES = 1 << 16, POLL_NANOSECONDS = 50000000 };

/* One row, followed by its texts. */
typedef struct Message {
    struct Message *next;
    const Session *sender; /* only to be compared */
    const Table *table;    /* likewise, until it is found in the store */
    int table_id, column_count;
    struct Field {
        Type type;
        Value value;
    } fields[];
} Message;

/* Deliveries are counted from 1. */
typedef struct Inbox {
    atomic_ullong started;
    bool is_delivering;    /* the writer's */
    pthread_mutex_t mutex; /* for the rest */
    Message *messages;
    uint64_t finished;
    bool is_wanted; /* the next delivery, by a sender */
    pthread_cond_t delivered, wanted;
} Inbox;

typedef struct InboxSender {
    uint64_t last_posting; /* the statement that last sent a row */
    bool has_posted;       /* since it last waited */
} InboxSender;

bool inbox_new(Colonnade *database) {
    Inbox *inbox = database->inbox = memory_zeroed(&database->memory, sizeof *inbox);
    if (!inbox) return false;
    pthread_mutex_init(&inbox->mutex, NULL);
    pthread_cond_init(&inbox->delivered, NULL);
    pthread_cond_init(&inbox->wanted, NULL);
    return true;
}

bool inbox_open_session(Session *session) {
    return (session->sender = session_alloc(session, sizeof(InboxSender)));
}

bool inbox_is_target(const AstStatement *statement) {
    return statement && statement->kind == AST_INSERT && statement->write.table.schema &&
           strcmp(statement->write.table.schema, INBOX_SCHEMA) == 0 &&
           statement->write.conflict.action == AST_CONFLICT_FAIL;
}

static size_t field_size(struct Field field) {
    bool is_text = type_physical(field.type) == PHYSICAL_TEXT && !field.value.is_null && field.value.text;
    return is_text ? (text_size(field.value.text) + 3) / 4 * 4 : 0;
}

static struct Field field_of(const Table *table, const Rows *rows, int column, int32_t row) {
    Type type = table->columns[column].type;
    return (struct Field){type, vector_get(rows->columns[column], type_physical(type), row)};
}

static Message *message_new(Session *session, const Table *table, const Rows *rows, int32_t row) {
    size_t head = sizeof(Message) + (size_t)table->column_count * sizeof(struct Field), size = head;
    for (int i = 0; i < table->column_count; i++) {
        struct Field field = field_of(table, rows, i, row);
        size += field_size(field);
        if (!field.value.is_null || !table->columns[i].not_null) continue;
        error_set(&session->error, STATE_NOT_NULL_VIOLATION,
                  "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                  table->columns[i].name, table->name);
        return NULL;
    }
    Message *message = size <= MAX_MESSAGE_BYTES ? memory_zeroed(&session->database->memory, size) : NULL;
    if (!message) {
        error_set(&session->error, STATE_OUT_OF_MEMORY,
                  "out of memory for the inbox, whose rows may have %d bytes", MAX_MESSAGE_BYTES);
        return NULL;
    }
    *message = (Message){NULL, session, table, table->id, table->column_count};
    char *texts = (char *)message + head;
    for (int i = 0; i < table->column_count; i++) {
        struct Field *field = &message->fields[i];
        *field = field_of(table, rows, i, row);
        if (field_size(*field))
            field->value.text = memcpy(texts, field->value.text, text_size(field->value.text));
        texts += field_size(*field);
    }
    return message;
}

/* By the table's first index, if that is unique. */
static bool same_key(const Table *table, const Message *a, const Message *b) {
    if (a->table != b->table || a->column_count != b->column_count || !table->index_count ||
        !table->indexes->is_unique)
        return false;
    for (int k = 0; k < table->indexes->column_count; k++) {
        struct Field x = a->fields[table->indexes->columns[k]], y = b->fields[table->indexes->columns[k]];
        if (x.value.is_null || y.value.is_null || !type_equals(x.type, y.type)) return false;
        if (type_physical(x.type) == PHYSICAL_TEXT ? !text_equals(x.value.text, y.value.text)
                                                   : x.value.integer != y.value.integer)
            return false;
    }
    return true;
}

/* With the mutex. */
static void ask_for_delivery(Inbox *inbox) {
    inbox->is_wanted = true;
    pthread_cond_signal(&inbox->wanted);
}

void colonnade_await_inbox(Colonnade *database, int milliseconds) {
    Inbox *inbox = database->inbox;
    pthread_mutex_lock(&inbox->mutex);
    if (!inbox->is_wanted)
        condition_wait(&inbox->wanted, &inbox->mutex, clock_nanoseconds() + milliseconds * INT64_C(1000000));
    pthread_mutex_unlock(&inbox->mutex);
}

/* Takes over the message. */
static bool enqueue(Session *session, const Table *table, Message *message) {
    Colonnade *database = session->database;
    Message *dropped = NULL, **link = &database->inbox->messages;
    int waiting = 0;
    pthread_mutex_lock(&database->inbox->mutex);
    while (*link) {
        if (!dropped && same_key(table, message, *link)) {
            dropped = *link;
            *link = dropped->next;
        } else {
            waiting += (*link)->sender == session;
            link = &(*link)->next;
        }
    }
    if (dropped || waiting < MAX_WAITING)
        *link = message;
    else
        dropped = message;
    session->sender->has_posted = true;
    ask_for_delivery(database->inbox);
    pthread_mutex_unlock(&database->inbox->mutex);
    bool is_taken = dropped != message;
    memory_free(&database->memory, dropped);
    return is_taken || error_set(&session->error, STATE_CONFIGURATION_LIMIT_EXCEEDED,
                                 "a session may have %d rows waiting in the inbox", MAX_WAITING);
}

/* A message for a table that has since changed is dropped. One whose key is taken replaces that row. */
static bool deliver(Session *session, const Message *message) {
    Store *store = session->database->store;
    const Table *table = store_table(store, message->table_id);
    if (table != message->table || table->column_count != message->column_count) return true;
    int64_t cells[table->column_count + 1][1 + VECTOR_PADDING / 8];
    int32_t nulls[table->column_count + 1], taken[1 + VECTOR_PADDING / 4] = {-1};
    Vector columns[table->column_count + 1], key[INDEX_MAX_COLUMNS];
    for (int i = 0; i < table->column_count; i++) {
        if (!type_equals(table->columns[i].type, message->fields[i].type)) return true;
        columns[i] = (Vector){cells[i], &nulls[i]};
        vector_set(columns[i], type_physical(table->columns[i].type), 0, message->fields[i].value);
    }
    if (same_key(table, message, message)) {
        for (int k = 0; k < table->indexes->column_count; k++) key[k] = columns[table->indexes->columns[k]];
        index_find(snapshot_table(session->snapshot, table), 0, key, 1, taken);
    }
    return referential_delete(session, table, taken, taken[0] >= 0) >= 0 &&
           store_insert_skipping(store, table, &(Rows){1, columns}, ANY_UNIQUE_INDEX, &session->error);
}

bool inbox_post(Session *session, const Table *table, const Rows *rows) {
    bool waits = atomic_load(&session->database->inbox->started) && !session->is_writing;
    session->sender->last_posting = session->statement_count;
    for (int32_t row = 0; row < rows->count; row++) {
        Message *message = message_new(session, table, rows, row);
        if (!message) return false;
        bool ok =
            waits ? enqueue(session, table, message) : session_write(session) && deliver(session, message);
        if (!waits) memory_free(&session->database->memory, message);
        if (!ok) return false;
    }
    return true;
}

static void free_messages(Colonnade *database, Message *message) {
    for (Message *next; message; message = next) {
        next = message->next;
        memory_free(&database->memory, message);
    }
}

void inbox_free(Colonnade *database) {
    Inbox *inbox = database->inbox;
    if (!inbox) return;
    free_messages(database, inbox->messages);
    pthread_cond_destroy(&inbox->delivered);
    pthread_cond_destroy(&inbox->wanted);
    pthread_mutex_destroy(&inbox->mutex);
    memory_free(&database->memory, inbox);
}

static bool deliver_all(Session *session) {
    Colonnade *database = session->database;
    if (!rights_require_superuser(session->catalog, session->role, "deliver the inbox", &session->error) ||
        !session_write(session))
        return false;
    pthread_mutex_lock(&database->inbox->mutex);
    Message *messages = database->inbox->messages;
    database->inbox->messages = NULL;
    database->inbox->is_wanted = false;
    atomic_fetch_add(&database->inbox->started, 1);
    pthread_mutex_unlock(&database->inbox->mutex);
    database->inbox->is_delivering = true;
    bool ok = true;
    for (const Message *message = messages; ok && message; message = message->next)
        ok = deliver(session, message);
    free_messages(database, messages);
    return ok;
}

bool colonnade_deliver(Session *session) {
    return session_leave(session, session_enter(session) && deliver_all(session));
}

void inbox_note_end(Colonnade *database, bool is_committed) {
    Inbox *inbox = database->inbox;
    if (!inbox->is_delivering) return;
    inbox->is_delivering = false;
    if (!is_committed) return;
    pthread_mutex_lock(&database->inbox->mutex);
    inbox->finished = atomic_load(&inbox->started);
    pthread_cond_broadcast(&inbox->delivered);
    pthread_mutex_unlock(&database->inbox->mutex);
}

bool inbox_is_wait(const CatalogRoutine *routine) {
    return strcmp(routine->object.schema, INBOX_SCHEMA) == 0 && strcmp(routine->object.name, "wait") == 0;
}

bool inbox_wait(Session *session) {
    Colonnade *database = session->database;
    Inbox *inbox = database->inbox;
    bool ok = true;
    if (session_holds_writer(session) || !atomic_load(&inbox->started)) return true;
    pthread_mutex_lock(&database->inbox->mutex);
    if (session->sender->has_posted) ask_for_delivery(inbox);
    session->sender->has_posted = false;
    for (uint64_t wanted = atomic_load(&inbox->started) + 1; ok && inbox->finished < wanted;
         ok = session_may_go_on(session))
        condition_wait(&inbox->delivered, &database->inbox->mutex, clock_nanoseconds() + POLL_NANOSECONDS);
    pthread_mutex_unlock(&database->inbox->mutex);
    bool must_last = session->sender->last_posting == session->statement_count &&
                     UPCALL(session, redo_is_awaited)(session);
    return ok && (!must_last || UPCALL(session, redo_catch_up)(session)) && session_catch_up(session);
}

#include "engine/server/wire.h"
#include "engine/api/api.h"
#include "storage/base/clock.h"

#include <endian.h>
#include <errno.h>
#include <openssl/err.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum { FIRST_CAPACITY = 8192, SEND_AT = 65536, KEPT_CAPACITY = 1 << 20 };

void wire_fini(Wire *wire) {
    SSL_free(wire->tls);
    memory_free(wire->memory, wire->in.bytes);
    memory_free(wire->memory, wire->out.bytes);
}

bool wire_move(Wire *wire, Memory *memory) {
    char *in = memory_alloc(memory, wire->in.capacity), *out = memory_alloc(memory, wire->out.capacity);
    bool ok = in && out;
    if (ok) {
        memcpy(in, wire->in.bytes, wire->in.length);
        memcpy(out, wire->out.bytes, wire->out.length);
    }
    memory_free(ok ? wire->memory : memory, ok ? wire->in.bytes : in);
    memory_free(ok ? wire->memory : memory, ok ? wire->out.bytes : out);
    if (!ok) return false;
    wire->in.bytes = in;
    wire->out.bytes = out;
    wire->memory = memory;
    return true;
}

void wire_lack_memory(Wire *wire) {
    wire->lacked_memory |= !wire->is_broken;
    wire->is_broken = true;
}

bool wire_take_back(Wire *wire) {
    if (!wire->lacked_memory) return false;
    wire->out.length = wire->message_start - 1;
    wire->is_broken = wire->lacked_memory = false;
    return true;
}

static bool reserve(Wire *wire, WireBuffer *buffer, size_t more) {
    if (wire->is_broken) return false;
    if (more <= buffer->capacity - buffer->length) return true;
    size_t capacity = buffer->length + more + buffer->capacity + FIRST_CAPACITY;
    char *bytes = memory_resize(wire->memory, buffer->bytes, capacity);
    if (bytes) *buffer = (WireBuffer){bytes, buffer->length, capacity};
    if (!bytes) wire_lack_memory(wire);
    return bytes;
}

static void drop_if_large(Wire *wire, WireBuffer *buffer) {
    if (buffer->length || buffer->capacity <= KEPT_CAPACITY) return;
    memory_free(wire->memory, buffer->bytes);
    *buffer = (WireBuffer){0};
}

/* After a call that moved nothing and returned `result`: waits until another may do better. */
static bool await(Wire *wire, ssize_t result, short events, int64_t deadline) {
    if (wire->tls) {
        int reason = SSL_get_error(wire->tls, (int)result);
        ERR_clear_error();
        wire->is_broken |= reason != SSL_ERROR_WANT_READ && reason != SSL_ERROR_WANT_WRITE;
        events = reason == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else {
        wire->is_broken |= result == 0 || (errno != EAGAIN && errno != EINTR);
    }
    int64_t milliseconds = deadline ? (deadline - clock_nanoseconds()) / 1000000 : -1;
    wire->is_broken |= deadline && milliseconds <= 0;
    if (!wire->is_broken) poll(&(struct pollfd){wire->socket, events}, 1, (int)milliseconds);
    return !wire->is_broken;
}

/* The buffer grows only as bytes arrive, whatever length a message claims. */
static bool fill(Wire *wire, size_t length) {
    WireBuffer *in = &wire->in;
    if (wire->is_broken || in->length - wire->consumed >= length) return !wire->is_broken;
    if (wire->consumed) memmove(in->bytes, in->bytes + wire->consumed, in->length -= wire->consumed);
    wire->consumed = 0;
    drop_if_large(wire, in);
    while (in->length < length && reserve(wire, in, 1)) {
        size_t room = in->capacity - in->length;
        ssize_t got = wire->tls ? SSL_read(wire->tls, in->bytes + in->length, (int)room)
                                : recv(wire->socket, in->bytes + in->length, room, 0);
        if (got > 0)
            in->length += (size_t)got;
        else
            await(wire, got, POLLIN, wire->deadline);
    }
    return !wire->is_broken;
}

Arrival wire_receive(Wire *wire, bool has_type, size_t longest, Message *message) {
    uint32_t length;
    if (!fill(wire, has_type + sizeof length)) return HUNG_UP;
    memcpy(&length, wire->in.bytes + wire->consumed + has_type, sizeof length);
    length = be32toh(length);
    if (length < sizeof length) return BAD_LENGTH;
    if (length > longest) return TOO_LONG;
    if (!fill(wire, has_type + length)) return HUNG_UP;
    const char *start = wire->in.bytes + wire->consumed;
    wire->consumed += has_type + length;
    *message =
        (Message){has_type ? *start : 0, false, start + has_type + sizeof length, start + has_type + length};
    return ARRIVED;
}

bool wire_start_tls(Wire *wire, SSL_CTX *context) {
    wire->tls = wire->consumed == wire->in.length ? SSL_new(context) : NULL;
    wire->is_broken |= !wire->tls || !SSL_set_fd(wire->tls, wire->socket);
    for (int result; !wire->is_broken && (result = SSL_accept(wire->tls)) != 1;)
        await(wire, result, 0, wire->deadline);
    return !wire->is_broken;
}

const char *message_bytes(Message *message, size_t length) {
    message->is_bad |= length > (size_t)(message->end - message->next);
    if (message->is_bad) return NULL;
    message->next += length;
    return message->next - length;
}

const char *message_string(Message *message) {
    const char *string =
        message_bytes(message, strnlen(message->next, (size_t)(message->end - message->next)) + 1);
    return string ? string : "";
}

static uint32_t message_number(Message *message, size_t length) {
    const char *bytes = message_bytes(message, length);
    uint32_t number = 0;
    for (size_t i = 0; bytes && i < length; i++) number = number << 8 | (uint8_t)bytes[i];
    return number;
}

int32_t message_int32(Message *message) { return (int32_t)message_number(message, 4); }
uint16_t message_count(Message *message) { return (uint16_t)message_number(message, 2); }
char message_byte(Message *message) { return (char)message_number(message, 1); }

char *wire_extend(Wire *wire, size_t length) {
    if (!reserve(wire, &wire->out, length)) return NULL;
    wire->out.length += length;
    return wire->out.bytes + wire->out.length - length;
}

void wire_bytes(Wire *wire, const void *bytes, size_t length) {
    char *room = length ? wire_extend(wire, length) : NULL;
    if (room) memcpy(room, bytes, length);
}

void wire_string(Wire *wire, const char *string) { wire_bytes(wire, string, strlen(string) + 1); }
void wire_int32(Wire *wire, int32_t number) { wire_bytes(wire, &(uint32_t){htobe32((uint32_t)number)}, 4); }
void wire_int16(Wire *wire, int number) { wire_bytes(wire, &(uint16_t){htobe16((uint16_t)number)}, 2); }

void wire_begin(Wire *wire, char type) {
    if (!wire->is_broken) wire->message_start = wire->out.length + 1;
    wire_bytes(wire, (char[5]){type}, 5);
}

void wire_end(Wire *wire) {
    if (wire->is_broken) return;
    uint32_t length = htobe32((uint32_t)(wire->out.length - wire->message_start));
    memcpy(wire->out.bytes + wire->message_start, &length, sizeof length);
    if (wire->out.length >= SEND_AT && !wire->holds_back) wire_flush(wire);
}

void wire_flush(Wire *wire) {
    wire->lacked_memory = false;
    int64_t deadline = 0;
    for (size_t done = 0; done < wire->out.length && !wire->is_broken;) {
        size_t left = wire->out.length - done < KEPT_CAPACITY ? wire->out.length - done : KEPT_CAPACITY;
        ssize_t sent = wire->tls ? SSL_write(wire->tls, wire->out.bytes + done, (int)left)
                                 : send(wire->socket, wire->out.bytes + done, left, MSG_NOSIGNAL);
        if (sent > 0) {
            done += (size_t)sent;
            deadline = 0;
            continue;
        }
        if (!deadline) deadline = clock_nanoseconds() + WIRE_SEND_SECONDS * (int64_t)1000000000;
        await(wire, sent, POLLOUT, deadline);
    }
    wire->out.length = 0;
    drop_if_large(wire, &wire->out);
}

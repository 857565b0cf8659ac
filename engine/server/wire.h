/* Messages over one socket, plain or through TLS. After a failure the wire is broken, and does nothing. */
#pragma once

#include "storage/base/memory.h"

#include <openssl/ssl.h>
#include <stdbool.h>
#include <stdint.h>

enum { WIRE_SEND_SECONDS = 10 }; /* a client that takes nothing for so long is dropped */

typedef struct WireBuffer {
    char *bytes;
    size_t length, capacity;
} WireBuffer;

typedef struct Wire {
    int socket;
    SSL *tls;
    Memory *memory;
    bool is_broken;
    bool lacked_memory; /* that is what broke it */
    bool holds_back;    /* wire_end sends nothing, so it cannot wait for the client */
    int64_t deadline;   /* by clock_nanoseconds, for reading; 0 is never */
    WireBuffer in, out;
    size_t consumed;      /* of `in` */
    size_t message_start; /* in `out` */
} Wire;

/* A message that is being taken apart. Reading past its end gives zeros, and makes it bad. */
typedef struct Message {
    char type;
    bool is_bad;
    const char *next, *end;
} Message;

typedef enum Arrival { ARRIVED, HUNG_UP, BAD_LENGTH, TOO_LONG } Arrival;

/* Frees all but the socket. */
void wire_fini(Wire *wire);
/* Counts its buffers in other memory from now on, unless there is no room. */
bool wire_move(Wire *wire, Memory *memory);
/* The message is valid until the next. A client's first message has no type. */
Arrival wire_receive(Wire *wire, bool has_type, size_t longest, Message *message);
/* Whether a message of this type has arrived, and is next. */
static inline bool wire_holds(const Wire *wire, char type) {
    return wire->consumed < wire->in.length && wire->in.bytes[wire->consumed] == type;
}
/* Fails if the client has sent more than its request, which would pass for encrypted. */
bool wire_start_tls(Wire *wire, SSL_CTX *context);

const char *message_bytes(Message *message, size_t length);
const char *message_string(Message *message);
int32_t message_int32(Message *message);
uint16_t message_count(Message *message);
char message_byte(Message *message);
static inline bool message_is_whole(const Message *message) {
    return !message->is_bad && message->next == message->end;
}

void wire_begin(Wire *wire, char type);
/* Room for `length` more bytes of the message, or NULL. */
char *wire_extend(Wire *wire, size_t length);
void wire_bytes(Wire *wire, const void *bytes, size_t length);
void wire_string(Wire *wire, const char *string);
void wire_int32(Wire *wire, int32_t number);
void wire_int16(Wire *wire, int number);
/* Sends what has gathered, if that is much. */
void wire_end(Wire *wire);
void wire_flush(Wire *wire);
void wire_lack_memory(Wire *wire);
/* If the message that was being made has lacked memory, drops it and mends the wire. */
bool wire_take_back(Wire *wire);

static inline void wire_signal(Wire *wire, char type) {
    wire_begin(wire, type);
    wire_end(wire);
}

/* What the files of functions share: their tables, and short ways to read arguments and give results. */
#pragma once

#include "query/functions/function.h"
#include "storage/base/hex.h"
#include "storage/base/utf8.h"

typedef struct Family {
    const Function *functions;
    int count;
} Family;

#define FAMILY(table)                                                                                        \
    { table, sizeof(table) / sizeof *(table) }

extern const Family math_family, text_family, bytes_family, encoding_family, like_family, regex_family,
    numeric_family, timestamp_family;

enum {
    FUNCTION_MAX_RESULT_BYTES = 256 << 20,
    FUNCTION_MAX_MATCH_STEPS = 200000000, /* of one pattern on one text */
    FUNCTION_BYTES_A_POLL = 1 << 18,
};

typedef struct Slice {
    const char *bytes;
    int64_t length;
    const atomic_int *interrupt; /* that of the call whose argument this is part of, or NULL */
} Slice;

/* Loops over a slice end early when this is false, and need then only stay within their arrays. */
static inline bool slice_is_wanted(Slice slice) { return !interrupt_is_set(slice.interrupt); }

static inline Slice call_slice(const FunctionCall *call, int number) {
    const Text *text = call->arguments[number].text;
    return (Slice){text_bytes(text), text_length(text), call->interrupt};
}

static inline int64_t call_integer(const FunctionCall *call, int number) {
    return call->arguments[number].integer;
}
static inline double call_real(const FunctionCall *call, int number) { return call->arguments[number].real; }
static inline Slice slice_from(Slice slice, int64_t offset) {
    return (Slice){slice.bytes + offset, slice.length - offset, slice.interrupt};
}

static inline bool slice_equals(Slice a, Slice b) {
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, (size_t)a.length) == 0);
}

static inline bool give_integer(Value *result, int64_t integer) {
    *result = (Value){.integer = integer};
    return true;
}

/* Makes the result a text of `length` bytes, and returns them to be filled, every one; NULL with an error. */
char *give_blank(const FunctionCall *call, Value *result, int64_t length);
bool give_joined(const FunctionCall *call, Value *result, const Slice *parts, int count);
bool give_slice(const FunctionCall *call, Value *result, Slice slice);

/* Returns the end of the copy. */
char *slice_copy(char *out, Slice slice);
int64_t slice_characters(Slice slice);
/* The bytes that the first `count` characters take, or all of them. */
int64_t slice_offset(Slice slice, int64_t count);
/* The byte offset of the first `needle`, or -1. */
int64_t slice_find(Slice slice, Slice needle);
/* Takes the first character off a slice that is not empty. A malformed byte is a character of its own. */
uint32_t slice_take(Slice *slice);
bool slice_check_utf8(Slice slice, Error *error);
Slice without_spaces(Slice text);
/* How much of it an error may quote. */
int quoted_length(Slice text);

/* BYTEA's input forms, with or without their \x. `out` has room for `text.length` bytes. -1 with an error. */
int64_t decode_hex(Slice text, char *out, Error *error);
int64_t decode_escapes(Slice text, char *out, Error *error);
/* value_parse and value_format, for texts that may be long. */
bool slice_parse(Slice text, Type type, Arena *arena, Value *value, Error *error);
const Text *format_bytes(Slice slice, Arena *arena);

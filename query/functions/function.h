/* Built-in scalar functions that work a row at a time: text, mathematics and conversions. */
#pragma once

#include "query/interrupt.h"
#include "storage/base/arena.h"
#include "storage/base/error.h"
#include "storage/types.h"

enum { FUNCTION_MAX_ARGUMENTS = 4 };

typedef struct FunctionCall {
    const Value *arguments; /* none is NULL */
    const Type *types;      /* of the arguments */
    Type result_type;
    Arena *arena; /* for Text results */
    Error *error;
    const atomic_int *interrupt; /* may be NULL */
    uint64_t *random_state;      /* the session's; may be NULL */
} FunctionCall;

/* A NULL argument gives NULL without a call. */
typedef struct Function {
    const char *name;
    int argument_count;
    TypeKind arguments[FUNCTION_MAX_ARGUMENTS];
    TypeKind result;
    bool (*call)(const FunctionCall *call, Value *result);
    bool may_return_null;
    bool is_volatile;
    bool is_addition; /* PostgreSQL lacks this overload, so its own are preferred */
} Function;

/* A function that sees the interrupt just stops, with any result or error. This puts the right error there.
 */
static inline bool function_call(const Function *function, const FunctionCall *call, Value *result) {
    bool succeeded = function->call(call, result);
    return interrupt_check(call->interrupt, call->error) && succeeded;
}

/* The overloads of `name` one by one: pass NULL first, then the last result. Operators have names too:
 * "||", "^", "like" and "ilike" (text, pattern, escape), "~" and "~*". */
const Function *function_next(const char *name, const Function *previous);
/* Every function, for catalogs and completion; NULL past the end. */
const Function *function_at(int number);
/* Converts one argument of any type to or from TEXT, in PostgreSQL's forms. */
const Function *function_text_cast(void);

/* PostgreSQL's output form (booleans as t and f). NULL when the arena fails. */
const Text *value_format(Value value, Type type, Arena *arena);
/* PostgreSQL's input forms. */
bool value_parse(const char *bytes, size_t length, Type type, Arena *arena, Value *value, Error *error);

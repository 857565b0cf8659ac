/* Arrays of one dimension. An array is a Text whose bytes compare as the array does, so that sorts, joins,
 * groups and indexes need know nothing of it. The empty array is the empty Text. Any other holds:
 *
 *   the key of each element, whose bytes compare as it does, and of which none is the start of another
 *   a zero, which is less than any key, so that an array comes before the longer ones that start with it
 *   where each key starts, and then their number, in 32 bits each
 *
 * What equal elements may differ in, a NUMERIC's scale or the sign of a zero, is an element's note. The notes
 * are the annex, if any is not 0. A piece is a key and its note: arrays are gathered by joining pieces.
 *
 * `type` is always that of the elements. */
#pragma once

#include "query/functions/family.h"

enum { ARRAY_MAX_ELEMENTS = 8000000 };

typedef LIST(Value) Elements;

/* array.c */
int32_t array_count(const Text *array);
/* `index` is from 0. */
Slice array_key(const Text *array, int32_t index);
bool array_key_is_null(Slice key);
bool array_get(const Text *array, Type type, int32_t index, Arena *arena, Value *value, Error *error);
/* Room for `count` elements, of which none is there yet. */
bool array_reserve(int64_t count, Arena *arena, Elements *elements, Error *error);
bool array_open(const Text *array, Type type, Arena *arena, Elements *elements, Error *error);
bool array_make(Elements elements, Type type, Arena *arena, Value *array, Error *error);

/* The piece of a value. */
extern const Function array_piece_function;
Value array_null_piece(Arena *arena);
/* The array of some pieces, and of those that differ from the one before if the second argument is true. */
extern const Function array_of_pieces_function;
/* percentile_cont of the sorted pieces of doubles, and a fraction. */
extern const Function array_percentile_function;
/* corr of the pieces of doubles, which come in pairs. */
extern const Function array_correlation_function;

/* array_forms.c: the text form. */
bool array_parse(Slice text, Type type, Arena *arena, Value *array, Error *error);
const Text *array_format(const Text *array, Type type, Arena *arena);
bool array_refuse_dimensions(Error *error);

/* array_functions.c: what query/bind/arrays.c makes calls of. NULL if there is none of this name. */
const Function *array_function(const char *name);

/* The text and binary forms of a type that the first byte chooses. What is read must survive both forms. */
#include "query/functions/binary.h"
#include "tests/fuzz/fuzz.h"

static const Text *reread(const Text *form, bool is_binary, Type type, Arena *arena) {
    Value value = {0};
    Error error;
    fuzz_require(form && (is_binary ? binary_parse : value_parse)(form->bytes, (size_t)form->length, type,
                                                                  arena, &value, &error),
                 "what was written can be read");
    return value_format(value, type, arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { IS_ARRAY = 16, IS_BINARY = 32 };
    if (size == 0 || data[0] % IS_ARRAY >= TYPE_ARRAY || data[0] % IS_ARRAY == TYPE_ENUM) return 0;
    Type type = {data[0] % IS_ARRAY};
    if (data[0] & IS_ARRAY) type = type_array_of(type);
    Memory memory = {0};
    Arena arena;
    arena_init(&arena, &memory);
    Value value;
    Error error;
    if ((data[0] & IS_BINARY ? binary_parse : value_parse)((const char *)data + 1, size - 1, type, &arena,
                                                           &value, &error)) {
        const Text *text = value_format(value, type, &arena);
        fuzz_require(text_equals(text, reread(text, false, type, &arena)) &&
                         text_equals(text, reread(binary_format(value, type, &arena), true, type, &arena)),
                     "a value survives both of its forms");
    }
    arena_fini(&arena);
    return 0;
}

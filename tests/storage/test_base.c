/* The plumbing of storage/base. */
#include "storage/base/arena.h"
#include "storage/base/files.h"
#include "storage/base/hex.h"
#include "storage/base/spelling.h"
#include "storage/base/utf8.h"
#include "tests/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void the_nearest_spelling_wins(void **state) {
    (void)state;
    Spelling name = {.wanted = "pellets"};
    assert_false(spelling_offer(&name, "damage"));
    assert_true(spelling_offer(&name, "pellet_count"));
    assert_true(spelling_offer(&name, "Pellest"));
    assert_false(spelling_offer(&name, "pallets"));
    Spelling option = {.wanted = "-full"};
    assert_false(spelling_offer_option(&option, "--file"));
    assert_true(spelling_offer_option(&option, "--fullscreen"));
}

static void utf8_is_stepped_by_characters(void **state) {
    (void)state;
    const char *text = "a\xC3\xA9\xE2\x82\xAC\xFF\xE2\x82z\xF0", *at = text;
    const uint32_t bad = UTF8_REPLACEMENT, codes[] = {'a', 0xE9, 0x20AC, bad, bad, 'z', bad, 0};
    for (size_t i = 0; i < COUNT_OF(codes); i++) assert_int_equal(utf8_next(&at), codes[i]);
    assert_int_equal(utf8_count(text, 6), 3);
    assert_int_equal(utf8_skip(text, 6, 2), 3);
    assert_int_equal(utf8_skip(text, 6, 9), 6);
    assert_int_equal(utf8_previous(text, 6), 3);
}

static void only_hex_digits_have_a_value(void **state) {
    (void)state;
    int digits = 0;
    for (int byte = 0; byte < 256; byte++) {
        char pair[2];
        hex_encode(&(uint8_t){(uint8_t)byte}, 1, pair);
        assert_int_equal(hex_digit_value(pair[0], 16) * 16 + hex_digit_value(ascii_upper(pair[1]), 16), byte);
        digits += hex_digit_value((char)byte, 16) >= 0;
    }
    assert_int_equal(digits, 10 + 2 * 6);
    assert_int_equal(hex_digit_value('8', 8), -1);
}

/* Reads by way of a pipe, whose size cannot be known beforehand. */
static char *read_piped(const char *bytes, size_t size, size_t limit) {
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    char *text = file_read_text(path, limit);
    close(ends[0]);
    return text;
}

static void a_text_file_is_read_whole_or_refused(void **state) {
    (void)state;
    char *text = read_piped("\xEF\xBB\xBFSELECT", 9, 9);
    assert_string_equal(text, "SELECT");
    free(text);
    assert_true(!read_piped("SELECT", 6, 5) && errno == EFBIG);
    assert_true(!read_piped("a\0b", 3, 9) && errno == EILSEQ);
    assert_true(!file_read_text("", 9) && errno == ENOENT);
    assert_true(!file_read_text(".", 1 << 30) && errno == EISDIR);
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

static void arenas_show_their_edges_to_the_sanitizer(void **state) {
    (void)state;
    Memory memory = {0};
    Arena arena;
    arena_init(&arena, &memory);
    char *first = arena_alloc(&arena, 32), *second = arena_alloc(&arena, 5),
         *block = memory_alloc(&memory, 8);
    assert_null(__asan_region_is_poisoned(first, 32));
    assert_true(__asan_address_is_poisoned(first + 32) && __asan_address_is_poisoned(second + 5));
    assert_true(__asan_address_is_poisoned(block - 1));
    arena_reset(&arena);
    assert_true(__asan_address_is_poisoned(first));
    memory_free(&memory, block);
    arena_fini(&arena);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_spelling_wins),
        cmocka_unit_test(utf8_is_stepped_by_characters),
        cmocka_unit_test(only_hex_digits_have_a_value),
        cmocka_unit_test(a_text_file_is_read_whole_or_refused),
#ifdef __SANITIZE_ADDRESS__
        cmocka_unit_test(arenas_show_their_edges_to_the_sanitizer),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

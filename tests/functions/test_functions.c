/* Built-in functions and the text forms of values, called without SQL. */
#include "query/functions/function.h"
#include "tests/unit.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

typedef struct Fixture {
    Memory memory;
    Arena arena;
    Error error;
} Fixture;

/* The overload is chosen by the first argument's type. `result` is the output form, or a SQLSTATE. */
typedef struct Case {
    const char *result, *name;
    TypeKind first;
    const char *arguments[FUNCTION_MAX_ARGUMENTS];
} Case;

static const char *evaluate(Fixture *f, const Case *call) {
    int count = 0;
    while (count < FUNCTION_MAX_ARGUMENTS && call->arguments[count]) count++;
    const Function *function = NULL;
    do assert_non_null(function = function_next(call->name, function));
    while (function->argument_count != count || function->arguments[0] != call->first);
    Value values[FUNCTION_MAX_ARGUMENTS], result;
    Type types[FUNCTION_MAX_ARGUMENTS], type = {function->result};
    for (int i = 0; i < count; i++) {
        types[i] = (Type){function->arguments[i]};
        assert_true(value_parse(call->arguments[i], strlen(call->arguments[i]), types[i], &f->arena,
                                &values[i], &f->error));
    }
    if (!function->call(&(FunctionCall){values, types, type, &f->arena, &f->error}, &result))
        return arena_string(&f->arena, sql_state_code(f->error.state).text);
    return value_format(result, type, &f->arena)->bytes;
}

static void functions_answer_as_postgresql_does(void **state) {
    static const Case cases[] = {
        {"2", "round", TYPE_DOUBLE, {"2.5"}},
        {"2.68", "round", TYPE_DOUBLE, {"2.675", "2"}},
        {"-1200", "trunc", TYPE_DOUBLE, {"-1299", "-2"}},
        {"0", "round", TYPE_DOUBLE, {"5", "-2147483648"}},
        {"3", "log", TYPE_DOUBLE, {"10", "1000"}},
        {"2201E", "ln", TYPE_DOUBLE, {"0"}},
        {"2201F", "sqrt", TYPE_DOUBLE, {"-1"}},
        {"2201F", "power", TYPE_DOUBLE, {"-8", "0.5"}},
        {"22003", "exp", TYPE_DOUBLE, {"1000"}},
        {"22003", "asin", TYPE_DOUBLE, {"2"}},
        {"6", "gcd", TYPE_INTEGER, {"-12", "18"}},
        {"22003", "gcd", TYPE_INTEGER, {"-2147483648", "0"}},
        {"22003", "lcm", TYPE_BIGINT, {"9223372036854775807", "9223372036854775806"}},
        {"3", "width_bucket", TYPE_DOUBLE, {"5.35", "0.024", "10.06", "5"}},
        {"3", "length", TYPE_TEXT, {"aéb"}},
        {"4", "length", TYPE_BYTEA, {"aéb"}},
        {"aé", "substring", TYPE_TEXT, {"aébc", "0", "3"}},
        {"ébc", "substring", TYPE_TEXT, {"aébc", "2", "2147483647"}},
        {"22011", "substring", TYPE_TEXT, {"a", "1", "-1"}},
        {"\\x0203", "substring", TYPE_BYTEA, {"\\x010203", "2"}},
        {"aé", "left", TYPE_TEXT, {"aéb", "-1"}},
        {"éb", "right", TYPE_TEXT, {"aéb", "2"}},
        {"aXYd", "overlay", TYPE_TEXT, {"abcd", "XY", "2"}},
        {"3", "strpos", TYPE_TEXT, {"aéb", "b"}},
        {"bb-bba", "replace", TYPE_TEXT, {"aa-aaa", "aa", "bb"}},
        {"c", "split_part", TYPE_TEXT, {"a,b,c", ",", "-1"}},
        {"", "split_part", TYPE_TEXT, {"a,b", ",", "3"}},
        {"è", "btrim", TYPE_TEXT, {"éèxé", "xé"}},
        {"éxéab", "lpad", TYPE_TEXT, {"ab", "5", "éx"}},
        {"a", "rpad", TYPE_TEXT, {"ab", "1"}},
        {"54000", "repeat", TYPE_TEXT, {"ab", "2147483647"}},
        {"béa", "reverse", TYPE_TEXT, {"aéb"}},
        {"éb", "translate", TYPE_TEXT, {"abc", "ac", "é"}},
        {"Big 2nd-Gun", "initcap", TYPE_TEXT, {"bIG 2ND-gun"}},
        {"233", "ascii", TYPE_TEXT, {"é"}},
        {"54000", "chr", TYPE_INTEGER, {"0"}},
        {"'it''s'", "quote_literal", TYPE_TEXT, {"it's"}},
        {"\"order\"", "quote_ident", TYPE_TEXT, {"order"}},
        {"ffffffff", "to_hex", TYPE_INTEGER, {"-1"}},
        {"\\x0002", "set_bit", TYPE_BYTEA, {"\\x0000", "9", "1"}},
        {"2202E", "set_byte", TYPE_BYTEA, {"\\x00", "1", "1"}},
        {"YWJjZA==", "encode", TYPE_BYTEA, {"abcd", "base64"}},
        {"\\x61626364", "decode", TYPE_TEXT, {"YWJj\nZA==", "base64"}},
        {"22023", "decode", TYPE_TEXT, {"YWJ", "base64"}},
        {"\\000a\\\\\\377", "encode", TYPE_BYTEA, {"\\x00615cff", "escape"}},
        {"22021", "convert_from", TYPE_BYTEA, {"\\xff", "utf8"}},
        {"d41d8cd98f00b204e9800998ecf8427e", "md5", TYPE_TEXT, {""}},
        {"d174ab98d277d9f5a5611c2c9f419d9f",
         "md5",
         TYPE_TEXT,
         {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"}},
        {"t", "like", TYPE_TEXT, {"aéxbxc", "a_%x_", "\\"}},
        {"f", "like", TYPE_TEXT, {"ab", "a!%", "!"}},
        {"t", "ilike", TYPE_TEXT, {"A%", "a\\%", "\\"}},
        {"22025", "like", TYPE_TEXT, {"ab", "a\\", "\\"}},
        {"t", "~*", TYPE_TEXT, {"E1M10", "^e\\dm[[:digit:]]{1,2}$"}},
        {"f", "~", TYPE_TEXT, {"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "(a*)*\\D\\W"}},
        {"2201B", "~", TYPE_TEXT, {"a", "(a"}},
        {"2201B", "~", TYPE_TEXT, {"a", "(a{200}){200}"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *result = evaluate(*state, &cases[i]);
        if (strcmp(result, cases[i].result))
            fail_msg("%s(%s, ...) gave %s, not %s", cases[i].name, cases[i].arguments[0], result,
                     cases[i].result);
    }
}

static void values_read_and_print_as_in_postgresql(void **state) {
    static const struct {
        TypeKind kind;
        const char *input, *output;
    } cases[] = {
        {TYPE_BOOLEAN, " YE ", "t"},
        {TYPE_BOOLEAN, "o", "22P02"},
        {TYPE_SMALLINT, "-32768", "-32768"},
        {TYPE_SMALLINT, "32768", "22003"},
        {TYPE_INTEGER, "", "22P02"},
        {TYPE_INTEGER, "1.5", "22P02"},
        {TYPE_BIGINT, "9223372036854775808", "22003"},
        {TYPE_DOUBLE, "0.1", "0.1"},
        {TYPE_DOUBLE, "1e14", "100000000000000"},
        {TYPE_DOUBLE, "1e15", "1e+15"},
        {TYPE_DOUBLE, ".00001", "1e-05"},
        {TYPE_DOUBLE, "5e-324", "5e-324"},
        {TYPE_DOUBLE, "-0", "-0"},
        {TYPE_DOUBLE, "-inf", "-Infinity"},
        {TYPE_DOUBLE, "1e999", "22003"},
        {TYPE_REAL, "16777217", "1.6777216e+07"},
        {TYPE_REAL, "0.1", "0.1"},
        {TYPE_REAL, "1e39", "22003"},
        {TYPE_BYTEA, "a\\001\\\\", "\\x61015c"},
        {TYPE_BYTEA, "\\x1", "22023"},
        {TYPE_TEXT, "\xc3", "22021"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Type type = {cases[i].kind};
        Value value;
        bool is_read =
            value_parse(cases[i].input, strlen(cases[i].input), type, &f->arena, &value, &f->error);
        assert_string_equal(is_read ? value_format(value, type, &f->arena)->bytes
                                    : sql_state_code(f->error.state).text,
                            cases[i].output);
    }
}

static void any_double_survives_its_text(void **state) {
    Fixture *f = *state;
    Type type = {TYPE_DOUBLE};
    for (uint64_t i = 0; i < 20000; i++) {
        Value value = {.integer = (int64_t)hash_fold(hash_fold(0, i), 1)}, again;
        const Text *text = value_format(value, type, &f->arena);
        assert_true(value_parse(text->bytes, text->length, type, &f->arena, &again, &f->error));
        assert_true(again.integer == value.integer || !strcmp(text->bytes, "NaN"));
    }
}

static char *add_random_pattern(char *out, int depth, unsigned *seed) {
    static const char *const atoms[] = {"a", "b", ".", "[ab]", "[^a]"}, *const counts[] = {
                                                                            "",  "",    "*",     "+",
                                                                            "?", "{2}", "{0,2}", "{2,}"};
    for (int pieces = 1 + rand_r(seed) % 3; pieces > 0; pieces--) {
        if (depth && rand_r(seed) % 3 == 0) {
            out = add_random_pattern(stpcpy(out, "("), depth - 1, seed);
            out = stpcpy(add_random_pattern(stpcpy(out, "|"), depth - 1, seed), ")");
        } else {
            out = stpcpy(out, atoms[rand_r(seed) % COUNT_OF(atoms)]);
        }
        out = stpcpy(out, counts[rand_r(seed) % COUNT_OF(counts)]);
    }
    return out;
}

static void patterns_agree_with_the_c_library(void **state) {
    unsigned seed = 1;
    for (int i = 0; i < 2000; i++) {
        char pattern[1024] = "^", text[8] = "";
        strcpy(add_random_pattern(pattern + i % 2, 1, &seed), i % 3 ? "$" : "");
        for (int j = rand_r(&seed) % 8; j > 0; j--) text[j - 1] = (char)('a' + rand_r(&seed) % 3);
        regex_t peer;
        assert_int_equal(regcomp(&peer, pattern, REG_EXTENDED | REG_NOSUB), 0);
        const char *expected = regexec(&peer, text, 0, NULL, 0) ? "f" : "t";
        regfree(&peer);
        if (strcmp(evaluate(*state, &(Case){NULL, "~", TYPE_TEXT, {text, pattern}}), expected))
            fail_msg("'%s' ~ '%s' is %s", text, pattern, expected);
    }
}

static int set_up(void **state) {
    Fixture *f = *state = calloc(1, sizeof *f);
    arena_init(&f->arena, &f->memory);
    return 0;
}

static int tear_down(void **state) {
    arena_fini(&((Fixture *)*state)->arena);
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_answer_as_postgresql_does),
        cmocka_unit_test(values_read_and_print_as_in_postgresql),
        cmocka_unit_test(any_double_survives_its_text),
        cmocka_unit_test(patterns_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* The parser alone: the shape of trees, errors and their positions, limits, and failing memory. */
#include "grammar/parse.h"
#include "grammar/token.h"
#include "storage/base/arena.h"
#include "tests/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Fixture {
    Memory memory;
    Arena arena;
    Error error;
} Fixture;

static AstStatement *parse(Fixture *f, const char *sql) {
    AstStatement *statement;
    return parse_statement(&f->arena, sql, &(int){0}, &statement, &f->error) ? statement : NULL;
}

static void print_tree(FILE *out, const AstExpr *expr) {
    static const char *const operators[] = {"+", "-",  "*", "/",  "%", "&",  "|",   "#",   "<<", ">>",
                                            "=", "<>", "<", "<=", ">", ">=", "neg", "pos", "~"};
    static const char *const kinds[AST_CALL] = {[AST_AND] = "and",
                                                [AST_OR] = "or",
                                                [AST_NOT] = "not",
                                                [AST_IS_NULL] = "isnull",
                                                [AST_NOT_DISTINCT] = "same",
                                                [AST_BETWEEN] = "between",
                                                [AST_IN] = "in",
                                                [AST_ANY] = "any",
                                                [AST_CAST] = "cast",
                                                [AST_ROW] = "row",
                                                [AST_SUBQUERY] = "query"};
    switch (expr->kind) {
    case AST_INTEGER: fprintf(out, "%lld", (long long)expr->integer); return;
    case AST_DECIMAL: fprintf(out, "%gf", strtod(expr->text, NULL)); return;
    case AST_STRING: fprintf(out, "'%s'", expr->text); return;
    case AST_COLUMN: fputs(expr->text, out); return;
    case AST_OPERATOR: fprintf(out, "(%s", operators[expr->op]); break;
    case AST_CALL: fprintf(out, "(%s", expr->function.name); break;
    default: fprintf(out, "(%s", kinds[expr->kind]);
    }
    for (int i = 0; i < expr->arguments.count; i++) {
        fputc(' ', out);
        print_tree(out, expr->arguments.items[i]);
    }
    fputc(')', out);
}

static void expressions_have_postgresql_shapes(void **state) {
    static const char *const cases[][2] = {
        {"a + b * c - d", "(- (+ a (* b c)) d)"},
        {"a & b << 2 + 1 | c", "(| (<< (& a b) (+ 2 1)) c)"},
        {"a\u00a0+\u00a01\u00a0", "(+ a 1)"},
        {"a & 1 = 0", "(= (& a 1) 0)"},
        {"-a ^ 2 ^ 3", "(^ (^ (neg a) 2) 3)"},
        {"~a + 1 & b", "(& (~ (+ a 1)) b)"},
        {"-a::BIGINT", "(neg (cast a))"},
        {"a OR NOT b = c AND d AND e", "(or a (and (not (= b c)) d e))"},
        {"a = b IS NULL", "(isnull (= a b))"},
        {"a NOT BETWEEN 1 AND 2 AND b", "(and (not (between a 1 2)) b)"},
        {"a = b IN (1, 2)", "(= a (in b 1 2))"},
        {"(a, b) IN (SELECT 1, 2)", "(any (row a b))"},
        {"((SELECT 1)) + 1", "(+ (query) 1)"},
        {"a IS DISTINCT FROM b + 1", "(not (same a (+ b 1)))"},
        {"a || b NOT LIKE c", "(not (like (|| a b) c '\\'))"},
        {"position(a IN b)", "(strpos b a)"},
        {"trim(LEADING a FROM b)", "(ltrim b a)"},
        {"substring(a FOR 2)", "(substring a 1 2)"},
        {"0xFF + 0b11 + 1_000", "(+ (+ 255 3) 1000)"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"9223372036854775808", "9.22337e+18f"},
        {"1.5e2 /* a /* nested */ comment */ -- and more", "150f"},
        {"'it''s' || $x$ $$ ' $x$", "(|| 'it's' ' $$ ' ')"},
        {"E'\\x41\\101\\u00e9\\''", "'AA\xc3\xa9''"},
        {"Level + \"Mixed\"\"Case\" + t.select", "(+ (+ level Mixed\"Case) select)"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const AstExpr *expr = parse_expression(&f->arena, cases[i][0], &f->error);
        if (!expr) fail_msg("%s: %s", cases[i][0], f->error.message);
        char tree[256];
        FILE *out = fmemopen(tree, sizeof tree, "w");
        print_tree(out, expr);
        fclose(out);
        assert_string_equal(tree, cases[i][1]);
    }
}

static const struct {
    AstStatementKind kind;
    const char *sql;
} statements[] = {
    {AST_QUERY, "WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r) SELECT DISTINCT ON (n) * "
                "EXCLUDE (n), sum(n) FILTER (WHERE n > 1) "
                "OVER (ORDER BY n ROWS 1 PRECEDING) FROM r LEFT JOIN LATERAL f(n) AS g (x) USING (n) QUALIFY "
                "x > 1 ORDER BY 1 DESC NULLS LAST LIMIT 1"},
    {AST_INSERT,
     "INSERT INTO t (a) (SELECT 1) ON CONFLICT (a) DO UPDATE SET (a, b) = (1, DEFAULT) RETURNING *"},
    {AST_UPDATE, "WITH w AS (TABLE u) UPDATE t x SET a = $2 FROM w WHERE x.a = w.a"},
    {AST_DELETE, "DELETE FROM t USING u WHERE t.a = u.a"},
    {AST_CREATE_TABLE, "CREATE TABLE s.t (a SERIAL PRIMARY KEY, b DOUBLE PRECISION DEFAULT 1 NOT NULL CHECK "
                       "(b > 0), FOREIGN KEY (a) REFERENCES u ON DELETE CASCADE)"},
    {AST_CREATE_COMPONENT, "CREATE COMPONENT position (x INTEGER, type INTEGER)"},
    {AST_CREATE_VIEW, "CREATE OR REPLACE VIEW v WITH (shared) AS SELECT 1"},
    {AST_CREATE_FUNCTION,
     "CREATE FUNCTION f(a INT, INT = 2) RETURNS TABLE (b INT) LANGUAGE sql AS $$ SELECT a; $$"},
    {AST_CREATE_SYSTEM, "CREATE SYSTEM s IN tic AFTER a, b BEFORE c WHEN (true) AS RUN SCHEDULE inner_one"},
    {AST_ALTER_SYSTEM, "ALTER SYSTEM s DISABLE"},
    {AST_ALTER_TABLE, "ALTER TABLE t ADD COLUMN IF NOT EXISTS a VARCHAR(3)"},
    {AST_DROP, "DROP FUNCTION IF EXISTS f(INT), g CASCADE"},
    {AST_CREATE_ROLE, "CREATE ROLE r LOGIN PASSWORD 'x' IN ROLE player"},
    {AST_GRANT, "GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA s TO r"},
    {AST_SET, "SET render.width = -640"},
    {AST_BEGIN, "BEGIN ISOLATION LEVEL READ COMMITTED, READ ONLY"},
    {AST_EXPLAIN, "EXPLAIN ANALYZE (SELECT 1)"},
    {AST_COPY, "COPY t (a) FROM 'f' WITH (FORMAT csv, HEADER)"},
    {AST_SAVE, "SAVE TO 'f'"},
};

static void statements_keep_their_kind_and_source(void **state) {
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        const AstStatement *statement = parse(f, statements[i].sql);
        if (!statement) fail_msg("%s: %s", statements[i].sql, f->error.message);
        assert_int_equal(statement->kind, statements[i].kind);
        assert_string_equal(statement->source.text, statements[i].sql);
    }
}

/* Makes the first allocation past `room` bytes fail. */
static void leave_room(Fixture *f, int room) {
    arena_fini(&f->arena);
    f->memory.fail_after = 0;
    assert_true(arena_reserve(&f->arena, (size_t)room));
    f->arena.end = f->arena.next + room;
    f->memory.fail_after = 1;
}

static void each_failed_allocation_is_an_error(void **state) {
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        int room = 0;
        for (; leave_room(f, room), !parse(f, statements[i].sql); room += 16)
            assert_string_equal(sql_state_code(f->error.state).text, "53200");
        assert_true(room > 0);
    }
    arena_fini(&f->arena);
    f->memory.fail_after = 0;
}

static void cut_statements_point_inside_their_text(void **state) {
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        for (size_t length = 1; statements[i].sql[length]; length++) {
            char *sql = strndup(statements[i].sql, length);
            if (!parse(f, sql)) assert_in_range(f->error.position, 0, length);
            free(sql);
        }
    }
}

static void errors_name_and_point_at_the_fault(void **state) {
    static const char *const cases[][3] = {
        {"SELECT 1 +", "at end of input", ""},
        {"SELECT * FORM t", "near \"FORM\"", "FORM t"},
        {"SELECT 1 < 2 < 3", "syntax error", "< 3"},
        {"SELECT 'open", "unterminated quoted string", "'open"},
        {"SELECT 1 /* open", "unterminated /* comment", "/* open"},
        {"SELECT 12ab", "trailing junk", "12ab"},
        {"SELECT \"\"", "zero-length", "\"\""},
        {"SELECT '\xff'", "invalid byte sequence", "'\xff'"},
        {"SELECT E'\\0'", "invalid byte sequence", "E'\\0'"},
        {"SELECT $0", "numbered from $1", "$0"},
        {"VALUES (1), (1, 2)", "same length", "(1, 2)"},
        {"SELECT 1 INTO t", "only for plpgsql", "INTO t"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(parse(f, cases[i][0]));
        if (!strstr(f->error.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], f->error.message);
        assert_string_equal(cases[i][0] + f->error.position, cases[i][2]);
    }
}

static void a_script_goes_on_after_an_error(void **state) {
    Fixture *f = *state;
    const char *script = ";; SELEC ';' ; SELECT 2; -- done";
    AstStatement *statement;
    int offset = 0;
    assert_false(parse_statement(&f->arena, script, &offset, &statement, &f->error));
    assert_true(parse_statement(&f->arena, script, &offset, &statement, &f->error));
    assert_string_equal(statement->source.text, "SELECT 2");
    assert_true(parse_statement(&f->arena, script, &offset, &statement, &f->error));
    assert_null(statement);
}

static void blocks_become_steps(void **state) {
    Fixture *f = *state;
    const AstStep *block = parse_block(&f->arena,
                                       "DECLARE n INT := 0; BEGIN SELECT a INTO n FROM t; WHILE n > 0 LOOP n "
                                       ":= n - 1; EXIT WHEN found; END LOOP; "
                                       "IF n = 0 THEN PERFORM f(); ELSIF n = 1 THEN NULL; ELSE RAISE 'n is "
                                       "%', n; END IF; FOR i IN 1..n LOOP CALL p(); END LOOP; END",
                                       &f->error);
    assert_non_null(block);
    assert_int_equal(block->steps.count, 4);
    assert_string_equal(block->steps.items[0]->into.items[0].text, "n");
    assert_int_equal(block->steps.items[1]->steps.items[1]->kind, AST_STEP_EXIT);
    assert_int_equal(block->steps.items[2]->branches.count, 3);
    assert_int_equal(block->steps.items[3]->kind, AST_STEP_FOR);
    assert_null(parse_block(&f->arena, "BEGIN EXIT; END", &f->error));
    assert_null(parse_block(&f->arena, "BEGIN RAISE '% %', 1; END", &f->error));
}

static AstStatement *parse_nested(Fixture *f, const char *before, const char *after, int depth) {
    char *sql = arena_alloc(&f->arena, 16 + (strlen(before) + strlen(after)) * depth),
         *end = stpcpy(sql, "SELECT ");
    for (int i = 0; i < depth; i++) end = stpcpy(end, before);
    end = stpcpy(end, "1");
    for (int i = 0; i < depth; i++) end = stpcpy(end, after);
    return parse(f, sql);
}

static void depth_is_limited_but_lists_are_not(void **state) {
    static const char *const deep[][2] = {{"(", ")"},        {"", " + 1"}, {"NOT ", ""},
                                          {"(SELECT ", ")"}, {"f(", ")"},  {"", "::INT"}};
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(deep); i++) {
        assert_non_null(parse_nested(f, deep[i][0], deep[i][1], 200));
        assert_null(parse_nested(f, deep[i][0], deep[i][1], 20000));
        assert_string_equal(sql_state_code(f->error.state).text, "54001");
    }
    assert_non_null(parse_nested(f, "", " OR a", 20000));
    assert_non_null(parse_nested(f, "", " UNION ALL SELECT 1", 20000));
}

static void keywords_are_sorted_and_most_are_names(void **state) {
    Fixture *f = *state;
    for (int i = 0; parse_keyword_at(i); i++) {
        const char *word = parse_keyword_at(i);
        if (i) assert_true(strcmp(parse_keyword_at(i - 1), word) < 0);
        char sql[256];
        snprintf(sql, sizeof sql, "%s_", word);
        assert_int_not_equal(token_scan(word, 0).kind, token_scan("name", 0).kind);
        assert_int_equal(token_scan(sql, 0).kind, token_scan("name", 0).kind);
        snprintf(sql, sizeof sql, "SELECT t.%s AS %s", word, word);
        assert_non_null(parse(f, sql));
        if (parse_needs_quotes(word)) continue;
        snprintf(sql, sizeof sql, "UPDATE t SET %s = 1", word);
        if (!parse(f, sql)) fail_msg("%s: %s", sql, f->error.message);
    }
    assert_true(parse_needs_quotes("select") && parse_needs_quotes("Upper") && !parse_needs_quotes("level"));
}

static void endings_follow_quotes_and_parentheses(void **state) {
    (void)state;
    assert_int_equal(parse_ending(" -- only this\n"), PARSE_BLANK);
    assert_int_equal(parse_ending("SELECT 1; /* done */"), PARSE_COMPLETE);
    assert_int_equal(parse_ending("SELECT $$;"), PARSE_OPEN);
    assert_int_equal(parse_ending("SELECT (1;"), PARSE_OPEN);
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
        cmocka_unit_test(expressions_have_postgresql_shapes),
        cmocka_unit_test(statements_keep_their_kind_and_source),
        cmocka_unit_test(each_failed_allocation_is_an_error),
        cmocka_unit_test(cut_statements_point_inside_their_text),
        cmocka_unit_test(errors_name_and_point_at_the_fault),
        cmocka_unit_test(a_script_goes_on_after_an_error),
        cmocka_unit_test(blocks_become_steps),
        cmocka_unit_test(depth_is_limited_but_lists_are_not),
        cmocka_unit_test(keywords_are_sorted_and_most_are_names),
        cmocka_unit_test(endings_follow_quotes_and_parentheses),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

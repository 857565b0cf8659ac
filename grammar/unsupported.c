/* Tells PostgreSQL's syntax that the grammar lacks from a mistake, so that it can be refused by name. */
#include "grammar/build.h"
#include "grammar/lemon.h"

#include <strings.h>

// clang-format off
static const char *const statements[] = {
    "ALTER DATABASE", "ALTER DEFAULT PRIVILEGES", "ALTER DOMAIN", "ALTER FUNCTION", "ALTER INDEX", "ALTER PROCEDURE",
    "ALTER SCHEMA", "ALTER SEQUENCE", "ALTER VIEW", "ANALYZE", "CHECKPOINT", "CLOSE", "CLUSTER", "DECLARE", "EXECUTE",
    "FETCH", "LISTEN", "LOCK", "MERGE", "MOVE", "NOTIFY", "PREPARE", "REASSIGN OWNED", "REFRESH MATERIALIZED VIEW",
    "REINDEX", "SET CONSTRAINTS", "VACUUM"};

/* One of these may hold the word at which the parse has stopped, or end just before it. */
static const char *const phrases[] = {
    "CREATE AGGREGATE", "CREATE CAST", "CREATE COLLATION", "CREATE DATABASE", "CREATE DOMAIN", "CREATE EXTENSION",
    "CREATE FOREIGN", "CREATE OPERATOR", "CREATE POLICY", "CREATE PUBLICATION", "CREATE RULE", "CREATE SEQUENCE",
    "CREATE STATISTICS", "CREATE TRIGGER", "CREATE OR REPLACE TRIGGER", "CREATE UNLOGGED", "DROP DATABASE",
    "DROP DOMAIN", "DROP EXTENSION", "DROP OWNED", "DROP POLICY", "DROP SEQUENCE", "DROP TRIGGER", "MATERIALIZED VIEW",
    "BETWEEN SYMMETRIC", "CURRENT OF", "CURSOR FOR", "DEFERRABLE", "EXCEPTION WHEN", "EXCLUDE USING", "FOREACH",
    "GROUPING SETS", "INDEX CONCURRENTLY", "INHERITS", "ON COMMIT", "OVERRIDING", "OWNER TO", "PARTITION OF",
    "PARTITION BY RANGE", "PARTITION BY LIST", "PARTITION BY HASH", "RENAME VALUE", "RETURN NEXT", "RETURN QUERY",
    "ROW LEVEL SECURITY", "SET SCHEMA", "SIMILAR TO", "TABLESAMPLE", "WITH GRANT OPTION", "WITH NO DATA",
    "WITH TIES", "IN EXECUTE", "LIKE ANY", "LIKE ALL", "ILIKE ANY", "ILIKE ALL"};
// clang-format on

/* Where the phrase ends if it starts with this token, or -1. */
static int match(const char *text, Token token, const char *phrase) {
    for (;; token = token_scan(text, token.end)) {
        size_t length = strcspn(phrase, " ");
        if ((size_t)(token.end - token.start) != length ||
            strncasecmp(text + token.start, phrase, length) != 0)
            return -1;
        if (!phrase[length]) return token.end;
        phrase += length + 1;
    }
}

void build_refuse_by_name(Builder *b, Token stop) {
    if (b->previous.kind == TK_EQ && stop.kind == TK_GT && b->previous.end == stop.start)
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, b->previous.start, "named arguments are not supported");
    if (b->previous.kind == TK_DOT && stop.kind == TK_STAR)
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, stop.start, "a whole row is not supported as a value");
    enum { LONGEST = 80 }; /* bytes; this keeps the search short in a long statement */
    bool is_first = true;
    for (Token token = token_scan(b->text, b->start); token.start <= stop.start && token.kind > TOKEN_END;
         token = token_scan(b->text, token.end)) {
        bool starts_statement = is_first && b->goal != TK_GOAL_EXPRESSION;
        is_first = token.kind == TK_SEMICOLON || token.kind == TK_THEN || token.kind == TK_BEGIN;
        if (token.start < stop.start - LONGEST) continue;
        for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++)
            if (match(b->text, token, phrases[i]) >= b->previous.end)
                build_fail(b, STATE_FEATURE_NOT_SUPPORTED, token.start, "%s is not supported", phrases[i]);
        for (size_t i = 0; starts_statement && i < sizeof statements / sizeof *statements; i++)
            if (match(b->text, token, statements[i]) >= b->previous.end)
                build_fail(b, STATE_FEATURE_NOT_SUPPORTED, token.start, "%s is not supported", statements[i]);
    }
}

/* The keywords. Which of them may also be names is said in sql.y. */
#include "grammar/build.h"
#include "grammar/lemon.h"
#include "grammar/parse.h"
#include "grammar/token.h"

#include <endian.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { KEYWORD_SIZE = 16 };

typedef struct Keyword {
    char text[KEYWORD_SIZE];
    int kind;
} Keyword;

// clang-format off
static const Keyword keywords[] = {
    {"abort", TK_ABORT}, {"action", TK_ACTION}, {"add", TK_ADD}, {"after", TK_AFTER}, {"all", TK_ALL},
    {"alter", TK_ALTER}, {"always", TK_ALWAYS}, {"analyse", TK_ANALYZE}, {"analyze", TK_ANALYZE},
    {"and", TK_AND}, {"any", TK_ANY}, {"as", TK_AS}, {"asc", TK_ASC},
    {"authorization", TK_AUTHORIZATION}, {"before", TK_BEFORE},
    {"begin", TK_BEGIN}, {"between", TK_BETWEEN}, {"both", TK_BOTH}, {"by", TK_BY}, {"call", TK_CALL},
    {"cascade", TK_CASCADE}, {"case", TK_CASE}, {"cast", TK_CAST}, {"characteristics", TK_CHARACTERISTICS},
    {"check", TK_CHECK}, {"close", TK_CLOSE}, {"collate", TK_COLLATE}, {"column", TK_COLUMN}, {"comment", TK_COMMENT},
    {"commit", TK_COMMIT},
    {"committed", TK_COMMITTED}, {"component", TK_COMPONENT}, {"conflict", TK_CONFLICT},
    {"connection", TK_CONNECTION}, {"constraint", TK_CONSTRAINT}, {"continue", TK_CONTINUE},
    {"copy", TK_COPY}, {"create", TK_CREATE}, {"cross", TK_CROSS}, {"current", TK_CURRENT},
    {"current_catalog", TK_NILADIC}, {"current_role", TK_NILADIC}, {"current_schema", TK_NILADIC},
    {"current_user", TK_NILADIC}, {"deallocate", TK_DEALLOCATE}, {"declare", TK_DECLARE},
    {"default", TK_DEFAULT}, {"deferrable", TK_DEFERRABLE}, {"definer", TK_DEFINER}, {"delete", TK_DELETE},
    {"desc", TK_DESC}, {"diagnostics", TK_DIAGNOSTICS}, {"disable", TK_DISABLE}, {"discard", TK_DISCARD},
    {"distinct", TK_DISTINCT}, {"do", TK_DO}, {"drop", TK_DROP}, {"else", TK_ELSE}, {"elseif", TK_ELSIF},
    {"elsif", TK_ELSIF}, {"enable", TK_ENABLE}, {"end", TK_END}, {"enum", TK_ENUM}, {"escape", TK_ESCAPE},
    {"except", TK_EXCEPT}, {"exclude", TK_EXCLUDE}, {"exists", TK_EXISTS}, {"exit", TK_EXIT},
    {"explain", TK_EXPLAIN}, {"false", TK_FALSE}, {"fetch", TK_FETCH}, {"filter", TK_FILTER},
    {"first", TK_FIRST}, {"following", TK_FOLLOWING}, {"for", TK_FOR}, {"foreign", TK_FOREIGN},
    {"from", TK_FROM}, {"full", TK_FULL}, {"function", TK_FUNCTION}, {"generated", TK_GENERATED},
    {"get", TK_GET}, {"grant", TK_GRANT}, {"group", TK_GROUP}, {"groups", TK_GROUPS}, {"having", TK_HAVING},
    {"identity", TK_IDENTITY}, {"if", TK_IF}, {"ilike", TK_ILIKE}, {"immutable", TK_IMMUTABLE},
    {"in", TK_IN}, {"index", TK_INDEX}, {"inner", TK_INNER}, {"insert", TK_INSERT},
    {"intersect", TK_INTERSECT}, {"into", TK_INTO}, {"invoker", TK_INVOKER}, {"is", TK_IS},
    {"isnull", TK_ISNULL}, {"isolation", TK_ISOLATION}, {"join", TK_JOIN}, {"key", TK_KEY},
    {"language", TK_LANGUAGE}, {"last", TK_LAST}, {"lateral", TK_LATERAL}, {"leading", TK_LEADING},
    {"left", TK_LEFT}, {"level", TK_LEVEL}, {"like", TK_LIKE}, {"limit", TK_LIMIT}, {"load", TK_LOAD},
    {"local", TK_LOCAL}, {"loop", TK_LOOP}, {"materialized", TK_MATERIALIZED}, {"natural", TK_NATURAL},
    {"next", TK_NEXT}, {"no", TK_NO}, {"not", TK_NOT}, {"nothing", TK_NOTHING}, {"notnull", TK_NOTNULL},
    {"null", TK_NULL}, {"nulls", TK_NULLS}, {"of", TK_OF}, {"offset", TK_OFFSET}, {"on", TK_ON},
    {"only", TK_ONLY}, {"operator", TK_OPERATOR}, {"or", TK_OR}, {"order", TK_ORDER}, {"outer", TK_OUTER},
    {"over", TK_OVER}, {"overlay", TK_OVERLAY}, {"parallel", TK_PARALLEL}, {"partition", TK_PARTITION},
    {"password", TK_PASSWORD}, {"perform", TK_PERFORM}, {"placing", TK_PLACING}, {"position", TK_POSITION},
    {"preceding", TK_PRECEDING}, {"precision", TK_PRECISION}, {"prepare", TK_PREPARE},
    {"primary", TK_PRIMARY}, {"privileges", TK_PRIVILEGES}, {"procedure", TK_PROCEDURE},
    {"qualify", TK_QUALIFY}, {"raise", TK_RAISE}, {"range", TK_RANGE}, {"read", TK_READ},
    {"recursive", TK_RECURSIVE}, {"references", TK_REFERENCES}, {"release", TK_RELEASE},
    {"rename", TK_RENAME},
    {"repeatable", TK_REPEATABLE}, {"replace", TK_REPLACE}, {"reset", TK_RESET}, {"restart", TK_RESTART},
    {"restrict", TK_RESTRICT}, {"return", TK_RETURN}, {"returning", TK_RETURNING}, {"returns", TK_RETURNS},
    {"reverse", TK_REVERSE}, {"revoke", TK_REVOKE}, {"rewind", TK_REWIND}, {"right", TK_RIGHT},
    {"role", TK_ROLE}, {"rollback", TK_ROLLBACK}, {"routine", TK_ROUTINE}, {"row", TK_ROW},
    {"rows", TK_ROWS}, {"run", TK_RUN}, {"save", TK_SAVE},
    {"savepoint", TK_SAVEPOINT}, {"schedule", TK_SCHEDULE}, {"schema", TK_SCHEMA},
    {"security", TK_SECURITY}, {"select", TK_SELECT}, {"serializable", TK_SERIALIZABLE},
    {"session", TK_SESSION}, {"session_user", TK_NILADIC}, {"set", TK_SET}, {"setof", TK_SETOF},
    {"show", TK_SHOW}, {"some", TK_ANY}, {"stable", TK_STABLE}, {"start", TK_START}, {"stored", TK_STORED},
    {"strict", TK_STRICT}, {"substring", TK_SUBSTRING}, {"system", TK_SYSTEM}, {"table", TK_TABLE},
    {"temp", TK_TEMPORARY}, {"temporary", TK_TEMPORARY}, {"then", TK_THEN}, {"time", TK_TIME},
    {"to", TK_TO}, {"trailing", TK_TRAILING}, {"transaction", TK_TRANSACTION}, {"trim", TK_TRIM},
    {"true", TK_TRUE}, {"truncate", TK_TRUNCATE}, {"type", TK_TYPE}, {"unbounded", TK_UNBOUNDED},
    {"uncommitted", TK_UNCOMMITTED}, {"union", TK_UNION}, {"unique", TK_UNIQUE}, {"unknown", TK_UNKNOWN},
    {"unlisten", TK_UNLISTEN}, {"update", TK_UPDATE}, {"user", TK_USER}, {"using", TK_USING}, {"value", TK_VALUE},
    {"values", TK_VALUES}, {"varying", TK_VARYING}, {"verbose", TK_VERBOSE}, {"view", TK_VIEW}, {"volatile", TK_VOLATILE},
    {"when", TK_WHEN}, {"where", TK_WHERE}, {"while", TK_WHILE}, {"window", TK_WINDOW}, {"with", TK_WITH},
    {"work", TK_WORK}, {"write", TK_WRITE}, {"zone", TK_ZONE},
};
// clang-format on

enum { KEYWORD_COUNT = sizeof keywords / sizeof *keywords };

/* The first eight letters, as a number that sorts as they do. */
static uint64_t initials(const char text[KEYWORD_SIZE]) {
    uint64_t letters;
    memcpy(&letters, text, sizeof letters);
    return be64toh(letters);
}

int keyword_kind(const char *word, size_t length) {
    if (length >= KEYWORD_SIZE) return TK_NAME;
    char folded[KEYWORD_SIZE] = {0};
    uint64_t wanted = 0; /* as from initials(), whose load would wait for the stores */
    for (size_t i = 0; i < length; i++) {
        folded[i] = ascii_lower(word[i]);
        if (i < sizeof wanted) wanted |= (uint64_t)(uint8_t)folded[i] << (56 - 8 * i);
    }
    const Keyword *found = keywords;
    for (int count = KEYWORD_COUNT; count > 1; count -= count / 2)
        found += initials(found[count / 2].text) <= wanted ? count / 2 : 0;
    for (; initials(found->text) == wanted; found--) {
        if (length < sizeof wanted || memcmp(found->text, folded, KEYWORD_SIZE) == 0) return found->kind;
        if (found == keywords) break;
    }
    return TK_NAME;
}

const char *parse_keyword_at(int number) {
    return number >= 0 && number < KEYWORD_COUNT ? keywords[number].text : NULL;
}

bool parse_is_reserved(const char *word, size_t length) {
    /* Those of PostgreSQL 15's pg_get_keywords() that are not "unreserved". */
    static const char reserved[] =
        " all analyse analyze and any array as asc asymmetric authorization between bigint binary bit "
        "boolean both case cast char character check coalesce collate collation column concurrently "
        "constraint create cross current_catalog current_date current_role current_schema current_time "
        "current_timestamp current_user dec decimal default deferrable desc distinct do else end except "
        "exists extract false fetch float for foreign freeze from full grant greatest group grouping "
        "having ilike in initially inner inout int integer intersect interval into is isnull join lateral "
        "leading least left like limit localtime localtimestamp national natural nchar none normalize not "
        "notnull null nullif numeric offset on only or order out outer overlaps overlay placing position "
        "precision primary real references returning right row select session_user setof similar smallint "
        "some substring symmetric table tablesample then time timestamp to trailing treat trim true union "
        "unique user using values varchar variadic verbose when where window with xmlattributes xmlconcat "
        "xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable ";
    enum { LONGEST = 24 };
    if (length > LONGEST) return false;
    char spaced[LONGEST + 3];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word);
    return strstr(reserved, spaced) || !sql_can_be_name(keyword_kind(word, length));
}

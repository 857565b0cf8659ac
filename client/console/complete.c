#include "client/console/complete.h"

#include "client/console/commands.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 120, LONGEST_WORD = 256 };

#define QUALIFIED "CASE WHEN schema = 'public' THEN name ELSE schema || '.' || name END"
#define RELATIONS "SELECT " QUALIFIED " FROM catalog.tables"
#define ROUTINES "SELECT " QUALIFIED " FROM catalog.routines"
#define SYSTEMS "SELECT name FROM catalog.systems"

/* The word before the cursor's says which names can follow. A NULL query stands for files. */
static const struct {
    const char *words, *query;
} contexts[] = {
    {" from join update into table view component truncate copy \\d \\dt \\dv ", RELATIONS},
    {" system after before \\ds ", SYSTEMS},
    {" schedule ", "SELECT schedule FROM catalog.systems"},
    {" call procedure ", ROUTINES " WHERE kind = 'procedure'"},
    {" function \\df ", ROUTINES},
    {" \\sf \\sv ", ROUTINES " UNION ALL " RELATIONS " UNION ALL " SYSTEMS},
    {" \\i \\reload \\png ", NULL},
};

static const char keywords[] =
    "AFTER ALL ALTER ANALYZE AND AS ASC BEFORE BEGIN BETWEEN BIGINT BOOLEAN BY BYTEA CALL CASCADE CASE CAST "
    "CHECK "
    "COMMIT COMPONENT CONFLICT COPY CREATE CROSS DEFAULT DELETE DESC DISABLE DISTINCT DOUBLE DROP ELSE "
    "ENABLE END "
    "EXCEPT EXISTS EXPLAIN FALSE FILTER FROM FULL FUNCTION GROUP HAVING IF ILIKE IN INDEX INSERT INTEGER "
    "INTERSECT INTO IS JOIN KEY LANGUAGE LATERAL LEFT LIKE LIMIT LOAD NOT NULL OFFSET ON OR ORDER OVER "
    "PARTITION "
    "PRECISION PRIMARY PROCEDURE QUALIFY REAL RECURSIVE REFERENCES REPLACE RETURNING RETURNS RIGHT ROLLBACK "
    "RUN "
    "SAVE SCHEDULE SCHEMA SELECT SET SMALLINT SYSTEM TABLE TEXT THEN TRUE TRUNCATE UNION UNIQUE UPDATE USING "
    "VALUES VIEW WHEN WHERE WITH";

typedef struct Search {
    Completion *completion;
    Channel *channel;
    const char *text;
    const char *word; /* what was typed of it */
    size_t length;
} Search;

static bool is_name_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

static void offer(Search *search, const char *candidate, size_t length) {
    Completion *completion = search->completion;
    if (length < search->length || strncasecmp(candidate, search->word, search->length)) return;
    char **words = realloc(completion->words, (completion->count + 1) * sizeof *words);
    if (!words) return;
    completion->words = words;
    words[completion->count] = strndup(candidate, length);
    if (words[completion->count]) completion->count++;
}

static bool mentions(const char *text, const char *name) {
    for (const char *at = text; *name && (at = strcasestr(at, name)); at++)
        if ((at == text || !is_name_part(at[-1])) && !is_name_part(at[strlen(name)])) return true;
    return false;
}

/* Offers the first column of a query. A second names a table, which the statement must mention. */
static void offer_rows(Search *search, const char *query) {
    /* A server may refuse, and that would spoil a transaction. */
    if (search->channel->mirror && channel_transaction(search->channel) != COLONNADE_IDLE) return;
    const ColonnadeResult *rows = channel_query(search->channel, query, 0, NULL);
    for (int row = 0; rows && row < colonnade_row_count(rows); row++) {
        const char *name = colonnade_text(rows, row, 0);
        const char *table = colonnade_column_count(rows) > 1 ? colonnade_text(rows, row, 1) : NULL;
        if (name && (!table || mentions(search->text, table))) offer(search, name, strlen(name));
    }
}

static void offer_keywords(Search *search) {
    for (const char *at = keywords; *at; at += strspn(at, " ")) {
        char keyword[LONGEST_WORD];
        size_t length = strcspn(at, " ");
        for (size_t i = 0; i < length; i++)
            keyword[i] = islower((unsigned char)*search->word) ? tolower(at[i]) : at[i];
        offer(search, keyword, length);
        at += length;
    }
}

static void offer_files(Search *search) {
    char pattern[LONGEST_WORD];
    snprintf(pattern, sizeof pattern, "%.*s*", (int)search->length, search->word);
    glob_t found;
    if (glob(pattern, GLOB_MARK, NULL, &found)) return;
    for (size_t i = 0; i < found.gl_pathc; i++) offer(search, found.gl_pathv[i], strlen(found.gl_pathv[i]));
    globfree(&found);
}

static void begin_word(Search *search, size_t start, size_t cursor) {
    search->completion->start = start;
    search->word = search->text + start;
    search->length = cursor - start;
}

/* Where the run of name parts and `others` that ends at `end` begins. */
static size_t word_start(const char *text, size_t end, const char *others) {
    while (end && (is_name_part(text[end - 1]) || strchr(others, text[end - 1]))) end--;
    return end;
}

/* The number of the context that the word before `start` makes, or -1. */
static int context_before(const char *text, size_t start) {
    size_t end = start;
    while (end && isspace((unsigned char)text[end - 1])) end--;
    size_t begin = word_start(text, end, "\\");
    char word[LONGEST_WORD];
    snprintf(word, sizeof word, " %.*s ", (int)(end - begin), text + begin);
    for (size_t i = 0; i < sizeof contexts / sizeof *contexts; i++)
        if (strcasestr(contexts[i].words, word)) return (int)i;
    return -1;
}

static void offer_in_expression(Search *search, size_t cursor) {
    if (search->length) offer_rows(search, ROUTINES);
    if (search->length) offer_keywords(search);
    if (search->completion->count && memchr(search->word, '.', search->length)) return;
    begin_word(search, word_start(search->text, cursor, ""), cursor);
    offer_rows(search, "SELECT name, table_name FROM catalog.columns");
    if (!search->completion->count && search->length) offer_rows(search, "SELECT name FROM catalog.columns");
}

static void offer_all(Search *search, size_t cursor) {
    begin_word(search, word_start(search->text, cursor, "./-"), cursor);
    int context = context_before(search->text, search->completion->start);
    if (context >= 0 && !contexts[context].query) {
        offer_files(search);
        return;
    }
    begin_word(search, word_start(search->text, cursor, ".\\"), cursor);
    if (*search->word == '\\')
        for (int i = 0; commands_name(i); i++) offer(search, commands_name(i), strlen(commands_name(i)));
    else if (context >= 0)
        offer_rows(search, contexts[context].query);
    if (!search->completion->count) offer_in_expression(search, cursor);
}

static int compare_words(const void *a, const void *b) {
    return strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void sort_words(Completion *completion) {
    qsort(completion->words, completion->count, sizeof *completion->words, compare_words);
    int kept = 1;
    for (int i = 1; i < completion->count; i++) {
        if (strcasecmp(completion->words[i], completion->words[kept - 1]))
            completion->words[kept++] = completion->words[i];
        else
            free(completion->words[i]);
    }
    completion->count = kept;
}

void completion_find(Completion *completion, Channel *channel, const char *text, size_t cursor) {
    *completion = (Completion){0};
    offer_all(&(Search){completion, channel, text}, cursor);
    if (!completion->count) return;
    sort_words(completion);
    const char *first = completion->words[0], *last = completion->words[completion->count - 1];
    size_t shared = 0;
    while (first[shared] && !strncasecmp(first + shared, last + shared, 1)) shared++;
    bool is_whole = completion->count == 1 && first[shared - 1] != '/';
    if (completion->count > 1 && shared == cursor - completion->start) first = text + completion->start;
    if (!chars_append(&completion->replacement, first, shared) ||
        !chars_append(&completion->replacement, " ", is_whole))
        completion_fini(completion);
}

void completion_print(const Completion *completion, FILE *out, int width) {
    int count = completion->count < MOST_LISTED ? completion->count : MOST_LISTED, column_width = 1;
    for (int i = 0; i < count; i++)
        if ((int)strlen(completion->words[i]) + 2 > column_width)
            column_width = (int)strlen(completion->words[i]) + 2;
    int columns = width > column_width ? width / column_width : 1;
    for (int i = 0; i < count; i++) {
        if (i % columns == columns - 1 || i == count - 1)
            fprintf(out, "%s\n", completion->words[i]);
        else
            fprintf(out, "%-*s", column_width, completion->words[i]);
    }
    if (count < completion->count) fprintf(out, "and %d more\n", completion->count - count);
}

void completion_fini(Completion *completion) {
    for (int i = 0; i < completion->count; i++) free(completion->words[i]);
    free(completion->words);
    chars_fini(&completion->replacement);
    *completion = (Completion){0};
}

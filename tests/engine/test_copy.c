/* COPY through a stream: the forms that people's files take, and round trips of awkward text. */
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <string.h>

typedef struct Pipe {
    char bytes[1 << 16];
    size_t length, taken;
} Pipe;

static ptrdiff_t take(void *user, char *bytes, size_t size) {
    Pipe *pipe = user;
    size_t count = size > 0 && pipe->taken < pipe->length;
    memcpy(bytes, pipe->bytes + pipe->taken, count);
    pipe->taken += count;
    return (ptrdiff_t)count;
}

static bool put(void *user, const char *bytes, size_t length) {
    Pipe *pipe = user;
    if (length > sizeof pipe->bytes - pipe->length) return false;
    memcpy(pipe->bytes + pipe->length, bytes, length);
    pipe->length += length;
    return true;
}

typedef struct Sample {
    const char *options, *bytes;
    const char *expected; /* the rows, or part of the error */
    size_t length;
} Sample;

static const Sample samples[] = {
    {"", "1,é\n2,\n", "1=é 2=NULL"},
    {"",
     "\xEF\xBB\xBF"
     "1,é\r\n\r\n2,\"\"\r\n\r\n",
     "1=é 2="},
    {"", " 1 ,a\r2,\"b\rc\"", "1=a 2=b\rc"},
    {"", "1,5\" nail\n", "1=5\" nail"},
    {"",
     "\xFF\xFE"
     "1\0,\0\xE9\0",
     "1=é", 8},
    {", ENCODING 'WIN1252'", "1,\xE9\x80", "1=é€"},
    {", HEADER", " Word ,ID\na,1\n", "1=a"},
    {", HEADER", "\"id\";word\n  \n1;a,b\n", "1=a,b"},
    {", HEADER", "id\tword\n1\ta;b\n", "1=a;b"},
    {", HEADER", "id,word,note\n1,a,b\n", "\"note\", names no column"},
    {", HEADER", "id\n1\n", "1=NULL"},
    {", HEADER", "number,text\n1,a\n", "1=a"},
    {", DELIMITER ';', NULL 'NA', QUOTE ''''", "1;NA\n2;'N;A'\n3;'NA'", "1=NULL 2=N;A 3=NA"},
    {", ESCAPE '\\'", "1,\"a\\\"b\\\\\"", "1=a\"b\\"},
    {"", "1,\xE9", "ENCODING 'WIN1252'"},
    {"", "1;a\n", "DELIMITER ';'"},
    {"", "1,\"a\nb\"\n2,b,c\n", "line 3"},
    {"", "1,a\n2,\"b\n", "never closed"},
    {"", "1,\"a\"b\n", "after its closing quote"},
    {"", "1,a\n,b\n", "line 2, column id"},
    {"", "1,a\0b\n", "line 1, column word", 6},
    {", HEADER", "word,number\n1,2\n", "field 1 of the header"},
    {", HEADER match", "number,word\n1,2\n", "field 1 of the header"},
    {", HEADER", "id,id\n1,2\n", "more than once"},
};

static void files_are_read_or_refused_clearly(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session, "CREATE TABLE t (id INTEGER PRIMARY KEY, word TEXT)");
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        const Sample *sample = &samples[i];
        Pipe pipe = {0};
        char sql[200];
        put(&pipe, sample->bytes, sample->length ? sample->length : strlen(sample->bytes));
        colonnade_on_copy(session, &(ColonnadeCopy){.read = take, .user = &pipe});
        snprintf(sql, sizeof sql, "TRUNCATE t; COPY t FROM STDIN (FORMAT csv%s)", sample->options);
        if (colonnade_execute(session, sql))
            assert_string_equal(
                text_of(session, "SELECT string_agg(id || '=' || coalesce(word, 'NULL'), ' ') FROM t"),
                sample->expected);
        else if (!strstr(colonnade_error(session)->formatted, sample->expected))
            fail_msg("sample %zu: %s", i, colonnade_error(session)->formatted);
    }
}

/* Every text of up to three awkward characters, in a table of one column, where a line may be empty. */
static void what_is_written_reads_back(void **state) {
    static const char *const dialects[] = {"FORMAT csv", "FORMAT text", "FORMAT csv, ESCAPE '\\', NULL 'N'",
                                           "FORMAT text, DELIMITER ','"};
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session,
        "CREATE TABLE back (word TEXT); CREATE TABLE words AS WITH c (c) AS (VALUES (''), (','), ('\"'),"
        "('\\'), ('.'), ('N'), (' '), (E'\\n'), (E'\\r'), (E'\\t')) "
        "SELECT x.c || y.c || z.c AS word FROM c AS x, c AS y, c AS z UNION SELECT NULL");
    for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++) {
        Pipe pipe = {0};
        char sql[200];
        colonnade_on_copy(session, &(ColonnadeCopy){.read = take, .write = put, .user = &pipe});
        snprintf(sql, sizeof sql, "TRUNCATE back; COPY words TO STDOUT (%s); COPY back FROM STDIN (%s)",
                 dialects[i], dialects[i]);
        assert_int_equal(colonnade_rows_changed(run(session, sql)), 821);
        assert_int_equal(
            integer_of(session, "SELECT count(*) FROM (TABLE words INTERSECT TABLE back) AS same"), 821);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(files_are_read_or_refused_clearly),
                                       TEST(what_is_written_reads_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/runner/answer.h"

#include "query/functions/md5.h"
#include "storage/base/hex.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *print_value(const ColonnadeResult *result, int row, int column, char letter) {
    if (colonnade_is_null(result, row, column)) return strdup("NULL");
    ColonnadeType type = colonnade_column_type(result, column);
    bool is_text = type == COLONNADE_TEXT, is_real = type == COLONNADE_REAL || type == COLONNADE_DOUBLE;
    const char *text = colonnade_text(result, row, column);
    if (letter != 'I' && letter != 'R') return strdup(*text ? text : "(empty)");
    double real = is_text ? strtod(text, NULL) : colonnade_double(result, row, column);
    char number[400];
    if (letter == 'R')
        snprintf(number, sizeof number, "%.3f", real);
    else
        snprintf(number, sizeof number, "%lld",
                 is_text || is_real ? (long long)real : (long long)colonnade_integer(result, row, column));
    return strdup(number);
}

static int compare_runs(const void *a, const void *b, void *width) {
    int order = 0;
    for (int i = 0; i < *(int *)width && !order; i++)
        order = strcmp(((char *const *)a)[i], ((char *const *)b)[i]);
    return order;
}

static void add(Chars *chars, const char *text, const char *end) {
    if (!chars_append(chars, text, strlen(text)) || !chars_append(chars, end, 1)) abort();
}

void answer_init(Answer *answer, const ColonnadeResult *result, const char *types, Sorting sorting) {
    *answer = (Answer){0};
    int columns = colonnade_column_count(result), count = colonnade_row_count(result) * columns;
    char **values = calloc(count + 1, sizeof *values);
    if (!values) abort();
    for (int i = 0; i < count; i++)
        values[i] = print_value(result, i / columns, i % columns, types[i % columns]);
    int width = sorting == SORT_ROWS ? columns : 1;
    if (sorting != SORT_NONE && count)
        qsort_r(values, count / width, width * sizeof *values, compare_runs, &width);
    for (int i = 0; i < count; i++) {
        add(&answer->values, values[i], "\n");
        add(&answer->rows, values[i], (i + 1) % columns ? " " : "\n");
        free(values[i]);
    }
    free(values);

    uint8_t digest[MD5_SIZE];
    md5_digest(chars_text(&answer->values), answer->values.length, digest);
    char *end = answer->hash + sprintf(answer->hash, "%d values hashing to ", count);
    hex_encode(digest, MD5_SIZE, end);
    end[2 * MD5_SIZE] = '\0';
}

static bool is_same_text(const char *found, const char *expected, const char *spaces) {
    for (; *expected; found++, expected++) {
        size_t found_run = strspn(found, spaces), expected_run = strspn(expected, spaces);
        if (found_run && expected_run)
            found += found_run - 1, expected += expected_run - 1;
        else if (*found != *expected)
            return false;
    }
    return !*found || !strcmp(found, "\n");
}

bool answer_matches(const Answer *answer, const char *expected) {
    return !strcmp(expected, answer->hash) || is_same_text(chars_text(&answer->values), expected, "") ||
           is_same_text(chars_text(&answer->rows), expected, " \t");
}

void answer_fini(Answer *answer) {
    chars_fini(&answer->values);
    chars_fini(&answer->rows);
}

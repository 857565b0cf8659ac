#include "query/functions/timestamp.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

enum { MICROSECONDS = 1000000, DAY = 24 * 60 * 60, YEAR_2000 = 946684800 /* seconds since 1970 */ };
static const int64_t year_1 = -62135596800, year_10000 = 253402300800;

static bool is_infinite(int64_t time) { return time == INT64_MIN || time == INT64_MAX; }
static int64_t of_seconds(int64_t seconds) { return (seconds - YEAR_2000) * MICROSECONDS; }

static bool fail_range(Error *error) {
    return error_set(error, STATE_DATETIME_FIELD_OVERFLOW,
                     "timestamp out of range (the years are 1 to 9999)");
}

bool timestamp_check(int64_t time, Error *error) {
    return is_infinite(time) || (time >= of_seconds(year_1) && time < of_seconds(year_10000)) ||
           fail_range(error);
}

int64_t timestamp_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return of_seconds(now.tv_sec) + now.tv_nsec / 1000;
}

/* Returns the microseconds within the second. */
static int split(int64_t time, struct tm *parts) {
    int rest = (int)(time % MICROSECONDS);
    gmtime_r(&(time_t){time / MICROSECONDS - (rest < 0) + YEAR_2000}, parts);
    return rest < 0 ? rest + MICROSECONDS : rest;
}

const Text *timestamp_format(int64_t time, Arena *arena) {
    if (is_infinite(time)) return time < 0 ? text_new(arena, "-infinity", 9) : text_new(arena, "infinity", 8);
    struct tm at;
    char form[96];
    int fraction = split(time, &at);
    char *end = form + sprintf(form, "%04d-%02d-%02d %02d:%02d:%02d.%06d", at.tm_year + 1900, at.tm_mon + 1,
                               at.tm_mday, at.tm_hour, at.tm_min, at.tm_sec, fraction);
    while (end[-1] == '0') end--;
    return text_new(arena, form, (size_t)(stpcpy(end - !fraction, "+00") - form));
}

static bool accept(Slice *text, const char *word) {
    size_t length = strlen(word);
    bool is_next = (size_t)text->length >= length && !strncasecmp(text->bytes, word, length);
    if (is_next) *text = slice_from(*text, (int64_t)length);
    return is_next;
}

static bool is_word(Slice text, const char *word) { return accept(&text, word) && !text.length; }
static bool starts_with_digit(Slice text) { return text.length && ascii_is_digit(text.bytes[0]); }

static bool take_number(Slice *text, int fewest, int most, int *number) {
    int count = 0;
    for (*number = 0; count < most && starts_with_digit(*text); count++)
        *number = 10 * *number + (int)slice_take(text) - '0';
    return count >= fewest;
}

static bool take_clock(Slice *text, struct tm *at, double *fraction) {
    if (!take_number(text, 1, 2, &at->tm_hour) || !accept(text, ":") || !take_number(text, 1, 2, &at->tm_min))
        return false;
    if (!accept(text, ":")) return true;
    if (!take_number(text, 1, 2, &at->tm_sec)) return false;
    double digits = 0, unit = 1;
    for (bool has_point = accept(text, "."); has_point && starts_with_digit(*text);) {
        int digit = (int)slice_take(text) - '0';
        if (unit < 1e15) digits = 10 * digits + digit, unit *= 10;
    }
    *fraction = digits / unit;
    return true;
}

/* Z, UTC, +02, -0330 or +05:45, as seconds east of Greenwich. */
static bool take_zone(Slice *text, int *offset) {
    *text = without_spaces(*text);
    if (!text->length || accept(text, "z") || accept(text, "utc") || accept(text, "gmt")) return true;
    int sign = accept(text, "+") ? 1 : -accept(text, "-");
    for (int unit = 3600, part;
         sign && unit && (unit == 3600 || accept(text, ":") || starts_with_digit(*text)); unit /= 60) {
        if (!take_number(text, unit == 3600 ? 1 : 2, 2, &part) || part >= (unit == 3600 ? 16 : 60))
            return false;
        *offset += sign * part * unit;
    }
    return sign;
}

bool timestamp_parse(Slice text, Value *value, Error *error) {
    Slice rest = without_spaces(text);
    if (is_word(rest, "epoch")) return give_integer(value, of_seconds(0));
    if (is_word(rest, "infinity")) return give_integer(value, INT64_MAX);
    if (is_word(rest, "-infinity")) return give_integer(value, INT64_MIN);
    struct tm at = {0};
    double fraction = 0;
    int offset = 0;
    bool ok = take_number(&rest, 4, 4, &at.tm_year) && accept(&rest, "-") &&
              take_number(&rest, 1, 2, &at.tm_mon) && accept(&rest, "-") &&
              take_number(&rest, 1, 2, &at.tm_mday);
    if (ok && (accept(&rest, "t") || starts_with_digit(rest = without_spaces(rest))))
        ok = take_clock(&rest, &at, &fraction);
    if (!ok || !take_zone(&rest, &offset) || rest.length) {
        error_set(error, STATE_INVALID_DATETIME_FORMAT,
                  "invalid input syntax for type timestamp with time zone: \"%.*s\"", quoted_length(text),
                  text.bytes);
        error_hint(
            error,
            "Write it as 2024-12-31 23:59:59.5+01. Other forms, and the names of zones, are not supported.");
        return false;
    }
    struct tm date = {.tm_year = at.tm_year - 1900, .tm_mon = at.tm_mon - 1, .tm_mday = at.tm_mday};
    int64_t midnight = timegm(&date), seconds = (at.tm_hour * 60 + at.tm_min) * 60 + at.tm_sec;
    int64_t clock = seconds * MICROSECONDS + (int64_t)rint(fraction * MICROSECONDS);
    if (!at.tm_year || date.tm_mon != at.tm_mon - 1 || date.tm_mday != at.tm_mday || at.tm_min > 59 ||
        at.tm_sec > 60 || clock > (int64_t)DAY * MICROSECONDS)
        return error_set(error, STATE_DATETIME_FIELD_OVERFLOW, "date/time field value out of range: \"%.*s\"",
                         quoted_length(text), text.bytes);
    return give_integer(value, of_seconds(midnight - offset) + clock) &&
           timestamp_check(value->integer, error);
}

/* The fields up to FIELD_YEAR are those of date_trunc too, from the smallest. */
typedef enum Field {
    FIELD_MICROSECOND,
    FIELD_MILLISECOND,
    FIELD_SECOND,
    FIELD_MINUTE,
    FIELD_HOUR,
    FIELD_DAY,
    FIELD_WEEK,
    FIELD_MONTH,
    FIELD_QUARTER,
    FIELD_YEAR,
    FIELD_DECADE,
    FIELD_CENTURY,
    FIELD_MILLENNIUM,
    FIELD_ISOYEAR,
    FIELD_DOW,
    FIELD_ISODOW,
    FIELD_DOY,
    FIELD_EPOCH,
    FIELD_TIMEZONE,
    FIELD_COUNT,
} Field;

/* Reads the first argument. */
static bool find_field(const FunctionCall *call, Field last, Field *field) {
    static const char *const names[FIELD_COUNT] = {
        "microsecond", "millisecond", "second", "minute", "hour",    "day",        "week",
        "month",       "quarter",     "year",   "decade", "century", "millennium", "isoyear",
        "dow",         "isodow",      "doy",    "epoch",  "timezone"};
    Slice name = call_slice(call, 0);
    for (*field = 0; *field <= last; ++*field) {
        Slice rest = name;
        if (accept(&rest, names[*field]) && (!rest.length || (*field <= FIELD_DECADE && is_word(rest, "s"))))
            return true;
    }
    return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                     "unit \"%.*s\" is not supported for type timestamp with time zone", quoted_length(name),
                     name.bytes);
}

static int days_since_monday(const struct tm *at) { return (at->tm_wday + 6) % 7; }

static bool call_extract(const FunctionCall *call, Value *result) {
    int64_t time = call_integer(call, 1);
    Field field;
    if (!find_field(call, FIELD_TIMEZONE, &field)) return false;
    if (is_infinite(time))
        return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                         "the fields of an infinite timestamp are not supported");
    struct tm at, thursday; /* which gives a week its year */
    int64_t microseconds = split(time, &at);
    microseconds += (int64_t)at.tm_sec * MICROSECONDS;
    split(time + (3 - days_since_monday(&at)) * (int64_t)DAY * MICROSECONDS, &thursday);
    int year = at.tm_year + 1900;
    const int64_t values[FIELD_COUNT] = {microseconds,
                                         microseconds,
                                         microseconds,
                                         at.tm_min,
                                         at.tm_hour,
                                         at.tm_mday,
                                         thursday.tm_yday / 7 + 1,
                                         at.tm_mon + 1,
                                         at.tm_mon / 3 + 1,
                                         year,
                                         year / 10,
                                         (year + 99) / 100,
                                         (year + 999) / 1000,
                                         thursday.tm_year + 1900,
                                         at.tm_wday,
                                         days_since_monday(&at) + 1,
                                         at.tm_yday + 1,
                                         time - of_seconds(0)};
    int scale = field == FIELD_MILLISECOND ? 3 : field == FIELD_SECOND || field == FIELD_EPOCH ? 6 : 0;
    char form[32];
    return value_parse(form, (size_t)sprintf(form, "%llde-%d", (long long)values[field], scale),
                       call->result_type, call->arena, result, call->error);
}

static bool call_date_trunc(const FunctionCall *call, Value *result) {
    int64_t time = call_integer(call, 1);
    Field field;
    if (!find_field(call, FIELD_YEAR, &field)) return false;
    if (is_infinite(time)) return give_integer(result, time);
    struct tm at;
    int fraction = split(time, &at);
    fraction -= field >= FIELD_SECOND ? fraction : field == FIELD_MILLISECOND ? fraction % 1000 : 0;
    if (field >= FIELD_MINUTE) at.tm_sec = 0;
    if (field >= FIELD_HOUR) at.tm_min = 0;
    if (field >= FIELD_DAY) at.tm_hour = 0;
    if (field >= FIELD_WEEK) at.tm_mday = field == FIELD_WEEK ? at.tm_mday - days_since_monday(&at) : 1;
    if (field >= FIELD_QUARTER) at.tm_mon = field == FIELD_QUARTER ? at.tm_mon / 3 * 3 : 0;
    return give_integer(result, of_seconds(timegm(&at)) + fraction);
}

static bool call_to_timestamp(const FunctionCall *call, Value *result) {
    double seconds = call_real(call, 0);
    if (isinf(seconds)) return give_integer(result, seconds < 0 ? INT64_MIN : INT64_MAX);
    if (!(seconds >= (double)year_1 && seconds < (double)year_10000)) return fail_range(call->error);
    return give_integer(result, (int64_t)rint((seconds - YEAR_2000) * MICROSECONDS));
}

static const Function functions[] = {
    {"extract", 2, {TYPE_TEXT, TYPE_TIMESTAMPTZ}, TYPE_NUMERIC, call_extract},
    {"date_part", 2, {TYPE_TEXT, TYPE_TIMESTAMPTZ}, TYPE_DOUBLE, call_extract},
    {"date_trunc", 2, {TYPE_TEXT, TYPE_TIMESTAMPTZ}, TYPE_TIMESTAMPTZ, call_date_trunc},
    {"to_timestamp", 1, {TYPE_DOUBLE}, TYPE_TIMESTAMPTZ, call_to_timestamp},
};

const Family timestamp_family = FAMILY(functions);

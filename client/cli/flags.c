#include "client/cli/flags.h"

#include "client/report.h"
#include "storage/base/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 24, LONGEST_FLAG = 64 };

bool parse_number(const char *text, int least, int most, int *number) {
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > most) return false;
    *number = (int)value;
    return true;
}

bool words_add(Words *list, const char *word, const char *flag) {
    size_t size = (list->count + 1) * sizeof(char *);
    const char **words = realloc(list->words, size);
    if (words) list->words = words;
    const char **flags = realloc(list->flags, size);
    if (flags) list->flags = flags;
    if (!words || !flags) return report_error(stderr, "out of memory");
    words[list->count] = word;
    flags[list->count++] = flag;
    return true;
}

void words_fini(Words *words) {
    free(words->words);
    free(words->flags);
    *words = (Words){0};
}

static bool is_flag(const char *word) { return word[0] == '-' && word[1]; }

/* Doom's flags match in any case; single letters do not. */
static bool is_named(const Flag *flag, const char *name) {
    return flag->name && !(strlen(name) > 2 ? strcasecmp(flag->name, name) : strcmp(flag->name, name));
}

static const Flag *find_flag(const FlagTable *table, const char *name) {
    Spelling spelling = {.wanted = name};
    bool is_known_elsewhere = false;
    for (const Flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        bool applies = flag->name && flag->commands & table->command;
        if (is_named(flag, name) && applies) return flag;
        if (is_named(flag, name)) is_known_elsewhere = true;
        if (applies) spelling_offer_option(&spelling, flag->name);
    }
    if (is_known_elsewhere)
        report_error(stderr, "\"%s\" does not take the flag \"%s\"", table->program, name);
    else
        report_error(stderr, "unknown flag \"%s\"", name);
    if (spelling.best && !is_known_elsewhere)
        fprintf(stderr, "hint: Did you mean \"%s\"?\n", spelling.best);
    else
        fprintf(stderr, "hint: \"%s --help\" lists the flags.\n", table->program);
    return NULL;
}

static bool store_choice(const Flag *flag, const char *value, int *choice) {
    *choice = 1;
    for (const char *word = flag->operand; *word; ++*choice) {
        size_t length = strcspn(word, "|");
        if (strlen(value) == length && !strncasecmp(word, value, length)) return true;
        word += length + (word[length] == '|');
    }
    return report_error(stderr, "%s takes %s, not \"%s\"", flag->name, flag->operand, value);
}

static bool store_size(const Flag *flag, const char *value, Size *size) {
    char width[16];
    const char *cross = strpbrk(value, "xX");
    if (cross) snprintf(width, sizeof width, "%.*s", (int)(cross - value), value);
    return (cross && parse_number(width, 1, flag->least, &size->width) &&
            parse_number(cross + 1, 1, flag->most, &size->height)) ||
           report_error(stderr, "%s takes a size such as 1280x960, up to %dx%d, not \"%s\"", flag->name,
                        flag->least, flag->most, value);
}

static bool store(const Flag *flag, const char *value, void *field) {
    switch (flag->kind) {
    case FLAG_TEXT: *(const char **)field = value; return true;
    case FLAG_NUMBER:
        return parse_number(value, flag->least, flag->most, field) ||
               report_error(stderr, "%s takes a number from %d to %d, not \"%s\"", flag->name, flag->least,
                            flag->most, value);
    case FLAG_CHOICE: return store_choice(flag, value, field);
    case FLAG_SIZE: return store_size(flag, value, field);
    default: return words_add(field, value, flag->name);
    }
}

/* SQL may begin with a comment, so a word with a space in it is never taken for a flag. */
static bool is_value(const char *word) {
    return !is_flag(word) || strpbrk(word, " \n") || isdigit((unsigned char)word[1]);
}

bool flags_parse(const FlagTable *table, int count, char **words, void *fields, Words *operands) {
    for (int i = 0; i < count; i++) {
        if (!is_flag(words[i])) {
            if (!words_add(operands, words[i], "")) return false;
            continue;
        }
        const char *equals = strchr(words[i], '=');
        char name[LONGEST_FLAG];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(words[i], "="), words[i]);
        const Flag *flag = find_flag(table, name);
        if (!flag) return false;
        void *field = (char *)fields + flag->field;
        if (flag->kind == FLAG_SWITCH) {
            if (equals) return report_error(stderr, "%s takes no value", flag->name);
            *(bool *)field = true;
            continue;
        }
        if (!equals && (i + 1 == count || !is_value(words[i + 1])))
            return report_error(stderr, "%s needs a value: %s %s", flag->name, flag->name, flag->operand);
        if (!store(flag, equals ? equals + 1 : words[++i], field)) return false;
        while (flag->kind == FLAG_LIST && i + 1 < count && !is_flag(words[i + 1]))
            if (!store(flag, words[++i], field)) return false;
    }
    return true;
}

void flags_fini(const FlagTable *table, void *fields) {
    for (const Flag *flag = table->flags; flag < table->flags + table->count; flag++)
        if (flag->kind == FLAG_REPEAT || flag->kind == FLAG_LIST)
            words_fini((Words *)((char *)fields + flag->field));
}

void flags_print_help(const FlagTable *table, FILE *out) {
    for (const Flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        if (!(flag->commands & table->command) || !flag->help) continue;
        if (flag->kind == FLAG_HEADING) {
            fprintf(out, "\n%s:\n", flag->help);
            continue;
        }
        int width = fprintf(out, "  %s %s", flag->name, flag->operand);
        fprintf(out, "%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", flag->help);
    }
}

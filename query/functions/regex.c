/* ~, ~*, substring and regexp_replace: POSIX extended expressions with \d, \s and \w, and no back references.
 * A pattern becomes a small automaton whose paths are all followed at once, so time is linear in the text. */
#include "query/functions/family.h"

#include <string.h>

enum { MAX_STATES = 2048, MAX_RANGES = 512, MAX_DEPTH = 100, MAX_REPEAT = 255, UNBOUNDED = -1 };

typedef enum StateKind {
    STATE_SET,
    STATE_OUTSIDE_SET,
    STATE_FORK,
    STATE_JUMP,
    STATE_START,
    STATE_END,
    STATE_MARK, /* notes the place in the text as the mark `first` */
} StateKind;

/* A set is the ranges from `first` up to `last`. A fork goes to the next state and, like a jump, `first`
 * states further; being relative, a run of states can be moved or copied. */
typedef struct State {
    StateKind kind;
    int first, last;
} State;

/* A path through the states has a mark for where it began, and these for each group that is captured: where
 * the group was reached, even if it was then skipped, and where it was last entered and left. -1 is not yet.
 */
enum { MARK_REACHED, MARK_OPEN, MARK_CLOSE, MARKS_PER_GROUP };
enum { MAX_GROUPS = 9, MAX_MARKS = 1 + MARKS_PER_GROUP * MAX_GROUPS };

/* Groups count from 1. */
static int mark_of(int group, int mark) { return 1 + MARKS_PER_GROUP * (group - 1) + mark; }

typedef struct Range {
    uint32_t low, high;
} Range;

typedef struct Regex {
    Slice pattern; /* what is left to read */
    const char *fault;
    bool ignores_case;
    bool has_greedy, has_lazy;
    int wanted_groups, group_count; /* how many to capture, and how many of those there are */
    int state_count, range_count;
    State states[MAX_STATES];
    Range ranges[MAX_RANGES];
} Regex;

static bool fail(Regex *regex, const char *fault) {
    regex->fault = fault;
    return false;
}

static bool is_next(const Regex *regex, const char *choices) {
    return regex->pattern.length && strchr(choices, regex->pattern.bytes[0]);
}

static bool accept(Regex *regex, const char *text) {
    int64_t length = (int64_t)strlen(text);
    if (length > regex->pattern.length || memcmp(regex->pattern.bytes, text, (size_t)length) != 0)
        return false;
    regex->pattern = slice_from(regex->pattern, length);
    return true;
}

static bool insert_state(Regex *regex, int at, State state) {
    if (regex->state_count == MAX_STATES) return fail(regex, "it is too large");
    memmove(&regex->states[at + 1], &regex->states[at], (size_t)(regex->state_count++ - at) * sizeof state);
    regex->states[at] = state;
    return true;
}

static bool add_state(Regex *regex, State state) { return insert_state(regex, regex->state_count, state); }

static bool add_range(Regex *regex, uint32_t low, uint32_t high) {
    if (low > high) return fail(regex, "invalid character range");
    if (regex->range_count == MAX_RANGES) return fail(regex, "it is too large");
    regex->ranges[regex->range_count++] = (Range){low, high};
    return true;
}

/* Reads a class by one of its names if one is next, and adds its ranges. */
static bool accept_class(Regex *regex, bool is_in_brackets) {
    static const struct {
        const char *name, *bounds;
    } classes[] = {
        {"\\d", "09"},           {"\\s", "\t\r  "},        {"\\w", "09AZ__az"},      {"[:digit:]", "09"},
        {"[:space:]", "\t\r  "}, {"[:alpha:]", "AZaz"},    {"[:alnum:]", "09AZaz"},  {"[:upper:]", "AZ"},
        {"[:lower:]", "az"},     {"[:xdigit:]", "09AFaf"}, {"[:punct:]", "!/:@[`{~"}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if ((classes[i].name[0] == '[' && !is_in_brackets) || !accept(regex, classes[i].name)) continue;
        for (const char *at = classes[i].bounds; *at; at += 2)
            add_range(regex, (uint32_t)at[0], (uint32_t)at[1]);
        return true;
    }
    return false;
}

static bool read_character(Regex *regex, uint32_t *code) {
    bool is_escaped = accept(regex, "\\");
    if (regex->pattern.length == 0)
        return fail(regex, is_escaped ? "it ends with a backslash" : "brackets [] not balanced");
    char letter = regex->pattern.bytes[0];
    *code = slice_take(&regex->pattern);
    if (!is_escaped || !(ascii_is_letter(letter) || ascii_is_digit(letter))) return true;
    *code = letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : 0;
    return *code || fail(regex, "unsupported escape sequence");
}

static bool read_brackets(Regex *regex) {
    do {
        uint32_t low, high;
        if (regex->fault) return false;
        if (accept_class(regex, true)) continue;
        if (accept(regex, "[:")) return fail(regex, "unsupported character class");
        if (!read_character(regex, &low)) return false;
        high = low;
        bool is_range = regex->pattern.length > 1 && regex->pattern.bytes[1] != ']' && accept(regex, "-");
        if ((is_range && !read_character(regex, &high)) || !add_range(regex, low, high)) return false;
    } while (!accept(regex, "]"));
    return true;
}

static bool accept_opposite_class(Regex *regex) {
    Slice rest = regex->pattern;
    if (rest.length < 2 || rest.bytes[0] != '\\' || !strchr("DSW", rest.bytes[1])) return false;
    regex->pattern = (Slice){rest.bytes[1] == 'D' ? "\\d" : rest.bytes[1] == 'S' ? "\\s" : "\\w", 2};
    accept_class(regex, false);
    regex->pattern = slice_from(rest, 2);
    return true;
}

static bool read_set(Regex *regex) {
    int first = regex->range_count;
    bool is_outside = accept(regex, ".") || accept_opposite_class(regex);
    uint32_t code;
    if (!is_outside && accept(regex, "[")) {
        is_outside = accept(regex, "^");
        read_brackets(regex);
    } else if (!is_outside && !accept_class(regex, false) && read_character(regex, &code)) {
        add_range(regex, code, code);
    }
    return !regex->fault &&
           add_state(regex, (State){is_outside ? STATE_OUTSIDE_SET : STATE_SET, first, regex->range_count});
}

static bool read_choices(Regex *regex, int depth);

static bool read_atom(Regex *regex, int depth) {
    if (is_next(regex, "*+?")) return fail(regex, "quantifier operand invalid");
    if (accept(regex, "^")) return add_state(regex, (State){STATE_START});
    if (accept(regex, "$")) return add_state(regex, (State){STATE_END});
    bool is_group = !accept(regex, "(?:");
    if (is_group && !accept(regex, "(")) return read_set(regex);
    if (depth == MAX_DEPTH) return fail(regex, "it is nested too deeply");
    int group = is_group && regex->group_count < regex->wanted_groups ? ++regex->group_count : 0;
    return (!group || add_state(regex, (State){STATE_MARK, mark_of(group, MARK_OPEN)})) &&
           read_choices(regex, depth + 1) &&
           (accept(regex, ")") || fail(regex, "parentheses () not balanced")) &&
           (!group || add_state(regex, (State){STATE_MARK, mark_of(group, MARK_CLOSE)}));
}

static int read_count(Regex *regex) {
    int count = UNBOUNDED;
    while (count <= MAX_REPEAT && slice_is_wanted(regex->pattern) && is_next(regex, "0123456789"))
        count = 10 * (count < 0 ? 0 : count) + (int)slice_take(&regex->pattern) - '0';
    return count;
}

/* Repeats the states from `start` on. The first copy is already there. */
static bool repeat(Regex *regex, int start, int least, int most) {
    int size = regex->state_count - start, copies = most != UNBOUNDED ? most : least > 0 ? least : 1;
    if (most == 0) regex->state_count = start;
    for (int copy = 0; copy < copies; copy++) {
        int at = copy == 0 ? start : regex->state_count;
        for (int i = 0; copy > 0 && i < size; i++)
            if (!add_state(regex, regex->states[start + i])) return false;
        if (most == UNBOUNDED && copy == copies - 1 && !add_state(regex, (State){STATE_FORK, -size}))
            return false;
        if (copy < least) continue;
        if (!insert_state(regex, at, (State){STATE_FORK, regex->state_count - at + 1})) return false;
        start += copy == 0;
    }
    return true;
}

static bool read_piece(Regex *regex, int depth) {
    int start = regex->state_count, least = 0, most = UNBOUNDED, group = regex->group_count + 1;
    if (!read_atom(regex, depth)) return false;
    if (accept(regex, "+")) {
        least = 1;
    } else if (accept(regex, "?")) {
        most = 1;
    } else if (regex->pattern.length > 1 && ascii_is_digit(regex->pattern.bytes[1]) && accept(regex, "{")) {
        most = least = read_count(regex);
        if (accept(regex, ",")) most = read_count(regex);
        if (!accept(regex, "}") || least > MAX_REPEAT || most > MAX_REPEAT ||
            (most != UNBOUNDED && most < least))
            return fail(regex, "invalid repetition count(s)");
    } else if (!accept(regex, "*")) {
        return true;
    }
    bool is_lazy = accept(regex, "?");
    if (least != most) *(is_lazy ? &regex->has_lazy : &regex->has_greedy) = true;
    return repeat(regex, start, least, most) &&
           (regex->group_count < group ||
            insert_state(regex, start, (State){STATE_MARK, mark_of(group, MARK_REACHED)}));
}

static bool read_sequence(Regex *regex, int depth) {
    while (regex->pattern.length && slice_is_wanted(regex->pattern) && !is_next(regex, "|)"))
        if (!read_piece(regex, depth)) return false;
    return true;
}

static bool read_choices(Regex *regex, int depth) {
    int start = regex->state_count;
    if (!read_sequence(regex, depth)) return false;
    while (accept(regex, "|")) {
        regex->has_greedy = true;
        if (!insert_state(regex, start, (State){STATE_FORK, regex->state_count - start + 2})) return false;
        int jump = regex->state_count;
        if (!add_state(regex, (State){STATE_JUMP}) || !read_sequence(regex, depth)) return false;
        regex->states[jump].first = regex->state_count - jump;
    }
    return true;
}

static bool admits(const Regex *regex, State state, uint32_t code) {
    uint32_t twin =
        regex->ignores_case && code < 0x80 && ascii_is_letter((char)code) ? code ^ ('a' ^ 'A') : code;
    bool is_inside = false;
    for (const Range *range = &regex->ranges[state.first]; range < &regex->ranges[state.last]; range++)
        is_inside |=
            (code >= range->low && code <= range->high) || (twin >= range->low && twin <= range->high);
    return is_inside == (state.kind == STATE_SET);
}

/* Marks a state, and all that it leads to without taking a character. */
static void reach(const Regex *regex, bool *reached, int number, bool at_start, bool at_end) {
    while (!reached[number]) {
        reached[number] = true;
        if (number == regex->state_count) return;
        State state = regex->states[number];
        if (state.kind == STATE_FORK) reach(regex, reached, number + state.first, at_start, at_end);
        if (state.kind == STATE_JUMP)
            number += state.first;
        else if (state.kind == STATE_FORK || (state.kind == STATE_START && at_start) ||
                 (state.kind == STATE_END && at_end))
            number++;
    }
}

static bool search(const Regex *regex, Slice text) {
    bool generations[2][MAX_STATES + 1], *now = generations[0];
    size_t size = (size_t)regex->state_count + 1;
    reach(regex, memset(now, 0, size), 0, true, text.length == 0);
    while (text.length && slice_is_wanted(text) && !now[regex->state_count]) {
        bool *next = memset(generations[now == generations[0]], 0, size);
        uint32_t code = slice_take(&text);
        for (int i = 0; i < regex->state_count; i++)
            if (now[i] && regex->states[i].kind <= STATE_OUTSIDE_SET && admits(regex, regex->states[i], code))
                reach(regex, next, i + 1, false, text.length == 0);
        reach(regex, next, 0, false, text.length == 0);
        now = next;
    }
    return now[regex->state_count];
}

/* Reads the pattern of a call whose text is its first argument. */
static bool compile(Regex *regex, const FunctionCall *call, bool ignores_case, int groups) {
    memset(regex, 0, offsetof(Regex, states)); /* The rest is too large to clear for every row. */
    regex->pattern = call_slice(call, 1);
    regex->ignores_case = ignores_case;
    regex->wanted_groups = groups;
    if (read_choices(regex, 0) && regex->pattern.length) fail(regex, "parentheses () not balanced");
    if (regex->fault)
        return error_set(call->error, STATE_INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s",
                         regex->fault);
    int64_t steps = 0;
    for (const State *state = regex->states; state < regex->states + regex->state_count; state++)
        steps += state->kind <= STATE_OUTSIDE_SET ? 1 + state->last - state->first : 1;
    return steps * call_slice(call, 0).length <= FUNCTION_MAX_MATCH_STEPS ||
           error_set(call->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                     "regular expression is too large for a text of this length");
}

static bool match(const FunctionCall *call, Value *result, bool ignores_case) {
    Regex regex;
    return compile(&regex, call, ignores_case, 0) &&
           give_integer(result, search(&regex, call_slice(call, 0)));
}

/* A search that keeps the best path to each state. */
typedef struct Finder {
    Regex regex;
    Slice text;
    int width;                    /* how many marks a path has */
    int32_t end, best[MAX_MARKS]; /* of the match */
    int32_t generations[2][4 * (MAX_STATES + 1)];
} Finder;

/* PostgreSQL lets the first quantifier decide whether the whole match is long or short, whatever the others
 * say. That surprises, so a pattern must be all of one kind. */
static bool open_finder(Finder *finder, const FunctionCall *call, bool ignores_case, int groups) {
    const Regex *regex = &finder->regex;
    if (!compile(&finder->regex, call, ignores_case, groups)) return false;
    finder->text = call_slice(call, 0);
    finder->width = mark_of(regex->group_count + 1, 0);
    if (regex->has_lazy && regex->has_greedy)
        return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                         "non-greedy quantifiers are not supported beside greedy ones or |");
    return sizeof(int32_t) * (size_t)(finder->width * (regex->state_count + 1)) <=
               sizeof *finder->generations ||
           error_set(call->error, STATE_INVALID_REGULAR_EXPRESSION,
                     "invalid regular expression: it is too large");
}

/* POSIX prefers the earliest match, in which the earlier parts are the longest, or if they are lazy the
 * shortest. */
static bool is_better(const Finder *finder, const int32_t *a, const int32_t *b) {
    for (int i = 0; i < finder->width; i++)
        if (a[i] != b[i])
            return i == 0 || finder->regex.has_lazy ? (uint32_t)a[i] < (uint32_t)b[i] : a[i] > b[i];
    return false;
}

/* As `reach`. `at` is the offset in the text. */
static void extend(const Finder *finder, int32_t *paths, int number, const int32_t *so_far, int32_t at) {
    size_t size = sizeof *so_far * (size_t)finder->width;
    int32_t path[finder->width];
    memcpy(path, so_far, size);
    while (is_better(finder, path, paths + number * finder->width) && slice_is_wanted(finder->text)) {
        memcpy(paths + number * finder->width, path, size);
        if (number == finder->regex.state_count) return;
        State state = finder->regex.states[number];
        if (state.kind <= STATE_OUTSIDE_SET || (state.kind == STATE_START && at > 0) ||
            (state.kind == STATE_END && at < finder->text.length))
            return;
        if (state.kind == STATE_FORK) extend(finder, paths, number + state.first, path, at);
        if (state.kind == STATE_MARK) path[state.first] = at;
        if (state.kind == STATE_MARK && (state.first - 1) % MARKS_PER_GROUP == MARK_OPEN)
            path[state.first + 1] = -1;
        number += state.kind == STATE_JUMP ? state.first : 1;
    }
}

/* Whether there is a match that starts at the offset `from` or later. */
static bool find(Finder *finder, int64_t from) {
    const Regex *regex = &finder->regex;
    int width = finder->width;
    size_t size = sizeof(int32_t) * (size_t)(width * (regex->state_count + 1));
    int32_t *now = memset(finder->generations[0], -1, size),
            *best = memset(finder->best, -1, sizeof finder->best);
    int32_t fresh[MAX_MARKS];
    memset(fresh, -1, sizeof fresh);
    bool is_alive = true;
    for (Slice rest = slice_from(finder->text, from); (is_alive || *best < 0) && slice_is_wanted(rest);) {
        int32_t at = *fresh = (int32_t)(finder->text.length - rest.length);
        if (*best < 0) extend(finder, now, 0, fresh, at);
        const int32_t *found = now + regex->state_count * width;
        if ((uint32_t)*found < (uint32_t)*best || (*found >= 0 && *found == *best && !regex->has_lazy)) {
            memcpy(best, found, sizeof *found * (size_t)width);
            finder->end = at;
        }
        if (!rest.length) break;
        int32_t *next = memset(finder->generations[now == finder->generations[0]], -1, size);
        uint32_t code = slice_take(&rest);
        is_alive = false;
        for (int i = 0; i < regex->state_count; i++) {
            const int32_t *path = now + i * width;
            bool may_win = *path >= 0 && (*best < 0 || *path < *best + !regex->has_lazy);
            if (!may_win || regex->states[i].kind > STATE_OUTSIDE_SET ||
                !admits(regex, regex->states[i], code))
                continue;
            extend(finder, next, i + 1, path, (int32_t)(finder->text.length - rest.length));
            is_alive = true;
        }
        now = next;
    }
    return *best >= 0;
}

/* Group 0 is the whole match. One that took no part in it has no bytes. */
static Slice found_group(const Finder *finder, int group) {
    int32_t start = finder->best[group ? mark_of(group, MARK_OPEN) : 0];
    int32_t end = group ? finder->best[mark_of(group, MARK_CLOSE)] : finder->end;
    return end < 0 ? (Slice){0} : (Slice){finder->text.bytes + start, end - start, finder->text.interrupt};
}

static bool call_substring(const FunctionCall *call, Value *result) {
    Finder finder;
    if (!open_finder(&finder, call, false, 1)) return false;
    Slice part = find(&finder, 0) ? found_group(&finder, finder.regex.group_count) : (Slice){0};
    *result = (Value){.is_null = true};
    return !part.bytes || give_slice(call, result, part);
}

/* What the start of a replacement stands for: \1 to \9 for a group, \& for group 0, and -1 for anything else.
 */
static int group_named(Slice text) {
    if (text.length < 2 || text.bytes[0] != '\\') return -1;
    return text.bytes[1] == '&' ? 0 : text.bytes[1] >= '1' && text.bytes[1] <= '9' ? text.bytes[1] - '0' : -1;
}

/* Returns where the part ends if it is put at byte `at`, and puts it there if that is within `room`. */
static int64_t put_part(char *out, int64_t room, int64_t at, Slice part) {
    if (part.length && at + part.length <= room) slice_copy(out + at, part);
    return at + part.length;
}

/* Returns the length of the result, of which it writes what there is room for. */
static int64_t write_replaced(Finder *finder, Slice replacement, bool is_global, char *out, int64_t room) {
    Slice text = finder->text;
    int64_t length = 0, copied = 0;
    for (int64_t from = 0;
         from <= text.length && length <= FUNCTION_MAX_RESULT_BYTES && find(finder, from);) {
        length = put_part(out, room, length, (Slice){text.bytes + copied, *finder->best - copied});
        for (Slice rest = replacement; rest.length && slice_is_wanted(rest);) {
            int group = group_named(rest);
            length =
                put_part(out, room, length, group < 0 ? (Slice){rest.bytes, 1} : found_group(finder, group));
            rest =
                slice_from(rest, group >= 0 || (rest.length > 1 && !memcmp(rest.bytes, "\\\\", 2)) ? 2 : 1);
        }
        from = copied = finder->end;
        if (!is_global) break;
        if (*finder->best == from) from += from < text.length ? slice_offset(slice_from(text, from), 1) : 1;
    }
    return put_part(out, room, length, slice_from(text, copied));
}

static bool replace(const FunctionCall *call, Value *result, bool ignores_case, bool is_global) {
    Slice replacement = call_slice(call, 2);
    bool has_groups = false;
    for (int64_t i = 0; i < replacement.length; i++)
        has_groups |= group_named(slice_from(replacement, i)) > 0;
    Finder finder;
    if (!open_finder(&finder, call, ignores_case, has_groups ? MAX_GROUPS : 0)) return false;
    char small[1024];
    int64_t length = write_replaced(&finder, replacement, is_global, small, sizeof small);
    if (length <= (int64_t)sizeof small) return give_slice(call, result, (Slice){small, length});
    char *out = give_blank(call, result, length);
    return out && write_replaced(&finder, replacement, is_global, out, length);
}

static bool call_replace(const FunctionCall *call, Value *result) {
    return replace(call, result, false, false);
}

static bool call_replace_with_flags(const FunctionCall *call, Value *result) {
    Slice flags = call_slice(call, 3);
    if (strspn(flags.bytes, "gi") < (size_t)flags.length)
        return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                         "flags other than g and i are not supported");
    return replace(call, result, strchr(flags.bytes, 'i'), strchr(flags.bytes, 'g'));
}

/* Without this overload, the pattern and its escape would be read as numbers. */
static bool refuse_similar(const FunctionCall *call, Value *result) {
    (void)result;
    return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                     "substring with a SIMILAR TO pattern is not supported");
}

static bool call_match(const FunctionCall *call, Value *result) { return match(call, result, false); }
static bool call_match_any_case(const FunctionCall *call, Value *result) { return match(call, result, true); }

static const Function functions[] = {
    {"~", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_BOOLEAN, call_match},
    {"~*", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_BOOLEAN, call_match_any_case},
    {"substring", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, call_substring, .may_return_null = true},
    {"regexp_replace", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, call_replace},
    {"regexp_replace", 4, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, call_replace_with_flags},
    {"substring", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, refuse_similar},
};

const Family regex_family = FAMILY(functions);

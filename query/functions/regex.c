/* ~, ~* and substring: POSIX extended expressions with \d, \s and \w, and no back references.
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
    STATE_OPEN, /* this and the next mark the first group, where that is captured */
    STATE_CLOSE
} StateKind;

/* A set is the ranges from `first` up to `last`. A fork goes to the next state and, like a jump, `first`
 * states further; being relative, a run of states can be moved or copied. */
typedef struct State {
    StateKind kind;
    int first, last;
} State;

typedef struct Range {
    uint32_t low, high;
} Range;

typedef struct Regex {
    Slice pattern; /* what is left to read */
    const char *fault;
    bool ignores_case, captures;
    bool has_group, is_lazy;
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
    bool is_captured = is_group && regex->captures && !regex->has_group;
    regex->has_group |= is_group;
    return (!is_captured || add_state(regex, (State){STATE_OPEN})) && read_choices(regex, depth + 1) &&
           (accept(regex, ")") || fail(regex, "parentheses () not balanced")) &&
           (!is_captured || add_state(regex, (State){STATE_CLOSE}));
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
    int start = regex->state_count, least = 0, most = UNBOUNDED;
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
    regex->is_lazy |= accept(regex, "?"); /* Greed does not change whether there is a match. */
    return repeat(regex, start, least, most);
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
static bool compile(Regex *regex, const FunctionCall *call, bool ignores_case, bool captures) {
    memset(regex, 0, offsetof(Regex, states)); /* The rest is too large to clear for every row. */
    regex->pattern = call_slice(call, 1);
    regex->ignores_case = ignores_case;
    regex->captures = captures;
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
    return compile(&regex, call, ignores_case, false) &&
           give_integer(result, search(&regex, call_slice(call, 0)));
}

/* Where a path to a state began, and where it entered and left the group; -1 for what it has not done. */
typedef struct Path {
    int32_t start, open, close;
} Path;

/* POSIX prefers the earliest match, in which the earlier parts are the longest. */
static bool is_better(Path a, Path b) {
    if (a.start != b.start) return b.start < 0 || a.start < b.start;
    return a.open != b.open ? a.open > b.open : a.close > b.close;
}

/* As `reach`, but it keeps the best path to each state. `at` is the offset in the text. */
static void extend(const Regex *regex, Path *paths, int number, Path path, int32_t at, Slice text) {
    while (is_better(path, paths[number]) && slice_is_wanted(text)) {
        paths[number] = path;
        if (number == regex->state_count) return;
        State state = regex->states[number];
        if (state.kind <= STATE_OUTSIDE_SET || (state.kind == STATE_START && at > 0) ||
            (state.kind == STATE_END && at < text.length))
            return;
        if (state.kind == STATE_FORK) extend(regex, paths, number + state.first, path, at, text);
        if (state.kind == STATE_OPEN) path.open = at, path.close = -1;
        if (state.kind == STATE_CLOSE) path.close = at;
        number += state.kind == STATE_JUMP ? state.first : 1;
    }
}

/* The first group of the leftmost and longest match, or without a group all of that match. */
static Path find_part(const Regex *regex, Slice text) {
    Path generations[2][MAX_STATES + 1], best = {-1, -1, -1};
    size_t size = sizeof(Path) * ((size_t)regex->state_count + 1);
    Path *now = memset(generations[0], -1, size);
    for (Slice rest = text; slice_is_wanted(text);) {
        int32_t at = (int32_t)(text.length - rest.length);
        if (best.start < 0) extend(regex, now, 0, (Path){at, -1, -1}, at, text);
        Path found = now[regex->state_count];
        if (found.start >= 0 && (best.start < 0 || found.start <= best.start))
            best = regex->has_group ? found : (Path){found.start, found.start, at};
        if (!rest.length) break;
        Path *next = memset(generations[now == generations[0]], -1, size);
        uint32_t code = slice_take(&rest);
        for (int i = 0; i < regex->state_count; i++)
            if (now[i].start >= 0 && regex->states[i].kind <= STATE_OUTSIDE_SET &&
                admits(regex, regex->states[i], code))
                extend(regex, next, i + 1, now[i], (int32_t)(text.length - rest.length), text);
        now = next;
    }
    return best;
}

static bool call_substring(const FunctionCall *call, Value *result) {
    Regex regex;
    if (!compile(&regex, call, false, true)) return false;
    if (regex.is_lazy)
        return error_set(call->error, STATE_FEATURE_NOT_SUPPORTED,
                         "non-greedy quantifiers are not supported in substring");
    Slice text = call_slice(call, 0);
    Path part = find_part(&regex, text);
    *result = (Value){.is_null = true};
    return part.close < 0 ||
           give_slice(call, result, (Slice){text.bytes + part.open, part.close - part.open, call->interrupt});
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
    {"substring", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, refuse_similar},
};

const Family regex_family = FAMILY(functions);

/* Aggregates over window frames, in constant time for each row.
 *
 * Frames only move forward. Each is cut in two: for the older part, the fold from every place up to the cut
 * is on record; the newer part is one running fold. When a frame starts past the cut, the cut moves to its
 * end. A frame that starts with its partition needs the running fold alone. */
#include "query/functions/numeric.h"
#include "query/operators/moments.h"
#include "query/operators/window.h"

typedef enum Method { METHOD_INTEGERS, METHOD_REALS, METHOD_NUMERICS, METHOD_PICK } Method;

/* A fold of some rows. Its word is an integer, the bits of a double or a pointer, or the row that was picked.
 */
typedef struct Partial {
    int64_t word;
    int64_t is_empty;
} Partial;

typedef struct Feed {
    Vector subject; /* without values if rows are counted */
    PhysicalType type;
    const int32_t *filter;
    int direction;
    bool overflows;
    const atomic_int *interrupt;
    const OperatorContext *context;
} Feed;

static Feed feed_of(const WindowPass *pass) {
    const Fold *fold = &pass->window->fold;
    Feed feed = {.direction = fold_direction(fold->kind),
                 .interrupt = pass->context->interrupt,
                 .context = pass->context};
    if (fold->argument != NO_COLUMN) {
        feed.subject = pass->rows->columns[fold_subject(fold)];
        feed.type = pass->shapes[fold_subject(fold)].type;
    }
    if (fold->filter != NO_COLUMN) feed.filter = pass->rows->columns[fold->filter].values;
    return feed;
}

static Method method_of(const Fold *fold, const Shape *shapes) {
    if (fold->kind == AGGREGATE_COUNT) return METHOD_INTEGERS;
    PhysicalType type = shapes[fold->argument].type;
    return fold_picks_row(fold->kind, type) ? METHOD_PICK
           : type == PHYSICAL_F64           ? METHOD_REALS
           : type == PHYSICAL_TEXT          ? METHOD_NUMERICS
                                            : METHOD_INTEGERS;
}

SPECIALIZED bool is_skipped(const Feed *feed, int32_t row) {
    return (feed->subject.nulls ? feed->subject.nulls[row] : 0) | (feed->filter ? !feed->filter[row] : 0);
}

SPECIALIZED Partial nothing(AggregateKind kind) { return (Partial){fold_identity(kind, PHYSICAL_I64), true}; }

SPECIALIZED Partial partial_of(Method method, AggregateKind kind, const Feed *feed, int32_t row) {
    bool is_empty = is_skipped(feed, row);
    int64_t word = method == METHOD_PICK     ? row
                   : kind == AGGREGATE_COUNT ? 1
                                             : word_at(feed->subject.values, feed->type, row);
    return (Partial){is_empty ? nothing(kind).word : word, is_empty};
}

/* If it fails, the error is set. */
static Partial add_numerics(Feed *feed, Partial a, Partial b) {
    Decimal sum, more;
    numeric_open((Value){.integer = a.word}.text, &sum);
    numeric_open((Value){.integer = b.word}.text, &more);
    decimal_add(&sum, &sum, &more);
    Value value = {0};
    feed->overflows |= !numeric_make(&sum, feed->context->texts, &value, feed->context->error);
    return (Partial){value.integer, false};
}

SPECIALIZED Partial combine(Method method, AggregateKind kind, Feed *feed, Partial a, Partial b) {
    if (method == METHOD_INTEGERS)
        return (Partial){fold_step(kind, a.word, b.word, &feed->overflows), a.is_empty & b.is_empty};
    if (a.is_empty || b.is_empty) return a.is_empty ? b : a;
    if (method == METHOD_PICK) {
        if (interrupt_is_set(feed->interrupt)) return a;
        int order = values_compare(feed->type, feed->subject.values, b.word, feed->subject.values, a.word);
        return order * feed->direction > 0 ? b : a;
    }
    if (method == METHOD_NUMERICS) return add_numerics(feed, a, b);
    double left, right;
    memcpy(&left, &a.word, sizeof left);
    memcpy(&right, &b.word, sizeof right);
    left = real_sum(left, right, &feed->overflows);
    return (Partial){word_at(&left, PHYSICAL_F64, 0), false};
}

SPECIALIZED void emit(AggregateKind kind, Vector result, PhysicalType type, int32_t row, Partial partial) {
    if (result.nulls) result.nulls[row] = kind != AGGREGATE_COUNT && partial.is_empty;
    if (type == PHYSICAL_I32)
        ((int32_t *)result.values)[row] = (int32_t)partial.word;
    else
        ((int64_t *)result.values)[row] = partial.word;
}

SPECIALIZED void emit_any(Method method, AggregateKind kind, const WindowPass *pass, int32_t row,
                          Partial partial) {
    const Fold *fold = &pass->window->fold;
    if (method == METHOD_INTEGERS) {
        emit(kind, pass->result, fold->result.type, row, partial);
        return;
    }
    if (method == METHOD_PICK && !partial.is_empty) {
        Vector argument = pass->rows->columns[fold->argument];
        partial = (Partial){word_at(argument.values, fold->result.type, partial.word),
                            argument.nulls && argument.nulls[partial.word]};
    }
    if (pass->result.nulls) pass->result.nulls[row] = (int32_t)partial.is_empty;
    word_put(pass->result.values, fold->result.type, row, partial.word);
}

SPECIALIZED bool slide(Method method, AggregateKind kind, const WindowPass *pass, Partial *older) {
    Feed feed = feed_of(pass);
    const int32_t *order = pass->order;
    Partial newer = nothing(kind);
    for (int32_t i = 0, cut = 0, reached = 0; i < pass->rows->count && !interrupt_is_set(feed.interrupt);
         i++) {
        int32_t start = pass->frame_starts[i], end = pass->frame_ends[i];
        if (start >= reached) {
            cut = reached = start;
            newer = nothing(kind);
        } else if (start > cut) {
            Partial rest = newer = nothing(kind);
            for (int32_t place = end - 1; place >= start; place--)
                older[place] = rest =
                    combine(method, kind, &feed, partial_of(method, kind, &feed, order[place]), rest);
            cut = reached = end;
        }
        for (; reached < end; reached++)
            newer = combine(method, kind, &feed, newer, partial_of(method, kind, &feed, order[reached]));
        emit_any(method, kind, pass, order[i],
                 start < cut ? combine(method, kind, &feed, older[start], newer) : newer);
    }
    return !feed.overflows;
}

static Moments moments_at(const Feed *feed, int32_t row) {
    return is_skipped(feed, row) ? (Moments){0} : moments_of(feed->subject.values, feed->type, row);
}

/* As `slide`, for the one fold whose state is more than a word. */
static bool slide_moments(const WindowPass *pass, Moments *older) {
    Feed feed = feed_of(pass);
    Moments newer = {0};
    for (int32_t i = 0, cut = 0, reached = 0; i < pass->rows->count && !interrupt_is_set(feed.interrupt);
         i++) {
        int32_t start = pass->frame_starts[i], end = pass->frame_ends[i];
        if (start >= reached) {
            cut = reached = start;
            newer = (Moments){0};
        } else if (start > cut) {
            Moments rest = newer = (Moments){0};
            for (int32_t place = end - 1; place >= start; place--)
                older[place] = rest =
                    moments_merge(moments_at(&feed, pass->order[place]), rest, feed.type, &feed.overflows);
            cut = reached = end;
        }
        for (; reached < end; reached++)
            newer = moments_merge(newer, moments_at(&feed, pass->order[reached]), feed.type, &feed.overflows);
        Moments all = start < cut ? moments_merge(older[start], newer, feed.type, &feed.overflows) : newer;
        vector_set(pass->result, PHYSICAL_F64, pass->order[i], (Value){.real = all.squares});
    }
    return !feed.overflows;
}

/* Frames from the start of the partition to the row before, the row, its last peer, or the end. */
SPECIALIZED bool run(AggregateKind kind, const WindowPass *pass, Feed feed) {
    const int32_t *order = pass->order, *peers = pass->peers.starts;
    Frame frame = pass->window->frame;
    Vector result = pass->result;
    PhysicalType type = pass->window->fold.result.type;
    bool goes_by_row =
        frame.end != INT64_MAX && (frame.unit == FRAME_ROWS || pass->peers.count == pass->rows->count);
    for (int32_t p = 0; p < pass->partitions.count; p++) {
        int32_t i = pass->partitions.starts[p], end = pass->partitions.starts[p + 1];
        Partial total = nothing(kind);
        if (goes_by_row) {
            int32_t delay = frame.end < 0;
            if (delay) emit(kind, result, type, order[i], total);
            for (; i < end - delay; i++) {
                total = combine(METHOD_INTEGERS, kind, &feed, total,
                                partial_of(METHOD_INTEGERS, kind, &feed, order[i]));
                emit(kind, result, type, order[i + delay], total);
            }
            continue;
        }
        while (i < end) {
            int32_t stop = frame.end == INT64_MAX ? end : *++peers;
            for (int32_t place = i; place < stop; place++)
                total = combine(METHOD_INTEGERS, kind, &feed, total,
                                partial_of(METHOD_INTEGERS, kind, &feed, order[place]));
            for (; i < stop; i++) emit(kind, result, type, order[i], total);
        }
    }
    return !feed.overflows;
}

bool sliding_is_running(const WindowFold *window, const Shape *shapes) {
    Frame frame = window->frame;
    return window->fold.kind != AGGREGATE_STRING && window->fold.kind != AGGREGATE_SQUARES &&
           method_of(&window->fold, shapes) == METHOD_INTEGERS && frame.start == INT64_MIN &&
           (frame.end == 0 || frame.end == INT64_MAX || (frame.end == -1 && frame.unit == FRAME_ROWS));
}

SPECIALIZED bool fold_integers(AggregateKind kind, const WindowPass *pass, Partial *older) {
    if (!sliding_is_running(pass->window, pass->shapes)) return slide(METHOD_INTEGERS, kind, pass, older);
    Feed feed = feed_of(pass);
    if (feed.type == PHYSICAL_I32 && !feed.subject.nulls && !feed.filter)
        return run(kind, pass, (Feed){.subject = {feed.subject.values, NULL}, .type = PHYSICAL_I32});
    return run(kind, pass, feed);
}

/* Returns the length of a frame's text, or -1 if it has none, and writes it if there is a `text`. */
static int64_t lay_out_string(const WindowPass *pass, const Feed *feed, int32_t place, Text *text) {
    Vector separators = pass->rows->columns[pass->window->fold.second];
    int64_t total = -1;
    for (int32_t i = pass->frame_starts[place];
         i < pass->frame_ends[place] && !interrupt_is_set(feed->interrupt); i++) {
        int32_t row = pass->order[i];
        if (is_skipped(feed, row)) continue;
        bool is_separated = total >= 0 && !(separators.nulls && separators.nulls[row]);
        const Text *parts[] = {is_separated ? text_at(separators.values, row) : NULL,
                               text_at(feed->subject.values, row)};
        if (total < 0) total = 0;
        for (int part = 0; part < 2; total += text_length(parts[part++]))
            if (text) memcpy(text->bytes + total, text_bytes(parts[part]), (size_t)text_length(parts[part]));
    }
    return total;
}

static bool join_strings(const WindowPass *pass) {
    Feed feed = feed_of(pass);
    Text *text = NULL;
    for (int32_t i = 0; i < pass->rows->count; i++) {
        if (i == 0 || pass->frame_starts[i] != pass->frame_starts[i - 1] ||
            pass->frame_ends[i] != pass->frame_ends[i - 1]) {
            if (!operator_may_go_on(pass->context)) return false;
            int64_t length = lay_out_string(pass, &feed, i, NULL);
            text = length < 0 ? NULL : operator_new_text(length, pass->context);
            if (length >= 0 && !text) return false;
            lay_out_string(pass, &feed, i, text);
        }
        vector_set(pass->result, PHYSICAL_TEXT, pass->order[i], (Value){.is_null = !text, .text = text});
    }
    return true;
}

static bool fold_frames(const WindowPass *pass, Partial *older) {
    const Fold *fold = &pass->window->fold;
    if (fold->kind == AGGREGATE_SQUARES) return slide_moments(pass, (Moments *)older);
    Method method = method_of(fold, pass->shapes);
    if (method == METHOD_PICK) return slide(METHOD_PICK, AGGREGATE_ANY, pass, older);
    if (method == METHOD_REALS) return slide(METHOD_REALS, AGGREGATE_SUM, pass, older);
    switch (fold->kind) {
    case AGGREGATE_COUNT: return fold_integers(AGGREGATE_COUNT, pass, older);
    case AGGREGATE_SUM: return fold_integers(AGGREGATE_SUM, pass, older);
    case AGGREGATE_MIN: return fold_integers(AGGREGATE_MIN, pass, older);
    case AGGREGATE_MAX: return fold_integers(AGGREGATE_MAX, pass, older);
    default: return fold_integers(fold->kind, pass, older);
    }
}

bool sliding_fold(const WindowPass *pass, int64_t *spare) {
    const Fold *fold = &pass->window->fold;
    if (fold->kind == AGGREGATE_STRING) return join_strings(pass);
    if (fold->kind == AGGREGATE_SUM && fold->result.type == PHYSICAL_TEXT)
        return slide(METHOD_NUMERICS, AGGREGATE_SUM, pass, (Partial *)spare);
    return fold_frames(pass, (Partial *)spare) || operator_overflow(fold->result.type, pass->context);
}

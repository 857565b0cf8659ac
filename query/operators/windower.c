/* Sorts the rows once for each distinct partition and order, and works out the windows that share it. */
#include "query/operators/moments.h"
#include "query/operators/sorter.h"
#include "query/operators/sweeps.h"
#include "query/operators/window.h"

typedef struct WindowState {
    int leader;     /* the first window with the same partition and order */
    Sorter *sorter; /* for a leader */
    SortKey *keys;
    bool needs_peers, needs_frames;
} WindowState;

struct Windower {
    Memory *memory;
    const Shape *shapes;
    const WindowFold *windows;
    int window_count;
    Shape *result_shapes;
    Buffer results;
    Scratch partitions, peers, frames, spare;
    WindowState states[];
};

static bool sort_alike(const WindowFold *a, const WindowFold *b) {
    if (a->partition_count != b->partition_count || a->order_count != b->order_count) return false;
    for (int i = 0; i < a->partition_count; i++)
        if (a->partition[i] != b->partition[i]) return false;
    for (int i = 0; i < a->order_count; i++) {
        SortKey left = a->order[i], right = b->order[i];
        if (left.column != right.column || left.descending != right.descending ||
            left.nulls_first != right.nulls_first)
            return false;
    }
    return true;
}

static void note_needs(WindowState *state, const WindowFold *window, const Shape *shapes) {
    Frame frame = window->frame;
    bool frame_needs_peers = frame.unit != FRAME_ROWS && (frame.start != INT64_MIN || frame.end != INT64_MAX);
    switch (window->kind) {
    case WINDOW_AGGREGATE:
    case WINDOW_FIRST_VALUE:
    case WINDOW_LAST_VALUE:
    case WINDOW_NTH_VALUE:
        state->needs_peers = frame_needs_peers;
        state->needs_frames = window->kind != WINDOW_AGGREGATE || !sliding_is_running(window, shapes);
        break;
    case WINDOW_RANK:
    case WINDOW_DENSE_RANK:
    case WINDOW_PERCENT_RANK:
    case WINDOW_CUME_DIST: state->needs_peers = true; break;
    default: break;
    }
}

static bool init_window(Windower *windower, int number) {
    const WindowFold *window = &windower->windows[number];
    WindowState *state = &windower->states[number];
    windower->result_shapes[number] = window->fold.result;
    note_needs(state, window, windower->shapes);
    while (!sort_alike(window, &windower->windows[state->leader])) state->leader++;
    if (state->leader != number) return true;
    int count = window->partition_count + window->order_count;
    state->keys = memory_zeroed(windower->memory, sizeof(SortKey) * (size_t)count);
    if (!state->keys) return false;
    for (int i = 0; i < window->partition_count; i++) state->keys[i].column = window->partition[i];
    for (int i = 0; i < window->order_count; i++) state->keys[window->partition_count + i] = window->order[i];
    state->sorter = sorter_new(windower->memory, windower->shapes, state->keys, count);
    return state->sorter != NULL;
}

Windower *windower_new(Memory *memory, const Shape *shapes, const WindowFold *windows, int window_count) {
    Windower *windower = memory_zeroed(memory, sizeof *windower + (sizeof(WindowState) + sizeof(Shape)) *
                                                                      (size_t)window_count);
    if (!windower) return NULL;
    *windower = (Windower){memory, shapes, windows, window_count, (Shape *)(windower->states + window_count)};
    bool is_ready = true;
    for (int i = 0; i < window_count && is_ready; i++) is_ready = init_window(windower, i);
    if (is_ready && buffer_init(&windower->results, memory, windower->result_shapes, window_count))
        return windower;
    windower_free(windower);
    return NULL;
}

void windower_free(Windower *windower) {
    if (!windower) return;
    Memory *memory = windower->memory;
    for (int i = 0; i < windower->window_count; i++) {
        sorter_free(windower->states[i].sorter);
        memory_free(memory, windower->states[i].keys);
    }
    buffer_fini(&windower->results, memory);
    void *blocks[] = {windower->partitions.data, windower->peers.data, windower->frames.data,
                      windower->spare.data, windower};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) memory_free(memory, blocks[i]);
}

static void number_rows(const WindowPass *pass) {
    int64_t *numbers = pass->result.values;
    for (int32_t p = 0; p < pass->partitions.count; p++) {
        int32_t first = pass->partitions.starts[p], end = pass->partitions.starts[p + 1];
        for (int32_t i = first; i < end; i++) numbers[pass->order[i]] = i - first + 1;
    }
}

static void rank_rows(const WindowPass *pass) {
    WindowKind kind = pass->window->kind;
    const int32_t *peers = pass->peers.starts;
    for (int32_t p = 0; p < pass->partitions.count; p++) {
        int32_t first = pass->partitions.starts[p], size = pass->partitions.starts[p + 1] - first;
        for (int64_t group = 1; *peers < first + size; group++, peers++) {
            int32_t before = peers[0] - first;
            Value rank = {.integer = kind == WINDOW_RANK ? before + 1 : group};
            if (kind == WINDOW_PERCENT_RANK) rank.real = size > 1 ? (double)before / (size - 1) : 0;
            if (kind == WINDOW_CUME_DIST) rank.real = (double)(peers[1] - first) / size;
            for (int32_t i = peers[0]; i < peers[1]; i++)
                word_put(pass->result.values, PHYSICAL_I64, pass->order[i], rank.integer);
        }
    }
}

static Value value_of(const WindowPass *pass, int column, int32_t place) {
    if (column == NO_COLUMN) return (Value){.is_null = true};
    return vector_get(pass->rows->columns[column], pass->shapes[column].type, pass->order[place]);
}

static void put(const WindowPass *pass, int32_t place, Value value) {
    vector_set(pass->result, pass->window->fold.result.type, pass->order[place], value);
}

static bool deal_tiles(const WindowPass *pass) {
    for (int32_t p = 0; p < pass->partitions.count; p++) {
        int32_t first = pass->partitions.starts[p], size = pass->partitions.starts[p + 1] - first;
        Value tiles = value_of(pass, pass->window->fold.argument, first);
        if (!tiles.is_null && tiles.integer <= 0)
            return error_set(pass->context->error, STATE_INVALID_ARGUMENT_FOR_NTILE_FUNCTION,
                             "argument of ntile must be greater than zero");
        int64_t tile_count = tiles.is_null ? 1 : tiles.integer;
        int64_t small = size / tile_count, large_count = size % tile_count,
                in_large = large_count * (small + 1);
        for (int32_t i = 0; i < size; i++) {
            tiles.integer = 1 + (i < in_large ? i / (small + 1) : large_count + (i - in_large) / small);
            put(pass, first + i, tiles);
        }
    }
    return true;
}

/* Gives each place the value, or the null flag, that lies `steps` places later. Where there is none, the
 * row's fallback stands in, or else `otherwise`. */
SPECIALIZED void shift_array(const WindowPass *pass, int64_t steps, PhysicalType type, void *out,
                             const void *values, const void *fallbacks, int64_t otherwise) {
    const int32_t *order = pass->order, *starts = pass->partitions.starts;
    int64_t reach = steps < 0 ? -steps : steps;
    for (int64_t i = steps < 0 ? reach : 0, end = i + pass->rows->count - reach; i < end; i++)
        word_put(out, type, order[i], values ? word_at(values, type, order[i + steps]) : 0);
    for (int32_t p = 0, count = pass->partitions.count; p < count; p++) {
        int64_t size = starts[p + 1] - starts[p], lacking = size < reach ? size : reach;
        for (int64_t i = steps < 0 ? starts[p] : starts[p + 1] - lacking, end = i + lacking; i < end; i++)
            word_put(out, type, order[i], fallbacks ? word_at(fallbacks, type, order[i]) : otherwise);
    }
}

static void shift_evenly(const WindowPass *pass, int64_t steps) {
    const WindowFold *window = pass->window;
    Vector argument = pass->rows->columns[window->fold.argument], result = pass->result;
    Vector fallback = window->fallback == NO_COLUMN ? (Vector){0} : pass->rows->columns[window->fallback];
    if (window->fold.result.type == PHYSICAL_I32)
        shift_array(pass, steps, PHYSICAL_I32, result.values, argument.values, fallback.values, 0);
    else
        shift_array(pass, steps, PHYSICAL_I64, result.values, argument.values, fallback.values, 0);
    if (result.nulls)
        shift_array(pass, steps, PHYSICAL_I32, result.nulls, argument.nulls, fallback.nulls,
                    !fallback.values);
}

static void shift_by_offsets(const WindowPass *pass) {
    const WindowFold *window = pass->window;
    for (int32_t p = 0; p < pass->partitions.count; p++) {
        int32_t first = pass->partitions.starts[p], end = pass->partitions.starts[p + 1];
        for (int32_t i = first; i < end; i++) {
            Value offset = value_of(pass, window->fold.second, i);
            int64_t place = window->kind == WINDOW_LAG ? i - offset.integer : i + offset.integer;
            if (offset.is_null)
                put(pass, i, offset);
            else if (place >= first && place < end)
                put(pass, i, value_of(pass, window->fold.argument, (int32_t)place));
            else
                put(pass, i, value_of(pass, window->fallback, i));
        }
    }
}

static void shift(const WindowPass *pass) {
    Extent extent = {1, 1};
    if (pass->window->fold.second != NO_COLUMN) {
        Vector offsets = pass->rows->columns[pass->window->fold.second];
        const Sweeps *sweeps = sweeps_for(pass->context->use_simd, pass->rows->count);
        extent = sweeps->extent(offsets.values, PHYSICAL_I32, pass->rows->count);
        if (extent.varying || (offsets.nulls && sweeps->sum32(offsets.nulls, pass->rows->count))) {
            shift_by_offsets(pass);
            return;
        }
    }
    shift_evenly(pass, pass->window->kind == WINDOW_LAG ? -extent.low : extent.low);
}

static bool pick_from_frames(const WindowPass *pass) {
    const WindowFold *window = pass->window;
    for (int32_t i = 0; i < pass->rows->count; i++) {
        int32_t start = pass->frame_starts[i], size = pass->frame_ends[i] - start;
        Value nth = {.integer = window->kind == WINDOW_LAST_VALUE && size > 0 ? size : 1};
        if (window->kind == WINDOW_NTH_VALUE) nth = value_of(pass, window->fold.second, i);
        if (!nth.is_null && nth.integer <= 0)
            return error_set(pass->context->error, STATE_INVALID_ARGUMENT_FOR_NTH_VALUE_FUNCTION,
                             "argument of nth_value must be greater than zero");
        bool is_missing = nth.is_null || nth.integer > size;
        put(pass, i,
            is_missing ? (Value){.is_null = true}
                       : value_of(pass, window->fold.argument, start + (int32_t)nth.integer - 1));
    }
    return true;
}

static bool work_out(Windower *windower, const WindowPass *pass) {
    switch (pass->window->kind) {
    case WINDOW_AGGREGATE: return sliding_fold(pass, windower->spare.data);
    case WINDOW_NTILE: return deal_tiles(pass);
    case WINDOW_FIRST_VALUE:
    case WINDOW_LAST_VALUE:
    case WINDOW_NTH_VALUE: return pick_from_frames(pass);
    case WINDOW_LAG:
    case WINDOW_LEAD: shift(pass); return true;
    case WINDOW_ROW_NUMBER: number_rows(pass); break;
    default: rank_rows(pass); break;
    }
    if (pass->result.nulls) memset(pass->result.nulls, 0, (size_t)pass->rows->count * sizeof(int32_t));
    return true;
}

static bool list_runs(const WindowPass *pass, const Sorter *sorter, int key_count, Scratch *starts,
                      PlaceRuns *runs) {
    if (!scratch_reserve(starts, key_count ? pass->rows->count + 1 : 2, sizeof(int32_t), pass->context))
        return false;
    *runs = (PlaceRuns){starts->data, sorter_list_runs(sorter, pass->rows, key_count, starts->data)};
    return true;
}

static bool prepare_frames(Windower *windower, WindowPass *pass) {
    int64_t count = pass->rows->count;
    if (!scratch_reserve(&windower->frames, 2 * count, sizeof(int32_t), pass->context)) return false;
    pass->frame_starts = windower->frames.data;
    pass->frame_ends = pass->frame_starts + count;
    frames_find(pass);
    return pass->window->kind != WINDOW_AGGREGATE ||
           scratch_reserve(&windower->spare, count,
                           pass->window->fold.kind == AGGREGATE_SQUARES ? sizeof(Moments)
                                                                        : 2 * sizeof(int64_t),
                           pass->context);
}

static bool run_followers(Windower *windower, int leader, const Rows *rows, const OperatorContext *context) {
    Sorter *sorter = windower->states[leader].sorter;
    const WindowFold *first = &windower->windows[leader];
    WindowPass pass = {.shapes = windower->shapes, .rows = rows, .context = context};
    pass.order = sorter_sort(sorter, rows, rows->count, context);
    if (!pass.order ||
        !list_runs(&pass, sorter, first->partition_count, &windower->partitions, &pass.partitions))
        return false;
    for (int i = leader; i < windower->window_count; i++) {
        const WindowState *state = &windower->states[i];
        if (state->leader != leader) continue;
        pass.window = &windower->windows[i];
        pass.result = windower->results.rows.columns[i];
        if (state->needs_peers && !pass.peers.starts &&
            !list_runs(&pass, sorter, first->partition_count + first->order_count, &windower->peers,
                       &pass.peers))
            return false;
        /* A pass that is interrupted may stop anywhere, so its result is dropped. */
        if (!operator_may_go_on(context) || (state->needs_frames && !prepare_frames(windower, &pass)) ||
            !work_out(windower, &pass) || !operator_may_go_on(context))
            return false;
    }
    return true;
}

const Rows *windower_run(Windower *windower, const Rows *rows, const OperatorContext *context) {
    windower->results.rows.count = 0;
    if (!buffer_make_room(&windower->results, rows->count, context)) return NULL;
    for (int i = 0; i < windower->window_count && rows->count; i++)
        if (windower->states[i].sorter && !run_followers(windower, i, rows, context)) return NULL;
    windower->results.rows.count = rows->count;
    return &windower->results.rows;
}

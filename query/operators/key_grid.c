#include "query/operators/key_grid.h"

#include "query/operators/sweeps.h"

enum { FEWEST_GROUPS = 8, CACHED_CELLS = 1 << 17, MOST_CELLS = 1 << 28 };

bool key_grid_suits(const Shape *shapes, int key_count) {
    for (int i = 0; i < key_count; i++)
        if (!physical_is_integer(shapes[i].type) || shapes[i].nullable) return false;
    return key_count > 0 && key_count <= GRID_MOST_KEYS;
}

void key_grid_fini(KeyGrid *grid, Memory *memory) {
    memory_free(memory, grid->cells.data);
    memory_free(memory, grid->group_cells.data);
}

void key_grid_clear(KeyGrid *grid, int32_t group_count) {
    int32_t *cells = grid->cells.data;
    const int32_t *used = grid->group_cells.data;
    if (group_count > grid->cell_count / 8)
        memset(cells, 0, (size_t)grid->cell_count * sizeof *cells);
    else
        for (int32_t i = 0; i < group_count; i++) cells[used[i]] = 0;
}

static void widen(Extent *extent, int64_t low, int64_t high) {
    if (low < extent->low) extent->low = low;
    if (high > extent->high) extent->high = high;
}

/* A range that is new gets a margin on both sides, so that keys which creep along seldom leave it. */
static bool set_ranges(KeyGrid *grid, const Extent *extents, bool keeps_old, int64_t most_cells) {
    KeyRange ranges[GRID_MOST_KEYS];
    int64_t cell_count = 1;
    for (int i = 0; i < grid->key_count; i++) {
        KeyRange old = grid->ranges[i];
        Extent extent = extents[i];
        if (extent.low < INT64_MIN / 4 || extent.high > INT64_MAX / 4) return false;
        if (keeps_old) widen(&extent, old.low, old.low + old.size - 1);
        int64_t size = extent.high - extent.low + 1, margin = keeps_old && size == old.size ? 0 : size / 4;
        if (size > most_cells) return false;
        ranges[i] = (KeyRange){extent.low - margin, (int32_t)(size + 2 * margin)};
        cell_count *= ranges[i].size + 1;
        if (cell_count > most_cells) return false;
    }
    memcpy(grid->ranges, ranges, sizeof *ranges * (size_t)grid->key_count);
    grid->cell_count = (int32_t)cell_count;
    return true;
}

bool key_grid_plan(KeyGrid *grid, const Buffer *known, const Vector *keys, int count, int64_t expected,
                   const OperatorContext *context) {
    if (expected < FEWEST_GROUPS) return false;
    int64_t most_cells = 256 * expected < CACHED_CELLS ? 256 * expected : CACHED_CELLS + 8 * expected;
    if (most_cells > MOST_CELLS) most_cells = MOST_CELLS;
    const Sweeps *sweeps = sweeps_for(context->use_simd, count);
    Extent extents[GRID_MOST_KEYS];
    grid->key_count = known->column_count;
    for (int i = 0; i < grid->key_count; i++) {
        extents[i] = sweeps->extent(keys[i].values, known->shapes[i].type, count);
        if (known->rows.count == 0) continue;
        Extent old = sweeps->extent(known->rows.columns[i].values, known->shapes[i].type, known->rows.count);
        widen(&extents[i], old.low, old.high);
    }
    return (grid->cell_count && set_ranges(grid, extents, true, most_cells)) ||
           set_ranges(grid, extents, false, most_cells);
}

bool key_grid_fill(KeyGrid *grid, const Buffer *known, const OperatorContext *context) {
    size_t old_size = grid->cells.size;
    if (!scratch_reserve(&grid->cells, grid->cell_count, sizeof(int32_t), context)) return false;
    if (grid->cells.size != old_size) memset(grid->cells.data, 0, grid->cells.size);
    if (!scratch_reserve(&grid->group_cells, known->rows.count, sizeof(int32_t), context)) return false;
    int32_t *cells = grid->cells.data, *used = grid->group_cells.data;
    key_grid_locate(grid, known->shapes, known->rows.columns, known->rows.count, used, context->use_simd);
    for (int32_t group = 0; group < known->rows.count; group++) {
        assert(used[group] < grid->cell_count && !cells[used[group]]);
        cells[used[group]] = group + 1;
    }
    return true;
}

bool key_grid_locate(const KeyGrid *grid, const Shape *shapes, const Vector *keys, int count, int32_t *cells,
                     bool use_simd) {
    const Sweeps *sweeps = sweeps_for(use_simd, count);
    bool is_inside = true;
    for (int i = 0; i < grid->key_count; i++)
        is_inside &= sweeps->locate(cells, keys[i].values, shapes[i].type, grid->ranges[i].low,
                                    grid->ranges[i].size, i == 0, count);
    return is_inside;
}

static bool reserve_groups(KeyGrid *grid, Buffer *known, int count, const OperatorContext *context) {
    if (!buffer_make_room(known, (int64_t)known->rows.count + count, context)) return false;
    size_t size = (size_t)known->capacity * sizeof(int32_t);
    if (size <= grid->group_cells.size) return true;
    void *larger = memory_resize(context->memory, grid->group_cells.data, size);
    if (larger) grid->group_cells = (Scratch){larger, size};
    return larger || error_out_of_memory(context->error);
}

bool key_grid_add(KeyGrid *grid, Buffer *known, const Vector *keys, int count, int32_t *cells,
                  const OperatorContext *context) {
    if (!reserve_groups(grid, known, count, context)) return false;
    int32_t *groups = grid->cells.data, founders[VECTOR_SIZE], first = known->rows.count, next = first;
    int32_t *used = grid->group_cells.data;
    for (int i = 0; i < count; i++) {
        int32_t cell = cells[i];
        if (!groups[cell]) {
            founders[next - first] = i;
            used[next] = cell;
            groups[cell] = ++next;
        }
        cells[i] = groups[cell] - 1;
    }
    return next == first || buffer_append_rows(known, keys, founders, next - first, context);
}

void key_grid_find(const KeyGrid *grid, int count, int32_t *cells, int32_t missing) {
    const int32_t *groups = grid->cells.data;
    for (int i = 0; i < count; i++) cells[i] = groups[cells[i]] ? groups[cells[i]] - 1 : missing;
}

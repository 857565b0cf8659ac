/* An array with a cell for every combination of a few integer keys within some ranges. A cell holds the
 * number of its group. The ranges last from run to run, and clearing costs only as much as there were groups.
 */
#pragma once

#include "query/operators/support.h"

enum { GRID_MOST_KEYS = 4 };

typedef struct KeyRange {
    int64_t low;
    int32_t size;
} KeyRange;

/* Each range is followed by one more layer of cells, always empty, for the keys outside it. */
typedef struct KeyGrid {
    int key_count;
    KeyRange ranges[GRID_MOST_KEYS];
    int32_t cell_count;
    Scratch cells;       /* the group plus one, or 0 */
    Scratch group_cells; /* the cell of each group */
} KeyGrid;

bool key_grid_suits(const Shape *shapes, int key_count);
/* A zeroed KeyGrid may be finished too. */
void key_grid_fini(KeyGrid *grid, Memory *memory);
void key_grid_clear(KeyGrid *grid, int32_t group_count);

/* Gives an empty grid ranges that hold the known keys and the new ones, unless that takes too many cells for
 * `expected` groups. */
bool key_grid_plan(KeyGrid *grid, const Buffer *known, const Vector *keys, int count, int64_t expected,
                   const OperatorContext *context);
/* After planning, enters the known keys. */
bool key_grid_fill(KeyGrid *grid, const Buffer *known, const OperatorContext *context);

/* Finds the keys' cells. False if some key is outside the ranges. */
bool key_grid_locate(const KeyGrid *grid, const Shape *shapes, const Vector *keys, int count, int32_t *cells,
                     bool use_simd);
/* These two replace each cell by its group. */
bool key_grid_add(KeyGrid *grid, Buffer *known, const Vector *keys, int count, int32_t *cells,
                  const OperatorContext *context);
void key_grid_find(const KeyGrid *grid, int count, int32_t *cells, int32_t missing);

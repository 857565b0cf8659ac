/* The parts of a Windower. A place is a row's position in the sorted order. */
#pragma once

#include "query/operators/support.h"

/* Run i is the places from starts[i] up to starts[i + 1]. */
typedef struct PlaceRuns {
    const int32_t *starts;
    int32_t count;
} PlaceRuns;

/* One window over sorted rows. */
typedef struct WindowPass {
    const WindowFold *window;
    const Shape *shapes;
    const Rows *rows;
    const int32_t *order; /* the row at each place */
    PlaceRuns partitions, peers;
    /* Each place's frame, which is empty if the two are equal. Neither ever decreases. */
    int32_t *frame_starts, *frame_ends;
    Vector result;
    const OperatorContext *context;
} WindowPass;

/* Fills in the frames. Peers are needed unless the frame counts rows or is the whole partition. */
void frames_find(const WindowPass *pass);

/* Whether sliding_fold can do without the frames and `spare`. */
bool sliding_is_running(const WindowFold *window, const Shape *shapes);
/* Folds each frame. `spare` has room for two words a row. */
bool sliding_fold(const WindowPass *pass, int64_t *spare);

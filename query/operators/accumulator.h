/* One aggregate's running state for every group. The states are columns of a Buffer that the Aggregator
 * owns, whose row -1 takes the rows that a fold passes over. */
#pragma once

#include "query/operators/grouper.h"

typedef struct Accumulator {
    const Fold *fold;
    PhysicalType type, subject_type; /* of the argument, and of the fold's subject */
    int state;                       /* its first column among the states */
    bool picks_row;
    bool may_stay_empty; /* a group may get no value, and so be NULL */
    /* Only for a fold that is distinct, ordered or a string_agg. The columns are the group, the argument, the
     * second argument and the keys of the order. */
    bool keeps_rows;
    Shape *kept_shapes;
    Vector *kept_vectors;
    SortKey *kept_order;
    Grouper distinct;
    Buffer kept;
    Sorter *sorter;
    Scratch lengths;
} Accumulator;

enum { MOST_STATES_PER_FOLD = 4 };

/* Appends the shapes of its states to `states`. A zeroed Accumulator may be finished too. */
bool accumulator_init(Accumulator *accumulator, Memory *memory, const AggregatorSpec *spec, const Fold *fold,
                      Shape *states, int *state_count);
void accumulator_fini(Accumulator *accumulator, Memory *memory);
/* Forgets the rows that it keeps. */
void accumulator_clear(Accumulator *accumulator);
/* Starts `count` groups from `first` on. */
void accumulator_open(const Accumulator *accumulator, const Rows *states, int32_t first, int32_t count,
                      bool use_simd);
/* Without `groups`, all rows belong to group 0. */
bool accumulator_add(Accumulator *accumulator, const Rows *states, const Vector *inputs,
                     const int32_t *groups, int count, const OperatorContext *context);
/* Leaves the result in its first state. */
bool accumulator_finish(Accumulator *accumulator, const Rows *states, const OperatorContext *context);

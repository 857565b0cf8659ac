/* Builds the description of a loop. */
#include "query/compile/loop.h"

#include <assert.h>

void loop_begin(Loop *loop, bool is_scalar) {
    loop->is_scalar = is_scalar;
    loop->can_fail = false;
    loop->row = loop->live = 0;
    loop->steps[0] = (Step){STEP_CONSTANT};
    loop->count = 1;
}

static Lanes add(Loop *loop, Step step) {
    assert(loop->count < MOST_STEPS);
    loop->steps[loop->count] = step;
    return (Lanes)loop->count++;
}

Lanes loop_constant(Loop *loop, int32_t value) { return add(loop, (Step){STEP_CONSTANT, .number = value}); }
Lanes loop_uniform(Loop *loop, Path word) { return add(loop, (Step){STEP_UNIFORM, .path = word}); }
Lanes loop_row(Loop *loop) { return loop->row ? loop->row : (loop->row = add(loop, (Step){STEP_ROW})); }
static Lanes live(Loop *loop) {
    return loop->live ? loop->live : (loop->live = add(loop, (Step){STEP_LIVE}));
}

static Lanes convert(Loop *loop, Lanes value, bool to_mask) {
    Step *step = &loop->steps[value];
    if (!value || step_gives_mask(step->kind) == to_mask) return value;
    if (!step->converted)
        step->converted = add(loop, to_mask ? (Step){STEP_NE, {value, loop_constant(loop, 0)}}
                                            : (Step){STEP_FLAG, {value}});
    return step->converted;
}

Lanes loop_step(Loop *loop, StepKind kind, Lanes a, Lanes b, Lanes c) {
    const Step *x = &loop->steps[a], *y = &loop->steps[b];
    /* The counts of shifts are mostly constants, and these two are what formulas do to them. */
    if (x->kind == STEP_CONSTANT && y->kind == STEP_CONSTANT && (kind == STEP_AND || kind == STEP_SUB))
        return loop_constant(loop, kind == STEP_AND ? x->number & y->number
                                                    : (int32_t)((uint32_t)x->number - (uint32_t)y->number));
    bool takes_masks = kind >= STEP_BOTH && kind <= STEP_NOT;
    a = convert(loop, a, takes_masks || kind == STEP_SELECT);
    b = convert(loop, b, takes_masks);
    return add(loop, (Step){(uint8_t)kind, {a, b, convert(loop, c, false)}});
}

static Path high_word(Path path) {
    if (path.depth)
        path.offsets[path.depth - 1] += sizeof(int32_t);
    else
        path.start = (const int32_t *)path.start + 1;
    return path;
}

Words loop_load(Loop *loop, Path array, bool is_wide, bool is_scalar) {
    Lanes low = add(loop, (Step){is_scalar ? STEP_UNIFORM
                                 : is_wide ? STEP_LOAD_HALF
                                           : STEP_LOAD,
                                 .path = array});
    if (!is_wide) return (Words){low};
    return (Words){low, is_scalar ? loop_uniform(loop, high_word(array))
                                  : add(loop, (Step){STEP_LOAD_HALF, .number = 1, .path = array})};
}

void loop_store(Loop *loop, Path array, Words value, bool is_scalar) {
    Lanes low = convert(loop, value.low, false), high = convert(loop, value.high, false);
    if (!is_scalar) {
        add(loop, (Step){high ? STEP_STORE_WIDE : STEP_STORE, {low, high}, .path = array});
        return;
    }
    add(loop, (Step){STEP_STORE_WORD, {low}, .path = array});
    if (high) add(loop, (Step){STEP_STORE_WORD, {high}, .path = high_word(array)});
}

static bool is_same_path(const Path *a, const Path *b) {
    return a->start == b->start && a->depth == b->depth && !memcmp(a->offsets, b->offsets, sizeof a->offsets);
}

/* Gathers by one index from arrays of one length get the same operands, and are then made together. */
Lanes loop_gather(Loop *loop, Path array, int size, Lanes index, Path limit, bool is_within) {
    assert(size != 8 || loop->is_scalar);
    index = convert(loop, index, false);
    for (const Step *other = &loop->steps[loop->count - 1]; other > &loop->steps[index]; other--)
        if (other->kind == STEP_GATHER && other->in[0] == index &&
            is_same_path(&loop->steps[other->in[2]].path, &limit))
            return add(loop, (Step){STEP_GATHER, {index, other->in[1], other->in[2]}, 0, size, array});
    Lanes length = loop_uniform(loop, limit);
    Lanes valid = is_within ? live(loop) : loop_step(loop, STEP_BELOW, index, length, 0);
    if (!is_within && !loop->is_scalar) valid = loop_step(loop, STEP_BOTH, valid, live(loop), 0);
    return add(loop, (Step){STEP_GATHER, {index, valid, length}, 0, size, array});
}

void loop_check(Loop *loop, Lanes mask) {
    add(loop, (Step){STEP_CHECK, {loop_step(loop, STEP_BOTH, mask, live(loop), 0)}});
    loop->can_fail = true;
}

void loop_require(Loop *loop, Path path, int size) {
    add(loop, (Step){STEP_REQUIRE, .number = size, .path = path});
}

void loop_filter(Loop *loop, Path rows, Lanes mask) {
    mask = loop_step(loop, STEP_BOTH, mask, live(loop), 0);
    add(loop, (Step){STEP_FILTER, {mask, loop_row(loop)}, .path = rows});
}

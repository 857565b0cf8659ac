/* Builds the description of a loop. */
#include "query/compile/loop.h"

#include <assert.h>

void loop_begin(Loop *loop, bool is_scalar) {
    loop->is_scalar = is_scalar;
    loop->can_fail = false;
    loop->runs = NULL;
    memset(loop->picks_left, 0, sizeof loop->picks_left);
    loop->row = loop->live = 0;
    loop->steps[0] = (Step){STEP_CONSTANT};
    loop->count = 1;
}

/* With AVX-512 there are registers for one row of each size. The frame has room for seven addresses. */
void loop_follow_runs(Loop *loop, const Runs *runs, bool has_avx512) {
    loop->runs = runs;
    loop->has_avx512 = has_avx512;
    loop->picks_left[PICK_BYTES] = loop->picks_left[PICK_WORDS] = has_avx512 ? 1 : 2;
    loop->picks_left[PICK_IN_ORDER] = 3;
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
        step->converted = add(loop, to_mask ? (Step){STEP_NE, .in = {value, loop_constant(loop, 0)}}
                                            : (Step){STEP_FLAG, .in = {value}});
    return step->converted;
}

Lanes loop_step(Loop *loop, StepKind kind, Lanes a, Lanes b, Lanes c) {
    const Step *x = &loop->steps[a], *y = &loop->steps[b];
    /* The counts of shifts are mostly constants, and these two are what formulas do to them. */
    if (x->kind == STEP_CONSTANT && y->kind == STEP_CONSTANT && (kind == STEP_AND || kind == STEP_SUB))
        return loop_constant(loop, kind == STEP_AND ? x->number & y->number
                                                    : (int32_t)((uint32_t)x->number - (uint32_t)y->number));
    if (kind == STEP_ADD && y->kind == STEP_CONSTANT && !y->number) return convert(loop, a, false);
    bool takes_masks = kind >= STEP_BOTH && kind <= STEP_NOT;
    a = convert(loop, a, takes_masks || kind == STEP_SELECT);
    b = convert(loop, b, takes_masks);
    /* A comparison can take a mask for nothing. If it has no other reader, its plain form is then dropped. */
    for (int side = 0; kind == STEP_BOTH && side < 2; side++) {
        const Step *test = &loop->steps[side ? a : b];
        if (test->kind >= STEP_EQ && test->kind <= STEP_BELOW && !test->in[2])
            return add(loop, (Step){test->kind, .in = {test->in[0], test->in[1], side ? b : a}});
    }
    return add(loop, (Step){(uint8_t)kind, .in = {a, b, convert(loop, c, false)}});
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
        add(loop, (Step){high ? STEP_STORE_WIDE : STEP_STORE, .in = {low, high}, .path = array});
        return;
    }
    add(loop, (Step){STEP_STORE_WORD, .in = {low}, .path = array});
    if (high) add(loop, (Step){STEP_STORE_WORD, .in = {high}, .path = high_word(array)});
}

static bool is_same_path(const Path *a, const Path *b) {
    return a->start == b->start && a->depth == b->depth && !memcmp(a->offsets, b->offsets, sizeof a->offsets);
}

/* Gathers by one index from arrays of one length get the same operands, and are then made together. */
static Step gather_step(Loop *loop, Gather gather) {
    Lanes index = convert(loop, gather.index, false);
    for (const Step *other = &loop->steps[loop->count - 1]; other > &loop->steps[index]; other--)
        if (other->kind == STEP_GATHER && other->in[0] == index && !gather.unless &&
            other->reach != REACH_RARE && is_same_path(&loop->steps[other->in[2]].path, &gather.limit))
            return (Step){STEP_GATHER, gather.reach, {index, other->in[1], other->in[2]}};
    Lanes length = loop_uniform(loop, gather.limit);
    Lanes valid = gather.is_within ? live(loop) : loop_step(loop, STEP_BELOW, index, length, 0);
    if (!gather.is_within && !loop->is_scalar) valid = loop_step(loop, STEP_BOTH, live(loop), valid, 0);
    if (gather.unless) valid = loop_step(loop, STEP_UNLESS, valid, gather.unless, 0);
    return (Step){STEP_GATHER, gather.unless ? REACH_RARE : gather.reach, {index, valid, length}};
}

Words loop_gather(Loop *loop, Gather gather) {
    Step step = gather_step(loop, gather);
    step.number = gather.size;
    step.path = gather.array;
    Lanes low = add(loop, step);
    if (gather.size == 1) return (Words){loop_step(loop, STEP_AND, low, loop_constant(loop, UINT8_MAX), 0)};
    step.path = high_word(step.path);
    return (Words){low, gather.size == 8 ? add(loop, step) : 0};
}

/* The step's second operand, if the value lies between 0 and that, unless it is negative. */
static const Step *cap_of(const Loop *loop, Lanes value) {
    const Step *step = &loop->steps[value], *inner = &loop->steps[step->in[0]];
    const Step *cap = &loop->steps[step->in[1]], *floor = &loop->steps[inner->in[1]];
    bool is_clamp = step->kind == STEP_MIN && inner->kind == STEP_MAX && floor->kind == STEP_CONSTANT &&
                    floor->number >= 0;
    return (step->kind == STEP_AND || is_clamp) && cap->kind <= STEP_UNIFORM ? cap : NULL;
}

static bool is_below(const Step *cap, uint32_t limit) {
    return cap && cap->kind == STEP_CONSTANT && (uint32_t)cap->number < limit;
}

/* The same value from a step that has a cap, or 0. */
static Lanes capped(Loop *loop, Lanes value, int size) {
    enum { FAR_FROM_OVERFLOW = 1 << 24 };
    const Step *step = &loop->steps[value], *cap = cap_of(loop, value);
    /* A cap that is not known yet is hoped to be low only for bytes, which take few registers. */
    if (loop->has_avx512)
        return is_below(cap, PICK_LENGTH) || (cap && cap->kind == STEP_UNIFORM && size == 1) ? value : 0;
    if (step->kind != STEP_ADD) return cap ? value : 0;
    const Step *a = cap_of(loop, step->in[0]), *b = cap_of(loop, step->in[1]);
    if (!is_below(a, FAR_FROM_OVERFLOW) || !is_below(b, FAR_FROM_OVERFLOW)) return 0;
    return loop_step(loop, STEP_MIN, value, loop_constant(loop, a->number + b->number), 0);
}

static bool is_picked_byte(const Loop *loop, Lanes value) {
    const Step *step = &loop->steps[value], *pick = &loop->steps[step->in[0]];
    return step->kind == STEP_AND && pick->kind == STEP_PICK && pick->number == 1;
}

Lanes loop_pick(Loop *loop, Gather gather) {
    const Step *sum = &loop->steps[gather.index];
    if (!loop->runs || (sum->kind != STEP_ADD && sum->kind != STEP_PLACE) || gather.size > 4) return 0;
    int side = loop->steps[sum->in[1]].kind <= STEP_UNIFORM;
    Lanes origin = sum->kind == STEP_ADD ? sum->in[side] : loop_constant(loop, 0);
    Lanes place = sum->kind == STEP_ADD ? sum->in[!side] : gather.index;
    PickKind kind = gather.size == 1                        ? PICK_BYTES
                    : loop->steps[place].kind == STEP_PLACE ? PICK_IN_ORDER
                                                            : PICK_WORDS;
    if (loop->steps[origin].kind > STEP_UNIFORM || !loop->picks_left[kind]) return 0;
    if (kind != PICK_IN_ORDER && !(place = capped(loop, place, gather.size))) return 0;
    loop->picks_left[kind]--;
    Lanes through = !loop->has_avx512 && gather.size > 1 && is_picked_byte(loop, place) ? place : 0;
    if (through) place = loop->steps[loop->steps[through].in[0]].in[0];
    Lanes picked = add(loop, (Step){STEP_PICK, .in = {place, origin, loop_uniform(loop, gather.limit)},
                                    .through = through, .number = gather.size, .path = gather.array});
    return gather.size == 1 ? loop_step(loop, STEP_AND, picked, loop_constant(loop, UINT8_MAX), 0) : picked;
}

void loop_check(Loop *loop, Lanes mask) {
    add(loop, (Step){STEP_CHECK, .in = {loop_step(loop, STEP_BOTH, mask, live(loop), 0)}});
    loop->can_fail = true;
}

void loop_require(Loop *loop, Path path, int size) {
    add(loop, (Step){STEP_REQUIRE, .number = size, .path = path});
}

void loop_filter(Loop *loop, Path rows, Lanes mask) {
    mask = loop_step(loop, STEP_BOTH, mask, live(loop), 0);
    add(loop, (Step){STEP_FILTER, .in = {mask, loop_row(loop)}, .path = rows});
}

/* Keeps track of where each value is: in a register, on the stack, or in the pool. A value that has gone to
 * the stack stays there, since most instructions can take an operand from memory. */
#include "query/compile/generator.h"

#include <assert.h>

static bool is_in_mask(const Generator *g, Lanes value) {
    return g->has_masks && step_gives_mask(g->loop->steps[value].kind);
}

static Operand register_of(const Generator *g, Lanes value, int number) {
    return x86_register(is_in_mask(g, value) ? MASK : g->width, number);
}

static Operand slot_of(const Generator *g, Lanes value) {
    assert(g->homes[value].slot != NOWHERE);
    return x86_at(RSP, g->homes[value].slot * SLOT_SIZE);
}

void homes_init(Generator *g) {
    const Loop *loop = g->loop;
    g->free[0] = (g->has_masks ? UINT32_MAX : 0xFFFFU) >> SCRATCH_VECTORS << SCRATCH_VECTORS;
    g->free[1] = 0xFFU >> SCRATCH_MASKS << SCRATCH_MASKS;
    g->free_slots = ((uint64_t)1 << SLOT_COUNT) - (1U << RESERVED_SLOTS);
    g->reserved = 0;
    g->vector_count = g->has_masks ? 32 : 16;
    for (int i = 0; i < loop->count; i++) g->homes[i] = (Home){0, NOWHERE, NOWHERE};
    for (int i = loop->count - 1; i > 0; i--) {
        const Step *step = &loop->steps[i];
        if (step->kind >= STEP_STORE) g->homes[i].last_reader = (Lanes)i;
        /* The gather of one row compares for itself. */
        for (int k = 0; g->homes[i].last_reader && k < 3; k++)
            if (!g->homes[step->in[k]].last_reader &&
                !(loop->is_scalar && step->kind == STEP_GATHER && k == 1))
                g->homes[step->in[k]].last_reader = (Lanes)i;
    }
}

/* Frees the register whose value is needed for longest. */
static void spill(Generator *g, bool is_mask) {
    Lanes victim = 0;
    int end = is_mask ? 8 : g->vector_count;
    for (int number = is_mask ? SCRATCH_MASKS : SCRATCH_VECTORS; number < end; number++) {
        Lanes held = g->holders[is_mask][number];
        if (!is_mask && g->reserved >> number & 1) continue;
        if (!victim || g->homes[held].last_reader > g->homes[victim].last_reader) victim = held;
    }
    Home *home = &g->homes[victim];
    g->is_too_large |= !g->free_slots;
    home->slot = (int8_t)(g->free_slots ? __builtin_ctzll(g->free_slots) : 0);
    g->free_slots &= g->free_slots - 1;
    emit(g, is_mask ? KMOVW_TO : VMOVUPS_TO, register_of(g, victim, home->number), slot_of(g, victim));
    g->free[is_mask] |= 1U << home->number;
    home->number = NOWHERE;
}

Operand home_take(Generator *g, Lanes value) {
    bool is_mask = is_in_mask(g, value);
    if (!g->free[is_mask]) spill(g, is_mask);
    int number = __builtin_ctz(g->free[is_mask]);
    g->free[is_mask] &= g->free[is_mask] - 1;
    g->holders[is_mask][number] = value;
    g->homes[value].number = (int8_t)number;
    return register_of(g, value, number);
}

void homes_release(Generator *g, Lanes reader) {
    for (int i = 0; i < 3; i++) {
        Lanes value = g->loop->steps[reader].in[i];
        const Home *home = &g->homes[value];
        if (home->last_reader == reader && home->number != NOWHERE)
            g->free[is_in_mask(g, value)] |= 1U << home->number;
    }
}

void homes_release_slots(Generator *g, Lanes reader) {
    for (int i = 0; i < 3; i++) {
        const Home *home = &g->homes[g->loop->steps[reader].in[i]];
        if (home->last_reader == reader && home->slot != NOWHERE) g->free_slots |= (uint64_t)1 << home->slot;
    }
}

static Operand in_pool(Generator *g, const void *bytes, size_t size) {
    Module *module = g->module;
    int count = (int)(size / sizeof *module->pool), at = 0;
    uint32_t words[2] = {0};
    memcpy(words, bytes, size);
    while (at + count <= module->pool_count &&
           (module->pool[at] != words[0] || (count > 1 && module->pool[at + 1] != words[1])))
        at++;
    if (at + count > module->pool_count) {
        g->is_too_large |= module->pool_count + count > POOL_SIZE;
        at = g->is_too_large ? 0 : module->pool_count;
        memcpy(module->pool + at, bytes, size);
        module->pool_count = at + count;
    }
    return x86_at(POOL, at * (int32_t)sizeof *module->pool);
}

Operand home_of_path(Generator *g, Path path) {
    enum { REACH = 1 << 30 };
    intptr_t from_state = (intptr_t)path.start - (intptr_t)g->module->state;
    intptr_t from_vectors = (intptr_t)path.start - (intptr_t)g->module->vectors;
    Operand place = x86_at(RAX, 0);
    if (from_state > -REACH && from_state < REACH)
        place = x86_at(STATE, (int32_t)from_state);
    else if (from_vectors > -REACH && from_vectors < REACH)
        place = x86_at(VECTORS, (int32_t)from_vectors);
    else
        emit(g, MOV, r64(RAX), in_pool(g, (const void *)&path.start, sizeof path.start));
    for (int i = 0; i < path.depth; i++) {
        emit(g, MOV, r64(RAX), place);
        place = x86_at(RAX, path.offsets[i]);
    }
    return path.stride ? x86_indexed(place, PARENT, path.stride) : place;
}

Operand home_of_word(Generator *g, Lanes value) {
    const Step *step = &g->loop->steps[value];
    assert(step->kind <= STEP_UNIFORM);
    return word(step->kind == STEP_CONSTANT ? in_pool(g, &step->number, sizeof step->number)
                                            : home_of_path(g, step->path));
}

Operand in_register(Generator *g, Lanes value, int scratch) {
    if (g->homes[value].number != NOWHERE) return register_of(g, value, g->homes[value].number);
    Operand result = register_of(g, value, scratch);
    if (g->loop->steps[value].kind <= STEP_UNIFORM)
        emit(g, VPBROADCASTD, result, home_of_word(g, value));
    else
        emit(g, is_in_mask(g, value) ? KMOVW : VMOVUPS, result, slot_of(g, value));
    return result;
}

Operand in_any_place(Generator *g, Lanes value, int scratch) {
    if (g->homes[value].slot != NOWHERE && !is_in_mask(g, value)) return slot_of(g, value);
    if (!g->has_masks || g->loop->steps[value].kind > STEP_UNIFORM) return in_register(g, value, scratch);
    return broadcast(home_of_word(g, value));
}

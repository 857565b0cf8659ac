#include "query/plan/planner.h"

enum { MAX_DEPTH = 2000, MAX_LEVELS = 200000, MAX_CHAIN = 2000 };

void planner_refuse(Planner *planner, const char *what) {
    error_set(planner->error, STATE_STATEMENT_TOO_COMPLEX, "the query has too many %s", what);
    error_hint(planner->error, "Split it into several statements.");
    longjmp(planner->escape, PLANNER_REFUSED);
}

void planner_poll(Planner *planner) {
    if (!interrupt_check(planner->context->interrupt, planner->error))
        longjmp(planner->escape, PLANNER_REFUSED);
}

void planner_descend(Planner *planner) {
    planner_poll(planner);
    if (++planner->depth > MAX_DEPTH) planner_refuse(planner, "levels of nesting");
}

static MemoEntry *memo_slot(const Planner *planner, const void *first, const void *second) {
    size_t mask = planner->memo_capacity - 1;
    size_t at = hash_fold(hash_fold(0, (uintptr_t)first), (uintptr_t)second) & mask;
    MemoEntry *memo = planner->memo;
    while (memo[at].first && (memo[at].first != first || memo[at].second != second)) at = (at + 1) & mask;
    return &memo[at];
}

void *memo_find(const Planner *planner, const void *first, const void *second) {
    return planner->memo_capacity ? memo_slot(planner, first, second)->value : NULL;
}

void memo_set(Planner *planner, const void *first, const void *second, void *value) {
    if (2 * planner->memo_count >= planner->memo_capacity) {
        const MemoEntry *old = planner->memo;
        size_t old_capacity = planner->memo_capacity;
        planner->memo_capacity = old_capacity ? 4 * old_capacity : 64;
        planner->memo = SCRATCH_ARRAY(planner, MemoEntry, planner->memo_capacity);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].first) *memo_slot(planner, old[i].first, old[i].second) = old[i];
    }
    MemoEntry *slot = memo_slot(planner, first, second);
    planner->memo_count += !slot->first;
    *slot = (MemoEntry){first, second, value};
}

Level *level_new(Planner *planner, Level *parent, LevelKind kind, Node *input, double growth) {
    static const char *const actions[] = {[LEVEL_ENTER] = "start",
                                          [LEVEL_FILTER] = "filter",
                                          [LEVEL_EXPAND] = "scan",
                                          [LEVEL_MAPPED] = "rows of"};
    if (++planner->level_count > MAX_LEVELS || (parent && parent->depth > MAX_CHAIN))
        planner_refuse(planner, "joins");
    Level *level = PLAN_NEW(planner, Level);
    level->kind = kind;
    level->action = actions[kind];
    level->parent = parent;
    level->input_node = input;
    level->is_scalar = !parent || (parent->is_scalar && (kind == LEVEL_ENTER || kind == LEVEL_FILTER));
    level->depth = parent ? parent->depth + 1 : 0;
    level->estimate = level->is_scalar ? 1 : parent->estimate * growth;
    if (level->estimate > 1e30) level->estimate = 1e30;
    return level;
}

bool level_is_within(const Level *level, const Level *outer) {
    if (!outer) return true;
    while (level && level->depth > outer->depth) level = level->parent;
    return level == outer;
}

/* Among levels of one row, the last is cheapest, since it may never be reached. */
Level *level_cheapest(Level *level, const Level *home) {
    if (!home || home->is_scalar) {
        while (level != home && level->parent && (!level->is_scalar || level->kind == LEVEL_ENTER))
            level = level->parent;
        return level;
    }
    Level *best = level;
    while (level != home) {
        level = level->parent;
        if (level->estimate <= best->estimate) best = level;
    }
    return best;
}

Level *level_origin(Level *level) {
    while (level->kind == LEVEL_ENTER && level->parent) level = level->parent;
    return level;
}

/* The order of a join. The written order stands unless a greedy search finds one that is clearly cheaper. */
#include "query/optimize/joins.h"

#include <math.h>

enum {
    MOST_STARTS = 12,     /* items, up to which every one is tried as the first */
    WORTH_HASHING = 64,   /* rows of a constant table, for one look-up in each run */
    CORRELATED_COST = 20, /* of a row, where a look-up costs 1 */
    BETTER_BY_FACTOR = 3,
    BETTER_BY_MARGIN = 20,
};

static bool is_usable(const Key *key, Mask joined) { return !(key->theirs.items & ~joined); }

const Key *access_index_key(const Binding *item, Mask joined, int column) {
    for (int i = 0; i < item->keys.count; i++) {
        const Key *key = &item->keys.items[i];
        if (key->column == column && !key->matches_nulls && is_usable(key, joined)) return key;
    }
    return NULL;
}

bool access_hashes(const Key *key, Mask joined) {
    return is_usable(key, joined) && (key->theirs.items || key->theirs.is_outer);
}

bool access_filters(const Binding *item, const Condition *condition) {
    return condition->reach.items == item->bit && !condition->reach.is_outer && !condition->reach.is_volatile;
}

static bool choose_index(const Binding *item, Mask joined, Access *best) {
    const Table *table = item->relation->table;
    for (int i = 0; item->relation->data && i < table->index_count && !best->is_unique; i++) {
        const Index *index = &table->indexes[i];
        int known = 0;
        while (known < index->column_count && access_index_key(item, joined, index->columns[known])) known++;
        if (known < index->column_count) continue;
        double fanout = 1;
        if (!index->is_unique)
            fanout = at_least(
                item->relation->rows->count / at_least(index_key_count(item->relation->data, i), 1), 1.5);
        if (best->kind != ACCESS_INDEX || fanout < best->fanout)
            *best = (Access){ACCESS_INDEX, index->is_unique, i, known, fanout};
    }
    return best->kind == ACCESS_INDEX;
}

/* The groups of an aggregate are told apart by their keys. */
static bool has_all_group_keys(const Binding *item, Mask joined) {
    if (item->kind != BINDING_SINK || item->query->kind != QUERY_AGGREGATE ||
        item->query->outputs.count > INDEX_MAX_COLUMNS / 2 || item->keys.count > INDEX_MAX_COLUMNS / 2)
        return false;
    for (int column = 0; column < item->query->outputs.count; column++) {
        bool is_known = false;
        for (int i = 0; i < item->keys.count; i++)
            is_known |= item->keys.items[i].column == column && is_usable(&item->keys.items[i], joined);
        if (!is_known) return false;
    }
    return true;
}

static bool is_integer(const Expr *expr) {
    return expr->type.kind == TYPE_INTEGER || expr->type.kind == TYPE_BIGINT;
}

/* Whether no two rows of a query have the same value in a column. It then comes from a row number, a series
 * or the one key of a grouping, perhaps from another start or in another integer type. */
static bool is_key(const Query *query, int column) {
    if (query->kind == QUERY_AGGREGATE) return query->outputs.count == 1 && column == 0;
    if (query->kind == QUERY_WINDOW && column >= query->outputs.count) {
        const Window *window = &query->windows.items[column - query->outputs.count];
        return window->kind == WINDOW_ROW_NUMBER && !window->partition.count;
    }
    if ((query->kind != QUERY_SELECT && query->kind != QUERY_WINDOW) || query->sources.count != 1)
        return false;
    const Source *source = query->sources.items[0];
    const Expr *expr = query->outputs.items[column];
    while (expr->kind == EXPR_CALL && is_integer(expr) &&
           (expr->op == OP_CAST || ((expr->op == OP_ADD || expr->op == OP_SUBTRACT) &&
                                    expr->arguments.items[1]->kind == EXPR_CONSTANT)) &&
           is_integer(expr->arguments.items[0]))
        expr = expr->arguments.items[0];
    return expr->kind == EXPR_COLUMN && expr->source == source &&
           (source->kind == SOURCE_SERIES ||
            (source->kind == SOURCE_QUERY && is_key(source->query, expr->number)));
}

static bool has_unique_key(const Binding *item, Mask joined) {
    if (item->kind != BINDING_SINK || item->keys.count > INDEX_MAX_COLUMNS / 2) return false;
    for (const Key *key = item->keys.items; item->keys.count && key < item->keys.items + item->keys.count;
         key++)
        if (key->column >= 0 && !key->matches_nulls && is_usable(key, joined) &&
            is_key(item->query, key->column))
            return true;
    return false;
}

/* A join table holds only the rows that pass the item's own conditions, and tests each of those once. So it
 * beats an index that would lead to the same rows many times. The fanout is from before those conditions. */
static Access choose_by_sample(const Binding *item, Mask joined, double rows) {
    enum { VISITS_WORTH_A_TABLE = 2 };
    Access index = {ACCESS_SCAN, .fanout = item->rows}, hash = {ACCESS_HASH};
    if (choose_index(item, joined, &index) &&
        (item->share == 1 || rows * index.fanout < VISITS_WORTH_A_TABLE * item->rows))
        return index;
    double values = 1;
    for (int i = 0; i < item->keys.count; i++)
        if (access_hashes(&item->keys.items[i], joined))
            hash.key_count++, values *= item->keys.items[i].values;
    if (!hash.key_count && item->share == 1) return index;
    hash.fanout = item->rows / fmin(values, item->rows);
    hash.setup = item->rows * (1 + 4 * item->share);
    return hash;
}

Access access_choose(const Binding *item, Mask joined, double rows, bool is_scalar) {
    if (item->is_single) return (Access){ACCESS_SINGLE, true, .fanout = 1};
    if (item->share && !is_scalar) return choose_by_sample(item, joined, rows);
    Access access = {ACCESS_SCAN, .fanout = item->rows};
    if (item->is_correlated || (item->kind == BINDING_TABLE && choose_index(item, joined, &access)))
        return access;
    int key_count = 0;
    bool is_filtered = false;
    for (int i = 0; i < item->keys.count; i++) key_count += access_hashes(&item->keys.items[i], joined);
    for (int i = 0; i < item->conditions.count; i++)
        is_filtered |= access_filters(item, item->conditions.items[i]);
    bool is_constant = item->kind == BINDING_TABLE && table_is_constant(item->relation);
    bool is_unique = has_all_group_keys(item, joined) || has_unique_key(item, joined);
    bool pays =
        is_scalar ? key_count && is_constant && item->rows >= WORTH_HASHING : key_count || is_filtered;
    if (!pays && !is_unique) return access;
    double fanout = is_unique ? 1 : key_count ? item->rows / at_least(rows, sqrt(item->rows)) : item->rows;
    return (Access){ACCESS_HASH,
                    is_unique,
                    0,
                    key_count,
                    at_least(fanout, is_unique ? 1 : 1.2),
                    item->rows * (is_constant ? 0.5 : 3)};
}

/* A join of some of the items, with its guessed rows and cost. */
typedef struct Trial {
    Mask joined;
    double rows, cost;
    bool is_scalar;
} Trial;

static bool is_ready(const Binding *item, Mask joined) {
    return !(joined & item->bit) && !(item->needs & ~joined);
}

static Trial with_item(Trial trial, const Binding *item) {
    Access access = access_choose(item, trial.joined, trial.rows, trial.is_scalar);
    bool has_own_sink = item->is_correlated && item->kind != BINDING_SERIES && item->kind != BINDING_VALUES &&
                        !(item->kind == BINDING_OPTIONAL && item->is_single);
    double visits =
        item->share && access.kind == ACCESS_HASH ? 1 + access.fanout * item->share : access.fanout;
    trial.cost += access.setup + trial.rows * ((has_own_sink ? CORRELATED_COST : 0) + visits);
    trial.rows *= access.fanout;
    trial.joined |= item->bit;
    trial.is_scalar &= access.is_unique;
    int unused_keys = -access.key_count;
    for (int i = 0; i < item->conditions.count; i++) {
        const Condition *condition = item->conditions.items[i];
        if (condition->reach.items & ~trial.joined) continue;
        if (condition->share && access_filters(item, condition))
            trial.rows *= condition->share;
        else if (condition->expr->kind == EXPR_CALL && condition->expr->op == OP_EQUAL)
            trial.rows *= ++unused_keys <= 0 ? 1 : condition->share ? condition->share : 0.1;
        else
            trial.rows *= 0.5;
    }
    trial.rows = fmin(at_least(trial.rows, 1), 1e100);
    return trial;
}

static bool is_unique(const Binding *item, Trial trial) {
    return access_choose(item, trial.joined, trial.rows, trial.is_scalar).is_unique;
}

/* Look-ups never add rows, so they go before an item that does. */
static Binding *next_as_written(const Scope *scope, Trial trial) {
    for (int i = 0; i < scope->items.count && !trial.joined; i++)
        if (scope->items.items[i]->kind == BINDING_WORKING) return scope->items.items[i];
    Binding *first = NULL;
    for (int i = 0; i < scope->items.count; i++) {
        Binding *item = scope->items.items[i];
        if (!is_ready(item, trial.joined)) continue;
        if ((!first || !item->is_correlated || trial.is_scalar) && is_unique(item, trial)) return item;
        if (!first) first = item;
    }
    return first;
}

static Binding *next_unique(const Scope *scope, Trial trial) {
    for (int i = 0; i < scope->items.count; i++)
        if (is_ready(scope->items.items[i], trial.joined) && is_unique(scope->items.items[i], trial))
            return scope->items.items[i];
    return NULL;
}

static Binding *next_by_size(const Scope *scope, Trial trial) {
    Binding *best = NULL;
    double least = 0;
    for (int i = 0; i < scope->items.count; i++) {
        Binding *item = scope->items.items[i];
        if (!is_ready(item, trial.joined)) continue;
        Trial after = with_item(trial, item);
        double price = after.cost - trial.cost + 4 * after.rows;
        /* A table that is joined by a key has the same setup whenever its turn comes. */
        Access access =
            item->share ? access_choose(item, trial.joined, trial.rows, trial.is_scalar) : (Access){0};
        if (access.key_count) price -= access.setup;
        if (!best || price < least) best = item, least = price;
    }
    return best;
}

/* Fills `order` from `count` on with the items that `next` picks, and returns the cost of the whole join. */
static double complete(const Scope *scope, Trial trial, Binding **order, int count,
                       Binding *(*next)(const Scope *, Trial)) {
    for (; count < scope->items.count; count++) trial = with_item(trial, order[count] = next(scope, trial));
    return trial.cost;
}

Binding **join_order(Planner *planner, const Scope *scope, const OperatorDraft *op) {
    int count = scope->items.count;
    Binding **best = SCRATCH_ARRAY(planner, Binding *, count),
            **other = SCRATCH_ARRAY(planner, Binding *, count);
    Trial start = {0, at_least(op->estimate, 1), 0, op->is_scalar};
    if (scope_is_single(scope)) {
        complete(scope, start, best, 0, next_unique);
        return best;
    }
    double bar = (complete(scope, start, best, 0, next_as_written) - BETTER_BY_MARGIN) / BETTER_BY_FACTOR;
    /* Only a join that may take longer than its planning is worth a sample, whose figures need no margin. */
    if (count > 1 && bar * BETTER_BY_FACTOR >= ROWS_WORTH_A_PLAN && scope_estimate(planner, scope))
        bar = complete(scope, start, best, 0, next_as_written);
    if (count < 2 || bar <= 0 || best[0]->kind == BINDING_WORKING) return best;
    /* What keeps the join at one row comes first in any case. */
    int fixed = 0;
    while (fixed < count && start.is_scalar && is_unique(best[fixed], start))
        start = with_item(start, best[fixed++]);
    for (int i = 0; i < count && fixed < count; i++) {
        Binding *first = count > MOST_STARTS ? next_by_size(scope, start) : scope->items.items[i];
        if (!is_ready(first, start.joined)) continue;
        planner_poll(planner);
        for (int j = 0; j < fixed; j++) other[j] = best[j];
        other[fixed] = first;
        double cost = complete(scope, with_item(start, first), other, fixed + 1, next_by_size);
        if (cost < bar) {
            Binding **beaten = best;
            best = other, other = beaten, bar = cost;
        }
        if (count > MOST_STARTS) break;
    }
    return best;
}

bool scope_is_single(const Scope *scope) {
    Trial trial = {0, 1, 0, true};
    for (int i = 0; i < scope->items.count; i++) {
        const Binding *item = next_unique(scope, trial);
        if (!item) return false;
        trial.joined |= item->bit;
    }
    return true;
}

bool scope_is_probe(const Scope *scope, const OperatorDraft *op) {
    const Binding *item = scope->items.count == 1 ? scope->items.items[0] : NULL;
    if (!item || item->is_correlated || item->keys.count > INDEX_MAX_COLUMNS / 2) return false;
    Access access = access_choose(item, 0, op->estimate, op->is_scalar);
    int settled = access.key_count;
    for (int i = 0; access.kind == ACCESS_HASH && i < item->conditions.count; i++)
        settled += access_filters(item, item->conditions.items[i]);
    return settled == item->conditions.count;
}

#include "query/optimize/joins.h"
#include "query/optimize/sinks.h"
#include <string.h>

enum {
    MERGE_LIMIT = 96,       /* items, past which subqueries are no longer merged */
    MOST_CONDITIONS = 1000, /* past which a conjunction stays whole */
    MOST_COPIES = 8,        /* of the sources that follow a union, */
    MOST_COPIED = 4,        /* and how many of those there may be */
    SERIES_GUESS = 32,      /* rows */
    CORRELATED_GUESS = 4,
};

typedef struct Opener {
    Planner *planner;
    Scope *scope;
    Choices *choices;
    int later_sources, copies;
} Opener;

bool choices_advance(Choices *choices) {
    choices->count = choices->used;
    choices->used = 0;
    while (choices->count && ++choices->arms[choices->count - 1] == choices->arm_counts[choices->count - 1])
        choices->count--;
    return choices->count > 0;
}

Binding *scope_binding(Scope **scope, const void *owner) {
    for (; *scope; *scope = (*scope)->outer)
        for (int i = 0; i < (*scope)->bindings.count; i++)
            if ((*scope)->bindings.items[i]->owner == owner) return (*scope)->bindings.items[i];
    return NULL;
}

static Binding *own_binding(const Scope *scope, const void *owner) {
    for (int i = 0; i < scope->bindings.count; i++)
        if (scope->bindings.items[i]->owner == owner) return scope->bindings.items[i];
    return NULL;
}

Scope *scope_of_references(Scope *scope, Facts facts) {
    for (; scope && facts.count; scope = scope->outer)
        for (int i = 0; i < facts.count; i++)
            if ((i == 0 || facts.references[i].owner != facts.references[i - 1].owner) &&
                own_binding(scope, facts.references[i].owner))
                return scope;
    return NULL;
}

static const Query *select_all(Planner *planner, const Query *query) {
    Source *source = SCRATCH_NEW(planner, Source);
    *source = (Source){.kind = SOURCE_QUERY, .name = query->name, .query = (Query *)query};
    Query *select = SCRATCH_NEW(planner, Query);
    select->types.items = query->types.items;
    select->types.count = query->types.count;
    SCRATCH_ADD(planner, select->sources, source);
    for (int i = 0; i < query->types.count; i++) {
        Expr *column = SCRATCH_NEW(planner, Expr);
        *column = (Expr){.kind = EXPR_COLUMN, .type = query->types.items[i], .number = i, .source = source};
        SCRATCH_ADD(planner, select->outputs, column);
    }
    return select;
}

const Query *query_as_select(Planner *planner, const Query *query) {
    return query->kind == QUERY_SELECT && !query->is_materialized ? query : select_all(planner, query);
}

const Query *query_unfolded(Planner *planner, const Query *query) {
    Query *copy = SCRATCH_NEW(planner, Query);
    *copy = *query;
    copy->is_materialized = false;
    return select_all(planner, copy);
}

static bool is_call(const Expr *expr, Op op) { return expr->kind == EXPR_CALL && expr->op == op; }

static const Expr *without_widening(const Expr *expr) {
    while (is_call(expr, OP_CAST)) {
        TypeKind from = expr->arguments.items[0]->type.kind, to = expr->type.kind;
        if (from < TYPE_SMALLINT || from > to || to > TYPE_BIGINT) break;
        expr = expr->arguments.items[0];
    }
    return expr;
}

static bool is_number(const Expr *expr, int64_t *number) {
    expr = without_widening(expr);
    *number = expr->value.integer;
    return expr->kind == EXPR_CONSTANT && !expr->value.is_null;
}

bool query_is_single(const Query *query) {
    int64_t limit;
    if (query->kind == QUERY_AGGREGATE) return query->outputs.count == 0;
    return query->kind == QUERY_SORT && query->limit && !query->offset && is_number(query->limit, &limit) &&
           limit == 1;
}

bool query_is_inline(Planner *planner, const Query *query) {
    return facts_of_query(planner, query).count > 0 ||
           (planner->feedback->is_cautious && planner->subquery_depth && !query->is_materialized);
}

Place place_guarded(Planner *planner, Place at, Node *flag) {
    if (flag == planner->yes) return at;
    Guard *guard = SCRATCH_NEW(planner, Guard);
    *guard = (Guard){flag, at.guard};
    at.guard = guard;
    return at;
}

static bool has_conjunct(const Expr *expr, const Expr *part) {
    for (int i = 0; is_call(expr, OP_AND) && i < expr->arguments.count; i++)
        if (expr->arguments.items[i] == part) return true;
    return expr == part;
}

static void add_condition(Opener *opener, const Expr *expr);

/* An equality that is in every arm of an OR can serve as a key. */
static void add_common_equalities(Opener *opener, ExprList arms) {
    enum { MOST_TRIED = 16 };
    const Expr *first = arms.items[0];
    for (int i = 0; is_call(first, OP_AND) && i < first->arguments.count && i < MOST_TRIED; i++) {
        const Expr *part = first->arguments.items[i];
        bool is_common = is_call(part, OP_EQUAL) && !facts_of_expr(opener->planner, part).is_volatile;
        for (int arm = 1; is_common && arm < arms.count; arm++)
            is_common = has_conjunct(arms.items[arm], part);
        if (is_common) add_condition(opener, part);
    }
}

static void add_condition(Opener *opener, const Expr *expr) {
    if (is_call(expr, OP_OR)) add_common_equalities(opener, expr->arguments);
    if (is_call(expr, OP_AND) && opener->scope->conditions.count < MOST_CONDITIONS) {
        for (int i = 0; i < expr->arguments.count; i++) add_condition(opener, expr->arguments.items[i]);
        return;
    }
    Condition *condition = SCRATCH_NEW(opener->planner, Condition);
    condition->expr = expr;
    SCRATCH_ADD(opener->planner, opener->scope->conditions, condition);
}

static const Query *choose_arm(Opener *opener, const Query *query) {
    Choices *choices = opener->choices;
    while (query->kind == QUERY_UNION && !query->is_materialized && choices && choices->used < MAX_CHOICES &&
           opener->scope->items.count == 0) {
        int copies = opener->later_sources ? opener->copies * query->arms.count : 1;
        if (opener->later_sources > MOST_COPIED || copies > MOST_COPIES) break;
        opener->copies = copies;
        int at = choices->used++;
        if (at >= choices->count) choices->arms[at] = 0;
        choices->arm_counts[at] = query->arms.count;
        query = query->arms.items[choices->arms[at]];
    }
    return query;
}

/* LIMIT 1 means nothing for a join that can give only one row. */
static bool has_idle_limit(Planner *planner, const Query *query) {
    if (query->kind != QUERY_SORT || !query_is_single(query)) return false;
    query_limit_bit(planner, query);
    const Scope *trial = memo_find(planner, query, query);
    if (!trial) memo_set(planner, query, query, (void *)(trial = scope_open(planner, NULL, query, NULL)));
    return scope_is_single(trial);
}

static bool can_merge(Opener *opener, const Query *query) {
    if (query->is_materialized || facts_of_query(opener->planner, query).is_volatile) return false;
    if (query->kind == QUERY_VALUES) return values_row_count(query) == 1;
    return (query->kind == QUERY_SELECT || has_idle_limit(opener->planner, query)) &&
           opener->scope->items.count + opener->later_sources + query->sources.count <= MERGE_LIMIT;
}

/* A shared query that only picks columns of another's result need not copy them: each of its users may read
 * that result. Each gets a source of its own, since two may meet in one join. */
static const Query *without_copying(Planner *planner, const Query *query) {
    if (query->kind != QUERY_SELECT || !query->is_materialized || query->sources.count != 1 ||
        query->conditions.count || facts_of_query(planner, query).count)
        return query;
    const Source *source = query->sources.items[0];
    if (source->kind != SOURCE_QUERY || source->is_optional) return query;
    QueryKind kind = source->query->kind;
    if (kind != QUERY_AGGREGATE && kind != QUERY_WINDOW && !source->query->is_materialized) return query;
    for (int i = 0; i < query->outputs.count; i++)
        if (query->outputs.items[i]->kind != EXPR_COLUMN) return query;
    Query *picks = (Query *)select_all(planner, source->query);
    picks->sources.items[0]->name = query->name;
    Expr **all = picks->outputs.items;
    picks->outputs.items = SCRATCH_ARRAY(planner, Expr *, query->outputs.count);
    picks->outputs.count = picks->types.count = query->outputs.count;
    picks->types.items = query->types.items;
    for (int i = 0; i < query->outputs.count; i++)
        picks->outputs.items[i] = all[query->outputs.items[i]->number];
    return picks;
}

static BindingKind kind_of(const Source *source, const Query *query) {
    if (source->kind == SOURCE_SERIES) return BINDING_SERIES;
    if (source->kind == SOURCE_WORKING) return BINDING_WORKING;
    if (source->kind != SOURCE_QUERY) return BINDING_TABLE;
    return query->kind == QUERY_VALUES && !query->is_materialized ? BINDING_VALUES : BINDING_SINK;
}

static void add_body(Opener *opener, const Query *query);

static void add_source(Opener *opener, const Source *source, bool is_optional) {
    Planner *planner = opener->planner;
    Scope *scope = opener->scope;
    Binding *binding = SCRATCH_NEW(planner, Binding);
    binding->owner = binding->source = source;
    binding->query = source->query;
    SCRATCH_ADD(planner, scope->bindings, binding);
    if (source->kind == SOURCE_QUERY && !is_optional) {
        binding->query = without_copying(planner, choose_arm(opener, query_only_arm(planner, source->query)));
        if (can_merge(opener, binding->query)) {
            binding->reaches = SCRATCH_ARRAY(planner, Reach *, binding->query->outputs.count);
            add_body(opener, binding->query);
            return;
        }
    }
    if (scope->items.count == MAX_ITEMS) planner_refuse(planner, "tables in one join (the limit is 128)");
    binding->kind = is_optional ? BINDING_OPTIONAL : kind_of(source, binding->query);
    binding->bit = (Mask)1 << scope->items.count;
    SCRATCH_ADD(planner, scope->items, binding);
}

static void add_body(Opener *opener, const Query *query) {
    planner_descend(opener->planner);
    opener->later_sources += query->sources.count;
    for (int i = 0; i < query->sources.count; i++) {
        opener->later_sources--;
        add_source(opener, query->sources.items[i], query->sources.items[i]->is_optional);
    }
    for (int i = 0; i < query->conditions.count; i++) add_condition(opener, query->conditions.items[i]);
    planner_ascend(opener->planner);
}

static void widen(Reach *reach, Reach more) {
    reach->items |= more.items;
    reach->weight = weights_add(reach->weight, more.weight);
    reach->is_outer |= more.is_outer;
    reach->is_volatile |= more.is_volatile;
}

static Reach reach_of(Planner *planner, const Scope *scope, Facts facts) {
    Reach reach = {.weight = facts.weight, .is_volatile = facts.is_volatile};
    for (int i = 0; i < facts.count; i++) {
        int column = facts.references[i].column;
        const Binding *binding = own_binding(scope, facts.references[i].owner);
        if (!binding || binding->kind != BINDING_ALIAS) {
            widen(&reach, (Reach){.items = binding ? binding->bit : 0, .is_outer = !binding});
            continue;
        }
        if (!binding->reaches[column]) {
            planner_descend(planner);
            Reach inner =
                reach_of(planner, scope, facts_of_expr(planner, binding->query->outputs.items[column]));
            planner_ascend(planner);
            *(binding->reaches[column] = SCRATCH_NEW(planner, Reach)) = inner;
        }
        widen(&reach, *binding->reaches[column]);
    }
    return reach;
}

Reach reach_of_expr(Planner *planner, const Scope *scope, const Expr *expr) {
    return reach_of(planner, scope, facts_of_expr(planner, expr));
}

const Expr *scope_resolve_alias(const Scope *scope, const Expr *expr) {
    for (;;) {
        expr = without_widening(expr);
        const Binding *binding = expr->kind == EXPR_COLUMN ? own_binding(scope, expr->source) : NULL;
        if (!binding || binding->kind != BINDING_ALIAS) return expr;
        expr = binding->query->outputs.items[expr->number];
    }
}

static void find_keys(Planner *planner, const Scope *scope, Condition *condition) {
    const Expr *expr = condition->expr;
    if (expr->kind != EXPR_CALL || (expr->op != OP_EQUAL && expr->op != OP_NOT_DISTINCT) ||
        condition->reach.is_volatile)
        return;
    Expr **sides = expr->arguments.items;
    Reach reaches[2] = {reach_of_expr(planner, scope, sides[0]), reach_of_expr(planner, scope, sides[1])};
    for (int i = 0; i < scope->items.count; i++) {
        Binding *item = scope->items.items[i];
        for (int side = 0; side < 2 && item->kind != BINDING_OPTIONAL; side++) {
            if (reaches[side].items != item->bit || reaches[side].is_outer ||
                reaches[!side].items & item->bit)
                continue;
            const Expr *mine = scope_resolve_alias(scope, sides[side]);
            SCRATCH_ADD(planner, item->keys,
                        (Key){condition, mine, sides[!side], reaches[!side],
                              mine->kind == EXPR_COLUMN ? mine->number : NOT_A_COLUMN,
                              expr->op == OP_NOT_DISTINCT});
        }
    }
}

static void analyse(Planner *planner, Scope *scope);

static void describe_optional(Planner *planner, Scope *scope, Binding *item) {
    Opener opener = {planner, SCRATCH_NEW(planner, Scope)};
    item->inner = opener.scope;
    item->inner->outer = scope;
    add_source(&opener, item->source, false);
    for (int i = 0; i < item->source->on.count; i++) {
        add_condition(&opener, item->source->on.items[i]);
        item->needs |= reach_of_expr(planner, scope, item->source->on.items[i]).items & ~item->bit;
    }
    analyse(planner, item->inner);
    item->is_single = scope_is_single(item->inner);
    item->is_correlated = true;
    item->rows = 2;
}

static void describe(Planner *planner, Scope *scope, Binding *item) {
    const Source *source = item->source;
    Facts facts = source->kind == SOURCE_QUERY ? facts_of_query(planner, item->query)
                                               : facts_of_source(planner, source);
    item->needs = reach_of(planner, scope, facts).items;
    item->is_correlated = facts.count > 0;
    item->rows = SERIES_GUESS;
    int64_t start, stop;
    switch (item->kind) {
    case BINDING_TABLE:
        item->relation = table_relation(planner, source);
        item->rows = table_size(item->relation);
        item->is_single = item->rows <= 1;
        break;
    case BINDING_SERIES:
        item->is_correlated |= facts.is_volatile;
        if (!source->step && is_number(source->start, &start) && is_number(source->stop, &stop))
            item->rows = (double)stop - (double)start + 1;
        break;
    case BINDING_VALUES: item->rows = values_row_count(item->query); break;
    case BINDING_SINK:
        item->is_correlated = query_is_inline(planner, item->query);
        if (!item->is_correlated) item->sink = sink_of_query(planner, (Place){0}, item->query);
        if (item->sink && !item->sink->built->name) item->sink->built->name = source->name;
        item->is_single = item->sink ? item->sink->is_single : query_is_single(item->query);
        item->rows = item->sink ? item->sink->rows : CORRELATED_GUESS;
        break;
    case BINDING_OPTIONAL: describe_optional(planner, scope, item); break;
    default: break;
    }
    item->rows = item->is_single ? 1 : at_least(item->rows, 1);
}

/* Joins a table that is wanted for a list of keys to that list, which goes right before it. */
static bool join_list(Planner *planner, Scope *scope, int place) {
    Binding *item = scope->items.items[place];
    for (int i = 0;
         item->kind == BINDING_TABLE && i < item->conditions.count && scope->items.count < MAX_ITEMS; i++) {
        Condition *condition = item->conditions.items[i];
        ExprList equalities = {0};
        const Source *source = list_as_source(planner, scope, item, condition, &equalities);
        if (!source) continue;
        add_source(&(Opener){planner, scope}, source, false);
        Binding **items = scope->items.items, *list = items[scope->items.count - 1];
        memmove(items + place + 1, items + place,
                sizeof(Binding *) * (size_t)(scope->items.count - 1 - place));
        items[place] = list;
        describe(planner, scope, list);
        for (int j = 0; j < equalities.count; j++) {
            if (j) {
                condition = SCRATCH_NEW(planner, Condition);
                SCRATCH_ADD(planner, scope->conditions, condition);
                SCRATCH_ADD(planner, item->conditions, condition);
            }
            condition->expr = equalities.items[j];
            condition->reach = reach_of_expr(planner, scope, condition->expr);
            SCRATCH_ADD(planner, list->conditions, condition);
            find_keys(planner, scope, condition);
        }
        return true;
    }
    return false;
}

/* Comparisons and logic alone, which may be tried on any row. */
static bool cannot_fail(const Scope *scope, const Expr *expr, int depth) {
    expr = scope_resolve_alias(scope, expr);
    if (expr->kind != EXPR_CALL) return expr->kind <= EXPR_COLUMN;
    bool is_safe = depth && expr->op >= OP_EQUAL && expr->op <= OP_IS_NULL;
    for (int i = 0; is_safe && i < expr->arguments.count; i++)
        is_safe = cannot_fail(scope, expr->arguments.items[i], depth - 1);
    return is_safe;
}

static Expr *new_junction(Planner *planner, Op op) {
    Expr *junction = SCRATCH_NEW(planner, Expr);
    *junction = (Expr){.kind = EXPR_CALL, .op = op, .type = {TYPE_BOOLEAN}};
    return junction;
}

static void gather_own_tests(Planner *planner, const Scope *scope, const Binding *item, Expr *expr, int depth,
                             ExprList *tests) {
    if (is_call(expr, OP_AND) && depth) {
        for (int i = 0; i < expr->arguments.count; i++)
            gather_own_tests(planner, scope, item, expr->arguments.items[i], depth - 1, tests);
    } else if (access_filters(item, &(Condition){expr, reach_of_expr(planner, scope, expr)}) &&
               cannot_fail(scope, expr, 2)) {
        SCRATCH_ADD(planner, *tests, expr);
    }
}

/* `a.x = 1 AND b.y = 2 OR a.x = 3 AND b.y = 4` implies `a.x = 1 OR a.x = 3`, which can be tested before the
 * join. */
static void add_implied_filter(Planner *planner, Scope *scope, const Binding *item,
                               const Condition *condition) {
    enum { MOST_ARMS = 16, DEEPEST_AND = 8 };
    ExprList arms = condition->expr->arguments;
    if (!is_call(condition->expr, OP_OR) || arms.count > MOST_ARMS || condition->reach.items == item->bit)
        return;
    Expr *any = new_junction(planner, OP_OR);
    for (int i = 0; i < arms.count; i++) {
        Expr *all = new_junction(planner, OP_AND);
        gather_own_tests(planner, scope, item, arms.items[i], DEEPEST_AND, &all->arguments);
        if (!all->arguments.count) return;
        SCRATCH_ADD(planner, any->arguments, all->arguments.count > 1 ? all : all->arguments.items[0]);
    }
    add_condition(&(Opener){planner, scope}, any);
}

static void analyse(Planner *planner, Scope *scope) {
    planner_descend(planner);
    Mask all = 0;
    double largest = 0; /* a filter on the largest item would cost as much as it saves */
    for (int i = 0; i < scope->items.count; i++) {
        describe(planner, scope, scope->items.items[i]);
        all |= scope->items.items[i]->bit;
        largest = at_least(largest, scope->items.items[i]->rows);
    }
    for (int i = 0; i < scope->conditions.count; i++) {
        Condition *condition = scope->conditions.items[i];
        planner_poll(planner);
        condition->reach = reach_of_expr(planner, scope, condition->expr);
        if (condition->reach.is_volatile) condition->reach.items = all;
        for (int j = 0; j < scope->items.count; j++) {
            Binding *item = scope->items.items[j];
            if (!(condition->reach.items & item->bit)) continue;
            SCRATCH_ADD(planner, item->conditions, condition);
            if (table_is_sampled(item->relation) && item->rows < largest)
                add_implied_filter(planner, scope, item, condition);
        }
        find_keys(planner, scope, condition);
    }
    for (int i = 0; i < scope->items.count; i++) i += join_list(planner, scope, i);
    planner_ascend(planner);
}

Scope *scope_open(Planner *planner, Scope *outer, const Query *query, Choices *choices) {
    Opener opener = {planner, SCRATCH_NEW(planner, Scope), choices, .copies = 1};
    opener.scope->outer = outer;
    add_body(&opener, query);
    analyse(planner, opener.scope);
    return opener.scope;
}

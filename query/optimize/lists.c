/* `id IN (5, 77)`, `(a, b) IN ((1, 2), (3, 4))` and an OR of equalities, become a join with the distinct
 * values, so that an index serves.
 */
#include "query/optimize/joins.h"
#include "query/optimize/tables.h"

enum {
    FEWEST_ROWS = 64, /* a smaller table is scanned faster than a list is made */
    LOOKUP_COST = 16, /* in rows scanned */
    ARRAY_LENGTH = 4, /* a guess */
};

typedef struct KeyList {
    Planner *planner;
    const Scope *scope;
    const Binding *item;
    const Expr *columns[INDEX_MAX_COLUMNS / 2];
    int width;
    ExprList values;  /* row by row */
    Source *elements; /* of an array, of whose rows the only value is a column; or NULL */
} KeyList;

static bool is_integer(Type type) { return type.kind >= TYPE_SMALLINT && type.kind <= TYPE_BIGINT; }

static bool is_call(const Expr *expr, Op op) { return expr->kind == EXPR_CALL && expr->op == op; }

/* Whether `side` is the column of the list's next value. The first row sets the columns. */
static bool take_column(KeyList *list, const Expr *side) {
    side = scope_resolve_alias(list->scope, side);
    if (side->kind != EXPR_COLUMN || side->source != list->item->source) return false;
    const Expr **column = &list->columns[list->values.count % list->width];
    if (!*column) *column = side;
    return side->number == (*column)->number;
}

static bool take_width(KeyList *list, int width) {
    if (!list->width && width <= INDEX_MAX_COLUMNS / 2) list->width = width;
    return list->width == width;
}

static bool take_value(KeyList *list, Expr *value) {
    SCRATCH_ADD(list->planner, list->values, value);
    return !reach_of_expr(list->planner, list->scope, value).items;
}

/* The binder writes a long list, and = ANY of an array, as EXISTS (SELECT FROM rows WHERE column = value). */
static bool is_search(const Query *query) {
    return query->kind == QUERY_SELECT && query->sources.count == 1 && query->conditions.count == 1 &&
           query->sources.items[0]->kind == SOURCE_QUERY && is_call(query->conditions.items[0], OP_EQUAL);
}

static bool take_array(KeyList *list, const Expr *test) {
    if (test->kind != EXPR_EXISTS || !is_search(test->query)) return false;
    Source *source = test->query->sources.items[0];
    const Query *rows = source->query;
    Expr **sides = test->query->conditions.items[0]->arguments.items;
    const Expr *value = is_call(sides[1], OP_CAST) ? sides[1]->arguments.items[0] : sides[1];
    if (!rows->is_materialized || rows->sources.count != 1 || rows->sources.items[0]->kind != SOURCE_SERIES ||
        facts_of_query(list->planner, rows).count || value->kind != EXPR_COLUMN || value->source != source ||
        !take_width(list, 1) || !take_column(list, sides[0]))
        return false;
    list->elements = source;
    SCRATCH_ADD(list->planner, list->values, sides[1]);
    return true;
}

static bool take_search(KeyList *list, const Query *query) {
    if (!is_search(query)) return false;
    const Source *source = query->sources.items[0];
    const Expr *test = query->conditions.items[0];
    if (source->query->kind != QUERY_VALUES || source->query->is_materialized ||
        source->query->types.count != 1)
        return false;
    const Expr *value = scope_resolve_alias(list->scope, test->arguments.items[1]);
    if (value->kind != EXPR_COLUMN || value->source != source || !take_width(list, 1) ||
        !take_column(list, test->arguments.items[0]))
        return false;
    for (int i = 0; i < source->query->outputs.count; i++)
        if (!take_value(list, source->query->outputs.items[i])) return false;
    return true;
}

static bool take_equality(KeyList *list, const Expr *test) {
    Expr **in = test->arguments.items;
    if (!is_call(test, OP_EQUAL)) return false;
    return take_column(list, in[0]) ? take_value(list, in[1])
                                    : take_column(list, in[1]) && take_value(list, in[0]);
}

/* Whether `test` is true exactly where the columns have one of the values that this adds. */
static bool take_test(KeyList *list, const Expr *test) {
    Expr **in = test->arguments.items;
    if (test->kind == EXPR_EXISTS) return take_search(list, test->query);
    if (is_call(test, OP_EQUAL)) return take_width(list, 1) && take_equality(list, test);
    if (is_call(test, OP_AND)) {
        if (in[1]->kind == EXPR_CONSTANT && in[1]->value.is_null) return true; /* it is never true */
        bool is_row = take_width(list, test->arguments.count);
        for (int i = 0; is_row && i < list->width; i++) is_row = take_equality(list, in[i]);
        return is_row;
    }
    if (!is_call(test, OP_OR)) return false;
    planner_descend(list->planner);
    int taken = 0;
    while (taken < test->arguments.count && list->values.count < list->item->rows &&
           take_test(list, in[taken]))
        taken++;
    planner_ascend(list->planner);
    return taken == test->arguments.count;
}

/* Whether the list completes the key of an index, and looking it up is cheaper than a scan. */
static bool pays(const KeyList *list) {
    Binding trial = *list->item;
    Key *keys = trial.keys.items = SCRATCH_ARRAY(list->planner, Key, trial.keys.count + list->width);
    for (int i = 0; i < trial.keys.count; i++) keys[i] = list->item->keys.items[i];
    for (int i = 0; i < list->width; i++)
        keys[trial.keys.count++] = (Key){.column = list->columns[i]->number};
    Access before = access_choose(list->item, 0, 1, true), after = access_choose(&trial, 0, 1, true);
    int count = list->elements ? ARRAY_LENGTH : list->values.count;
    return after.kind == ACCESS_INDEX && after.fanout * count * LOOKUP_COST <= before.fanout * list->width;
}

static Expr *new_expr(Planner *planner, Expr model) {
    Expr *expr = SCRATCH_NEW(planner, Expr);
    *expr = model;
    return expr;
}

static Expr *as_type(Planner *planner, const Expr *expr, Type type) {
    if (expr->type.kind == type.kind) return (Expr *)expr;
    Expr *cast = new_expr(planner, (Expr){.kind = EXPR_CALL, .op = OP_CAST, .type = type});
    SCRATCH_ADD(planner, cast->arguments, (Expr *)expr);
    return cast;
}

static Source *source_over(Planner *planner, QueryKind kind) {
    Source *source = SCRATCH_NEW(planner, Source);
    *source = (Source){.kind = SOURCE_QUERY, .name = "list", .query = SCRATCH_NEW(planner, Query)};
    source->query->kind = kind;
    return source;
}

static Expr *add_column(Planner *planner, Source *source, Type type) {
    SCRATCH_ADD(planner, source->query->types, type);
    return new_expr(planner, (Expr){.kind = EXPR_COLUMN,
                                    .type = type,
                                    .source = source,
                                    .number = source->query->types.count - 1});
}

const Source *list_as_source(Planner *planner, const Scope *scope, const Binding *item,
                             const Condition *condition, ExprList *equalities) {
    KeyList list = {planner, scope, item};
    if (item->rows < FEWEST_ROWS || condition->reach.is_volatile || is_call(condition->expr, OP_EQUAL))
        return NULL;
    bool is_list = take_array(&list, condition->expr) ||
                   (take_test(&list, condition->expr) && list.values.count > list.width);
    if (!is_list || !pays(&list)) return NULL;
    Source *cells = source_over(planner, QUERY_VALUES), *distinct = source_over(planner, QUERY_AGGREGATE);
    cells->query->outputs = list.values;
    SCRATCH_ADD(planner, distinct->query->sources, list.elements ? list.elements : cells);
    for (int column = 0; column < list.width; column++) {
        Type type = is_integer(list.columns[column]->type) ? (Type){TYPE_BIGINT} : list.columns[column]->type;
        for (int i = column; i < list.values.count; i += list.width) {
            Expr **value = &list.values.items[i];
            if (is_integer(type) ? !is_integer((*value)->type) : (*value)->type.kind != type.kind)
                return NULL;
            *value = as_type(planner, *value, type);
        }
        SCRATCH_ADD(planner, distinct->query->outputs,
                    list.elements ? list.values.items[0] : add_column(planner, cells, type));
        Expr *equality = new_expr(planner, (Expr){.kind = EXPR_CALL, .op = OP_EQUAL, .type = {TYPE_BOOLEAN}});
        SCRATCH_ADD(planner, equality->arguments, as_type(planner, list.columns[column], type));
        SCRATCH_ADD(planner, equality->arguments, add_column(planner, distinct, type));
        SCRATCH_ADD(planner, *equalities, equality);
    }
    return distinct;
}

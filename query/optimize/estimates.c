/* Estimates from a sample of rows: what share of a table passes a condition, and how many values a column
 * has. They only choose between plans, so a wrong one costs time and nothing else. */
#include "query/optimize/joins.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_SIZE = 256, DEEPEST_TEST = 8, LONGEST_TEST = 200, FEWEST_TIES = 4 };

bool table_is_sampled(const RelationDraft *relation) {
    return relation && relation->data && relation->table->origin == ORIGIN_USER && relation->rows->count;
}

static int sample_size(const RelationDraft *relation) {
    return relation->rows->count < SAMPLE_SIZE ? relation->rows->count : SAMPLE_SIZE;
}

/* One row from each stretch of the table, at a place that no period in the data is likely to follow. */
static Value sample(const RelationDraft *relation, int column, int number) {
    int64_t count = relation->rows->count, size = sample_size(relation);
    int64_t row =
        number * count / size + (int64_t)((hash_fold(1, (uint64_t)number) >> 16) % (uint64_t)(count / size));
    return vector_get(relation->rows->columns[column], type_physical(relation->table->columns[column].type),
                      (int32_t)row);
}

static int order_of(Value a, Value b, PhysicalType physical) {
    if (physical == PHYSICAL_TEXT) return text_compare(a.text, b.text);
    if (physical == PHYSICAL_F64) return (a.real > b.real) - (a.real < b.real);
    return (a.integer > b.integer) - (a.integer < b.integer);
}

static int compare_integers(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Two rows tie once in as many times as there are values. That also weighs a frequent value as a join does.
 */
double estimate_values(const RelationDraft *relation, int column) {
    double rows = relation->rows->count;
    if (column < 0) return rows;
    PhysicalType physical = type_physical(relation->table->columns[column].type);
    int64_t values[SAMPLE_SIZE];
    int count = 0, ties = 0;
    for (int i = 0; i < sample_size(relation); i++) {
        Value value = sample(relation, column, i);
        if (!value.is_null)
            values[count++] = physical == PHYSICAL_TEXT ? (int64_t)text_hash(value.text) : value.integer;
    }
    qsort(values, (size_t)count, sizeof *values, compare_integers);
    for (int i = 1, run = 0; i < count; i++) ties += run = values[i] == values[i - 1] ? run + 1 : 0;
    if (ties >= FEWEST_TIES) return fmin(rows, count * (count - 1) / 2.0 / ties);
    return count && physical_is_integer(physical)
               ? fmin(rows, (double)values[count - 1] - (double)values[0] + 1)
               : rows;
}

typedef struct Probe {
    Planner *planner;
    const Scope *scope;
    const Binding *item;
    int number; /* in the sample */
    int steps;
} Probe;

/* Knows comparisons, logic and LIKE, and returns false for the rest. A NULL passes nothing. */
static bool evaluate(Probe *probe, const Expr *expr, int depth, Value *result) {
    expr = scope_resolve_alias(probe->scope, expr);
    *result = expr->value;
    if (expr->kind == EXPR_CONSTANT) return true;
    if (expr->kind == EXPR_COLUMN && expr->source == probe->item->source && expr->number >= 0) {
        *result = sample(probe->item->relation, expr->number, probe->number);
        return true;
    }
    if (expr->kind != EXPR_CALL || depth > DEEPEST_TEST || ++probe->steps > LONGEST_TEST) return false;
    Value in[FUNCTION_MAX_ARGUMENTS] = {0};
    Type types[FUNCTION_MAX_ARGUMENTS] = {0};
    bool is_junction = expr->op == OP_AND || expr->op == OP_OR;
    int passed = 0;
    *result = (Value){0};
    for (int i = 0; i < expr->arguments.count; i++) {
        int at = i % FUNCTION_MAX_ARGUMENTS;
        if (!evaluate(probe, expr->arguments.items[i], depth + 1, &in[at])) return false;
        types[at] = expr->arguments.items[i]->type;
        passed += is_junction && !in[at].is_null && in[at].integer;
        result->is_null |= in[at].is_null && !is_junction && expr->op != OP_IS_NULL;
    }
    if (result->is_null) return true;
    int order = expr->op >= OP_EQUAL && expr->op <= OP_GREATER_EQUAL
                    ? order_of(in[0], in[1], type_physical(types[0]))
                    : 0;
    switch (expr->op) {
    case OP_EQUAL: result->integer = order == 0; return true;
    case OP_NOT_EQUAL: result->integer = order != 0; return true;
    case OP_LESS: result->integer = order < 0; return true;
    case OP_LESS_EQUAL: result->integer = order <= 0; return true;
    case OP_GREATER: result->integer = order > 0; return true;
    case OP_GREATER_EQUAL: result->integer = order >= 0; return true;
    case OP_AND: result->integer = passed == expr->arguments.count; return true;
    case OP_OR: result->integer = passed > 0; return true;
    case OP_NOT: result->integer = !in[0].integer; return true;
    case OP_IS_NULL: result->integer = in[0].is_null; return true;
    case OP_FUNCTION: {
        Error error;
        FunctionCall call = {
            in, types, expr->type, probe->planner->attempt.arena, &error, probe->planner->context->interrupt};
        return expr->type.kind == TYPE_BOOLEAN && function_call(expr->function, &call, result);
    }
    default: return false;
    }
}

/* Each condition gets its share of the rows that passed those before it, so two ends of a range count as one.
 */
static void estimate_filters(Planner *planner, const Scope *scope, Binding *item) {
    bool has_failed[SAMPLE_SIZE] = {0};
    int left = sample_size(item->relation);
    for (int i = 0; i < item->conditions.count; i++) {
        Condition *condition = item->conditions.items[i];
        if (!access_filters(item, condition)) continue;
        planner_poll(planner);
        int before = left;
        bool is_known = true;
        for (int number = 0; is_known && number < sample_size(item->relation); number++) {
            Value value;
            if (has_failed[number]) continue;
            is_known = evaluate(&(Probe){planner, scope, item, number}, condition->expr, 0, &value);
            left -= has_failed[number] = is_known && (value.is_null || !value.integer);
        }
        condition->share = is_known && before ? at_least(left, 0.5) / before : 0.5;
        item->share *= condition->share;
    }
}

bool scope_estimate(Planner *planner, const Scope *scope) {
    bool has_large_table = false;
    for (int i = 0; i < scope->items.count; i++)
        has_large_table |= table_is_sampled(scope->items.items[i]->relation) &&
                           scope->items.items[i]->rows >= ROWS_WORTH_A_PLAN;
    for (int i = 0; has_large_table && i < scope->items.count; i++) {
        Binding *item = scope->items.items[i];
        if (!table_is_sampled(item->relation) || item->share) continue;
        item->share = 1;
        estimate_filters(planner, scope, item);
        for (int j = 0; j < item->keys.count; j++) {
            Key *key = &item->keys.items[j];
            key->values = estimate_values(item->relation, key->column);
            if (!access_filters(item, key->condition))
                key->condition->share =
                    fmin(key->condition->share ? key->condition->share : 1, 1 / key->values);
        }
    }
    return has_large_table;
}

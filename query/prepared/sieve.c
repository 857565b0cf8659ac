/* Makes a sieve of a condition, by trying it on each value that it can tell from the others. */
#include "query/sieve.h"

/* Expressions and shared views make graphs, so a search looks at no more than this many of their nodes. */
enum { SEARCH_BUDGET = 512 };

typedef struct Search {
    const Snapshot *snapshot;
    int budget;
    const Expr *subject; /* the one column that the condition at hand reads */
    Sieve found;
} Search;

/* The column of a table behind any views, unless an outer join may put a NULL in its place. */
static const Expr *stored_column(const Expr *expr) {
    while (expr->kind == EXPR_COLUMN && !expr->source->is_optional && expr->number >= 0) {
        const Source *source = expr->source;
        if (source->kind == SOURCE_TABLE) return expr;
        if (source->kind != SOURCE_QUERY || source->query->kind != QUERY_SELECT) break;
        expr = source->query->outputs.items[expr->number];
    }
    return NULL;
}

/* Whether it only compares one column with small constants. */
static bool is_simple(Search *search, const Expr *expr) {
    if (--search->budget < 0 || type_physical(expr->type) != PHYSICAL_I32) return false;
    if (expr->kind == EXPR_CONSTANT)
        return expr->value.is_null || (uint64_t)expr->value.integer < SIEVE_VALUES;
    if (expr->kind != EXPR_CALL) {
        /* Two readers of a shared view lead to one stored column, but not to one row. */
        const Expr *other = search->subject;
        search->subject = expr;
        return stored_column(expr) &&
               (!other || (other->source == expr->source && other->number == expr->number));
    }
    Op op = expr->op;
    bool is_known = op == OP_EQUAL || op == OP_NOT_EQUAL || op == OP_AND || op == OP_OR || op == OP_NOT ||
                    op == OP_IS_NULL;
    for (int i = 0; is_known && i < expr->arguments.count; i++)
        is_known = is_simple(search, expr->arguments.items[i]);
    return is_known;
}

static Value evaluate(const Expr *expr, Value subject) {
    if (expr->kind != EXPR_CALL) return expr->kind == EXPR_CONSTANT ? expr->value : subject;
    if (expr->op == OP_AND || expr->op == OP_OR) {
        Value all = {.integer = expr->op == OP_AND};
        for (int i = 0; i < expr->arguments.count; i++) {
            Value one = evaluate(expr->arguments.items[i], subject);
            if (!one.is_null && one.integer != all.integer) return one;
            all.is_null |= one.is_null;
        }
        return all;
    }
    Value a = evaluate(expr->arguments.items[0], subject);
    if (expr->op == OP_IS_NULL) return (Value){.integer = a.is_null};
    if (expr->op == OP_NOT) return (Value){.integer = !a.integer, .is_null = a.is_null};
    Value b = evaluate(expr->arguments.items[1], subject);
    return (Value){.integer = (a.integer == b.integer) == (expr->op == OP_EQUAL),
                   .is_null = a.is_null || b.is_null};
}

static bool passes(const Expr *condition, Value subject) {
    Value truth = evaluate(condition, subject);
    return !truth.is_null && truth.integer;
}

static bool search_query(Search *search, const Query *query);

static bool search_condition(Search *search, const Expr *condition) {
    if (condition->kind == EXPR_EXISTS) return search_query(search, condition->query);
    search->subject = NULL;
    if (!is_simple(search, condition) || !search->subject) {
        bool has_parts = condition->kind == EXPR_CALL && condition->op == OP_AND;
        for (int i = 0; has_parts && search->budget > 0 && i < condition->arguments.count; i++)
            if (search_condition(search, condition->arguments.items[i])) return true;
        return false;
    }
    const Expr *column = stored_column(search->subject);
    Sieve *sieve = &search->found;
    *sieve = (Sieve){true, passes(condition, (Value){.is_null = true}),
                     passes(condition, (Value){.integer = SIEVE_VALUES}), column->source->table->id,
                     column->number};
    int32_t rows = search->snapshot->tables[sieve->table_id]->rows.count;
    if (!rows || rows > SIEVE_MOST_ROWS) return false;
    for (int value = 0; value < SIEVE_VALUES; value++)
        sieve->passes[value / 64] |= (uint64_t)passes(condition, (Value){.integer = value}) << value % 64;
    return sieve_stops_all(sieve, search->snapshot);
}

static bool search_query(Search *search, const Query *query) {
    if (--search->budget < 0 || (query->kind == QUERY_AGGREGATE && !query->outputs.count)) return false;
    for (int i = 0; i < query->conditions.count; i++)
        if (search_condition(search, query->conditions.items[i])) return true;
    for (int i = 0; i < query->sources.count; i++) {
        const Source *source = query->sources.items[i];
        if (source->kind == SOURCE_QUERY && !source->is_optional && search_query(search, source->query))
            return true;
    }
    return false;
}

Sieve sieve_find(const Query *query, const Snapshot *snapshot) {
    Search search = {snapshot, SEARCH_BUDGET};
    return search_query(&search, query) ? search.found : (Sieve){0};
}

/* Decides whether a write may be stored while its query still runs. */
#include "engine/dml/private.h"

/* Expressions are graphs, so a walk over them needs a limit. */
enum { MOST_NODES = 2000, MOST_SOURCES = 32 };

/* Bit i stands for source i. */
typedef uint32_t SourceSet;

typedef struct Walk {
    const Query *query;
    int nodes_left;
} Walk;

/* Adds the sources that `expr` reads. False if it has a subquery, or is too large to tell. */
static bool list_sources(Walk *walk, const Expr *expr, SourceSet *sources) {
    if (expr->kind == EXPR_SCALAR || expr->kind == EXPR_EXISTS || --walk->nodes_left < 0) return false;
    for (int i = 0; expr->kind == EXPR_COLUMN && i < walk->query->sources.count; i++)
        if (walk->query->sources.items[i] == expr->source) *sources |= (SourceSet)1 << i;
    for (int i = 0; expr->kind == EXPR_CALL && i < expr->arguments.count; i++)
        if (!list_sources(walk, expr->arguments.items[i], sources)) return false;
    return true;
}

static bool are_plain(const Query *query, ExprList exprs) {
    Walk walk = {query, MOST_NODES};
    SourceSet sources = 0;
    for (int i = 0; i < exprs.count; i++)
        if (!list_sources(&walk, exprs.items[i], &sources)) return false;
    return true;
}

/* Whether one of the conditions equates the column with something that reads only `known` sources. */
static bool is_pinned(const Query *query, ExprList conditions, const Source *source, int column,
                      SourceSet known) {
    for (int i = 0; i < conditions.count; i++) {
        const Expr *condition = conditions.items[i];
        if (condition->kind != EXPR_CALL) continue;
        if (condition->op == OP_AND && is_pinned(query, condition->arguments, source, column, known))
            return true;
        for (int side = 0; condition->op == OP_EQUAL && side < 2; side++) {
            const Expr *near = condition->arguments.items[side];
            SourceSet far = 0;
            if (near->kind == EXPR_COLUMN && near->source == source && near->number == column &&
                list_sources(&(Walk){query, MOST_NODES}, condition->arguments.items[!side], &far) &&
                !(far & ~known))
                return true;
        }
    }
    return false;
}

static bool has_one_match(const Query *query, const Source *source, SourceSet known) {
    for (int i = 0; i < source->table->index_count; i++) {
        const Index *index = &source->table->indexes[i];
        bool is_found = index->is_unique;
        for (int k = 0; is_found && k < index->column_count; k++)
            is_found = is_pinned(query, query->conditions, source, index->columns[k], known);
        if (is_found) return true;
    }
    return false;
}

static bool changes_key(const BoundWrite *write) {
    const Table *table = write->target->table;
    for (int i = 0; i < table->index_count; i++)
        for (int k = 0; k < table->indexes[i].column_count; k++)
            if (write->is_changed[table->indexes[i].columns[k]]) return true;
    return false;
}

bool update_may_stream(const Bound *bound) {
    const Query *query = bound->query;
    const Table *target = bound->write.target->table;
    bool is_constant = target->origin == ORIGIN_BUILT_IN || target->origin == ORIGIN_DERIVED;
    if (query->kind != QUERY_SELECT || query->sources.count > MOST_SOURCES || bound->column_count ||
        is_constant || changes_key(&bound->write) || !are_plain(query, query->outputs) ||
        !are_plain(query, query->conditions))
        return false;
    SourceSet known = 0;
    for (int i = 0; i < query->sources.count; i++) {
        const Source *source = query->sources.items[i];
        if (source->kind != SOURCE_TABLE || source->is_optional || (source->table == target && known))
            return false;
        if (source->table == target) known = (SourceSet)1 << i;
    }
    for (int i = 0; i < query->sources.count; i++) {
        SourceSet self = (SourceSet)1 << i;
        if (!(known & self) && !has_one_match(query, query->sources.items[i], known)) return false;
        known |= self;
    }
    return true;
}

bool insert_may_stream(const Bound *bound) {
    return !bound->column_count && !bound->inputs.count && !bound->write.target->table->index_count;
}

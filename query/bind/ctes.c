/* WITH: named queries, which may be shared and may be recursive. */
#include "query/bind/clauses.h"

#include <string.h>

typedef enum CteState {
    CTE_UNBOUND,
    CTE_BINDING,
    CTE_RECURRING, /* its recursive term is being bound */
    CTE_BOUND,
} CteState;

typedef struct Cte {
    const AstCte *ast;
    Scope scope; /* of its query */
    CteState state;
    NamedQuery named;
    int use_count, recursion_count;
} Cte;

typedef struct CteList {
    Cte *items;
    int count;
    bool is_recursive;
    const Cte *innermost; /* of those being bound */
} CteList;

static void check_recursive_types(Binder *b, const Cte *cte, NamedQuery step, int position) {
    if (step.count != cte->named.count)
        binder_fail(b, position, STATE_SYNTAX_ERROR, "each UNION query must have the same number of columns");
    for (int i = 0; i < step.count; i++) {
        Type first = cte->named.query->types.items[i];
        Unifier unifier = {"UNION", first, true};
        unify_column(b, &unifier, step, i, position);
        if (type_equals(unifier.type, first)) continue;
        binder_hint(b, "Cast the output of the non-recursive term to the correct type.");
        binder_fail(b, position, STATE_DATATYPE_MISMATCH,
                    "recursive query \"%s\" column %d has type %s in non-recursive term but type %s overall",
                    cte->ast->name.text, i + 1, type_name(first), type_name(unifier.type));
    }
}

/* The last arm may refer to the whole. If it does not, this is a plain union. */
static NamedQuery bind_recursion(Binder *b, Cte *cte) {
    const AstQuery *ast = cte->ast->query;
    const Scope *scope = bind_with(b, &cte->scope, &ast->with);
    int last = ast->arms.count - 1;
    NamedQuery *arms = NEW_ARRAY(&b->scratch, NamedQuery, last + 1);
    for (int i = 0; i < last; i++) arms[i] = bind_subquery(b, scope, ast->arms.items[i]);
    NamedQuery pair[2] = {last == 1 ? arms[0] : combine_arms(b, ast, arms, last)};
    Query *query = make_query(b, QUERY_RECURSIVE);
    query->types = pair[0].query->types;
    query->is_distinct = !ast->is_all;
    cte->named = rename_columns(b, pair[0], cte->ast->columns, cte->ast->name.text);
    cte->named.query = query;
    cte->recursion_count = 0;
    cte->state = CTE_RECURRING;
    pair[1] = bind_subquery(b, scope, ast->arms.items[last]);
    if (!cte->recursion_count) return combine_arms(b, ast, pair, 2);
    int position = ast->arms.items[last]->position;
    check_recursive_types(b, cte, pair[1], position);
    for (int i = 0; i < 2; i++)
        APPEND(&b->attempt, query->arms,
               convert_columns(b, pair[i], query->types.items, cte->named.names, pair[i].count, position));
    finish_query(b, query);
    return cte->named;
}

static void bind_cte(Binder *b, Cte *cte) {
    CteList *list = cte->scope.ctes;
    const Cte *enclosing = list->innermost;
    const AstQuery *ast = cte->ast->query;
    bool may_recur =
        list->is_recursive && ast->kind == AST_UNION && !ast->order.count && !ast->limit && !ast->offset;
    cte->state = CTE_BINDING;
    list->innermost = cte;
    NamedQuery named = may_recur ? bind_recursion(b, cte) : bind_subquery(b, &cte->scope, ast);
    cte->named = rename_columns(b, named, cte->ast->columns, cte->ast->name.text);
    cte->named.query->name = attempt_string(&b->attempt, cte->ast->name.text);
    cte->named.query->is_materialized = cte->ast->materialize == AST_MATERIALIZED;
    cte->state = CTE_BOUND;
    list->innermost = enclosing;
}

const Scope *bind_with(Binder *b, const Scope *outer, const AstWith *with) {
    int count = with->ctes.count;
    if (!count) return outer;
    binder_limit(b, with->ctes.items[count - 1].name.position, count, BIND_MAX_ITEMS, "CTEs");
    Cte *ctes = NEW_ARRAY(&b->scratch, Cte, count);
    CteList *first_few = NEW_ARRAY(&b->scratch, CteList, count + 1);
    for (int i = 0; i <= count; i++) first_few[i] = (CteList){ctes, i, with->is_recursive};
    for (int i = 0; i < count; i++) {
        ctes[i].ast = &with->ctes.items[i];
        ctes[i].scope = (Scope){.parent = outer, .ctes = &first_few[with->is_recursive ? count : i]};
        AstName name = ctes[i].ast->name;
        if (ctes[i].ast->write)
            binder_fail(b, name.position, STATE_FEATURE_NOT_SUPPORTED,
                        "WITH clause containing a data-modifying statement must be at the top level");
        for (int j = 0; j < i; j++)
            if (!strcmp(ctes[j].ast->name.text, name.text))
                binder_fail(b, name.position, STATE_DUPLICATE_ALIAS,
                            "WITH query name \"%s\" specified more than once", name.text);
    }
    for (int i = 0; i < count; i++)
        if (ctes[i].state == CTE_UNBOUND) bind_cte(b, &ctes[i]);
    Scope *scope = NEW(&b->scratch, Scope);
    *scope = (Scope){.parent = outer, .ctes = &first_few[count]};
    return scope;
}

/* Some columns of one table: reading the table again is cheaper than keeping a copy, and keeps its indexes.
 */
static bool is_trivial(const Query *query) {
    if (query->kind != QUERY_SELECT || query->conditions.count || query->sources.count > 1) return false;
    if (query->sources.count && query->sources.items[0]->kind != SOURCE_TABLE) return false;
    for (int i = 0; i < query->outputs.count; i++)
        if (query->outputs.items[i]->kind > EXPR_COLUMN) return false;
    return true;
}

static Relation *use_cte(Binder *b, Cte *cte, AstPath path) {
    if (cte->state != CTE_UNBOUND && cte->state != CTE_BOUND && cte->scope.ctes->innermost != cte)
        binder_fail(b, path.position, STATE_FEATURE_NOT_SUPPORTED,
                    "mutual recursion between WITH items is not supported");
    if (cte->state == CTE_BINDING) {
        binder_hint(b, "Write it as: first rows UNION [ALL] further rows, without ORDER BY or LIMIT.");
        binder_fail(b, path.position, STATE_INVALID_RECURSION,
                    "recursive reference to query \"%s\" is not in its recursive term", path.name);
    }
    if (cte->state == CTE_RECURRING) {
        if (!is_trial(b) && cte->recursion_count++)
            binder_fail(b, path.position, STATE_INVALID_RECURSION,
                        "recursive reference to query \"%s\" must not appear more than once", path.name);
        Source *source = make_source(b, (Source){.kind = SOURCE_WORKING, .query = cte->named.query});
        return relation_of_source(b, source, path.name, cte->named.names);
    }
    if (cte->state == CTE_UNBOUND) bind_cte(b, cte);
    if (!is_trial(b) && cte->use_count++) {
        AstMaterialize wish = cte->ast->materialize;
        bool may_copy =
            wish == AST_NOT_MATERIALIZED || (wish == AST_MATERIALIZE_DEFAULT && is_trivial(cte->named.query));
        if (may_copy && !query_is_volatile(cte->named.query)) {
            b->expansion_depth++;
            bind_cte(b, cte);
            b->expansion_depth--;
        } else {
            cte->named.query->is_materialized = true;
        }
    }
    return relation_of_query(b, cte->named, path.name);
}

Relation *cte_relation(Binder *b, const Scope *scope, AstPath path) {
    Suggestion suggestion = {.name.wanted = path.name};
    for (const Scope *at = scope; at; at = at->parent)
        for (int i = 0; at->ctes && i < at->ctes->count; i++)
            if (!strcmp(at->ctes->items[i].ast->name.text, path.name))
                return use_cte(b, &at->ctes->items[i], path);
    if (!scope || binder_find(b, CATALOG_TABLE, path)) return NULL;
    for (const Scope *at = scope; at; at = at->parent)
        for (int i = 0; at->ctes && i < at->ctes->count; i++)
            suggestion_add(&suggestion, NULL, at->ctes->items[i].ast->name.text);
    suggestion_hint(b, &suggestion);
    return NULL;
}

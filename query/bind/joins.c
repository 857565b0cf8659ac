/* Joins. The logical form has only a list of sources, each inner or optional, so the side of an outer join
 * that may be missing becomes one source, and a full join becomes a union. */
#include "query/bind/clauses.h"

/* Every column that can still be named, each once. */
static AttributeList reachable_columns(Binder *b, const Relation *relation) {
    AttributeList all = {0};
    for (int i = 0; i < relation->ranges.count; i++) {
        AttributeList columns = relation->ranges.items[i]->columns;
        for (int j = 0; j < columns.count; j++) APPEND(&b->scratch, all, columns.items[j]);
    }
    for (int i = 0; i < relation->columns.count; i++)
        if (!relation->columns.items[i]->range) APPEND(&b->scratch, all, relation->columns.items[i]);
    return all;
}

static void add_outputs(Binder *b, Query *query, AttributeList columns) {
    for (int i = 0; i < columns.count; i++)
        APPEND(&b->attempt, query->outputs, attribute_value(b, columns.items[i]));
}

/* Makes `columns` stand for those of `source`, from `first` on. */
static void repoint(AttributeList columns, Source *source, int first) {
    for (int i = 0; i < columns.count; i++) {
        columns.items[i]->expr = NULL;
        columns.items[i]->source = source;
        columns.items[i]->number = first + i;
    }
}

static Source *read_query(Binder *b, Query *query, AttributeList columns) {
    Source *source = make_source(b, (Source){.kind = SOURCE_QUERY, .query = query});
    repoint(columns, source, 0);
    return source;
}

static void set_only_source(Binder *b, Relation *relation, Source *source) {
    relation->conditions = (ExprList){0};
    relation->sources.count = 0;
    if (source) APPEND(&b->attempt, relation->sources, source);
}

static Query *enclose(Binder *b, const Relation *relation, AttributeList columns) {
    Query *query = relation_query(b, relation);
    add_outputs(b, query, columns);
    return finish_query(b, query);
}

static Source *make_optional(Binder *b, Relation *relation) {
    if (relation->sources.count > 1 || relation->conditions.count) {
        AttributeList columns = reachable_columns(b, relation);
        set_only_source(b, relation, read_query(b, enclose(b, relation, columns), columns));
    }
    relation->sources.items[0]->is_optional = true;
    return relation->sources.items[0];
}

typedef struct Join {
    const AstFrom *ast;
    Scope scope;                         /* of ON */
    AttributeList left_keys, right_keys; /* of USING */
} Join;

static bool has_column(AttributeList columns, const Attribute *column) {
    for (int i = 0; i < columns.count; i++)
        if (columns.items[i] == column) return true;
    return false;
}

static Attribute *using_column(Binder *b, const Relation *side, AstName name, const char *which) {
    Attribute *column = attribute_find(b, side->columns, name.text, name.position);
    if (column) return column;
    binder_fail(b, name.position, STATE_UNDEFINED_COLUMN,
                "column \"%s\" specified in USING clause does not exist in %s table", name.text, which);
}

static void add_key(Binder *b, Join *join, const Relation *left, const Relation *right, AstName name) {
    Attribute *column = using_column(b, left, name, "left");
    if (has_column(join->left_keys, column))
        binder_fail(b, name.position, STATE_DUPLICATE_COLUMN,
                    "column name \"%s\" appears more than once in USING clause", name.text);
    APPEND(&b->scratch, join->left_keys, column);
    APPEND(&b->scratch, join->right_keys, using_column(b, right, name, "right"));
    binder_limit(b, name.position, join->left_keys.count, BIND_MAX_ITEMS, "join keys");
}

static void find_keys(Binder *b, Join *join, const Relation *left, const Relation *right) {
    const AstFrom *ast = join->ast;
    for (int i = 0; i < ast->using.count; i++) add_key(b, join, left, right, ast->using.items[i]);
    for (int i = 0; ast->is_natural && i < left->columns.count; i++) {
        AstName name = {left->columns.items[i]->name, ast->position};
        if (attribute_find(b, right->columns, name.text, name.position)) add_key(b, join, left, right, name);
    }
}

static void bind_join_conditions(Binder *b, const Join *join, ExprList *conditions) {
    bind_filter(b, &join->scope, join->ast->on, "JOIN/ON", conditions);
    for (int i = 0; i < join->left_keys.count; i++) {
        Expr *left = attribute_value(b, join->left_keys.items[i]);
        Expr *right = attribute_value(b, join->right_keys.items[i]);
        APPEND(&b->attempt, *conditions, apply_operator(b, AST_EQUAL, left, right, join->ast->position));
    }
}

/* Each pair of keys becomes one column, and those come first. */
static void merge_keys(Binder *b, const Join *join, Relation *relation) {
    AttributeList columns = {0};
    for (int i = 0; i < join->left_keys.count; i++) {
        Expr *pair[] = {attribute_value(b, join->left_keys.items[i]),
                        attribute_value(b, join->right_keys.items[i])};
        Attribute *merged = NEW(&b->scratch, Attribute);
        merged->name = join->left_keys.items[i]->name;
        merged->type = cast_together(b, pair, 2, "JOIN/USING", join->ast->position);
        merged->expr = join->ast->join == AST_JOIN_FULL ? make_binary(b, OP_COALESCE, pair[0], pair[1])
                                                        : pair[join->ast->join == AST_JOIN_RIGHT];
        APPEND(&b->scratch, columns, merged);
    }
    for (int i = 0; i < relation->columns.count; i++) {
        Attribute *column = relation->columns.items[i];
        if (!has_column(join->left_keys, column) && !has_column(join->right_keys, column))
            APPEND(&b->scratch, columns, column);
    }
    relation->columns = columns;
}

/* The left join, and then the right rows that have no partner. */
static void join_fully(Binder *b, const Join *join, Relation *left, Relation *right) {
    AttributeList left_columns = reachable_columns(b, left), right_columns = reachable_columns(b, right);
    Query *left_rows = enclose(b, left, left_columns), *right_rows = enclose(b, right, right_columns);
    left_rows->is_materialized = right_rows->is_materialized = true;
    set_only_source(b, left, NULL);
    set_only_source(b, right, NULL);
    relation_append(b, left, right, join->ast->position);

    Query *paired = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, paired->sources, read_query(b, left_rows, left_columns));
    APPEND(&b->attempt, paired->sources, read_query(b, right_rows, right_columns));
    paired->sources.items[1]->is_optional = true;
    bind_join_conditions(b, join, &paired->sources.items[1]->on);
    add_outputs(b, paired, left_columns);
    add_outputs(b, paired, right_columns);

    Query *single = make_query(b, QUERY_SELECT), *partners = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, single->sources, read_query(b, right_rows, right_columns));
    APPEND(&b->attempt, partners->sources, read_query(b, left_rows, left_columns));
    b->expansion_depth++;
    bind_join_conditions(b, join, &partners->conditions);
    b->expansion_depth--;
    Expr *has_partner = make_subquery(b, EXPR_EXISTS, finish_query(b, partners));
    APPEND(&b->attempt, single->conditions, make_unary(b, OP_NOT, has_partner));
    for (int i = 0; i < left_columns.count; i++)
        APPEND(&b->attempt, single->outputs, make_null(b, left_columns.items[i]->type));
    add_outputs(b, single, right_columns);

    Query *both = make_query(b, QUERY_UNION);
    APPEND(&b->attempt, both->arms, finish_query(b, paired));
    APPEND(&b->attempt, both->arms, finish_query(b, single));
    set_only_source(b, left, read_query(b, finish_query(b, both), left_columns));
    repoint(right_columns, left->sources.items[0], left_columns.count);
}

Relation *bind_join(Binder *b, const Scope *outer, const Scope *lateral, const AstFrom *ast) {
    Relation *left = bind_from_item(b, outer, lateral, ast->left);
    bool keeps_right = ast->join == AST_JOIN_RIGHT || ast->join == AST_JOIN_FULL;
    Scope beside = {.parent = lateral, .relation = keeps_right ? NULL : left};
    Relation *right = bind_from_item(b, outer, &beside, ast->right);
    Join join = {ast, {.parent = outer, .relation = left}};
    find_keys(b, &join, left, right);
    if (ast->join == AST_JOIN_FULL) {
        join_fully(b, &join, left, right);
    } else {
        Source *optional = ast->join == AST_JOIN_LEFT    ? make_optional(b, right)
                           : ast->join == AST_JOIN_RIGHT ? make_optional(b, left)
                                                         : NULL;
        if (keeps_right) set_only_source(b, left, NULL);
        relation_append(b, left, right, ast->right->position);
        if (keeps_right) APPEND(&b->attempt, left->sources, optional);
        bind_join_conditions(b, &join, optional ? &optional->on : &left->conditions);
    }
    if (join.left_keys.count) merge_keys(b, &join, left);
    return left;
}

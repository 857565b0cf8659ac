/* The items of a FROM clause: tables, views, CTEs, subqueries and functions, under their aliases. */
#include "query/bind/clauses.h"

#include <string.h>

Relation *relation_of_source(Binder *b, Source *source, const char *name, const char *const *names) {
    bool is_series = source->kind == SOURCE_SERIES;
    Range *range = range_new(b, name, is_series ? 1 : source->query->types.count);
    for (int i = 0; i < range->columns.count; i++) {
        Attribute *column = range->columns.items[i];
        column->name = names[i];
        column->type = is_series ? source->start->type : source->query->types.items[i];
        column->source = source;
    }
    if (name) source->name = attempt_string(&b->attempt, name);
    return relation_of_range(b, range, source);
}

Relation *relation_of_query(Binder *b, NamedQuery named, const char *name) {
    Source *source = make_source(b, (Source){.kind = SOURCE_QUERY, .query = named.query});
    return relation_of_source(b, source, name, named.names);
}

Query *relation_query(Binder *b, const Relation *relation) {
    Query *query = make_query(b, QUERY_SELECT);
    query->sources.items = relation->sources.items;
    query->sources.count = relation->sources.count;
    query->conditions = relation->conditions;
    return query;
}

static void check_alias_count(Binder *b, AstNameList names, int count, const char *owner) {
    if (names.count > count)
        binder_fail(b, names.items[count].position, STATE_INVALID_COLUMN_REFERENCE,
                    "\"%s\" has %d column%s available but %d specified", owner, count, count == 1 ? "" : "s",
                    names.count);
}

NamedQuery rename_columns(Binder *b, NamedQuery named, AstNameList names, const char *owner) {
    check_alias_count(b, names, named.count, owner);
    for (int i = 0; i < names.count; i++) named.names[i] = names.items[i].text;
    return named;
}

static Query *bind_moment(Binder *b, const AstExpr *ast) {
    if (b->body->arguments)
        binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                    "AS OF is not supported in a SQL function");
    int input_count = b->bound->inputs.count;
    Query *query = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, query->outputs,
           cast_argument(b, bind_expr(b, NULL, ast), TYPE(BIGINT), "AS OF", ast->position));
    if (b->bound->inputs.count != input_count)
        binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                    "the moment of AS OF must come from ordinary tables");
    return finish_query(b, query);
}

void read_as_input(Binder *b, Source *source, BoundInput input, int position) {
    source->kind = SOURCE_INPUT;
    for (source->input = 0; source->input < b->bound->inputs.count; source->input++) {
        BoundInput known = b->bound->inputs.items[source->input];
        if (input.table && known.table == input.table && !known.as_of && !input.as_of) return;
    }
    APPEND(&b->attempt, b->bound->inputs, input);
    binder_limit(b, position, b->bound->inputs.count, BIND_MAX_SOURCES, "catalog tables and uses of AS OF");
}

static bool is_copied(const Binder *b, const CatalogTable *table) {
    for (int i = 0; b->request->given && i < b->request->given->copied.count; i++)
        if (b->request->given->copied.items[i] == table) return true;
    return false;
}

static const CatalogTable *find_part(Binder *b, AstPath path) {
    const BindGiven *given = path.schema || b->body->caller ? NULL : b->request->given;
    for (int i = 0; given && i < given->named.count; i++) {
        const CatalogTable *part = given->named.items[i];
        if (strcmp(part->object.name, path.name) != 0) continue;
        if (!part->table->column_count)
            binder_fail(b, path.position, STATE_FEATURE_NOT_SUPPORTED,
                        "WITH query \"%s\" does not have a RETURNING clause", path.name);
        return part;
    }
    return NULL;
}

static Relation *table_relation(Binder *b, const CatalogTable *table, const AstFrom *ast) {
    Source *source =
        make_source(b, (Source){.kind = SOURCE_TABLE, .table = table->table, .name = table->object.name});
    if (ast->as_of || !table->table->store || is_copied(b, table))
        read_as_input(b, source, (BoundInput){table, ast->as_of ? bind_moment(b, ast->as_of) : NULL},
                      ast->position);
    return relation_of_range(b, range_of_table(b, table, source), source);
}

static Relation *named_relation(Binder *b, const Scope *outer, const AstFrom *ast) {
    Relation *relation = ast->path.schema ? NULL : cte_relation(b, outer, ast->path);
    const CatalogTable *part = relation ? NULL : find_part(b, ast->path);
    if (part && !ast->as_of) return table_relation(b, part, ast);
    const CatalogObject *object = relation ? NULL : binder_find(b, CATALOG_TABLE, ast->path);
    if (!relation && !object) binder_missing(b, CATALOG_TABLE, ast->path);
    if (object) binder_use(b, object, AST_MAY_SELECT, ast->position);
    b->reads_pg_catalog |= object && !strcmp(object->schema, "pg_catalog");
    const CatalogTable *table = object && object->kind == CATALOG_TABLE ? (const CatalogTable *)object : NULL;
    if (ast->as_of && !(table && table->table->store))
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE,
                    "AS OF needs a stored table, and \"%s\" is not one", ast->path.name);
    if (table) return table_relation(b, table, ast);
    if (relation) return relation;
    relation = relation_of_query(b, expand_view(b, (const CatalogView *)object, ast->position), object->name);
    relation->ranges.items[0]->schema = object->schema;
    return relation;
}

/* An alias hides all the names inside a join. */
static void merge_ranges(Binder *b, Relation *relation) {
    Range *range = range_new(b, NULL, relation->columns.count);
    for (int i = 0; i < range->columns.count; i++) {
        *range->columns.items[i] = *relation->columns.items[i];
        range->columns.items[i]->range = range;
    }
    relation->ranges.items[0] = range;
    relation->ranges.count = 1;
    relation->columns = range->columns;
}

static void apply_alias(Binder *b, Relation *relation, const AstFrom *ast) {
    if (ast->kind == AST_FROM_JOIN) merge_ranges(b, relation);
    Range *range = relation->ranges.items[0];
    range->schema = NULL;
    range->name = ast->alias.text;
    check_alias_count(b, ast->column_aliases, range->columns.count, range->name);
    for (int i = 0; i < ast->column_aliases.count; i++)
        range->columns.items[i]->name = ast->column_aliases.items[i].text;
}

Relation *bind_from_item(Binder *b, const Scope *outer, const Scope *lateral, const AstFrom *ast) {
    Relation *relation = NULL;
    binder_descend(b, ast->position);
    switch (ast->kind) {
    case AST_FROM_TABLE: relation = named_relation(b, outer, ast); break;
    case AST_FROM_FUNCTION: relation = bind_call_relation(b, lateral, ast); break;
    case AST_FROM_JOIN: relation = bind_join(b, outer, lateral, ast); break;
    case AST_FROM_QUERY:
        relation = relation_of_query(b, bind_subquery(b, ast->is_lateral ? lateral : outer, ast->query),
                                     ast->alias.text);
        break;
    }
    if (ast->alias.text) apply_alias(b, relation, ast);
    binder_ascend(b);
    return relation;
}

static bool names_clash(const Range *a, const Range *b) {
    return a->name && b->name && !strcmp(a->name, b->name) &&
           (!a->schema || !b->schema || !strcmp(a->schema, b->schema));
}

void relation_append(Binder *b, Relation *left, const Relation *right, int position) {
    binder_limit(b, position, left->ranges.count + right->ranges.count, BIND_MAX_SOURCES, "tables in FROM");
    binder_limit(b, position, left->sources.count + right->sources.count, BIND_MAX_SOURCES, "tables in FROM");
    for (int i = 0; i < right->ranges.count; i++) {
        Range *range = right->ranges.items[i];
        for (int j = 0; j < left->ranges.count; j++)
            if (names_clash(left->ranges.items[j], range))
                binder_fail(b, position, STATE_DUPLICATE_ALIAS, "table name \"%s\" specified more than once",
                            range->name);
        APPEND(&b->scratch, left->ranges, range);
    }
    for (int i = 0; i < right->sources.count; i++)
        APPEND(&b->attempt, left->sources, right->sources.items[i]);
    for (int i = 0; i < right->conditions.count; i++)
        APPEND(&b->attempt, left->conditions, right->conditions.items[i]);
    int count = left->columns.count + right->columns.count;
    binder_limit(b, position, count, 8 * BIND_MAX_COLUMNS, "columns in FROM");
    AttributeList columns = {NEW_ARRAY(&b->scratch, Attribute *, count), 0};
    for (int i = 0; i < left->columns.count; i++) columns.items[columns.count++] = left->columns.items[i];
    for (int i = 0; i < right->columns.count; i++) columns.items[columns.count++] = right->columns.items[i];
    left->columns = columns;
}

Relation *bind_from(Binder *b, const Scope *outer, Relation *first, AstFromList list) {
    Relation *relation = first;
    for (int i = 0; i < list.count; i++) {
        Scope lateral = {.parent = outer, .relation = relation};
        Relation *item = bind_from_item(b, outer, &lateral, list.items[i]);
        if (relation)
            relation_append(b, relation, item, list.items[i]->position);
        else
            relation = item;
    }
    return relation ? relation : NEW(&b->scratch, Relation);
}

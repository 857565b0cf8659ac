/* Keeps a change to one object from altering what another's text means. */
#include "engine/ddl/private.h"
#include "query/bind/upsert.h"

#include <string.h>

/* Writing a bound graph out. Columns go by their names, and the outputs of a subquery only where they are
 * read, so that columns which nothing uses make no difference. */

typedef struct Visit {
    const void *node;
    int number;
} Visit;

typedef struct Serializer {
    Attempt attempt;
    const BindRequest *request;
    bool is_bound;
    Meaning meaning;
    const Table *renamed,
        *named;    /* the columns of the first, if there is one, go by the names in the second */
    Visit *visits; /* an open hash table */
    int visit_count, visit_capacity;
} Serializer;

static void add(Serializer *serializer, uint64_t word) {
    APPEND(&serializer->attempt, serializer->meaning.words, word);
}

static void add_bytes(Serializer *serializer, const char *bytes, size_t length) {
    add(serializer, length);
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
        add(serializer, word);
    }
}

static void add_name(Serializer *serializer, const char *name) {
    add_bytes(serializer, name, name ? strlen(name) : 0);
}

static void add_column_name(Serializer *serializer, const Table *table, int column) {
    add_name(serializer, (table == serializer->renamed ? serializer->named : table)->columns[column].name);
}

static Visit *find_visit(const Serializer *serializer, const void *node) {
    for (uint64_t slot = hash_fold(0, (uintptr_t)node);; slot++) {
        Visit *visit = &serializer->visits[slot & ((uint64_t)serializer->visit_capacity - 1)];
        if (!visit->node || visit->node == node) return visit;
    }
}

/* Adds the node's number, and tells whether the node is yet to be written. */
static bool is_first_visit(Serializer *serializer, const void *node) {
    if (2 * serializer->visit_count >= serializer->visit_capacity) {
        Serializer old = *serializer;
        serializer->visit_capacity = old.visit_capacity ? 4 * old.visit_capacity : 64;
        serializer->visits = NEW_ARRAY(&serializer->attempt, Visit, serializer->visit_capacity);
        for (int i = 0; i < old.visit_capacity; i++)
            if (old.visits[i].node) *find_visit(serializer, old.visits[i].node) = old.visits[i];
    }
    Visit *visit = find_visit(serializer, node);
    bool is_first = node && !visit->node;
    if (is_first) *visit = (Visit){node, ++serializer->visit_count};
    add(serializer, (uint64_t)visit->number);
    return is_first;
}

static void add_expr(Serializer *serializer, const Expr *expr);
static void add_query(Serializer *serializer, const Query *query);

static void add_exprs(Serializer *serializer, ExprList exprs) {
    add(serializer, (uint64_t)exprs.count);
    for (int i = 0; i < exprs.count; i++) add_expr(serializer, exprs.items[i]);
}

static void add_order(Serializer *serializer, OrderingList order) {
    for (int i = 0; i < order.count; i++) add_expr(serializer, order.items[i].expr);
}

static void add_aggregate(Serializer *serializer, const Aggregate *aggregate) {
    add(serializer, aggregate->kind);
    add_expr(serializer, aggregate->argument);
    add_expr(serializer, aggregate->second);
    add_expr(serializer, aggregate->filter);
    add_order(serializer, aggregate->order);
}

static void add_output(Serializer *serializer, const Query *query, int number) {
    if (query->kind == QUERY_UNION) {
        for (int i = 0; i < query->arms.count; i++) add_output(serializer, query->arms.items[i], number);
    } else if (query->kind == QUERY_SELECT || query->kind == QUERY_SORT) {
        add_expr(serializer, query->outputs.items[number]);
    } else {
        add(serializer, (uint64_t)number);
    }
}

static void add_source(Serializer *serializer, const Source *source) {
    if (!is_first_visit(serializer, source)) return;
    add_name(serializer, source->table ? source->table->name : NULL);
    add_query(serializer, source->query);
    add_expr(serializer, source->start);
    add_expr(serializer, source->stop);
    add_expr(serializer, source->step);
    add_exprs(serializer, source->on);
}

static void add_query(Serializer *serializer, const Query *query) {
    if (!is_first_visit(serializer, query)) return;
    add(serializer, query->kind);
    for (int i = 0; i < query->sources.count; i++) add_source(serializer, query->sources.items[i]);
    add_exprs(serializer, query->conditions);
    if (query->kind != QUERY_SELECT && query->kind != QUERY_SORT) add_exprs(serializer, query->outputs);
    for (int i = 0; i < query->aggregates.count; i++) add_aggregate(serializer, &query->aggregates.items[i]);
    for (int i = 0; i < query->windows.count; i++) {
        const Window *window = &query->windows.items[i];
        add_aggregate(serializer, &window->call);
        add_expr(serializer, window->fallback);
        add_exprs(serializer, window->partition);
        add_order(serializer, window->order);
    }
    add_order(serializer, query->order);
    add_expr(serializer, query->limit);
    add_expr(serializer, query->offset);
    for (int i = 0; i < query->arms.count; i++) {
        add_query(serializer, query->arms.items[i]);
        for (int k = 0; query->kind == QUERY_RECURSIVE && k < query->types.count; k++)
            add_output(serializer, query->arms.items[i], k);
    }
}

static void add_column(Serializer *serializer, const Source *source, int number) {
    add_source(serializer, source);
    if (source->table && number >= 0)
        add_column_name(serializer, source->table, number);
    else if (source->kind == SOURCE_QUERY)
        add_output(serializer, source->query, number);
    else
        add(serializer, (uint64_t)number);
}

static void add_expr(Serializer *serializer, const Expr *expr) {
    if (!is_first_visit(serializer, expr)) return;
    add(serializer, (uint64_t)expr->kind << 8 | expr->type.kind);
    switch (expr->kind) {
    case EXPR_CONSTANT:
        add(serializer, expr->value.is_null);
        if (expr->value.is_null) break;
        if (type_physical(expr->type) == PHYSICAL_TEXT)
            add_bytes(serializer, text_bytes(expr->value.text), (size_t)text_length(expr->value.text));
        else
            add(serializer, (uint64_t)expr->value.integer);
        break;
    case EXPR_PARAMETER: add(serializer, (uint64_t)expr->number); break;
    case EXPR_COLUMN: add_column(serializer, expr->source, expr->number); break;
    case EXPR_CALL:
        add(serializer, expr->op);
        add_name(serializer, expr->function ? expr->function->name : NULL);
        add_exprs(serializer, expr->arguments);
        break;
    default:
        add_query(serializer, expr->query);
        if (expr->kind == EXPR_SCALAR) add_output(serializer, expr->query, 0);
    }
}

static void add_write(Serializer *serializer, const Bound *bound) {
    const BoundWrite *write = &bound->write;
    const Table *table = write->target->table;
    ExprList outputs = bound->query->outputs;
    for (int i = 0; i < table->column_count; i++) {
        const Expr *value = write->values[i] < 0 ? NULL : outputs.items[write->values[i]];
        if (!value || (value->kind == EXPR_CONSTANT && value->value.is_null)) continue;
        add_column_name(serializer, table, i);
        add_expr(serializer, value);
    }
    for (int i = 0; i < write->checks.count; i++)
        add_expr(serializer, outputs.items[write->checks.items[i].output]);
    for (int i = write->row_output; i >= 0 && i < outputs.count && i <= write->row_output + UPSERT_UPDATES;
         i++)
        add_expr(serializer, outputs.items[i]);
}

static bool add_bound(Serializer *serializer, const Bound *bound) {
    if (!bound) return false;
    add_query(serializer, bound->query);
    if (bound->write.target)
        add_write(serializer, bound);
    else
        for (int i = 0; i < bound->query->types.count; i++) add_output(serializer, bound->query, i);
    for (int i = 0; !bound->write.target && i < bound->column_count; i++)
        add_name(serializer, bound->column_names[i]);
    for (int i = 0; i < bound->inputs.count; i++) {
        const Query *moment = bound->inputs.items[i].as_of;
        if (moment) add_output(serializer, moment, 0);
    }
    for (int i = 0; i < bound->dependencies.count; i++)
        add(serializer, (uint64_t)object_of(bound->dependencies.items[i])->order);
    return true;
}

/* Binding, with a table that has columns and no rules standing in for one relation */

typedef struct Overlay {
    CatalogReader reader;
    const Object *real;
    Object *stand_in;
} Overlay;

static const CatalogObject *overlay_find(void *user, SearchPath path, CatalogKind kind, const char *schema,
                                         const char *name) {
    const Overlay *overlay = user;
    const CatalogObject *found = overlay->reader.find(overlay->reader.user, path, kind, schema, name);
    return found && object_of(found) == overlay->real ? &overlay->stand_in->named : found;
}

static const char *overlay_first_schema(void *user, SearchPath path) {
    const Overlay *overlay = user;
    return overlay->reader.first_schema(overlay->reader.user, path);
}

static void overlay_each(void *user, void (*visit)(void *context, const CatalogObject *), void *context) {
    const Overlay *overlay = user;
    overlay->reader.each(overlay->reader.user, visit, context);
}

static bool overlay_has_schema(void *user, const char *schema) {
    const Overlay *overlay = user;
    return overlay->reader.has_schema(overlay->reader.user, schema);
}

static Object *stand_in_for(const Attempt *attempt, const Object *real, const Table *shape) {
    Object *object = NEW(attempt, Object);
    Table *table = NEW(attempt, Table);
    *table = *shape;
    table->store = real->kind == OBJECT_TABLE ? real->table.table->store : NULL;
    object->table =
        (CatalogTable){real->named, table, NEW_ARRAY(attempt, CatalogColumn, shape->column_count + 1)};
    object->named.kind = CATALOG_TABLE;
    object->order = real->order;
    return object;
}

static bool add_definition(Serializer *serializer, const BindRequest *request, const Object *object,
                           Error *error) {
    if (object->kind == OBJECT_SYSTEM) {
        const AstSystem *system = object->system.definition;
        AstStatementKind kind = system->body->kind;
        add(serializer, kind);
        return (!system->when.expr ||
                add_bound(serializer, bind_expressions(request, &system->when.expr, 1, NULL, error))) &&
               (kind == AST_TRUNCATE || kind == AST_RUN_SCHEDULE ||
                add_bound(serializer, bind_statement(request, system->body, error)));
    }
    if (object->kind != OBJECT_TABLE)
        return add_bound(serializer, bind_definition(request, &object->named, error));
    for (int i = -1; i < object->table.table->column_count; i++) {
        bool has_rule =
            i < 0 || object->table.columns[i].default_value.expr || object->table.columns[i].generated.expr;
        if (has_rule && !add_bound(serializer, bind_table_rules(request, &object->table, i, error)))
            return false;
    }
    return true;
}

/* The graph is far larger than its words, and is dropped at once. */
static void serialize(Attempt *attempt) {
    Serializer *serializer = (Serializer *)attempt;
    serializer->is_bound =
        add_definition(serializer, serializer->request, serializer->meaning.object, attempt->error);
}

/* The graph is far larger than its words, and is dropped at once. This is an attempt of its own, so that a
 * failure does not jump past the graph's arena. */
static bool try_definition(Serializer *serializer, BindRequest *request) {
    Arena graph;
    arena_init(request->arena = &graph, serializer->attempt.arena->memory);
    serializer->request = request;
    bool ok = attempt_run(&serializer->attempt, serialize) && serializer->is_bound;
    arena_fini(&graph);
    request->arena = NULL;
    return ok;
}

/* With the catalog as it is, but that the relation `real`, which may be NULL, has the columns of `shape`. */
static Meaning meaning_of(Ddl *ddl, const Object *object, const Object *real, const Table *shape) {
    ddl_require(ddl, session_may_go_on(ddl->session));
    Overlay overlay = {.real = real, .stand_in = real ? stand_in_for(&ddl->attempt, real, shape) : NULL};
    CatalogReader reader = {&overlay, overlay_find, overlay_first_schema, overlay_each, overlay_has_schema};
    BindRequest request =
        bind_request(ddl->session, &overlay.reader, &ddl->arena, object->named.owner, object->source);
    request.catalog = &reader;
    request.path = search_path_within(request.path, &object->named);
    Serializer serializer = {{&ddl->arena, ddl->error}, .meaning = {object}};
    if (real && real->kind == OBJECT_TABLE && shape->column_count == real->table.table->column_count) {
        serializer.renamed = overlay.stand_in->table.table;
        serializer.named = real->table.table;
    }
    if (try_definition(&serializer, &request)) return serializer.meaning;
    ddl_require(ddl, ddl->error->state != STATE_OUT_OF_MEMORY);
    return (Meaning){object};
}

static bool meanings_equal(Meaning a, Meaning b) {
    return a.words.count && a.words.count == b.words.count &&
           memcmp(a.words.items, b.words.items, sizeof *a.words.items * (size_t)a.words.count) == 0;
}

/* Keeping meanings */

/* As in PostgreSQL, the body of a procedural routine finds its names when it runs. */
static ObjectList definitions_naming(Ddl *ddl, const char *name) {
    ObjectList found = {0};
    for (CatalogCursor cursor = {0}; ddl_wants_checks(ddl) && catalog_next(ddl->catalog, &cursor);) {
        const Object *object = cursor.object;
        bool is_procedural = object->kind == OBJECT_ROUTINE && object->routine.kind >= ROUTINE_PROCEDURAL;
        if (!is_procedural && object->kind != OBJECT_ENUM && definition_has_name(object, name))
            APPEND(&ddl->attempt, found, object);
    }
    objects_sort(found);
    return found;
}

static void require_same(Ddl *ddl, Meaning before, Meaning after) {
    const char *kind = object_kind_name(before.object), *name = before.object->named.name;
    if (meanings_equal(before, after)) return;
    if (!after.words.count) {
        Error cause = *ddl->error;
        DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "the change would break %s \"%s\": %s", kind,
                 name, cause.message);
    }
    error_set(ddl->error, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
              "the change would alter the meaning of %s \"%s\"", kind, name);
    error_hint(ddl->error,
               "Qualify its columns and cast its arguments, or drop it and make it again afterwards.");
    ddl_stop(ddl, -1);
}

MeaningList meanings_note(Ddl *ddl, ObjectKind kind, const char *name) {
    MeaningList meanings = {0};
    /* A function can be built in, or be one of several. Anything else can only hide what a search path would
     * find later. */
    bool concerns_all = kind == OBJECT_ROUTINE || strncmp(name, "pg_", strlen("pg_")) == 0;
    if (ddl->statement->is_temporary ||
        !(concerns_all || ddl->session->database->definitions.has_search_paths))
        return meanings;
    ObjectList objects = definitions_naming(ddl, name);
    for (int i = 0; i < objects.count; i++) {
        if (!concerns_all && !objects.items[i]->named.search_path) continue;
        Meaning meaning = meaning_of(ddl, objects.items[i], NULL, NULL);
        if (meaning.words.count) APPEND(&ddl->attempt, meanings, meaning);
    }
    return meanings;
}

void meanings_require(Ddl *ddl, MeaningList meanings) {
    for (int i = 0; i < meanings.count; i++) {
        const Object *object = catalog_current(ddl->catalog, meanings.items[i].object);
        if (object) require_same(ddl, meanings.items[i], meaning_of(ddl, object, NULL, NULL));
    }
}

/* Such a function takes its columns from the table again when a save is loaded. */
static void require_other_result(Ddl *ddl, const Object *object, const Object *relation) {
    if (object->kind != OBJECT_ROUTINE || object->routine.kind != ROUTINE_TABLE) return;
    const AstType *result = &object->declaration->result;
    if (result->kind != AST_TYPE_NAMED ||
        catalog_search(ddl->catalog, (SearchPath){object->named.search_path}, OBJECT_TABLE,
                       result->path.schema, result->path.name) != relation)
        return;
    error_set(ddl->error, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
              "the change would alter what function \"%s\" returns", object->named.name);
    error_hint(ddl->error, "Declare it with RETURNS TABLE (...), or drop it and make it again afterwards.");
    ddl_stop(ddl, -1);
}

void meanings_keep(Ddl *ddl, const Object *relation, const Table *before, const Table *after) {
    ObjectList objects = definitions_naming(ddl, relation->named.name), changed = {0};
    for (int i = 0; i < objects.count; i++) {
        const Object *object = catalog_current(ddl->catalog, objects.items[i]);
        if (object == relation && relation->kind == OBJECT_VIEW) continue;
        require_other_result(ddl, object, relation);
        Meaning meaning = meaning_of(ddl, object, relation, before);
        if (!meaning.words.count || meanings_equal(meaning, meaning_of(ddl, object, relation, after)))
            continue;
        APPEND(&ddl->attempt, changed, object);
        pin_columns(ddl, object, relation, before, before);
    }
    /* One may have changed only through another, so all are rewritten before any is judged. */
    Meaning *meanings = NEW_ARRAY(&ddl->attempt, Meaning, changed.count + 1);
    for (int i = 0; i < changed.count; i++)
        meanings[i] = meaning_of(ddl, catalog_current(ddl->catalog, changed.items[i]), relation, before);
    for (int i = 0; before->column_count == after->column_count && i < changed.count; i++)
        pin_columns(ddl, changed.items[i], relation, before, after);
    for (int i = 0; i < changed.count; i++)
        require_same(ddl, meanings[i],
                     meaning_of(ddl, catalog_current(ddl->catalog, changed.items[i]), relation, after));
}

#include "engine/meaning.h"

#include "query/bind/upsert.h"

#include <string.h>

/* Writing a bound graph out. Columns go by their names, and the outputs of a subquery only where they are
 * read, so that columns which nothing uses make no difference. */

typedef struct Visit {
    const void *node;
    int number;
} Visit;

typedef struct Scribe {
    Arena *arena;
    Meaning meaning;
    const Table *renamed,
        *named;    /* the columns of the first, if there is one, go by the names in the second */
    Visit *visits; /* an open hash table */
    int visit_count, visit_capacity;
} Scribe;

static void add(Scribe *scribe, uint64_t word) { LIST_ADD(scribe->arena, scribe->meaning.words, word); }

static void add_bytes(Scribe *scribe, const char *bytes, size_t length) {
    add(scribe, length);
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
        add(scribe, word);
    }
}

static void add_name(Scribe *scribe, const char *name) { add_bytes(scribe, name, name ? strlen(name) : 0); }

static void add_column_name(Scribe *scribe, const Table *table, int column) {
    add_name(scribe, (table == scribe->renamed ? scribe->named : table)->columns[column].name);
}

static Visit *find_visit(const Scribe *scribe, const void *node) {
    for (uint64_t slot = hash_fold(0, (uintptr_t)node);; slot++) {
        Visit *visit = &scribe->visits[slot & ((uint64_t)scribe->visit_capacity - 1)];
        if (!visit->node || visit->node == node) return visit;
    }
}

/* Adds the node's number, and tells whether the node is yet to be written. */
static bool is_first_visit(Scribe *scribe, const void *node) {
    if (2 * scribe->visit_count >= scribe->visit_capacity) {
        Scribe old = *scribe;
        scribe->visit_capacity = old.visit_capacity ? 4 * old.visit_capacity : 64;
        scribe->visits = ARENA_ARRAY(scribe->arena, Visit, scribe->visit_capacity);
        for (int i = 0; i < old.visit_capacity; i++)
            if (old.visits[i].node) *find_visit(scribe, old.visits[i].node) = old.visits[i];
    }
    Visit *visit = find_visit(scribe, node);
    bool is_first = node && !visit->node;
    if (is_first) *visit = (Visit){node, ++scribe->visit_count};
    add(scribe, (uint64_t)visit->number);
    return is_first;
}

static void add_expr(Scribe *scribe, const Expr *expr);
static void add_query(Scribe *scribe, const Query *query);

static void add_exprs(Scribe *scribe, ExprList exprs) {
    add(scribe, (uint64_t)exprs.count);
    for (int i = 0; i < exprs.count; i++) add_expr(scribe, exprs.items[i]);
}

static void add_order(Scribe *scribe, OrderingList order) {
    for (int i = 0; i < order.count; i++) add_expr(scribe, order.items[i].expr);
}

static void add_aggregate(Scribe *scribe, const Aggregate *aggregate) {
    add(scribe, aggregate->kind);
    add_expr(scribe, aggregate->argument);
    add_expr(scribe, aggregate->second);
    add_expr(scribe, aggregate->filter);
    add_order(scribe, aggregate->order);
}

static void add_output(Scribe *scribe, const Query *query, int number) {
    if (query->kind == QUERY_UNION) {
        for (int i = 0; i < query->arms.count; i++) add_output(scribe, query->arms.items[i], number);
    } else if (query->kind == QUERY_SELECT || query->kind == QUERY_SORT) {
        add_expr(scribe, query->outputs.items[number]);
    } else {
        add(scribe, (uint64_t)number);
    }
}

static void add_source(Scribe *scribe, const Source *source) {
    if (!is_first_visit(scribe, source)) return;
    add_name(scribe, source->table ? source->table->name : NULL);
    add_query(scribe, source->query);
    add_expr(scribe, source->start);
    add_expr(scribe, source->stop);
    add_expr(scribe, source->step);
    add_exprs(scribe, source->on);
}

static void add_query(Scribe *scribe, const Query *query) {
    if (!is_first_visit(scribe, query)) return;
    add(scribe, query->kind);
    for (int i = 0; i < query->sources.count; i++) add_source(scribe, query->sources.items[i]);
    add_exprs(scribe, query->conditions);
    if (query->kind != QUERY_SELECT && query->kind != QUERY_SORT) add_exprs(scribe, query->outputs);
    for (int i = 0; i < query->aggregates.count; i++) add_aggregate(scribe, &query->aggregates.items[i]);
    for (int i = 0; i < query->windows.count; i++) {
        const Window *window = &query->windows.items[i];
        add_aggregate(scribe, &window->call);
        add_expr(scribe, window->fallback);
        add_exprs(scribe, window->partition);
        add_order(scribe, window->order);
    }
    add_order(scribe, query->order);
    add_expr(scribe, query->limit);
    add_expr(scribe, query->offset);
    for (int i = 0; i < query->arms.count; i++) {
        add_query(scribe, query->arms.items[i]);
        for (int k = 0; query->kind == QUERY_RECURSIVE && k < query->types.count; k++)
            add_output(scribe, query->arms.items[i], k);
    }
}

static void add_column(Scribe *scribe, const Source *source, int number) {
    add_source(scribe, source);
    if (source->table && number >= 0)
        add_column_name(scribe, source->table, number);
    else if (source->kind == SOURCE_QUERY)
        add_output(scribe, source->query, number);
    else
        add(scribe, (uint64_t)number);
}

static void add_expr(Scribe *scribe, const Expr *expr) {
    if (!is_first_visit(scribe, expr)) return;
    add(scribe, (uint64_t)expr->kind << 8 | expr->type.kind);
    switch (expr->kind) {
    case EXPR_CONSTANT:
        add(scribe, expr->value.is_null);
        if (expr->value.is_null) break;
        if (type_physical(expr->type) == PHYSICAL_TEXT)
            add_bytes(scribe, text_bytes(expr->value.text), (size_t)text_length(expr->value.text));
        else
            add(scribe, (uint64_t)expr->value.integer);
        break;
    case EXPR_PARAMETER: add(scribe, (uint64_t)expr->number); break;
    case EXPR_COLUMN: add_column(scribe, expr->source, expr->number); break;
    case EXPR_CALL:
        add(scribe, expr->op);
        add_name(scribe, expr->function ? expr->function->name : NULL);
        add_exprs(scribe, expr->arguments);
        break;
    default:
        add_query(scribe, expr->query);
        if (expr->kind == EXPR_SCALAR) add_output(scribe, expr->query, 0);
    }
}

static void add_write(Scribe *scribe, const Bound *bound) {
    const BoundWrite *write = &bound->write;
    const Table *table = write->target->table;
    ExprList outputs = bound->query->outputs;
    for (int i = 0; i < table->column_count; i++) {
        const Expr *value = write->values[i] < 0 ? NULL : outputs.items[write->values[i]];
        if (!value || (value->kind == EXPR_CONSTANT && value->value.is_null)) continue;
        add_column_name(scribe, table, i);
        add_expr(scribe, value);
    }
    for (int i = 0; i < write->checks.count; i++)
        add_expr(scribe, outputs.items[write->checks.items[i].output]);
    for (int i = write->row_output; i >= 0 && i < outputs.count && i <= write->row_output + UPSERT_UPDATES;
         i++)
        add_expr(scribe, outputs.items[i]);
}

static bool add_bound(Scribe *scribe, const Bound *bound) {
    if (!bound) return false;
    add_query(scribe, bound->query);
    if (bound->write.target)
        add_write(scribe, bound);
    else
        for (int i = 0; i < bound->query->types.count; i++) add_output(scribe, bound->query, i);
    for (int i = 0; !bound->write.target && i < bound->column_count; i++)
        add_name(scribe, bound->column_names[i]);
    for (int i = 0; i < bound->inputs.count; i++) {
        const Query *moment = bound->inputs.items[i].as_of;
        if (moment) add_output(scribe, moment, 0);
    }
    for (int i = 0; i < bound->dependencies.count; i++)
        add(scribe, (uint64_t)object_of(bound->dependencies.items[i])->order);
    return true;
}

/* Binding, with a table that has columns and no rules standing in for one relation */

typedef struct Overlay {
    CatalogReader catalog;
    const Object *real;
    Object *stand_in;
} Overlay;

static const CatalogObject *overlay_find(void *user, CatalogKind kind, const char *schema, const char *name) {
    const Overlay *overlay = user;
    const CatalogObject *found = overlay->catalog.find(overlay->catalog.user, kind, schema, name);
    return found && object_of(found) == overlay->real ? &overlay->stand_in->named : found;
}

static void overlay_each(void *user, void (*visit)(void *context, const CatalogObject *), void *context) {
    const Overlay *overlay = user;
    overlay->catalog.each(overlay->catalog.user, visit, context);
}

static bool overlay_has_schema(void *user, const char *schema) {
    const Overlay *overlay = user;
    return overlay->catalog.has_schema(overlay->catalog.user, schema);
}

static Object *stand_in_for(Arena *arena, const Object *real, const Table *shape) {
    Object *object = ARENA_NEW(arena, Object);
    Table *table = ARENA_NEW(arena, Table);
    *table = *shape;
    table->store = real->kind == OBJECT_TABLE ? real->table.table->store : NULL;
    object->table =
        (CatalogTable){real->named, table, ARENA_ARRAY(arena, CatalogColumn, shape->column_count + 1)};
    object->named.kind = CATALOG_TABLE;
    object->order = real->order;
    return object;
}

static bool add_definition(Scribe *scribe, const BindRequest *request, const Object *object, Error *error) {
    if (object->kind == OBJECT_SYSTEM) {
        const AstSystem *system = object->system.definition;
        AstStatementKind kind = system->body->kind;
        add(scribe, kind);
        return (!system->when.expr ||
                add_bound(scribe, bind_expressions(request, &system->when.expr, 1, NULL, error))) &&
               (kind == AST_TRUNCATE || kind == AST_RUN_SCHEDULE ||
                add_bound(scribe, bind_statement(request, system->body, error)));
    }
    if (object->kind != OBJECT_TABLE)
        return add_bound(scribe, bind_definition(request, &object->named, error));
    for (int i = -1; i < object->table.table->column_count; i++) {
        bool has_rule =
            i < 0 || object->table.columns[i].default_value.expr || object->table.columns[i].generated.expr;
        if (has_rule && !add_bound(scribe, bind_table_rules(request, &object->table, i, error))) return false;
    }
    return true;
}

/* The graph is far larger than its words, and is dropped at once. */
static bool try_definition(Scribe *scribe, BindRequest *request, Error *error) {
    Arena *kept = scribe->arena, *graph = ARENA_NEW(kept, Arena);
    jmp_buf escape, *outer = kept->escape;
    arena_init(request->arena = graph, kept->memory);
    kept->escape = &escape;
    volatile bool is_bound = false;
    if (setjmp(escape))
        error_out_of_memory(error);
    else
        is_bound = add_definition(scribe, request, scribe->meaning.object, error);
    kept->escape = outer;
    arena_fini(graph);
    return is_bound;
}

/* With the catalog as it is, but that the relation `real`, which may be NULL, has the columns of `shape`. */
static Meaning meaning_of(Ddl *ddl, const Object *object, const Object *real, const Table *shape) {
    ddl_require(ddl, session_may_go_on(ddl->session));
    Overlay overlay = {.real = real, .stand_in = real ? stand_in_for(&ddl->arena, real, shape) : NULL};
    CatalogReader catalog = {&overlay, overlay_find, overlay_each, overlay_has_schema};
    BindRequest request =
        bind_request(ddl->session, &overlay.catalog, &ddl->arena, object->named.owner, object->source);
    request.catalog = &catalog;
    Scribe scribe = {&ddl->arena, {object}};
    if (real && real->kind == OBJECT_TABLE && shape->column_count == real->table.table->column_count) {
        scribe.renamed = overlay.stand_in->table.table;
        scribe.named = real->table.table;
    }
    if (try_definition(&scribe, &request, ddl->error)) return scribe.meaning;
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
    for (CatalogCursor cursor = {0}; ddl_wants_checks(ddl) && directory_next(ddl->directory, &cursor);) {
        const Object *object = cursor.object;
        bool is_procedural = object->kind == OBJECT_ROUTINE && object->routine.kind >= ROUTINE_PROCEDURAL;
        if (!is_procedural && object->kind != OBJECT_ENUM && definition_has_name(object, name))
            LIST_ADD(&ddl->arena, found, object);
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
    /* Only a function can be built in, or be one of several. */
    if (kind != OBJECT_ROUTINE && !directory_find(ddl->directory, kind, PG_CATALOG_NAME, name))
        return meanings;
    ObjectList objects = definitions_naming(ddl, name);
    for (int i = 0; i < objects.count; i++) {
        Meaning meaning = meaning_of(ddl, objects.items[i], NULL, NULL);
        if (meaning.words.count) LIST_ADD(&ddl->arena, meanings, meaning);
    }
    return meanings;
}

void meanings_require(Ddl *ddl, MeaningList meanings) {
    for (int i = 0; i < meanings.count; i++) {
        const Object *object = directory_current(ddl->directory, meanings.items[i].object);
        if (object) require_same(ddl, meanings.items[i], meaning_of(ddl, object, NULL, NULL));
    }
}

/* Such a function takes its columns from the table again when a save is loaded. */
static void require_other_result(Ddl *ddl, const Object *object, const Object *relation) {
    if (object->kind != OBJECT_ROUTINE || object->routine.kind != ROUTINE_TABLE) return;
    const AstType *result = &object->declaration->result;
    if (result->kind != AST_TYPE_NAMED ||
        directory_find(ddl->directory, OBJECT_TABLE, result->path.schema, result->path.name) != relation)
        return;
    error_set(ddl->error, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
              "the change would alter what function \"%s\" returns", object->named.name);
    error_hint(ddl->error, "Declare it with RETURNS TABLE (...), or drop it and make it again afterwards.");
    ddl_stop(ddl, -1);
}

void meanings_keep(Ddl *ddl, const Object *relation, const Table *before, const Table *after) {
    ObjectList objects = definitions_naming(ddl, relation->named.name), changed = {0};
    for (int i = 0; i < objects.count; i++) {
        const Object *object = directory_current(ddl->directory, objects.items[i]);
        if (object == relation && relation->kind == OBJECT_VIEW) continue;
        require_other_result(ddl, object, relation);
        Meaning meaning = meaning_of(ddl, object, relation, before);
        if (!meaning.words.count || meanings_equal(meaning, meaning_of(ddl, object, relation, after)))
            continue;
        LIST_ADD(&ddl->arena, changed, object);
        pin_columns(ddl, object, relation, before, before);
    }
    /* One may have changed only through another, so all are rewritten before any is judged. */
    Meaning *meanings = ARENA_ARRAY(&ddl->arena, Meaning, changed.count + 1);
    for (int i = 0; i < changed.count; i++)
        meanings[i] = meaning_of(ddl, directory_current(ddl->directory, changed.items[i]), relation, before);
    for (int i = 0; before->column_count == after->column_count && i < changed.count; i++)
        pin_columns(ddl, changed.items[i], relation, before, after);
    for (int i = 0; i < changed.count; i++)
        require_same(ddl, meanings[i],
                     meaning_of(ddl, directory_current(ddl->directory, changed.items[i]), relation, after));
}

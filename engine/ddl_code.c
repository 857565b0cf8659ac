/* Views, enums, routines and systems: the objects that are defined by their text alone. */
#include "engine/meaning.h"
#include "engine/rights.h"
#include "engine/routine.h"
#include "engine/schedule.h"
#include "engine/syntax.h"
#include "engine/values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_ARGUMENTS = 100, MAX_OVERLOADS = 100, MAX_LABELS = 10000 };

/* The replacement keeps the old object's place in the order, its owner and its grants. */
static void inherit(Ddl *ddl, Object *fresh, const Object *old) {
    Arena *arena = &fresh->pool->arena;
    ddl_require(ddl, rights_require_owner(ddl->directory, ddl->role, old, ddl->error));
    fresh->order = old->order;
    fresh->named.owner = arena_string(arena, old->named.owner);
    fresh->grants.count = 0;
    for (int i = 0; i < old->grants.count; i++) {
        Grant grant = old->grants.items[i];
        LIST_ADD(arena, fresh->grants, (Grant){arena_string(arena, grant.role), grant.privileges});
    }
}

/* Views */

static bool is_shared(Ddl *ddl, AstOptionList options) {
    bool shared = false;
    for (int i = 0; i < options.count; i++) {
        AstOption option = options.items[i];
        Value value;
        if (strcmp(option.name.text, "shared") != 0)
            DDL_FAIL(ddl, option.name.position, STATE_INVALID_PARAMETER_VALUE,
                     "unrecognized parameter \"%s\"", option.name.text);
        if (!value_parse(option.value, strlen(option.value), (Type){TYPE_BOOLEAN}, NULL, &value, ddl->error))
            ddl_stop(ddl, option.name.position);
        shared = value.integer;
    }
    return shared;
}

static const Bound *bind_view(Ddl *ddl, const Object *view) {
    CatalogReader catalog;
    BindRequest request = bind_request(ddl->session, &catalog, &ddl->arena, view->named.owner, view->source);
    return bind_definition(&request, &view->named, ddl->error);
}

static Table shape_of(Ddl *ddl, const Object *view, const Bound *bound) {
    Table shape = {.name = view->named.name,
                   .column_count = bound->column_count,
                   .columns = ARENA_ARRAY(&ddl->arena, Column, bound->column_count + 1)};
    for (int i = 0; i < shape.column_count; i++)
        shape.columns[i] = (Column){bound->column_names[i], bound->query->types.items[i]};
    return shape;
}

/* Whatever reads the old view must still find its columns, and see no others. */
static void require_old_columns(Ddl *ddl, const Object *old, const Object *fresh) {
    const Bound *before = bind_view(ddl, old), *after = bind_view(ddl, fresh);
    ddl_require(ddl, after);
    for (int i = 0; before && i < before->column_count; i++) {
        const char *name = before->column_names[i];
        Type type = before->query->types.items[i];
        if (i < after->column_count && strcmp(name, after->column_names[i]) == 0 &&
            type_equals(type, after->query->types.items[i]))
            continue;
        error_set(ddl->error, STATE_INVALID_TABLE_DEFINITION,
                  "column %d of view \"%s\" must remain \"%s\" of type %s", i + 1, old->named.name, name,
                  type_name(type));
        error_hint(ddl->error, "A replacement may only add columns at the end.");
        ddl_stop(ddl, -1);
    }
    if (!before || before->column_count == after->column_count) return;
    Table narrow = shape_of(ddl, old, before), wide = shape_of(ddl, fresh, after);
    meanings_keep(ddl, old, &narrow, &wide);
}

void ddl_create_view(Ddl *ddl) {
    const Object *old = ddl_existing(ddl, OBJECT_VIEW);
    if (!(old && old->kind == OBJECT_VIEW && ddl->statement->or_replace) && !ddl_claim_name(ddl, OBJECT_VIEW))
        return;
    Object *view = ddl_draft(ddl, OBJECT_VIEW);
    ddl_take_text(ddl, view, ddl->statement);
    view->view.is_shared = is_shared(ddl, ddl->statement->view.options);
    if (old) inherit(ddl, view, old);
    if (old && ddl_wants_checks(ddl))
        require_old_columns(ddl, old, view);
    else
        ddl_check(ddl, view);
    MeaningList meanings = old ? (MeaningList){0} : meanings_note(ddl, OBJECT_VIEW, view->named.name);
    ddl_replace(ddl, old, view);
    meanings_require(ddl, meanings);
}

/* Enums */

void ddl_create_enum(Ddl *ddl) {
    AstNameList labels = ddl->statement->labels;
    if (!ddl_claim_name(ddl, OBJECT_ENUM)) return;
    if (labels.count > MAX_LABELS)
        DDL_FAIL(ddl, -1, STATE_PROGRAM_LIMIT_EXCEEDED, "an enum may have at most %d labels", MAX_LABELS);
    Object *object = ddl_draft(ddl, OBJECT_ENUM);
    const Text **texts = ARENA_ARRAY(&object->pool->arena, const Text *, labels.count);
    for (int i = 0; i < labels.count; i++) {
        texts[i] = text_new(&object->pool->arena, labels.items[i].text, strlen(labels.items[i].text));
        for (int j = 0; j < i; j++)
            if (text_equals(texts[i], texts[j]))
                DDL_FAIL(ddl, labels.items[i].position, STATE_DUPLICATE_OBJECT,
                         "enum label \"%s\" is given twice", texts[i]->bytes);
    }
    object->enumeration.type = (EnumType){object->named.name, labels.count, texts};
    ddl_replace(ddl, NULL, object);
}

/* Routines */

const Object *routine_overload(const Object *first, const CatalogField *arguments, int count) {
    for (const Object *overload = first; overload; overload = object_next_overload(overload)) {
        bool matches = overload->routine.argument_count == count;
        for (int i = 0; matches && i < count; i++)
            matches = type_equals(overload->routine.arguments[i].type, arguments[i].type);
        if (matches) return overload;
    }
    return NULL;
}

static CatalogField *make_fields(Ddl *ddl, Object *object, AstColumnList columns) {
    CatalogField *fields = ARENA_ARRAY(&object->pool->arena, CatalogField, columns.count);
    for (int i = 0; i < columns.count; i++) {
        const AstColumn *column = &columns.items[i];
        fields[i] = (CatalogField){column->name.text, ddl_type(ddl, &column->type), column->default_value};
        if (i > 0 && fields[i - 1].default_value.expr && !fields[i].default_value.expr)
            DDL_FAIL(ddl, column->name.position, STATE_INVALID_FUNCTION_DEFINITION,
                     "arguments after one with a default need defaults too");
        for (int j = 0; fields[i].name && j < i; j++)
            if (fields[j].name && strcmp(fields[i].name, fields[j].name) == 0)
                DDL_FAIL(ddl, column->name.position, STATE_INVALID_FUNCTION_DEFINITION,
                         "name \"%s\" is used more than once", fields[i].name);
    }
    return fields;
}

static void make_results(Ddl *ddl, Object *object) {
    const AstRoutine *declaration = object->declaration;
    CatalogRoutine *routine = &object->routine;
    Arena *arena = &object->pool->arena;
    AstPath path = declaration->result.path;
    const Object *relation = declaration->returns_set && declaration->result.kind == AST_TYPE_NAMED
                                 ? directory_find(ddl->directory, OBJECT_TABLE, path.schema, path.name)
                                 : NULL;
    if (declaration->result_columns.count) {
        routine->result_count = declaration->result_columns.count;
        routine->results = make_fields(ddl, object, declaration->result_columns);
    } else if (relation && relation->kind == OBJECT_TABLE) {
        const Table *table = relation->table.table;
        routine->result_count = table->column_count;
        routine->results = ARENA_ARRAY(arena, CatalogField, table->column_count);
        for (int i = 0; i < table->column_count; i++)
            routine->results[i] =
                (CatalogField){arena_string(arena, table->columns[i].name), table->columns[i].type};
    } else if (declaration->result.kind != AST_TYPE_NONE) {
        bool is_void = declaration->result.kind == AST_TYPE_VOID;
        routine->result_count = 1;
        routine->results = ARENA_NEW(arena, CatalogField);
        *routine->results = (CatalogField){object->named.name,
                                           is_void ? (Type){TYPE_TEXT} : ddl_type(ddl, &declaration->result)};
    }
}

/* Errors in a body count from its start, and the caller's from the start of the script. */
_Noreturn static void stop_in_body(Ddl *ddl, const Object *object) {
    if (ddl->error->position >= 0) ddl->error->position += object->declaration->body.start;
    ddl_stop(ddl, -1);
}

/* A function whose body is one expression or one query is inlined. */
static bool parse_inline_body(Ddl *ddl, Object *object) {
    const AstRoutine *declaration = object->declaration;
    CatalogRoutine *routine = &object->routine;
    Arena *arena = &object->pool->arena;
    const char *text = declaration->body.text;
    routine->source = syntax_source(text);
    if (declaration->language == AST_LANGUAGE_EXPRESSION) {
        routine->expr = syntax_expression(arena, text, ddl->error);
        if (!routine->expr) stop_in_body(ddl, object);
        return true;
    }
    if (declaration->language != AST_LANGUAGE_SQL || declaration->result.kind == AST_TYPE_VOID) return false;
    AstStatement *first, *second = NULL;
    int offset = 0;
    if (!syntax_statement(arena, text, &offset, &first, ddl->error) ||
        (first && !syntax_statement(arena, text, &offset, &second, ddl->error)))
        stop_in_body(ddl, object);
    if (first && !second && first->kind == AST_QUERY) routine->query = first->query;
    return routine->query;
}

void ddl_take_text(Ddl *ddl, Object *object, const AstStatement *statement) {
    object->source = statement->source;
    if (object->kind == OBJECT_VIEW) {
        object->view.definition = statement->view;
        object->view.definition.source = object->source;
    } else if (object->kind == OBJECT_SYSTEM) {
        object->system.definition = &statement->system;
    } else {
        object->declaration = &statement->routine;
        parse_inline_body(ddl, object);
    }
}

static RoutineKind choose_kind(Ddl *ddl, Object *object) {
    bool returns_set = object->declaration->returns_set;
    if (ddl->statement->kind == AST_CREATE_PROCEDURE) return ROUTINE_PROCEDURE;
    if (parse_inline_body(ddl, object)) return returns_set ? ROUTINE_TABLE : ROUTINE_SCALAR;
    if (returns_set)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED,
                 "a function that returns a table must be one query in LANGUAGE sql");
    return ROUTINE_PROCEDURAL;
}

static void require_old_results(Ddl *ddl, const CatalogRoutine *old, const CatalogRoutine *fresh) {
    bool is_same = old->result_count == fresh->result_count &&
                   (old->kind == ROUTINE_TABLE) == (fresh->kind == ROUTINE_TABLE);
    for (int i = 0; is_same && i < old->result_count; i++)
        is_same = type_equals(old->results[i].type, fresh->results[i].type) &&
                  strcmp(old->results[i].name, fresh->results[i].name) == 0;
    if (!is_same)
        DDL_FAIL(ddl, -1, STATE_INVALID_FUNCTION_DEFINITION, "cannot change what \"%s\" returns",
                 old->object.name);
}

/* A procedural function may stand in fewer places than an inlined one, and a default may have gone. */
static bool narrows_uses(const CatalogRoutine *old, const CatalogRoutine *fresh) {
    for (int i = 0; i < old->argument_count; i++)
        if (old->arguments[i].default_value.expr && !fresh->arguments[i].default_value.expr) return true;
    return old->kind == ROUTINE_SCALAR && fresh->kind == ROUTINE_PROCEDURAL;
}

/* A replacement with more defaults could win calls from other overloads. That is tried with the old body,
 * since the new one is meant to change its callers. */
static void try_new_defaults(Ddl *ddl, const Object **old, const CatalogRoutine *fresh) {
    const CatalogRoutine *routine = &(*old)->routine;
    bool widens = false;
    for (int i = 0; i < fresh->argument_count; i++)
        widens |= fresh->arguments[i].default_value.expr && !routine->arguments[i].default_value.expr;
    if (!widens) return;
    MeaningList meanings = meanings_note(ddl, OBJECT_ROUTINE, routine->object.name);
    Object *trial = ddl_clone(ddl, *old);
    CatalogField *fields = trial->routine.arguments =
        ARENA_ARRAY(&trial->pool->arena, CatalogField, fresh->argument_count);
    for (int i = 0; i < fresh->argument_count; i++) {
        fields[i] = routine->arguments[i];
        if (!fields[i].default_value.expr) fields[i].default_value = fresh->arguments[i].default_value;
    }
    ddl_replace(ddl, *old, trial);
    meanings_require(ddl, meanings);
    *old = trial;
}

void ddl_create_routine(Ddl *ddl) {
    const AstRoutine *declaration = &ddl->statement->routine;
    if (declaration->arguments.count > MAX_ARGUMENTS)
        DDL_FAIL(ddl, -1, STATE_TOO_MANY_ARGUMENTS, "a routine may have at most %d arguments", MAX_ARGUMENTS);
    Object *object = ddl_draft(ddl, OBJECT_ROUTINE);
    CatalogRoutine *routine = &object->routine;
    object->declaration = declaration;
    LIST_ADD(&object->pool->arena, object->grants, (Grant){PUBLIC_NAME, AST_MAY_EXECUTE});
    routine->is_strict = declaration->is_strict;
    routine->is_security_definer = declaration->is_security_definer;
    routine->argument_count = declaration->arguments.count;
    routine->arguments = make_fields(ddl, object, declaration->arguments);
    make_results(ddl, object);
    routine->kind = choose_kind(ddl, object);

    const Object *first = ddl_existing(ddl, OBJECT_ROUTINE);
    const Object *old = routine_overload(first, routine->arguments, routine->argument_count);
    int count = 0;
    for (const Object *overload = first; overload; overload = object_next_overload(overload)) count++;
    if (!old && count == MAX_OVERLOADS)
        DDL_FAIL(ddl, -1, STATE_PROGRAM_LIMIT_EXCEEDED, "a name may have at most %d overloads",
                 MAX_OVERLOADS);
    if (old && !ddl->statement->or_replace)
        DDL_FAIL(ddl, ddl->statement->path.position, STATE_DUPLICATE_FUNCTION,
                 "%s \"%s\" already exists with same argument types", object_kind_name(old), old->named.name);
    ObjectList callers = {0};
    if (old) {
        require_old_results(ddl, &old->routine, routine);
        inherit(ddl, object, old);
        if (narrows_uses(&old->routine, routine)) callers = ddl_dependents(ddl, old);
        try_new_defaults(ddl, &old, routine);
    }
    bool is_inlined = routine->kind < ROUTINE_PROCEDURAL, is_used;
    if (is_inlined && ddl_wants_checks(ddl) && !definition_check(ddl->session, object, NULL, &is_used))
        stop_in_body(ddl, object);
    MeaningList meanings = old ? (MeaningList){0} : meanings_note(ddl, OBJECT_ROUTINE, object->named.name);
    ddl_replace(ddl, old, object);
    meanings_require(ddl, meanings);
    if (!is_inlined && ddl_wants_checks(ddl)) ddl_require(ddl, routine_check(ddl->session, object, true));
    ddl_check_dependents(ddl, callers);
}

/* Systems */

static void require_neighbours(Ddl *ddl, AstNameList names, const char *schedule) {
    for (int i = 0; i < names.count; i++) {
        AstName name = names.items[i];
        const Object *other = directory_find(ddl->directory, OBJECT_SYSTEM, NULL, name.text);
        if (!other)
            DDL_FAIL(ddl, name.position, STATE_UNDEFINED_OBJECT, "system \"%s\" does not exist", name.text);
        const char *its_schedule = other->system.definition->schedule.text;
        if (strcmp(its_schedule, schedule) != 0)
            DDL_FAIL(ddl, name.position, STATE_INVALID_OBJECT_DEFINITION,
                     "system \"%s\" is in schedule \"%s\", not in \"%s\"", name.text, its_schedule, schedule);
    }
}

/* Among built-in schedules, one that nothing else names is most likely misspelt. */
static void warn_of_unknown_schedule(Ddl *ddl, const Object *system) {
    const char *schedule = system->system.definition->schedule.text;
    bool has_built_ins = false;
    for (CatalogCursor cursor = {0}; directory_next(ddl->directory, &cursor);) {
        const Object *other = cursor.object;
        bool is_system = other->kind == OBJECT_SYSTEM;
        if (other == system || !other->source.text) continue;
        if (is_system && strcmp(other->system.definition->schedule.text, schedule) == 0) return;
        for (const char *at = other->source.text; (at = strcasestr(at, "schedule "));)
            if (strncasecmp(at += strlen("schedule "), schedule, strlen(schedule)) == 0) return;
        has_built_ins |= is_system && other->origin != ORIGIN_USER;
    }
    Error warning;
    error_set(&warning, STATE_WARNING, "nothing runs schedule \"%s\" yet", schedule);
    error_hint(&warning, "SELECT DISTINCT schedule FROM catalog.systems lists the others.");
    if (has_built_ins) report_notice(ddl->session, "warning", &warning);
}

/* False only if every chain of systems that leads on from this one, forwards or backwards, ends within two
 * steps. */
static bool may_lead_far(const Ddl *ddl, const Object *system, bool is_forwards) {
    const Definitions *definitions = &ddl->session->database->definitions;
    AstNameList names = is_forwards ? system->system.definition->before : system->system.definition->after;
    for (int i = 0; i < names.count; i++) {
        const AstSystem *next =
            directory_find(ddl->directory, OBJECT_SYSTEM, NULL, names.items[i].text)->system.definition;
        if ((is_forwards ? next->before : next->after).count ||
            definitions_may_name(definitions, names.items[i].text, is_forwards))
            return true;
    }
    return definitions_may_name(definitions, system->named.name, is_forwards);
}

/* Ordering a schedule takes a pass over it, which most new systems can be spared: a circle is endless both
 * ways. */
static void require_order(Ddl *ddl, const Object *system) {
    const AstSystem *definition = system->system.definition;
    bool may_circle = may_lead_far(ddl, system, true) && may_lead_far(ddl, system, false);
    ObjectList order;
    if (may_circle || ddl->directory->system_count > MAX_SYSTEMS)
        ddl_require(
            ddl, schedule_order(ddl->directory, definition->schedule.text, &ddl->arena, &order, ddl->error));
}

void ddl_create_system(Ddl *ddl) {
    const AstSystem *definition = &ddl->statement->system;
    ddl_require_superuser(ddl, "create a system");
    const Object *old = ddl_existing(ddl, OBJECT_SYSTEM);
    if (!(old && ddl->statement->or_replace) && !ddl_claim_name(ddl, OBJECT_SYSTEM)) return;
    Object *system = ddl_draft(ddl, OBJECT_SYSTEM);
    system->system = (System){definition, true, ARENA_NEW(&system->pool->arena, SystemStatistics)};
    atomic_init(&system->system.statistics->nanoseconds, -1);
    if (old) inherit(ddl, system, old);
    ddl_replace(ddl, old, system);
    if (!ddl_wants_checks(ddl)) return;
    require_neighbours(ddl, definition->after, definition->schedule.text);
    require_neighbours(ddl, definition->before, definition->schedule.text);
    require_order(ddl, system);
    ddl_check(ddl, system);
    if (system->origin == ORIGIN_USER) warn_of_unknown_schedule(ddl, system);
}

void ddl_alter_system(Ddl *ddl) {
    ddl_require_superuser(ddl, "alter a system");
    const Object *old = ddl_find(ddl, AST_OBJECT_SYSTEM, &(AstObject){ddl->statement->path});
    if (!old) {
        ddl_skip_or_stop(ddl, ddl->statement->if_exists, ddl->statement->path.position);
        return;
    }
    Object *system = ddl_clone(ddl, old);
    system->system.is_enabled = ddl->statement->is_enabled;
    ddl_replace(ddl, old, system);
}

static int by_value(const void *left, const void *right) {
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* The systems swap their places in the order of creation. Saves know objects by those places, so only an
 * application may do this, while it is being installed. */
void ddl_order_schedule(Ddl *ddl) {
    const char *schedule = ddl->statement->path.name;
    AstNameList names = ddl->statement->labels;
    ddl_require_superuser(ddl, "order a schedule");
    if (ddl->session->settings.origin == ORIGIN_USER || ddl->session->is_restoring ||
        ddl->session->database->redo)
        DDL_FAIL(ddl, -1, STATE_INSUFFICIENT_PRIVILEGE,
                 "only a game orders its schedules: give your own systems AFTER or BEFORE");
    require_neighbours(ddl, names, schedule);
    ObjectList systems;
    ddl_require(ddl, schedule_order(ddl->directory, schedule, &ddl->arena, &systems, ddl->error));
    int64_t *places = ARENA_ARRAY(&ddl->arena, int64_t, systems.count);
    for (int i = 0; i < systems.count; i++) {
        int count = 0;
        for (int k = 0; k < names.count; k++)
            count += strcmp(names.items[k].text, systems.items[i]->named.name) == 0;
        if (count != 1)
            DDL_FAIL(ddl, -1, STATE_INVALID_OBJECT_DEFINITION,
                     "the order of schedule \"%s\" must name system \"%s\" once", schedule,
                     systems.items[i]->named.name);
        places[i] = systems.items[i]->order;
    }
    qsort(places, (size_t)systems.count, sizeof *places, by_value);
    for (int i = 0; i < names.count; i++) {
        const Object *old = directory_find(ddl->directory, OBJECT_SYSTEM, NULL, names.items[i].text);
        if (old->order == places[i]) continue;
        Object *system = ddl_clone(ddl, old);
        system->order = places[i];
        ddl_replace(ddl, old, system);
    }
}

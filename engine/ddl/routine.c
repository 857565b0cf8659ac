/* CREATE FUNCTION and CREATE PROCEDURE. */
#include "engine/ddl/private.h"

#include <string.h>

enum { MAX_ARGUMENTS = 100, MAX_OVERLOADS = 100 };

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
    CatalogField *fields = NEW_ARRAY(IN_OBJECT(ddl, object), CatalogField, columns.count);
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
    const Attempt *lasting = IN_OBJECT(ddl, object);
    AstPath path = declaration->result.path;
    const Object *relation = declaration->returns_set && declaration->result.kind == AST_TYPE_NAMED
                                 ? catalog_search(ddl->catalog, (SearchPath){object->named.search_path},
                                                  OBJECT_TABLE, path.schema, path.name)
                                 : NULL;
    if (declaration->result_columns.count) {
        routine->result_count = declaration->result_columns.count;
        routine->results = make_fields(ddl, object, declaration->result_columns);
    } else if (relation && relation->kind == OBJECT_TABLE) {
        const Table *table = relation->table.table;
        routine->result_count = table->column_count;
        routine->results = NEW_ARRAY(lasting, CatalogField, table->column_count);
        for (int i = 0; i < table->column_count; i++)
            routine->results[i] =
                (CatalogField){attempt_string(lasting, table->columns[i].name), table->columns[i].type};
    } else if (declaration->result.kind != AST_TYPE_NONE) {
        bool is_void = declaration->result.kind == AST_TYPE_VOID;
        routine->result_count = 1;
        routine->results = NEW(lasting, CatalogField);
        *routine->results = (CatalogField){object->named.name,
                                           is_void ? (Type){TYPE_TEXT} : ddl_type(ddl, &declaration->result)};
    }
}

/* Errors in a body count from its start, and the caller's from the start of the script. */
_Noreturn static void stop_in_body(Ddl *ddl, const Object *object) {
    if (ddl->error->position >= 0) ddl->error->position += object->declaration->body.start;
    ddl_stop(ddl, -1);
}

bool parse_inline_body(Ddl *ddl, Object *object) {
    const AstRoutine *declaration = object->declaration;
    CatalogRoutine *routine = &object->routine;
    const char *text = declaration->body.text;
    routine->source = parse_source(text);
    if (declaration->language == AST_LANGUAGE_EXPRESSION) {
        routine->expr = parse_expression(&object->shared->arena, text, ddl->error);
        if (!routine->expr) stop_in_body(ddl, object);
        return true;
    }
    if (declaration->language != AST_LANGUAGE_SQL || declaration->result.kind == AST_TYPE_VOID) return false;
    AstStatement *first, *second = NULL;
    int offset = 0;
    if (!parse_statement(&object->shared->arena, text, &offset, &first, ddl->error) ||
        (first && !parse_statement(&object->shared->arena, text, &offset, &second, ddl->error)))
        stop_in_body(ddl, object);
    if (first && !second && first->kind == AST_QUERY && !query_writes(first)) routine->query = first->query;
    return routine->query;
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
        NEW_ARRAY(IN_OBJECT(ddl, trial), CatalogField, fresh->argument_count);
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
    APPEND(IN_OBJECT(ddl, object), object->grants, (Grant){PUBLIC_NAME, AST_MAY_EXECUTE});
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
        ddl_inherit(ddl, object, old);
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

/* What all definitions share: drafts, names, rights and checks. */
#include "engine/ddl/private.h"

#include <assert.h>
#include <string.h>

_Noreturn void ddl_stop(Ddl *ddl, int position) {
    error_point(ddl->error, ddl->spec->source, position);
    attempt_stop(&ddl->attempt);
}

void ddl_skip_or_stop(Ddl *ddl, bool is_optional, int position) {
    if (!is_optional) ddl_stop(ddl, position);
    if (ddl->session->is_restoring) return;
    Error notice;
    error_set(&notice, ddl->error->state, "%s, skipping", ddl->error->message);
    report_notice(ddl->session, "notice", &notice);
}

void ddl_require_superuser(Ddl *ddl, const char *action) {
    ddl_require(ddl, rights_require_superuser(ddl->catalog, ddl->role, action, ddl->error));
}

void ddl_require_control(Ddl *ddl, const Object *object) {
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, object, ddl->error));
    bool is_virtual = object->kind == OBJECT_TABLE && object->fill;
    if (!is_virtual && (object->origin == ORIGIN_USER || ddl->session->settings.origin != ORIGIN_USER))
        return;
    error_set(ddl->error, STATE_INSUFFICIENT_PRIVILEGE,
              "%s \"%s\" is built in, and cannot be altered or dropped", object_kind_name(object),
              object->named.name);
    if (object->kind == OBJECT_SYSTEM)
        error_hint(ddl->error, "Use ALTER SYSTEM %s DISABLE, or replace it.", object->named.name);
    else if (object->kind == OBJECT_VIEW || object->kind == OBJECT_ROUTINE)
        error_hint(ddl->error, "CREATE OR REPLACE can change what it does.");
    else if (object_is_stored_table(object))
        error_hint(ddl->error, "Keep new columns in a table or component of your own.");
    ddl_stop(ddl, -1);
}

/* Drafts */

/* The slot is made before the object, so that no failure can come between making it and listing it for
 * release. */
static Object **new_draft_slot(Ddl *ddl) {
    APPEND(&ddl->attempt, ddl->drafts, NULL);
    return &ddl->drafts.items[ddl->drafts.count - 1];
}

static Object *adopt(Ddl *ddl, Object **slot, Object *object) {
    ddl_require(ddl, object || session_out_of_memory(ddl->session));

    return *slot = object;
}

Object *ddl_clone(Ddl *ddl, const Object *object) {
    Object **slot = new_draft_slot(ddl);
    return adopt(ddl, slot, object_clone(object));
}

static const char *schema_of(Ddl *ddl, ObjectKind kind) {
    AstPath path = ddl->statement->path;
    if (kind > OBJECT_ENUM) {
        if (path.schema) DDL_FAIL(ddl, path.position, STATE_SYNTAX_ERROR, "this name cannot have a schema");
        return "";
    }
    bool names_temporary = path.schema && strcmp(path.schema, TEMPORARY_NAME) == 0;
    if (ddl->statement->is_temporary && path.schema && !names_temporary)
        DDL_FAIL(ddl, path.position, STATE_INVALID_TABLE_DEFINITION,
                 "cannot create temporary relation in non-temporary schema");
    if (ddl->statement->is_temporary || names_temporary) return ddl_temporary_schema(ddl);
    SearchPath searched = ddl_path(ddl);
    const Object *schema = path.schema ? catalog_find(ddl->catalog, OBJECT_SCHEMA, NULL, path.schema)
                                       : search_path_next(ddl->catalog, &searched);
    if (!schema && !path.schema)
        DDL_FAIL(ddl, path.position, STATE_INVALID_SCHEMA_NAME, "no schema has been selected to create in");
    if (!schema || schema->is_temporary)
        DDL_FAIL(ddl, path.position, STATE_INVALID_SCHEMA_NAME, "schema \"%s\" does not exist",
                 schema ? schema->named.name : path.schema);
    ddl_require(ddl, rights_require(ddl->catalog, ddl->role, schema, AST_MAY_CREATE, ddl->error));
    return schema->named.name;
}

Object *ddl_new_object(Ddl *ddl, ObjectKind kind, SharedArena *syntax) {
    Object **slot = new_draft_slot(ddl);
    Object *object = adopt(ddl, slot, object_new(&ddl->session->database->memory, kind, syntax));
    object->order = ++ddl->session->database->definitions.last_order;
    return object;
}

/* An object keeps the search path of its making, so that its text means the same to every caller. The game's
 * routines, and those with their owner's rights, cannot be misled by a caller's temporary table. */
static void fix_names(Ddl *ddl, Object *object) {
    const AstStatement *statement = ddl->statement;
    const char *temporary = ddl->session->temporary_schema;
    object->is_temporary = temporary && strcmp(object->named.schema, temporary) == 0;
    object->named.sees_temporary =
        object->is_temporary || (object->kind == OBJECT_ROUTINE && object->origin == ORIGIN_USER &&
                                 !statement->routine.is_security_definer);
    if (object->kind < OBJECT_SCHEMA)
        object->named.search_path = search_path_fix(ddl->catalog, ddl_path(ddl), IN_OBJECT(ddl, object));
}

Object *ddl_draft(Ddl *ddl, ObjectKind kind) {
    Session *session = ddl->session;
    const char *schema = schema_of(ddl, kind);
    /* A role does not keep its statement, which may hold a password. */
    SharedArena *syntax = kind == OBJECT_ROLE ? NULL : ddl->spec->scope.syntax;
    Object *object = ddl_new_object(ddl, kind, syntax);
    const Attempt *lasting = IN_OBJECT(ddl, object);
    object->named.schema = !*schema                           ? ""
                           : strcmp(schema, PUBLIC_NAME) == 0 ? PUBLIC_NAME
                                                              : attempt_string(lasting, schema);
    object->named.name =
        syntax ? ddl->statement->path.name : attempt_string(lasting, ddl->statement->path.name);
    const char *owner = session->restored_owner ? session->restored_owner : ddl->role;
    object->named.owner = strcmp(owner, OWNER_NAME) == 0 ? OWNER_NAME : attempt_string(lasting, owner);
    object->origin = session->settings.origin;
    fix_names(ddl, object);
    if (kind != OBJECT_TABLE && kind < OBJECT_SCHEMA) object->source = ddl->statement->source;
    return object;
}

const Object *ddl_existing(Ddl *ddl, ObjectKind kind) {
    return catalog_find(ddl->catalog, kind, schema_of(ddl, kind), ddl->statement->path.name);
}

bool ddl_claim_name(Ddl *ddl, ObjectKind kind) {
    const Object *existing = ddl_existing(ddl, kind);
    if (!existing) return true;
    SqlState state = kind <= OBJECT_VIEW     ? STATE_DUPLICATE_TABLE
                     : kind == OBJECT_SCHEMA ? STATE_DUPLICATE_SCHEMA
                                             : STATE_DUPLICATE_OBJECT;
    error_set(ddl->error, state, "%s \"%s\" already exists", object_kind_name(existing),
              existing->named.name);
    ddl_skip_or_stop(ddl, ddl->statement->if_not_exists, ddl->statement->path.position);
    return false;
}

/* Overloads are a list of objects that never change, so the whole list is made again. */
static Object *relink(Ddl *ddl, const Object *overload, const Object *old, Object *fresh) {
    if (!overload) return old ? NULL : fresh;
    Object *rest = relink(ddl, object_next_overload(overload), old, fresh);
    Object *copy = overload->order == (old ? old->order : 0) ? fresh : ddl_clone(ddl, overload);
    if (!copy) return rest;
    copy->routine.next_overload = rest ? &object_hold(rest)->routine : NULL;
    return copy;
}

void ddl_replace(Ddl *ddl, const Object *old, Object *fresh) {
    assert(ddl->session->is_writing && (old || fresh));
    const Object *either = old ? old : fresh;
    if (either->kind == OBJECT_ROUTINE) {
        const Object *first =
            catalog_find(ddl->catalog, OBJECT_ROUTINE, either->named.schema, either->named.name);
        fresh = relink(ddl, first, old, fresh);
        old = first;
    }
    ddl_require(ddl, definitions_replace(&ddl->session->database->definitions, old, fresh, ddl->error));
    session_see_definitions(ddl->session);
}

void ddl_inherit(Ddl *ddl, Object *fresh, const Object *old) {
    const Attempt *lasting = IN_OBJECT(ddl, fresh);
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    fresh->order = old->order;
    fresh->named.owner = attempt_string(lasting, old->named.owner);
    for (int i = 0; i < old->comments.count; i++) {
        Comment comment = old->comments.items[i];
        ddl_move_comment(ddl, fresh, comment.column, comment.column, comment.text);
    }
    fresh->grants.count = 0;
    for (int i = 0; i < old->grants.count; i++) {
        Grant grant = old->grants.items[i];
        APPEND(lasting, fresh->grants, (Grant){attempt_string(lasting, grant.role), grant.privileges});
    }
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

/* Checks */

Type ddl_type(Ddl *ddl, const AstType *ast) {
    CatalogReader reader;
    BindRequest request = bind_request(ddl->session, &reader, &ddl->arena, ddl->role, ddl->spec->source);
    request.path = ddl_path(ddl);
    Type type;
    ddl_require(ddl, bind_type(&request, ast, &type, ddl->error) || error_rebase(ddl->error, request.source));
    return type;
}

bool definition_check(Session *session, const Object *object, const Object *used, bool *is_used) {
    *is_used = false;
    if (object->kind == OBJECT_SYSTEM) return system_check(session, object, used, is_used);
    if (object->kind > OBJECT_ROUTINE || (object->kind == OBJECT_TABLE && object->fill)) return true;
    if (object->kind == OBJECT_ROUTINE && object->routine.kind >= ROUTINE_PROCEDURAL)
        return used || routine_check(session, object, false);
    Arena arena;
    CatalogReader reader;
    arena_init(&arena, &session->memory);
    BindRequest request = bind_request(session, &reader, &arena, object->named.owner, object->source);
    const Bound *bound = object->kind == OBJECT_TABLE
                             ? bind_table_rules(&request, &object->table, -1, &session->error)
                             : bind_definition(&request, &object->named, &session->error);
    for (int i = 0; bound && i < bound->dependencies.count; i++)
        *is_used |= object_of(bound->dependencies.items[i]) == used;
    arena_fini(&arena);
    return bound;
}

bool ddl_wants_checks(const Ddl *ddl) {
    const Settings *settings = &ddl->session->settings;
    return !ddl->session->is_restoring && (settings->origin == ORIGIN_USER || settings->checks_built_ins);
}

void ddl_check(Ddl *ddl, const Object *object) {
    bool is_used;
    if (ddl_wants_checks(ddl)) ddl_require(ddl, definition_check(ddl->session, object, NULL, &is_used));
}

/* Statements */

static void create_schema(Ddl *ddl) {
    ddl_require_superuser(ddl, "create a schema");
    if (ddl_claim_name(ddl, OBJECT_SCHEMA)) ddl_replace(ddl, NULL, ddl_draft(ddl, OBJECT_SCHEMA));
}

/* A role that could change nothing is refused before it can keep anyone waiting for the writer. */
static void require_any_right(Ddl *ddl) {
    const Catalog *catalog = ddl->session->catalog;
    if (rights_is_superuser(catalog, ddl->role)) return;
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);) {
        const Object *object = cursor.object;
        if (strcmp(object->named.owner, ddl->role) == 0 ||
            (object->kind == OBJECT_SCHEMA && rights_allow(catalog, ddl->role, object, AST_MAY_CREATE)))
            return;
    }
    if (ddl->statement->kind != AST_ALTER_ROLE)
        DDL_FAIL(ddl, -1, STATE_INSUFFICIENT_PRIVILEGE, "permission denied to create, alter or drop objects");
}

static void dispatch(Attempt *attempt) {
    Ddl *ddl = (Ddl *)attempt;
    static void (*const handlers[])(Ddl *) = {
        [AST_CREATE_SCHEMA] = create_schema,
        [AST_CREATE_TABLE] = ddl_create_table,
        [AST_CREATE_COMPONENT] = ddl_create_table,
        [AST_CREATE_TABLE_AS] = ddl_create_table_as,
        [AST_CREATE_VIEW] = ddl_create_view,
        [AST_CREATE_INDEX] = ddl_create_index,
        [AST_CREATE_ENUM] = ddl_create_enum,
        [AST_CREATE_FUNCTION] = ddl_create_routine,
        [AST_CREATE_PROCEDURE] = ddl_create_routine,
        [AST_CREATE_SYSTEM] = ddl_create_system,
        [AST_CREATE_ROLE] = ddl_create_role,
        [AST_ALTER_TABLE] = ddl_alter_table,
        [AST_ALTER_ENUM] = ddl_alter_enum,
        [AST_ALTER_SYSTEM] = ddl_alter_system,
        [AST_ALTER_SCHEDULE] = ddl_order_schedule,
        [AST_ALTER_ROLE] = ddl_alter_role,
        [AST_ALTER_ROLE_SET] = ddl_set_for_role,
        [AST_DROP] = ddl_drop,
        [AST_COMMENT] = ddl_comment,
        [AST_GRANT] = ddl_grant,
        [AST_REVOKE] = ddl_grant,
    };
    require_any_right(ddl);
    if (statement_changes_roles(ddl->statement)) ddl_prepare_role(ddl);
    ddl_require(ddl, session_write(ddl->session));
    ddl->catalog = ddl->session->catalog;
    handlers[ddl->statement->kind](ddl);
    bool alters_roles = statement_changes_roles(ddl->statement) && ddl->statement->kind != AST_CREATE_ROLE;
    if (ddl->statement->kind == AST_REVOKE || (alters_roles && rights_is_superuser(ddl->catalog, ddl->role)))
        session_note_revocation(ddl->session);
}

bool ddl_run(Session *session, const CommandSpec *spec, const Value *variables, int64_t *count) {
    Ddl ddl = {.session = session,
               .statement = spec->statement,
               .spec = spec,
               .variables = variables,
               .role = spec->scope.role,
               .store = session->database->store,
               .error = &session->error};
    arena_init(&ddl.arena, &session->memory);
    ddl.attempt = (Attempt){&ddl.arena, ddl.error};
    bool ok = attempt_run(&ddl.attempt, dispatch);
    if (ddl.query.spec.statement) command_fini(&ddl.query);
    for (int i = 0; i < ddl.drafts.count; i++) object_release(ddl.drafts.items[i]);
    arena_fini(&ddl.arena);
    *count = ddl.count;
    return ok;
}

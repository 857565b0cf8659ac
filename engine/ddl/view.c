/* CREATE VIEW. */
#include "engine/ddl/private.h"

#include <string.h>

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

const Bound *ddl_bind_view(Ddl *ddl, const Object *view) {
    CatalogReader reader;
    BindRequest request = bind_request(ddl->session, &reader, &ddl->arena, view->named.owner, view->source);
    return bind_definition(&request, &view->named, ddl->error);
}

static Table shape_of(Ddl *ddl, const Object *view, const Bound *bound) {
    Table shape = {.name = view->named.name,
                   .column_count = bound->column_count,
                   .columns = NEW_ARRAY(&ddl->attempt, Column, bound->column_count + 1)};
    for (int i = 0; i < shape.column_count; i++)
        shape.columns[i] = (Column){bound->column_names[i], bound->query->types.items[i]};
    return shape;
}

/* Whatever reads the old view must still find its columns, and see no others. */
static void require_old_columns(Ddl *ddl, const Object *old, const Object *fresh) {
    const Bound *before = ddl_bind_view(ddl, old), *after = ddl_bind_view(ddl, fresh);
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

/* Its text would mean something else once the session has ended, and in every other. */
static void refuse_temporary_tables(Ddl *ddl, Object *view) {
    if (view->is_temporary || !ddl_path(ddl).temporary) return;
    view->named.sees_temporary = true;
    const Bound *bound = ddl_bind_view(ddl, view);
    view->named.sees_temporary = false;
    for (int i = 0; bound && i < bound->dependencies.count; i++)
        if (object_of(bound->dependencies.items[i])->is_temporary)
            DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED,
                     "a view of temporary table \"%s\" must be made with CREATE TEMPORARY VIEW",
                     bound->dependencies.items[i]->name);
}

void ddl_create_view(Ddl *ddl) {
    if (ddl->statement->lock)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "FOR UPDATE is not supported in a view");
    const Object *old = ddl_existing(ddl, OBJECT_VIEW);
    if (!(old && old->kind == OBJECT_VIEW && ddl->statement->or_replace) && !ddl_claim_name(ddl, OBJECT_VIEW))
        return;
    Object *view = ddl_draft(ddl, OBJECT_VIEW);
    ddl_take_text(ddl, view, ddl->statement);
    view->view.is_shared = is_shared(ddl, ddl->statement->view.options);
    refuse_temporary_tables(ddl, view);
    if (old) ddl_inherit(ddl, view, old);
    if (old && ddl_wants_checks(ddl))
        require_old_columns(ddl, old, view);
    else
        ddl_check(ddl, view);
    MeaningList meanings = old ? (MeaningList){0} : meanings_note(ddl, OBJECT_VIEW, view->named.name);
    ddl_replace(ddl, old, view);
    meanings_require(ddl, meanings);
}

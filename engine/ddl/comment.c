/* COMMENT ON. */
#include "engine/ddl/private.h"

#include <string.h>

void ddl_move_comment(Ddl *ddl, Object *object, const char *column, const char *new_column,
                      const char *text) {
    const Attempt *lasting = IN_OBJECT(ddl, object);
    CommentList kept = {0};
    for (int i = 0; i < object->comments.count; i++)
        if (strcmp(object->comments.items[i].column, column) != 0)
            APPEND(lasting, kept, object->comments.items[i]);
    if (text && *text)
        APPEND(lasting, kept, (Comment){attempt_string(lasting, new_column), attempt_string(lasting, text)});
    object->comments = kept;
}

static void require_column(Ddl *ddl, const Object *relation, AstName column) {
    int number;
    if (relation->kind == OBJECT_TABLE) {
        if (!table_list_column(relation->table.table, column.text, &number, 0, ddl->error))
            ddl_stop(ddl, column.position);
        return;
    }
    if (!ddl_wants_checks(ddl)) return;
    const Bound *bound = ddl_bind_view(ddl, relation);
    ddl_require(ddl, bound);
    for (int i = 0; i < bound->column_count; i++)
        if (strcmp(bound->column_names[i], column.text) == 0) return;
    DDL_FAIL(ddl, column.position, STATE_UNDEFINED_COLUMN, "column \"%s\" does not exist in view \"%s\"",
             column.text, relation->named.name);
}

void ddl_comment(Ddl *ddl) {
    const AstComment *comment = &ddl->statement->comment;
    if (comment->kind == AST_OBJECT_INDEX || comment->kind == AST_OBJECT_ROLE)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "comments on indexes and roles are not supported");
    const Object *old = ddl_find(ddl, comment->kind, &comment->object);
    if (!old) ddl_stop(ddl, comment->object.path.position);
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    if (comment->column.text) require_column(ddl, old, comment->column);
    const char *column = comment->column.text ? comment->column.text : "";
    Object *object = ddl_clone(ddl, old);
    ddl_move_comment(ddl, object, column, column, comment->text);
    ddl_replace(ddl, old, object);
}

/* CREATE TYPE ... AS ENUM, and ALTER TYPE ... ADD VALUE. */
#include "engine/ddl/private.h"

#include <string.h>

enum { MAX_LABELS = 10000 };

void ddl_create_enum(Ddl *ddl) {
    AstNameList labels = ddl->statement->labels;
    if (!ddl_claim_name(ddl, OBJECT_ENUM)) return;
    if (labels.count > MAX_LABELS)
        DDL_FAIL(ddl, -1, STATE_PROGRAM_LIMIT_EXCEEDED, "an enum may have at most %d labels", MAX_LABELS);
    Object *object = ddl_draft(ddl, OBJECT_ENUM);
    const Text **texts = NEW_ARRAY(IN_OBJECT(ddl, object), const Text *, labels.count);
    for (int i = 0; i < labels.count; i++) {
        texts[i] = attempt_text(IN_OBJECT(ddl, object), labels.items[i].text, strlen(labels.items[i].text));
        for (int j = 0; j < i; j++)
            if (text_equals(texts[i], texts[j]))
                DDL_FAIL(ddl, labels.items[i].position, STATE_DUPLICATE_OBJECT,
                         "enum label \"%s\" is given twice", texts[i]->bytes);
    }
    object->enumeration.type = (EnumType){object->named.name, labels.count, texts};
    object->enumeration.first = &object->enumeration;
    object->enumeration.created_count = object->enumeration.label_count = labels.count;
    object->enumeration.most_labels = labels.count;
    ddl_replace(ddl, NULL, object);
}

static void forget_last_label(void *type) { ((EnumType *)type)->label_count--; }

static void keep_last_label(void *type) { (void)type; }

/* The catalog keeps every version of an enum, so each array of labels lasts as long as the database. A result
 * may outlive the rollback of a label that it holds, which is why no array is shorter than the one before. */
static void append_label(Ddl *ddl, Object *version, const char *label) {
    CatalogEnum *first = (CatalogEnum *)version->enumeration.first;
    int number = version->enumeration.label_count++;
    int length = number < first->most_labels ? first->most_labels : number + 1;
    const Text **labels = NEW_ARRAY(IN_OBJECT(ddl, version), const Text *, length);
    for (int i = 0; i < first->most_labels; i++) labels[i] = first->type.labels[i];
    labels[number] = attempt_text(IN_OBJECT(ddl, version), label, strlen(label));
    ddl_replace(ddl, catalog_current(ddl->catalog, version), version);
    ddl_require(ddl,
                store_add_action(ddl->store, forget_last_label, keep_last_label, &first->type, ddl->error));
    first->most_labels = length;
    first->type.labels = labels;
    first->type.label_count++;
}

/* A label is never taken away, so a mod that is loaded again finds its own already there. */
void ddl_alter_enum(Ddl *ddl) {
    const AstStatement *statement = ddl->statement;
    AstName label = statement->labels.items[0];
    const Object *old = ddl_find(ddl, AST_OBJECT_TYPE, &(AstObject){statement->path});
    if (!old) ddl_stop(ddl, statement->path.position);
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    if (statement->labels.count > 1)
        DDL_FAIL(ddl, statement->labels.items[1].position, STATE_FEATURE_NOT_SUPPORTED,
                 "BEFORE and AFTER are not supported: a new label comes last");
    const EnumType *type = &old->enumeration.first->type;
    for (int i = 0; i < type->label_count; i++) {
        if (strcmp(text_bytes(type->labels[i]), label.text) != 0) continue;
        if (ddl->session->runs_mod) return;
        error_set(ddl->error, STATE_DUPLICATE_OBJECT, "enum label \"%s\" already exists", label.text);
        ddl_skip_or_stop(ddl, statement->if_not_exists, label.position);
        return;
    }
    if (type->label_count == MAX_LABELS)
        DDL_FAIL(ddl, -1, STATE_PROGRAM_LIMIT_EXCEEDED, "an enum may have at most %d labels", MAX_LABELS);
    append_label(ddl, ddl_clone(ddl, old), label.text);
}

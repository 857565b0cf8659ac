/* CREATE TYPE ... AS ENUM. */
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
    ddl_replace(ddl, NULL, object);
}

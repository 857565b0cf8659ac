/* Definitions are kept as text and bound whenever they are used, so a change to one object could give the
 * names in another a new meaning. These calls see that it does not. Failures jump, as ddl.h describes. */
#pragma once

#include "engine/ddl.h"

/* What a definition binds to, in a form that can be compared. It has no words if it does not bind. */
typedef struct Meaning {
    const Object *object;
    LIST(uint64_t) words;
} Meaning;
typedef LIST(Meaning) MeaningList;

/* Around the making of an object that could take a name over: the meanings of all that has the name in it,
 * and then the refusal if one has changed. */
MeaningList meanings_note(Ddl *ddl, ObjectKind kind, const char *name);
void meanings_require(Ddl *ddl, MeaningList meanings);
/* Before a table or view gets the columns of `after`. A definition that this would change is rewritten to
 * read only the columns that it has now, under their present names; if that does not help, the change is
 * refused. */
void meanings_keep(Ddl *ddl, const Object *relation, const Table *before, const Table *after);

/* ddl_drop.c */

/* Whether the object's text, or that of a table's rules, may have the name. */
bool definition_has_name(const Object *object, const char *name);

/* ddl_code.c */

/* Gives a view, inlined function or system the text and the trees of another statement that creates it. */
void ddl_take_text(Ddl *ddl, Object *object, const AstStatement *statement);

/* pin.c */

/* Puts in the place of a view, function or system one that reads `(SELECT columns FROM relation)` for each
 * `relation`, if its text allows that. The columns are those of `shape`, which `renamed` may call otherwise.
 */
void pin_columns(Ddl *ddl, const Object *object, const Object *relation, const Table *shape,
                 const Table *renamed);
/* Whether the text may have the name as a word. */
bool text_has_name(const char *text, const char *name);

/* Suggests the name that was probably meant. */
#include "query/bind/binder.h"

#include <string.h>

void suggestion_add(Suggestion *suggestion, const char *schema, const char *name) {
    if (name && spelling_offer(&suggestion->name, name)) suggestion->schema = schema;
}

typedef struct Search {
    const Binder *binder;
    Suggestion *suggestion;
    CatalogKind kind;
} Search;

/* Objects that the role cannot use are not given away. */
static void offer_object(void *context, const CatalogObject *object) {
    const Search *search = context;
    const CatalogReader *catalog = search->binder->catalog;
    const char *role = search->binder->body->role;
    if ((object->kind == CATALOG_VIEW ? CATALOG_TABLE : object->kind) != search->kind) return;
    if (catalog->is_allowed && role && search->kind != CATALOG_ENUM &&
        !catalog->is_allowed(catalog->user, role, object,
                             search->kind == CATALOG_ROUTINE ? AST_MAY_EXECUTE : AST_MAY_SELECT))
        return;
    const CatalogObject *bare =
        catalog->find(catalog->user, search->binder->body->path, search->kind, NULL, object->name);
    bool needs_schema = !bare || strcmp(bare->schema, object->schema);
    suggestion_add(search->suggestion, needs_schema ? object->schema : NULL, object->name);
}

void suggestion_add_objects(Binder *b, Suggestion *suggestion, CatalogKind kind) {
    b->catalog->each(b->catalog->user, offer_object, &(Search){b, suggestion, kind});
}

void suggestion_hint(Binder *b, const Suggestion *suggestion) {
    const char *schema = suggestion->schema;
    if (suggestion->name.best)
        binder_hint(b, "Did you mean \"%s%s%s\"?", schema ? schema : "", schema ? "." : "",
                    suggestion->name.best);
}

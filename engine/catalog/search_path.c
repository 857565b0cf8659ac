/* What a name without a schema means. */
#include "engine/catalog/catalog.h"

#include <string.h>

const Object *search_path_next(const Catalog *catalog, SearchPath *path) {
    if (!path->schemas) path->schemas = PUBLIC_NAME;
    while (*(path->schemas += strspn(path->schemas, ", \""))) {
        char name[NAME_SIZE] = "";
        size_t length = strcspn(path->schemas, ",\"");
        const char *start = path->schemas;
        path->schemas += length;
        while (start[length - 1] == ' ') length--;
        memcpy(name, start, length < NAME_SIZE ? length : NAME_SIZE - 1);
        bool is_user = path->user && strcmp(name, "$user") == 0;
        const Object *schema = catalog_find(catalog, OBJECT_SCHEMA, NULL, is_user ? path->user : name);
        if (schema) return schema;
    }
    return NULL;
}

const Object *catalog_search(const Catalog *catalog, SearchPath path, ObjectKind kind, const char *schema,
                             const char *name) {
    if (schema && path.temporary && strcmp(schema, TEMPORARY_NAME) == 0) schema = path.temporary;
    if (schema || kind > OBJECT_ENUM) return catalog_find(catalog, kind, schema, name);
    const Object *found = path.temporary ? catalog_find(catalog, kind, path.temporary, name) : NULL;
    if (!found && !path.schemas) found = catalog_find(catalog, kind, PUBLIC_NAME, name);
    for (const Object *next; !found && path.schemas && (next = search_path_next(catalog, &path));)
        found = catalog_find(catalog, kind, next->named.name, name);
    return found ? found : catalog_find(catalog, kind, PG_CATALOG_NAME, name);
}

const char *search_path_fix(const Catalog *catalog, SearchPath path, const Attempt *attempt) {
    if (!path.schemas) return NULL;
    Sql list = {attempt, ""};
    for (const Object *schema; (schema = search_path_next(catalog, &path));)
        sql_add(&list, "%s%s", list.length ? ", " : "", schema->named.name);
    return strcmp(list.text, PUBLIC_NAME) == 0 ? NULL : list.text;
}

/* The catalog: a hash table of objects by name, whose changes are undone with the transaction. */
#include "engine/catalog/catalog.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static ObjectKind space_of(ObjectKind kind) { return kind == OBJECT_VIEW ? OBJECT_TABLE : kind; }

static uint64_t hash_name(ObjectKind kind, const char *name) {
    uint64_t hash = space_of(kind);
    while (*name) hash = hash * 31 + (unsigned char)*name++;
    return hash_fold(0, hash);
}

static int home_slot(const Catalog *catalog, ObjectKind kind, const char *name) {
    return (int)(hash_name(kind, name) & (uint64_t)(catalog->capacity - 1));
}

/* The slot that has the name, or the free one where it belongs. */
static int find_slot(const Catalog *catalog, ObjectKind kind, const char *schema, const char *name) {
    for (int slot = home_slot(catalog, kind, name);; slot = (slot + 1) & (catalog->capacity - 1)) {
        const Object *object = catalog->slots[slot];
        if (!object || (space_of(object->kind) == space_of(kind) && strcmp(object->named.name, name) == 0 &&
                        strcmp(object->named.schema, schema) == 0))
            return slot;
    }
}

static int slot_of(const Catalog *catalog, const Object *object) {
    return find_slot(catalog, object->kind, object->named.schema, object->named.name);
}

const Object *catalog_find(const Catalog *catalog, ObjectKind kind, const char *schema, const char *name) {
    if (!catalog->count) return NULL;
    if (!schema) schema = kind > OBJECT_ENUM ? "" : PUBLIC_NAME;
    return catalog->slots[find_slot(catalog, kind, schema, name)];
}

bool catalog_holds(const Catalog *catalog, const Object *object) {
    const Object *found = catalog->slots[slot_of(catalog, object)];
    while (found && found != object) found = object_next_overload(found);
    return found;
}

bool catalog_holds_alike(const Catalog *catalog, const Object *object) {
    const Object *found = catalog->slots[slot_of(catalog, object)];
    while (found && found->shared != object->shared) found = object_next_overload(found);
    return found;
}

const Object *catalog_current(const Catalog *catalog, const Object *object) {
    const Object *found = catalog->slots[slot_of(catalog, object)];
    while (found && found->order != object->order) found = object_next_overload(found);
    return found;
}

const Object *catalog_next(const Catalog *catalog, CatalogCursor *cursor) {
    if (cursor->object) cursor->object = object_next_overload(cursor->object);
    while (!cursor->object && cursor->slot < catalog->capacity)
        cursor->object = catalog->slots[cursor->slot++];
    return cursor->object;
}

static int by_order(const void *left, const void *right) {
    const Object *const *a = left, *const *b = right;
    return ((*a)->order > (*b)->order) - ((*a)->order < (*b)->order);
}

void objects_sort(ObjectList objects) {
    if (objects.count) qsort(objects.items, (size_t)objects.count, sizeof *objects.items, by_order);
}

ObjectList catalog_list(const Catalog *catalog, const Attempt *attempt) {
    int count = 0;
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);) count++;
    ObjectList list = {NEW_ARRAY(attempt, const Object *, count)};
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);)
        list.items[list.count++] = cursor.object;
    objects_sort(list);
    return list;
}

const Object *catalog_table(const Catalog *catalog, int id) {
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);)
        if (object_is_stored_table(cursor.object) && cursor.object->table.table->id == id)
            return cursor.object;
    return NULL;
}

/* Changes */

static void put(Catalog *catalog, const Object *object) {
    assert(catalog->count < catalog->capacity);
    catalog->slots[slot_of(catalog, object)] = object;
    catalog->count++;
    catalog->system_count += object->kind == OBJECT_SYSTEM;
}

/* The slots after the freed one are placed again, so that no search stops early at the gap. */
static void take(Catalog *catalog, const Object *object) {
    int slot = slot_of(catalog, object), mask = catalog->capacity - 1;
    assert(catalog->slots[slot] == object);
    catalog->slots[slot] = NULL;
    catalog->count--;
    catalog->system_count -= object->kind == OBJECT_SYSTEM;
    for (slot = (slot + 1) & mask; catalog->slots[slot]; slot = (slot + 1) & mask) {
        const Object *displaced = catalog->slots[slot];
        catalog->slots[slot] = NULL;
        catalog->slots[slot_of(catalog, displaced)] = displaced;
    }
}

/* Keeps the table at most half full. An undo needs no room, as it only restores an earlier count. */
static bool make_room(Catalog *catalog) {
    if (catalog->count * 2 < catalog->capacity) return true;
    Catalog larger = *catalog;
    larger.count = larger.system_count = 0;
    larger.capacity = catalog->capacity ? catalog->capacity * 2 : FIRST_CAPACITY;
    larger.slots = memory_zeroed(catalog->memory, sizeof *larger.slots * (size_t)larger.capacity);
    if (!larger.slots) return false;
    for (int i = 0; i < catalog->capacity; i++)
        if (catalog->slots[i]) put(&larger, catalog->slots[i]);
    memory_free(catalog->memory, catalog->slots);
    *catalog = larger;
    return true;
}

typedef struct Change {
    Definitions *definitions;
    const Object *old, *fresh;
    Catalog *frozen;
    uint64_t generation, rights_generation;
} Change;

static void undo_change(void *user) {
    Change *change = user;
    Catalog *catalog = &change->definitions->catalog;
    if (change->fresh) take(catalog, change->fresh);
    if (change->old) put(catalog, change->old);
    catalog->generation = change->generation;
    catalog->rights_generation = change->rights_generation;
    change->definitions->frozen = change->frozen;
    object_release(change->fresh);
    memory_free(catalog->memory, change);
}

static void release_change(void *user) {
    Change *change = user;
    Memory *memory = change->definitions->catalog.memory;
    object_release(change->old);
    memory_free(memory, change->frozen);
    memory_free(memory, change);
}

static bool keep_enum(Definitions *definitions, const Object *object) {
    size_t size = sizeof *definitions->enums * (size_t)(definitions->enum_count + 1);
    const Object **enums = memory_resize(definitions->catalog.memory, definitions->enums, size);
    if (!enums) return false;
    definitions->enums = enums;
    enums[definitions->enum_count++] = object_hold(object);
    return true;
}

static size_t neighbour_bit(const Definitions *definitions, const char *name, bool in_after) {
    return (2 * hash_name(OBJECT_SYSTEM, name) + in_after) % (8 * sizeof definitions->neighbours);
}

static void note_neighbours(Definitions *definitions, AstNameList names, bool in_after) {
    for (int i = 0; i < names.count; i++) {
        size_t bit = neighbour_bit(definitions, names.items[i].text, in_after);
        definitions->neighbours[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

bool definitions_may_name(const Definitions *definitions, const char *system, bool in_after) {
    size_t bit = neighbour_bit(definitions, system, in_after);
    return definitions->neighbours[bit / 64] >> bit % 64 & 1;
}

bool definitions_replace(Definitions *definitions, const Object *old, const Object *fresh, Error *error) {
    Catalog *catalog = &definitions->catalog;
    if (!make_room(catalog) || (fresh && fresh->kind == OBJECT_ENUM && !keep_enum(definitions, fresh)))
        return error_out_of_memory(error);
    Change *change = memory_alloc(catalog->memory, sizeof *change);
    if (!change) return error_out_of_memory(error);
    *change = (Change){
        definitions, old, fresh, definitions->frozen, catalog->generation, catalog->rights_generation};
    if (!store_add_action(definitions->store, undo_change, release_change, change, error)) {
        memory_free(catalog->memory, change);
        return false;
    }
    if (old) take(catalog, old);
    if (fresh) put(catalog, object_hold(fresh));
    if (fresh && fresh->kind == OBJECT_SYSTEM) {
        note_neighbours(definitions, fresh->system.definition->after, true);
        note_neighbours(definitions, fresh->system.definition->before, false);
    }
    definitions->has_search_paths |= fresh && fresh->named.search_path;
    definitions->frozen = NULL;
    catalog->generation = ++definitions->last_generation;
    if (old && old->kind >= OBJECT_SCHEMA) catalog->rights_generation = catalog->generation;
    return true;
}

Catalog *definitions_freeze(Definitions *definitions) {
    if (definitions->frozen) return definitions->frozen;
    const Catalog *catalog = &definitions->catalog;
    size_t size = sizeof *catalog->slots * (size_t)catalog->capacity;
    Catalog *frozen = memory_alloc(catalog->memory, sizeof *frozen + size);
    if (!frozen) return NULL;
    *frozen = *catalog;
    frozen->slots = memcpy(frozen + 1, catalog->slots, size);
    return definitions->frozen = frozen;
}

void definitions_init(Definitions *definitions, Memory *memory, Store *store) {
    *definitions = (Definitions){.catalog.memory = memory, .store = store};
}

void definitions_fini(Definitions *definitions) {
    Catalog *catalog = &definitions->catalog;
    for (int i = 0; i < catalog->capacity; i++) object_release(catalog->slots[i]);
    for (int i = 0; i < definitions->enum_count; i++) object_release(definitions->enums[i]);
    memory_free(catalog->memory, definitions->enums);
    memory_free(catalog->memory, catalog->slots);
    memory_free(catalog->memory, definitions->frozen);
}

/* The binder's view */

static const CatalogObject *reader_find(void *user, SearchPath path, CatalogKind kind, const char *schema,
                                        const char *name) {
    Annex *annex = ((const Catalog *)user)->annex;
    const Object *object = catalog_search(user, path, (ObjectKind)kind, schema, name);
    if (!object && annex &&
        (!schema || !strcmp(schema, PG_CATALOG_NAME) || !strcmp(schema, INFORMATION_SCHEMA_NAME)))
        object = annex->find(annex, (ObjectKind)kind, schema ? schema : PG_CATALOG_NAME, name);
    return object ? &object->named : NULL;
}

static const char *reader_first_schema(void *user, SearchPath path) {
    const Object *schema = search_path_next(user, &path);
    return schema ? schema->named.name : NULL;
}

static void reader_each(void *user, void (*visit)(void *context, const CatalogObject *), void *context) {
    for (CatalogCursor cursor = {0}; catalog_next(user, &cursor);)
        if (cursor.object->kind <= OBJECT_ENUM) visit(context, &cursor.object->named);
}

static bool reader_has_schema(void *user, const char *schema) {
    return catalog_find(user, OBJECT_SCHEMA, NULL, schema);
}

static bool reader_is_allowed(void *user, const char *role, const CatalogObject *object,
                              AstPrivilege privilege) {
    return rights_allow(user, role, object_of(object), privilege);
}

CatalogReader catalog_reader(const Catalog *catalog) {
    return (CatalogReader){(void *)catalog, reader_find,       reader_first_schema,
                           reader_each,     reader_has_schema, reader_is_allowed};
}

#include "engine/directory.h"

#include "engine/rights.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static ObjectKind space_of(ObjectKind kind) { return kind == OBJECT_VIEW ? OBJECT_TABLE : kind; }

static uint64_t hash_name(ObjectKind kind, const char *name) {
    uint64_t hash = space_of(kind);
    while (*name) hash = hash * 31 + (unsigned char)*name++;
    return hash_fold(0, hash);
}

static int home_slot(const Catalog *directory, ObjectKind kind, const char *name) {
    return (int)(hash_name(kind, name) & (uint64_t)(directory->capacity - 1));
}

/* The slot that has the name, or the free one where it belongs. */
static int find_slot(const Catalog *directory, ObjectKind kind, const char *schema, const char *name) {
    for (int slot = home_slot(directory, kind, name);; slot = (slot + 1) & (directory->capacity - 1)) {
        const Object *object = directory->slots[slot];
        if (!object || (space_of(object->kind) == space_of(kind) && strcmp(object->named.name, name) == 0 &&
                        strcmp(object->named.schema, schema) == 0))
            return slot;
    }
}

static int slot_of(const Catalog *directory, const Object *object) {
    return find_slot(directory, object->kind, object->named.schema, object->named.name);
}

const Object *directory_find(const Catalog *directory, ObjectKind kind, const char *schema,
                             const char *name) {
    if (!directory->count) return NULL;
    if (!schema) schema = kind > OBJECT_ENUM ? "" : PUBLIC_NAME;
    return directory->slots[find_slot(directory, kind, schema, name)];
}

bool directory_holds(const Catalog *directory, const Object *object) {
    const Object *found = directory->slots[slot_of(directory, object)];
    while (found && found != object) found = object_next_overload(found);
    return found;
}

const Object *directory_current(const Catalog *directory, const Object *object) {
    const Object *found = directory->slots[slot_of(directory, object)];
    while (found && found->order != object->order) found = object_next_overload(found);
    return found;
}

const Object *directory_next(const Catalog *directory, CatalogCursor *cursor) {
    if (cursor->object) cursor->object = object_next_overload(cursor->object);
    while (!cursor->object && cursor->slot < directory->capacity)
        cursor->object = directory->slots[cursor->slot++];
    return cursor->object;
}

static int by_order(const void *left, const void *right) {
    const Object *const *a = left, *const *b = right;
    return ((*a)->order > (*b)->order) - ((*a)->order < (*b)->order);
}

void objects_sort(ObjectList objects) {
    if (objects.count) qsort(objects.items, (size_t)objects.count, sizeof *objects.items, by_order);
}

ObjectList directory_list(const Catalog *directory, Arena *arena) {
    int count = 0;
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);) count++;
    ObjectList list = {ARENA_ARRAY(arena, const Object *, count)};
    if (!list.items) return list;
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);)
        list.items[list.count++] = cursor.object;
    objects_sort(list);
    return list;
}

const Object *directory_table(const Catalog *directory, int id) {
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);)
        if (object_is_stored_table(cursor.object) && cursor.object->table.table->id == id)
            return cursor.object;
    return NULL;
}

/* Changes */

static void put(Catalog *directory, const Object *object) {
    directory->slots[slot_of(directory, object)] = object;
    directory->count++;
    directory->system_count += object->kind == OBJECT_SYSTEM;
}

static void take(Catalog *directory, const Object *object) {
    int slot = slot_of(directory, object), mask = directory->capacity - 1;
    directory->slots[slot] = NULL;
    directory->count--;
    directory->system_count -= object->kind == OBJECT_SYSTEM;
    for (slot = (slot + 1) & mask; directory->slots[slot]; slot = (slot + 1) & mask) {
        const Object *displaced = directory->slots[slot];
        directory->slots[slot] = NULL;
        directory->slots[slot_of(directory, displaced)] = displaced;
    }
}

static bool make_room(Catalog *directory) {
    if (directory->count * 2 < directory->capacity) return true;
    Catalog larger = *directory;
    larger.count = larger.system_count = 0;
    larger.capacity = directory->capacity ? directory->capacity * 2 : FIRST_CAPACITY;
    larger.slots = memory_zeroed(directory->memory, sizeof *larger.slots * (size_t)larger.capacity);
    if (!larger.slots) return false;
    for (int i = 0; i < directory->capacity; i++)
        if (directory->slots[i]) put(&larger, directory->slots[i]);
    memory_free(directory->memory, directory->slots);
    *directory = larger;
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
    Catalog *directory = &change->definitions->directory;
    if (change->fresh) take(directory, change->fresh);
    if (change->old) put(directory, change->old);
    directory->generation = change->generation;
    directory->rights_generation = change->rights_generation;
    change->definitions->frozen = change->frozen;
    object_release(change->fresh);
    memory_free(directory->memory, change);
}

static void release_change(void *user) {
    Change *change = user;
    Memory *memory = change->definitions->directory.memory;
    object_release(change->old);
    memory_free(memory, change->frozen);
    memory_free(memory, change);
}

static bool keep_enum(Definitions *definitions, const Object *object) {
    size_t size = sizeof *definitions->enums * (size_t)(definitions->enum_count + 1);
    const Object **enums = memory_resize(definitions->directory.memory, definitions->enums, size);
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
    Catalog *directory = &definitions->directory;
    if (!make_room(directory) || (fresh && fresh->kind == OBJECT_ENUM && !keep_enum(definitions, fresh)))
        return error_out_of_memory(error);
    Change *change = memory_alloc(directory->memory, sizeof *change);
    if (!change) return error_out_of_memory(error);
    *change = (Change){
        definitions, old, fresh, definitions->frozen, directory->generation, directory->rights_generation};
    if (!store_add_action(definitions->store, undo_change, release_change, change, error)) {
        memory_free(directory->memory, change);
        return false;
    }
    if (old) take(directory, old);
    if (fresh) put(directory, object_hold(fresh));
    if (fresh && fresh->kind == OBJECT_SYSTEM) {
        note_neighbours(definitions, fresh->system.definition->after, true);
        note_neighbours(definitions, fresh->system.definition->before, false);
    }
    definitions->frozen = NULL;
    directory->generation = ++definitions->last_generation;
    if (old && old->kind >= OBJECT_SCHEMA) directory->rights_generation = directory->generation;
    return true;
}

Catalog *definitions_freeze(Definitions *definitions) {
    if (definitions->frozen) return definitions->frozen;
    const Catalog *directory = &definitions->directory;
    size_t size = sizeof *directory->slots * (size_t)directory->capacity;
    Catalog *frozen = memory_alloc(directory->memory, sizeof *frozen + size);
    if (!frozen) return NULL;
    *frozen = *directory;
    frozen->slots = memcpy(frozen + 1, directory->slots, size);
    return definitions->frozen = frozen;
}

void definitions_init(Definitions *definitions, Memory *memory, Store *store) {
    *definitions = (Definitions){.directory.memory = memory, .store = store};
}

void definitions_fini(Definitions *definitions) {
    Catalog *directory = &definitions->directory;
    for (int i = 0; i < directory->capacity; i++) object_release(directory->slots[i]);
    for (int i = 0; i < definitions->enum_count; i++) object_release(definitions->enums[i]);
    memory_free(directory->memory, definitions->enums);
    memory_free(directory->memory, directory->slots);
    memory_free(directory->memory, definitions->frozen);
}

/* The binder's view */

static const CatalogObject *catalog_find(void *user, CatalogKind kind, const char *schema, const char *name) {
    const Object *object = directory_find(user, (ObjectKind)kind, schema, name);
    if (!object && !schema) object = directory_find(user, (ObjectKind)kind, PG_CATALOG_NAME, name);
    return object ? &object->named : NULL;
}

static void catalog_each(void *user, void (*visit)(void *context, const CatalogObject *), void *context) {
    for (CatalogCursor cursor = {0}; directory_next(user, &cursor);)
        if (cursor.object->kind <= OBJECT_ENUM) visit(context, &cursor.object->named);
}

static bool catalog_has_schema(void *user, const char *schema) {
    return directory_find(user, OBJECT_SCHEMA, NULL, schema);
}

static bool catalog_is_allowed(void *user, const char *role, const CatalogObject *object,
                               AstPrivilege privilege) {
    return rights_allow(user, role, object_of(object), privilege);
}

CatalogReader directory_catalog(const Catalog *directory) {
    return (CatalogReader){(void *)directory, catalog_find, catalog_each, catalog_has_schema,
                           catalog_is_allowed};
}

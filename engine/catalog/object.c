/* The lifetimes of objects, and facts about them. */
#include "engine/catalog/catalog.h"

#include <assert.h>
#include <string.h>

Object *object_new(Memory *memory, ObjectKind kind, SharedArena *syntax) {
    Object *object = memory_zeroed(memory, sizeof *object);
    SharedArena *shared = object ? shared_arena_new(memory, syntax) : NULL;
    if (!shared) {
        memory_free(memory, object);
        return NULL;
    }
    object->kind = kind;
    if (kind <= OBJECT_ENUM) object->named.kind = (CatalogKind)kind;
    object->shared = shared;
    atomic_init(&object->references, 1);
    return object;
}

Object *object_clone(const Object *object) {
    /* An empty arena adds nothing, so that switching a system on and off does not lengthen a chain. */
    SharedArena *parent = object->shared->arena.chunks ? object->shared : object->shared->parent;
    Object *clone = object_new(object->shared->arena.memory, object->kind, parent);
    if (!clone) return NULL;
    memcpy(clone, object, offsetof(Object, references));
    memcpy(&clone->source, &object->source, sizeof *object - offsetof(Object, source));
    shared_arena_hold(clone->original_arena);
    if (clone->kind == OBJECT_ROUTINE) clone->routine.next_overload = NULL;
    return clone;
}

Object *object_clone_alike(const Object *object) {
    Object *clone = object_clone(object);
    if (!clone) return NULL;
    shared_arena_release(clone->shared);
    clone->shared = shared_arena_hold(object->shared);
    return clone;
}

Object *object_hold(const Object *object) {
    Object *held = (Object *)object;
    assert(!held || atomic_load(&held->references) > 0);
    if (held) atomic_fetch_add(&held->references, 1);
    return held;
}

void object_release(const Object *object) {
    Object *held = (Object *)object;
    assert(!held || atomic_load(&held->references) > 0);
    while (held && atomic_fetch_sub(&held->references, 1) == 1) {
        Object *next = (Object *)object_next_overload(held);
        Memory *memory = held->shared->arena.memory;
        shared_arena_release(held->shared);
        shared_arena_release(held->original_arena);
        memory_free(memory, held);
        held = next;
    }
}

const char *object_kind_name(const Object *object) {
    static const char *const names[] = {"table", "view", "function", "type", "system", "schema", "role"};
    if (object->kind == OBJECT_TABLE && object->is_component) return "component";
    if (object->kind == OBJECT_ROUTINE && object->routine.kind == ROUTINE_PROCEDURE) return "procedure";
    return names[object->kind];
}

const char *object_comment(const Object *object, const char *column) {
    for (int i = 0; i < object->comments.count; i++)
        if (strcmp(object->comments.items[i].column, column) == 0) return object->comments.items[i].text;
    return NULL;
}

const char *origin_name(Origin origin) {
    static const char *const names[] = {[ORIGIN_USER] = "user",
                                        [ORIGIN_STATE] = "state",
                                        [ORIGIN_BUILT_IN] = "built_in",
                                        [ORIGIN_DERIVED] = "derived"};
    return names[origin];
}

int table_find_column(const Table *table, const char *name) {
    for (int i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0) return i;
    return -1;
}

int table_identity_column(const CatalogTable *table) {
    for (int i = 0; table->columns && i < table->table->column_count; i++)
        if (table->columns[i].identity != AST_IDENTITY_NONE) return i;
    return -1;
}

bool table_list_column(const Table *table, const char *name, int *list, int count, Error *error) {
    list[count] = table_find_column(table, name);
    if (list[count] < 0)
        return error_set(error, STATE_UNDEFINED_COLUMN, "column \"%s\" does not exist in table \"%s\"", name,
                         table->name);
    for (int i = 0; i < count; i++)
        if (list[i] == list[count])
            return error_set(error, STATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once", name);
    return true;
}

bool table_is_entity_key(const Object *table, const ForeignKey *key, const Object *parent) {
    return table->is_component && key->columns[0] == 0 && key->on_delete == DELETE_CASCADE &&
           strcmp(parent->named.name, ENTITIES_NAME) == 0 && strcmp(parent->named.schema, PUBLIC_NAME) == 0;
}

/* The order of the systems in a schedule: a topological sort that keeps to the order of creation. */
#include "engine/catalog/catalog.h"

#include <stdlib.h>
#include <string.h>

typedef enum Mark { UNPLACED, PLACING, PLACED } Mark;

/* System `from` must run before system `to`; both are places in the order of creation. */
typedef struct Edge {
    int to, from;
} Edge;

typedef struct Sorter {
    const Catalog *catalog;
    ObjectList systems, order;
    Mark *marks;
    Edge *edges;
    int edge_count;
    int *first_edges; /* for each system, and one more: where the edges to it begin */
    Error *error;
} Sorter;

static int by_creation(const void *key, const void *item) {
    int64_t a = ((const Object *)key)->order, b = (*(const Object *const *)item)->order;
    return (a > b) - (a < b);
}

static int by_ends(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    return a->to != b->to ? a->to - b->to : a->from - b->from;
}

static void add_edges(Sorter *sorter, int number, AstNameList names, bool is_after) {
    for (int i = 0; i < names.count; i++) {
        const Object *other = catalog_find(sorter->catalog, OBJECT_SYSTEM, NULL, names.items[i].text);
        const Object **found = other ? bsearch(other, sorter->systems.items, (size_t)sorter->systems.count,
                                               sizeof other, by_creation)
                                     : NULL;
        if (!found) continue;
        int place = (int)(found - sorter->systems.items);
        sorter->edges[sorter->edge_count++] = is_after ? (Edge){number, place} : (Edge){place, number};
    }
}

static void list_edges(Sorter *sorter) {
    for (int i = 0; i < sorter->systems.count; i++) {
        add_edges(sorter, i, sorter->systems.items[i]->system.definition->after, true);
        add_edges(sorter, i, sorter->systems.items[i]->system.definition->before, false);
    }
    qsort(sorter->edges, (size_t)sorter->edge_count, sizeof *sorter->edges, by_ends);
    for (int i = 0, edge = 0; i <= sorter->systems.count; i++) {
        while (edge < sorter->edge_count && sorter->edges[edge].to < i) edge++;
        sorter->first_edges[i] = edge;
    }
}

/* Places a system, after all that must precede it. */
static bool place(Sorter *sorter, int number) {
    const Object *system = sorter->systems.items[number];
    if (sorter->marks[number] == PLACED) return true;
    if (sorter->marks[number] == PLACING)
        return error_set(sorter->error, STATE_INVALID_OBJECT_DEFINITION,
                         "system \"%s\" would have to run before itself", system->named.name);
    sorter->marks[number] = PLACING;
    for (int i = sorter->first_edges[number]; i < sorter->first_edges[number + 1]; i++)
        if (!place(sorter, sorter->edges[i].from)) return false;
    sorter->marks[number] = PLACED;
    sorter->order.items[sorter->order.count++] = system;
    return true;
}

static bool is_in_schedule(const Object *object, const char *name) {
    return object && object->kind == OBJECT_SYSTEM &&
           strcmp(object->system.definition->schedule.text, name) == 0;
}

bool schedule_order(const Catalog *catalog, const char *name, Arena *arena, ObjectList *order, Error *error) {
    const Object **systems = arena_alloc_raw(arena, sizeof *systems * (size_t)catalog->count);
    if (!systems) return error_out_of_memory(error);
    int count = 0, name_count = 0;
    for (int slot = 0; slot < catalog->capacity; slot++) {
        const Object *system = catalog->slots[slot];
        if (!is_in_schedule(system, name)) continue;
        if (count == MAX_SYSTEMS)
            return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "a schedule may have at most %d systems",
                             MAX_SYSTEMS);
        systems[count++] = system;
        name_count += system->system.definition->after.count + system->system.definition->before.count;
    }
    Sorter sorter = {.catalog = catalog,
                     .systems = {systems, count},
                     .order = {ARENA_ARRAY(arena, const Object *, count)},
                     .marks = ARENA_ARRAY(arena, Mark, count),
                     .edges = ARENA_ARRAY(arena, Edge, name_count + 1),
                     .first_edges = ARENA_ARRAY(arena, int, count + 1),
                     .error = error};
    if (!sorter.order.items || !sorter.marks || !sorter.edges || !sorter.first_edges)
        return error_out_of_memory(error);
    objects_sort(sorter.systems);
    list_edges(&sorter);
    for (int i = 0; i < count; i++)
        if (!place(&sorter, i)) return false;
    *order = sorter.order;
    return true;
}

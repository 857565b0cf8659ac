/* CREATE SYSTEM, ALTER SYSTEM and ALTER SCHEDULE. */
#include "engine/ddl/private.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void require_neighbours(Ddl *ddl, AstNameList names, const char *schedule) {
    for (int i = 0; i < names.count; i++) {
        AstName name = names.items[i];
        const Object *other = catalog_find(ddl->catalog, OBJECT_SYSTEM, NULL, name.text);
        if (!other)
            DDL_FAIL(ddl, name.position, STATE_UNDEFINED_OBJECT, "system \"%s\" does not exist", name.text);
        const char *its_schedule = other->system.definition->schedule.text;
        if (strcmp(its_schedule, schedule) != 0)
            DDL_FAIL(ddl, name.position, STATE_INVALID_OBJECT_DEFINITION,
                     "system \"%s\" is in schedule \"%s\", not in \"%s\"", name.text, its_schedule, schedule);
    }
}

/* Among built-in schedules, one that nothing else names is most likely misspelt. */
static void warn_of_unknown_schedule(Session *session, const Object *system) {
    const char *schedule = system->system.definition->schedule.text;
    bool has_built_ins = false;
    for (CatalogCursor cursor = {0}; catalog_next(session->catalog, &cursor);) {
        const Object *other = cursor.object;
        bool is_system = other->kind == OBJECT_SYSTEM;
        if (other == system || !other->source.text) continue;
        if (is_system && strcmp(other->system.definition->schedule.text, schedule) == 0 &&
            other->order < system->order)
            return;
        for (const char *at = other->source.text; (at = strcasestr(at, "schedule "));)
            if (strncasecmp(at += strlen("schedule "), schedule, strlen(schedule)) == 0) return;
        has_built_ins |= is_system && other->origin != ORIGIN_USER;
    }
    Error warning;
    error_set(&warning, STATE_WARNING, "nothing runs schedule \"%s\" yet", schedule);
    error_hint(&warning, "SELECT DISTINCT schedule FROM catalog.systems lists the others.");
    if (has_built_ins) report_notice(session, "warning", &warning);
}

void ddl_warn_of_schedules(Session *session) {
    for (CatalogCursor cursor = {0}; catalog_next(session->catalog, &cursor);)
        if (cursor.object->kind == OBJECT_SYSTEM && cursor.object->origin == ORIGIN_USER)
            warn_of_unknown_schedule(session, cursor.object);
}

/* False only if every chain of systems that leads on from this one, forwards or backwards, ends within two
 * steps. */
static bool may_lead_far(const Ddl *ddl, const Object *system, bool is_forwards) {
    const Definitions *definitions = &ddl->session->database->definitions;
    AstNameList names = is_forwards ? system->system.definition->before : system->system.definition->after;
    for (int i = 0; i < names.count; i++) {
        const AstSystem *next =
            catalog_find(ddl->catalog, OBJECT_SYSTEM, NULL, names.items[i].text)->system.definition;
        if ((is_forwards ? next->before : next->after).count ||
            definitions_may_name(definitions, names.items[i].text, is_forwards))
            return true;
    }
    return definitions_may_name(definitions, system->named.name, is_forwards);
}

/* Ordering a schedule takes a pass over it, which most new systems can be spared: a circle is endless both
 * ways. */
static void require_order(Ddl *ddl, const Object *system) {
    const AstSystem *definition = system->system.definition;
    bool may_circle = may_lead_far(ddl, system, true) && may_lead_far(ddl, system, false);
    ObjectList order;
    if (may_circle || ddl->catalog->system_count > MAX_SYSTEMS)
        ddl_require(ddl,
                    schedule_order(ddl->catalog, definition->schedule.text, &ddl->arena, &order, ddl->error));
}

void ddl_create_system(Ddl *ddl) {
    const AstSystem *definition = &ddl->statement->system;
    ddl_require_superuser(ddl, "create a system");
    const Object *old = ddl_existing(ddl, OBJECT_SYSTEM);
    if (!(old && ddl->statement->or_replace) && !ddl_claim_name(ddl, OBJECT_SYSTEM)) return;
    Object *system = ddl_draft(ddl, OBJECT_SYSTEM);
    system->system = (System){definition, true, NEW(IN_OBJECT(ddl, system), SystemStatistics)};
    atomic_init(&system->system.statistics->nanoseconds, -1);
    if (old) ddl_inherit(ddl, system, old);
    ddl_replace(ddl, old, system);
    if (!ddl_wants_checks(ddl)) return;
    require_neighbours(ddl, definition->after, definition->schedule.text);
    require_neighbours(ddl, definition->before, definition->schedule.text);
    require_order(ddl, system);
    ddl_check(ddl, system);
    if (system->origin == ORIGIN_USER && !ddl->session->is_loading)
        warn_of_unknown_schedule(ddl->session, system);
}

void ddl_alter_system(Ddl *ddl) {
    ddl_require_superuser(ddl, "alter a system");
    const Object *old = ddl_find(ddl, AST_OBJECT_SYSTEM, &(AstObject){ddl->statement->path});
    if (!old) {
        ddl_skip_or_stop(ddl, ddl->statement->if_exists, ddl->statement->path.position);
        return;
    }
    Object *system = ddl_clone(ddl, old);
    system->system.is_enabled = ddl->statement->is_enabled;
    ddl_replace(ddl, old, system);
}

static int by_value(const void *left, const void *right) {
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* The systems swap their places in the order of creation. Saves know objects by those places, so only an
 * application may do this, while it is being installed. */
void ddl_order_schedule(Ddl *ddl) {
    const char *schedule = ddl->statement->path.name;
    AstNameList names = ddl->statement->labels;
    ddl_require_superuser(ddl, "order a schedule");
    if (ddl->session->settings.origin == ORIGIN_USER || ddl->session->is_restoring ||
        UPCALL(ddl->session, redo_is_started)(ddl->session->database))
        DDL_FAIL(ddl, -1, STATE_INSUFFICIENT_PRIVILEGE,
                 "only a game orders its schedules: give your own systems AFTER or BEFORE");
    require_neighbours(ddl, names, schedule);
    ObjectList systems;
    ddl_require(ddl, schedule_order(ddl->catalog, schedule, &ddl->arena, &systems, ddl->error));
    int64_t *places = NEW_ARRAY(&ddl->attempt, int64_t, systems.count);
    for (int i = 0; i < systems.count; i++) {
        int count = 0;
        for (int k = 0; k < names.count; k++)
            count += strcmp(names.items[k].text, systems.items[i]->named.name) == 0;
        if (count != 1)
            DDL_FAIL(ddl, -1, STATE_INVALID_OBJECT_DEFINITION,
                     "the order of schedule \"%s\" must name system \"%s\" once", schedule,
                     systems.items[i]->named.name);
        places[i] = systems.items[i]->order;
    }
    qsort(places, (size_t)systems.count, sizeof *places, by_value);
    for (int i = 0; i < names.count; i++) {
        const Object *old = catalog_find(ddl->catalog, OBJECT_SYSTEM, NULL, names.items[i].text);
        if (old->order == places[i]) continue;
        Object *system = ddl_clone(ddl, old);
        system->order = places[i];
        ddl_replace(ddl, old, system);
    }
}

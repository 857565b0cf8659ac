/* The statements that turn one dump of definitions into another. */
#include "engine/persist/save.h"

#include <string.h>

const DumpEntry *dump_find(Dump dump, int64_t order) {
    for (int low = 0, high = dump.count; low < high;) {
        int middle = (low + high) / 2;
        if (dump.items[middle].order == order) return &dump.items[middle];
        if (dump.items[middle].order < order)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool is_same_text(const DumpEntry *a, const DumpEntry *b) {
    return strcmp(a->create.sql, b->create.sql) == 0;
}

/* Views, routines and systems can be replaced where they stand. */
bool dumps_share(Dump old, Dump new, int64_t order) {
    const DumpEntry *before = dump_find(old, order), *after = dump_find(new, order);
    if (!before && !after) return true; /* it was left out of both, as it has not changed */
    return before && after && (before->kind != OBJECT_TABLE || is_same_text(before, after));
}

/* Whether `other` has the rule, and does not lose it with a table that is made again. */
static bool keeps_rule(Dump old, Dump new, const DumpEntry *other, const DumpRule *rule) {
    if (rule->parent && !dumps_share(old, new, rule->parent)) return false;
    for (int i = 0; i < other->rules.count; i++)
        if (strcmp(other->rules.items[i].make, rule->make) == 0) return true;
    return false;
}

static void add_statement(SavedStatements *statements, const DumpEntry *entry, const char *sql,
                          const Attempt *attempt) {
    SavedStatement statement = entry->create;
    statement.sql = sql;
    if (*sql) APPEND(attempt, *statements, statement);
}

static void unmake_rules(Dump old, Dump new, bool are_keys, Save *save, const Attempt *attempt) {
    for (const DumpEntry *entry = old.items; old.count && entry < old.items + old.count; entry++) {
        if (!entry->rules.count || !dumps_share(old, new, entry->order)) continue;
        for (const DumpRule *rule = entry->rules.items;
             entry->rules.count && rule < entry->rules.items + entry->rules.count; rule++)
            if (!rule->parent != are_keys && !keeps_rule(old, new, dump_find(new, entry->order), rule))
                add_statement(&save->definitions, entry, rule->unmake, attempt);
    }
}

static void make_rules(Dump old, Dump new, bool are_keys, Save *save, const Attempt *attempt) {
    for (const DumpEntry *entry = new.items; new.count &&entry < new.items + new.count; entry++) {
        if (!entry->rules.count) continue;
        const DumpEntry *before = dump_find(old, entry->order);
        bool is_fresh = !before || !is_same_text(before, entry);
        for (const DumpRule *rule = entry->rules.items;
             entry->rules.count && rule < entry->rules.items + entry->rules.count; rule++)
            if (!rule->parent != are_keys && (is_fresh || !keeps_rule(old, new, before, rule)))
                add_statement(&save->rules, entry, rule->make, attempt);
    }
}

void dumps_compare(Dump old, Dump new, Save *save, const Attempt *attempt) {
    /* A statement may need the objects of the kinds before its own. */
    static const ObjectKind kinds[] = {OBJECT_ROLE,    OBJECT_SCHEMA, OBJECT_ENUM,  OBJECT_TABLE,
                                       OBJECT_ROUTINE, OBJECT_VIEW,   OBJECT_SYSTEM};
    enum { KIND_COUNT = sizeof kinds / sizeof *kinds };
    unmake_rules(old, new, true, save, attempt);
    unmake_rules(old, new, false, save, attempt);
    for (int k = KIND_COUNT; k-- > 0;)
        for (const DumpEntry *entry = old.items; old.count && entry < old.items + old.count; entry++)
            if (entry->kind == kinds[k] && !dumps_share(old, new, entry->order))
                add_statement(&save->definitions, entry, entry->drop, attempt);
    for (int k = 0; k < KIND_COUNT; k++) {
        for (const DumpEntry *entry = new.items; new.count &&entry < new.items + new.count; entry++) {
            if (entry->kind != kinds[k]) continue;
            const DumpEntry *before = dump_find(old, entry->order);
            if (!before || !is_same_text(before, entry))
                add_statement(&save->definitions, entry, entry->create.sql, attempt);
            for (int i = before ? before->additions.count : 0; i < entry->additions.count; i++)
                add_statement(&save->definitions, entry, entry->additions.items[i], attempt);
        }
    }
    make_rules(old, new, false, save, attempt);
    make_rules(old, new, true, save, attempt);
}

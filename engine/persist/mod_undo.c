/* What a mod's script has done, as a save that undoes it, and the rows that outlast its reloading. */
#include "engine/persist/mod_undo.h"

#include <string.h>

/* The state of play is not a mod's to take back, so only tables that can hold rules are watched. */
static bool holds_rules(const Object *table) {
    if (!table_is_saved(table) || table->is_component || table->origin == ORIGIN_STATE) return false;
    return strcmp(table->named.name, ENTITIES_NAME) != 0 &&
           (table->origin == ORIGIN_BUILT_IN || table_primary_key(table) >= 0);
}

ModStart mod_start(const Session *session, const Attempt *attempt) {
    ModStart start = {dump_of(session->catalog, attempt)};
    for (CatalogCursor cursor = {0}; catalog_next(session->catalog, &cursor);) {
        const Object *table = cursor.object;
        /* A derived table may be large, and takes a copy of itself at its first edit. */
        if (!holds_rules(table) || (table->origin == ORIGIN_DERIVED && !table->original)) continue;
        APPEND(attempt, start.tables,
               (BaselineTable){table->order, saved_rows_copy(session->snapshot, table, attempt),
                               table_latest_version(session->snapshot, table->table.table)});
    }
    return start;
}

/* What the table held at the start, or NULL if it has not changed or is not watched. */
static const SavedRows *earlier_rows(const Session *session, const ModStart *start, const Object *table) {
    if (!holds_rules(table)) return NULL;
    uint64_t version = table_latest_version(session->snapshot, table->table.table);
    for (int i = 0; i < start->tables.count; i++) {
        const BaselineTable *known = &start->tables.items[i];
        if (known->order == table->order) return known->version == version ? NULL : &known->rows;
    }
    return table->original;
}

ModEffects mod_finish(const Session *session, const ModStart *start, const Attempt *attempt) {
    Save undo = {"", "", ""}, seeds = undo;
    Dump dump = dump_of(session->catalog, attempt);
    dumps_compare(dump, start->dump, &undo, attempt);
    ObjectList objects = catalog_list(session->catalog, attempt);
    for (int i = 0; i < objects.count; i++) {
        const Object *table = objects.items[i];
        if (!table_is_saved(table)) continue;
        const SavedRows *earlier = earlier_rows(session, start, table);
        if (!dumps_share(start->dump, dump, table->order))
            APPEND(attempt, seeds.rows, saved_rows_view(session->snapshot, table, attempt));
        else if (earlier && table_primary_key(table) >= 0)
            save_add_edits(&undo, session->snapshot, table, earlier, true, attempt);
        else if (earlier)
            APPEND(attempt, undo.rows, *earlier);
    }
    return (ModEffects){save_encode(&undo, attempt), save_encode(&seeds, attempt)};
}

static Save decoded(SaveBytes bytes, const Attempt *attempt) {
    Save save;
    if (!save_decode(&save, bytes, attempt))
        ATTEMPT_FAIL(attempt, STATE_DATA_CORRUPTED, "catalog.mods is damaged");
    return save;
}

static bool has_same_columns(const SavedRows *a, const SavedRows *b) {
    if (a->columns.count != b->columns.count) return false;
    for (int i = 0; i < a->columns.count; i++)
        if (strcmp(a->columns.items[i].name, b->columns.items[i].name) != 0 ||
            a->columns.items[i].type.kind != b->columns.items[i].type.kind)
            return false;
    return true;
}

/* What has happened to a table since the script filled it. Without a key to tell rows by, any change keeps
 * them all. So does a component, as the script's second run cannot give it the same entities. */
static void keep_changes(const Session *session, const SavedRows *seed, const SavedRows *now, Save *kept,
                         const Attempt *attempt) {
    const Object *table = saved_rows_table(session, now);
    bool is_comparable = has_same_columns(seed, now) && !table->is_component;
    if (is_comparable && saved_rows_equal(seed, now)) return;
    if (is_comparable && seed->count && table_primary_key(table) >= 0)
        save_add_edits(kept, session->snapshot, table, seed, false, attempt);
    else if (now->count || seed->count)
        APPEND(attempt, kept->rows, *now);
}

void mod_put_rows(Session *session, const Save *save, const Attempt *attempt) {
    for (int i = 0; i < save->rows.count; i++) {
        const SavedRows *rows = &save->rows.items[i];
        const Object *table = saved_rows_table(session, rows);
        bool is_derived_afresh = table && table->origin == ORIGIN_DERIVED && !table->original;
        if (!is_derived_afresh) attempt_require(attempt, save_apply_rows(session, rows));
    }
}

static void run_statements(Session *session, SavedStatements statements, bool are_rules,
                           const Attempt *attempt) {
    for (int i = 0; i < statements.count; i++)
        attempt_require(attempt, save_run_statement(session, &statements.items[i], are_rules, false));
}

Save mod_undo(Session *session, ModEffects effects, const Attempt *attempt) {
    Save undo = decoded(effects.undo, attempt), seeds = decoded(effects.seeds, attempt);
    Save kept = {"", "", ""}, present = kept;
    for (int i = 0; i < seeds.rows.count; i++) {
        const Object *table = saved_rows_table(session, &seeds.rows.items[i]);
        if (!table) continue;
        SavedRows now = saved_rows_copy(session->snapshot, table, attempt);
        APPEND(attempt, present.rows, now);
        keep_changes(session, &seeds.rows.items[i], &now, &kept, attempt);
    }
    /* Edits point at their tables' texts, which are about to go. */
    kept = decoded(save_encode(&kept, attempt), attempt);
    run_statements(session, undo.definitions, false, attempt);
    mod_put_rows(session, &present, attempt); /* of tables that the mod only altered */
    mod_put_rows(session, &undo, attempt);
    run_statements(session, undo.rules, true, attempt);
    return kept;
}

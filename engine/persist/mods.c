/* Mods: scripts that are loaded under a name, and can be taken back. They are listed in an ordinary table, so
 * transactions, saves and the redo log keep them. Each may build on those before it: to change one, the later
 * ones are undone first, and run again afterwards. */
#include "engine/ddl/ddl.h"
#include "engine/persist/mod_undo.h"

#include <string.h>

enum { NAME, SCRIPT, IS_NAMED, UNDO, SEEDS, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"name", "script", "is_named", "undo", "seeds"};
static const Type column_types[COLUMN_COUNT] = {
    {TYPE_TEXT}, {TYPE_TEXT}, {TYPE_BOOLEAN}, {TYPE_BYTEA}, {TYPE_BYTEA}};
static const SavedStatement create_list = {
    ORIGIN_USER, OWNER_NAME, "",
    "CREATE TABLE IF NOT EXISTS catalog.mods (name TEXT NOT NULL, script TEXT NOT NULL, "
    "is_named BOOLEAN NOT NULL, undo BYTEA NOT NULL, seeds BYTEA NOT NULL)"};

typedef struct Mod {
    const char *name, *script;
    bool is_named; /* by the user, and not only brought by a save */
    ModEffects effects;
    Save kept; /* while it is undone */
} Mod;

typedef LIST(Mod) ModList;

typedef struct Change {
    Attempt attempt;
    Arena arena;
    Session *session;
    bool is_outermost, was_loading;
    ModList mods;
    int first, current; /* the mods from `first` on are run again */
    const char *name, *script;
    bool has_undone;
    ModStart start;
} Change;

/* The list */

static const char *string_in(const Change *change, const SavedRows *rows, int column, int row) {
    const Text *text = vector_get(rows->columns.items[column].vector, PHYSICAL_TEXT, row).text;
    return attempt_string(&change->attempt, text_bytes(text));
}

static SaveBytes bytes_in(const SavedRows *rows, int column, int row) {
    const Text *text = vector_get(rows->columns.items[column].vector, PHYSICAL_TEXT, row).text;
    return (SaveBytes){(uint8_t *)text_bytes(text), (size_t)text_length(text)};
}

static void read_list(Attempt *attempt) {
    Change *change = (Change *)attempt;
    change->mods = (ModList){0};
    const Object *table = saved_rows_table(change->session, &(SavedRows){"catalog", "mods"});
    if (!table) return;
    SavedRows rows = saved_rows_copy(change->session->snapshot, table, attempt);
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (i >= rows.columns.count || rows.columns.items[i].type.kind != column_types[i].kind)
            ATTEMPT_FAIL(attempt, STATE_DATA_CORRUPTED, "catalog.mods is damaged");
    for (int row = 0; row < rows.count; row++)
        APPEND(attempt, change->mods,
               (Mod){string_in(change, &rows, NAME, row),
                     string_in(change, &rows, SCRIPT, row),
                     vector_get(rows.columns.items[IS_NAMED].vector, PHYSICAL_I32, row).integer,
                     {bytes_in(&rows, UNDO, row), bytes_in(&rows, SEEDS, row)}});
}

static Value text_value(const Attempt *attempt, const void *bytes, size_t size) {
    return (Value){.text = attempt_text(attempt, bytes, size)};
}

static void write_list(Attempt *attempt) {
    Change *change = (Change *)attempt;
    SavedRows rows = {"catalog", "mods", ROWS_WHOLE, 0, change->mods.count};
    const Vector *vectors = attempt_rows(attempt, column_types, COLUMN_COUNT, rows.count)->columns;
    for (int i = 0; i < COLUMN_COUNT; i++)
        APPEND(attempt, rows.columns, (SavedColumn){column_names[i], column_types[i], vectors[i]});
    for (int row = 0; row < rows.count; row++) {
        const Mod *mod = &change->mods.items[row];
        Value values[COLUMN_COUNT] = {text_value(attempt, mod->name, strlen(mod->name)),
                                      text_value(attempt, mod->script, strlen(mod->script)),
                                      {.integer = mod->is_named},
                                      text_value(attempt, mod->effects.undo.bytes, mod->effects.undo.size),
                                      text_value(attempt, mod->effects.seeds.bytes, mod->effects.seeds.size)};
        for (int i = 0; i < COLUMN_COUNT; i++)
            vector_set(vectors[i], type_physical(column_types[i]), row, values[i]);
    }
    attempt_require(attempt, session_write(change->session) && save_apply_rows(change->session, &rows));
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Its place, or the end of the list. A save may know the same file by another path. */
static int find_mod(ModList mods, const char *name) {
    for (int i = 0; i < mods.count; i++)
        if (strcmp(mods.items[i].name, name) == 0) return i;
    for (int i = 0; i < mods.count; i++)
        if (!mods.items[i].is_named && strcmp(file_name(mods.items[i].name), file_name(name)) == 0) return i;
    return mods.count;
}

/* A change is several statements in one transaction, which it opens if there is none. */

static void begin(Change *change, Session *session) {
    *change = (Change){.session = session,
                       .is_outermost = session->transaction == COLONNADE_IDLE,
                       .was_loading = session->is_loading};
    arena_init(&change->arena, &session->memory);
    change->attempt = (Attempt){&change->arena, &session->error};
    if (change->is_outermost) session->transaction = COLONNADE_IN_TRANSACTION;
    session->is_loading = true;
}

static bool step(Change *change, void (*work)(Attempt *)) {
    Session *session = change->session;
    bool ok = session_enter(session) && attempt_run(&change->attempt, work);
    session->is_restoring = false;
    return session_leave(session, ok);
}

/* A step that failed has rolled back already. */
static bool end(Change *change, bool ok) {
    Session *session = change->session;
    arena_fini(&change->arena);
    session->is_loading = change->was_loading;
    bool is_entered = ok && session_enter(session);
    if (change->is_outermost) session->transaction = COLONNADE_IDLE;
    return ok && session_leave(session, is_entered);
}

/* The steps */

/* Between undoing and running again, a key may lack its row. Only the last check counts. */
static void resume_keys(Change *change, bool is_last) {
    Session *session = change->session;
    bool keys_hold = store_resume_foreign_keys(session->database->store, &session->error);
    attempt_require(&change->attempt, keys_hold || !is_last);
}

static void undo_from_first(Change *change) {
    change->has_undone = change->first < change->mods.count;
    if (!change->has_undone) return;
    store_suspend_foreign_keys(change->session->database->store);
    for (int i = change->mods.count - 1; i >= change->first; i--)
        change->mods.items[i].kept =
            mod_undo(change->session, change->mods.items[i].effects, &change->attempt);
    resume_keys(change, false);
}

static void make_room(Attempt *attempt) {
    Change *change = (Change *)attempt;
    Session *session = change->session;
    attempt_require(
        attempt, rights_require_superuser(session->catalog, session->role, "change mods", &session->error) &&
                     session_write(session));
    session->is_restoring = true;
    attempt_require(attempt, save_run_statement(session, &create_list, false, false));
    read_list(attempt);
    ModList *mods = &change->mods;
    int place = change->first = find_mod(*mods, change->name);
    if (!change->script && place == mods->count)
        ATTEMPT_FAIL(attempt, STATE_UNDEFINED_OBJECT, "mod \"%s\" is not loaded", change->name);
    /* A save that holds this very script goes on exactly as it was. */
    if (change->script && place < mods->count && !mods->items[place].is_named &&
        strcmp(mods->items[place].script, change->script) == 0)
        change->first = mods->count;
    undo_from_first(change);
    if (!change->script) {
        mods->count--;
        memmove(mods->items + place, mods->items + place + 1, sizeof(Mod) * (size_t)(mods->count - place));
        return;
    }
    if (place == mods->count) APPEND(attempt, *mods, (Mod){0});
    mods->items[place].name = change->name;
    mods->items[place].script = change->script;
    mods->items[place].is_named = true;
}

static void note_start(Attempt *attempt) {
    Change *change = (Change *)attempt;
    change->start = mod_start(change->session, attempt);
}

static void note_effects(Attempt *attempt) {
    Change *change = (Change *)attempt;
    Session *session = change->session;
    Mod *mod = &change->mods.items[change->current];
    mod->effects = mod_finish(session, &change->start, attempt);
    if (!mod->kept.rows.count) return;
    store_suspend_foreign_keys(session->database->store);
    mod_put_rows(session, &mod->kept, attempt);
    resume_keys(change, false);
}

static void finish(Attempt *attempt) {
    Change *change = (Change *)attempt;
    if (change->has_undone) resume_keys(change, true);
    write_list(attempt);
    if (change->first < change->mods.count) ddl_warn_of_schedules(change->session);
}

/* A NULL script unloads the mod. */
static bool change_mod(Session *session, const char *name, const char *script) {
    Change change;
    begin(&change, session);
    change.name = name;
    change.script = script;
    bool ok = step(&change, make_room);
    for (change.current = change.first; ok && change.current < change.mods.count; change.current++) {
        const Mod *mod = &change.mods.items[change.current];
        ok = step(&change, note_start) &&
             UPCALL(session, run_script)(session,
                                         &(ColonnadeScript){mod->name, mod->script, .is_mod = true}) &&
             step(&change, note_effects);
    }
    return end(&change, ok && step(&change, finish));
}

bool colonnade_load_mod(Session *session, const char *name, const char *sql) {
    return change_mod(session, name, sql ? sql : "");
}

bool colonnade_unload_mod(Session *session, const char *name) { return change_mod(session, name, NULL); }

/* Loading a save */

static void disown_saved_mods(Attempt *attempt) {
    Change *change = (Change *)attempt;
    read_list(attempt);
    for (int i = 0; i < change->mods.count; i++) change->mods.items[i].is_named = false;
    if (change->mods.count) write_list(attempt);
}

static bool load_under_mods(Session *session, const char *path, bool restores_roles) {
    Change change;
    begin(&change, session);
    bool ok = step(&change, read_list);
    ModList before = change.mods;
    ok = ok && save_load(session, path, restores_roles) && step(&change, disown_saved_mods);
    for (int i = 0; ok && i < before.count; i++)
        if (before.items[i].is_named) ok = change_mod(session, before.items[i].name, before.items[i].script);
    return end(&change, ok);
}

bool colonnade_load(Session *session, const char *path) { return load_under_mods(session, path, false); }

bool colonnade_restore(Session *session, const char *path) { return load_under_mods(session, path, true); }

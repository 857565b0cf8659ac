/* SAVE TO: capture the differences from the baseline, encode them, and replace the file. */
#include "engine/persist/save.h"

bool attempt_run_scratch(Attempt *attempt, Memory *memory, void (*work)(Attempt *)) {
    Arena arena;
    arena_init(&arena, memory);
    attempt->arena = &arena;
    bool ok = attempt_run(attempt, work);
    attempt->arena = NULL;
    arena_fini(&arena);
    return ok;
}

typedef struct Saving {
    Attempt attempt;
    const Snapshot *snapshot;
    const Catalog *catalog;
    const Baseline *baseline;
    const char *path;
    Replacement *replacement;
} Saving;

static void write_save(Attempt *attempt) {
    const Saving *saving = (Saving *)attempt;
    Save save = save_capture(saving->snapshot, saving->catalog, saving->baseline, attempt);
    attempt_require(attempt, save_file_begin(saving->replacement, saving->path, save_encode(&save, attempt),
                                             attempt->error));
}

bool save_begin(Session *session, const Snapshot *snapshot, const Catalog *catalog, Memory *memory,
                const char *path, Replacement *replacement) {
    Saving saving = {{.error = &session->error},  snapshot, catalog,
                     session->database->baseline, path,     replacement};
    return attempt_run_scratch(&saving.attempt, memory, write_save);
}

bool save_to(Session *session, const char *role, const char *path) {
    Replacement replacement;
    return session_may_write_files(session, role, "write a save") &&
           file_require_unlocked(path, &session->error) &&
           save_begin(session, session->snapshot, session->catalog, &session->memory, path, &replacement) &&
           replacement_commit(&replacement, &session->error);
}

bool colonnade_save(Session *session, const char *path) {
    return session_leave(session, session_enter(session) && save_to(session, session->role, path));
}

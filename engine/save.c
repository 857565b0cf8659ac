/* The baseline, and SAVE TO. */
#include "engine/save.h"

#include "engine/rights.h"

bool job_attempt(Job *job, bool (*work)(Job *)) {
    jmp_buf escape;
    job->arena->escape = &escape;
    bool ok = setjmp(escape) == 0 ? work(job) : session_out_of_memory(job->session);
    job->arena->escape = NULL;
    return ok;
}

bool job_run(Job *job, Memory *memory, bool (*work)(Job *)) {
    Arena arena;
    arena_init(&arena, memory);
    job->arena = &arena;
    bool ok = job_attempt(job, work);
    job->arena = NULL;
    arena_fini(&arena);
    return ok;
}

/* The baseline */

static bool take_baseline(Job *job) {
    Baseline *baseline = job->extra;
    ColonnadeApplication *application = &baseline->application;
    application->name = arena_string(job->arena, application->name ? application->name : "");
    application->sources = arena_string(job->arena, application->sources ? application->sources : "");
    baseline_capture(baseline, job->session);
    return true;
}

static void baseline_free(Baseline *baseline) {
    Memory *memory = baseline->arena.memory;
    arena_fini(&baseline->arena);
    memory_free(memory, baseline);
}

static bool mark_installed(Session *session, const ColonnadeApplication *application) {
    Colonnade *database = session->database;
    if (!rights_require_superuser(session->directory, session->role, "install an application",
                                  &session->error))
        return false;
    Baseline *baseline = memory_zeroed(&database->memory, sizeof *baseline);
    if (!baseline) return session_out_of_memory(session);
    arena_init(&baseline->arena, &database->memory);
    baseline->application = *application;
    if (!job_attempt(&(Job){session, .arena = &baseline->arena, .extra = baseline}, take_baseline)) {
        baseline_free(baseline);
        return false;
    }
    baseline->previous = atomic_exchange(&database->baseline, baseline);
    return true;
}

bool colonnade_mark_installed(Session *session, const ColonnadeApplication *application) {
    return session_leave(session, session_enter(session) && mark_installed(session, application));
}

void baselines_free(Colonnade *database) {
    for (Baseline *baseline = database->baseline, *previous; baseline; baseline = previous) {
        previous = baseline->previous;
        baseline_free(baseline);
    }
}

/* Saving */

static bool write_save(Job *job) {
    Session *session = job->session;
    Replacement replacement;
    Save save = save_capture(session->snapshot, session->directory, session->database->baseline, job->arena);
    return save_file_begin(&replacement, job->path, save_encode(&save, job->arena), &session->error) &&
           replacement_commit(&replacement, &session->error);
}

bool save_to(Session *session, const char *role, const char *path) {
    return session_may_write_files(session, role, "write a save") &&
           file_require_unlocked(path, &session->error) &&
           job_run(&(Job){session, path}, &session->memory, write_save);
}

bool colonnade_save(Session *session, const char *path) {
    return session_leave(session, session_enter(session) && save_to(session, session->role, path));
}

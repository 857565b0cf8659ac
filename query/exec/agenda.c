/* Plans programs ahead of their runs. The crew starts on them while the session is still adding more. */
#include "query/exec/crew.h"
#include "query/exec/run.h"

typedef struct Entry {
    Program *program;
    struct Entry *next;
} Entry;

struct Agenda {
    Workspace *workspace;
    RunContext context;
    Crew *crew; /* if it could be claimed */
    Arena arena;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    Entry *waiting;
    bool is_complete;
};

/* NULL once there will be no more. */
static Program *take(Agenda *agenda) {
    pthread_mutex_lock(&agenda->mutex);
    while (!agenda->waiting && !agenda->is_complete) pthread_cond_wait(&agenda->changed, &agenda->mutex);
    const Entry *entry = agenda->waiting;
    if (entry) agenda->waiting = entry->next;
    pthread_mutex_unlock(&agenda->mutex);
    return entry ? entry->program : NULL;
}

static void work_through(Agenda *agenda, Workspace *desk) {
    const atomic_int *interrupt = agenda->context.interrupt;
    for (Program *program; !(interrupt && *interrupt) && (program = take(agenda));)
        program_plan_ahead(program, desk, &agenda->context);
}

static void help(void *user, int helper) {
    Agenda *agenda = user;
    work_through(agenda, crew_workspace(agenda->crew, helper));
}

Agenda *agenda_open(Workspace *workspace, const Snapshot *snapshot, const atomic_int *interrupt) {
    Agenda *agenda = memory_zeroed(workspace->memory, sizeof *agenda);
    if (!agenda) return NULL;
    agenda->workspace = workspace;
    agenda->context = (RunContext){snapshot, .interrupt = interrupt};
    arena_init(&agenda->arena, workspace->memory);
    pthread_mutex_init(&agenda->mutex, NULL);
    pthread_cond_init(&agenda->changed, NULL);
    if (workspace->crew && crew_claim(workspace->crew))
        crew_offer(agenda->crew = workspace->crew, help, agenda);
    return agenda;
}

void agenda_add(Agenda *agenda, Program *program) {
    Entry *entry = ARENA_NEW(&agenda->arena, Entry);
    if (!entry) return;
    pthread_mutex_lock(&agenda->mutex);
    *entry = (Entry){program, agenda->waiting};
    agenda->waiting = entry;
    pthread_mutex_unlock(&agenda->mutex);
    pthread_cond_signal(&agenda->changed);
}

void agenda_close(Agenda *agenda) {
    pthread_mutex_lock(&agenda->mutex);
    agenda->is_complete = true;
    pthread_mutex_unlock(&agenda->mutex);
    pthread_cond_broadcast(&agenda->changed);
    work_through(agenda, agenda->workspace);
    if (agenda->crew) {
        crew_close(agenda->crew);
        crew_release(agenda->crew);
    }
    pthread_cond_destroy(&agenda->changed);
    pthread_mutex_destroy(&agenda->mutex);
    arena_fini(&agenda->arena);
    memory_free(agenda->workspace->memory, agenda);
}

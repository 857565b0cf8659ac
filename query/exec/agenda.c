/* Plans programs ahead of their runs. The crew starts on them while the session is still adding more. */
#include "query/exec/crew.h"
#include "query/exec/run.h"

typedef struct Entry {
    PreparedQuery *program;
    struct Entry *next;
} Entry;

struct PlanQueue {
    Workspace *workspace;
    RunContext context;
    ThreadPool *crew; /* if it could be claimed */
    Arena arena;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    Entry *waiting;
    bool is_complete;
};

/* NULL once there will be no more. */
static PreparedQuery *take(PlanQueue *agenda) {
    pthread_mutex_lock(&agenda->mutex);
    while (!agenda->waiting && !agenda->is_complete) pthread_cond_wait(&agenda->changed, &agenda->mutex);
    const Entry *entry = agenda->waiting;
    if (entry) agenda->waiting = entry->next;
    pthread_mutex_unlock(&agenda->mutex);
    return entry ? entry->program : NULL;
}

static void work_through(PlanQueue *agenda, Workspace *desk) {
    const atomic_int *interrupt = agenda->context.interrupt;
    for (PreparedQuery *program; !(interrupt && *interrupt) && (program = take(agenda));)
        program_plan_ahead(program, desk, &agenda->context);
}

static void help(void *user, int helper) {
    PlanQueue *agenda = user;
    work_through(agenda, thread_pool_workspace(agenda->crew, helper));
}

PlanQueue *plan_queue_open(Workspace *workspace, const Snapshot *snapshot, const atomic_int *interrupt) {
    PlanQueue *agenda = memory_zeroed(workspace->memory, sizeof *agenda);
    if (!agenda) return NULL;
    agenda->workspace = workspace;
    agenda->context = (RunContext){snapshot, .interrupt = interrupt};
    arena_init(&agenda->arena, workspace->memory);
    pthread_mutex_init(&agenda->mutex, NULL);
    pthread_cond_init(&agenda->changed, NULL);
    if (workspace->crew && thread_pool_claim(workspace->crew))
        thread_pool_offer(agenda->crew = workspace->crew, help, agenda);
    return agenda;
}

void plan_queue_add(PlanQueue *agenda, PreparedQuery *program) {
    Entry *entry = ARENA_NEW(&agenda->arena, Entry);
    if (!entry) return;
    pthread_mutex_lock(&agenda->mutex);
    *entry = (Entry){program, agenda->waiting};
    agenda->waiting = entry;
    pthread_mutex_unlock(&agenda->mutex);
    pthread_cond_signal(&agenda->changed);
}

void plan_queue_close(PlanQueue *agenda) {
    pthread_mutex_lock(&agenda->mutex);
    agenda->is_complete = true;
    pthread_mutex_unlock(&agenda->mutex);
    pthread_cond_broadcast(&agenda->changed);
    work_through(agenda, agenda->workspace);
    if (agenda->crew) {
        thread_pool_close(agenda->crew);
        thread_pool_release(agenda->crew);
    }
    pthread_cond_destroy(&agenda->changed);
    pthread_mutex_destroy(&agenda->mutex);
    arena_fini(&agenda->arena);
    memory_free(agenda->workspace->memory, agenda);
}

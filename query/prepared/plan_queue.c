/* Plans prepared queries ahead of their runs. The thread pool starts on them while the session is still
 * adding more. */
#include "query/exec/thread_pool.h"
#include "query/prepared/plan_ahead.h"

typedef struct Entry {
    PreparedQuery *prepared;
    struct Entry *next;
} Entry;

struct PlanQueue {
    Workspace *workspace;
    RunContext context;
    int32_t expected_rows;
    ThreadPool *pool; /* if it could be claimed */
    Arena arena;
    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    Entry *waiting;
    bool is_complete;
};

/* NULL once there will be no more. */
static PreparedQuery *take(PlanQueue *queue) {
    pthread_mutex_lock(&queue->mutex);
    while (!queue->waiting && !queue->is_complete) pthread_cond_wait(&queue->changed, &queue->mutex);
    const Entry *entry = queue->waiting;
    if (entry) queue->waiting = entry->next;
    pthread_mutex_unlock(&queue->mutex);
    return entry ? entry->prepared : NULL;
}

static void work_through(PlanQueue *queue, Workspace *own) {
    const atomic_int *interrupt = queue->context.interrupt;
    for (PreparedQuery *prepared; !(interrupt && *interrupt) && (prepared = take(queue));)
        prepared_query_plan_ahead(prepared, own, &queue->context, queue->expected_rows);
}

static void help(void *user, int helper) {
    PlanQueue *queue = user;
    work_through(queue, thread_pool_workspace(queue->pool, helper));
}

PlanQueue *plan_queue_open(Workspace *workspace, const Snapshot *snapshot, int32_t expected_rows,
                           const atomic_int *interrupt) {
    PlanQueue *queue = memory_zeroed(workspace->memory, sizeof *queue);
    if (!queue) return NULL;
    queue->workspace = workspace;
    queue->expected_rows = expected_rows;
    queue->context = (RunContext){snapshot, .interrupt = interrupt};
    arena_init(&queue->arena, workspace->memory);
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->changed, NULL);
    if (workspace->pool && thread_pool_claim(workspace->pool))
        thread_pool_offer(queue->pool = workspace->pool, help, queue);
    return queue;
}

void plan_queue_add(PlanQueue *queue, PreparedQuery *prepared) {
    Entry *entry = ARENA_NEW(&queue->arena, Entry);
    if (!entry) return;
    pthread_mutex_lock(&queue->mutex);
    *entry = (Entry){prepared, queue->waiting};
    queue->waiting = entry;
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->changed);
}

void plan_queue_close(PlanQueue *queue) {
    pthread_mutex_lock(&queue->mutex);
    queue->is_complete = true;
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_broadcast(&queue->changed);
    work_through(queue, queue->workspace);
    if (queue->pool) {
        thread_pool_close(queue->pool);
        thread_pool_release(queue->pool);
    }
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->mutex);
    arena_fini(&queue->arena);
    memory_free(queue->workspace->memory, queue);
}

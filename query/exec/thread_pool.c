#include "query/exec/thread_pool.h"
#include "storage/base/clock.h"
#include "storage/base/machine.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

/* Waking a thread takes longer than many jobs do, so a helper stays awake for a while after each. These are
 * nanoseconds. */
enum { LEAST_PATIENCE = 300000, MOST_PATIENCE = 3000000 };
enum { IS_OPEN = 1 << 16 };

typedef struct Helper {
    ThreadPool *pool;
    Workspace *workspace;
    pthread_t thread;
} Helper;

struct ThreadPool {
    Memory *memory;
    bool use_simd;
    int most, wanted, size; /* `wanted` falls to `size` when a thread cannot be started */
    atomic_bool is_claimed, is_closing;
    Helper helpers[MAX_THREADS - 1];
    pthread_mutex_t mutex;
    pthread_cond_t offered;
    void (*work)(void *job, int helper);
    void *job;
    atomic_uint offers, sleepers;
    atomic_uint door; /* IS_OPEN, plus the number of helpers at work */
};

/* Returns the patience for next time: more if that would have spared this sleep, and otherwise less. A yield
 * that takes long shows that another thread wants the core, perhaps the very one that this is to help. */
static int64_t await_offer(ThreadPool *pool, unsigned seen, int64_t patience) {
    int64_t began = clock_nanoseconds();
    bool is_crowded = false;
    for (int64_t now = began, before; now < began + patience && !is_crowded;) {
        if (pool->offers != seen) return patience;
        sched_yield();
        before = now, now = clock_nanoseconds();
        is_crowded = now - before > LEAST_PATIENCE;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->sleepers++;
    while (pool->offers == seen) pthread_cond_wait(&pool->offered, &pool->mutex);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->mutex);
    if (is_crowded) return LEAST_PATIENCE;
    if (clock_nanoseconds() - began < MOST_PATIENCE) return MOST_PATIENCE;
    return patience / 2 > LEAST_PATIENCE ? patience / 2 : LEAST_PATIENCE;
}

static void *help(void *user) {
    Helper *helper = user;
    ThreadPool *pool = helper->pool;
    int64_t patience = LEAST_PATIENCE;
    for (unsigned seen = 0;;) {
        patience = await_offer(pool, seen, patience);
        seen = pool->offers;
        if (pool->is_closing) return NULL;
        unsigned door = pool->door;
        while (door & IS_OPEN && !atomic_compare_exchange_weak(&pool->door, &door, door + 1)) continue;
        if (!(door & IS_OPEN)) continue;
        pool->work(pool->job, (int)(helper - pool->helpers));
        pool->door--;
    }
}

static void wake(ThreadPool *pool) {
    pool->offers++;
    if (!pool->sleepers) return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->mutex);
}

ThreadPool *thread_pool_new(Memory *memory, int thread_count, bool use_simd) {
    ThreadPool *pool = memory_zeroed(memory, sizeof *pool);
    if (!pool) return NULL;

    if (thread_count <= 0) thread_count = machine_core_count();
    pool->memory = memory;
    pool->use_simd = use_simd;
    pool->most = pool->wanted = (thread_count < MAX_THREADS ? thread_count : MAX_THREADS) - 1;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->offered, NULL);
    return pool;
}

void thread_pool_free(ThreadPool *pool) {
    if (!pool) return;
    pool->is_closing = true;
    wake(pool);
    for (int i = 0; i < pool->size; i++) {
        pthread_join(pool->helpers[i].thread, NULL);
        workspace_free(pool->helpers[i].workspace);
    }
    pthread_cond_destroy(&pool->offered);
    pthread_mutex_destroy(&pool->mutex);
    memory_free(pool->memory, pool);
}

/* Signals stay with the application's own threads. */
static void start_threads(ThreadPool *pool) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; pool->size < pool->wanted; pool->size++) {
        Helper *helper = &pool->helpers[pool->size];
        *helper = (Helper){pool, workspace_new(pool->memory, pool->use_simd, NULL)};
        if (helper->workspace && pthread_create(&helper->thread, NULL, help, helper) == 0) continue;
        workspace_free(helper->workspace);
        break;
    }
    pool->wanted = pool->size;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool thread_pool_claim(ThreadPool *pool) {
    if (atomic_exchange(&pool->is_claimed, true)) return false;
    if (pool->size < pool->wanted) start_threads(pool);
    if (pool->size) return true;
    thread_pool_release(pool);
    return false;
}

bool thread_pool_may_help(const ThreadPool *pool) { return pool->most; }
void thread_pool_release(ThreadPool *pool) { pool->is_claimed = false; }
bool thread_pool_is_awake(const ThreadPool *pool) { return pool->offers && !pool->sleepers; }
int thread_pool_size(const ThreadPool *pool) { return pool->size; }
Workspace *thread_pool_workspace(ThreadPool *pool, int helper) { return pool->helpers[helper].workspace; }

void thread_pool_offer(ThreadPool *pool, void (*work)(void *job, int helper), void *job) {
    pool->work = work;
    pool->job = job;
    pool->door = IS_OPEN;
    wake(pool);
}

void thread_pool_close(ThreadPool *pool) {
    enum { SPINS_BEFORE_YIELDING = 20000 };
    pool->door -= IS_OPEN;
    for (int spins = 0; pool->door; spins += spins < SPINS_BEFORE_YIELDING)
        if (spins == SPINS_BEFORE_YIELDING) sched_yield();
}

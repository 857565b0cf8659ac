#include "query/exec/crew.h"
#include "query/exec/run.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

/* Waking a thread takes longer than many jobs do, so a helper stays awake this long after each. */
enum { WAKEFUL_NANOSECONDS = 300000, IS_OPEN = 1 << 16 };

typedef struct Helper {
    ThreadPool *crew;
    Workspace *workspace;
    pthread_t thread;
} Helper;

struct ThreadPool {
    Memory *memory;
    bool use_simd;
    int wanted, size;
    atomic_bool is_claimed, is_closing;
    Helper helpers[MAX_THREADS - 1];
    pthread_mutex_t mutex;
    pthread_cond_t offered;
    void (*work)(void *job, int helper);
    void *job;
    atomic_uint offers, sleepers;
    atomic_uint door; /* IS_OPEN, plus the number of helpers at work */
};

static void await_offer(ThreadPool *crew, unsigned seen) {
    for (int64_t until = run_clock() + WAKEFUL_NANOSECONDS; run_clock() < until; sched_yield())
        if (crew->offers != seen) return;
    pthread_mutex_lock(&crew->mutex);
    crew->sleepers++;
    while (crew->offers == seen) pthread_cond_wait(&crew->offered, &crew->mutex);
    crew->sleepers--;
    pthread_mutex_unlock(&crew->mutex);
}

static void *help(void *user) {
    Helper *helper = user;
    ThreadPool *crew = helper->crew;
    for (unsigned seen = 0;;) {
        await_offer(crew, seen);
        seen = crew->offers;
        if (crew->is_closing) return NULL;
        unsigned door = crew->door;
        while (door & IS_OPEN && !atomic_compare_exchange_weak(&crew->door, &door, door + 1)) continue;
        if (!(door & IS_OPEN)) continue;
        crew->work(crew->job, (int)(helper - crew->helpers));
        crew->door--;
    }
}

static void wake(ThreadPool *crew) {
    crew->offers++;
    if (!crew->sleepers) return;
    pthread_mutex_lock(&crew->mutex);
    pthread_cond_broadcast(&crew->offered);
    pthread_mutex_unlock(&crew->mutex);
}

ThreadPool *thread_pool_new(Memory *memory, int thread_count, bool use_simd) {
    ThreadPool *crew = memory_zeroed(memory, sizeof *crew);
    if (!crew) return NULL;
    cpu_set_t cores;
    if (thread_count <= 0) thread_count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    crew->memory = memory;
    crew->use_simd = use_simd;
    crew->wanted = (thread_count < MAX_THREADS ? thread_count : MAX_THREADS) - 1;
    pthread_mutex_init(&crew->mutex, NULL);
    pthread_cond_init(&crew->offered, NULL);
    return crew;
}

void thread_pool_free(ThreadPool *crew) {
    if (!crew) return;
    crew->is_closing = true;
    wake(crew);
    for (int i = 0; i < crew->size; i++) {
        pthread_join(crew->helpers[i].thread, NULL);
        workspace_free(crew->helpers[i].workspace);
    }
    pthread_cond_destroy(&crew->offered);
    pthread_mutex_destroy(&crew->mutex);
    memory_free(crew->memory, crew);
}

/* Signals stay with the program's own threads. */
static void hire(ThreadPool *crew) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; crew->size < crew->wanted; crew->size++) {
        Helper *helper = &crew->helpers[crew->size];
        *helper = (Helper){crew, workspace_new(crew->memory, crew->use_simd, NULL)};
        if (helper->workspace && pthread_create(&helper->thread, NULL, help, helper) == 0) continue;
        workspace_free(helper->workspace);
        break;
    }
    crew->wanted = crew->size;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool thread_pool_claim(ThreadPool *crew) {
    if (atomic_exchange(&crew->is_claimed, true)) return false;
    if (crew->size < crew->wanted) hire(crew);
    if (crew->size) return true;
    thread_pool_release(crew);
    return false;
}

void thread_pool_release(ThreadPool *crew) { crew->is_claimed = false; }
bool thread_pool_is_awake(const ThreadPool *crew) { return crew->offers && !crew->sleepers; }
int thread_pool_size(const ThreadPool *crew) { return crew->size; }
Workspace *thread_pool_workspace(ThreadPool *crew, int helper) { return crew->helpers[helper].workspace; }

void thread_pool_offer(ThreadPool *crew, void (*work)(void *job, int helper), void *job) {
    crew->work = work;
    crew->job = job;
    crew->door = IS_OPEN;
    wake(crew);
}

void thread_pool_close(ThreadPool *crew) {
    enum { SPINS_BEFORE_YIELDING = 20000 };
    crew->door -= IS_OPEN;
    for (int spins = 0; crew->door; spins += spins < SPINS_BEFORE_YIELDING)
        if (spins == SPINS_BEFORE_YIELDING) sched_yield();
}

#include "query/exec/thread_pool.h"

#include <stdlib.h>
#include <string.h>

typedef struct WorkspaceBlock {
    struct WorkspaceBlock *next;
    size_t size;
    _Alignas(64) char bytes[];
} WorkspaceBlock;

enum { SMALLEST_BLOCK = 256 * 1024 };

bool simd_is_available(void) { return kernels_at(1) != NULL; }

static const KernelSet *best_kernels(void) {
    const char *wanted = getenv("COLONNADE_SIMD");
    return kernels_at(2) && !(wanted && strcmp(wanted, "avx2") == 0) ? kernels_at(2) : kernels_at(1);
}

static Compiling wanted_compiling(void) {
    static const char *const names[] = {
        [COMPILE_NEVER] = "off", [COMPILE_UNRESTED] = "unrested", [COMPILE_AT_ONCE] = "at-once"};
    const char *wanted = getenv("COLONNADE_COMPILE");
    for (Compiling way = 0; wanted && way <= COMPILE_AT_ONCE; way++)
        if (names[way] && strcmp(wanted, names[way]) == 0) return way;
    return COMPILE_WHEN_HOT;
}

Workspace *workspace_new(Memory *memory, bool use_simd, ThreadPool *pool) {
    Workspace *workspace = memory_zeroed(memory, sizeof *workspace);
    if (!workspace) return NULL;
    workspace->memory = memory;
    workspace->pool = pool && thread_pool_may_help(pool) ? pool : NULL;
    pthread_mutex_init(&workspace->mutex, NULL);
    workspace->use_simd = use_simd && simd_is_available();
    workspace->kernels = workspace->use_simd ? best_kernels() : kernels_portable();
    workspace->compiling = workspace->use_simd ? wanted_compiling() : COMPILE_NEVER;
    workspace->names_code = getenv("COLONNADE_PERF_MAP") != NULL;
    for (int i = 0; i < BATCH_SIZE; i++) workspace->ascending[i] = i;
    return workspace;
}

void workspace_leave_pool(Workspace *workspace) { workspace->pool = NULL; }

void workspace_free(Workspace *workspace) {
    if (!workspace) return;
    for (WorkspaceBlock *block = workspace->blocks, *next; block; block = next) {
        next = block->next;
        memory_free(workspace->memory, block);
    }
    for (FaultBuffer *buffer = workspace->spare_faults, *next; buffer; buffer = next) {
        next = buffer->next;
        memory_free(workspace->memory, buffer);
    }
    pthread_mutex_destroy(&workspace->mutex);
    memory_free(workspace->memory, workspace);
}

static char *reserve(Workspace *workspace, size_t size) {
    if (workspace->blocks && workspace->blocks->size >= size) return workspace->blocks->bytes;
    size = size < SMALLEST_BLOCK / 2 ? SMALLEST_BLOCK : 2 * size;
    WorkspaceBlock *block = memory_zeroed(workspace->memory, sizeof *block + size);
    if (!block) return NULL;
    block->next = workspace->blocks;
    block->size = size;
    workspace->blocks = block;
    return block->bytes;
}

char *workspace_reserve(Workspace *workspace, size_t size) {
    pthread_mutex_lock(&workspace->mutex);
    char *bytes = reserve(workspace, size);
    pthread_mutex_unlock(&workspace->mutex);
    return bytes;
}

/* A query made ready to run. It belongs to one thread at a time, and keeps its plan and buffers between runs.
 */
#pragma once

#include "query/logical.h"
#include "query/verdict.h"

#include <stdatomic.h>

typedef struct PreparedQuery PreparedQuery;

/* Vector space that all prepared queries of one session share, so that it stays in the cache. */
typedef struct Workspace Workspace;

/* Threads that help with long scans, for all sessions of a database. `thread_count` includes the session's
 * own; 0 means one for each core. NULL when memory fails. It must outlive the workspaces that use it. */
typedef struct ThreadPool ThreadPool;
enum { MAX_THREADS = 4 };
ThreadPool *thread_pool_new(Memory *memory, int thread_count, bool use_simd);
void thread_pool_free(ThreadPool *pool);

/* `pool` may be NULL. `use_simd` is honoured only where the processor has AVX2. Kernels use AVX-512
 * where there is that too, unless COLONNADE_SIMD is "avx2" in the environment. NULL when memory fails. */
Workspace *workspace_new(Memory *memory, bool use_simd, ThreadPool *pool);
void workspace_free(Workspace *workspace);
/* From now on its prepared queries run on their own thread alone. */
void workspace_leave_pool(Workspace *workspace);
/* Whether kernels and operators may use AVX2 on this processor. */
bool simd_is_available(void);

enum { ANY_ROWS = -1 };

/* Takes a query's rows in batches as they are made; the result then holds only the rest. A query with
 * subqueries may be tried twice, and then starts again with `taken` at 0. */
typedef struct ResultSink {
    bool (*take)(struct ResultSink *sink, const Rows *rows); /* it sets the run's error if it fails */
    bool takes_views;                                        /* the batches may share arrays with tables */
    int64_t taken;                                           /* rows before this batch */
    uint64_t counting; /* during `take`, a bit for each of the first columns whose values are consecutive */
    Upcoming upcoming; /* during `take`, in a long scan; the taker may use it up */
    /* Optional, for a taker that can be given batches on several threads and in any order, provided that
     * `row_column` numbers the rows of the scan or is ANY_ROWS. A fork, which may be NULL, reports to
     * `error`. */
    struct ResultSink *(*fork)(struct ResultSink *sink, int helper, Error *error);
    void (*join)(struct ResultSink *fork);
    int row_column;
    /* Optional, for a taker that only adds the rows to this table. It gets no batch from a plan that reads
     * the table, and is told to take its rows back before a second try. */
    const Table *fills;
    void (*take_back)(struct ResultSink *sink);
} ResultSink;

static inline bool result_sink_counts_up(const ResultSink *sink, int column) {
    return column < 64 && sink->counting >> column & 1;
}

typedef struct RunContext {
    const Snapshot *snapshot;
    const Value *parameters;
    const Rows *const *inputs;
    const atomic_int *interrupt; /* may be NULL; when it is not 0 the run fails with SQLSTATE 57014 */
    bool is_timed;               /* gather rows and times for prepared_query_explain */
    ResultSink *result_sink;     /* may be NULL */
    bool shows_code;             /* prepared_query_explain lists the machine code of each fused loop */
    uint64_t *random_state;      /* may be NULL; 0 until it is seeded */
} RunContext;

/* `query` and its tables must outlive the prepared query. Planning waits for the first run that can give
 * rows, and is done again when a table has grown tenfold. NULL when memory fails. */
PreparedQuery *prepared_query_new(Workspace *workspace, const Query *query);
void prepared_query_free(PreparedQuery *prepared);
/* Frees the plan, with its buffers and its last result. The next run makes another. */
void prepared_query_shed(PreparedQuery *prepared);

/* Returns the result, in the physical types of the query's types, or NULL with an error. It never shares
 * arrays with a table, but its Texts may be a table's or a parameter's own. Valid until this prepared query
 * runs again. */
const Rows *prepared_query_run(PreparedQuery *prepared, const RunContext *context, Error *error);

/* The id of a table that is empty, and without whose rows the query gives none; or -1. */
int prepared_query_empty_table(const PreparedQuery *prepared, const Snapshot *snapshot);

/* False until the query has run on a plan that suits the snapshot's constant tables. */
bool prepared_query_verdict(const PreparedQuery *prepared, const Snapshot *snapshot, Verdict *verdict);

/* Plans prepared queries now, for those whose runs must not be late. Each is planned afresh, and makes only
 * guesses that seldom fail from then on. Until the queue is closed, other threads may be at work on those
 * added: use none of the workspace's prepared queries, and keep the snapshot as it is. What fails is left for
 * its run. */
typedef struct PlanQueue PlanQueue;
/* A table that has always been empty is planned for `expected_rows`. `interrupt` may be NULL. NULL when
 * memory fails. */
PlanQueue *plan_queue_open(Workspace *workspace, const Snapshot *snapshot, int32_t expected_rows,
                           const atomic_int *interrupt);
/* The query must have no inputs. */
void plan_queue_add(PlanQueue *queue, PreparedQuery *prepared);
void plan_queue_close(PlanQueue *queue);

/* One line of a plan. Lines of depth 0 are subplans, named after their view or CTE where they have one. */
typedef struct PlanLine {
    int depth;
    const char *text;
    int64_t rows, nanoseconds; /* of the last run if it was timed, and otherwise -1 */
} PlanLine;

/* Plans if need be, then calls `line` for each line. */
bool prepared_query_explain(PreparedQuery *prepared, const RunContext *context,
                            void (*line)(void *user, const PlanLine *), void *user, Error *error);
/* If the last run was timed, calls `stage` for each named subplan that ran, and last for the result, with -1
 * rows. The time of any other subplan counts toward the next of those. */
void prepared_query_list_stages(PreparedQuery *prepared, void (*stage)(void *user, const PlanLine *),
                                void *user);

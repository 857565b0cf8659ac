/* Shares a long scan with the thread pool. The session takes morsels from the front, and helpers take them
 * from the back into buffers of their own. Those are handed to the sink in order, so results never depend on
 * the threads. A morsel that failed is run again by the session, which meets the first error as it would have
 * alone. Where the rows go to a result sink that forks, helpers give them to their forks instead. That cannot
 * be done twice, so their errors are kept. */
#include "query/exec/run.h"
#include "query/exec/thread_pool.h"

enum {
    WORTH_WAKING = 200000, /* nanoseconds */
    WORTH_SHARING = 60000,
    SMALLEST_MORSEL = 128,
    MORSELS_A_THREAD = 3, /* of a short scan; more would make its vectors small */
    FEW_MORSELS = 12,
    MOST_MORSELS = 64,
    MOST_HELD = 1 << 22,             /* rows, at which a helper gives up */
    LONGEST_REST = 256,              /* runs */
    WORTH_FORKING = 32 * BATCH_SIZE, /* rows */
    FORKED_RUNS_A_TRIAL = 32,
    MOST_BORROWED = 4 << 20, /* bytes of a helper's vectors, which no session's limit counts */
};

typedef struct Morsel {
    const WorkerState *worker; /* that holds its rows, if one finished it */
    int32_t first, end;
    const Error *error; /* if it failed on its way to a fork */
} Morsel;

typedef struct Job {
    Run run;
    ThreadPool *pool;
    WorkerState **workers;
    int32_t start, total, size;
    atomic_uint unclaimed; /* the first morsel in the low half, and one past the last in the high half */
    Morsel morsels[MOST_MORSELS];
    ResultSink *forks[MAX_THREADS - 1];
    Error *errors; /* for each helper */
} Job;

/* The number of a morsel that no thread has taken, or -1. */
static int claim(Job *job, bool from_back) {
    unsigned range = job->unclaimed;
    while ((range & 0xFFFF) < range >> 16)
        if (atomic_compare_exchange_weak(&job->unclaimed, &range, from_back ? range - 0x10000 : range + 1))
            return (int)(from_back ? (range >> 16) - 1 : range & 0xFFFF);
    return -1;
}

static Flow run_morsel(Run *run, OperatorState *scan, const Job *job, int number) {
    int64_t first = job->start + (int64_t)number * job->size, end = first + job->size;
    return operator_scan(run, scan, (int32_t)first, end < job->total ? (int32_t)end : job->total);
}

static void help(void *user, int helper) {
    Job *job = user;
    WorkerState *worker = job->workers[helper];

    Run run = job->run;
    if (run.result_sink && !(run.result_sink = job->forks[helper])) return;
    run.is_timed = false;
    run.result = worker->rows;
    run.workspace = thread_pool_workspace(job->pool, helper);
    run.operators.texts = &worker->texts;
    run.operators.error = &job->errors[helper];

    Rows *rows = &worker->rows->buffer.rows;
    for (int number; (number = claim(job, true)) >= 0;) {
        int32_t first = rows->count;
        if (run_morsel(&run, worker->scan, job, number) != FLOW_ON) {
            if (run.result_sink) job->morsels[number].error = run.operators.error;
            break;
        }
        job->morsels[number] = (Morsel){worker, first, rows->count};
    }
    faults_forget(&run);
}

static Flow hand_over(Run *run, PipelineState *pipeline, Morsel morsel) {
    const SinkState *sink = pipeline->sink;
    const Vector *columns = morsel.worker->rows->buffer.rows.columns;
    Flow flow = FLOW_ON;
    for (int32_t first = morsel.first; first < morsel.end && flow == FLOW_ON; first += BATCH_SIZE) {
        for (int i = 0; i < sink->column_count; i++)
            pipeline->vectors[i] = (Vector){
                (char *)columns[i].values + physical_width(sink->plan->shapes.items[i].type) * (size_t)first,
                columns[i].nulls ? columns[i].nulls + first : NULL};
        flow =
            sink_state_add(run, pipeline, morsel.end - first < BATCH_SIZE ? morsel.end - first : BATCH_SIZE);
    }
    return flow;
}

/* Gives each helper an empty state for the scan. False if memory fails, or the order of rows matters to a
 * volatile function. */
static bool ready_workers(Run *run, OperatorState *scan, ThreadPool *pool) {
    ParallelScan *parallel = scan->parallel;
    for (int i = 0; i < thread_pool_size(pool); i++) {
        if (!parallel->workers[i])
            parallel->workers[i] = worker_state_new(run->state, scan, thread_pool_workspace(pool, i));
        WorkerState *worker = parallel->workers[i];
        if (!worker || worker->is_volatile) return false;
        worker->rows->buffer.rows.count = 0;
        worker->rows->enough = MOST_HELD;
        if (worker->run_number != run->state->run_number) arena_reset(&worker->texts);
        worker->run_number = run->state->run_number;
    }
    for (int i = 0; i < parallel->workers[0]->probes.count; i++)
        instruction_probe(run, parallel->workers[0]->probes.items[i], 0, 0);
    return true;
}

/* One that only fills a table takes the helpers' rows from the session, as any sink does. */
static bool has_taker(const Run *run) { return run->result_sink && !run->result_sink->fills; }

/* The result sink, if the scan's rows go to that. */
static ResultSink *taker_of(const Run *run, const OperatorState *scan) {
    return has_taker(run) && operator_pipeline(scan)->sink == run->result ? run->result_sink : NULL;
}

static bool takes_any_rows(const ResultSink *taker) { return taker && taker->row_column == ANY_ROWS; }

/* Rows that need not be handed over in vectors are cut finely, since each may expand to very many. */
static int32_t morsel_size(const ResultSink *taker, int32_t rows, int threads) {
    if (takes_any_rows(taker) && rows < FEW_MORSELS * BATCH_SIZE) return rows / MOST_MORSELS + 1;
    int32_t size = rows / (MORSELS_A_THREAD * threads);
    if (size < BATCH_SIZE) return size < SMALLEST_MORSEL ? SMALLEST_MORSEL : (size + 63) & ~63;
    return (rows / MOST_MORSELS + BATCH_SIZE) & ~(BATCH_SIZE - 1);
}

/* Sharing that gained little, because the cores are busy or the sink is the slow part, is given a rest. */
static void judge(ParallelScan *parallel, int32_t rows, int64_t nanoseconds) {
    bool paid = (double)nanoseconds < 0.9 * parallel->row_cost * rows;
    parallel->penalty = paid                               ? parallel->penalty / 2
                        : parallel->penalty < LONGEST_REST ? 2 * parallel->penalty + 1
                                                           : LONGEST_REST;
    parallel->rest = paid ? 0 : parallel->penalty / 2;
}

static Flow finish_morsel(Run *run, OperatorState *scan, const Job *job, int number) {
    Morsel morsel = job->morsels[number];
    if (!morsel.error)
        return morsel.worker ? hand_over(run, operator_pipeline(scan), morsel)
                             : run_morsel(run, scan, job, number);
    *run->operators.error = *morsel.error;
    return FLOW_FAILED;
}

static Flow share(Run *run, OperatorState *scan, ThreadPool *pool, int32_t start, int32_t total) {
    Error errors[MAX_THREADS - 1];
    Job job = {*run,
               pool,
               scan->parallel->workers,
               start,
               total,
               morsel_size(taker_of(run, scan), total - start, thread_pool_size(pool) + 1),
               .errors = errors};
    ResultSink *result_sink = job.run.result_sink = taker_of(run, scan);
    for (int i = 0; result_sink && i < thread_pool_size(pool); i++)
        job.forks[i] = result_sink->fork(result_sink, i, &errors[i]);
    int count = (total - start - 1) / job.size + 1, done = 0;
    job.unclaimed = (unsigned)count << 16;
    int64_t began = clock_nanoseconds();
    thread_pool_offer(pool, help, &job);
    Flow flow = FLOW_ON;
    for (; flow == FLOW_ON && claim(&job, false) >= 0; done++) flow = run_morsel(run, scan, &job, done);
    if (done && !result_sink)
        scan->parallel->row_cost =
            (double)(clock_nanoseconds() - began) / (done < count ? done * job.size : total - start);
    job.unclaimed = 0;
    thread_pool_close(pool);
    for (int i = 0; i < thread_pool_size(pool); i++)
        if (job.forks[i]) result_sink->join(job.forks[i]);
    for (; done < count && flow == FLOW_ON; done++) flow = finish_morsel(run, scan, &job, done);
    judge(scan->parallel, total - start, clock_nanoseconds() - began);
    /* Threads that both wait on memory slow each other, so an update is judged by a run alone now and then.
     */
    if (result_sink && scan->parallel->forked_runs++ % FORKED_RUNS_A_TRIAL == 1) scan->parallel->rest++;
    return flow;
}

static Flow scan_timed(Run *run, OperatorState *scan, int32_t first, int32_t end) {
    int64_t began = clock_nanoseconds();
    Flow flow = operator_scan(run, scan, first, end);
    scan->parallel->row_cost = (double)(clock_nanoseconds() - began) / (end - first);
    return flow;
}

/* A long scan that has never run starts with one vector on this thread, to learn what a row costs. */
static Flow scan_as_pays(Run *run, OperatorState *scan, int32_t total) {
    ParallelScan *parallel = scan->parallel;
    ThreadPool *pool = run->workspace->pool;
    int32_t start = parallel->row_cost == 0 && total > 2 * BATCH_SIZE ? BATCH_SIZE : 0;
    Flow flow = start ? scan_timed(run, scan, 0, start) : FLOW_ON;
    if (flow != FLOW_ON) return flow;
    bool is_worth_it =
        parallel->row_cost * (total - start) >= (thread_pool_is_awake(pool) ? WORTH_SHARING : WORTH_WAKING);
    if (is_worth_it && parallel->rest) is_worth_it = false, parallel->rest--;
    if (!is_worth_it || !thread_pool_claim(pool)) return scan_timed(run, scan, start, total);
    flow = ready_workers(run, scan, pool) ? share(run, scan, pool, start, total)
                                          : scan_timed(run, scan, start, total);
    thread_pool_release(pool);
    return flow;
}

/* Each whole vector must reach the result sink at once, and hold the same rows as it does in the scan. */
static bool may_fork(const Run *run, const OperatorState *scan, int32_t total) {
    const PipelineState *pipeline = scan->pipeline;
    return run->result_sink->fork && total >= WORTH_FORKING && pipeline && pipeline->sink == run->result &&
           pipeline->sink->pipelines.count == 1 &&
           pipeline->values[run->result_sink->row_column]->kind == INSTRUCTION_RAMP;
}

Flow scan_in_parallel(Run *run, OperatorState *scan, int32_t total) {
    const SinkState *sink = operator_pipeline(scan)->sink;
    bool is_free = takes_any_rows(run->result_sink);
    if ((size_t)run->state->plan->register_count * REGISTER_SIZE > MOST_BORROWED ||
        sink->kind == SINK_EXISTS || sink->enough != INT64_MAX ||
        (has_taker(run) && !is_free && !may_fork(run, scan, total)))
        return operator_scan(run, scan, 0, total);
    int32_t shared = has_taker(run) && !is_free ? total - total % BATCH_SIZE : total;
    Flow flow = scan_as_pays(run, scan, shared);
    return flow == FLOW_ON ? operator_scan(run, scan, shared, total) : flow;
}

/* Shares a long scan with the crew. The session takes morsels from the front, and helpers take them from the
 * back into buffers of their own. Those are handed to the stage in order, so results never depend on the
 * threads. A morsel that failed is run again by the session, which meets the first error as it would have
 * alone. Where the rows go to a drain that forks, helpers give them to their forks instead. That cannot be
 * done twice, so their errors are kept. */
#include "query/exec/crew.h"
#include "query/exec/run.h"

enum {
    WORTH_WAKING = 300000, /* nanoseconds */
    WORTH_SHARING = 60000,
    SMALLEST_MORSEL = 128,
    FEW_MORSELS = 12,
    MOST_MORSELS = 64,
    MOST_HELD = 1 << 22, /* rows, at which a helper gives up */
    LONGEST_REST = 256,  /* runs */
    FORKED_RUNS_A_TRIAL = 32,
    MOST_BORROWED = 4 << 20, /* bytes of a helper's vectors, which no session's limit counts */
};

typedef struct Morsel {
    const Twin *twin; /* that holds its rows, if one finished it */
    int32_t first, end;
    const Error *error; /* if it failed on its way to a fork */
} Morsel;

typedef struct Job {
    Run run;
    ThreadPool *crew;
    Twin **twins;
    int32_t start, total, size;
    atomic_uint unclaimed; /* the first morsel in the low half, and one past the last in the high half */
    Morsel morsels[MOST_MORSELS];
    ResultSink *forks[MAX_THREADS - 1];
    Error *errors; /* for each helper */
} Job;

static int claim(Job *job, bool from_back) {
    unsigned range = job->unclaimed;
    while ((range & 0xFFFF) < range >> 16)
        if (atomic_compare_exchange_weak(&job->unclaimed, &range, from_back ? range - 0x10000 : range + 1))
            return (int)(from_back ? (range >> 16) - 1 : range & 0xFFFF);
    return -1;
}

static Flow run_morsel(Run *run, Level *scan, const Job *job, int number) {
    int64_t first = job->start + (int64_t)number * job->size, end = first + job->size;
    return level_scan(run, scan, (int32_t)first, end < job->total ? (int32_t)end : job->total);
}

static void help(void *user, int helper) {
    Job *job = user;
    Twin *twin = job->twins[helper];

    Run run = job->run;
    if (run.drain && !(run.drain = job->forks[helper])) return;
    run.result = &twin->rows;
    run.workspace = thread_pool_workspace(job->crew, helper);
    run.operators.texts = &twin->texts;
    run.operators.error = &job->errors[helper];

    Rows *rows = &twin->rows.buffer.rows;
    for (int number; (number = claim(job, true)) >= 0;) {
        int32_t first = rows->count;
        if (run_morsel(&run, twin->scan, job, number) != FLOW_ON) {
            if (run.drain) job->morsels[number].error = run.operators.error;
            break;
        }
        job->morsels[number] = (Morsel){twin, first, rows->count};
    }
    faults_forget(&run);
}

static Flow hand_over(Run *run, Branch *branch, Morsel morsel) {
    const Stage *stage = branch->stage;
    const Vector *columns = morsel.twin->rows.buffer.rows.columns;
    Flow flow = FLOW_ON;
    for (int32_t first = morsel.first; first < morsel.end && flow == FLOW_ON; first += BATCH_SIZE) {
        for (int i = 0; i < stage->shapes.count; i++)
            branch->vectors[i] = (Vector){(char *)columns[i].values +
                                              physical_width(stage->shapes.items[i].lane) * (size_t)first,
                                          columns[i].nulls ? columns[i].nulls + first : NULL};
        flow = stage_add(run, branch, morsel.end - first < BATCH_SIZE ? morsel.end - first : BATCH_SIZE);
    }
    return flow;
}

static bool ready_twins(Run *run, Level *scan, ThreadPool *crew) {
    Sharing *sharing = scan->sharing;
    for (int i = 0; i < thread_pool_size(crew); i++) {
        if (!sharing->twins[i])
            sharing->twins[i] =
                twin_new(run->plan, scan, level_branch(scan)->stage, thread_pool_workspace(crew, i));
        Twin *twin = sharing->twins[i];
        if (!twin || twin->is_volatile) return false;
        twin->rows.buffer.rows.count = 0;
        twin->rows.enough = MOST_HELD;
        if (twin->run_number != run->plan->run_number) arena_reset(&twin->texts);
        twin->run_number = run->plan->run_number;
    }
    for (int i = 0; i < sharing->twins[0]->probes.count; i++)
        step_probe(run, sharing->twins[0]->probes.items[i], 0, 0);
    return true;
}

static int32_t morsel_size(int32_t rows) {
    int32_t size = rows / FEW_MORSELS;
    if (size < BATCH_SIZE) return size < SMALLEST_MORSEL ? SMALLEST_MORSEL : (size + 63) & ~63;
    return (rows / MOST_MORSELS + BATCH_SIZE) & ~(BATCH_SIZE - 1);
}

/* Sharing that gained little, because the cores are busy or the stage is the slow part, is given a rest. */
static void judge(Sharing *sharing, int32_t rows, int64_t nanoseconds) {
    bool paid = (double)nanoseconds < 0.9 * sharing->row_cost * rows;
    sharing->penalty = paid                              ? sharing->penalty / 2
                       : sharing->penalty < LONGEST_REST ? 2 * sharing->penalty + 1
                                                         : LONGEST_REST;
    sharing->rest = paid ? 0 : sharing->penalty / 2;
}

static Flow finish_morsel(Run *run, Level *scan, const Job *job, int number) {
    Morsel morsel = job->morsels[number];
    if (!morsel.error)
        return morsel.twin ? hand_over(run, level_branch(scan), morsel) : run_morsel(run, scan, job, number);
    *run->operators.error = *morsel.error;
    return FLOW_FAILED;
}

static Flow share(Run *run, Level *scan, ThreadPool *crew, int32_t start, int32_t total) {
    Error errors[MAX_THREADS - 1];
    Job job = {*run, crew, scan->sharing->twins, start, total, morsel_size(total - start), .errors = errors};
    ResultSink *drain = run->drain;
    for (int i = 0; drain && i < thread_pool_size(crew); i++)
        job.forks[i] = drain->fork(drain, i, &errors[i]);
    int count = (total - start - 1) / job.size + 1, done = 0;
    job.unclaimed = (unsigned)count << 16;
    int64_t began = run_clock();
    thread_pool_offer(crew, help, &job);
    Flow flow = FLOW_ON;
    for (; flow == FLOW_ON && claim(&job, false) >= 0; done++) flow = run_morsel(run, scan, &job, done);
    if (done && !drain)
        scan->sharing->row_cost =
            (double)(run_clock() - began) / (done < count ? done * job.size : total - start);
    job.unclaimed = 0;
    thread_pool_close(crew);
    for (int i = 0; i < thread_pool_size(crew); i++)
        if (job.forks[i]) drain->join(job.forks[i]);
    for (; done < count && flow == FLOW_ON; done++) flow = finish_morsel(run, scan, &job, done);
    judge(scan->sharing, total - start, run_clock() - began);
    /* Threads that both wait on memory slow each other, so an update is judged by a run alone now and then.
     */
    if (drain && scan->sharing->forked_runs++ % FORKED_RUNS_A_TRIAL == 1) scan->sharing->rest++;
    return flow;
}

static Flow scan_timed(Run *run, Level *scan, int32_t first, int32_t end) {
    int64_t began = run_clock();
    Flow flow = level_scan(run, scan, first, end);
    scan->sharing->row_cost = (double)(run_clock() - began) / (end - first);
    return flow;
}

static Flow scan_as_pays(Run *run, Level *scan, int32_t total) {
    Sharing *sharing = scan->sharing;
    ThreadPool *crew = run->workspace->crew;
    int32_t start = sharing->row_cost == 0 && total > 2 * BATCH_SIZE ? BATCH_SIZE : 0;
    Flow flow = start ? scan_timed(run, scan, 0, start) : FLOW_ON;
    if (flow != FLOW_ON) return flow;
    bool is_worth_it =
        sharing->row_cost * (total - start) >= (thread_pool_is_awake(crew) ? WORTH_SHARING : WORTH_WAKING);
    if (is_worth_it && sharing->rest) is_worth_it = false, sharing->rest--;
    if (!is_worth_it || !thread_pool_claim(crew)) return scan_timed(run, scan, start, total);
    flow = ready_twins(run, scan, crew) ? share(run, scan, crew, start, total)
                                        : scan_timed(run, scan, start, total);
    thread_pool_release(crew);
    return flow;
}

/* Each whole vector must reach the drain at once, and hold the same rows as it does in the scan. */
static bool may_fork(const Run *run, const Level *scan, int32_t total) {
    const Branch *branch = scan->branch;
    return run->drain->fork && total >= LONG_SCAN && branch && branch->stage == run->result &&
           branch->stage->branches.count == 1 && branch->values[run->drain->row_column]->kind == STEP_RAMP;
}

Flow scan_shared(Run *run, Level *scan, int32_t total) {
    const Stage *stage = level_branch(scan)->stage;
    if (run->plan->register_size > MOST_BORROWED || stage->kind == STAGE_EXISTS ||
        stage->enough != INT64_MAX || (run->drain && !may_fork(run, scan, total)))
        return level_scan(run, scan, 0, total);
    int32_t shared = run->drain ? total - total % BATCH_SIZE : total;
    Flow flow = scan_as_pays(run, scan, shared);
    return flow == FLOW_ON ? level_scan(run, scan, shared, total) : flow;
}

/* A program's life: it is planned when it can first give rows, and again when its plan's guesses fail. */
#include "query/exec/run.h"
#include "query/plan/emptiness.h"
#include "query/plan/plan_query.h"

struct PreparedQuery {
    Emptiness emptiness;
    Rows no_rows;
    Workspace *workspace;
    const Query *query;
    Plan *plan;
    int64_t warm_until; /* a run_count of the workspace */
    Arena texts;
    Experience experience;
};

void prepared_query_shed(PreparedQuery *program) {
    plan_free(program->plan);
    program->plan = NULL;
    program->warm_until = 0;
}

PreparedQuery *prepared_query_new(Workspace *workspace, const Query *query) {
    PreparedQuery *program =
        memory_zeroed(workspace->memory, sizeof *program + sizeof(Vector) * (size_t)query->types.count);
    if (!program) return NULL;
    program->workspace = workspace;
    program->query = query;
    program->no_rows.columns = (Vector *)(program + 1);
    for (int i = 0; i < query->types.count; i++)
        program->no_rows.columns[i].values = workspace->zeros + VECTOR_PADDING;
    arena_init(&program->texts, workspace->memory);
    arena_init(&program->experience.arena, workspace->memory);
    emptiness_init(&program->emptiness, query);
    return program;
}

void prepared_query_free(PreparedQuery *program) {
    if (!program) return;
    prepared_query_shed(program);
    arena_fini(&program->texts);
    arena_fini(&program->experience.arena);
    memory_free(program->workspace->memory, program);
}

/* How a plan suits the tables and parameters of a run, from best to worst. */
typedef enum Fit { FIT_GOOD, FIT_OUTGROWN, FIT_NONE } Fit;

static bool keeps_constants(Plan *plan, const Snapshot *snapshot) {
    if (plan->constant_version == snapshot_constant_version(snapshot)) return true;
    for (int i = 0; i < plan->tables.count; i++) {
        const Relation *relation = plan->tables.items[i];
        if (relation->constant_version && relation->constant_version != relation_version(relation))
            return false;
    }
    plan->constant_version = snapshot_constant_version(snapshot);
    return true;
}

/* A plan that expects one row cannot take two. Any other is merely slower for more rows than it expects. */
static Fit fit_of_growth(const Relation *relation) {
    return relation->replan_above > 1 && relation->rows->count < ROWS_WORTH_A_PLAN ? FIT_OUTGROWN : FIT_NONE;
}

/* Points the plan at this run's tables. */
static Fit attach(Plan *plan, const RunContext *context) {
    Fit fit = FIT_GOOD;
    for (int i = 0; i < plan->tables.count; i++) {
        Relation *relation = plan->tables.items[i];
        relation_attach(relation, context);
        if (relation->rows->count > relation->replan_above && (fit = fit_of_growth(relation)) == FIT_NONE)
            return fit;
    }
    for (int i = 0; i < plan->non_null_parameters.count; i++)
        if (context->parameters[plan->non_null_parameters.items[i]].is_null) return FIT_NONE;
    return keeps_constants(plan, context->snapshot) ? fit : FIT_NONE;
}

static bool keeps_alignments(PreparedQuery *program) {
    const Plan *plan = program->plan;
    for (int i = 0; i < plan->alignments.count; i++) {
        if (workspace_is_aligned(program->workspace, &plan->alignments.items[i])) continue;
        program->experience.broken_alignments++;
        return false;
    }
    return true;
}

static bool replan(PreparedQuery *program, Workspace *desk, const RunContext *context, Error *error) {
    prepared_query_shed(program);
    program->plan = plan_query(
        &(PlanRequest){program->query, program->workspace, desk, &program->experience, context}, error);
    return program->plan != NULL;
}

void program_plan_ahead(PreparedQuery *program, Workspace *desk, const RunContext *context) {
    Error ignored;
    program->experience.is_punctual = true;
    replan(program, desk, context, &ignored);
}

/* Punctual programs tend to be outgrown together, so they take turns at getting new plans. Each plan puts the
 * workspace in debt by its size, which later runs pay off. No clock is asked, so that a replay gets the same
 * plans, and with them the same order of rows. */
static bool prepare(PreparedQuery *program, const RunContext *context, Error *error) {
    enum { STEPS_REPAID_BY_A_RUN = 2 };
    Workspace *workspace = program->workspace;
    bool is_punctual = program->experience.is_punctual;
    if (workspace->planning_debt > 0) workspace->planning_debt -= STEPS_REPAID_BY_A_RUN;
    Fit fit = program->plan ? attach(program->plan, context) : FIT_NONE;
    bool will_do = fit == FIT_GOOD || (fit == FIT_OUTGROWN && is_punctual && workspace->planning_debt > 0);
    if (will_do && keeps_alignments(program)) return true;
    if (!replan(program, workspace, context, error)) return false;
    int64_t size = (int64_t)program->plan->step_count;
    workspace->run_count += size; /* planning pushes as much out of the cache as many runs do */
    if (is_punctual) workspace->planning_debt += size;
    return true;
}

/* A plan that has not run lately has left the cache, and its run would wait for one piece after another. */
static void fetch_if_cold(PreparedQuery *program) {
    enum { LATELY = 300 /* runs */, SMALLEST_PLAN = 2048 /* bytes */ };
    const Plan *plan = program->plan;
    int64_t now = ++program->workspace->run_count;
    bool is_cold = plan && now > program->warm_until;
    program->warm_until = now + LATELY;
    if (!is_cold) return;
    memory_prefetch(plan, SMALLEST_PLAN); /* which need not wait to learn where the rest is */
    arena_prefetch(&plan->arena);
}

static const Rows *attempt(PreparedQuery *program, const RunContext *context, Error *error,
                           bool *failed_eagerly) {
    static const atomic_int never;
    fetch_if_cold(program);
    if (!prepare(program, context, error)) return NULL;
    Workspace *workspace = program->workspace;
    arena_reset(&program->texts);

    Run run = {
        .plan = program->plan,
        .workspace = workspace,
        .kernels = workspace->kernels,
        .parameters = context->parameters,
        .operators = {workspace->memory, &program->texts, error,
                      context->interrupt ? context->interrupt : &never, workspace->use_simd},
        .drain = context->drain,
        .is_timed = context->is_timed,

    };
    Plan *plan = program->plan;
    run.result = plan->tasks.items[plan->tasks.count - 1]->stage;
    if (run.drain) run.drain->taken = 0;
    if (tasks_run(&run)) return run.result->result.rows;
    *failed_eagerly =
        run.failed_eagerly && sql_state_blames_data(error->state) && !program->experience.is_cautious;
    return NULL;
}

/* A subquery that was run ahead of its guards may have failed for a row that never needed it. A run changes
 * nothing, so a cautious plan can settle that. */
static const Rows *execute(PreparedQuery *program, const RunContext *context, Error *error) {
    bool failed_eagerly = false;
    const Rows *rows = attempt(program, context, error, &failed_eagerly);
    if (!failed_eagerly) return rows;
    prepared_query_shed(program);
    program->experience.is_cautious = true;
    rows = attempt(program, context, error, &failed_eagerly);
    if (!rows) prepared_query_shed(program);
    program->experience.is_cautious = rows != NULL;
    return rows;
}

const Rows *prepared_query_run(PreparedQuery *program, const RunContext *context, Error *error) {
    if (!emptiness_holds(&program->emptiness, context->snapshot)) return execute(program, context, error);
    if (context->is_timed && program->plan) program->plan->was_timed = false;
    return &program->no_rows;
}

int prepared_query_empty_table(const PreparedQuery *program, const Snapshot *snapshot) {
    const Emptiness *emptiness = &program->emptiness;
    unsigned needed = ~0U;
    for (int i = 0; i < emptiness->arm_count; i++) needed &= emptiness->arms[i];
    for (int i = 0; i < emptiness->table_count; i++)
        if (needed >> i & 1 && !snapshot->tables[emptiness->table_ids[i]]->rows.count)
            return emptiness->table_ids[i];
    return -1;
}

bool prepared_query_explain(PreparedQuery *program, const RunContext *context,
                            void (*line)(void *user, const PlanLine *), void *user, Error *error) {
    if (!prepare(program, context, error)) return false;
    plan_explain(program->plan, line, user);
    return true;
}

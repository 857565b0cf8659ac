/* A prepared query's life: it is planned when it can first give rows, and again when its plan's guesses fail.
 */
#include "query/exec/state.h"
#include "query/optimize/plan_query.h"
#include "query/prepared/emptiness.h"
#include "query/prepared/plan_ahead.h"

struct PreparedQuery {
    Emptiness emptiness;
    Rows no_rows;
    Workspace *workspace;
    const Query *query;
    Plan *plan; /* this and its state are both there, or both NULL */
    PlanState *state;
    uint64_t constant_version; /* of the snapshot against which the plan's constants were last checked */
    int64_t warm_until;        /* a run_count of the workspace */
    Arena texts;
    PlanFeedback feedback;
};

void prepared_query_shed(PreparedQuery *prepared) {
    plan_state_free(prepared->state);
    plan_free(prepared->plan);
    prepared->state = NULL;
    prepared->plan = NULL;
    prepared->warm_until = 0;
}

PreparedQuery *prepared_query_new(Workspace *workspace, const Query *query) {
    PreparedQuery *prepared =
        memory_zeroed(workspace->memory, sizeof *prepared + sizeof(Vector) * (size_t)query->types.count);
    if (!prepared) return NULL;
    prepared->workspace = workspace;
    prepared->query = query;
    prepared->no_rows.columns = (Vector *)(prepared + 1);
    for (int i = 0; i < query->types.count; i++)
        prepared->no_rows.columns[i].values = workspace->zeros + VECTOR_PADDING;
    arena_init(&prepared->texts, workspace->memory);
    arena_init(&prepared->feedback.arena, workspace->memory);
    emptiness_init(&prepared->emptiness, query);
    return prepared;
}

void prepared_query_free(PreparedQuery *prepared) {
    if (!prepared) return;
    prepared_query_shed(prepared);
    arena_fini(&prepared->texts);
    arena_fini(&prepared->feedback.arena);
    memory_free(prepared->workspace->memory, prepared);
}

/* How a plan suits the tables and parameters of a run, from best to worst. */
typedef enum Fit { FIT_GOOD, FIT_OUTGROWN, FIT_NONE } Fit;

/* Whether the built-in and derived tables that the plan reads are as it found them. */
static bool keeps_constants(PreparedQuery *prepared, const Snapshot *snapshot) {
    if (prepared->constant_version == snapshot_constant_version(snapshot)) return true;
    for (int i = 0; i < prepared->plan->tables.count; i++) {
        const TableRead *read = &prepared->plan->tables.items[i];
        if (read->constant_version &&
            read->constant_version != contents_version(read->table, snapshot->tables[read->table_id]))
            return false;
    }
    prepared->constant_version = snapshot_constant_version(snapshot);
    return true;
}

/* Points the state at this run's tables, and checks what the plan assumes of them and of the parameters. */
static Fit attach(PreparedQuery *prepared, const RunContext *context) {
    const Plan *plan = prepared->plan;
    Fit fit = FIT_GOOD;
    for (int i = 0; i < plan->tables.count; i++) {
        int32_t rows = plan_state_attach(prepared->state, i, context),
                limit = plan->tables.items[i].replan_above;
        if (rows <= limit) continue;
        /* A plan that expects one row cannot take two. Any other is merely slower for more than it expects.
         */
        if (limit == 1 || rows >= ROWS_WORTH_A_PLAN) return FIT_NONE;
        fit = FIT_OUTGROWN;
    }
    for (int i = 0; i < plan->non_null_parameters.count; i++)
        if (context->parameters[plan->non_null_parameters.items[i]].is_null) return FIT_NONE;
    return keeps_constants(prepared, context->snapshot) ? fit : FIT_NONE;
}

static bool keeps_alignments(PreparedQuery *prepared, const Snapshot *snapshot) {
    const Plan *plan = prepared->plan;
    for (int i = 0; i < plan->alignments.count; i++) {
        const Alignment *alignment = &plan->alignments.items[i];
        int ids[2] = {plan->tables.items[alignment->tables[0]].table_id,
                      plan->tables.items[alignment->tables[1]].table_id};
        if (statistics_are_aligned(&prepared->workspace->statistics, snapshot, ids, alignment->columns))
            continue;
        prepared->feedback.broken_alignments++;
        return false;
    }
    return true;
}

/* Makes a new plan, and a state that is attached to the context. `own` is the calling thread's workspace. */
static bool replan(PreparedQuery *prepared, Workspace *own, const RunContext *context, Error *error) {
    Workspace *workspace = prepared->workspace;
    prepared_query_shed(prepared);
    PlanRequest request = {prepared->query,     workspace->memory,   &own->statistics,
                           workspace->use_simd, &prepared->feedback, context};
    prepared->plan = plan_query(&request, error);
    prepared->state = prepared->plan ? plan_state_new(prepared->plan, workspace, error) : NULL;
    if (!prepared->state) {
        prepared_query_shed(prepared);
        return false;
    }
    prepared->constant_version = snapshot_constant_version(context->snapshot);
    for (int i = 0; i < prepared->plan->tables.count; i++) plan_state_attach(prepared->state, i, context);
    return true;
}

void prepared_query_plan_ahead(PreparedQuery *prepared, Workspace *own, const RunContext *context,
                               int32_t expected_rows) {
    Error ignored;
    prepared->feedback.expected_rows = expected_rows;
    prepared->feedback.is_prepared_ahead = true;
    replan(prepared, own, context, &ignored);
}

/* Makes sure of a plan that suits this run.
 *
 * Queries that were prepared ahead tend to outgrow their plans together, and planning them all in one tic
 * would make that tic late. So they take turns: each new plan adds its size to a debt, every run pays a
 * little off, and a plan that is only outgrown waits until nothing is owed. No clock is asked, so that a
 * replay gets the same plans, and with them the same order of rows. */
static bool prepare(PreparedQuery *prepared, const RunContext *context, Error *error) {
    enum { INSTRUCTIONS_REPAID_BY_A_RUN = 2 };
    Workspace *workspace = prepared->workspace;
    bool is_prepared_ahead = prepared->feedback.is_prepared_ahead;
    if (workspace->planning_debt > 0) workspace->planning_debt -= INSTRUCTIONS_REPAID_BY_A_RUN;
    Fit fit = prepared->plan ? attach(prepared, context) : FIT_NONE;
    bool will_do =
        fit == FIT_GOOD || (fit == FIT_OUTGROWN && is_prepared_ahead && workspace->planning_debt > 0);
    if (will_do && keeps_alignments(prepared, context->snapshot)) return true;
    if (!replan(prepared, workspace, context, error)) return false;
    int64_t size = prepared->plan->instruction_count;
    workspace->run_count += size; /* planning pushes as much out of the cache as many runs do */
    if (is_prepared_ahead) workspace->planning_debt += size;
    return true;
}

/* A plan that has not run lately has left the cache, and its run would wait for one piece after another. */
static void fetch_if_cold(PreparedQuery *prepared) {
    enum { LATELY = 1500 /* runs */, SMALLEST_PART = 1024 /* bytes */ };
    const Plan *plan = prepared->plan;
    int64_t now = ++prepared->workspace->run_count;
    bool is_cold = plan && now > prepared->warm_until;
    prepared->warm_until = now + LATELY;
    if (!is_cold) return;
    /* These two need not wait to learn where the rest is. */
    memory_prefetch(plan, SMALLEST_PART);
    memory_prefetch(prepared->state, SMALLEST_PART);
    plan_state_prefetch(prepared->state);
    arena_prefetch(&plan->arena);
}

static const Rows *run_once(PreparedQuery *prepared, const RunContext *context, Error *error,
                            bool *failed_eagerly) {

    fetch_if_cold(prepared);
    if (!prepare(prepared, context, error)) return NULL;
    arena_reset(&prepared->texts);
    const Rows *rows = plan_run(prepared->plan, prepared->state, prepared->workspace, context,
                                &prepared->texts, error, failed_eagerly);
    *failed_eagerly |=
        !rows && prepared->feedback.has_hopes && error->state == STATE_NUMERIC_VALUE_OUT_OF_RANGE;
    *failed_eagerly =
        *failed_eagerly && !rows && sql_state_blames_data(error->state) && !prepared->feedback.is_cautious;
    return rows;
}

/* A subquery that was run ahead of its guards may have failed for a row that never needed it, and a sum
 * may need more than 64 bits. A run changes nothing, so a cautious plan can settle that. */
static const Rows *execute(PreparedQuery *prepared, const RunContext *context, Error *error) {
    bool failed_eagerly = false;
    const Rows *rows = run_once(prepared, context, error, &failed_eagerly);
    if (!failed_eagerly) return rows;
    if (context->result_sink && context->result_sink->fills)
        context->result_sink->take_back(context->result_sink);
    prepared_query_shed(prepared);
    prepared->feedback.is_cautious = true;
    rows = run_once(prepared, context, error, &failed_eagerly);
    if (!rows) prepared_query_shed(prepared);
    prepared->feedback.is_cautious = rows != NULL;
    return rows;
}

const Rows *prepared_query_run(PreparedQuery *prepared, const RunContext *context, Error *error) {
    if (!emptiness_holds(&prepared->emptiness, context->snapshot)) return execute(prepared, context, error);
    if (context->is_timed && prepared->plan) prepared->state->was_timed = false;
    return &prepared->no_rows;
}

bool prepared_query_verdict(const PreparedQuery *prepared, const Snapshot *snapshot, Verdict *verdict) {
    if (!prepared->plan || prepared->constant_version != snapshot_constant_version(snapshot)) return false;
    *verdict = prepared->plan->verdict;
    return true;
}

int prepared_query_empty_table(const PreparedQuery *prepared, const Snapshot *snapshot) {
    const Emptiness *emptiness = &prepared->emptiness;
    unsigned needed = ~0U;
    for (int i = 0; i < emptiness->arm_count; i++) needed &= emptiness->arms[i];
    for (int i = 0; i < emptiness->table_count; i++)
        if (needed >> i & 1 && !snapshot->tables[emptiness->table_ids[i]]->rows.count)
            return emptiness->table_ids[i];
    return -1;
}

bool prepared_query_explain(PreparedQuery *prepared, const RunContext *context,
                            void (*line)(void *user, const PlanLine *), void *user, Error *error) {
    if (!prepare(prepared, context, error)) return false;
    return plan_state_explain(prepared->state, prepared->workspace, (PlanPrinter){line, user},
                              context->shows_code) ||
           error_out_of_memory(error);
}

void prepared_query_list_stages(PreparedQuery *prepared, void (*stage)(void *user, const PlanLine *),
                                void *user) {
    const PlanProfile *profile = prepared->plan ? plan_state_profile(prepared->state) : NULL;
    int64_t nanoseconds = 0;
    for (int i = 0; profile && i < prepared->plan->subplans.count; i++) {
        const Sink *sink = prepared->plan->subplans.items[i]->sink;
        const SubplanProfile *measured = &profile->subplans[i];
        nanoseconds += measured->nanoseconds;
        if (!measured->ran || !sink->name || sink->kind == SINK_JOIN_TABLE) continue;
        bool is_result = i == prepared->plan->subplans.count - 1;
        stage(user, &(PlanLine){0, sink->name, is_result ? -1 : measured->rows, nanoseconds});
        nanoseconds = 0;
    }
}

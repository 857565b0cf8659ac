/* Planning has two phases. The first drafts operators and sinks, and describes all values as nodes. The
 * second starts from the result, and emits instructions for the nodes that it turns out to need. */
#include "query/optimize/sinks.h"

static void build(Attempt *attempt) {
    Planner *planner = (Planner *)attempt;
    planner->in_plan = attempt_in(attempt, &planner->plan->arena);
    planner->in_code = attempt_in(attempt, &planner->plan->code);
    planner->in_feedback = attempt_in(attempt, &planner->feedback->arena);
    planner->no = node_int(planner, 0);
    planner->yes = node_int(planner, 1);
    const Query *body = query_as_select(planner, planner->request->query);
    facts_of_query(planner, body);
    SinkDraft *result = sink_new(planner, SINK_COLLECT, NULL, "result");
    sink_feed(planner, result, (Place){0}, body, NULL);
    for (int i = 0; i < body->outputs.count; i++) sink_add(planner, result, body->outputs.items[i], USE_TYPE);
    planner->plan->verdict = verdict_of(planner, result);
    emit_subplan(planner, result);
    registers_assign(planner);
}

Plan *plan_query(const PlanRequest *request, Error *error) {
    Arena arena, scratch;
    arena_init(&arena, request->memory);
    Plan *plan = ARENA_NEW(&arena, Plan);
    if (!plan) {
        error_out_of_memory(error);
        return NULL;
    }
    plan->arena = arena;
    arena_init(&plan->code, request->memory);
    arena_init(&scratch, request->memory);
    Planner planner = {.attempt = {&scratch, error},
                       .request = request,
                       .plan = plan,
                       .feedback = request->feedback,
                       .context = request->context};
    bool succeeded = attempt_run(&planner.attempt, build);
    arena_fini(&scratch);
    if (!succeeded) {
        plan_free(plan);
        return NULL;
    }
    assert(!plan_verify(plan));
    return plan;
}

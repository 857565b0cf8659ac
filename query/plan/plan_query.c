/* Planning has two phases. The first lays out levels and stages, and describes all values as nodes. The
 * second starts from the result, and makes steps of the nodes that it turns out to need. */
#include "query/exec/run.h"
#include "query/plan/sinks.h"

void plan_free(Plan *plan) {
    if (!plan) return;
    Memory *memory = plan->arena.memory;
    for (int i = 0; i < plan->stages.count; i++) stage_close(plan->stages.items[i], memory);
    for (int i = 0; i < plan->twins.count; i++) arena_fini(&plan->twins.items[i]->texts);
    Arena own = plan->arena;
    arena_fini(&own);
}

static void build(Planner *planner, const Query *query) {
    planner->no = node_int(planner, 0);
    planner->yes = node_int(planner, 1);
    const Query *body = query_as_select(planner, query);
    facts_of_query(planner, body);
    Sink *result = sink_new(planner, STAGE_COLLECT, NULL, "result");
    sink_feed(planner, result, (Place){0}, body, NULL);
    for (int i = 0; i < body->outputs.count; i++) sink_add(planner, result, body->outputs.items[i], USE_TYPE);
    schedule_task(planner, result);
    registers_assign(planner);
    steps_pack(planner);
    Plan *plan = planner->plan;
    for (int i = 0; i < plan->stages.count; i++)
        if (!stage_open(plan->stages.items[i], plan->arena.memory)) longjmp(planner->escape, ARENA_EXHAUSTED);
}

static bool attempt(Planner *planner, const Query *query) {
    switch (setjmp(planner->escape)) {
    case 0: build(planner, query); return true;
    case ARENA_EXHAUSTED: return error_out_of_memory(planner->error);
    default: return false;
    }
}

Plan *plan_query(const PlanRequest *request, Error *error) {
    Workspace *workspace = request->workspace;
    Experience *experience = request->experience;
    enum { USUAL_SIZE = 8192 };
    Arena arena;
    arena_init(&arena, workspace->memory);
    Plan *plan = arena_reserve(&arena, USUAL_SIZE) ? ARENA_NEW(&arena, Plan) : NULL;
    if (!plan) {
        error_out_of_memory(error);
        return NULL;
    }
    Planner planner = {.plan = plan,
                       .workspace = workspace,
                       .desk = request->desk,
                       .experience = experience,
                       .context = request->context,
                       .error = error};
    arena_init(&planner.scratch, workspace->memory);
    plan->arena = arena;
    plan->constant_version = snapshot_constant_version(request->context->snapshot);
    planner.scratch.escape = plan->arena.escape = experience->arena.escape = &planner.escape;
    bool succeeded = attempt(&planner, request->query);
    plan->arena.escape = experience->arena.escape = NULL;
    arena_fini(&planner.scratch);
    if (succeeded) return plan;
    plan_free(plan);
    return NULL;
}

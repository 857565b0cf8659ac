#include "query/physical/plan.h"

void plan_free(Plan *plan) {
    if (!plan) return;
    arena_fini(&plan->code);
    Arena own = plan->arena; /* a copy, since the plan lies in it */
    arena_fini(&own);
}

/* When operators are compiled, and who owns their code. */
#include "query/exec/fuse.h"

#include <stdio.h>

/* A run costs as much as this many rows. An operator is hot once the interpreter has spent about as long on
 * it as compiling will take. Others that are in use go with it, since code takes whole pages. */
enum { RUN_COST = 256, HOT = 48 * RUN_COST, IN_USE = 3 * RUN_COST };
/* The size of a module bounds the pause. After one, a thread works this many times as long before the next.
 */
enum { MODULE_SIZE = 48 * 1024, REST = 4 };
enum { MOST_FAILURES = 6, NAME_SIZE = 320 };

struct CodeList {
    Code code;
    struct CodeList *next;
};

typedef struct Compiler {
    Fuser fuser;
    uint8_t bytes[MODULE_SIZE];
} Compiler;

static Compiler *compiler_new(const PlanState *state, Workspace *workspace, const CompiledCode *owner) {
    Compiler *compiler = memory_alloc(owner->arena.memory, sizeof *compiler);
    Note *notes = memory_zeroed(owner->arena.memory, sizeof *notes * (size_t)state->plan->instruction_count);
    if (!compiler || !notes) {
        memory_free(owner->arena.memory, compiler);
        memory_free(owner->arena.memory, notes);
        return NULL;
    }
    Fuser *fuser = &compiler->fuser;
    fuser->notes = notes;
    fuser->state = state;
    fuser->workspace = workspace;
    fuser->owner = owner;
    fuser->stretch = 0;
    fuser->module = (Module){{compiler->bytes, .capacity = MODULE_SIZE}, workspace->kernels == kernels_at(2)};
    return compiler;
}

static void compiler_free(Compiler *compiler) {
    Memory *memory = compiler->fuser.owner->arena.memory;
    memory_free(memory, compiler->fuser.notes);
    memory_free(memory, compiler);
}

static Fragment *fragment_new(const Fuser *fuser, Arena *arena) {
    size_t pool_size = ((size_t)fuser->module.pool_count + 1) / 2 * sizeof(uint64_t);
    size_t views_size = (size_t)fuser->view_count * sizeof(void *),
           inputs_size = (size_t)fuser->input_count * sizeof(void *);
    Fragment *fragment = arena_alloc_raw(arena, sizeof *fragment + pool_size + views_size + inputs_size);
    if (!fragment) return NULL;
    *fragment = (Fragment){.vectors = fuser->module.vectors,
                           .first = fuser->first_state,
                           .end = fuser->end_state,
                           .is_stale = true,
                           .reads_runs = fuser->reads_runs,
                           .filters = fuser->filters,
                           .view_count = (int16_t)fuser->view_count,
                           .input_count = (int16_t)fuser->input_count,
                           .saved_count = (int16_t)fuser->saved_count,
                           .entry = fuser->entry,
                           .entry_by_runs = fuser->entry_by_runs,
                           .code_end = fuser->module.assembler.size,
                           .listed = (InstructionState **)((char *)(fragment + 1) + pool_size)};
    memcpy(fragment->pool, fuser->module.pool, pool_size);
    memcpy((void *)fragment->listed, (const void *)fuser->views, views_size);
    memcpy((void *)(fragment->listed + fuser->view_count), (const void *)fuser->inputs, inputs_size);
    return fragment;
}

static void name_for_perf(const OperatorState *op, const Fragment *fragment, Code module) {
    const Instruction *first = op->plan->instructions, *end;
    const InstructionState *state = op->instructions;
    for (; state != fragment->first; state = state->next) first = first->next;
    for (end = first; state != fragment->end; state = state->next) end = end->next;
    char name[NAME_SIZE];
    int length = snprintf(name, sizeof name, "fused %s%s%.64s", op->plan->action,
                          op->plan->subject ? " " : "", op->plan->subject ? op->plan->subject : "");
    explain_instructions(first, end, name + length, sizeof name - (size_t)length);
    code_name_for_perf((Code){module.start + fragment->entry, (size_t)(fragment->code_end - fragment->entry)},
                       name);
}

/* Makes the module's code runnable, and gives it to the fragments that wait for it. */
static void install(CompiledCode *owner, const Workspace *workspace, const Assembler *module) {
    struct CodeList *link = ARENA_NEW(&owner->arena, struct CodeList);
    Code code = link ? code_new(owner->arena.memory, module->bytes, (size_t)module->size) : (Code){0};
    if (code.start) *link = (struct CodeList){code, owner->modules}, owner->modules = link;
    int32_t named = 0;
    for (OperatorState *op = owner->first; op; op = op->warmth.next) {
        if (!op->fragments || op->fragments->code) continue;
        if (!code.start) op->fragments = NULL;
        for (Fragment *fragment = op->fragments; fragment; fragment = fragment->next) {
            fragment->code = (LoopCode)(code.start + fragment->entry);
            if (fragment->entry_by_runs)
                fragment->code_by_runs = (LoopCode)(code.start + fragment->entry_by_runs);
            if (!workspace->names_code) continue;
            code_name_for_perf((Code){code.start + named, (size_t)(fragment->entry - named)},
                               "fused: far gather");
            name_for_perf(op, fragment, code);
            named = fragment->code_end;
        }
    }
}

static void compile_operator(Fuser *fuser, OperatorState *op) {
    op->warmth.is_warming = false;
    fuse_begin(fuser, op);
    for (Fragment **link = &op->fragments; fuse_next(fuser); link = &(*link)->next)
        if (!(*link = fragment_new(fuser, &op->warmth.owner->arena))) return;
}

/* In the order in which they run, as long as the module has room for a large one. */
static void compile(const Run *run, OperatorState *hot) {
    CompiledCode *owner = hot->warmth.owner;
    Compiler *compiler = compiler_new(run->state, run->workspace, owner);
    hot->warmth.is_warming = compiler != NULL;
    if (!compiler) return;
    const Assembler *module = &compiler->fuser.module.assembler;
    for (OperatorState *op = owner->first; op; op = op->warmth.next) {
        bool joins = op->warmth.is_warming && op->warmth.heat >= IN_USE && module->size < MODULE_SIZE / 2;
        if (op == hot || joins) compile_operator(&compiler->fuser, op);
    }
    if (module->size) install(owner, run->workspace, module);
    compiler_free(compiler);
}

void operator_warm(const Run *run, OperatorState *op) {
    Warmth *warmth = &op->warmth;
    Workspace *workspace = run->workspace;
    if (workspace->compiling == COMPILE_AT_ONCE) {
        compile(run, op);
        return;
    }
    warmth->runs++;
    warmth->rows += op->count;
    warmth->parents += op->runs.count;
    if ((warmth->heat += RUN_COST + op->count) < HOT) return;
    int64_t began = clock_nanoseconds();
    if (workspace->compiling == COMPILE_WHEN_HOT && began < workspace->rests_until) {
        warmth->heat -= HOT / 8;
        warmth->runs /= 2, warmth->rows /= 2, warmth->parents /= 2; /* or they could overflow */
        return;
    }
    compile(run, op);
    workspace->rests_until = began + (1 + REST) * (clock_nanoseconds() - began);
}

static uint8_t scored(int misses, bool is_hit) {
    misses += is_hit ? -1 : COST_OF_A_MISS;
    return (uint8_t)(misses < 0 ? 0 : misses > MOST_MISSES ? MOST_MISSES : misses);
}

void instruction_watch(const Run *run, InstructionState *instruction, int count) {
    enum { ROWS_A_SAMPLE = 64 };
    bool is_gather = instruction->kind == INSTRUCTION_GATHER || instruction->kind == INSTRUCTION_GATHER_NULLS;
    bool reads_bytes = instruction->kind == INSTRUCTION_KERNEL && instruction->kernel_id == KERNEL_GET_BYTE;
    if (!is_gather && !reads_bytes && instruction->kind != INSTRUCTION_CARRY) return;
    const InstructionState *first = instruction->operands[0], *rows = instruction->operands[!is_gather];
    if (rows->is_scalar) return;
    int32_t limit = is_gather     ? instruction->relation->rows->count
                    : reads_bytes ? text_length(*(const Text *const *)first->data)
                                  : first->op->count;
    bool has_avx512 = run->kernels == kernels_at(2);
    Sightings *seen = &instruction->seen;
    for (int row = 0, size = reads_bytes ? 1 : 4; row < count; row += ROWS_A_SAMPLE) {
        const int32_t *sample = (const int32_t *)rows->data + row;
        bool is_near = loop_would_reach(REACH_NEAR, has_avx512, sample, count - row, size, limit);
        seen->near_misses = scored(seen->near_misses, is_near);
        seen->wide_misses =
            scored(seen->wide_misses,
                   is_near || loop_would_reach(REACH_WIDE, has_avx512, sample, count - row, size, limit));
    }
}

void operator_cool(OperatorState *op) {
    Warmth *warmth = &op->warmth;
    op->fragments = NULL;
    warmth->heat = warmth->runs = warmth->rows = warmth->parents = 0;
    warmth->is_warming = ++warmth->failures < MOST_FAILURES;
}

void plan_state_prefetch(const PlanState *state) {
    arena_prefetch(&state->arena);
    arena_prefetch(&state->compiled.arena);
    for (const struct CodeList *link = state->compiled.modules; link; link = link->next)
        for (size_t at = 0; at < link->code.size; at += 64) __builtin_prefetch(link->code.start + at, 0, 2);
}

void compiled_code_fini(CompiledCode *compiled) {
    for (const struct CodeList *link = compiled->modules; link; link = link->next)
        code_free(compiled->arena.memory, link->code);
    arena_fini(&compiled->arena);
}

/* EXPLAIN */

typedef struct Listing {
    const PlanPrinter *printer;
    int depth;
} Listing;

static void list_line(void *user, const char *text) {
    const Listing *listing = user;
    listing->printer->line(listing->printer->user, &(PlanLine){listing->depth, text, -1, -1});
}

typedef struct Explainer {
    Compiler *compiler;
    bool shows_code;
} Explainer;

/* Fuses the operator once more, and keeps nothing of that. */
static void explain_fragments(const PlanPrinter *printer, const Operator *plan, int depth) {
    const Explainer *explainer = printer->back_end;
    Fuser *fuser = &explainer->compiler->fuser;
    OperatorState *op =
        plan->instructions ? fuser->state->by_id.instructions[plan->instructions->id]->op : NULL;
    if (!op || !(op->fragments || op->warmth.is_warming)) return;
    const Module empty = {{explainer->compiler->bytes, .capacity = MODULE_SIZE}, fuser->module.has_avx512};
    fuser->module = empty;
    for (fuse_begin(fuser, op); fuse_next(fuser);) {
        char text[NAME_SIZE];
        int length =
            snprintf(text, sizeof text, "%s%s%s", op->fragments ? "fused" : "fused when hot",
                     fuser->entry_by_runs ? ", also by runs" : "", fuser->filters ? ", with the filter" : "");
        explain_instructions(fuser->first, fuser->end, text + length, sizeof text - (size_t)length);
        list_line(&(Listing){printer, depth}, text);
        if (!explainer->shows_code) continue;
        Listing listing = {printer, depth + 1};
        Module listed = empty;
        listed.assembler.list = list_line, listed.assembler.user = &listing;
        listed.state = fuser->module.state, listed.vectors = fuser->module.vectors;
        loop_generate(&fuser->flat, &listed);
        if (fuser->entry_by_runs) loop_generate(&fuser->by_runs, &listed);
    }
}

bool plan_state_explain(PlanState *state, Workspace *workspace, PlanPrinter printer, bool shows_code) {
    Explainer explainer = {compiler_new(state, workspace, &state->compiled), shows_code};
    if (!explainer.compiler) return false;
    printer.profile = plan_state_profile(state);
    printer.annotate = explain_fragments;
    printer.back_end = &explainer;
    plan_explain(state->plan, &printer);
    compiler_free(explainer.compiler);
    return true;
}

/* Runs the steps of one level over one vector. */
#include "query/exec/run.h"

#include <string.h>

/* Rows that count up are read where they lie. */
static inline void gather(Run *run, Step *step, void *values, int32_t limit, const Step *rows, int count) {
    int32_t first = step->is_scalar ? *(const int32_t *)rows->data : rows->sequence;
    if (first >= 0 && first <= limit - count) {
        step->data = (char *)values + ((size_t)first << (2 + step->is_wide));
    } else if (step->is_scalar) {
        step->data = run->workspace->zeros;
    } else {
        step->data = step->space;
        run->kernels->gather[step->is_wide](step->data, values, limit, rows->data, count);
    }
}

static inline void carry(Run *run, Step *step, const Step *rows, int count) {
    const Step *outer = step->operands[0];
    gather(run, step, outer->data, outer->level->count, rows, count);
    step->sequence = (outer->sequence | rows->sequence) < 0 ? -1 : outer->sequence + rows->sequence;
}

/* Short runs cost more to write one by one than their rows do to gather. */
static inline void spread_if_short(Run *run, Level *level, int count) {
    enum { SHORT_RUN = 6, MANY_RUNS = 16 };
    if (level->has_selection || level->runs.count < MANY_RUNS || count > SHORT_RUN * level->runs.count)
        return;
    Step *selection = level->selection;
    run->kernels->spread(selection->data = selection->space, level->places, &level->runs);
    selection->sequence = -1;
    level->has_selection = level->has_places = true;
}

static void fill(Run *run, Step *step, int count) {
    Level *level = step->level;
    spread_if_short(run, level, count);
    if (level->has_selection) {
        carry(run, step, level->selection, count);
    } else {
        run->kernels->fill[step->is_wide](step->data = step->space, step->operands[0]->data, &level->runs);
        step->sequence = -1;
    }
}

/* Of 32 bits, with one slope. */
static void ramp_by_places(Run *run, Step *step, int count) {
    _Alignas(64) int32_t gathered[BATCH_SIZE + VECTOR_PADDING];
    const Level *level = step->level;
    const Step *bases = step->operands[0];
    if (!bases->is_scalar)
        run->kernels->gather[0](gathered, bases->data, bases->level->count, level->selection->data, count);
    run->kernels->find(KERNEL_MUL_ADD32, bases->is_scalar ? 6 : 2)(
        step->data = step->space, level->places, step->operands[1]->data,
        bases->is_scalar ? bases->data : gathered, count);
    step->sequence = -1;
}

static void ramp(Run *run, Step *step, int count) {
    Level *level = step->level;
    const Runs *runs = &level->runs;
    if (runs->count == count && level->has_selection && !runs->skipped && !(step->form & 1)) {
        carry(run, step, level->selection, count);
        return;
    }
    if (!step->is_wide && step->form & 2) {
        spread_if_short(run, level, count);
        if (level->has_places) {
            ramp_by_places(run, step, count);
            return;
        }
    }
    step->data = step->space;
    run->kernels->ramp[step->is_wide](step->data, step->operands[0]->data, step->operands[1]->data,
                                      step->form, runs);
    const int32_t *values = step->data;
    bool counts_up = !step->is_wide && runs->count == 1 && values[0] >= 0 &&
                     values[0] < INT32_MAX - BATCH_SIZE && values[1] == values[0] + 1;
    step->sequence = counts_up ? values[0] : -1;
}

void step_probe(const Run *run, Step *step, int first, int count) {
    IndexProbe *index = step->probe;
    const Relation *relation = index->relation;
    Vector keys[INDEX_MAX_COLUMNS];
    for (int i = 0; i < step->operand_count; i++)
        keys[i] =
            (Vector){(char *)step->operands[i]->data + ((size_t)first << (2 + step->operands[i]->is_wide))};
    int32_t *rows = (int32_t *)step->data + first;
    if (step->kind == STEP_RANGES) {
        int32_t *lengths = (int32_t *)step->second->data + first;
        Matches matches = relation->stage
                              ? join_table_ranges(relation->stage->join_table, keys, count, rows, lengths)
                              : index_ranges(relation->data, index->index, keys, count, rows, lengths);
        /* Helpers share the probe, and find it up to date. */
        if (index->match_column.values != matches.rows) index->match_column.values = (void *)matches.rows;
        if (index->match_rows.count != matches.count) index->match_rows.count = matches.count;
    } else if (relation->stage && relation->stage->slots.count) {
        slots_find(run->kernels, &relation->stage->slots, keys[0].values, count, rows);
    } else if (relation->stage) {
        join_table_find(relation->stage->join_table, keys, count, rows);
    } else if (count) {
        step->sequence = index_find(relation->data, index->index, keys, count, rows) ? rows[0] : -1;
    }
}

static bool probe(Run *run, Step *step, int count) {
    bool is_slow = false;
    for (int i = 0; i < step->operand_count; i++)
        is_slow |= step->operands[i]->lane == PHYSICAL_TEXT && has_long_texts(step->operands[i]->data, count);
    if (!is_slow) {
        step_probe(run, step, 0, count);
        return true;
    }
    for (int row = 0; row < count; row++) {
        if (run_is_interrupted(run)) return false;
        step_probe(run, step, row, 1);
    }
    step->sequence = -1;
    return true;
}

static bool compare_texts(Run *run, Step *step, int count) {
    const Step *left = step->operands[0], *right = step->operands[1];
    const Text *const *a = left->data, *const *b = right->data;
    int32_t *orders = step->data;
    for (int row = 0; row < count; row++, a += !left->is_scalar, b += !right->is_scalar) {
        if (run_is_interrupted(run)) return false;
        orders[row] = *a == *b ? 0 : text_compare(*a, *b);
    }
    return true;
}

/* Unlike other steps, this one sees to its own faults, since it must not call a function on a faulty row. */
static bool call_function(Run *run, Step *step, int count) {
    const Call *call = step->call;
    int argument_count = step->operand_count - 1;
    const int32_t *skipped = step->operands[argument_count]->data;
    Value arguments[FUNCTION_MAX_ARGUMENTS];
    Error error;
    FunctionCall request = {
        arguments, call->types, call->result, run->operators.texts, &error, run->operators.interrupt};
    Vector out = {step->data, step->second->data};
    if (run->has_faults && !faults_update(run, step, count, false)) return false;
    for (int row = 0; row < count; row++) {
        Value result = {0};
        if (!skipped[row] && !fault_at(step, row)) {
            for (int i = 0; i < argument_count; i++) {
                const Step *operand = step->operands[i];
                arguments[i] = vector_get((Vector){operand->data, NULL}, type_physical(call->types[i]),
                                          operand->is_scalar ? 0 : row);
            }
            if (!function_call(call->function, &request, &result)) {
                if (run_is_interrupted(run) || !faults_add_call(run, step, row, count, arguments))
                    return false;
                result = (Value){0};
            }
        }
        vector_set(out, type_physical(call->result), row, result);
    }
    step->second->faults = step->faults;
    return true;
}

static void load_parameter(const Run *run, Step *step) {
    Value value = run->parameters[step->number];
    if (step->kind == STEP_PARAMETER_IS_NULL)
        *(int32_t *)step->data = value.is_null;
    else
        vector_set((Vector){step->data, NULL}, step->lane, 0, value);
}

static inline bool run_other(Run *run, Step *step, int count) {
    const Rows *rows;
    switch ((StepKind)step->kind) {
    case STEP_GATHER:
        rows = step->relation->rows;
        gather(run, step, rows->columns[step->number].values, rows->count, step->operands[0], count);
        break;
    case STEP_GATHER_NULLS:
        rows = step->relation->rows;
        gather(run, step, rows->columns[step->number].nulls,
               rows->columns[step->number].nulls ? rows->count : 0, step->operands[0], count);
        break;
    case STEP_CARRY: carry(run, step, step->operands[1], count); break;
    case STEP_FILL: fill(run, step, count); break;
    case STEP_RAMP: ramp(run, step, count); break;
    case STEP_BROADCAST:
        run->kernels->broadcast[step->is_wide](step->data, step->operands[0]->data, count);
        break;
    case STEP_COUNT: *(int32_t *)step->data = step->relation->rows->count; break;
    case STEP_FIND:
    case STEP_RANGES:
        if (!probe(run, step, count)) return false;
        break;
    case STEP_PARAMETER:
    case STEP_PARAMETER_IS_NULL: load_parameter(run, step); break;
    case STEP_FUNCTION: return call_function(run, step, count);
    case STEP_STAGE: return stage_run(run, step, count);
    case STEP_TASK: return task_read(run, step->read);
    case STEP_POLL: return !run_is_interrupted(run);
    case STEP_KERNEL:
        if (!compare_texts(run, step, count)) return false;
        break;
    case STEP_PASSIVE: break;
    }
    return !run->has_faults || faults_update(run, step, count, false);
}

bool steps_run(Run *run, const Level *level) {
    int count = level->count;
    for (Step *step = level->steps; step; step = step->next) {
        if (step->kernel) {
            Step *const *in = step->operands;
            int failed = step->kernel(step->data, in[0]->data, in[1]->data, in[2]->data, count);
            if (__builtin_expect(failed | run->has_faults, 0) && !faults_update(run, step, count, failed))
                return false;
        } else if (!run_other(run, step, count)) {
            return false;
        }
    }
    return true;
}

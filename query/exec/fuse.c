/* Finds the stretches of an operator's instructions that can be fused, and describes each as a loop. It goes
 * by what the interpreter has seen so far. Where that turns out wrong, the loop fails. */
#include "query/exec/fuse.h"

#include "storage/index.h"

/* Mean rows in a vector. */
enum { WORTH_A_VIEW = 24, WORTH_A_LOOKUP = 64 };
/* An operator whose code has failed this often gets no more guesses. */
enum { MOST_WRONG_GUESSES = 2 };

#define FOLLOW(path, Type, member) path_follow(path, offsetof(Type, member))
#define DO(kind, a, b) loop_step(fuser->loop, STEP_##kind, a, b, 0)

static bool may_guess(const OperatorState *op) { return op->warmth.failures < MOST_WRONG_GUESSES; }
static int mean_rows(const OperatorState *op) {
    return op->warmth.rows / (op->warmth.runs + !op->warmth.runs);
}
static bool has_one_run(const OperatorState *op) {
    return op->plan->is_first_scan || op->kind == OPERATOR_MAPPED;
}
static bool is_one(const Instruction *value) {
    return value->kind == INSTRUCTION_CONSTANT && value->constant == 1;
}

static Note *note_of(const Fuser *fuser, const Instruction *value) {
    Note *note = &fuser->notes[value->id];
    if (note->stretch != fuser->stretch) *note = (Note){note->last_reader, fuser->stretch};
    return note;
}

/* Reading values */

static Path data_of(const InstructionState *value) {
    bool stays = value->is_scalar || value->kind == INSTRUCTION_KERNEL || value->kind == INSTRUCTION_FIND;
    return stays ? path_at(value->data) : path_follow(path_at((const void *)&value->data), 0);
}

/* A value from before the stretch. Until it is loaded, only its faults matter. */
static int add_input(Fuser *fuser, InstructionState *value) {
    int at = 0;
    while (at < fuser->input_count && fuser->inputs[at] != value) at++;
    if (at < fuser->input_count) return at;
    fuser->inputs[at] = value;
    fuser->input_words[at] = (Words){0};
    return fuser->input_count++;
}

static Words words_of(Fuser *fuser, const Instruction *plan, InstructionState *value) {
    Loop *loop = fuser->loop;
    Note *note = note_of(fuser, plan);
    if (note->words.low) return note->words;
    if (plan->kind == INSTRUCTION_CONSTANT) {
        note->words.low = loop_constant(loop, (int32_t)plan->constant);
        if (value->is_wide) note->words.high = loop_constant(loop, (int32_t)(plan->constant >> 32));
    } else if (plan->kind == INSTRUCTION_ROW_NUMBERS) {
        note->words.low = value->is_scalar ? loop_constant(loop, 0) : loop_row(loop);
    } else {
        note->words = loop_load(loop, data_of(value), value->is_wide, value->is_scalar);
        if (!note->is_inside) fuser->input_words[add_input(fuser, value)] = note->words;
    }
    return note->words;
}

static Words operand(Fuser *fuser, const Instruction *plan, const InstructionState *state, int number) {
    return number < plan->operand_count ? words_of(fuser, plan->operands[number], state->operands[number])
                                        : (Words){0};
}

static Reach reach_of(const InstructionState *gather) {
    return gather->seen.near_misses < OFTEN_MISSED    ? REACH_NEAR
           : gather->seen.wide_misses < MOSTLY_MISSED ? REACH_WIDE
                                                      : REACH_FAR;
}

/* A vector of an earlier operator, at some of its rows. */
static Words carried(Fuser *fuser, InstructionState *outer, Lanes rows, Reach reach, bool is_within) {
    add_input(fuser, outer);
    return loop_gather(fuser->loop, (Gather){data_of(outer), path_at(&outer->op->count), 4 << outer->is_wide,
                                             rows, reach, is_within});
}

/* An operand of a fill or a ramp, for each row of the expansion. */
static Words from_parent(Fuser *fuser, const Instruction *plan, const InstructionState *state, int number) {
    InstructionState *outer = state->operands[number];
    if (outer->is_scalar) return operand(fuser, plan, state, number);
    fuser->reads_runs = true;
    if (fuser->loop->runs) {
        add_input(fuser, outer);
        Path path = data_of(outer);
        path.stride = (int16_t)(4 << outer->is_wide);
        return loop_load(fuser->loop, path, outer->is_wide, true);
    }
    if (!fuser->parents)
        fuser->parents = loop_load(fuser->loop, data_of(fuser->op->selection), false, false).low;
    return carried(fuser, outer, fuser->parents, REACH_NEAR, true);
}

/* Instructions */

static Lanes places_in_runs(Fuser *fuser) {
    Loop *loop = fuser->loop;
    const OperatorState *op = fuser->op;
    if (has_one_run(op)) return DO(ADD, loop_row(loop), loop_uniform(loop, path_at(&op->runs.skipped)));
    fuser->reads_runs = true;
    return loop->runs ? DO(PLACE, 0, 0) : loop_load(loop, path_at(op->places), false, false).low;
}

static Words describe_ramp(Fuser *fuser, const Instruction *plan, const InstructionState *state) {
    Loop *loop = fuser->loop;
    if (!fuser->places) fuser->places = places_in_runs(fuser);
    Words climb = {fuser->places, state->is_wide ? loop_constant(loop, 0) : 0};
    if (!is_one(plan->operands[1]))
        climb = loop_formula(loop, state->is_wide ? KERNEL_MUL64 : KERNEL_MUL32, climb,
                             from_parent(fuser, plan, state, 1), (Words){0});
    return loop_formula(loop, state->is_wide ? KERNEL_ADD64 : KERNEL_ADD32, climb,
                        from_parent(fuser, plan, state, 0), (Words){0});
}

static Path count_of(const RelationState *relation) {
    return FOLLOW(path_at((const void *)&relation->rows), Rows, count);
}

static Words describe_gather(Fuser *fuser, const InstructionState *state, Lanes rows) {
    bool reads_nulls = state->kind == INSTRUCTION_GATHER_NULLS;
    size_t member = reads_nulls ? offsetof(Vector, nulls) : offsetof(Vector, values);
    Path column = path_follow(FOLLOW(path_at((const void *)&state->relation->rows), Rows, columns),
                              (size_t)state->number * sizeof(Vector) + member);
    if (reads_nulls) loop_require(fuser->loop, column, sizeof(void *));
    Gather gather = {path_follow(column, 0), count_of(state->relation), 4 << state->is_wide, rows,
                     reach_of(state)};
    Lanes picked = loop_pick(fuser->loop, gather);
    return picked ? (Words){picked} : loop_gather(fuser->loop, gather);
}

/* A look-up in an array that has a slot for each key, which holds its row plus one. */
static Lanes describe_slots(Fuser *fuser, const Slots *slots, Lanes keys) {
    Loop *loop = fuser->loop;
    loop_require(loop, path_at(&slots->count), sizeof slots->count);
    Lanes offsets = DO(SUB, keys, loop_uniform(loop, path_at(&slots->first_key)));
    Words found = loop_gather(loop, (Gather){path_follow(path_at((const void *)&slots->rows), 0),
                                             path_at(&slots->count), sizeof(int32_t), offsets, REACH_NEAR});
    return DO(SUB, found.low, loop_constant(loop, 1));
}

/* The same in a direct index. If most keys are in its sequence, only the others need their slots. */
static Lanes describe_find(Fuser *fuser, const ProbeState *probe, Lanes keys) {
    Loop *loop = fuser->loop;
    const IndexData *now = probe->relation->data->indexes[probe->index];
    Path index = path_follow(FOLLOW(path_at((const void *)&probe->relation->data), TableData, indexes),
                             (size_t)probe->index * sizeof(IndexData *));
    loop_require(loop, FOLLOW(index, IndexData, is_direct), sizeof(bool));
    Gather slots = {path_follow(FOLLOW(index, IndexData, rows), 0), FOLLOW(index, IndexData, size),
                    sizeof(int32_t), DO(SUB, keys, loop_uniform(loop, FOLLOW(index, IndexData, base))),
                    REACH_NEAR};
    Lanes otherwise = loop_constant(loop, NO_ROW);
    if (!loop->is_scalar &&
        4 * (int64_t)(now->sequence_end - now->sequence_start) > 3 * (int64_t)now->key_count) {
        Lanes rows = DO(SUB, keys, loop_uniform(loop, FOLLOW(index, IndexData, sequence_offset)));
        slots.unless = DO(BOTH, DO(LE, loop_uniform(loop, FOLLOW(index, IndexData, sequence_start)), rows),
                          DO(LT, rows, loop_uniform(loop, FOLLOW(index, IndexData, sequence_end))));
        otherwise = loop_step(loop, STEP_SELECT, slots.unless, rows, otherwise);
    }
    Words found = loop_gather(loop, slots);
    return loop_step(loop, STEP_SELECT, loop_gathered(loop, found), found.low, otherwise);
}

static Words describe_get_byte(Fuser *fuser, const InstructionState *state, Lanes places) {
    Loop *loop = fuser->loop;
    Path text = data_of(state->operands[0]);
    add_input(fuser, state->operands[0]);
    loop_require(loop, text, sizeof(Text *));
    Gather gather = {FOLLOW(text, Text, bytes), FOLLOW(text, Text, length), 1, places, reach_of(state)};
    Lanes picked = loop_pick(loop, gather);
    if (picked) return (Words){picked};
    Words bytes = loop_gather(loop, gather);
    loop_check(loop, DO(NOT, loop_gathered(loop, bytes), 0));
    return bytes;
}

static Words describe_parameter(Fuser *fuser, const InstructionState *state) {
    Loop *loop = fuser->loop;
    Path parameters = path_at((const void *)&fuser->state->parameters);
    size_t offset = (size_t)state->number * sizeof(Value);
    Lanes is_null = DO(AND, loop_uniform(loop, path_follow(parameters, offset + offsetof(Value, is_null))),
                       loop_constant(loop, 1));
    if (state->kind == INSTRUCTION_PARAMETER_IS_NULL) return (Words){is_null};
    Words value =
        loop_load(loop, path_follow(parameters, offset + offsetof(Value, integer)), state->is_wide, true);
    Lanes zero = loop_constant(loop, 0);
    return loop_formula(loop, state->is_wide ? KERNEL_SELECT64 : KERNEL_SELECT32, (Words){is_null},
                        (Words){zero, zero}, value);
}

static Words describe(Fuser *fuser, const Instruction *plan, InstructionState *state) {
    switch (plan->kind) {
    case INSTRUCTION_KERNEL: {
        if (plan->kernel_id == KERNEL_GET_BYTE)
            return describe_get_byte(fuser, state, operand(fuser, plan, state, 1).low);
        Words in[3];
        for (int i = 0; i < 3; i++) in[i] = operand(fuser, plan, state, i);
        return loop_formula(fuser->loop, plan->kernel_id, in[0], in[1], in[2]);
    }
    case INSTRUCTION_COUNT: return (Words){loop_uniform(fuser->loop, count_of(state->relation))};
    case INSTRUCTION_GATHER:
    case INSTRUCTION_GATHER_NULLS: return describe_gather(fuser, state, operand(fuser, plan, state, 0).low);
    case INSTRUCTION_CARRY:
        return carried(fuser, state->operands[0], operand(fuser, plan, state, 1).low, reach_of(state),
                       plan->operands[1]->kind == INSTRUCTION_SELECTION);
    case INSTRUCTION_FILL: return from_parent(fuser, plan, state, 0);
    case INSTRUCTION_RAMP: return describe_ramp(fuser, plan, state);
    case INSTRUCTION_BROADCAST: return operand(fuser, plan, state, 0);
    case INSTRUCTION_FIND: {
        const SinkState *sink = state->probe->relation->sink;
        Lanes keys = operand(fuser, plan, state, 0).low;
        return (Words){sink ? describe_slots(fuser, &sink->join_table.slots, keys)
                            : describe_find(fuser, state->probe, keys)};
    }
    default: return describe_parameter(fuser, state);
    }
}

/* Choosing */

/* Whether all that a view needs of the value is known before the loop runs. */
static bool is_known_before(const Fuser *fuser, const Instruction *value) {
    const Note *note = note_of(fuser, value);
    return !note->is_inside || note->is_view;
}

/* Long vectors whose rows have always counted up are read where they lie, as the interpreter does. */
static bool suits_view(const Fuser *fuser, const Instruction *plan, const InstructionState *state) {
    const OperatorState *op = fuser->op;
    if (plan->is_scalar) return false;
    if (plan->kind == INSTRUCTION_RAMP)
        return op->plan->is_first_scan && !state->is_wide && is_one(plan->operands[1]) &&
               (plan->is_pinned || mean_rows(op) >= WORTH_A_VIEW);
    if (state->seen.was_copied || !may_guess(op) || mean_rows(op) < WORTH_A_VIEW) return false;
    switch (plan->kind) {
    case INSTRUCTION_GATHER:
    case INSTRUCTION_GATHER_NULLS:
    case INSTRUCTION_CARRY: return is_known_before(fuser, plan->operands[plan->operand_count - 1]);
    default: return plan->kind == INSTRUCTION_FILL;
    }
}

/* Long vectors whose rows have always counted up are left to the index, so that views can follow. */
static bool suits_find(const OperatorState *op, const InstructionState *state) {
    const RelationState *relation = state->probe->relation;
    if (!may_guess(op) || state->operand_count > 1 || state->operands[0]->physical != PHYSICAL_I32)
        return false;
    if (relation->sink) return relation->sink->join_table.slots.count;
    return (mean_rows(op) < WORTH_A_LOOKUP || state->seen.was_copied) &&
           relation->data->indexes[state->probe->index]->is_direct;
}

static bool can_fuse(const Fuser *fuser, const Instruction *plan, const InstructionState *state) {
    const OperatorState *op = fuser->op;
    if (state->seen.had_faults) return false;
    switch ((InstructionKind)plan->kind) {
    case INSTRUCTION_KERNEL:
        if (plan->kernel_id != KERNEL_GET_BYTE) return loop_has_formula(plan->kernel_id);
        return may_guess(op) && plan->operands[0]->is_scalar && !note_of(fuser, plan->operands[0])->is_inside;
    case INSTRUCTION_GATHER_NULLS: {
        const Rows *rows = state->relation->rows; /* of a sink that has yet to run, there may be nothing */
        return may_guess(op) && rows && rows->columns && rows->columns[plan->number].nulls;
    }
    case INSTRUCTION_CARRY:
    case INSTRUCTION_FILL:
    case INSTRUCTION_RAMP: return !op->is_scalar;
    case INSTRUCTION_FIND: return suits_find(op, state);
    case INSTRUCTION_GATHER:
    case INSTRUCTION_PARAMETER:
    case INSTRUCTION_PARAMETER_IS_NULL:
    case INSTRUCTION_COUNT:
    case INSTRUCTION_BROADCAST: return true;
    default: return false;
    }
}

/* Takes instructions from the first on, as long as they can be fused, and returns how many. */
static int choose(Fuser *fuser, int most) {
    int count = 0;
    fuser->stretch++;
    fuser->end = fuser->first;
    fuser->end_state = fuser->first_state;
    for (; fuser->end && count < most && can_fuse(fuser, fuser->end, fuser->end_state); count++) {
        Note *note = note_of(fuser, fuser->end);
        note->is_view = suits_view(fuser, fuser->end, fuser->end_state);
        note->is_inside = true;
        fuser->end = fuser->end->next;
        fuser->end_state = fuser->end_state->next;
    }
    return count;
}

/* The whole loop */

static void add_output(Fuser *fuser, const InstructionState *state, Words words) {
    loop_store(fuser->loop, path_at(state->space), words, state->is_scalar);
    fuser->outputs[fuser->output_count++] = state;
}

/* The next operator, if it is a filter whose rows this stretch could list. */
static const OperatorState *next_filter(const Fuser *fuser) {
    const OperatorState *next = fuser->op->next;
    return !fuser->end && next && next->kind == OPERATOR_FILTER && !next->input->is_scalar ? next : NULL;
}

static void add_instruction(Fuser *fuser, const Instruction *plan, InstructionState *state) {
    Note *note = note_of(fuser, plan);
    if (note->is_view) fuser->views[fuser->view_count++] = state;
    if (note->is_view && plan->kind != INSTRUCTION_RAMP) {
        for (int i = 0; i < plan->operand_count; i++)
            if (!note_of(fuser, plan->operands[i])->is_inside) add_input(fuser, state->operands[i]);
        return;
    }
    note->words = describe(fuser, plan, state);
    if (!plan->is_pinned && note->last_reader && note_of(fuser, note->last_reader)->is_inside) return;
    if (next_filter(fuser) && fuser->op->next->input == state && !state->seen.is_shared)
        fuser->owes_flags = true;
    else
        add_output(fuser, state, note->words);
}

static bool overlaps(const InstructionState *input, const InstructionState *output) {
    const char *start = input->space, *other = output->space;
    return start == other || (input->is_wide && start + REGISTER_SIZE == other);
}

/* The selection is written at or behind the row that is being read, so it may share a register, but not the
 * second half of one. With the selection made, the filter needs no flags. */
static void add_filter(Fuser *fuser) {
    const OperatorState *next = next_filter(fuser);
    if (!next) return;
    const InstructionState *selection = next->selection;
    Words flags = words_of(fuser, next->plan->input, next->input);
    for (int i = 0; i < fuser->input_count; i++) {
        if (!overlaps(fuser->inputs[i], selection) || fuser->inputs[i]->space == selection->space) continue;
        if (fuser->owes_flags) add_output(fuser, next->input, flags);
        return;
    }
    loop_filter(fuser->loop, path_at(selection->space), flags.low);
    fuser->outputs[fuser->output_count++] = selection;
    fuser->filters = true;
}

/* After a failure the interpreter needs the inputs again, and an output may have taken the register of one.
 */
static bool save_inputs(Fuser *fuser) {
    for (int i = 0, used = 0; fuser->loop->can_fail && i < fuser->input_count; i++) {
        InstructionState *input = fuser->inputs[i];
        bool is_lost = false;
        for (int k = 0; k < fuser->output_count; k++) is_lost |= overlaps(input, fuser->outputs[k]);
        if (!is_lost || !fuser->input_words[i].low) continue;
        if (used + input->is_wide >= SAVED_REGISTERS) return false;
        loop_store(fuser->loop, path_at(fuser->workspace->saved + (size_t)used * REGISTER_SIZE),
                   fuser->input_words[i], false);
        used += 1 + input->is_wide;
        fuser->inputs[i] = fuser->inputs[fuser->saved_count];
        fuser->inputs[fuser->saved_count++] = input;
    }
    return true;
}

/* False if the stretch is too long for one loop. */
static bool describe_loop(Fuser *fuser, Loop *loop, const Runs *runs) {
    loop_begin(fuser->loop = loop, fuser->op->is_scalar);
    if (runs) loop_follow_runs(loop, runs, fuser->module.has_avx512);
    fuser->reads_runs = fuser->filters = fuser->owes_flags = false;
    fuser->view_count = fuser->input_count = fuser->saved_count = fuser->output_count = 0;
    fuser->parents = fuser->places = 0;
    InstructionState *state = fuser->first_state;
    for (const Instruction *plan = fuser->first; plan != fuser->end; plan = plan->next, state = state->next) {
        if (fuser->loop->count > MOST_STEPS - 2 * MOST_STEPS_OF_A_KERNEL) return false;
        add_instruction(fuser, plan, state);
    }
    add_filter(fuser);
    return save_inputs(fuser);
}

/* A run is stored with some lanes past its end, where no input of the next may lie. */
static bool suits_runs(const Fuser *fuser) {
    const Warmth *warmth = &fuser->op->warmth;
    if (!fuser->reads_runs || warmth->rows < warmth->parents * (LONG_RUN / 3)) return false;
    for (int i = 0; i < fuser->input_count; i++)
        for (int k = 0; k < fuser->output_count; k++)
            if (overlaps(fuser->inputs[i], fuser->outputs[k]) ||
                overlaps(fuser->outputs[k], fuser->inputs[i]))
                return false;
    return true;
}

/* The two loops of a stretch have the same inputs, outputs and pool. */
static bool generate(Fuser *fuser, int count) {
    fuser->module.pool_count = fuser->entry_by_runs = 0;
    if (!describe_loop(fuser, &fuser->flat, NULL) ||
        (fuser->entry = loop_generate(&fuser->flat, &fuser->module)) < 0)
        return false;
    if (!suits_runs(fuser)) return true;
    choose(fuser, count);
    return describe_loop(fuser, &fuser->by_runs, &fuser->op->runs) &&
           (fuser->entry_by_runs = loop_generate(&fuser->by_runs, &fuser->module)) >= 0;
}

void fuse_begin(Fuser *fuser, OperatorState *op) {
    fuser->op = op;
    fuser->module.state = op;
    fuser->module.vectors = fuser->owner->registers;
    fuser->end = op->plan->instructions;
    fuser->end_state = op->instructions;
    for (const Instruction *at = op->plan->instructions; at; at = at->next)
        for (int i = 0; i < at->operand_count; i++)
            if (at->operands[i]->op == at->op) fuser->notes[at->operands[i]->id].last_reader = at;
}

/* One instruction alone is as fast in the interpreter, unless it saves a filter its pass. */
static bool is_worth_it(const Fuser *fuser, int count) {
    if (fuser->workspace->compiling == COMPILE_AT_ONCE) return count > 0;
    return count > 1 || (count && next_filter(fuser));
}

bool fuse_next(Fuser *fuser) {
    while (fuser->end && !fuser->module.assembler.is_full) {
        fuser->first = fuser->end;
        fuser->first_state = fuser->end_state;
        for (int count = choose(fuser, LONGEST_FRAGMENT); is_worth_it(fuser, count);
             count = choose(fuser, count / 2)) {
            if (generate(fuser, count)) return true;
            if (fuser->module.assembler.is_full) return false;
        }
        fuser->end = fuser->first->next;
        fuser->end_state = fuser->first_state->next;
    }
    return false;
}

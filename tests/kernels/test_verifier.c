/* The verifier accepts a sound plan, and names the rule that each small change to it breaks. */
#include "query/physical/plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

/* SELECT -n FROM generate_series(1, 1) AS g (n), computed as n - (n + n). */
typedef struct Sample {
    Plan plan;
    Subplan subplan;
    Sink sink;
    Pipeline pipeline;
    Operator root, scan;
    Shape shape;
    ProvenRange range;
    const Subplan *subplans[1];
    const Instruction *values[1], *nulls[1];
    Instruction *one, *ramp, *sum, *difference, *collect;
} Sample;

static Instruction *add(Sample *sample, Instruction model, const Instruction *a, const Instruction *b) {
    Instruction *instruction = malloc(sizeof model + 2 * sizeof(Instruction *));
    assert_non_null(instruction);
    *instruction = model;
    instruction->id = sample->plan.instruction_count++;
    instruction->operand_count = a ? 2 : 0;
    instruction->operands[0] = a;
    instruction->operands[1] = b;
    return instruction;
}

static int set_up(void **state) {
    Sample *s = *state = calloc(1, sizeof *s);
    assert_non_null(s);
    s->plan = (Plan){.subplans = {s->subplans, 1}, .operator_count = 2, .sink_count = 1, .register_count = 5};
    s->one = add(s, (Instruction){INSTRUCTION_CONSTANT, .is_scalar = true, .is_pinned = true, .constant = 1},
                 NULL, NULL);
    s->ramp = add(s, (Instruction){INSTRUCTION_RAMP, .op = &s->scan, .register_number = 3}, s->one, s->one);
    s->sum = add(
        s, (Instruction){INSTRUCTION_KERNEL, .kernel_id = KERNEL_ADD32, .op = &s->scan, .register_number = 4},
        s->ramp, s->ramp);
    s->difference = add(s,
                        (Instruction){INSTRUCTION_KERNEL, .kernel_id = KERNEL_SUB32, .is_pinned = true,
                                      .op = &s->scan, .register_number = 2},
                        s->ramp, s->sum);
    s->collect = add(s, (Instruction){INSTRUCTION_SINK, .is_scalar = true, .op = &s->root, .sink = &s->sink},
                     NULL, NULL);
    s->ramp->next = s->sum;
    s->sum->next = s->values[0] = s->difference;
    s->root = (Operator){.is_scalar = true,
                         .runs_register = NO_REGISTER,
                         .places_register = NO_REGISTER,
                         .instructions = s->collect};
    s->scan = (Operator){
        OPERATOR_EXPAND, 1, .places_register = NO_REGISTER, .parent = &s->root, .instructions = s->ramp,
        .input = s->one};
    s->pipeline = (Pipeline){&s->scan, s->values, s->nulls};
    s->range = (ProvenRange){-1, -1};
    s->sink = (Sink){.shapes = {&s->shape, 1}, .ranges = {&s->range, 1}, .pipelines = {&s->pipeline, 1}};
    s->subplan = (Subplan){.root = &s->root, .sink = &s->sink};
    s->subplans[0] = &s->subplan;
    return 0;
}

static int tear_down(void **state) {
    Sample *s = *state;
    void *blocks[] = {s->one, s->ramp, s->sum, s->difference, s->collect, s};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
    return 0;
}

#define ASSERT_BREAKS(field, wrong, rule)                                                                    \
    do {                                                                                                     \
        __typeof__(field) right = (field);                                                                   \
        (field) = (wrong);                                                                                   \
        assert_non_null(plan_verify(&s->plan));                                                              \
        assert_string_equal(plan_verify(&s->plan), rule);                                                    \
        (field) = right;                                                                                     \
        assert_null(plan_verify(&s->plan));                                                                  \
    } while (0)

static void registers(void **state) {
    Sample *s = *state;
    ASSERT_BREAKS(s->sum->register_number, 3, "a register is not reused while its value is needed");
    ASSERT_BREAKS(s->sum->register_number, 1, "a pinned register is not written again");
    ASSERT_BREAKS(s->sum->register_number, 5, "a vector lies within the plan's registers");
}

static void definitions(void **state) {
    Sample *s = *state;
    ASSERT_BREAKS(s->sum->operands[1], s->difference, "a value is defined before it is used");
    ASSERT_BREAKS(s->sum->id, s->ramp->id, "a value is defined once");
}

static void types_and_ranges(void **state) {
    Sample *s = *state;
    ASSERT_BREAKS(s->sum->kernel_id, KERNEL_LT64, "an operand has the type that its reader expects");
    ASSERT_BREAKS(s->sum->kernel_id, KERNEL_MUL_WIDE, "an instruction has its kernel's type");
    ASSERT_BREAKS(s->sum->kernel_id, KERNEL_ADD32_CHECKED, "an instruction says whether it can fault");
    ASSERT_BREAKS(s->sum->operands[1], s->one,
                  "the mask of scalar operands is true, and names a variant of the kernel");
    ASSERT_BREAKS(s->range.high, UINT32_MAX, "a column of 32 bits has a range that fits them");
    ASSERT_BREAKS(s->shape.nullable, true, "just the nullable inputs have nulls");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(registers), cmocka_unit_test(definitions),
                                       cmocka_unit_test(types_and_ranges)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

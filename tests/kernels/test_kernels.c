/* Every variant of every kernel, in each build and as machine code, against the portable kernel for one row.
 */
#include "query/compile/code.h"
#include "query/compile/loop.h"
#include "tests/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROOM = VECTOR_SIZE + VECTOR_PADDING, TEXT_LENGTH = 300 };

static const int counts[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, VECTOR_SIZE - 1, VECTOR_SIZE};

typedef union Cells {
    int32_t narrow[ROOM];
    int64_t wide[ROOM];
    double real[ROOM];
    const Text *text[ROOM];
} Cells;

typedef struct Bench {
    uint64_t seed;
    int set_count;
    Text *text;
    Cells in[3], out;
} Bench;

static uint64_t draw(Bench *bench) { return bench->seed = hash_fold(bench->seed, 0x5851F42D4C957F2DU); }

/* Tame numbers raise no fault; the others are of every size, and often at a boundary. */
static int64_t draw_integer(Bench *bench, bool is_tame) {
    if (is_tame) return 1 + (int64_t)(draw(bench) % 30);
    uint64_t size = draw(bench) % 2 ? (uint64_t)1 << draw(bench) % 64 : draw(bench) >> draw(bench) % 64;
    size += draw(bench) % 3 - 1;
    return (int64_t)(draw(bench) % 2 ? size : 0 - size);
}

static void fill(Bench *bench, Cells *cells, PhysicalType lane, int tame_count) {
    static const double odd[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e308, 0.5, 2.5};
    for (int i = 0; i < ROOM; i++) {
        int64_t number = draw_integer(bench, i < tame_count);
        if (lane == PHYSICAL_I32)
            cells->narrow[i] = (int32_t)number;
        else if (lane == PHYSICAL_I64)
            cells->wide[i] = number;
        else if (lane == PHYSICAL_F64)
            cells->real[i] = i >= tame_count && number % 4 == 0 ? odd[draw(bench) % 8] : (double)number / 3;
        else
            cells->text[i] = i >= tame_count && number % 4 == 0 ? NULL : bench->text;
    }
}

static const void *cell(const Cells *cells, PhysicalType lane, int row) {
    return (const char *)cells + physical_width(lane) * (size_t)row;
}

static void check_outcome(Bench *bench, KernelId id, int failed, int scalars, int count) {
    const KernelInfo *info = kernel_info(id);
    int expected_failure = 0;
    for (int row = 0; row < count; row++) {
        const void *in[3];
        for (int i = 0; i < 3; i++)
            in[i] = cell(&bench->in[i], info->operands[i], scalars >> i & 1 ? 0 : row);
        union {
            int64_t bits;
            double real;
        } expected;
        int fault = kernels_portable()->find(id, SCALAR_ALL)(&expected, in[0], in[1], in[2], 1);
        expected_failure |= fault;
        if (fault || (info->result == PHYSICAL_F64 && isnan(expected.real) && isnan(bench->out.real[row])))
            continue;
        if (memcmp(&expected, cell(&bench->out, info->result, row), physical_width(info->result)) != 0)
            fail_msg("%s with scalars %d is wrong in row %d of %d", info->name, scalars, row, count);
    }
    if (!failed != !expected_failure)
        fail_msg("%s with scalars %d misreports faults in %d rows", info->name, scalars, count);
}

static void kernels_agree_row_by_row(void **state) {
    Bench *bench = *state;
    for (KernelId id = 0; id < KERNEL_COUNT; id++) {
        for (size_t size = 0; size < 3 * COUNT_OF(counts); size++) {
            /* Wild rows lie everywhere, in the last place and after it, or only past the end. */
            int count = counts[size / 3], tame_count = size % 3 == 0 ? 0 : count - (size % 3 == 1);
            for (int i = 0; i < 3; i++) fill(bench, &bench->in[i], kernel_info(id)->operands[i], tame_count);
            for (int variant = 0; variant < bench->set_count * SCALAR_ALL; variant++) {
                int scalars = variant % SCALAR_ALL;
                Kernel kernel = kernels_at(variant / SCALAR_ALL)->find(id, scalars);
                assert_true(kernel || scalars != SCALAR_NONE);
                assert_int_equal(kernel != NULL, kernel_has_variant(id, scalars));
                if (!kernel) continue;
                int failed = kernel(&bench->out, &bench->in[0], &bench->in[1], &bench->in[2], count);
                check_outcome(bench, id, failed, scalars, count);
            }
        }
    }
}

static int run_loop(Bench *bench, const Loop *loop, bool has_avx512, int count) {
    uint8_t bytes[4096];
    Module module = {{bytes, .capacity = sizeof bytes}, has_avx512, .state = bench};
    int32_t entry = loop_generate(loop, &module);
    assert_true(entry >= 0);
    Memory memory = {0};
    Code code = code_new(&memory, bytes, (size_t)module.assembler.size);
    assert_non_null(code.start);
    int outcome = ((LoopCode)(code.start + entry))(module.pool, bench, NULL, count);
    code_free(&memory, code);
    return outcome;
}

/* A scalar is a constant or a value in memory, by chance. Flags are 0 or 1, as they are in any plan. */
static Words describe_operand(Bench *bench, Loop *loop, KernelId id, int number, bool is_scalar) {
    Cells *cells = &bench->in[number];
    bool is_wide = kernel_info(id)->operands[number] != PHYSICAL_I32;
    for (int row = 0; id >= KERNEL_BOTH && id <= KERNEL_NOT && row < ROOM; row++) cells->narrow[row] &= 1;
    if (!is_scalar || draw(bench) % 2) return loop_load(loop, path_at(cells), is_wide, is_scalar);
    Lanes low = loop_constant(loop, cells->narrow[0]);
    return (Words){low, is_wide ? loop_constant(loop, cells->narrow[1]) : 0};
}

static void compiled_formulas_agree_row_by_row(void **state) {
    Bench *bench = *state;
    Loop loop;
    for (KernelId id = 0; id < KERNEL_COUNT && bench->set_count > 1; id++) {
        const KernelInfo *info = kernel_info(id);
        for (size_t size = 0; loop_has_formula(id) && size < 6 * COUNT_OF(counts); size++) {
            int count = counts[size / 6], tame_count = size % 3 == 0 ? 0 : count - (size % 3 == 1);
            int scalars = count == 1 ? SCALAR_ALL : (int)(draw(bench) % SCALAR_ALL);
            Words in[3] = {0};
            loop_begin(&loop, count == 1);
            for (int i = 0; i < info->arity; i++) {
                fill(bench, &bench->in[i], info->operands[i], tame_count);
                in[i] = describe_operand(bench, &loop, id, i, scalars >> i & 1);
            }
            loop_store(&loop, path_at(&bench->out), loop_formula(&loop, id, in[0], in[1], in[2]), count == 1);
            assert_true(loop.count <= MOST_STEPS_OF_A_KERNEL);
            for (int set = 1; set < bench->set_count; set++) {
                memset(&bench->out, 0xA5, sizeof bench->out);
                check_outcome(bench, id, run_loop(bench, &loop, set == 2, count), scalars, count);
            }
        }
    }
}

static void selection_lists_the_raised_flags(void **state) {
    Bench *bench = *state;
    for (size_t trial = 0; trial < 12 * COUNT_OF(counts); trial++) {
        int count = counts[trial / 12], expected = 0;
        int32_t *flags = bench->in[0].narrow;
        for (int i = 0; i < ROOM; i++) flags[i] = draw(bench) % 3 < trial / 3 % 4;
        int kept = kernels_at((int)trial % bench->set_count)->select(bench->out.narrow, flags, count);
        for (int i = 0; i < count; i++)
            if (flags[i]) assert_int_equal(bench->out.narrow[expected++], i);
        assert_int_equal(kept, expected);
    }
}

static int64_t integer_at(const Cells *cells, bool is_wide, int row) {
    return is_wide ? cells->wide[row] : cells->narrow[row];
}

/* Rows are wild, scattered around the array, or ascending through it by small or large strides. The array's
 * padding ends at a page that cannot be read. */
static void gathers_give_zero_outside_their_array(void **state) {
    static const int limits[] = {0, 1, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 700};
    Bench *bench = *state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (sizeof(Cells) / page + 1) * page;
    char *pages = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + room, page, PROT_NONE), 0);
    for (int trial = 0; trial < 6000; trial++) {
        int count = counts[draw(bench) % COUNT_OF(counts)], limit = limits[draw(bench) % COUNT_OF(limits)];
        int pattern = (int)(draw(bench) % 12), row = (int)(draw(bench) % 4) - 1;
        bool is_wide = draw(bench) % 4 == 0;
        int32_t *rows = bench->in[1].narrow;
        if (trial % 100 == 0) fill(bench, &bench->in[0], PHYSICAL_I64, 0);
        if (pattern == 0) fill(bench, &bench->in[1], PHYSICAL_I32, count / 2);
        for (int i = 0; pattern && i < count; i++) {
            rows[i] = pattern == 1 ? (int)(draw(bench) % (unsigned)(limit + 2)) - 1 : row;
            row = (row + (int)(draw(bench) % (unsigned)pattern) - (draw(bench) % 50 == 0)) % (limit + 2);
        }
        size_t size = ((size_t)limit << (2 + is_wide)) + VECTOR_PADDING;
        const void *values = memcpy(pages + room - size, &bench->in[0], size);
        kernels_at(trial % bench->set_count)->gather[is_wide](&bench->out, values, limit, rows, count);
        for (int i = 0; i < count; i++)
            assert_int_equal(integer_at(&bench->out, is_wide, i),
                             rows[i] >= 0 && rows[i] < limit ? integer_at(&bench->in[0], is_wide, rows[i])
                                                             : 0);
    }
    munmap(pages, room + page);
}

static void runs_repeat_and_count_from_their_parents(void **state) {
    Bench *bench = *state;
    int32_t parents[ROOM], starts[ROOM] = {0};
    for (int trial = 0; trial < 96; trial++) {
        bool is_wide = trial % 2, is_ramp = trial / 2 % 2;
        int scalars = is_ramp ? trial / 12 % 4 : 0;
        Runs runs = {parents, starts, 0, (int32_t)(draw(bench) % 3)};
        for (; starts[runs.count] < VECTOR_SIZE; runs.count++) {
            int end = starts[runs.count] + 1 + (int)(draw(bench) % (unsigned)(1 + trial));
            parents[runs.count] = (int32_t)(draw(bench) % VECTOR_SIZE);
            starts[runs.count + 1] = end < VECTOR_SIZE ? end : VECTOR_SIZE;
        }
        for (int i = 0; i < 2; i++) fill(bench, &bench->in[i], is_wide ? PHYSICAL_I64 : PHYSICAL_I32, ROOM);
        const KernelSet *set = kernels_at(trial / 4 % bench->set_count);
        if (is_ramp)
            set->ramp[is_wide](&bench->out, &bench->in[0], &bench->in[1], scalars, &runs);
        else
            set->fill[is_wide](&bench->out, &bench->in[0], &runs);
        for (int run = 0; run < runs.count; run++) {
            int64_t base = integer_at(&bench->in[0], is_wide, scalars & SCALAR_A ? 0 : parents[run]);
            int64_t slope =
                is_ramp ? integer_at(&bench->in[1], is_wide, scalars & SCALAR_B ? 0 : parents[run]) : 0;
            for (int row = starts[run]; row < starts[run + 1]; row++)
                assert_int_equal(integer_at(&bench->out, is_wide, row),
                                 base + slope * (row - starts[run] + (run ? 0 : runs.skipped)));
        }
    }
}

/* Lengths are 0, short or huge, and those past the end are wild. */
static void runs_are_added_while_they_fit(void **state) {
    Bench *bench = *state;
    int32_t parents[ROOM] = {0}, starts[ROOM] = {0}, *lengths = bench->in[0].narrow;
    for (int trial = 0; trial < 1500; trial++) {
        int end = counts[draw(bench) % COUNT_OF(counts)], row = (int)(draw(bench) % (unsigned)end) / 4;
        int32_t longest = 1 + (int32_t)(draw(bench) % 40) / 8, filled = (int32_t)(draw(bench) % 4) * 341;
        if (trial % 100 == 0) fill(bench, &bench->in[0], PHYSICAL_I32, 0);
        for (int i = 0; i < end; i++)
            lengths[i] = draw(bench) % 900 ? (int32_t)(draw(bench) % (unsigned)(longest + 1)) : INT32_MAX;
        Runs runs = {parents, starts, filled > 0};
        int count = runs.count;
        starts[count] = filled;
        int stop = kernels_at(trial % bench->set_count)->add_runs(&runs, lengths, row, end);
        for (; row < end && lengths[row] <= VECTOR_SIZE - filled; filled += lengths[row++]) {
            if (!lengths[row]) continue;
            assert_int_equal(parents[count], row);
            assert_int_equal(starts[count++], filled);
        }
        assert_int_equal(stop, row);
        assert_int_equal(runs.count, count);
        assert_int_equal(starts[count], filled);
    }
}

static void spreading_gives_each_row_its_parent_and_place(void **state) {
    Bench *bench = *state;
    int32_t parents[ROOM], starts[ROOM] = {0};
    for (int trial = 0; trial < 300; trial++) {
        int count = counts[draw(bench) % COUNT_OF(counts)], longest = 1 + (int)(draw(bench) % 40);
        Runs runs = {parents, starts, 0, trial % 2 * (INT32_MAX - VECTOR_SIZE)};
        for (int parent = -1; starts[runs.count] < count; runs.count++) {
            int length = 1 + (int)(draw(bench) % (unsigned)longest), end = starts[runs.count] + length;
            parents[runs.count] = parent += 1 + (length > 1 && end <= count && draw(bench) % 2);
            starts[runs.count + 1] = end < count ? end : count;
        }
        int32_t *row_parents = bench->out.narrow, *places = bench->in[0].narrow;
        kernels_at(trial / 2 % bench->set_count)->spread(row_parents, places, &runs);
        for (int run = 0; run < runs.count; run++) {
            for (int row = starts[run]; row < starts[run + 1]; row++) {
                assert_int_equal(row_parents[row], parents[run]);
                assert_int_equal(places[row], row - starts[run] + (run ? 0 : runs.skipped));
            }
        }
    }
}

static int open_bench(void **state) {
    Bench *bench = *state = calloc(1, sizeof *bench);
    while (kernels_at(bench->set_count)) bench->set_count++;
    bench->text = calloc(1, sizeof(Text) + TEXT_LENGTH + TEXT_TAIL);
    bench->text->length = TEXT_LENGTH;
    for (int i = 0; i < TEXT_LENGTH; i++) bench->text->bytes[i] = (char)draw(bench);
    return 0;
}

static int close_bench(void **state) {
    Bench *bench = *state;
    free(bench->text);
    free(bench);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_row_by_row),
        cmocka_unit_test(compiled_formulas_agree_row_by_row),
        cmocka_unit_test(selection_lists_the_raised_flags),
        cmocka_unit_test(gathers_give_zero_outside_their_array),
        cmocka_unit_test(runs_repeat_and_count_from_their_parents),
        cmocka_unit_test(runs_are_added_while_they_fit),
        cmocka_unit_test(spreading_gives_each_row_its_parent_and_place),
    };
    return cmocka_run_group_tests(tests, open_bench, close_bench);
}

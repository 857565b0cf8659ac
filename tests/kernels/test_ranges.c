/* The planner narrows arithmetic and drops checks by the ranges of values. Random expressions over columns of
 * known and unknown range must give what exact arithmetic gives, or the same kind of error. */
#include "engine/colonnade.h"
#include "storage/types.h"
#include "tests/unit.h"

#include <stdio.h>
#include <string.h>

__extension__ typedef __int128 Exact;

enum { ROWS = 11, COLUMNS = 6, TEXT_SIZE = 8000, TABLES = 150, TRIALS = 100 };

typedef struct Formula {
    char sql[TEXT_SIZE];
    bool is_big;
    bool fails[ROWS];
    Exact values[ROWS];
} Formula;

typedef struct World {
    uint64_t seed;
    int64_t cells[COLUMNS][ROWS]; /* the first half are INTEGER, and the rest BIGINT */
} World;

static uint64_t draw(World *world, uint64_t limit) {
    world->seed = hash_fold(world->seed, 0x5851F42D4C957F2DU);
    return limit ? world->seed % limit : world->seed;
}

static int64_t draw_number(World *world, int bits, bool is_signed) {
    uint64_t size =
        draw(world, 2) ? (uint64_t)1 << draw(world, (uint64_t)bits) : draw(world, 0) >> (64 - bits);
    size -= size && draw(world, 2);
    return is_signed && draw(world, 2) ? -1 - (int64_t)size : (int64_t)size;
}

static void make_leaf(World *world, Formula *out) {
    static const int64_t favourites[] = {0, 1, 2, 16, 31, 255, 65536, 2147483647, 2147483648, 4294967295, -1};
    int column = (int)draw(world, COLUMNS + 4);
    int64_t number =
        draw(world, 3) ? favourites[draw(world, 11)] : draw_number(world, 1 + (int)draw(world, 62), true);
    out->is_big = column < COLUMNS ? column >= COLUMNS / 2
                                   : column != COLUMNS && (number != (int32_t)number || draw(world, 2));
    for (int row = 0; row < ROWS; row++)
        out->values[row] = column < COLUMNS ? world->cells[column][row] : column == COLUMNS ? row : number;
    if (column <= COLUMNS)
        snprintf(out->sql, TEXT_SIZE, column < COLUMNS ? "c%d" : "n", column);
    else
        snprintf(out->sql, TEXT_SIZE, "(%lld)::%s", (long long)number, out->is_big ? "BIGINT" : "INTEGER");
}

/* In each form, ? stands for the first operand and then for the second. */
static const char *const forms[] = {"(? + ?)",
                                    "(? - ?)",
                                    "(? * ?)",
                                    "(? / ?)",
                                    "(? % ?)",
                                    "(? & ?)",
                                    "(? | ?)",
                                    "(? # ?)",
                                    "least(?, ?)",
                                    "greatest(?, ?)",
                                    "(? < ?)::INTEGER",
                                    "(? = ?)::INTEGER",
                                    "(? << (? & 63)::INTEGER)",
                                    "(? >> (? & 63)::INTEGER)",
                                    "(- ?)",
                                    "abs(?)",
                                    "(~ ?)",
                                    "(?)::INTEGER",
                                    "(?)::BIGINT",
                                    "((?)::BIGINT >> 16)",
                                    "(((? + 2147483648) & 4294967295) - 2147483648)"};
enum { FIRST_TEST = 10, FIRST_SHIFT = 12, FIRST_UNARY = 14, TO_INTEGER = 17, FORM_KINDS = 21 };

static Exact apply(int form, Exact a, Exact b, bool is_big, bool *fails) {
    int count = (int)(b & (is_big ? 63 : 31));
    *fails |= ((form == 3 || form == 4) && b == 0) || (form == 20 && a + 2147483648 > INT64_MAX);
    b = b == 0 && (form == 3 || form == 4) ? 1 : b;
    switch (form) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a / b;
    case 4: return a % b;
    case 5: return a & b;
    case 6: return a | b;
    case 7: return a ^ b;
    case 8: return a < b ? a : b;
    case 9: return a > b ? a : b;
    case 10: return a < b;
    case 11: return a == b;
    case 12: return is_big ? (int64_t)((uint64_t)a << count) : (int32_t)((uint32_t)a << count);
    case 13: return a >> count;
    case 14: return -a;
    case 15: return a < 0 ? -a : a;
    case 16: return ~a;
    case 19: return a >> 16;
    case 20: return (int32_t)(uint32_t)a;
    default: return a;
    }
}

static void make_formula(World *world, Formula *out, int depth) {
    memset(out->fails, 0, sizeof out->fails);
    if (depth == 0 || draw(world, 6) == 0) {
        make_leaf(world, out);
        return;
    }
    int form = (int)draw(world, FORM_KINDS);
    Formula sides[2];
    make_formula(world, &sides[0], depth - 1);
    make_formula(world, &sides[1], form < FIRST_UNARY ? depth - 1 : 0);
    out->is_big = form < FIRST_TEST                          ? sides[0].is_big || sides[1].is_big
                  : form < FIRST_SHIFT || form == TO_INTEGER ? false
                                                             : sides[0].is_big || form > TO_INTEGER;
    size_t length = 0, side = 0;
    for (const char *at = forms[form]; *at; at++)
        length +=
            (size_t)(*at == '?' ? snprintf(out->sql + length, TEXT_SIZE - length, "%s", sides[side++].sql)
                                : snprintf(out->sql + length, TEXT_SIZE - length, "%c", *at));
    for (int row = 0; row < ROWS; row++) {
        bool *fails = &out->fails[row];
        Exact value = apply(form, sides[0].values[row], sides[1].values[row], out->is_big, fails);
        *fails |= sides[0].fails[row] || sides[1].fails[row] ||
                  value != (out->is_big ? (int64_t)value : (int32_t)value);
        out->values[row] = *fails ? 0 : value;
    }
}

static void load_table(World *world, ColonnadeSession *session, const char *origin) {
    char sql[TEXT_SIZE];
    int length = snprintf(sql, sizeof sql,
                          "SET origin = '%s'; CREATE TABLE t (n INTEGER NOT NULL, c0 INTEGER, "
                          "c1 INTEGER, c2 INTEGER, c3 BIGINT, c4 BIGINT, c5 BIGINT); INSERT INTO t VALUES ",
                          origin);
    for (int column = 0; column < COLUMNS; column++) {
        static const int widths[] = {31, 8, 16, 31, 32, 33, 63};
        int bits = widths[draw(world, column < COLUMNS / 2 ? 4 : 7)];
        bool is_signed = draw(world, 2);
        for (int row = 0; row < ROWS; row++) world->cells[column][row] = draw_number(world, bits, is_signed);
    }
    for (int row = 0; row < ROWS; row++) {
        length += snprintf(sql + length, sizeof sql - (size_t)length, "%s(%d", row ? "), " : "", row);
        for (int column = 0; column < COLUMNS; column++)
            length += snprintf(sql + length, sizeof sql - (size_t)length, ", %lld",
                               (long long)world->cells[column][row]);
    }
    snprintf(sql + length, sizeof sql - (size_t)length, ")");
    if (!colonnade_execute(session, sql)) fail_msg("%s", colonnade_error(session)->formatted);
}

/* Rows that fail are masked by a CASE, which must also hide their errors. */
static void check_sound_rows(ColonnadeSession *session, const Formula *formula) {
    char sql[TEXT_SIZE + 200];
    int sound = 0;
    for (int row = 0; row < ROWS; row++) sound |= !formula->fails[row] << row;
    snprintf(sql, sizeof sql, "SELECT CASE WHEN (%d >> n) & 1 = 1 THEN %s END FROM t", sound, formula->sql);
    const ColonnadeResult *result = colonnade_execute(session, sql);
    if (!result) fail_msg("%s: %s", sql, colonnade_error(session)->message);
    for (int row = 0; row < ROWS; row++)
        if (colonnade_integer(result, row, 0) != formula->values[row])
            fail_msg("%s is wrong in row %d", sql, row);
}

/* An error further in may go unseen if the result does not depend on that value, so only the last step
 * counts. */
static void check_overflow(ColonnadeSession *session, const Formula *formula) {
    char sql[TEXT_SIZE + 200];
    bool fails = false;
    for (int row = 0; row < ROWS; row++) fails |= formula->fails[row];
    snprintf(sql, sizeof sql, "SELECT %s FROM t", formula->sql);
    if (!colonnade_execute(session, sql) != fails) fail_msg("%s should %s", sql, fails ? "fail" : "succeed");
}

static void arithmetic_is_exact(void **state) {
    (void)state;
    World world = {1};
    for (int table = 0; table < TABLES; table++) {
        Colonnade *database = colonnade_open(NULL);
        ColonnadeSession *session = colonnade_session_open(database);
        load_table(&world, session, table % 3 ? "derived" : "user");
        for (int trial = 0; trial < TRIALS; trial++) {
            Formula formula;
            int depth = 1 + trial % 4;
            make_formula(&world, &formula, depth);
            check_sound_rows(session, &formula);
            if (depth == 1) check_overflow(session, &formula);
        }
        colonnade_session_close(session);
        colonnade_close(database);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_is_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

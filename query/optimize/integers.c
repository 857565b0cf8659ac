/* Integer arithmetic. The exact range of each result decides its width, and whether it needs a check. */
#include "query/optimize/terms.h"

__extension__ typedef __int128 Exact;

typedef struct Range {
    Exact low, high;
} Range;

static Exact least(Exact a, Exact b) { return a < b ? a : b; }
static Exact greatest(Exact a, Exact b) { return a > b ? a : b; }
static Exact magnitude(Term term) { return greatest(-(Exact)term.low, term.high); }
static bool holds(Term term, int64_t value) { return term.low <= value && value <= term.high; }

static Range range_of_type(Type type) {
    if (type.kind == TYPE_BIGINT) return (Range){INT64_MIN, INT64_MAX};
    return type.kind == TYPE_SMALLINT ? (Range){INT16_MIN, INT16_MAX} : (Range){INT32_MIN, INT32_MAX};
}

static bool fits(Range range, Type type) {
    Range bounds = range_of_type(type);
    return range.low >= bounds.low && range.high <= bounds.high;
}

static bool fits32(Range range) {
    return (range.low >= INT32_MIN && range.high <= INT32_MAX) ||
           (range.low >= 0 && range.high <= UINT32_MAX);
}

static Range products(Term a, Exact low, Exact high) {
    Exact w = a.low * low, x = a.low * high, y = a.high * low, z = a.high * high;
    return (Range){least(least(w, x), least(y, z)), greatest(greatest(w, x), greatest(y, z))};
}

static Term of_range(Planner *planner, Node *node, Range range) {
    return term_in_range(node, planner->no, (int64_t)range.low, (int64_t)range.high);
}

/* The result of a checked kernel. One that is sure to fail must not look like a constant. */
static Term of_checked(Planner *planner, Node *node, Range range, Type type) {
    Range bounds = range_of_type(type);
    range = (Range){greatest(range.low, bounds.low), least(range.high, bounds.high)};
    return of_range(planner, node, range.low < range.high ? range : bounds);
}

static Node *narrow_kernel(Planner *planner, KernelId id, Term a, Term b) {
    return node_binary(planner, id, node_low(planner, a.node), node_low(planner, b.node));
}

static Node *wide_kernel(Planner *planner, KernelId id, Term a, Term b) {
    return node_binary(planner, id, term_as(planner, a, PHYSICAL_I64), term_as(planner, b, PHYSICAL_I64));
}

/* The 32 bits that a wide node is the signed extension of, or NULL. */
static Node *unwidened(Planner *planner, Node *node) {
    if (node_is_constant(node)) return node->number == (int32_t)node->number ? node_low(planner, node) : NULL;
    return node_runs(node, KERNEL_WIDEN) ? node->operands[0] : NULL;
}

/* Narrows to an INTEGER with a check, by one 32-bit kernel where the wide value came from 32-bit operands. */
static Node *check_integer(Planner *planner, Node *wide) {
    Node *product = wide, *shift = planner->no;
    if (node_runs(wide, KERNEL_SAR64) && node_is_constant(wide->operands[1]) &&
        (wide->operands[1]->number & 63) < 32) {
        product = wide->operands[0];
        shift = node_low(planner, wide->operands[1]);
    }
    if (node_runs(product, KERNEL_MUL_WIDE))
        return node_kernel(planner, KERNEL_MUL_SHIFT32_CHECKED, product->operands[0], product->operands[1],
                           shift);
    if (node_runs(wide, KERNEL_ADD64) || node_runs(wide, KERNEL_SUB64)) {
        Node *a = unwidened(planner, wide->operands[0]), *b = unwidened(planner, wide->operands[1]);
        if (a && b)
            return node_binary(
                planner, node_runs(wide, KERNEL_ADD64) ? KERNEL_ADD32_CHECKED : KERNEL_SUB32_CHECKED, a, b);
    }
    return node_unary(planner, KERNEL_NARROW_CHECKED, wide);
}

Term term_narrow(Planner *planner, Term term, Type type) {
    Range range = {term.low, term.high};
    if (fits(range, type)) return term;
    Node *node = term_is_signed32(term) ? node_low(planner, term.node)
                                        : check_integer(planner, term_as(planner, term, PHYSICAL_I64));
    if (type.kind == TYPE_SMALLINT) node = node_unary(planner, KERNEL_CHECK_SMALLINT, node);
    return term_or_null(planner, of_checked(planner, node, range, type), term.nulls);
}

/* Addition, subtraction and multiplication. Their low 32 bits depend only on those of the operands, so they
 * run in 32 bits whenever the result fits, however wide the operands are. */
static Term ring_operation(Planner *planner, Op op, Term a, Term b, Type type) {
    static const KernelId kernels[][4] = {
        [OP_ADD] = {KERNEL_ADD32, KERNEL_ADD64, KERNEL_ADD32_CHECKED, KERNEL_ADD64_CHECKED},
        [OP_SUBTRACT] = {KERNEL_SUB32, KERNEL_SUB64, KERNEL_SUB32_CHECKED, KERNEL_SUB64_CHECKED},
        [OP_MULTIPLY] = {KERNEL_MUL32, KERNEL_MUL64, KERNEL_MUL_SHIFT32_CHECKED, KERNEL_MUL64_CHECKED},
    };
    Range range = op == OP_ADD        ? (Range){(Exact)a.low + b.low, (Exact)a.high + b.high}
                  : op == OP_SUBTRACT ? (Range){(Exact)a.low - b.high, (Exact)a.high - b.low}
                                      : products(a, b.low, b.high);
    if (type.kind == TYPE_BIGINT && !fits(range, type))
        return of_checked(planner, wide_kernel(planner, kernels[op][3], a, b), range, type);
    if (type.kind == TYPE_INTEGER && !fits(range, type))
        return of_checked(planner,
                          node_kernel(planner, kernels[op][2], node_low(planner, a.node),
                                      node_low(planner, b.node), op == OP_MULTIPLY ? planner->no : NULL),
                          range, type);
    Node *node;
    if (fits32(range))
        node = narrow_kernel(planner, kernels[op][0], a, b);
    else if (op == OP_MULTIPLY && term_is_signed32(a) && term_is_signed32(b))
        node = narrow_kernel(planner, KERNEL_MUL_WIDE, a, b);
    else
        node = wide_kernel(planner, kernels[op][1], a, b);
    return term_narrow(planner, of_range(planner, node, range), type);
}

static Term of_number(Planner *planner, int64_t value) {
    return term_in_range(node_constant(planner, PHYSICAL_I64, value), planner->no, value, value);
}

/* One less than the power of two above a number that is not negative. */
static Exact all_ones(Exact value) {
    Exact ones = 0;
    while (ones < value) ones = 2 * ones + 1;
    return ones;
}

static Term bitwise(Planner *planner, Op op, Term a, Term b) {
    static const KernelId kernels[][2] = {[OP_BIT_AND] = {KERNEL_AND32, KERNEL_AND64},
                                          [OP_BIT_OR] = {KERNEL_OR32, KERNEL_OR64},
                                          [OP_BIT_XOR] = {KERNEL_XOR32, KERNEL_XOR64}};
    Exact ones = all_ones(greatest(greatest(a.high, b.high), -1 - least(a.low, b.low)));
    Range range = {a.low < 0 || b.low < 0 ? -1 - ones : 0, ones};
    if (op == OP_BIT_AND && (a.low >= 0 || b.low >= 0))
        range = (Range){0, least(a.low >= 0 ? a.high : ones, b.low >= 0 ? b.high : ones)};
    if (op == OP_BIT_AND && node_is_constant(b.node) && b.low >= 0) {
        if (a.low >= 0 && b.low == all_ones(b.low) && a.high <= b.low) return a;
        /* A mask that keeps few bits of a shifted number needs only the low half of that number. */
        Node **shift = node_runs(a.node, KERNEL_SAR64) ? a.node->operands : NULL;
        if (shift && node_is_constant(shift[1]) && (shift[1]->number & 63) < 32 &&
            (Exact)b.low << (shift[1]->number & 63) <= UINT32_MAX)
            a.node =
                node_binary(planner, KERNEL_SAR32, node_low(planner, shift[0]), node_low(planner, shift[1]));
    }
    return of_range(planner,
                    fits32(range) ? narrow_kernel(planner, kernels[op][0], a, b)
                                  : wide_kernel(planner, kernels[op][1], a, b),
                    range);
}

/* As in PostgreSQL, a count is taken modulo the width. */
static Term shift_count(Planner *planner, Term count, Type type) {
    return bitwise(planner, OP_BIT_AND, count, of_number(planner, type.kind == TYPE_BIGINT ? 63 : 31));
}

static Term shift_right(Planner *planner, Term a, Term count) {
    Range range = {least(a.low >> count.low, a.low >> count.high),
                   greatest(a.high >> count.low, a.high >> count.high)};
    if (count.high > 31 || !term_fits32(a))
        return of_range(planner, wide_kernel(planner, KERNEL_SAR64, a, count), range);
    return of_range(
        planner, narrow_kernel(planner, term_is_signed32(a) ? KERNEL_SAR32 : KERNEL_SHR32, a, count), range);
}

static Term shift_left(Planner *planner, Term a, Term count, Type type) {
    Range range = products(a, (Exact)1 << count.low, (Exact)1 << count.high);
    bool wraps = !fits(range, type);
    if (wraps) range = range_of_type(type);
    if (type.kind == TYPE_BIGINT && (count.high > 31 || !fits32(range)))
        return of_range(planner, wide_kernel(planner, KERNEL_SHL64, a, count), range);
    Node *node = narrow_kernel(planner, KERNEL_SHL32, a, count), *half = node_int(planner, 16);
    if (wraps && type.kind == TYPE_SMALLINT)
        node = node_binary(planner, KERNEL_SAR32, node_binary(planner, KERNEL_SHL32, node, half), half);
    return of_range(planner, node, range);
}

static Term divide(Planner *planner, Op op, Term a, Term b, Type type) {
    if (node_is_constant(b.node) && b.low > 0 && (b.low & (b.low - 1)) == 0 && a.low >= 0)
        return op == OP_MODULO
                   ? bitwise(planner, OP_BIT_AND, a, of_number(planner, b.low - 1))
                   : shift_right(planner, a, of_number(planner, __builtin_ctzll((uint64_t)b.low)));
    Range range;
    if (op == OP_MODULO) {
        Exact most = least(magnitude(a), greatest(magnitude(b), 1) - 1);
        range = (Range){a.low < 0 ? -most : 0, a.high > 0 ? most : 0};
    } else if (b.low >= 0) {
        Exact small = greatest(b.low, 1), large = greatest(b.high, 1);
        range = (Range){least(a.low / small, a.low / large), greatest(a.high / small, a.high / large)};
    } else {
        range = (Range){-magnitude(a), magnitude(a)};
    }
    if (holds(b, 0) && range.low == range.high) range = (Range){range.low - 1, range.high + 1};
    bool may_outgrow = type.kind == TYPE_BIGINT && op == OP_DIVIDE && holds(a, INT32_MIN) && holds(b, -1);
    if (term_is_signed32(a) && term_is_signed32(b) && !may_outgrow) {
        Node *node = narrow_kernel(planner, op == OP_DIVIDE ? KERNEL_DIV32 : KERNEL_MOD32, a, b);
        return term_narrow(planner, of_checked(planner, node, range, (Type){TYPE_INTEGER}), type);
    }
    return of_checked(planner, wide_kernel(planner, op == OP_DIVIDE ? KERNEL_DIV64 : KERNEL_MOD64, a, b),
                      range, type);
}

static Term absolute(Planner *planner, Term a, Type type) {
    if (a.low >= 0) return a;
    Range range = {0, magnitude(a)};
    if (!term_is_signed32(a))
        return of_checked(planner, node_unary(planner, KERNEL_ABS64, term_as(planner, a, PHYSICAL_I64)),
                          range, type);
    Term result = of_range(planner, node_unary(planner, KERNEL_ABS32, node_low(planner, a.node)), range);
    if (type.kind != TYPE_INTEGER || fits(range, type)) return term_narrow(planner, result, type);
    /* Only the least integer comes out negative, and subtracting 1 from that overflows. */
    Node *less = node_binary(planner, KERNEL_SUB32_CHECKED, result.node, planner->yes);
    return of_checked(planner, node_binary(planner, KERNEL_ADD32, less, planner->yes), range, type);
}

static Term compute(Planner *planner, Op op, Term a, Term b, Type type) {
    switch (op) {
    case OP_NEGATE: return ring_operation(planner, OP_SUBTRACT, of_number(planner, 0), a, type);
    case OP_BIT_NOT: return ring_operation(planner, OP_SUBTRACT, of_number(planner, -1), a, type);
    case OP_ABS: return absolute(planner, a, type);
    case OP_DIVIDE:
    case OP_MODULO: return divide(planner, op, a, b, type);
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_BIT_XOR:
        return node_is_constant(a.node) ? bitwise(planner, op, b, a) : bitwise(planner, op, a, b);
    case OP_SHIFT_LEFT: return shift_left(planner, a, shift_count(planner, b, type), type);
    case OP_SHIFT_RIGHT: return shift_right(planner, a, shift_count(planner, b, type));
    default: return ring_operation(planner, op, a, b, type);
    }
}

Term term_integer_arithmetic(Planner *planner, Op op, Term a, Term b, Type type) {
    bool is_unary = op == OP_NEGATE || op == OP_BIT_NOT || op == OP_ABS;
    Term result = compute(planner, op, a, b, type);
    result.nulls = is_unary ? a.nulls : node_either(planner, a.nulls, b.nulls);
    return result;
}

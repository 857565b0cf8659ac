/* Makes the node of a kernel, or a simpler one that has the same value. */
#include "query/optimize/nodes.h"

#include <string.h>

/* How often a node changes: constants least, and then by operator. */
static int rank(const Node *node) {
    return node_is_constant(node) ? -2 : node->home ? node->home->depth : -1;
}

static bool commutes(KernelId id) {
    static const bool commutative[KERNEL_COUNT] = {
        [KERNEL_ADD32] = true,
        [KERNEL_MUL32] = true,
        [KERNEL_AND32] = true,
        [KERNEL_OR32] = true,
        [KERNEL_XOR32] = true,
        [KERNEL_MIN32] = true,
        [KERNEL_MAX32] = true,
        [KERNEL_EQ32] = true,
        [KERNEL_NE32] = true,
        [KERNEL_BOTH] = true,
        [KERNEL_EITHER] = true,
        [KERNEL_ADD64] = true,
        [KERNEL_MUL64] = true,
        [KERNEL_MUL_WIDE] = true,
        [KERNEL_AND64] = true,
        [KERNEL_OR64] = true,
        [KERNEL_XOR64] = true,
        [KERNEL_MUL_SHIFT32] = true,
        [KERNEL_MUL_SHIFT32_CHECKED] = true,
        [KERNEL_ADD32_CHECKED] = true,
    };
    return commutative[id];
}

static bool associates(KernelId id) {
    return id == KERNEL_ADD32 || id == KERNEL_MUL32 || id == KERNEL_AND32 || id == KERNEL_OR32 ||
           id == KERNEL_XOR32 || id == KERNEL_ADD64 || id == KERNEL_MIN32 || id == KERNEL_MAX32;
}

/* A kernel that would report a fault is left for run time, when it may turn out not to matter. */
static Node *fold(Planner *planner, KernelId id, PhysicalType physical, Node *const *in, int arity) {
    union {
        int32_t narrow;
        int64_t wide;
    } cells[4] = {{0}};
    for (int i = 0; i < arity; i++) {
        if (!node_is_constant(in[i])) return NULL;
        if (in[i]->physical == PHYSICAL_I32)
            cells[i].narrow = (int32_t)in[i]->number;
        else
            cells[i].wide = in[i]->number;
    }
    if (kernels_portable()->find(id, SCALAR_ALL)(&cells[3], &cells[0], &cells[1], &cells[2], 1)) return NULL;
    return node_constant(planner, physical, physical == PHYSICAL_I32 ? cells[3].narrow : cells[3].wide);
}

/* Only along an expansion does a ramp have one base and slope for each row before it. */
static bool is_ramp(const Node *node) {
    return node->kind == NODE_RAMP && node->home->kind == OPERATOR_EXPAND;
}

/* A ramp plus, minus or times what is the same along it is a ramp again. */
static Node *extend_ramp(Planner *planner, KernelId id, Node *a, Node *b) {
    Node *ramp = rank(a) >= rank(b) ? a : b;
    if (!is_ramp(ramp)) return NULL;
    Node *bases[2] = {a, b}, *slopes[2];
    for (int i = 0; i < 2; i++) {
        Node *side = bases[i];
        if (rank(side) == rank(ramp) && !is_ramp(side)) return NULL;
        bool slopes_too = rank(side) == rank(ramp);
        slopes[i] = slopes_too ? side->operands[1] : node_constant(planner, ramp->physical, 0);
        bases[i] = slopes_too ? side->operands[0] : side;
    }
    if (id == KERNEL_MUL32 || id == KERNEL_MUL64) {
        if (rank(a) == rank(b)) return NULL;
        slopes[1] = b;
    }
    return node_ramp(planner, ramp->home, node_binary(planner, id, bases[0], bases[1]),
                     node_binary(planner, id, slopes[0], slopes[1]));
}

static Node *negation(Planner *planner, Node *a) {
    if (a->kind != NODE_KERNEL) return NULL;
    Node **in = a->operands;
    switch (a->number) {
    case KERNEL_NOT: return in[0];
    case KERNEL_EQ32: return node_binary(planner, KERNEL_NE32, in[0], in[1]);
    case KERNEL_NE32: return node_binary(planner, KERNEL_EQ32, in[0], in[1]);
    case KERNEL_LT32: return node_binary(planner, KERNEL_LE32, in[1], in[0]);
    case KERNEL_LE32: return node_binary(planner, KERNEL_LT32, in[1], in[0]);
    case KERNEL_EQ64: return node_binary(planner, KERNEL_NE64, in[0], in[1]);
    case KERNEL_NE64: return node_binary(planner, KERNEL_EQ64, in[0], in[1]);
    case KERNEL_LT64: return node_binary(planner, KERNEL_LE64, in[1], in[0]);
    case KERNEL_LE64: return node_binary(planner, KERNEL_LT64, in[1], in[0]);
    default: return NULL;
    }
}

static Node *simplify_flags(Planner *planner, KernelId id, Node *a, Node *b) {
    switch (id) {
    case KERNEL_BOTH:
        if (node_is_constant(b) || a == b) return b == planner->no ? b : a;
        if (node_runs(a, KERNEL_BOTH) && (a->operands[0] == b || a->operands[1] == b)) return a;
        if (node_runs(b, KERNEL_BOTH) && (b->operands[0] == a || b->operands[1] == a)) return b;
        if (node_runs(b, KERNEL_NOT)) return node_unless(planner, a, b->operands[0]);
        return node_runs(a, KERNEL_NOT) ? node_unless(planner, b, a->operands[0]) : NULL;
    case KERNEL_EITHER:
        if (node_is_constant(b) || a == b) return b == planner->yes ? b : a;
        if (node_runs(a, KERNEL_EITHER) && (a->operands[0] == b || a->operands[1] == b)) return a;
        return node_runs(b, KERNEL_EITHER) && (b->operands[0] == a || b->operands[1] == a) ? b : NULL;
    default:
        if (b == planner->no) return a;
        if (b == planner->yes || a == planner->no || a == b) return planner->no;
        if (a == planner->yes) return node_not(planner, b);
        return node_runs(b, KERNEL_NOT) ? node_both(planner, a, b->operands[0]) : NULL;
    }
}

static Node *simplify_choice(Planner *planner, Node *flag, Node *a, Node *b) {
    if (node_is_constant(flag)) return flag->number ? a : b;
    if (a == b) return a;
    if (a == planner->yes && b == planner->no) return flag;
    if (a == planner->no && b == planner->yes) return node_not(planner, flag);
    return node_runs(flag, KERNEL_NOT) ? node_select(planner, flag->operands[0], b, a) : NULL;
}

static Node *simplify_difference(Planner *planner, KernelId id, Node *a, Node *b) {
    KernelId add = id == KERNEL_SUB32 ? KERNEL_ADD32 : KERNEL_ADD64;
    if (a == b) return node_constant(planner, a->physical, 0);
    if (node_is_constant(b))
        return node_binary(planner, add, a,
                           node_constant(planner, b->physical, (int64_t)(0 - (uint64_t)b->number)));
    return extend_ramp(planner, id, a, b);
}

static Node *simplify(Planner *planner, KernelId id, Node *a, Node *b, Node *c) {
    switch (id) {
    case KERNEL_NOT: return negation(planner, a);
    case KERNEL_BOTH:
    case KERNEL_EITHER:
    case KERNEL_UNLESS: return simplify_flags(planner, id, a, b);
    case KERNEL_SELECT32:
    case KERNEL_SELECT64: return simplify_choice(planner, a, b, c);
    case KERNEL_ADD32:
    case KERNEL_ADD64: return node_equals(b, 0) ? a : extend_ramp(planner, id, a, b);
    case KERNEL_SUB32:
    case KERNEL_SUB64: return simplify_difference(planner, id, a, b);
    case KERNEL_MUL32:
    case KERNEL_MUL64: return node_equals(b, 1) ? a : node_equals(b, 0) ? b : extend_ramp(planner, id, a, b);
    case KERNEL_SHL32:
        if (!node_is_constant(b)) return NULL;
        return node_binary(planner, KERNEL_MUL32, a, node_int(planner, (int64_t)1 << (b->number & 31)));
    case KERNEL_AND32:
    case KERNEL_AND64: return node_equals(b, -1) ? a : NULL;
    case KERNEL_OR32:
    case KERNEL_XOR32:
    case KERNEL_SAR32:
    case KERNEL_SHR32:
    case KERNEL_SHL64:
    case KERNEL_SAR64: return node_equals(b, 0) ? a : NULL;
    default: return NULL;
    }
}

Node *node_kernel(Planner *planner, KernelId id, Node *a, Node *b, Node *c) {
    const KernelInfo *info = kernel_info(id);
    Node *in[3] = {a, b, c};
    if (commutes(id) && (rank(a) < rank(b) || (rank(a) == rank(b) && a->id > b->id))) in[0] = b, in[1] = a;
    PhysicalType physical = id == KERNEL_SELECT64 ? b->physical : info->result;
    Node *simpler = fold(planner, id, physical, in, info->arity);
    if (!simpler) simpler = simplify(planner, id, in[0], in[1], in[2]);
    if (simpler) return simpler;
    /* (inner + outer) + outer becomes inner + (outer + outer), which is computed less often. */
    if (associates(id) && node_runs(in[0], id) && rank(in[0]->operands[1]) < rank(in[0]) &&
        rank(in[1]) < rank(in[0]))
        return node_binary(planner, id, in[0]->operands[0],
                           node_binary(planner, id, in[0]->operands[1], in[1]));
    return node_make(planner, &(Node){.kind = NODE_KERNEL,
                                      .physical = physical,
                                      .number = id,
                                      .operand_count = info->arity,
                                      .operands = in});
}

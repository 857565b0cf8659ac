#include "query/optimize/nodes.h"

#include <string.h>

enum { MAX_NODES = 2000000, MAX_HEIGHT = 4000 };

static uint64_t hash_of(const Node *node) {
    uint64_t hash = hash_fold(node->kind * 4U + node->physical, (uint64_t)node->number);
    hash = hash_fold(hash, (uintptr_t)node->subject + 3 * (uintptr_t)node->home);
    for (int i = 0; i < node->operand_count; i++) hash = hash_fold(hash, (uintptr_t)node->operands[i]);
    return hash;
}

static bool are_alike(const Node *a, const Node *b) {
    if (a->kind != b->kind || a->physical != b->physical || a->number != b->number ||
        a->subject != b->subject || a->home != b->home || a->operand_count != b->operand_count)
        return false;
    for (int i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i]) return false;
    return true;
}

static Node **slot_of(const Planner *planner, const Node *node) {
    size_t mask = planner->node_capacity - 1, at = hash_of(node) & mask;
    while (planner->nodes[at] && !are_alike(planner->nodes[at], node)) at = (at + 1) & mask;
    return &planner->nodes[at];
}

static void grow(Planner *planner) {
    Node **old = planner->nodes;
    size_t old_capacity = planner->node_capacity;
    planner->node_capacity = old_capacity ? 4 * old_capacity : 256;
    planner->nodes = SCRATCH_ARRAY(planner, Node *, planner->node_capacity);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i]) *slot_of(planner, old[i]) = old[i];
}

Node *node_make(Planner *planner, const Node *shape) {
    Node wanted = *shape;
    for (int i = 0; i < wanted.operand_count; i++) {
        const Node *operand = wanted.operands[i];
        wanted.home = operator_deeper(wanted.home, operand->home);
        if (operand->height >= wanted.height) wanted.height = operand->height + 1;
    }
    if (2 * planner->node_count >= planner->node_capacity) grow(planner);
    Node **slot = slot_of(planner, &wanted);
    if (*slot) return *slot;
    planner_poll(planner);
    if (wanted.height > MAX_HEIGHT || planner->node_count > MAX_NODES) planner_refuse(planner, "operations");
    Node *node = scratch_raw(planner, sizeof *node + sizeof(Node *) * (size_t)wanted.operand_count);
    *node = wanted;
    node->id = (int)planner->node_count++;
    node->operands = (Node **)(node + 1);
    for (int i = 0; i < wanted.operand_count; i++) node->operands[i] = wanted.operands[i];
    return *slot = node;
}

Node *node_constant(Planner *planner, PhysicalType physical, int64_t bits) {
    return node_make(planner, &(Node){.kind = NODE_CONSTANT,
                                      .physical = physical,
                                      .number = physical == PHYSICAL_I32 ? (int32_t)bits : bits});
}

Node *node_ramp(Planner *planner, OperatorDraft *op, Node *base, Node *slope) {
    if (node_equals(slope, 0)) return base;
    return node_make(planner, &(Node){.kind = NODE_RAMP,
                                      .physical = base->physical,
                                      .home = op,
                                      .is_fixed = true,
                                      .operand_count = 2,
                                      .operands = (Node *[]){base, slope}});
}

Node *node_row(Planner *planner, OperatorDraft *op) {
    if (op->is_scalar) return planner->no;
    return node_make(
        planner,
        &(Node){.kind = NODE_ROW, .physical = PHYSICAL_I32, .home = operator_origin(op), .is_fixed = true});
}

Node *node_second(Planner *planner, Node *first) {
    return first->second = node_make(planner, &(Node){.kind = NODE_SECOND,
                                                      .physical = PHYSICAL_I32,
                                                      .operand_count = 1,
                                                      .is_fixed = first->is_fixed,
                                                      .operands = &first});
}

static Node *low_of_shift(Planner *planner, Node *value, Node *count) {
    if (!node_is_constant(count)) return NULL;
    int bits = (int)(count->number & 63);
    if (bits < 32 && node_runs(value, KERNEL_MUL_WIDE))
        return node_kernel(planner, KERNEL_MUL_SHIFT32, value->operands[0], value->operands[1],
                           node_int(planner, bits));
    return bits <= 32 ? node_binary(planner, KERNEL_SHIFT_NARROW, value, count) : NULL;
}

static Node *low_of_kernel(Planner *planner, Node *node) {
    static const KernelId narrow[KERNEL_COUNT] = {
        [KERNEL_SUB64] = KERNEL_SUB32, [KERNEL_MUL64] = KERNEL_MUL32, [KERNEL_MUL_WIDE] = KERNEL_MUL32,
        [KERNEL_AND64] = KERNEL_AND32, [KERNEL_OR64] = KERNEL_OR32,   [KERNEL_XOR64] = KERNEL_XOR32,
    };
    Node **in = node->operands;
    switch (node->number) {
    case KERNEL_WIDEN:
    case KERNEL_WIDEN_UNSIGNED: return in[0];
    case KERNEL_ADD64:
        return node_binary(planner, KERNEL_ADD32, node_low(planner, in[0]), node_low(planner, in[1]));
    case KERNEL_SELECT64:
        return node_select(planner, in[0], node_low(planner, in[1]), node_low(planner, in[2]));
    case KERNEL_SAR64: return low_of_shift(planner, in[0], in[1]);
    case KERNEL_SHL64:
        if (!node_is_constant(in[1])) return NULL;
        return node_binary(planner, KERNEL_MUL32, node_low(planner, in[0]),
                           node_int(planner, (int64_t)((uint64_t)1 << (in[1]->number & 63))));
    default:
        if (!narrow[node->number]) return NULL;
        return node_binary(planner, narrow[node->number], node_low(planner, in[0]), node_low(planner, in[1]));
    }
}

Node *node_low(Planner *planner, Node *node) {
    if (node->physical == PHYSICAL_I32) return node;
    if (node->low) return node->low;
    if (node->kind == NODE_RAMP)
        node->low = node_ramp(planner, node->home, node_low(planner, node->operands[0]),
                              node_low(planner, node->operands[1]));
    else if (node->kind == NODE_KERNEL)
        node->low = low_of_kernel(planner, node);
    if (!node->low) node->low = node_unary(planner, KERNEL_NARROW, node);
    return node->low;
}

/* Nodes: the values that a plan may compute, without saying where. Equal nodes are one node, and each is
 * simplified as it is made. A node that nothing needs costs nothing at run time. */
#pragma once

#include "query/optimize/planner.h"

typedef enum NodeKind {
    NODE_CONSTANT,
    NODE_PARAMETER,
    NODE_PARAMETER_IS_NULL,
    NODE_KERNEL,
    NODE_COUNT,
    NODE_GATHER,
    NODE_GATHER_NULLS,
    NODE_ROW,  /* each row's place in the vector of `home` */
    NODE_RAMP, /* base + slope * (each row's place among those that one row expands to) */
    NODE_FIND,
    NODE_RANGES,
    NODE_FUNCTION,
    NODE_SECOND, /* the other result of NODE_RANGES or NODE_FUNCTION */
    NODE_SINK,
    NODE_SUBPLAN,
} NodeKind;

struct Node {
    NodeKind kind;
    PhysicalType physical;
    int64_t number; /* a constant's bits, or which kernel, column or parameter */
    void *subject;
    OperatorDraft *home; /* the first operator where it is known; NULL if before all */
    bool is_fixed;       /* computed at `home` and nowhere else */
    int id, height, operand_count;
    Node **operands;
    Node *low, *second;
    struct Placement *placements;
};

/* Returns the node that is like `shape`. Its home is the deepest of the shape's and the operands'. */
Node *node_make(Planner *planner, const Node *shape);
Node *node_constant(Planner *planner, PhysicalType physical, int64_t bits);
/* Operands past the kernel's arity are NULL. */
Node *node_kernel(Planner *planner, KernelId id, Node *a, Node *b, Node *c);
Node *node_ramp(Planner *planner, OperatorDraft *op, Node *base, Node *slope);
Node *node_row(Planner *planner, OperatorDraft *op);
Node *node_second(Planner *planner, Node *first);
/* The low 32 bits of an integer, computed in 32 bits as far back as possible. */
Node *node_low(Planner *planner, Node *node);

static inline Node *node_int(Planner *planner, int64_t value) {
    return node_constant(planner, PHYSICAL_I32, value);
}
static inline Node *node_unary(Planner *planner, KernelId id, Node *a) {
    return node_kernel(planner, id, a, NULL, NULL);
}
static inline Node *node_binary(Planner *planner, KernelId id, Node *a, Node *b) {
    return node_kernel(planner, id, a, b, NULL);
}
static inline Node *node_not(Planner *planner, Node *a) { return node_unary(planner, KERNEL_NOT, a); }
static inline Node *node_both(Planner *planner, Node *a, Node *b) {
    return node_binary(planner, KERNEL_BOTH, a, b);
}
static inline Node *node_either(Planner *planner, Node *a, Node *b) {
    return node_binary(planner, KERNEL_EITHER, a, b);
}
static inline Node *node_unless(Planner *planner, Node *a, Node *b) {
    return node_binary(planner, KERNEL_UNLESS, a, b);
}
static inline Node *node_select(Planner *planner, Node *flag, Node *a, Node *b) {
    return node_kernel(planner, a->physical == PHYSICAL_I32 ? KERNEL_SELECT32 : KERNEL_SELECT64, flag, a, b);
}

static inline bool node_is_constant(const Node *node) { return node->kind == NODE_CONSTANT; }
static inline bool node_equals(const Node *node, int64_t bits) {
    return node_is_constant(node) && node->number == bits;
}
static inline bool node_runs(const Node *node, KernelId id) {
    return node->kind == NODE_KERNEL && node->number == id;
}

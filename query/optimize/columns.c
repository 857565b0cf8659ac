/* Reads a column of a source that has been joined. */
#include "query/optimize/sinks.h"

static Term of_table(Planner *planner, const Binding *item, int column) {
    Term term = table_column(planner, item->relation, column, item->row.node);
    for (int i = 0; item->found_by && i < item->found_by->column_count; i++) {
        Term key = item->found_keys[i];
        if (item->found_by->columns[i] != column || !physical_is_integer(key.node->physical)) continue;
        /* The column equals the key that found its row. */
        if (key.low <= term.high && term.low <= key.high)
            return term_in_range(key.node, planner->no, key.low > term.low ? key.low : term.low,
                                 key.high < term.high ? key.high : term.high);
    }
    return term;
}

static Term choose_cell(Planner *planner, const Term *cells, int first, int end, Node *row) {
    if (end - first == 1) return cells[first];
    int middle = first + (end - first) / 2;
    return term_choose(planner, node_binary(planner, KERNEL_LT32, row, node_int(planner, middle)),
                       choose_cell(planner, cells, first, middle, row),
                       choose_cell(planner, cells, middle, end, row));
}

/* Zeroed, and padded on both sides as the arrays of Rows are. */
static void *padded_array(Planner *planner, size_t width, int count) {
    return NEW_ARRAY(&planner->in_plan, char, width *(size_t)count + 2 * (size_t)VECTOR_PADDING) +
           VECTOR_PADDING;
}

/* Constant cells become a column in the plan's own memory. */
static Output *store_cells(Planner *planner, const Term *cells, int count, PhysicalType physical) {

    Output *output = SCRATCH_NEW(planner, Output);
    *output = (Output){SCRATCH_NEW(planner, RelationDraft), 0, {physical}, INT64_MAX, INT64_MIN};
    for (int i = 0; i < count; i++) output->shape.nullable |= cells[i].nulls == planner->yes;
    Vector *vector = PLAN_NEW(planner, Vector);
    vector->values = padded_array(planner, physical_width(physical), count);
    if (output->shape.nullable) vector->nulls = padded_array(planner, sizeof(int32_t), count);
    for (int i = 0; i < count; i++) {
        vector_set(*vector, physical, i,
                   (Value){cells[i].nulls == planner->yes, {term_as(planner, cells[i], physical)->number}});
        if (cells[i].low < output->low) output->low = cells[i].low;
        if (cells[i].high > output->high) output->high = cells[i].high;
    }
    Rows *rows = PLAN_NEW(planner, Rows);
    *rows = (Rows){count, vector};
    output->relation->built = (Relation){RELATION_LITERALS, planner->plan->literals.count};
    PLAN_ADD(planner, planner->plan->literals, rows);
    return output;
}

static Term of_values(Planner *planner, Place at, const Binding *item, int column) {
    const Query *query = item->query;
    Expr *const *first = &query->outputs.items[column];
    Output *stored = memo_find(planner, first, at.scope);
    if (stored) return output_at(planner, *stored, item->row.node);
    int count = values_row_count(query);
    Term *cells = SCRATCH_ARRAY(planner, Term, count);
    bool is_constant = true;
    for (int i = 0; i < count; i++) {
        cells[i] = compile_shared(planner, at, first[(ptrdiff_t)i * query->types.count]);
        is_constant &= node_is_constant(cells[i].node) && node_is_constant(cells[i].nulls);
    }
    if (!is_constant) return choose_cell(planner, cells, 0, count, item->row.node);
    stored = store_cells(planner, cells, count, type_physical(query->types.items[column]));
    memo_set(planner, first, at.scope, stored);
    return output_at(planner, *stored, item->row.node);
}

static Term of_sink(Planner *planner, const Binding *item, int column) {
    Term term = sink_column(planner, item->sink, column, item->row.node);
    const Query *query = item->query;
    if (item->sink->query == query || !aggregate_is_never_null(query->aggregates.items[column].kind))
        return term;
    /* The aggregate was decorrelated, and a row without a group counts 0. */
    Node *has_no_group = term.nulls;
    term.nulls = planner->no;
    return term_choose(planner, has_no_group, term_constant(planner, (Value){0}, query->types.items[column]),
                       term);
}

static Term of_working(Planner *planner, const Binding *item, int column) {
    Output output = item->sink->outputs[column];
    output.relation = &item->sink->extra;
    return output_at(planner, output, item->row.node);
}

static Term of_optional(Planner *planner, Place at, const Binding *item, const Expr *expr) {
    Term term = item->sink ? output_at(planner, sink_add(planner, item->sink, expr, USE_READ), item->row.node)
                           : compile_column(planner, (Place){item->inner, at.op}, expr);
    return term_or_null(planner, term, item->row.nulls);
}

Term compile_column(Planner *planner, Place at, const Expr *expr) {
    const Binding *binding = scope_binding(&at.scope, expr->source);
    if (!binding) planner_refuse(planner, "references to a source that is out of reach");
    if (!planner->feedback->is_cautious) at.guard = NULL;
    switch (binding->kind) {
    case BINDING_ALIAS: return compile_shared(planner, at, binding->query->outputs.items[expr->number]);
    case BINDING_TABLE: return of_table(planner, binding, expr->number);
    case BINDING_VALUES: return of_values(planner, at, binding, expr->number);
    case BINDING_SINK: return of_sink(planner, binding, expr->number);
    case BINDING_WORKING: return of_working(planner, binding, expr->number);
    case BINDING_OPTIONAL: return of_optional(planner, at, binding, expr);
    default: return binding->row;
    }
}

OperatorDraft *references_home(Planner *planner, Place at, Facts facts) {
    OperatorDraft *home = NULL;
    for (int i = 0; i < facts.count; i++) {
        Reference reference = facts.references[i];
        Scope *scope = at.scope;
        home = operator_deeper(home, reference.expr ? term_home(compile_column(planner, at, reference.expr))
                                                    : scope_binding(&scope, reference.owner)->anchor);
    }
    return home;
}

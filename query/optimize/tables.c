#include "query/optimize/tables.h"
#include "query/operators/sweeps.h"

#include <string.h>

/* Below this size, a table that grows does not call for a new plan. */
enum { SMALL_TABLE = 300, GROWTH = 10 };

bool table_is_constant(const RelationDraft *relation) {
    return relation->data &&
           (relation->table->origin == ORIGIN_BUILT_IN || relation->table->origin == ORIGIN_DERIVED);
}

int32_t table_size(const RelationDraft *relation) { return relation->planned_size; }

static int32_t most_rows_seen(Planner *planner, const Table *table, int32_t now) {
    PlanFeedback *feedback = planner->feedback;
    for (int i = 0; i < feedback->sizes.count; i++) {
        TableSize *size = &feedback->sizes.items[i];
        if (size->table == table) return size->most_rows = now > size->most_rows ? now : size->most_rows;
    }
    APPEND(&planner->in_feedback, feedback->sizes, (TableSize){table, now});
    return now;
}

/* A plan made ahead allows for the first rows of a table that has always been empty. */
static int32_t expected_rows(Planner *planner, const Table *table, int32_t now) {
    int32_t most = most_rows_seen(planner, table, now);
    return most ? most : planner->feedback->expected_rows;
}

RelationDraft *table_relation(Planner *planner, const Source *source) {
    int input = source->kind == SOURCE_INPUT ? source->input : -1;
    Plan *plan = planner->plan;
    for (int i = 0; i < plan->tables.count; i++)
        if (plan->tables.items[i].table == source->table && plan->tables.items[i].input == input)
            return planner->tables.items[i];
    TableRead read = {source->table, source->table->id, input};
    RelationDraft *relation = SCRATCH_NEW(planner, RelationDraft);
    relation->built = (Relation){RELATION_TABLE, plan->tables.count};
    relation->table = source->table;
    relation->is_input = input >= 0;
    relation->data = relation->is_input ? NULL : planner->context->snapshot->tables[read.table_id];
    relation->rows = relation->is_input ? planner->context->inputs[input] : &relation->data->rows;
    int64_t size = relation->rows->count;
    if (table_is_constant(relation))
        read.constant_version = contents_version(relation->table, relation->data);
    else
        size = expected_rows(planner, source->table, (int32_t)size);
    int64_t limit = size <= 1 ? 1 : size * GROWTH < SMALL_TABLE ? SMALL_TABLE : size * GROWTH;
    relation->planned_size = (int32_t)size;
    read.replan_above = limit > INT32_MAX ? INT32_MAX : (int32_t)limit;
    PLAN_ADD(planner, plan->tables, read);
    SCRATCH_ADD(planner, planner->tables, relation);
    return relation;
}

Node *relation_count(Planner *planner, RelationDraft *relation, OperatorDraft *anchor) {
    if (table_is_constant(relation)) return node_int(planner, relation->rows->count);
    return node_make(planner, &(Node){.kind = NODE_COUNT,
                                      .physical = PHYSICAL_I32,
                                      .subject = relation,
                                      .home = operator_deeper(relation->home, anchor)});
}

static Node *gather(Planner *planner, NodeKind kind, RelationDraft *relation, int column,
                    PhysicalType physical, Node *rows) {
    if (node_is_constant(rows) && table_is_constant(relation) && physical != PHYSICAL_TEXT) {
        Value value = {0};
        if (rows->number >= 0 && rows->number < relation->rows->count)
            value = vector_get(relation->rows->columns[column],
                               type_physical(relation->table->columns[column].type), rows->number);
        return node_constant(planner, physical, kind == NODE_GATHER ? value.integer : value.is_null);
    }
    return node_make(planner, &(Node){.kind = kind,
                                      .physical = physical,
                                      .number = column,
                                      .subject = relation,
                                      .home = relation->home,
                                      .operand_count = 1,
                                      .operands = &rows});
}

Node *relation_gather(Planner *planner, RelationDraft *relation, int column, PhysicalType physical,
                      Node *rows) {
    return gather(planner, NODE_GATHER, relation, column, physical, rows);
}

Node *relation_gather_nulls(Planner *planner, RelationDraft *relation, int column, Node *rows) {
    return gather(planner, NODE_GATHER_NULLS, relation, column, PHYSICAL_I32, rows);
}

/* The number of rows for which each value repeats, if the column counts up through its range over and over.
 */
static int32_t counting_stride(Vector vector, PhysicalType physical, int32_t count, int64_t low,
                               int64_t high) {
    int32_t stride = 0, repeats = 0;
    while (stride < count && vector_get(vector, physical, stride).integer == low) stride++;
    int64_t expected = low;
    for (int32_t row = 0; row < count; row++) {
        if (vector_get(vector, physical, row).integer != expected) return 0;
        if (++repeats < stride) continue;
        repeats = 0;
        expected = expected == high ? low : expected + 1;
    }
    return stride;
}

static Extent extent_but_nulls(Vector vector, PhysicalType physical, int32_t count) {
    Extent extent = {INT64_MAX, INT64_MIN};
    for (int32_t row = 0; row < count; row++) {
        Value value = vector_get(vector, physical, row);
        if (!value.is_null && value.integer < extent.low) extent.low = value.integer;
        if (!value.is_null && value.integer > extent.high) extent.high = value.integer;
    }
    return extent.low <= extent.high ? extent : (Extent){0};
}

static void measure(ColumnSummary *summary, const Sweeps *sweeps, Vector vector, PhysicalType physical,
                    int32_t count) {
    summary->has_nulls = count && vector.nulls && sweeps->extent(vector.nulls, PHYSICAL_I32, count).high;
    if (!count || !physical_is_integer(physical)) return;
    Extent extent = summary->has_nulls ? extent_but_nulls(vector, physical, count)
                                       : sweeps->extent(vector.values, physical, count);
    summary->low = extent.low;
    summary->high = extent.high;
    if (!summary->has_nulls)
        summary->stride = counting_stride(vector, physical, count, extent.low, extent.high);
}

static ColumnSummary summarize(Planner *planner, const RelationDraft *relation, int column) {
    const TableData *data = relation->data;
    uint64_t place = hash_fold((uint64_t)relation->table->id << 16, (uint64_t)column);
    ColumnSummary *summary = &planner->request->statistics->summaries[place % SUMMARY_COUNT];
    ColumnSummary wanted = {relation->table, column, data->version, data->column_versions[column]};
    if (summary->table != wanted.table || summary->column != column || summary->version != wanted.version ||
        summary->column_version != wanted.column_version) {
        measure(&wanted, sweeps_for(planner->request->use_simd, data->rows.count), data->rows.columns[column],
                type_physical(relation->table->columns[column].type), data->rows.count);
        *summary = wanted;
    }
    return *summary;
}

Term table_column(Planner *planner, RelationDraft *relation, int column, Node *rows) {
    if (column == COLUMN_ROW_NUMBER) return term_in_range(rows, planner->no, 0, INT32_MAX);
    const Column *definition = &relation->table->columns[column];
    PhysicalType physical = type_physical(definition->type);
    Node *node = relation_gather(planner, relation, column, physical, rows);
    Node *nulls = definition->not_null ? planner->no : relation_gather_nulls(planner, relation, column, rows);
    if (!table_is_constant(relation) || node_is_constant(node) ||
        (!physical_is_integer(physical) && definition->not_null))
        return term_of_type(node, nulls, definition->type);
    ColumnSummary summary = summarize(planner, relation, column);
    if (!summary.has_nulls) nulls = planner->no;
    if (!physical_is_integer(physical)) return term_of_type(node, nulls, definition->type);
    Term term = term_in_range(node, nulls, summary.low, summary.high);
    bool counts_rows =
        summary.stride == 1 && term_fits32(term) && term.high - term.low + 1 == relation->rows->count;
    if (counts_rows && definition->type.kind != TYPE_BOOLEAN)
        term.node = node_binary(planner, KERNEL_ADD32, rows, node_int(planner, term.low));
    return term;
}

Node *relation_probe(Planner *planner, NodeKind kind, RelationDraft *relation, int index, Node **keys,
                     int count) {
    const void *which = relation->sink ? (const void *)relation->sink : &relation->table->indexes[index];
    ProbeDraft *probe = memo_find(planner, relation, which);
    if (!probe) {
        IndexProbe *built = NEW(&planner->in_code, IndexProbe);
        *built = (IndexProbe){relation->built, index, planner->plan->probe_count++};
        probe = SCRATCH_NEW(planner, ProbeDraft);
        *probe = (ProbeDraft){built, relation, {.built = {RELATION_MATCHES, built->id}}};
        memo_set(planner, relation, which, probe);
    }
    return node_make(planner, &(Node){.kind = kind,
                                      .physical = PHYSICAL_I32,
                                      .subject = probe,
                                      .home = relation->home,
                                      .operand_count = count,
                                      .operands = keys});
}

Term table_key(Planner *planner, Term key, PhysicalType physical) {
    if (physical != PHYSICAL_I32 || term_is_signed32(key)) {
        key.node = term_as(planner, key, physical);
        return key;
    }
    Term low = term_in_range(node_low(planner, key.node), key.nulls, INT32_MIN, INT32_MAX);
    Node *differs = term_is_unsigned32(key) ? node_binary(planner, KERNEL_LT32, low.node, planner->no)
                                            : term_compare(planner, OP_NOT_EQUAL, low, key).node;
    return term_or_null(planner, low, differs);
}

/* Whether the rows are every combination of the index's values, in the order of nested counters. */
static bool is_grid(Planner *planner, const RelationDraft *relation, const Index *index) {
    int64_t covered = 1;
    for (int round = 0; round < index->column_count; round++) {
        for (int i = 0; i < index->column_count; i++) {
            ColumnSummary summary = summarize(planner, relation, index->columns[i]);
            if (!summary.stride || summary.low < INT32_MIN || summary.high > INT32_MAX) return false;
            if (summary.stride == covered) covered *= summary.high - summary.low + 1;
        }
    }
    return covered == relation->rows->count;
}

/* In a grid the row of a key is plain arithmetic, so no index is searched. */
static Term find_in_grid(Planner *planner, RelationDraft *relation, const Index *index, const Term *keys) {
    Node *row = planner->no, *missing = planner->no;
    for (int i = 0; i < index->column_count; i++) {
        ColumnSummary summary = summarize(planner, relation, index->columns[i]);
        Term key = table_key(planner, keys[i], PHYSICAL_I32);
        Node *place = node_binary(planner, KERNEL_SUB32, key.node, node_int(planner, summary.low));
        missing = node_either(planner, missing, key.nulls);
        if (key.low < summary.low || key.high > summary.high)
            missing = node_either(
                planner, missing,
                node_not(planner, node_binary(planner, KERNEL_BELOW32, place,
                                              node_int(planner, summary.high - summary.low + 1))));
        row = node_binary(planner, KERNEL_ADD32, row,
                          node_binary(planner, KERNEL_MUL32, place, node_int(planner, summary.stride)));
    }
    return term_in_range(row, missing, 0, relation->rows->count - 1);
}

/* One of the look-ups that have been made with a key. */
typedef struct Search {
    RelationDraft *relation;
    int column;
    Node *row;
    const struct Search *next;
} Search;

static Term found_row(Planner *planner, Node *row, Node *missing) {
    missing = node_either(planner, missing, node_binary(planner, KERNEL_LT32, row, planner->no));
    return term_in_range(row, missing, 0, INT32_MAX);
}

static bool is_key_column(const RelationDraft *relation, int column) {
    const Table *table = relation->table;
    if (!relation->data || !table->columns[column].not_null ||
        type_physical(table->columns[column].type) != PHYSICAL_I32)
        return false;
    for (int i = 0; i < table->index_count; i++)
        if (table->indexes[i].is_unique && table->indexes[i].column_count == 1 &&
            table->indexes[i].columns[0] == column)
            return true;
    return false;
}

/* If the columns are aligned, the plan comes to rely on it. Small tables agree too often by chance. */
static bool align(Planner *planner, RelationDraft *a, int a_column, RelationDraft *b, int b_column) {
    enum { FEWEST_ROWS = 8, MOST_MISTAKES = 2 };
    if (!is_key_column(a, a_column) || !is_key_column(b, b_column)) return false;
    if (a == b) return a_column == b_column;
    if (a->table->id > b->table->id) return align(planner, b, b_column, a, a_column);
    Alignment wanted = {{a->built.number, b->built.number}, {a_column, b_column}};
    Plan *plan = planner->plan;
    for (int i = 0; i < plan->alignments.count; i++)
        if (memcmp(&plan->alignments.items[i], &wanted, sizeof wanted) == 0) return true;
    const PlanFeedback *feedback = planner->feedback;
    if (a->rows->count < (feedback->is_prepared_ahead ? ROWS_WORTH_A_PLAN : FEWEST_ROWS) ||
        feedback->broken_alignments >= MOST_MISTAKES ||
        !statistics_are_aligned(planner->request->statistics, planner->context->snapshot,
                                (int[]){a->table->id, b->table->id}, wanted.columns))
        return false;
    PLAN_ADD(planner, plan->alignments, wanted);
    return true;
}

/* The row for a key that was read from an aligned table, or has been looked up in one; or NULL. */
static Term *find_again(Planner *planner, RelationDraft *relation, int column, Term key) {
    Term *row = SCRATCH_NEW(planner, Term);
    if (key.node->kind == NODE_GATHER &&
        align(planner, key.node->subject, (int)key.node->number, relation, column)) {
        *row = term_in_range(key.node->operands[0], key.nulls, 0, INT32_MAX);
        return row;
    }
    for (const Search *search = memo_find(planner, key.node, NULL); search; search = search->next) {
        if (!align(planner, search->relation, search->column, relation, column)) continue;
        *row = found_row(planner, search->row, key.nulls);
        return row;
    }
    return NULL;
}

Term table_find(Planner *planner, RelationDraft *relation, int index, const Term *keys) {
    const Index *definition = &relation->table->indexes[index];
    if (table_is_constant(relation) && is_grid(planner, relation, definition))
        return find_in_grid(planner, relation, definition, keys);
    Node *nodes[INDEX_MAX_COLUMNS], *missing = planner->no;
    for (int i = 0; i < definition->column_count; i++) {
        Term key =
            table_key(planner, keys[i], type_physical(relation->table->columns[definition->columns[i]].type));
        nodes[i] = key.node;
        missing = node_either(planner, missing, key.nulls);
    }
    int column = definition->columns[0];
    if (definition->column_count > 1)
        return found_row(planner,
                         relation_probe(planner, NODE_FIND, relation, index, nodes, definition->column_count),
                         missing);
    const Term *known = find_again(planner, relation, column, (Term){nodes[0], missing});
    if (known) return *known;
    Search *search = SCRATCH_NEW(planner, Search);
    *search = (Search){relation, column, relation_probe(planner, NODE_FIND, relation, index, nodes, 1),
                       memo_find(planner, nodes[0], NULL)};
    memo_set(planner, nodes[0], NULL, search);
    return found_row(planner, search->row, missing);
}

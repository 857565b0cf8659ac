/* INSERT, with its defaults, identities and ON CONFLICT. */
#include "query/bind/upsert.h"
#include "query/bind/write.h"

#include <string.h>

typedef struct ColumnList {
    int *items;
    int count;
} ColumnList;

/* The columns that `given` values go to. */
static ColumnList listed_columns(Binder *b, const Target *target, const AstWrite *ast, int given) {
    ColumnList columns = {NEW_ARRAY(&b->scratch, int, target->width), 0};
    bool *is_listed = NEW_ARRAY(&b->scratch, bool, target->width);
    for (int i = 0; i < ast->columns.count; i++) {
        AstName name = ast->columns.items[i];
        int column = target_column(b, target, name);
        if (is_listed[column])
            binder_fail(b, name.position, STATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once",
                        name.text);
        is_listed[column] = true;
        columns.items[columns.count++] = column;
    }
    for (int i = 0; !ast->columns.count && i < given && i < target->width; i++)
        columns.items[columns.count++] = i;
    if (given > columns.count)
        binder_fail(b, ast->query->position, STATE_SYNTAX_ERROR,
                    "INSERT has more expressions than target columns");
    if (given < columns.count)
        binder_fail(b, ast->columns.items[given].position, STATE_SYNTAX_ERROR,
                    "INSERT has more target columns than expressions");
    return columns;
}

/* Each cell is cast by itself, and may be DEFAULT. That of a generated column is a placeholder. */
static Query *bind_cells(Binder *b, const Target *target, const Scope *outer, const AstQuery *ast,
                         ColumnList columns) {
    int64_t *identities = NEW_ARRAY(&b->scratch, int64_t, columns.count);
    ExprList cells = {0};
    for (int row = 0; row < ast->rows.count; row++) {
        for (int i = 0; i < columns.count; i++) {
            const AstExpr *cell = ast->rows.items[row].items[i];
            int column = columns.items[i];
            Expr *value = NULL;
            if (cell->kind != AST_DEFAULT)
                value = target_value(b, target, column, bind_expr(b, outer, cell), cell->position);
            else if (target->table->columns[column].identity)
                value = target_identity(b, target, column, make_integer(b, TYPE(BIGINT), identities[i]++));
            else
                value = target_default(b, target, column);
            APPEND(&b->attempt, cells,
                   value ? value : make_null(b, target->table->table->columns[column].type));
        }
    }
    return make_values(b, cells, columns.count);
}

static Query *bind_rows(Binder *b, const Target *target, const Scope *outer, const AstWrite *ast,
                        ColumnList *columns) {
    const AstQuery *query = ast->query;
    if (!query) return finish_query(b, make_query(b, QUERY_SELECT));
    if (query->kind == AST_VALUES && !query->order.count && !query->limit && !query->offset) {
        *columns = listed_columns(b, target, ast, query->rows.items[0].count);
        return bind_cells(b, target, bind_with(b, outer, &query->with), query, *columns);
    }
    NamedQuery named = bind_subquery(b, outer, query);
    *columns = listed_columns(b, target, ast, named.count);
    Query *rows = named.query;
    if (rows->kind != QUERY_SELECT && rows->kind != QUERY_SORT) rows = make_projection(b, rows, named.count);
    for (int i = 0; i < named.count; i++) {
        bool is_written = query->items.count == named.count;
        int position = is_written ? query->items.items[i].expr->position : query->position;
        rows->outputs.items[i] = target_value(b, target, columns->items[i], rows->outputs.items[i], position);
    }
    return finish_query(b, rows);
}

/* A query over `rows` and, in `row`, the value that it gives each column. */
static Query *complete_rows(Binder *b, const Target *target, Query *rows, ColumnList columns, Expr **row) {
    bool *is_given = NEW_ARRAY(&b->scratch, bool, target->width), needs_numbers = false;
    for (int i = 0; i < columns.count; i++) is_given[columns.items[i]] = true;
    for (int i = 0; i < target->width; i++)
        needs_numbers |= !is_given[i] && target->table->columns[i].identity;
    bool is_one_row = rows->kind == QUERY_SELECT && !rows->sources.count;
    Query *query = needs_numbers && !is_one_row
                       ? make_numbered(b, make_projection(b, rows, columns.count), (Window){0})
                       : make_query_over(b, rows);
    Source *source = query->sources.items[0];
    Expr *offset = make_integer(b, TYPE(BIGINT), 0);
    if (source->query != rows)
        offset = make_binary(b, OP_SUBTRACT, make_output(b, source, columns.count),
                             make_integer(b, TYPE(BIGINT), 1));
    for (int i = 0; i < columns.count; i++) row[columns.items[i]] = make_output(b, source, i);
    for (int i = 0; i < target->width; i++)
        if (!is_given[i])
            row[i] = target->table->columns[i].identity ? target_identity(b, target, i, offset)
                                                        : target_default(b, target, i);
    generate_columns(b, target, row, true);
    return query;
}

static bool is_conflict_index(Binder *b, const Target *target, const Index *index,
                              const AstConflict *conflict) {
    if (!index->is_unique) return false;
    if (conflict->constraint.text) return index->name && !strcmp(index->name, conflict->constraint.text);
    unsigned covered = 0;
    for (int i = 0; i < conflict->columns.count; i++) {
        int column = target_column(b, target, conflict->columns.items[i]), place = 0;
        while (place < index->column_count && index->columns[place] != column) place++;
        covered |= 1u << place;
    }
    return covered == (1u << index->column_count) - 1;
}

static int conflict_index(Binder *b, const Target *target, const AstConflict *conflict) {
    if (!conflict->columns.count && !conflict->constraint.text) {
        if (conflict->action != AST_CONFLICT_UPDATE) return -1;
        binder_hint(b, "For example, ON CONFLICT (column_name).");
        binder_fail(b, conflict->position, STATE_SYNTAX_ERROR,
                    "ON CONFLICT DO UPDATE requires columns or a constraint name");
    }
    for (int i = 0; i < target->table->table->index_count; i++)
        if (is_conflict_index(b, target, &target->table->table->indexes[i], conflict)) return i;
    binder_fail(b, conflict->position, STATE_INVALID_COLUMN_REFERENCE,
                "there is no unique constraint matching the ON CONFLICT specification");
}

/* Looks each row up by its key. One that is found takes the values of SET. See upsert.h. */
static void bind_upsert(Binder *b, const Target *target, const Scope *outer, const AstWrite *ast,
                        Query *query, Expr **row) {
    const AstConflict *conflict = &ast->conflict;
    BoundWrite *write = &b->bound->write;
    binder_use(b, &target->table->object, AST_MAY_UPDATE, target->position);
    const Index *index = &target->table->table->indexes[write->conflict_index];
    AttributeList stored = target->range->columns;
    target->source->is_optional = true;
    APPEND(&b->attempt, query->sources, target->source);
    for (int i = 0; i < index->column_count; i++) {
        int column = index->columns[i];
        APPEND(&b->attempt, target->source->on,
               make_binary(b, OP_EQUAL, attribute_value(b, stored.items[column]), row[column]));
    }
    Relation *relation = relation_of_range(b, target->range, NULL);
    Range *excluded = row_range(b, target, row);
    excluded->schema = NULL;
    excluded->name = "excluded";
    APPEND(&b->scratch, relation->ranges, excluded);
    Scope scope = {.parent = outer, .relation = relation};

    Expr *is_new = make_unary(b, OP_IS_NULL, target_row_number(b, target));
    Expr **changes = bind_assignments(b, target, &scope, conflict->assignments);
    Expr *updates = make_unary(b, OP_NOT, is_new);
    if (conflict->where)
        updates = make_if(b, is_new, make_boolean(b, false),
                          bind_condition(b, &scope, conflict->where, "WHERE", NULL_IS_FALSE));
    Expr **merged = NEW_ARRAY(&b->scratch, Expr *, target->width);
    for (int i = 0; i < target->width; i++) {
        Expr *updated = changes[i] ? changes[i] : attribute_value(b, stored.items[i]);
        merged[i] = updated == row[i] ? updated : make_if(b, updates, updated, row[i]);
    }
    Scope result = {.parent = outer, .relation = relation_of_range(b, target->range, NULL)};
    finish_write(b, target, query, merged, &result, ast->returning, true);

    /* A row that WHERE leaves alone is not returned, and must raise no error there. */
    for (int i = 0; conflict->where && i < b->bound->column_count; i++) {
        Expr **output = &query->outputs.items[i];
        *output = make_if(b, make_binary(b, OP_OR, is_new, updates), *output, make_null(b, (*output)->type));
    }
    APPEND(&b->attempt, query->outputs, updates);
    for (int i = 0; i < target->width; i++) {
        if (changes[i])
            APPEND(&b->attempt, query->outputs, row[i]);
        else
            query->outputs.items[write->values[i]] = row[i];
    }
    if (ast->returning.count && upsert_changes_key(write))
        bind_returning(b, target, query, row, &result, ast->returning);
    bind_checks(b, target, query, row, true);
    finish_query(b, query);
}

void bind_insert(Binder *b, const AstWrite *ast) {
    const Scope *outer = bind_with(b, NULL, &ast->with);
    Target target = target_find(b, ast, AST_MAY_INSERT);
    ColumnList columns = {0};
    Query *rows = bind_rows(b, &target, outer, ast, &columns);
    Expr **row = NEW_ARRAY(&b->scratch, Expr *, target.width);
    Query *query = complete_rows(b, &target, rows, columns, row);
    b->bound->write.conflict = ast->conflict.action;
    b->bound->write.conflict_index = conflict_index(b, &target, &ast->conflict);
    if (ast->conflict.action == AST_CONFLICT_UPDATE) {
        bind_upsert(b, &target, outer, ast, query, row);
        return;
    }
    Scope scope = {.parent = outer, .relation = relation_of_range(b, target.range, NULL)};
    finish_write(b, &target, query, row, &scope, ast->returning, true);
}

void bind_bulk_insert(Binder *b, const CatalogTable *table, const int *columns, int count) {
    binder_use(b, &table->object, AST_MAY_INSERT, -1);
    Target target = target_open(b, table, NULL, -1);
    Table *shape = NEW(&b->attempt, Table);
    *shape = (Table){
        .name = table->table->name, .column_count = count, .columns = NEW_ARRAY(&b->attempt, Column, count)};
    Query *rows = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, rows->sources, make_source(b, (Source){.kind = SOURCE_INPUT, .table = shape}));
    APPEND(&b->attempt, b->bound->inputs, (BoundInput){.table = table});
    for (int i = 0; i < count; i++) {
        shape->columns[i] = table->table->columns[columns[i]];
        shape->columns[i].not_null = false;
        Expr *value = make_column(b, rows->sources.items[0], i, shape->columns[i].type);
        if (!table->columns[columns[i]].identity) value = target_value(b, &target, columns[i], value, -1);
        APPEND(&b->attempt, rows->outputs, value);
    }
    Expr **row = NEW_ARRAY(&b->scratch, Expr *, target.width);
    Query *query = complete_rows(b, &target, finish_query(b, rows), (ColumnList){(int *)columns, count}, row);
    finish_write(b, &target, query, row, NULL, (AstItemList){0}, true);
}

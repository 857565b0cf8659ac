#include "query/bind/make.h"

#include <string.h>

/* A query adds this much to the height of an expression, since passes need more stack for it. */
enum { QUERY_HEIGHT = 4 };

typedef struct BoundQuery {
    Query query;
    int height;
    bool is_volatile;
} BoundQuery;

static int height_of(const Expr *expr) { return expr ? ((const BoundExpr *)expr)->height : 0; }

static int16_t checked_height(Binder *b, int height) {
    if (height > BIND_MAX_HEIGHT)
        binder_fail(b, -1, STATE_STATEMENT_TOO_COMPLEX, "statement expands to more than %d levels",
                    BIND_MAX_HEIGHT);
    return (int16_t)height;
}

static Expr *new_expr(Binder *b, const Expr *model, int height) {
    BoundExpr *made = NEW(&b->attempt, BoundExpr);
    made->expr = *model;
    int count = model->arguments.count;
    if (count) made->expr.arguments.items = NEW_ARRAY(&b->attempt, Expr *, count);
    for (int i = 0; i < count; i++) {
        Expr *argument = made->expr.arguments.items[i] = model->arguments.items[i];
        if (height_of(argument) > height) height = height_of(argument);
        made->is_volatile |= is_volatile(argument);
        made->reads_rows |= ((const BoundExpr *)argument)->reads_rows;
    }
    made->reads_rows |= model->kind == EXPR_COLUMN || model->query;
    made->height = checked_height(b, height + 1);
    return &made->expr;
}

static bool same_expr(const void *item, const void *key) {
    const Expr *a = item, *b = key;
    if (a->kind != b->kind || !type_equals(a->type, b->type) || a->op != b->op || a->number != b->number ||
        a->source != b->source || a->function != b->function || a->arguments.count != b->arguments.count ||
        a->value.is_null != b->value.is_null)
        return false;
    for (int i = 0; i < a->arguments.count; i++)
        if (a->arguments.items[i] != b->arguments.items[i]) return false;
    if (type_physical(a->type) == PHYSICAL_TEXT) return text_is_identical(a->value.text, b->value.text);
    return a->value.integer == b->value.integer;
}

static Expr *shared_expr(Binder *b, const Expr *model, int height) {
    uint64_t hash = hash_fold((uint64_t)model->type.kind << 8 | model->op, (uintptr_t)model->source);
    hash = hash_fold(hash, (uintptr_t)model->function + (uint64_t)model->number);
    if (model->kind == EXPR_CONSTANT)
        hash = hash_fold(hash, type_physical(model->type) == PHYSICAL_TEXT ? text_hash(model->value.text)
                                                                           : (uint64_t)model->value.integer);
    for (int i = 0; i < model->arguments.count; i++)
        hash = hash_fold(hash, (uintptr_t)model->arguments.items[i]);
    MemoEntry *entry = memo_entry(b, &b->exprs, hash_fold(hash, 0), same_expr, model);
    if (!entry->item) entry->item = new_expr(b, model, height);
    return entry->item;
}

Expr *make_constant(Binder *b, Type type, Value value) {
    if (value.is_null) value.integer = 0;
    return shared_expr(b, &(Expr){.kind = EXPR_CONSTANT, .type = type, .value = value}, 0);
}

Expr *make_integer(Binder *b, Type type, int64_t integer) {
    return make_constant(b, type, (Value){.integer = integer});
}

Expr *make_boolean(Binder *b, bool truth) { return make_integer(b, TYPE(BOOLEAN), truth); }

Expr *make_null(Binder *b, Type type) { return make_constant(b, type, (Value){.is_null = true}); }

Expr *make_text(Binder *b, const char *string) {
    return make_constant(b, TYPE(TEXT), (Value){.text = binder_text(b, string, strlen(string))});
}

Expr *make_parameter(Binder *b, int number) {
    Type type = b->bound->parameters.items[number].type;
    return shared_expr(b, &(Expr){.kind = EXPR_PARAMETER, .type = type, .number = number}, 0);
}

Expr *make_untyped(Binder *b, Expr model, int position) {
    model.type = TYPE(TEXT);
    BoundExpr *made = (BoundExpr *)new_expr(b, &model, 0);
    made->is_untyped = true;
    made->position = position;
    if (model.kind == EXPR_PARAMETER) APPEND(&b->scratch, b->untyped_parameters, &made->expr);
    return &made->expr;
}

/* The expression that a column stands for, if it is one of its query's outputs. */
static const Expr *underlying(const Source *source, int number) {
    if (source->kind != SOURCE_QUERY) return NULL;
    const Query *query = source->query;
    return query->kind <= QUERY_SORT && number < query->outputs.count ? query->outputs.items[number] : NULL;
}

Expr *make_column(Binder *b, Source *source, int number, Type type) {
    Expr model = {.kind = EXPR_COLUMN, .type = type, .source = source, .number = number};
    return shared_expr(b, &model, height_of(underlying(source, number)));
}

Expr *make_output(Binder *b, Source *source, int number) {
    return make_column(b, source, number, source->query->types.items[number]);
}

Expr *make_window_column(Binder *b, Source *source, Type type) {
    return new_expr(b, &(Expr){.kind = EXPR_COLUMN, .type = type, .source = source, .number = INT32_MAX}, 0);
}

Expr *make_call(Binder *b, Op op, Type type, Expr *const *arguments, int count) {
    Expr model = {.kind = EXPR_CALL, .op = op, .type = type, .arguments = {(Expr **)arguments, count}};
    return shared_expr(b, &model, 0);
}

Expr *make_function(Binder *b, const Function *function, Type type, Expr *const *arguments) {
    Expr model = {.kind = EXPR_CALL, .op = OP_FUNCTION, .type = type, .function = function};
    model.arguments = (ExprList){(Expr **)arguments, function->argument_count};
    if (!function->is_volatile) return shared_expr(b, &model, 0);
    Expr *made = new_expr(b, &model, 0);
    ((BoundExpr *)made)->is_volatile = true;
    return made;
}

Expr *make_subquery(Binder *b, ExprKind kind, Query *query) {
    Type type = kind == EXPR_EXISTS ? TYPE(BOOLEAN) : query->types.items[0];
    Expr *made =
        new_expr(b, &(Expr){.kind = kind, .type = type, .query = query}, ((BoundQuery *)query)->height);
    ((BoundExpr *)made)->is_volatile = ((BoundQuery *)query)->is_volatile;
    return made;
}

Expr *make_unary(Binder *b, Op op, Expr *operand) {
    if (op == OP_NOT && operand->kind == EXPR_CALL && operand->op == OP_NOT)
        return operand->arguments.items[0];
    return make_call(b, op, op == OP_IS_NULL ? TYPE(BOOLEAN) : operand->type, &operand, 1);
}

Expr *make_binary(Binder *b, Op op, Expr *left, Expr *right) {
    bool is_comparison = op >= OP_EQUAL && op <= OP_NOT_DISTINCT;
    return make_call(b, op, is_comparison ? TYPE(BOOLEAN) : left->type, (Expr *[]){left, right}, 2);
}

Expr *make_if(Binder *b, Expr *condition, Expr *then, Expr *otherwise) {
    return make_call(b, OP_CASE, then->type, (Expr *[]){condition, then, otherwise}, 3);
}

Expr *make_stand_in(Binder *b, Expr *value) {
    return make_column(b, make_source(b, (Source){.kind = SOURCE_LET}), 0, value->type);
}

Expr *make_let(Binder *b, Expr *stand_in, Expr *value, Expr *body) {
    if (stand_in == value) return body;
    Expr model = {.kind = EXPR_CALL, .op = OP_LET, .type = body->type, .source = stand_in->source};
    model.arguments = (ExprList){(Expr *[]){value, body}, 2};
    return shared_expr(b, &model, 0);
}

Expr *make_junction(Binder *b, Op op, ExprList operands) {
    if (operands.count == 0) return make_boolean(b, op == OP_AND);
    return operands.count == 1 ? operands.items[0]
                               : make_call(b, op, TYPE(BOOLEAN), operands.items, operands.count);
}

void add_conjuncts(Binder *b, ExprList *conditions, Expr *condition) {
    if (condition->kind == EXPR_CONSTANT && condition->value.integer) return;
    if (condition->kind != EXPR_CALL || condition->op != OP_AND || conditions->count > BIND_MAX_ITEMS) {
        APPEND(&b->attempt, *conditions, condition);
        return;
    }
    for (int i = 0; i < condition->arguments.count; i++) {
        Expr *operand = condition->arguments.items[i];
        if (operand->kind == EXPR_CALL)
            add_conjuncts(b, conditions, operand);
        else
            APPEND(&b->attempt, *conditions, operand);
    }
}

/* Looks at no more than `*budget` nodes. */
static bool proves_not_null(const Expr *expr, int *budget) {
    if (!expr || --*budget < 0) return false;
    if (expr->kind == EXPR_CONSTANT) return !expr->value.is_null;
    if (expr->kind == EXPR_COLUMN) {
        const Source *source = expr->source;
        if (source->is_optional) return false;
        if (source->kind == SOURCE_TABLE)
            return expr->number < 0 || source->table->columns[expr->number].not_null;
        return source->kind == SOURCE_SERIES || proves_not_null(underlying(source, expr->number), budget);
    }
    if (expr->kind != EXPR_CALL) return expr->kind == EXPR_EXISTS;
    if (expr->op == OP_FUNCTION && expr->function->may_return_null) return false;
    for (int i = 0; i < expr->arguments.count; i++)
        if (!proves_not_null(expr->arguments.items[i], budget)) return false;
    return true;
}

bool is_same_for_all_rows(const Expr *expr) {
    return !is_volatile(expr) && !((const BoundExpr *)expr)->reads_rows;
}

bool is_never_null(const Expr *expr) { return proves_not_null(expr, &(int){64}); }

Query *make_query(Binder *b, QueryKind kind) {
    Query *query = &NEW(&b->attempt, BoundQuery)->query;
    query->kind = kind;
    return query;
}

static void include_expr(BoundQuery *whole, const Expr *expr) {
    if (height_of(expr) > whole->height) whole->height = height_of(expr);
    whole->is_volatile |= expr && is_volatile(expr);
}

static void include_exprs(BoundQuery *whole, ExprList list) {
    for (int i = 0; i < list.count; i++) include_expr(whole, list.items[i]);
}

static void include_order(BoundQuery *whole, OrderingList order) {
    for (int i = 0; i < order.count; i++) include_expr(whole, order.items[i].expr);
}

static void include_aggregate(BoundQuery *whole, const Aggregate *aggregate) {
    include_exprs(whole,
                  (ExprList){(Expr *[]){aggregate->argument, aggregate->second, aggregate->filter}, 3});
    include_order(whole, aggregate->order);
}

static void include_query(BoundQuery *whole, const Query *query) {
    const BoundQuery *part = (const BoundQuery *)query;
    if (part->height > whole->height) whole->height = part->height;
    whole->is_volatile |= part->is_volatile;
}

static void measure(Binder *b, Query *query) {
    BoundQuery *whole = (BoundQuery *)query;
    whole->height = 0;
    for (int i = 0; i < query->sources.count; i++) {
        const Source *source = query->sources.items[i];
        if (source->kind == SOURCE_QUERY) include_query(whole, source->query);
        include_exprs(whole, (ExprList){(Expr *[]){source->start, source->stop, source->step}, 3});
        include_exprs(whole, source->on);
    }
    for (int i = 0; i < query->arms.count; i++) include_query(whole, query->arms.items[i]);
    for (int i = 0; i < query->aggregates.count; i++) include_aggregate(whole, &query->aggregates.items[i]);
    for (int i = 0; i < query->windows.count; i++) {
        const Window *window = &query->windows.items[i];
        include_aggregate(whole, &window->call);
        include_expr(whole, window->fallback);
        include_exprs(whole, window->partition);
        include_order(whole, window->order);
    }
    include_exprs(whole, (ExprList){(Expr *[]){query->limit, query->offset}, 2});
    include_exprs(whole, query->conditions);
    include_exprs(whole, query->outputs);
    include_order(whole, query->order);
    whole->height = checked_height(b, whole->height + QUERY_HEIGHT + query->sources.count);
}

Query *finish_query(Binder *b, Query *query) {
    measure(b, query);
    if (query->kind == QUERY_VALUES || query->kind == QUERY_RECURSIVE) return query;
    if (query->kind == QUERY_UNION) {
        query->types = query->arms.items[0]->types;
        return query;
    }
    int count = query->outputs.count + query->aggregates.count + query->windows.count;
    Type *type = query->types.items = NEW_ARRAY(&b->attempt, Type, count);
    query->types.count = count;
    for (int i = 0; i < query->outputs.count; i++) *type++ = query->outputs.items[i]->type;
    for (int i = 0; i < query->aggregates.count; i++) *type++ = query->aggregates.items[i].type;
    for (int i = 0; i < query->windows.count; i++) *type++ = query->windows.items[i].call.type;
    return query;
}

bool query_is_volatile(const Query *query) { return ((const BoundQuery *)query)->is_volatile; }

void query_set_stable(Query *query) { ((BoundQuery *)query)->is_volatile = false; }

Source *make_source(Binder *b, Source model) {
    Source *source = NEW(&b->attempt, Source);
    *source = model;
    return source;
}

Query *make_query_over(Binder *b, Query *inner) {
    Query *query = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, query->sources, make_source(b, (Source){.kind = SOURCE_QUERY, .query = inner}));
    return query;
}

Query *make_projection(Binder *b, Query *inner, int count) {
    Query *query = make_query_over(b, inner);
    for (int i = 0; i < count; i++)
        APPEND(&b->attempt, query->outputs, make_output(b, query->sources.items[0], i));
    return query;
}

Query *make_numbered(Binder *b, Query *query, Window window) {
    window.kind = WINDOW_ROW_NUMBER;
    window.call.type = TYPE(BIGINT);
    window.frame = (Frame){FRAME_RANGE, INT64_MIN, 0};
    query->kind = QUERY_WINDOW;
    APPEND(&b->attempt, query->windows, window);
    return make_query_over(b, finish_query(b, query));
}

int output_number(Binder *b, Query *query, Expr *expr) {
    for (int i = 0; i < query->outputs.count; i++)
        if (query->outputs.items[i] == expr) return i;
    APPEND(&b->attempt, query->outputs, expr);
    return query->outputs.count - 1;
}

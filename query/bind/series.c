/* generate_series, and the functions that give an array's rows by counting through its subscripts. */
#include "query/bind/clauses.h"

#include <string.h>

bool is_series_function(AstPath path) {
    return is_builtin_path(path) && (!strcmp(path.name, "generate_series") || !strcmp(path.name, "unnest") ||
                                     !strcmp(path.name, "generate_subscripts"));
}

static Source counting(Binder *b, const Call *call) {
    Type type = TYPE(INTEGER);
    Expr *bounds[3] = {0};
    if (call->count < 2 || call->count > 3) call_missing(b, call, "function");
    for (int i = 0; i < call->count; i++)
        if (call->arguments[i]->type.kind == TYPE_BIGINT) type = TYPE(BIGINT);
    for (int i = 0; i < call->count; i++)
        if (!(bounds[i] = cast_try(b, call->arguments[i], type, CAST_IMPLICIT)))
            call_missing(b, call, "function");
    return (Source){.kind = SOURCE_SERIES, .start = bounds[0], .stop = bounds[1], .step = bounds[2]};
}

static Expr *call_named(Binder *b, const char *name, Expr *array, Expr *number) {
    return call_array_function(b, &(Call){{.name = name}, (Expr *[]){array, number}, 2});
}

/* Up to the length of the longest array. */
static Source subscripts(Binder *b, const Call *call, bool is_unnest) {
    Source series = {.kind = SOURCE_SERIES, .start = make_integer(b, TYPE(INTEGER), 1)};
    if (is_unnest ? !call->count : call->count != 2) call_missing(b, call, "function");
    binder_limit(b, call->path.position, call->count, BIND_MAX_ITEMS, "arrays in unnest");
    for (int i = 0; i < (is_unnest ? call->count : 1); i++) {
        Expr *array = call->arguments[i] = vector_as_array(b, call->arguments[i], call->path.position);
        Expr *length = call_named(b, "array_length", array, is_unnest ? series.start : call->arguments[1]);
        if (!length || is_untyped(array)) call_missing(b, call, "function");
        series.stop = i ? make_binary(b, OP_GREATEST, series.stop, length) : length;
    }
    return series;
}

SeriesCall call_series(Binder *b, const Call *call, Source *known, bool may_lengthen) {
    bool is_unnest = !strcmp(call->path.name, "unnest");
    Source model =
        strcmp(call->path.name, "generate_series") ? subscripts(b, call, is_unnest) : counting(b, call);
    if (known && is_unnest && may_lengthen && known->stop != model.stop)
        model.stop = known->stop = make_binary(b, OP_GREATEST, known->stop, model.stop);
    bool is_known =
        known && known->start == model.start && known->stop == model.stop && known->step == model.step;
    SeriesCall result = {is_known ? known : make_source(b, model)};
    Expr *number = make_column(b, result.series, 0, model.start->type);
    for (int i = 0; i < (is_unnest ? call->count : 1); i++)
        APPEND(&b->attempt, result.columns,
               is_unnest ? call_named(b, "[]", call->arguments[i], number) : number);
    return result;
}

Query *series_query(Binder *b, SeriesCall call, bool has_ordinality) {
    Query *query = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, query->sources, call.series);
    query->outputs = call.columns;
    if (!has_ordinality) return finish_query(b, query);
    Expr *start = call.series->start;
    if (start != make_integer(b, start->type, 1) || call.series->step)
        return make_numbered(b, query, (Window){0})->sources.items[0]->query;
    Expr *number = make_column(b, call.series, 0, start->type);
    APPEND(&b->attempt, query->outputs, cast_try(b, number, TYPE(BIGINT), CAST_IMPLICIT));
    return finish_query(b, query);
}

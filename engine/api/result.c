/* The public accessors of a result. */
#include "engine/api/private.h"
#include "engine/utility/utility.h"
#include "query/functions/numeric.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

_Static_assert((int)COLONNADE_ARRAY == (int)TYPE_ARRAY && sizeof(ColonnadeText) == sizeof(Text),
               "the public types mirror storage's");

const char *colonnade_tag(const ColonnadeResult *result) {
    if (!result->statement) return "";
    if (result->control_tag) return result->control_tag;
    char buffer[32];
    AstStatementKind kind = result->statement->kind;
    bool has_count = kind <= AST_DELETE || kind == AST_COPY || kind == AST_CREATE_TABLE_AS;
    int length = snprintf(result->tag_buffer, TAG_SIZE, "%s", statement_tag(result->statement, buffer));
    if (has_count)
        snprintf(result->tag_buffer + length, (size_t)(TAG_SIZE - length), " %" PRId64, result->count);
    return result->tag_buffer;
}

bool colonnade_has_rows(const ColonnadeResult *result) { return result->rows; }

int64_t colonnade_rows_changed(const ColonnadeResult *result) {
    bool reads =
        result->rows && (result->statement->kind == AST_QUERY || result->statement->kind > AST_DELETE);
    return reads ? 0 : result->count;
}

int colonnade_row_count(const ColonnadeResult *result) { return result->rows ? result->rows->count : 0; }

int colonnade_column_count(const ColonnadeResult *result) { return result->shape.count; }

const char *colonnade_column_name(const ColonnadeResult *result, int column) {
    return result->shape.names[column];
}

ColonnadeType colonnade_column_type(const ColonnadeResult *result, int column) {
    return (ColonnadeType)result->shape.types[column].kind;
}

const void *colonnade_column_values(const ColonnadeResult *result, int column) {
    return result->rows->columns[column].values;
}

const int32_t *colonnade_column_nulls(const ColonnadeResult *result, int column) {
    return result->rows->columns[column].nulls;
}

static PhysicalType physical_of(const ColonnadeResult *result, int column) {
    return type_physical(result->shape.types[column]);
}

static Value value_at(const ColonnadeResult *result, int row, int column) {
    return vector_get(result->rows->columns[column], physical_of(result, column), row);
}

bool colonnade_is_null(const ColonnadeResult *result, int row, int column) {
    return value_at(result, row, column).is_null;
}

int64_t colonnade_integer(const ColonnadeResult *result, int row, int column) {
    Value value = value_at(result, row, column);
    PhysicalType physical = physical_of(result, column);
    if (!value.is_null && result->shape.types[column].kind == TYPE_NUMERIC)
        return numeric_to_bigint(value.text, ROUND_TO_ZERO);
    if (value.is_null || physical == PHYSICAL_TEXT) return 0;
    if (physical != PHYSICAL_F64) return value.integer;
    return fabs(value.real) < 0x1p63 ? (int64_t)value.real : value.real < 0 ? INT64_MIN : INT64_MAX;
}

double colonnade_double(const ColonnadeResult *result, int row, int column) {
    Value value = value_at(result, row, column);
    if (!value.is_null && result->shape.types[column].kind == TYPE_NUMERIC)
        return numeric_to_double(value.text);
    if (!value.is_null && physical_of(result, column) == PHYSICAL_F64) return value.real;
    return (double)colonnade_integer(result, row, column);
}

const char *colonnade_text(const ColonnadeResult *result, int row, int column) {
    Value value = value_at(result, row, column);
    if (value.is_null) return NULL;
    if (result->shape.types[column].kind == TYPE_TEXT) return text_bytes(value.text);
    const Text *text = value_format(value, result->shape.types[column], result->arena);
    return text ? text->bytes : NULL;
}

const void *colonnade_bytes(const ColonnadeResult *result, int row, int column, size_t *length) {
    Value value = value_at(result, row, column);
    TypeKind kind = result->shape.types[column].kind;
    bool has_bytes = !value.is_null && (kind == TYPE_TEXT || kind == TYPE_BYTEA);
    *length = has_bytes ? (size_t)text_length(value.text) : 0;
    return has_bytes ? text_bytes(value.text) : NULL;
}

/* The SQLSTATEs that the database reports, under PostgreSQL's names for them. */
#pragma once

#include <stdbool.h>

// clang-format off
#define SQL_STATES(X) \
    X(SUCCESSFUL_COMPLETION, '0', '0', '0', '0', '0') \
    X(WARNING, '0', '1', '0', '0', '0') \
    X(CONNECTION_FAILURE, '0', '8', '0', '0', '6') \
    X(PROTOCOL_VIOLATION, '0', '8', 'P', '0', '1') \
    X(FEATURE_NOT_SUPPORTED, '0', 'A', '0', '0', '0') \
    X(INVALID_GRANT_OPERATION, '0', 'L', 'P', '0', '1') \
    X(CARDINALITY_VIOLATION, '2', '1', '0', '0', '0') \
    X(STRING_DATA_RIGHT_TRUNCATION, '2', '2', '0', '0', '1') \
    X(NUMERIC_VALUE_OUT_OF_RANGE, '2', '2', '0', '0', '3') \
    X(NULL_VALUE_NOT_ALLOWED, '2', '2', '0', '0', '4') \
    X(INVALID_DATETIME_FORMAT, '2', '2', '0', '0', '7') \
    X(DATETIME_FIELD_OVERFLOW, '2', '2', '0', '0', '8') \
    X(SUBSTRING_ERROR, '2', '2', '0', '1', '1') \
    X(DIVISION_BY_ZERO, '2', '2', '0', '1', '2') \
    X(INVALID_PRECEDING_OR_FOLLOWING_SIZE, '2', '2', '0', '1', '3') \
    X(INVALID_ARGUMENT_FOR_NTILE_FUNCTION, '2', '2', '0', '1', '4') \
    X(INVALID_ARGUMENT_FOR_NTH_VALUE_FUNCTION, '2', '2', '0', '1', '6') \
    X(INVALID_REGULAR_EXPRESSION, '2', '2', '0', '1', 'B') \
    X(INVALID_ARGUMENT_FOR_LOGARITHM, '2', '2', '0', '1', 'E') \
    X(INVALID_ARGUMENT_FOR_POWER_FUNCTION, '2', '2', '0', '1', 'F') \
    X(INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION, '2', '2', '0', '1', 'G') \
    X(INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, '2', '2', '0', '1', 'W') \
    X(INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE, '2', '2', '0', '1', 'X') \
    X(CHARACTER_NOT_IN_REPERTOIRE, '2', '2', '0', '2', '1') \
    X(INVALID_PARAMETER_VALUE, '2', '2', '0', '2', '3') \
    X(INVALID_ESCAPE_SEQUENCE, '2', '2', '0', '2', '5') \
    X(ARRAY_ELEMENT_ERROR, '2', '2', '0', '2', 'E') \
    X(INVALID_TEXT_REPRESENTATION, '2', '2', 'P', '0', '2') \
    X(INVALID_BINARY_REPRESENTATION, '2', '2', 'P', '0', '3') \
    X(BAD_COPY_FILE_FORMAT, '2', '2', 'P', '0', '4') \
    X(NOT_NULL_VIOLATION, '2', '3', '5', '0', '2') \
    X(FOREIGN_KEY_VIOLATION, '2', '3', '5', '0', '3') \
    X(UNIQUE_VIOLATION, '2', '3', '5', '0', '5') \
    X(CHECK_VIOLATION, '2', '3', '5', '1', '4') \
    X(ACTIVE_SQL_TRANSACTION, '2', '5', '0', '0', '1') \
    X(READ_ONLY_SQL_TRANSACTION, '2', '5', '0', '0', '6') \
    X(NO_ACTIVE_SQL_TRANSACTION, '2', '5', 'P', '0', '1') \
    X(IN_FAILED_SQL_TRANSACTION, '2', '5', 'P', '0', '2') \
    X(IDLE_IN_TRANSACTION_SESSION_TIMEOUT, '2', '5', 'P', '0', '3') \
    X(INVALID_SQL_STATEMENT_NAME, '2', '6', '0', '0', '0') \
    X(INVALID_AUTHORIZATION_SPECIFICATION, '2', '8', '0', '0', '0') \
    X(INVALID_PASSWORD, '2', '8', 'P', '0', '1') \
    X(DEPENDENT_OBJECTS_STILL_EXIST, '2', 'B', 'P', '0', '1') \
    X(INVALID_TRANSACTION_TERMINATION, '2', 'D', '0', '0', '0') \
    X(FUNCTION_EXECUTED_NO_RETURN_STATEMENT, '2', 'F', '0', '0', '5') \
    X(INVALID_CURSOR_NAME, '3', '4', '0', '0', '0') \
    X(INVALID_SAVEPOINT_SPECIFICATION, '3', 'B', '0', '0', '1') \
    X(INVALID_SCHEMA_NAME, '3', 'F', '0', '0', '0') \
    X(SERIALIZATION_FAILURE, '4', '0', '0', '0', '1') \
    X(INSUFFICIENT_PRIVILEGE, '4', '2', '5', '0', '1') \
    X(SYNTAX_ERROR, '4', '2', '6', '0', '1') \
    X(NAME_TOO_LONG, '4', '2', '6', '2', '2') \
    X(DUPLICATE_COLUMN, '4', '2', '7', '0', '1') \
    X(AMBIGUOUS_COLUMN, '4', '2', '7', '0', '2') \
    X(UNDEFINED_COLUMN, '4', '2', '7', '0', '3') \
    X(UNDEFINED_OBJECT, '4', '2', '7', '0', '4') \
    X(DUPLICATE_OBJECT, '4', '2', '7', '1', '0') \
    X(DUPLICATE_ALIAS, '4', '2', '7', '1', '2') \
    X(DUPLICATE_FUNCTION, '4', '2', '7', '2', '3') \
    X(AMBIGUOUS_FUNCTION, '4', '2', '7', '2', '5') \
    X(GROUPING_ERROR, '4', '2', '8', '0', '3') \
    X(DATATYPE_MISMATCH, '4', '2', '8', '0', '4') \
    X(WRONG_OBJECT_TYPE, '4', '2', '8', '0', '9') \
    X(INVALID_FOREIGN_KEY, '4', '2', '8', '3', '0') \
    X(CANNOT_COERCE, '4', '2', '8', '4', '6') \
    X(UNDEFINED_FUNCTION, '4', '2', '8', '8', '3') \
    X(GENERATED_ALWAYS, '4', '2', '8', 'C', '9') \
    X(RESERVED_NAME, '4', '2', '9', '3', '9') \
    X(UNDEFINED_TABLE, '4', '2', 'P', '0', '1') \
    X(UNDEFINED_PARAMETER, '4', '2', 'P', '0', '2') \
    X(DUPLICATE_CURSOR, '4', '2', 'P', '0', '3') \
    X(DUPLICATE_PREPARED_STATEMENT, '4', '2', 'P', '0', '5') \
    X(DUPLICATE_SCHEMA, '4', '2', 'P', '0', '6') \
    X(DUPLICATE_TABLE, '4', '2', 'P', '0', '7') \
    X(INVALID_COLUMN_REFERENCE, '4', '2', 'P', '1', '0') \
    X(INVALID_FUNCTION_DEFINITION, '4', '2', 'P', '1', '3') \
    X(INVALID_TABLE_DEFINITION, '4', '2', 'P', '1', '6') \
    X(INVALID_OBJECT_DEFINITION, '4', '2', 'P', '1', '7') \
    X(INDETERMINATE_DATATYPE, '4', '2', 'P', '1', '8') \
    X(INVALID_RECURSION, '4', '2', 'P', '1', '9') \
    X(WINDOWING_ERROR, '4', '2', 'P', '2', '0') \
    X(INSUFFICIENT_RESOURCES, '5', '3', '0', '0', '0') \
    X(DISK_FULL, '5', '3', '1', '0', '0') \
    X(OUT_OF_MEMORY, '5', '3', '2', '0', '0') \
    X(TOO_MANY_CONNECTIONS, '5', '3', '3', '0', '0') \
    X(CONFIGURATION_LIMIT_EXCEEDED, '5', '3', '4', '0', '0') \
    X(PROGRAM_LIMIT_EXCEEDED, '5', '4', '0', '0', '0') \
    X(STATEMENT_TOO_COMPLEX, '5', '4', '0', '0', '1') \
    X(TOO_MANY_COLUMNS, '5', '4', '0', '1', '1') \
    X(TOO_MANY_ARGUMENTS, '5', '4', '0', '2', '3') \
    X(OBJECT_NOT_IN_PREREQUISITE_STATE, '5', '5', '0', '0', '0') \
    X(OBJECT_IN_USE, '5', '5', '0', '0', '6') \
    X(CANT_CHANGE_RUNTIME_PARAM, '5', '5', 'P', '0', '2') \
    X(LOCK_NOT_AVAILABLE, '5', '5', 'P', '0', '3') \
    X(QUERY_CANCELED, '5', '7', '0', '1', '4') \
    X(ADMIN_SHUTDOWN, '5', '7', 'P', '0', '1') \
    X(SYSTEM_ERROR, '5', '8', '0', '0', '0') \
    X(IO_ERROR, '5', '8', '0', '3', '0') \
    X(UNDEFINED_FILE, '5', '8', 'P', '0', '1') \
    X(RAISE_EXCEPTION, 'P', '0', '0', '0', '1') \
    X(NO_DATA_FOUND, 'P', '0', '0', '0', '2') \
    X(TOO_MANY_ROWS, 'P', '0', '0', '0', '3') \
    X(DATA_CORRUPTED, 'X', 'X', '0', '0', '1')
// clang-format on

/* A state is its five characters, in six bits each, so RAISE can give one that has no name here. */
#define SQL_STATE_MEMBER(name, a, b, c, d, e)                                                                \
    STATE_##name = ((a) - '0') << 24 | ((b) - '0') << 18 | ((c) - '0') << 12 | ((d) - '0') << 6 | ((e) - '0'),
typedef enum SqlState { SQL_STATES(SQL_STATE_MEMBER) } SqlState;

typedef struct SqlStateCode {
    char text[6];
} SqlStateCode;

SqlStateCode sql_state_code(SqlState state);
/* From five characters, or from a name in any case. */
bool sql_state_read(const char *text, SqlState *state);
/* Whether a value was at fault, as in a division by zero or a broken constraint: the classes 20 to 2F. */
static inline bool sql_state_blames_data(SqlState state) { return state >> 24 == 2; }

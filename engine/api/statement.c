/* Prepared statements: parsing, binding, parameters and running. */
#include "engine/api/private.h"
#include "engine/api/scatter.h"
#include "engine/routine/routine.h"
#include "storage/base/clock.h"

#include <string.h>

static bool is_control(const AstStatement *ast) {
    return ast->kind >= AST_BEGIN && ast->kind <= AST_ROLLBACK;
}

bool statement_refuse(Session *session) {
    Error cause = session->error;
    session_enter(session);
    session->error = cause;
    atomic_store(&session->interrupt, INTERRUPT_NONE);
    return session_leave(session, false);
}

static ColonnadeStatement *statement_new(Session *session, SharedArena *syntax, const AstStatement *ast) {
    size_t count = ast ? (size_t)ast->parameter_count : 0;
    size_t size =
        sizeof(ColonnadeStatement) + count * (sizeof(BindVariable) + sizeof(Argument) + sizeof(Value));
    ColonnadeStatement *statement = memory_zeroed(&session->memory, size);
    if (!statement) {
        session_out_of_memory(session);
        return NULL;
    }
    statement->session = session;
    statement->ast = ast;
    statement->syntax = shared_arena_hold(syntax);
    statement->parameter_count = (int)count;
    statement->variables = (BindVariable *)(statement + 1);
    statement->arguments = (Argument *)(statement->variables + count);
    statement->values = (Value *)(statement->arguments + count);
    for (size_t i = 0; i < count; i++) statement->variables[i] = (BindVariable){NULL, {TYPE_TEXT}, true};
    arena_init(&statement->arena, &session->memory);
    Scope scope = {session->role, syntax, NULL, (int)count, statement->variables};
    if (ast)
        command_init(&statement->command, session, &(CommandSpec){FORM_STATEMENT, scope, ast->source, ast});

    statement->next = session->statements->first;
    if (statement->next) statement->next->link = &statement->next;
    statement->link = &session->statements->first;
    return session->statements->first = statement;
}

/* An object that the tree defines may outlive the session. */
static ColonnadeStatement *parse(Session *session, const char *sql, int *offset) {
    SharedArena *syntax = shared_arena_new(session_lasting_memory(session), NULL);
    AstStatement *ast;
    ColonnadeStatement *statement = NULL;
    if (!syntax)
        session_out_of_memory(session);
    else if (parse_statement(&syntax->arena, sql, offset, &ast, &session->error))
        statement = statement_new(session, syntax, ast);
    shared_arena_release(syntax);
    return statement;
}

ColonnadeStatement *statement_parse(Session *session, const char *sql, int *offset) {
    ColonnadeStatement *statement = parse(session, sql, offset);
    if (!statement) statement_refuse(session);
    return statement;
}

void colonnade_statement_free(ColonnadeStatement *statement) {
    if (!statement) return;
    Session *session = statement->session;
    *statement->link = statement->next;
    if (statement->next) statement->next->link = statement->link;
    if (statement->ast) command_fini(&statement->command);
    for (int i = 0; i < statement->parameter_count; i++)
        memory_free(&session->memory, statement->arguments[i].text);
    arena_fini(&statement->arena);
    shared_arena_release(statement->syntax);
    memory_free(&session->memory, statement);
}

/* Parameters keep the types that they were first given, as in PostgreSQL. */
static bool bind(ColonnadeStatement *statement) {
    Session *session = statement->session;
    Command *command = &statement->command;
    if (command->spec.scope.role != session->role) {
        command_unbind(command);
        command->spec.scope.role = session->role;
    }
    if (command->catalog_version == session->catalog_version) return true;
    if (!command_bind(session, command)) return false;
    const Bound *bound =
        command->action == ACTION_UTILITY && command->inner ? command->inner->bound : command->bound;
    for (int i = 0; bound && i < statement->parameter_count; i++)
        statement->variables[i] = (BindVariable){NULL, bound->parameters.items[i].type};
    return true;
}

bool statement_describe(ColonnadeStatement *statement) {
    if (!statement->ast || is_control(statement->ast)) return true;
    return session_leave(statement->session, session_enter(statement->session) && bind(statement));
}

static void warm(Session *session, Command *command) {
    PlanQueue *queue = plan_queue_open(session->workspace, session->snapshot, session->settings.expected_rows,
                                       &session->interrupt);
    if (!queue) return;
    routines_start_warming(session);
    command_warm(session, command, queue);
    plan_queue_close(queue);
}

/* A result lives in its statement's binding and plan, so those must stay while it has rows. */
void colonnade_warm(ColonnadeStatement *statement) {
    Session *session = statement->session;
    if (!statement->ast || is_control(statement->ast) || statement->result.rows ||
        session->transaction == COLONNADE_FAILED_TRANSACTION)
        return;
    bool ok = session_enter(session);
    if (ok && bind(statement)) warm(session, &statement->command);
    session_leave(session, ok);
}

Type statement_parameter_type(const ColonnadeStatement *statement, int parameter) {
    return statement->variables[parameter].type;
}

bool statement_gives_rows(const ColonnadeStatement *statement) {
    return statement->ast && (statement->ast->kind == AST_QUERY || statement->command.shape.count > 0);
}

ColonnadeStatement *colonnade_prepare(Session *session, const char *sql) {
    int offset = 0;
    ColonnadeStatement *statement = statement_parse(session, sql, &offset);
    bool ok = statement;
    const char *rest = sql + offset + strspn(sql + offset, "; \t\r\n");
    if (ok && !colonnade_is_blank(rest)) {
        error_set(&session->error, STATE_SYNTAX_ERROR,
                  "cannot insert multiple commands into a prepared statement");
        error_locate(&session->error, sql, (int)(rest - sql));
        ok = statement_refuse(session);
    }
    if (ok && statement_describe(statement)) return statement;
    colonnade_statement_free(statement);
    return NULL;
}

/* Parameters */

int colonnade_parameter_count(const ColonnadeStatement *statement) { return statement->parameter_count; }

static bool give(ColonnadeStatement *statement, int number, Argument argument) {
    Session *session = statement->session;
    if (number < 1 || number > statement->parameter_count) {
        memory_free(&session->memory, argument.text);
        report_clear(session);
        error_set(&session->error, STATE_UNDEFINED_PARAMETER, "there is no parameter $%d", number);
        return report_failure(session);
    }
    Argument *slot = &statement->arguments[number - 1];
    if (slot->text) memory_free(&session->memory, slot->text);
    *slot = argument;
    return true;
}

static bool give_bytes(ColonnadeStatement *statement, int number, TypeKind kind, const void *bytes,
                       size_t length) {
    Session *session = statement->session;
    if (!bytes) return colonnade_bind_null(statement, number);
    Text *text =
        length < INT32_MAX / 2 ? memory_zeroed(&session->memory, sizeof *text + length + TEXT_TAIL) : NULL;
    if (!text) {
        report_clear(session);
        session_out_of_memory(session);
        return report_failure(session);
    }
    text->length = (int32_t)length;
    memcpy(text->bytes, bytes, length);
    return give(statement, number, (Argument){true, {kind}, {.text = text}, text});
}

bool colonnade_bind_null(ColonnadeStatement *statement, int number) {
    return give(statement, number, (Argument){true, {TYPE_TEXT}, {.is_null = true}});
}

bool colonnade_bind_integer(ColonnadeStatement *statement, int number, int64_t value) {
    return give(statement, number, (Argument){true, {TYPE_BIGINT}, {.integer = value}});
}

bool colonnade_bind_double(ColonnadeStatement *statement, int number, double value) {
    return give(statement, number, (Argument){true, {TYPE_DOUBLE}, {.real = value}});
}

bool colonnade_bind_text(ColonnadeStatement *statement, int number, const char *text) {
    return give_bytes(statement, number, TYPE_TEXT, text, text ? strlen(text) : 0);
}

bool colonnade_bind_bytes(ColonnadeStatement *statement, int number, const void *bytes, size_t length) {
    return give_bytes(statement, number, TYPE_BYTEA, length ? bytes : "", length);
}

static bool convert_arguments(ColonnadeStatement *statement) {
    Session *session = statement->session;
    for (int i = 0; i < statement->parameter_count; i++) {
        const Argument *argument = &statement->arguments[i];
        if (!argument->is_bound)
            return error_set(&session->error, STATE_UNDEFINED_PARAMETER, "there is no value for $%d", i + 1);
        statement->values[i] = argument->value;
        if (!value_import(&statement->values[i], argument->type, statement->variables[i].type,
                          &statement->arena, &session->error))
            return report_context(session, "parameter $%d", i + 1);
    }
    return true;
}

/* Running */

/* The rows of the result have gone to the sink. */
static void time_stage(void *user, const PlanLine *stage) {
    const ColonnadeStatement *statement = user;
    int64_t rows = stage->rows < 0 ? statement->command.sink->taken : stage->rows;
    timings_add(statement->session, NULL, stage->text, rows, stage->nanoseconds);
}

/* The routine that a statement calls, the schedule that it runs, or the first view that it reads. */
static const char *subject_of(const Command *command) {
    if (command->action == ACTION_CALL) return object_of(command->bound->routine)->named.name;
    if (command->action == ACTION_SCHEDULE) return command->spec.statement->path.name;
    for (int i = 0; i < command->dependencies.count; i++)
        if (command->dependencies.items[i]->kind == OBJECT_VIEW)
            return command->dependencies.items[i]->named.name;
    return NULL;
}

static bool run_timed(ColonnadeStatement *statement, Outcome *outcome) {
    Session *session = statement->session;
    Command *command = &statement->command;
    int64_t began = clock_nanoseconds();
    bool ok = command_run(session, command, statement->values, outcome);
    int64_t elapsed = clock_nanoseconds() - began;
    if (ok && command->sink) prepared_query_list_stages(command->prepared, time_stage, statement);
    timings_publish(session, ok ? subject_of(command) : NULL, elapsed);
    return ok;
}

static bool execute(ColonnadeStatement *statement) {
    Session *session = statement->session;
    Command *command = &statement->command;
    ColonnadeResult *result = &statement->result;
    Outcome outcome;
    if (!bind(statement) || !convert_arguments(statement)) return false;
    if (!(session->is_timed ? run_timed(statement, &outcome)
                            : command_run(session, command, statement->values, &outcome)))
        return false;
    result->count = outcome.count;
    if (!statement_gives_rows(statement)) return true;
    result->shape = command->shape;
    result->rows = rows_keep_texts(&statement->arena, outcome.rows, command->shape);
    return result->rows || session_out_of_memory(session);
}

static void clear_result(ColonnadeStatement *statement) {
    arena_reset(&statement->arena);
    statement->result =
        (ColonnadeResult){statement->ast, .arena = &statement->arena, .tag_buffer = statement->tag_buffer};
}

const ColonnadeResult *colonnade_run(ColonnadeStatement *statement) {
    Session *session = statement->session;
    ColonnadeResult *result = &statement->result;
    clear_result(statement);
    if (!statement->ast) return result;
    if (is_control(statement->ast))
        return (result->control_tag = session_control(session, statement->ast)) ? result : NULL;
    if (statement->ast->kind == AST_LOAD)
        return colonnade_load(session, statement->ast->file) ? result : NULL;
    return session_leave(session, session_enter(session) && execute(statement)) ? result : NULL;
}

typedef struct Stream {
    ResultSink sink; /* first, so that it leads back to the stream */
    ColonnadeStatement *statement;
    void (*take)(void *user, const ColonnadeResult *batch, int64_t first);
    void *user;
} Stream;

static bool take_batch(ResultSink *sink, const Rows *rows) {
    const Stream *stream = (const Stream *)sink;
    ColonnadeResult batch = stream->statement->result;
    Arena texts;
    arena_init(&texts, batch.arena->memory);
    batch.arena = &texts;
    batch.shape = stream->statement->command.shape;
    batch.rows = rows;
    batch.count = rows->count;
    stream->take(stream->user, &batch, sink->taken);
    arena_fini(&texts);
    return true;
}

static bool bind_query(ColonnadeStatement *statement) {
    return bind(statement) &&
           (statement->command.action == ACTION_READ ||
            error_set(&statement->session->error, STATE_WRONG_OBJECT_TYPE, "only a query can be streamed"));
}

static bool execute_into(ColonnadeStatement *statement, ResultSink *sink) {
    statement->command.sink = sink;
    bool succeeded = execute(statement);
    statement->command.sink = NULL;
    return succeeded;
}

bool colonnade_stream(ColonnadeStatement *statement,
                      void (*take)(void *user, const ColonnadeResult *batch, int64_t first), void *user) {
    Session *session = statement->session;
    clear_result(statement);
    Stream stream = {{take_batch, .takes_views = true}, statement, take, user};
    return !statement->ast || session_leave(session, session_enter(session) && bind_query(statement) &&
                                                         execute_into(statement, &stream.sink));
}

static bool suits_array(ColonnadeStatement *statement, Scatter *scatter) {
    const ColonnadeArray *array = &scatter->array;
    Error *error = &statement->session->error;
    if (array->width < 1 || array->height < 1 || array->cell_size < 1 || array->cell_size > 4 ||
        array->pitch < (size_t)array->width * (size_t)array->cell_size)
        return error_set(error, STATE_INVALID_PARAMETER_VALUE,
                         "an array needs cells of 1 to 4 bytes, and a pitch with room for a line of them");
    Shape shape = statement->command.shape;
    for (int i = 0; i < 3; i++) {
        TypeKind kind = i < shape.count ? shape.types[i].kind : TYPE_TEXT;
        if (kind != TYPE_SMALLINT && kind != TYPE_INTEGER && kind != TYPE_BIGINT)
            return error_set(error, STATE_DATATYPE_MISMATCH,
                             "an array needs three integer columns: x, y and a value");
        scatter->types[i] = type_physical(shape.types[i]);
    }
    return true;
}

int64_t colonnade_scatter(ColonnadeStatement *statement, const ColonnadeArray *array) {
    Session *session = statement->session;
    clear_result(statement);
    if (!statement->ast) return 0;
    Scatter scatter = {*array, .memory = &session->memory};
    bool succeeded = session_enter(session) && bind_query(statement) && suits_array(statement, &scatter) &&
                     execute_into(statement, scatter_open(&scatter, session->workspace));
    scatter_close(&scatter);
    return session_leave(session, succeeded) ? scatter.lanes[0].sink.taken : -1;
}

bool statement_check_syntax(Session *session, const char *sql, int offset) {
    for (bool is_over = false; !is_over;) {
        ColonnadeStatement *statement = statement_parse(session, sql, &offset);
        if (!statement) return false;
        is_over = !statement->ast;
        colonnade_statement_free(statement);
    }
    return true;
}

bool statement_run_nested(Session *session, const char *sql) {
    for (int offset = 0;;) {
        ColonnadeStatement *statement = parse(session, sql, &offset);
        bool is_last = statement && !statement->ast, ok = statement && (is_last || execute(statement));
        colonnade_statement_free(statement);
        if (!ok || is_last) return ok;
    }
}

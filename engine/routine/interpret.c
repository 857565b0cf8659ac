/* Runs the steps of a routine. */
#include "engine/routine/private.h"
#include "query/functions/function.h"
#include "storage/base/utf8.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef enum Flow { FLOW_NEXT, FLOW_EXIT, FLOW_CONTINUE, FLOW_RETURN, FLOW_ERROR } Flow;

/* One call. The result has the slot after the last variable's. */
typedef struct Call {
    Session *session;
    const Routine *routine;
    Value *values;
    Text **texts; /* that the variables own */
    int64_t row_count;
} Call;

static Flow run_steps(Call *call, Steps steps);

static Flow fail(const Call *call, const Step *step) {
    routine_blame(call->session, call->routine, step->position);
    return FLOW_ERROR;
}

/* The old text is passed back to be freed, since the next column of the same row may still point at it. */
static bool store(Call *call, const Target *target, Value value, Text **old) {
    Session *session = call->session;
    if (value.is_null && target->is_not_null)
        return error_set(&session->error, STATE_NULL_VALUE_NOT_ALLOWED,
                         "null value cannot be assigned to variable \"%s\"", target->name);
    if (value.is_null) value.integer = 0;
    if (type_physical(target->type) == PHYSICAL_TEXT && value.text) {
        Arena scratch;
        arena_init(&scratch, &session->memory);
        bool fits = value_fit(&value, target->type, target->modifier, false, &scratch, &session->error);
        Text *copy = fits ? memory_alloc(&session->memory, text_size(value.text)) : NULL;
        if (copy) memcpy(copy, value.text, text_size(value.text));
        arena_fini(&scratch);
        if (!copy) return fits && session_out_of_memory(session);
        value.text = copy;
        *old = call->texts[target->slot];
        call->texts[target->slot] = copy;
    }
    call->values[target->slot] = value;
    return true;
}

static char *take_room(char **room, size_t size) {
    char *start = *room;
    *room += (size + 7) & ~(size_t)7;
    return start;
}

/* A record is one block, with its names and texts. Past the last row, its fields are NULL. */
static bool store_record(Call *call, const Target *target, Shape shape, const Rows *rows, int32_t row) {
    Value values[shape.count + 1];
    size_t count = (size_t)shape.count, size = sizeof(BindRecord), text_sizes[shape.count + 1];
    for (int i = 0; i < shape.count; i++) {
        PhysicalType physical = type_physical(shape.types[i]);
        bool has_row = rows && row < rows->count;
        values[i] = has_row ? vector_get(rows->columns[i], physical, row) : (Value){.is_null = true};
        if (values[i].is_null) values[i].integer = 0;
        bool has_text = physical == PHYSICAL_TEXT && values[i].text;
        text_sizes[i] = has_text ? text_size(values[i].text) : 0;
        size += sizeof(char *) + sizeof(Type) + sizeof(Value) + strlen(shape.names[i]) + text_sizes[i] + 24;
    }
    char *room = memory_zeroed(&call->session->memory, size);
    if (!room) return session_out_of_memory(call->session);
    BindRecord *record = (void *)take_room(&room, sizeof *record);
    record->count = shape.count;
    record->names = (void *)take_room(&room, count * sizeof(char *));
    record->types = (void *)take_room(&room, count * sizeof(Type));
    record->values = (void *)take_room(&room, count * sizeof(Value));
    for (int i = 0; i < shape.count; i++) {
        size_t length = strlen(shape.names[i]) + 1;
        record->names[i] = memcpy(take_room(&room, length), shape.names[i], length);
        record->types[i] = shape.types[i];
        record->values[i] = values[i];
        if (text_sizes[i])
            record->values[i].text =
                memcpy(take_room(&room, text_sizes[i] + TEXT_TAIL), values[i].text, text_sizes[i]);
    }
    memory_free(&call->session->memory, call->texts[target->slot]);
    call->values[target->slot] = (Value){.text = call->texts[target->slot] = (void *)record};
    return true;
}

/* Gives each target its column of a row, or NULL. `shape` and `scratch` are needed only with rows. */
static bool assign_row(Call *call, const Target *targets, int count, const Rows *rows, int32_t row,
                       const Shape *shape, Arena *scratch) {
    if (targets->is_record) return store_record(call, targets, *shape, rows, row);
    Text *old[count];
    bool ok = true;
    for (int i = 0; i < count; i++) {
        Value value = {.is_null = true};
        old[i] = NULL;
        if (ok && rows && row < rows->count && i < shape->count) {
            Type type = shape->types[i];
            value = vector_get(rows->columns[i], type_physical(type), row);
            ok = value_convert(&value, type, targets[i].type, scratch, &call->session->error);
        }
        ok = ok && store(call, &targets[i], value, &old[i]);
    }
    for (int i = 0; i < count; i++)
        if (old[i]) memory_free(&call->session->memory, old[i]);
    return ok;
}

static bool assign(Call *call, const Target *targets, int count, const Rows *rows, Command *command) {
    return assign_row(call, targets, count, rows, 0, command ? &command->shape : NULL,
                      command ? &command->scratch : NULL);
}

static bool evaluate(Call *call, const Step *step, const Target *target) {
    Outcome outcome = {0};
    return (!step->command || command_run(call->session, step->command, call->values, &outcome)) &&
           assign(call, target, 1, outcome.rows, step->command);
}

static bool run_sql(Call *call, const Step *step) {
    Outcome outcome = {0};
    if (!command_is_idle(call->session, step->command) &&
        !command_run(call->session, step->command, call->values, &outcome))
        return false;
    if (step->sets_found) {
        call->row_count = outcome.count;
        call->values[call->routine->found_slot] = (Value){.integer = outcome.count > 0};
    }
    if (!step->targets.count) return true;
    if (step->is_strict && !outcome.count)
        return error_set(&call->session->error, STATE_NO_DATA_FOUND, "query returned no rows");
    if ((step->is_strict || step->command->writes) && outcome.count > 1)
        return error_set(&call->session->error, STATE_TOO_MANY_ROWS, "query returned more than one row");
    return assign(call, step->targets.items, step->targets.count, outcome.rows, step->command);
}

/* A step without a condition passes. */
static bool test(Call *call, const Step *step, bool *passes) {
    *passes = !step->command;
    return !step->command || command_is_idle(call->session, step->command) ||
           command_test(call->session, step->command, call->values, passes);
}

static Flow run_if(Call *call, const Step *step) {
    for (int i = 0; i < step->body.count; i++) {
        const Step *branch = &step->body.items[i];
        bool passes;
        if (!test(call, branch, &passes)) return fail(call, branch);
        if (passes) return run_steps(call, branch->body);
    }
    return FLOW_NEXT;
}

static Flow run_loop(Call *call, const Step *step) {
    for (bool passes;;) {
        if (!session_may_go_on(call->session) || !test(call, step, &passes)) return fail(call, step);
        Flow flow = passes ? run_steps(call, step->body) : FLOW_EXIT;
        if (flow == FLOW_EXIT) return FLOW_NEXT;
        if (flow >= FLOW_RETURN) return flow;
    }
}

static bool find_range(Call *call, const Step *step, int64_t *range) {
    Session *session = call->session;
    Command *command = step->command;
    Outcome outcome;
    if (command && !command_run(session, command, call->values, &outcome)) return false;
    for (int i = 0; command && i < command->shape.count; i++) {
        Value value = vector_get(outcome.rows->columns[i], PHYSICAL_I32, 0);
        if (value.is_null)
            return error_set(&session->error, STATE_NULL_VALUE_NOT_ALLOWED,
                             "the bounds of a FOR loop cannot be null");
        range[i] = value.integer;
    }
    return range[2] > 0 || error_set(&session->error, STATE_INVALID_PARAMETER_VALUE,
                                     "BY value of FOR loop must be greater than zero");
}

static Flow run_for(Call *call, const Step *step) {
    int64_t range[] = {step->range[0], step->range[1], step->range[2]};
    if (!find_range(call, step, range)) return fail(call, step);
    int64_t sign = step->ast->is_reverse ? -1 : 1;
    for (int64_t i = range[0]; i * sign <= range[1] * sign; i += range[2] * sign) {
        if (!session_may_go_on(call->session)) return fail(call, step);
        call->values[step->targets.items[0].slot] = (Value){.integer = i};
        Flow flow = run_steps(call, step->body);
        if (flow == FLOW_EXIT) break;
        if (flow >= FLOW_RETURN) return flow;
    }
    call->values[call->routine->found_slot] = (Value){.integer = range[0] * sign <= range[1] * sign};
    return FLOW_NEXT;
}

/* The rows are copied, since the body may change their tables, or run and bind the same command again. */
static const Rows *keep_rows(Session *session, const Rows *rows, Shape *shape, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, shape->count + 1);
    Type *types = ARENA_ARRAY(arena, Type, shape->count + 1);
    bool ok = names && types;
    for (int i = 0; ok && i < shape->count; i++) {
        types[i] = shape->types[i];
        ok = (names[i] = arena_string(arena, shape->names[i]));
    }
    *shape = (Shape){shape->count, names, types};
    const Rows *copy = ok ? rows_copy(arena, rows, *shape) : NULL;
    if (!copy) session_out_of_memory(session);
    return copy;
}

static Flow run_for_rows(Call *call, const Step *step) {
    Outcome outcome;
    if (!command_run(call->session, step->command, call->values, &outcome)) return fail(call, step);
    Arena arena;
    arena_init(&arena, &call->session->memory);
    Shape shape = step->command->shape;
    const Rows *rows = keep_rows(call->session, outcome.rows, &shape, &arena);
    Flow flow = rows ? FLOW_NEXT : fail(call, step);
    /* Without rows, the targets become NULL. */
    for (int32_t row = 0; (flow == FLOW_NEXT || flow == FLOW_CONTINUE) && (!row || row < rows->count); row++)
        if (!session_may_go_on(call->session) ||
            !assign_row(call, step->targets.items, step->targets.count, rows, row, &shape, &arena))
            flow = fail(call, step);
        else if (rows->count)
            flow = run_steps(call, step->body);
    call->values[call->routine->found_slot] = (Value){.integer = rows && rows->count};
    arena_fini(&arena);
    return flow >= FLOW_RETURN ? flow : FLOW_NEXT;
}

/* RAISE */

static const char *column_text(Command *command, const Rows *rows, int column) {
    Type type = command->shape.types[column];
    Value value = vector_get(rows->columns[column], type_physical(type), 0);
    return value.is_null ? "<NULL>" : text_bytes(value_format(value, type, &command->scratch));
}

static bool run_raise(Call *call, const Step *step) {
    static const SqlState default_states[] = {STATE_RAISE_EXCEPTION, STATE_WARNING,
                                              STATE_SUCCESSFUL_COMPLETION};
    Session *session = call->session;
    const AstStep *ast = step->ast;
    Command *command = step->command;
    Outcome outcome = {0};
    if (command) arena_reset(&command->scratch);
    if (command && !command_run(session, command, call->values, &outcome)) return false;

    char message[ERROR_MESSAGE_SIZE + 1] = "";
    size_t length = 0;
    int next = 0;
    for (const char *at = ast->format ? ast->format : ""; *at; at++) {
        bool is_argument = at[0] == '%' && at[1] != '%';
        char letter[] = {*at, '\0'};
        at += at[0] == '%' && !is_argument;
        snprintf(message + length, sizeof message - length, "%s",
                 is_argument ? column_text(command, outcome.rows, next++) : letter);
        length += strlen(message + length);
    }
    const char *hint = ast->hint ? column_text(command, outcome.rows, next++) : "";
    const char *detail = ast->detail ? column_text(command, outcome.rows, next++) : "";
    const char *code = ast->code ? column_text(command, outcome.rows, next) : NULL;
    SqlState state = default_states[ast->severity];
    if (code && !sql_state_read(code, &state))
        return error_set(&session->error, STATE_UNDEFINED_OBJECT, "unrecognized exception condition \"%s\"",
                         code);
    error_set(&session->error, state, "%s", message);
    error_hint(&session->error, "%s%s%s", detail, *detail && *hint ? " " : "", hint);
    if (ast->severity == AST_RAISE_EXCEPTION) return false;
    report_notice(session, ast->severity == AST_RAISE_WARNING ? "warning" : "notice", &session->error);
    return true;
}

static bool set_row_count(Call *call, const Target *target) {
    Value value = {.integer = call->row_count};
    Text *old = NULL;
    if (type_physical(target->type) == PHYSICAL_TEXT)
        return error_set(&call->session->error, STATE_DATATYPE_MISMATCH,
                         "ROW_COUNT needs a variable that holds numbers");
    return value_convert(&value, (Type){TYPE_BIGINT}, target->type, NULL, &call->session->error) &&
           store(call, target, value, &old);
}

static Flow run_return(Call *call, const Step *step) {
    const Routine *routine = call->routine;
    if (!step->command) return FLOW_RETURN;
    Target result = {routine->slot_count, routine->object->routine.results[0].type};
    return evaluate(call, step, &result) ? FLOW_RETURN : fail(call, step);
}

static Flow run_step(Call *call, const Step *step) {
    bool ok, passes;
    switch (step->kind) {
    case STEP_SQL: ok = run_sql(call, step); break;
    case STEP_ASSIGN: ok = evaluate(call, step, step->targets.items); break;
    case STEP_IF: return run_if(call, step);
    case STEP_LOOP: return run_loop(call, step);
    case STEP_FOR: return run_for(call, step);
    case STEP_FOR_ROWS: return run_for_rows(call, step);
    case STEP_RETURN: return run_return(call, step);
    case STEP_RAISE: ok = run_raise(call, step); break;
    case STEP_ROW_COUNT: ok = set_row_count(call, step->targets.items); break;
    default:
        ok = test(call, step, &passes);
        if (ok && passes) return step->kind == STEP_EXIT ? FLOW_EXIT : FLOW_CONTINUE;
    }
    return ok ? FLOW_NEXT : fail(call, step);
}

static Flow run_steps(Call *call, Steps steps) {
    Flow flow = FLOW_NEXT;
    for (int i = 0; flow == FLOW_NEXT && i < steps.count; i++) flow = run_step(call, &steps.items[i]);
    return flow;
}

/* Calls */

static bool run_body(Call *call, const Rows *arguments) {
    const Routine *routine = call->routine;
    const CatalogRoutine *signature = routine->object ? &routine->object->routine : NULL;
    for (int i = 0; signature && i < signature->argument_count; i++) {
        Target target = {i, signature->arguments[i].type};
        Value value = vector_get(arguments->columns[i], type_physical(target.type), 0);
        Text *old;
        if (value.is_null && signature->is_strict) return true;
        if (!store(call, &target, value, &old)) return false;
    }
    Flow flow = run_steps(call, routine->steps);
    if (flow != FLOW_NEXT || !routine->has_result) return flow != FLOW_ERROR;
    error_set(&call->session->error, STATE_FUNCTION_EXECUTED_NO_RETURN_STATEMENT,
              "control reached end of function without RETURN");
    return routine_blame(call->session, routine, -1);
}

static bool give_result(const Call *call, Arena *arena, Outcome *outcome) {
    const Type *type = &call->routine->object->routine.results[0].type;
    Value value = call->values[call->routine->slot_count];
    arena_reset(arena);
    Rows *rows = rows_new(arena, type, 1, 1);
    if (rows) vector_set(rows->columns[0], type_physical(*type), 0, value);
    *outcome = (Outcome){rows ? rows_keep_texts(arena, rows, (Shape){1, NULL, type}) : NULL, 1};
    return outcome->rows || session_out_of_memory(call->session);
}

/* A routine that writes takes the writer on entry, so that what it reads stays true until it has written. One
 * whose role may not write waits for that error instead, and holds nobody up meanwhile. */
static bool start_writing(Session *session, const Routine *routine) {
    bool may_write =
        rights_is_superuser(session->catalog, routine->role) || command_bind(session, routine->first_write);
    return !may_write || session_start_writing(session);
}

bool routine_call(Session *session, Routine *routine, const Rows *arguments, Arena *arena, Outcome *outcome) {
    if ((routine->first_write && !session->is_writing && !start_writing(session, routine)) ||
        !session_descend(session))
        return false;
    int count = routine->slot_count + 1;
    Value values[count];
    Text *texts[count];
    for (int i = 0; routine->has_texts && i < count; i++) texts[i] = NULL;
    values[routine->found_slot] = (Value){0};
    values[routine->slot_count] = (Value){.is_null = routine->has_result};

    Call call = {session, routine, values, texts};
    bool ok = run_body(&call, arguments);
    if (ok && routine->object && routine->object->routine.result_count)
        ok = give_result(&call, arena, outcome);
    for (int i = 0; routine->has_texts && i < count; i++) memory_free(&session->memory, texts[i]);
    session_ascend(session);
    return ok;
}

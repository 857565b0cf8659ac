/* Compiles the bodies of routines into steps. */
#include "engine/routine/private.h"

#include <string.h>

typedef struct Compiler {
    Attempt attempt;
    Session *session;
    Routine *routine;
    const AstRoutine *declaration;
    const Type *result; /* NULL if RETURN takes no value */
    int variable_count;
    Target variables[MAX_VARIABLES];
    const BindVariable *visible; /* the same for the binder, or NULL if they have changed since */
} Compiler;

static const Type integer_type = {TYPE_INTEGER};

_Noreturn static void fail_at(Compiler *compiler, int position) {
    error_point(&compiler->session->error, compiler->routine->source, position);
    attempt_stop(&compiler->attempt);
}

static Target declare(Compiler *compiler, AstName name, Type type, bool is_not_null) {
    Routine *routine = compiler->routine;
    if (compiler->variable_count == MAX_VARIABLES) {
        error_set(&compiler->session->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                  "a routine may have at most %d variables", MAX_VARIABLES);
        fail_at(compiler, name.position);
    }
    int slot = compiler->variable_count++;
    if (slot == routine->slot_count) routine->slot_count++;
    routine->has_texts |= type_physical(type) == PHYSICAL_TEXT;
    compiler->visible = NULL;
    return compiler->variables[slot] = (Target){slot, type, is_not_null, name.text};
}

static Target find_variable(Compiler *compiler, AstName name) {
    for (int i = compiler->variable_count - 1; i >= 0; i--)
        if (compiler->variables[i].name && strcmp(compiler->variables[i].name, name.text) == 0)
            return compiler->variables[i];
    error_set(&compiler->session->error, STATE_SYNTAX_ERROR, "\"%s\" is not a known variable", name.text);
    fail_at(compiler, name.position);
}

static Command *new_command(Compiler *compiler, CommandSpec spec) {
    Routine *routine = compiler->routine;
    if (!compiler->visible) {
        BindVariable *visible = NEW_ARRAY(&compiler->attempt, BindVariable, compiler->variable_count);
        for (int i = 0; i < compiler->variable_count; i++)
            visible[i] = (BindVariable){compiler->variables[i].name, compiler->variables[i].type,
                                        .is_record = compiler->variables[i].is_record};
        compiler->visible = visible;
    }
    spec.source = routine->source;
    spec.scope = (Scope){routine->role,
                         routine->shared,
                         routine->object ? routine->object->named.name : NULL,
                         compiler->variable_count,
                         compiler->visible,
                         routine->object};
    Command *command = NEW(&compiler->attempt, Command);
    command_init(command, compiler->session, &spec);
    APPEND(&compiler->attempt, routine->commands, command);
    if (command->writes && !routine->first_write) routine->first_write = command;
    return command;
}

static Command *new_condition(Compiler *compiler, AstExpr *const *expr) {
    return *expr ? new_command(compiler, (CommandSpec){FORM_CONDITION, .exprs = expr}) : NULL;
}

static Command *new_value(Compiler *compiler, AstExpr *const *expr, const Type *type) {
    return *expr ? new_command(compiler, (CommandSpec){FORM_VALUES, .exprs = expr, .types = type, .count = 1})
                 : NULL;
}

static Command *new_statement(Compiler *compiler, const AstStatement *statement, const Type *types,
                              int count) {
    if (statement->kind >= AST_BEGIN && statement->kind <= AST_ROLLBACK) {
        error_set(&compiler->session->error, STATE_INVALID_TRANSACTION_TERMINATION,
                  "a routine cannot begin or end a transaction");
        fail_at(compiler, statement->position);
    }
    if (statement->kind == AST_EXPLAIN || statement->kind == AST_COPY) {
        error_set(&compiler->session->error, STATE_FEATURE_NOT_SUPPORTED,
                  "a routine cannot use EXPLAIN or COPY");
        fail_at(compiler, statement->position);
    }
    compiler->routine->defines |= statement->kind >= AST_CREATE_SCHEMA && statement->kind <= AST_DROP;
    return new_command(compiler,
                       (CommandSpec){FORM_STATEMENT, .statement = statement, .types = types, .count = count});
}

static bool gives_rows(const AstStatement *statement) {
    return statement->kind == AST_QUERY ||
           (statement->kind <= AST_DELETE && statement->write.returning.count);
}

/* plpgsql */

static void compile_steps(Compiler *compiler, AstStepList list, Steps *steps);

static bool names_record(const AstColumn *variable) {
    const AstType *type = &variable->type;
    return type->kind == AST_TYPE_NAMED && !type->path.schema && strcmp(type->path.name, "record") == 0 &&
           !variable->default_value.expr;
}

/* Only a whole row can go into a record. */
static Target find_scalar(Compiler *compiler, AstName name) {
    Target target = find_variable(compiler, name);
    if (!target.is_record) return target;
    error_set(&compiler->session->error, STATE_FEATURE_NOT_SUPPORTED,
              "record \"%s\" can only be the one target of INTO or FOR", name.text);
    fail_at(compiler, name.position);
}

static void compile_block(Compiler *compiler, const AstStep *block, Steps *steps) {
    int outer_count = compiler->variable_count;
    Session *session = compiler->session;
    for (int i = 0; i < block->variables.count; i++) {
        const AstColumn *variable = &block->variables.items[i];
        CatalogReader reader;
        BindRequest request = bind_request(session, &reader, compiler->attempt.arena, compiler->routine->role,
                                           compiler->routine->source);
        request.path = scope_path(session, (Scope){.within = compiler->routine->object});
        Type *type = NEW(&compiler->attempt, Type);
        bool is_record = names_record(variable);
        if (is_record)
            *type = (Type){TYPE_BYTEA}; /* which a variable owns, as it does a record */
        else if (!bind_type(&request, &variable->type, type, &session->error))
            fail_at(compiler, -1);
        Step step = {STEP_ASSIGN, .command = new_value(compiler, &variable->default_value.expr, type),
                     .position = variable->name.position};
        int slot = declare(compiler, variable->name, *type, variable->is_not_null).slot;
        compiler->variables[slot].modifier = variable->type.modifier;
        APPEND(&compiler->attempt, step.targets, compiler->variables[slot]);
        compiler->variables[slot].is_record = is_record;
        APPEND(&compiler->attempt, *steps, step);
    }
    compile_steps(compiler, block->steps, steps);
    compiler->variable_count = outer_count;
    compiler->visible = NULL;
}

static void compile_sql(Compiler *compiler, const AstStep *ast, Step *step) {
    Type *types = ast->into.count ? NEW_ARRAY(&compiler->attempt, Type, ast->into.count) : NULL;
    for (int i = 0; i < ast->into.count; i++) {
        APPEND(&compiler->attempt, step->targets,
               (ast->into.count == 1 ? find_variable : find_scalar)(compiler, ast->into.items[i]));
        types[i] = step->targets.items[i].type;
    }
    if (ast->kind == AST_STEP_SQL && !types && gives_rows(ast->statement)) {
        error_set(&compiler->session->error, STATE_SYNTAX_ERROR, "query has no destination for result data");
        error_hint(&compiler->session->error, "Add INTO, or use PERFORM to discard the rows of a SELECT.");
        fail_at(compiler, ast->position);
    }
    if (types && !gives_rows(ast->statement)) {
        error_set(&compiler->session->error, STATE_SYNTAX_ERROR,
                  "INTO used with a command that cannot return data");
        fail_at(compiler, ast->position);
    }
    step->sets_found = ast->statement->kind <= AST_DELETE;
    step->is_strict = ast->is_strict;
    if (types && step->targets.items[0].is_record) types = NULL;
    step->command = new_statement(compiler, ast->statement, types, ast->into.count);
}

static void compile_for(Compiler *compiler, const AstStep *ast, Step *step) {
    static const Type types[] = {{TYPE_INTEGER}, {TYPE_INTEGER}, {TYPE_INTEGER}};
    AstExpr **exprs = NEW_ARRAY(&compiler->attempt, AstExpr *, 3);
    exprs[0] = ast->expr;
    exprs[1] = ast->stop;
    exprs[2] = ast->stride;
    int count = ast->stride ? 3 : 2;
    bool is_literal = true;
    step->range[2] = 1;
    for (int i = 0; i < count; i++) {
        is_literal &= exprs[i]->kind == AST_INTEGER && exprs[i]->integer == (int32_t)exprs[i]->integer;
        if (is_literal) step->range[i] = exprs[i]->integer;
    }
    if (!is_literal)
        step->command =
            new_command(compiler, (CommandSpec){FORM_VALUES, .exprs = exprs, .types = types, .count = count});
    APPEND(&compiler->attempt, step->targets, declare(compiler, ast->variable, integer_type, false));
    compile_steps(compiler, ast->steps, &step->body);
    compiler->variable_count--;
    compiler->visible = NULL;
}

static void compile_raise(Compiler *compiler, const AstStep *ast, Step *step) {
    LIST(AstExpr *) exprs = {0};
    AstExpr *options[] = {ast->hint, ast->detail, ast->code};
    for (int i = 0; i < ast->arguments.count; i++) APPEND(&compiler->attempt, exprs, ast->arguments.items[i]);
    for (int i = 0; i < 3; i++)
        if (options[i]) APPEND(&compiler->attempt, exprs, options[i]);
    if (exprs.count)
        step->command =
            new_command(compiler, (CommandSpec){FORM_VALUES, .exprs = exprs.items, .count = exprs.count});
}

static void compile_return(Compiler *compiler, const AstStep *ast, Step *step) {
    if (!ast->expr != !compiler->result) {
        error_set(&compiler->session->error, STATE_DATATYPE_MISMATCH,
                  ast->expr ? "RETURN cannot have a value in a routine that returns nothing"
                            : "RETURN needs a value in a function that returns one");
        fail_at(compiler, ast->position);
    }
    step->command = new_value(compiler, &ast->expr, compiler->result);
}

static Step compile_step(Compiler *compiler, const AstStep *ast) {
    Step step = {.position = ast->position, .ast = ast};
    switch (ast->kind) {
    case AST_STEP_ASSIGN:
    case AST_STEP_ROW_COUNT:
        step.kind = ast->kind == AST_STEP_ASSIGN ? STEP_ASSIGN : STEP_ROW_COUNT;
        APPEND(&compiler->attempt, step.targets, find_scalar(compiler, ast->variable));
        step.command = new_value(compiler, &ast->expr, &step.targets.items[0].type);
        break;
    case AST_STEP_IF:
        step.kind = STEP_IF;
        for (int i = 0; i < ast->branches.count; i++) {
            const AstBranch *branch = &ast->branches.items[i];
            Step arm = {.command = new_condition(compiler, &branch->condition),
                        .position = branch->condition ? branch->condition->position : ast->position};
            compile_steps(compiler, branch->steps, &arm.body);
            APPEND(&compiler->attempt, step.body, arm);
        }
        break;
    case AST_STEP_LOOP:
        step.kind = STEP_LOOP;
        step.command = new_condition(compiler, &ast->expr);
        compile_steps(compiler, ast->steps, &step.body);
        break;
    case AST_STEP_EXIT:
    case AST_STEP_CONTINUE:
        step.kind = ast->kind == AST_STEP_EXIT ? STEP_EXIT : STEP_CONTINUE;
        step.command = new_condition(compiler, &ast->expr);
        break;
    case AST_STEP_FOR:
        step.kind = STEP_FOR;
        compile_for(compiler, ast, &step);
        break;
    case AST_STEP_FOR_ROWS:
        step.kind = STEP_FOR_ROWS;
        compile_sql(compiler, ast, &step);
        compile_steps(compiler, ast->steps, &step.body);
        break;
    case AST_STEP_RETURN:
        step.kind = STEP_RETURN;
        compile_return(compiler, ast, &step);
        break;
    case AST_STEP_RAISE:
        step.kind = STEP_RAISE;
        compile_raise(compiler, ast, &step);
        break;
    default: step.kind = STEP_SQL; compile_sql(compiler, ast, &step);
    }
    return step;
}

static void compile_steps(Compiler *compiler, AstStepList list, Steps *steps) {
    for (int i = 0; i < list.count; i++) {
        if (list.items[i]->kind == AST_STEP_BLOCK)
            compile_block(compiler, list.items[i], steps);
        else
            APPEND(&compiler->attempt, *steps, compile_step(compiler, list.items[i]));
    }
}

/* LANGUAGE sql: statements in order, of which the last gives a function's result. */
static void compile_statements(Compiler *compiler) {
    Routine *routine = compiler->routine;
    Error *error = &compiler->session->error;
    LIST(AstStatement *) statements = {0};
    for (int offset = 0;;) {
        AstStatement *statement;
        if (!parse_statement(compiler->attempt.arena, routine->source.text, &offset, &statement, error))
            fail_at(compiler, -1);
        if (!statement) break;
        APPEND(&compiler->attempt, statements, statement);
    }
    if (compiler->result && (!statements.count || !gives_rows(statements.items[statements.count - 1]))) {
        error_set(error, STATE_INVALID_FUNCTION_DEFINITION,
                  "the function's last statement must be a query or have RETURNING");
        fail_at(compiler, -1);
    }
    for (int i = 0; i < statements.count; i++) {
        const Type *result = i == statements.count - 1 ? compiler->result : NULL;
        Command *command = new_statement(compiler, statements.items[i], result, result != NULL);
        APPEND(&compiler->attempt, routine->steps,
               (Step){result ? STEP_RETURN : STEP_SQL, .command = command,
                      .position = statements.items[i]->position});
    }
}

static void compile_body(Attempt *attempt) {
    Compiler *compiler = (Compiler *)attempt;
    const AstRoutine *declaration = compiler->declaration;
    Routine *routine = compiler->routine;
    routine->source = parse_source(attempt_string(&compiler->attempt, declaration->body.text));
    routine->is_sql = declaration->language != AST_LANGUAGE_PLPGSQL;
    if (routine->object) {
        const CatalogRoutine *signature = &routine->object->routine;
        for (int i = 0; i < signature->argument_count; i++)
            declare(compiler, (AstName){signature->arguments[i].name, -1}, signature->arguments[i].type,
                    false);
        routine->has_result = signature->result_count && declaration->result.kind != AST_TYPE_VOID;
        if (routine->has_result) compiler->result = &signature->results[0].type;
        routine->has_texts |= routine->has_result && type_physical(*compiler->result) == PHYSICAL_TEXT;
    }
    AstName found = {routine->is_sql ? NULL : "found", -1};
    routine->found_slot = declare(compiler, found, (Type){TYPE_BOOLEAN}, false).slot;
    if (routine->is_sql) {
        compile_statements(compiler);
        return;
    }
    const AstStep *block =
        parse_block(compiler->attempt.arena, routine->source.text, &compiler->session->error);
    if (!block) fail_at(compiler, -1);
    compile_block(compiler, block, &routine->steps);
}

bool routine_compile(Session *session, Routine *routine, const AstRoutine *declaration) {
    Compiler compiler = {{&routine->shared->arena, &session->error}, session, routine, declaration};
    return attempt_run(&compiler.attempt, compile_body);
}

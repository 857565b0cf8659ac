/* Builds the steps of plpgsql bodies. */
#include "grammar/build.h"

#include "grammar/lemon.h"

static void refuse_stray_into(Builder *b, int before) {
    if (b->into.variables.count && b->into.variables.items[0].position < before)
        build_fail(b, STATE_SYNTAX_ERROR, b->into.variables.items[0].position, "INTO is not allowed here");
}

void build_into(Builder *b, Token keyword, Into into) {
    if (b->goal != TK_GOAL_BLOCK)
        build_fail(b, STATE_SYNTAX_ERROR, keyword.start,
                   "SELECT INTO is only for plpgsql; use CREATE TABLE AS");
    refuse_stray_into(b, keyword.start);
    b->into = into;
}

AstStep *build_sql_step(Builder *b, int start, int end, AstStatement *statement) {
    refuse_stray_into(b, start);
    Into into = b->into;
    CLEAR(b->into);
    return STEP(AST_STEP_SQL, .statement = build_spanned(b, start, end, statement), .into = into.variables,
                .is_strict = into.is_strict);
}

AstName build_counter(Builder *b, AstNameList names) {
    if (names.count > 1)
        build_fail(b, STATE_SYNTAX_ERROR, names.items[1].position,
                   "integer FOR loop must have only one target variable");
    return names.items[0];
}

AstStep *build_perform(Builder *b, int start, AstQuery *query) {
    AstStatement *statement = build_located(b, start, STATEMENT(AST_QUERY, .query = query));
    memcpy((char *)statement->source.text, "SELECT ", strlen("PERFORM"));
    return STEP(AST_STEP_PERFORM, .statement = statement);
}

static AstSeverity find_severity(Builder *b, AstName severity) {
    if (!severity.text || strcmp(severity.text, "exception") == 0) return AST_RAISE_EXCEPTION;
    if (strcmp(severity.text, "warning") == 0) return AST_RAISE_WARNING;
    if (strcmp(severity.text, "notice") == 0 || strcmp(severity.text, "info") == 0) return AST_RAISE_NOTICE;
    build_fail(b, STATE_SYNTAX_ERROR, severity.position,
               "RAISE takes EXCEPTION, WARNING or NOTICE, not \"%s\"", severity.text);
}

AstStep *build_raise(Builder *b, AstName severity, Token format, AstExprList arguments) {
    const char *text = build_string(b, format).text;
    int wanted = 0;
    for (const char *at = text; (at = strchr(at, '%')); at++) {
        if (at[1] == '%')
            at++;
        else
            wanted++;
    }
    if (wanted != arguments.count)
        build_fail(b, STATE_SYNTAX_ERROR, format.start, "too %s parameters specified for RAISE",
                   wanted > arguments.count ? "few" : "many");
    return STEP(AST_STEP_RAISE, .severity = find_severity(b, severity), .format = text,
                .arguments = arguments);
}

void build_raise_option(Builder *b, AstStep *raise, AstName option, AstExpr *value) {
    if (strcmp(option.text, "hint") == 0)
        raise->hint = value;
    else if (strcmp(option.text, "detail") == 0)
        raise->detail = value;
    else if (strcmp(option.text, "errcode") == 0)
        raise->code = value;
    else
        build_fail(b, STATE_SYNTAX_ERROR, option.position, "unrecognized RAISE option \"%s\"", option.text);
}

AstStep *build_diagnostics(Builder *b, AstName variable, AstName item) {
    if (strcmp(item.text, "row_count") != 0)
        build_fail(b, STATE_SYNTAX_ERROR, item.position, "unrecognized GET DIAGNOSTICS item \"%s\"",
                   item.text);
    return STEP(AST_STEP_ROW_COUNT, .variable = variable);
}

AstStepList build_add_step(Builder *b, AstStepList steps, int position, AstStep *step) {
    if (!step) return steps;
    step->position = position;
    PUSH(steps, step);
    return steps;
}

static void check_outside_loops(Builder *b, AstStepList steps) {
    for (int i = 0; i < steps.count; i++) {
        const AstStep *step = steps.items[i];
        if (step->kind == AST_STEP_EXIT || step->kind == AST_STEP_CONTINUE)
            build_fail(b, STATE_SYNTAX_ERROR, step->position, "%s cannot be used outside a loop",
                       step->kind == AST_STEP_EXIT ? "EXIT" : "CONTINUE");
        if (step->kind == AST_STEP_BLOCK) check_outside_loops(b, step->steps);
        for (int j = 0; j < step->branches.count; j++) check_outside_loops(b, step->branches.items[j].steps);
    }
}

AstStep *build_outer_block(Builder *b, AstStep *block) {
    refuse_stray_into(b, b->previous.end);
    check_outside_loops(b, block->steps);
    block->position = b->start;
    return block;
}

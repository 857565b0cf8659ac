/* The parts of statements that take more than filling in a struct. */
#include "grammar/build.h"
#include "grammar/lemon.h"

static bool is(AstName name, const char *text) { return strcmp(name.text, text) == 0; }

AstStatement *build_spanned(Builder *b, int start, int end, AstStatement *statement) {
    statement->position = start;
    statement->source = build_span(b, start, end);
    statement->parameter_count = b->parameter_count;
    if (b->lock_end > start) statement->lock = b->lock;
    return statement;
}

AstStatement *build_located(Builder *b, int start, AstStatement *statement) {
    return build_spanned(b, start, b->previous.end, statement);
}

static AstNameList only_name(Builder *b, AstName name) {
    AstNameList list = {0};
    PUSH(list, name);
    return list;
}

AstAssignmentList build_assignments(Builder *b, AstAssignmentList list, AstNameList columns, AstExpr *value) {
    if (value->kind == AST_SUBQUERY || (columns.count == 1 && value->kind != AST_ROW)) {
        PUSH(list, (AstAssignment){columns, value});
        return list;
    }
    if (value->kind != AST_ROW || value->arguments.count != columns.count)
        build_fail(b, STATE_SYNTAX_ERROR, value->position,
                   "number of columns does not match number of values");
    for (int i = 0; i < columns.count; i++)
        PUSH(list, (AstAssignment){only_name(b, columns.items[i]), value->arguments.items[i]});
    return list;
}

AstTable *build_table_column(Builder *b, AstName name, AstType type) {
    AstTable *table = build_alloc(b, sizeof *table);
    PUSH(table->columns, (AstColumn){name, type, type.is_serial,
                                     type.is_serial ? AST_IDENTITY_BY_DEFAULT : AST_IDENTITY_NONE});
    return table;
}

void build_column_default(Builder *b, AstTable *table, const AstColumn *source) {
    AstColumn *column = table->columns.items;
    if (column->identity || column->default_value.expr || column->generated.expr)
        build_fail(b, STATE_SYNTAX_ERROR, column->name.position,
                   "multiple default values specified for column \"%s\"", column->name.text);
    column->identity = source->identity;
    column->default_value = source->default_value;
    column->generated = source->generated;
    if (source->identity) column->is_not_null = true;
}

void build_column_constraint(Builder *b, AstTable *table, AstName name, AstConstraint *constraint) {
    constraint->name = name;
    constraint->columns = only_name(b, table->columns.items[0].name);
    PUSH(table->constraints, *constraint);
}

AstTable *build_table_constraint(Builder *b, AstName name, AstConstraint *constraint) {
    AstTable *table = build_alloc(b, sizeof *table);
    constraint->name = name;
    PUSH(table->constraints, *constraint);
    return table;
}

void build_table_merge(Builder *b, AstTable *table, const AstTable *more) {
    for (int i = 0; i < more->columns.count; i++) PUSH(table->columns, more->columns.items[i]);
    for (int i = 0; i < more->constraints.count; i++) PUSH(table->constraints, more->constraints.items[i]);
}

void build_language(Builder *b, AstRoutine *routine, AstName language) {
    if (!is(language, "sql") && !is(language, "plpgsql"))
        build_fail(b, STATE_UNDEFINED_OBJECT, language.position,
                   "language \"%.40s\" does not exist; use sql or plpgsql", language.text);
    routine->language = is(language, "sql") ? AST_LANGUAGE_SQL : AST_LANGUAGE_PLPGSQL;
}

void build_body(Builder *b, AstRoutine *routine, AstSource body, bool is_expression) {
    if (routine->body.text)
        build_fail(b, STATE_INVALID_FUNCTION_DEFINITION, body.start, "duplicate function body specified");
    if (is_expression && routine->language != AST_LANGUAGE_SQL)
        build_fail(b, STATE_INVALID_FUNCTION_DEFINITION, body.start,
                   "RETURN as a body is only valid for language sql");
    if (is_expression) routine->language = AST_LANGUAGE_EXPRESSION;
    b->parameter_count = 0; /* a $n in the body is an argument */
    routine->body = body;
}

void build_check_routine(Builder *b, const AstRoutine *routine) {
    if (!routine->body.text)
        build_fail(b, STATE_INVALID_FUNCTION_DEFINITION, b->previous.end, "no function body specified");
}

void build_role_option(Builder *b, AstRole *role, const char *name, const char *value) {
    PUSH(role->options, (AstOption){{name, b->previous.start}, value});
}

void build_role_flag(Builder *b, AstRole *role, AstName flag) {
    bool is_off = strncmp(flag.text, "no", 2) == 0;
    AstName name = {flag.text + (is_off ? 2 : 0), flag.position};
    if (is(flag, "inherit") || is(flag, "encrypted")) return;
    if (!is(name, "login") && !is(name, "superuser"))
        build_fail(b, STATE_SYNTAX_ERROR, flag.position, "unrecognized role option \"%s\"", flag.text);
    build_role_option(b, role, name.text, is_off ? "false" : "true");
}

AstStatement *build_user(Builder *b, AstPath name) {
    AstStatement *statement = STATEMENT(AST_CREATE_ROLE, .path = name);
    build_role_option(b, &statement->role, "login", "true");
    return statement;
}

AstStatement *build_do(Builder *b, Token body) {
    return STATEMENT(AST_DO, .routine = {.language = AST_LANGUAGE_PLPGSQL, .body = build_string(b, body)});
}

void build_check_do_language(Builder *b, AstName language) {
    if (!is(language, "plpgsql"))
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, language.position, "DO runs only language plpgsql");
}

AstExplain build_explain(Builder *b, AstOptionList options) {
    AstExplain explain = {0};
    for (int i = 0; i < options.count; i++) {
        AstName name = options.items[i].name, value = {options.items[i].value};
        bool is_on = !is(value, "false") && !is(value, "off") && !is(value, "0");
        if (is(name, "analyze"))
            explain.is_analyze = is_on;
        else if (is(name, "code"))
            explain.shows_code = is_on;
        else if (!is(name, "verbose") && !is(name, "costs") && !is(name, "timing") &&
                 !(is(name, "format") && is(value, "text")))
            build_fail(b, STATE_SYNTAX_ERROR, name.position, "unrecognized EXPLAIN option \"%s\"", name.text);
    }
    return explain;
}

AstOption build_copy_flag(Builder *b, Token flag) {
    AstName name = build_name(b, flag);
    return is(name, "csv") || is(name, "binary") ? (AstOption){{"format", name.position}, name.text}
                                                 : (AstOption){name, "true"};
}

const char *build_copy_file(Builder *b, Token token, bool is_from) {
    AstName file = build_word(b, token);
    if (token.kind == TK_STRING) return file.text;
    if (!is(file, is_from ? "stdin" : "stdout")) build_syntax_error(b, token);
    return NULL;
}

static AstPrivilege find_privilege(Builder *b, AstName word) {
    static const struct {
        const char *name;
        AstPrivilege privilege;
    } privileges[] = {
        {"select", AST_MAY_SELECT}, {"insert", AST_MAY_INSERT},     {"update", AST_MAY_UPDATE},
        {"delete", AST_MAY_DELETE}, {"truncate", AST_MAY_TRUNCATE}, {"execute", AST_MAY_EXECUTE},
        {"usage", AST_MAY_USE},     {"create", AST_MAY_CREATE},     {"all", AST_MAY_ALL},
    };
    for (size_t i = 0; i < sizeof privileges / sizeof *privileges; i++)
        if (is(word, privileges[i].name)) return privileges[i].privilege;
    build_fail(b, STATE_SYNTAX_ERROR, word.position, "unrecognized privilege type \"%s\"", word.text);
}

AstGrant build_privileges(Builder *b, AstNameList words, AstGrant target, AstNameList grantees) {
    for (int i = 0; i < words.count; i++) target.privileges |= find_privilege(b, words.items[i]);
    target.grantees = grantees;
    return target;
}

AstGrant build_memberships(Builder *b, AstNameList roles, AstNameList grantees) {
    AstGrant grant = {.kind = AST_OBJECT_ROLE, .grantees = grantees};
    for (int i = 0; i < roles.count; i++)
        PUSH(grant.objects, (AstObject){{NULL, roles.items[i].text, roles.items[i].position}});
    return grant;
}

AstGrant build_schema_wide(Builder *b, AstName plural, AstObjectList schemas) {
    AstGrant grant = {.kind = AST_OBJECT_TABLE, .is_all_in_schema = true, .objects = schemas};
    if (is(plural, "functions"))
        grant.kind = AST_OBJECT_FUNCTION;
    else if (is(plural, "procedures"))
        grant.kind = AST_OBJECT_PROCEDURE;
    else if (is(plural, "routines"))
        grant.kind = AST_OBJECT_ROUTINE;
    else if (!is(plural, "tables"))
        build_syntax_error(b, token_scan(b->text, plural.position));
    return grant;
}

/* With one writer at a time, no row is ever locked apart from the rest, so SKIP LOCKED waits too. */
void build_lock(Builder *b, const char *strength, AstNameList waiting) {
    const char *words = build_join_text(b, waiting, " ");
    bool is_nowait = strcmp(words, "nowait") == 0;
    if ((strcmp(strength, "update") != 0 && strcmp(strength, "share") != 0) ||
        (*words && !is_nowait && strcmp(words, "skip locked") != 0))
        build_syntax_error(b, b->previous);
    b->lock = is_nowait ? AST_LOCK_NOWAIT : AST_LOCK_WAIT;
    b->lock_end = b->previous.end;
}

AstComment build_column_comment(Builder *b, AstNameList parts) {
    if (parts.count < 2)
        build_fail(b, STATE_SYNTAX_ERROR, parts.items[0].position, "column name must be qualified");
    AstName column = parts.items[--parts.count];
    return (AstComment){AST_OBJECT_TABLE, {build_path(b, parts)}, column};
}

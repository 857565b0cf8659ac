/* What the actions of sql.y call to make the tree. A parse is an attempt, which any of them may leave. */
#pragma once

#include "grammar/parse.h"
#include "grammar/token.h"
#include "storage/base/attempt.h"

#include <string.h>

typedef struct Into {
    AstNameList variables;
    bool is_strict;
} Into;

/* For each byte of the text: whether a decimal literal, a call or a type starts there. */
typedef bool *Marks;

typedef struct Builder {
    Attempt attempt;
    const char *text;
    int goal;       /* the TK_GOAL_ token that opens the parse */
    int start;      /* of the first token */
    Token previous; /* in an action, the last token of its rule */
    Token current;  /* in an action, the token after its rule */
    Token next;
    int parameter_count;
    Into into;        /* waits for the step that it belongs to */
    AstLock lock;     /* the latest, */
    int lock_end;     /* and where it ends */
    bool awaits_loop; /* after the FOR that starts a step */
    void *result;
    Marks marks; /* NULL unless the text is to be upgraded */
} Builder;

/* The clauses that follow a SELECT, a VALUES or a set operation. */
typedef struct Tail {
    AstOrderList order;
    AstExpr *limit, *offset;
} Tail;

typedef struct Alias {
    AstName name;
    AstNameList columns;
} Alias;

/* sql.y: runs the grammar over the tokens that parse_advance gives. */
void sql_run(Builder *b);
bool sql_can_be_name(int kind);

/* parse.c */
/* Moves to the next token, and returns its kind. */
int parse_advance(Builder *b);
/* Parses what starts with the token `first`, as a TK_GOAL_ token says. `marks` may be NULL. */
void *parse_goal(Arena *arena, const char *text, int goal, Token first, Marks marks, Error *error);

/* upgrade.c */
#define UPGRADE_SCHEMA "v0_1"
void upgrade_mark(Builder *b, int position);

/* unsupported.c: returns if it knows no name for what has stopped the parse. */
void build_refuse_by_name(Builder *b, Token stop);

/* build.c */
_Noreturn void build_fail(Builder *b, SqlState state, int position, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
_Noreturn void build_syntax_error(Builder *b, Token token);
_Noreturn void build_too_deep(Builder *b);
static inline void *build_alloc(Builder *b, size_t size) { return attempt_alloc(&b->attempt, size); }
void *build_copy(Builder *b, const void *object, size_t size);
/* Returns `items`, or a larger copy, with room for one more. */
void *build_grow(Builder *b, void *items, int count, size_t item_size);
AstSource build_span(Builder *b, int start, int end);
/* From `start` to the end of the rule. */
AstSource build_source(Builder *b, int start);
const char *build_join_text(Builder *b, AstNameList parts, const char *separator);

#define NODE(type, ...) ((type *)build_copy(b, &(type){__VA_ARGS__}, sizeof(type)))
#define CLEAR(object) memset(&(object), 0, sizeof(object))
/* As APPEND, but an expression, and with room for two at first: most lists of a tree are that short. */
#define PUSH(list, ...)                                                                                      \
    ((list).items = build_grow(b, (list).items, (list).count, sizeof *(list).items),                         \
     (list).items[(list).count++] = (__VA_ARGS__))
#define START(list, ...) (CLEAR(list), PUSH(list, __VA_ARGS__))

/* build_literal.c */
AstName build_name(Builder *b, Token token);
/* Any word, even a reserved one. */
AstName build_label(Builder *b, Token token);
AstPath build_path(Builder *b, AstNameList parts);
/* The contents of a string, and where they stand. */
AstSource build_string(Builder *b, Token token);
/* A word, string or number as the value of a setting. */
AstName build_word(Builder *b, Token token);
AstExpr *build_word_as_string(Builder *b, Token token);
AstName build_negative_word(Builder *b, Token number);
AstExpr *build_literal(Builder *b, Token token);
AstExpr *build_parameter(Builder *b, Token token);
AstExpr *build_negation(Builder *b, Token minus, AstExpr *operand);
AstExpr *build_typed_literal(Builder *b, AstNameList type, Token string);
AstType build_type(Builder *b, AstNameList parts, AstExprList modifiers);
AstType build_two_word_type(Builder *b, AstName first, Token second, AstExprList modifiers);
/* `with` is WITH or WITHOUT, before TIME ZONE. */
AstType build_zoned_type(Builder *b, AstNameList parts, AstExprList modifiers, Token with);
AstType build_array_type(Builder *b, AstType element);
_Noreturn void build_too_many_dimensions(Builder *b, int position);

/* build_expr.c */
/* Copies a node and measures its height. */
AstExpr *build_expr(Builder *b, const AstExpr *expr);
/* Those of the three that are not NULL. */
AstExprList build_operands(Builder *b, AstExpr *first, AstExpr *second, AstExpr *third);
AstExprList build_prepend(Builder *b, AstExpr *first, AstExprList rest);
AstExpr *build_not_if(Builder *b, bool is_negated, AstExpr *expr);
AstExpr *build_junction(Builder *b, AstExprKind kind, AstExpr *left, AstExpr *right);
AstOperator build_operator(Token token);
AstExpr *build_binary(Builder *b, AstExpr *left, Token symbol, AstExpr *right);
/* Refuses a < b < c, which Lemon's default reductions would let through. */
AstExpr *build_comparison(Builder *b, AstExpr *left, Token symbol, AstExpr *right);
AstExpr *build_call(Builder *b, const char *name, Token token, AstExprList arguments);
AstExpr *build_like(Builder *b, Token keyword, AstExpr *text, AstExpr *pattern, AstExpr *escape);
/* Either end may be NULL. */
AstExpr *build_slice(Builder *b, Token bracket, AstExpr *array, AstExpr *first, AstExpr *last);
AstExpr *build_column(Builder *b, AstNameList parts);
AstFrame build_frame(Builder *b, Token unit, AstBound start, AstBound end);
void build_check_collation(Builder *b, AstPath collation);

#define EXPR(node_kind, at, ...) build_expr(b, &(AstExpr){.kind = node_kind, .position = at, __VA_ARGS__})
#define ONE(x) build_operands(b, x, NULL, NULL)
#define TWO(x, y) build_operands(b, x, y, NULL)
#define THREE(x, y, z) build_operands(b, x, y, z)

/* height.c: each makes a node taller than its children, within PARSE_MAX_HEIGHT. */
void height_cover(Builder *b, int *height, int child_height);
void height_cover_list(Builder *b, int *height, AstExprList list);
void height_measure_expr(Builder *b, AstExpr *expr);
void height_measure_from(Builder *b, AstFrom *from);
/* WITH, ORDER BY, LIMIT and the clauses of a SELECT; not arms and rows, which are covered as they come. */
void height_measure_query(Builder *b, AstQuery *query);

/* build_query.c */
AstFrom *build_from(Builder *b, const AstFrom *from, Alias alias);
/* Adds the clauses from FROM to QUALIFY to a select list. */
AstQuery *build_select(Builder *b, AstQuery *select, const AstQuery *clauses);
AstQuery *build_table_query(Builder *b, Token keyword, AstPath table);
/* Starts a VALUES when `values` is NULL. */
AstQuery *build_row(Builder *b, AstQuery *values, int position, AstExprList row);
AstQuery *build_set_operation(Builder *b, AstQueryKind kind, bool is_all, AstQuery *left, AstQuery *right);
AstQuery *build_tail(Builder *b, AstWith with, AstQuery *query, Tail tail);

#define SOURCE(alias, ...) build_from(b, &(AstFrom){__VA_ARGS__}, alias)
#define JOINED(first, second, ...)                                                                           \
    SOURCE((Alias){0}, .kind = AST_FROM_JOIN, .position = second->position, .left = first, .right = second,  \
           __VA_ARGS__)

/* build_statement.c */
AstStatement *build_spanned(Builder *b, int start, int end, AstStatement *statement);
/* From `start` to the end of the rule. */
AstStatement *build_located(Builder *b, int start, AstStatement *statement);
AstAssignmentList build_assignments(Builder *b, AstAssignmentList list, AstNameList columns, AstExpr *value);
AstTable *build_table_column(Builder *b, AstName name, AstType type);
void build_column_default(Builder *b, AstTable *table, const AstColumn *source);
void build_column_constraint(Builder *b, AstTable *table, AstName name, AstConstraint *constraint);
AstTable *build_table_constraint(Builder *b, AstName name, AstConstraint *constraint);
void build_table_merge(Builder *b, AstTable *table, const AstTable *more);
void build_language(Builder *b, AstRoutine *routine, AstName language);
void build_body(Builder *b, AstRoutine *routine, AstSource body, bool is_expression);
void build_check_routine(Builder *b, const AstRoutine *routine);
void build_role_flag(Builder *b, AstRole *role, AstName flag);
void build_role_option(Builder *b, AstRole *role, const char *name, const char *value);
void build_lock(Builder *b, const char *strength, AstNameList waiting);
AstComment build_column_comment(Builder *b, AstNameList parts);
AstStatement *build_user(Builder *b, AstPath name);
AstStatement *build_do(Builder *b, Token body);
void build_check_do_language(Builder *b, AstName language);
AstExplain build_explain(Builder *b, AstOptionList options);
AstOption build_copy_flag(Builder *b, Token flag);
const char *build_copy_file(Builder *b, Token token, bool is_from);
AstGrant build_privileges(Builder *b, AstNameList words, AstGrant target, AstNameList grantees);
AstGrant build_memberships(Builder *b, AstNameList roles, AstNameList grantees);
AstGrant build_schema_wide(Builder *b, AstName plural, AstObjectList schemas);

#define STATEMENT(...) NODE(AstStatement, .kind = __VA_ARGS__)

/* build_block.c */
void build_into(Builder *b, Token keyword, Into into);
AstStep *build_sql_step(Builder *b, int start, int end, AstStatement *statement);
AstName build_counter(Builder *b, AstNameList names);
AstStep *build_perform(Builder *b, int start, AstQuery *query);
AstStep *build_raise(Builder *b, AstName severity, Token format, AstExprList arguments);
void build_raise_option(Builder *b, AstStep *raise, AstName option, AstExpr *value);
AstStep *build_diagnostics(Builder *b, AstName variable, AstName item);
AstStepList build_add_step(Builder *b, AstStepList steps, int position, AstStep *step);
AstStep *build_outer_block(Builder *b, AstStep *block);

#define STEP(...) NODE(AstStep, .kind = __VA_ARGS__)

// The grammar, for Lemon: expressions and queries here, then statements.y and blocks.y, which the build appends.
// An action is one call or macro from build.h.
//
// Lemon turns a keyword into a name wherever the keyword cannot be shifted but a name can. So a keyword that
// may stand where an optional name could (as SET does after UPDATE t) must be shifted there, or be reserved.

%name sql
%token_prefix TK_
%token_type {Token}
%extra_context {Builder *b}
%stack_size 4000
%wildcard ANY_TOKEN.
%syntax_error { (void)yymajor, (void)yyminor; build_syntax_error(b, b->current); }
%stack_overflow { build_too_deep(b); }

%include {
#include "grammar/build.h"

#define sql_ENGINEALWAYSONSTACK
#ifndef NDEBUG
#define NDEBUG // Lemon's tracing keeps its state in globals.
#endif
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
}

%code {
void sql_run(Builder *b) {
    yyParser parser;
    sqlInit(&parser, b);
    for (int kind = b->goal; kind != TOKEN_END; kind = parse_advance(b)) sql(&parser, kind, b->current);
    sql(&parser, TOKEN_END, b->current);
}

bool sql_can_be_name(int kind) { return kind == TK_NAME || (kind > 0 && sqlFallback(kind) == TK_NAME); }
}

// The keywords that are not reserved.
%fallback NAME
  ABORT ACTION ADD AFTER ALTER ALWAYS ANALYZE AUTHORIZATION
  BEFORE BEGIN BETWEEN BY CALL CASCADE CHARACTERISTICS CLOSE COMMENT COMMIT RELEASE SAVEPOINT
  COMMITTED COMPONENT CONFLICT CONNECTION CONTINUE COPY CURRENT DEALLOCATE DECLARE DEFERRABLE DEFINER DELETE
  DIAGNOSTICS DISABLE DISCARD DROP ENABLE ENUM ESCAPE EXCLUDE EXISTS EXIT EXPLAIN FILTER FIRST FOLLOWING
  FUNCTION GENERATED GET GROUPS IDENTITY IF IMMUTABLE INDEX INSERT INVOKER ISOLATION KEY LANGUAGE LAST LEVEL
  LOAD LOCAL LOOP MATERIALIZED NEXT NO NOTHING NULLS OF OPERATOR OVER OVERLAY PARALLEL PARTITION PASSWORD
  PERFORM POSITION PRECEDING PRECISION PREPARE PRIVILEGES PROCEDURE RAISE RANGE READ RECURSIVE RENAME
  REPEATABLE REPLACE RESET RESTART RESTRICT RETURN RETURNS REVERSE REVOKE REWIND ROLE ROLLBACK ROUTINE ROW
  ROWS ROW_CALL RUN SAVE SCHEDULE SCHEMA SECURITY SERIALIZABLE SESSION SET SETOF SHOW STABLE START STORED
  STRICT SUBSTRING SYSTEM TEMPORARY TIME TRANSACTION TRIM TRUNCATE TYPE UNBOUNDED UNCOMMITTED UNKNOWN UPDATE
  UNLISTEN USER VALUE VARYING VERBOSE VIEW VOLATILE WHILE WORK WRITE ZONE.

%nonassoc LOOSEST.
%nonassoc INTO LP RP.
%left UNION EXCEPT.
%left INTERSECT.
%left OR.
%left AND.
%right NOT.
%nonassoc IS ISNULL NOTNULL.
%nonassoc EQ NE LT LE GT GE.
%left AMPERSAND BAR HASH LSHIFT RSHIFT CONCAT CONTAINS TILDE MATCH OPERATOR.
%left PLUS MINUS.
%left STAR SLASH PERCENT.
%left CARET.
%left COLLATE.
%right SIGN.
%left COLONS.
%left LB.

goal ::= GOAL_STATEMENT statement(S) end(E) semicolon_opt.  { b->result = build_spanned(b, b->start, E, S); }
goal ::= GOAL_EXPRESSION expr(E).                           { b->result = E; }
goal ::= GOAL_BLOCK block(B) semicolon_opt.                 { b->result = build_outer_block(b, B); }
semicolon_opt ::= .
semicolon_opt ::= SEMICOLON.

// Where the next token starts, and where the last one ends.
%type mark {int}
%type end {int}
mark(A) ::= . { A = b->current.start; }
end(A) ::= .  { A = b->previous.end; }

//////// Names and types

%type name {AstName}
%type name_opt {AstName}
%type names {AstNameList}
%type columns {AstNameList}
%type columns_opt {AstNameList}
%type dotted {AstNameList}
%type path {AstPath}
%type simple_path {AstPath}
name(A) ::= NAME(T).                      { A = build_name(b, T); }
name_opt(A) ::= .                         { CLEAR(A); }
name_opt(A) ::= name(A).
names(A) ::= name(N).                     { START(A, N); }
names(A) ::= names(A) COMMA name(N).      { PUSH(A, N); }
columns(A) ::= LP names(L) RP.            { A = L; }
columns_opt(A) ::= .                      { CLEAR(A); }
columns_opt(A) ::= columns(A).
dotted(A) ::= name(N).                    { START(A, N); }
dotted(A) ::= dotted(A) DOT name(N).      { PUSH(A, N); }
path(A) ::= dotted(D).                    { A = build_path(b, D); }
simple_path(A) ::= name(N).               { A = (AstPath){NULL, N.text, N.position}; }

%type type {AstType}
%type modifiers {AstExprList}
type(A) ::= dotted(D) modifiers(M).                      { A = build_type(b, D, M); }
type(A) ::= name(N) PRECISION|VARYING(T) modifiers(M).   { A = build_two_word_type(b, N, T, M); }
type(A) ::= dotted(D) modifiers(M) ZONED(T) TIME ZONE.   { A = build_zoned_type(b, D, M, T); }
type(A) ::= type(A) LB size_opt RB.                      { A = build_array_type(b, A); }
size_opt ::= .
size_opt ::= INTEGER.
modifiers(A) ::= .                                       { CLEAR(A); }
modifiers(A) ::= LP exprs(L) RP.                         { A = L; }

//////// Expressions: a primary binds tightest, then the arithmetic of a term, then tests and logic

%type expr {AstExpr *}
%type expr_opt {AstExpr *}
%type exprs {AstExprList}
%type exprs_opt {AstExprList}
%type stored_expr {AstStoredExpr}
expr_opt(A) ::= .                     { A = NULL; }
expr_opt(A) ::= expr(A).
exprs(A) ::= expr(E).                 { START(A, E); }
exprs(A) ::= exprs(A) COMMA expr(E).  { PUSH(A, E); }
exprs_opt(A) ::= .                    { CLEAR(A); }
exprs_opt(A) ::= exprs(A).
stored_expr(A) ::= mark(M) expr(E).   { A = (AstStoredExpr){E, build_source(b, M)}; }

expr(A) ::= term(A).
expr(A) ::= DEFAULT(T).                            { A = build_literal(b, T); }
expr(A) ::= expr(L) OR expr(R).                    { A = build_junction(b, AST_OR, L, R); }
expr(A) ::= expr(L) AND expr(R).                   { A = build_junction(b, AST_AND, L, R); }
expr(A) ::= NOT(T) expr(E).                        { A = EXPR(AST_NOT, T.start, .arguments = ONE(E)); }
expr(A) ::= expr(L) EQ|NE|LT|LE|GT|GE(T) expr(R).  { A = build_comparison(b, L, T, R); }
expr(A) ::= expr(L) EQ|NE|LT|LE|GT|GE(T) quantifier(K) subquery(Q).
  { A = EXPR(K, T.start, .op = build_operator(T), .arguments = ONE(L), .query = Q); }
expr(A) ::= expr(L) EQ|NE|LT|LE|GT|GE(T) quantifier(K) LP expr(R) RP.
  { A = EXPR(K, T.start, .op = build_operator(T), .arguments = TWO(L, R)); }
expr(A) ::= expr(E) ISNULL(T).                     { A = EXPR(AST_IS_NULL, T.start, .arguments = ONE(E)); }
expr(A) ::= expr(E) NOTNULL(T).                    { A = EXPR(AST_IS_NOT_NULL, T.start, .arguments = ONE(E)); }
expr(A) ::= expr(E) IS(T) not_opt(N) NULL|UNKNOWN.
  { A = EXPR(N ? AST_IS_NOT_NULL : AST_IS_NULL, T.start, .arguments = ONE(E)); }
expr(A) ::= expr(E) IS(T) not_opt(N) truth(K).     { A = build_not_if(b, N, EXPR(K, T.start, .arguments = ONE(E))); }
expr(A) ::= expr(L) IS(T) not_opt(N) DISTINCT FROM expr(R). [IS]
  { A = build_not_if(b, !N, EXPR(AST_NOT_DISTINCT, T.start, .arguments = TWO(L, R))); }
expr(A) ::= term(E) negated(N) BETWEEN(T) term(L) AND term(H).
  { A = build_not_if(b, N, EXPR(AST_BETWEEN, T.start, .arguments = THREE(E, L, H))); }
expr(A) ::= term(E) negated(N) IN(T) LP exprs(L) RP.
  { A = build_not_if(b, N, EXPR(AST_IN, T.start, .arguments = build_prepend(b, E, L))); }
expr(A) ::= term(E) negated(N) IN(T) subquery(Q).
  { A = build_not_if(b, N, EXPR(AST_ANY, T.start, .op = AST_EQUAL, .arguments = ONE(E), .query = Q)); }
expr(A) ::= term(E) negated(N) LIKE|ILIKE(T) term(P) escape(X). { A = build_not_if(b, N, build_like(b, T, E, P, X)); }

%type quantifier {AstExprKind}
%type truth {AstExprKind}
%type not_opt {bool}
%type negated {bool}
%type escape {AstExpr *}
quantifier(A) ::= ANY.         { A = AST_ANY; }
quantifier(A) ::= ALL.         { A = AST_ALL; }
truth(A) ::= TRUE.             { A = AST_IS_TRUE; }
truth(A) ::= FALSE.            { A = AST_IS_FALSE; }
not_opt(A) ::= .               { A = false; }
not_opt(A) ::= NOT.            { A = true; }
negated(A) ::= .               { A = false; }
negated(A) ::= NOT_INFIX.      { A = true; }
escape(A) ::= .                { A = NULL; }
escape(A) ::= ESCAPE term(E).  { A = E; }

%type term {AstExpr *}
term(A) ::= primary(A).
term(A) ::= term(L) AMPERSAND|BAR|HASH|LSHIFT|RSHIFT|CONCAT|CONTAINS|TILDE|MATCH(T) term(R). { A = build_binary(b, L, T, R); }
term(A) ::= term(L) OPERATOR LP name DOT TILDE|MATCH|CONCAT(T) RP term(R). { A = build_binary(b, L, T, R); }
term(A) ::= term(L) PLUS|MINUS(T) term(R).          { A = build_binary(b, L, T, R); }
term(A) ::= term(L) STAR|SLASH|PERCENT(T) term(R).  { A = build_binary(b, L, T, R); }
term(A) ::= term(L) CARET(T) term(R).               { A = build_binary(b, L, T, R); }
term(A) ::= term(A) COLLATE path(P).                { build_check_collation(b, P); }
term(A) ::= MINUS(T) term(E). [SIGN]  { A = build_negation(b, T, E); }
term(A) ::= PLUS(T) term(E). [SIGN]   { A = EXPR(AST_OPERATOR, T.start, .op = AST_PLUS, .arguments = ONE(E)); }
term(A) ::= TILDE(T) term(E).         { A = EXPR(AST_OPERATOR, T.start, .op = AST_BIT_NOT, .arguments = ONE(E)); }

%type primary {AstExpr *}
primary(A) ::= INTEGER|DECIMAL|STRING|NULL|TRUE|FALSE(T). { A = build_literal(b, T); }
primary(A) ::= PARAMETER(T).                     { A = build_parameter(b, T); }
primary(A) ::= dotted(D).                        { A = build_column(b, D); }
primary(A) ::= LP expr(E) RP.                    { A = E; }
primary(A) ::= LP expr(E) RP DOT NAME(T).
  { A = build_call(b, build_join_text(b, (AstNameList){(AstName[]){{"_field"}, build_name(b, T)}, 2}, " "), T, ONE(E)); }
primary(A) ::= LP(T) expr(E) COMMA exprs(L) RP.  { A = EXPR(AST_ROW, T.start, .arguments = build_prepend(b, E, L)); }
primary(A) ::= ROW_CALL(T) LP exprs(L) RP.       { A = EXPR(AST_ROW, T.start, .arguments = L); }
primary(A) ::= subquery(Q). [LOOSEST]            { A = EXPR(AST_SUBQUERY, Q->position, .query = Q); }
primary(A) ::= EXISTS(T) subquery(Q).            { A = EXPR(AST_EXISTS, T.start, .query = Q); }
primary(A) ::= ARRAY(T) subquery(Q).             { A = EXPR(AST_ARRAY, T.start, .query = Q); }
primary(A) ::= ARRAY(T) LB exprs_opt(L) RB.      { A = EXPR(AST_ARRAY, T.start, .arguments = L); }
primary(A) ::= ARRAY LB LB(T).                   { A = NULL, build_too_many_dimensions(b, T.start); }
primary(A) ::= primary(E) LB(T) expr(N) RB.      { A = build_call(b, "[]", T, TWO(E, N)); }
primary(A) ::= primary(E) LB(T) expr_opt(F) COLON expr_opt(L) RB. { A = build_slice(b, T, E, F, L); }
primary(A) ::= primary(E) COLONS(T) type(Y).     { A = EXPR(AST_CAST, T.start, .arguments = ONE(E), .type = Y); }
primary(A) ::= CAST(T) LP expr(E) AS type(Y) RP. { A = EXPR(AST_CAST, T.start, .arguments = ONE(E), .type = Y); }
primary(A) ::= dotted(D) STRING(T).
  { A = build_typed_literal(b, D, T); }
primary(A) ::= dotted(D) ZONED(W) TIME ZONE STRING(T).
  { A = EXPR(AST_CAST, T.start, .arguments = ONE(build_literal(b, T)), .type = build_zoned_type(b, D, (AstExprList){0}, W)); }
primary(A) ::= CASE(T) expr_opt(E) cases(L) else_opt(O) END.
  { A = EXPR(AST_CASE, T.start, .operand = E, .arguments = L, .otherwise = O); }

%type cases {AstExprList}
%type else_opt {AstExpr *}
cases(A) ::= WHEN expr(W) THEN expr(T).           { A = TWO(W, T); }
cases(A) ::= cases(A) WHEN expr(W) THEN expr(T).  { PUSH(A, W), PUSH(A, T); }
else_opt(A) ::= .                                 { A = NULL; }
else_opt(A) ::= ELSE expr(E).                     { A = E; }

//////// Calls and windows

primary(A) ::= path(P) LP RP filter(F) over(W). { A = EXPR(AST_CALL, P.position, .function = P, .filter = F, .over = W); }
primary(A) ::= path(P) LP STAR RP filter(F) over(W).
  { A = EXPR(AST_CALL, P.position, .function = P, .is_star = true, .filter = F, .over = W); }
primary(A) ::= path(P) LP distinct(D) exprs(L) order_opt(O) RP filter(F) over(W).
  { A = EXPR(AST_CALL, P.position, .function = P, .is_distinct = D, .arguments = L, .order = O, .filter = F, .over = W); }
primary(A) ::= path(P) LP distinct(D) exprs(L) order_opt(X) RP WITHIN(T) GROUP LP order(O) RP filter(F).
  { if (D || X.count) build_syntax_error(b, T);
    A = EXPR(AST_CALL, P.position, .function = P, .arguments = L, .order = O, .filter = F, .is_within_group = true); }
primary(A) ::= EXTRACT(T) LP NAME|STRING(F) FROM expr(E) RP.
  { A = build_call(b, "extract", T, TWO(build_word_as_string(b, F), E)); }
primary(A) ::= NILADIC(T) parentheses_opt.       { A = build_call(b, build_name(b, T).text, T, (AstExprList){0}); }
primary(A) ::= LEFT|RIGHT(T) LP exprs(L) RP.     { A = build_call(b, build_name(b, T).text, T, L); }
primary(A) ::= POSITION(T) LP term(N) IN term(H) RP. { A = build_call(b, "strpos", T, TWO(H, N)); }
primary(A) ::= SUBSTRING(T) LP exprs(L) RP.      { A = build_call(b, "substring", T, L); }
primary(A) ::= SUBSTRING(T) LP expr(E) FROM expr(S) for_opt(N) RP. { A = build_call(b, "substring", T, THREE(E, S, N)); }
primary(A) ::= SUBSTRING(T) LP expr(E) FOR expr(N) RP.
  { A = build_call(b, "substring", T, THREE(E, EXPR(AST_INTEGER, T.start, .integer = 1), N)); }
primary(A) ::= OVERLAY(T) LP expr(E) PLACING expr(R) FROM expr(S) for_opt(N) RP.
  { A = build_call(b, "overlay", T, build_prepend(b, E, THREE(R, S, N))); }
primary(A) ::= TRIM(T) LP trim(F) exprs(L) RP.   { A = build_call(b, F, T, L); }
primary(A) ::= TRIM(T) LP trim(F) expr_opt(C) FROM expr(E) RP. { A = build_call(b, F, T, TWO(E, C)); }
parentheses_opt ::= .
parentheses_opt ::= LP RP.

%type distinct {bool}
%type for_opt {AstExpr *}
%type trim {const char *}
%type filter {AstExpr *}
distinct(A) ::= all_opt.                   { A = false; }
distinct(A) ::= DISTINCT.                  { A = true; }
all_opt ::= .
all_opt ::= ALL.
for_opt(A) ::= .                           { A = NULL; }
for_opt(A) ::= FOR expr(E).                { A = E; }
trim(A) ::= .                              { A = "btrim"; }
trim(A) ::= BOTH.                          { A = "btrim"; }
trim(A) ::= LEADING.                       { A = "ltrim"; }
trim(A) ::= TRAILING.                      { A = "rtrim"; }
filter(A) ::= .                            { A = NULL; }
filter(A) ::= FILTER LP WHERE expr(E) RP.  { A = E; }

%type over {AstWindow *}
%type window {AstWindow *}
%type partition {AstExprList}
%type frame {AstFrame}
%type frame_opt {AstFrame}
%type bound {AstBound}
over(A) ::= .                { A = NULL; }
over(A) ::= OVER name(N).    { A = NODE(AstWindow, N.position, .base = N, .is_reference = true); }
over(A) ::= OVER window(W).  { A = W; }
window(A) ::= LP(T) name(N) order_opt(O) frame_opt(F) RP. { A = NODE(AstWindow, T.start, .base = N, .order = O, .frame = F); }
window(A) ::= LP(T) partition(P) order_opt(O) frame_opt(F) RP.
  { A = NODE(AstWindow, T.start, .partition = P, .order = O, .frame = F); }
window(A) ::= LP(T) order(O) frame_opt(F) RP.  { A = NODE(AstWindow, T.start, .order = O, .frame = F); }
window(A) ::= LP(T) frame_opt(F) RP.           { A = NODE(AstWindow, T.start, .frame = F); }
partition(A) ::= PARTITION BY exprs(L).        { A = L; }
frame_opt(A) ::= .                             { CLEAR(A); }
frame_opt(A) ::= frame(A).
frame(A) ::= ROWS|RANGE|GROUPS(T) bound(S).    { A = build_frame(b, T, S, (AstBound){AST_CURRENT_ROW}); }
frame(A) ::= ROWS|RANGE|GROUPS(T) BETWEEN bound(S) AND bound(E). { A = build_frame(b, T, S, E); }
bound(A) ::= UNBOUNDED PRECEDING.              { A = (AstBound){AST_UNBOUNDED_PRECEDING}; }
bound(A) ::= term(E) PRECEDING.                { A = (AstBound){AST_PRECEDING, E}; }
bound(A) ::= CURRENT ROW.                      { A = (AstBound){AST_CURRENT_ROW}; }
bound(A) ::= term(E) FOLLOWING.                { A = (AstBound){AST_FOLLOWING, E}; }
bound(A) ::= UNBOUNDED FOLLOWING.              { A = (AstBound){AST_UNBOUNDED_FOLLOWING}; }

//////// Queries

%type query {AstQuery *}
%type subquery {AstQuery *}
%type bare_query {AstQuery *}
%type arm {AstQuery *}
%type bare_arm {AstQuery *}
%type values {AstQuery *}
%type select {AstQuery *}
%type is_all {bool}
query(A) ::= bare_query(A).
query(A) ::= subquery(A).
subquery(A) ::= LP bare_query(Q) RP.            { A = Q; }
subquery(A) ::= LP subquery(Q) RP.              { A = Q; }
bare_query(A) ::= bare_arm(A).
bare_query(A) ::= arm(Q) tail(T).               { A = build_tail(b, (AstWith){0}, Q, T); }
bare_query(A) ::= with(W) arm(Q) tail_opt(T).   { A = build_tail(b, W, Q, T); }
arm(A) ::= bare_arm(A).
arm(A) ::= subquery(A).
bare_arm(A) ::= SELECT select(Q).               { A = Q; }
bare_arm(A) ::= values(A).
bare_arm(A) ::= TABLE(T) path(P).               { A = build_table_query(b, T, P); }
bare_arm(A) ::= arm(L) UNION is_all(K) arm(R).      { A = build_set_operation(b, AST_UNION, K, L, R); }
bare_arm(A) ::= arm(L) EXCEPT is_all(K) arm(R).     { A = build_set_operation(b, AST_EXCEPT, K, L, R); }
bare_arm(A) ::= arm(L) INTERSECT is_all(K) arm(R).  { A = build_set_operation(b, AST_INTERSECT, K, L, R); }
is_all(A) ::= .                                 { A = false; }
is_all(A) ::= DISTINCT.                         { A = false; }
is_all(A) ::= ALL.                              { A = true; }
values(A) ::= VALUES(T) LP exprs(L) RP.         { A = build_row(b, NULL, T.start, L); }
values(A) ::= values(V) COMMA LP(T) exprs(L) RP. { A = build_row(b, V, T.start, L); }

select(A) ::= select_start(S) into_opt from(F) where(W) group(G) having(H) windows(N) qualify(Q).
  { A = build_select(b, S, &(AstQuery){.from = F, .where = W, .group = G, .having = H, .windows = N, .qualify = Q}); }

%type select_start {AstQuery *}
%type keyword_start {int}
select_start(A) ::= keyword_start(M) all_opt items_opt(L). { A = NODE(AstQuery, AST_SELECT, M, .items = L); }
select_start(A) ::= keyword_start(M) DISTINCT items(L).    { A = NODE(AstQuery, AST_SELECT, M, .items = L, .is_distinct = true); }
select_start(A) ::= keyword_start(M) DISTINCT ON LP exprs(D) RP items(L).
  { A = NODE(AstQuery, AST_SELECT, M, .items = L, .distinct_on = D); }
keyword_start(A) ::= . { A = b->previous.start; }

%type items {AstItemList}
%type items_opt {AstItemList}
%type item {AstItem}
%type exclude {AstNameList}
items_opt(A) ::= .                        { CLEAR(A); }
items_opt(A) ::= items(A).
items(A) ::= item(I).                     { START(A, I); }
items(A) ::= items(A) COMMA item(I).      { PUSH(A, I); }
item(A) ::= expr(E) name_opt(N).          { A = (AstItem){E, N}; }
item(A) ::= expr(E) AS ANY_TOKEN(T).      { A = (AstItem){E, build_label(b, T)}; }
item(A) ::= STAR(T) exclude(X).           { A = (AstItem){EXPR(AST_STAR, T.start, .excluded = X)}; }
item(A) ::= dotted(D) DOT STAR exclude(X).
  { A = (AstItem){EXPR(AST_STAR, D.items[0].position, .table = build_path(b, D), .excluded = X)}; }
exclude(A) ::= .                          { CLEAR(A); }
exclude(A) ::= EXCLUDE columns(L).        { A = L; }
exclude(A) ::= EXCLUDE name(N).           { START(A, N); }

%type where {AstExpr *}
%type having {AstExpr *}
%type qualify {AstExpr *}
%type group {AstExprList}
%type windows {AstWindowList}
%type window_list {AstWindowList}
where(A) ::= .                            { A = NULL; }
where(A) ::= WHERE expr(E).               { A = E; }
group(A) ::= .                            { CLEAR(A); }
group(A) ::= GROUP BY exprs(L).           { A = L; }
having(A) ::= .                           { A = NULL; }
having(A) ::= HAVING expr(E).             { A = E; }
qualify(A) ::= .                          { A = NULL; }
qualify(A) ::= QUALIFY expr(E).           { A = E; }
windows(A) ::= .                          { CLEAR(A); }
windows(A) ::= WINDOW window_list(L).     { A = L; }
window_list(A) ::= name(N) AS window(W).                       { W->name = N, START(A, W); }
window_list(A) ::= window_list(A) COMMA name(N) AS window(W).  { W->name = N, PUSH(A, W); }

%type tail {Tail}
%type tail_opt {Tail}
%type limits {Tail}
%type limit {AstExpr *}
%type offset {AstExpr *}
tail_opt(A) ::= .                             { CLEAR(A); }
tail_opt(A) ::= tail(A).
tail(A) ::= order(O).                         { A = (Tail){O}; }
tail(A) ::= order_opt(O) locking.             { A = (Tail){O}; }
tail(A) ::= order_opt(O) limits(T).          { T.order = O, A = T; }
tail(A) ::= order_opt(O) limits(T) locking.  { T.order = O, A = T; }
tail(A) ::= order_opt(O) locking limits(T).  { T.order = O, A = T; }
limits(A) ::= limit(L).                       { A = (Tail){.limit = L}; }
limits(A) ::= offset(F).                      { A = (Tail){.offset = F}; }
limits(A) ::= limit(L) offset(F).             { A = (Tail){.limit = L, .offset = F}; }
limits(A) ::= offset(F) limit(L).             { A = (Tail){.limit = L, .offset = F}; }
limit(A) ::= LIMIT expr(E).                   { A = E; }
limit(A) ::= LIMIT ALL.                       { A = NULL; }
limit(A) ::= FETCH FIRST|NEXT primary(E) ROW|ROWS ONLY.  { A = E; }
limit(A) ::= FETCH(T) FIRST|NEXT ROW|ROWS ONLY.          { A = EXPR(AST_INTEGER, T.start, .integer = 1); }
offset(A) ::= OFFSET expr(E).                 { A = E; }
offset(A) ::= OFFSET expr(E) ROW|ROWS.        { A = E; }

%type waiting {AstNameList}
locking ::= FOR strength NAME|UPDATE(T) locked waiting(W).  { build_lock(b, build_name(b, T).text, W); }
strength ::= .
strength ::= KEY.
strength ::= NO KEY.
locked ::= .
locked ::= OF names.
waiting(A) ::= .                    { CLEAR(A); }
waiting(A) ::= waiting(A) name(N).  { PUSH(A, N); }

%type order {AstOrderList}
%type order_opt {AstOrderList}
%type descending {bool}
%type nulls {AstNulls}
order_opt(A) ::= .                                           { CLEAR(A); }
order_opt(A) ::= order(A).
order(A) ::= ORDER BY expr(E) descending(D) nulls(N).        { START(A, (AstOrder){E, D, N}); }
order(A) ::= order(A) COMMA expr(E) descending(D) nulls(N).  { PUSH(A, (AstOrder){E, D, N}); }
descending(A) ::= .        { A = false; }
descending(A) ::= ASC.     { A = false; }
descending(A) ::= DESC.    { A = true; }
nulls(A) ::= .             { A = AST_NULLS_DEFAULT; }
nulls(A) ::= NULLS FIRST.  { A = AST_NULLS_FIRST; }
nulls(A) ::= NULLS LAST.   { A = AST_NULLS_LAST; }

%type with {AstWith}
%type cte {AstCte}
%type materialize {AstMaterialize}
with(A) ::= WITH cte(C).                { A.is_recursive = false, START(A.ctes, C); }
with(A) ::= WITH RECURSIVE cte(C).      { A.is_recursive = true, START(A.ctes, C); }
with(A) ::= with(A) COMMA cte(C).       { PUSH(A.ctes, C); }
cte(A) ::= name(N) columns_opt(L) AS materialize(M) subquery(Q). { A = (AstCte){N, L, M, Q}; }
cte(A) ::= name(N) columns_opt(L) AS materialize LP whole_write(S) RP. { A = (AstCte){N, L, .write = S}; }
materialize(A) ::= .                    { A = AST_MATERIALIZE_DEFAULT; }
materialize(A) ::= MATERIALIZED.        { A = AST_MATERIALIZED; }
materialize(A) ::= NOT MATERIALIZED.    { A = AST_NOT_MATERIALIZED; }

//////// FROM

%type from {AstFromList}
%type sources {AstFromList}
%type joined {AstFrom *}
%type source {AstFrom *}
from(A) ::= .                               { CLEAR(A); }
from(A) ::= FROM sources(L).                { A = L; }
sources(A) ::= joined(S).                   { START(A, S); }
sources(A) ::= sources(A) COMMA joined(S).  { PUSH(A, S); }
joined(A) ::= source(A).
joined(A) ::= joined(L) CROSS JOIN source(R).               { A = JOINED(L, R, .join = AST_JOIN_CROSS); }
joined(A) ::= joined(L) NATURAL join(K) source(R).          { A = JOINED(L, R, .join = K, .is_natural = true); }
joined(A) ::= joined(L) join(K) joined(R) ON expr(E).       { A = JOINED(L, R, .join = K, .on = E); }
joined(A) ::= joined(L) join(K) joined(R) USING columns(C). { A = JOINED(L, R, .join = K, .using = C); }
source(A) ::= path(P) alias(N).                 { A = SOURCE(N, AST_FROM_TABLE, P.position, .path = P); }
source(A) ::= path(P) AS OF term(E) alias(N).   { A = SOURCE(N, AST_FROM_TABLE, P.position, .path = P, .as_of = E); }
source(A) ::= path(P) LP exprs_opt(L) RP ordinality(O) alias(N).
  { A = SOURCE(N, AST_FROM_FUNCTION, P.position, .path = P, .arguments = L, .has_ordinality = O); }
source(A) ::= LATERAL path(P) LP exprs_opt(L) RP ordinality(O) alias(N).
  { A = SOURCE(N, AST_FROM_FUNCTION, P.position, .path = P, .arguments = L, .has_ordinality = O, .is_lateral = true); }
source(A) ::= subquery(Q) alias(N).             { A = SOURCE(N, AST_FROM_QUERY, Q->position, .query = Q); }
source(A) ::= LATERAL subquery(Q) alias(N).     { A = SOURCE(N, AST_FROM_QUERY, Q->position, .query = Q, .is_lateral = true); }
source(A) ::= LP joined(S) RP alias(N).         { A = build_from(b, S, N); }

%type join {AstJoinKind}
%type alias {Alias}
%type ordinality {bool}
ordinality(A) ::= .                      { A = false; }
ordinality(A) ::= WITH_ORDINALITY NAME.  { A = true; }
join(A) ::= JOIN.                        { A = AST_JOIN_INNER; }
join(A) ::= INNER JOIN.                  { A = AST_JOIN_INNER; }
join(A) ::= LEFT outer_opt JOIN.         { A = AST_JOIN_LEFT; }
join(A) ::= RIGHT outer_opt JOIN.        { A = AST_JOIN_RIGHT; }
join(A) ::= FULL outer_opt JOIN.         { A = AST_JOIN_FULL; }
outer_opt ::= .
outer_opt ::= OUTER.
alias(A) ::= . [LOOSEST]                 { CLEAR(A); }
alias(A) ::= name(N) columns_opt(L).     { A = (Alias){N, L}; }
alias(A) ::= AS name(N) columns_opt(L).  { A = (Alias){N, L}; }


//////// Statements, by where they may stand

%type statement {AstStatement *}
%type nestable {AstStatement *}
%type explainable {AstStatement *}
%type action {AstStatement *}
statement(A) ::= nestable(A).
nestable(A) ::= explainable(A).
explainable(A) ::= action(A).
explainable(A) ::= query(Q).  { A = STATEMENT(AST_QUERY, .query = Q); }

action(A) ::= whole_write(A).
action(A) ::= TRUNCATE table_opt objects(L) restart(R) cascade(C).
  { A = STATEMENT(AST_TRUNCATE, .drop = {AST_OBJECT_TABLE, L, R}, .cascade = C); }
action(A) ::= CALL path(P) LP exprs_opt(L) RP.
  { A = STATEMENT(AST_CALL_PROCEDURE, .expr = EXPR(AST_CALL, P.position, .function = P, .arguments = L)); }
action(A) ::= RUN SCHEDULE simple_path(P).  { A = STATEMENT(AST_RUN_SCHEDULE, .path = P); }
table_opt ::= .
table_opt ::= TABLE.

%type restart {bool}
%type cascade {bool}
restart(A) ::= .                   { A = false; }
restart(A) ::= CONTINUE IDENTITY.  { A = false; }
restart(A) ::= RESTART IDENTITY.   { A = true; }
cascade(A) ::= .                   { A = false; }
cascade(A) ::= RESTRICT.           { A = false; }
cascade(A) ::= CASCADE.            { A = true; }

//////// INSERT, UPDATE and DELETE

%type write {AstStatement *}
%type whole_write {AstStatement *}
whole_write(A) ::= write(A).
whole_write(A) ::= with(W) write(S).  { S->write.with = W, A = S; }
write(A) ::= INSERT INTO path(P) as_opt(N) rows(Q) conflict(C) returning(R).
  { A = STATEMENT(AST_INSERT, .write = {.table = P, .alias = N, .query = Q, .conflict = *C, .returning = R}); }
write(A) ::= INSERT INTO path(P) as_opt(N) columns(L) query(Q) conflict(C) returning(R).
  { A = STATEMENT(AST_INSERT, .write = {.table = P, .alias = N, .columns = L, .query = Q, .conflict = *C, .returning = R}); }
write(A) ::= UPDATE path(P) alias_and_set(N) assignments(L) from(F) where(W) returning(R).
  { A = STATEMENT(AST_UPDATE, .write = {.table = P, .alias = N, .assignments = L, .from = F, .where = W, .returning = R}); }
write(A) ::= DELETE FROM path(P) target_alias(N) using(F) where(W) returning(R).
  { A = STATEMENT(AST_DELETE, .write = {.table = P, .alias = N, .from = F, .where = W, .returning = R}); }

%type as_opt {AstName}
%type target_alias {AstName}
%type alias_and_set {AstName}
%type rows {AstQuery *}
%type using {AstFromList}
%type returning {AstItemList}
as_opt(A) ::= .                         { CLEAR(A); }
as_opt(A) ::= AS name(N).               { A = N; }
target_alias(A) ::= as_opt(A).
target_alias(A) ::= name(A).
alias_and_set(A) ::= SET.               { CLEAR(A); }
alias_and_set(A) ::= name(A) SET.
alias_and_set(A) ::= AS name(N) SET.    { A = N; }
rows(A) ::= query(A).
rows(A) ::= DEFAULT VALUES.             { A = NULL; }
using(A) ::= .                          { CLEAR(A); }
using(A) ::= USING sources(L).          { A = L; }
returning(A) ::= .                      { CLEAR(A); }
returning(A) ::= RETURNING items(L).    { A = L; }

%type assignments {AstAssignmentList}
%type assigned {AstNameList}
assignments(A) ::= assigned(C) EQ expr(E).                       { A = build_assignments(b, (AstAssignmentList){0}, C, E); }
assignments(A) ::= assignments(L) COMMA assigned(C) EQ expr(E).  { A = build_assignments(b, L, C, E); }
assigned(A) ::= name(N).  { START(A, N); }
assigned(A) ::= columns(A).
assigned(A) ::= name LB(T).
  { CLEAR(A), build_fail(b, STATE_FEATURE_NOT_SUPPORTED, T.start, "assigning to a part of an array is not supported"); }

%type conflict {AstConflict *}
%type arbiter {AstConflict *}
conflict(A) ::= .                       { A = NODE(AstConflict, AST_CONFLICT_FAIL); }
conflict(A) ::= arbiter(A) DO NOTHING.
conflict(A) ::= arbiter(A) DO UPDATE SET assignments(L) where(W).
  { A->action = AST_CONFLICT_UPDATE, A->assignments = L, A->where = W; }
arbiter(A) ::= ON(T) CONFLICT columns_opt(L).         { A = NODE(AstConflict, AST_CONFLICT_NOTHING, T.start, .columns = L); }
arbiter(A) ::= ON(T) CONFLICT ON CONSTRAINT name(N).  { A = NODE(AstConflict, AST_CONFLICT_NOTHING, T.start, .constraint = N); }

//////// Schemas, tables, views, indexes and types

%type or_replace {bool}
%type temporary {bool}
%type unique {bool}
%type if_exists {bool}
%type if_not_exists {bool}
or_replace(A) ::= .                  { A = false; }
or_replace(A) ::= OR REPLACE.        { A = true; }
temporary(A) ::= .                   { A = false; }
temporary(A) ::= TEMPORARY.          { A = true; }
unique(A) ::= .                      { A = false; }
unique(A) ::= UNIQUE.                { A = true; }
if_exists(A) ::= .                   { A = false; }
if_exists(A) ::= IF EXISTS.          { A = true; }
if_not_exists(A) ::= .               { A = false; }
if_not_exists(A) ::= IF NOT EXISTS.  { A = true; }

nestable(A) ::= CREATE SCHEMA if_not_exists(I) simple_path(P). { A = STATEMENT(AST_CREATE_SCHEMA, .path = P, .if_not_exists = I); }
nestable(A) ::= CREATE temporary(T) TABLE if_not_exists(I) path(P) table(E).
  { A = STATEMENT(AST_CREATE_TABLE, .path = P, .is_temporary = T, .if_not_exists = I, .table = *E); }
nestable(A) ::= CREATE temporary(T) TABLE if_not_exists(I) path(P) columns_opt(L) AS mark(M) query(Q).
  { A = STATEMENT(AST_CREATE_TABLE_AS, .path = P, .is_temporary = T, .if_not_exists = I,
                  .view = {L, .query = Q, .source = build_source(b, M)}); }
nestable(A) ::= CREATE COMPONENT if_not_exists(I) path(P) table_or_none(E).
  { A = STATEMENT(AST_CREATE_COMPONENT, .path = P, .if_not_exists = I, .table = *E); }
nestable(A) ::= view_start(A) VIEW path(P) columns_opt(L) view_options(O) AS mark(M) query(Q).
  { A->path = P, A->view = (AstView){L, O, Q, build_source(b, M)}; }
%type view_start {AstStatement *}
view_start(A) ::= CREATE or_replace(R).           { A = STATEMENT(AST_CREATE_VIEW, .or_replace = R); }
view_start(A) ::= CREATE TEMPORARY.               { A = STATEMENT(AST_CREATE_VIEW, .is_temporary = true); }
view_start(A) ::= CREATE OR REPLACE TEMPORARY.    { A = STATEMENT(AST_CREATE_VIEW, .or_replace = true, .is_temporary = true); }
nestable(A) ::= CREATE unique(U) INDEX if_not_exists(I) name_opt(N) ON path(P) method LP index_columns(L) RP.
  { A = STATEMENT(AST_CREATE_INDEX, .path = {NULL, N.text, N.position}, .if_not_exists = I, .index = {P, L, U}); }
nestable(A) ::= CREATE TYPE path(P) AS ENUM LP labels(L) RP. { A = STATEMENT(AST_CREATE_ENUM, .path = P, .labels = L); }
nestable(A) ::= ALTER TYPE path(P) ADD VALUE if_not_exists(I) new_label(L).
  { A = STATEMENT(AST_ALTER_ENUM, .path = P, .if_not_exists = I, .labels = L); }
%type new_label {AstNameList}
new_label(A) ::= STRING(T).                        { START(A, build_word(b, T)); }
new_label(A) ::= STRING(T) BEFORE|AFTER STRING(U). { START(A, build_word(b, T)); PUSH(A, build_word(b, U)); }

%type view_options {AstOptionList}
%type index_columns {AstNameList}
%type labels {AstNameList}
view_options(A) ::= .                       { CLEAR(A); }
view_options(A) ::= WITH LP options(L) RP.  { A = L; }
method ::= .
method ::= USING name.
index_columns(A) ::= name(N) descending nulls.                         { START(A, N); }
index_columns(A) ::= index_columns(A) COMMA name(N) descending nulls.  { PUSH(A, N); }
labels(A) ::= STRING(T).                    { START(A, build_word(b, T)); }
labels(A) ::= labels(A) COMMA STRING(T).    { PUSH(A, build_word(b, T)); }

%type table {AstTable *}
%type table_or_none {AstTable *}
%type elements {AstTable *}
%type element {AstTable *}
%type column {AstTable *}
%type table_constraint {AstTable *}
table_or_none(A) ::= .                          { A = build_alloc(b, sizeof(AstTable)); }
table_or_none(A) ::= table(A).
table(A) ::= LP RP.                             { A = build_alloc(b, sizeof(AstTable)); }
table(A) ::= LP elements(L) RP.                 { A = L; }
elements(A) ::= element(A).
elements(A) ::= elements(A) COMMA element(E).   { build_table_merge(b, A, E); }
element(A) ::= column(A).
element(A) ::= table_constraint(A).
column(A) ::= name(N) type(Y).                  { A = build_table_column(b, N, Y); }
column(A) ::= column(A) constraint_name NULL.
column(A) ::= column(A) constraint_name NOT NULL.           { A->columns.items->is_not_null = true; }
column(A) ::= column(A) constraint_name(N) on_column(C).    { build_column_constraint(b, A, N, C); }
column(A) ::= column(A) DEFAULT stored_expr(E).             { build_column_default(b, A, &(AstColumn){.default_value = E}); }
column(A) ::= column(A) GENERATED ALWAYS AS LP stored_expr(E) RP STORED. { build_column_default(b, A, &(AstColumn){.generated = E}); }
column(A) ::= column(A) GENERATED ALWAYS AS IDENTITY.       { build_column_default(b, A, &(AstColumn){.identity = AST_IDENTITY_ALWAYS}); }
column(A) ::= column(A) GENERATED BY DEFAULT AS IDENTITY.   { build_column_default(b, A, &(AstColumn){.identity = AST_IDENTITY_BY_DEFAULT}); }
table_constraint(A) ::= constraint_name(N) on_table(C).     { A = build_table_constraint(b, N, C); }

%type constraint_name {AstName}
%type on_column {AstConstraint *}
%type on_table {AstConstraint *}
%type key {AstConstraint *}
%type check {AstConstraint *}
%type references {AstConstraint *}
%type key_action {AstKeyAction}
constraint_name(A) ::= .                              { CLEAR(A); }
constraint_name(A) ::= CONSTRAINT name(N).            { A = N; }
on_column(A) ::= key(A).
on_column(A) ::= check(A).
on_column(A) ::= references(A).
on_table(A) ::= key(A) columns(L).                    { A->columns = L; }
on_table(A) ::= check(A).
on_table(A) ::= FOREIGN KEY columns(L) references(C). { C->columns = L, A = C; }
key(A) ::= PRIMARY(T) KEY.                            { A = NODE(AstConstraint, AST_PRIMARY_KEY, T.start); }
key(A) ::= UNIQUE(T).                                 { A = NODE(AstConstraint, AST_UNIQUE, T.start); }
check(A) ::= CHECK(T) LP stored_expr(E) RP.           { A = NODE(AstConstraint, AST_CHECK, T.start, .check = E); }
references(A) ::= REFERENCES(T) path(P) columns_opt(L).
  { A = NODE(AstConstraint, AST_FOREIGN_KEY, T.start, .referenced = P, .referenced_columns = L); }
references(A) ::= references(A) ON DELETE key_action(K).  { A->on_delete = K; }
references(A) ::= references(A) ON UPDATE key_action(K).  { A->on_update = K; }
key_action(A) ::= NO ACTION.    { A = AST_NO_ACTION; }
key_action(A) ::= RESTRICT.     { A = AST_RESTRICT; }
key_action(A) ::= CASCADE.      { A = AST_CASCADE; }
key_action(A) ::= SET NULL.     { A = AST_SET_NULL; }
key_action(A) ::= SET DEFAULT.  { A = AST_SET_DEFAULT; }

//////// ALTER TABLE and DROP

%type alter {AstAlter *}
nestable(A) ::= ALTER TABLE|COMPONENT if_exists(I) path(P) alter(C) cascade(K).
  { A = STATEMENT(AST_ALTER_TABLE, .path = P, .if_exists = I, .alter = *C, .cascade = K); }
alter(A) ::= ADD column_opt if_not_exists(I) column(T).  { A = NODE(AstAlter, AST_ALTER_ADD, *T, .is_optional = I); }
alter(A) ::= ADD table_constraint(T).                    { A = NODE(AstAlter, AST_ALTER_ADD, *T); }
alter(A) ::= DROP column_opt if_exists(I) name(N).       { A = NODE(AstAlter, AST_ALTER_DROP_COLUMN, .name = N, .is_optional = I); }
alter(A) ::= DROP CONSTRAINT if_exists(I) name(N).       { A = NODE(AstAlter, AST_ALTER_DROP_CONSTRAINT, .name = N, .is_optional = I); }
alter(A) ::= RENAME TO name(N).                          { A = NODE(AstAlter, AST_ALTER_RENAME, .new_name = N); }
alter(A) ::= RENAME column_opt name(O) TO name(N).       { A = NODE(AstAlter, AST_ALTER_RENAME_COLUMN, .name = O, .new_name = N); }
alter(A) ::= ALTER column_opt name(N) SET DEFAULT stored_expr(E).
  { A = NODE(AstAlter, AST_ALTER_SET_DEFAULT, .name = N, .default_value = E); }
alter(A) ::= ALTER column_opt name(N) DROP DEFAULT.      { A = NODE(AstAlter, AST_ALTER_SET_DEFAULT, .name = N); }
alter(A) ::= ALTER column_opt name(N) SET NOT NULL.      { A = NODE(AstAlter, AST_ALTER_SET_NOT_NULL, .name = N); }
alter(A) ::= ALTER column_opt name(N) DROP NOT NULL.     { A = NODE(AstAlter, AST_ALTER_DROP_NOT_NULL, .name = N); }
alter(A) ::= ALTER column_opt name(N) set_data TYPE type(Y) conversion(E).
  { A = NODE(AstAlter, AST_ALTER_TYPE, .name = N, .type = Y, .default_value = E); }
%type conversion {AstStoredExpr}
conversion(A) ::= .                      { CLEAR(A); }
conversion(A) ::= USING stored_expr(E).  { A = E; }
set_data ::= .
set_data ::= SET NAME.
column_opt ::= .
column_opt ::= COLUMN.

%type object_kind {AstObjectKind}
%type grantable {AstObjectKind}
%type objects {AstObjectList}
%type object {AstObject}
nestable(A) ::= DROP object_kind(K) if_exists(I) objects(L) cascade(C).
  { A = STATEMENT(AST_DROP, .drop = {K, L}, .if_exists = I, .cascade = C); }
object_kind(A) ::= grantable(A).
object_kind(A) ::= COMPONENT.   { A = AST_OBJECT_COMPONENT; }
object_kind(A) ::= VIEW.        { A = AST_OBJECT_VIEW; }
object_kind(A) ::= INDEX.       { A = AST_OBJECT_INDEX; }
object_kind(A) ::= TYPE.        { A = AST_OBJECT_TYPE; }
object_kind(A) ::= SYSTEM.      { A = AST_OBJECT_SYSTEM; }
object_kind(A) ::= ROLE|USER.   { A = AST_OBJECT_ROLE; }
grantable(A) ::= TABLE.         { A = AST_OBJECT_TABLE; }
grantable(A) ::= SCHEMA.        { A = AST_OBJECT_SCHEMA; }
grantable(A) ::= FUNCTION.      { A = AST_OBJECT_FUNCTION; }
grantable(A) ::= PROCEDURE.     { A = AST_OBJECT_PROCEDURE; }
grantable(A) ::= ROUTINE.       { A = AST_OBJECT_ROUTINE; }
objects(A) ::= object(O).                   { START(A, O); }
objects(A) ::= objects(A) COMMA object(O).  { PUSH(A, O); }
object(A) ::= path(P).                      { A = (AstObject){P}; }
object(A) ::= path(P) signature(L).         { A = (AstObject){P, true, L}; }

%type commented {AstComment}
statement(A) ::= COMMENT ON commented(C) IS NULL.       { A = STATEMENT(AST_COMMENT, .comment = C); }
statement(A) ::= COMMENT ON commented(C) IS STRING(T).  { C.text = build_word(b, T).text, A = STATEMENT(AST_COMMENT, .comment = C); }
commented(A) ::= object_kind(K) object(O).              { A = (AstComment){K, O}; }
commented(A) ::= COLUMN dotted(D).                      { A = build_column_comment(b, D); }

//////// Routines and systems

%type routine {AstStatement *}
nestable(A) ::= routine(A).                        { build_check_routine(b, &A->routine); }
nestable(A) ::= routine(A) RETURN stored_expr(E).  { build_body(b, &A->routine, E.source, true); }
routine(A) ::= CREATE or_replace(R) PROCEDURE path(P) signature(L).
  { A = STATEMENT(AST_CREATE_PROCEDURE, .path = P, .or_replace = R, .routine = {L}); }
routine(A) ::= CREATE or_replace(R) FUNCTION path(P) signature(L) RETURNS setof(S) type(Y).
  { A = STATEMENT(AST_CREATE_FUNCTION, .path = P, .or_replace = R, .routine = {L, Y, S}); }
routine(A) ::= CREATE or_replace(R) FUNCTION path(P) signature(L) RETURNS TABLE LP fields(C) RP.
  { A = STATEMENT(AST_CREATE_FUNCTION, .path = P, .or_replace = R, .routine = {L, .returns_set = true, .result_columns = C}); }
routine(A) ::= routine(A) LANGUAGE NAME|STRING(T).  { build_language(b, &A->routine, build_word(b, T)); }
routine(A) ::= routine(A) AS STRING(T).             { build_body(b, &A->routine, build_string(b, T), false); }
routine(A) ::= routine(A) STRICT.                   { A->routine.is_strict = true; }
routine(A) ::= routine(A) SECURITY DEFINER.         { A->routine.is_security_definer = true; }
routine(A) ::= routine(A) SECURITY INVOKER.         { A->routine.is_security_definer = false; }
routine(A) ::= routine(A) IMMUTABLE|STABLE|VOLATILE.
routine(A) ::= routine(A) PARALLEL name.

statement(A) ::= DO STRING(T) do_language.     { A = build_do(b, T); }
statement(A) ::= DO plpgsql STRING(T).         { A = build_do(b, T); }
do_language ::= .
do_language ::= plpgsql.
plpgsql ::= LANGUAGE NAME|STRING(T).           { build_check_do_language(b, build_word(b, T)); }

%type setof {bool}
%type signature {AstColumnList}
%type arguments {AstColumnList}
%type fields {AstColumnList}
%type argument {AstColumn *}
%type initial {AstStoredExpr}
setof(A) ::= .                                      { A = false; }
setof(A) ::= SETOF.                                 { A = true; }
signature(A) ::= LP RP.                             { CLEAR(A); }
signature(A) ::= LP arguments(L) RP.                { A = L; }
arguments(A) ::= in_opt argument(C).                     { START(A, *C); }
arguments(A) ::= arguments(A) COMMA in_opt argument(C).  { PUSH(A, *C); }
argument(A) ::= type(Y) initial(E).                 { A = NODE(AstColumn, .type = Y, .default_value = E); }
argument(A) ::= name(N) type(Y) initial(E).         { A = NODE(AstColumn, N, Y, .default_value = E); }
in_opt ::= .
in_opt ::= IN.
initial(A) ::= .                                    { CLEAR(A); }
initial(A) ::= DEFAULT|EQ|ASSIGN stored_expr(E).    { A = E; }
fields(A) ::= name(N) type(Y).                      { START(A, (AstColumn){N, Y}); }
fields(A) ::= fields(A) COMMA name(N) type(Y).      { PUSH(A, (AstColumn){N, Y}); }

%type system {AstStatement *}
%type after {AstNameList}
%type before {AstNameList}
%type when {AstStoredExpr}
nestable(A) ::= system(A) AS mark(M) action(S).  { A->system.body = build_located(b, M, S); }
nestable(A) ::= ALTER SYSTEM path(P) ENABLE.     { A = STATEMENT(AST_ALTER_SYSTEM, .path = P, .is_enabled = true); }
nestable(A) ::= ALTER SYSTEM path(P) DISABLE.    { A = STATEMENT(AST_ALTER_SYSTEM, .path = P); }
nestable(A) ::= ALTER SCHEDULE path(P) ORDER LP names(L) RP.
  { A = STATEMENT(AST_ALTER_SCHEDULE, .path = P, .labels = L); }
system(A) ::= CREATE or_replace(R) SYSTEM path(P) IN name(S) after(F) before(B) when(W).
  { A = STATEMENT(AST_CREATE_SYSTEM, .path = P, .or_replace = R, .system = {S, F, B, W}); }
after(A) ::= .                           { CLEAR(A); }
after(A) ::= AFTER names(L).             { A = L; }
before(A) ::= .                          { CLEAR(A); }
before(A) ::= BEFORE names(L).           { A = L; }
when(A) ::= .                            { CLEAR(A); }
when(A) ::= WHEN LP stored_expr(E) RP.   { A = E; }

//////// Roles and privileges

%type role {AstStatement *}
%type role_start {AstStatement *}
nestable(A) ::= role(A).
nestable(A) ::= ALTER ROLE|USER name(N) SET setting(S).   { S.role = N, A = STATEMENT(AST_ALTER_ROLE_SET, .setting = S); }
nestable(A) ::= ALTER ROLE|USER name(N) RESET subject(S). { A = STATEMENT(AST_ALTER_ROLE_SET, .setting = {S, .role = N}); }
role_start(A) ::= CREATE ROLE simple_path(P).      { A = STATEMENT(AST_CREATE_ROLE, .path = P); }
role_start(A) ::= CREATE USER simple_path(P).      { A = build_user(b, P); }
role_start(A) ::= ALTER ROLE|USER simple_path(P).  { A = STATEMENT(AST_ALTER_ROLE, .path = P); }
role(A) ::= role_start(A) with_opt.
role(A) ::= role(A) name(N).                       { build_role_flag(b, &A->role, N); }
role(A) ::= role(A) PASSWORD STRING(T).            { build_role_option(b, &A->role, "password", build_word(b, T).text); }
role(A) ::= role(A) PASSWORD NULL.                 { build_role_option(b, &A->role, "password", NULL); }
role(A) ::= role(A) CONNECTION LIMIT word(W).      { build_role_option(b, &A->role, "connection_limit", W.text); }
role(A) ::= role(A) IN ROLE names(L).              { A->role.in_roles = L; }
with_opt ::= .
with_opt ::= WITH.

%type privileges {AstNameList}
%type privilege {AstName}
%type granted {AstGrant}
nestable(A) ::= GRANT privileges(P) ON granted(G) TO names(L).  { A = STATEMENT(AST_GRANT, .grant = build_privileges(b, P, G, L)); }
nestable(A) ::= GRANT privileges(P) TO names(L).                { A = STATEMENT(AST_GRANT, .grant = build_memberships(b, P, L)); }
nestable(A) ::= REVOKE privileges(P) ON granted(G) FROM names(L) cascade.
  { A = STATEMENT(AST_REVOKE, .grant = build_privileges(b, P, G, L)); }
nestable(A) ::= REVOKE privileges(P) FROM names(L) cascade.     { A = STATEMENT(AST_REVOKE, .grant = build_memberships(b, P, L)); }
privileges(A) ::= privilege(N).                      { START(A, N); }
privileges(A) ::= privileges(A) COMMA privilege(N).  { PUSH(A, N); }
privilege(A) ::= NAME|SELECT|CREATE(T).              { A = build_name(b, T); }
privilege(A) ::= ALL(T).                             { A = build_name(b, T); }
privilege(A) ::= ALL(T) PRIVILEGES.                  { A = build_name(b, T); }
granted(A) ::= objects(L).                           { A = (AstGrant){.kind = AST_OBJECT_TABLE, .objects = L}; }
granted(A) ::= grantable(K) objects(L).              { A = (AstGrant){.kind = K, .objects = L}; }
granted(A) ::= ALL name(N) IN SCHEMA objects(L).     { A = build_schema_wide(b, N, L); }

//////// Settings and transactions

%type setting {AstSetting}
%type subject {const char *}
%type word {AstName}
%type words {AstNameList}
nestable(A) ::= SET setting(S).          { A = STATEMENT(AST_SET, .setting = S); }
nestable(A) ::= SET SESSION setting(S).  { A = STATEMENT(AST_SET, .setting = S); }
nestable(A) ::= SET LOCAL setting(S).    { S.is_local = true, A = STATEMENT(AST_SET, .setting = S); }
nestable(A) ::= SET SESSION AUTHORIZATION word(W). { A = STATEMENT(AST_SET, .setting = {"session_authorization", W.text}); }
nestable(A) ::= SET SESSION AUTHORIZATION DEFAULT. { A = STATEMENT(AST_SET, .setting = {"session_authorization"}); }
nestable(A) ::= RESET subject(S).        { A = STATEMENT(AST_RESET, .setting = {S}); }
statement(A) ::= SHOW subject(S).        { A = STATEMENT(AST_SHOW, .setting = {S}); }
setting(A) ::= dotted(D) TO|EQ words(L). { A = (AstSetting){build_join_text(b, D, "."), build_join_text(b, L, ", ")}; }
setting(A) ::= dotted(D) TO|EQ DEFAULT.  { A = (AstSetting){build_join_text(b, D, ".")}; }
setting(A) ::= TIME ZONE word(W).        { A = (AstSetting){"timezone", W.text}; }
setting(A) ::= ROLE word(W).             { A = (AstSetting){"role", W.text}; }
setting(A) ::= ROLE TO|EQ word(W).       { A = (AstSetting){"role", W.text}; }
subject(A) ::= dotted(D).                { A = build_join_text(b, D, "."); }
subject(A) ::= ALL.                      { A = NULL; }
subject(A) ::= TIME ZONE.                { A = "timezone"; }
subject(A) ::= SESSION AUTHORIZATION.    { A = "session_authorization"; }
subject(A) ::= TRANSACTION ISOLATION LEVEL.  { A = "transaction_isolation"; }
word(A) ::= NAME|STRING|INTEGER|DECIMAL|TRUE|FALSE|ON(T).  { A = build_word(b, T); }
word(A) ::= MINUS INTEGER|DECIMAL(T).    { A = build_negative_word(b, T); }
words(A) ::= word(W).                    { START(A, W); }
words(A) ::= words(A) COMMA word(W).     { PUSH(A, W); }

%type modes {AstTransaction}
%type isolation {AstIsolation}
statement(A) ::= BEGIN work_opt modes(M).     { A = STATEMENT(AST_BEGIN, .transaction = M); }
statement(A) ::= START TRANSACTION modes(M).  { A = STATEMENT(AST_BEGIN, .transaction = M); }
statement(A) ::= SET TRANSACTION modes(M).    { A = STATEMENT(AST_SET_TRANSACTION, .transaction = M); }
statement(A) ::= SET SESSION CHARACTERISTICS AS TRANSACTION modes(M). { A = STATEMENT(AST_SET_TRANSACTION, .transaction = M); }
statement(A) ::= COMMIT|END work_opt.         { A = STATEMENT(AST_COMMIT); }
statement(A) ::= ROLLBACK|ABORT work_opt.     { A = STATEMENT(AST_ROLLBACK); }
statement(A) ::= SAVEPOINT simple_path(P).    { A = STATEMENT(AST_SAVEPOINT, .path = P); }
statement(A) ::= RELEASE savepoint(P).        { A = STATEMENT(AST_RELEASE, .path = P); }
statement(A) ::= ROLLBACK|ABORT work_opt TO savepoint(P).  { A = STATEMENT(AST_ROLLBACK_TO, .path = P); }
%type savepoint {AstPath}
savepoint(A) ::= simple_path(A).
savepoint(A) ::= SAVEPOINT simple_path(P).    { A = P; }
work_opt ::= .
work_opt ::= WORK|TRANSACTION.
modes(A) ::= .                                                 { CLEAR(A); }
modes(A) ::= modes(A) comma_opt ISOLATION LEVEL isolation(I).  { A.isolation = I; }
modes(A) ::= modes(A) comma_opt READ ONLY.                     { A.is_read_only = true; }
modes(A) ::= modes(A) comma_opt READ WRITE.                    { A.is_read_only = false; }
modes(A) ::= modes(A) comma_opt not_opt DEFERRABLE.
comma_opt ::= .
comma_opt ::= COMMA.
isolation(A) ::= READ COMMITTED|UNCOMMITTED.  { A = AST_READ_COMMITTED; }
isolation(A) ::= REPEATABLE READ.             { A = AST_REPEATABLE_READ; }
isolation(A) ::= SERIALIZABLE.                { A = AST_SERIALIZABLE; }

//////// EXPLAIN, COPY, files and history

%type options {AstOptionList}
%type option {AstOption}
options(A) ::= option(O).                   { START(A, O); }
options(A) ::= options(A) COMMA option(O).  { PUSH(A, O); }
option(A) ::= NAME|NULL(T).                 { A = (AstOption){build_name(b, T), "true"}; }
option(A) ::= NAME|NULL(T) word(W).         { A = (AstOption){build_name(b, T), W.text}; }
option(A) ::= NAME|NULL(T) EQ word(W).      { A = (AstOption){build_name(b, T), W.text}; }

%type analyze {AstExplain}
statement(A) ::= EXPLAIN analyze(Z) mark(M) explainable(S). { A = STATEMENT(AST_EXPLAIN, .explain = {Z.is_analyze, Z.shows_code, build_located(b, M, S)}); }
analyze(A) ::= . [LOOSEST]        { A = (AstExplain){false}; }
analyze(A) ::= VERBOSE.           { A = (AstExplain){false}; }
analyze(A) ::= ANALYZE.           { A = (AstExplain){true}; }
analyze(A) ::= ANALYZE VERBOSE.   { A = (AstExplain){true}; }
analyze(A) ::= LP options(L) RP.  { A = build_explain(b, L); }

%type copy_options {AstOptionList}
%type old_options {AstOptionList}
%type old_value {AstName}
statement(A) ::= COPY path(P) columns_opt(L) FROM NAME|STRING(T) with_opt copy_options(O).
  { A = STATEMENT(AST_COPY, .copy = {P, L, NULL, true, build_copy_file(b, T, true), O}); }
statement(A) ::= COPY path(P) columns_opt(L) TO NAME|STRING(T) with_opt copy_options(O).
  { A = STATEMENT(AST_COPY, .copy = {P, L, NULL, false, build_copy_file(b, T, false), O}); }
statement(A) ::= COPY subquery(Q) TO NAME|STRING(T) with_opt copy_options(O).
  { A = STATEMENT(AST_COPY, .copy = {.query = Q, .file = build_copy_file(b, T, false), .options = O}); }
copy_options(A) ::= LP options(L) RP.              { A = L; }
copy_options(A) ::= old_options(A).
old_options(A) ::= .                               { CLEAR(A); }
old_options(A) ::= old_options(A) NAME(T).         { PUSH(A, build_copy_flag(b, T)); }
old_options(A) ::= old_options(A) NAME(T) old_value(V).  { PUSH(A, (AstOption){build_name(b, T), V.text}); }
old_options(A) ::= old_options(A) NULL(T) old_value(V).  { PUSH(A, (AstOption){build_name(b, T), V.text}); }
old_value(A) ::= STRING(T).                        { A = build_word(b, T); }
old_value(A) ::= AS STRING(T).                     { A = build_word(b, T); }

statement(A) ::= SAVE TO STRING(T).                   { A = STATEMENT(AST_SAVE, .file = build_word(b, T).text); }
statement(A) ::= LOAD FROM STRING(T).                 { A = STATEMENT(AST_LOAD, .file = build_word(b, T).text); }
statement(A) ::= REWIND TO expr(E).                   { A = STATEMENT(AST_REWIND, .expr = E); }
statement(A) ::= DEALLOCATE prepare_opt simple_path(P). { A = STATEMENT(AST_DEALLOCATE, .path = P); }
statement(A) ::= DEALLOCATE prepare_opt ALL.          { A = STATEMENT(AST_DEALLOCATE); }
// Pools send these. There are no cursors or listeners to end.
statement(A) ::= CLOSE(T) ALL.                        { A = STATEMENT(AST_DISCARD, .path = {NULL, "CLOSE CURSOR ALL", T.start}); }
statement(A) ::= UNLISTEN(T) STAR|NAME.               { A = STATEMENT(AST_DISCARD, .path = {NULL, "UNLISTEN", T.start}); }
statement(A) ::= DISCARD NAME|ALL|TEMPORARY(T).               { A = STATEMENT(AST_DISCARD, .path = {NULL, build_name(b, T).text, T.start}); }
prepare_opt ::= .
prepare_opt ::= PREPARE.


//////// plpgsql bodies

%type block {AstStep *}
%type variables {AstColumnList}
%type not_null {bool}
block(A) ::= BEGIN steps(L) END.                       { A = STEP(AST_STEP_BLOCK, .steps = L); }
block(A) ::= DECLARE variables(V) BEGIN steps(L) END.  { A = STEP(AST_STEP_BLOCK, .variables = V, .steps = L); }
variables(A) ::= .                                     { CLEAR(A); }
variables(A) ::= variables(A) DECLARE.
variables(A) ::= variables(A) name(N) type(Y) not_null(U) initial(E) SEMICOLON.
  { PUSH(A, (AstColumn){N, Y, U, .default_value = E}); }
not_null(A) ::= .          { A = false; }
not_null(A) ::= NOT NULL.  { A = true; }

%type steps {AstStepList}
%type step {AstStep *}
steps(A) ::= .                                    { CLEAR(A); }
steps(A) ::= steps(L) mark(M) step(S) SEMICOLON.  { A = build_add_step(b, L, M, S); }
steps(A) ::= steps(L) mark(M) nestable(S) into_opt end(E) SEMICOLON.
  { A = build_add_step(b, L, M, build_sql_step(b, M, E, S)); }
step(A) ::= block(A).
step(A) ::= NULL.                                 { A = NULL; }
step(A) ::= name(N) ASSIGN|EQ expr(E).            { A = STEP(AST_STEP_ASSIGN, .variable = N, .expr = E); }
step(A) ::= PERFORM(T) select(Q) tail_opt(L).     { A = build_perform(b, T.start, build_tail(b, (AstWith){0}, Q, L)); }
step(A) ::= branches(A) END IF.
step(A) ::= branches(A) ELSE steps(L) END IF.     { PUSH(A->branches, (AstBranch){NULL, L}); }
step(A) ::= loop(L).                              { A = STEP(AST_STEP_LOOP, .steps = L); }
step(A) ::= WHILE expr(E) loop(L).                { A = STEP(AST_STEP_LOOP, .expr = E, .steps = L); }
step(A) ::= FOR names(N) IN range(R) for_body(L).          { A = R, A->variable = build_counter(b, N), A->steps = L; }
step(A) ::= FOR names(N) IN REVERSE range(R) for_body(L).
  { A = R, A->variable = build_counter(b, N), A->steps = L, A->is_reverse = true; }
step(A) ::= FOR names(N) IN(T) row_source(S) end(E) for_body(L).
  { A = STEP(AST_STEP_FOR_ROWS, .into = N, .statement = build_spanned(b, T.end, E, S), .steps = L); }
step(A) ::= EXIT condition(E).                    { A = STEP(AST_STEP_EXIT, .expr = E); }
step(A) ::= CONTINUE condition(E).                { A = STEP(AST_STEP_CONTINUE, .expr = E); }
step(A) ::= RETURN expr_opt(E).                   { A = STEP(AST_STEP_RETURN, .expr = E); }
step(A) ::= raise(A).
step(A) ::= raise_using(A).
step(A) ::= GET DIAGNOSTICS name(N) ASSIGN|EQ name(I).  { A = build_diagnostics(b, N, I); }

into_opt ::= . [LOOSEST]
into_opt ::= INTO(T) names(L).         { build_into(b, T, (Into){L, false}); }
into_opt ::= INTO(T) STRICT names(L).  { build_into(b, T, (Into){L, true}); }

%type branches {AstStep *}
%type loop {AstStepList}
%type for_body {AstStepList}
%type range {AstStep *}
%type row_source {AstStatement *}
%type stride {AstExpr *}
%type condition {AstExpr *}
branches(A) ::= IF expr(E) THEN steps(L).                 { A = STEP(AST_STEP_IF), PUSH(A->branches, (AstBranch){E, L}); }
branches(A) ::= branches(A) ELSIF expr(E) THEN steps(L).  { PUSH(A->branches, (AstBranch){E, L}); }
loop(A) ::= LOOP steps(L) END LOOP.  { A = L; }
for_body(A) ::= FOR_BODY steps(L) END LOOP.     { A = L; }
range(A) ::= expr(F) DOTS expr(T) stride(S).    { A = STEP(AST_STEP_FOR, .expr = F, .stop = T, .stride = S); }
row_source(A) ::= query(Q).                     { A = STATEMENT(AST_QUERY, .query = Q); }
row_source(A) ::= whole_write(A).
stride(A) ::= .                      { A = NULL; }
stride(A) ::= BY expr(E).            { A = E; }
condition(A) ::= .                   { A = NULL; }
condition(A) ::= WHEN expr(E).       { A = E; }

%type raise {AstStep *}
%type raise_using {AstStep *}
raise(A) ::= RAISE name_opt(N) STRING(T).                 { A = build_raise(b, N, T, (AstExprList){0}); }
raise(A) ::= RAISE name_opt(N) STRING(T) COMMA exprs(L).  { A = build_raise(b, N, T, L); }
raise_using(A) ::= raise(A) USING name(N) ASSIGN|EQ expr(E).        { build_raise_option(b, A, N, E); }
raise_using(A) ::= raise_using(A) COMMA name(N) ASSIGN|EQ expr(E).  { build_raise_option(b, A, N, E); }

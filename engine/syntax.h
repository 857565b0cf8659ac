/* The parser, with trees in an arena and failures as Errors. */
#pragma once

#include "grammar/ast.h"
#include "storage/base/arena.h"
#include "storage/base/error.h"

/* As parse_statement, parse_expression and parse_block. */
bool syntax_statement(Arena *arena, const char *text, int *offset, AstStatement **statement, Error *error);
AstExpr *syntax_expression(Arena *arena, const char *text, Error *error);
AstStep *syntax_block(Arena *arena, const char *text, Error *error);
/* A source whose positions count from the start of `text`. */
AstSource syntax_source(const char *text);

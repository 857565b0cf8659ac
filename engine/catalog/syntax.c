/* Calls the parser. */
#include "engine/catalog/catalog.h"
#include "grammar/parse.h"

#include <string.h>

static void *allocate(void *arena, size_t size) { return arena_alloc(arena, size); }

static bool fail(const ParseError *cause, const char *text, Error *error) {
    error_set(error, cause->state, "%s", cause->message);
    error_locate(error, text, cause->position);
    return false;
}

bool syntax_statement(Arena *arena, const char *text, int *offset, AstStatement **statement, Error *error) {
    ParseError cause;
    return parse_statement(text, offset, (ParseMemory){allocate, arena}, statement, &cause) ||
           fail(&cause, text, error);
}

AstExpr *syntax_expression(Arena *arena, const char *text, Error *error) {
    ParseError cause;
    AstExpr *expr = parse_expression(text, (ParseMemory){allocate, arena}, &cause);
    if (!expr) fail(&cause, text, error);
    return expr;
}

AstStep *syntax_block(Arena *arena, const char *text, Error *error) {
    ParseError cause;
    AstStep *block = parse_block(text, (ParseMemory){allocate, arena}, &cause);
    if (!block) fail(&cause, text, error);
    return block;
}

AstSource syntax_source(const char *text) { return (AstSource){text, 0, (int)strlen(text)}; }

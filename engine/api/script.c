/* Scripts: several statements in one text. */
#include "engine/api/private.h"
#include "grammar/parse.h"
#include "grammar/token.h"

#include <limits.h>
#include <string.h>

static bool start_script(Session *session, const char *sql) {
    atomic_store(&session->interrupt, INTERRUPT_NONE);
    if (strnlen(sql, INT_MAX / 2) < INT_MAX / 2) return true;
    error_set(&session->error, STATE_PROGRAM_LIMIT_EXCEEDED, "a script may be at most 1 GB long");
    return statement_refuse(session);
}

/* A cancel that came too late for one statement stops the next. */
static const ColonnadeResult *run_in_script(ColonnadeStatement *statement) {
    if (!statement) return NULL;
    Session *session = statement->session;
    if (atomic_load(&session->interrupt) != INTERRUPT_CANCEL) return colonnade_run(statement);
    session_interrupted(session);
    statement_refuse(session);
    colonnade_cancel(session);
    return NULL;
}

const ColonnadeResult *colonnade_execute(Session *session, const char *sql) {
    ColonnadeStatement *previous = session->statements->last_executed,
                       *last = NULL; /* `sql` may lie in its result */
    const ColonnadeResult *result = NULL;
    for (int offset = 0, ok = start_script(session, sql); ok;) {
        ColonnadeStatement *statement = statement_parse(session, sql, &offset);
        if (statement && !statement->ast && last) {
            colonnade_statement_free(statement);
            break;
        }
        colonnade_statement_free(last);
        last = statement;
        result = run_in_script(statement);
        ok = result && sql[offset];
    }
    colonnade_statement_free(previous);
    session->statements->last_executed = last;
    return result;
}

static void name_script(Session *session, const ColonnadeScript *script, int start) {
    int position = session->error.position >= start ? session->error.position : start;
    if (!script->name) return;
    report_context(session, "%s:%d", script->name, line_number(script->sql, position));
    report_failure(session);
}

/* A mod is one transaction, whatever blocks its text has. */
static const ColonnadeResult *run_in_mod(ColonnadeStatement *statement) {
    if (!statement) return NULL;
    AstStatementKind kind = statement->ast->kind;
    if (kind == AST_BEGIN || kind == AST_COMMIT) return &statement->result;
    if ((kind < AST_SAVEPOINT || kind > AST_ROLLBACK) && kind != AST_LOAD && kind != AST_DISCARD)
        return run_in_script(statement);
    error_set(&statement->session->error, STATE_ACTIVE_SQL_TRANSACTION,
              "a mod is one transaction, so it cannot hold savepoints, ROLLBACK, LOAD or DISCARD");
    statement_refuse(statement->session);
    return NULL;
}

static bool run_script(Session *session, const ColonnadeScript *script) {
    bool all_ok = true;
    if (!start_script(session, script->sql)) return false;
    for (int offset = 0;;) {
        int start = offset;
        ColonnadeStatement *statement = statement_parse(session, script->sql, &offset);
        if (statement && !statement->ast) {
            colonnade_statement_free(statement);
            return all_ok;
        }
        const ColonnadeResult *result =
            script->is_mod && session->is_loading ? run_in_mod(statement) : run_in_script(statement);
        if (result && script->on_result) script->on_result(script->user, result);
        if (!result) name_script(session, script, statement ? statement->ast->source.start : start);
        colonnade_statement_free(statement);
        if (result) continue;
        all_ok = false;
        if (!script->on_error) return false;
        script->on_error(script->user, colonnade_error(session));
        if (offset == start || atomic_load(&session->interrupt) == INTERRUPT_CANCEL) return false;
    }
}

bool colonnade_run_script(Session *session, const ColonnadeScript *script) {
    bool was_mod = session->runs_mod;
    session->runs_mod |= script->is_mod;
    bool ok = run_script(session, script);
    session->runs_mod = was_mod;
    return ok;
}

size_t colonnade_statement_length(const char *sql) {
    for (Token token = token_scan(sql, 0); token.kind != TOKEN_END; token = token_scan(sql, token.end))
        if (sql[token.start] == ';') return (size_t)token.end;
    return 0;
}

bool colonnade_is_blank(const char *sql) { return parse_ending(sql) == PARSE_BLANK; }

/* Statements and transaction blocks: where each begins and ends. commit.c does the ending. */
#include "engine/session/private.h"
#include "query/functions/timestamp.h"
#include "storage/base/clock.h"

#include <assert.h>

static bool refuse_in_failed_transaction(Session *session) {
    return session->transaction != COLONNADE_FAILED_TRANSACTION ||
           error_set(&session->error, STATE_IN_FAILED_SQL_TRANSACTION,
                     "current transaction is aborted, commands ignored until end of transaction block");
}

bool session_enter(Session *session) {
    session->statement_count++;
    if (!session->began_at) session->began_at = timestamp_now();
    report_clear(session);
    atomic_store_explicit(&session->interrupt, INTERRUPT_NONE, memory_order_relaxed);
    session->is_timed = atomic_load_explicit(&session->database->times_systems, memory_order_relaxed);
    int64_t timeout = session->settings.statement_timeout * NANOSECONDS_PER_MILLISECOND;
    if (!session_choose_snapshot(session) || !refuse_in_failed_transaction(session) ||
        !session_follow_roles(session))
        return false;
    if (session->txn->swept_version != session->catalog_version) {
        UPCALL(session, routines_sweep)(session);
        session->txn->swept_version = session->catalog_version;
    }
    return !timeout || database_set_deadline(session, clock_nanoseconds() + timeout);
}

bool session_leave(Session *session, bool ok) {
    assert(!session->is_writing || session->txn->holds_writer);
    if (session->links->deadline) database_set_deadline(session, 0);
    if (!ok && session->error.state == STATE_QUERY_CANCELED && atomic_load(&session->interrupt))
        session_interrupted(session);
    snapshot_drop(&session->txn->held);
    if (ok && session->is_writing && session->account->is_remote && session->account->is_unprivileged)
        ok = session_check_growth(session);
    if (!ok)
        session_fail(session);
    else if (session->transaction == COLONNADE_IDLE)
        ok = session_end_transaction(session, true);
    else if (session->is_writing && session->settings.autocommits && !session->is_loading)
        ok = session_end_writing(session, true);
    else if (session->is_writing)
        session_set_writer_idle(session, true);
    else if (session->txn->holds_writer)
        session_release_writer(session);
    if (ok) return true;
    if (session->transaction != COLONNADE_IDLE) session->transaction = COLONNADE_FAILED_TRANSACTION;
    return report_failure(session);
}

static void warn(Session *session, SqlState state, const char *message) {
    Error warning;
    error_set(&warning, state, "%s", message);
    report_notice(session, "warning", &warning);
}

static const char *finish(Session *session, bool commits) {
    if (session->transaction == COLONNADE_IDLE)
        warn(session, STATE_NO_ACTIVE_SQL_TRANSACTION, "there is no transaction in progress");
    session->txn->block_count++;
    if (!commits || session->transaction == COLONNADE_FAILED_TRANSACTION) {
        session_rollback(session);
        return "ROLLBACK";
    }
    bool ok = session_resume(session);
    ok = session_end_transaction(session, ok) && ok;
    session->transaction = COLONNADE_IDLE;
    return ok ? "COMMIT" : NULL;
}

/* A transaction that keeps its snapshot writes only if nobody else has since, so it is always serializable.
 */
static bool take_modes(Session *session, AstTransaction modes) {
    static const char *const isolations[] = {[AST_READ_COMMITTED] = "read committed",
                                             [AST_REPEATABLE_READ] = "repeatable read",
                                             [AST_SERIALIZABLE] = "serializable"};
    session->txn->is_read_only |= modes.is_read_only;
    if (modes.is_read_only && !settings_set_local(session, "transaction_read_only", "on")) return false;
    if (!modes.isolation) return true;
    session->txn->is_repeatable = modes.isolation >= AST_REPEATABLE_READ;
    return settings_set_local(session, "transaction_isolation", isolations[modes.isolation]);
}

static const char *begin(Session *session, const AstStatement *statement) {
    if (!refuse_in_failed_transaction(session)) return NULL;
    if (statement->kind == AST_BEGIN) {
        if (session->transaction != COLONNADE_IDLE)
            warn(session, STATE_ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress");
        session->transaction = COLONNADE_IN_TRANSACTION;
        if (!session->began_at) session->began_at = timestamp_now();
    }
    bool is_repeatable = statement->transaction.isolation >= AST_REPEATABLE_READ;
    if (session->transaction != COLONNADE_IDLE) {
        if (!take_modes(session, statement->transaction)) return NULL;
    } else if (is_repeatable || statement->transaction.is_read_only) {
        error_set(&session->error, STATE_NO_ACTIVE_SQL_TRANSACTION,
                  "these modes can be set only inside a transaction");
        error_hint(&session->error, "Give them to BEGIN, or SET default_transaction_read_only = on.");
        return NULL;
    }
    return statement->kind == AST_BEGIN ? "BEGIN" : "SET";
}

static const char *use_savepoint(Session *session, const AstStatement *statement) {
    bool returns = statement->kind == AST_ROLLBACK_TO;
    if ((returns || refuse_in_failed_transaction(session)) && savepoints_run(session, statement))
        return returns ? "ROLLBACK" : statement->kind == AST_RELEASE ? "RELEASE" : "SAVEPOINT";
    session_fail(session);
    return NULL;
}

const char *session_control(Session *session, const AstStatement *statement) {
    report_clear(session);
    AstStatementKind kind = statement->kind;
    const char *tag = kind >= AST_COMMIT      ? finish(session, kind == AST_COMMIT)
                      : kind >= AST_SAVEPOINT ? use_savepoint(session, statement)
                                              : begin(session, statement);
    if (!tag) report_failure(session);
    return tag;
}

ColonnadeTransaction colonnade_transaction(const Session *session) { return session->transaction; }

uint64_t session_block_count(const Session *session) { return session->txn->block_count; }

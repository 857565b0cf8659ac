#include "client/web/links.h"

#include "client/report.h"

#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

const char *const link_names[LINK_COUNT] = {"play", "watch", "owner"};

static const struct {
    const char *options, *kind;
    /* Gives the statements that grant a new role its rights. Later starts leave those as the owner has them.
     */
    const char *rights;
} roles[LINK_COUNT] = {
    {"CONNECTION LIMIT 60", "guests",
     "SELECT 'GRANT player TO play_link' FROM catalog.roles WHERE name = 'player'"},
    /* Where spectators cannot read the game's tables, the link can. The host's own stay closed, since they
     * hold the files that lie beside a game. */
    {"CONNECTION LIMIT 30", "shared",
     "SELECT 'GRANT spectator TO watch_link' FROM catalog.roles WHERE name = 'spectator' "
     "UNION ALL SELECT 'ALTER ROLE watch_link SET server.niceness = 15; GRANT USAGE ON SCHEMA catalog TO "
     "watch_link;"
     " GRANT SELECT ON catalog.tables, catalog.columns, catalog.indexes, catalog.routines, catalog.enums,"
     " catalog.systems, catalog.components TO watch_link' "
     "UNION ALL SELECT 'GRANT USAGE ON SCHEMA ' || name || ' TO watch_link; GRANT SELECT ON ALL TABLES IN "
     "SCHEMA '"
     " || name || ' TO watch_link' "
     "FROM (SELECT DISTINCT '\"' || replace(schema, '\"', '\"\"') || '\"' AS name FROM catalog.tables"
     " WHERE schema NOT IN ('catalog', 'pg_catalog', 'information_schema', 'host', 'inbox', 'match')"
     " AND schema NOT IN (SELECT schema FROM catalog.grants WHERE role = 'spectator' AND privilege = "
     "'SELECT'))"
     " AS closed"},
    {"SUPERUSER", "shared", "SELECT ''"},
};

bool secret_make(Secret *secret) {
    unsigned char bytes[SECRET_DIGITS / 2];
    if (RAND_bytes(bytes, sizeof bytes) != 1) return report_error(stderr, "there is no source of randomness");
    for (size_t i = 0; i < sizeof bytes; i++) sprintf(secret->digits + 2 * i, "%02x", bytes[i]);
    return true;
}

static bool grant_rights(ColonnadeSession *session, const char *query) {
    ColonnadeStatement *statement = colonnade_prepare(session, query);
    const ColonnadeResult *grants = statement ? colonnade_run(statement) : NULL;
    bool ok = grants;
    for (int row = 0; ok && row < colonnade_row_count(grants); row++)
        ok = colonnade_execute(session, colonnade_text(grants, row, 0));
    if (!ok) report_session(session);
    if (statement) colonnade_statement_free(statement);
    return ok;
}

static bool renew(ColonnadeSession *session, int link, const Secret *secret) {
    char role[32], sql[512];
    snprintf(role, sizeof role, "%s" LINK_ROLE_ENDING, link_names[link]);
    snprintf(sql, sizeof sql, "SELECT FROM catalog.roles WHERE name = '%s'", role);
    const ColonnadeResult *found = colonnade_execute(session, sql);
    if (!found) return report_session(session);
    bool is_new = !colonnade_row_count(found);
    snprintf(sql, sizeof sql, "%s ROLE %s NOLOGIN %s PASSWORD '%s'; ALTER ROLE %s SET server.link = '%s'",
             is_new ? "CREATE" : "ALTER", role, is_new ? roles[link].options : "", secret->digits, role,
             roles[link].kind);
    /* The error's other lines would quote the secret. */
    if (!colonnade_execute(session, sql))
        return report_error(stderr, "%s", colonnade_error(session)->message);
    return !is_new || grant_rights(session, roles[link].rights);
}

bool links_renew(Host *host, Secret secrets[LINK_COUNT]) {
    for (int link = 0; link < LINK_COUNT; link++)
        if (!secret_make(&secrets[link]) || !renew(host->session, link, &secrets[link])) return false;
    return true;
}

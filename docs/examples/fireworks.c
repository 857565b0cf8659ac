/* Sparks fly and fall: components, systems, a prepared statement, and a result read by column. */
#include <colonnade.h>
#include <stdio.h>

static const char world[] =
    "CREATE COMPONENT spark (x REAL NOT NULL, y REAL NOT NULL, dx REAL NOT NULL, dy REAL NOT NULL);"
    "CREATE SYSTEM fly IN step AS UPDATE spark SET x = x + dx, y = y + dy, dy = dy - 0.1;"
    "CREATE SYSTEM land IN step AFTER fly AS DELETE FROM entities USING spark AS s"
    "  WHERE s.entity = entities.entity AND s.y < 0;"
    "INSERT INTO entities SELECT * FROM generate_series(1, 100);"
    "INSERT INTO spark SELECT entity, 30, 12, 2 * cos(entity), sin(entity) FROM entities";

static bool show(ColonnadeSession *session) {
    if (!colonnade_execute(session, world)) return false;
    ColonnadeStatement *step = colonnade_prepare(session, "RUN SCHEDULE step");
    ColonnadeStatement *row =
        colonnade_prepare(session, "SELECT x::INTEGER FROM spark WHERE y::INTEGER = $1");
    if (!step || !row) return false;
    for (int i = 0; i < 10; i++)
        if (!colonnade_run(step)) return false;

    for (int y = 18; y >= 0; y--) {
        const ColonnadeResult *sparks = colonnade_bind_integer(row, 1, y) ? colonnade_run(row) : NULL;
        if (!sparks) return false;
        const int32_t *x = colonnade_column_values(sparks, 0);
        char line[61];
        snprintf(line, sizeof line, "%60s", "");
        for (int i = 0; i < colonnade_row_count(sparks); i++) line[x[i]] = '*';
        puts(line);
    }
    return true;
}

int main(void) {
    Colonnade *database = colonnade_open(NULL);
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    bool ok = session && show(session);
    if (!ok) fprintf(stderr, "%s\n", session ? colonnade_error(session)->formatted : "out of memory");
    colonnade_session_close(session); /* and its statements */
    colonnade_close(database);
    return !ok;
}

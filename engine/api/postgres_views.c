/* The views and functions of pg_catalog and information_schema. They are made when a name of theirs is first
 * looked for, in a database of their own. So that takes no writer, a save holds nothing of them, and they
 * cost nothing where no tool asks. They are bound, like any view, to the tables of the database that reads
 * them. */
#include "engine/api/private.h"

#include <string.h>

extern const char postgres_script[]; /* the SQL of system_views/ */

enum { NAME_BITS = 1 << 14 };

typedef struct PostgresViews {
    Annex annex;                    /* first, so that it leads back here */
    uint64_t names[NAME_BITS / 64]; /* a bit for the hash of each name, so that others need not make them */
    pthread_mutex_t mutex;
    Colonnade *database;
} PostgresViews;

static size_t bit_of(const char *name, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = hash * 31 + (unsigned char)name[i];
    return hash_fold(0, hash) % NAME_BITS;
}

/* The new database must not look for them in yet another. */
static Colonnade *make(void) {
    Colonnade *database = colonnade_open(&(ColonnadeOptions){.thread_count = 1});
    if (database) memset(((PostgresViews *)database->definitions.catalog.annex)->names, 0, NAME_BITS / 8);
    Session *session = database ? colonnade_session_open(database) : NULL;
    bool ok = session &&
              colonnade_execute(session, "SET origin = 'built_in'; SET search_path = " PG_CATALOG_NAME) &&
              colonnade_execute(session, postgres_script);
    colonnade_session_close(session);
    if (ok) return database;
    colonnade_close(database);
    return NULL;
}

static const Object *find(Annex *annex, ObjectKind kind, const char *schema, const char *name) {
    PostgresViews *views = (PostgresViews *)annex;
    size_t bit = bit_of(name, strlen(name));
    if (!(views->names[bit / 64] >> bit % 64 & 1)) return NULL;
    pthread_mutex_lock(&views->mutex);
    if (!views->database) views->database = make();
    const Colonnade *database = views->database;
    pthread_mutex_unlock(&views->mutex);
    return database ? catalog_find(&database->definitions.catalog, kind, schema, name) : NULL;
}

bool postgres_views_open(Colonnade *database) {
    PostgresViews *views = memory_zeroed(&database->memory, sizeof *views);
    if (!views) return false;
    views->annex.find = find;
    pthread_mutex_init(&views->mutex, NULL);
    for (const char *at = postgres_script; (at = strstr(at, "\nCREATE "));) {
        at = strchr(at + strlen("\nCREATE "), ' ') + 1;
        const char *dot = at + strcspn(at, ". (");
        if (*dot == '.') at = dot + 1;
        bool is_quoted = *at == '"';
        at += is_quoted;
        size_t bit = bit_of(at, strcspn(at, is_quoted ? "\"" : " ("));
        views->names[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    database->definitions.catalog.annex = &views->annex;
    return true;
}

void postgres_views_close(Colonnade *database) {
    PostgresViews *views = (PostgresViews *)database->definitions.catalog.annex;
    if (!views) return;
    colonnade_close(views->database);
    pthread_mutex_destroy(&views->mutex);
    memory_free(&database->memory, views);
}

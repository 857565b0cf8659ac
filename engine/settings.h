/* A session's settings: those that steer the engine, those that drivers expect, and users' own dotted names.
 * A change made by SQL is undone with its transaction. */
#pragma once

#include "engine/object.h"
#include "storage/base/error.h"

typedef struct Setting {
    struct Setting *next;
    const struct KnownSetting *known; /* NULL for a user's own */
    Text *value;                      /* NULL when it is not set */
    Text *initial;                    /* the role's, which RESET returns to */
    Text *before, *after;             /* if `is_changed`: what a rollback and a commit leave */
    bool is_changed;
    char name[];
} Setting;

/* Times are in milliseconds, and 0 is never. */
typedef struct Settings {
    Setting *all;
    int count;
    bool has_changes;
    Origin origin;
    bool is_read_only, checks_built_ins, commits_lazily, autocommits;
    int64_t statement_timeout, lock_timeout, evict_after;
} Settings;

void settings_init(Settings *settings);
void settings_fini(Session *session);
/* The setting of this name, set or not, which lasts as long as the session. NULL with an error. */
Setting *settings_find(Session *session, const char *name);
/* Its value, or NULL with error 42704. */
const Text *settings_value(Session *session, const Setting *setting);
/* SET and RESET, as `role`. */
bool settings_run(Session *session, const char *role, const AstSetting *statement);
/* Whether a role could start with this setting. */
bool settings_check(Session *session, const char *name, const char *value);
/* Sets a value outside any transaction, and makes RESET return to it. */
bool settings_set_initial(Session *session, const char *name, const char *value);
/* SET LOCAL, for any setting and without a check. */
bool settings_set_local(Session *session, const char *name, const char *value);
/* Takes back a SET ROLE or SET SESSION AUTHORIZATION that would no longer be allowed. */
void settings_recheck_identity(Session *session);
void settings_end_transaction(Session *session, bool commits);
/* The names that the engine knows, with what they are for; NULL past the end. */
const char *settings_known_name(int number, const char **description);

/* Logins, and the limits that come with them. */
#include "engine/session/private.h"
#include "storage/changes.h"

/* Budgets. An ordinary user's memory counts against its session, its login, the login's first group and the
 * database. A login may take twice its sessions' limit, and a group half of the database's. No ordinary user
 * may touch the last quarter, which is for the clock and the owner. */

typedef struct Budget {
    struct Budget *next;
    int64_t role, group; /* orders of creation, or 0 */
    Memory memory;
} Budget;

static size_t reserve_of(const Colonnade *database) { return database->memory.limit / 4; }

/* Budgets last as long as the database, as objects that were counted in them may. */
static Memory *find_budget(Colonnade *database, int64_t role, int64_t group, Memory *parent, size_t limit) {
    Budget *budget = database->registry->budgets;
    while (budget && (budget->role != role || budget->group != group || budget->memory.limit != limit))
        budget = budget->next;
    if (budget) return &budget->memory;
    budget = parent ? memory_zeroed(&database->memory, sizeof *budget) : NULL;
    if (!budget) return NULL;
    *budget = (Budget){database->registry->budgets, role, group, {parent, .limit = limit}};
    if (!role) budget->memory.leaves_free = reserve_of(database);
    database->registry->budgets = budget;
    return &budget->memory;
}

static bool join_budget(Session *session, const Object *role) {
    Colonnade *database = session->database;
    const Object *group = role->role.groups.count
                              ? catalog_find(session->catalog, OBJECT_ROLE, NULL, role->role.groups.items[0])
                              : NULL;
    int64_t order = group ? group->order : 0;
    pthread_mutex_lock(&database->registry->mutex);
    Memory *shared = find_budget(database, 0, order, &database->memory, database->memory.limit / 2);
    Memory *own = find_budget(database, role->order, order, shared, 2 * session->memory.limit);
    pthread_mutex_unlock(&database->registry->mutex);
    if (own) memory_move(&session->memory, own);
    return own || session_out_of_memory(session);
}

void budgets_free(Colonnade *database) {
    for (Budget *budget = database->registry->budgets, *next; budget; budget = next) {
        next = budget->next;
        memory_free(&database->memory, budget);
    }
}

bool session_check_growth(Session *session) {
    const Colonnade *database = session->database;
    size_t used = atomic_load(&database->memory.used);
    return used <= database->memory.limit - reserve_of(database) || !store_has_grown(database->store) ||
           error_set(&session->error, STATE_OUT_OF_MEMORY, "out of memory: the rest is kept for superusers");
}

/* Logins */

/* A role's own settings overrule those of its groups. */
static bool take_settings(Session *session, const Object *role) {
    for (int i = 0; role && i < role->role.groups.count; i++)
        if (!take_settings(session,
                           catalog_find(session->catalog, OBJECT_ROLE, NULL, role->role.groups.items[i])))
            return false;
    for (int i = 0; role && i < role->role.settings.count; i++)
        if (!settings_set_initial(session, role->role.settings.items[i].name,
                                  role->role.settings.items[i].value))
            return false;
    return true;
}

static bool take_default_limits(Session *session) {
    static const RoleSetting limits[] = {
        {"statement_timeout", "10s"}, {"memory_limit", "256MB"}, {"evict_after", "2s"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (!settings_set_initial(session, limits[i].name, limits[i].value)) return false;
    return true;
}

/* The session counts as unprivileged only once it has all its limits, so that a failure is tried again. */
static bool take_limits(Session *session, const Object *role) {
    bool is_limited = session->account->is_remote && !role->role.is_superuser;
    if ((is_limited && !take_default_limits(session)) || !take_settings(session, role) ||
        (is_limited && !join_budget(session, role)))
        return false;
    atomic_store(&session->account->is_unprivileged, !role->role.is_superuser);
    return true;
}

static bool become(Session *session, const char *name) {
    const Object *role = catalog_find(session->catalog, OBJECT_ROLE, NULL, name);
    if (!role)
        return error_set(&session->error, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                         "role \"%s\" does not exist", name);
    const char *user = session_intern(session, name);
    if (!user) return false;
    session->account->login = session->user = session->role = user;
    session->account->login_order = role->order;
    return take_limits(session, role);
}

bool session_log_in(Session *session, const char *role, bool is_remote) {
    session->account->is_remote = is_remote;
    return session_leave(session, session_enter(session) && become(session, role));
}

/* A name may be given to a new role, but an order never is. The owner cannot be dropped, and has none here.
 */
static bool check_login(Session *session) {
    if (!session->account->login_order) return true;
    const Object *role = catalog_find(session->catalog, OBJECT_ROLE, NULL, session->account->login);
    if (!role || role->order != session->account->login_order)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "role \"%s\" has been dropped",
                         session->account->login);
    if (session->account->is_unprivileged == role->role.is_superuser && !take_limits(session, role))
        return false;
    settings_recheck_identity(session);
    return true;
}

bool session_follow_roles(Session *session) {
    if (session->account->rights_generation == session->catalog->rights_generation) return true;
    if (!check_login(session)) return false;
    session->account->rights_generation = session->catalog->rights_generation;
    return true;
}

int64_t session_login_order(const Session *session) { return session->account->login_order; }

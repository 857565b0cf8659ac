#include "engine/accounts.h"

#include "engine/rights.h"
#include "storage/changes.h"

#include <string.h>

/* Budgets. A guest's memory counts against its session, its login, the login's first group and the database.
 * A login may take twice its sessions' limit, and a group half of the database's. No guest may touch the last
 * quarter, which is for the clock and the owner. */

typedef struct Budget {
    struct Budget *next;
    int64_t role, group; /* orders of creation, or 0 */
    Memory memory;
} Budget;

static size_t reserve_of(const Colonnade *database) { return database->memory.limit / 4; }

/* Budgets last as long as the database, as objects that were counted in them may. */
static Memory *find_budget(Colonnade *database, int64_t role, int64_t group, Memory *parent, size_t limit) {
    Budget *budget = database->budgets;
    while (budget && (budget->role != role || budget->group != group || budget->memory.limit != limit))
        budget = budget->next;
    if (budget) return &budget->memory;
    budget = parent ? memory_zeroed(&database->memory, sizeof *budget) : NULL;
    if (!budget) return NULL;
    *budget = (Budget){database->budgets, role, group, {parent, .limit = limit}};
    if (!role) budget->memory.leaves_free = reserve_of(database);
    database->budgets = budget;
    return &budget->memory;
}

static bool join_budget(Session *session, const Object *role) {
    Colonnade *database = session->database;
    const Object *group = role->role.groups.count ? directory_find(session->directory, OBJECT_ROLE, NULL,
                                                                   role->role.groups.items[0])
                                                  : NULL;
    int64_t order = group ? group->order : 0;
    pthread_mutex_lock(&database->mutex);
    Memory *shared = find_budget(database, 0, order, &database->memory, database->memory.limit / 2);
    Memory *own = find_budget(database, role->order, order, shared, 2 * session->memory.limit);
    pthread_mutex_unlock(&database->mutex);
    if (own) memory_move(&session->memory, own);
    return own || session_out_of_memory(session);
}

void budgets_free(Colonnade *database) {
    for (Budget *budget = database->budgets, *next; budget; budget = next) {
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
                           directory_find(session->directory, OBJECT_ROLE, NULL, role->role.groups.items[i])))
            return false;
    for (int i = 0; role && i < role->role.settings.count; i++)
        if (!settings_set_initial(session, role->role.settings.items[i].name,
                                  role->role.settings.items[i].value))
            return false;
    return true;
}

static bool take_guest_limits(Session *session) {
    static const RoleSetting limits[] = {
        {"statement_timeout", "10s"}, {"memory_limit", "256MB"}, {"evict_after", "2s"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (!settings_set_initial(session, limits[i].name, limits[i].value)) return false;
    return true;
}

static bool take_limits(Session *session, const Object *role) {
    atomic_store(&session->is_guest, !role->role.is_superuser);
    bool is_limited = session->is_remote && !role->role.is_superuser;
    return (!is_limited || take_guest_limits(session)) && take_settings(session, role) &&
           (!is_limited || join_budget(session, role));
}

static bool become(Session *session, const char *name) {
    const Object *role = directory_find(session->directory, OBJECT_ROLE, NULL, name);
    if (!role)
        return error_set(&session->error, STATE_INVALID_AUTHORIZATION_SPECIFICATION,
                         "role \"%s\" does not exist", name);
    const char *user = session_intern(session, name);
    if (!user) return false;
    session->login = session->user = session->role = user;
    session->login_order = role->order;
    return take_limits(session, role);
}

bool session_log_in(Session *session, const char *role, bool is_remote) {
    session->is_remote = is_remote;
    return session_leave(session, session_enter(session) && become(session, role));
}

Session *colonnade_session_open_as(Colonnade *database, const char *role) {
    Session *session = colonnade_session_open(database);
    if (!session || session_log_in(session, role, false)) return session;
    colonnade_session_close(session);
    return NULL;
}

/* A name may be given to a new role, but an order never is. The owner cannot be dropped, and has none here.
 */
bool session_follow_roles(Session *session) {
    if (!session->login_order) return true;
    const Object *role = directory_find(session->directory, OBJECT_ROLE, NULL, session->login);
    if (!role || role->order != session->login_order)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "role \"%s\" has been dropped",
                         session->login);
    if (session->is_guest == role->role.is_superuser && !take_limits(session, role)) return false;
    settings_recheck_identity(session);
    return true;
}

/* A session's lifetime, and what it may be asked to do. */
#include "engine/session/private.h"

#include <assert.h>
#include <string.h>

typedef struct InternedName {
    struct InternedName *next;
    int32_t length; /* with `text`, a Text */
    char text[];
} InternedName;

/* A session and this room's parts of it are one block. */
typedef struct SessionBlock {
    Session session;
    TransactionState txn;
    Account account;
    SessionLinks links;
    Arena arena;
    InternedName *names;
    Reporter reporter;
} SessionBlock;

void *session_alloc(Session *session, size_t size) {
    return arena_alloc(&((SessionBlock *)session)->arena, size);
}

const char *session_intern(Session *session, const char *name) {
    SessionBlock *block = (SessionBlock *)session;
    for (InternedName *known = block->names; known; known = known->next)
        if (strcmp(known->text, name) == 0) return known->text;
    size_t size = strlen(name) + 1;
    InternedName *fresh = session_alloc(session, sizeof *fresh + size + TEXT_TAIL);
    if (!fresh) {
        session_out_of_memory(session);
        return NULL;
    }
    fresh->next = block->names;
    fresh->length = (int32_t)size - 1;
    block->names = fresh;
    return memcpy(fresh->text, name, size);
}

Session *session_new(Colonnade *database) {
    SessionRegistry *registry = database->registry;
    SessionBlock *block = memory_zeroed(&database->memory, sizeof *block);
    if (!block) return NULL;
    Session *session = &block->session;
    session->txn = &block->txn;
    session->account = &block->account;
    session->links = &block->links;
    session->reporter = &block->reporter;
    session->upcalls = database->upcalls;
    arena_init(&block->arena, &session->memory);
    session->database = database;
    session->memory.parent = &database->memory;
    session->catalog_version = 1;
    session->reporter->report.shown = (ColonnadeError){"", "", "", "", "", "", "", -1};
    settings_init(&session->settings);

    pthread_mutex_lock(&registry->mutex);
    session->links->next = registry->sessions;
    registry->sessions = session;
    atomic_fetch_add(&registry->session_count, 1);
    pthread_mutex_unlock(&registry->mutex);

    session->account->login = session->user = session->role = session_intern(session, OWNER_NAME);
    session->workspace = workspace_new(&session->memory, database->uses_simd, database->thread_pool);
    if (session->user && session->workspace) return session;
    session_free(session);
    return NULL;
}

void session_free(Session *session) {
    SessionRegistry *registry = session->database->registry;
    assert(!session->txn->holds_writer && !session->txn->pinned && !session->txn->held && !session->depth);
    Colonnade *database = session->database;

    pthread_mutex_lock(&registry->mutex);
    Session **link = &registry->sessions;
    while (*link != session) link = &(*link)->links->next;
    *link = session->links->next;
    atomic_fetch_sub(&registry->session_count, 1);
    pthread_mutex_unlock(&registry->mutex);

    if (session->workspace) workspace_free(session->workspace);
    settings_fini(session);
    arena_fini(&((SessionBlock *)session)->arena);
    memory_free(&database->memory, session);
}

bool sessions_have_schema(Colonnade *database, const char *name) {
    bool is_found = false;
    pthread_mutex_lock(&database->registry->mutex);
    for (const Session *session = database->registry->sessions; session; session = session->links->next) {
        const char *own = session->temporary_schema;
        is_found |= own && strcmp(own, name) == 0;
    }
    pthread_mutex_unlock(&database->registry->mutex);
    return is_found;
}

bool session_require_own_words(Session *session, const char *action) {
    if (!session->runs_mod && session->depth == session->typed_depth) return true;
    error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "a %s cannot %s",
              session->runs_mod ? "mod" : "routine", action);
    error_hint(&session->error, "Run the statement yourself, or put it in a server's --init file.");
    return false;
}

bool session_may_read_files(Session *session, const char *role, const char *action) {
    if (session->depth > 0 || session->is_restoring)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "a routine cannot %s", action);
    return rights_require_superuser(session->catalog, role, action, &session->error);
}

bool session_may_write_files(Session *session, const char *role, const char *action) {
    return session_may_read_files(session, role, action) && session_require_own_words(session, action);
}

void colonnade_cancel(Session *session) { atomic_store(&session->interrupt, INTERRUPT_CANCEL); }

bool session_interrupted(Session *session) {
    static const char *const causes[] = {
        [INTERRUPT_NONE] = "due to user request",
        [INTERRUPT_CANCEL] = "due to user request",
        [INTERRUPT_TIMEOUT] = "due to statement timeout",
        [INTERRUPT_EVICTION] = "because its transaction held up another writer",
    };
    return error_set(&session->error, STATE_QUERY_CANCELED, "canceling statement %s",
                     causes[atomic_load(&session->interrupt)]);
}

#include "client/serve_keeper.h"

#include "client/report.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

enum { CHECKPOINT_SECONDS = 5 };

bool keeper_open(Keeper *keeper, const char *path) {
    *keeper = (Keeper){path, -1, .mutex = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER};
    if (!path) return true;
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s.lock", path);
    keeper->lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (keeper->lock < 0) return report_error(stderr, "cannot write beside \"%s\": %m", path);
    return flock(keeper->lock, LOCK_EX | LOCK_NB) == 0 ||
           report_error(stderr, "another server is using \"%s\"", path);
}

static bool save(Keeper *keeper) { return colonnade_save(keeper->session, keeper->path); }

bool keeper_save(void *user, char *message, size_t size) {
    Keeper *keeper = user;
    if (!keeper->path) return true;
    pthread_mutex_lock(&keeper->mutex);
    bool ok = save(keeper);
    if (!ok) snprintf(message, size, "%s", colonnade_error(keeper->session)->message);
    pthread_mutex_unlock(&keeper->mutex);
    return ok;
}

static void *keep(void *user) {
    Keeper *keeper = user;
    pthread_mutex_lock(&keeper->mutex);
    for (bool was_saved = true; keeper->is_running;) {
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += CHECKPOINT_SECONDS;
        if (pthread_cond_clockwait(&keeper->stopping, &keeper->mutex, CLOCK_MONOTONIC, &until) == 0) continue;
        bool is_saved = save(keeper);
        if (!is_saved && was_saved) report_session(keeper->session);
        was_saved = is_saved;
    }
    pthread_mutex_unlock(&keeper->mutex);
    return NULL;
}

bool keeper_start(Keeper *keeper, Colonnade *database) {
    if (!keeper->path) return true;
    keeper->session = colonnade_session_open(database);
    if (!keeper->session) return report_error(stderr, "out of memory");
    if (!save(keeper)) return report_session(keeper->session);
    keeper->is_running = true;
    if (pthread_create(&keeper->thread, NULL, keep, keeper) == 0) return true;
    keeper->is_running = false;
    return report_error(stderr, "cannot start a thread");
}

bool keeper_close(Keeper *keeper) {
    pthread_mutex_lock(&keeper->mutex);
    bool was_running = keeper->is_running, ok = true;
    keeper->is_running = false;
    pthread_cond_signal(&keeper->stopping);
    pthread_mutex_unlock(&keeper->mutex);
    if (was_running) {
        pthread_join(keeper->thread, NULL);
        ok = save(keeper) || report_session(keeper->session);
    }
    if (keeper->session) colonnade_session_close(keeper->session);
    if (keeper->lock >= 0) close(keeper->lock);
    return ok;
}

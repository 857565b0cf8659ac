#include "client/web/visitors.h"

#include "client/remote/sound_files.h"
#include "client/report.h"
#include "client/web/site.h"
#include "game/wad/report.h"

#include <pthread.h>
#include <stdlib.h>

struct Visitors {
    ColonnadeSession *session; /* the game's */
    ColonnadeStatement *before, *after;
    pthread_mutex_t mutex; /* keeps the server from closing while a tic is announced */
    ColonnadeServer *server;
    Site *site;
};

static bool open_site(Visitors *visitors, Host *host, const Arguments *arguments) {
    char message[512];
    ColonnadeServerOptions options = {
        .port = -1, .certificate = arguments->certificate, .key = arguments->key};
    visitors->server = colonnade_server_open(host->database, &options, message, sizeof message);
    if (!visitors->server) return report_error(stderr, "%s", message);
    if (!(visitors->before = colonnade_prepare(host->session, "SELECT match.prepare_tic($1::INTEGER)")) ||
        !(visitors->after = colonnade_prepare(host->session, "CALL match.follow_up()")) ||
        !colonnade_deliver(host->session))
        return report_session(host->session);
    return sound_files_share(host) && (visitors->site = site_open(host, visitors->server, arguments)) &&
           (colonnade_server_start(visitors->server) || report_error(stderr, "cannot start a thread")) &&
           site_start(visitors->site);
}

Visitors *visitors_open(Host *host, const Arguments *arguments) {
    Visitors *visitors = malloc(sizeof *visitors);
    if (!visitors) return report_error(stderr, "out of memory"), NULL;
    *visitors = (Visitors){host->session, .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (open_site(visitors, host, arguments)) return visitors;
    visitors_close(visitors);
    return NULL;
}

void visitors_dismiss(Visitors *visitors) {
    if (!visitors) return;
    pthread_mutex_lock(&visitors->mutex);
    ColonnadeServer *server = visitors->server;
    visitors->server = NULL;
    pthread_mutex_unlock(&visitors->mutex);
    site_close(visitors->site);
    visitors->site = NULL;
    colonnade_server_close(server);
}

void visitors_close(Visitors *visitors) {
    if (!visitors) return;
    visitors_dismiss(visitors);
    if (visitors->before) colonnade_statement_free(visitors->before);
    if (visitors->after) colonnade_statement_free(visitors->after);
    free(visitors);
}

/* One transaction, so that whoever waits for the delivery finds what came of it. */
bool visitors_receive(Visitors *visitors, int hosts, bool *may_run, GameError *error) {
    if (!visitors) return true;
    ColonnadeSession *session = visitors->session;
    colonnade_set(session, "time_systems", "on"); /* The window's own waterfall switches it off. */
    const ColonnadeResult *answer = colonnade_execute(session, "BEGIN") && colonnade_deliver(session) &&
                                            colonnade_bind_integer(visitors->before, 1, hosts)
                                        ? colonnade_run(visitors->before)
                                        : NULL;
    if (answer && !colonnade_integer(answer, 0, 0)) *may_run = false;
    if (answer && colonnade_execute(session, "COMMIT")) return true;
    game_fail_sql(error, session);
    if (colonnade_transaction(session) != COLONNADE_IDLE) colonnade_execute(session, "ROLLBACK");
    return false;
}

bool visitors_follow_up(Visitors *visitors, bool has_run, GameError *error) {
    if (!visitors) return true;
    if (has_run && !colonnade_run(visitors->after)) return game_fail_sql(error, visitors->session);
    pthread_mutex_lock(&visitors->mutex);
    if (visitors->server) colonnade_server_announce_tic(visitors->server);
    pthread_mutex_unlock(&visitors->mutex);
    return true;
}

#include "client/serve.h"

#include "client/cli/serve_flags.h"
#include "client/host.h"
#include "client/remote/sound_files.h"
#include "client/report.h"
#include "client/web/site.h"
#include "engine/server/server.h"
#include "game/wad/file.h"
#include "storage/base/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_PORT = 5432, MOST_TICS_BEHIND = GAME_TIC_RATE };

/* A player waits for the others for as long as they think, and is otherwise held back by nothing. */
#define START_LOCKSTEP                                                                                       \
    "INSERT INTO match.lockstep VALUES (TRUE) ON CONFLICT DO NOTHING;"                                       \
    "ALTER ROLE player SET statement_timeout = '1h';"                                                        \
    "ALTER ROLE player SET server.statements_per_second = 1000000"

typedef struct Service {
    const Arguments *arguments;
    Host host;
    ColonnadeServer *server;
    Site *site;
    ColonnadeStatement *tic;
    sigset_t stop_signals;
    bool is_resumed;
} Service;

/* Setting up */

static bool run(Service *service, const char *sql) {
    return colonnade_execute(service->host.session, sql) || report_session(service->host.session);
}

static int start_match(Service *service) {
    Host *host = &service->host;
    GameOptions options;
    if (!host->game && !serve_flags_apply(host, service->arguments, NULL, service->is_resumed))
        return STATUS_FAILURE;
    if (service->arguments->lockstep && !host_require_tics(host)) return STATUS_WRONG_CALL;
    if (!host_has_tics(host)) return STATUS_SUCCESS;
    if (!host_choose_level(host, service->arguments, &options)) return STATUS_WRONG_CALL;
    options.players = 0;
    if ((host->game && (!(service->is_resumed || host_start(host, &options)) ||
                        !serve_flags_apply(host, service->arguments, &options, service->is_resumed))) ||
        !run(service, "SET evict_after = '250ms'; SET synchronous_commit = off"))
        return STATUS_FAILURE;
    bool is_lockstep = service->arguments->lockstep;
    if (!run(service, is_lockstep ? START_LOCKSTEP : "DELETE FROM match.lockstep")) return STATUS_FAILURE;
    service->tic = colonnade_prepare(host->session, is_lockstep ? "CALL match.step()" : "CALL match.tic()");
    if (!service->tic) return report_session(host->session), STATUS_FAILURE;
    colonnade_warm(service->tic);
    return STATUS_SUCCESS;
}

static void print_error(void *user, const ColonnadeError *error) {
    (void)user;
    report_lines(stderr, error->formatted);
}

static bool run_init(Service *service, const char *path) {
    GameError error;
    char *sql = file_read_script(path, &error);
    if (!sql) return report_lines(stderr, error.text);
    ColonnadeSession *session = host_open_session(&service->host);
    bool ok = session && colonnade_run_script(session, &(ColonnadeScript){path, sql, NULL, print_error}) &&
              (colonnade_transaction(session) == COLONNADE_IDLE ||
               report_error(stderr, "\"%s\" leaves a transaction open", path));
    colonnade_session_close(session);
    free(sql);
    return ok;
}

static void print_log(void *user, const char *line) {
    (void)user;
    fprintf(stderr, "%s\n", line);
}

static void greet(Service *service) {
    const Arguments *arguments = service->arguments;
    const ColonnadeResult *logins = colonnade_execute(
        service->host.session, "SELECT FROM catalog.roles WHERE can_log_in AND has_password");
    if (logins && !colonnade_row_count(logins) && !service->site)
        report_warning(
            "nobody can log in\nhint: Add --http 8080, or give --init a file with a line such as:\n"
            "  CREATE USER ann PASSWORD 'secret' IN ROLE player;");
    fprintf(stderr, "listening on %s port %d\n", arguments->listen ? arguments->listen : "127.0.0.1",
            colonnade_server_port(service->server));
}

/* A data file has its mods and all that --init made, so neither runs again. */
static bool install(Service *service) {
    Arguments arguments = *service->arguments;
    Host *host = &service->host;
    if (!host_init(host)) return false;
    if (arguments.data && !colonnade_lock_data(host->session, arguments.data))
        return report_session(host->session);
    struct stat status;
    service->is_resumed = arguments.data && stat(arguments.data, &status) == 0 && status.st_size > 0;
    if (service->is_resumed) {
        arguments.save = arguments.data;
        arguments.mods = (Words){0};
    }
    return host_install(host, &arguments);
}

static int open_service(Service *service) {
    const Arguments *arguments = service->arguments;
    char message[512];
    if (!install(service)) return STATUS_FAILURE;
    ColonnadeSession *session = service->host.session;
    ColonnadeServerOptions options = {arguments->listen, arguments->port < 0 ? DEFAULT_PORT : arguments->port,
                                      arguments->certificate, arguments->key, print_log};
    service->server = colonnade_server_open(service->host.database, &options, message, sizeof message);
    if (!service->server) return report_error(stderr, "%s", message), STATUS_FAILURE;
    int status = start_match(service);
    if (status != STATUS_SUCCESS) return status;
    if (!sound_files_share(&service->host) ||
        (arguments->http >= 0 && !(service->site = site_open(&service->host, service->server, arguments))))
        return STATUS_FAILURE;
    if (arguments->init && service->is_resumed)
        fprintf(stderr, "\"%s\" exists, so \"%s\" is not run again\n", arguments->data, arguments->init);
    else if (arguments->init && !run_init(service, arguments->init))
        return STATUS_FAILURE;
    if ((arguments->data && !colonnade_keep_data(session)) ||
        (host_has_tics(&service->host) && !colonnade_deliver(session)))
        return report_session(session), STATUS_FAILURE;
    if (service->site && !site_start(service->site)) return STATUS_FAILURE;
    greet(service);
    return colonnade_server_start(service->server) || report_error(stderr, "cannot start a thread")
               ? STATUS_SUCCESS
               : STATUS_FAILURE;
}

/* The referee */

/* One tic is one transaction, and starts with the clients' latest input. */
static bool play_tic(Host *host, ColonnadeStatement *tic, GameError *error) {
    ColonnadeSession *session = host->session;
    *error->text = '\0';
    if (colonnade_execute(session, "BEGIN") && colonnade_deliver(session) && colonnade_run(tic) &&
        host_follow(host, error) && colonnade_execute(session, "COMMIT"))
        return true;
    if (!*error->text) snprintf(error->text, sizeof error->text, "%s", colonnade_error(session)->formatted);
    if (colonnade_transaction(session) != COLONNADE_IDLE) colonnade_execute(session, "ROLLBACK");
    return false;
}

static bool try_tic(Service *service, bool is_stuck) {
    GameError error;
    bool ok = play_tic(&service->host, service->tic, &error);
    if (!ok && !is_stuck) report_lines(stderr, error.text);
    if (ok == is_stuck)
        fputs(ok ? "the match goes on\n" : "the match is paused until that is mended\n", stderr);
    return ok;
}

static bool is_told_to_stop(const Service *service, double until) {
    double left = until - clock_seconds();
    struct timespec duration = clock_timespec(left > 0 ? left : 0);
    return sigtimedwait(&service->stop_signals, NULL, &duration) > 0;
}

/* Late tics are made up for, unless they are very late. After a failure the match stands still, and each
 * second tries whether the owner has mended it. */
static void keep_time(Service *service) {
    bool is_stuck = false;
    Host *host = &service->host;
    long played = 0, late = 0;
    for (double due = clock_seconds(); !is_told_to_stop(service, due);) {
        GameInfo game = {.tic_rate = GAME_TIC_RATE};
        if (host->own) host_keep_up(host, &game);
        played++;
        late += clock_seconds() - due > 1.0 / game.tic_rate;
        bool ok = !host_has_tics(host) || try_tic(service, is_stuck);
        if (ok && host_has_tics(host)) colonnade_server_announce_tic(service->server);
        is_stuck = !ok;
        due += ok && host_has_tics(host) ? 1.0 / game.tic_rate : 1;
        long behind = (long)((clock_seconds() - due) * game.tic_rate),
             skipped = behind > MOST_TICS_BEHIND ? behind : 0;
        due += (double)skipped / game.tic_rate;
        played += skipped;
        late += skipped;
    }
    if (host_has_tics(host)) fprintf(stderr, "tics played: %ld; more than a tic late: %ld\n", played, late);
}

/* It also looks now and then while nothing arrives, for signals and for what the owner has changed. */
static void keep_step(Service *service) {
    enum { LOOK_MILLISECONDS = 20 };
    for (bool is_stuck = false; !is_told_to_stop(service, is_stuck ? clock_seconds() + 1 : 0);) {
        colonnade_await_inbox(service->host.database, LOOK_MILLISECONDS);
        is_stuck = !try_tic(service, is_stuck);
    }
}

int serve_main(const Arguments *arguments) {
    Service service = {arguments};
    sigemptyset(&service.stop_signals);
    sigaddset(&service.stop_signals, SIGINT);
    sigaddset(&service.stop_signals, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) /* as nohup leaves it */
        sigaddset(&service.stop_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &service.stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file that may grow no more is a full disk */
    int status = open_service(&service);
    if (status == STATUS_SUCCESS) (arguments->lockstep ? keep_step : keep_time)(&service);
    site_close(service.site);
    colonnade_server_close(service.server);
    if (service.host.session && !colonnade_close_data(service.host.session) &&
        !report_session(service.host.session))
        status = STATUS_FAILURE;
    host_close(&service.host);
    return status;
}

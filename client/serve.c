#include "client/serve.h"

#include "client/clock.h"
#include "client/heap.h"
#include "client/host.h"
#include "client/report.h"
#include "client/serve_keeper.h"
#include "engine/server/server.h"
#include "game/wad/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PORT = 5432, MOST_TICS_BEHIND = GAME_TIC_RATE };

typedef struct Service {
    const Arguments *arguments;
    Host host;
    Keeper keeper;
    ColonnadeServer *server;
    ColonnadeStatement *tic;
    sigset_t stop_signals;
    bool is_resumed, has_bad_init;
} Service;

/* Setting up */

static bool run(Service *service, const char *sql) {
    return colonnade_execute(service->host.session, sql) || report_session(service->host.session);
}

static bool set_rule(Service *service, const char *name, int value) {
    char sql[128];
    snprintf(sql, sizeof sql, "UPDATE match.rules SET %s = %d", name, value);
    return !value || run(service, sql);
}

static int start_match(Service *service) {
    const Arguments *arguments = service->arguments;
    GameOptions options;
    if (!host_choose_level(&service->host, arguments, &options)) return STATUS_WRONG_CALL;
    options.players = 0;
    if (service->is_resumed && arguments_choose_level(arguments))
        report_warning("the match in \"%s\" goes on, with its own level and options", arguments->data);
    bool ok = (service->is_resumed || host_start(&service->host, &options)) &&
              set_rule(service, "seats", arguments->seats) &&
              set_rule(service, "frag_limit", arguments->frag_limit) &&
              set_rule(service, "minutes", arguments->minutes) && run(service, "SET evict_after = '250ms'");
    service->tic = ok ? colonnade_prepare(service->host.session, "CALL match.tic()") : NULL;
    if (service->tic) colonnade_warm(service->tic);
    if (ok && !service->tic) report_session(service->host.session);
    return service->tic ? STATUS_SUCCESS : STATUS_FAILURE;
}

/* What the script made in an earlier run is still there. */
static void note_init_error(void *user, const ColonnadeError *error) {
    Service *service = user;
    if (service->is_resumed && strstr("42710 42P06 42P07 42723 23505", error->state)) return;
    service->has_bad_init = true;
    report_lines(stderr, error->formatted);
}

static bool run_init(Service *service, const char *path) {
    GameError error;
    char *sql = file_read_script(path, &error);
    if (!sql) return report_lines(stderr, error.text);
    ColonnadeSession *session = host_open_session(&service->host);
    if (session) colonnade_run_script(session, &(ColonnadeScript){path, sql, NULL, note_init_error, service});
    bool ok = session && !service->has_bad_init &&
              (colonnade_transaction(session) == COLONNADE_IDLE ||
               report_error(stderr, "\"%s\" leaves a transaction open", path));
    if (session) colonnade_session_close(session);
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
    if (logins && !colonnade_row_count(logins))
        report_warning("nobody can log in\nhint: Give --init a file with a line such as:\n"
                       "  CREATE USER ann PASSWORD 'secret' IN ROLE player;");
    fprintf(stderr, "listening on %s port %d\n", arguments->listen ? arguments->listen : "127.0.0.1",
            colonnade_server_port(service->server));
}

static int open_service(Service *service) {
    Arguments arguments = *service->arguments;
    char message[512];
    if (!keeper_open(&service->keeper, arguments.data)) return STATUS_FAILURE;
    service->is_resumed = arguments.data && access(arguments.data, F_OK) == 0;
    if (service->is_resumed) {
        arguments.save = arguments.data;
        arguments.mods = (Words){0};
        if (service->arguments->mods.count)
            report_warning("\"%s\" has its mods already, so --mod is not run", arguments.data);
    }
    if (!host_open(&service->host, &arguments)) return STATUS_FAILURE;
    ColonnadeServerOptions options = {arguments.listen,
                                      arguments.port < 0 ? DEFAULT_PORT : arguments.port,
                                      arguments.certificate,
                                      arguments.key,
                                      print_log,
                                      keeper_save,
                                      &service->keeper};
    service->server = colonnade_server_open(service->host.database, &options, message, sizeof message);
    if (!service->server) return report_error(stderr, "%s", message), STATUS_FAILURE;
    int status = service->host.game ? start_match(service) : STATUS_SUCCESS;
    if (status != STATUS_SUCCESS) return status;
    if ((arguments.init && !run_init(service, arguments.init)) ||
        !keeper_start(&service->keeper, service->host.database) ||
        (service->host.game && !colonnade_deliver(service->host.session) &&
         !report_session(service->host.session)))
        return STATUS_FAILURE;
    heap_tighten();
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
        game_follow(host->game, error) && colonnade_execute(session, "COMMIT"))
        return true;
    if (!*error->text) snprintf(error->text, sizeof error->text, "%s", colonnade_error(session)->formatted);
    if (colonnade_transaction(session) != COLONNADE_IDLE) colonnade_execute(session, "ROLLBACK");
    return false;
}

static bool is_told_to_stop(const Service *service, double until) {
    double left = until - clock_now();
    struct timespec duration = clock_timespec(left > 0 ? left : 0);
    return sigtimedwait(&service->stop_signals, NULL, &duration) > 0;
}

/* Late tics are made up for, unless they are very late. After a failure the match stands still, and each
 * second tries whether the owner has mended it. */
static void keep_time(Service *service) {
    bool is_stuck = false;
    long played = 0, late = 0;
    for (double due = clock_now(); !is_told_to_stop(service, due);) {
        GameError error;
        played++;
        late += clock_now() - due > 1.0 / GAME_TIC_RATE;
        bool ok = !service->host.game || play_tic(&service->host, service->tic, &error);
        if (!ok && !is_stuck) report_lines(stderr, error.text);
        if (ok == is_stuck)
            fputs(ok ? "the match goes on\n" : "the match is paused until that is mended\n", stderr);
        is_stuck = !ok;
        due += ok && service->host.game ? 1.0 / GAME_TIC_RATE : 1;
        long behind = (long)((clock_now() - due) * GAME_TIC_RATE),
             skipped = behind > MOST_TICS_BEHIND ? behind : 0;
        due += (double)skipped / GAME_TIC_RATE;
        played += skipped;
        late += skipped;
    }
    if (service->host.game) fprintf(stderr, "tics played: %ld; more than a tic late: %ld\n", played, late);
}

int serve_main(const Arguments *arguments) {
    Service service = {arguments};
    sigemptyset(&service.stop_signals);
    sigaddset(&service.stop_signals, SIGINT);
    sigaddset(&service.stop_signals, SIGTERM);
    sigaddset(&service.stop_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &service.stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    int status = open_service(&service);
    if (status == STATUS_SUCCESS) keep_time(&service);
    colonnade_server_close(service.server);
    if (!keeper_close(&service.keeper)) status = STATUS_FAILURE;
    host_close(&service.host);
    return status;
}

/* A real server, whose players come by its link and ask for all that a browser does. */
#include "bench/process.h"
#include "bench/proxy.h"
#include "bench/visitor.h"
#include "client/chars.h"
#include "client/report.h"
#include "client/web/links.h"
#include "storage/base/clock.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PLAYERS = 16, USUAL_SECONDS = 15, PATIENCE_SECONDS = 30, LONGEST_LOG = 1 << 20, LINK_SIZE = 128 };

typedef struct Match {
    pid_t server;
    int port; /* of its site */
    char play_secret[LINK_SIZE], watch_secret[LINK_SIZE];
    Secret password;
    atomic_bool is_over, has_failed;
    atomic_long frames, frame_bytes;
} Match;

typedef struct Client {
    Match *match;
    int number; /* MOST_PLAYERS for the spectator */
    pthread_t thread;
} Client;

static bool enter(Visitor *visitor, int port, const char *path, const char *secret, int number) {
    char link[2 * LINK_SIZE], name[16];
    snprintf(link, sizeof link, "http://127.0.0.1:%d/%s#%s", port, path, secret);
    snprintf(name, sizeof name, "p%d", number);
    return visitor_open(visitor, link, name);
}

/* Runs about with a hand on the mouse, shoots, and opens doors. */
static bool run_a_tic(Visitor *visitor, int tic, unsigned *seed, int *motion) {
    if (tic % 20 == 0) *motion = rand_r(seed) % 251 - 125;
    const char *controls = tic % 16 < 4    ? "forward run fire"
                           : tic % 16 == 8 ? "forward run use"
                                           : "forward run";
    return visitor_hold(visitor, controls, *motion) && visitor_await_round(visitor);
}

static bool play(Match *match, Visitor *visitor, unsigned seed) {
    bool ok = visitor_sit(visitor, false);
    for (int tic = 0, motion = 0; ok && !atomic_load(&match->is_over); tic++) {
        ok = run_a_tic(visitor, tic, &seed, &motion);
        atomic_fetch_add(&match->frames, 1);
        atomic_fetch_add(&match->frame_bytes, (long)visitor->delta_size);
    }
    return ok;
}

static void *run_client(void *argument) {
    static const char heavy[] =
        "SELECT a.type, count(DISTINCT (a.x # b.y # n) % 1000) "
        "FROM thing_state AS a, thing_state AS b, generate_series(1, 100) AS g (n) GROUP BY 1";
    const Client *client = argument;
    Match *match = client->match;
    bool plays = client->number < MOST_PLAYERS;
    Visitor visitor;
    bool ok = enter(&visitor, match->port, plays ? "play" : "watch",
                    plays ? match->play_secret : match->watch_secret, client->number) &&
              (!plays || play(match, &visitor, (unsigned)client->number));
    while (ok && !plays && !atomic_load(&match->is_over)) {
        PGresult *result = link_query(&visitor.link, heavy, 0, NULL, PATIENCE_SECONDS);
        ok = result;
        PQclear(result);
    }
    if (!ok && !atomic_exchange(&match->has_failed, true)) report_lines(stderr, visitor.link.error.text);
    visitor_close(&visitor);
    return NULL;
}

/* What follows `words` on a line of the server's log, or nothing. */
static Path logged(const Bench *bench, const char *words) {
    Chars log = {0};
    Path rest = {""};
    chars_read_file(&log, bench_scratch_path(bench, "output").text, LONGEST_LOG);
    const char *found = strstr(chars_text(&log), words);
    if (found && strchr(found, '\n')) sscanf(found + strlen(words), "%127[^\n]", rest.text);
    chars_fini(&log);
    return rest;
}

/* `flag` may be NULL. The login `bot` is for a client that takes no link. */
static bool start_server(const Bench *bench, Match *match, const char *flag) {
    Path program, init = bench_scratch_path(bench, "accounts.sql");
    FILE *file = secret_make(&match->password) ? fopen(init.text, "w") : NULL;
    if (file) fprintf(file, "CREATE USER bot PASSWORD '%s' IN ROLE player;\n", match->password.digits);
    if (!file || fclose(file) != 0 || !process_find_built("colonnade", &program))
        return report_error(stderr, "cannot set up a server: %m");
    const char *words[] = {program.text, "serve",  "-iwad",   bench->iwad, "-altdeath",
                           "--seats",    "16",     "--port",  "0",         "--http",
                           "0",          "--init", init.text, flag,        NULL};
    unlink(bench_scratch_path(bench, "output").text);
    match->server = process_start(bench, words, 2 * (bench->seconds + PATIENCE_SECONDS + USUAL_SECONDS));
    for (double began = clock_seconds(); match->server > 0 && !*logged(bench, "listening").text &&
                                         clock_seconds() < began + PATIENCE_SECONDS;)
        clock_sleep(0.02);
    match->port = (int)strtol(logged(bench, "play: http://127.0.0.1:").text, NULL, 10);
    memcpy(match->play_secret, logged(bench, "/play#").text, LINK_SIZE);
    memcpy(match->watch_secret, logged(bench, "/watch#").text, LINK_SIZE);
    return match->port > 0 || report_error(stderr, "the server did not start");
}

static void stop_server(const Match *match) {
    if (match->server > 0 && kill(match->server, SIGTERM) == 0) waitpid(match->server, NULL, 0);
}

typedef struct Reading {
    double seconds, cpu_seconds, megabytes, frames, frame_bytes;
} Reading;

/* The memory is the most of the time waited, since sessions give theirs back now and then. */
static Reading read_after(Match *match, double seconds) {
    enum { SAMPLES = 100 };
    double most = 0;
    for (int i = 0; i < SAMPLES; i++) {
        clock_sleep(seconds / SAMPLES);
        most = fmax(most, process_resident_megabytes(match->server));
    }
    clockid_t cpu;
    return (Reading){clock_seconds(), clock_getcpuclockid(match->server, &cpu) == 0 ? clock_read(cpu) : 0,
                     most, (double)atomic_load(&match->frames), (double)atomic_load(&match->frame_bytes)};
}

static void report_match(Bench *bench, int players, Reading first, Reading last) {
    double seconds = last.seconds - first.seconds, frames = last.frames - first.frames;
    double tics = strtod(logged(bench, "tics played: ").text, NULL),
           late = strtod(logged(bench, "more than a tic late: ").text, NULL);
    bench_add(bench, "server's load", (last.cpu_seconds - first.cpu_seconds) / seconds, "cores");
    bench_add(bench, "frames for each player", frames / players / seconds, "a second");
    bench_add(bench, "size of a frame",
              frames > 0 ? (last.frame_bytes - first.frame_bytes) / frames / 1000 : 0, "kB");
    bench_add(bench, "tics on time, within one tic", tics > 0 ? 100 * (1 - late / tics) : 0, "%");
    bench_add(bench, "most memory in the first fifth", first.megabytes, "MB");
    bench_add(bench, "most memory in the last fifth", last.megabytes, "MB");
}

static bool run_match(Bench *bench, int players, bool has_spectator) {
    double seconds = bench->seconds ? bench->seconds : bench->is_quick ? 1 : USUAL_SECONDS;
    Match match = {0};
    Client clients[MOST_PLAYERS + 1];
    bench_section(bench, "a server with %d players%s", players, has_spectator ? " and a spectator" : "");
    bool ok = start_server(bench, &match, NULL);
    int count = 0;
    for (; ok && count < players + has_spectator; count += ok) {
        clients[count] = (Client){&match, count < players ? count : MOST_PLAYERS};
        ok = pthread_create(&clients[count].thread, NULL, run_client, &clients[count]) == 0;
    }
    double fifth = ok ? seconds / 5 : 0;
    Reading first = read_after(&match, fifth);
    clock_sleep(3 * fifth);
    Reading last = read_after(&match, fifth);
    atomic_store(&match.is_over, true);
    while (count > 0) pthread_join(clients[--count].thread, NULL);
    stop_server(&match);
    if (!ok || atomic_load(&match.has_failed)) return false;
    report_match(bench, players, first, last);
    return true;
}

/* One player, far away */

static bool measure_traffic(Bench *bench, Visitor *visitor, Proxy *proxy, double seconds, bool runs) {
    double began = clock_seconds();
    long bytes = proxy_bytes_to_client(proxy);
    unsigned seed = 1;
    int tics = 0;
    for (int motion = 0; clock_seconds() < began + seconds; tics++)
        if (!(runs ? run_a_tic(visitor, tics, &seed, &motion) : visitor_await_round(visitor))) return false;
    double elapsed = clock_seconds() - began;
    bench_add(bench, runs ? "running" : "standing still",
              (double)(proxy_bytes_to_client(proxy) - bytes) / elapsed / 1000, "kB a second");
    if (runs) bench_add(bench, "frames while running", tics / elapsed, "a second");
    return true;
}

/* Each trial is a quarter turn at any moment of a tic, until most of the picture has changed. */
static bool measure_input(Bench *bench, Visitor *visitor, int trials) {
    enum { QUARTER_TURN = 2048, RESTING_TICS = 6 };
    double sum = 0, worst = 0;
    for (int trial = 0; trial < trials; trial++) {
        for (int tic = 0; tic < RESTING_TICS; tic++)
            if (!visitor_await_round(visitor)) return false;
        clock_sleep(1.0 * trial / trials / GAME_TIC_RATE);
        double began = clock_seconds();
        bool ok = visitor_hold(visitor, "", QUARTER_TURN);
        do ok = ok && visitor_await_round(visitor);
        while (ok && visitor->changed_share < 0.5 && clock_seconds() < began + PATIENCE_SECONDS);
        if (!ok) return false;
        sum += clock_seconds() - began;
        worst = fmax(worst, clock_seconds() - began);
    }
    bench_add(bench, "from input to picture", 1000 * sum / trials, "ms");
    bench_add(bench, "the same at worst", 1000 * worst, "ms");
    return true;
}

/* The fog in which a player arrives changes most of the picture for 72 tics, and would pass for a turn. */
static bool run_far_away(Bench *bench, Line line) {
    enum { SETTLING_TICS = 80, TRIALS_A_SECOND = 4 };
    double seconds = bench->seconds ? bench->seconds : bench->is_quick ? 0.25 : 5;
    Match match = {0};
    Visitor visitor = {0};
    bench_section(bench, "a player %.0f ms away, at %.0f kB a second", 1000 * line.round_trip,
                  line.bytes_per_second / 1000);
    Proxy *proxy = start_server(bench, &match, "-nomonsters") ? proxy_open(match.port, line) : NULL;
    bool ok = proxy && enter(&visitor, proxy_port(proxy), "play", match.play_secret, 0) &&
              visitor_sit(&visitor, true);
    for (int tic = 0; ok && tic < SETTLING_TICS; tic++) ok = visitor_await_round(&visitor);
    ok = ok && measure_traffic(bench, &visitor, proxy, seconds, false) &&
         measure_input(bench, &visitor, (int)(TRIALS_A_SECOND * seconds)) &&
         measure_traffic(bench, &visitor, proxy, seconds, true);
    if (!ok && *visitor.link.error.text) report_lines(stderr, visitor.link.error.text);
    visitor_close(&visitor);
    proxy_close(proxy);
    stop_server(&match);
    return ok;
}

/* A visitor keeps a key in the user's folder, which must not be the real one. */
static void leave_home(const Bench *bench) { setenv("XDG_DATA_HOME", bench->scratch.text, true); }

bool server_run(Bench *bench) {
    leave_home(bench);
    return (bench->is_quick || run_match(bench, MOST_PLAYERS, false)) &&
           run_match(bench, bench->is_quick ? 2 : MOST_PLAYERS, true);
}

bool internet_run(Bench *bench) {
    leave_home(bench);
    return run_far_away(bench, (Line){0.1, 2500000}) &&
           (bench->is_quick || run_far_away(bench, (Line){0.1, 200000}));
}

/* The example in the manual, as its reader would run it. */
bool gym_run(Bench *bench) {
    static const char *const sizes[][2] = {{"64", "40"}, {"160", "100"}, {"320", "200"}};
    Match match = {0};
    Path example;
    bench_section(bench, "a bot in lockstep, through psycopg");
    bool ok = (process_find_built("bench/gym.py", &example) || report_error(stderr, "gym.py is missing")) &&
              start_server(bench, &match, "--lockstep");
    char url[128];
    snprintf(url, sizeof url, "postgresql://bot:%s@127.0.0.1:%.5s/doom", match.password.digits,
             logged(bench, "listening on 127.0.0.1 port ").text);
    for (size_t i = 0; ok && i < (bench->is_quick ? 1 : sizeof sizes / sizeof *sizes); i++) {
        const char *words[] = {"/usr/bin/python3", example.text, url, bench->is_quick ? "20" : "1000",
                               sizes[i][0],        sizes[i][1],  NULL};
        unlink(bench_scratch_path(bench, "output").text);
        ok = process_run(bench, words, &(Usage){0}) == 0 || report_error(stderr, "the bot failed");
        char name[32];
        snprintf(name, sizeof name, "steps with %s x %s pixels", sizes[i][0], sizes[i][1]);
        if (ok) bench_add(bench, name, strtod(logged(bench, "steps a second: ").text, NULL), "a second");
    }
    stop_server(&match);
    return ok;
}

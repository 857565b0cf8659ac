/* A real server with players that ask for all that `colonnade connect` does, in every tic. */
#include "bench/process.h"
#include "client/chars.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <libpq-fe.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PLAYERS = 16, USUAL_SECONDS = 15, PATIENCE_SECONDS = 30, LONGEST_LOG = 1 << 20 };

typedef struct Match {
    pid_t server;
    int port;
    unsigned long long password;
    atomic_bool is_over, has_failed;
    atomic_long frames, frame_bytes;
} Match;

typedef struct Client {
    Match *match;
    int number; /* MOST_PLAYERS for the spectator */
    pthread_t thread;
} Client;

static bool succeeded(Match *match, PGresult *result) {
    bool ok = PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK;
    if (!ok && !atomic_exchange(&match->has_failed, true))
        report_error(stderr, "a client failed: %s", PQresultErrorMessage(result));
    PQclear(result);
    return ok;
}

static void play(Match *match, PGconn *connection, unsigned seed) {
    static const char *const queries[] = {
        "SELECT api.steer(50, 0, $1::INTEGER, $2::INTEGER)",
        "CALL api.next_tic()",
        "SELECT player, clock, music, is_over FROM api.status",
        "SELECT sound, tic, origin, volume, pan FROM api.sounds WHERE tic = (SELECT clock FROM api.status)",
        "SELECT x, y, rgb FROM api.frame",
    };
    enum { COUNT = sizeof queries / sizeof *queries, FRAME = COUNT - 1 };
    bool ok = succeeded(match, PQexec(connection, "SELECT api.join(); SET server.results = packed"));
    for (int i = 0; ok && i < COUNT; i++)
        ok = succeeded(match, PQprepare(connection, (char[]){(char)('a' + i), 0}, queries[i], 0, NULL));
    char turn[16] = "0";
    for (int tic = 0; ok && !atomic_load(&match->is_over); tic++) {
        if (tic % 20 == 0) snprintf(turn, sizeof turn, "%d", rand_r(&seed) % 2001 - 1000);
        const char *command[] = {turn, tic % 16 < 4 ? "1" : tic % 16 == 8 ? "2" : "0"};
        for (int i = 0; ok && i < COUNT; i++) {
            PGresult *result = PQexecPrepared(connection, (char[]){(char)('a' + i), 0}, i ? 0 : 2, command,
                                              NULL, NULL, i == FRAME);
            for (int k = 0; i == FRAME && k < PQnfields(result); k++)
                atomic_fetch_add(&match->frame_bytes, PQgetlength(result, 0, k));
            ok = succeeded(match, result);
        }
        atomic_fetch_add(&match->frames, 1);
    }
}

static void *run_client(void *argument) {
    static const char heavy[] =
        "SELECT a.type, count(DISTINCT (a.x # b.y # n) % 1000) "
        "FROM thing_state AS a, thing_state AS b, generate_series(1, 100) AS g (n) GROUP BY 1";
    const Client *client = argument;
    Match *match = client->match;
    char url[128];
    snprintf(url, sizeof url, "postgresql://p%d:%llu@127.0.0.1:%d/doom", client->number, match->password,
             match->port);
    PGconn *connection = PQconnectdb(url);
    if (client->number < MOST_PLAYERS) play(match, connection, (unsigned)client->number);
    while (client->number == MOST_PLAYERS && !atomic_load(&match->is_over) &&
           succeeded(match, PQexec(connection, heavy)))
        continue;
    PQfinish(connection);
    return NULL;
}

/* The number that follows `words` in the server's log, or -1. */
static long logged_number(const Bench *bench, const char *words) {
    Chars log = {0};
    chars_read_file(&log, bench_scratch_path(bench, "output").text, LONGEST_LOG);
    const char *found = strstr(chars_text(&log), words);
    long number = found && strchr(found, '\n') ? strtol(found + strlen(words), NULL, 10) : -1;
    chars_fini(&log);
    return number;
}

/* `flag` may be NULL. */
static bool start_server(const Bench *bench, Match *match, const char *flag) {
    Path program, init = bench_scratch_path(bench, "accounts.sql");
    FILE *file = getrandom(&match->password, sizeof match->password, 0) > 0 ? fopen(init.text, "w") : NULL;
    for (int i = 0; file && i <= MOST_PLAYERS; i++)
        fprintf(file, "CREATE USER p%d PASSWORD '%llu' IN ROLE %s;\n", i, match->password,
                i < MOST_PLAYERS ? "player" : "spectator");
    if (!file || fclose(file) != 0 || !process_find_built("colonnade", &program))
        return report_error(stderr, "cannot set up a server: %m");
    const char *words[] = {program.text, "serve", "-iwad",  bench->iwad, "-altdeath", "--seats", "16",
                           "--port",     "0",     "--init", init.text,   flag,        NULL};
    unlink(bench_scratch_path(bench, "output").text);
    match->server = process_start(bench, words, bench->seconds + 2 * PATIENCE_SECONDS + USUAL_SECONDS);
    for (double began = clock_seconds();
         match->server > 0 && match->port <= 0 && clock_seconds() < began + PATIENCE_SECONDS;) {
        clock_sleep(0.02);
        match->port = (int)logged_number(bench, "listening on 127.0.0.1 port ");
    }
    return match->port > 0 || report_error(stderr, "the server did not start");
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
    double tics = (double)logged_number(bench, "tics played: "),
           late = (double)logged_number(bench, "more than a tic late: ");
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
    if (match.server > 0 && kill(match.server, SIGTERM) == 0) waitpid(match.server, NULL, 0);
    if (!ok || atomic_load(&match.has_failed)) return false;
    report_match(bench, players, first, last);
    return true;
}

bool server_run(Bench *bench) {
    return run_match(bench, 4, false) && run_match(bench, bench->is_quick ? 2 : MOST_PLAYERS, true);
}

/* The example in the manual, as its reader would run it. */
bool gym_run(Bench *bench) {
    static const char *const sizes[][2] = {{"64", "40"}, {"160", "100"}, {"320", "200"}};
    Match match = {0};
    Path example;
    bench_section(bench, "a bot in lockstep, through psycopg");
    bool ok = process_find_built("gym.py", &example) && start_server(bench, &match, "--lockstep");
    char url[128];
    snprintf(url, sizeof url, "postgresql://p0:%llu@127.0.0.1:%d/doom", match.password, match.port);
    for (size_t i = 0; ok && i < (bench->is_quick ? 1 : sizeof sizes / sizeof *sizes); i++) {
        const char *words[] = {"/usr/bin/python3", example.text, url, bench->is_quick ? "20" : "1000",
                               sizes[i][0],        sizes[i][1],  NULL};
        unlink(bench_scratch_path(bench, "output").text);
        ok = process_run(bench, words, &(Usage){0}) == 0 || report_error(stderr, "the bot failed");
        char name[32];
        snprintf(name, sizeof name, "steps with %s x %s pixels", sizes[i][0], sizes[i][1]);
        if (ok) bench_add(bench, name, (double)logged_number(bench, "steps a second: "), "a second");
    }
    if (match.server > 0 && kill(match.server, SIGTERM) == 0) waitpid(match.server, NULL, 0);
    return ok;
}

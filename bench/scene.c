/* A scene is played for each tic's and frame's time, as `replay` plays it, and for where the time goes. */
#include "bench/scene.h"

#include "bench/profile.h"
#include "client/picture.h"
#include "client/replay.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ULTRA_VIOLENCE = 4, LISTED_PARTS = 12, DRAWN_PARTS = 30, PROFILED_FRAMES = 100 };

typedef struct Trial {
    Bench *bench;
    const Scene *scene;
    Host host;
    ColonnadeStatement *frame, *explanation;
    double *tic_ms, *frame_ms; /* of the last play */
    double *least_tic_ms;      /* of all plays */
    int frame_count;
    double mean_frame_ms;
    Profile systems, stages;
} Trial;

Demo scene_demo(int map) { return (Demo){.options = {ULTRA_VIOLENCE, 1, map, .players = 1}}; }

void scene_add_tics(Demo *demo, int count, GameCommand command) {
    GameError error;
    for (int i = 0; i < count; i++)
        if (!demo_append(demo, (GameCommand[GAME_MAX_PLAYERS]){command}, &error)) abort();
}

static int compare_times(const void *a, const void *b) {
    return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

/* Returns the mean. */
static double report_spread(Bench *bench, const char *kind, double *ms, int count) {
    qsort(ms, count, sizeof *ms, compare_times);
    double mean = 0;
    for (int i = 0; i < count; i++) mean += ms[i] / count;
    const char *const names[] = {"mean", "p50", "p99", "worst"};
    const double values[] = {mean, ms[count / 2], ms[count * 99 / 100], ms[count - 1]};
    for (int i = 0; i < 4; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s, %s", kind, names[i]);
        bench_add(bench, name, values[i], "ms");
    }
    return mean;
}

static bool play_tic(Trial *trial, int tic) {
    GameError error;
    return game_play_demo_tic(trial->host.game, &trial->scene->demo, tic, &error) ||
           report_lines(stderr, error.text);
}

static const ColonnadeResult *ask(Trial *trial, const char *sql) {
    const ColonnadeResult *result = colonnade_execute(trial->host.session, sql);
    if (!result) report_session(trial->host.session);
    return result;
}

/* The level starts as it does for a player: the tic is planned ahead, and the first frame plans itself. */
static bool open_level(Trial *trial) {
    const Scene *scene = trial->scene;
    Arguments arguments = {.iwad = trial->bench->iwad,
                           .pwads = {(const char **)&scene->pwad, NULL, scene->pwad != NULL}};
    host_close(&trial->host);
    if (!host_open(&trial->host, &arguments) || !host_start(&trial->host, &scene->demo.options)) return false;
    trial->frame = colonnade_prepare(trial->host.session, FRAME_QUERY);
    return trial->frame || report_session(trial->host.session);
}

static bool time_each(Trial *trial, bool is_first_play) {
    trial->frame_count = 0;
    for (int tic = 0; tic < trial->scene->demo.tic_count; tic++) {
        double began = clock_seconds();
        if (!play_tic(trial, tic)) return false;
        double ticked = clock_seconds(), ms = trial->tic_ms[tic] = (ticked - began) * 1e3;
        trial->least_tic_ms[tic] = is_first_play ? ms : fmin(ms, trial->least_tic_ms[tic]);
        if (tic % trial->scene->tics_a_frame) continue;
        if (!colonnade_run(trial->frame)) return report_session(trial->host.session);
        trial->frame_ms[trial->frame_count++] = (clock_seconds() - ticked) * 1e3;
    }
    return true;
}

static double worst_to_mean(const double *ms, int count) {
    double worst = 0, sum = 0;
    for (int i = 0; i < count; i++) worst = fmax(worst, ms[i]), sum += ms[i];
    return worst * count / sum;
}

static bool report_times(Trial *trial, int plays) {
    Bench *bench = trial->bench;
    int tic_count = trial->scene->demo.tic_count, frame_count = trial->frame_count;
    bench_add(bench, "worst tic to mean", worst_to_mean(trial->tic_ms, tic_count), "x");
    char name[64];
    snprintf(name, sizeof name, "the same, with each tic's least of %d plays", plays);
    if (plays > 1) bench_add(bench, name, worst_to_mean(trial->least_tic_ms, tic_count), "x");
    double both = report_spread(bench, "tic", trial->tic_ms, tic_count);
    both += trial->mean_frame_ms = report_spread(bench, "frame", trial->frame_ms, frame_count);
    bench_add(bench, "tic and frame, of the 28.6 ms budget", 100 * both / BUDGET_MS, "%");
    bench_add(bench, "peak memory of the database",
              (double)colonnade_memory_peak(trial->host.database) / (1 << 20), "MB");
    const ColonnadeResult *things = ask(trial, "SELECT count(*), count(target) FROM mind");
    if (!things) return false;
    bench_add(bench, "things that can be shot, at the end", colonnade_double(things, 0, 0), "");
    bench_add(bench, "those with a target", colonnade_double(things, 0, 1), "");
    return true;
}

/* A stage's line of EXPLAIN ANALYZE is not indented, and reads "name  rows=N  ms=T". */
static bool profile_frame(Trial *trial) {
    const ColonnadeResult *lines = colonnade_run(trial->explanation);
    for (int row = 0; lines && row < colonnade_row_count(lines); row++) {
        const char *line = colonnade_text(lines, row, 0), *rows = strstr(line, "  rows="),
                   *ms = strstr(line, "  ms=");
        if (*line == ' ' || !rows || !ms) continue;
        char name[sizeof trial->stages.parts->name];
        snprintf(name, sizeof name, "%.*s", (int)(rows - line), line);
        profile_add(&trial->stages, name, strtod(ms + strlen("  ms="), NULL));
    }
    return lines || report_session(trial->host.session);
}

static bool profile_scene(Trial *trial) {
    int tic_count = trial->scene->demo.tic_count, frame_count = 0;
    if (!host_start(&trial->host, &trial->scene->demo.options) || !profile_frame(trial) ||
        !ask(trial, "SET time_systems = on"))
        return false;
    trial->stages.count = 0;
    for (int tic = 0; tic < tic_count; tic++) {
        bool draws = tic % (tic_count / PROFILED_FRAMES + 1) == 0;
        if (!play_tic(trial, tic) || (draws && !profile_frame(trial))) return false;
        frame_count += draws;
    }
    for (int i = 0; i < trial->stages.count; i++) trial->stages.parts[i].ms /= frame_count;
    const ColonnadeResult *systems =
        ask(trial, "SELECT name, total_ms FROM catalog.systems WHERE runs > 0 ORDER BY schedule, position");
    for (int row = 0; systems && row < colonnade_row_count(systems); row++)
        profile_add(&trial->systems, colonnade_text(systems, row, 0),
                    colonnade_double(systems, row, 1) / tic_count);
    return systems && ask(trial, "SET time_systems = off");
}

static bool present(const Trial *trial, Profile *profile, const char *whole, const char *part) {
    Bench *bench = trial->bench;
    if (bench->waterfalls) {
        Profile drawn = *profile;
        profile_keep(&drawn, DRAWN_PARTS);
        char title[128], path[PATH_MAX];
        snprintf(title, sizeof title, "The mean %s, by %s: %s", whole, part, bench->section);
        snprintf(path, sizeof path, "%s/%s-%s.svg", bench->waterfalls, trial->scene->name, whole);
        if (!profile_write_waterfall(&drawn, title, path)) return false;
    }
    profile_keep(profile, LISTED_PARTS);
    profile_report(profile, bench, part);
    return true;
}

static bool compare_with_peer(Trial *trial) {
    Bench *bench = trial->bench;
    const Scene *scene = trial->scene;
    bool draws = scene->peer == PEER_CHOCOLATE;
    ReplayOutput output = {.frames = draws ? fopen("/dev/null", "wb") : NULL, .threads = bench->threads};
    bool is_ready = (output.frames || !draws) && host_start(&trial->host, &scene->demo.options);
    double began = clock_seconds(), cpu_began = clock_read(CLOCK_PROCESS_CPUTIME_ID),
           to_ms_a_tic = 1e3 / scene->demo.tic_count;
    bool has_played = is_ready && replay_run(&trial->host, &scene->demo, &output);
    double wall = (clock_seconds() - began) * to_ms_a_tic,
           cpu = (clock_read(CLOCK_PROCESS_CPUTIME_ID) - cpu_began) * to_ms_a_tic;
    if (output.frames) fclose(output.frames);
    if (!has_played) return false;
    double theirs = peer_ms_a_tic(bench, scene);
    bench_compare(bench, draws ? "replay, tic and frame, wall" : "replay, tic, wall", wall, "ms",
                  peer_name(scene->peer), theirs);
    bench_compare(bench, draws ? "replay, tic and frame, CPU" : "replay, tic, CPU", cpu, "ms",
                  peer_name(scene->peer), theirs);
    if (!draws)
        bench_compare(bench, "a frame, beside the peer's tic", trial->mean_frame_ms, "ms",
                      peer_name(scene->peer), theirs);
    return true;
}

static bool run_trial(Trial *trial) {
    const Scene *scene = trial->scene;
    int plays = trial->bench->is_quick ? 2 : scene->plays;
    for (int play = 0; play < plays; play++) {
        double began = clock_seconds();
        if (!open_level(trial)) return false;
        if (!play) bench_add(trial->bench, "loading", (clock_seconds() - began) * 1e3, "ms");
        if (!time_each(trial, !play)) return false;
    }
    if (!(trial->explanation = colonnade_prepare(trial->host.session, "EXPLAIN ANALYZE " FRAME_QUERY)))
        return report_session(trial->host.session);
    if (!report_times(trial, plays) || (scene->peer != PEER_NONE && !compare_with_peer(trial))) return false;
    return !scene->is_detailed || (profile_scene(trial) && present(trial, &trial->systems, "tic", "system") &&
                                   present(trial, &trial->stages, "frame", "stage"));
}

bool scene_measure(Bench *bench, Scene *scene) {
    size_t count = (size_t)scene->demo.tic_count;
    double *ms = calloc(3 * count, sizeof *ms);
    Trial trial = {bench, scene, .tic_ms = ms, .frame_ms = ms + count, .least_tic_ms = ms + 2 * count};
    bool is_measured = ms ? run_trial(&trial) : report_error(stderr, "out of memory");
    scene->tic_ms = 0;
    for (size_t tic = 0; is_measured && tic < count; tic++)
        scene->tic_ms += trial.least_tic_ms[tic] / (double)count;
    host_close(&trial.host);
    free(ms);
    demo_fini(&scene->demo);
    return is_measured;
}

/* The time from starting a process to its first frame. Each figure is the least of several runs. */
#include "bench/first_frame.h"
#include "bench/scene.h"
#include "client/report.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 7 };

typedef bool Starter(const Bench *bench, const Scene *scene, Usage *usage);

static bool replay_colonnade(const Bench *bench, const Scene *scene, Usage *usage) {
    Path program, demo;
    if (!process_find_built("colonnade", &program) || !scene_write_demo(bench, scene, 1, &demo)) return false;
    const char *words[] = {program.text, "replay",    demo.text, "-iwad",   bench->iwad, "--frames",
                           "/dev/null",  "--threads", "1",       "--order", "waves",     NULL};
    return process_run(bench, words, usage) == 0;
}

/* It draws nothing: its first frame would bring a wipe, which takes a fixed time. */
static bool replay_peer(const Bench *bench, const Scene *scene, Usage *usage) {
    return peer_play(bench, scene, 1, false, usage);
}

static bool play_to_first_frame(const Bench *bench, const char *const *words, Usage *usage) {
    Path module;
    if (!process_find_built(FIRST_FRAME_MODULE, &module)) return false;
    setenv("LD_PRELOAD", module.text, true);
    /* AddressSanitizer otherwise wants to be loaded first. */
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    int status = process_run(bench, words, usage);
    unsetenv("LD_PRELOAD");
    return status == FIRST_FRAME_STATUS;
}

static bool play_colonnade(const Bench *bench, const Scene *scene, Usage *usage) {
    (void)scene;
    Path program;
    const char *words[] = {program.text, "-iwad", bench->iwad, "-warp", "1", NULL};
    return process_find_built("colonnade", &program) && play_to_first_frame(bench, words, usage);
}

static bool play_peer(const Bench *bench, const Scene *scene, Usage *usage) {
    Path program;
    const char *words[] = {program.text, "-iwad", bench->iwad, "-warp", "1", "-window", "-nogui", NULL};
    return !bench->skips_peers && process_find(peer_name(scene->peer), &program) &&
           play_to_first_frame(bench, words, usage);
}

static bool compare(Bench *bench, const Scene *scene, Starter *start_ours, Starter *start_theirs) {
    Usage ours = {INFINITY}, theirs = {INFINITY}, usage;
    bool has_peer = true;
    for (int run = 0; run < (bench->is_quick ? 1 : RUNS); run++) {
        if (!start_ours(bench, scene, &usage)) return report_error(stderr, "colonnade drew no first frame");
        if (usage.seconds < ours.seconds) ours = usage;
        has_peer = has_peer && start_theirs(bench, scene, &usage);
        if (has_peer && usage.seconds < theirs.seconds) theirs = usage;
    }
    if (!has_peer) theirs = (Usage){0};
    const char *peer = peer_name(scene->peer);
    bench_compare(bench, "whole process, wall", ours.seconds * 1e3, "ms", peer, theirs.seconds * 1e3);
    bench_compare(bench, "whole process, CPU", ours.cpu_seconds * 1e3, "ms", peer, theirs.cpu_seconds * 1e3);
    bench_add(bench, "peak resident memory", ours.megabytes, "MB");
    return true;
}

bool start_run(Bench *bench) {
    Scene scene = {.demo = scene_demo(1), .peer = PEER_CHOCOLATE};
    scene_add_tics(&scene.demo, 1, (GameCommand){0});
    bench_section(bench, "the start, with a window and sound");
    bool ok = compare(bench, &scene, play_colonnade, play_peer);
    bench_section(bench, "the start of a replay, with neither");
    ok = ok && compare(bench, &scene, replay_colonnade, replay_peer);
    demo_fini(&scene.demo);
    return ok;
}

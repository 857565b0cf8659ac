/* Ordinary play: starting up, and wandering through real maps. */
#include "bench/scene.h"
#include "client/report.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { WALK_TICS = 4200, QUICK_WALK_TICS = 35, START_RUNS = 5, TURN_STEP = 256 };

static void wander(Demo *demo, int tic_count, unsigned seed) {
    static const int8_t forwards[] = {50, 50, 25, 0, -25}, sides[] = {0, 0, 0, 40, -24},
                        turns[] = {0, 0, 1, -2, 3};
    while (demo->tic_count < tic_count) {
        GameCommand command = {forwards[rand_r(&seed) % 5]};
        command.side = sides[rand_r(&seed) % 5];
        command.turn = (int16_t)(TURN_STEP * turns[rand_r(&seed) % 5]);
        scene_add_tics(demo, 5 + rand_r(&seed) % 30, command);
        scene_add_tics(demo, 1, (GameCommand){.buttons = GAME_BUTTON_USE});
    }
}

/* There are no monsters, so that both engines see the same views whatever their dice say. */
bool walk_run(Bench *bench) {
    static const int maps[] = {1, 5, 9, 15};
    for (size_t i = 0; i < (bench->is_quick ? 1 : sizeof maps / sizeof *maps); i++) {
        bench_section(bench, "a walk through MAP%02d", maps[i]);
        Scene scene = {"walk", NULL, scene_demo(maps[i]), PEER_CHOCOLATE, 1, .is_detailed = i == 0};
        scene.demo.options.no_monsters = true;
        wander(&scene.demo, bench->is_quick ? QUICK_WALK_TICS : WALK_TICS, maps[i]);
        if (!scene_measure(bench, &scene)) return false;
    }
    return true;
}

static bool start_colonnade(const Bench *bench, const Scene *scene, Usage *usage) {
    Path program, demo;
    if (!process_find_colonnade(&program) || !scene_write_demo(bench, scene, 1, &demo)) return false;

    const char *words[] = {program.text, "replay",    demo.text,   "-iwad", bench->iwad,
                           "--frames",   "/dev/null", "--threads", "1",     NULL};
    return process_run(bench, words, usage) == 0 ||
           report_error(stderr, "%s did not draw a first frame", program.text);
}

/* The peer draws nothing here: its first frame would bring a wipe, which takes a fixed time. */
bool start_run(Bench *bench) {
    bench_section(bench, "the start, to the first frame");
    Scene scene = {.demo = scene_demo(1), .peer = PEER_CHOCOLATE};
    scene_add_tics(&scene.demo, 1, (GameCommand){0});
    Usage ours = {INFINITY}, theirs = {INFINITY}, usage;
    bool has_started = true, has_peer = true;
    for (int run = 0; run < (bench->is_quick ? 1 : START_RUNS) && has_started; run++) {
        if ((has_started = start_colonnade(bench, &scene, &usage)) && usage.seconds < ours.seconds)
            ours = usage;
        if ((has_peer = has_peer && peer_play(bench, &scene, 1, false, &usage)) &&
            usage.seconds < theirs.seconds)
            theirs = usage;
    }
    demo_fini(&scene.demo);
    if (!has_started) return false;
    if (!has_peer) theirs = (Usage){0};
    bench_compare(bench, "whole process, wall", ours.seconds * 1e3, "ms", peer_name(scene.peer),
                  theirs.seconds * 1e3);
    bench_compare(bench, "whole process, CPU", ours.cpu_seconds * 1e3, "ms", peer_name(scene.peer),
                  theirs.cpu_seconds * 1e3);
    bench_add(bench, "peak resident memory", ours.megabytes, "MB");
    return true;
}

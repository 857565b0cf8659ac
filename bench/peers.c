/* Chocolate Doom and dsda-doom, timed from outside. */
#include "bench/scene.h"
#include "client/report.h"

#include <math.h>
#include <stdlib.h>

enum { PEER_RUNS = 2 };

const char *peer_name(Peer peer) { return peer == PEER_CHOCOLATE ? "chocolate-doom" : "dsda-doom"; }

bool scene_write_demo(const Bench *bench, const Scene *scene, int tic_count, Path *path) {
    Demo part = scene->demo;
    part.tic_count = tic_count;
    *path = bench_scratch_path(bench, "scene.lmp");
    GameError error;
    return demo_write(&part, path->text, &error) || report_lines(stderr, error.text);
}

bool peer_play(const Bench *bench, const Scene *scene, int tic_count, bool draws, Usage *usage) {
    Path program, demo, config = bench_scratch_path(bench, "peer.cfg");
    if (bench->skips_peers) return false;
    if (!process_find(peer_name(scene->peer), &program)) {
        report_warning("%s is not installed, so there is no ratio to it", peer_name(scene->peer));
        return false;
    }
    if (!scene_write_demo(bench, scene, tic_count, &demo) ||
        !folders_replace_file(config.text,
                              "screenblocks 10\nshow_diskicon 0\nshow_endoom 0\nstartup_delay 0\n"))
        return false;
    const char *words[24] = {program.text, "-iwad", bench->iwad, "-timedemo", demo.text, "-nosound"};
    int count = 6;
    /* With -noblit it draws each frame but does not scale it to a window, which `replay` does not either. */
    if (!draws || scene->peer == PEER_CHOCOLATE) words[count++] = draws ? "-noblit" : "-nodraw";
    if (scene->pwad) words[count++] = "-file", words[count++] = scene->pwad;
    if (scene->peer == PEER_CHOCOLATE) {
        words[count++] = "-nogui", words[count++] = "-window";
        words[count++] = "-mb", words[count++] = "64";
        words[count++] = "-config", words[count++] = config.text;
        words[count++] = "-extraconfig", words[count++] = config.text;
    }
    if (scene->peer == PEER_DSDA && draws) {
        char settings[256];
        snprintf(
            settings, sizeof settings,
            "videomode \"Software\"\nscreen_resolution \"%s\"\ncustom_resolution \"%s\"\nuse_fullscreen 0\n"
            "screenblocks 10\nuncapped_framerate 0\nrender_wipescreen 0\n",
            scene->size, scene->size);
        Path module;
        if (!folders_replace_file(config.text, settings) ||
            !process_find_built("bench/no-present.so", &module))
            return false;
        setenv("LD_PRELOAD", module.text, true);
        words[count++] = "-config", words[count++] = config.text;
    }
    int status = process_run(bench, words, usage);
    unsetenv("LD_PRELOAD");
    if (status >= 0 && process_said(bench, "gametics")) return true;
    report_warning("%s could not play this scene", peer_name(scene->peer));
    return false;
}

double peer_ms_a_tic(Bench *bench, const Scene *scene) {
    double whole = INFINITY, loading = INFINITY;
    bool is_chocolate = scene->peer == PEER_CHOCOLATE, draws = is_chocolate || scene->size;
    Path program;
    if (!bench->skips_peers && process_find(peer_name(scene->peer), &program))
        process_note_version(bench, peer_name(scene->peer),
                             (const char *[]){program.text, is_chocolate ? "--version" : "-v", NULL});
    for (int run = 0; run < (draws && !bench->is_quick ? PEER_RUNS : 1); run++) {
        Usage first, all;
        if (!peer_play(bench, scene, 1, draws, &first) ||
            !peer_play(bench, scene, scene->demo.tic_count, draws, &all))
            return 0;
        loading = fmin(loading, first.cpu_seconds), whole = fmin(whole, all.cpu_seconds);
    }
    return (whole - loading) * 1e3 / (scene->demo.tic_count - 1);
}

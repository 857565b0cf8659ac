/* Ordinary play: wandering through real maps. */
#include "bench/scene.h"

#include <stdlib.h>

enum { WALK_TICS = 4200, QUICK_WALK_TICS = 35, TURN_STEP = 256 };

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
        Scene scene = {"walk",     NULL, scene_demo(maps[i]), PEER_CHOCOLATE, 1, .is_detailed = i == 0,
                       USUAL_PLAYS};
        scene.demo.options.no_monsters = true;
        wander(&scene.demo, bench->is_quick ? QUICK_WALK_TICS : WALK_TICS, maps[i]);
        if (!scene_measure(bench, &scene)) return false;
    }
    return true;
}

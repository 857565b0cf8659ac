/* Every map of Freedoom draws every pixel exactly once, from anywhere and at any size. */
#include "tests/wad/workshop.h"

#include <stdlib.h>
#include <string.h>

#ifndef VIEWS_PER_MAP
#define VIEWS_PER_MAP 6
#endif

static const int sizes[][2] = {{320, 200}, {320, 200}, {640, 400}, {333, 251}, {160, 40}, {320, 200}};

/* The eye goes to one of the map's things, or onto a vertex, and sometimes under the floor or over the
 * ceiling. */
static const char move_camera[] =
    "UPDATE position AS p "
    "SET x = CASE WHEN $1 % 5 = 0 THEN v.x ELSE t.x END, y = CASE WHEN $1 % 5 = 0 THEN v.y ELSE t.y END, "
    "    sector = t.sector, angle = scramble($1 + 1) & CASE WHEN $1 % 3 = 0 THEN deg(270) ELSE -1 END "
    "FROM (SELECT * FROM position ORDER BY scramble(scramble(entity + 1000 * $1)) LIMIT 1) AS t, "
    "     (SELECT * FROM wad.vertexes ORDER BY scramble(scramble(id + 1000 * $1)) LIMIT 1) AS v "
    "WHERE p.entity = (SELECT entity FROM players)";
static const char lift_camera[] =
    "UPDATE players AS pl "
    "SET view_z = s.floor_height + fixed(CASE $1 % 7 WHEN 0 THEN -30 WHEN 1 THEN 300 WHEN 2 THEN 0 ELSE 41 "
    "END) "
    "FROM position AS p JOIN sectors AS s ON s.id = p.sector WHERE p.entity = pl.entity";

static const ColonnadeResult *run(Workshop *shop, ColonnadeStatement *statement, int number) {
    if (colonnade_parameter_count(statement)) assert_true(colonnade_bind_integer(statement, 1, number));
    const ColonnadeResult *rows = colonnade_run(statement);
    if (!rows) fail_msg("view %d: %s", number, colonnade_error(shop->session)->formatted);
    return rows;
}

static void assert_covered(const ColonnadeResult *pixels, int width, int height, int number) {
    if (colonnade_row_count(pixels) != width * height)
        fail_msg("view %d has %d pixels", number, colonnade_row_count(pixels));
    const int32_t *x = colonnade_column_values(pixels, 0), *y = colonnade_column_values(pixels, 1);
    bool *is_drawn = test_calloc((size_t)width, (size_t)height);
    for (int i = 0; i < width * height; i++) {
        if (x[i] < 0 || x[i] >= width || y[i] < 0 || y[i] >= height || is_drawn[y[i] * width + x[i]])
            fail_msg("view %d has a pixel too many at (%d, %d)", number, x[i], y[i]);
        is_drawn[y[i] * width + x[i]] = true;
    }
    test_free(is_drawn);
}

static void draw_maps(Workshop *shop, const char *iwad, int episodes, int maps) {
    if (!open_files(shop, iwad, NULL)) fail_msg("%s", shop->error.text);
    ColonnadeSession *session = shop->session;
    ColonnadeStatement *move = colonnade_prepare(session, move_camera),
                       *lift = colonnade_prepare(session, lift_camera),
                       *frame = colonnade_prepare(session, "SELECT x, y, rgb FROM frame");
    if (!move || !lift || !frame) fail_msg("%s", colonnade_error(session)->formatted);
    for (int i = 0, number = 0; i < episodes * maps; i++) {
        GameOptions options = {.skill = 4, .episode = i / maps + 1, .map = i % maps + 1, .players = 1};
        if (!game_start(shop->game, &options, &shop->error)) fail_msg("%s", shop->error.text);
        for (int view = 0; view < VIEWS_PER_MAP; view++, number++) {
            const int *size = sizes[view % (int)COUNT_OF(sizes)];
            assert_true(colonnade_set_integer(session, "render.width", size[0]) &&
                        colonnade_set_integer(session, "render.height", size[1]));
            run(shop, move, number);
            run(shop, lift, number);
            assert_covered(run(shop, frame, number), size[0], size[1], number);
        }
    }
    assert_null(strstr(shop->warnings, "DeHackEd"));
}

static void all_of_phase_1_draws(void **state) { draw_maps(*state, "freedoom1.wad", 4, 9); }

static void all_of_phase_2_draws(void **state) { draw_maps(*state, "freedoom2.wad", 1, 32); }

int main(void) {
    const struct CMUnitTest tests[] = {WORKSHOP_TEST(all_of_phase_1_draws),
                                       WORKSHOP_TEST(all_of_phase_2_draws)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A map either plays and draws, or is refused with its cause, and never spoils the others in its file. */
#include "tests/wad/workshop.h"

#include <stdio.h>

enum { DAMAGED_MAPS = 90 };

static void add_map(Workshop *shop, int number) {
    char name[16];
    snprintf(name, sizeof name, "MAP%02d", number);
    add_room(shop, (Room){name, "WALL", "FLOOR", 128});
}

static void other_formats_are_refused_by_name(void **state) {
    Workshop *shop = *state;
    static const char *const marks[][2] = {{"BEHAVIOR", "Hexen"}, {"TEXTMAP", "UDMF"}, {"LEAFS", "Doom 64"}};
    add_map(shop, 1);
    for (int i = 0; i < 3; i++) {
        add_map(shop, i + 2);
        end_lump(shop, marks[i][0]);
    }
    save_pwad(shop);
    assert_true(open_game(shop));
    assert_true(start_map(shop, 1));
    for (int i = 0; i < 3; i++) {
        assert_false(start_map(shop, i + 2));
        assert_mentions(shop->error.text, marks[i][1]);
    }
    assert_false(start_map(shop, 9));
    assert_mentions(shop->error.text, "MAP09");
    assert_int_equal(query_integer(shop, "SELECT map FROM game"), 1);
    assert_int_equal(colour_at(shop, 160, 84), WALL_COLOUR);
}

static void a_map_needs_the_first_players_start(void **state) {
    Workshop *shop = *state;
    enum { THING_TYPE_OFFSET = 6, SECOND_PLAYER = 2 };
    add_map(shop, 1);
    shop->body.data[THING_TYPE_OFFSET] = SECOND_PLAYER;
    save_pwad(shop);
    assert_true(open_game(shop));
    assert_false(start_map(shop, 1));
    assert_mentions(shop->error.text, "added.wad\": it has no player start");
}

static uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

static void damaged_maps_draw_or_are_refused(void **state) {
    Workshop *shop = *state;
    uint32_t seed = 1;
    add_map(shop, 1);
    for (int map = 2; map <= DAMAGED_MAPS; map++) {
        size_t start = shop->body.size;
        add_map(shop, map);
        for (int i = 0; i <= map % 4; i++) {
            size_t at = start + next_random(&seed) % (shop->body.size - start);
            shop->body.data[at] = (uint8_t)next_random(&seed);
        }
    }
    save_pwad(shop);
    assert_true(open_game(shop));
    ColonnadeStatement *frame = colonnade_prepare(shop->session, "SELECT * FROM frame");
    int played = 0;
    for (int map = 1; map <= DAMAGED_MAPS; map++) {
        if (!start_map(shop, map)) {
            assert_mentions(shop->error.text, "MAP");
            continue;
        }
        const ColonnadeResult *pixels = colonnade_run(frame);
        if (!pixels) fail_msg("map %d: %s", map, colonnade_error(shop->session)->formatted);
        assert_int_equal(colonnade_row_count(pixels), 64000);
        played++;
    }
    assert_in_range(played, 10, DAMAGED_MAPS - 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(other_formats_are_refused_by_name),
        WORKSHOP_TEST(a_map_needs_the_first_players_start),
        WORKSHOP_TEST(damaged_maps_draw_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

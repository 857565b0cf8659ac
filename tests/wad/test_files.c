/* Art and directories as real files hold them, and files that are not WADs. */
#include "tests/wad/workshop.h"

enum { EYE_ROW = 84, EYE_HEIGHT = 41 };

static void play(Workshop *shop, const char *wall, const char *floor, int height) {
    add_room(shop, (Room){"MAP01", wall, floor, height});
    save_pwad(shop);
    if (!open_game(shop) || !start_map(shop, 1)) fail_msg("%s", shop->error.text);
}

/* At a distance of 128 the scale is 1.25: the wall reaches 31 * 1.25 rows above the middle, and 41 * 1.25
 * below. */
static void a_room_is_drawn_in_perspective(void **state) {
    Workshop *shop = *state;
    play(shop, "WALL", "FLOOR", 72);
    assert_string_equal(shop->warnings, "");
    assert_int_equal(colour_at(shop, 160, 45), CEILING_COLOUR);
    assert_int_equal(colour_at(shop, 160, 46), WALL_COLOUR);
    assert_int_equal(colour_at(shop, 160, 135), WALL_COLOUR);
    assert_int_equal(colour_at(shop, 160, 136), FLOOR_COLOUR);
    query_integer(shop, "SET render.width = 640; SET render.height = 400; SELECT 0");
    assert_int_equal(colour_at(shop, 320, 270), WALL_COLOUR);
    assert_int_equal(colour_at(shop, 320, 271), FLOOR_COLOUR);
}

static void names_match_in_any_case(void **state) {
    Workshop *shop = *state;
    end_lump(shop, "f_start");
    add_flat(shop, "sand", 200);
    end_lump(shop, "f_end");
    play(shop, "wall", "Sand", 128);
    assert_string_equal(shop->warnings, "");
    assert_int_equal(colour_at(shop, 160, 160), 200);
}

static void ranges_merge_and_the_last_flat_wins(void **state) {
    Workshop *shop = *state;
    end_lump(shop, "FF_START");
    add_flat(shop, "FLOOR", 160);
    end_lump(shop, "F_END");
    end_lump(shop, "F_START");
    add_flat(shop, "FLOOR", 200);
    end_lump(shop, "FF_END");
    play(shop, "WALL", "FLOOR", 72);
    assert_int_equal(colour_at(shop, 160, 160), 200);
    assert_int_equal(colour_at(shop, 160, 0), CEILING_COLOUR);
}

static void a_flat_and_a_patch_may_share_a_name(void **state) {
    Workshop *shop = *state;
    end_lump(shop, "FF_START");
    add_flat(shop, "PLAIN", 200);
    end_lump(shop, "FF_END");
    play(shop, "WALL", "PLAIN", 128);
    assert_int_equal(colour_at(shop, 160, EYE_ROW), WALL_COLOUR);
    assert_int_equal(colour_at(shop, 160, 160), 200);
}

static void the_first_definition_of_a_texture_wins(void **state) {
    Workshop *shop = *state;
    add_picture(shop, "OTHER", 64, 128, 200, 1000);
    add_textures(
        shop,
        (TestTexture[]){{"NONE", "PLAIN", 64, 128}, {"WALL", "OTHER", 64, 128}, {"WALL", "PLAIN", 64, 128}},
        3);
    play(shop, "WALL", "FLOOR", 128);
    assert_int_equal(colour_at(shop, 160, EYE_ROW), 200);
}

static void tall_and_odd_textures_wrap_at_their_true_size(void **state) {
    Workshop *shop = *state;
    add_picture(shop, "TALL", 24, 500, 0, 4);
    add_textures(shop, (TestTexture[]){{"NONE", "PLAIN", 64, 128}, {"WALL", "TALL", 24, 500}}, 2);
    play(shop, "WALL", "FLOOR", 500 + 456 + EYE_HEIGHT);
    assert_int_equal(colour_at(shop, 160, EYE_ROW), 456 / 4 & 0xFC);
}

static void what_is_missing_gets_a_placeholder_and_a_warning(void **state) {
    Workshop *shop = *state;
    add_textures(shop, (TestTexture[]){{"NONE", "PLAIN", 64, 128}, {"WALL", "NOPATCH", 64, 128}}, 2);
    play(shop, "WALL", "NOFLAT", 128);
    assert_mentions(shop->warnings, "NOPATCH");
    assert_mentions(shop->warnings, "NOFLAT");
    assert_in_range(colour_at(shop, 160, EYE_ROW), 0x60, 0x68);
    assert_in_range(colour_at(shop, 160, 160), 0x60, 0x68);
}

static void other_files_are_refused_by_name(void **state) {
    Workshop *shop = *state;
    assert_false(open_game(shop));
    assert_mentions(shop->error.text, "added.wad\": No such file");
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } files[] = {
        {"", 0, "empty"},
        {"PK\3\4 and so on", 14, "zip"},
        {"some words here", 15, "not a WAD"},
        {"PWAD\1", 5, "cut short"},
        {"PWAD\xFF\xFF\xFF\x7F\x0C\0\0\0", 12, "cut short"},
        {"PWAD\1\0\0\0\x0C\0\0\0\0\0\0\0\xFF\0\0\0LONGLUMP", 28, "LONGLUMP"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        save_file(shop->pwad, files[i].bytes, files[i].size);
        assert_false(open_game(shop));
        assert_mentions(shop->error.text, "added.wad");
        assert_mentions(shop->error.text, files[i].cause);
    }
}

static void damaged_art_is_refused_by_name(void **state) {
    Workshop *shop = *state;
    static const char *const lumps[] = {"PLAYPAL", "COLORMAP", "TEXTURE1"};
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        put_run(shop, 1, 20);
        end_lump(shop, lumps[i]);
        save_pwad(shop);
        assert_false(open_game(shop));
        assert_mentions(shop->error.text, lumps[i]);
        assert_mentions(shop->error.text, "added.wad");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(a_room_is_drawn_in_perspective),
        WORKSHOP_TEST(names_match_in_any_case),
        WORKSHOP_TEST(ranges_merge_and_the_last_flat_wins),
        WORKSHOP_TEST(a_flat_and_a_patch_may_share_a_name),
        WORKSHOP_TEST(the_first_definition_of_a_texture_wins),
        WORKSHOP_TEST(tall_and_odd_textures_wrap_at_their_true_size),
        WORKSHOP_TEST(what_is_missing_gets_a_placeholder_and_a_warning),
        WORKSHOP_TEST(other_files_are_refused_by_name),
        WORKSHOP_TEST(damaged_art_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

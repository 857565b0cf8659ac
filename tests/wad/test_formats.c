/* Flats and their animations, PNG pictures, Boom's lumps of tables, and other builders' nodes. */
#include "tests/wad/workshop.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

enum { EYE_ROW = 84, FLOOR_ROW = 160, ANIMATION_TICS = 8 };

static void play(Workshop *shop, const char *wall, const char *floor) {
    add_room(shop, (Room){"MAP01", wall, floor, 128});
    save_pwad(shop);
    if (!open_game(shop) || !start_map(shop, 1)) fail_msg("%s", shop->error.text);
}

/* A bit for each colour, in fours, that the floor shows in the time of six frames. */
static uint64_t floor_colours(Workshop *shop) {
    uint64_t seen = 0;
    for (int tic = 0; tic < 6 * ANIMATION_TICS; tic++) {
        assert_true(game_tic(shop->game, &shop->error));
        if (tic % ANIMATION_TICS == 0) seen |= 1ULL << colour_at(shop, 160, FLOOR_ROW) / 4;
    }
    return seen;
}

/* The nth has the colour 4 * (first + n). */
static void add_range(Workshop *shop, const char *const *names, int first) {
    end_lump(shop, "FF_START");
    for (; *names; names++) add_flat(shop, *names, 4 * first++);
    end_lump(shop, "FF_END");
}

static void an_animation_keeps_to_its_own_range(void **state) {
    Workshop *shop = *state;
    add_range(shop, (const char *[]){"NUKAGE1", "NUKAGE2", "NUKAGE3", NULL}, 1);
    add_range(shop, (const char *[]){"OWN1", "OWN2", "OWN3", NULL}, 8);
    play(shop, "WALL", "OWN2");
    assert_int_equal(floor_colours(shop), 1 << 9);
}

static void a_later_range_may_lengthen_an_animation(void **state) {
    Workshop *shop = *state;
    add_range(shop, (const char *[]){"NUKAGE1", "NUKAGE2", "NUKAGE3", NULL}, 1);
    add_range(shop, (const char *[]){"OWN", "NUKAGE1", "MORE1", "MORE2", "NUKAGE3", NULL}, 7);
    play(shop, "WALL", "NUKAGE1");
    assert_int_equal(floor_colours(shop), 0xF << 8);
}

static void one_frame_may_be_replaced(void **state) {
    Workshop *shop = *state;
    add_range(shop, (const char *[]){"NUKAGE1", "NUKAGE2", "NUKAGE3", NULL}, 1);
    add_range(shop, (const char *[]){"OWN", "NUKAGE3", NULL}, 7);
    play(shop, "WALL", "NUKAGE1");
    assert_int_equal(floor_colours(shop), 1 << 1 | 1 << 2 | 1 << 8);
}

static void a_range_needs_only_its_end(void **state) {
    Workshop *shop = *state;
    add_flat(shop, "ONE", 200);
    end_lump(shop, "F_END");
    play(shop, "WALL", "ONE");
    assert_int_equal(colour_at(shop, 160, FLOOR_ROW), 200);
}

static void other_lumps_may_lie_among_flats(void **state) {
    Workshop *shop = *state;
    end_lump(shop, "FF_START");
    add_picture(shop, "BARS", 64, 128, 200, 1000);
    add_textures(shop, (TestTexture[]){{"NONE", "PLAIN", 64, 128}, {"WALL", "BARS", 64, 128}}, 2);
    play(shop, "WALL", "FLOOR");
    assert_int_equal(colour_at(shop, 160, EYE_ROW), 200);
}

static void put_record_names(Workshop *shop, const char *one, const char *other) {
    put_name(shop, one);
    put_run(shop, 0, 1);
    put_name(shop, other);
    put_run(shop, 0, 1);
}

static void booms_tables_are_read(void **state) {
    Workshop *shop = *state;
    add_range(shop, (const char *[]){"OWN1", "OWN2", NULL}, 8);
    put_run(shop, 0, 1);
    put_record_names(shop, "own2", "own1");
    PUT_WORDS(shop, ANIMATION_TICS, 0, 255);
    end_lump(shop, "ANIMATED");
    put_record_names(shop, "WALL", "NONE");
    PUT_WORDS(shop, 3);
    put_record_names(shop, "LATER", "NONE");
    PUT_WORDS(shop, 4);
    put_run(shop, 0, 20);
    end_lump(shop, "SWITCHES");
    end_lump(shop, "C_START");
    put_run(shop, 7, (size_t)34 * 256);
    end_lump(shop, "FOG");
    put_run(shop, 7, 256);
    end_lump(shop, "SHORT");
    end_lump(shop, "C_END");
    put_run(shop, 9, (size_t)256 * 256);
    end_lump(shop, "TRANMAP");
    play(shop, "WALL", "OWN1");
    assert_int_equal(floor_colours(shop), 3 << 8);
    assert_int_equal(query_integer(shop, "SELECT off_texture = 'WALL' FROM switch_defs"), 1);
    assert_int_equal(query_integer(shop, "SELECT get_byte(shades, 8000) FROM wad.colormaps"), 7);
    assert_int_equal(
        query_integer(shop, "SELECT get_byte(colours, 65535) FROM wad.blends WHERE name = 'TRANMAP'"), 9);
    assert_mentions(shop->warnings, "SHORT");
}

/* A red near `colour` with its top row clear, and a grAb chunk of (3, -2). */
static void put_png(Workshop *shop, int width, int height, int colour) {
    enum { HEADER_END = 33 };
    static uint8_t rgba[4 * 128 * 128], file[1 << 14];
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        memcpy(rgba + 4 * i, (uint8_t[]){(uint8_t)(colour + 1), 2, 2, i < (size_t)width ? 100 : 200}, 4);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)width,
                       .height = (uint32_t)height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = sizeof file;
    assert_true(png_image_write_to_memory(&image, file, &size, 0, rgba, 0, NULL));
    uint8_t chunk[20] = "\0\0\0\x08grAb\0\0\0\x03\xFF\xFF\xFF\xFE";
    png_save_uint_32(chunk + 16, (uint32_t)crc32(0, chunk + 4, 12));
    put_bytes(shop, file, HEADER_END);
    put_bytes(shop, chunk, sizeof chunk);
    put_bytes(shop, file + HEADER_END, size - HEADER_END);
}

static void pngs_are_drawn_in_the_nearest_colours(void **state) {
    Workshop *shop = *state;
    put_png(shop, 64, 128, 200);
    end_lump(shop, "PLAIN");
    end_lump(shop, "F_START");
    put_png(shop, 128, 128, 100);
    end_lump(shop, "FLOOR");
    end_lump(shop, "F_END");
    play(shop, "WALL", "FLOOR");
    assert_string_equal(shop->warnings, "");
    assert_int_equal(colour_at(shop, 160, EYE_ROW), 200);
    assert_int_equal(colour_at(shop, 150, FLOOR_ROW), 100);
    assert_int_equal(query_integer(shop, "SELECT min(x) = -3 AND min(y) = 3 AND count(*) = 64 * 127 "
                                         "FROM art.picture_pixels('PLAIN', 0, 0)"),
                     1);
}

static void bad_pngs_are_left_out_by_name(void **state) {
    Workshop *shop = *state;
    put_png(shop, 64, 64, 200);
    shop->body.size -= 30;
    end_lump(shop, "CUT");
    put_png(shop, 4097, 1, 200);
    end_lump(shop, "LONG");
    play(shop, "WALL", "FLOOR");
    assert_mentions(shop->warnings, "2, such as CUT");
}

static void a_wide_picture_is_centred_once(void **state) {
    Workshop *shop = *state;
    add_picture(shop, "STBAR", 426, 32, 200, 1000);
    shop->body.data[4] = 53;
    play(shop, "WALL", "FLOOR");
    assert_int_equal(
        query_integer(shop, "SELECT min(x) FROM art.picture_pixels('STBAR', screen.centred('STBAR'), 0)"),
        -53);
}

/* The room's tree again, with its subsectors in the opposite order to their segs. */
static void add_tree(Workshop *shop, bool is_deep) {
    for (int i = 0; i < 4; i++) {
        if (is_deep)
            PUT_WORDS(shop, i, 0, (i + 1) % 4, 0);
        else
            PUT_WORDS(shop, i, (i + 1) % 4);
        PUT_WORDS(shop, 0x4000 * (1 - i), i, 0, 0);
    }
    end_lump(shop, "SEGS");
    if (is_deep)
        PUT_WORDS(shop, 2, 2, 0, 2, 0, 0);
    else
        PUT_WORDS(shop, 2, 2, 2, 0);
    end_lump(shop, "SSECTORS");
    if (is_deep) put_name(shop, "xNd4");
    PUT_WORDS(shop, 0, 0, 256, 256, 256, 0, 0, 256, 256, 0, 0, 256);
    if (is_deep)
        PUT_WORDS(shop, 0, 0x8000, 1, 0x8000);
    else
        PUT_WORDS(shop, 0x8000, 0x8001);
    end_lump(shop, "NODES");
}

static void other_trees_draw_the_same(void **state) {
    Workshop *shop = *state;
    static const char digest[] = "SELECT sum(rgb::BIGINT * (x + 320 * y + 1)) FROM frame";
    for (int map = 2; map <= 3; map++) {
        add_room(shop, (Room){map == 2 ? "MAP02" : "MAP03", "WALL", "FLOOR", 128});
        /* The entries of its SEGS, SSECTORS and NODES make way for SECTORS. */
        const size_t entry = 16;
        uint8_t *end = shop->directory.data + shop->directory.size;
        memcpy(end - 4 * entry, end - entry, entry);
        shop->directory.size -= 3 * entry;
        add_tree(shop, map == 3);
    }
    play(shop, "WALL", "FLOOR");
    int64_t expected = query_integer(shop, digest);
    for (int map = 2; map <= 3; map++) {
        if (!start_map(shop, map)) fail_msg("%s", shop->error.text);
        assert_int_equal(query_integer(shop, "SELECT linedef FROM wad.segs WHERE id = 0"), 2);
        assert_int_equal(query_integer(shop, digest), expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(an_animation_keeps_to_its_own_range),
        WORKSHOP_TEST(a_later_range_may_lengthen_an_animation),
        WORKSHOP_TEST(one_frame_may_be_replaced),
        WORKSHOP_TEST(a_range_needs_only_its_end),
        WORKSHOP_TEST(other_lumps_may_lie_among_flats),
        WORKSHOP_TEST(booms_tables_are_read),
        WORKSHOP_TEST(pngs_are_drawn_in_the_nearest_colours),
        WORKSHOP_TEST(bad_pngs_are_left_out_by_name),
        WORKSHOP_TEST(a_wide_picture_is_centred_once),
        WORKSHOP_TEST(other_trees_draw_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "game/wad/file.h"
#include "game/wad/recording.h"
#include "tests/wad/workshop.h"

#include <stdlib.h>
#include <string.h>

static const uint8_t two_tics[] = {109, 2, 1, 7, 0,   3,  0,   16, 0,    1,   0,   0,  0,
                                   50,  0, 1, 0, 231, 24, 255, 3,  0x80, 'e', 'n', 'd'};

static void any_flag_byte_is_true_and_a_footer_is_ignored(void **state) {
    (void)state;
    Demo demo;
    GameError error;
    assert_true(demo_decode(&demo, "two.lmp", two_tics, sizeof two_tics, &error));
    assert_int_equal(demo.options.skill, 3);
    assert_int_equal(demo.options.map, 7);
    assert_true(demo.options.respawn && demo.options.no_monsters && !demo.options.fast);
    assert_int_equal(demo.tic_count, 2);
    assert_int_equal(demo.tics[1][0].forward, -25);
    assert_int_equal(demo.tics[1][0].turn, -256);
    demo_fini(&demo);
}

static void every_cut_is_refused_by_name(void **state) {
    (void)state;
    for (size_t size = 0; size < sizeof two_tics - 3; size++) {
        Demo demo;
        GameError error;
        assert_false(demo_decode(&demo, "two.lmp", two_tics, size, &error));
        assert_mentions(error.text, "two.lmp");
    }
}

static void a_recording_reads_back_as_it_was_played(void **state) {
    Workshop *shop = *state;
    Demo recorded = {.options = {.skill = 4, .episode = 1, .map = 2, .players = 5, .viewer = 2}}, read;
    for (int tic = 0; tic < 2000; tic++) {
        GameCommand command = {(int8_t)tic, (int8_t)(tic * 3), (int16_t)(tic * 97), (uint8_t)(tic % 4)};
        assert_true(
            demo_append(&recorded, (GameCommand[]){command, command, command, command}, &shop->error));
    }
    assert_true(demo_write(&recorded, shop->pwad, &shop->error));
    assert_true(demo_read(&read, shop->pwad, &shop->error));
    assert_int_equal(read.options.players, 5);
    assert_int_equal(read.tic_count, 2000);
    for (int tic = 0; tic < 2000; tic++) {
        for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
            GameCommand got = read.tics[tic][player], wanted = recorded.tics[tic][player];
            assert_true(got.forward == wanted.forward && got.side == wanted.side && got.turn == wanted.turn &&
                        got.buttons == wanted.buttons);
        }
    }
    demo_fini(&recorded);
    demo_fini(&read);
}

static void a_recording_is_whole_after_every_tic_and_rewind(void **state) {
    Workshop *shop = *state;
    Demo played = {.options = {.skill = 4, .episode = 1, .map = 2, .players = 3}}, read;
    Recording recording = {fopen(shop->pwad, "wb"), shop->pwad};
    assert_true(recording_begin(&recording, &played, &shop->error));
    for (int turn = 0; turn < 300; turn++) {
        GameCommand command = {(int8_t)turn, (int8_t)(turn * 3)};
        if (turn % 7 >= 5)
            played.tic_count--;
        else
            assert_true(
                demo_append(&played, (GameCommand[]){command, command, command, command}, &shop->error));
        assert_true(recording_follow(&recording, &played, &shop->error));
        assert_true(demo_read(&read, shop->pwad, &shop->error));
        assert_int_equal(read.tic_count, played.tic_count);
        for (int tic = 0; tic < read.tic_count; tic++)
            assert_true(read.tics[tic][0].forward == played.tics[tic][0].forward &&
                        read.tics[tic][1].side == played.tics[tic][1].side);
        demo_fini(&read);
    }
    fclose(recording.file);
    demo_fini(&played);
}

static void each_header_reads_back_and_each_cut_of_it_is_refused(void **state) {
    Workshop *shop = *state;
    for (int kind = 0; kind < 8; kind++) {
        int complevel = (int[]){0, 0, COMPLEVEL_BOOM, COMPLEVEL_MBF21}[kind / 2];
        Demo written = {.options = {.skill = 2,
                                    .episode = 1,
                                    .map = 9,
                                    .fast = true,
                                    .players = 10,
                                    .viewer = 3,
                                    .order = kind % 2 ? ORDER_WAVES : ORDER_UNNAMED,
                                    .complevel = complevel},
                        .has_long_tics = kind / 2 % 2},
             read;
        if (kind % 2) strcpy(written.mods, "0123abcd my mod.sql\n");
        if (complevel) written.options.option_bytes[12] = 77;
        GameCommand command = {1, 2, 0x1234, 0x81}; /* the buttons that pause */
        assert_true(demo_append(&written, (GameCommand[]){command, command, command, command}, &shop->error));
        assert_true(demo_write(&written, shop->pwad, &shop->error) &&
                    demo_read(&read, shop->pwad, &shop->error));
        const GameOptions *options = &read.options;
        assert_true(options->skill == 2 && options->map == 9 && options->fast && !options->respawn &&
                    options->players == 10 && options->viewer == 3 && options->complevel == complevel &&
                    options->order == written.options.order &&
                    options->option_bytes[12] == (complevel ? 77 : 0));
        assert_string_equal(read.mods, written.mods);
        assert_int_equal(read.tics[0][3].turn, written.has_long_tics ? 0x1234 : 0x1200);
        assert_int_equal(read.tics[0][3].buttons, 0x81);
        demo_fini(&read);
        demo_fini(&written);

        size_t size;
        uint8_t *bytes = file_read(shop->pwad, &size, &shop->error);
        assert_int_equal(bytes[0], kind % 2 ? 'C' : ((int[]){109, 111, 202, 221})[kind / 2]);
        /* The sizes of the headers that other ports write, then two commands and the end mark. */
        if (kind % 2 == 0)
            assert_int_equal(size, ((int[]){13, 13, 109, 90})[kind / 2] + 2 * (4 + kind / 2 % 2) + 1);
        while (size--) assert_false(demo_decode(&read, "cut", bytes, size, &shop->error));
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flag_byte_is_true_and_a_footer_is_ignored),
        cmocka_unit_test(every_cut_is_refused_by_name),
        WORKSHOP_TEST(each_header_reads_back_and_each_cut_of_it_is_refused),
        WORKSHOP_TEST(a_recording_reads_back_as_it_was_played),
        WORKSHOP_TEST(a_recording_is_whole_after_every_tic_and_rewind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

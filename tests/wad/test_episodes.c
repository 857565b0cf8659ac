/* The order, names and endings of maps: by UMAPINFO, and past the ends of Doom's own lists. */
#include "tests/wad/workshop.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void add_text(Workshop *shop, const char *name, const char *text) {
    put_bytes(shop, text, strlen(text));
    end_lump(shop, name);
}

static void open_maps(Workshop *shop, const char *const *maps) {
    for (; *maps; maps++) add_room(shop, (Room){*maps, "WALL", "FLOOR", 128});
    save_pwad(shop);
    if (!open_game(shop)) fail_msg("%s", shop->error.text);
}

static void run(Workshop *shop, const char *sql) {
    if (!colonnade_execute(shop->session, sql)) fail_msg("%s", colonnade_error(shop->session)->formatted);
}

static void expect(Workshop *shop, const char *sql, const char *text) {
    const ColonnadeResult *rows = colonnade_execute(shop->session, sql);
    if (!rows) fail_msg("%s", colonnade_error(shop->session)->formatted);
    assert_int_equal(colonnade_row_count(rows), 1);
    assert_string_equal(colonnade_text(rows, 0, 0), text);
}

static void tic(Workshop *shop) {
    if (!game_tic(shop->game, &shop->error)) fail_msg("%s", shop->error.text);
}

static void start(Workshop *shop, int episode, int map) {
    if (!game_start(shop->game, &(GameOptions){.skill = 3, .episode = episode, .map = map, .players = 1},
                    &shop->error))
        fail_msg("%s", shop->error.text);
    run(shop, "CALL screen.show_game()");
}

static void leave(Workshop *shop, int episode, int map, bool is_secret) {
    start(shop, episode, map);
    run(shop, is_secret ? "INSERT INTO level_exit VALUES (TRUE)" : "INSERT INTO level_exit VALUES (FALSE)");
    tic(shop);
}

static const char destination[] = "SELECT coalesce(map_name(next_episode, next_map), 'end') FROM departure";
static const char stage[] = "SELECT stage::TEXT FROM screen.interlude";
static const char episodes[] =
    "SELECT string_agg(concat(map_name(episode, map), ' ', words), ', ' ORDER BY place) FROM screen.episodes";

static void further_episodes_need_no_umapinfo(void **state) {
    Workshop *shop = *state;
    open_maps(shop, (const char *[]){"E1M0", "E1M1", "E5M1", "E5M6", "E5M7", "E5M8", "E5M9", NULL});
    expect(shop, episodes, "E1M1 Episode 1, E2M1 Episode 2, E3M1 Episode 3, E5M1 Episode 5");
    run(shop, "CALL screen.show_title(); SELECT screen.press('escape'); SELECT screen.press('enter'); "
              "SELECT screen.press('5'); SELECT screen.press('enter'); SELECT screen.press('enter')");
    assert_int_equal(query_integer(shop, "SELECT number FROM screen.requests WHERE verb = 'new_game'"), 53);
    leave(shop, 5, 6, true);
    expect(shop, destination, "E5M9");
    expect(shop, "SELECT concat(sky_name(), screen.music_of('E5M6'), words) FROM screen.heading_texts",
           "SKY1D_E2M6E5M6");
    leave(shop, 5, 9, false);
    expect(shop, destination, "E5M7");
    leave(shop, 5, 8, false);
    expect(shop, destination, "end");
    expect(shop, stage, "story");
    leave(shop, 1, 0, false);
    expect(shop, destination, "E1M1");
}

static void maps_past_the_list_have_music(void **state) {
    Workshop *shop = *state;
    open_maps(shop, (const char *[]){"MAP00", "MAP01", "MAP33", "MAP34", NULL});
    leave(shop, 1, 33, false);
    expect(shop, destination, "MAP34");
    expect(shop, "SELECT concat(screen.music_of('MAP33'), screen.music_of('MAP00'))", "D_RUNNIND_ULTIMA");
}

static void umapinfo_leads_from_map_to_map(void **state) {
    Workshop *shop = *state;
    add_text(
        shop, "UMAPINFO",
        "\xEF\xBB\xBFmap E1M1 { author = \"Replaced\" }\r\n"
        "MAP e1m1 { // the first\r\n LevelName = \"Caf\xE9 \\\"Nord\\\"\" label = \"I\" /* } */\r\n"
        " next = \"e2m10\" nextsecret = \"E1M8\" music = \"d_own\" skytexture = \"wall\" partime = 77\r\n"
        " intertext = \"One\",\r\n \"Two\" interbackdrop = \"PLAIN\" intermusic = \"D_TALE\" exitpic = "
        "\"PLAIN\"\r\n"
        " episode = clear episode = \"M_NONE\", \"First\", \"f\" }\r\n"
        "map E1M8 { next = \"E1M1\" intertext = clear }\r\n"
        "map E2M10 { levelname = \"Last\" endcast = true nointermission = true episode = \"\", \"Second\", "
        "\"s\" }");
    open_maps(shop, (const char *[]){"E1M1", "E1M8", "E2M10", NULL});
    assert_string_equal(shop->warnings, "");
    expect(shop, episodes, "E1M1 First, E2M10 Second");
    run(shop, "CALL screen.show_title(); SELECT screen.press('escape'); SELECT screen.press('enter'); "
              "SELECT screen.press('s'); SELECT screen.press('enter'); SELECT screen.press('enter')");
    expect(shop, "SELECT concat(number, ' ', words) FROM screen.requests WHERE verb = 'new_game'", "23 10");

    leave(shop, 1, 1, true);
    expect(shop, destination, "E1M8");
    assert_int_equal(query_integer(shop, "SELECT count(*) FROM screen.story"), 0);
    leave(shop, 1, 8, false);
    expect(shop, stage, "tally");
    assert_int_equal(query_integer(shop, "SELECT count(*) FROM screen.story"), 0);

    leave(shop, 1, 1, false);
    expect(shop,
           "SELECT concat_ws(' ', screen.map_title(), author, sky_name(), screen.music_of(map), seconds) "
           "FROM map_defs JOIN par_times USING (map) WHERE map = 'E1M1'",
           "I: Caf\xC3\xA9 \"Nord\" WALL D_OWN 77");
    expect(shop, "SELECT picture FROM screen.chart_pictures", "PLAIN");
    run(shop, "CALL screen.enter_stage('leaving')");
    expect(shop, "SELECT words FROM screen.heading_texts", "Last");
    run(shop, "CALL screen.tell_story()");
    expect(shop, "SELECT concat(words, picture, lump) FROM screen.story, screen.music",
           "One\nTwoPLAIND_TALE");
    assert_int_equal(query_integer(shop, "SELECT count(*) FROM screen.page"), 64 * 128);
    run(shop, "CALL screen.end_interlude()");
    tic(shop);
    expect(shop, "SELECT current_map()", "E2M10");
    leave(shop, 2, 10, true);
    expect(shop, stage, "cast");
}

static void kill_a_boss(Workshop *shop, int map) {
    start(shop, 1, map);
    run(shop, "UPDATE sectors SET tag = 9; "
              "INSERT INTO spawns (cause, type, x, y, angle) VALUES (0, 15, fixed(50), fixed(50), 0)");
    tic(shop);
    run(shop, "INSERT INTO hits (victim, amount) SELECT entity, 1000 FROM body WHERE type = 15");
    for (int i = 0; i < 80; i++) tic(shop);
}

static void bosses_work_lines(void **state) {
    Workshop *shop = *state;
    add_text(shop, "UMAPINFO",
             "map MAP01 { bossaction = BaronOfHell, 11, 0 bossaction = clear\n"
             "bossaction = baronofhell, 58, 9 }\n"
             "map MAP02 { bossaction = Deh_Actor_15, 51, 0 } map MAP07 { bossaction = clear }");
    open_maps(shop, (const char *[]){"MAP01", "MAP02", NULL});
    assert_int_equal(query_integer(shop, "SELECT count(*) FROM boss_defs WHERE map = 'MAP07'"), 0);
    kill_a_boss(shop, 1);
    assert_int_equal(
        query_integer(shop,
                      "SELECT floor_height >> 16 FROM sectors WHERE NOT EXISTS (SELECT FROM level_exit)"),
        24);
    kill_a_boss(shop, 2);
    assert_int_equal(query_integer(shop, "SELECT is_secret FROM level_exit"), 1);
}

static void what_is_ignored_is_said_once(void **state) {
    Workshop *shop = *state;
    add_text(shop, "UMAPINFO",
             "map MAP01 { levelname = \"Kept\"\n colour = 3\n next = \"MAP999999999999\"\n music }");
    open_maps(shop, (const char *[]){"MAP01", NULL});
    assert_mentions(shop->warnings, "line 4 on, where \"=\" is expected");
    assert_mentions(shop->warnings, "2, such as line 2");
    assert_mentions(shop->warnings, "may block");
    static const char notice[] =
        "UPDATE level SET tics = 35; CALL screen.tic(); CALL screen.tic(); SELECT name FROM announcements";
    start(shop, 1, 1);
    expect(shop, "SELECT screen.map_title()", "MAP01: Kept");
    expect(shop, notice, "IGNOREDBLOCKS");
    run(shop, "INSERT INTO wad.things VALUES (1, 0, 0, 0, 32000, 7), (2, 0, 0, 0, 31999, 7)");
    expect(shop, "SELECT concat(number, may_block::TEXT) FROM unknown_features", "31999false");
}

static void final_doom_has_its_own_mnemonics(void **state) {
    Workshop *shop = *state;
    add_text(shop, "DEHACKED", "[STRINGS]\nHUSTR_6 = Hell\nPHUSTR_6 = Jungle\nP1TEXT = Vines\n");
    open_maps(shop, (const char *[]){"MAP01", "MAP06", NULL});
    expect(shop, "SELECT screen.title_of(1, 6)", "Hell");
    char link[128];
    snprintf(link, sizeof link, "%s/PLUTONIA.WAD", shop->folder);
    assert_int_equal(symlink(shop->iwad, link), 0);
    bool is_open = open_files(shop, link, shop->pwad);
    unlink(link);
    assert_true(is_open);
    leave(shop, 1, 6, false);
    expect(shop, "SELECT screen.map_title() || words FROM screen.story", "JungleVines");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(further_episodes_need_no_umapinfo), WORKSHOP_TEST(maps_past_the_list_have_music),
        WORKSHOP_TEST(umapinfo_leads_from_map_to_map),    WORKSHOP_TEST(bosses_work_lines),
        WORKSHOP_TEST(what_is_ignored_is_said_once),      WORKSHOP_TEST(final_doom_has_its_own_mnemonics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

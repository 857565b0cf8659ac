/* The parts of the window that need no screen: settings, input, controllers, the editor and audio formats. */
#include "client/audio/formats.h"
#include "client/console/splitter.h"
#include "client/folders.h"
#include "client/input/devices.h"
#include "client/overlay/editor.h"
#include "client/play/layout.h"
#include "client/window/governor.h"
#include "engine/colonnade.h"
#include "tests/unit.h"

#include <sys/stat.h>

static Settings settings_from(const Path *folder, const char *text, Path *path) {
    snprintf(path->text, sizeof path->text, "%.3000s/settings.cfg", folder->text);
    assert_true(folders_replace_file(path->text, text));
    Settings settings;
    settings_read(&settings, path->text);
    return settings;
}

static void settings_are_read_as_people_write_them(void **state) {
    Path path;
    Settings settings =
        settings_from(*state,
                      "\xEF\xBB\xBF Gamma\t=\t2 # brighter\r\n\r\nvsync\xC2\xA0\"0\"\rmouse_speed "
                      "99\nfire = =  F1\nuse = no_such_key\nback =",
                      &path);
    assert_int_equal(settings.options[OPTION_GAMMA], 2);
    assert_int_equal(settings.options[OPTION_VSYNC], 0);
    assert_int_equal(settings.options[OPTION_MOUSE_SPEED], option_rules[OPTION_MOUSE_SPEED].usual);
    assert_true(settings_binds(&settings, CONTROL_FIRE, SDL_SCANCODE_EQUALS) &&
                settings_binds(&settings, CONTROL_FIRE, SDL_SCANCODE_F1));
    assert_true(settings_binds(&settings, CONTROL_USE, SDL_SCANCODE_SPACE));
    assert_false(settings_binds(&settings, CONTROL_BACK, SDL_SCANCODE_S));
}

static void written_settings_read_back_and_keep_other_lines(void **state) {
    Path path;
    Settings before = settings_from(*state, "# mine\nfrom_a_later_version 1\ngamma 1\n", &path),
             after = before, again;
    after.options[OPTION_GAMMA] = 3;
    assert_true(settings_write(&after, &before, path.text));
    settings_read(&again, path.text);
    assert_memory_equal(again.options, after.options, sizeof after.options);
    assert_memory_equal(again.bindings, after.bindings, sizeof after.bindings);
    Chars text = {0};
    assert_true(chars_read_file(&text, path.text, 1 << 16));
    assert_non_null(strstr(text.bytes, "# mine\nfrom_a_later_version 1\ngamma = 3\n"));
    chars_fini(&text);
}

static GameCommand command_of(Input *input, const Settings *settings, int player) {
    PlayerInput inputs[GAME_MAX_PLAYERS];
    input_take(input, settings, inputs);
    return inputs[player].command;
}

static void keys_become_commands(void **state) {
    Settings settings = settings_from(*state, "always_run = 0", &(Path){0});
    Input input = {0};
    input_set(&input, 0, SDL_SCANCODE_SPACE, true);
    input_set(&input, 0, SDL_SCANCODE_SPACE, false);
    input_set(&input, 0, SDL_SCANCODE_W, true);
    input_set(&input, 0, SDL_SCANCODE_LEFT, true);
    GameCommand command = command_of(&input, &settings, 0);
    assert_true(command.buttons == GAME_BUTTON_USE && command.forward == 25 && command.turn == 320);

    input_set(&input, 0, SDL_SCANCODE_LSHIFT, true);
    for (int tic = 0; tic < 6; tic++) command = command_of(&input, &settings, 0);
    assert_true(command.buttons == 0 && command.forward == 50 && command.turn == 1280);

    input_mute(&input, 0, SDL_SCANCODE_W);
    input.mouse_x = 1000000;
    command = command_of(&input, &settings, 0);
    assert_true(command.forward == 0 && command.turn == -INT16_MAX);
}

static void pass_events(Devices *devices) {
    for (SDL_Event event; SDL_PollEvent(&event);) devices_handle(devices, &event);
}

static void a_controller_comes_and_goes(void **state) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    if (SDL_NumJoysticks()) skip(); /* A real one would take the seat. */
    Settings settings = settings_from(*state, "always_run = 0", &(Path){0});
    SharedState shared;
    assert_true(shared_init(&shared, &settings));
    Devices devices = {&shared, 2};
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    pass_events(&devices);
    assert_true(devices.pads[1] && !devices.pads[0]);

    SDL_Joystick *stick = SDL_GameControllerGetJoystick(devices.pads[1]);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, -SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -SDL_JOYSTICK_AXIS_MAX);
    pass_events(&devices);
    command_of(&shared.input, &settings, 1);
    SDL_JoystickSetVirtualAxis(stick, SDL_CONTROLLER_AXIS_LEFTY, -SDL_JOYSTICK_AXIS_MAX);
    SDL_JoystickSetVirtualButton(stick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    pass_events(&devices);
    GameCommand command = command_of(&shared.input, &settings, 1);
    assert_int_equal(command.forward, 25);
    assert_int_equal(command.buttons, GAME_BUTTON_USE);
    assert_int_equal(command_of(&shared.input, &settings, 0).buttons, 0);

    SDL_JoystickDetachVirtual(index);
    pass_events(&devices);
    command = command_of(&shared.input, &settings, 1);
    assert_true(!devices.pads[1] && command.forward == 0 && command.buttons == 0);
    shared_fini(&shared);
    SDL_Quit();
}

static void press(Editor *editor, SDL_Keycode key, Uint16 modifiers) {
    editor_press(editor, (SDL_Keysym){.sym = key, .mod = modifiers});
}

static void the_editor_moves_by_characters_lines_and_history(void **state) {
    (void)state;
    Editor editor;
    editor_init(&editor);
    history_remember(editor.history, "earlier");
    editor_replace(&editor, 0, "aéb cd\r\nxy");
    press(&editor, SDLK_UP, 0);
    press(&editor, SDLK_BACKSPACE, 0);
    press(&editor, SDLK_END, 0);
    press(&editor, SDLK_w, KMOD_LCTRL);
    assert_string_equal(editor.text.bytes, "ab \nxy");
    press(&editor, SDLK_UP, 0);
    assert_string_equal(editor.text.bytes, "earlier");
    press(&editor, SDLK_DOWN, 0);
    press(&editor, SDLK_DOWN, 0);
    assert_string_equal(editor.text.bytes, "ab \nxy");
    editor_fini(&editor);
}

static void mus_becomes_midi(void **state) {
    (void)state;
    /* An instrument, a note that is held for 200 ticks, a drum, and the end. */
    static const uint8_t mus[] =
        "MUS\x1A\0\0\20\0\0\0\0\0\0\0\0\0\x40\0\x1E\x90\xBC\x64\x81\x48\0\x3C\x1F\x23\x60";
    static const char track[] =
        "MTrk\0\0\0\24\0\xC0\x1E\0\x90\x3C\x64\x81\x48\x80\x3C\0\0\x99\x23\x7F\0\xFF\x2F";
    Chars midi = {0};
    assert_true(mus_to_midi(mus, sizeof mus - 1, &midi));
    assert_int_equal(midi.length, 14 + sizeof track);
    assert_memory_equal(midi.bytes + 14, track, sizeof track);
    for (size_t size = 16; size < sizeof mus; size++) {
        assert_true(mus_to_midi(mus, size, &midi));
        assert_memory_equal(midi.bytes + midi.length - 3, "\xFF\x2F", 3);
    }
    assert_false(mus_to_midi((const uint8_t *)track, sizeof track, &midi));
    chars_fini(&midi);
}

static void sounds_lose_their_padding(void **state) {
    (void)state;
    uint8_t sound[8 + 36] = {3, 0, 0x11, 0x2B, 36, [24] = 1, 2, 3, 4};
    Chars wave = {0};
    assert_true(sound_to_wave(sound, sizeof sound, &wave));
    SDL_AudioSpec format;
    Uint8 *samples;
    Uint32 length;
    assert_non_null(
        SDL_LoadWAV_RW(SDL_RWFromConstMem(wave.bytes, (int)wave.length), true, &format, &samples, &length));
    assert_true(format.freq == 11025 && format.format == AUDIO_U8 && length == 4);
    assert_memory_equal(samples, "\1\2\3\4", 4);
    SDL_FreeWAV(samples);
    assert_false(sound_to_wave(sound, 4, &wave));
    chars_fini(&wave);
}

static int frames_until_change(Governor *governor, double load, int height) {
    int before = governor->steps, frames = 0;
    for (; frames < 1000 && governor->steps == before; frames++) governor_judge(governor, load, height);
    return frames;
}

static void the_size_follows_late_frames_and_not_a_stumble(void **state) {
    (void)state;
    Governor governor = {0};
    for (int frame = 0; frame < 1000; frame++) governor_judge(&governor, frame % 3 ? 0.9 : 50, 1080);
    assert_int_equal(governor_room(&governor, 1920, 1080).width, 1920);
    assert_in_range(frames_until_change(&governor, 3, 1080), 2, 30);
    assert_int_equal(governor_room(&governor, 1920, 1080).width, 1358);
    assert_int_equal(frames_until_change(&governor, 0.7, 1080), 1000);
    while (frames_until_change(&governor, 9, 1080) < 1000) continue;
    assert_int_equal(governor_room(&governor, 1920, 1080).height, 270);
    while (frames_until_change(&governor, 0.1, 1080) < 1000) continue;
    assert_int_equal(governor_room(&governor, 1920, 1080).height, 1080);
    while (frames_until_change(&governor, 9, 240) < 1000) continue;
    assert_in_range(governor_room(&governor, 320, 240).height, FRAME_HEIGHT, 240);
}

static void views_and_the_page_fit_a_window_of_any_shape(void **state) {
    (void)state;
    const GameInfo doom = {"", 320, 200, 35, 1.2, true, true};
    for (int width = 1; width <= 16384; width = width * 3 / 2 + 1)
        for (int height = 1; height <= 16384; height = height * 3 / 2 + 1)
            for (int views = 1; views <= 4; views++) {
                Layout layout = layout_choose(&doom, views, 0, (Area){0, 0, width, height});
                Area last = layout_view(&layout, views - 1), page = layout.page;
                assert_in_range(last.width, 64, 4 * last.height);
                assert_in_range(layout.width, last.left + last.width, 3840);
                assert_in_range(layout.height, last.top + last.height, 2160);
                assert_true(page.left >= 0 && page.top >= 0 && abs(3 * page.width - 4 * page.height) <= 4);
            }
}

static int set_up(void **state) {
    Path *folder = *state = malloc(sizeof *folder);
    return !folders_make_scratch(folder) || setenv("XDG_DATA_HOME", folder->text, true);
}

static void lines_are_split_where_the_engine_splits_them(void **state) {
    (void)state;
    static const char *const pieces[] = {";", "'",  "\"", "E'", "e", "x\\", "$", "$$", "$a$", "a",
                                         "1", "/*", "*/", "/",  "*", "--",  " ", "\n", "\n",  "\xC2\xA0"};
    unsigned seed = 1;
    for (int round = 0; round < 50000; round++) {
        char text[64] = "";
        Splitter splitter = {0};
        Split split = SPLIT_NONE;
        for (int i = 0; i < 16 && !split; i++) {
            const char *piece = i == 15 ? "\n" : pieces[rand_r(&seed) % SDL_arraysize(pieces)];
            strcat(text, piece);
            if (*piece == '\n') split = splitter_next(&splitter, text);
        }
        if ((split ? splitter.at : 0) != colonnade_statement_length(text) ||
            splitter_is_blank(&splitter) != colonnade_is_blank(text))
            fail_msg("they differ on: %s", text);
    }
}

static void a_replaced_file_keeps_its_permissions(void **state) {
    Path path;
    settings_from(*state, "", &path);
    assert_int_equal(chmod(path.text, 0600), 0);
    assert_true(folders_replace_file(path.text, "gamma 1"));
    struct stat status;
    assert_int_equal(stat(path.text, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static void two_consoles_keep_each_others_history(void **state) {
    (void)state;
    History *first = history_open(), *second = history_open();
    history_remember(first, "SELECT 'first'\n;");
    history_remember(second, "SELECT 'second';");
    History *later = history_open();
    assert_string_equal(history_recall(later, 1), "SELECT 'second';");
    assert_string_equal(history_recall(later, 2), "SELECT 'first'\n;");
    assert_null(strstr(history_recall(later, 3) ? history_recall(later, 3) : "", "HiStOrY"));
    history_close(first), history_close(second), history_close(later);
}

static int tear_down(void **state) {
    folders_remove(((Path *)*state)->text);
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_read_as_people_write_them),
        cmocka_unit_test(written_settings_read_back_and_keep_other_lines),
        cmocka_unit_test(keys_become_commands),
        cmocka_unit_test(a_controller_comes_and_goes),
        cmocka_unit_test(the_editor_moves_by_characters_lines_and_history),
        cmocka_unit_test(lines_are_split_where_the_engine_splits_them),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(two_consoles_keep_each_others_history),
        cmocka_unit_test(the_size_follows_late_frames_and_not_a_stumble),
        cmocka_unit_test(views_and_the_page_fit_a_window_of_any_shape),
        cmocka_unit_test(mus_becomes_midi),
        cmocka_unit_test(sounds_lose_their_padding),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

#include "client/window/settings.h"

#include "client/chars.h"
#include "client/cli/arguments.h"
#include "client/cli/flags.h"
#include "client/folders.h"
#include "client/input/buttons.h"
#include "client/report.h"

#include <errno.h>

enum { LARGEST_FILE = 1 << 20, LONGEST_LINE = 512, KEY_COUNT = OPTION_COUNT + BINDING_COUNT };

#define SPACES " \t\r"

const OptionRule option_rules[OPTION_COUNT] = {
    [OPTION_MOUSE_SPEED] = {"mouse_speed", 0, 9, 5},
    [OPTION_ALWAYS_RUN] = {"always_run", 0, 1, 1},
    [OPTION_SOUND_VOLUME] = {"sound_volume", 0, LOUDEST_VOLUME, 8},
    [OPTION_MUSIC_VOLUME] = {"music_volume", 0, LOUDEST_VOLUME, 8},
    [OPTION_GAMMA] = {"gamma", 0, 4, 0},
    [OPTION_MESSAGES] = {"messages", 0, 1, 1},
    [OPTION_FULLSCREEN] = {"fullscreen", 0, 1, 0},
    [OPTION_VSYNC] = {"vsync", 0, 1, 1},
    [OPTION_RESOLUTION] = {"resolution", 0, LARGEST_RESOLUTION, 0},
    [OPTION_ADAPTIVE_SIZE] = {"adaptive_size", 0, 1, 1},
    [OPTION_SCREEN_SIZE] = {"screen_size", 0, 2, 0},
    [OPTION_CROSSHAIR] = {"crosshair", 0, 1, 0},
    [OPTION_LEVEL_STATS] = {"level_stats", 0, 1, 0},
    [OPTION_MAX_FPS] = {"max_fps", 0, 1000, 0},
};

static const struct {
    const char *name, *buttons[GAME_MAX_PLAYERS];
} controls[CONTROL_COUNT] = {
    [CONTROL_FORWARD] = {"forward", {"w up pad_dpup", "i", "keypad_8"}},
    [CONTROL_BACK] = {"back", {"s down pad_dpdown", "k", "keypad_5"}},
    [CONTROL_STRAFE_LEFT] = {"strafe_left", {"a ,", "u", "keypad_7"}},
    [CONTROL_STRAFE_RIGHT] = {"strafe_right", {"d .", "o", "keypad_9"}},
    [CONTROL_TURN_LEFT] = {"turn_left", {"left pad_dpleft", "j", "keypad_4"}},
    [CONTROL_TURN_RIGHT] = {"turn_right", {"right pad_dpright", "l", "keypad_6"}},
    [CONTROL_STRAFE] = {"strafe", {"left_alt right_alt"}},
    [CONTROL_RUN] = {"run", {"left_shift right_shift pad_lefttrigger"}},
    [CONTROL_FIRE] = {"fire", {"left_ctrl right_ctrl mouse_left pad_righttrigger", "h", "keypad_0"}},
    [CONTROL_USE] = {"use", {"space e mouse_right pad_a", "n", "keypad_enter"}},
    [CONTROL_NEXT_WEAPON] = {"next_weapon", {"wheel_up ] pad_rightshoulder", "p", "keypad_3"}},
    [CONTROL_PREVIOUS_WEAPON] = {"previous_weapon", {"wheel_down [ pad_leftshoulder", ";", "keypad_1"}},
    [CONTROL_WEAPON_1] = {"weapon_1", {"1"}},
    {"weapon_2", {"2"}},
    {"weapon_3", {"3"}},
    {"weapon_4", {"4"}},
    {"weapon_5", {"5"}},
    {"weapon_6", {"6"}},
    {"weapon_7", {"7"}},
    [CONTROL_AUTOMAP] = {"automap", {"tab pad_back", "y", "keypad_2"}},
    [CONTROL_REWIND] = {"rewind", {"backspace pad_y"}},
    [CONTROL_CONSOLE] = {"console", {"`"}},
    [CONTROL_SCREENSHOT] = {"screenshot", {"printscreen"}},
};

/* The file's keys are numbered: the options, then each player's controls. */
typedef struct Key {
    char name[64]; /* empty for a control that only the first player has */
    int player;
    Control control;
} Key;

static Key key_at(int number) {
    Key key = {.player = (number - OPTION_COUNT) / CONTROL_COUNT,
               .control = (number + CONTROL_COUNT - OPTION_COUNT) % CONTROL_COUNT};
    if (number < OPTION_COUNT)
        snprintf(key.name, sizeof key.name, "%s", option_rules[number].name);
    else if (key.player == 0)
        snprintf(key.name, sizeof key.name, "%s", controls[key.control].name);
    else if (key.control < CONTROL_REWIND)
        snprintf(key.name, sizeof key.name, "player%d.%s", key.player + 1, controls[key.control].name);
    return key;
}

static int key_named(const char *name) {
    int number = 0;
    while (number < KEY_COUNT && (!*name || strcasecmp(name, key_at(number).name))) number++;
    return number;
}

const char *control_name(Control control) { return controls[control].name; }

Option option_named(const char *name) {
    Option option = 0;
    while (option < OPTION_COUNT && (!name || strcmp(name, option_rules[option].name))) option++;
    return option;
}

bool settings_binds(const Settings *settings, Control control, int button) {
    for (int i = 0; i < BUTTONS_PER_CONTROL; i++)
        if (button && settings->bindings[0][control][i] == button) return true;
    return false;
}

/* Keeps the rest together, at the front. True if it was there. */
static bool remove_button(short buttons[BUTTONS_PER_CONTROL], int button) {
    int kept = 0;
    bool was_there = false;
    for (int i = 0; i < BUTTONS_PER_CONTROL; i++) {
        was_there |= buttons[i] == button;
        if (buttons[i] != button) buttons[kept++] = buttons[i];
    }
    while (kept < BUTTONS_PER_CONTROL) buttons[kept++] = BUTTON_NONE;
    return was_there;
}

/* The newest comes first, and pushes the oldest out of a full list. */
void settings_toggle_binding(Settings *settings, int binding, int button) {
    short *buttons =
        settings->bindings[button >= BUTTON_PAD ? 0 : binding / CONTROL_COUNT][binding % CONTROL_COUNT];
    if (remove_button(buttons, button)) return;
    for (int other = 0; other < BINDING_COUNT; other++)
        remove_button(settings->bindings[other / CONTROL_COUNT][other % CONTROL_COUNT], button);
    memmove(buttons + 1, buttons, (BUTTONS_PER_CONTROL - 1) * sizeof *buttons);
    buttons[0] = (short)button;
}

void settings_unbind(Settings *settings, int binding) {
    SDL_zeroa(settings->bindings[binding / CONTROL_COUNT][binding % CONTROL_COUNT]);
}

/* "name value" or "name = value". A blank line and a comment have the empty name. */
typedef struct Line {
    char name[LONGEST_LINE], value[LONGEST_LINE];
    const char *start;
    int length, number;
} Line;

static bool next_line(const char **text, Line *line) {
    if (!**text) return false;
    *line = (Line){.start = *text, .length = (int)strcspn(*text, "\r\n"), .number = line->number + 1};
    const char *end = *text + line->length, *name = *text + strspn(*text, " \t");
    *text = end + (*end == '\r');
    *text += **text == '\n';
    if (name == end || *name == '#') return true;
    const char *value = name + strcspn(name + 1, SPACES "\n=") + 1;
    snprintf(line->name, sizeof line->name, "%.*s", (int)(value - name), name);
    value += strspn(value, " \t");
    if (*value == '=') value += 1 + strspn(value + 1, " \t");
    for (const char *at = value + 1; at < end; at++)
        if (*at == '#' && strchr(SPACES, at[-1])) end = at;
    while (end > value && strchr(SPACES, end[-1])) end--;
    snprintf(line->value, sizeof line->value, "%.*s", (int)(end - value), value);
    return true;
}

/* Returns the word that it cannot use, and then changes nothing; or NULL. */
static const char *bind_buttons(Settings *settings, Key key, char *names) {
    short buttons[BUTTONS_PER_CONTROL] = {0};
    int count = 0;
    for (char *rest, *name = strtok_r(names, SPACES, &rest); name; name = strtok_r(NULL, SPACES, &rest))
        if (count == BUTTONS_PER_CONTROL || !(buttons[count++] = (short)button_named(name))) return name;
    memcpy(settings->bindings[key.player][key.control], buttons, sizeof buttons);
    return NULL;
}

void settings_reset_bindings(Settings *settings) {
    for (int number = OPTION_COUNT; number < KEY_COUNT; number++) {
        Key key = key_at(number);
        const char *usual = controls[key.control].buttons[key.player];
        char names[LONGEST_LINE];
        snprintf(names, sizeof names, "%s", usual ? usual : "");
        bind_buttons(settings, key, names);
    }
}

static void apply_line(Settings *settings, Line *line, const char *path) {
    int number = key_named(line->name);
    const char *word;
    if (number == KEY_COUNT) {
        report_warning("%s:%d: there is no setting \"%.40s\"", path, line->number, line->name);
    } else if (number < OPTION_COUNT) {
        OptionRule rule = option_rules[number];
        if (!parse_number(line->value, rule.least, rule.most, &settings->options[number]))
            report_warning("%s:%d: %s takes a number from %d to %d, not \"%.40s\"", path, line->number,
                           rule.name, rule.least, rule.most, line->value);
    } else if ((word = bind_buttons(settings, key_at(number), line->value))) {
        report_warning("%s:%d: %s takes up to %d names of keys, and cannot take \"%.40s\"", path,
                       line->number, line->name, BUTTONS_PER_CONTROL, word);
    }
}

static bool read_if_there(Chars *file, const char *path) {
    if (chars_read_file(file, path, LARGEST_FILE) || errno == ENOENT) return true;
    report_warning("the settings in %s are left alone: %s", path,
                   errno == EILSEQ ? "it is not UTF-8 text" : strerror(errno));
    chars_fini(file);
    return false;
}

void settings_read(Settings *settings, const char *path) {
    for (Option option = 0; option < OPTION_COUNT; option++)
        settings->options[option] = option_rules[option].usual;
    settings_reset_bindings(settings);
    Chars file = {0};
    read_if_there(&file, path);
    /* Double quotes and no-break spaces mean nothing here. */
    for (char *at = file.bytes; at && *at; at++) {
        if (!strncmp(at, "\xC2\xA0", 2)) at[0] = at[1] = ' ';
        if (*at == '"') *at = ' ';
    }
    Line line = {0};
    for (const char *text = chars_text(&file); next_line(&text, &line);)
        if (*line.name) apply_line(settings, &line, path);
    chars_fini(&file);
}

static void print_setting(FILE *out, const Settings *settings, int number) {
    Key key = key_at(number);
    fprintf(out, "%s =", key.name);
    if (number < OPTION_COUNT) fprintf(out, " %d", settings->options[number]);
    for (int i = 0; number >= OPTION_COUNT && i < BUTTONS_PER_CONTROL; i++)
        if (settings->bindings[key.player][key.control][i])
            fprintf(out, " %s", button_name(settings->bindings[key.player][key.control][i]).text);
    fputc('\n', out);
}

static bool differs(const Settings *a, const Settings *b, int number) {
    if (number < OPTION_COUNT) return a->options[number] != b->options[number];
    Key key = key_at(number);
    return memcmp(a->bindings[key.player][key.control], b->bindings[key.player][key.control],
                  sizeof **a->bindings) != 0;
}

static void print_file(FILE *out, const Settings *settings, const Settings *before, const char *old_text) {
    bool is_there[KEY_COUNT + 1] = {0};
    for (Line line = {0}; next_line(&old_text, &line);) {
        int number = key_named(line.name);
        is_there[number] = true;
        if (number < KEY_COUNT && differs(settings, before, number))
            print_setting(out, settings, number);
        else
            fprintf(out, "%.*s\n", line.length, line.start);
    }
    for (int number = 0; number < KEY_COUNT; number++)
        if (!is_there[number] && *key_at(number).name) print_setting(out, settings, number);
}

bool settings_write(const Settings *settings, const Settings *before, const char *path) {
    Chars old = {0}, text = {0};
    if (!read_if_there(&old, path)) return false;
    FILE *out = open_memstream(&text.bytes, &text.length);
    if (out) print_file(out, settings, before, chars_text(&old));
    bool is_written = out && !fclose(out) &&
                      (!strcmp(text.bytes, chars_text(&old)) || folders_replace_file(path, text.bytes));
    if (!is_written) report_warning("cannot keep the settings in %s: %s", path, strerror(errno));
    chars_fini(&old);
    chars_fini(&text);
    return is_written;
}

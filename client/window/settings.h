/* What a player chooses once and keeps: options and key bindings, in a text file. */
#pragma once

#include "game/wad/game.h"

typedef enum Option {
    OPTION_MOUSE_SPEED,
    OPTION_ALWAYS_RUN,
    OPTION_SOUND_VOLUME,
    OPTION_MUSIC_VOLUME,
    OPTION_GAMMA,
    OPTION_MESSAGES,
    OPTION_FULLSCREEN,
    OPTION_VSYNC,
    OPTION_RESOLUTION,
    OPTION_ADAPTIVE_SIZE,
    OPTION_SCREEN_SIZE,
    OPTION_CROSSHAIR,
    OPTION_LEVEL_STATS,
    OPTION_MAX_FPS,
    OPTION_COUNT,
} Option;

typedef struct OptionRule {
    const char *name;
    int least, most, usual;
} OptionRule;

extern const OptionRule option_rules[OPTION_COUNT];

typedef enum Control {
    CONTROL_FORWARD,
    CONTROL_BACK,
    CONTROL_STRAFE_LEFT,
    CONTROL_STRAFE_RIGHT,
    CONTROL_TURN_LEFT,
    CONTROL_TURN_RIGHT,
    CONTROL_STRAFE,
    CONTROL_RUN,
    CONTROL_FIRE,
    CONTROL_USE,
    CONTROL_NEXT_WEAPON,
    CONTROL_PREVIOUS_WEAPON,
    CONTROL_WEAPON_1,
    CONTROL_WEAPON_7 = CONTROL_WEAPON_1 + 6,
    CONTROL_AUTOMAP,
    CONTROL_REWIND,
    CONTROL_CONSOLE,
    CONTROL_SCREENSHOT,
    CONTROL_COUNT,
} Control;

enum { BUTTONS_PER_CONTROL = 6, LOUDEST_VOLUME = 15 };
/* Bindings are numbered by player, then by control. */
enum { BINDING_COUNT = GAME_MAX_PLAYERS * CONTROL_COUNT };

typedef struct Settings {
    int options[OPTION_COUNT];
    /* BUTTON_NONE fills the rest. The first player's controller buttons serve every controller. */
    short bindings[GAME_MAX_PLAYERS][CONTROL_COUNT][BUTTONS_PER_CONTROL];
} Settings;

/* The defaults, then what the file says, if it exists. A line that cannot be used gets a warning. */
void settings_read(Settings *settings, const char *path);
/* Writes the settings that differ from `before`, and all settings that the file lacks. Its other lines stay.
 */
bool settings_write(const Settings *settings, const Settings *before, const char *path);
/* OPTION_COUNT for an unknown name. */
Option option_named(const char *name);
const char *control_name(Control control);
bool settings_binds(const Settings *settings, Control control, int button);
/* Takes the button away from every control, and gives it to this one unless this one had it. */
void settings_toggle_binding(Settings *settings, int binding, int button);
void settings_unbind(Settings *settings, int binding);
void settings_reset_bindings(Settings *settings);

/* Doom as its hosts see it: files go in as rows, and the game's SQL is installed and called.
 *
 * A Game works through a session that the caller owns and that outlives it, and belongs to that session's
 * thread. Warnings about files go to the handler in GameSetup, and those from SQL to the session's. */
#pragma once

#include "engine/colonnade.h"

#define GAME_NAME "doom"                      /* in its saves */
#define GAME_SOUND_PREFIX "DS"                /* before the name of a sound, in that of its lump */
#define GAME_INPUT_LOG_MARK "Colonnade input" /* starts the recording of any other game */

enum { GAME_MAX_PLAYERS = 4, GAME_TIC_RATE = 35, GAME_OPTION_BYTES = 64 };

/* Lines for people, with no newline at the end. They start with "error: " and name the file at fault. */
typedef struct GameError {
    char text[2048];
} GameError;

/* Setting up */

typedef struct GamePaths {
    const char *const *paths;
    int count;
} GamePaths;

typedef struct GameSetup {
    const char *iwad; /* a path, or a name to search for; NULL takes the first IWAD that is found */
    GamePaths pwads, patches, mods;                      /* -file, -deh and --mod */
    void (*on_warning)(void *user, const char *message); /* may be NULL; the message has no prefix */
    void *user;
    const char *save; /* may be NULL; it is loaded before the mods, and names any WADs that are not given */
    bool may_change_iwad; /* for one that suits the PWADs, as is always done if `iwad` is NULL */
    int episode, map;     /* of a demo that is to be played, or 0; they too tell which IWAD suits */
} GameSetup;

typedef struct Game Game;

/* Installs the game in an empty database, imports its files, then runs the mods. No level is started. */
Game *game_open(ColonnadeSession *session, const GameSetup *setup, GameError *error);
/* Leaves the database as it is, though no save may be loaded into it afterwards. Accepts NULL. */
void game_close(Game *game);

/* Runs a file of SQL until a statement fails. It needs no Game. */
bool game_run_mod(ColonnadeSession *session, const char *path, GameError *error);

const char *game_iwad_path(const Game *game);
/* A name for the set of PWADs, fit for a folder, that differs when their contents do. Empty if there are
 * none. */
void game_name_pwads(const Game *game, char *name, size_t size);
/* Whether the save was made with the game's WADs. If it was not, the error names its own in a few words. */
bool game_suits_save(const Game *game, const char *path, GameError *error);
/* Whether maps are numbered as in Doom II, without episodes. */
bool game_is_commercial(const Game *game);
/* The last lump of that name, in any case, outside the flats and sprites; NULL if there is none. It stays
 * valid until the game is closed, and any thread may ask for it. */
const void *game_lump(const Game *game, const char *name, size_t *size);

/* Playing */

/* A game that names no order is played in waves. */
typedef enum GameOrder { ORDER_UNNAMED, ORDER_WAVES, ORDER_DOOM } GameOrder;

enum {
    COMPLEVEL_DOOM = 2,
    COMPLEVEL_ULTIMATE = 3,
    COMPLEVEL_FINAL = 4,
    COMPLEVEL_BOOM = 9,
    COMPLEVEL_MBF21 = 21
};

typedef struct GameOptions {
    int skill;        /* 1 to 5, as in -skill */
    int episode, map; /* from 1; the episode is 1 in Doom II */
    int deathmatch;   /* 0, 1, or 2 for -altdeath */
    bool respawn, fast, no_monsters;
    bool pistol_start, solo_net;
    int players; /* bit n is set if player n takes part */
    int viewer;  /* the player whom a demo follows */
    GameOrder order;
    int complevel;    /* 0 leaves the choice to the files */
    bool is_vanilla;  /* a demo's header rules out Boom and MBF21 */
    int option_count; /* how many bytes of options the header of a Boom or MBF21 demo has */
    uint8_t option_bytes[GAME_OPTION_BYTES];
} GameOptions;

/* One player's input for one tic. A full turn is 65,536, and most demos hold only its high byte. */
typedef struct GameCommand {
    int8_t forward, side;
    int16_t turn;
    uint8_t buttons;
    bool is_from_demo; /* from Boom on, its buttons then name a weapon and not a key */
} GameCommand;

enum {
    GAME_BUTTON_FIRE = 1,
    GAME_BUTTON_USE = 2,
    GAME_BUTTON_CHANGE = 4, /* to the weapon slot, from 0, in the three bits at GAME_WEAPON_SHIFT */
    GAME_WEAPON_SHIFT = 3,
};

/* Begins a new game, with the level standing at tic 0. If it fails, the old game goes on. */
bool game_start(Game *game, const GameOptions *options, GameError *error);
/* Adds the rules that are in force to the options of a demo that is to be recorded. */
bool game_describe_rules(Game *game, GameOptions *options, GameError *error);
/* Makes `command` change to the player's next weapon, for a `step` of 1, or to the previous, for -1. */
bool game_cycle_weapon(Game *game, int player, int step, GameCommand *command, GameError *error);
/* Makes a player's `command` into what a demo holds, to be recorded and then played. */
bool game_make_demo_command(Game *game, int player, GameCommand *command, GameError *error);
/* The finished levels, as Chocolate Doom's -statdump writes them. It lasts until the session next runs text.
 */
const char *game_statdump(Game *game, GameError *error);
bool game_command(Game *game, int player, GameCommand command, GameError *error);
/* game_follow, then CALL tic(). */
bool game_tic(Game *game, GameError *error);
/* Plans all of a tic ahead, now and at the start of each later level, so that no rule makes a tic late the
 * first time that it applies. */
void game_warm(Game *game);
/* Imports and starts the map that the game has asked for, if any. A host that runs tic() itself calls it
 * first. */
bool game_follow(Game *game, GameError *error);

/* Demos, in the formats of Doom 1.9, Boom and MBF21 */

typedef struct Demo {
    GameOptions options;
    bool has_long_tics; /* turns keep their low byte */
    char mods[2048];    /* a line for each that it needs: a digest, a space and a name */
    int tic_count;
    GameCommand (*tics)[GAME_MAX_PLAYERS]; /* by tic, then by player; zero for those who are absent */
    int capacity;
} Demo;

/* To record, set `options` in a zeroed Demo. A demo that failed to be read needs no demo_fini. */
bool demo_read(Demo *demo, const char *path, GameError *error);
bool demo_decode(Demo *demo, const char *name, const void *bytes, size_t size, GameError *error);
/* Adds a tic, and rounds the turns in `commands` to what the file can hold. Play them as they come back. */
bool demo_append(Demo *demo, GameCommand commands[GAME_MAX_PLAYERS], GameError *error);
bool demo_write(const Demo *demo, const char *path, GameError *error);
void demo_fini(Demo *demo);

/* Gives each player of the demo the command of tic `tic`, from 0, then runs game_tic. */
bool game_play_demo_tic(Game *game, const Demo *demo, int tic, GameError *error);

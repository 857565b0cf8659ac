/* The command line of `colonnade`. Texts point into argv; zero or NULL means that a flag was not given. */
#pragma once

#include "client/cli/flags.h"

typedef enum Command {
    COMMAND_PLAY,
    COMMAND_SQL,
    COMMAND_REPLAY,
    COMMAND_SERVE,
    COMMAND_CONNECT,
    COMMAND_COUNT
} Command;

enum { QUICK_SLOT = 60, LAST_SAVE_SLOT = QUICK_SLOT, LARGEST_RESOLUTION = 3 };

typedef struct Arguments {
    Command command;
    bool has_command; /* it was named, and not implied */
    bool wants_help, wants_version;
    Words operands;

    const char *iwad, *save, *game;
    Words pwads, patches, mods, warp;
    int skill, episode, players;
    int order, complevel; /* as FLAG_CHOICE counts */
    bool no_monsters, fast, respawn, deathmatch, altdeath, pistol_start, solo_net, reads_patch_lumps;

    const char *record, *playdemo, *timedemo, *fastdemo, *config, *save_folder;
    Size geometry;
    bool was_dropped; /* the files came to the window, and not from the command line */
    int resolution;
    int save_slot; /* -1 when not given */
    bool fullscreen, window, no_mouse, no_sound, no_effects, no_music, long_tics;

    Words scripts; /* -c and -f, in their order */
    bool bare, lockstep, csv, unaligned, expanded, tuples_only, quiet;

    Words queries;
    const char *frames, *statdump;
    Size size;
    int threads;

    const char *listen, *data, *init, *certificate, *key;
    const char *http_host, *name;
    int port, http; /* -1 when not given */
    int seats, frag_limit, minutes;
} Arguments;

/* Reports a wrong call on standard error. Call arguments_fini either way. */
bool arguments_parse(Arguments *arguments, int argc, char **argv);
void arguments_fini(Arguments *arguments);
/* Whether any flag says which level to play, or how. */
bool arguments_choose_level(const Arguments *arguments);
bool arguments_choose_doom(const Arguments *arguments);
/* The name of the demo that is to be played, or NULL. */
const char *arguments_demo(const Arguments *arguments);
void arguments_print_help(const Arguments *arguments, FILE *out);

#include "client/cli/arguments.h"

#include "client/cli/operands.h"
#include "client/report.h"
#include "game/scripts.h"
#include "game/wad/game.h"
#include "storage/base/spelling.h"

#include <string.h>
#include <unistd.h>

enum {
    PLAY = 1 << COMMAND_PLAY,
    SQL = 1 << COMMAND_SQL,
    REPLAY = 1 << COMMAND_REPLAY,
    SERVE = 1 << COMMAND_SERVE,
    CONNECT = 1 << COMMAND_CONNECT,
    HOSTS = PLAY | SQL | REPLAY | SERVE,
    WINDOWS = PLAY | CONNECT,
    ALL = HOSTS | CONNECT,
};

#define AT(field) offsetof(Arguments, field)

static const Flag flags[] = {
    {.commands = ALL, .help = "Files"},
    {"--game", "PATH", FLAG_TEXT, AT(game), HOSTS,
     "your own game, a file of SQL or a folder; or doom or frontier"},
    {"-iwad", "FILE", FLAG_TEXT, AT(iwad), ALL, "the game's data; by default the first IWAD that is found"},
    {"-file", "FILE...", FLAG_LIST, AT(pwads), ALL, "adds PWADs, zips that hold them, and patches"},
    {"-merge", "FILE...", FLAG_LIST, AT(pwads), ALL, "the same, since sprites and flats are always merged"},
    {"-deh", "FILE...", FLAG_LIST, AT(patches), HOSTS, "applies DeHackEd patches"},
    {"-bex", "FILE...", FLAG_LIST, AT(patches), HOSTS},
    {"-dehlump", "", FLAG_SWITCH, AT(reads_patch_lumps), HOSTS,
     "changes nothing, since DEHACKED lumps always apply"},
    {"--mod", "FILE.sql", FLAG_REPEAT, AT(mods), HOSTS, "runs SQL before the level starts; may repeat"},

    {.commands = PLAY | SQL | SERVE, .help = "The game"},
    {"-warp", "[E] M", FLAG_LIST, AT(warp), PLAY | SQL | SERVE, "starts on a map: 7, 1 3, MAP07 or E1M3"},
    {"-episode", "N", FLAG_NUMBER, AT(episode), PLAY | SQL | SERVE, "starts on an episode's first map", 1, 9},
    {"-skill", "N", FLAG_NUMBER, AT(skill), PLAY | SQL | SERVE, "1 to 5; by default 3", 1, 5},
    {"-nomonsters", "", FLAG_SWITCH, AT(no_monsters), PLAY | SQL | SERVE, "leaves the monsters out"},
    {"-fast", "", FLAG_SWITCH, AT(fast), PLAY | SQL | SERVE, "makes monsters and their missiles fast"},
    {"-respawn", "", FLAG_SWITCH, AT(respawn), PLAY | SQL | SERVE, "brings dead monsters back"},
    {"-deathmatch", "", FLAG_SWITCH, AT(deathmatch), PLAY | SQL | SERVE,
     "a deathmatch in which weapons stay"},
    {"-altdeath", "", FLAG_SWITCH, AT(altdeath), PLAY | SQL | SERVE, "a deathmatch in which items return"},
    {"--players", "N", FLAG_NUMBER, AT(players), PLAY | SQL, "1 to 4 players, on a split screen", 1, 4},

    {.commands = HOSTS, .help = "The rules"},
    {"--order", "waves|doom", FLAG_CHOICE, AT(order), HOSTS,
     "the scheduler; by default doom for demos, else waves"},
    {"-complevel", "2|3|4|9|21", FLAG_CHOICE, AT(complevel), HOSTS,
     "Doom 1.9, Ultimate, Final, Boom or MBF21"},
    {"-gameversion", "1.9|ultimate|final", FLAG_CHOICE, AT(complevel), HOSTS,
     "the same as -complevel 2, 3 or 4"},
    {"-pistolstart", "", FLAG_SWITCH, AT(pistol_start), HOSTS, "starts every level with only a pistol"},
    {"-solo-net", "", FLAG_SWITCH, AT(solo_net), HOSTS, "plays alone by the rules of co-operation"},

    {.commands = PLAY | REPLAY, .help = "Saves and demos"},
    {"-statdump", "FILE", FLAG_TEXT, AT(statdump), PLAY | REPLAY,
     "writes the tallies of each finished level; - is standard output"},
    {"-loadgame", "N", FLAG_NUMBER, AT(save_slot), PLAY, "starts from the save in slot N, counted from 0", 0,
     LAST_SAVE_SLOT},
    {"-savedir", "FOLDER", FLAG_TEXT, AT(save_folder), PLAY, "keeps the saves under this folder"},
    {"-record", "FILE", FLAG_TEXT, AT(record), PLAY, "records a demo until you quit"},
    {"-longtics", "", FLAG_SWITCH, AT(long_tics), PLAY, "records turns finely, as a demo of version 111"},
    {"-playdemo", "FILE", FLAG_TEXT, AT(playdemo), PLAY, "shows a demo, from a file or a lump"},
    {"-timedemo", "FILE", FLAG_TEXT, AT(timedemo), PLAY, "shows every tic of a demo as fast as it can"},
    {"-fastdemo", "FILE", FLAG_TEXT, AT(fastdemo), PLAY, "the same, but waits for no frame"},

    {.commands = WINDOWS, .help = "Window and sound"},
    {"-fullscreen", "", FLAG_SWITCH, AT(fullscreen), WINDOWS, "fills the screen"},
    {"-window", "", FLAG_SWITCH, AT(window), WINDOWS, "plays in a window"},
    {"-geometry", "WxH", FLAG_SIZE, AT(geometry), WINDOWS, "the window's size", 16384, 16384},
    {"-width", "N", FLAG_NUMBER, AT(geometry.width), WINDOWS, "the window's width", 1, 16384},
    {"-height", "N", FLAG_NUMBER, AT(geometry.height), WINDOWS, "its height", 1, 16384},
    {"--resolution", "N", FLAG_NUMBER, AT(resolution), WINDOWS, "draws at N times 320 x 200", 1,
     LARGEST_RESOLUTION},
    {"-nomouse", "", FLAG_SWITCH, AT(no_mouse), WINDOWS, "leaves the mouse alone"},
    {"-nosound", "", FLAG_SWITCH, AT(no_sound), WINDOWS, "no sound at all"},
    {"-nosfx", "", FLAG_SWITCH, AT(no_effects), WINDOWS, "no sound effects"},
    {"-nomusic", "", FLAG_SWITCH, AT(no_music), WINDOWS, "no music"},
    {"-config", "FILE", FLAG_TEXT, AT(config), WINDOWS, "keeps the settings in this file"},

    {.commands = SQL, .help = "The console (colonnade sql)"},
    {"--bare", "", FLAG_SWITCH, AT(bare), SQL | SERVE, "an empty database, with no game in it"},
    {"--open", "FILE", FLAG_TEXT, AT(save), SQL,
     "starts from a save; -iwad and -file say where its WADs are now"},

    {.commands = SQL | REPLAY, .help = "Scripts (colonnade sql, and after the last tic of a replay)"},
    {"-c", "SQL", FLAG_REPEAT, AT(scripts), SQL | REPLAY, "runs this, then exits; may repeat"},
    {"--command", "SQL", FLAG_REPEAT, AT(scripts), SQL | REPLAY},
    {"-f", "FILE", FLAG_REPEAT, AT(scripts), SQL | REPLAY,
     "runs a script, then exits; may repeat; - is standard input"},
    {"--csv", "", FLAG_SWITCH, AT(csv), SQL | REPLAY, "prints rows as CSV, and nothing else"},
    {"-A", "", FLAG_SWITCH, AT(unaligned), SQL | REPLAY, "prints rows with | between fields, and no padding"},
    {"--no-align", "", FLAG_SWITCH, AT(unaligned), SQL | REPLAY},
    {"-x", "", FLAG_SWITCH, AT(expanded), SQL | REPLAY, "prints each field on a line of its own"},
    {"--expanded", "", FLAG_SWITCH, AT(expanded), SQL | REPLAY},
    {"-t", "", FLAG_SWITCH, AT(tuples_only), SQL | REPLAY, "drops the header and the count of rows"},
    {"--tuples-only", "", FLAG_SWITCH, AT(tuples_only), SQL | REPLAY},
    {"-q", "", FLAG_SWITCH, AT(quiet), SQL | REPLAY, "drops the tags of commands, such as INSERT 0 1"},
    {"--quiet", "", FLAG_SWITCH, AT(quiet), SQL | REPLAY},

    {.commands = SERVE, .help = "The server (colonnade serve)"},
    {"--listen", "ADDRESS", FLAG_TEXT, AT(listen), SERVE, "by default 127.0.0.1; 0.0.0.0 is every network"},
    {"--port", "N", FLAG_NUMBER, AT(port), SERVE, "by default 5432; 0 is any that is free", 0, 65535},
    {"--data", "FILE", FLAG_TEXT, AT(data), SERVE, "keeps roles and the world in this file"},
    {"--init", "FILE.sql", FLAG_TEXT, AT(init), SERVE, "runs as the owner before the first connection"},
    {"--lockstep", "", FLAG_SWITCH, AT(lockstep), SERVE, "plays a tic whenever every player has sent input"},
    {"--seats", "N", FLAG_NUMBER, AT(seats), SERVE, "1 to 16 players at once; by default 4", 1, 16},
    {"--frags", "N", FLAG_NUMBER, AT(frag_limit), SERVE, "ends a level when a player has this many", 1,
     100000},
    {"-timer", "N", FLAG_NUMBER, AT(minutes), SERVE, "ends a level after this many minutes", 1, 100000},
    {"--tls-cert", "FILE", FLAG_TEXT, AT(certificate), SERVE, "requires TLS, with this PEM certificate"},
    {"--tls-key", "FILE", FLAG_TEXT, AT(key), SERVE, "its key, unless that is in the same file"},

    {.commands = PLAY | SERVE | CONNECT, .help = "Links for browsers"},
    {"--http", "PORT", FLAG_NUMBER, AT(http), PLAY | SERVE,
     "prints links to play, to watch and for the owner; 0 is any free port", 0, 65535},
    {"--http-host", "NAME", FLAG_TEXT, AT(http_host), PLAY | SERVE,
     "the name by which visitors reach this machine"},
    {"--listen", "ADDRESS", FLAG_TEXT, AT(listen), PLAY, "by default 127.0.0.1; 0.0.0.0 is every network"},
    {"--tls-cert", "FILE", FLAG_TEXT, AT(certificate), PLAY, "serves HTTPS, with this PEM certificate"},
    {"--tls-key", "FILE", FLAG_TEXT, AT(key), PLAY, "its key, unless that is in the same file"},
    {"--name", "NAME", FLAG_TEXT, AT(name), CONNECT, "your name, with a play link; by default your login's"},

    {.commands = REPLAY, .help = "After each tic (colonnade replay)"},
    {"--query", "SQL", FLAG_REPEAT, AT(queries), REPLAY,
     "prints this query's rows as CSV, with no header; may repeat"},
    {"--frames", "FILE", FLAG_TEXT, AT(frames), REPLAY,
     "adds the frame to FILE: 3 bytes a pixel, row by row"},
    {"--size", "WxH", FLAG_SIZE, AT(size), REPLAY, "the size of those frames; by default 320x200", 3840,
     2160},
    {"--threads", "N", FLAG_NUMBER, AT(threads), REPLAY,
     "frames drawn at once; by default one a core, up to 4", 1, 64},

    {.commands = ALL, .help = "About"},
    {"--help", "", FLAG_SWITCH, AT(wants_help), ALL, "shows this text"},
    {"-help", "", FLAG_SWITCH, AT(wants_help), ALL},
    {"-h", "", FLAG_SWITCH, AT(wants_help), ALL},
    {"--version", "", FLAG_SWITCH, AT(wants_version), ALL, "shows the version"},
    {"-version", "", FLAG_SWITCH, AT(wants_version), ALL},
};

static const struct {
    const char *name, *program, *operand, *summary;
} commands[COMMAND_COUNT] = {
    [COMMAND_PLAY] = {"play", "colonnade", "[FILE...] ",
                      "plays WADs, zips, patches, a demo or a game of SQL"},
    [COMMAND_SQL] = {"sql", "colonnade sql", "", "the console in a terminal, with the level at tic 0"},
    [COMMAND_REPLAY] = {"replay", "colonnade replay", "DEMO.lmp ",
                        "plays a demo, a file or a lump, without a window"},
    [COMMAND_SERVE] = {"serve", "colonnade serve", "", "hosts a match for PostgreSQL clients"},
    [COMMAND_CONNECT] = {"connect", "colonnade connect", "URL ", "plays on postgresql://USER@HOST:PORT/doom"},
};

static FlagTable flag_table(const Arguments *arguments) {
    return (FlagTable){flags, sizeof flags / sizeof *flags, 1u << arguments->command,
                       commands[arguments->command].program};
}

static bool find_command(Arguments *arguments, const char *name) {
    Spelling spelling = {.wanted = name};
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        arguments->command = command;
        if (!strcmp(name, commands[command].name)) return true;
        spelling_offer_option(&spelling, commands[command].name);
    }
    report_error(stderr, "unknown command \"%s\"", name);
    if (spelling.best)
        fprintf(stderr, "hint: Did you mean \"%s\"?\n", spelling.best);
    else
        fputs("hint: \"colonnade --help\" lists the commands.\n", stderr);
    return false;
}

static bool check_operands(const Arguments *arguments) {
    if (arguments->command == COMMAND_PLAY) return true;
    int wanted = *commands[arguments->command].operand != '\0';
    if (arguments->operands.count < wanted)
        return report_error(
            stderr, arguments->command == COMMAND_REPLAY
                        ? "the demo is missing: colonnade replay DEMO.lmp [FLAGS]"
                        : "the server is missing: colonnade connect postgresql://USER@HOST:PORT/doom");
    if (arguments->operands.count == wanted) return true;
    report_error(stderr, "unexpected argument \"%s\"", arguments->operands.words[wanted]);
    if (arguments->command == COMMAND_SQL) fputs("hint: Give SQL with -c, and a script with -f.\n", stderr);
    return false;
}

bool arguments_choose_level(const Arguments *a) {
    return a->warp.count || a->episode || a->skill || a->no_monsters || a->fast || a->respawn ||
           a->deathmatch || a->altdeath || a->solo_net || a->players;
}

bool arguments_choose_doom(const Arguments *arguments) {
    return !arguments->game || !strcmp(arguments->game, GAME_NAME);
}

const char *arguments_demo(const Arguments *a) {
    return a->command == COMMAND_REPLAY ? a->operands.words[0] : a->playdemo ? a->playdemo : a->timedemo;
}

static bool check_conflicts(const Arguments *a) {
    bool chooses_level = arguments_choose_level(a);
    bool names_files = a->iwad || a->pwads.count || a->patches.count;
    Arguments alone = *a;
    alone.players = 0;
    bool needs_doom = arguments_choose_level(&alone) || names_files || a->order || a->complevel ||
                      a->pistol_start || a->long_tics || a->statdump || a->frag_limit || a->minutes;
    /* A word that names no file is more likely a wrong name than a missing path. */
    if (!arguments_choose_doom(a) && !game_bundled(a->game) && !strpbrk(a->game, "./") &&
        access(a->game, F_OK))
        return report_error(stderr, "--game takes doom or frontier, a file of SQL or a folder, not \"%s\"",
                            a->game);
    if (a->key && !a->certificate) return report_error(stderr, "--tls-key needs --tls-cert");
    const struct {
        bool happens;
        const char *flags;
    } conflicts[] = {
        {a->bare && (chooses_level || names_files || a->mods.count), "--bare and the flags of a game"},
        {a->bare && (a->save || a->game), "--bare and --open or --game"},
        {a->save && chooses_level, "--open and the flags that choose a level"},
        {!arguments_choose_doom(a) && needs_doom, "another --game and the flags of Doom"},
        {a->csv && a->unaligned, "--csv and -A"},
        {a->fullscreen && a->window, "-fullscreen and -window"},
        {!!a->record + !!a->playdemo + !!a->timedemo + !!a->fastdemo + (a->save_slot >= 0) > 1,
         "-record, -playdemo, -timedemo, -fastdemo and -loadgame"},
    };
    for (size_t i = 0; i < sizeof conflicts / sizeof *conflicts; i++)
        if (conflicts[i].happens)
            return report_error(stderr, "%s cannot be used together", conflicts[i].flags);
    return true;
}

/* Whatever has a dot or a slash in it is a file. */
static bool is_command(const char *word) { return *word != '-' && !strpbrk(word, "./"); }

/* A side that is not given makes the window 4:3. */
static void complete_geometry(Size *size) {
    if (!size->width) size->width = (size->height * 4 + 2) / 3;
    if (!size->height) size->height = (size->width * 3 + 3) / 4;
}

bool arguments_parse(Arguments *arguments, int argc, char **argv) {
    *arguments =
        (Arguments){.has_command = argc > 1 && is_command(argv[1]), .save_slot = -1, .port = -1, .http = -1};
    if (arguments->has_command && !find_command(arguments, argv[1])) return false;
    int first = 1 + arguments->has_command;
    FlagTable table = flag_table(arguments);
    if (!flags_parse(&table, argc - first, argv + first, arguments, &arguments->operands)) return false;
    if (arguments->wants_help || arguments->wants_version) return true;
    if (!check_operands(arguments) || !operands_sort(arguments) || !check_conflicts(arguments)) return false;
    if (arguments->fastdemo) arguments->timedemo = arguments->fastdemo;
    complete_geometry(&arguments->geometry);
    return true;
}

void arguments_fini(Arguments *arguments) {
    FlagTable table = flag_table(arguments);
    flags_fini(&table, arguments);
    words_fini(&arguments->operands);
}

void arguments_print_help(const Arguments *arguments, FILE *out) {
    FlagTable table = flag_table(arguments);
    if (!arguments->has_command) table.command = ALL;
    fputs("Colonnade is Doom, run as SQL on a column store.\n\nUsage:\n", out);
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (!(table.command & 1u << command)) continue;
        int width = fprintf(out, "  %s %s[FLAGS]", commands[command].program, commands[command].operand);
        fprintf(out, "%*s%s\n", 38 - width, "", commands[command].summary);
    }
    flags_print_help(&table, out);
    fputs("\nExit status: 0 on success, 1 for a bad file or a failed statement, 2 for a wrong call.\n", out);
}

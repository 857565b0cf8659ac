#include "client/console/commands.h"

#include "client/cli/flags.h"
#include "client/console/describe.h"
#include "client/picture.h"
#include "storage/base/clock.h"
#include "storage/base/spelling.h"

#include <ctype.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 1000000, LONGEST_WATCH_PERIOD = 86400, HELP_COLUMN = 24 };

#define SPACES " \t\r\n"
#define DEFAULT_WATCH_PERIOD 2.0

typedef struct BackslashCommand {
    const char *name, *operands;
    void (*run)(Console *console, char *argument);
    const char *help; /* NULL for another name of a command that has some */
} BackslashCommand;

/* Takes a word, or anything in single quotes, from the front of `*text`. */
static char *take_word(char **text) {
    bool is_quoted = **text == '\'';
    char *word = *text + is_quoted;
    char *end = word + strcspn(word, is_quoted ? "'" : SPACES);
    *text = *end ? end + 1 + strspn(end + 1, SPACES) : end;
    *end = '\0';
    return word;
}

static char *without_semicolon(char *argument) {
    size_t length = strlen(argument);
    if (length && argument[length - 1] == ';') argument[length - 1] = '\0';
    return argument;
}

/* The query that a command acts on: the one after it, or else the unfinished one before it, or else
 * `fallback`. It becomes the previous statement. NULL after it reported that there is none. */
static const char *take_query(Console *console, const char *argument, const char *fallback) {
    const char *query = *argument ? argument : console->pending.length ? console->pending.bytes : fallback;
    bool is_kept = query == console->previous.bytes || chars_set(&console->previous, query ? query : "");
    chars_clear(&console->pending);
    if (is_kept && console->previous.length) return console->previous.bytes;
    console_error(console, is_kept ? "there is no query to run" : "out of memory");
    return NULL;
}

/* Queries */

static void go(Console *console, char *argument) {
    const char *query = take_query(console, argument, console->previous.bytes);
    if (query) console_run_statement(console, query);
}

static void go_expanded(Console *console, char *argument) {
    bool was_expanded = console->style.expanded;
    console->style.expanded = true;
    go(console, argument);
    console->style.expanded = was_expanded;
}

static void reset(Console *console, char *argument) {
    (void)argument;
    chars_clear(&console->pending);
}

static void repeat_query(Console *console, const char *query, double period) {
    while (!console->is_interrupted && !ferror(console->out)) {
        const ColonnadeResult *result = console_query(console, query);
        if (!result) return;
        if (colonnade_has_rows(result)) print_rows(console->out, result, &console->style);
        fflush(console->out);
        clock_sleep(period);
    }
}

static void watch(Console *console, char *argument) {
    double period = DEFAULT_WATCH_PERIOD;
    if (strspn(argument, "-.0123456789")) period = strtod(argument, &argument);
    if (!(period > 0 && period <= LONGEST_WATCH_PERIOD)) {
        console_error(console, "\\watch takes a number of seconds above 0, up to %d", LONGEST_WATCH_PERIOD);
        return;
    }
    const char *query = take_query(console, argument + strspn(argument, SPACES), console->previous.bytes);
    if (!query) return;
    if (!console->hooks.pin)
        repeat_query(console, query, period);
    else if (console_query(console, query) && !console->hooks.pin(console->hooks.user, query))
        console_error(console, "no more queries can be watched\nhint: \\unwatch removes them.");
}

static void unwatch(Console *console, char *argument) {
    (void)argument;
    if (console->hooks.pin) console->hooks.pin(console->hooks.user, NULL);
}

static void save_png(Console *console, char *argument) {
    const char *path = without_semicolon(take_word(&argument));
    if (!*path) {
        console_error(console, "\\png needs the name of a file");
        return;
    }
    const char *query = take_query(console, argument, FRAME_QUERY);
    const ColonnadeResult *rows = query ? console_query(console, query) : NULL;
    if (!rows) return;
    Picture picture = {0};
    if (!picture_from_rows(&picture, rows, console->errors) ||
        !picture_write_png(&picture, path, console->errors))
        console->has_failed = true;
    else if (!console->is_quiet && console->style.format != FORMAT_CSV)
        fprintf(console->out, "Wrote %s, %d x %d.\n", path, picture.width, picture.height);
    picture_fini(&picture);
}

/* Files */

static void include(Console *console, char *argument) {
    const char *path = without_semicolon(take_word(&argument));
    if (*path)
        console_run_file(console, path);
    else
        console_error(console, "\\i needs the name of a file");
}

static bool is_outside_transaction(Console *console, const char *command) {
    return channel_transaction(console->channel) == COLONNADE_IDLE ||
           console_error(console, "%s cannot run inside a transaction\nhint: COMMIT or ROLLBACK first.",
                         command);
}

static bool run_mod(Console *console, const char *path) {
    GameError error;
    return game_run_mod(console->channel->session, path, &error) || console_report(console, error.text);
}

static void reload(Console *console, char *argument) {
    const char *path = without_semicolon(take_word(&argument));
    GamePaths mods = *path ? (GamePaths){&path, 1} : console->mods;
    if (console->channel->mirror) {
        console_error(console, "mods cannot be loaded into a server from here");
        return;
    }
    if (!mods.count) {
        console_error(console, "no mod was given with --mod\nhint: \\reload FILE runs one now.");
        return;
    }
    if (!is_outside_transaction(console, "\\reload") || !console_query(console, "BEGIN")) return;
    bool ran = true;
    for (int i = 0; i < mods.count && ran; i++) ran = run_mod(console, mods.paths[i]);
    bool is_open = channel_transaction(console->channel) != COLONNADE_IDLE;
    if (is_open && !console_query(console, ran ? "COMMIT" : "ROLLBACK")) ran = false;
    if (!ran)
        fputs("The game is as it was before.\n", console->errors);
    else if (!console->is_quiet && console->style.format != FORMAT_CSV)
        fprintf(console->out, "Loaded %d mod%s.\n", mods.count, mods.count == 1 ? "" : "s");
}

static void unload(Console *console, char *argument) {
    const char *name = without_semicolon(take_word(&argument));
    ColonnadeSession *session = console->channel->session;
    if (console->channel->mirror)
        console_error(console, "mods cannot be unloaded from a server from here");
    else if (!*name)
        console_error(console, "\\unload needs the name of a mod\nhint: \\mods lists them.");
    else if (!colonnade_unload_mod(session, name))
        console_report(console, colonnade_error(session)->formatted);
}

/* The list is made with the first mod. */
static void list_mods(Console *console, char *argument) {
    (void)argument;
    const ColonnadeResult *list =
        console_query(console, "SELECT FROM catalog.tables WHERE schema = 'catalog' AND name = 'mods'");
    if (list && colonnade_row_count(list))
        list = console_query(console, "SELECT name, is_named FROM catalog.mods");
    if (list) console_print(console, list);
}

/* The game's clock */

static void set_paused(Console *console, bool is_paused) {
    if (console->hooks.pause)
        console->hooks.pause(console->hooks.user, is_paused);
    else
        console_error(console, "no clock runs here\nhint: \\step runs tics.");
}

static void pause_game(Console *console, char *argument) {
    (void)argument;
    set_paused(console, true);
}

static void resume_game(Console *console, char *argument) {
    (void)argument;
    set_paused(console, false);
}

static void step(Console *console, char *argument) {
    int count = 1;
    if (*argument && !parse_number(without_semicolon(argument), 1, MOST_STEPS, &count)) {
        console_error(console, "\\step takes a number of tics from 1 to %d", MOST_STEPS);
    } else if (!console->hooks.step) {
        console_error(console, "this database holds no game");
    } else if (is_outside_transaction(console, "\\step")) {
        GameError error;
        bool ran = true;
        for (int i = 0; i < count && ran && !console->is_interrupted; i++)
            ran = console->hooks.step(console->hooks.user, &error) || console_report(console, error.text);
    }
}

/* Output */

static void toggle(Console *console, const char *label, bool *setting, char *argument) {
    without_semicolon(argument);
    if (*argument && strcasecmp(argument, "on") && strcasecmp(argument, "off")) {
        console_error(console, "expected \"on\" or \"off\", not \"%s\"", argument);
        return;
    }
    *setting = *argument ? !strcasecmp(argument, "on") : !*setting;
    if (!console->is_quiet && console->style.format != FORMAT_CSV)
        fprintf(console->out, "%s is %s.\n", label, *setting ? "on" : "off");
}

static void timing(Console *console, char *argument) {
    toggle(console, "Timing", &console->shows_timing, argument);
}
static void expand(Console *console, char *argument) {
    toggle(console, "Expanded display", &console->style.expanded, argument);
}
static void tuples(Console *console, char *argument) {
    toggle(console, "Tuples only", &console->style.tuples_only, argument);
}
static void echo(Console *console, char *argument) { fprintf(console->out, "%s\n", argument); }

static void quit(Console *console, char *argument) {
    (void)argument;
    console->wants_quit = true;
}

static void help(Console *console, char *argument);

static const BackslashCommand commands[] = {
    {"\\examples", "[N]", describe_examples, "gives a tour of queries, or runs one of them; so does help"},
    {"\\d", "[NAME]", describe_relation, "lists tables and views, or describes one"},
    {"\\d+", "", describe_relation},
    {"\\dt", "[PATTERN]", describe_tables, "lists tables and components; a pattern is like wad.* or *door*"},
    {"\\dv", "[PATTERN]", describe_views, "lists views"},
    {"\\df", "[PATTERN]", describe_routines, "lists functions and procedures"},
    {"\\ds", "[PATTERN]", describe_systems, "lists systems, with their last run's time"},
    {"\\sf", "NAME", describe_source, "shows the SQL of a function, procedure, view or system"},
    {"\\sv", "", describe_source},
    {"\\g", "", go, "runs the unfinished query, or the last one again"},
    {"\\gx", "", go_expanded, "the same, with a field a line"},
    {"\\r", "", reset, "forgets the unfinished query"},
    {"\\watch", "[N] [QUERY]", watch,
     "pins a query on the game's screen; in a terminal, runs it every N seconds"},
    {"\\unwatch", "", unwatch, "removes the pinned queries"},
    {"\\png", "FILE [QUERY]", save_png, "saves (x, y, rgb) rows as a picture; by default the frame"},
    {"\\i", "FILE", include, "runs a script"},
    {"\\reload", "[FILE]", reload, "runs the --mod files again, or this one: all of it or nothing"},
    {"\\mods", "", list_mods, "lists the mods that are loaded"},
    {"\\unload", "NAME", unload, "takes a mod back, and drops its tables"},
    {"\\pause", "", pause_game, "stops the game's clock"},
    {"\\resume", "", resume_game, "starts it again"},
    {"\\step", "[N]", step, "runs N tics, by default one, and stays paused"},
    {"\\timing", "[on|off]", timing, "shows how long each statement takes"},
    {"\\x", "[on|off]", expand, "prints a field a line"},
    {"\\t", "[on|off]", tuples, "prints rows without header or count"},
    {"\\echo", "TEXT", echo, "prints the text"},
    {"\\?", "", help, "shows this list"},
    {"\\h", "", help},
    {"\\q", "", quit, "quits"},
    {"\\quit", "", quit},
};

enum { COMMAND_TOTAL = sizeof commands / sizeof *commands };

static void help(Console *console, char *argument) {
    (void)argument;
    for (const BackslashCommand *command = commands; command < commands + COMMAND_TOTAL; command++) {
        if (!command->help) continue;
        int width = fprintf(console->out, "  %s %s", command->name, command->operands);
        fprintf(console->out, "%*s%s\n", HELP_COLUMN - width, "", command->help);
    }
    fputs("End SQL with a semicolon. Tab completes a name, and Ctrl-C cancels.\n", console->out);
}

const char *commands_name(int number) { return number < COMMAND_TOTAL ? commands[number].name : NULL; }

void commands_run(Console *console, char *line) {
    for (size_t length = strlen(line); isspace((unsigned char)line[length - 1]);) line[--length] = '\0';
    const char *name = without_semicolon(take_word(&line));
    Spelling spelling = {.wanted = name};
    for (const BackslashCommand *command = commands; command < commands + COMMAND_TOTAL; command++) {
        if (!strcmp(name, command->name)) {
            command->run(console, line);
            return;
        }
        spelling_offer_option(&spelling, command->name);
    }
    if (spelling.best)
        console_error(console, "unknown command %s\nhint: Did you mean %s?", name, spelling.best);
    else
        console_error(console, "unknown command %s\nhint: \\? lists the commands.", name);
}

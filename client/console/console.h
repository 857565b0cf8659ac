/* The SQL console, apart from any screen: lines go in, and statements and backslash commands are run.
 *
 * The terminal and the game each own one, lend it a channel and two streams, and use it from one thread. */
#pragma once

#include "client/chars.h"
#include "client/console/channel.h"
#include "client/console/print.h"
#include "client/console/splitter.h"

/* What the console asks of the game around it. A hook is NULL where there is no such thing. */
typedef struct ConsoleHooks {
    void *user;
    bool (*follow)(void *user, GameError *error); /* after each statement that commits */
    bool (*step)(void *user, GameError *error);   /* runs one tic */
    void (*pause)(void *user, bool is_paused);
    bool (*pin)(void *user, const char *query); /* keeps its rows on screen; NULL removes all pins */
} ConsoleHooks;

typedef struct Console {
    Channel *channel;
    FILE *in; /* where COPY FROM STDIN reads; may be NULL */
    FILE *out, *errors;
    ConsoleHooks hooks;
    GamePaths mods; /* for \reload */
    PrintStyle style;
    bool is_quiet, shows_timing;
    int page_height; /* longer results go through the pager; 0: none do */

    bool has_failed, wants_quit;
    atomic_bool is_interrupted;
    Chars pending;     /* a statement that is not finished yet */
    Splitter splitter; /* in `pending` */
    Chars previous;    /* the last statement, for \g, \watch and \png */

    const char *script; /* the file that is being read, or NULL */
    int line;           /* in the script, where `pending` begins */
    int script_depth;
    bool is_copying;
    size_t copied_bytes; /* of the line that COPY is reading */
} Console;

/* Fill in the fields above the first blank line, and zero the rest. The console must not move afterwards. */
void console_init(Console *console);
void console_fini(Console *console);

/* One line, without its end. What it completes is run. */
void console_feed(Console *console, const char *line);
/* These feed many lines and flush. They go on after errors, and stop for \q or an interrupt. */
void console_run_text(Console *console, const char *text);
void console_run_stream(Console *console, FILE *stream, const char *name);
void console_run_file(Console *console, const char *path);

/* Stops what is running. Any thread may call it; the console's own clears `is_interrupted` afterwards. */
void console_interrupt(Console *console);
const char *console_prompt(const Console *console);
/* Whether `text` ends with a semicolon or a backslash command, so that running it leaves nothing pending. */
bool console_is_complete(const char *text);

/* For backslash commands */

/* Runs one statement without printing its result. NULL after it reported a failure. */
const ColonnadeResult *console_query(Console *console, const char *sql);
void console_run_statement(Console *console, const char *sql);
void console_print(Console *console, const ColonnadeResult *result);
/* Both mark the console as failed, and return false. */
bool console_error(Console *console, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool console_report(Console *console, const char *lines);

#include "client/console/terminal.h"

#include "client/console/prompt.h"
#include "client/host.h"
#include "client/report.h"

#include <string.h>
#include <unistd.h>

static bool follow(void *game, GameError *error) { return game_follow(game, error); }
static bool step(void *game, GameError *error) { return game_tic(game, error); }

static void run_scripts(Console *console, Words scripts) {
    for (int i = 0; i < scripts.count && !console->wants_quit; i++) {
        if (strcmp(scripts.flags[i], "-f"))
            console_run_text(console, scripts.words[i]);
        else if (strcmp(scripts.words[i], "-"))
            console_run_file(console, scripts.words[i]);
        else
            console_run_stream(console, stdin, "<stdin>");
    }
}

static bool run_console(const Host *host, const Arguments *arguments) {
    Channel channel = {host->session};
    Console console = {
        .channel = &channel,
        .in = stdin,
        .out = stdout,
        .errors = stderr,
        .mods = {arguments->mods.words, arguments->mods.count},
        .style.format = arguments->csv         ? FORMAT_CSV
                        : arguments->unaligned ? FORMAT_UNALIGNED
                                               : FORMAT_ALIGNED,
        .style.expanded = arguments->expanded,
        .style.tuples_only = arguments->tuples_only,
        .is_quiet = arguments->quiet,
    };
    if (host->game) console.hooks = (ConsoleHooks){.user = host->game, .follow = follow, .step = step};
    console_init(&console);
    bool is_interactive = !arguments->scripts.count && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (is_interactive) colonnade_set(host->session, "time_systems", "on");
    if (arguments->scripts.count)
        run_scripts(&console, arguments->scripts);
    else if (is_interactive)
        console.has_failed =
            !prompt_run(&console, host->is_frontier ? "To learn to play: SELECT * FROM play.help;\n" : "");
    else
        console_run_stream(&console, stdin, NULL);
    console_fini(&console);
    channel_fini(&channel);
    return !console.has_failed;
}

int terminal_main(const Arguments *arguments) {
    Host host;
    int status = host_open_for_queries(&host, arguments);
    if (status == STATUS_SUCCESS && !run_console(&host, arguments)) status = STATUS_FAILURE;
    host_close(&host);
    return status;
}

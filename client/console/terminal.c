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
    Console console = {
        .session = host->session,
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
    if (arguments->scripts.count)
        run_scripts(&console, arguments->scripts);
    else if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        console.has_failed = !prompt_run(&console, host->is_frontier ? "To learn to play: SELECT * FROM play.help;\n" : "");
    else
        console_run_stream(&console, stdin, NULL);
    console_fini(&console);
    return !console.has_failed;
}

static int run_in_host(Host *host, const Arguments *arguments) {
    GameOptions options;
    if (host->game && !host_choose_level(host, arguments, &options)) return STATUS_WRONG_CALL;
    if (host->game && !host_start(host, &options)) return STATUS_FAILURE;
    return run_console(host, arguments) ? STATUS_SUCCESS : STATUS_FAILURE;
}

int terminal_main(const Arguments *arguments) {
    Host host;
    int status = host_open(&host, arguments) ? run_in_host(&host, arguments) : STATUS_FAILURE;
    host_close(&host);
    return status;
}

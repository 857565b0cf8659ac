#include "client/console/terminal.h"

#include "client/console/prompt.h"
#include "client/report.h"

#include <string.h>
#include <unistd.h>

static bool follow(void *host, GameError *error) { return host_follow(host, error); }
static bool step(void *host, GameError *error) { return host_step(host, error); }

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

bool terminal_run(Host *host, const Arguments *arguments) {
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
    if (host_has_tics(host)) console.hooks = (ConsoleHooks){.user = host, .follow = follow, .step = step};
    console_init(&console);
    bool is_interactive = !arguments->scripts.count && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (is_interactive) colonnade_set(host->session, "time_systems", "on");
    if (arguments->scripts.count)
        run_scripts(&console, arguments->scripts);
    else if (is_interactive)
        console.has_failed = !prompt_run(&console, host_greeting(host));
    else
        console_run_stream(&console, stdin, NULL);
    console_fini(&console);
    channel_fini(&channel);
    return !console.has_failed;
}

int terminal_main(const Arguments *arguments) {
    Host host;
    int status = host_open_for_queries(&host, arguments);
    if (status == STATUS_SUCCESS && !terminal_run(&host, arguments)) status = STATUS_FAILURE;
    host_close(&host);
    return status;
}

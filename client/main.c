/* Reads the command line and hands over to the command that it names. */
#include "client/console/terminal.h"
#include "client/play/play.h"
#include "client/remote/connect.h"
#include "client/replay.h"
#include "client/report.h"
#include "client/serve.h"
#include "storage/base/machine.h"

#include <locale.h>

static int run(const Arguments *arguments) {
    if (arguments->wants_help) {
        arguments_print_help(arguments, stdout);
        return STATUS_SUCCESS;
    }
    if (arguments->wants_version) {
        printf("colonnade %s\n", colonnade_version());
        return STATUS_SUCCESS;
    }
    if (arguments->command == COMMAND_PLAY || arguments->command == COMMAND_REPLAY)
        machine_prefer_huge_heap();
    switch (arguments->command) {
    case COMMAND_SQL: return terminal_main(arguments);
    case COMMAND_CONNECT: return connect_main(arguments);
    case COMMAND_SERVE: return serve_main(arguments);
    case COMMAND_REPLAY: return replay_main(arguments);
    default: return play_main(arguments);
    }
}

int main(int argc, char **argv) {
    if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "");
    Arguments arguments;
    int status = arguments_parse(&arguments, argc, argv) ? run(&arguments) : STATUS_WRONG_CALL;
    arguments_fini(&arguments);
    if (!report_close(stdout, "standard output")) return STATUS_FAILURE;
    return status;
}

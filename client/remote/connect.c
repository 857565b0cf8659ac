#include "client/remote/connect.h"

#include "client/remote/remote_player.h"
#include "client/remote/tunnel.h"
#include "client/report.h"
#include "client/window/window.h"

#include <unistd.h>

static bool run_threads(Window *window, RemotePlayer *remote) {
    Channel typing = {0}, watching = {0};
    pthread_t thread;
    if (channel_init_remote(&typing, remote->link->address) &&
        channel_init_remote(&watching, remote->link->address))
        window->loop.overlay = overlay_open(&window->shared, &typing, &watching, (GamePaths){0});
    bool has_started = window->loop.overlay && !pthread_create(&thread, NULL, remote_player_run, remote);
    if (has_started) event_loop_run(&window->loop);
    shared_quit(&window->shared, !has_started);
    overlay_close(window->loop.overlay);
    if (has_started) pthread_join(thread, NULL);
    channel_fini(&typing);
    channel_fini(&watching);
    return has_started || report_error(stderr, "cannot start the game's threads");
}

static int play_at(Address address, const Arguments *arguments) {
    Link link = {address};
    if (!link_open(&link) && link.needs_password && isatty(STDIN_FILENO) &&
        (link.address.password = getpass("Password: ")))
        link_open(&link);
    if (!link.connection) {
        report_lines(stderr, link.error.text);
        if (strstr(link.error.text, " name ")) report_lines(stderr, "hint: Choose another with --name.");
        return STATUS_FAILURE;
    }
    Window window;
    RemotePlayer remote = {&window.shared, &link, arguments};
    bool has_played =
        window_open(&window, arguments) && remote_player_init(&remote) && run_threads(&window, &remote);
    remote_player_fini(&remote);
    window_close(&window);
    link_close(&link);
    return has_played ? STATUS_SUCCESS : STATUS_FAILURE;
}

int connect_main(const Arguments *arguments) {
    Address address = {arguments->operands.words[0]};
    Tunnel *tunnel = NULL;
    if (tunnel_is_needed(address.url) && !(tunnel = tunnel_open(address.url, arguments->name, &address)))
        return STATUS_FAILURE;
    int status = play_at(address, arguments);
    tunnel_close(tunnel);
    return status;
}

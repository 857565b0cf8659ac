#include "storage/base/listen.h"

#include "storage/base/machine.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int listen_on(const char *host, int *port, char *message, size_t size) {
    struct addrinfo *address, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", *port);
    if (!host) host = "127.0.0.1";
    int failure = getaddrinfo(host, digits, &hints, &address);
    if (failure) {
        snprintf(message, size, "cannot listen on \"%s\": %s", host, gai_strerror(failure));
        return -1;
    }
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;
    int socket = machine_stream_socket(address->ai_family);
    bool ok =
        socket >= 0 && setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(socket, address->ai_addr, address->ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0 &&
        getsockname(socket, (struct sockaddr *)&bound, &length) == 0 &&
        getnameinfo((struct sockaddr *)&bound, length, NULL, 0, digits, sizeof digits, NI_NUMERICSERV) == 0;
    if (!ok) snprintf(message, size, "cannot listen on port %d of %s: %m", *port, host);
    *port = (int)strtol(digits, NULL, 10);
    freeaddrinfo(address);
    if (!ok && socket >= 0) close(socket);
    return ok ? socket : -1;
}

int listen_accept(int listener, char peer[PEER_SIZE]) {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    int socket = machine_accept(listener, (struct sockaddr *)&address, &length);
    if (socket < 0) return -1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    machine_keep_alive(socket);
    *peer = '\0';
    getnameinfo((struct sockaddr *)&address, length, peer, PEER_SIZE, NULL, 0, NI_NUMERICHOST);
    return socket;
}

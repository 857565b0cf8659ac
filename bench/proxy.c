#include "bench/proxy.h"

#include "client/report.h"
#include "storage/base/clock.h"
#include "storage/base/listen.h"

#include <fcntl.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* The queue is megabytes deep, as a careless router's is, so a sender that does not hold back pays in delay.
 */
enum { PACKET_SIZE = 1448, MOST_PACKETS = 4096 };

#define LONGEST_WAIT 0.05

typedef struct Packet {
    double due;
    ssize_t size;
    char bytes[PACKET_SIZE];
} Packet;

typedef struct Direction {
    int from, to;
    Packet packets[MOST_PACKETS];
    unsigned taken, given;
    double free_at; /* when the line has carried all that it has taken */
    atomic_long bytes;
} Direction;

struct Proxy {
    Line line;
    int listener, port, server_port;
    Direction up, down;
    pthread_t thread;
    atomic_bool is_closing;
};

/* Passes on what is due and takes a packet that has come. Lowers `next` to when more is due. */
static bool carry(Direction *way, Line line, double *next) {
    for (Packet *packet; way->given != way->taken &&
                         (packet = &way->packets[way->given % MOST_PACKETS])->due <= clock_seconds();
         way->given++) {
        if (send(way->to, packet->bytes, (size_t)packet->size, MSG_NOSIGNAL) != packet->size) return false;
        atomic_fetch_add(&way->bytes, packet->size);
    }
    Packet *packet = &way->packets[way->taken % MOST_PACKETS];
    if (way->taken - way->given < MOST_PACKETS) {
        if (!(packet->size = recv(way->from, packet->bytes, PACKET_SIZE, MSG_DONTWAIT))) return false;
        if (packet->size > 0) {
            way->free_at = fmax(way->free_at, clock_seconds()) + (double)packet->size / line.bytes_per_second;
            packet->due = way->free_at + line.round_trip / 2;
            way->taken++;
        }
    }
    if (way->given != way->taken) *next = fmin(*next, way->packets[way->given % MOST_PACKETS].due);
    return true;
}

static void *run_proxy(void *argument) {
    Proxy *proxy = argument;
    char peer[PEER_SIZE];
    int client = -1, server = socket(AF_INET, SOCK_STREAM, 0);
    while (!atomic_load(&proxy->is_closing) && (client = listen_accept(proxy->listener, peer)) < 0)
        poll(&(struct pollfd){proxy->listener, POLLIN}, 1, 1000 * LONGEST_WAIT);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)proxy->server_port), {htonl(INADDR_LOOPBACK)}};
    bool ok = client >= 0 && server >= 0 && fcntl(client, F_SETFL, 0) == 0 &&
              setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
              connect(server, (struct sockaddr *)&address, sizeof address) == 0;
    proxy->up.from = proxy->down.to = client;
    proxy->up.to = proxy->down.from = server;
    while (ok && !atomic_load(&proxy->is_closing)) {
        double next = clock_seconds() + LONGEST_WAIT;
        ok = carry(&proxy->up, proxy->line, &next) && carry(&proxy->down, proxy->line, &next);
        struct timespec wait = clock_timespec(fmax(next - clock_seconds(), 0));
        ppoll((struct pollfd[]){{client, POLLIN}, {server, POLLIN}}, 2, &wait, NULL);
    }
    if (client >= 0) close(client);
    if (server >= 0) close(server);
    return NULL;
}

Proxy *proxy_open(int server_port, Line line) {
    char message[256] = "cannot start a proxy";
    Proxy *proxy = calloc(1, sizeof *proxy);
    if (proxy) {
        proxy->line = line;
        proxy->server_port = server_port;
        proxy->listener = listen_on(NULL, &proxy->port, message, sizeof message);
        if (proxy->listener >= 0 && pthread_create(&proxy->thread, NULL, run_proxy, proxy) == 0) return proxy;
        if (proxy->listener >= 0) close(proxy->listener);
    }
    free(proxy);
    return report_error(stderr, "%s", message), NULL;
}

void proxy_close(Proxy *proxy) {
    if (!proxy) return;
    atomic_store(&proxy->is_closing, true);
    pthread_join(proxy->thread, NULL);
    close(proxy->listener);
    free(proxy);
}

int proxy_port(const Proxy *proxy) { return proxy->port; }

long proxy_bytes_to_client(Proxy *proxy) { return atomic_load(&proxy->down.bytes); }

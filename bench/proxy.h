/* A proxy on loopback for one connection, which delays its bytes as a long and narrow line would. */
#pragma once

typedef struct Line {
    double round_trip; /* in seconds */
    double bytes_per_second;
} Line;

typedef struct Proxy Proxy;

/* Reports a failure. */
Proxy *proxy_open(int server_port, Line line);
/* Accepts NULL. */
void proxy_close(Proxy *proxy);
int proxy_port(const Proxy *proxy);
long proxy_bytes_to_client(Proxy *proxy);

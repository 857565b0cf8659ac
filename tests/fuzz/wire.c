/* Sends bytes to a server of this process, on loopback. The first byte says whether libpq logs in before. */
#include "engine/server/server.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <libpq-fe.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* The password is "fuzz", hashed in one round so that logging in is quick. */
static const char set_up[] =
    "CREATE ROLE visitor LOGIN PASSWORD 'SCRAM-SHA-256$1:c2FsdHNhbHRzYWx0c2FsdA==$"
    "QOLMr2qfzIrtcfrQN/owlfWplQzPVREkrUBjI4ru0yE=:8iHt1l2PShc85qwf6Ty0XKN9nAd3vEUHilSimqEbccM=';"
    "ALTER ROLE visitor SET statement_timeout = 50;"
    "CREATE TABLE t (n INTEGER PRIMARY KEY, s TEXT); INSERT INTO t VALUES (1, 'a'), (2, NULL);"
    "GRANT ALL ON t TO visitor";

static void converse(int socket, const uint8_t *data, size_t size) {
    char answer[4096];
    fcntl(socket, F_SETFL, 0);
    send(socket, data, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(socket, SHUT_WR);
    while (read(socket, answer, sizeof answer) > 0) continue;
}

static void visit_as_stranger(int port, const uint8_t *data, size_t size) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int stranger = socket(AF_INET, SOCK_STREAM, 0);
    fuzz_require(connect(stranger, (struct sockaddr *)&address, sizeof address) == 0, "the server listens");
    converse(stranger, data, size);
    close(stranger);
}

static void visit_as_user(int port, const uint8_t *data, size_t size) {
    char address[160];
    snprintf(address, sizeof address,
             "hostaddr=127.0.0.1 port=%d user=visitor password=fuzz sslmode=disable gssencmode=disable",
             port);
    PGconn *connection = PQconnectdb(address);
    fuzz_require(PQstatus(connection) == CONNECTION_OK, PQerrorMessage(connection));
    converse(PQsocket(connection), data, size);
    PQfinish(connection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || memmem(data, size, "timeout", 7)) return 0;
    char error[256];
    ColonnadeSession *owner = fuzz_open();
    ColonnadeServer *server = colonnade_server_open(
        fuzz_database(), &(ColonnadeServerOptions){.address = "127.0.0.1"}, error, sizeof error);
    fuzz_require(server, error);
    colonnade_enable_passwords(fuzz_database());
    fuzz_execute(owner, set_up);
    fuzz_require(colonnade_server_start(server), "the server starts");
    (data[0] % 4 ? visit_as_user : visit_as_stranger)(colonnade_server_port(server), data + 1, size - 1);
    colonnade_server_close(server);
    fuzz_execute(owner, "DROP TABLE t");
    fuzz_close(owner);
    return 0;
}

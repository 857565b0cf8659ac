/* A program that serves its own database to PostgreSQL clients until its input ends: host PORT PASSWORD. */
#include <colonnade_server.h>

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    char message[256] = "usage: host PORT PASSWORD, where the password is a string of SQL, with its quotes";
    Colonnade *database = count == 3 ? colonnade_open(NULL) : NULL;
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    ColonnadeServer *server = NULL;
    if (session) {
        char script[256];
        snprintf(script, sizeof script,
                 "CREATE TABLE scores (name TEXT, points INTEGER); ALTER ROLE owner PASSWORD %s", words[2]);
        colonnade_enable_passwords(database);
        ColonnadeServerOptions options = {.port = (int)strtol(words[1], NULL, 10)};
        if (colonnade_execute(session, script))
            server = colonnade_server_open(database, &options, message, sizeof message);
    }
    bool is_serving = server && colonnade_server_start(server);
    if (is_serving) snprintf(message, sizeof message, "listening on port %d", colonnade_server_port(server));
    fprintf(stderr, "%s\n", message);
    while (is_serving && getchar() != EOF) continue;

    colonnade_server_close(server);
    colonnade_session_close(session);
    colonnade_close(database);
    return !is_serving;
}

#include "client/remote/tunnel.h"

#include "client/chars.h"
#include "client/folders.h"
#include "client/report.h"
#include "client/web/links.h"
#include "client/web/relay.h"

#include <arpa/inet.h>
#include <openssl/sha.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_URL = 512, LARGEST_KEY_FILE = 256 };

struct Tunnel {
    Hub hub; /* first, so that a hub is its tunnel */
    char url[LONGEST_URL], authority[LONGEST_URL];
    const char *host;
    int port;
    bool uses_tls;
    char conninfo[LONGEST_URL], password[LONGEST_URL];
};

bool tunnel_is_needed(const char *url) { return !strncmp(url, "http://", 7) || !strncmp(url, "https://", 8); }

/* A connection waits for its WebSocket in that one's user data, which is an int. */

static void on_accept(Hub *hub, int socket) {
    const Tunnel *tunnel = (Tunnel *)hub;
    int *waiting = malloc(sizeof *waiting);
    if (!waiting) {
        close(socket);
        return;
    }
    *waiting = socket;
    lws_client_connect_via_info(&(struct lws_client_connect_info){
        hub->context, tunnel->host, tunnel->port, tunnel->uses_tls ? LCCSCF_USE_SSL : 0, RELAY_PATH,
        tunnel->authority, .userdata = waiting, .vhost = hub->vhost, .alpn = "http/1.1"});
}

/* In the form of a server's error, which libpq shows. */
static void explain(int socket, const char *reason) {
    char message[LONGEST_URL] = "E";
    int length = snprintf(message + 5, sizeof message - 6, "SFATAL%cMcannot reach the link's server: %.300s",
                          0, reason ? reason : "it does not answer");
    memcpy(message + 1, &(uint32_t){htonl((uint32_t)length + 6)}, 4);
    send(socket, message, (size_t)length + 7, MSG_NOSIGNAL);
    while (read(socket, message, sizeof message) > 0) continue; /* Closing on unread bytes would reset it. */
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    bool is_established = reason == LWS_CALLBACK_CLIENT_ESTABLISHED;
    if (!is_established && reason != LWS_CALLBACK_CLIENT_CONNECTION_ERROR)
        return relay_handle(connection, reason, user, in, length);
    if (!user) return -1;
    int socket = *(int *)user;
    lws_set_wsi_user(connection, NULL);
    free(user);
    if (is_established) return relay_join(connection, socket) ? 0 : -1;
    explain(socket, in);
    close(socket);
    return -1;
}

/* What keeps a name this user's. Each site gets another, so that none can pass for them at the next. */
static bool derive_key(const Tunnel *tunnel, Secret *key) {
    Path path;
    Chars seed = {0};
    bool has_path = folders_user_path(&path, "guest.key");
    bool ok = has_path && chars_read_file(&seed, path.text, LARGEST_KEY_FILE) && seed.length;
    if (!ok && (ok = secret_make(key) && chars_set(&seed, key->digits)) && has_path &&
        folders_replace_file(path.text, key->digits))
        chmod(path.text, S_IRUSR | S_IWUSR);
    unsigned char hash[SHA256_DIGEST_LENGTH];
    ok = ok && chars_append(&seed, tunnel->authority, strlen(tunnel->authority)) &&
         SHA256((unsigned char *)seed.bytes, seed.length, hash);
    for (size_t i = 0; ok && i < SECRET_DIGITS / 2; i++) sprintf(key->digits + 2 * i, "%02x", hash[i]);
    chars_fini(&seed);
    return ok;
}

/* Gives the link's name, or NULL. */
static const char *read_link(Tunnel *tunnel, const char *url, const char **secret) {
    const char *scheme, *path, *authority = strstr(url, "//") + 2;
    snprintf(tunnel->authority, LONGEST_URL, "%.*s", (int)strcspn(authority, "/#"), authority);
    snprintf(tunnel->url, LONGEST_URL, "%s", url);
    char *mark = strchr(tunnel->url, '#');
    if (!mark || !mark[1]) return NULL;
    *mark = '\0';
    *secret = mark + 1;
    if (lws_parse_uri(tunnel->url, &scheme, &tunnel->host, &tunnel->port, &path)) return NULL;
    tunnel->uses_tls = strcmp(scheme, "https") == 0;
    for (int link = 0; link < LINK_COUNT; link++)
        if (strcmp(path, link_names[link]) == 0) return link_names[link];
    return NULL;
}

static bool start(Tunnel *tunnel, const char *url, const char *name) {
    const char *secret, *link = read_link(tunnel, url, &secret);
    if (!link)
        return report_error(
            stderr, "that is not a whole link\nhint: It ends in /play# and a secret. Put it in quotes.");
    const struct passwd *user = name ? NULL : getpwuid(getuid());
    if (!name) name = user ? user->pw_name : "player";
    char message[LONGEST_URL];
    int port = 0;
    Secret key;
    if (!derive_key(tunnel, &key)) return report_error(stderr, "cannot make a key");
    if ((tunnel->hub.listener = listen_on(NULL, &port, message, sizeof message)) < 0)
        return report_error(stderr, "%s", message);
    snprintf(tunnel->password, LONGEST_URL, "%.64s %s %.100s", secret, key.digits, name);
    snprintf(tunnel->conninfo, LONGEST_URL,
             "host=127.0.0.1 hostaddr=127.0.0.1 port=%d user=%s" LINK_ROLE_ENDING
             " sslmode=disable gssencmode=disable",
             port, link);
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN,
                                             .options =
                                                 tunnel->uses_tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0};
    return (hub_open(&tunnel->hub, info) && hub_start(&tunnel->hub)) ||
           report_error(stderr, "cannot follow links");
}

Tunnel *tunnel_open(const char *url, const char *name, Address *address) {
    Tunnel *tunnel = malloc(sizeof *tunnel);
    if (!tunnel) return report_error(stderr, "out of memory"), NULL;
    *tunnel = (Tunnel){{-1, on_accept, on_event}};
    *address = (Address){tunnel->conninfo, tunnel->password, true};
    if (start(tunnel, url, name)) return tunnel;
    tunnel_close(tunnel);
    return NULL;
}

void tunnel_close(Tunnel *tunnel) {
    if (tunnel) hub_close(&tunnel->hub);
    free(tunnel);
}

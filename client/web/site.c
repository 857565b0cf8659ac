#include "client/web/site.h"

#include "client/report.h"
#include "client/web/links.h"
#include "client/web/relay.h"
#include "game/scripts.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_HOST = 280, HEADERS_SIZE = 2048 };

/* The files of pages/, and CodeMirror's. None holds a NUL. */
extern const GameScripts web_files;

struct Site {
    Hub hub; /* first, so that a hub is its site */
    ColonnadeServer *server;
    const Arguments *arguments;
    X509 *certificate;
    int port;
    Secret secrets[LINK_COUNT];
};

/* Who is asked for */

static bool is_address(const char *name) {
    struct in6_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

static bool is_same(const char *name, const char *ours) { return ours && strcasecmp(name, ours) == 0; }

/* A stranger's page can point a name of its own at this machine, and would then pass for one of ours. */
static bool is_our_host(const Site *site, const char *host) {
    char name[LONGEST_HOST], own[LONGEST_HOST] = "";
    bool is_bracketed = *host == '[';
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host + is_bracketed, is_bracketed ? "]" : ":"),
             host + is_bracketed);
    gethostname(own, sizeof own - 1);
    return *name && (is_address(name) || is_same(name, "localhost") || is_same(name, own) ||
                     is_same(name, site->arguments->listen) || is_same(name, site->arguments->http_host) ||
                     (site->certificate && X509_check_host(site->certificate, name, 0, 0, NULL) == 1));
}

/* Why a request is refused, or NULL. Only browsers send an origin, and a proxy may have ended their TLS. */
static const char *find_objection(const Site *site, struct lws *connection) {
    char host[LONGEST_HOST] = "", origin[LONGEST_HOST] = "";
    if (lws_hdr_copy(connection, host, sizeof host, WSI_TOKEN_HOST) <= 0 || !is_our_host(site, host))
        return "This server does not go by that name. Its owner can add one with --http-host.\n";
    int length = lws_hdr_copy(connection, origin, sizeof origin, WSI_TOKEN_ORIGIN);
    const char *slashes = strstr(origin, "://");
    return length == 0 || (length > 0 && slashes && is_same(slashes + 3, host))
               ? NULL
               : "Pages from elsewhere may not use this server.\n";
}

/* Answers */

/* The library keeps what the socket does not take at once. Returns what the callback must. */
static int answer(struct lws *connection, unsigned status, const char *type, const char *body) {
    static const char *const headers[][2] = {
        {"content-security-policy:",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
         "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
        {"referrer-policy:", "no-referrer"},
        {"x-content-type-options:", "nosniff"},
        {"cross-origin-opener-policy:", "same-origin"},
        {"cross-origin-resource-policy:", "same-origin"},
        {"cache-control:", "no-cache"},
    };
    size_t length = strlen(body);
    unsigned char *buffer = malloc(LWS_PRE + HEADERS_SIZE + length);
    if (!buffer) return -1;
    unsigned char *start = buffer + LWS_PRE, *at = start, *end = start + HEADERS_SIZE;
    bool ok = !lws_add_http_common_headers(connection, status, type, length, &at, end);
    for (size_t i = 0; ok && i < sizeof headers / sizeof *headers; i++)
        ok = !lws_add_http_header_by_name(connection, (const unsigned char *)headers[i][0],
                                          (const unsigned char *)headers[i][1], (int)strlen(headers[i][1]),
                                          &at, end);
    ok = ok && !lws_finalize_http_header(connection, &at, end);
    if (!lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI)) at = mempcpy(at, body, length);
    ok = ok && lws_write(connection, start, (size_t)(at - start), LWS_WRITE_HTTP_FINAL) >= 0;
    free(buffer);
    return ok ? 0 : -1;
}

static const char *type_of(const char *name) {
    const char *ending = strrchr(name, '.');
    return strcmp(ending, ".html") == 0  ? "text/html; charset=utf-8"
           : strcmp(ending, ".css") == 0 ? "text/css; charset=utf-8"
           : strcmp(ending, ".svg") == 0 ? "image/svg+xml"
                                         : "text/javascript; charset=utf-8";
}

/* There is one page, which its path tells what to be. */
static const GameScript *find_file(const char *path) {
    for (int link = 0; link < LINK_COUNT; link++)
        if (*path == '/' && strcmp(path + 1, link_names[link]) == 0) path = "/";
    if (strcmp(path, "/") == 0) path = "/index.html";
    for (int i = 0; i < web_files.count; i++)
        if (strcmp(strrchr(web_files.scripts[i].name, '/'), path) == 0) return &web_files.scripts[i];
    return NULL;
}

#define PLAIN "text/plain; charset=utf-8"

static int serve_file(const Site *site, struct lws *connection, const char *path) {
    const char *objection = find_objection(site, connection);
    if (objection) return answer(connection, HTTP_STATUS_FORBIDDEN, PLAIN, objection), -1;
    if (!lws_hdr_total_length(connection, WSI_TOKEN_GET_URI) &&
        !lws_hdr_total_length(connection, WSI_TOKEN_HEAD_URI))
        return answer(connection, HTTP_STATUS_METHOD_NOT_ALLOWED, PLAIN, "Pages can only be read.\n"), -1;
    const GameScript *file = find_file(path);
    int failure = file ? answer(connection, HTTP_STATUS_OK, type_of(file->name), file->sql)
                       : answer(connection, HTTP_STATUS_NOT_FOUND, PLAIN, "There is no such page.\n");
    return failure || lws_http_transaction_completed(connection) ? -1 : 0;
}

static bool join_server(const Site *site, struct lws *websocket) {
    char peer[PEER_SIZE] = "";
    int pair[2];
    lws_get_peer_simple(websocket, peer, sizeof peer);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) != 0) return false;
    bool is_served = colonnade_server_adopt(site->server, pair[0], peer);
    return relay_join(websocket, pair[1]) && is_served;
}

static int on_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    const Site *site = connection ? (Site *)hub_of(connection) : NULL;
    if (reason == LWS_CALLBACK_HTTP) return serve_file(site, connection, in);
    if (reason == LWS_CALLBACK_ESTABLISHED) return join_server(site, connection) ? 0 : -1;
    if (reason != LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return relay_handle(connection, reason, user, in, length);
    const char *objection = is_same(in, "websocket") ? find_objection(site, connection) : "Use HTTP 1.1.\n";
    return objection ? (answer(connection, HTTP_STATUS_FORBIDDEN, PLAIN, objection), -1) : 0;
}

static void on_accept(Hub *hub, int socket) { lws_adopt_socket_vhost(hub->vhost, socket); }

/* Its life */

static bool open_hub(Site *site) {
    const Arguments *arguments = site->arguments;
    char message[512];
    site->hub.listener = listen_on(arguments->listen, &site->port, message, sizeof message);
    if (site->hub.listener < 0) return report_error(stderr, "%s", message);
    struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                             .server_string = "colonnade"};
    FILE *file = arguments->certificate ? fopen(arguments->certificate, "r") : NULL;
    if (file) {
        site->certificate = PEM_read_X509(file, NULL, NULL, NULL);
        fclose(file);
    }
    if (arguments->certificate) {
        info.options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
        info.ssl_cert_filepath = arguments->certificate;
        info.ssl_private_key_filepath = arguments->key ? arguments->key : arguments->certificate;
        info.ssl_options_set = SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1;
    }
    return hub_open(&site->hub, info) || report_error(stderr, "cannot serve pages");
}

Site *site_open(Host *host, ColonnadeServer *server, const Arguments *arguments) {
    Site *site = malloc(sizeof *site);
    if (!site) return report_error(stderr, "out of memory"), NULL;
    *site = (Site){{-1, on_accept, on_event}, server, arguments, .port = arguments->http};
    if (open_hub(site) && links_renew(host, site->secrets) &&
        (colonnade_set(host->session, "time_systems", "on") || report_session(host->session)))
        return site;
    site_close(site);
    return NULL;
}

/* An address by which others on the network reach this machine. */
static const char *find_own_address(char address[INET_ADDRSTRLEN]) {
    struct ifaddrs *all = NULL;
    const char *found = NULL;
    getifaddrs(&all);
    for (const struct ifaddrs *one = all; one && !found; one = one->ifa_next)
        if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET &&
            (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING)
            found = inet_ntop(AF_INET, &((struct sockaddr_in *)one->ifa_addr)->sin_addr, address,
                              INET_ADDRSTRLEN);
    freeifaddrs(all);
    return found;
}

bool site_start(Site *site) {
    const Arguments *arguments = site->arguments;
    char address[INET_ADDRSTRLEN];
    const char *host = arguments->http_host ? arguments->http_host : arguments->listen;
    if (is_same("0.0.0.0", host) || is_same("::", host)) host = find_own_address(address);
    if (!host) host = "127.0.0.1";
    bool needs_brackets = strchr(host, ':');
    for (int link = 0; link < LINK_COUNT; link++)
        fprintf(stderr, "%s: http%s://%s%s%s:%d/%s#%s\n", link_names[link], arguments->certificate ? "s" : "",
                needs_brackets ? "[" : "", host, needs_brackets ? "]" : "", site->port, link_names[link],
                site->secrets[link].digits);
    return hub_start(&site->hub) || report_error(stderr, "cannot start a thread");
}

void site_close(Site *site) {
    if (!site) return;
    hub_close(&site->hub);
    X509_free(site->certificate);
    free(site);
}

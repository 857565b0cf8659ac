/* The server's side of SCRAM-SHA-256 (RFC 5802 and 7677), bound to the certificate of TLS if the
 * client wishes (RFC 5929). */
#pragma once

#include <openssl/x509.h>
#include <stdbool.h>
#include <stddef.h>

enum { SCRAM_KEY_SIZE = 32, SCRAM_TEXT_SIZE = 512 };

typedef struct Scram {
    bool has_keys;
    unsigned char stored_key[SCRAM_KEY_SIZE], server_key[SCRAM_KEY_SIZE];
    unsigned char channel[EVP_MAX_MD_SIZE]; /* the certificate's hash */
    unsigned channel_size;                  /* 0 if there can be no binding */
    bool is_bound;                          /* the caller sets this if the client has chosen so */
    char binding[SCRAM_TEXT_SIZE / 4];      /* what the client's last message must say of it */
    char nonce[SCRAM_TEXT_SIZE / 2];
    char transcript[3 * SCRAM_TEXT_SIZE];
    char answer[SCRAM_TEXT_SIZE]; /* to send after each step */
} Scram;

/* `certificate` is NULL without TLS. */
void scram_start(Scram *scram, X509 *certificate);
/* `verifier` is in PostgreSQL's form. Without one the exchange goes on to fail, with a salt made from
 * `secret` and `role`, so that nobody learns which roles exist. False if the message is malformed. */
bool scram_challenge(Scram *scram, const char *verifier, const unsigned char secret[SCRAM_KEY_SIZE],
                     const char *role, const char *message, size_t length);
/* Whether the client's last message proves that it knows the password. */
bool scram_verify(Scram *scram, const char *message, size_t length);
/* Whether a password that came in the clear is the one that scram_make_verifier was given. */
bool scram_matches(const char *verifier, const char *password);
/* What a role keeps of its password, with a fresh salt. */
bool scram_make_verifier(const char *password, char verifier[SCRAM_TEXT_SIZE]);

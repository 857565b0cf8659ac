/* The server's side of SCRAM-SHA-256 (RFC 5802 and 7677), without channel binding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { SCRAM_KEY_SIZE = 32, SCRAM_TEXT_SIZE = 512 };

typedef struct Scram {
    bool has_keys;
    unsigned char stored_key[SCRAM_KEY_SIZE], server_key[SCRAM_KEY_SIZE];
    char binding; /* what the client said about channel binding */
    char nonce[SCRAM_TEXT_SIZE / 2];
    char transcript[3 * SCRAM_TEXT_SIZE];
    char answer[SCRAM_TEXT_SIZE]; /* to send after each step */
} Scram;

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

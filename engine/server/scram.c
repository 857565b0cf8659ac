#include "engine/server/scram.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stringprep.h>

enum { ITERATIONS = 4096, KEY_TEXT_LENGTH = 44, SALT_SIZE = 16, NONCE_SIZE = 18, LONGEST_CLIENT_NONCE = 128 };

static bool sign(const unsigned char *key, const char *text, unsigned char signature[SCRAM_KEY_SIZE]) {
    return HMAC(EVP_sha256(), key, SCRAM_KEY_SIZE, (const unsigned char *)text, strlen(text), signature,
                NULL);
}

static void encode(char *text, const unsigned char *bytes, int size) {
    EVP_EncodeBlock((unsigned char *)text, bytes, size);
}

static bool decode_key(const char *text, unsigned char key[SCRAM_KEY_SIZE]) {
    unsigned char padded[SCRAM_KEY_SIZE + 1];
    if (strlen(text) != KEY_TEXT_LENGTH ||
        EVP_DecodeBlock(padded, (const unsigned char *)text, KEY_TEXT_LENGTH) != sizeof padded)
        return false;
    memcpy(key, padded, SCRAM_KEY_SIZE);
    return true;
}

static bool copy_message(char text[SCRAM_TEXT_SIZE], const char *message, size_t length) {
    if (length >= SCRAM_TEXT_SIZE || memchr(message, 0, length)) return false;
    memcpy(text, message, length);
    text[length] = '\0';
    return true;
}

/* The hash is that of the certificate's signature, unless that is a weak one. */
void scram_start(Scram *scram, X509 *certificate) {
    int hash = NID_undef;
    *scram = (Scram){0};
    if (certificate) X509_get_signature_info(certificate, &hash, NULL, NULL, NULL);
    const EVP_MD *digest = EVP_get_digestbynid(hash == NID_md5 || hash == NID_sha1 ? NID_sha256 : hash);
    if (hash != NID_undef && digest) X509_digest(certificate, digest, scram->channel, &scram->channel_size);
}

/* Returns the rest of the message, or NULL. "y" says that the client saw no offer to bind, so if there was
 * one, somebody between has taken it out. */
static const char *read_binding(Scram *scram, const char *first) {
    enum { LONGEST_HEADER = 24 };
    const char *header = scram->is_bound                         ? "p=tls-server-end-point,,"
                         : *first == 'y' && !scram->channel_size ? "y,,"
                                                                 : "n,,";
    size_t length = strlen(header);
    unsigned char binding[LONGEST_HEADER + EVP_MAX_MD_SIZE];
    memcpy(binding, header, length + 1);
    memcpy(binding + length, scram->channel, scram->channel_size);
    encode(scram->binding, binding, (int)(length + (scram->is_bound ? scram->channel_size : 0)));
    return strncmp(first, header, length) == 0 && strncmp(first + length, "n=", 2) == 0 ? first + length
                                                                                        : NULL;
}

bool scram_challenge(Scram *scram, const char *verifier, const unsigned char secret[SCRAM_KEY_SIZE],
                     const char *role, const char *message, size_t length) {
    char first[SCRAM_TEXT_SIZE], iterations[11], salt[101], stored[51], server[51], own_nonce[2 * NONCE_SIZE];
    unsigned char random[SCRAM_KEY_SIZE];
    scram->has_keys = verifier &&
                      sscanf(verifier, "SCRAM-SHA-256$%10[0-9]:%100[^$]$%50[^:]:%50s", iterations, salt,
                             stored, server) == 4 &&
                      decode_key(stored, scram->stored_key) && decode_key(server, scram->server_key);
    if (!scram->has_keys) {
        if (!sign(secret, role, random)) return false;
        encode(salt, random, SALT_SIZE);
        snprintf(iterations, sizeof iterations, "%d", ITERATIONS);
    }

    const char *bare = copy_message(first, message, length) ? read_binding(scram, first) : NULL;
    const char *nonce = bare ? strstr(bare, ",r=") : NULL;
    size_t nonce_length = nonce ? strcspn(nonce + 3, ",") : 0;
    if (!nonce_length || nonce_length > LONGEST_CLIENT_NONCE || RAND_bytes(random, NONCE_SIZE) != 1)
        return false;
    encode(own_nonce, random, NONCE_SIZE);
    snprintf(scram->nonce, sizeof scram->nonce, "%.*s%s", (int)nonce_length, nonce + 3, own_nonce);
    snprintf(scram->answer, sizeof scram->answer, "r=%s,s=%s,i=%s", scram->nonce, salt, iterations);
    snprintf(scram->transcript, sizeof scram->transcript, "%s,%s,", bare, scram->answer);
    return true;
}

bool scram_verify(Scram *scram, const char *message, size_t length) {
    char last[SCRAM_TEXT_SIZE], expected[SCRAM_TEXT_SIZE], signature_text[KEY_TEXT_LENGTH + 1];
    unsigned char key[SCRAM_KEY_SIZE], signature[SCRAM_KEY_SIZE], hash[SCRAM_KEY_SIZE];
    char *proof = copy_message(last, message, length) ? strstr(last, ",p=") : NULL;
    int prefix = snprintf(expected, sizeof expected, "c=%s,r=%s,", scram->binding, scram->nonce);
    if (!proof || strncmp(last, expected, (size_t)prefix) != 0 || !decode_key(proof + 3, key)) return false;
    *proof = '\0';
    size_t used = strlen(scram->transcript);
    snprintf(scram->transcript + used, sizeof scram->transcript - used, "%s", last);

    if (!sign(scram->stored_key, scram->transcript, signature)) return false;
    for (int i = 0; i < SCRAM_KEY_SIZE; i++) key[i] ^= signature[i];
    bool is_proved =
        SHA256(key, sizeof key, hash) && CRYPTO_memcmp(hash, scram->stored_key, sizeof hash) == 0;
    if (!is_proved || !scram->has_keys || !sign(scram->server_key, scram->transcript, signature))
        return false;
    encode(signature_text, signature, sizeof signature);
    snprintf(scram->answer, sizeof scram->answer, "v=%s", signature_text);
    return true;
}

static bool derive(const char *password, const unsigned char salt[SALT_SIZE],
                   char verifier[SCRAM_TEXT_SIZE]) {
    unsigned char salted[SCRAM_KEY_SIZE], client[SCRAM_KEY_SIZE], stored[SCRAM_KEY_SIZE],
        server[SCRAM_KEY_SIZE];
    char salt_text[2 * SALT_SIZE], stored_text[KEY_TEXT_LENGTH + 1], server_text[KEY_TEXT_LENGTH + 1];
    /* As in PostgreSQL and its clients, a password that SASLprep refuses counts as it is. */
    char *prepared = NULL;
    if (stringprep_profile(password, &prepared, "SASLprep", STRINGPREP_NO_UNASSIGNED) == STRINGPREP_OK &&
        *prepared)
        password = prepared;
    bool is_salted =
        PKCS5_PBKDF2_HMAC(password, -1, salt, SALT_SIZE, ITERATIONS, EVP_sha256(), sizeof salted, salted);
    free(prepared);
    if (!is_salted || !sign(salted, "Client Key", client) || !SHA256(client, sizeof client, stored) ||
        !sign(salted, "Server Key", server))
        return false;
    encode(salt_text, salt, SALT_SIZE);
    encode(stored_text, stored, sizeof stored);
    encode(server_text, server, sizeof server);
    snprintf(verifier, SCRAM_TEXT_SIZE, "SCRAM-SHA-256$%d:%s$%s:%s", ITERATIONS, salt_text, stored_text,
             server_text);
    return true;
}

bool scram_make_verifier(const char *password, char verifier[SCRAM_TEXT_SIZE]) {
    unsigned char salt[SALT_SIZE];
    return RAND_bytes(salt, sizeof salt) == 1 && derive(password, salt, verifier);
}

bool scram_matches(const char *verifier, const char *password) {
    enum { SALT_TEXT_LENGTH = 24 };
    const char *colon = strchr(verifier, ':');
    unsigned char salt[SALT_TEXT_LENGTH];
    char derived[SCRAM_TEXT_SIZE];
    return colon && strlen(colon + 1) > SALT_TEXT_LENGTH &&
           EVP_DecodeBlock(salt, (const unsigned char *)colon + 1, SALT_TEXT_LENGTH) >= SALT_SIZE &&
           derive(password, salt, derived) && strlen(derived) == strlen(verifier) &&
           CRYPTO_memcmp(derived, verifier, strlen(derived)) == 0;
}

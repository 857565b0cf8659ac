/* Keeps a server's database in its --data file. It saves from snapshots, so no tic waits for the disk. */
#pragma once

#include "engine/colonnade.h"

#include <pthread.h>

typedef struct Keeper {
    const char *path; /* NULL if nothing is kept */
    int lock;
    ColonnadeSession *session;
    pthread_mutex_t mutex;
    pthread_cond_t stopping;
    pthread_t thread;
    bool is_running;
} Keeper;

/* Claims the file, which need not exist, against other servers. Reports a failure. Close it either way. */
bool keeper_open(Keeper *keeper, const char *path);
/* Saves now, and then every few seconds. Reports a failure. */
bool keeper_start(Keeper *keeper, Colonnade *database);
/* Saves now, for any thread. */
bool keeper_save(void *keeper, char *message, size_t size);
/* Saves once more if it was started. Reports a failure. */
bool keeper_close(Keeper *keeper);

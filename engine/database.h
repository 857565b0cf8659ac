/* A database: its store, its definitions, and the lock that makes one session at a time their writer. */
#pragma once

#include "engine/colonnade.h"
#include "engine/directory.h"

#include <pthread.h>

/* The column whose value names the moments of history. */
typedef struct Clock {
    char table[64], column[64];
} Clock;

/* See inbox.h. Deliveries are counted from 1. */
typedef struct Inbox {
    atomic_ullong started;
    bool is_delivering; /* the writer's */
    /* Under the database's mutex */
    struct Letter *letters;
    uint64_t finished;
    pthread_cond_t delivered;
} Inbox;

struct Colonnade {
    Memory memory;
    struct ThreadPool *crew;
    bool uses_simd;
    atomic_bool times_systems;
    atomic_int session_count;
    struct Baseline *_Atomic baseline; /* what saves differ from */
    Inbox inbox;
    struct Redo *redo;         /* NULL without a data file */
    atomic_ullong revocations; /* counts the commits that may have taken a right from someone */

    /* Turns a password into what a role keeps of it. NULL with an error. A server sets this. */
    const char *(*make_verifier)(Arena *arena, const char *password, Error *error);

    /* The writer's */
    Store *store;
    Definitions definitions;
    bool is_published;
    Clock clock;

    /* Under `mutex` */
    pthread_mutex_t mutex;
    pthread_cond_t writer_changed, deadline_changed;
    Session *sessions;
    struct Budget *budgets;
    Session *writer, *waiters;
    int64_t handed_at;   /* when the writer last went to a waiter */
    bool is_writer_idle; /* between the statements of its transaction */
    bool has_watchdog, is_closing;
    pthread_t watchdog;
    int64_t watchdog_wakes_at;
};

/* Nanoseconds on a clock that never jumps. */
int64_t clock_nanoseconds(void);
/* Waits until a signal, or until clock_nanoseconds() reaches `deadline`. */
void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline);
/* Interrupts the session when clock_nanoseconds() reaches `deadline`; 0 calls that off. */
bool database_set_deadline(Session *session, int64_t deadline);

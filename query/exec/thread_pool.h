/* Threads that help a session with a long scan. They start when first needed, and serve one session at a
 * time. */
#pragma once

#include "query/exec/workspace.h"

/* False if it will never have a thread. */
bool thread_pool_may_help(const ThreadPool *pool);
/* False if the thread pool is busy or has no threads. Otherwise the caller must release it. */
bool thread_pool_claim(ThreadPool *pool);
void thread_pool_release(ThreadPool *pool);
/* Whether helpers are still up after a job, so that another costs no waking. It needs no claim. */
bool thread_pool_is_awake(const ThreadPool *pool);
int thread_pool_size(const ThreadPool *pool);
Workspace *thread_pool_workspace(ThreadPool *pool, int helper);

/* Each helper that wakes before `thread_pool_close` calls `work`. */
void thread_pool_offer(ThreadPool *pool, void (*work)(void *job, int helper), void *job);
/* Withdraws the offer, and waits for those who took it. */
void thread_pool_close(ThreadPool *pool);

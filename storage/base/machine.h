/* All that is asked of Linux, and not of POSIX or C. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

/* What this process may use, within the limits of its control groups. */
uint64_t machine_memory(void);
int machine_core_count(void);

/* The tightest limits of the groups that the file `groups` lists, as /proc/self/cgroup does, and of their
 * ancestors under the folder `root`. 0 is no limit. */
typedef struct GroupLimits {
    uint64_t bytes, cores;
} GroupLimits;

GroupLimits machine_group_limits(const char *groups, const char *root);

/* The folder of the running program, with no slash at its end. False if it is unknown or does not fit. */
bool machine_program_folder(char *folder, size_t size);
/* A hint that a large block should lie in huge pages, which are cheaper to fault in and to reach at random.
 */
void machine_prefer_huge_pages(void *block, size_t size);
/* The same for the first 256 MB of the heap, which all threads then share. That is for a program to decide,
 * not a library. A tic touches thousands of small pages, more than the processor can keep the addresses of.
 */
void machine_prefer_huge_heap(void);

/* Makes the calling thread alone nicer by `niceness`, so that it gives way to the others. */
void machine_lower_thread_priority(int niceness);
/* Joins the thread if it ends within `seconds`, and returns whether it did. */
bool machine_join_within(pthread_t thread, double seconds);

/* As socket() for a stream, and accept(). The new socket does not block, and is closed on exec. */
int machine_stream_socket(int family);
int machine_accept(int listener, struct sockaddr *address, socklen_t *length);
/* Probes a TCP connection that is silent, so that a peer that has vanished is noticed within a minute. */
void machine_keep_alive(int socket);

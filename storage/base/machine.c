#include "storage/base/machine.h"

#include "storage/base/clock.h"

#include <limits.h>
#include <malloc.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static uint64_t tighter(uint64_t a, uint64_t b) { return !a || (b && b < a) ? b : a; }

/* The word at `place` in a control file. Gives 0 for "max", -1 or a missing file. */
static uint64_t read_limit(const char *folder, const char *name, int place) {
    char path[PATH_MAX + 32], words[2][32] = {"", ""};
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    long long number =
        fscanf(file, "%31s %31s", words[0], words[1]) > place ? strtoll(words[place], NULL, 10) : 0;
    fclose(file);
    return number > 0 ? (uint64_t)number : 0;
}

/* A part of a core counts as none, since a thread that is throttled holds up those that wait for it. */
static uint64_t whole_cores(uint64_t quota, uint64_t period) {
    return !quota || !period ? 0 : quota < period ? 1 : quota / period;
}

/* Version 2 of the interface has the first file of each pair, and version 1 the second. */
static void tighten(GroupLimits *limits, const char *folder) {
    limits->bytes = tighter(limits->bytes, read_limit(folder, "memory.max", 0));
    limits->bytes = tighter(limits->bytes, read_limit(folder, "memory.limit_in_bytes", 0));
    limits->cores = tighter(limits->cores,
                            whole_cores(read_limit(folder, "cpu.max", 0), read_limit(folder, "cpu.max", 1)));
    limits->cores = tighter(limits->cores, whole_cores(read_limit(folder, "cpu.cfs_quota_us", 0),
                                                       read_limit(folder, "cpu.cfs_period_us", 0)));
}

GroupLimits machine_group_limits(const char *groups, const char *root) {
    GroupLimits limits = {0};
    FILE *file = fopen(groups, "re");
    for (char line[PATH_MAX / 2]; file && fgets(line, sizeof line, file);) {
        char *rest = line, folder[PATH_MAX];
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group || (*controllers && !strstr(controllers, "memory") && !strstr(controllers, "cpu")))
            continue;
        int top = snprintf(folder, sizeof folder / 2, "%s/%s", root, controllers);
        snprintf(folder + top, sizeof folder / 2, "%s", group);
        for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + top, '/')) {
            *end = '\0';
            tighten(&limits, folder);
        }
    }
    if (file) fclose(file);
    return limits;
}

static GroupLimits own_limits(void) { return machine_group_limits("/proc/self/cgroup", "/sys/fs/cgroup"); }

uint64_t machine_memory(void) {
    return tighter((uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), own_limits().bytes);
}

int machine_core_count(void) {
    cpu_set_t cores;
    int allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (int)tighter((uint64_t)allowed, own_limits().cores);
}

bool machine_program_folder(char *folder, size_t size) {
    ssize_t length = readlink("/proc/self/exe", folder, size);
    char *slash = length > 0 && (size_t)length < size ? memrchr(folder, '/', (size_t)length) : NULL;
    if (slash) *slash = '\0';
    return slash != NULL;
}

void machine_prefer_huge_pages(void *block, size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    if (size >= skipped + 2 * HUGE_PAGE)
        madvise((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

/* A huge page is given only where the heap spans all of it before its first use. So the heap grows at once,
 * by one block that is freed unused, and is kept from shrinking. Any setting stops the allocator from
 * adapting its threshold for blocks that get their own mapping, so that is set too. */
void machine_prefer_huge_heap(void) {
    enum { ROOM = 256 << 20, LARGEST_IN_HEAP = 16 << 20, USUAL_MAPPINGS = 65536 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * ROOM);
    mallopt(M_MMAP_MAX, 0);
    void *room = malloc(ROOM);
    mallopt(M_MMAP_MAX, USUAL_MAPPINGS);
    if (room) machine_prefer_huge_pages(room, ROOM);
    free(room);
}

/* POSIX gives a process one priority, but Linux keeps one for each thread. */
void machine_lower_thread_priority(int niceness) {
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + niceness);
}

bool machine_join_within(pthread_t thread, double seconds) {
    struct timespec until = clock_timespec(clock_read(CLOCK_REALTIME) + seconds);
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

int machine_stream_socket(int family) {
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

int machine_accept(int listener, struct sockaddr *address, socklen_t *length) {
    return accept4(listener, address, length, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

void machine_keep_alive(int socket) {
    const int is_on = 1, silent_seconds = 30, seconds_between_probes = 10, probes = 3;
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &is_on, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &silent_seconds, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &seconds_between_probes, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPCNT, &probes, sizeof(int));
}

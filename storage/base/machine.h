/* All that is asked of Linux, and not of POSIX or C. */
#pragma once

#include <stdint.h>

/* What this process may use, within the limits of its control groups. */
uint64_t machine_memory(void);
int machine_core_count(void);

/* The tightest limits of the groups that the file `groups` lists, as /proc/self/cgroup does, and of their
 * ancestors under the folder `root`. 0 is no limit. */
typedef struct GroupLimits {
    uint64_t bytes, cores;
} GroupLimits;

GroupLimits machine_group_limits(const char *groups, const char *root);

/* How much of the machine this process may use, with the limits of its control groups. */
#pragma once

#include <stdint.h>

uint64_t machine_memory(void);
int machine_core_count(void);

/* The tightest limits of the groups that the file `groups` lists, as /proc/self/cgroup does, and of their
 * ancestors under the folder `root`. 0 is no limit. */
typedef struct GroupLimits {
    uint64_t bytes, cores;
} GroupLimits;

GroupLimits machine_group_limits(const char *groups, const char *root);

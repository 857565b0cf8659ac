#include "query/compile/code.h"

#include "storage/base/pages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Code code_new(Memory *memory, const void *bytes, size_t size) {
    char *pages = memory_map(memory, size);
    if (!pages) return (Code){0};
    memcpy(pages, bytes, size);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return (Code){pages, size};
    memory_unmap(memory, pages, size);
    return (Code){0};
}

void code_free(Memory *memory, Code code) { memory_unmap(memory, (void *)code.start, code.size); }

/* Anyone can make a file in /tmp, so only a plain one of the user's own is written. */
void code_name_for_perf(Code code, const char *name) {
    char path[32];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (file < 0) return;
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        status.st_nlink == 1)
        dprintf(file, "%" PRIxPTR " %zx %.*s\n", (uintptr_t)code.start, code.size, (int)strcspn(name, "\n"),
                name);
    close(file);
}

/* The limits of control groups, from made-up files. */
#include "storage/base/machine.h"
#include "tests/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void expect(const char *groups, uint64_t bytes, uint64_t cores) {
    put("groups", groups);
    GroupLimits limits = machine_group_limits("groups", ".");
    assert_int_equal(limits.bytes, bytes);
    assert_int_equal(limits.cores, cores);
}

static void the_tightest_ancestor_counts_in_either_version(void **state) {
    (void)state;
    static const char *const folders[] = {"a", "a/b", "memory", "cpu,cpuacct", "cpu,cpuacct/c"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) mkdir(folders[i], 0700);
    put("a/b/memory.max", "max\n");
    put("a/b/cpu.max", "max 100000\n");
    expect("0::/a/b\n", 0, 0);
    put("a/memory.max", "1000\n");
    put("a/cpu.max", "350000 100000\n");
    expect("0::/a/b\n", 1000, 3);
    put("a/b/cpu.max", "50000 100000\n");
    expect("0::/a/b\n", 1000, 1);
    put("memory/memory.limit_in_bytes", "77\n");
    put("cpu,cpuacct/c/cpu.cfs_quota_us", "200000\n");
    put("cpu,cpuacct/c/cpu.cfs_period_us", "100000\n");
    expect("5:memory:/out/of/sight\n4:cpu,cpuacct:/c\n3:pids:/a\nnonsense\n", 77, 2);
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(name);
}

int main(void) {
    char folder[] = "/tmp/colonnade-machine-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_ancestor_counts_in_either_version)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return failures;
}

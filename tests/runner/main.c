/* Runs the .test files that the command line names, and those in its folders. See README.md. */
#include "client/cli/flags.h"
#include "client/report.h"
#include "tests/runner/trial.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

typedef struct Options {
    bool no_simd, warms;
    int allowed_failures;
} Options;

static const Flag flags[] = {
    {"--no-simd", "", FLAG_SWITCH, offsetof(Options, no_simd), 1},
    {"--warm", "", FLAG_SWITCH, offsetof(Options, warms), 1},
    {"--allow", "N", FLAG_NUMBER, offsetof(Options, allowed_failures), 1, NULL, 0, INT32_MAX},
};

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_test(const FTSENT *entry) {
    const char *suffix = strrchr(entry->fts_name, '.');
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP) return false;
    return entry->fts_level == FTS_ROOTLEVEL || (suffix && !strcmp(suffix, ".test"));
}

static void run_tree(const char *root, bool warms, Tally *total) {
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL, compare_names);
    if (!walk) abort();
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (!is_test(entry)) continue;
        Tally tally = trial_run(entry->fts_path, warms);
        printf("%s %s: %d of %d\n", tally.failed ? "FAIL" : "ok  ", entry->fts_path, tally.passed,
               tally.passed + tally.failed);
        fflush(stdout);
        total->passed += tally.passed;
        total->failed += tally.failed;
    }
    fts_close(walk);
}

int main(int argc, char **argv) {
    Options options = {0};
    Words paths = {0};
    FlagTable table = {flags, sizeof flags / sizeof *flags, 1, "runner"};
    if (!flags_parse(&table, argc - 1, argv + 1, &options, &paths) || !paths.count) {
        fputs("usage: runner [--no-simd] [--warm] [--allow N] FILE_OR_FOLDER...\n", stderr);
        words_fini(&paths);
        return STATUS_WRONG_CALL;
    }
    if (options.no_simd) setenv("COLONNADE_SIMD", "off", 1);
    Tally total = {0};
    for (int i = 0; i < paths.count; i++) run_tree(paths.words[i], options.warms, &total);
    printf("%d of %d records passed\n", total.passed, total.passed + total.failed);
    words_fini(&paths);
    return total.passed && total.failed <= options.allowed_failures ? STATUS_SUCCESS : STATUS_FAILURE;
}

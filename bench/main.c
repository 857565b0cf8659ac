/* `colonnade-bench`: reads the command line, and runs the benchmarks that it names. */
#include "bench/bench.h"
#include "client/replay.h"
#include "client/report.h"
#include "game/wad/search.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Options {
    Bench bench;
    const char *horde_file, *chart;
    bool wants_json, wants_help;
} Options;

static const struct {
    const char *name;
    bool (*run)(Bench *bench);
    const char *help;
} benchmarks[] = {
    {"start", start_run, "from the start to the first frame, beside Chocolate Doom"},
    {"play", play_run, "title demos, fights and a horde, on one core and two, beside the C ports"},
    {"walk", walk_run, "the worst tic, and where the time goes, on maps without monsters"},
    {"horde", horde_run, "10,000 and 100,000 awake monsters in a hall, beside dsda-doom; and on a conveyor"},
    {"crowd", crowd_run, "the largest map filled with awake monsters, beside dsda-doom"},
    {"micro", micro_run, "1,000,000 rows moved, scanned, joined, grouped and sorted, beside C and DuckDB"},
    {"tpch", tpch_run, "the 22 shapes of TPC-H at scale 0.1, with keys and without, beside DuckDB"},
    {"server", server_run, "16 players on a server, then with a spectator who has heavy queries"},
    {"internet", internet_run, "a player behind a proxy that delays: frames, bytes and the delay of input"},
    {"gym", gym_run, "the steps a second of a bot on a server in lockstep"},
    {"frontier", frontier_run, "a move in Frontier on 1,000,000 tiles, beside one on 10,000"},
    {"growth", growth_run, "the time for four times the work, or four times the rows, in several shapes"},
    {"soak", soak_run, "memory over an hour of game time, with new levels, saves, rewinds and queries"},
};

enum { BENCHMARK_COUNT = sizeof benchmarks / sizeof *benchmarks };

#define AT(field) offsetof(Options, field)

static const Flag flags[] = {
    {.commands = 1, .help = "Flags"},
    {"--json", "", FLAG_SWITCH, AT(wants_json), 1, "prints JSON, and not a table"},
    {"--svg", "FOLDER", FLAG_TEXT, AT(bench.waterfalls), 1, "draws waterfalls of a tic and of a frame there"},
    {"--chart", "FILE", FLAG_TEXT, AT(chart), 1, "draws the ranges of the main ratios, as SVG"},
    {"--monsters", "N", FLAG_NUMBER, AT(bench.monsters), 1, "the size of the horde", 1, LARGEST_HORDE},
    {"--write-horde", "FILE", FLAG_TEXT, AT(horde_file), 1,
     "only writes the horde's map, to play with -file"},
    {"--threads", "N", FLAG_NUMBER, AT(bench.threads), 1,
     "frames drawn at once in a replay, and threads for the one system", 1, 64},
    {"--seconds", "N", FLAG_NUMBER, AT(bench.seconds), 1, "the length of each match on a server", 1, 86400},
    {"--no-peers", "", FLAG_SWITCH, AT(bench.skips_peers), 1, "times Colonnade alone"},
    {"--quick", "", FLAG_SWITCH, AT(bench.is_quick), 1, "tiny sizes, whose figures mean little"},
    {"-iwad", "FILE", FLAG_TEXT, AT(bench.iwad), 1, "one with Doom II's maps; by default freedoom2.wad"},
    {"--help", "", FLAG_SWITCH, AT(wants_help), 1, "shows this text"},
};

static const FlagTable flag_table = {flags, sizeof flags / sizeof *flags, 1, "colonnade-bench"};

static void print_help(void) {
    puts("Usage: colonnade-bench [BENCHMARK...] [FLAGS]\n\nBenchmarks (by default all):");
    for (int i = 0; i < BENCHMARK_COUNT; i++) printf("  %-22s%s\n", benchmarks[i].name, benchmarks[i].help);
    flags_print_help(&flag_table, stdout);
}

static bool choose(Words names, bool chosen[BENCHMARK_COUNT]) {
    for (int i = 0; i < BENCHMARK_COUNT; i++) chosen[i] = !names.count;
    for (int name = 0; name < names.count; name++) {
        int i = 0;
        while (i < BENCHMARK_COUNT && strcmp(names.words[name], benchmarks[i].name)) i++;
        if (i == BENCHMARK_COUNT)
            return report_error(stderr, "unknown benchmark \"%s\"\nhint: --help lists them.",
                                names.words[name]);
        chosen[i] = true;
    }
    return true;
}

/* One that fails does not cost the figures of the others. */
static bool run_chosen(Options *options, const bool chosen[BENCHMARK_COUNT]) {
    Bench *bench = &options->bench;
    if (options->horde_file)
        return horde_write(bench, bench->monsters ? bench->monsters : USUAL_HORDE, options->horde_file);
    if (bench->waterfalls && mkdir(bench->waterfalls, 0777) && errno != EEXIST)
        return report_error(stderr, "cannot make %s: %s", bench->waterfalls, strerror(errno));
    bool have_all_run = true;
    for (int i = 0; i < BENCHMARK_COUNT; i++) {
        malloc_trim(0); /* or the memory of one would count toward the next */
        if (chosen[i] && !benchmarks[i].run(bench)) have_all_run = false;
    }
    (options->wants_json ? bench_print_json : bench_print_table)(bench, stdout);
    if (options->chart && !headlines_draw(bench, options->chart)) have_all_run = false;
    free(bench->figures);
    return have_all_run;
}

int main(int argc, char **argv) {
    Options options = {.bench = {.iwad = "freedoom2.wad", .threads = replay_default_threads()}};
    Words names = {0};
    bool chosen[BENCHMARK_COUNT],
        is_understood =
            flags_parse(&flag_table, argc - 1, argv + 1, &options, &names) && choose(names, chosen);
    words_fini(&names);
    if (!is_understood) return STATUS_WRONG_CALL;
    if (options.wants_help) {
        print_help();
        return STATUS_SUCCESS;
    }
    Path found, iwad;
    search_file(options.bench.iwad, found.text);
    if (realpath(found.text, iwad.text)) options.bench.iwad = iwad.text;
    if (!folders_make_scratch(&options.bench.scratch)) {
        report_error(stderr, "cannot make a temporary folder: %s", strerror(errno));
        return STATUS_FAILURE;
    }
    bool has_run = run_chosen(&options, chosen);
    folders_remove(options.bench.scratch.text);
    return has_run && report_close(stdout, "standard output") ? STATUS_SUCCESS : STATUS_FAILURE;
}

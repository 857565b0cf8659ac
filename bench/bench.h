/* What every benchmark is given, and where it leaves its figures. A benchmark reports a failure on standard
 * error and returns false. */
#pragma once

#include "client/folders.h"

#include <stdio.h>

typedef struct Figure {
    char section[48], name[80];
    const char *unit;
    double value;
    const char *peer; /* NULL when there is none, or it is not installed */
    double peer_value;
    char headline[64]; /* the bar of the chart that its ratio is part of, or empty */
} Figure;

typedef struct Bench {
    const char *iwad;
    int monsters; /* of the horde; 0 for the usual sizes */
    int threads;
    int seconds;   /* of each match on a server; 0 for the usual */
    bool is_quick; /* only shows that everything works, on tiny sizes */
    bool skips_peers;
    const char *waterfalls; /* the folder for them, or NULL */
    Path scratch;           /* a folder that is removed at the end */

    char versions[256]; /* of the peers that have run */
    char section[48];
    Figure *figures;
    int figure_count;
} Bench;

/* Names the figures that follow, and shows that as progress. */
void bench_section(Bench *bench, const char *format, ...) __attribute__((format(printf, 2, 3)));
void bench_add(Bench *bench, const char *name, double value, const char *unit);
/* A `peer_value` that is not positive means that the peer is absent. `unit` and `peer` are not copied. */
void bench_compare(Bench *bench, const char *name, double value, const char *unit, const char *peer,
                   double peer_value);
/* Makes the last figure part of a range in the summary and the chart. */
void bench_headline(Bench *bench, const char *headline);
Path bench_scratch_path(const Bench *bench, const char *name);

void bench_print_table(const Bench *bench, FILE *out);
void bench_print_json(const Bench *bench, FILE *out);

void headlines_print(const Bench *bench, FILE *out);
bool headlines_draw(const Bench *bench, const char *path);

/* The benchmarks */
bool play_run(Bench *bench);
bool start_run(Bench *bench);
bool walk_run(Bench *bench);
bool horde_run(Bench *bench);
bool crowd_run(Bench *bench);
bool server_run(Bench *bench);
bool gym_run(Bench *bench);
bool internet_run(Bench *bench);
bool micro_run(Bench *bench);
bool tpch_run(Bench *bench);
bool frontier_run(Bench *bench);
bool growth_run(Bench *bench);
bool soak_run(Bench *bench);

/* The first part of `micro`. */
bool motion_measure(Bench *bench, int count);

enum { USUAL_HORDE = 10000, LARGEST_HORDE = 120000 };

/* Writes the horde's map as a PWAD with MAP01. */
bool horde_write(const Bench *bench, int monsters, const char *path);
/* Writes a map of the IWAD with monsters around its start. Returns how many, or -1. */
int fight_write(const Bench *bench, int number, const char *path);

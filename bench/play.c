/* Real play, timed from outside in `colonnade replay` and in a C port: the title demos, fights and a horde.
 */
#include "bench/draft.h"
#include "bench/scene.h"
#include "client/report.h"
#include "game/wad/archive.h"

#include <math.h>
#include <sched.h>

enum { TITLE_DEMOS = 4, TITLE_TICS = 1050, FIGHT_TICS = 700, LARGE_TICS = 210, QUICK_TICS = 10, RUNS = 2 };

static bool replay(const Bench *bench, const Scene *scene, const char *order, int tic_count, double *least) {
    Path program, demo;
    if (!process_find_built("colonnade", &program) || !scene_write_demo(bench, scene, tic_count, &demo))
        return false;
    const char *words[16] = {program.text, "replay", demo.text, "-iwad", bench->iwad, "--order", order};
    int count = 7;
    if (scene->pwad) words[count++] = "-file", words[count++] = scene->pwad;
    if (scene->size) {
        words[count++] = "--frames", words[count++] = "/dev/null";
        words[count++] = "--size", words[count++] = scene->size;
    }
    Usage usage;
    if (process_run(bench, words, &usage) != 0)
        return report_error(stderr, "colonnade could not play %s", scene->name);
    *least = fmin(*least, usage.seconds);
    return true;
}

/* Wall time, less that of a run of one tic. The program sizes its threads by the cores that it may use. */
static bool time_on_cores(const Bench *bench, const Scene *scene, const char *order, const cpu_set_t *all,
                          int cores, double *ms) {
    cpu_set_t some = *all;
    for (int cpu = 0; CPU_COUNT(&some) > cores; cpu++) CPU_CLR(cpu, &some);
    double loading = INFINITY, whole = INFINITY;
    bool has_played = sched_setaffinity(0, sizeof some, &some) == 0;
    for (int run = 0; has_played && run < (bench->is_quick ? 1 : RUNS); run++)
        has_played = (bench->is_quick || replay(bench, scene, order, 1, &loading)) &&
                     replay(bench, scene, order, scene->demo.tic_count, &whole);
    *ms = (whole - (bench->is_quick ? 0 : loading)) * 1e3 / (scene->demo.tic_count - 1);
    return sched_setaffinity(0, sizeof *all, all) == 0 && has_played;
}

/* Plays at most `tic_count` tics, and frees the scene's demo. */
static bool measure(Bench *bench, Scene scene, const char *order, int tic_count) {
    if (bench->is_quick) tic_count = QUICK_TICS;
    if (scene.demo.tic_count > tic_count) scene.demo.tic_count = tic_count;
    double theirs = peer_ms_a_tic(bench, &scene), ours;
    cpu_set_t all;
    bool has_played = sched_getaffinity(0, sizeof all, &all) == 0;
    for (int cores = 1; has_played && cores <= (bench->is_quick ? 1 : 2) && cores <= CPU_COUNT(&all);
         cores++) {
        if (!(has_played = time_on_cores(bench, &scene, order, &all, cores, &ours))) break;
        char name[80];
        const char *where = cores == 1 ? "one core" : "two cores";
        snprintf(name, sizeof name, "%s, %s", scene.name, where);
        bench_compare(bench, name, ours, "ms", peer_name(scene.peer), theirs);
        snprintf(name, sizeof name, "%s, %s", bench->section, where);
        bench_headline(bench, name);
    }
    demo_fini(&scene.demo);
    return has_played;
}

static bool play_title_demos(Bench *bench) {
    bench_section(bench, "title demos at 320x200");
    Archive archive = {0};
    GameError error;
    bool has_played = (archive_add(&archive, bench->iwad, &error) && archive_index(&archive, &error)) ||
                      report_lines(stderr, error.text);
    for (int i = 1; has_played && i <= (bench->is_quick ? 1 : TITLE_DEMOS); i++) {
        char name[16];
        snprintf(name, sizeof name, "DEMO%d", i);
        const Lump *lump = archive_find(&archive, SECTION_GLOBAL, name);
        Scene scene = {name, .peer = PEER_CHOCOLATE, .size = "320x200"};
        if (!lump) continue;
        has_played = demo_decode(&scene.demo, name, lump->bytes.data, lump->bytes.size, &error)
                         ? measure(bench, scene, "doom", TITLE_TICS)
                         : report_lines(stderr, error.text);
    }
    archive_fini(&archive);
    return has_played;
}

static bool play_fights(Bench *bench, const char *size, Peer peer, int tic_count) {
    static const int maps[] = {1, 5, 9, 15};
    bench_section(bench, "fights at %s", size);
    Path wad = bench_scratch_path(bench, "fight.wad");
    for (size_t i = 0; i < (bench->is_quick ? 1 : sizeof maps / sizeof *maps); i++) {
        int monsters = fight_write(bench, maps[i], wad.text);
        if (monsters < 0) return false;
        char name[48];
        snprintf(name, sizeof name, "%d monsters in MAP%02d", monsters, maps[i]);
        if (!measure(bench,
                     (Scene){name, wad.text, draft_waking_demo(maps[i], tic_count), peer, .size = size},
                     "waves", tic_count))
            return false;
    }
    return true;
}

static bool play_horde(Bench *bench) {
    if (bench->is_quick) return true; /* `horde` shows that it plays */
    int monsters = bench->monsters ? bench->monsters : USUAL_HORDE;
    bench_section(bench, "tics of %d monsters", monsters);
    Path wad = bench_scratch_path(bench, "horde.wad");
    return horde_write(bench, monsters, wad.text) &&
           measure(bench, (Scene){"horde", wad.text, draft_waking_demo(1, FIGHT_TICS), PEER_DSDA}, "waves",
                   FIGHT_TICS);
}

bool play_run(Bench *bench) {
    return play_title_demos(bench) && play_fights(bench, "320x200", PEER_CHOCOLATE, FIGHT_TICS) &&
           play_fights(bench, "1920x1080", PEER_DSDA, LARGE_TICS) && play_horde(bench);
}

/* The whole range of each headline's ratios, as lines of text and as a chart. */
#include "bench/bench.h"
#include "client/report.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { MOST_RANGES = 32, WIDTH = 860, LEFT = 400, PLOT = 330, TOP = 64, ROW = 24 };

typedef struct Range {
    const Figure *first;
    double least, most;
} Range;

static int find_ranges(const Bench *bench, Range ranges[MOST_RANGES]) {
    int count = 0;
    for (const Figure *figure = bench->figures; figure < bench->figures + bench->figure_count; figure++) {
        int i = 0;
        while (i < count && strcmp(ranges[i].first->headline, figure->headline)) i++;
        if (!*figure->headline || figure->value <= 0 || i == MOST_RANGES) continue;
        double ratio = figure->value / figure->peer_value;
        if (i == count) ranges[count++] = (Range){figure, ratio, ratio};
        ranges[i].least = fmin(ranges[i].least, ratio), ranges[i].most = fmax(ranges[i].most, ratio);
    }
    return count;
}

static void print_range(const Range *range, FILE *out) {
    fprintf(out, "%.2f", range->least);
    if (range->most > range->least) fprintf(out, " to %.2f", range->most);
}

void headlines_print(const Bench *bench, FILE *out) {
    Range ranges[MOST_RANGES];
    int count = find_ranges(bench, ranges);
    if (count) fprintf(out, "\nwhole ranges, beside %s\n", bench->versions);
    for (int i = 0; i < count; i++) {
        fprintf(out, "  %-48s ", ranges[i].first->headline);
        print_range(&ranges[i], out);
        fprintf(out, " x %s\n", ranges[i].first->peer);
    }
}

/* The axis is logarithmic, so that twice as fast and twice as slow are equally far from 1. */
bool headlines_draw(const Bench *bench, const char *path) {
    Range ranges[MOST_RANGES];
    int count = find_ranges(bench, ranges), low = -1, high = 1, bottom = TOP + count * ROW;
    if (!count) return report_error(stderr, "there is nothing to chart: no headline was timed beside a peer");
    for (int i = 0; i < count; i++) {
        low = (int)fmin(low, floor(log10(ranges[i].least)));
        high = (int)fmax(high, ceil(log10(ranges[i].most)));
    }
    FILE *out = fopen(path, "w");
    if (!out) return report_error(stderr, "cannot write %s: %s", path, strerror(errno));
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"13\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
            "<text x=\"12\" y=\"24\" font-size=\"16\" font-weight=\"bold\">Colonnade's time over its peer's: "
            "left of 1 is "
            "faster</text>\n<text x=\"12\" y=\"44\" fill=\"#555\">Each bar spans all scenes or queries. "
            "%s.</text>\n",
            WIDTH, bottom + 32, bench->versions);
    double decade = (double)PLOT / (high - low), one = LEFT - low * decade;
    for (int power = low; power <= high; power++)
        fprintf(out,
                "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/><text x=\"%.1f\" y=\"%d\" "
                "text-anchor=\"middle\">%g</text>\n",
                one + power * decade, TOP, bottom, power ? "#ddd" : "#333", one + power * decade, bottom + 18,
                pow(10, power));
    for (int i = 0; i < count; i++) {
        const Range *range = &ranges[i];
        int y = TOP + i * ROW + ROW / 2;
        fprintf(out,
                "<text x=\"12\" y=\"%d\">%s <tspan fill=\"#777\">/ %s</tspan></text>\n"
                "<path d=\"M%.1f %dH%.1f\" stroke=\"%s\" stroke-width=\"10\" "
                "stroke-linecap=\"round\"/>\n<text x=\"%d\" y=\"%d\">",
                y + 4, range->first->headline, range->first->peer, one + log10(range->least) * decade, y,
                one + log10(range->most) * decade,
                range->most <= 1   ? "#3b6ea5"
                : range->least > 1 ? "#b3402f"
                                   : "#888",
                LEFT + PLOT + 16, y + 4);
        print_range(range, out);
        fputs("</text>\n", out);
    }
    fputs("</svg>\n", out);
    return report_close(out, path);
}

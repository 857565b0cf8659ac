#include "bench/profile.h"

#include "client/report.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 900, LEFT = 250, SPAN = 560, TOP = 104, ROW = 20 };

void profile_add(Profile *profile, const char *name, double ms) {
    Part *part = profile->parts, *end = part + profile->count;
    while (part < end && strncmp(part->name, name, sizeof part->name - 1)) part++;
    if (part == profile->parts + MOST_PARTS) {
        part--;
    } else if (part == end) {
        *part = (Part){0};
        snprintf(part->name, sizeof part->name, "%s", name);
        profile->count++;
    }
    part->ms += ms;
}

void profile_keep(Profile *profile, int count) {
    if (profile->count <= count) return;
    char name[32];
    snprintf(name, sizeof name, "%d others", profile->count - count);
    double rest = 0;
    while (profile->count > count) {
        Part *least = profile->parts, *end = least + profile->count--;
        for (Part *part = least; part < end; part++)
            if (part->ms < least->ms) least = part;
        rest += least->ms;
        memmove(least, least + 1, (end - least - 1) * sizeof *least);
    }
    profile_add(profile, name, rest);
}

void profile_report(const Profile *profile, Bench *bench, const char *kind) {
    for (int i = 0; i < profile->count; i++) {
        char name[128];
        snprintf(name, sizeof name, "%s: %s", kind, profile->parts[i].name);
        bench_add(bench, name, profile->parts[i].ms, "ms");
    }
}

static void print_label(FILE *out, double x, int y, const char *attributes, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%d\" %s>", x, y + ROW - 7, attributes);
    for (; *text; text++) fprintf(out, strchr("<>&", *text) ? "&#%d;" : "%c", *text);
    fputs("</text>\n", out);
}

static void print_box(FILE *out, double x, int y, double width, const char *colour) {
    fprintf(out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", x, y + 1,
            fmax(width, 1), ROW - 3, colour);
}

static void print_bar(FILE *out, int y, const char *name, double start_ms, double ms, double span_ms,
                      const char *colour) {
    char time[32];
    snprintf(time, sizeof time, "%.3f ms", ms);
    print_label(out, LEFT - 8, y, "text-anchor=\"end\"", name);
    print_box(out, LEFT + SPAN * start_ms / span_ms, y, SPAN * ms / span_ms, colour);
    print_label(out, LEFT + SPAN * (start_ms + ms) / span_ms + 6, y, "fill=\"#555\"", time);
}

/* The whole stands beside the budget, and then its parts are spread over the full width. */
bool profile_write_waterfall(const Profile *profile, const char *title, const char *path) {
    FILE *out = fopen(path, "w");
    if (!out) return report_error(stderr, "cannot write %s: %s", path, strerror(errno));
    double total = 1e-9, start = 0;
    for (int i = 0; i < profile->count; i++) total += profile->parts[i].ms;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, TOP + (profile->count + 1) * ROW);
    print_label(out, 12, 10, "font-size=\"16\" font-weight=\"bold\"", title);
    print_bar(out, TOP - 3 * ROW, "budget at 35 Hz", 0, BUDGET_MS, fmax(total, BUDGET_MS), "#ccc");
    print_bar(out, TOP - 2 * ROW, "total", 0, total, fmax(total, BUDGET_MS), "#b3402f");
    for (int i = 0; i < profile->count; start += profile->parts[i++].ms)
        print_bar(out, TOP + i * ROW, profile->parts[i].name, start, profile->parts[i].ms, total, "#3b6ea5");
    fputs("</svg>\n", out);
    return report_close(out, path);
}

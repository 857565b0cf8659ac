#include "bench/bench.h"

#include "engine/colonnade.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void bench_section(Bench *bench, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(bench->section, sizeof bench->section, format, values);
    va_end(values);
    fprintf(stderr, "measuring %s\n", bench->section);
}

void bench_compare(Bench *bench, const char *name, double value, const char *unit, const char *peer,
                   double peer_value) {
    bench->figures = realloc(bench->figures, (bench->figure_count + 1) * sizeof *bench->figures);
    if (!bench->figures) abort();
    Figure *figure = &bench->figures[bench->figure_count++];
    *figure = (Figure){
        .unit = unit, .value = value, .peer = peer_value > 0 ? peer : NULL, .peer_value = peer_value};
    strcpy(figure->section, bench->section);
    snprintf(figure->name, sizeof figure->name, "%s", name);
}

void bench_add(Bench *bench, const char *name, double value, const char *unit) {
    bench_compare(bench, name, value, unit, NULL, 0);
}

void bench_headline(Bench *bench, const char *headline) {
    Figure *figure = &bench->figures[bench->figure_count - 1];
    if (figure->peer) snprintf(figure->headline, sizeof figure->headline, "%s", headline);
}

Path bench_scratch_path(const Bench *bench, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.3000s/%s", bench->scratch.text, name);
    return path;
}

static int decimals_for(double value) {
    return value == floor(value) || value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
}

void bench_print_table(const Bench *bench, FILE *out) {
    for (const Figure *figure = bench->figures; figure < bench->figures + bench->figure_count; figure++) {
        if (figure == bench->figures || strcmp(figure->section, figure[-1].section))
            fprintf(out, "\n%s\n", figure->section);
        fprintf(out, "  %-48s %9.*f %s", figure->name, decimals_for(figure->value), figure->value,
                figure->unit);
        if (figure->peer)
            fprintf(out, "   %.2f x %s (%.*f)", figure->value / figure->peer_value, figure->peer,
                    decimals_for(figure->peer_value), figure->peer_value);
        fputc('\n', out);
    }
    headlines_print(bench, out);
}

static void print_member(FILE *out, const char *name, const char *text) {
    fprintf(out, "\"%s\": \"", name);
    for (; *text; text++)
        fprintf(out, (unsigned char)*text < ' ' || strchr("\"\\", *text) ? "\\u%04x" : "%c", *text);
    fputs("\", ", out);
}

void bench_print_json(const Bench *bench, FILE *out) {
    fputc('{', out);
    print_member(out, "version", colonnade_version());
    print_member(out, "peers", bench->versions);
    fprintf(out, "\"threads\": %d, \"figures\": [", bench->threads);
    for (const Figure *figure = bench->figures; figure < bench->figures + bench->figure_count; figure++) {
        fputs(figure == bench->figures ? "\n  {" : ",\n  {", out);
        print_member(out, "section", figure->section);
        print_member(out, "name", figure->name);
        print_member(out, "unit", figure->unit);
        if (figure->peer) {
            print_member(out, "peer", figure->peer);
            fprintf(out, "\"peer_value\": %.6g, \"ratio\": %.4g, ", figure->peer_value,
                    figure->value / figure->peer_value);
        }
        if (isfinite(figure->value))
            fprintf(out, "\"value\": %.6g}", figure->value);
        else
            fputs("\"value\": null}", out);
    }
    fputs("\n]}\n", out);
}

#include "client/report.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

bool report_error(FILE *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("error: ", out);
    vfprintf(out, format, values);
    fputc('\n', out);
    va_end(values);
    return false;
}

bool report_lines(FILE *out, const char *lines) {
    size_t length = strlen(lines);
    fprintf(out, "%s%s", lines, length && lines[length - 1] == '\n' ? "" : "\n");
    return false;
}

bool report_session(const ColonnadeSession *session) {
    return report_lines(stderr, colonnade_error(session)->formatted);
}

void report_warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("warning: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

bool report_close(FILE *file, const char *name) {
    bool failed_earlier = ferror(file);
    if (fclose(file)) return report_error(stderr, "cannot write %s: %s", name, strerror(errno));
    return !failed_earlier || report_error(stderr, "cannot write all of %s", name);
}

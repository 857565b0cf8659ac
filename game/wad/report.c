#include "game/wad/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool game_fail(GameError *error, const char *format, ...) {
    size_t used = (size_t)snprintf(error->text, sizeof error->text, "error: ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text + used, sizeof error->text - used, format, arguments);
    va_end(arguments);
    return false;
}

bool game_fail_memory(GameError *error) { return game_fail(error, "out of memory"); }

bool game_fail_sql(GameError *error, const ColonnadeSession *session) {
    snprintf(error->text, sizeof error->text, "%s", colonnade_error(session)->formatted);
    size_t length = strlen(error->text);
    if (length > 0 && error->text[length - 1] == '\n') error->text[length - 1] = '\0';
    return false;
}

void import_warn(const Import *import, const char *format, ...) {
    if (!import->on_warning) return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    import->on_warning(import->user, message);
}

bool import_execute(const Import *import, const char *sql) {
    return colonnade_execute(import->session, sql) || game_fail_sql(import->error, import->session);
}

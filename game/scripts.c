#include "game/scripts.h"

#include <string.h>

const GameScripts *game_bundled(const char *name) {
    static const struct {
        const char *name;
        const GameScripts *scripts;
    } games[] = {{"frontier", &frontier_scripts}};
    for (size_t i = 0; i < sizeof games / sizeof *games; i++)
        if (!strcmp(name, games[i].name)) return games[i].scripts;
    return NULL;
}

bool game_install(ColonnadeSession *session, const GameScripts *scripts) {
    for (int i = 0; i < scripts->count; i++) {
        ColonnadeScript script = {.name = scripts->scripts[i].name, .sql = scripts->scripts[i].sql};
        if (!colonnade_execute(session, "SET origin = 'built_in'") || !colonnade_run_script(session, &script))
            return false;
    }
    return colonnade_execute(session, "SET origin = 'user'");
}

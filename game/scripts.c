#include "game/scripts.h"

bool game_install(ColonnadeSession *session, const GameScripts *scripts) {
    for (int i = 0; i < scripts->count; i++) {
        ColonnadeScript script = {.name = scripts->scripts[i].name, .sql = scripts->scripts[i].sql};
        if (!colonnade_execute(session, "SET origin = 'built_in'") || !colonnade_run_script(session, &script))
            return false;
    }
    return colonnade_execute(session, "SET origin = 'user'");
}

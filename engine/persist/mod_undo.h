/* How a mod is taken back. All of this runs within a statement that holds the writer. */
#pragma once

#include "engine/persist/save.h"

/* The definitions and rule tables before a script runs. */
typedef struct ModStart {
    Dump dump;
    LIST(BaselineTable) tables;
} ModStart;

/* Two encoded saves: what undoes the script, and the rows that it left in its own tables. */
typedef struct ModEffects {
    SaveBytes undo, seeds;
} ModEffects;

ModStart mod_start(const Session *session, const Attempt *attempt);
ModEffects mod_finish(const Session *session, const ModStart *start, const Attempt *attempt);
/* Returns what has happened to the rows of the mod's tables since its script ran, for mod_put_rows once it
 * has run again. Foreign keys must be suspended for both. */
Save mod_undo(Session *session, ModEffects effects, const Attempt *attempt);
void mod_put_rows(Session *session, const Save *save, const Attempt *attempt);

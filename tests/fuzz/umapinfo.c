/* Imports a UMAPINFO lump. Bad syntax is only a warning, so this never fails. */
#include "game/wad/umapinfo.h"

#include "game/scripts.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GameError error;
    Import import = {.session = fuzz_open(), .error = &error};
    for (int i = 0; i < doom_scripts.count; i++)
        if (strstr(doom_scripts.scripts[i].name, "wad/files"))
            fuzz_execute(import.session, doom_scripts.scripts[i].sql);
    char path[] = "added.wad";
    Archive archive = {&(WadFile){path}, &(Lump){name_from("UMAPINFO"), {data, size}}, 1, 1};
    fuzz_require(umapinfo_import(&archive, &import), error.text);
    fuzz_read_result(NULL, fuzz_execute(import.session, "SELECT * FROM wad.map_entries"));
    fuzz_close(import.session);
    return 0;
}

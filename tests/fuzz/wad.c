/* Imports a WAD or a zip, with its art and maps, into the raw tables. Anything else is taken for a DeHackEd
 * patch. */
#include "game/scripts.h"
#include "game/wad/art.h"
#include "game/wad/dehacked.h"
#include "game/wad/map.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void import_wad(Archive *archive, const char *path, const Import *import) {
    if (!archive_add(archive, path, import->error) || !archive_index(archive, import->error)) return;
    archive_hash(archive);
    fuzz_require(archive_import(archive, import), import->error->text);
    Art *art = art_decode(archive);
    art_import(art, import);
    art_free(art);
    dehacked_import(archive, (GamePaths){0}, import);
    map_import(archive, "E1M1", import);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GameError error;
    Import import = {.session = fuzz_open(), .error = &error};
    for (int i = 0; i < doom_scripts.count; i++)
        if (strstr(doom_scripts.scripts[i].name, "wad/"))
            fuzz_execute(import.session, doom_scripts.scripts[i].sql);
    Archive archive = {0};
    static const char empty_wad[12] = "IWAD";
    fuzz_require(archive_add(&archive, fuzz_file(empty_wad, sizeof empty_wad), &error), error.text);
    const char *path = fuzz_file(data, size);
    if ((size >= 4 && !memcmp(data + 1, "WAD", 3)) || is_zip((Bytes){data, size}))
        import_wad(&archive, path, &import);
    else if (archive_index(&archive, &error))
        dehacked_import(&archive, (GamePaths){&path, 1}, &import);
    archive_fini(&archive);
    fuzz_close(import.session);
    return 0;
}

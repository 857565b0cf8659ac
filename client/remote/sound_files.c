#include "client/remote/sound_files.h"

#include "client/audio/formats.h"
#include "client/report.h"

/* A longer file would hold up a player's frames for many seconds. */
enum { LARGEST_FILE = 8 << 20 };

static bool share(Host *host, const ColonnadeResult *lumps, int row, Chars *file) {
    size_t size;
    ColonnadeBytes name, contents;
    const uint8_t *bytes = game_lump(host->game, colonnade_text(lumps, row, 0), &size);
    bool is_effect = colonnade_integer(lumps, row, 1);
    if (!size || size > LARGEST_FILE) return true;
    bool is_rewritten = (is_effect ? sound_to_wave : mus_to_midi)(bytes, size, file);
    if (is_effect && !is_rewritten) return true;
    contents = is_rewritten ? (ColonnadeBytes){file->bytes, file->length} : (ColonnadeBytes){bytes, size};
    name.bytes = colonnade_bytes(lumps, row, 2, &name.length);
    ColonnadeColumn columns[] = {{"sound", COLONNADE_TEXT, &name}, {"bytes", COLONNADE_BYTEA, &contents}};
    return colonnade_append(host->session, "host.sound_files", columns, 2, 1);
}

bool sound_files_share(Host *host) {
    if (!host->game) return true;
    ColonnadeStatement *query =
        colonnade_prepare(host->session, "SELECT lump, is_effect, sound FROM host.sound_lumps");
    const ColonnadeResult *lumps = query ? colonnade_run(query) : NULL;
    Chars file = {0};
    bool ok = lumps && colonnade_set(host->session, "origin", "derived");
    for (int row = 0; ok && row < colonnade_row_count(lumps); row++) ok = share(host, lumps, row, &file);
    if (!ok) report_session(host->session);
    colonnade_set(host->session, "origin", NULL);
    if (query) colonnade_statement_free(query);
    chars_fini(&file);
    return ok;
}

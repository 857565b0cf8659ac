/* The server names the sounds. Doom's are played from the WADs here, and those of any other game are fetched.
 */
#include "client/remote/remote_player.h"
#include "client/report.h"
#include "game/wad/search.h"

#define FETCH_TIMEOUT 30.0

static const void *find_lump(void *archive, const char *name, size_t *size) {
    const Lump *lump = archive_find(archive, SECTION_GLOBAL, name);
    *size = lump ? lump->bytes.size : 0;
    return lump ? lump->bytes.data : NULL;
}

static const void *fetch_file(void *user, const char *name, size_t *size) {
    RemotePlayer *remote = user;
    PGresult *file = link_query(remote->link, "SELECT bytes FROM api.sound_files WHERE sound = $1::TEXT", 1,
                                &name, FETCH_TIMEOUT);
    PQfreemem(remote->sound_file);
    *size = 0;
    remote->sound_file = PQntuples(file) && PQnfields(file)
                             ? PQunescapeBytea((unsigned char *)PQgetvalue(file, 0, 0), size)
                             : NULL;
    PQclear(file);
    return remote->sound_file;
}

static bool read_wads(Archive *archive, const Arguments *arguments) {
    char path[PATH_MAX];
    GameError error;
    if (arguments->iwad) search_file(arguments->iwad, path);
    bool is_read = (arguments->iwad || search_iwad(path, &error)) && archive_add(archive, path, &error);
    for (int i = 0; i < arguments->pwads.count && is_read; i++) {
        search_file(arguments->pwads.words[i], path);
        is_read = archive_add(archive, path, &error);
    }
    if (is_read && archive_index(archive, &error)) return true;
    report_warning("playing without sound: %s", error.text + strlen("error: "));
    return false;
}

void remote_sounds_open(RemotePlayer *remote) {
    const Arguments *arguments = remote->arguments;
    if (arguments->no_sound) return;
    if (remote->takes_commands && !read_wads(&remote->archive, arguments)) return;
    SoundSource source = remote->takes_commands
                             ? (SoundSource){find_lump, &remote->archive, GAME_SOUND_PREFIX}
                             : (SoundSource){fetch_file, remote, ""};
    remote->audio = audio_open(source, !arguments->no_effects, !arguments->no_music);
    shared_lock(remote->shared);
    const int *options = remote->shared->settings.options;
    audio_set_volumes(remote->audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    shared_unlock(remote->shared);
}

void remote_sounds_close(RemotePlayer *remote) {
    audio_close(remote->audio);
    archive_fini(&remote->archive);
    PQfreemem(remote->sound_file);
}

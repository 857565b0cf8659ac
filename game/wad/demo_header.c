#include "game/wad/demo_header.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_VERSION = 104, /* the first with this header */
    DOOM_VERSION = 109,
    LONG_TICS_VERSION = 111,
    BOOM_VERSION = 202,
    MBF21_VERSION = 221,
    DOOM_HEADER_SIZE = 13,
    DOOM_PLAYERS = 9, /* the offset of a byte for each player */
    /* Later headers: the version, a signature, five bytes about the game, and the options. Only Boom has
     * a byte before those five, for its imitation of Doom. */
    SIGNATURE_SIZE = 6,
    BOOM_IMITATES = 1 + SIGNATURE_SIZE,
    LATER_VIEWER = 4, /* among the five */
    LATER_OPTIONS = 5,
    LATER_PLAYER_COUNT = 32,
    BOOM_SWITCHES = 6, /* among the options: respawn, fast and no monsters */
    MBF21_SWITCHES = 3,
    MBF21_QUIRK_COUNT = 20, /* the offset of a count, which that many bytes follow */
    FEWEST_QUIRKS = 23,
    MOST_QUIRKS = 25,
    SKILL_COUNT = 5,
    ABSENT = -1,
};

/* No port knows a version 'C', so all refuse a demo that starts with this. Lines follow, up to an empty one.
 */
#define MARK "Colonnade demo\n"
#define ORDER_LINE "order waves\n"
#define PISTOL_LINE "pistolstart\n"
#define SOLO_LINE "solo-net\n"
#define MOD_LINE "mod "

/* Columns of `ruleset`, and where each engine keeps them among its options. Numbers are big-endian. */
static const struct {
    const char *column;
    int boom, mbf21, size;
} option_places[] = {
    {"random_seed", 10, 6, 4},
    {"monsters_remember", 0, 0, 1},
    {"weapon_recoil", 2, 1, 1},
    {"player_bobbing", 5, 2, 1},
    {"variable_friction", 1, ABSENT, 1},
    {"allow_pushers", 3, ABSENT, 1},
    {"demo_insurance", 9, ABSENT, 1},
    {"monster_infighting", ABSENT, 10, 1},
    {"dogs", ABSENT, 11, 1},
    {"friend_distance", ABSENT, 12, 2},
    {"monster_backing", ABSENT, 14, 1},
    {"monster_avoid_hazards", ABSENT, 15, 1},
    {"monster_friction", ABSENT, 16, 1},
    {"help_friends", ABSENT, 17, 1},
    {"dog_jumping", ABSENT, 18, 1},
    {"monkeys", ABSENT, 19, 1},
    {"comp_telefrag", ABSENT, 21, 1},
    {"comp_dropoff", ABSENT, 22, 1},
    {"comp_vile", ABSENT, 23, 1},
    {"comp_pain", ABSENT, 24, 1},
    {"comp_skull", ABSENT, 25, 1},
    {"comp_blazing", ABSENT, 26, 1},
    {"comp_doorlight", ABSENT, 27, 1},
    {"comp_model", ABSENT, 28, 1},
    {"comp_god", ABSENT, 29, 1},
    {"comp_falloff", ABSENT, 30, 1},
    {"comp_floors", ABSENT, 31, 1},
    {"comp_skymap", ABSENT, 32, 1},
    {"comp_pursuit", ABSENT, 33, 1},
    {"comp_doorstuck", ABSENT, 34, 1},
    {"comp_staylift", ABSENT, 35, 1},
    {"comp_zombie", ABSENT, 36, 1},
    {"comp_stairs", ABSENT, 37, 1},
    {"comp_infcheat", ABSENT, 38, 1},
    {"comp_zerotags", ABSENT, 39, 1},
    {"comp_respawn", ABSENT, 40, 1},
    {"comp_soul", ABSENT, 41, 1},
    {"comp_ledgeblock", ABSENT, 42, 1},
    {"comp_friendlyspawn", ABSENT, 43, 1},
    {"comp_voodooscroller", ABSENT, 44, 1},
    {"comp_reservedlineflag", ABSENT, 45, 1},
};

enum { PLACE_COUNT = sizeof option_places / sizeof *option_places };

static int place_of(int option, const GameOptions *options) {
    return options->complevel == COMPLEVEL_BOOM ? option_places[option].boom : option_places[option].mbf21;
}

bool header_apply_options(const GameOptions *options, const Import *import) {
    char sql[4096], *end = stpcpy(sql, "UPDATE ruleset SET complevel = complevel");
    for (int i = 0; i < PLACE_COUNT; i++) {
        int at = place_of(i, options), size = option_places[i].size;
        if (at == ABSENT || at + size > options->option_count) continue;
        uint32_t value = 0;
        for (int byte = 0; byte < size; byte++) value = value << 8 | options->option_bytes[at + byte];
        bool is_switch = size == 1 && strcmp(option_places[i].column, "dogs") != 0;
        end += sprintf(end, ", %s = %u%s", option_places[i].column, value, is_switch ? " <> 0" : "");
    }
    return !options->option_count || import_execute(import, sql);
}

bool header_fetch_options(GameOptions *options, const Import *import) {
    char sql[4096], *end = stpcpy(sql, "SELECT complevel");
    for (int i = 0; i < PLACE_COUNT; i++) end += sprintf(end, ", %s", option_places[i].column);
    strcpy(end, " FROM ruleset");
    const ColonnadeResult *row = colonnade_execute(import->session, sql);
    if (!row) return game_fail_sql(import->error, import->session);
    if (!colonnade_row_count(row)) return game_fail(import->error, "the table \"ruleset\" is empty");
    options->complevel = (int)colonnade_integer(row, 0, 0);
    if (options->complevel < COMPLEVEL_BOOM) return true;
    memset(options->option_bytes, 0, sizeof options->option_bytes);
    options->option_count = GAME_OPTION_BYTES;
    for (int i = 0; i < PLACE_COUNT; i++) {
        int at = place_of(i, options), size = option_places[i].size;
        for (int byte = 0; byte < size && at != ABSENT; byte++)
            options->option_bytes[at + byte] =
                (uint8_t)(colonnade_integer(row, 0, i + 1) >> 8 * (size - 1 - byte));
    }
    return true;
}

/* Reading */

static void skip(Bytes *bytes, size_t size) { *bytes = (Bytes){bytes->data + size, bytes->size - size}; }

static bool fail_short(const char *name, GameError *error) {
    return game_fail(error, "\"%s\" is too short to be a demo", name);
}

static bool decode_mark(Demo *demo, const char *name, Bytes *bytes, GameError *error) {
    for (skip(bytes, strlen(MARK));;) {
        const uint8_t *end = memchr(bytes->data, '\n', bytes->size);
        if (!end) return fail_short(name, error);
        size_t length = end + 1 - bytes->data, used = strlen(demo->mods);
        if (bytes_start_with(*bytes, ORDER_LINE))
            demo->options.order = ORDER_WAVES;
        else if (bytes_start_with(*bytes, PISTOL_LINE))
            demo->options.pistol_start = true;
        else if (bytes_start_with(*bytes, SOLO_LINE))
            demo->options.solo_net = true;
        else if (bytes_start_with(*bytes, MOD_LINE) && used + length < sizeof demo->mods &&
                 !memchr(bytes->data, '\0', length))
            memcpy(demo->mods + used, bytes->data + strlen(MOD_LINE), length - strlen(MOD_LINE));
        else if (length > 1)
            return game_fail(error, "the demo \"%s\" is damaged, or needs a later Colonnade", name);
        skip(bytes, length);
        if (length > 1) continue;
        if (!demo->options.order) demo->options.order = ORDER_DOOM;
        return true;
    }
}

static void decode_game(GameOptions *options, const uint8_t *game, const uint8_t *switches, int viewer,
                        const uint8_t *players) {
    options->skill = game[0] + 1;
    options->episode = game[1];
    options->map = game[2];
    options->deathmatch = game[3] > 2 ? 1 : game[3];
    options->respawn = switches[0];
    options->fast = switches[1];
    options->no_monsters = switches[2];
    options->viewer = viewer;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        options->players |= (players[player] != 0) << player;
}

static bool decode_later(Demo *demo, const char *name, Bytes *bytes, GameError *error) {
    GameOptions *options = &demo->options;
    bool is_boom = bytes->data[0] == BOOM_VERSION, imitates = is_boom && bytes->data[BOOM_IMITATES];
    skip(bytes, 1 + SIGNATURE_SIZE + is_boom);
    if (bytes->size <= LATER_OPTIONS + MBF21_QUIRK_COUNT) return fail_short(name, error);
    const uint8_t *game = bytes->data, *stated = game + LATER_OPTIONS;
    int quirks = stated[MBF21_QUIRK_COUNT];
    if (!is_boom && (quirks < FEWEST_QUIRKS || quirks > MOST_QUIRKS))
        return game_fail(error, "the demo \"%s\" has %d options of compatibility, and MBF21 has %d", name,
                         quirks, MOST_QUIRKS);
    if (imitates)
        return game_fail(
            error, "the demo \"%s\" is of Boom's imitation of Doom (complevel 7), which is not supported",
            name);
    options->option_count = is_boom ? GAME_OPTION_BYTES : MBF21_QUIRK_COUNT + 1 + quirks;
    size_t size = LATER_OPTIONS + options->option_count + LATER_PLAYER_COUNT;
    if (bytes->size < size) return fail_short(name, error);
    memcpy(options->option_bytes, stated, options->option_count);
    options->complevel = is_boom ? COMPLEVEL_BOOM : COMPLEVEL_MBF21;
    demo->has_long_tics = !is_boom;
    decode_game(options, game, stated + (is_boom ? BOOM_SWITCHES : MBF21_SWITCHES), game[LATER_VIEWER],
                stated + options->option_count);
    skip(bytes, size);
    return true;
}

bool header_decode(Demo *demo, const char *name, Bytes *bytes, GameError *error) {
    if (bytes_start_with(*bytes, MARK) && !decode_mark(demo, name, bytes, error)) return false;
    if (bytes->size < DOOM_HEADER_SIZE) return fail_short(name, error);
    GameOptions *options = &demo->options;
    const uint8_t *header = bytes->data;
    int version = header[0];
    if (version == BOOM_VERSION || version == MBF21_VERSION) {
        if (!decode_later(demo, name, bytes, error)) return false;
    } else if ((version >= FIRST_VERSION && version <= DOOM_VERSION) || version == LONG_TICS_VERSION) {
        decode_game(options, header + 1, header + 5, header[8], header + DOOM_PLAYERS);
        options->is_vanilla = true;
        demo->has_long_tics = version == LONG_TICS_VERSION;
        skip(bytes, DOOM_HEADER_SIZE);
    } else if (bytes_start_with(*bytes, GAME_INPUT_LOG_MARK)) {
        return game_fail(error, "\"%s\" is not a demo of Doom\nhint: Name its game with --game.", name);
    } else {
        return game_fail(
            error, "\"%s\" is not a demo of Doom 1.4 to 1.9, Boom 2.02 or MBF21: its version byte is %d",
            name, version);
    }
    if (options->skill > SKILL_COUNT)
        return game_fail(error, "the demo \"%s\" is damaged: its skill is %d", name, options->skill);
    if (options->viewer >= GAME_MAX_PLAYERS || !(options->players >> options->viewer & 1))
        return game_fail(error, "the demo \"%s\" is damaged: it follows a player who takes no part", name);
    return true;
}

/* Writing */

static void encode_mark(const Demo *demo, FILE *stream) {
    fputs(MARK, stream);
    if (demo->options.order == ORDER_WAVES) fputs(ORDER_LINE, stream);
    if (demo->options.pistol_start) fputs(PISTOL_LINE, stream);
    if (demo->options.solo_net) fputs(SOLO_LINE, stream);
    for (const char *line = demo->mods, *end; (end = strchr(line, '\n')); line = end + 1)
        fprintf(stream, MOD_LINE "%.*s\n", (int)(end - line), line);
    putc('\n', stream);
}

void header_encode(const Demo *demo, FILE *stream) {
    const GameOptions *o = &demo->options;
    const uint8_t game[] = {o->skill - 1, o->episode, o->map, o->deathmatch},
                  switches[] = {o->respawn, o->fast, o->no_monsters};
    bool is_boom = o->complevel == COMPLEVEL_BOOM, is_later = o->complevel >= COMPLEVEL_BOOM;
    if (o->order == ORDER_WAVES || o->pistol_start || o->solo_net || *demo->mods) encode_mark(demo, stream);
    if (is_later) {
        uint8_t stated[GAME_OPTION_BYTES];
        memcpy(stated, o->option_bytes, sizeof stated);
        memcpy(stated + (is_boom ? BOOM_SWITCHES : MBF21_SWITCHES), switches, sizeof switches);
        if (!is_boom) stated[MBF21_QUIRK_COUNT] = MOST_QUIRKS;
        putc(is_boom ? BOOM_VERSION : MBF21_VERSION, stream);
        fwrite(is_boom ? "\035Boom\346" : "\035MBF\346\0", 1, SIGNATURE_SIZE, stream);
        if (is_boom) putc(false, stream);
        fwrite(game, 1, sizeof game, stream);
        putc(o->viewer, stream);
        fwrite(stated, 1, is_boom ? sizeof stated : MBF21_QUIRK_COUNT + 1 + MOST_QUIRKS, stream);
    } else {
        putc(demo->has_long_tics ? LONG_TICS_VERSION : DOOM_VERSION, stream);
        fwrite(game, 1, sizeof game, stream);
        fwrite(switches, 1, sizeof switches, stream);
        putc(o->viewer, stream);
    }
    for (int player = 0; player < (is_later ? LATER_PLAYER_COUNT : GAME_MAX_PLAYERS); player++)
        putc(o->players >> player & 1, stream);
}

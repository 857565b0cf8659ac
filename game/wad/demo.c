#include "game/wad/file.h"
#include "game/wad/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 13,
    HEADER_PLAYERS = 9, /* the offset of a byte for each player */
    COMMAND_SIZE = 4,
    END_MARK = 0x80,
    FIRST_VERSION = 104, /* the first with this header */
    VERSION = 109,
    SKILL_COUNT = 5,
    TIC_LIMIT = GAME_TIC_RATE * 60 * 60 * 100,
};

static bool takes_part(const Demo *demo, int player) { return demo->options.players >> player & 1; }

bool demo_append(Demo *demo, GameCommand commands[GAME_MAX_PLAYERS], GameError *error) {
    if (demo->tic_count == TIC_LIMIT) return game_fail(error, "a demo cannot last over 100 hours");
    if (demo->tic_count == demo->capacity) {
        int capacity = 2 * demo->capacity + 1024;
        void *tics = realloc(demo->tics, (size_t)capacity * sizeof *demo->tics);
        if (!tics) return game_fail_memory(error);
        demo->tics = tics;
        demo->capacity = capacity;
    }
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
        GameCommand *command = &commands[player];
        command->turn = (int16_t)((command->turn + 128) & ~255);
        if ((uint8_t)command->forward == END_MARK) command->forward++;
        demo->tics[demo->tic_count][player] = takes_part(demo, player) ? *command : (GameCommand){0};
    }
    demo->tic_count++;
    return true;
}

static bool decode_header(GameOptions *options, const char *name, Bytes bytes, GameError *error) {
    if (bytes.size < HEADER_SIZE) return game_fail(error, "\"%s\" is too short to be a demo", name);
    const uint8_t *header = bytes.data;
    if (header[0] < FIRST_VERSION || header[0] > VERSION)
        return game_fail(error, "\"%s\" is not a demo of Doom 1.4 to 1.9: its version byte is %d", name,
                         header[0]);
    *options = (GameOptions){
        .skill = header[1] + 1,
        .episode = header[2],
        .map = header[3],
        .deathmatch = header[4] > 2 ? 1 : header[4],
        .respawn = header[5],
        .fast = header[6],
        .no_monsters = header[7],
        .viewer = header[8],
    };
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        options->players |= (header[HEADER_PLAYERS + player] != 0) << player;
    if (options->skill > SKILL_COUNT)
        return game_fail(error, "the demo \"%s\" is damaged: its skill is %d", name, options->skill);
    if (options->viewer >= GAME_MAX_PLAYERS || !(options->players >> options->viewer & 1))
        return game_fail(error, "the demo \"%s\" is damaged: it follows a player who takes no part", name);
    return true;
}

bool demo_decode(Demo *demo, const char *name, const void *data, size_t size, GameError *error) {
    Bytes bytes = {data, size};
    *demo = (Demo){0};
    if (!decode_header(&demo->options, name, bytes, error)) return false;
    for (size_t at = HEADER_SIZE;;) {
        GameCommand commands[GAME_MAX_PLAYERS] = {0};
        for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
            if (!takes_part(demo, player)) continue;
            if (at < size && bytes.data[at] == END_MARK) return true;
            if (!bytes_hold(bytes, at, COMMAND_SIZE)) {
                demo_fini(demo);
                return game_fail(error, "the demo \"%s\" is cut short: it has no end mark", name);
            }
            const uint8_t *command = bytes.data + at;
            commands[player] =
                (GameCommand){(int8_t)command[0], (int8_t)command[1], (int16_t)(command[2] << 8), command[3]};
            at += COMMAND_SIZE;
        }
        if (!demo_append(demo, commands, error)) {
            demo_fini(demo);
            return false;
        }
    }
}

bool demo_read(Demo *demo, const char *path, GameError *error) {
    *demo = (Demo){0};
    size_t size;
    uint8_t *data = file_read(path, &size, error);
    bool ok = data && demo_decode(demo, path, data, size, error);
    free(data);
    return ok;
}

static bool encode(const Demo *demo, FILE *stream) {
    const GameOptions *options = &demo->options;
    const int header[HEADER_PLAYERS] = {VERSION,       options->skill - 1,   options->episode,
                                        options->map,  options->deathmatch,  options->respawn,
                                        options->fast, options->no_monsters, options->viewer};
    for (int i = 0; i < HEADER_PLAYERS; i++) putc(header[i], stream);
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) putc(takes_part(demo, player), stream);
    for (int tic = 0; tic < demo->tic_count; tic++) {
        for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
            GameCommand command = demo->tics[tic][player];
            uint8_t bytes[] = {(uint8_t)command.forward, (uint8_t)command.side, (uint8_t)(command.turn >> 8),
                               command.buttons};
            if (takes_part(demo, player)) fwrite(bytes, 1, sizeof bytes, stream);
        }
    }
    putc(END_MARK, stream);
    return !ferror(stream);
}

bool demo_write(const Demo *demo, const char *path, GameError *error) {
    FILE *stream = fopen(path, "wb");
    bool ok = stream && encode(demo, stream);
    if (stream && fclose(stream) != 0) ok = false;
    return ok || game_fail(error, "cannot write \"%s\": %s", path, strerror(errno));
}

void demo_fini(Demo *demo) {
    free(demo->tics);
    *demo = (Demo){0};
}

bool game_play_demo_tic(Game *game, const Demo *demo, int tic, GameError *error) {
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        if (takes_part(demo, player) && !game_command(game, player, demo->tics[tic][player], error))
            return false;
    return game_tic(game, error);
}

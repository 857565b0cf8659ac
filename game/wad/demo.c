#include "game/wad/demo_header.h"
#include "game/wad/recording.h"
#include "game/wad/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LONGEST_COMMAND = 5,
    END_MARK = 0x80,
    TIC_LIMIT = GAME_TIC_RATE * 60 * 60 * 100,
};

static bool takes_part(const Demo *demo, int player) { return demo->options.players >> player & 1; }

static int command_size(const Demo *demo) { return LONGEST_COMMAND - !demo->has_long_tics; }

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
        if (!demo->has_long_tics) command->turn = (int16_t)((command->turn + 128) & ~255);
        if ((uint8_t)command->forward == END_MARK) command->forward++;
        demo->tics[demo->tic_count][player] = takes_part(demo, player) ? *command : (GameCommand){0};
    }
    demo->tic_count++;
    return true;
}

bool demo_decode(Demo *demo, const char *name, const void *data, size_t size, GameError *error) {
    Bytes bytes = {data, size};
    *demo = (Demo){0};
    if (!header_decode(demo, name, &bytes, error)) return false;
    for (size_t at = 0;;) {
        GameCommand commands[GAME_MAX_PLAYERS] = {0};
        for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
            if (!takes_part(demo, player)) continue;
            if (at < bytes.size && bytes.data[at] == END_MARK) {
                /* No header has room for this flag, so ports write their command line behind the mark. */
                demo->options.solo_net |= memmem(bytes.data + at, bytes.size - at, "-solo-net", 9) != NULL;
                return true;
            }
            if (!bytes_hold(bytes, at, command_size(demo))) {
                demo_fini(demo);
                return game_fail(error, "the demo \"%s\" is cut short: it has no end mark", name);
            }
            const uint8_t *command = bytes.data + at;
            int turn = demo->has_long_tics ? command[2] | command[3] << 8 : command[2] << 8;
            at += command_size(demo);
            commands[player] =
                (GameCommand){(int8_t)command[0], (int8_t)command[1], (int16_t)turn, bytes.data[at - 1]};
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

/* Returns the number of bytes. */
static size_t encode_tic(const Demo *demo, int tic, uint8_t *bytes) {
    size_t size = 0;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
        if (!takes_part(demo, player)) continue;
        GameCommand command = demo->tics[tic][player];
        bytes[size++] = (uint8_t)command.forward;
        bytes[size++] = (uint8_t)command.side;
        if (demo->has_long_tics) bytes[size++] = (uint8_t)command.turn;
        bytes[size++] = (uint8_t)(command.turn >> 8);
        bytes[size++] = command.buttons;
    }
    return size;
}

static bool encode(const Demo *demo, FILE *stream) {
    header_encode(demo, stream);
    for (int tic = 0; tic < demo->tic_count; tic++) {
        uint8_t bytes[GAME_MAX_PLAYERS * LONGEST_COMMAND];
        fwrite(bytes, 1, encode_tic(demo, tic, bytes), stream);
    }
    putc(END_MARK, stream);
    return !ferror(stream);
}

static bool fail_to_write(const char *path, GameError *error) {
    return game_fail(error, "cannot write \"%s\": %s", path, strerror(errno));
}

bool demo_write(const Demo *demo, const char *path, GameError *error) {
    FILE *stream = fopen(path, "wb");
    bool ok = stream && encode(demo, stream);
    if (stream && fclose(stream) != 0) ok = false;
    return ok || fail_to_write(path, error);
}

bool recording_begin(Recording *recording, const Demo *demo, GameError *error) {
    recording->tic_count = demo->tic_count;
    if (!encode(demo, recording->file) || fflush(recording->file) != 0)
        return fail_to_write(recording->path, error);
    recording->header_size = ftello(recording->file) - 1;
    return true;
}

static off_t tic_offset(const Recording *recording, const Demo *demo, int tic) {
    return recording->header_size +
           (off_t)tic * command_size(demo) * __builtin_popcount(demo->options.players);
}

static bool write_at(int file, const uint8_t *bytes, size_t size, off_t offset) {
    errno = ENOSPC; /* the cause of a write that stops short */
    return pwrite(file, bytes, size, offset) == (ssize_t)size;
}

/* A reader stops at the first end mark. So a tic is written behind the old mark, with a new one, and only
 * then does its first byte take the old mark's place. */
bool recording_follow(Recording *recording, const Demo *demo, GameError *error) {
    int file = fileno(recording->file);
    for (; recording->tic_count < demo->tic_count; recording->tic_count++) {
        uint8_t bytes[GAME_MAX_PLAYERS * LONGEST_COMMAND + 1];
        size_t size = encode_tic(demo, recording->tic_count, bytes);
        bytes[size] = END_MARK;
        off_t mark = tic_offset(recording, demo, recording->tic_count);
        if (!write_at(file, bytes + 1, size, mark + 1) || !write_at(file, bytes, 1, mark))
            return fail_to_write(recording->path, error);
    }
    if (recording->tic_count == demo->tic_count) return true;
    off_t mark = tic_offset(recording, demo, demo->tic_count);
    if (!write_at(file, (uint8_t[]){END_MARK}, 1, mark)) return fail_to_write(recording->path, error);
    recording->tic_count = demo->tic_count;
    return ftruncate(file, mark + 1) == 0 || fail_to_write(recording->path, error);
}

void demo_fini(Demo *demo) {
    free(demo->tics);
    *demo = (Demo){0};
}

bool game_play_demo_tic(Game *game, const Demo *demo, int tic, GameError *error) {
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
        GameCommand command = demo->tics[tic][player];
        command.is_from_demo = true;
        if (takes_part(demo, player) && !game_command(game, player, command, error)) return false;
    }
    return game_tic(game, error);
}

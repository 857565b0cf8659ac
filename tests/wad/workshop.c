#include "tests/wad/workshop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NO_SIDE = 0xFFFF, LEAF = 0x8000, LONGEST_POST = 127, LAST_PLAIN_TOP = 254 };

static void append(Blob *blob, const void *bytes, size_t size) {
    assert_true(size <= BLOB_LIMIT - blob->size);
    memcpy(blob->data + blob->size, bytes, size);
    blob->size += size;
}

static void append_number(Blob *blob, size_t number) {
    append(blob, (uint8_t[]){(uint8_t)number, (uint8_t)(number >> 8), (uint8_t)(number >> 16), 0}, 4);
}

static void append_name(Blob *blob, const char *name) {
    char padded[8] = "";
    memcpy(padded, name, strnlen(name, sizeof padded));
    append(blob, padded, sizeof padded);
}

void put_bytes(Workshop *shop, const void *bytes, size_t size) { append(&shop->body, bytes, size); }

void put_run(Workshop *shop, int byte, size_t count) {
    while (count-- > 0) put_bytes(shop, &(uint8_t){(uint8_t)byte}, 1);
}

void put_words(Workshop *shop, const int *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_bytes(shop, (uint8_t[]){(uint8_t)words[i], (uint8_t)(words[i] >> 8)}, 2);
}

void put_name(Workshop *shop, const char *name) { append_name(&shop->body, name); }

void end_lump(Workshop *shop, const char *name) {
    append_number(&shop->directory, 12 + shop->lump_start);
    append_number(&shop->directory, shop->body.size - shop->lump_start);
    append_name(&shop->directory, name);
    shop->lump_start = shop->body.size;
}

void add_flat(Workshop *shop, const char *name, int colour) {
    put_run(shop, colour, (size_t)64 * 64);
    end_lump(shop, name);
}

/* All columns share one list of posts. Past row 254, a post's top is counted from the one before. */
void add_picture(Workshop *shop, const char *name, int width, int height, int colour, int band) {
    PUT_WORDS(shop, width, height, 0, 0);
    for (int x = 0; x < width; x++) PUT_WORDS(shop, 8 + 4 * width, 0);
    for (int top = 0; top < height; top += LONGEST_POST) {
        int length = height - top < LONGEST_POST ? height - top : LONGEST_POST;
        put_run(shop, top > LAST_PLAIN_TOP ? LONGEST_POST : top, 1);
        put_run(shop, length, 2);
        for (int y = top; y < top + length; y++) put_run(shop, colour + y / band, 1);
        put_run(shop, 0, 1);
    }
    put_run(shop, 255, 1);
    end_lump(shop, name);
}

void add_textures(Workshop *shop, const TestTexture *textures, int count) {
    PUT_WORDS(shop, count, 0);
    for (int i = 0; i < count; i++) put_name(shop, textures[i].patch);
    end_lump(shop, "PNAMES");
    PUT_WORDS(shop, count, 0);
    for (int i = 0; i < count; i++) PUT_WORDS(shop, 4 + 4 * count + 32 * i, 0);
    for (int i = 0; i < count; i++) {
        put_name(shop, textures[i].name);
        PUT_WORDS(shop, 0, 0, textures[i].width, textures[i].height, 0, 0, 1, 0, 0, i, 0, 0);
    }
    end_lump(shop, "TEXTURE1");
}

void add_room(Workshop *shop, Room room) {
    end_lump(shop, room.map);
    PUT_WORDS(shop, 128, 128, 0, 1, 7);
    end_lump(shop, "THINGS");
    for (int i = 0; i < 4; i++) PUT_WORDS(shop, i, (i + 1) % 4, 1, 0, 0, 0, NO_SIDE);
    end_lump(shop, "LINEDEFS");
    PUT_WORDS(shop, 0, 0);
    put_name(shop, "-");
    put_name(shop, "-");
    put_name(shop, room.wall);
    PUT_WORDS(shop, 0);
    end_lump(shop, "SIDEDEFS");
    PUT_WORDS(shop, 0, 0, 0, 256, 256, 256, 256, 0);
    end_lump(shop, "VERTEXES");
    for (int i = 0; i < 4; i++) PUT_WORDS(shop, i, (i + 1) % 4, 0x4000 * (1 - i), i, 0, 0);
    end_lump(shop, "SEGS");
    PUT_WORDS(shop, 2, 0, 2, 2);
    end_lump(shop, "SSECTORS");
    PUT_WORDS(shop, 0, 0, 256, 256, 256, 0, 0, 256, 256, 0, 0, 256, LEAF | 1, LEAF);
    end_lump(shop, "NODES");
    PUT_WORDS(shop, 0, room.height);
    put_name(shop, room.floor);
    put_name(shop, "CEILING");
    PUT_WORDS(shop, 255, 0, 0);
    end_lump(shop, "SECTORS");
}

void save_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void save_wad(Workshop *shop, const char *path, const char *kind) {
    Blob *whole = calloc(1, sizeof *whole);
    assert_non_null(whole);
    append(whole, kind, 4);
    append_number(whole, shop->directory.size / 16);
    append_number(whole, 12 + shop->body.size);
    append(whole, shop->body.data, shop->body.size);
    append(whole, shop->directory.data, shop->directory.size);
    save_file(path, whole->data, whole->size);
    free(whole);
    shop->body.size = shop->directory.size = shop->lump_start = 0;
}

void save_pwad(Workshop *shop) { save_wad(shop, shop->pwad, "PWAD"); }

static void save_iwad(Workshop *shop) {
    for (int colour = 0; colour < 256; colour++)
        put_bytes(shop, (uint8_t[]){(uint8_t)(colour & 0xFC), 0, 0}, 3);
    end_lump(shop, "PLAYPAL");
    for (int tone = 0; tone < 34 * 256; tone++) put_run(shop, tone, 1);
    end_lump(shop, "COLORMAP");
    add_picture(shop, "PLAIN", 64, 128, WALL_COLOUR, 1000);
    add_textures(shop, (TestTexture[]){{"NONE", "PLAIN", 64, 128}, {"WALL", "PLAIN", 64, 128}}, 2);
    end_lump(shop, "F_START");
    add_flat(shop, "FLOOR", FLOOR_COLOUR);
    add_flat(shop, "CEILING", CEILING_COLOUR);
    end_lump(shop, "F_END");
    save_wad(shop, shop->iwad, "IWAD");
}

int workshop_set_up(void **state) {
    Workshop *shop = *state = calloc(1, sizeof *shop);
    if (!shop) return -1;
    snprintf(shop->folder, sizeof shop->folder, "/tmp/colonnade-wad-XXXXXX");
    if (!mkdtemp(shop->folder)) return -1;
    snprintf(shop->iwad, sizeof shop->iwad, "%s/base.wad", shop->folder);
    snprintf(shop->pwad, sizeof shop->pwad, "%s/added.wad", shop->folder);
    save_iwad(shop);
    return 0;
}

static void close_game(Workshop *shop) {
    game_close(shop->game);
    if (shop->session) colonnade_session_close(shop->session);
    if (shop->database) colonnade_close(shop->database);
}

int workshop_tear_down(void **state) {
    Workshop *shop = *state;
    close_game(shop);
    unlink(shop->iwad);
    unlink(shop->pwad);
    int status = rmdir(shop->folder);
    free(shop);
    return status;
}

static void note_warning(void *user, const char *message) {
    Workshop *shop = user;
    size_t used = strlen(shop->warnings);
    snprintf(shop->warnings + used, sizeof shop->warnings - used, "%s\n", message);
}

static void note_notice(void *user, const ColonnadeError *notice) { note_warning(user, notice->message); }

bool open_files(Workshop *shop, const char *iwad, const char *pwad) {
    close_game(shop);
    shop->database = colonnade_open(NULL);
    shop->session = colonnade_session_open(shop->database);
    colonnade_on_notice(shop->session, note_notice, shop);
    GameSetup setup = {
        .iwad = iwad, .pwads = {&pwad, pwad != NULL}, .on_warning = note_warning, .user = shop};
    shop->game = game_open(shop->session, &setup, &shop->error);
    return shop->game;
}

bool open_game(Workshop *shop) { return open_files(shop, shop->iwad, shop->pwad); }

bool start_map(Workshop *shop, int map) {
    return game_start(shop->game, &(GameOptions){.skill = 3, .episode = 1, .map = map, .players = 1},
                      &shop->error) &&
           game_tic(shop->game, &shop->error);
}

int64_t query_integer(Workshop *shop, const char *sql) {
    const ColonnadeResult *rows = colonnade_execute(shop->session, sql);
    if (!rows) fail_msg("%s", colonnade_error(shop->session)->formatted);
    assert_int_equal(colonnade_row_count(rows), 1);
    return colonnade_integer(rows, 0, 0);
}

int colour_at(Workshop *shop, int x, int y) {
    char sql[80];
    snprintf(sql, sizeof sql, "SELECT rgb >> 16 FROM frame WHERE x = %d AND y = %d", x, y);
    return (int)query_integer(shop, sql);
}

void assert_mentions(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" is not in: %s", part, text);
}

/* Builds small WADs in a temporary folder, and opens games on them. */
#pragma once

#include "game/wad/game.h"
#include "tests/unit.h"

enum { BLOB_LIMIT = 1 << 18, WALL_COLOUR = 40, FLOOR_COLOUR = 80, CEILING_COLOUR = 120 };

typedef struct Blob {
    uint8_t data[BLOB_LIMIT];
    size_t size;
} Blob;

/* Bytes are put in `body`, and end_lump names those since the last lump. */
typedef struct Workshop {
    char folder[64], iwad[96], pwad[96], warnings[4096];
    Blob body, directory;
    size_t lump_start;
    Colonnade *database;
    ColonnadeSession *session;
    Game *game;
    GameError error;
} Workshop;

/* For cmocka. The workshop starts with an IWAD of plain colours, in which colour c is the red c & 0xFC, with
 * no maps. */
int workshop_set_up(void **state);
int workshop_tear_down(void **state);
#define WORKSHOP_TEST(test) cmocka_unit_test_setup_teardown(test, workshop_set_up, workshop_tear_down)

void put_bytes(Workshop *shop, const void *bytes, size_t size);
void put_run(Workshop *shop, int byte, size_t count);
void put_words(Workshop *shop, const int *words, size_t count);
#define PUT_WORDS(shop, ...) put_words(shop, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))
void put_name(Workshop *shop, const char *name);
void end_lump(Workshop *shop, const char *name);

void add_flat(Workshop *shop, const char *name, int colour);
/* Row y has the colour `colour` + y / `band`. */
void add_picture(Workshop *shop, const char *name, int width, int height, int colour, int band);

typedef struct TestTexture {
    const char *name, *patch;
    int width, height;
} TestTexture;

void add_textures(Workshop *shop, const TestTexture *textures, int count);

/* A fully lit room 256 units square, split by one node. The player stands 128 from the east wall and faces
 * it. */
typedef struct Room {
    const char *map, *wall, *floor;
    int height;
} Room;

void add_room(Workshop *shop, Room room);

/* Writes the lumps so far as the PWAD, and starts afresh. */
void save_pwad(Workshop *shop);
void save_file(const char *path, const void *bytes, size_t size);

/* These return false with `shop->error`. */
bool open_files(Workshop *shop, const char *iwad, const char *pwad);
bool open_game(Workshop *shop);
bool start_map(Workshop *shop, int map);

int64_t query_integer(Workshop *shop, const char *sql);
/* The colour that the frame shows, to a multiple of 4. */
int colour_at(Workshop *shop, int x, int y);
void assert_mentions(const char *text, const char *part);

/* Rows of (x, y, rgb) as an array of pixels. A zeroed Picture is empty; its holder calls picture_fini. */
#pragma once

#include "engine/colonnade.h"

#include <stdio.h>

enum { FRAME_WIDTH = 320, FRAME_HEIGHT = 200, PICTURE_LONGEST_SIDE = 8192 };

#define FRAME_QUERY "SELECT x, y, rgb FROM frame"

typedef struct Picture {
    int width, height;
    uint8_t *bytes; /* red, green and blue, row by row */
} Picture;

/* The pixels are left undefined. False when memory fails. */
bool picture_resize(Picture *picture, int width, int height);
void picture_fini(Picture *picture);
static inline size_t picture_size(const Picture *picture) {
    return (size_t)picture->width * picture->height * 3;
}

void picture_clear(Picture *picture);
/* False when memory fails. */
bool picture_copy(Picture *picture, const Picture *source);

/* A part of a picture, which must lie inside it. */
typedef struct Area {
    int left, top, width, height;
} Area;

void picture_blacken(Picture *picture, Area area);

/* These take pixels in any order. One that lies outside or holds a NULL is dropped. */

/* Stretches the first three columns of `rows`, a page of `width` by `height`, over the area. */
void picture_stretch(Picture *picture, const ColonnadeResult *rows, int width, int height, Area area);
/* Lays the rows of a query over the area, as they are made and on all cores. Returns how many there were, or
 * -1 if it fails. */
int64_t picture_overlay(Picture *picture, ColonnadeStatement *query, Area area);
/* The same, but unless there is a row for each pixel, the rest are black. `has_gaps` is kept with the query,
 * and starts false. False if it fails. */
bool picture_draw(Picture *picture, ColonnadeStatement *query, Area area, bool *has_gaps);
/* Makes the picture just large enough for `rows`, and fills it. These two report failures on `errors`. */
bool picture_from_rows(Picture *picture, const ColonnadeResult *rows, FILE *errors);
bool picture_write_png(const Picture *picture, const char *path, FILE *errors);

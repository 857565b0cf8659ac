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
/* Stretches or shrinks `source` to the size that `picture` has. */
void picture_sample(Picture *picture, const Picture *source);

/* A part of a picture, which shows `width` by `height` pixels, each `times` as large. It must lie
 * inside the picture. */
typedef struct Placement {
    int left, top, width, height, times;
} Placement;

/* Takes the first three columns of `rows`, in any order of rows. A row that lies outside or holds a NULL is
 * dropped. */
void picture_place(Picture *picture, const ColonnadeResult *rows, Placement placement);
/* The same for the rows of a query, as they are made and on all cores. `times` must be 1. Unless there is a
 * row for each pixel, the rest are black. False if it fails. */
bool picture_draw(Picture *picture, ColonnadeStatement *query, Placement placement);
/* The same for three arrays, over the whole picture. */
void picture_put_arrays(Picture *picture, const int32_t *x, const int32_t *y, const int32_t *rgb, int count);
/* Makes the picture just large enough for `rows`, and fills it. These two report failures on `errors`. */
bool picture_from_rows(Picture *picture, const ColonnadeResult *rows, FILE *errors);
bool picture_write_png(const Picture *picture, const char *path, FILE *errors);

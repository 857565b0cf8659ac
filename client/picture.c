#include "client/picture.h"

#include "client/report.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { X, Y, RGB, PICTURE_COLUMNS };

bool picture_resize(Picture *picture, int width, int height) {
    if (picture->width == width && picture->height == height) return true;
    uint8_t *bytes = realloc(picture->bytes, (size_t)width * height * 3);
    if (!bytes) return false;
    *picture = (Picture){width, height, bytes};
    return true;
}

void picture_fini(Picture *picture) {
    free(picture->bytes);
    *picture = (Picture){0};
}

static inline void put(Picture picture, uint64_t x, uint64_t y, uint32_t rgb) {
    if (x >= (uint64_t)picture.width || y >= (uint64_t)picture.height) return;
    uint8_t *pixel = picture.bytes + (y * picture.width + x) * 3;
    pixel[0] = (uint8_t)(rgb >> 16);
    pixel[1] = (uint8_t)(rgb >> 8);
    pixel[2] = (uint8_t)rgb;
}

static bool has_null(const ColonnadeResult *rows, int row) {
    return colonnade_is_null(rows, row, X) || colonnade_is_null(rows, row, Y) ||
           colonnade_is_null(rows, row, RGB);
}

static bool is_plain_integer(const ColonnadeResult *rows, int column) {
    if (colonnade_column_type(rows, column) != COLONNADE_INTEGER) return false;
    const int32_t *nulls = colonnade_column_nulls(rows, column);
    return !nulls || !memchr(nulls, 1, colonnade_row_count(rows) * sizeof *nulls);
}

static void fill_from_arrays(Picture picture, const int32_t *x, const int32_t *y, const int32_t *rgb,
                             int count) {
    for (int i = 0; i < count; i++) put(picture, (uint32_t)x[i], (uint32_t)y[i], rgb[i]);
}

void picture_fill(Picture *picture, const ColonnadeResult *rows) {
    int count = colonnade_row_count(rows);
    memset(picture->bytes, 0, picture_size(picture));
    if (count && is_plain_integer(rows, X) && is_plain_integer(rows, Y) && is_plain_integer(rows, RGB)) {
        fill_from_arrays(*picture, colonnade_column_values(rows, X), colonnade_column_values(rows, Y),
                         colonnade_column_values(rows, RGB), count);
        return;
    }
    for (int row = 0; row < count; row++)
        if (!has_null(rows, row))
            put(*picture, colonnade_integer(rows, row, X), colonnade_integer(rows, row, Y),
                (uint32_t)colonnade_integer(rows, row, RGB));
}

static bool is_integer(ColonnadeType type) {
    return type == COLONNADE_SMALLINT || type == COLONNADE_INTEGER || type == COLONNADE_BIGINT;
}

bool picture_from_rows(Picture *picture, const ColonnadeResult *rows, FILE *errors) {
    bool fits = colonnade_column_count(rows) == PICTURE_COLUMNS;
    for (int column = 0; fits && column < PICTURE_COLUMNS; column++)
        fits = is_integer(colonnade_column_type(rows, column));
    if (!fits) return report_error(errors, "a picture needs three integer columns: x, y and rgb");
    int size[2] = {0, 0};
    for (int row = 0; row < colonnade_row_count(rows); row++) {
        for (int axis = X; axis <= Y && !has_null(rows, row); axis++) {
            int64_t at = colonnade_integer(rows, row, axis);
            if (at < 0 || at >= PICTURE_LONGEST_SIDE)
                return report_error(errors, "%c is %lld, but in a picture it runs from 0 to %d", "xy"[axis],
                                    (long long)at, PICTURE_LONGEST_SIDE - 1);
            if (at >= size[axis]) size[axis] = (int)at + 1;
        }
    }
    if (!size[X]) return report_error(errors, "the query gave no pixels");
    if (!picture_resize(picture, size[X], size[Y])) return report_error(errors, "out of memory");
    picture_fill(picture, rows);
    return true;
}

bool picture_write_png(const Picture *picture, const char *path, FILE *errors) {
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = picture->width,
        .height = picture->height,
        .format = PNG_FORMAT_RGB,
    };
    FILE *file = fopen(path, "wb");
    bool written = file && png_image_write_to_stdio(&image, file, 0, picture->bytes, 0, NULL);
    if (file && fclose(file)) written = false;
    return written || report_error(errors, "cannot write %s: %s", path, strerror(errno));
}

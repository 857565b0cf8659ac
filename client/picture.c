#include "client/picture.h"

#include "client/folders.h"
#include "client/report.h"
#include "storage/base/files.h"

#include <assert.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { X, Y, RGB, PICTURE_COLUMNS };
enum { HUGE_PAGE = 2 << 20 };

/* Each pixel of a column of a large picture would lie in a page of its own, were the pages small. */
static void *allocate(size_t size) {
    if (size < HUGE_PAGE) return malloc(size);
    size += -size % HUGE_PAGE;
    void *bytes = aligned_alloc(HUGE_PAGE, size);
    if (bytes) madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

bool picture_resize(Picture *picture, int width, int height) {
    assert(width > 0 && height > 0);
    if (picture->width == width && picture->height == height) return true;
    uint8_t *bytes = allocate((size_t)width * height * 3);
    if (!bytes) return false;
    free(picture->bytes);
    *picture = (Picture){width, height, bytes};
    return true;
}

void picture_fini(Picture *picture) {
    free(picture->bytes);
    *picture = (Picture){0};
}

void picture_clear(Picture *picture) { memset(picture->bytes, 0, picture_size(picture)); }

void picture_sample(Picture *picture, const Picture *source) {
    assert(picture->bytes && source->bytes && picture != source);
    if (picture->width == source->width && picture->height == source->height) {
        memcpy(picture->bytes, source->bytes, picture_size(picture));
        return;
    }
    uint8_t *out = picture->bytes;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row =
            source->bytes + (size_t)(y * source->height / picture->height) * source->width * 3;
        for (int x = 0; x < picture->width; x++)
            out = mempcpy(out, row + x * source->width / picture->width * 3, 3);
    }
}

/* A placement, ready for writing. */
typedef struct Target {
    uint8_t *corner;
    size_t pitch, width, height, times;
} Target;

/* The coordinates are unsigned, so that one comparison also drops a negative one. */
static inline void put(Target target, uint64_t x, uint64_t y, uint32_t rgb) {
    if (x >= target.width || y >= target.height) return;
    for (size_t down = 0; down < target.times; down++) {
        uint8_t *pixel = target.corner + (y * target.times + down) * target.pitch + x * target.times * 3;
        for (size_t across = 0; across < target.times; across++, pixel += 3) {
            pixel[0] = (uint8_t)(rgb >> 16);
            pixel[1] = (uint8_t)(rgb >> 8);
            pixel[2] = (uint8_t)rgb;
        }
    }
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

static void place_arrays(Target target, const int32_t *x, const int32_t *y, const int32_t *rgb, int count) {
    for (int i = 0; i < count; i++) put(target, (uint32_t)x[i], (uint32_t)y[i], rgb[i]);
}

static Target target_of(Picture *picture, Placement placement) {
    assert(placement.left >= 0 && placement.top >= 0 && placement.times >= 1);
    assert(placement.left + placement.width * placement.times <= picture->width);
    assert(placement.top + placement.height * placement.times <= picture->height);
    size_t pitch = (size_t)picture->width * 3;
    return (Target){picture->bytes + placement.top * pitch + placement.left * 3, pitch, placement.width,
                    placement.height, placement.times};
}

void picture_place(Picture *picture, const ColonnadeResult *rows, Placement placement) {
    Target target = target_of(picture, placement);
    int count = colonnade_row_count(rows);
    if (count && is_plain_integer(rows, X) && is_plain_integer(rows, Y) && is_plain_integer(rows, RGB)) {
        place_arrays(target, colonnade_column_values(rows, X), colonnade_column_values(rows, Y),
                     colonnade_column_values(rows, RGB), count);
        return;
    }
    for (int row = 0; row < count; row++)
        if (!has_null(rows, row))
            put(target, colonnade_integer(rows, row, X), colonnade_integer(rows, row, Y),
                (uint32_t)colonnade_integer(rows, row, RGB));
}

void picture_put_arrays(Picture *picture, const int32_t *x, const int32_t *y, const int32_t *rgb, int count) {
    place_arrays((Target){picture->bytes, (size_t)picture->width * 3, picture->width, picture->height, 1}, x,
                 y, rgb, count);
}

bool picture_draw(Picture *picture, ColonnadeStatement *query, Placement placement) {
    assert(placement.times == 1);
    Target target = target_of(picture, placement);
    ColonnadeArray array = {target.corner, placement.width, placement.height, 3, target.pitch};
    int64_t count = colonnade_scatter(query, &array);
    if (count < 0 || count == (int64_t)placement.width * placement.height) return count >= 0;
    /* Clearing costs a tenth of a large frame, so it is left to the rare query that has gaps. */
    for (size_t y = 0; y < target.height; y++) memset(target.corner + y * target.pitch, 0, target.width * 3);
    return colonnade_scatter(query, &array) >= 0;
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
    picture_clear(picture);
    picture_place(picture, rows, (Placement){0, 0, picture->width, picture->height, 1});
    return true;
}

static bool fill_with_png(FILE *file, const void *contents) {
    const Picture *picture = contents;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = picture->width,
        .height = picture->height,
        .format = PNG_FORMAT_RGB,
    };
    return png_image_write_to_stdio(&image, file, 0, picture->bytes, 0, NULL);
}

static bool holds_other_data(const char *path) {
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size) return false;
    png_byte signature[8] = {0};
    return file_read_start(path, signature, sizeof signature) < sizeof signature ||
           png_sig_cmp(signature, 0, sizeof signature);
}

bool picture_write_png(const Picture *picture, const char *path, FILE *errors) {
    if (holds_other_data(path)) return report_error(errors, "%s is not a PNG, so it is not replaced", path);
    return folders_replace(path, fill_with_png, picture) ||
           report_error(errors, "cannot write %s: %s", path, strerror(errno));
}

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

bool picture_copy(Picture *picture, const Picture *source) {
    if (!picture_resize(picture, source->width, source->height)) return false;
    memcpy(picture->bytes, source->bytes, picture_size(picture));
    return true;
}

static ColonnadeArray array_of(Picture *picture, Area area) {
    assert(area.left >= 0 && area.left + area.width <= picture->width);
    assert(area.top >= 0 && area.top + area.height <= picture->height);
    size_t pitch = (size_t)picture->width * 3;
    return (ColonnadeArray){picture->bytes + area.top * pitch + (size_t)area.left * 3, area.width,
                            area.height, 3, pitch};
}

static inline uint8_t *cell_at(ColonnadeArray array, size_t x, size_t y) {
    return (uint8_t *)array.cells + y * array.pitch + x * 3;
}

static inline void put(uint8_t *pixel, uint32_t rgb) {
    pixel[0] = (uint8_t)(rgb >> 16);
    pixel[1] = (uint8_t)(rgb >> 8);
    pixel[2] = (uint8_t)rgb;
}

void picture_blacken(Picture *picture, Area area) {
    ColonnadeArray array = array_of(picture, area);
    for (int y = 0; y < area.height; y++) memset(cell_at(array, 0, y), 0, (size_t)area.width * 3);
}

static bool has_null(const ColonnadeResult *rows, int row) {
    return colonnade_is_null(rows, row, X) || colonnade_is_null(rows, row, Y) ||
           colonnade_is_null(rows, row, RGB);
}

/* Coordinates are unsigned here and below, so that one comparison also drops a negative one. */
void picture_stretch(Picture *picture, const ColonnadeResult *rows, int width, int height, Area area) {
    ColonnadeArray array = array_of(picture, area);
    for (int row = 0; row < colonnade_row_count(rows); row++) {
        uint64_t x = colonnade_integer(rows, row, X), y = colonnade_integer(rows, row, Y);
        if (has_null(rows, row) || x >= (uint64_t)width || y >= (uint64_t)height) continue;
        uint32_t rgb = (uint32_t)colonnade_integer(rows, row, RGB);
        size_t left = x * area.width / width, right = (x + 1) * area.width / width;
        for (size_t down = y * area.height / height, end = (y + 1) * area.height / height; down < end; down++)
            for (size_t across = left; across < right; across++) put(cell_at(array, across, down), rgb);
    }
}

int64_t picture_overlay(Picture *picture, ColonnadeStatement *query, Area area) {
    ColonnadeArray array = array_of(picture, area);
    return colonnade_scatter(query, &array);
}

/* Clearing costs a tenth of a large frame, so it waits until the query is found to need it. */
bool picture_draw(Picture *picture, ColonnadeStatement *query, Area area, bool *has_gaps) {
    if (!*has_gaps) {
        int64_t count = picture_overlay(picture, query, area);
        if (count < 0 || count == (int64_t)area.width * area.height) return count >= 0;
    }
    *has_gaps = true;
    picture_blacken(picture, area);
    return picture_overlay(picture, query, area) >= 0;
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
    picture_stretch(picture, rows, size[X], size[Y], (Area){0, 0, size[X], size[Y]});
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

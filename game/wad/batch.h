/* Rows on their way into one table. */
#pragma once

#include "game/wad/names.h"
#include "game/wad/report.h"

enum { BATCH_MAX_FIELDS = 10, BATCH_NULL = INT32_MIN };

typedef enum FieldKind {
    FIELD_INTEGER,
    FIELD_OPTIONAL, /* an integer, or BATCH_NULL */
    FIELD_BOOLEAN,
    FIELD_NAME,
    FIELD_TEXT, /* not copied, like bytes: it must last until the batch is finished */
    FIELD_BYTES,
} FieldKind;

typedef struct Field {
    const char *name;
    FieldKind kind;
} Field;

typedef union Cell {
    int32_t integer;
    Name name;
    ColonnadeBytes bytes;
} Cell;

/* Set the first two members and zero the others. A column named "id" is the row's number, and has no cell. */
typedef struct Batch {
    const char *table;
    Field fields[BATCH_MAX_FIELDS];
    void *columns[BATCH_MAX_FIELDS];
    int count, capacity;
    bool has_id;
    bool has_failed; /* for want of memory, which batch_finish reports */
} Batch;

void batch_add(Batch *batch, const Cell *cells);
/* Appends the rows to the table, and frees them in any case. */
bool batch_finish(Batch *batch, const Import *import);
void batch_discard(Batch *batch);

Cell text_cell(const char *text);

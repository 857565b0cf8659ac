#include "game/wad/batch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static int field_count(const Batch *batch) {
    int count = 0;
    while (count < BATCH_MAX_FIELDS && batch->fields[count].name) count++;
    return count;
}

static size_t field_width(FieldKind kind) {
    if (kind == FIELD_NAME) return sizeof(Name);
    return kind == FIELD_TEXT || kind == FIELD_BYTES ? sizeof(ColonnadeBytes) : sizeof(int32_t);
}

static bool grow(Batch *batch) {
    if (batch->capacity > INT32_MAX / 4) return false;
    int capacity = 2 * batch->capacity + 64;
    for (int i = 0; i < field_count(batch); i++) {
        void *column = realloc(batch->columns[i], (size_t)capacity * field_width(batch->fields[i].kind));
        if (!column) return false;
        batch->columns[i] = column;
    }
    batch->capacity = capacity;
    return true;
}

void batch_add(Batch *batch, const Cell *cells) {
    if (batch->has_failed || (batch->count == batch->capacity && !grow(batch))) {
        batch->has_failed = true;
        return;
    }
    int row = batch->count++;
    assert(row < batch->capacity);
    if (row == 0) batch->has_id = strcmp(batch->fields[0].name, "id") == 0;
    if (batch->has_id) ((int32_t *)batch->columns[0])[row] = row;
    for (int i = batch->has_id; i < BATCH_MAX_FIELDS && batch->fields[i].name; i++, cells++) {
        switch (batch->fields[i].kind) {
        case FIELD_NAME: ((Name *)batch->columns[i])[row] = cells->name; break;
        case FIELD_TEXT:
        case FIELD_BYTES: ((ColonnadeBytes *)batch->columns[i])[row] = cells->bytes; break;
        default: ((int32_t *)batch->columns[i])[row] = cells->integer;
        }
    }
}

static ColonnadeBytes *texts_of(const Name *names, int count) {
    ColonnadeBytes *texts = malloc((size_t)count * sizeof *texts);
    for (int i = 0; texts && i < count; i++) texts[i] = text_cell(names[i].text).bytes;
    return texts;
}

static bool *nulls_of(const int32_t *values, int count) {
    bool *nulls = malloc((size_t)count);
    for (int i = 0; nulls && i < count; i++) nulls[i] = values[i] == BATCH_NULL;
    return nulls;
}

static bool append(const Batch *batch, const Import *import) {
    static const ColonnadeType types[] = {
        [FIELD_INTEGER] = COLONNADE_INTEGER, [FIELD_OPTIONAL] = COLONNADE_INTEGER,
        [FIELD_BOOLEAN] = COLONNADE_BOOLEAN, [FIELD_NAME] = COLONNADE_TEXT,
        [FIELD_TEXT] = COLONNADE_TEXT,       [FIELD_BYTES] = COLONNADE_BYTEA,
    };
    ColonnadeColumn columns[BATCH_MAX_FIELDS] = {0};
    void *made[BATCH_MAX_FIELDS] = {0};
    int count = field_count(batch);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        FieldKind kind = batch->fields[i].kind;
        columns[i] = (ColonnadeColumn){batch->fields[i].name, types[kind], batch->columns[i]};
        if (kind == FIELD_NAME) columns[i].values = made[i] = texts_of(batch->columns[i], batch->count);
        if (kind == FIELD_OPTIONAL) columns[i].nulls = made[i] = nulls_of(batch->columns[i], batch->count);
        if ((kind == FIELD_NAME || kind == FIELD_OPTIONAL) && !made[i]) ok = game_fail_memory(import->error);
    }
    if (ok && !colonnade_append(import->session, batch->table, columns, count, batch->count))
        ok = game_fail_sql(import->error, import->session);
    for (int i = 0; i < count; i++) free(made[i]);
    return ok;
}

bool batch_finish(Batch *batch, const Import *import) {
    bool ok =
        batch->has_failed ? game_fail_memory(import->error) : batch->count == 0 || append(batch, import);
    batch_discard(batch);
    return ok;
}

void batch_discard(Batch *batch) {
    for (int i = 0; i < BATCH_MAX_FIELDS; i++) {
        free(batch->columns[i]);
        batch->columns[i] = NULL;
    }
    batch->count = batch->capacity = 0;
}

Cell text_cell(const char *text) { return (Cell){.bytes = {text, strlen(text)}}; }

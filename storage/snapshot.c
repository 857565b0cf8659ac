/* Publishing. A snapshot is a list of table copies, and a table copy a list of array copies; each is shared
 * for as long as what it copies does not change. Only the writer counts their users and recycles them. */
#include "storage/snapshot.h"

#include "storage/internal.h"

#include <string.h>

enum { SPARE_COPIES = 2 };

typedef struct TableCopy {
    TableData data;
    struct TableCopy *next;
    TableStore *table;
    Epoch since;
    int users;
    int array_count; /* 0 while it is not in use */
    ArrayCopy **arrays;
} TableCopy;

typedef struct Published {
    Snapshot snapshot;
    struct Published *next;
    atomic_int holders;
    void *tag;
    uint64_t commit_count;
    TableStore *adopted; /* instead of any copies */
    int table_count;
    TableCopy *copies[];
} Published;

/* Table copies */

static TableCopy *copy_new(TableStore *table) {
    size_t columns = (size_t)table->table.column_count, indexes = (size_t)table->table.index_count;
    size_t size = sizeof(TableCopy) +
                  columns * (sizeof(Vector) + sizeof(uint64_t) + 2 * sizeof(ArrayCopy *)) +
                  indexes * (sizeof(IndexData *) + sizeof(IndexData) + 2 * sizeof(ArrayCopy *));
    TableCopy *copy = memory_zeroed(table->store->memory, size);
    if (!copy) return NULL;
    copy->data.rows.columns = (Vector *)(copy + 1);
    copy->data.column_versions = (uint64_t *)(copy->data.rows.columns + columns);
    copy->data.indexes = (IndexData **)(copy->data.column_versions + columns);
    IndexData *index_data = (IndexData *)(copy->data.indexes + indexes);
    for (size_t i = 0; i < indexes; i++) copy->data.indexes[i] = &index_data[i];
    copy->arrays = (ArrayCopy **)(index_data + indexes);
    copy->table = table;
    copy->next = table->copies;
    return table->copies = copy;
}

static void copy_release(TableCopy *copy) {
    if (--copy->users) return;
    while (copy->array_count) copy->arrays[--copy->array_count]->users--;
}

/* Points `data` at a copy of the array, or at nothing if the array is absent. */
static bool share(TableCopy *copy, Array *array, size_t used, void *data) {
    Store *store = copy->table->store;
    char *shared = NULL;
    if (array->width) {
        ArrayCopy *array_copy = array_share(array, store->memory, used, store->epoch);
        if (!array_copy) return false;
        if (array->copies->next) array_drop_copies(array, store->memory, SPARE_COPIES);
        copy->arrays[copy->array_count++] = array_copy;
        shared = array_copy->data;
    }
    memcpy(data, &shared, sizeof shared);
    return true;
}

static bool copy_fill(TableCopy *copy) {
    TableStore *table = copy->table;
    TableData *data = &copy->data;
    size_t count = (size_t)(data->rows.count = table->data.rows.count);
    data->version = table->data.version;
    data->sequence = table->data.sequence;
    for (int i = 0; i < table->table.column_count; i++) {
        data->column_versions[i] = table->data.column_versions[i];
        if (!share(copy, &table->arrays[2 * i], count, &data->rows.columns[i].values) ||
            !share(copy, &table->arrays[2 * i + 1], count, &data->rows.columns[i].nulls))
            return false;
    }
    for (int i = 0; i < table->table.index_count; i++) {
        IndexStore *index = &table->indexes[i];
        *data->indexes[i] = index->data;
        if (!share(copy, &index->slots, (size_t)index->data.size + 1, &data->indexes[i]->rows) ||
            !share(copy, &index->pool, (size_t)index->pool_end, &data->indexes[i]->pool))
            return false;
    }
    copy->since = table->store->epoch;
    return true;
}

/* A copy of the table as it is, with one more user. NULL when memory fails. */
static TableCopy *table_share(TableStore *table) {
    TableCopy *unused = NULL;
    for (TableCopy *copy = table->copies; copy; copy = copy->next) {
        if (!copy->users) {
            unused = copy;
        } else if (copy->since > table->epoch) {
            copy->users++;
            return copy;
        }
    }
    TableCopy *copy = unused ? unused : copy_new(table);
    if (!copy) return NULL;
    copy->users = 1;
    if (copy_fill(copy)) return copy;
    copy_release(copy);
    return NULL;
}

void snapshots_drop_copies(TableStore *table) {
    Memory *memory = table->store->memory;
    for (TableCopy **link = &table->copies; *link;) {
        TableCopy *copy = *link;
        if (copy->users) {
            link = &copy->next;
            continue;
        }
        *link = copy->next;
        memory_free(memory, copy);
    }
    for (int i = 0; i < 2 * table->table.column_count; i++) array_drop_copies(&table->arrays[i], memory, 0);
    for (int i = 0; i < table->table.index_count; i++) {
        array_drop_copies(&table->indexes[i].slots, memory, 0);
        array_drop_copies(&table->indexes[i].pool, memory, 0);
    }
}

/* Snapshots */

static void published_retire(Store *store, Published *published) {
    for (int id = 0; id < published->table_count; id++)
        if (published->copies[id]) copy_release(published->copies[id]);
    if (published->adopted) table_free(published->adopted);
    memory_free(store->memory, store->spare_published);
    store->spare_published = published;
}

/* Empty, and in the store's list, which retires it unless it is held or made current. */
static Published *published_new(Store *store) {
    size_t count = (size_t)store->table_limit;
    size_t size = sizeof(Published) + count * (sizeof(TableCopy *) + sizeof(TableData *));
    Published *published = store->spare_published;
    if (memory_size(published) >= size)
        store->spare_published = NULL;
    else if (!(published = memory_alloc(store->memory, size)))
        return NULL;
    memset(published, 0, size);
    published->snapshot =
        (Snapshot){(const TableData **)(published->copies + count), store->snapshot.constant_version};
    published->commit_count = store->commit_count;
    published->table_count = store->table_limit;
    published->next = store->published;
    return store->published = published;
}

const Snapshot *snapshots_adopt(Store *store, TableStore *table) {
    Published *published = published_new(store);
    if (!published) {
        table_free(table);
        return NULL;
    }
    published->adopted = table;
    published->snapshot.tables[table->table.id] = &table->data;
    published->snapshot.constant_version = ++store->version;
    atomic_store(&published->holders, 1);
    return &published->snapshot;
}

uint64_t snapshots_retire(Store *store) {
    uint64_t oldest = UINT64_MAX;
    for (Published **link = &store->published; *link;) {
        Published *published = *link;
        if (published == store->current || atomic_load(&published->holders)) {
            oldest = published->commit_count;
            link = &published->next;
        } else {
            *link = published->next;
            published_retire(store, published);
        }
    }
    return oldest;
}

void snapshots_mark_texts(const Store *store) {
    for (const Published *published = store->published; published; published = published->next) {
        if (published->adopted) table_mark_texts(published->adopted, &published->adopted->data.rows);
        for (int id = 0; id < published->table_count; id++)
            if (published->copies[id])
                table_mark_texts(published->copies[id]->table, &published->copies[id]->data.rows);
    }
}

static void make_current(Store *store, Published *published) {
    pthread_mutex_lock(&store->mutex);
    store->current = published;
    pthread_mutex_unlock(&store->mutex);
    store_release(store);
}

bool store_publish(Store *store, void *tag) {
    snapshots_retire(store);
    Published *published = published_new(store);
    if (!published) return false;
    for (int id = 0; id < store->table_limit; id++) {
        if (!store->tables[id]) continue;
        published->copies[id] = table_share(store->tables[id]);
        if (!published->copies[id]) return false;
        published->snapshot.tables[id] = &published->copies[id]->data;
    }
    published->tag = tag;
    make_current(store, published);
    return true;
}

void store_unpublish(Store *store) {
    make_current(store, NULL);
    memory_free(store->memory, store->spare_published);
    store->spare_published = NULL;
    for (int id = 0; id < store->table_limit; id++)
        if (store->tables[id]) snapshots_drop_copies(store->tables[id]);
}

const Snapshot *snapshot_acquire(Store *store) {
    pthread_mutex_lock(&store->mutex);
    Published *published = store->current;
    if (published) atomic_fetch_add(&published->holders, 1);
    pthread_mutex_unlock(&store->mutex);
    return published ? &published->snapshot : NULL;
}

void snapshot_release(const Snapshot *snapshot) {
    if (snapshot) atomic_fetch_sub(&((Published *)snapshot)->holders, 1);
}

void *snapshot_tag(const Snapshot *snapshot) { return ((const Published *)snapshot)->tag; }

/* Publishing. A snapshot is a list of table copies, and a table copy a list of array copies. Each serves all
 * snapshots until what it copies changes, so what has not changed costs nothing. Only the writer recycles
 * them. */
#include "storage/snapshot.h"

#include "storage/check.h"
#include "storage/internal.h"

#include <string.h>

typedef struct TableCopy {
    TableData data;
    struct TableCopy *next;
    const TableStore *table;
    Tenure tenure;
} TableCopy;

typedef struct Published {
    Snapshot snapshot;
    Reader reader;
    atomic_int holders;
    void *tag;
    uint64_t commit_count;
    TableStore *adopted; /* instead of any copies */
    int table_count;
    const TableData *tables[];
} Published;

static Published *published_of(const Reader *reader) {
    return (Published *)((char *)reader - offsetof(Published, reader));
}

/* Table copies */

static TableCopy *copy_new(const TableStore *table) {
    size_t columns = (size_t)table->table.column_count, indexes = (size_t)table->table.index_count;
    size_t size = sizeof(TableCopy) + columns * (sizeof(Vector) + sizeof(uint64_t)) +
                  indexes * (sizeof(IndexData *) + sizeof(IndexData));
    TableCopy *copy = memory_zeroed(table->store->memory, size);
    if (!copy) return NULL;
    copy->data.rows.columns = (Vector *)(copy + 1);
    copy->data.column_versions = (uint64_t *)(copy->data.rows.columns + columns);
    copy->data.indexes = (IndexData **)(copy->data.column_versions + columns);
    IndexData *index_data = (IndexData *)(copy->data.indexes + indexes);
    for (size_t i = 0; i < indexes; i++) copy->data.indexes[i] = &index_data[i];
    copy->table = table;
    return copy;
}

static inline bool share(const Store *store, Array *array, size_t used) {
    return array_is_shared(array) || array_share(array, store->memory, used, store->epoch, store->readers);
}

static bool copy_fill(TableData *data, TableStore *table) {
    const Store *store = table->store;
    size_t count = (size_t)(data->rows.count = table->data.rows.count);
    data->version = table->data.version;
    data->sequence = table->data.sequence;
    for (int i = 0; i < table->table.column_count; i++) {
        Array *values = &table->arrays[2 * i], *nulls = values + 1;
        if (!share(store, values, count) || !share(store, nulls, count)) return false;
        data->rows.columns[i] = (Vector){values->shared, (int32_t *)nulls->shared};
        data->column_versions[i] = table->data.column_versions[i];
    }
    for (int i = 0; i < table->table.index_count; i++) {
        IndexStore *index = &table->indexes[i];
        if (!share(store, &index->slots, (size_t)index->data.size + 1) ||
            !share(store, &index->pool, (size_t)index->data.pool_end))
            return false;
        *data->indexes[i] = index->data;
        data->indexes[i]->rows = (int32_t *)index->slots.shared;
        data->indexes[i]->pool = (int32_t *)index->pool.shared;
    }
    return true;
}

/* A table that was filled and emptied again, as a tic's intents are, keeps its copy too. */
static bool is_shared(const TableStore *table) {
    if (table->shared_since > table->epoch) return true;
    return table->shared_since && !table->data.rows.count && !table->copies->data.rows.count &&
           table->copies->data.sequence == table->data.sequence;
}

/* Puts a copy of the table as it is now at the head of its copies, using an old one if nobody reads that. */
static bool table_share(TableStore *table) {
    const Reader *readers = table->store->readers;
    if (table->copies && !table->copies->tenure.end) table->copies->tenure.end = readers->number;
    table->shared_since = 0;
    TableCopy **link = &table->copies;
    while (*link && tenure_is_read((*link)->tenure, readers)) link = &(*link)->next;
    TableCopy *copy = *link ? *link : copy_new(table);
    if (!copy) return false;
    *link = copy->next;
    copy->next = table->copies;
    copy->tenure = (Tenure){readers->number};
    table->copies = copy;
    if (!copy_fill(&copy->data, table)) return false;
    table_check(table, &copy->data, CHECK_SAMPLE);
    table->shared_since = table->store->epoch;
    return true;
}

void snapshots_drop_copies(TableStore *table, const Reader *readers) {
    Memory *memory = table->store->memory;
    for (TableCopy **link = &table->copies, *copy; (copy = *link);) {
        if (tenure_is_read(copy->tenure, readers)) {
            link = &copy->next;
            continue;
        }
        if (!copy->tenure.end) table->shared_since = 0;
        *link = copy->next;
        memory_free(memory, copy);
    }
    for (int i = 0; i < 2 * table->table.column_count; i++)
        array_drop_copies(&table->arrays[i], memory, readers);
    for (int i = 0; i < table->table.index_count; i++) {
        array_drop_copies(&table->indexes[i].slots, memory, readers);
        array_drop_copies(&table->indexes[i].pool, memory, readers);
    }
}

/* Snapshots */

/* Empty, and among the store's readers until it is found to be neither held nor current. */
static Published *published_new(Store *store, uint64_t number) {
    size_t size = sizeof(Published) + (size_t)store->table_limit * sizeof(TableData *);
    Published *published = store->spare_published;
    if (memory_size(published) >= size)
        store->spare_published = NULL;
    else if (!(published = memory_alloc(store->memory, size)))
        return NULL;
    memset(published, 0, size);
    published->snapshot = (Snapshot){published->tables, store->snapshot.constant_version};
    published->reader = (Reader){store->readers, number};
    published->commit_count = store->commit_count;
    published->table_count = store->table_limit;
    store->readers = &published->reader;
    return published;
}

const Snapshot *snapshots_adopt(Store *store, TableStore *table) {
    Published *published = published_new(store, 0);
    if (!published) {
        table_free(table);
        return NULL;
    }
    published->adopted = table;
    published->tables[table->table.id] = &table->data;
    published->snapshot.constant_version = ++store->version;
    atomic_store(&published->holders, 1);
    return &published->snapshot;
}

uint64_t snapshots_retire(Store *store) {
    uint64_t oldest = UINT64_MAX;
    for (Reader **link = &store->readers; *link;) {
        Published *published = published_of(*link);
        if (published == store->current || atomic_load(&published->holders)) {
            oldest = published->commit_count;
            link = &published->reader.next;
            continue;
        }
        *link = published->reader.next;
        if (published->adopted) table_free(published->adopted);
        memory_free(store->memory, store->spare_published);
        store->spare_published = published;
    }
    return oldest;
}

void snapshots_mark_texts(const Store *store) {
    for (const Reader *reader = store->readers; reader; reader = reader->next) {
        const Published *published = published_of(reader);
        for (int id = 0; id < published->table_count; id++) {
            const TableData *data = published->tables[id];
            if (data)
                table_mark_texts(published->adopted ? published->adopted : ((const TableCopy *)data)->table,
                                 &data->rows);
        }
    }
}

static void make_current(Store *store, Published *published) {
    pthread_mutex_lock(&store->mutex);
    store->current = published;
    pthread_mutex_unlock(&store->mutex);
    store_release(store);
}

bool store_publish(Store *store, void *tag) {
    assert(store->log.position == store->committed_position);
    snapshots_retire(store);
    Published *published = published_new(store, ++store->snapshot_count);
    if (!published) return false;
    for (int id = 0; id < store->table_limit; id++) {
        TableStore *table = store->tables[id];
        if (!table) continue;
        if (!is_shared(table) && !table_share(table)) return false;
        published->tables[id] = &table->copies->data;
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
        if (store->tables[id]) snapshots_drop_copies(store->tables[id], store->readers);
}

/* The lock keeps the writer from retiring `current` between our reading it and our counting as a holder. */
const Snapshot *snapshot_acquire(Store *store) {
    pthread_mutex_lock(&store->mutex);
    Published *published = store->current;
    if (published) atomic_fetch_add(&published->holders, 1);
    pthread_mutex_unlock(&store->mutex);
    return published ? &published->snapshot : NULL;
}

void snapshot_release(const Snapshot *snapshot) {
    if (!snapshot) return;
    atomic_int *holders = &((Published *)snapshot)->holders;
    assert(atomic_load(holders) > 0);
    atomic_fetch_sub(holders, 1);
}

void *snapshot_tag(const Snapshot *snapshot) { return ((const Published *)snapshot)->tag; }

/* INSERT, UPDATE and DELETE: hands the rows of their queries to the store. */
#include "engine/dml/private.h"
#include "query/bind/upsert.h"
#include "storage/fork.h"

#include <string.h>

typedef enum WriteKind { WRITE_INSERT, WRITE_SKIPPING, WRITE_UPSERT, WRITE_UPDATE, WRITE_DELETE } WriteKind;

typedef struct Writer {
    ResultSink sink; /* first, so that it leads back to the writer */
    Session *session;
    Command *command;
    WriteKind kind;
    const Table *table;
    const BoundWrite *bound;
    int identity; /* a column, or -1 */
    int changed_count;
    int *changed;              /* the columns that an update sets */
    int *inserted;             /* for each column: the output that an insert takes */
    Vector *vectors, *changes; /* for the values of an insert, and of an update */
    bool posts;                /* to the inbox */
    struct WorkerSink *workers[MAX_THREADS - 1];
} Writer;

/* Stores batches of an update on another thread. */
typedef struct WorkerSink {
    ResultSink sink; /* first, so that it leads back to the worker */
    const Writer *writer;
    Fork *fork;
    Error *error;
    Vector vectors[]; /* of the columns that change */
} WorkerSink;

/* Some of a query's rows, by number; all of them if `rows` is NULL. */
typedef struct Selection {
    int32_t count;
    int32_t *rows;
} Selection;

/* One run of a write. */
typedef struct Writing {
    Session *session;
    const Writer *writer;
    Store *store;
    Arena *scratch;
    const Rows *rows;
    Upcoming *upcoming;
} Writing;

static WriteKind kind_of(const Command *command) {
    const CommandSpec *spec = &command->spec;
    AstConflictAction conflict = command->bound->write.conflict;
    if (spec->form == FORM_RULES) return WRITE_UPDATE;
    if (spec->form == FORM_STATEMENT && spec->statement->kind != AST_INSERT)
        return spec->statement->kind == AST_UPDATE ? WRITE_UPDATE : WRITE_DELETE;
    return conflict == AST_CONFLICT_UPDATE    ? WRITE_UPSERT
           : conflict == AST_CONFLICT_NOTHING ? WRITE_SKIPPING
                                              : WRITE_INSERT;
}

static bool store_batch(ResultSink *sink, const Rows *rows) {
    Writer *writer = (Writer *)sink;
    Outcome outcome = {rows};
    if (!write_apply(writer->session, writer->command, &outcome)) return false;
    writer->command->streamed = (int32_t)outcome.count;
    return true;
}

static void take_back(ResultSink *sink) {
    const Writer *writer = (Writer *)sink;
    store_take_back(writer->table, writer->command->streamed);
    writer->command->streamed = 0;
}

static ResultSink *fork_sink(ResultSink *sink, int number, Error *error);
static void join_sink(ResultSink *sink);

bool write_bind(Session *session, Command *command) {
    const BoundWrite *bound = &command->bound->write;
    const Table *table = bound->target->table;
    Writer *writer = ARENA_NEW(&command->arena, Writer);
    int *changed = ARENA_ARRAY(&command->arena, int, table->column_count);
    Vector *vectors = ARENA_ARRAY(&command->arena, Vector, 2 * table->column_count);
    int *inserted = ARENA_ARRAY(&command->arena, int, table->column_count);
    if (!writer || !changed || !vectors || !inserted) return session_out_of_memory(session);
    *writer =
        (Writer){.sink = {store_batch, .fork = fork_sink, .join = join_sink, .row_column = bound->row_output},
                 .session = session,
                 .command = command,
                 .kind = kind_of(command),
                 .table = table,
                 .bound = bound,
                 .identity = table_identity_column(bound->target),
                 .changed = changed,
                 .inserted = inserted,
                 .vectors = vectors,
                 .changes = vectors + table->column_count};
    memcpy(inserted, bound->values, sizeof *inserted * (size_t)table->column_count);
    if (writer->kind == WRITE_UPDATE || writer->kind == WRITE_UPSERT)
        for (int i = 0; i < table->column_count; i++)
            if (bound->values[i] >= 0 && bound->is_changed[i]) changed[writer->changed_count++] = i;
    for (int i = 0; writer->kind == WRITE_UPSERT && i < writer->changed_count; i++)
        inserted[changed[i]] = bound->row_output + UPSERT_PROPOSED + i;
    writer->posts = inbox_is_target(command->spec.statement);
    if (writer->kind == WRITE_UPDATE && update_may_stream(command->bound)) command->sink = &writer->sink;
    if (writer->kind == WRITE_INSERT && !writer->posts && writer->identity < 0 &&
        insert_may_stream(command->bound)) {
        writer->sink = (ResultSink){store_batch, .fills = table, .take_back = take_back};
        command->sink = &writer->sink;
    }
    command->writer = writer;
    return true;
}

static const int32_t *target_rows(const Writing *writing) {
    return writing->rows->columns[writing->writer->bound->row_output].values;
}

static bool new_selection(const Writing *writing, Selection *selection) {
    *selection =
        (Selection){0, arena_alloc_raw(writing->scratch, sizeof(int32_t) * (size_t)writing->rows->count)};
    return selection->rows || session_out_of_memory(writing->session);
}

/* Keeps the first of the rows that have the same target. */
static bool drop_repeats(const Writing *writing, Selection from, Selection *firsts) {
    const int32_t *targets = target_rows(writing);
    int32_t table_size = snapshot_table(writing->session->snapshot, writing->writer->table)->rows.count;
    uint8_t *seen = arena_alloc(writing->scratch, (size_t)table_size / 8 + 1);
    if (!seen || !new_selection(writing, firsts)) return session_out_of_memory(writing->session);
    for (int32_t i = 0; i < from.count; i++) {
        int32_t row = from.rows ? from.rows[i] : i, target = targets[row];
        if (!(seen[target / 8] >> target % 8 & 1)) firsts->rows[firsts->count++] = row;
        seen[target / 8] |= (uint8_t)(1 << target % 8);
    }
    return true;
}

static bool holds(Vector check, Selection selection) {
    const int32_t *values = check.values;
    int32_t all = 1;
    if (!selection.rows && !check.nulls) {
        for (int32_t i = 0; i < selection.count; i++) all &= values[i];
        return all;
    }
    for (int32_t i = 0; i < selection.count; i++) {
        int32_t row = selection.rows ? selection.rows[i] : i;
        all &= values[row] | (check.nulls ? check.nulls[row] : 0);
    }
    return all;
}

static bool pass_some_checks(const Writer *writer, int first, int end, const Rows *rows, Selection selection,
                             Error *error) {
    const BoundCheck *checks = writer->bound->checks.items;
    for (int i = first; i < end; i++)
        if (!holds(rows->columns[checks[i].output], selection))
            return error_set(error, STATE_CHECK_VIOLATION,
                             "new row for relation \"%s\" violates check constraint \"%s\"",
                             writer->table->name, checks[i].name);
    return true;
}

/* NOT NULL is the store's to check, but for rows that never reach it, or whose other faults would hide this
 * one. */
static bool pass_not_null(const Writer *writer, const int *outputs, const Rows *rows, Selection selection,
                          Error *error) {
    const Table *table = writer->table;
    for (int i = 0; i < table->column_count; i++) {
        const int32_t *nulls =
            table->columns[i].not_null && outputs[i] >= 0 ? rows->columns[outputs[i]].nulls : NULL;
        for (int32_t k = 0; nulls && k < selection.count; k++)
            if (nulls[selection.rows ? selection.rows[k] : k])
                return error_set(
                    error, STATE_NOT_NULL_VIOLATION,
                    "null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                    table->columns[i].name, table->name);
    }
    return true;
}

/* An upsert has checks for two rows, and this takes those of the updated one. */
static inline bool pass_checks(const Writer *writer, const Rows *rows, Selection selection, Error *error) {
    int count = writer->bound->checks.count;
    if (!count ||
        pass_some_checks(writer, 0, writer->kind == WRITE_UPSERT ? count / 2 : count, rows, selection, error))
        return true;
    pass_not_null(writer, writer->bound->values, rows, selection, error);
    return false;
}

bool write_passes_checks(const Command *command, const Rows *rows, Error *error) {
    return pass_checks(command->writer, rows, (Selection){rows->count}, error);
}

/* Points `vectors` at the `outputs` of `count` columns: those listed, or else the first ones. */
static inline bool select_values(const Writing *writing, const int *outputs, const int *columns, int count,
                                 Selection selection, Vector *vectors) {
    for (int i = 0; i < count; i++) {
        int column = columns ? columns[i] : i;
        vectors[i] = writing->rows->columns[outputs[column]];
        if (!selection.rows) continue;
        PhysicalType physical = type_physical(writing->writer->table->columns[column].type);
        vectors[i] = vector_gather(writing->scratch, vectors[i], physical, selection.rows, selection.count);
        if (!vectors[i].values) return session_out_of_memory(writing->session);
    }
    return true;
}

static inline bool select_inserts(const Writing *writing, Selection selection) {
    const Writer *writer = writing->writer;
    return select_values(writing, writer->inserted, NULL, writer->table->column_count, selection,
                         writer->vectors);
}

static bool advance_identity(const Writing *writing, int32_t count) {
    const Writer *writer = writing->writer;
    if (writer->identity < 0) return true;
    PhysicalType physical = type_physical(writer->table->columns[writer->identity].type);
    Vector values = {writer->vectors[writer->identity].values};
    int64_t last = snapshot_table(writing->session->snapshot, writer->table)->sequence, most = last;
    for (int32_t i = 0; i < count; i++) {
        int64_t value = vector_get(values, physical, i).integer;
        if (value > most) most = value;
    }
    return most == last || store_set_sequence(writing->store, writer->table, most, &writing->session->error);
}

static bool insert(const Writing *writing, Selection selection) {
    const Writer *writer = writing->writer;
    Rows rows = {selection.count, writer->vectors};
    Error *error = &writing->session->error;
    if (!select_inserts(writing, selection)) return false;
    if (writer->posts) return inbox_post(writing->session, writer->table, &rows);
    int arbiter = writer->bound->conflict_index < 0 ? ANY_UNIQUE_INDEX : writer->bound->conflict_index;
    bool ok = writer->kind == WRITE_SKIPPING
                  ? store_insert_skipping(writing->store, writer->table, &rows, arbiter, error)
                  : store_insert(writing->store, writer->table, &rows, error);
    return ok && advance_identity(writing, selection.count);
}

static bool is_same_row(const Table *table, const Vector *left, int32_t a, const Vector *right, int32_t b) {
    for (int i = 0; i < table->column_count; i++) {
        PhysicalType physical = type_physical(table->columns[i].type);
        Value x = vector_get(left[i], physical, a), y = vector_get(right[i], physical, b);
        if (x.is_null != y.is_null) return false;
        if (!x.is_null &&
            (physical == PHYSICAL_TEXT ? !text_is_identical(x.text, y.text) : x.integer != y.integer))
            return false;
    }
    return true;
}

/* The rows that got in are the table's last, in order, so one pass matches them with those offered. */
static bool insert_skipping(const Writing *writing, bool wants_rows, Selection *applied) {
    const Writer *writer = writing->writer;
    int32_t next = snapshot_table(writing->session->snapshot, writer->table)->rows.count;
    if (!insert(writing, *applied)) return false;
    const Rows *stored = &snapshot_table(writing->session->snapshot, writer->table)->rows;
    applied->count = stored->count - next;
    if (!wants_rows || applied->count == writing->rows->count) return true;
    if (!new_selection(writing, applied)) return false;
    for (int32_t i = 0; i < writing->rows->count && next < stored->count; i++) {
        if (!is_same_row(writer->table, writer->vectors, i, stored->columns, next)) continue;
        applied->rows[applied->count++] = i;
        next++;
    }
    return true;
}

static bool update(const Writing *writing, Selection *selection, const Rows *inserts) {
    const Writer *writer = writing->writer;
    Update change = {selection->count,
                     target_rows(writing),
                     writer->changed_count,
                     writer->changed,
                     writer->changes,
                     result_sink_counts_up(&writer->sink, writer->bound->row_output) && !selection->rows,
                     writing->upcoming,
                     inserts};
    if (selection->rows) {
        Vector targets = {(void *)change.rows};
        change.rows =
            vector_gather(writing->scratch, targets, PHYSICAL_I32, selection->rows, change.count).values;
        if (!change.rows) return session_out_of_memory(writing->session);
    }
    Written written;
    bool may_repeat = writer->bound->may_repeat && !selection->rows;
    if (!select_values(writing, writer->bound->values, writer->changed, writer->changed_count, *selection,
                       writer->changes) ||
        !store_update(writing->store, writer->table, &change, may_repeat ? &written : NULL,
                      &writing->session->error))
        return false;
    if (may_repeat) selection->count = written.count;
    return true;
}

/* Upserts */

static bool affect_twice(Error *error) {
    return error_set(error, STATE_CARDINALITY_VIOLATION,
                     "ON CONFLICT DO UPDATE command cannot affect row a second time");
}

/* Rows take their turns, as in PostgreSQL: once a row is updated its old key may be free, and a later row
 * with that key is inserted. If it is not free, the insert fails. */
static bool divide_rows(const Writing *writing, Selection *inserts, Selection *updates, Selection *applied) {
    const Writer *writer = writing->writer;
    const Vector *outputs = &writing->rows->columns[writer->bound->row_output];
    const int32_t *targets = outputs->values, *is_new = outputs->nulls;
    int32_t count = writing->rows->count,
            table_size = snapshot_table(writing->session->snapshot, writer->table)->rows.count;
    uint8_t *seen = count > 1 ? arena_alloc(writing->scratch, (size_t)table_size / 8 + 1) : NULL;
    int32_t *lists = arena_alloc_raw(writing->scratch, 3 * sizeof *lists * (size_t)count);
    if ((count > 1 && !seen) || !lists) return session_out_of_memory(writing->session);
    *inserts = (Selection){0, lists};
    *updates = (Selection){0, lists + count};
    *applied = (Selection){0, lists + 2 * (size_t)count};
    for (int32_t i = 0; i < count; i++) {
        int32_t target = targets[i];
        if (is_new && is_new[i]) {
            inserts->rows[inserts->count++] = i;
        } else if (seen && seen[target / 8] >> target % 8 & 1) {
            if (!upsert_changes_key(writer->bound)) return affect_twice(&writing->session->error);
            inserts->rows[inserts->count++] = i;
        } else {
            Value passes = vector_get(outputs[UPSERT_UPDATES], PHYSICAL_I32, i);
            if (passes.is_null || !passes.integer) continue;
            if (seen) seen[target / 8] |= (uint8_t)(1 << target % 8);
            updates->rows[updates->count++] = i;
        }
        applied->rows[applied->count++] = i;
    }
    return true;
}

/* Whether the insert has just failed on the key of ON CONFLICT, which only this statement can have written.
 * The new rows stay in the table until the rollback, so the index leads from one of them to another row. */
static bool has_repeated_key(const Writing *writing, int32_t old_count) {
    const Writer *writer = writing->writer;
    if (writing->session->error.state != STATE_UNIQUE_VIOLATION) return false;
    const TableData *data = snapshot_table(writing->session->snapshot, writer->table);
    const Index *index = &writer->table->indexes[writer->bound->conflict_index];
    for (int32_t row = old_count; row < data->rows.count; row++) {
        Vector key[INDEX_MAX_COLUMNS];
        int32_t found[1 + VECTOR_PADDING / sizeof(int32_t)];
        for (int k = 0; k < index->column_count; k++) {
            Vector column = data->rows.columns[index->columns[k]];
            size_t width = physical_width(type_physical(writer->table->columns[index->columns[k]].type));
            key[k] = (Vector){(char *)column.values + (size_t)row * width,
                              column.nulls ? column.nulls + row : NULL};
        }
        index_find(data, writer->bound->conflict_index, key, 1, found);
        if (found[0] >= 0 && found[0] != row) return true;
    }
    return false;
}

/* RETURNING was computed for an update wherever the key was taken when the statement began. */
static void return_proposed(const Writing *writing, Selection inserts, Selection applied,
                            const Rows *returned) {
    const Writer *writer = writing->writer;
    const Type *types = writer->command->query->types.items;
    int first = writer->bound->row_output + UPSERT_PROPOSED + writer->changed_count;
    for (int column = 0; column < writer->command->shape.count; column++) {
        if (!type_equals(types[column], types[first + column]))
            continue; /* cast for INTO, which takes one row */
        PhysicalType physical = type_physical(types[column]);
        for (int32_t i = 0, next = 0; next < inserts.count; i++)
            if (applied.rows[i] == inserts.rows[next])
                vector_set(
                    returned->columns[column], physical, i,
                    vector_get(writing->rows->columns[first + column], physical, inserts.rows[next++]));
    }
}

static bool return_upserted(const Writing *writing, Selection inserts, Selection applied, Outcome *outcome) {
    Shape shape = writing->writer->command->shape;
    Rows *returned = rows_new(writing->scratch, shape.types, shape.count, applied.count);
    if (!returned) return session_out_of_memory(writing->session);
    for (int column = 0; column < shape.count; column++) {
        PhysicalType physical = type_physical(shape.types[column]);
        for (int32_t i = 0; i < applied.count; i++)
            vector_set(returned->columns[column], physical, i,
                       vector_get(writing->rows->columns[column], physical, applied.rows[i]));
    }
    if (upsert_changes_key(writing->writer->bound)) return_proposed(writing, inserts, applied, returned);
    outcome->rows = returned;
    return true;
}

static bool upsert(const Writing *writing, Outcome *outcome) {
    const Writer *writer = writing->writer;
    Error *error = &writing->session->error;
    Selection all = {writing->rows->count}, inserts = {0}, updates = {0}, applied = {0};
    int check_count = writer->bound->checks.count;
    int32_t old_count = snapshot_table(writing->session->snapshot, writer->table)->rows.count;
    if (!pass_not_null(writer, writer->inserted, writing->rows, all, error) ||
        !pass_some_checks(writer, check_count / 2, check_count, writing->rows, all, error) ||
        !divide_rows(writing, &inserts, &updates, &applied) ||
        !pass_checks(writer, writing->rows, updates, error))
        return false;
    if (inserts.count && !select_inserts(writing, inserts.count == all.count ? all : inserts)) return false;
    Rows rows = {inserts.count, writer->vectors};
    if (updates.count == all.count) updates = all;
    bool ok = updates.count   ? update(writing, &updates, &rows)
              : writer->posts ? inbox_post(writing->session, writer->table, &rows)
                              : store_insert(writing->store, writer->table, &rows, error);
    if (!ok) return has_repeated_key(writing, old_count) && affect_twice(error);
    outcome->count = applied.count;
    return (!inserts.count || advance_identity(writing, inserts.count)) &&
           (!writer->command->shape.count || return_upserted(writing, inserts, applied, outcome));
}

/* Any write */

static bool apply(const Writing *writing, bool wants_rows, Selection *applied) {
    const Writer *writer = writing->writer;
    switch (writer->kind) {
    case WRITE_INSERT: return insert(writing, *applied);
    case WRITE_SKIPPING: return insert_skipping(writing, wants_rows, applied);
    case WRITE_UPDATE: return update(writing, applied, NULL);
    default:
        applied->count =
            referential_delete(writing->session, writer->table, target_rows(writing), writing->rows->count);
        return applied->count >= 0;
    }
}

void write_prepare(const Command *command) {
    enum { WITH_ITS_LISTS = 512 };
    memory_prefetch(command->writer, WITH_ITS_LISTS);
    memory_prefetch(&command->bound->write, sizeof command->bound->write);
    memory_prefetch(&command->scratch, sizeof command->scratch);
    if (command->writes) store_tidy(command->writer->session->database->store);
}

bool write_apply(Session *session, Command *command, Outcome *outcome) {
    Writer *writer = command->writer;
    Writing writing = {session,           writer,        session->database->store,
                       &command->scratch, outcome->rows, &writer->sink.upcoming};
    Selection applied = {outcome->rows->count};
    bool wants_rows = command->shape.count > 0;
    if (command->scratch.chunks) arena_reset(&command->scratch);
    if (writer->kind == WRITE_UPSERT) return upsert(&writing, outcome);

    /* The store ignores repeats by itself, so they are looked for here only when something else must. */
    bool may_repeat = writer->bound->may_repeat && writer->kind >= WRITE_UPDATE && applied.count > 1;
    bool passes = pass_checks(writer, writing.rows, applied, &session->error);
    if (may_repeat && (wants_rows || !passes)) {
        if (!drop_repeats(&writing, applied, &applied)) return false;
        passes = pass_checks(writer, writing.rows, applied, &session->error);
    }
    if (!passes || !apply(&writing, wants_rows, &applied)) return false;

    outcome->count = (int64_t)command->streamed + applied.count;
    if (!wants_rows || applied.count == writing.rows->count) return true;
    outcome->rows = rows_gather(&command->scratch, writing.rows, command->shape, applied.rows, applied.count);
    return outcome->rows || session_out_of_memory(session);
}

/* Workers */

static bool store_worker_batch(ResultSink *sink, const Rows *rows) {
    WorkerSink *worker = (WorkerSink *)sink;
    const Writer *writer = worker->writer;
    const BoundWrite *bound = writer->bound;
    for (int i = 0; i < writer->changed_count; i++)
        worker->vectors[i] = rows->columns[bound->values[writer->changed[i]]];
    Update change = {rows->count,           rows->columns[bound->row_output].values,
                     writer->changed_count, writer->changed,
                     worker->vectors,       true,
                     &sink->upcoming};
    return pass_checks(writer, rows, (Selection){rows->count}, worker->error) &&
           fork_update(worker->fork, &change, worker->error);
}

static ResultSink *fork_sink(ResultSink *sink, int number, Error *error) {
    Writer *writer = (Writer *)sink;
    WorkerSink **worker = &writer->workers[number];
    if (!*worker)
        *worker = arena_alloc(&writer->command->arena,
                              sizeof(WorkerSink) + sizeof(Vector) * (size_t)writer->changed_count);
    Fork *fork = *worker ? store_fork(writer->session->database->store, writer->table, writer->changed,
                                      writer->changed_count)
                         : NULL;
    if (!fork) return NULL;
    **worker = (WorkerSink){{store_worker_batch}, writer, fork, error};
    return &(*worker)->sink;
}

static void join_sink(ResultSink *sink) {
    const WorkerSink *worker = (const WorkerSink *)sink;
    fork_join(worker->fork);
    worker->writer->command->streamed += (int32_t)sink->taken;
}

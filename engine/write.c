#include "engine/write.h"

#include "engine/inbox.h"
#include "engine/streaming.h"
#include "storage/fork.h"

#include <string.h>

typedef enum WriteKind { WRITE_INSERT, WRITE_SKIPPING, WRITE_UPSERT, WRITE_UPDATE, WRITE_DELETE } WriteKind;

typedef struct Writer {
    Drain drain; /* first, so that it leads back to the writer */
    Session *session;
    Command *command;
    WriteKind kind;
    const Table *table;
    const BoundWrite *bound;
    int identity; /* a column, or -1 */
    int changed_count;
    int *changed;    /* the columns that an update sets */
    Vector *vectors; /* room for all columns */
    bool posts;      /* to the inbox */
    struct Helper *helpers[MAX_THREADS - 1];
} Writer;

/* Stores batches of an update on another thread. */
typedef struct Helper {
    Drain drain; /* first, so that it leads back to the helper */
    const Writer *writer;
    Fork *fork;
    Error *error;
    Vector vectors[]; /* of the columns that change */
} Helper;

/* Some of a program's rows, by number; all of them if `rows` is NULL. */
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
    const Wording *wording = &command->wording;
    AstConflictAction conflict = command->bound->write.conflict;
    if (wording->form == FORM_RULES) return WRITE_UPDATE;
    if (wording->form == FORM_STATEMENT && wording->statement->kind != AST_INSERT)
        return wording->statement->kind == AST_UPDATE ? WRITE_UPDATE : WRITE_DELETE;
    return conflict == AST_CONFLICT_UPDATE    ? WRITE_UPSERT
           : conflict == AST_CONFLICT_NOTHING ? WRITE_SKIPPING
                                              : WRITE_INSERT;
}

static bool store_batch(Drain *drain, const Rows *rows) {
    Writer *writer = (Writer *)drain;
    Outcome outcome = {rows};
    if (!write_apply(writer->session, writer->command, &outcome)) return false;
    writer->command->drained = (int32_t)outcome.count;
    return true;
}

static Drain *fork_drain(Drain *drain, int number, Error *error);
static void join_drain(Drain *drain);

bool write_bind(Session *session, Command *command) {
    const BoundWrite *bound = &command->bound->write;
    const Table *table = bound->target->table;
    Writer *writer = ARENA_NEW(&command->arena, Writer);
    int *changed = ARENA_ARRAY(&command->arena, int, table->column_count);
    Vector *vectors = ARENA_ARRAY(&command->arena, Vector, table->column_count);
    if (!writer || !changed || !vectors) return session_out_of_memory(session);
    *writer = (Writer){
        .drain = {store_batch, .fork = fork_drain, .join = join_drain, .row_column = bound->row_output},
        .session = session,
        .command = command,
        .kind = kind_of(command),
        .table = table,
        .bound = bound,
        .identity = table_identity_column(bound->target),
        .changed = changed,
        .vectors = vectors};
    if (writer->kind == WRITE_UPDATE || writer->kind == WRITE_UPSERT)
        for (int i = 0; i < table->column_count; i++)
            if (bound->values[i] >= 0 && bound->is_changed[i]) changed[writer->changed_count++] = i;
    writer->posts = inbox_is_target(command->wording.statement);
    if (writer->kind == WRITE_UPDATE && update_may_stream(command->bound)) command->drain = &writer->drain;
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

static bool pass_checks(const Writer *writer, const Rows *rows, Selection selection, Error *error) {
    const BoundWrite *bound = writer->bound;
    for (int i = 0; i < bound->checks.count; i++)
        if (!holds(rows->columns[bound->checks.items[i].output], selection))
            return error_set(error, "23514", "new row for relation \"%s\" violates check constraint \"%s\"",
                             writer->table->name, bound->checks.items[i].name);
    return true;
}

/* Points the writer's vectors at the new values of `count` columns: those listed, or else the first ones. */
static bool select_values(const Writing *writing, const int *columns, int count, Selection selection) {
    const Writer *writer = writing->writer;
    for (int i = 0; i < count; i++) {
        int column = columns ? columns[i] : i;
        writer->vectors[i] = writing->rows->columns[writer->bound->values[column]];
        if (!selection.rows) continue;
        Lane lane = type_lane(writer->table->columns[column].type);
        writer->vectors[i] =
            vector_gather(writing->scratch, writer->vectors[i], lane, selection.rows, selection.count);
        if (!writer->vectors[i].values) return session_out_of_memory(writing->session);
    }
    return true;
}

static bool advance_identity(const Writing *writing, int32_t count) {
    const Writer *writer = writing->writer;
    if (writer->identity < 0) return true;
    Lane lane = type_lane(writer->table->columns[writer->identity].type);
    Vector values = {writer->vectors[writer->identity].values};
    int64_t last = snapshot_table(writing->session->snapshot, writer->table)->sequence, most = last;
    for (int32_t i = 0; i < count; i++) {
        int64_t value = vector_get(values, lane, i).integer;
        if (value > most) most = value;
    }
    return most == last || store_set_sequence(writing->store, writer->table, most, &writing->session->error);
}

static bool insert(const Writing *writing, Selection selection) {
    const Writer *writer = writing->writer;
    Rows rows = {selection.count, writer->vectors};
    Error *error = &writing->session->error;
    if (!select_values(writing, NULL, writer->table->column_count, selection)) return false;
    if (writer->posts) return inbox_post(writing->session, writer->table, &rows);
    int arbiter = writer->bound->conflict_index < 0 ? ANY_UNIQUE_INDEX : writer->bound->conflict_index;
    bool ok = writer->kind == WRITE_SKIPPING
                  ? store_insert_skipping(writing->store, writer->table, &rows, arbiter, error)
                  : store_insert(writing->store, writer->table, &rows, error);
    return ok && advance_identity(writing, selection.count);
}

static bool is_same_row(const Table *table, const Vector *left, int32_t a, const Vector *right, int32_t b) {
    for (int i = 0; i < table->column_count; i++) {
        Lane lane = type_lane(table->columns[i].type);
        Value x = vector_get(left[i], lane, a), y = vector_get(right[i], lane, b);
        if (x.is_null != y.is_null) return false;
        if (!x.is_null && (lane == LANE_TEXT ? !text_equals(x.text, y.text) : x.integer != y.integer))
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

static bool update(const Writing *writing, Selection *selection) {
    const Writer *writer = writing->writer;
    Update change = {
        selection->count,      target_rows(writing),
        writer->changed_count, writer->changed,
        writer->vectors,       drain_counts_up(&writer->drain, writer->bound->row_output) && !selection->rows,
        writing->upcoming};
    if (selection->rows) {
        Vector targets = {(void *)change.rows};
        change.rows =
            vector_gather(writing->scratch, targets, LANE_I32, selection->rows, change.count).values;
        if (!change.rows) return session_out_of_memory(writing->session);
    }
    Written written;
    bool may_repeat = writer->bound->may_repeat && !selection->rows;
    if (!select_values(writing, writer->changed, writer->changed_count, *selection) ||
        !store_update(writing->store, writer->table, &change, may_repeat ? &written : NULL,
                      &writing->session->error))
        return false;
    if (may_repeat) selection->count = written.count;
    return true;
}

static bool upsert(const Writing *writing) {
    const int32_t *is_new = writing->rows->columns[writing->writer->bound->row_output].nulls;
    Selection inserts, updates, firsts;
    if (!new_selection(writing, &inserts) || !new_selection(writing, &updates)) return false;
    for (int32_t i = 0; i < writing->rows->count; i++) {
        Selection *side = is_new && is_new[i] ? &inserts : &updates;
        side->rows[side->count++] = i;
    }
    firsts = updates;
    if (updates.count > 1 && !drop_repeats(writing, updates, &firsts)) return false;
    if (firsts.count < updates.count)
        return error_set(&writing->session->error, "21000",
                         "ON CONFLICT DO UPDATE command cannot affect row a second time");
    return (!updates.count || update(writing, &updates)) && (!inserts.count || insert(writing, inserts));
}

static bool apply(const Writing *writing, bool wants_rows, Selection *applied) {
    const Writer *writer = writing->writer;
    switch (writer->kind) {
    case WRITE_INSERT: return insert(writing, *applied);
    case WRITE_SKIPPING: return insert_skipping(writing, wants_rows, applied);
    case WRITE_UPSERT: return upsert(writing);
    case WRITE_UPDATE: return update(writing, applied);
    default:
        applied->count = store_delete(writing->store, writer->table, target_rows(writing),
                                      writing->rows->count, &writing->session->error);
        return applied->count >= 0;
    }
}

void write_prefetch(const Command *command) {
    enum { WITH_ITS_LISTS = 512 };
    memory_prefetch(command->writer, WITH_ITS_LISTS);
    memory_prefetch(&command->bound->write, sizeof command->bound->write);
    memory_prefetch(&command->scratch, sizeof command->scratch);
}

bool write_apply(Session *session, Command *command, Outcome *outcome) {
    Writer *writer = command->writer;
    Writing writing = {session,           writer,        session->database->store,
                       &command->scratch, outcome->rows, &writer->drain.upcoming};
    Selection applied = {outcome->rows->count};
    bool wants_rows = command->shape.count > 0;
    if (command->scratch.chunks) arena_reset(&command->scratch);

    /* The store ignores repeats by itself, so they are looked for here only when something else must. */
    bool may_repeat = writer->bound->may_repeat && writer->kind >= WRITE_UPDATE && applied.count > 1;
    bool passes = pass_checks(writer, writing.rows, applied, &session->error);
    if (may_repeat && (wants_rows || !passes)) {
        if (!drop_repeats(&writing, applied, &applied)) return false;
        passes = pass_checks(writer, writing.rows, applied, &session->error);
    }
    if (!passes || !apply(&writing, wants_rows, &applied)) return false;

    outcome->count = (int64_t)command->drained + applied.count;
    if (!wants_rows || applied.count == writing.rows->count) return true;
    outcome->rows = rows_gather(&command->scratch, writing.rows, command->shape, applied.rows, applied.count);
    return outcome->rows || session_out_of_memory(session);
}

/* Helpers */

static bool store_helped_batch(Drain *drain, const Rows *rows) {
    Helper *helper = (Helper *)drain;
    const Writer *writer = helper->writer;
    const BoundWrite *bound = writer->bound;
    for (int i = 0; i < writer->changed_count; i++)
        helper->vectors[i] = rows->columns[bound->values[writer->changed[i]]];
    Update change = {rows->count,           rows->columns[bound->row_output].values,
                     writer->changed_count, writer->changed,
                     helper->vectors,       true,
                     &drain->upcoming};
    return pass_checks(writer, rows, (Selection){rows->count}, helper->error) &&
           fork_update(helper->fork, &change, helper->error);
}

static Drain *fork_drain(Drain *drain, int number, Error *error) {
    Writer *writer = (Writer *)drain;
    Helper **helper = &writer->helpers[number];
    if (!*helper)
        *helper = arena_alloc(&writer->command->arena,
                              sizeof(Helper) + sizeof(Vector) * (size_t)writer->changed_count);
    Fork *fork = *helper ? store_fork(writer->session->database->store, writer->table, writer->changed,
                                      writer->changed_count)
                         : NULL;
    if (!fork) return NULL;
    **helper = (Helper){{store_helped_batch}, writer, fork, error};
    return &(*helper)->drain;
}

static void join_drain(Drain *drain) {
    const Helper *helper = (const Helper *)drain;
    fork_join(helper->fork);
    helper->writer->command->drained += (int32_t)drain->taken;
}

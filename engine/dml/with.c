/* Writes inside WITH. Each item up to the last write is a part: a command of its own, which runs before the
 * rest of the statement and leaves its rows under its name. The whole statement must see the tables as they
 * were, so a table that is read after a part may have changed it is copied first. */
#include "engine/dml/private.h"

#include <string.h>

enum { MAX_PARTS = 100 };

typedef struct Part {
    Command command;
    AstStatement statement;
    Table shape;
    CatalogTable named;
    const Rows *rows;
} Part;

/* A table that the parts so far may change. */
typedef struct Changed {
    const Object *table;
    bool loses_rows, gains_values;
    bool is_read; /* afterwards */
    const Rows *copy;
} Changed;

struct With {
    Attempt attempt;
    Session *session;
    Command *command;
    const Value *values;
    Part *parts;
    int count;
    LIST(Changed) changed;
    BindVariable *variables; /* with the types that the parts so far have given them */
    BindGiven given;
    AstStatement rest;
    Arena rows; /* for one run */
};

static const AstWith *with_of(const AstStatement *statement) {
    return statement->kind == AST_QUERY ? &statement->query->with : &statement->write.with;
}

int with_part_count(const AstStatement *statement) {
    int count = statement && statement->kind <= AST_DELETE ? with_of(statement)->ctes.count : 0;
    while (count && !with_of(statement)->ctes.items[count - 1].write) count--;
    return count;
}

/* Binding */

static Changed *find_changed(const With *with, const CatalogTable *table) {
    for (int i = 0; i < with->changed.count; i++)
        if (&with->changed.items[i].table->table == table) return &with->changed.items[i];
    return NULL;
}

/* A deletion spreads along foreign keys. */
static void note_change(With *with, const Object *table, bool is_delete) {
    if (!find_changed(with, &table->table)) {
        APPEND(&with->attempt, with->changed, (Changed){table});
        APPEND(&with->attempt, with->given.copied, &table->table);
    }
    Changed *changed = find_changed(with, &table->table);
    bool is_known = changed->loses_rows;
    *(is_delete ? &changed->loses_rows : &changed->gains_values) = true;
    if (!is_delete || is_known) return;
    for (CatalogCursor cursor = {0}; catalog_next(with->session->catalog, &cursor);)
        for (int i = 0; object_is_stored_table(cursor.object) && i < cursor.object->keys.count; i++) {
            const ForeignKey *key = &cursor.object->keys.items[i];
            if (key->parent == table->table.table->id && key->on_delete != DELETE_RESTRICT)
                note_change(with, cursor.object, key->on_delete == DELETE_CASCADE);
        }
}

/* An update or a deletion finds its rows by their numbers. Those of a copy hold until a row is deleted, and
 * after deletions alone the table itself has just the old rows that are left. */
static void choose_target(With *with, const AstStatement *statement) {
    const CommandSpec *spec = &with->command->spec;
    AstPath path = statement->write.table;
    const Object *target =
        statement->kind == AST_UPDATE || statement->kind == AST_DELETE
            ? catalog_search(with->session->catalog, scope_path(with->session, spec->scope), OBJECT_TABLE,
                             path.schema, path.name)
            : NULL;
    const Changed *changed = target ? find_changed(with, &target->table) : NULL;
    with->given.copies_target = changed && changed->gains_values;
    if (with->given.copies_target && changed->loses_rows)
        ATTEMPT_FAIL(&with->attempt, STATE_FEATURE_NOT_SUPPORTED,
                     "changing table \"%s\" after WITH has both deleted from it and written to it is not "
                     "supported",
                     path.name);
}

void with_note_reads(With *with, const Bound *bound) {
    for (int i = 0; i < bound->inputs.count; i++) {
        Changed *changed = find_changed(with, bound->inputs.items[i].table);
        if (changed) changed->is_read = true;
    }
}

/* WITH item TABLE item, which lets it be recursive. */
static AstStatement query_of(With *with, const AstCte *cte) {
    const Attempt *attempt = &with->attempt;
    AstQuery *query = NEW(attempt, AstQuery);
    AstExpr *star = NEW(attempt, AstExpr);
    AstFrom *from = NEW(attempt, AstFrom);
    int position = cte->name.position;
    *star = (AstExpr){.kind = AST_STAR, .position = position};
    *from = (AstFrom){.kind = AST_FROM_TABLE, .position = position, .path = {NULL, cte->name.text, position}};
    *query = (AstQuery){AST_SELECT, position,
                        .with = {{(AstCte *)cte, 1}, with_of(with->command->spec.statement)->is_recursive}};
    APPEND(attempt, query->items, (AstItem){star});
    APPEND(attempt, query->from, from);
    return (AstStatement){AST_QUERY, position, .query = query};
}

static void name_rows(With *with, Part *part, const AstCte *cte) {
    Shape shape = part->command.shape;
    const char *name = cte->name.text;
    if (cte->columns.count > shape.count)
        ATTEMPT_FAIL(&with->attempt, STATE_INVALID_COLUMN_REFERENCE,
                     "WITH query \"%s\" has %d columns available but %d columns specified", name, shape.count,
                     cte->columns.count);
    for (int i = 0; i < with->given.named.count; i++)
        if (strcmp(with->given.named.items[i]->object.name, name) == 0)
            ATTEMPT_FAIL(&with->attempt, STATE_DUPLICATE_ALIAS,
                         "WITH query name \"%s\" specified more than once", name);
    Column *columns = NEW_ARRAY(&with->attempt, Column, shape.count + 1);
    for (int i = 0; i < shape.count; i++)
        columns[i] =
            (Column){i < cte->columns.count ? cte->columns.items[i].text : shape.names[i], shape.types[i]};
    part->shape = (Table){name, ORIGIN_STATE, shape.count, .columns = columns, .id = -1};
    part->named = (CatalogTable){{CATALOG_TABLE, "", name}, &part->shape};
    APPEND(&with->attempt, with->given.named, &part->named);
}

static void bind_part(With *with, const AstCte *cte) {
    const CommandSpec *whole = &with->command->spec;
    Part *part = &with->parts[with->count++];
    BindGiven *given = NEW(&with->attempt, BindGiven);
    CommandSpec spec = {FORM_STATEMENT,   whole->scope,   whole->source,
                        &part->statement, .given = given, .whole = with};
    spec.scope.variables = with->variables;
    part->statement = cte->write ? *cte->write : query_of(with, cte);
    command_init(&part->command, with->session, &spec);
    choose_target(with, &part->statement);
    *given = with->given;
    attempt_require(&with->attempt, command_bind_to(with->session, &part->command, with->values));
    const Bound *bound = part->command.bound;
    for (int i = 0; i < whole->scope.variable_count; i++) {
        with->variables[i].type = bound->parameters.items[i].type;
        with->variables[i].is_untyped &= bound->parameters.items[i].is_unused;
    }
    with_note_reads(with, bound);
    name_rows(with, part, cte);
    if (cte->write) note_change(with, object_of(bound->write.target), cte->write->kind == AST_DELETE);
}

static void bind_parts(Attempt *attempt) {
    With *with = (With *)attempt;
    const CommandSpec *spec = &with->command->spec;
    int count = with_part_count(spec->statement);
    if (count > MAX_PARTS)
        ATTEMPT_FAIL(attempt, STATE_PROGRAM_LIMIT_EXCEEDED,
                     "a WITH can have at most %d items up to its last write", MAX_PARTS);
    with->parts = NEW_ARRAY(attempt, Part, count);
    with->variables = NEW_ARRAY(attempt, BindVariable, spec->scope.variable_count + 1);
    for (int i = 0; i < spec->scope.variable_count; i++) with->variables[i] = spec->scope.variables[i];
    for (int i = 0; i < count; i++) bind_part(with, &with_of(spec->statement)->ctes.items[i]);

    with->rest = *spec->statement;
    if (with->rest.kind == AST_QUERY) {
        with->rest.query = NEW(attempt, AstQuery);
        *with->rest.query = *spec->statement->query;
    }
    AstWith *items = (AstWith *)with_of(&with->rest);
    items->ctes.items += count;
    items->ctes.count -= count;
    choose_target(with, &with->rest);
}

const AstStatement *with_bind(Session *session, Command *command, BindRequest *request) {
    With *with = command->with = ARENA_NEW(&command->arena, With);
    if (!with) return session_out_of_memory(session), NULL;
    *with = (With){{&command->arena, &session->error}, session, command, request->values};
    arena_init(&with->rows, &session->memory);
    if (!attempt_run(&with->attempt, bind_parts)) return NULL;
    request->variables = with->variables;
    request->given = &with->given;
    return &with->rest;
}

bool with_depends_on(const With *with, const Object *object) {
    for (int i = 0; with && i < with->count; i++)
        if (command_depends_on(&with->parts[i].command, object)) return true;
    return false;
}

void with_free(With *with) {
    if (!with) return;
    for (int i = 0; i < with->count; i++) command_fini(&with->parts[i].command);
    arena_fini(&with->rows);
}

/* Running */

bool with_run(Session *session, With *with, const Value *variables) {
    arena_reset(&with->rows);
    for (Changed *changed = with->changed.items;
         with->changed.count && changed < with->changed.items + with->changed.count; changed++) {
        const Table *table = changed->table->table.table;
        if (!changed->is_read) continue;
        Type types[table->column_count + 1];
        for (int i = 0; i < table->column_count; i++) types[i] = table->columns[i].type;
        changed->copy = rows_copy(&with->rows, &snapshot_table(session->snapshot, table)->rows,
                                  (Shape){table->column_count, NULL, types});
        if (!changed->copy) return session_out_of_memory(session);
    }
    for (Part *part = with->parts; part < with->parts + with->count; part++) {
        Outcome outcome;
        if (!command_run(session, &part->command, variables, &outcome)) return false;
        part->rows = rows_copy(&with->rows, outcome.rows, part->command.shape);
        if (!part->rows) return session_out_of_memory(session);
    }
    return true;
}

const Rows *with_rows(const With *with, const CatalogTable *table) {
    for (int i = 0; with && i < with->count; i++)
        if (&with->parts[i].named == table) return with->parts[i].rows;
    const Changed *changed = with ? find_changed(with, table) : NULL;
    return changed ? changed->copy : NULL;
}

/* Errors, limits, catalog access and hidden parameters. */
#include "query/bind/binder.h"

#include "query/bind/make.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *kind_name(CatalogKind kind) {
    static const char *const names[] = {[CATALOG_TABLE] = "table",
                                        [CATALOG_VIEW] = "view",
                                        [CATALOG_ROUTINE] = "function",
                                        [CATALOG_ENUM] = "type"};
    return names[kind];
}

/* The line shown is the innermost text's, but the position is always in the statement. */
void binder_raise(Binder *b, int position) {
    const Body *body = b->body;
    if (b->hint[0])
        error_hint(b->attempt.error, "%s", b->hint);
    else if (body->object && !b->attempt.error->hint[0] && body->object != b->defined)
        error_hint(b->attempt.error, "This is in the definition of %s \"%s\".", kind_name(body->object->kind),
                   body->object->name);
    if (position >= 0) error_locate(b->attempt.error, body->source.text, position - body->source.start);
    for (; body->caller; body = body->caller) position = body->call_position;
    b->attempt.error->position = position < body->source.start ? -1 : position - body->source.start;
    attempt_stop(&b->attempt);
}

void binder_fail(Binder *b, int position, SqlState state, const char *format, ...) {
    char message[2 * ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(b->attempt.error, state, "%s", message);
    binder_raise(b, position);
}

void binder_hint(Binder *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(b->hint, sizeof b->hint, format, arguments);
    va_end(arguments);
}

typedef struct InnerAttempt {
    Attempt attempt;
    Binder *binder;
    void (*work)(Binder *b, void *context);
    void *context;
} InnerAttempt;

static void belong_to(Binder *b, const Attempt *attempt) {
    b->attempt = *attempt;
    b->scratch = attempt_in(attempt, b->scratch.arena);
}

static void run_inner(Attempt *attempt) {
    const InnerAttempt *inner = (const InnerAttempt *)attempt;
    belong_to(inner->binder, attempt);
    inner->work(inner->binder, inner->context);
}

bool binder_try(Binder *b, void (*work)(Binder *b, void *context), void *context) {
    Attempt outer = b->attempt;
    InnerAttempt inner = {outer, b, work, context};
    bool is_done = attempt_run(&inner.attempt, run_inner);
    belong_to(b, &outer);
    return is_done;
}

const Text *binder_text(Binder *b, const char *bytes, size_t length) {
    return attempt_allocated(&b->attempt, text_new(b->attempt.arena, bytes, length));
}

void binder_descend(Binder *b, int position) {
    if (++b->nesting > BIND_MAX_NESTING)
        binder_fail(b, position, STATE_STATEMENT_TOO_COMPLEX, "statement is nested more than %d levels deep",
                    BIND_MAX_NESTING);
    binder_charge(b, position, 1);
}

void binder_charge(Binder *b, int position, int size) {
    if (!interrupt_check(b->request->interrupt, b->attempt.error)) binder_raise(b, -1);
    if (b->expansion_depth > 0 && (b->expansion_size += size) > BIND_MAX_EXPANSION)
        binder_fail(b, position, STATE_STATEMENT_TOO_COMPLEX, "statement expands to more than %d parts",
                    BIND_MAX_EXPANSION);
}

void binder_limit(Binder *b, int position, int count, int limit, const char *what) {
    if (count > limit)
        binder_fail(b, position, STATE_PROGRAM_LIMIT_EXCEEDED, "a query can have at most %d %s", limit, what);
}

bool body_changes_rights(const Body *body) {
    const char *reader = body->caller->role;
    return reader && body->role && strcmp(reader, body->role) != 0;
}

void binder_enter(Binder *b, Body *body, int position) {
    for (const Body *outer = b->body; outer; outer = outer->caller) {
        if (outer->object != body->object || body->object->kind == CATALOG_TABLE) continue;
        binder_hint(b,
                    "Views and SQL functions are expanded where they are used. Use WITH RECURSIVE instead.");
        binder_fail(b, position, STATE_INVALID_OBJECT_DEFINITION, "%s \"%s\" refers to itself",
                    kind_name(body->object->kind), body->object->name);
    }
    body->caller = b->body;
    body->call_position = position;
    body->path = search_path_within(b->body->path, body->object);
    if (!body->definer) body->definer = b->body->definer;
    if (!b->bound->foreign && body->object->kind != CATALOG_TABLE && body_changes_rights(body))
        b->bound->foreign = body->object;
    b->body = body;
    b->expansion_depth++;
}

void binder_leave(Binder *b) {
    assert(b->body->caller && b->expansion_depth > 0);
    b->body = b->body->caller;
    b->expansion_depth--;
}

const CatalogObject *binder_find(Binder *b, CatalogKind kind, AstPath path) {
    const CatalogObject *found =
        b->catalog->find(b->catalog->user, b->body->path, kind, path.schema, path.name);
    const CatalogObject *defined = b->defined;
    bool is_replaced = found && defined && found->kind == CATALOG_VIEW && defined->kind == CATALOG_VIEW &&
                       !strcmp(found->name, defined->name) && !strcmp(found->schema, defined->schema);
    return is_replaced ? defined : found;
}

void binder_missing(Binder *b, CatalogKind kind, AstPath path) {
    if (path.schema && !b->catalog->has_schema(b->catalog->user, path.schema))
        binder_fail(b, path.position, STATE_INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", path.schema);
    Suggestion suggestion = {.name.wanted = path.name};
    suggestion_add_objects(b, &suggestion, kind);
    suggestion_hint(b, &suggestion);
    binder_fail(b, path.position, kind == CATALOG_ENUM ? STATE_UNDEFINED_OBJECT : STATE_UNDEFINED_TABLE,
                "%s \"%s%s%s\" does not exist", kind == CATALOG_ENUM ? "type" : "relation",
                path.schema ? path.schema : "", path.schema ? "." : "", path.name);
}

void binder_depend(Binder *b, const CatalogObject *object) {
    if (object == b->defined) return;
    for (int i = 0; i < b->bound->dependencies.count; i++)
        if (b->bound->dependencies.items[i] == object) return;
    APPEND(&b->attempt, b->bound->dependencies, object);
}

void binder_use(Binder *b, const CatalogObject *object, AstPrivilege privilege, int position) {
    const CatalogReader *catalog = b->catalog;
    if (catalog->is_allowed && b->body->role && object != b->defined &&
        !catalog->is_allowed(catalog->user, b->body->role, object, privilege))
        binder_fail(b, position, STATE_INSUFFICIENT_PRIVILEGE, "permission denied for %s %s",
                    kind_name(object->kind), object->name);
    binder_depend(b, object);
}

Expr *binder_parameter(Binder *b, Parameter wanted) {
    int number = b->request->variable_count;
    for (; number < b->bound->parameters.count; number++) {
        const Parameter *known = &b->bound->parameters.items[number];
        if (known->kind == wanted.kind && known->column == wanted.column &&
            known->is_optional == wanted.is_optional &&
            (!wanted.setting || !strcmp(known->setting, wanted.setting)))
            break;
    }
    binder_limit(b, -1, number - b->request->variable_count, BIND_MAX_ITEMS, "settings");
    if (number == b->bound->parameters.count) APPEND(&b->attempt, b->bound->parameters, wanted);
    return make_parameter(b, number);
}

static void memo_grow(Binder *b, Memo *memo) {
    Memo grown = {.count = memo->count, .capacity = memo->capacity ? memo->capacity * 4 : 64};
    grown.entries = NEW_ARRAY(&b->scratch, MemoEntry, grown.capacity);
    for (int i = 0; i < memo->capacity; i++) {
        if (!memo->entries[i].item) continue;
        uint64_t slot = memo->entries[i].hash;
        while (grown.entries[slot &= (uint64_t)grown.capacity - 1].item) slot++;
        grown.entries[slot] = memo->entries[i];
    }
    *memo = grown;
}

MemoEntry *memo_entry(Binder *b, Memo *memo, uint64_t hash,
                      bool (*matches)(const void *item, const void *key), const void *key) {
    binder_charge(b, -1, 0);
    if (memo->count * 2 >= memo->capacity) memo_grow(b, memo);
    for (uint64_t slot = hash;; slot++) {
        MemoEntry *entry = &memo->entries[slot & ((uint64_t)memo->capacity - 1)];
        if (!entry->item) {
            entry->hash = hash;
            memo->count++;
            return entry;
        }
        if (entry->hash == hash && matches(entry->item, key)) return entry;
    }
}

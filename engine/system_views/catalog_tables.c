/* The tables of the schema "catalog". */
#include "engine/system_views/private.h"

#include <string.h>

static const Value null = {.is_null = true};

static Value milliseconds(int64_t nanoseconds) {
    return nanoseconds < 0 ? null : (Value){.real = (double)nanoseconds / 1e6};
}

static Value definition(VirtualRows *rows, const Object *object) {
    Sql sql = {&rows->attempt};
    describe_object(&sql, object);
    if (object->kind == OBJECT_TABLE) describe_foreign_keys(&sql, rows->session->catalog, object);
    if (sql.length) sql.text[sql.length - 1] = '\0';
    return TEXT(sql.text);
}

static Value type_text(VirtualRows *rows, Type type) {
    Sql sql = {&rows->attempt};
    sql_add_type(&sql, type);
    return TEXT(sql.text);
}

static const Rows *stored_rows(VirtualRows *rows, const Object *table) {
    return &snapshot_table(rows->session->snapshot, table->table.table)->rows;
}

static void fill_tables(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind > OBJECT_VIEW) continue;
        bool is_stored = object_is_stored_table(object);
        ADD_ROW(rows, TEXT(object->named.schema), TEXT(object->named.name),
                TEXT(is_stored ? object_kind_name(object) : "view"),
                is_stored ? virtual_integer(stored_rows(rows, object)->count) : null,
                TEXT(origin_name(object->origin)), TEXT(object->named.owner), definition(rows, object),
                TEXT(object_comment(object, "")));
    }
}

/* A view that does not bind has no columns; catalog.problems says why. Its bound query is large, so it goes
 * in an arena of its own, and nothing may leave the attempt until that is freed. */
static void add_view_columns(VirtualRows *rows, const Object *view) {
    Session *session = rows->session;
    Arena arena;
    CatalogReader reader;
    arena_init(&arena, &session->memory);
    BindRequest request = bind_request(session, &reader, &arena, view->named.owner, view->source);
    const Bound *bound = bind_definition(&request, &view->named, &session->error);
    bool ok = bound || session->error.state != STATE_OUT_OF_MEMORY;

    int count = bound ? bound->column_count : 0;
    Column *columns = ARENA_ARRAY(rows->attempt.arena, Column, count);
    ok = ok && columns;
    for (int i = 0; ok && i < count; i++) {
        columns[i] =
            (Column){arena_string(rows->attempt.arena, bound->column_names[i]), bound->query->types.items[i]};
        ok = columns[i].name;
    }

    arena_fini(&arena);
    attempt_require(&rows->attempt, ok || session_out_of_memory(session));
    for (int i = 0; i < count; i++)
        ADD_ROW(rows, TEXT(view->named.schema), TEXT(view->named.name), TEXT(columns[i].name),
                virtual_integer(i + 1), type_text(rows, columns[i].type), virtual_integer(false), null, null,
                TEXT(object_comment(view, columns[i].name)), catalog_id(view), virtual_integer(-1), TEXT(""));
}

/* Modifiers and identities are written as PostgreSQL's catalog has them. */
static void fill_columns(VirtualRows *rows) {
    static const char *const identities[] = {
        "", [AST_IDENTITY_BY_DEFAULT] = "d", [AST_IDENTITY_ALWAYS] = "a"};
    FOR_EACH_OBJECT(object) {
        if (object->kind == OBJECT_VIEW) add_view_columns(rows, object);
        for (int i = 0; object->kind == OBJECT_TABLE && i < object->table.table->column_count; i++) {
            const Column *column = &object->table.table->columns[i];
            CatalogColumn rule = object->table.columns ? object->table.columns[i] : (CatalogColumn){0};
            ADD_ROW(rows, TEXT(object->named.schema), TEXT(object->named.name), TEXT(column->name),
                    virtual_integer(i + 1), type_text(rows, column->type), virtual_integer(column->not_null),
                    TEXT(rule.identity ? "identity" : rule.default_value.source.text),
                    TEXT(rule.generated.source.text), TEXT(object_comment(object, column->name)),
                    catalog_id(object), virtual_integer(rule.modifier ? rule.modifier + 4 : -1),
                    TEXT(identities[rule.identity]));
        }
    }
}

static void fill_indexes(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        for (int i = 0; object->kind == OBJECT_TABLE && i < object->table.table->index_count; i++) {
            const Table *table = object->table.table;
            const Index *index = &table->indexes[i];
            Sql columns = {&rows->attempt};
            for (int j = 0; j < index->column_count; j++)
                sql_add(&columns, "%s%s", j ? ", " : "", table->columns[index->columns[j]].name);
            ADD_ROW(rows, TEXT(object->named.schema), TEXT(object->named.name), TEXT(index->name),
                    TEXT(columns.text), virtual_integer(index->is_unique));
        }
    }
}

static Value catalog_arguments(VirtualRows *rows, const Object *object) {
    Sql sql = {&rows->attempt, ""};
    sql_add_fields(&sql, object->routine.arguments, object->routine.argument_count);
    return TEXT(sql.text);
}

static Value catalog_result(VirtualRows *rows, const Object *object) {
    const CatalogRoutine *routine = &object->routine;
    if (!routine->result_count) return null;
    if (object->declaration->result.kind == AST_TYPE_VOID) return TEXT("void");
    if (routine->kind != ROUTINE_TABLE) return type_text(rows, routine->results[0].type);
    Sql sql = {&rows->attempt};
    sql_add(&sql, "TABLE (");
    sql_add_fields(&sql, routine->results, routine->result_count);
    sql_add(&sql, ")");
    return TEXT(sql.text);
}

static void fill_routines(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_ROUTINE) continue;
        Sql names = {&rows->attempt, ""}, types = {&rows->attempt, ""};
        for (int i = 0; i < object->routine.argument_count; i++) {
            const CatalogField *argument = &object->routine.arguments[i];
            sql_add(&names, "%s%s", i ? "\n" : "", argument->name ? argument->name : "");
            sql_add(&types, "%s", i ? "\n" : "");
            sql_add_type(&types, argument->type);
        }
        ADD_ROW(rows, TEXT(object->named.schema), TEXT(object->named.name), TEXT(object_kind_name(object)),
                catalog_arguments(rows, object), catalog_result(rows, object),
                TEXT(origin_name(object->origin)), TEXT(object->named.owner), definition(rows, object),
                TEXT(object_comment(object, "")), catalog_id(object),
                TEXT(object->declaration->language == AST_LANGUAGE_PLPGSQL ? "plpgsql" : "sql"),
                virtual_integer(object->routine.is_security_definer), TEXT(names.text), TEXT(types.text));
    }
}

static void fill_enums(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        for (int i = 0; object->kind == OBJECT_ENUM && i < object->enumeration.label_count; i++)
            ADD_ROW(rows, TEXT(object->named.schema), TEXT(object->named.name), virtual_integer(i),
                    {.text = object->enumeration.first->type.labels[i]});
    }
}

static void add_schedule(VirtualRows *rows, const char *name) {
    ObjectList order;
    if (!schedule_order(rows->session->catalog, name, rows->attempt.arena, &order, &rows->session->error))
        attempt_stop(&rows->attempt);
    for (int i = 0; i < order.count; i++) {
        const Object *system = order.items[i];
        const SystemStatistics *statistics = system->system.statistics;
        int64_t runs = atomic_load(&statistics->timed_runs);
        ADD_ROW(rows, TEXT(name), virtual_integer(i + 1), TEXT(system->named.name),
                virtual_integer(system->system.is_enabled), virtual_integer(atomic_load(&statistics->rows)),
                milliseconds(atomic_load(&statistics->nanoseconds)), virtual_integer(runs),
                milliseconds(runs ? atomic_load(&statistics->total_nanoseconds) : -1),
                TEXT(origin_name(system->origin)), definition(rows, system));
    }
}

static void fill_systems(VirtualRows *rows) {
    LIST(const char *) seen = {0};
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_SYSTEM) continue;
        const char *name = object->system.definition->schedule.text;
        bool is_new = true;
        for (int i = 0; i < seen.count; i++) is_new &= strcmp(seen.items[i], name) != 0;
        if (!is_new) continue;
        APPEND(&rows->attempt, seen, name);
        add_schedule(rows, name);
    }
}

static void fill_timings(VirtualRows *rows) {
    Timing *timing = NEW(&rows->attempt, Timing);
    for (int i = 0; timings_read(rows->session->database, i, timing); i++)
        for (const TimedPart *part = timing->parts; part < timing->parts + timing->count; part++)
            ADD_ROW(rows, TEXT(timing->subject), milliseconds(timing->nanoseconds),
                    virtual_integer(part - timing->parts + 1), TEXT(part->name), virtual_integer(part->runs),
                    virtual_integer(part->rows), milliseconds(part->nanoseconds));
}

static void fill_components(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_TABLE || !object->is_component) continue;
        const Table *table = object->table.table;
        const Rows *stored = stored_rows(rows, object);
        Sql path = {&rows->attempt}, fields = {&rows->attempt};
        sql_add_path(&path, object);
        Value name = TEXT(path.text);
        for (int32_t row = 0; row < stored->count; row++) {
            fields.length = 0;
            for (int i = 1; i < table->column_count; i++) {
                Type type = table->columns[i].type;
                Value value = vector_get(stored->columns[i], type_physical(type), row);
                sql_add(&fields, "%s%s=%s", i > 1 ? " " : "", table->columns[i].name,
                        value.is_null ? "NULL"
                                      : text_bytes(attempt_allocated(
                                            &rows->attempt, value_format(value, type, rows->attempt.arena))));
            }
            ADD_ROW(rows, vector_get(stored->columns[0], PHYSICAL_I32, row), name,
                    TEXT(fields.text ? fields.text : ""));
        }
    }
}

typedef struct Usage {
    Colonnade *database;
    ObjectList objects;
    TableUsage *tables;
    StoreUsage store;
} Usage;

static void measure(void *user) {
    Usage *usage = user;
    usage->store = store_usage(usage->database->store);
    for (int i = 0; i < usage->objects.count; i++)
        if (object_is_stored_table(usage->objects.items[i]))
            usage->tables[i] = store_table_usage(usage->objects.items[i]->table.table);
}

/* The rows add up to all that the database has allocated. */
static void fill_memory(VirtualRows *rows) {
    Session *session = rows->session;
    Usage usage = {session->database, catalog_list(session->catalog, &rows->attempt)};
    usage.tables = NEW_ARRAY(&rows->attempt, TableUsage, usage.objects.count);
    if (!session_with_store(session, measure, &usage)) attempt_stop(&rows->attempt);
    int64_t own = (int64_t)atomic_load(&session->memory.used);
    int64_t rest = (int64_t)atomic_load(&session->database->memory.used) - own - (int64_t)usage.store.log;
    for (int i = 0; i < usage.objects.count; i++) {
        static const char *const parts[] = {"columns", "indexes", "texts", "snapshots"};
        const Object *table = usage.objects.items[i];
        size_t sizes[] = {usage.tables[i].columns, usage.tables[i].indexes, usage.tables[i].texts,
                          usage.tables[i].copies};
        for (int j = 0; j < 4; j++) {
            if (!sizes[j]) continue;
            ADD_ROW(rows, TEXT(parts[j]), TEXT(table->named.schema), TEXT(table->named.name),
                    virtual_integer((int64_t)sizes[j]));
            rest -= (int64_t)sizes[j];
        }
    }
    ADD_ROW(rows, TEXT("undo and history"), null, null, virtual_integer((int64_t)usage.store.log));
    ADD_ROW(rows, TEXT("this session"), null, null, virtual_integer(own));
    ADD_ROW(rows, TEXT("definitions and other sessions"), null, null, virtual_integer(rest > 0 ? rest : 0));
}

static void fill_roles(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_ROLE) continue;
        const Role *role = &object->role;
        Sql groups = {&rows->attempt, ""};
        for (int i = 0; i < role->groups.count; i++)
            sql_add(&groups, "%s%s", i ? ", " : "", role->groups.items[i]);
        ADD_ROW(rows, TEXT(object->named.name), virtual_integer(role->can_log_in),
                virtual_integer(role->is_superuser),
                role->connection_limit < 0 ? null : virtual_integer(role->connection_limit),
                TEXT(groups.text), virtual_integer(role->verifier != NULL));
    }
}

static void fill_grants(VirtualRows *rows) {
    static const char *const names[] = {"SELECT",   "INSERT",  "UPDATE", "DELETE",
                                        "TRUNCATE", "EXECUTE", "USAGE",  "CREATE"};
    FOR_EACH_OBJECT(object) {
        for (int i = 0; i < object->grants.count; i++)
            for (int bit = 0; bit < 8; bit++)
                if (object->grants.items[i].privileges >> bit & 1)
                    ADD_ROW(rows, TEXT(object_kind_name(object)), TEXT(object->named.schema),
                            TEXT(object->named.name), TEXT(object->grants.items[i].role), TEXT(names[bit]));
    }
}

static void fill_problems(VirtualRows *rows) {
    Session *session = rows->session;
    FOR_EACH_OBJECT(object) {
        bool is_used;
        if (definition_check(session, object, NULL, &is_used)) continue;
        if (session->error.state == STATE_OUT_OF_MEMORY) attempt_stop(&rows->attempt);
        report_clear(session);
        ADD_ROW(rows, TEXT(object_kind_name(object)), TEXT(object->named.schema), TEXT(object->named.name),
                TEXT(session->error.message), TEXT(session->error.line + strspn(session->error.line, " ")));
    }
}

/* clang-format off */
static const VirtualTable tables[] = {
    {"tables", fill_tables, {
        {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"kind", TYPE_TEXT}, {"row_count", TYPE_INTEGER},
        {"origin", TYPE_TEXT}, {"owner", TYPE_TEXT}, {"definition", TYPE_TEXT}, {"description", TYPE_TEXT}}},
    {"columns", fill_columns, {
        {"schema", TYPE_TEXT}, {"table_name", TYPE_TEXT}, {"name", TYPE_TEXT}, {"position", TYPE_INTEGER},
        {"type", TYPE_TEXT}, {"not_null", TYPE_BOOLEAN}, {"default_value", TYPE_TEXT}, {"generated", TYPE_TEXT},
        {"description", TYPE_TEXT}, {"table_id", TYPE_INTEGER}, {"modifier", TYPE_INTEGER}, {"identity", TYPE_TEXT}}},
    {"indexes", fill_indexes, {
        {"schema", TYPE_TEXT}, {"table_name", TYPE_TEXT}, {"name", TYPE_TEXT}, {"columns", TYPE_TEXT},
        {"is_unique", TYPE_BOOLEAN}}},
    {"routines", fill_routines, {
        {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"kind", TYPE_TEXT}, {"arguments", TYPE_TEXT},
        {"result", TYPE_TEXT}, {"origin", TYPE_TEXT}, {"owner", TYPE_TEXT}, {"definition", TYPE_TEXT},
        {"description", TYPE_TEXT}, {"id", TYPE_INTEGER}, {"language", TYPE_TEXT},
        {"is_security_definer", TYPE_BOOLEAN}, {"argument_names", TYPE_TEXT}, {"argument_types", TYPE_TEXT}}},
    {"enums", fill_enums, {
        {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"number", TYPE_INTEGER}, {"label", TYPE_TEXT}}},
    {"systems", fill_systems, {
        {"schedule", TYPE_TEXT}, {"position", TYPE_INTEGER}, {"name", TYPE_TEXT}, {"enabled", TYPE_BOOLEAN},
        {"last_rows", TYPE_BIGINT}, {"last_ms", TYPE_DOUBLE}, {"runs", TYPE_BIGINT}, {"total_ms", TYPE_DOUBLE},
        {"origin", TYPE_TEXT}, {"definition", TYPE_TEXT}}},
    {"timings", fill_timings, {
        {"subject", TYPE_TEXT}, {"whole_ms", TYPE_DOUBLE}, {"position", TYPE_INTEGER}, {"name", TYPE_TEXT},
        {"runs", TYPE_BIGINT}, {"rows", TYPE_BIGINT}, {"ms", TYPE_DOUBLE}}},
    {"components", fill_components, {
        {"entity", TYPE_INTEGER}, {"component", TYPE_TEXT}, {"fields", TYPE_TEXT}}},
    {"memory", fill_memory, {
        {"part", TYPE_TEXT}, {"schema", TYPE_TEXT}, {"table_name", TYPE_TEXT}, {"bytes", TYPE_BIGINT}}},
    {"roles", fill_roles, {
        {"name", TYPE_TEXT}, {"can_log_in", TYPE_BOOLEAN}, {"is_superuser", TYPE_BOOLEAN},
        {"connection_limit", TYPE_INTEGER}, {"member_of", TYPE_TEXT}, {"has_password", TYPE_BOOLEAN}}},
    {"grants", fill_grants, {
        {"kind", TYPE_TEXT}, {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"role", TYPE_TEXT},
        {"privilege", TYPE_TEXT}}},
    {"problems", fill_problems, {
        {"kind", TYPE_TEXT}, {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"message", TYPE_TEXT},
        {"line", TYPE_TEXT}}},
};
/* clang-format on */

bool catalog_tables_install(Session *session) {
    bool ok = session_enter(session);
    for (size_t i = 0; ok && i < sizeof tables / sizeof *tables; i++)
        ok = virtual_table_define(session, CATALOG_SCHEMA, &tables[i]);
    return session_leave(session, ok && object_tables_install(session));
}

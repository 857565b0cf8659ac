/* A later version of an application may take a name that a save has for an object of its own. That object
 * steps aside: a schema, system or schedule gets the prefix "saved_", and anything else moves to the schema
 * with that prefix, which the save's definitions then search first.
 *
 * A replacement of a built-in is written just as a new object is. What tells them apart is the list of the
 * names that were built in when the save was written, whose words docs/save-format.md describes. */
#include "engine/persist/save.h"
#include "grammar/lemon.h"
#include "grammar/token.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define PREFIX "saved_"

/* Lists of names */

static const ObjectKind SCHEDULE = OBJECT_ROLE + 1, NO_KIND = OBJECT_ROLE + 2;

/* The word for a name. That of a routine or a system is left open, for its argument count or its schedule. */
static const char *word_of(const Attempt *attempt, Name name) {
    bool has_schema = *name.schema && strcmp(name.schema, PUBLIC_NAME) != 0;
    const char *before = name.kind == OBJECT_ENUM ? ":" : name.kind == SCHEDULE ? "@" : "";
    const char *after = name.kind == OBJECT_ROUTINE  ? "/"
                        : name.kind == OBJECT_SYSTEM ? "@"
                        : name.kind == OBJECT_SCHEMA ? "."
                                                     : "";
    return sql_text(attempt, "%s%s%s%s%s", before, has_schema ? name.schema : "", has_schema ? "." : "",
                    name.name, after);
}

static const char *whole_word_of(const Attempt *attempt, Name name, int argument_count,
                                 const char *schedule) {
    const char *word = word_of(attempt, name);
    return name.kind == OBJECT_ROUTINE  ? sql_text(attempt, "%s%d", word, argument_count)
           : name.kind == OBJECT_SYSTEM ? sql_text(attempt, "%s%s", word, schedule)
                                        : word;
}

/* An open word matches whatever completes it, and a schedule's matches each of its systems. */
static bool has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at++)
        if ((*word == '@' || (at > list && isspace((unsigned char)at[-1]))) &&
            (strchr("/@.", word[length - 1]) || isspace((unsigned char)at[length])))
            return true;
    return false;
}

const char *built_in_names(ObjectList objects, const Attempt *attempt) {
    Sql list = {attempt};
    sql_add(&list, " ");
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (object->kind == OBJECT_ROLE) continue;
        sql_add(&list, "%s ",
                whole_word_of(attempt, (Name){object->kind, object->named.schema, object->named.name},
                              object->kind == OBJECT_ROUTINE ? object->routine.argument_count : 0,
                              object->kind == OBJECT_SYSTEM ? object->system.definition->schedule.text : ""));
    }
    return list.text;
}

/* What a saved statement defines */

typedef struct Definition {
    const AstStatement *ast; /* NULL if it does not parse, which running it will report */
    const char *path, *text; /* its search path, and what follows that */
    Name name, schedule;
    const char *whole_word;
} Definition;

static ObjectKind kind_made_by(AstStatementKind kind) {
    switch (kind) {
    case AST_CREATE_TABLE:
    case AST_CREATE_COMPONENT: return OBJECT_TABLE;
    case AST_CREATE_VIEW: return OBJECT_VIEW;
    case AST_CREATE_FUNCTION:
    case AST_CREATE_PROCEDURE: return OBJECT_ROUTINE;
    case AST_CREATE_ENUM: return OBJECT_ENUM;
    case AST_CREATE_SYSTEM: return OBJECT_SYSTEM;
    case AST_CREATE_SCHEMA: return OBJECT_SCHEMA;
    default: return NO_KIND;
    }
}

static AstStatement *parse(const Attempt *attempt, const char *text, int *offset) {
    AstStatement *ast = NULL;
    Error error;
    if (parse_statement(attempt->arena, text, offset, &ast, &error)) return ast;
    return error.state == STATE_OUT_OF_MEMORY ? attempt_allocated(attempt, NULL) : NULL;
}

static Definition read_definition(const Attempt *attempt, const char *sql) {
    int offset = 0;
    const AstStatement *ast = parse(attempt, sql, &offset);
    Definition read = {.path = PUBLIC_NAME, .text = sql, .name = {NO_KIND}, .schedule = {NO_KIND}};
    if (ast && ast->kind == AST_SET && ast->setting.value && strcmp(ast->setting.name, "search_path") == 0) {
        read.path = ast->setting.value;
        read.text += offset;
        ast = parse(attempt, read.text, &(int){0});
    }
    read.ast = ast;
    ObjectKind kind = ast ? kind_made_by(ast->kind) : NO_KIND;
    if (kind == NO_KIND) return read;
    const char *first = sql_text(attempt, "%.*s", (int)strcspn(read.path, ","), read.path);
    read.name = (Name){kind,
                       kind > OBJECT_ENUM ? ""
                       : ast->path.schema ? ast->path.schema
                                          : first,
                       ast->path.name};
    if (kind == OBJECT_SYSTEM) read.schedule = (Name){SCHEDULE, "", ast->system.schedule.text};
    read.whole_word = whole_word_of(
        attempt, read.name, kind == OBJECT_ROUTINE ? ast->routine.arguments.count : 0, read.schedule.name);
    return read;
}

void save_note_built_ins(Save *save, const Baseline *baseline, const Attempt *attempt) {
    Sql list = {attempt};
    sql_add(&list, " ");
    for (int i = 0; baseline->names && i < save->definitions.count; i++) {
        Definition read = read_definition(attempt, save->definitions.items[i].sql);
        if (read.name.kind == NO_KIND) continue;
        const char *words[] = {read.whole_word, word_of(attempt, read.name),
                               read.schedule.name ? word_of(attempt, read.schedule) : read.whole_word};
        for (size_t k = 0; k < sizeof words / sizeof *words; k++)
            if (has_word(baseline->names, words[k]) && !has_word(list.text, words[k]))
                sql_add(&list, "%s ", words[k]);
    }
    save->built_ins = list.text;
}

/* Finding what must step aside */

static bool is_moved(const Moves *moves, Name name) {
    for (const Name *moved = moves->names.items;
         moves->names.count && moved < moves->names.items + moves->names.count; moved++)
        if ((moved->kind == name.kind || (moved->kind <= OBJECT_VIEW && name.kind <= OBJECT_VIEW)) &&
            strcmp(moved->name, name.name) == 0 && strcmp(moved->schema, name.schema) == 0)
            return true;
    return false;
}

static void run(const Moves *moves, const char *sql) {
    attempt_require(moves->attempt,
                    save_run_statement(moves->session, &(SavedStatement){ORIGIN_USER, OWNER_NAME, "", sql},
                                       false, false));
}

/* Whoever may reach a schema may reach what has left it. */
static void make_side_schema(const Moves *moves, const char *name) {
    const Object *schema = catalog_find(moves->session->catalog, OBJECT_SCHEMA, NULL, name);
    run(moves, sql_text(moves->attempt, "CREATE SCHEMA \"" PREFIX "%s\"", name));
    for (int i = 0; schema && i < schema->grants.count; i++) {
        Sql grant = {moves->attempt};
        sql_add(&grant, "GRANT USAGE ON SCHEMA \"" PREFIX "%s\" TO ", name);
        sql_add_name(&grant, schema->grants.items[i].role);
        if (schema->grants.items[i].privileges & AST_MAY_USE) run(moves, grant.text);
    }
}

static void move_if_taken(Moves *moves, const char *built_ins, Name name) {
    static const char *const kinds[] = {"table",  "view",   "routine", "type",
                                        "system", "schema", "",        "schedule"};
    if (name.kind == NO_KIND || is_moved(moves, name)) return;
    const Attempt *attempt = moves->attempt;
    const char *word = word_of(attempt, name);
    bool goes_with_schema = is_moved(moves, (Name){OBJECT_SCHEMA, "", name.schema});
    if (!goes_with_schema && (has_word(built_ins, word) || !has_word(moves->baseline->names, word))) return;
    APPEND(attempt, moves->names,
           (Name){name.kind, attempt_string(attempt, name.schema), attempt_string(attempt, name.name)});
    if (goes_with_schema) return;
    if (*name.schema) make_side_schema(moves, name.schema);
    Error notice;
    error_set(&notice, STATE_WARNING,
              "the name \"%s\" is now built in, so the save's %s has become " PREFIX "%s%s%s", name.name,
              kinds[name.kind], name.schema, *name.schema ? "." : "", name.name);
    report_notice(moves->session, "notice", &notice);
}

/* Rewriting statements */

static bool spells(const char *text, Token token, const char *name) {
    bool is_quoted = text[token.start] == '"';
    size_t length = (size_t)(token.end - token.start - 2 * is_quoted);
    return token.kind != TK_STRING && strlen(name) == length &&
           (is_quoted ? strncmp : strncasecmp)(text + token.start + is_quoted, name, length) == 0;
}

/* What the prefix goes before, if the token is such a name. `expected` is the kind that its place calls for.
 */
static const char *renamed_at(const Moves *moves, const char *text, Token token, ObjectKind expected) {
    Token dot = token_scan(text, token.end), member = dot.kind == TK_DOT ? token_scan(text, dot.end) : dot;
    for (const Name *moved = moves->names.items;
         moves->names.count && moved < moves->names.items + moves->names.count; moved++) {
        if (!*moved->schema && moved->kind == expected && spells(text, token, moved->name))
            return moved->name;
        if (*moved->schema && dot.kind == TK_DOT && spells(text, token, moved->schema) &&
            spells(text, member, moved->name))
            return moved->schema;
    }
    return NULL;
}

/* The kind of the name that may follow this token. `in_header` is true between CREATE SYSTEM and its body. */
static ObjectKind expected_after(Token token, ObjectKind expected, bool in_header) {
    switch (token.kind) {
    case TK_SCHEMA: return OBJECT_SCHEMA;
    case TK_SYSTEM: return OBJECT_SYSTEM;
    case TK_SCHEDULE: return SCHEDULE;
    case TK_IF:
    case TK_NOT:
    case TK_EXISTS: return expected;
    case TK_IN: return in_header ? SCHEDULE : NO_KIND;
    default: return in_header ? OBJECT_SYSTEM : NO_KIND;
    }
}

/* `read` is NULL for the body of a routine. Sets `*searches` if a moved name may stand without its schema. */
static const char *rewrite(const Moves *moves, const Attempt *attempt, const char *text,
                           const Definition *read, bool *searches) {
    const AstStatement *ast = read ? read->ast : NULL;
    ObjectKind kind = read ? read->name.kind : NO_KIND, expected = NO_KIND;
    AstSource body = kind == OBJECT_ROUTINE ? ast->routine.body : (AstSource){0};
    bool in_header = kind == OBJECT_SYSTEM;
    Sql out = {attempt, ""};
    Token previous = {0};
    for (Token token; (token = token_scan(text, previous.end)).kind > TOKEN_END; previous = token) {
        sql_add(&out, "%.*s", token.start - previous.end, text + previous.end);
        const char *renamed = renamed_at(moves, text, token, expected);
        for (int i = 0; i < moves->names.count; i++)
            *searches |= *moves->names.items[i].schema && spells(text, token, moves->names.items[i].name);
        /* The new search path must not decide where an object is made. */
        if (kind <= OBJECT_ENUM && token.start == ast->path.position) {
            sql_add_name(&out, sql_text(attempt, "%s%s", is_moved(moves, read->name) ? PREFIX : "",
                                        read->name.schema));
            if (ast->path.schema) continue;
            sql_add(&out, ".");
            renamed = NULL;
        }
        if (body.text && token.start < body.start && body.end < token.end)
            sql_add_string(&out, rewrite(moves, attempt, body.text, NULL, searches));
        else if (renamed)
            sql_add_name(&out, sql_text(attempt, PREFIX "%s", renamed));
        else
            sql_add(&out, "%.*s", token.end - token.start, text + token.start);
        in_header &= token.kind != TK_AS && token.kind != TK_WHEN;
        expected = expected_after(token, expected, in_header);
    }
    return out.text;
}

static void move_mentions(const Moves *moves, SavedStatements statements, const Attempt *attempt) {
    for (SavedStatement *statement = statements.items;
         statements.count && statement < statements.items + statements.count; statement++) {
        Definition read = read_definition(attempt, statement->sql);
        bool searches = strcmp(read.path, PUBLIC_NAME) != 0;
        const char *text = rewrite(moves, attempt, read.text, &read, &searches);
        Sql path = {attempt, ""}, sql = {attempt};
        for (const char *at = read.path; *(at += strspn(at, ", ")); at += strcspn(at, ",")) {
            const char *name = attempt_text(attempt, at, strcspn(at, ","))->bytes;
            sql_add(&path, "%s" PREFIX "%s, %s", path.length ? ", " : "", name, name);
        }
        if (searches) {
            sql_add(&sql, "SET search_path = ");
            sql_add_string(&sql, path.text);
            sql_add(&sql, ";\n");
        }
        sql_add(&sql, "%s", text);
        statement->sql = sql.text;
    }
}

static void move_in_save(const Moves *moves, Save *save, const Attempt *attempt) {
    move_mentions(moves, save->definitions, attempt);
    move_mentions(moves, save->rules, attempt);
    for (SavedRows *rows = save->rows.items; save->rows.count && rows < save->rows.items + save->rows.count;
         rows++)
        if (is_moved(moves, (Name){OBJECT_TABLE, rows->schema, rows->table}))
            rows->schema = sql_text(attempt, PREFIX "%s", rows->schema);
}

/* What undoes a mod is kept as saves in the BYTEA columns of catalog.mods. */
static void move_in_mods(const Moves *moves, const SavedRows *rows, const Attempt *attempt) {
    for (int i = 0; i < rows->columns.count; i++) {
        const SavedColumn *column = &rows->columns.items[i];
        for (int32_t row = 0; column->type.kind == TYPE_BYTEA && row < rows->count; row++) {
            const Text **text = (const Text **)column->vector.values + row;
            SaveBytes bytes = {(uint8_t *)text_bytes(*text), (size_t)text_length(*text)};
            Save effects;
            if (!save_decode(&effects, bytes, attempt)) continue;
            move_in_save(moves, &effects, attempt);
            bytes = save_encode(&effects, attempt);
            *text = attempt_text(attempt, (const char *)bytes.bytes, bytes.size);
        }
    }
}

void save_apply_moves(const Moves *moves, Save *save, const Attempt *attempt) {
    if (!moves->names.count) return;
    move_in_save(moves, save, attempt);
    for (const SavedRows *rows = save->rows.items;
         save->rows.count && rows < save->rows.items + save->rows.count; rows++)
        if (strcmp(rows->schema, "catalog") == 0 && strcmp(rows->table, "mods") == 0)
            move_in_mods(moves, rows, attempt);
}

/* Replacements of built-ins that have changed */

/* A system follows the built-in to its new schedule. False for a replacement of what is gone, or has other
 * arguments: beside its successor, a routine would make calls ambiguous, and a system do the work twice. */
static bool keeps_its_place(Moves *moves, const char *built_ins, const Definition *read,
                            SavedStatement *statement, const Attempt *attempt) {
    const char *names = moves->baseline->names;
    if (!has_word(built_ins, read->whole_word) || has_word(names, read->whole_word)) return true;
    if (read->name.kind == OBJECT_SYSTEM && has_word(names, word_of(attempt, read->name))) {
        const Object *system = catalog_find(moves->session->catalog, OBJECT_SYSTEM, NULL, read->name.name);
        Token schedule = token_scan(read->text, read->ast->system.schedule.position);
        Sql sql = {attempt};
        sql_add(&sql, "%.*s", (int)(read->text - statement->sql) + schedule.start, statement->sql);
        sql_add_name(&sql, system ? system->system.definition->schedule.text : read->schedule.name);
        sql_add(&sql, "%s", read->text + schedule.end);
        statement->sql = sql.text;
        return true;
    }
    Error warning;
    error_set(&warning, STATE_WARNING, "the save replaces \"%s\", which is gone or has other arguments now",
              read->name.name);
    error_hint(&warning, LEFT_OUT_HINT);
    save_leave_out(moves, statement->sql);
    report_notice(moves->session, "warning", &warning);
    return false;
}

/* Version 1 has no list, so the application keeps one for it. */
static const char *names_of_version_1(const Session *session) {
    const Object *function = catalog_find(session->catalog, OBJECT_ROUTINE, "saves", "names_of_version_1");
    return function ? function->declaration->body.text : NULL;
}

void save_find_moves(Moves *moves, Save *save, const Attempt *attempt) {
    const char *built_ins = save->built_ins ? save->built_ins : names_of_version_1(moves->session);
    if (!built_ins || !moves->baseline->names) return;
    int kept = 0;
    for (int i = 0; i < save->definitions.count; i++) {
        SavedStatement statement = save->definitions.items[i];
        Definition read = read_definition(attempt, statement.sql);
        ObjectKind kind = read.name.kind;
        move_if_taken(moves, built_ins, read.name);
        move_if_taken(moves, built_ins, read.schedule);
        statement.is_code = kind == OBJECT_VIEW || kind == OBJECT_ROUTINE || kind == OBJECT_SYSTEM;
        if (!statement.is_code || keeps_its_place(moves, built_ins, &read, &statement, attempt))
            save->definitions.items[kept++] = statement;
    }
    save->definitions.count = kept;
}

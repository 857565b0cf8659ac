/* Sends each statement that has no plan to the room that runs it, and runs SHOW itself. */
#include "engine/ddl/ddl.h"
#include "engine/persist/persist.h"
#include "engine/routine/routine.h"
#include "engine/utility/private.h"

#include <stdio.h>
#include <string.h>

static const Type text_types[] = {{TYPE_TEXT}, {TYPE_TEXT}};

bool utility_bind_inner(Session *session, Command *command, const AstStatement *statement) {
    command->inner = ARENA_NEW(&command->arena, Command);
    if (!command->inner) return session_out_of_memory(session);
    CommandSpec spec = {FORM_STATEMENT, command->spec.scope, command->spec.source, statement};
    command_init(command->inner, session, &spec);
    return command_bind(session, command->inner);
}

bool utility_bind(Session *session, Command *command) {
    static const char *const all_names[] = {"name", "setting"};
    const AstStatement *statement = command->spec.statement;
    if (statement->kind == AST_REWIND) return rewind_bind(session, command);
    if (statement->kind == AST_SHOW)
        command->shape = statement->setting.name ? (Shape){1, &statement->setting.name, text_types}
                                                 : (Shape){2, all_names, text_types};
    if (statement->kind == AST_COPY) return copy_bind(session, command);
    return statement->kind != AST_EXPLAIN || explain_bind(session, command);
}

static bool show_all(Session *session, RowBuilder *builder) {
    const char *name, *description;
    for (int i = 0; (name = settings_known_name(i, &description)); i++)
        if (!settings_find(session, name)) return false;
    for (const Setting *last = NULL, *next;; last = next) {
        next = NULL;
        for (const Setting *setting = session->settings.all; setting; setting = setting->next)
            if (setting->value && (!last || strcmp(setting->name, last->name) > 0) &&
                (!next || strcmp(setting->name, next->name) < 0))
                next = setting;
        if (!next) return true;
        Value row[] = {{.text = text_new(builder->arena, next->name, strlen(next->name))},
                       {.text = next->value}};
        if (!row[0].text || !row_builder_add(builder, row)) return session_out_of_memory(session);
    }
}

static bool show(Session *session, Command *command, Outcome *outcome) {
    const char *name = command->spec.statement->setting.name;
    RowBuilder builder;
    if (!row_builder_init(&builder, &command->scratch, text_types, command->shape.count))
        return session_out_of_memory(session);
    if (name) {
        const Setting *setting = settings_find(session, name);
        if (!setting || !settings_value(session, setting)) return false;
        if (!row_builder_add(&builder, &(Value){.text = setting->value}))
            return session_out_of_memory(session);
    } else if (!show_all(session, &builder)) {
        return false;
    }
    *outcome = (Outcome){builder.rows, builder.rows->count};
    return true;
}

static bool run_block(Session *session, const AstRoutine *block, const char *role) {
    bool is_typed = session->depth == session->typed_depth;
    session->typed_depth += is_typed;
    bool ok = routine_run_block(session, block, role);
    session->typed_depth -= is_typed;
    return ok;
}

static bool discard(Session *session, const char *role, const char *what) {
    bool is_all = strcmp(what, "all") == 0;
    if (is_all && !(settings_run(session, role, &(AstSetting){0}) &&
                    settings_run(session, role, &(AstSetting){"role"})))
        return false;
    return !(is_all || strncmp(what, "temp", 4) == 0) || ddl_discard_temporaries(session);
}

bool utility_run(Session *session, Command *command, const Value *variables, Outcome *outcome) {
    const AstStatement *statement = command->spec.statement;
    const char *role = command->spec.scope.role;
    char buffer[32];
    if (statement->kind >= AST_CREATE_SCHEMA && statement->kind <= AST_REVOKE)
        return ddl_run(session, &command->spec, variables, &outcome->count);
    switch (statement->kind) {
    case AST_DO: return run_block(session, &statement->routine, role);
    case AST_SET:
    case AST_RESET: return settings_run(session, role, &statement->setting);
    case AST_SHOW: return show(session, command, outcome);
    case AST_EXPLAIN: return explain_run(session, command, variables, outcome);
    case AST_COPY: return copy_run(session, command, variables, outcome);
    case AST_SAVE: return save_to(session, role, statement->file);
    case AST_REWIND: return rewind_run(session, command, variables);
    case AST_LOAD:
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "a routine cannot load a save");
    case AST_DEALLOCATE: return true;
    case AST_DISCARD: return discard(session, role, statement->path.name);
    default:
        return error_set(&session->error, STATE_FEATURE_NOT_SUPPORTED, "%s is not supported here",
                         statement_tag(statement, buffer));
    }
}

const char *statement_tag(const AstStatement *statement, char buffer[32]) {
    static const char *const objects[] = {"TABLE",    "COMPONENT", "VIEW",    "INDEX",  "TYPE", "SCHEMA",
                                          "FUNCTION", "PROCEDURE", "ROUTINE", "SYSTEM", "ROLE"};
    static const char *const tags[] = {
        [AST_QUERY] = "SELECT",
        [AST_INSERT] = "INSERT 0",
        [AST_UPDATE] = "UPDATE",
        [AST_DELETE] = "DELETE",
        [AST_TRUNCATE] = "TRUNCATE TABLE",
        [AST_CALL_PROCEDURE] = "CALL",
        [AST_DO] = "DO",
        [AST_RUN_SCHEDULE] = "RUN SCHEDULE",
        [AST_CREATE_SCHEMA] = "CREATE SCHEMA",
        [AST_CREATE_TABLE] = "CREATE TABLE",
        [AST_CREATE_COMPONENT] = "CREATE COMPONENT",
        [AST_CREATE_TABLE_AS] = "SELECT",
        [AST_CREATE_VIEW] = "CREATE VIEW",
        [AST_CREATE_INDEX] = "CREATE INDEX",
        [AST_CREATE_ENUM] = "CREATE TYPE",
        [AST_CREATE_FUNCTION] = "CREATE FUNCTION",
        [AST_CREATE_PROCEDURE] = "CREATE PROCEDURE",
        [AST_CREATE_SYSTEM] = "CREATE SYSTEM",
        [AST_CREATE_ROLE] = "CREATE ROLE",
        [AST_ALTER_TABLE] = "ALTER TABLE",
        [AST_ALTER_ENUM] = "ALTER TYPE",
        [AST_ALTER_SYSTEM] = "ALTER SYSTEM",
        [AST_ALTER_SCHEDULE] = "ALTER SCHEDULE",
        [AST_ALTER_ROLE] = "ALTER ROLE",
        [AST_ALTER_ROLE_SET] = "ALTER ROLE",
        [AST_COMMENT] = "COMMENT",
        [AST_SAVEPOINT] = "SAVEPOINT",
        [AST_RELEASE] = "RELEASE",
        [AST_ROLLBACK_TO] = "ROLLBACK",
        [AST_GRANT] = "GRANT",
        [AST_REVOKE] = "REVOKE",
        [AST_SET] = "SET",
        [AST_RESET] = "RESET",
        [AST_SHOW] = "SHOW",
        [AST_BEGIN] = "BEGIN",
        [AST_SET_TRANSACTION] = "SET",
        [AST_COMMIT] = "COMMIT",
        [AST_ROLLBACK] = "ROLLBACK",
        [AST_EXPLAIN] = "EXPLAIN",
        [AST_COPY] = "COPY",
        [AST_SAVE] = "SAVE",
        [AST_LOAD] = "LOAD",
        [AST_REWIND] = "REWIND",
        [AST_DEALLOCATE] = "DEALLOCATE",
        [AST_DISCARD] = "DISCARD ALL",
    };
    /* CLOSE and UNLISTEN, which discard what is never there, bring their own. */
    if (statement->kind == AST_DISCARD && strpbrk(statement->path.name, "CU")) return statement->path.name;
    if (statement->kind != AST_DROP) return tags[statement->kind];
    snprintf(buffer, 32, "DROP %s", objects[statement->drop.kind]);
    return buffer;
}

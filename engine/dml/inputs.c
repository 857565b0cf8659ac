/* Gathers what a query needs besides tables and variables. */
#include "engine/dml/private.h"
#include "storage/snapshot.h"

#include <string.h>

typedef struct AsOfInput {
    PreparedQuery *moment;    /* for AS OF */
    const Snapshot *recalled; /* held during a run */
} AsOfInput;

struct Inputs {
    Value *values;
    Setting **settings; /* for each parameter that is one */
    int count;
    AsOfInput *as_of;
    const Rows **rows;
    Arena arena; /* for virtual tables */
};

bool inputs_bind(Session *session, Command *command) {
    const Bound *bound = command->bound;
    int variable_count = command->spec.scope.variable_count;
    if (bound->parameters.count == variable_count && !bound->inputs.count && !command->with) return true;
    Arena *arena = &command->arena;
    Inputs *inputs = ARENA_NEW(arena, Inputs);
    if (!inputs) return session_out_of_memory(session);
    inputs->values = ARENA_ARRAY(arena, Value, bound->parameters.count);
    inputs->settings = ARENA_ARRAY(arena, Setting *, bound->parameters.count);
    inputs->as_of = ARENA_ARRAY(arena, AsOfInput, bound->inputs.count);
    inputs->rows = ARENA_ARRAY(arena, const Rows *, bound->inputs.count);
    if (!inputs->values || !inputs->settings || !inputs->as_of || !inputs->rows)
        return session_out_of_memory(session);
    inputs->count = bound->inputs.count;
    arena_init(&inputs->arena, &session->memory);
    command->inputs = inputs;
    command->has_inputs = true;

    for (int i = variable_count; i < bound->parameters.count; i++) {
        command->is_fragile |= bound->parameters.items[i].kind == PARAMETER_FIELD;
        if (bound->parameters.items[i].kind != PARAMETER_SETTING) continue;
        inputs->settings[i] = settings_find(session, bound->parameters.items[i].setting);
        if (!inputs->settings[i]) return false;
    }
    for (int i = 0; i < inputs->count; i++) {
        const Query *as_of = bound->inputs.items[i].as_of;
        if (!as_of) continue;
        inputs->as_of[i].moment = prepared_query_new(session->workspace, as_of);
        if (!inputs->as_of[i].moment) return session_out_of_memory(session);
    }
    return true;
}

void inputs_free(Inputs *inputs) {
    if (!inputs) return;
    for (int i = 0; i < inputs->count; i++) prepared_query_free(inputs->as_of[i].moment);
    arena_fini(&inputs->arena);
}

void inputs_give(Inputs *inputs, const Rows *rows) { inputs->rows[0] = rows; }

static bool read_field(Session *session, const Parameter *parameter, const BindRecord *record, Value *value) {
    for (int i = 0; record && i < record->count; i++) {
        if (strcmp(record->names[i], parameter->setting) != 0) continue;
        *value = record->values[i];
        return type_equals(record->types[i], parameter->type) ||
               error_set(&session->error, STATE_DATATYPE_MISMATCH,
                         "field \"%s\" has another type than when the statement first ran",
                         parameter->setting);
    }
    return error_set(&session->error,
                     record ? STATE_UNDEFINED_COLUMN : STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                     record ? "the record has no field \"%s\"" : "the record of \"%s\" is not assigned yet",
                     parameter->setting);
}

static bool fill_parameters(Session *session, const Command *command, const Value *variables) {
    const Bound *bound = command->bound;
    const Inputs *inputs = command->inputs;
    for (int i = 0; i < bound->parameters.count; i++) {
        const Parameter *parameter = &bound->parameters.items[i];
        if (parameter->kind == PARAMETER_VARIABLE) {
            inputs->values[i] = variables[i];
        } else if (parameter->kind == PARAMETER_FIELD) {
            if (!read_field(session, parameter, (const void *)variables[parameter->column].text,
                            &inputs->values[i]))
                return false;
        } else if (parameter->kind == PARAMETER_IDENTITY) {
            int64_t last = snapshot_table(session->snapshot, bound->write.target->table)->sequence;
            inputs->values[i].integer = last + (last < INT64_MAX);
        } else if (parameter->kind == PARAMETER_NOW) {
            inputs->values[i].integer = session->began_at;
        } else if (parameter->kind == PARAMETER_SETTING) {
            const Setting *setting = inputs->settings[i];
            if (!parameter->is_optional && !settings_value(session, setting)) return false;
            inputs->values[i] = (Value){.is_null = !setting->value, .text = setting->value};
        } else {
            bool is_session = parameter->kind == PARAMETER_SESSION_USER;
            inputs->values[i].text = interned_text(is_session ? session->user : command->spec.scope.role);
        }
    }
    return true;
}

static const Rows *recall(Session *session, AsOfInput *input, const Table *table, const RunContext *context) {
    const Rows *moment = prepared_query_run(input->moment, context, &session->error);
    if (!moment) return NULL;
    input->recalled =
        UPCALL(session, history_as_of)(session, table, vector_get(moment->columns[0], PHYSICAL_I64, 0));
    return input->recalled ? &snapshot_table(input->recalled, table)->rows : NULL;
}

bool inputs_open(Session *session, Command *command, RunContext *context) {
    Inputs *inputs = command->inputs;
    if (command->with && !with_run(session, command->with, context->parameters)) return false;
    if (!fill_parameters(session, command, context->parameters)) return false;
    context->parameters = inputs->values;
    if (!inputs->count) return true;
    arena_reset(&inputs->arena);
    for (int i = command->spec.form == FORM_LOAD; i < inputs->count; i++) {
        const CatalogTable *table = command->bound->inputs.items[i].table;
        const Rows *given = with_rows(command->with ? command->with : command->spec.whole, table);
        inputs->rows[i] =
            inputs->as_of[i].moment ? recall(session, &inputs->as_of[i], table->table, context)
            : given                 ? given
                    : UPCALL(session, virtual_table_rows)(session, object_of(table), &inputs->arena);
        if (!inputs->rows[i]) return false;
    }
    context->inputs = inputs->rows;
    return true;
}

void inputs_close(Inputs *inputs) {
    for (int i = 0; i < inputs->count; i++) {
        if (inputs->as_of[i].recalled) snapshot_release(inputs->as_of[i].recalled);
        inputs->as_of[i].recalled = NULL;
    }
}

/* SET and RESET, and the settings that the engine knows. */
#include "engine/session/private.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_SETTINGS = 1000, MAX_NAME_BYTES = 127, MAX_VALUE_BYTES = 1 << 16, DEFAULT_LOCK_TIMEOUT = 10000 };
enum { DEFAULT_EXPECTED_ROWS = 30 };

typedef enum Meaning {
    MEANS_NOTHING,   /* drivers set or read it, and any value will do */
    MEANS_TIME_ZONE, /* this and the next stay as they are, with a warning: JDBC could not connect otherwise
                      */
    MEANS_DATE_STYLE,
    MEANS_FIXED,
    MEANS_ENCODING,
    MEANS_SEARCH_PATH,
    MEANS_ROLE,
    MEANS_SESSION_USER,
    MEANS_READ_ONLY,
    MEANS_SYNCHRONOUS_COMMIT,
    MEANS_LOCK_TIMEOUT,
    MEANS_STATEMENT_TIMEOUT,
    MEANS_EXPECTED_ROWS,
    MEANS_MEMORY_LIMIT, /* this and the rest are for superusers */
    MEANS_AUTOCOMMIT,
    MEANS_EVICT_AFTER,
    MEANS_ORIGIN,
    MEANS_CHECK_BUILT_INS,
    MEANS_TIME_SYSTEMS,
} Meaning;

typedef struct KnownSetting {
    const char *name, *fallback;
    Meaning meaning;
    const char *description;
} KnownSetting;

static const KnownSetting known_settings[] = {
    {"autocommit", "off", MEANS_AUTOCOMMIT, "Commit each statement that writes, even after BEGIN"},
    {"check_built_ins", "off", MEANS_CHECK_BUILT_INS, "Check new definitions at once, whatever their origin"},
    {"default_transaction_read_only", "off", MEANS_READ_ONLY, "Refuse all writes"},
    {"evict_after", "0", MEANS_EVICT_AFTER, "Roll back another writer after waiting this long for it"},
    {"expected_rows", "30", MEANS_EXPECTED_ROWS, "What a plan made ahead expects in a table that is empty"},
    {"lock_timeout", "10s", MEANS_LOCK_TIMEOUT, "Give up after waiting this long for another writer"},
    {"memory_limit", "0", MEANS_MEMORY_LIMIT, "The most that the session's plans and results may take"},
    {"origin", "user", MEANS_ORIGIN, "Marks new objects as user, state, built_in or derived"},
    {"role", "none", MEANS_ROLE, "The role whose rights apply"},
    {"search_path", PUBLIC_NAME, MEANS_SEARCH_PATH, "The schemas in which names are looked for"},
    {"session_authorization", "none", MEANS_SESSION_USER, "Act as if another role had logged in"},
    {"statement_timeout", "0", MEANS_STATEMENT_TIMEOUT, "Cancel a statement that takes longer"},
    {"synchronous_commit", "on", MEANS_SYNCHRONOUS_COMMIT, "Wait until a commit is in the data file"},
    {"time_systems", "off", MEANS_TIME_SYSTEMS, "Time each system, in all sessions, for catalog.systems"},
    {"application_name", "", MEANS_NOTHING},
    {"bytea_output", "hex", MEANS_FIXED},
    {"client_encoding", "UTF8", MEANS_ENCODING},
    {"client_min_messages", "notice", MEANS_NOTHING},
    {"database", "colonnade", MEANS_NOTHING},
    {"datestyle", "ISO, MDY", MEANS_DATE_STYLE},
    {"default_transaction_isolation", "read committed", MEANS_FIXED},
    {"extra_float_digits", "1", MEANS_NOTHING},
    {"in_hot_standby", "off", MEANS_FIXED},
    {"integer_datetimes", "on", MEANS_FIXED},
    {"intervalstyle", "postgres", MEANS_NOTHING},
    {"max_identifier_length", "63", MEANS_FIXED},
    {"max_index_keys", "32", MEANS_FIXED},
    {"password_encryption", "scram-sha-256", MEANS_FIXED},
    {"server_encoding", "UTF8", MEANS_FIXED},
    {"server_version", "15.0 (Colonnade " COLONNADE_VERSION ")", MEANS_FIXED},
    {"server_version_num", "150000", MEANS_FIXED},
    {"standard_conforming_strings", "on", MEANS_FIXED},
    {"timezone", "UTC", MEANS_TIME_ZONE},
    {"transaction_isolation", "read committed", MEANS_FIXED},
    {"transaction_read_only", "off", MEANS_FIXED},
};
enum { KNOWN_COUNT = sizeof known_settings / sizeof *known_settings };

const char *settings_known_name(int number, const char **description) {
    if (number >= KNOWN_COUNT) return NULL;
    *description = known_settings[number].description;
    return known_settings[number].name;
}

static const KnownSetting *find_known(const char *name) {
    for (int i = 0; i < KNOWN_COUNT; i++)
        if (strcasecmp(known_settings[i].name, name) == 0) return &known_settings[i];
    return NULL;
}

/* Values */

typedef struct Unit {
    const char *name;
    int64_t scale;
} Unit;

static const Unit time_units[] = {{"", 1}, {"ms", 1}, {"s", 1000}, {"min", 60000}, {"h", 3600000}, {0}};
static const Unit size_units[] = {{"", 1}, {"B", 1}, {"kB", 1 << 10}, {"MB", 1 << 20}, {"GB", 1 << 30}, {0}};

/* These give -1 for a bad value. */

static int64_t read_quantity(const char *text, const Unit *units) {
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (end == text || errno || number < 0) return -1;
    for (end += strspn(end, " "); units->name; units++)
        if (strcasecmp(end, units->name) == 0)
            return number <= ((int64_t)1 << 42) / units->scale ? number * units->scale : -1;
    return -1;
}

static int64_t read_choice(const char *text, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(text, choices[i]) == 0) return i;
    return -1;
}

static int64_t read_meaning(const KnownSetting *known, const char *text) {
    static const char *const switches[] = {"off", "on", "false", "true", "0", "1", "no", "yes", NULL};
    static const char *const encodings[] = {"utf8", "utf-8", "'utf-8'", "unicode", "sql_ascii", NULL};
    switch (known->meaning) {
    case MEANS_NOTHING:
    case MEANS_TIME_ZONE:
    case MEANS_DATE_STYLE:
    case MEANS_SEARCH_PATH:
    case MEANS_ROLE:
    case MEANS_SESSION_USER: return 0;
    case MEANS_FIXED: return strcasecmp(text, known->fallback) == 0 ? 0 : -1;
    case MEANS_ENCODING: return read_choice(text, encodings);
    case MEANS_LOCK_TIMEOUT:
    case MEANS_STATEMENT_TIMEOUT:
    case MEANS_EVICT_AFTER: return read_quantity(text, time_units);
    case MEANS_EXPECTED_ROWS: return read_quantity(text, (const Unit[]){{"", 1}, {0}});
    case MEANS_MEMORY_LIMIT: return read_quantity(text, size_units);
    case MEANS_ORIGIN:
        for (Origin origin = ORIGIN_USER; origin <= ORIGIN_DERIVED; origin++)
            if (strcasecmp(text, origin_name(origin)) == 0) return origin;
        return -1;
    default: return read_choice(text, switches) % 2;
    }
}

/* The name was interned when it was set, so this cannot fail. */
static const char *chosen_role(Session *session, Meaning meaning, const char *otherwise) {
    for (const Setting *setting = session->settings.all; setting; setting = setting->next)
        if (setting->known && setting->known->meaning == meaning &&
            strcmp(setting->value->bytes, "none") != 0)
            return session_intern(session, setting->value->bytes);
    return otherwise;
}

static void take_effect(Session *session, const Setting *setting) {
    if (!setting->known) return;
    Settings *settings = &session->settings;
    const char *text = setting->value->bytes;
    int64_t value = read_meaning(setting->known, text);
    switch (setting->known->meaning) {
    case MEANS_ROLE:
    case MEANS_SESSION_USER:
        session->user = chosen_role(session, MEANS_SESSION_USER, session->account->login);
        session->role = chosen_role(session, MEANS_ROLE, session->user);
        break;
    case MEANS_SEARCH_PATH:
        settings->search_path = strcmp(text, PUBLIC_NAME) == 0 ? NULL : text;
        session_forget_bindings(session);
        break;
    case MEANS_READ_ONLY: settings->is_read_only = value; break;
    case MEANS_SYNCHRONOUS_COMMIT: settings->commits_lazily = !value; break;
    case MEANS_AUTOCOMMIT: settings->autocommits = value; break;
    case MEANS_LOCK_TIMEOUT: settings->lock_timeout = value; break;
    case MEANS_STATEMENT_TIMEOUT: settings->statement_timeout = value; break;
    case MEANS_MEMORY_LIMIT: session->memory.limit = (size_t)value; break;
    case MEANS_EXPECTED_ROWS: settings->expected_rows = value < INT32_MAX ? (int32_t)value : INT32_MAX; break;
    case MEANS_EVICT_AFTER: settings->evict_after = value; break;
    case MEANS_ORIGIN: settings->origin = (Origin)value; break;
    case MEANS_CHECK_BUILT_INS: settings->checks_built_ins = value; break;
    case MEANS_TIME_SYSTEMS: atomic_store(&session->database->times_systems, value != 0); break;
    default: break;
    }
}

static bool unrecognized(Session *session, const char *name) {
    return error_set(&session->error, STATE_UNDEFINED_OBJECT, "unrecognized configuration parameter \"%s\"",
                     name);
}

bool settings_check(Session *session, const char *name, const char *value) {
    Error *error = &session->error;
    const KnownSetting *known = find_known(name);
    if (!known && !strchr(name, '.')) {
        unrecognized(session, name);
        error_hint(error, "A setting of your own needs a dot in its name, as in \"my.%s\".", name);
        return false;
    }
    if (value && strlen(value) > MAX_VALUE_BYTES)
        return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "a setting may hold at most %d bytes",
                         MAX_VALUE_BYTES);
    if (!known || !value || read_meaning(known, value) >= 0) return true;
    if (known->meaning <= MEANS_ENCODING)
        return error_set(error, STATE_CANT_CHANGE_RUNTIME_PARAM, "parameter \"%s\" can only be \"%s\"", name,
                         known->fallback);
    return error_set(error, STATE_INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": \"%s\"", name,
                     value);
}

/* Storage. The four texts of a setting may be the same block. */

static Text *copy_text(Session *session, const char *string) {
    size_t length = strlen(string);
    Text *text = memory_zeroed(&session->memory, sizeof *text + length + TEXT_TAIL);
    if (!text) {
        session_out_of_memory(session);
        return NULL;
    }
    text->length = (int32_t)length;
    memcpy(text->bytes, string, length + 1);
    return text;
}

static void assign(Session *session, Setting *setting, Text **field, Text *text) {
    Text *old = *field;
    *field = text;
    if (old != setting->value && old != setting->initial && old != setting->before && old != setting->after)
        memory_free(&session->memory, old);
}

Setting *settings_find(Session *session, const char *name) {
    Settings *settings = &session->settings;
    for (Setting *setting = settings->all; setting; setting = setting->next)
        if (strcasecmp(setting->name, name) == 0) return setting;
    size_t length = strlen(name);
    if (settings->count == MAX_SETTINGS || length > MAX_NAME_BYTES) {
        error_set(&session->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                  "a session may use %d settings, with names of up to %d bytes", MAX_SETTINGS,
                  MAX_NAME_BYTES);
        return NULL;
    }
    const KnownSetting *known = find_known(name);
    Setting *setting = memory_zeroed(&session->memory, sizeof *setting + length + 1);
    if (setting && known) setting->value = setting->initial = copy_text(session, known->fallback);
    if (!setting || (known && !setting->value)) {
        memory_free(&session->memory, setting);
        session_out_of_memory(session);
        return NULL;
    }
    for (size_t i = 0; i < length; i++) setting->name[i] = (char)tolower((unsigned char)name[i]);
    setting->known = known;
    setting->next = settings->all;
    settings->count++;
    return settings->all = setting;
}

const Text *settings_value(Session *session, const Setting *setting) {
    if (!setting->value) unrecognized(session, setting->name);
    return setting->value;
}

void settings_init(Settings *settings) {
    *settings = (Settings){.expected_rows = DEFAULT_EXPECTED_ROWS, .lock_timeout = DEFAULT_LOCK_TIMEOUT};
}

void settings_fini(Session *session) {
    for (Setting *setting = session->settings.all, *next; setting; setting = next) {
        next = setting->next;
        assign(session, setting, &setting->value, NULL);
        assign(session, setting, &setting->initial, NULL);
        memory_free(&session->memory, setting);
    }
}

/* Changes */

static bool is_identity(const Setting *setting) {
    return setting->known &&
           (setting->known->meaning == MEANS_ROLE || setting->known->meaning == MEANS_SESSION_USER);
}

static bool may_become(Session *session, Meaning meaning, const char *role) {
    const Catalog *catalog = session->catalog;
    if (strcmp(role, "none") == 0) return true;
    if (!catalog_find(catalog, OBJECT_ROLE, NULL, role))
        return error_set(&session->error, STATE_INVALID_PARAMETER_VALUE, "role \"%s\" does not exist", role);
    bool is_allowed = meaning == MEANS_SESSION_USER ? rights_is_superuser(catalog, session->account->login)
                                                    : rights_is_superuser(catalog, session->user) ||
                                                          rights_is_member(catalog, session->user, role);
    if (!is_allowed)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE,
                         "permission denied to set role \"%s\"", role);
    return session_intern(session, role);
}

/* Anyone may shorten their statement timeout, but not lengthen the one that their role was given. */
static bool may_set(Session *session, const char *role, const Setting *setting, const char *value) {
    const KnownSetting *known = setting->known;
    if (!known || !value) return true;
    if (is_identity(setting)) return may_become(session, known->meaning, value);
    bool is_open = known->meaning < MEANS_MEMORY_LIMIT;
    if (known->meaning == MEANS_STATEMENT_TIMEOUT) {
        int64_t most = read_meaning(known, setting->initial->bytes), wanted = read_meaning(known, value);
        is_open = !most || (wanted && wanted <= most);
    }
    return is_open || rights_is_superuser(session->catalog, role) ||
           error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE,
                     "permission denied to set parameter \"%s\"", setting->name);
}

static void change(Session *session, Setting *setting, Text *text, bool is_local) {
    if (!setting->is_changed) setting->before = setting->after = setting->value;
    setting->is_changed = session->settings.has_changes = true;
    assign(session, setting, &setting->value, text);
    if (!is_local) assign(session, setting, &setting->after, text);
    take_effect(session, setting);
}

/* Whether the value would have times read or written in another way than they are. */
static bool is_declined(const Setting *setting, const char *value) {
    static const char *const zones[] = {"utc", "etc/utc", "gmt",    "etc/gmt", "utc0",
                                        "0",   "+00",     "+00:00", NULL};
    if (!setting->known || !value) return false;
    if (setting->known->meaning == MEANS_DATE_STYLE) return strncasecmp(value, "iso", 3) != 0;
    return setting->known->meaning == MEANS_TIME_ZONE && read_choice(value, zones) < 0;
}

bool settings_run(Session *session, const char *role, const AstSetting *statement) {
    if (!statement->name) {
        for (Setting *setting = session->settings.all; setting; setting = setting->next)
            if (setting->value != setting->initial && !is_identity(setting))
                change(session, setting, setting->initial, false);
        return true;
    }
    if (!settings_check(session, statement->name, statement->value)) return false;
    Setting *setting = settings_find(session, statement->name);
    if (!setting || !may_set(session, role, setting, statement->value)) return false;
    if (is_declined(setting, statement->value)) {
        Error warning;
        error_set(&warning, STATE_WARNING, "%s stays \"%s\", since no other is supported", setting->name,
                  setting->known->fallback);
        report_notice(session, "warning", &warning);
        return true;
    }
    /* Drivers read the encoding back, and know it by one name. */
    bool has_own = statement->value && !(setting->known && setting->known->meaning == MEANS_ENCODING);
    Text *text = has_own ? copy_text(session, statement->value) : setting->initial;
    if (has_own && !text) return false;
    change(session, setting, text, statement->is_local);
    return true;
}

bool settings_set_local(Session *session, const char *name, const char *value) {
    Setting *setting = settings_find(session, name);
    Text *text = setting ? copy_text(session, value) : NULL;
    if (text) change(session, setting, text, true);
    return text;
}

/* The values that a commit or a rollback would bring back go too. */
static void recheck(Session *session, Meaning meaning) {
    for (Setting *setting = session->settings.all; setting; setting = setting->next) {
        if (!setting->known || setting->known->meaning != meaning) continue;
        Text **fields[] = {&setting->value, &setting->before, &setting->after};
        for (int i = 0; i < 3; i++)
            if (*fields[i] && !may_become(session, meaning, (*fields[i])->bytes))
                assign(session, setting, fields[i], setting->initial);
        take_effect(session, setting);
    }
}

void settings_recheck_identity(Session *session) {
    if (session->account->is_unprivileged) recheck(session, MEANS_SESSION_USER);
    if (!rights_is_superuser(session->catalog, session->user)) recheck(session, MEANS_ROLE);
}

void settings_end_transaction(Session *session, bool commits) {
    for (Setting *setting = session->settings.all; setting; setting = setting->next) {
        if (!setting->is_changed) continue;
        assign(session, setting, &setting->value, commits ? setting->after : setting->before);
        assign(session, setting, &setting->before, NULL);
        assign(session, setting, &setting->after, NULL);
        setting->is_changed = false;
        take_effect(session, setting);
    }
    session->settings.has_changes = false;
}

typedef struct SettingCopy {
    struct SettingCopy *next;
    Setting *setting;
    Text *value, *after;
} SettingCopy;

static bool duplicate(Session *session, const Text *text, Text **copy) {
    return !text || (*copy = copy_text(session, text->bytes));
}

bool settings_copy_changes(Session *session, SettingCopy **copies) {
    for (Setting *setting = session->settings.all; setting; setting = setting->next) {
        if (!setting->is_changed) continue;
        SettingCopy *copy = memory_alloc(&session->memory, sizeof *copy);
        if (!copy) return session_out_of_memory(session);
        *copy = (SettingCopy){*copies, setting};
        *copies = copy;
        if (!duplicate(session, setting->value, &copy->value) ||
            !duplicate(session, setting->after, &copy->after))
            return false;
    }
    return true;
}

/* A role may have been taken from the session since the copy was made. */
bool settings_return_to(Session *session, const SettingCopy *copies) {
    settings_end_transaction(session, false);
    for (const SettingCopy *copy = copies; copy; copy = copy->next) {
        Text *after = NULL, *value = NULL;
        if (!duplicate(session, copy->after, &after)) return false;
        change(session, copy->setting, after, false);
        if (!duplicate(session, copy->value, &value)) return false;
        change(session, copy->setting, value, true);
        if (is_identity(copy->setting)) session->account->rights_generation = UINT64_MAX;
    }
    return true;
}

void settings_free_copies(Session *session, SettingCopy *copies) {
    for (SettingCopy *next; copies; copies = next) {
        next = copies->next;
        memory_free(&session->memory, copies->value);
        memory_free(&session->memory, copies->after);
        memory_free(&session->memory, copies);
    }
}

/* Outside any transaction. */
static Setting *set_at_once(Session *session, const char *name, const char *value) {
    Setting *setting = settings_check(session, name, value) ? settings_find(session, name) : NULL;
    if (!setting || (value && setting->value && strcmp(setting->value->bytes, value) == 0)) return setting;
    Text *text = value ? copy_text(session, value) : setting->initial;
    if (value && !text) return NULL;
    assign(session, setting, &setting->value, text);
    if (setting->is_changed) assign(session, setting, &setting->after, text);
    take_effect(session, setting);
    return setting;
}

bool settings_set_initial(Session *session, const char *name, const char *value) {
    Setting *setting = set_at_once(session, name, value);
    if (setting) assign(session, setting, &setting->initial, setting->value);
    return setting;
}

bool colonnade_set(Session *session, const char *name, const char *value) {
    report_clear(session);
    if (strchr(name, '.')) return set_at_once(session, name, value) || report_failure(session);
    AstSetting statement = {.name = name, .value = value};
    return session_leave(session, session_enter(session) && settings_run(session, session->role, &statement));
}

bool colonnade_set_integer(Session *session, const char *name, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    return colonnade_set(session, name, text);
}

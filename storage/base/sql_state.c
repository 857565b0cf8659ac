#include "storage/base/sql_state.h"

#include <string.h>
#include <strings.h>

enum { CODE_LENGTH = 5, CHARACTER_BITS = 6 };

SqlStateCode sql_state_code(SqlState state) {
    SqlStateCode code = {""};
    for (unsigned i = CODE_LENGTH, bits = state; i-- > 0; bits >>= CHARACTER_BITS)
        code.text[i] = (char)('0' + bits % (1 << CHARACTER_BITS));
    return code;
}

bool sql_state_read(const char *text, SqlState *state) {
#define NAMED_STATE(name, ...) {#name, STATE_##name},
    static const struct {
        const char *name;
        SqlState state;
    } named[] = {SQL_STATES(NAMED_STATE)};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (strcasecmp(named[i].name, text) == 0) return *state = named[i].state, true;
    if (strlen(text) != CODE_LENGTH || strspn(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") != CODE_LENGTH)
        return false;
    unsigned bits = 0;
    for (; *text; text++) bits = bits << CHARACTER_BITS | (unsigned)(*text - '0');
    *state = (SqlState)bits;
    return true;
}

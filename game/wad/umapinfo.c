#include "game/wad/umapinfo.h"

#include "game/wad/batch.h"
#include "game/wad/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Words and strings are copied to `out`, which has as much room as the text, and entries point there. */
typedef struct Parser {
    Batch entries;
    const char *source, *at;
    char *out;
    int line;
} Parser;

static void advance(Parser *parser) { parser->line += *parser->at++ == '\n'; }

/* Past blanks and comments. */
static void skip(Parser *parser) {
    for (;;) {
        const char *at = parser->at, *end = at + strspn(at, " \t\n\f\v");
        if (strncmp(at, "//", 2) == 0) end = strchrnul(at, '\n');
        if (strncmp(at, "/*", 2) == 0) {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : strchr(at, '\0');
        }
        if (end == at) return;
        while (parser->at < end) advance(parser);
    }
}

static bool take_sign(Parser *parser, char sign) {
    skip(parser);
    if (*parser->at != sign) return false;
    advance(parser);
    return true;
}

static bool copy_word(Parser *parser) {
    skip(parser);
    size_t length = strspn(parser->at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-.");
    parser->out = mempcpy(parser->out, parser->at, length);
    parser->at += length;
    return length > 0;
}

/* From just past its opening quote. */
static bool copy_string(Parser *parser) {
    for (; *parser->at && *parser->at != '"'; advance(parser)) {
        bool is_escape = parser->at[0] == '\\' && parser->at[1] && strchr("\"\\n", parser->at[1]);
        parser->at += is_escape;
        *parser->out++ = (char)(is_escape && *parser->at == 'n' ? '\n' : *parser->at);
    }
    return take_sign(parser, '"');
}

static Cell copied_since(const Parser *parser, const char *start) {
    return (Cell){.bytes = {start, (size_t)(parser->out - start)}};
}

/* These return what they expected and did not find, or NULL. */

static const char *read_assignment(Parser *parser, Cell map) {
    const char *start = parser->out;
    if (!copy_word(parser)) return "a key or \"}\"";
    Cell key = copied_since(parser, start);
    int line = parser->line;
    if (!take_sign(parser, '=')) return "\"=\"";
    start = parser->out;
    bool is_quoted = false;
    for (;; *parser->out++ = '\n') {
        bool is_string = take_sign(parser, '"');
        if (!(is_string ? copy_string(parser) : copy_word(parser)))
            return is_string ? "a closing quote" : "a value";
        is_quoted |= is_string;
        if (!take_sign(parser, ',')) break;
    }
    batch_add(
        &parser->entries,
        (Cell[]){text_cell(parser->source), {line}, map, key, copied_since(parser, start), {is_quoted}});
    return NULL;
}

static const char *read_map(Parser *parser) {
    const char *start = parser->out;
    if (!copy_word(parser) || parser->out - start != 3 || strncasecmp(start, "map", 3) != 0) return "\"map\"";
    start = parser->out;
    if (!(take_sign(parser, '"') ? copy_string(parser) : copy_word(parser))) return "a map's name";
    Cell map = copied_since(parser, start);
    batch_add(&parser->entries,
              (Cell[]){text_cell(parser->source), {parser->line}, map, text_cell("map"), map, {false}});
    const char *expected = take_sign(parser, '{') ? NULL : "\"{\"";
    while (!expected && !take_sign(parser, '}')) expected = read_assignment(parser, map);
    return expected;
}

static bool import_lump(Bytes bytes, const char *source, const Import *import) {
    if (bytes.size > TEXT_SIZE_LIMIT)
        return game_fail(import->error, "the UMAPINFO of \"%s\" is over 16 MB", source);
    char *text = normal_text(bytes), *copies = text ? malloc(strlen(text) + 1) : NULL;
    Parser parser = {{"wad.map_entries",
                      {{"source", FIELD_TEXT},
                       {"line"},
                       {"map", FIELD_TEXT},
                       {"key", FIELD_TEXT},
                       {"value", FIELD_TEXT},
                       {"is_quoted", FIELD_BOOLEAN}}},
                     source,
                     text,
                     copies,
                     1};
    const char *expected = NULL;
    while (copies && !expected) {
        skip(&parser);
        if (!*parser.at) break;
        expected = read_map(&parser);
    }
    if (expected)
        import_warn(import, "the UMAPINFO of \"%s\" is ignored from line %d on, where %s is expected", source,
                    parser.line, expected);
    bool ok = copies ? batch_finish(&parser.entries, import) : game_fail_memory(import->error);
    free(copies);
    free(text);
    return ok;
}

bool umapinfo_import(const Archive *archive, const Import *import) {
    for (const Lump *lump = archive->lumps; lump < archive->lumps + archive->lump_count; lump++)
        if (lump->section == SECTION_GLOBAL && name_is(lump->name, "UMAPINFO") &&
            !import_lump(lump->bytes, archive_path(archive, lump), import))
            return false;
    return true;
}

#include "game/wad/dehacked.h"

#include "game/wad/batch.h"
#include "game/wad/text.h"
#include "storage/base/utf8.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Entries point into the patch's text, which is cut up in place. */
typedef struct Parser {
    Batch entries;
    const char *source, *section;
    char *rest;
    int number, line;
} Parser;

static char *trimmed(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);) *--end = '\0';
    return text;
}

static char *lowered(char *text) {
    for (char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
    return text;
}

static char *next_line(Parser *parser) {
    char *line = parser->rest, *end = line + strcspn(line, "\n");
    parser->rest = end + (*end != '\0');
    *end = '\0';
    parser->line++;
    return trimmed(line);
}

static void add_entry(Parser *parser, const char *section, Cell key, Cell value) {
    batch_add(
        &parser->entries,
        (Cell[]){
            text_cell(parser->source), {parser->line}, text_cell(section), {parser->number}, key, value});
}

/* Reads a number that is not negative, and moves past it; -1 if there is none. */
static int take_number(char **text) {
    char *end;
    long number = strtol(*text, &end, 10);
    if (end == *text || number < 0 || number > INT32_MAX) return -1;
    *text = end;
    return (int)number;
}

static Cell take_characters(Parser *parser, int count) {
    char *start = parser->rest;
    for (; count > 0 && *parser->rest; count--) {
        parser->line += *parser->rest == '\n';
        do parser->rest++;
        while (utf8_is_continuation(*parser->rest));
    }
    return (Cell){.bytes = {start, (size_t)(parser->rest - start)}};
}

/* 'Text 4 6' is followed by 4 characters to replace and the 6 to put there. */
static bool read_text(Parser *parser, int old_length, char *rest) {
    int new_length = take_number(&rest);
    if (new_length < 0) return false;
    Cell old = take_characters(parser, old_length), new = take_characters(parser, new_length);
    parser->number = 0;
    add_entry(parser, "text", old, new);
    return true;
}

/* 'Thing 12 (Imp)'. A pointer is known by its frame: 'Pointer 5 (Frame 7)'. */
static bool read_heading(Parser *parser, char *line) {
    static const char *const kinds[] = {"thing",  "frame",  "pointer", "sound", "ammo",
                                        "weapon", "sprite", "cheat",   "misc",  "text"};
    size_t length = strcspn(line, " \t");
    char *rest = line + length;
    int number = take_number(&rest);
    if (number < 0 || rest[strspn(rest, " \t")] == '=') return false;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strlen(kinds[i]) != length || strncasecmp(line, kinds[i], length) != 0) continue;
        if (strcmp(kinds[i], "text") == 0) return read_text(parser, number, rest);
        if (strcmp(kinds[i], "pointer") == 0) {
            rest += strcspn(rest, "0123456789");
            number = take_number(&rest);
        }
        parser->section = kinds[i];
        parser->number = number;
        return true;
    }
    return false;
}

/* A backslash at the end of a line continues it, and others make escapes. */
static char *read_string(Parser *parser, char *value) {
    char *end = value;
    for (const char *at = value; *at;) {
        if (*at != '\\') {
            *end++ = *at++;
        } else if (at[1]) {
            *end++ = (char)(at[1] == 'n' ? '\n' : at[1]);
            at += 2;
        } else {
            at = next_line(parser);
        }
    }
    *end = '\0';
    return value;
}

/* Drops a comment, and writes each number such as 0x1F in decimal, which up to 32 bits takes no more room. */
static void tidy_numbers(char *value) {
    value[strcspn(value, "#;")] = '\0';
    for (char *at = value, *end; (at = strcasestr(at, "0x")); at = end) {
        unsigned long long number = strtoull(at, &end, 16);
        if (end - at < 3 || number > UINT32_MAX || (at > value && isalnum((unsigned char)at[-1]))) continue;
        char digits[24];
        int length = snprintf(digits, sizeof digits, "%llu", number);
        memset(at, ' ', (size_t)(end - at));
        memcpy(at, digits, (size_t)length);
    }
}

static void read_line(Parser *parser, char *line) {
    if (!*line || *line == '#' || strncasecmp(line, "Patch File for", 14) == 0 || read_heading(parser, line))
        return;
    char *equals = strchr(line, '='), *bracket = strchr(line, ']');
    if (*line == '[' && bracket) {
        *bracket = '\0';
        parser->section = lowered(line + 1);
        parser->number = 0;
    } else if (strcmp(parser->section, "pars") == 0 && strncasecmp(line, "par", 3) == 0) {
        line[strcspn(line, "#")] = '\0';
        add_entry(parser, "pars", text_cell("par"), text_cell(trimmed(line + 3)));
    } else if (equals) {
        *equals = '\0';
        char *value = trimmed(equals + 1);
        if (strcmp(parser->section, "strings") == 0)
            read_string(parser, value);
        else if (strcmp(parser->section, "cheat") == 0)
            value[strcspn(value, "#")] = '\0';
        else
            tidy_numbers(value);
        add_entry(parser, parser->section, text_cell(lowered(trimmed(line))), text_cell(trimmed(value)));
    } else {
        add_entry(parser, "unknown", text_cell(line), text_cell(""));
    }
}

static bool import_patch(Bytes bytes, const char *source, const Import *import) {
    if (bytes_start_with(bytes, "\xFF\xFE") || bytes_start_with(bytes, "\xFE\xFF"))
        return game_fail(import->error, "the patch \"%s\" is in UTF-16\nhint: Save it as UTF-8.", source);
    if (bytes_start_with(bytes, "PK\3\4") || bytes_start_with(bytes, "PWAD") ||
        bytes_start_with(bytes, "IWAD"))
        return game_fail(import->error, "\"%s\" is a zip archive or a WAD, not a DeHackEd patch", source);
    if (bytes.size > TEXT_SIZE_LIMIT)
        return game_fail(import->error, "the patch \"%s\" is over 16 MB", source);
    char *text = normal_text(bytes);
    if (!text) return game_fail_memory(import->error);
    Parser parser = {
        {"wad.patch_entries",
         {{"source", FIELD_TEXT},
          {"line"},
          {"section", FIELD_TEXT},
          {"number"},
          {"key", FIELD_TEXT},
          {"value", FIELD_TEXT}}},
        source,
        "header",
        text,
    };
    while (*parser.rest) read_line(&parser, next_line(&parser));
    bool ok = batch_finish(&parser.entries, import);
    free(text);
    return ok;
}

bool dehacked_import(const Archive *archive, GamePaths files, const Import *import) {
    for (const Lump *lump = archive->lumps; lump < archive->lumps + archive->lump_count; lump++)
        if (lump->section == SECTION_GLOBAL && name_is(lump->name, "DEHACKED") &&
            !import_patch(lump->bytes, archive_path(archive, lump), import))
            return false;
    for (int i = 0; i < files.count; i++) {
        size_t size;
        uint8_t *data = file_read(files.paths[i], &size, import->error);
        bool ok = data && import_patch((Bytes){data, size}, files.paths[i], import);
        free(data);
        if (!ok) return false;
    }
    return true;
}

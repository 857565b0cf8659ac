#include "client/console/print.h"

#include "client/chars.h"
#include "storage/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_STOP = 8, ESCAPE_WIDTH = 4, HEADER = -1 };

typedef struct Table {
    FILE *out;
    const ColonnadeResult *rows;
    const PrintStyle *style;
    int row_count, column_count; /* those that are printed */
} Table;

typedef struct Column {
    int width;
    bool is_number;
    const char *rest; /* the lines of its cell that are still to be printed, or NULL */
} Column;

static const char *cell(const Table *table, int row, int column) {
    const char *text =
        row == HEADER ? colonnade_column_name(table->rows, column) : colonnade_text(table->rows, row, column);
    return text ? text : "";
}

static bool goes_on(const Table *table, int row) {
    return row < table->row_count && !(table->style->stop && *table->style->stop) && !ferror(table->out);
}

static void repeat(FILE *out, char character, int count) {
    for (int i = 0; i < count; i++) fputc(character, out);
}

/* Returns the width of the first line of `text`, and prints it unless `out` is NULL. Control characters are
 * spelled out, so that data cannot drive the terminal. */
static int print_line(FILE *out, const char *text) {
    int width = 0;
    while (*text && *text != '\n') {
        const char *start = text;
        uint32_t character = utf8_next(&text);
        if (character == '\t') {
            int spaces = TAB_STOP - width % TAB_STOP;
            if (out) repeat(out, ' ', spaces);
            width += spaces;
        } else if (character < ' ' || (character >= 0x7F && character < 0xA0)) {
            if (out) fprintf(out, "\\x%02X", character);
            width += ESCAPE_WIDTH;
        } else {
            if (out) fwrite(start, 1, text - start, out);
            width += character_width(character);
        }
    }
    return width;
}

static const char *next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end ? end + 1 : NULL;
}

static void widen(int *width, const char *text) {
    for (; text; text = next_line(text)) {
        int line = print_line(NULL, text);
        if (line > *width) *width = line;
    }
}

static void print_footer(const Table *table) {
    int total = colonnade_row_count(table->rows);
    if (table->style->tuples_only) return;
    if (total > table->row_count)
        fprintf(table->out, "(the first %d of %d rows)\n", table->row_count, total);
    else
        fprintf(table->out, "(%d row%s)\n", total, total == 1 ? "" : "s");
}

/* Delimited forms */

static void print_csv_field(FILE *out, const char *text) {
    if (!strpbrk(text, ",\"\r\n") && strcmp(text, "\\.")) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (; *text; text++) repeat(out, *text, *text == '"' ? 2 : 1);
    fputc('"', out);
}

static void print_delimited(const Table *table) {
    bool is_csv = table->style->format == FORMAT_CSV;
    for (int row = table->style->tuples_only ? 0 : HEADER; goes_on(table, row); row++) {
        for (int column = 0; column < table->column_count; column++) {
            if (column) fputc(is_csv ? ',' : '|', table->out);
            if (is_csv)
                print_csv_field(table->out, cell(table, row, column));
            else
                fputs(cell(table, row, column), table->out);
        }
        fputc('\n', table->out);
    }
    if (!is_csv) print_footer(table);
}

/* Aligned forms */

/* Prints the next line of a cell. A plus sign after it says that the cell goes on. */
static void print_cell_line(FILE *out, Column *column, bool is_header, bool is_last) {
    const char *text = column->rest ? column->rest : "";
    int spare = column->width - print_line(NULL, text);
    int before = is_header ? spare / 2 : column->is_number ? spare : 0;
    column->rest = next_line(text);
    repeat(out, ' ', 1 + before);
    print_line(out, text);
    if (is_last && !is_header && !column->rest) return;
    repeat(out, ' ', spare - before);
    fputc(column->rest ? '+' : ' ', out);
}

static void print_aligned_row(const Table *table, Column *columns, int row) {
    for (int i = 0; i < table->column_count; i++) columns[i].rest = cell(table, row, i);
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (int i = 0; i < table->column_count; i++) {
            if (i) fputc('|', table->out);
            print_cell_line(table->out, &columns[i], row == HEADER, i == table->column_count - 1);
            if (columns[i].rest) has_more = true;
        }
        fputc('\n', table->out);
    }
}

static void print_aligned(const Table *table, Column *columns) {
    for (int i = 0; i < table->column_count; i++) {
        ColonnadeType type = colonnade_column_type(table->rows, i);
        columns[i].is_number =
            (type >= COLONNADE_SMALLINT && type <= COLONNADE_DOUBLE) || type == COLONNADE_NUMERIC;
        for (int row = HEADER; goes_on(table, row); row++) widen(&columns[i].width, cell(table, row, i));
    }
    if (!table->style->tuples_only) {
        print_aligned_row(table, columns, HEADER);
        for (int i = 0; i < table->column_count; i++) {
            if (i) fputc('+', table->out);
            repeat(table->out, '-', columns[i].width + 2);
        }
        fputc('\n', table->out);
    }
    for (int row = 0; goes_on(table, row); row++) print_aligned_row(table, columns, row);
    print_footer(table);
}

static void print_record_rule(const Table *table, int row, int name_width, int value_width) {
    if (table->style->tuples_only && row == 0) return;
    int at = table->style->tuples_only ? 0 : fprintf(table->out, "-[ RECORD %d ]", row + 1);
    for (; at < name_width + 3 + value_width; at++) fputc(at == name_width + 1 ? '+' : '-', table->out);
    fputc('\n', table->out);
}

static void print_expanded(const Table *table) {
    int name_width = 0, value_width = 0;
    for (int i = 0; i < table->column_count; i++) {
        widen(&name_width, cell(table, HEADER, i));
        for (int row = 0; goes_on(table, row); row++) widen(&value_width, cell(table, row, i));
    }
    for (int row = 0; goes_on(table, row); row++) {
        print_record_rule(table, row, name_width, value_width);
        for (int i = 0; i < table->column_count; i++) {
            Column value = {.width = value_width, .rest = cell(table, row, i)};
            for (const char *name = cell(table, HEADER, i); value.rest; name = "") {
                repeat(table->out, ' ', name_width + 1 - print_line(table->out, name));
                fputc('|', table->out);
                print_cell_line(table->out, &value, false, true);
                fputc('\n', table->out);
            }
        }
    }
    if (table->row_count == 0 || table->row_count < colonnade_row_count(table->rows)) print_footer(table);
}

void print_rows(FILE *out, const ColonnadeResult *rows, const PrintStyle *style) {
    Table table = {out, rows, style, colonnade_row_count(rows), colonnade_column_count(rows)};
    if (style->row_limit && table.row_count > style->row_limit) table.row_count = style->row_limit;
    bool is_aligned = style->format == FORMAT_ALIGNED;
    Column *columns = is_aligned ? calloc(table.column_count + 1, sizeof *columns) : NULL;
    if (!columns)
        print_delimited(&table); /* the one form that needs no memory */
    else if (style->expanded)
        print_expanded(&table);
    else
        print_aligned(&table, columns);
    if (is_aligned) fputc('\n', out);
    free(columns);
}

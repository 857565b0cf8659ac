/* Prints a result in the forms that psql has. */
#pragma once

#include "engine/colonnade.h"

#include <stdatomic.h>
#include <stdio.h>

typedef enum Format { FORMAT_ALIGNED, FORMAT_UNALIGNED, FORMAT_CSV } Format;

typedef struct PrintStyle {
    Format format;
    bool expanded;           /* a field a line; for FORMAT_ALIGNED only */
    bool tuples_only;        /* no header and no footer */
    int row_limit;           /* 0: none */
    const atomic_bool *stop; /* ends the printing early; may be NULL */
} PrintStyle;

void print_rows(FILE *out, const ColonnadeResult *rows, const PrintStyle *style);

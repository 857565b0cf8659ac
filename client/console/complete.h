/* What the Tab key offers: commands, keywords, and names from the catalog. */
#pragma once

#include "client/chars.h"
#include "client/console/channel.h"

#include <stdio.h>

typedef struct Completion {
    size_t start; /* where the word that is being completed begins */
    char **words; /* sorted, and each once */
    int count;
    Chars replacement; /* for the word: what all of them begin with, and a space if there is just one */
} Completion;

/* Completes the word that ends at byte `cursor` of `text`. A failure leaves nothing on offer. */
void completion_find(Completion *completion, Channel *channel, const char *text, size_t cursor);
/* Lists the words in columns that fit in `width`. */
void completion_print(const Completion *completion, FILE *out, int width);
void completion_fini(Completion *completion);

/* The backslash commands that read the catalog. In a pattern, * is any text and ? any character. */
#pragma once

#include "client/console/console.h"

void describe_relation(Console *console, char *pattern);
void describe_tables(Console *console, char *pattern);
void describe_views(Console *console, char *pattern);
void describe_routines(Console *console, char *pattern);
void describe_systems(Console *console, char *pattern);
void describe_source(Console *console, char *pattern);
/* Lists the game's tour of queries, or runs the one with this number. */
void describe_examples(Console *console, char *number);

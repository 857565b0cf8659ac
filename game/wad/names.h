/* The eight-letter names of lumps and textures, and tables that map them to numbers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NAME_LENGTH = 8 };

/* Printable ASCII in upper case, padded with NULs. */
typedef struct Name {
    char text[NAME_LENGTH + 1];
} Name;

/* Reads up to a NUL, or eight bytes. */
Name name_from(const void *bytes);
bool name_is(Name name, const char *text);

typedef struct NameTable {
    struct NameSlot *slots;
    size_t mask;
} NameTable;

/* It will hold at most `count` names. A zeroed table may be finished too. */
bool name_table_init(NameTable *table, size_t count);
void name_table_fini(NameTable *table);
/* -1 if the name is absent. */
int name_table_get(const NameTable *table, Name name);
void name_table_set(NameTable *table, Name name, int number);

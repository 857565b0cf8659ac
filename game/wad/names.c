#include "game/wad/names.h"

#include <stdlib.h>
#include <string.h>

struct NameSlot {
    uint64_t key;
    int number;
    bool is_used;
};

Name name_from(const void *bytes) {
    const uint8_t *letters = bytes;
    Name name = {0};
    for (int i = 0; i < NAME_LENGTH && letters[i]; i++) {
        int letter = letters[i];
        if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
        name.text[i] = (char)(letter < ' ' || letter > '~' ? '?' : letter);
    }
    return name;
}

bool name_is(Name name, const char *text) { return strcmp(name.text, text) == 0; }

bool name_table_init(NameTable *table, size_t count) {
    size_t size = 16;
    while (size < 2 * count) size *= 2;
    *table = (NameTable){calloc(size, sizeof *table->slots), size - 1};
    return table->slots;
}

void name_table_fini(NameTable *table) { free(table->slots); }

static uint64_t key_of(Name name) {
    uint64_t key;
    memcpy(&key, name.text, sizeof key);
    return key;
}

static struct NameSlot *find_slot(const NameTable *table, uint64_t key) {
    size_t at = ((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 40;
    while (table->slots[at & table->mask].is_used && table->slots[at & table->mask].key != key) at++;
    return &table->slots[at & table->mask];
}

int name_table_get(const NameTable *table, Name name) {
    const struct NameSlot *slot = find_slot(table, key_of(name));
    return slot->is_used ? slot->number : -1;
}

void name_table_set(NameTable *table, Name name, int number) {
    *find_slot(table, key_of(name)) = (struct NameSlot){key_of(name), number, true};
}

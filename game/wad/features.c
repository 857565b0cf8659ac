#include "game/wad/features.h"

#include "game/wad/batch.h"

#include <ctype.h>
#include <stdint.h>

enum { NUMBER_COUNT = 1 << 16, LONGEST_STATEMENT = 31 };

/* A number of 16 bits in each record of one part of a map. */
typedef struct Feature {
    const char *kind, *part;
    size_t record_size, offset;
} Feature;

static void add_numbers(Batch *batch, const Archive *archive, const Feature *feature) {
    uint8_t seen[NUMBER_COUNT / 8] = {0};
    for (const Lump *map = archive->lumps; map < archive->lumps + archive->lump_count; map++) {
        if (map->section != SECTION_MAPS || map->file == 0 || !archive_uses(archive, map)) continue;
        for (const Lump *part = map + 1; part <= map + map->part_count; part++) {
            if (!name_is(part->name, feature->part)) continue;
            for (size_t at = 0; at + feature->record_size <= part->bytes.size; at += feature->record_size) {
                int number = read_u16(part->bytes.data + at + feature->offset);
                if (!(seen[number / 8] >> number % 8 & 1))
                    batch_add(batch, (Cell[]){text_cell(feature->kind), {number}});
                seen[number / 8] |= 1 << number % 8;
            }
        }
    }
}

static bool import_statement(const Archive *archive, const Import *import) {
    const Lump *lump = archive_find(archive, SECTION_GLOBAL, "COMPLVL");
    if (!lump) return true;
    char name[LONGEST_STATEMENT + 1] = "";
    for (size_t at = 0, length = 0; at < lump->bytes.size && length < LONGEST_STATEMENT; at++)
        if (lump->bytes.data[at] < 0x80 && isalnum(lump->bytes.data[at]))
            name[length++] = (char)lump->bytes.data[at];
    Batch batch = {"wad.stated_rules", {{"name", FIELD_TEXT}}};
    batch_add(&batch, (Cell[]){text_cell(name)});
    return batch_finish(&batch, import);
}

bool features_import(const Archive *archive, const Import *import) {
    static const Feature features[] = {
        {"line flags", "LINEDEFS", 14, 4},
        {"line special", "LINEDEFS", 14, 6},
        {"sector special", "SECTORS", 26, 22},
        {"thing type", "THINGS", 10, 6},
    };
    Batch batch = {"wad.used_numbers", {{"kind", FIELD_TEXT}, {"number", FIELD_INTEGER}}};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        add_numbers(&batch, archive, &features[i]);
    return batch_finish(&batch, import) && import_statement(archive, import);
}

/* Suggests the name that was probably meant. */
#include "query/bind/binder.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 64, STEM = 5 };

static int smallest(int a, int b) { return a < b ? a : b; }

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i && j)
                least = smallest(smallest(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                least = smallest(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

/* A name is near if few edits reach it, or less so if it has the same stem or holds the wanted name. */
void spelling_offer(Spelling *spelling, const char *schema, const char *name) {
    if (!name) return;
    int wanted_length = (int)strnlen(spelling->wanted, LONGEST), length = (int)strnlen(name, LONGEST);
    int distance = edit_distance(spelling->wanted, wanted_length, name, length);
    if (distance > (wanted_length + 1) / 3) {
        bool shares_stem = wanted_length >= STEM && !strncmp(spelling->wanted, name, STEM);
        if (!shares_stem && (wanted_length < STEM - 1 || !strstr(name, spelling->wanted))) return;
        distance += LONGEST;
    }
    if (spelling->best && spelling->distance <= distance) return;
    spelling->best = name;
    spelling->best_schema = schema;
    spelling->distance = distance;
}

typedef struct Search {
    const Binder *binder;
    Spelling *spelling;
    CatalogKind kind;
} Search;

/* Objects that the role cannot use are not given away. */
static void offer_object(void *context, const CatalogObject *object) {
    const Search *search = context;
    const CatalogReader *catalog = search->binder->catalog;
    const char *role = search->binder->body->role;
    if ((object->kind == CATALOG_VIEW ? CATALOG_TABLE : object->kind) != search->kind) return;
    if (catalog->is_allowed && role && search->kind != CATALOG_ENUM &&
        !catalog->is_allowed(catalog->user, role, object,
                             search->kind == CATALOG_ROUTINE ? AST_MAY_EXECUTE : AST_MAY_SELECT))
        return;
    const CatalogObject *bare = catalog->find(catalog->user, search->kind, NULL, object->name);
    bool needs_schema = !bare || strcmp(bare->schema, object->schema);
    spelling_offer(search->spelling, needs_schema ? object->schema : NULL, object->name);
}

void spelling_offer_objects(Binder *b, Spelling *spelling, CatalogKind kind) {
    b->catalog->each(b->catalog->user, offer_object, &(Search){b, spelling, kind});
}

void spelling_hint(Binder *b, const Spelling *spelling) {
    const char *schema = spelling->best_schema;
    if (spelling->best)
        binder_hint(b, "Did you mean \"%s%s%s\"?", schema ? schema : "", schema ? "." : "", spelling->best);
}

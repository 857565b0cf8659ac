#include "storage/base/spelling.h"

#include "storage/base/utf8.h"

#include <string.h>
#include <strings.h>

enum { LONGEST = 64, STEM = 5, SHORTEST_ABBREVIATION = 3 };

static int smallest(int a, int b) { return a < b ? a : b; }
static bool same_letter(char a, char b) { return ascii_lower(a) == ascii_lower(b); }
static int length_of(const char *word) { return (int)strnlen(word, LONGEST); }

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
 * Case does not count, nor does anything past the first LONGEST bytes. */
static int edit_distance(const char *a, const char *b) {
    int cost[LONGEST + 1][LONGEST + 1], a_length = length_of(a), b_length = length_of(b);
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

static bool keep_if_nearer(Spelling *spelling, const char *candidate, int distance) {
    if (spelling->best && spelling->distance <= distance) return false;
    spelling->best = candidate;
    spelling->distance = distance;
    return true;
}

bool spelling_offer(Spelling *spelling, const char *name) {
    const char *wanted = spelling->wanted;
    int length = length_of(wanted), distance = edit_distance(wanted, name);
    if (distance <= (length + 1) / 3) return keep_if_nearer(spelling, name, distance);
    bool is_related =
        (length >= STEM && !strncmp(wanted, name, STEM)) || (length >= STEM - 1 && strstr(name, wanted));
    return is_related && keep_if_nearer(spelling, name, LONGEST + distance);
}

bool spelling_offer_option(Spelling *spelling, const char *option) {
    const char *typed = spelling->wanted + strspn(spelling->wanted, "-"),
               *known = option + strspn(option, "-");
    int length = length_of(typed), allowed = length / 3, distance = edit_distance(typed, known);
    if (length >= SHORTEST_ABBREVIATION && !strncasecmp(typed, known, (size_t)length))
        distance = smallest(distance, allowed);
    return distance <= allowed && keep_if_nearer(spelling, option, distance);
}

#include "client/cli/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_WORD = 40 };

static bool same(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }
static int least(int a, int b) { return a < b ? a : b; }

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one word into the other. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (int i = 0; i <= a_length; i++) cost[i][0] = i;
    for (int j = 0; j <= b_length; j++) cost[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        for (int j = 1; j <= b_length; j++) {
            int gap = least(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = least(gap, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const char *typed = suggestion->typed + strspn(suggestion->typed, "-");
    const char *known = candidate + strspn(candidate, "-");
    size_t typed_length = strlen(typed), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD) return;
    int allowed = (int)typed_length / 3;
    int distance = edit_distance(typed, (int)typed_length, known, (int)known_length);
    bool is_prefix = typed_length >= 3 && !strncasecmp(typed, known, typed_length);
    if (is_prefix) distance = least(distance, allowed);
    if (distance > allowed || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

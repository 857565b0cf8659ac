/* Counting passes over the top digits, lowest first; any ties that those leave are sorted on their own. */
#include "query/operators/radix.h"

#include "query/operators/support.h"

enum { FEW_WORDS = 24, WIDEST_DIGIT = 11, MOST_PASSES = 3, WORDS_A_POLL = 1 << 10 };

static void insertion_sort(uint64_t *words, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        int32_t at = i;
        for (; at > 0 && words[at - 1] > word; at--) words[at] = words[at - 1];
        words[at] = word;
    }
}

/* Two halves are counted and placed side by side, so that equal digits in a row wait less for each other. */
static __attribute__((noinline)) void counting_pass(const uint64_t *words, uint64_t *out, int32_t count,
                                                    int shift, int width, const atomic_int *interrupt) {
    int32_t places[1 << WIDEST_DIGIT][2], half = count / 2;
    const uint64_t *upper = words + half;
    uint64_t mask = ((uint64_t)1 << width) - 1, last = words[count - 1];
    memset(places, 0, sizeof *places << width);
    for (int32_t i = 0; i < half; i++) {
        places[words[i] >> shift & mask][0]++;
        places[upper[i] >> shift & mask][1]++;
    }
    places[last >> shift & mask][1] += count & 1;
    for (int32_t digit = 0, total = 0; digit < 1 << width; digit++) {
        int32_t lower_count = places[digit][0], upper_count = places[digit][1];
        places[digit][0] = total;
        places[digit][1] = total + lower_count;
        total += lower_count + upper_count;
    }
    for (int32_t i = 0; i < half;) {
        if (interrupt_is_set(interrupt)) return;
        for (int32_t end = half - i < WORDS_A_POLL ? half : i + WORDS_A_POLL; i < end; i++) {
            uint64_t a = words[i], b = upper[i];
            out[places[a >> shift & mask][0]++] = a;
            out[places[b >> shift & mask][1]++] = b;
        }
    }
    if (count & 1) out[places[last >> shift & mask][1]] = last;
}

static void sort_tie(uint64_t *words, uint64_t *spare, int32_t count, int low, const atomic_int *interrupt) {
    uint64_t varying = 0;
    bool is_sorted = true;
    for (int32_t i = 1; i < count; i++) {
        varying |= words[i] ^ words[0];
        is_sorted &= words[i - 1] < words[i];
    }
    if (!is_sorted && radix_sort(words, spare, count, low, bit_width(varying), interrupt) != words)
        memcpy(words, spare, (size_t)count * sizeof *words);
}

uint64_t *radix_sort(uint64_t *words, uint64_t *spare, int32_t count, int low, int high,
                     const atomic_int *interrupt) {
    if (count <= FEW_WORDS) {
        insertion_sort(words, count);
        return words;
    }
    int widest = bit_width((uint64_t)count) < WIDEST_DIGIT ? bit_width((uint64_t)count) : WIDEST_DIGIT;
    int from = low;
    if (high - low > MOST_PASSES * widest) from = high - (count >> 18 ? MOST_PASSES : 2) * widest;
    for (int shift = from, passes = (high - from + widest - 1) / widest; passes > 0; passes--) {
        int width = (high - shift) / passes;
        uint64_t *out = spare;
        counting_pass(words, out, count, shift, width, interrupt);
        if (interrupt_is_set(interrupt)) return words;
        spare = words;
        words = out;
        shift += width;
    }
    if (from == low) return words;
    for (int32_t first = 0, end = 1; first < count && !interrupt_is_set(interrupt); first = end++) {
        while (end < count && (words[end] ^ words[first]) >> from == 0) end++;
        if (end - first > 1) sort_tie(words + first, spare + first, end - first, low, interrupt);
    }
    return words;
}

int32_t radix_keep_least(uint64_t *words, int32_t count, int64_t needed, int low, int high) {
    int shift = high - low > WIDEST_DIGIT ? high - WIDEST_DIGIT : low;
    int32_t counts[1 << WIDEST_DIGIT] = {0}, kept = 0;
    for (int32_t i = 0; i < count; i++) counts[words[i] >> shift]++;
    uint64_t end = 0;
    for (int64_t total = 0; total < needed; end++) total += counts[end];
    for (int32_t i = 0; i < count; i++) {
        uint64_t word = words[kept] = words[i];
        kept += word >> shift < end;
    }
    return kept;
}

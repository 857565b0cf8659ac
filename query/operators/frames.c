/* Finds where each row's window frame starts and ends. */
#include "query/operators/window.h"

/* One partition, and one end of its frames. */
typedef struct Edge {
    int32_t first, end;
    const int32_t *peers; /* where its peer groups start, and then `end` */
    int32_t peer_count;
    int64_t offset;
    bool is_end; /* then the edge lies after the row or group that the offset names */
    int32_t *places;
} Edge;

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

static void fill_places(int32_t *places, int32_t first, int32_t end, int32_t place) {
    for (int32_t i = first; i < end; i++) places[i] = place;
}

static int64_t steps_of(const Edge *edge) { return clamp(edge->offset, INT32_MIN, INT32_MAX) + edge->is_end; }

static void count_rows(const Edge *edge) {
    int64_t steps = steps_of(edge);
    for (int32_t i = edge->first; i < edge->end; i++)
        edge->places[i] = (int32_t)clamp(i + steps, edge->first, edge->end);
}

static void count_groups(const Edge *edge) {
    int64_t steps = steps_of(edge);
    for (int32_t i = 0; i < edge->peer_count; i++)
        fill_places(edge->places, edge->peers[i], edge->peers[i + 1],
                    edge->peers[clamp(i + steps, 0, edge->peer_count)]);
}

/* How row `other` sorts against the value that lies `offset` after that of `row`. */
static int compare_to_bound(const WindowPass *pass, int32_t other, int32_t row, int64_t offset) {
    SortKey key = pass->window->order[0];
    Vector column = pass->rows->columns[key.column];
    PhysicalType type = pass->shapes[key.column].type;
    int sign = key.descending ? -1 : 1;
    if (column.nulls && (column.nulls[other] || column.nulls[row]))
        return (column.nulls[other] - column.nulls[row]) * (key.nulls_first ? -1 : 1);
    if (type == PHYSICAL_F64) {
        double bound = ((const double *)column.values)[row] + sign * (double)offset;
        return sign * values_compare(PHYSICAL_F64, column.values, other, &bound, 0);
    }
    __int128 distance =
        sign * ((__int128)word_at(column.values, type, other) - word_at(column.values, type, row));
    return (distance > offset) - (distance < offset);
}

static void measure_range(const WindowPass *pass, const Edge *edge) {
    for (int32_t i = edge->first, place = i; i < edge->end; i++) {
        while (place < edge->end &&
               compare_to_bound(pass, pass->order[place], pass->order[i], edge->offset) < edge->is_end)
            place++;
        edge->places[i] = place;
    }
}

static void find_edge(const WindowPass *pass, const Edge *edge) {
    FrameUnit unit = pass->window->frame.unit;
    if (edge->offset == INT64_MIN || edge->offset == INT64_MAX)
        fill_places(edge->places, edge->first, edge->end, edge->offset < 0 ? edge->first : edge->end);
    else if (unit == FRAME_ROWS)
        count_rows(edge);
    else if (unit == FRAME_GROUPS || edge->offset == 0)
        count_groups(edge);
    else
        measure_range(pass, edge);
}

void frames_find(const WindowPass *pass) {
    Frame frame = pass->window->frame;
    const int32_t *peers = pass->peers.starts;
    for (int32_t i = 0; i < pass->partitions.count; i++) {
        Edge edge = {pass->partitions.starts[i], pass->partitions.starts[i + 1], peers, 0, frame.start, false,
                     pass->frame_starts};
        for (; peers && *peers < edge.end; peers++) edge.peer_count++;
        find_edge(pass, &edge);
        edge.offset = frame.end;
        edge.is_end = true;
        edge.places = pass->frame_ends;
        find_edge(pass, &edge);
    }
    if (frame.start <= frame.end) return;
    for (int32_t i = 0; i < pass->rows->count; i++)
        if (pass->frame_ends[i] < pass->frame_starts[i]) pass->frame_ends[i] = pass->frame_starts[i];
}

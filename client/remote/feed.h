/* The client's side of a feed, as docs/feeds.md describes it. A call that fails closes the link, and says why
 * in the link's error. */
#pragma once

#include "client/picture.h"
#include "client/remote/link.h"

enum { FEED_END_OF_ROUND = 0, FEED_MOST_COLUMNS = 16 };

/* What came for one slot. With no contents at all, it says that a new query holds the slot from here on. */
typedef struct Parcel {
    int slot;
    bool is_empty;
    const char *error; /* NULL unless the statement failed */
    const char *state; /* then its SQLSTATE */
    const char *delta; /* NULL unless it is a picture */
    size_t delta_size;
    int column_count;
    const char *names[FEED_MOST_COLUMNS];

    char *bytes;
    char *next, *end; /* the rows that have not been read */
} Parcel;

/* NULL is a null pointer. A NUL follows each value. */
typedef struct FeedRow {
    const char *values[FEED_MOST_COLUMNS];
    size_t sizes[FEED_MOST_COLUMNS];
} FeedRow;

/* Opens the link if need be. */
bool feed_start(Link *link);
/* With a picture, the rows are pixels for one of that size. An empty query ends the watch. */
bool feed_watch(Link *link, int slot, const char *sql, int period, const Picture *picture);
/* A statement that `is_quiet` is answered only if it fails. */
bool feed_run(Link *link, int slot, bool is_quiet, const char *sql, int count, const char *const *parameters);
/* Waits up to `seconds`, and returns whether a parcel came, which is then for parcel_fini. The end of a round
 * is confirmed to the server. */
bool feed_receive(Link *link, double seconds, Parcel *parcel);

/* Takes apart a CopyData. False if it is malformed. */
bool parcel_open(Parcel *parcel, char *bytes, size_t size);
/* Brings a picture up to date by a parcel that has a delta. `versions` goes with it, and starts empty. */
bool parcel_draw(const Parcel *parcel, Picture *picture, Picture *versions);
/* False after the last. */
bool parcel_next_row(Parcel *parcel, FeedRow *row);
void parcel_fini(Parcel *parcel);

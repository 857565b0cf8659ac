#include "bench/visitor.h"

#include "client/remote/remote_player.h"

#define PATIENCE 30.0

bool visitor_open(Visitor *visitor, const char *link, const char *name) {
    *visitor = (Visitor){0};
    return (visitor->tunnel = tunnel_open(link, name, &visitor->link.address)) && link_open(&visitor->link);
}

void visitor_close(Visitor *visitor) {
    link_close(&visitor->link);
    tunnel_close(visitor->tunnel);
    picture_fini(&visitor->picture);
    picture_fini(&visitor->versions);
    picture_fini(&visitor->before);
}

bool visitor_sit(Visitor *visitor, bool looks) {
    visitor->looks = looks;
    PGresult *seat = link_query(&visitor->link, "SELECT api.join()", 0, NULL, PATIENCE);
    PQclear(seat);
    if (!seat || !picture_resize(&visitor->picture, FRAME_WIDTH, FRAME_HEIGHT)) return false;
    picture_clear(&visitor->picture);
    return remote_start_watching(&visitor->link) &&
           feed_watch(&visitor->link, SLOT_SCREEN, SCREEN_QUERY, 1, &visitor->picture);
}

bool visitor_hold(Visitor *visitor, const char *controls, int motion) {
    char digits[16];
    snprintf(digits, sizeof digits, "%d", motion);
    return feed_run(&visitor->link, SLOT_HOLD, true, "SELECT api.hold('', $1, NULL, NULL, $2)", 2,
                    (const char *[]){controls, digits});
}

static bool look(Visitor *visitor, const Parcel *parcel) {
    Picture *picture = &visitor->picture;
    if (!picture_copy(&visitor->before, picture) || !parcel_draw(parcel, picture, &visitor->versions))
        return link_drop(&visitor->link, "a picture cannot be read");
    for (size_t at = 0; at < picture_size(picture); at += 3)
        visitor->changed_share += (memcmp(picture->bytes + at, visitor->before.bytes + at, 3) != 0) /
                                  (double)(FRAME_WIDTH * FRAME_HEIGHT);
    return true;
}

bool visitor_await_round(Visitor *visitor) {
    visitor->delta_size = 0;
    visitor->changed_share = 0;
    for (bool is_over = false; !is_over && visitor->link.connection;) {
        Parcel parcel;
        if (!feed_receive(&visitor->link, PATIENCE, &parcel)) continue;
        is_over = parcel.slot == FEED_END_OF_ROUND;
        visitor->delta_size += parcel.delta_size;
        if (parcel.error) link_drop(&visitor->link, parcel.error);
        if (parcel.delta && visitor->looks) look(visitor, &parcel);
        parcel_fini(&parcel);
    }
    return visitor->link.connection;
}

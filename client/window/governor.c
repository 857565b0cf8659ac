#include "client/window/governor.h"

#include <math.h>

/* A few late frames mean nothing: a new level or a new size brings some. */
enum { TOO_LATE = 12, LONG_LEISURE = 180, MOST_STEPS = 8 };

#define PIXELS_A_STEP M_SQRT2
#define MARGIN 0.8

static int shrunk(int length, int steps) { return (int)lround(length / pow(PIXELS_A_STEP, steps / 2.0)); }

void governor_judge(Governor *governor, double load, int window_height) {
    governor->lateness += load > 1 ? 1 : -(governor->lateness > 0);
    governor->leisure = load * PIXELS_A_STEP < MARGIN ? governor->leisure + 1 : 0;
    if (governor->lateness < TOO_LATE && governor->leisure < LONG_LEISURE) return;
    int steps = governor->steps + (load > 2 ? 2 : load > 1 ? 1 : -1);
    while (steps > MOST_STEPS || (steps > 0 && shrunk(window_height, steps) < FRAME_HEIGHT)) steps--;
    *governor = (Governor){steps > 0 ? steps : 0};
}

Area governor_room(const Governor *governor, int window_width, int window_height) {
    return (Area){0, 0, shrunk(window_width, governor->steps), shrunk(window_height, governor->steps)};
}

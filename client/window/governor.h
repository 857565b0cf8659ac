/* Lowers the size of the picture while frames run late, and raises it again once there is time to spare. A
 * zeroed Governor asks for the full size. */
#pragma once

#include "client/picture.h"

typedef struct Governor {
    int steps;    /* below the full size; every second one halves the number of pixels */
    int lateness; /* goes up with each late frame, and down with any other */
    int leisure;  /* frames in a row that would have been in time one step larger */
} Governor;

/* Takes the share of its time that a frame needed, in a window of this height. */
void governor_judge(Governor *governor, double load, int window_height);
Area governor_room(const Governor *governor, int window_width, int window_height);

/* The rewind key. */
#include "client/window/director.h"

bool rewind_remember(Director *director) { return director; }

bool rewind_step(Director *director, bool *has_moved) {
    *has_moved = false;
    return director;
}

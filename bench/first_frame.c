/* Preloaded into a game, this ends it when it shows its first frame. */
#include "bench/first_frame.h"

#include <unistd.h>

void SDL_RenderPresent(void *renderer);

void SDL_RenderPresent(void *renderer) {
    (void)renderer;
    _exit(FIRST_FRAME_STATUS);
}

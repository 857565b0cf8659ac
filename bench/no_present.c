/* Preloaded into dsda-doom, which has no flag for it: a frame is turned into RGB, but not copied on to a
 * window. On SDL's dummy driver those copies are made in software, and would be charged to the peer. */
#include <SDL.h>

int SDL_UpdateTexture(SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch) {
    (void)texture, (void)rect, (void)pixels, (void)pitch;
    return 0;
}

int SDL_RenderCopy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
                   const SDL_Rect *dstrect) {
    (void)renderer, (void)texture, (void)srcrect, (void)dstrect;
    return 0;
}

int SDL_RenderClear(SDL_Renderer *renderer) {
    (void)renderer;
    return 0;
}

void SDL_RenderPresent(SDL_Renderer *renderer) { (void)renderer; }

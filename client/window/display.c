#include "client/window/display.h"

#include "client/report.h"

enum { USUAL_RATE = 60, SMALLEST_WIDTH = 320, SMALLEST_HEIGHT = 240 };

/* Where there is no screen, SDL falls back on drivers that show nothing. Those must be asked for by name. */
static bool start_video(void) {
    if (!SDL_InitSubSystem(SDL_INIT_VIDEO)) {
        const char *driver = SDL_GetCurrentVideoDriver();
        if (SDL_getenv("SDL_VIDEODRIVER") || (strcmp(driver, "offscreen") && strcmp(driver, "dummy")))
            return true;
        SDL_SetError("there is no display");
    }
    report_error(stderr, "cannot open a window: %s", SDL_GetError());
    return report_lines(stderr, "hint: \"colonnade sql\" and \"colonnade replay\" need none.");
}

/* To the largest whole multiple that suits the screen, and a small size at least to the double. */
static void enlarge(int *width, int *height) {
    SDL_Rect screen = {0};
    SDL_GetDisplayUsableBounds(0, &screen);
    int least = *width <= SMALLEST_WIDTH && *height <= SMALLEST_HEIGHT ? 2 : 1;
    int times = SDL_max(least, SDL_min(screen.w / *width, screen.h * 19 / 20 / *height));
    *width *= times, *height *= times;
}

bool display_open(Display *display, int width, int height, const Settings *settings) {
    *display =
        (Display){.pixel_height = 1, .keeps_size = width, .has_vsync = settings->options[OPTION_VSYNC]};
    if (!start_video()) return false;
    if (!width) {
        width = SMALLEST_WIDTH, height = SMALLEST_HEIGHT;
        enlarge(&width, &height);
    }
    display->window = SDL_CreateWindow("Colonnade", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                       height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (display->window)
        display->renderer =
            SDL_CreateRenderer(display->window, -1, display->has_vsync ? SDL_RENDERER_PRESENTVSYNC : 0);
    if (!display->renderer) return report_error(stderr, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(display->window, SMALLEST_WIDTH, SMALLEST_HEIGHT);
    SDL_SetRenderDrawBlendMode(display->renderer, SDL_BLENDMODE_BLEND);
    SDL_StopTextInput();
    display_follow(display, settings);
    return true;
}

void display_close(Display *display) {
    if (display->renderer) SDL_DestroyRenderer(display->renderer);
    if (display->window) SDL_DestroyWindow(display->window);
}

void display_follow(Display *display, const Settings *settings) {
    if (display->is_fullscreen != settings->options[OPTION_FULLSCREEN]) {
        display->is_fullscreen ^= true;
        SDL_SetWindowFullscreen(display->window, display->is_fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
    if (display->has_vsync != settings->options[OPTION_VSYNC])
        SDL_RenderSetVSync(display->renderer, display->has_vsync ^= true);
}

void display_suit(Display *display, const GameInfo *game) {
    if (strcmp(SDL_GetWindowTitle(display->window), game->title))
        SDL_SetWindowTitle(display->window, game->title);
    display->pixel_height = game->pixel_height;
    if (display->keeps_size) return;
    display->keeps_size = true;
    int width = game->width, height = (int)ceil(game->height * game->pixel_height - 0.001), old_width,
        old_height;
    enlarge(&width, &height);
    SDL_GetWindowSize(display->window, &old_width, &old_height);
    if (width == old_width && height == old_height) return;
    SDL_SetWindowSize(display->window, width, height);
    SDL_SetWindowPosition(display->window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

int display_rate(const Display *display) {
    SDL_DisplayMode mode;
    return SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) ||
                   mode.refresh_rate <= 0
               ? USUAL_RATE
               : mode.refresh_rate;
}

static void load_through_ramp(SDL_Texture *texture, const Frame *frame) {
    void *pixels;
    int pitch;
    if (SDL_LockTexture(texture, NULL, &pixels, &pitch)) return;
    const uint8_t *from = frame->picture.bytes;
    for (int y = 0; y < frame->picture.height; y++)
        for (uint8_t *to = (uint8_t *)pixels + (size_t)y * pitch,
                     *end = to + (size_t)3 * frame->picture.width;
             to < end;)
            *to++ = frame->ramp[*from++];
    SDL_UnlockTexture(texture);
}

void display_load(Display *display, const Frame *frame) {
    const Picture *picture = &frame->picture;
    if (display->width != picture->width || display->height != picture->height) {
        if (display->texture) SDL_DestroyTexture(display->texture);
        display->width = picture->width, display->height = picture->height;
        display->texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGB24,
                                             SDL_TEXTUREACCESS_STREAMING, picture->width, picture->height);
    }
    display->is_square = frame->is_square;
    display->page = frame->page.width ? frame->page : (Area){0, 0, picture->width, picture->height};
    if (!display->texture) return;
    /* A picture that is a little smaller than the window would shimmer if some of its pixels were doubled. */
    SDL_SetTextureScaleMode(display->texture, frame->is_square ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    if (frame->has_ramp)
        load_through_ramp(display->texture, frame);
    else
        SDL_UpdateTexture(display->texture, NULL, picture->bytes, 3 * picture->width);
}

/* Where the picture lies in an area of that size. */
static SDL_Rect place_picture(const Display *display, int width, int height) {
    int tall = SDL_max(1, (int)lround(display->height * (display->is_square ? 1 : display->pixel_height)));
    int shown_width = SDL_min(width, height * display->width / tall),
        shown_height = shown_width * tall / display->width;
    /* Rounding a smaller size must leave no black line. */
    if (display->is_square && shown_width + shown_height >= (width + height) * 0.99)
        return (SDL_Rect){0, 0, width, height};
    return (SDL_Rect){(width - shown_width) / 2, (height - shown_height) / 2, shown_width, shown_height};
}

void display_draw(const Display *display) {
    SDL_SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(display->renderer);
    if (!display->texture) return;
    int width, height;
    SDL_GetRendererOutputSize(display->renderer, &width, &height);
    SDL_Rect place = place_picture(display, width, height);
    SDL_RenderCopy(display->renderer, display->texture, NULL, &place);
}

bool display_find_pointer(const Display *display, const GameInfo *game, int *x, int *y) {
    if (!display->texture || SDL_GetMouseFocus() != display->window) return false;
    int width, height;
    SDL_Point pointer;
    SDL_GetWindowSize(display->window, &width, &height);
    SDL_GetMouseState(&pointer.x, &pointer.y);
    SDL_Rect place = place_picture(display, width, height);
    Area page = display->page;
    place = (SDL_Rect){place.x + page.left * place.w / display->width,
                       place.y + page.top * place.h / display->height, page.width * place.w / display->width,
                       page.height * place.h / display->height};
    if (!SDL_PointInRect(&pointer, &place)) return false;
    *x = (pointer.x - place.x) * game->width / place.w;
    *y = (pointer.y - place.y) * game->height / place.h;
    return true;
}

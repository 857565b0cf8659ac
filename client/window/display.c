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

bool display_open(Display *display, int width, int height, const Settings *settings) {
    *display = (Display){.has_vsync = settings->options[OPTION_VSYNC]};
    if (!start_video()) return false;
    if (!width) {
        SDL_Rect screen = {0};
        SDL_GetDisplayUsableBounds(0, &screen);
        int times = SDL_max(2, SDL_min(screen.w / SMALLEST_WIDTH, screen.h * 19 / 20 / SMALLEST_HEIGHT));
        width = times * SMALLEST_WIDTH, height = times * SMALLEST_HEIGHT;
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

int display_rate(const Display *display) {
    SDL_DisplayMode mode;
    return SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) ||
                   mode.refresh_rate <= 0
               ? USUAL_RATE
               : mode.refresh_rate;
}

void display_load(Display *display, const Picture *picture) {
    if (display->width != picture->width || display->height != picture->height) {
        if (display->texture) SDL_DestroyTexture(display->texture);
        display->width = picture->width, display->height = picture->height;
        display->texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGB24,
                                             SDL_TEXTUREACCESS_STREAMING, picture->width, picture->height);
    }
    if (display->texture) SDL_UpdateTexture(display->texture, NULL, picture->bytes, 3 * picture->width);
}

void display_draw(const Display *display) {
    SDL_SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(display->renderer);
    if (!display->texture) return;
    int width, height, tall = display->height * SMALLEST_HEIGHT / FRAME_HEIGHT;
    SDL_GetRendererOutputSize(display->renderer, &width, &height);
    int shown_width = SDL_min(width, height * display->width / tall),
        shown_height = shown_width * tall / display->width;
    SDL_RenderCopy(
        display->renderer, display->texture, NULL,
        &(SDL_Rect){(width - shown_width) / 2, (height - shown_height) / 2, shown_width, shown_height});
}

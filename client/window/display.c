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

void display_load(Display *display, const Frame *frame) {
    display->view_count = frame->view_count;
    for (int i = 0; i < frame->view_count; i++) {
        const Picture *view = &frame->views[i];
        SDL_Texture **texture = &display->textures[i];
        int width = 0;
        if (*texture) SDL_QueryTexture(*texture, NULL, NULL, &width, NULL);
        if (*texture && width != view->width) SDL_DestroyTexture(*texture);
        if (width != view->width)
            *texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGB24,
                                         SDL_TEXTUREACCESS_STREAMING, view->width, view->height);
        SDL_UpdateTexture(*texture, NULL, view->bytes, 3 * view->width);
    }
}

void display_draw(const Display *display) {
    SDL_SetRenderDrawColor(display->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(display->renderer);
    int width, height, count = display->view_count, columns = 1, rows = 1, view_width = 0;
    SDL_GetRendererOutputSize(display->renderer, &width, &height);
    for (int across = count; across >= 1; across--) {
        int down = (count + across - 1) / across, fitting = SDL_min(width / across, height / down * 4 / 3);
        if (fitting > view_width) view_width = fitting, columns = across, rows = down;
    }
    int view_height = view_width * 3 / 4, left = (width - columns * view_width) / 2,
        top = (height - rows * view_height) / 2;
    for (int i = 0; i < count; i++)
        SDL_RenderCopy(display->renderer, display->textures[i], NULL,
                       &(SDL_Rect){left + i % columns * view_width, top + i / columns * view_height,
                                   view_width, view_height});
}

#include "client/window/painter.h"

#include "client/clock.h"

enum { WHOLE_TIC = 65536, LEVEL_COUNT = 256 };

/* The state in the middle of a turn, such as a new level before its wipe, is drawn only if the turn drags on.
 */
#define PATIENCE_WITH_A_TURN 0.05

static ColonnadeStatement *prepared(Painter *painter, PainterQuery query) {
    static const char *const texts[PAINTER_QUERY_COUNT] = {
        [PAINTER_STATUS] = "SELECT shows_level, has_page FROM screen.status",
        [PAINTER_VIEW] = FRAME_QUERY,
        [PAINTER_PAGE] = "SELECT x, y, rgb FROM screen.page",
        [PAINTER_GAMMA] = "SELECT level, shown FROM screen.gamma",
    };
    if (!painter->queries[query]) painter->queries[query] = colonnade_prepare(painter->session, texts[query]);
    return painter->queries[query];
}

static const ColonnadeResult *run(Painter *painter, PainterQuery query) {
    return prepared(painter, query) ? colonnade_run(painter->queries[query]) : NULL;
}

static int fraction_of(const Painter *painter, Beat beat) {
    if (!beat.direction || !painter->interpolates) return WHOLE_TIC;
    double passed = SDL_clamp((clock_seconds() - beat.time) * GAME_TIC_RATE, 0, 1);
    return (int)(WHOLE_TIC * (beat.direction > 0 ? passed : 1 - passed));
}

static bool paint_views(Painter *painter, Picture *picture, Beat beat, int scale) {
    ColonnadeSession *session = painter->session;
    int width = FRAME_WIDTH * scale, height = FRAME_HEIGHT * scale;
    if (!colonnade_set_integer(session, "render.fraction", fraction_of(painter, beat)) ||
        !colonnade_set_integer(session, "render.width", width) ||
        !colonnade_set_integer(session, "render.height", height))
        return false;
    for (int i = 0; i < beat.view_count; i++) {
        Placement placement = {i % 2 * width, i / 2 * height, width, height, 1};
        if (!colonnade_set_integer(session, "render.player", beat.first_player + i) ||
            !prepared(painter, PAINTER_VIEW) ||
            !picture_draw(picture, painter->queries[PAINTER_VIEW], placement))
            return false;
    }
    return colonnade_set_integer(session, "render.player", beat.first_player);
}

static bool paint_page(Painter *painter, Picture *picture) {
    const ColonnadeResult *rows = run(painter, PAINTER_PAGE);
    int times = picture->height / FRAME_HEIGHT;
    if (rows)
        picture_place(
            picture, rows,
            (Placement){(picture->width - FRAME_WIDTH * times) / 2, 0, FRAME_WIDTH, FRAME_HEIGHT, times});
    return rows;
}

static bool apply_gamma(Painter *painter, Picture *picture) {
    const ColonnadeResult *rows = run(painter, PAINTER_GAMMA);
    uint8_t ramp[LEVEL_COUNT] = {0};
    for (int row = 0; rows && row < colonnade_row_count(rows); row++)
        ramp[(uint8_t)colonnade_integer(rows, row, 0)] = (uint8_t)colonnade_integer(rows, row, 1);
    for (uint8_t *at = picture->bytes, *end = at + picture_size(picture); rows && at < end; at++)
        *at = ramp[*at];
    return rows;
}

static bool paint(Painter *painter, Beat beat, const Settings *settings) {
    Stage *stage = painter->stage;
    Picture *picture = &stage->frame.picture;
    const ColonnadeResult *status = run(painter, PAINTER_STATUS);
    if (!status || !colonnade_row_count(status)) return status;
    bool shows_level = colonnade_integer(status, 0, 0), has_page = colonnade_integer(status, 0, 1);
    int scale = shows_level ? settings->options[OPTION_RESOLUTION] : 1,
        views = shows_level ? beat.view_count : 1;
    if (!picture_resize(picture, FRAME_WIDTH * scale * (views > 1 ? 2 : 1),
                        FRAME_HEIGHT * scale * (views > 2 ? 2 : 1)))
        return true;
    picture_clear(picture);
    if ((shows_level && !paint_views(painter, picture, beat, scale)) ||
        (has_page && !paint_page(painter, picture)))
        return false;
    stage_lock(stage);
    picture_sample(&stage->last_picture, picture);
    stage_unlock(stage);
    return !settings->options[OPTION_GAMMA] || apply_gamma(painter, picture);
}

static bool has_work(const Painter *painter) {
    const Stage *stage = painter->stage;
    return stage->frame_state == FRAME_WANTED && stage->beat.serial &&
           (painter->interpolates || stage->beat.serial != stage->frame.serial);
}

void *painter_run(void *argument) {
    Painter *painter = argument;
    Stage *stage = painter->stage;
    for (;;) {
        stage_lock(stage);
        while (!has_work(painter) && stage_wait(stage, STAGE_FOREVER)) {
        }
        int64_t serial = stage->beat.serial;
        for (double deadline = clock_seconds() + PATIENCE_WITH_A_TURN;
             stage->is_turning && stage->beat.serial == serial && stage_wait(stage, deadline);) {
        }
        bool is_over = stage->is_over, is_pinned = !is_over && colonnade_pin(painter->session);
        Beat beat = stage->beat;
        Settings settings = stage->settings;
        stage_unlock(stage);
        if (is_over) return NULL;

        bool is_painted = is_pinned && paint(painter, beat, &settings);
        if (!is_painted && !painter->has_failed)
            stage_fault(stage, colonnade_error(painter->session)->formatted);
        painter->has_failed = !is_painted;
        colonnade_unpin(painter->session);
        stage_lock(stage);
        stage->frame.serial = beat.serial;
        stage->frame_state = FRAME_READY;
        stage_announce(stage);
    }
}

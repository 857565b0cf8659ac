#include "client/play/render_thread.h"

#include "storage/base/clock.h"

#include <assert.h>

enum { WHOLE_TIC = 65536, LEVEL_COUNT = 256 };

/* The state in the middle of a timestep, such as a new level before its wipe, is drawn only if the timestep
 * takes longer than this many seconds. */
#define TIMESTEP_TIMEOUT 0.05

static ColonnadeStatement *prepared(RenderThread *render, RenderQuery query) {
    static const char *const texts[RENDER_QUERY_COUNT] = {
        [RENDER_STATUS] = "SELECT shows_frame, has_page FROM host.status",
        [RENDER_VIEW] = FRAME_QUERY,
        [RENDER_PAGE] = "SELECT x, y, rgb FROM host.page",
        [RENDER_GAMMA] = "SELECT level, shown FROM host.gamma",
    };
    if (!render->queries[query]) render->queries[query] = colonnade_prepare(render->session, texts[query]);
    return render->queries[query];
}

static const ColonnadeResult *run(RenderThread *render, RenderQuery query) {
    return prepared(render, query) ? colonnade_run(render->queries[query]) : NULL;
}

/* How far the view lies between the last two tics, from 0 to WHOLE_TIC. It runs backwards in a rewind. */
static int fraction_of(const RenderThread *render, Timestep timestep) {
    if (!timestep.direction || !render->interpolates) return WHOLE_TIC;
    double passed = SDL_clamp((clock_seconds() - timestep.time) * timestep.game.tic_rate, 0, 1);
    return (int)(WHOLE_TIC * (timestep.direction > 0 ? passed : 1 - passed));
}

/* A split screen has two views side by side, and then two more below them. */
static bool draw_views(RenderThread *render, Picture *picture, Timestep timestep, int scale) {
    ColonnadeSession *session = render->session;
    int width = timestep.game.width * scale, height = timestep.game.height * scale;
    if (!colonnade_set_integer(session, "render.fraction", fraction_of(render, timestep)) ||
        !colonnade_set_integer(session, "render.width", width) ||
        !colonnade_set_integer(session, "render.height", height))
        return false;
    for (int i = 0; i < timestep.view_count; i++) {
        Placement placement = {i % 2 * width, i / 2 * height, width, height, 1};
        if (!colonnade_set_integer(session, "render.player", timestep.first_player + i) ||
            !prepared(render, RENDER_VIEW) || !picture_draw(picture, render->queries[RENDER_VIEW], placement))
            return false;
    }
    return colonnade_set_integer(session, "render.player", timestep.first_player);
}

static bool draw_page(RenderThread *render, Picture *picture, const GameInfo *game) {
    const ColonnadeResult *rows = run(render, RENDER_PAGE);
    int times = picture->height / game->height;
    if (rows)
        picture_place(
            picture, rows,
            (Placement){(picture->width - game->width * times) / 2, 0, game->width, game->height, times});
    return rows;
}

static bool apply_gamma(RenderThread *render, Picture *picture) {
    const ColonnadeResult *rows = run(render, RENDER_GAMMA);
    uint8_t ramp[LEVEL_COUNT] = {0};
    for (int row = 0; rows && row < colonnade_row_count(rows); row++)
        ramp[(uint8_t)colonnade_integer(rows, row, 0)] = (uint8_t)colonnade_integer(rows, row, 1);
    for (uint8_t *at = picture->bytes, *end = at + picture_size(picture); rows && at < end; at++)
        *at = ramp[*at];
    return rows;
}

/* Fills the shared frame, which needs no lock while it is FRAME_WANTED. False if a query fails. */
static bool draw(RenderThread *render, Timestep timestep, const Settings *settings) {
    SharedState *shared = render->shared;
    Picture *picture = &shared->frame.picture;
    assert(!shared_is_held(shared));
    const ColonnadeResult *status = run(render, RENDER_STATUS);
    if (!status || !colonnade_row_count(status)) return status;
    bool shows_frame = colonnade_integer(status, 0, 0), has_page = colonnade_integer(status, 0, 1);
    int scale = shows_frame && timestep.game.is_scalable ? settings->options[OPTION_RESOLUTION] : 1,
        views = shows_frame ? timestep.view_count : 1;
    if (!picture_resize(picture, timestep.game.width * scale * (views > 1 ? 2 : 1),
                        timestep.game.height * scale * (views > 2 ? 2 : 1)))
        return true;
    picture_clear(picture);
    if ((shows_frame && !draw_views(render, picture, timestep, scale)) ||
        (has_page && !draw_page(render, picture, &timestep.game)))
        return false;
    shared_lock(shared);
    picture_sample(&shared->last_picture, picture);
    shared_unlock(shared);
    return !settings->options[OPTION_GAMMA] || apply_gamma(render, picture);
}

static bool has_work(const RenderThread *render) {
    const SharedState *shared = render->shared;
    assert(shared_is_held(shared));
    return shared->frame_state == FRAME_WANTED && shared->timestep.serial &&
           (render->interpolates || shared->timestep.serial != shared->frame.serial);
}

void *render_thread_run(void *argument) {
    RenderThread *render = argument;
    SharedState *shared = render->shared;
    for (;;) {
        shared_lock(shared);
        while (!has_work(render) && shared_wait(shared, NO_DEADLINE)) {
        }
        int64_t serial = shared->timestep.serial;
        for (double deadline = clock_seconds() + TIMESTEP_TIMEOUT;
             shared->is_stepping && shared->timestep.serial == serial && shared_wait(shared, deadline);) {
        }
        /* Pinning under the lock keeps the next timestep from starting, so the snapshot is this one's. */
        bool is_over = shared->is_over, is_pinned = !is_over && colonnade_pin(render->session);
        Timestep timestep = shared->timestep;
        Settings settings = shared->settings;
        shared_unlock(shared);
        if (is_over) return NULL;

        bool is_drawn = is_pinned && draw(render, timestep, &settings);
        if (!is_drawn && !render->has_failed)
            shared_fault(shared, colonnade_error(render->session)->formatted);
        render->has_failed = !is_drawn;
        colonnade_unpin(render->session);
        shared_lock(shared);
        assert(shared->frame_state == FRAME_WANTED);
        shared->frame.serial = timestep.serial;
        shared->frame_state = FRAME_READY;
        shared_unlock_and_notify(shared);
    }
}

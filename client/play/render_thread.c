#include "client/play/render_thread.h"

#include "client/play/layout.h"
#include "storage/base/clock.h"

#include <assert.h>

enum { WHOLE_TIC = 65536, WHOLE_PICTURE = -1 };

/* The state in the middle of a timestep, such as a new level before its wipe, is drawn only if the timestep
 * takes longer than this many seconds. */
#define TIMESTEP_TIMEOUT 0.05

static const ColonnadeResult *run(RenderThread *render, RenderQuery query) {
    static const char *const texts[RENDER_QUERY_COUNT] = {
        [RENDER_STATUS] = "SELECT shows_frame, has_page FROM host.status",
        [RENDER_LAYERS] = "SELECT relation, is_in_view FROM host.layers ORDER BY place",
        [RENDER_PAGE] = "SELECT x, y, rgb FROM host.page",
        [RENDER_GAMMA] = "SELECT level, shown FROM host.gamma",
    };
    if (!render->queries[query]) render->queries[query] = colonnade_prepare(render->session, texts[query]);
    return render->queries[query] ? colonnade_run(render->queries[query]) : NULL;
}

/* NULL if its query cannot be prepared. */
static Layer *find_layer(RenderThread *render, const char *relation, int view) {
    for (Layer *layer = render->layers; layer < render->layers + MOST_LAYERS; layer++)
        if (layer->query && layer->view == view && !strcmp(layer->relation, relation)) return layer;
    Layer *layer = &render->layers[render->next_layer];
    render->next_layer = (render->next_layer + 1) % MOST_LAYERS;
    if (layer->query) colonnade_statement_free(layer->query);
    char sql[2 * LONGEST_RELATION];
    snprintf(sql, sizeof sql, "SELECT x, y, rgb FROM %s", relation);
    *layer = (Layer){.view = view, .query = colonnade_prepare(render->session, sql)};
    snprintf(layer->relation, sizeof layer->relation, "%s", relation);
    return layer->query ? layer : NULL;
}

/* Draws one player's layers, or those of the WHOLE_PICTURE. */
static bool draw_layers(RenderThread *render, int view, int player, Area area) {
    ColonnadeSession *session = render->session;
    Picture *picture = &render->shared->frame.picture;
    if (!colonnade_set_integer(session, "render.player", player) ||
        !colonnade_set_integer(session, "render.width", area.width) ||
        !colonnade_set_integer(session, "render.height", area.height))
        return false;
    const ColonnadeResult *rows = run(render, RENDER_LAYERS);
    bool is_covered = view == WHOLE_PICTURE;
    for (int row = 0; rows && row < colonnade_row_count(rows); row++) {
        const char *relation = colonnade_text(rows, row, 0);
        if (!relation || colonnade_integer(rows, row, 1) != (view != WHOLE_PICTURE)) continue;
        Layer *layer = find_layer(render, relation, view);
        if (!layer || !(is_covered ? picture_overlay(picture, layer->query, area) >= 0
                                   : picture_draw(picture, layer->query, area, &layer->has_gaps)))
            return false;
        is_covered = true;
    }
    if (!is_covered) picture_blacken(picture, area);
    return rows;
}

/* How far the view lies between the last two tics, from 0 to WHOLE_TIC. It runs backwards in a rewind. */
static int fraction_of(const RenderThread *render, Timestep timestep) {
    if (!timestep.direction || !render->interpolates) return WHOLE_TIC;
    double passed = SDL_clamp((clock_seconds() - timestep.time) * timestep.game.tic_rate, 0, 1);
    return (int)(WHOLE_TIC * (timestep.direction > 0 ? passed : 1 - passed));
}

static bool draw_views(RenderThread *render, Timestep timestep, const Layout *layout) {
    for (int view = 0; view < timestep.view_count; view++)
        if (!draw_layers(render, view, timestep.first_player + view, layout_view(layout, view))) return false;
    if (timestep.view_count % layout->columns)
        picture_blacken(&render->shared->frame.picture, layout_view(layout, timestep.view_count));
    return true;
}

static bool draw_page(RenderThread *render, const GameInfo *game, Area area) {
    const ColonnadeResult *rows = run(render, RENDER_PAGE);
    if (rows) picture_stretch(&render->shared->frame.picture, rows, game->width, game->height, area);
    return rows;
}

static bool read_gamma(RenderThread *render, Frame *frame) {
    const ColonnadeResult *rows = run(render, RENDER_GAMMA);
    for (int row = 0; rows && row < colonnade_row_count(rows); row++)
        frame->ramp[(uint8_t)colonnade_integer(rows, row, 0)] = (uint8_t)colonnade_integer(rows, row, 1);
    return frame->has_ramp = rows;
}

/* Fills the shared frame, which needs no lock while it is FRAME_WANTED. False if a query fails. */
static bool draw(RenderThread *render, Timestep timestep, const Settings *settings, Area room) {
    ColonnadeSession *session = render->session;
    Frame *frame = &render->shared->frame;
    assert(!shared_is_held(render->shared));
    const ColonnadeResult *status = run(render, RENDER_STATUS);
    if (!status || !colonnade_row_count(status)) return status;
    bool shows_frame = colonnade_integer(status, 0, 0), has_page = colonnade_integer(status, 0, 1);
    Layout layout = layout_choose(&timestep.game, shows_frame ? timestep.view_count : 1,
                                  settings->options[OPTION_RESOLUTION], room);
    if (!picture_resize(&frame->picture, layout.width, layout.height)) return true;
    *frame = (Frame){frame->picture, .is_square = layout.is_square, .page = layout.page};
    if (!colonnade_set_integer(session, "render.fraction", fraction_of(render, timestep)) ||
        !colonnade_set_integer(session, "render.square_pixels", layout.is_square) ||
        !colonnade_set_integer(session, "render.status_bar", !settings->options[OPTION_SCREEN_SIZE]))
        return false;
    double began = clock_seconds();
    if (!shows_frame)
        picture_clear(&frame->picture);
    else if (draw_views(render, timestep, &layout))
        frame->seconds = clock_seconds() - began;
    else
        return false;
    return (!has_page || draw_page(render, &timestep.game, layout.page)) &&
           draw_layers(render, WHOLE_PICTURE, timestep.first_player,
                       (Area){0, 0, layout.width, layout.height}) &&
           (!settings->options[OPTION_GAMMA] || read_gamma(render, frame));
}

static bool has_work(const RenderThread *render) {
    const SharedState *shared = render->shared;
    assert(shared_is_held(shared));
    return shared->frame_state == FRAME_WANTED && shared->timestep.serial &&
           (render->interpolates || shared->timestep.serial != render->drawn_serial);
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
        Area room = shared->room;
        shared_unlock(shared);
        if (is_over) return NULL;

        bool is_drawn = is_pinned && draw(render, timestep, &settings, room);
        if (!is_drawn && shared->frame.picture.bytes) picture_clear(&shared->frame.picture);
        if (!is_drawn && !render->has_failed)
            shared_fault(shared, colonnade_error(render->session)->formatted);
        render->has_failed = !is_drawn;
        colonnade_unpin(render->session);
        shared_lock(shared);
        assert(shared->frame_state == FRAME_WANTED);
        shared->frame.serial = render->drawn_serial = timestep.serial;
        shared->frame_state = FRAME_READY;
        shared_unlock_and_notify(shared);
    }
}

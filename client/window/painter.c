#include "client/window/painter.h"

#include "client/clock.h"

enum { WHOLE_TIC = 65536 };

static const ColonnadeResult *run(Painter *painter, ColonnadeStatement **statement, const char *sql) {
    if (!*statement) *statement = colonnade_prepare(painter->session, sql);
    return *statement ? colonnade_run(*statement) : NULL;
}

/* How far the picture is from the previous tic to the snapshot's, which may be newer than the beat. */
static int fraction_of(const Painter *painter, Beat beat, int level_time) {
    if (!beat.direction || !painter->interpolates) return WHOLE_TIC;
    double passed =
        level_time == beat.level_time ? SDL_clamp((clock_now() - beat.time) * GAME_TIC_RATE, 0, 1) : 0;
    return (int)(WHOLE_TIC * (beat.direction > 0 ? passed : 1 - passed));
}

static bool paint(Painter *painter, Frame *frame, Beat beat, int scale) {
    ColonnadeSession *session = painter->session;
    const ColonnadeResult *clock =
        colonnade_pin(session) ? run(painter, &painter->clock, "SELECT level_time()") : NULL;
    if (!clock ||
        !colonnade_set_integer(session, "render.fraction",
                               fraction_of(painter, beat, (int)colonnade_integer(clock, 0, 0))) ||
        !colonnade_set_integer(session, "render.width", FRAME_WIDTH * scale) ||
        !colonnade_set_integer(session, "render.height", FRAME_HEIGHT * scale))
        return false;
    for (int i = 0; i < beat.view_count; i++) {
        if (!colonnade_set_integer(session, "render.player", beat.first_player + i)) return false;
        const ColonnadeResult *rows = run(painter, &painter->screen, "SELECT x, y, rgb FROM host.screen");
        if (!rows) return false;
        if (!picture_resize(&frame->views[i], FRAME_WIDTH * scale, FRAME_HEIGHT * scale)) break;
        picture_fill(&frame->views[i], rows);
        frame->view_count = i + 1;
    }
    return true;
}

void *painter_run(void *argument) {
    Painter *painter = argument;
    Stage *stage = painter->stage;
    for (stage_lock(stage); !stage->is_over;) {
        bool has_news = painter->interpolates || stage->beat.serial != stage->frame.serial;
        if (stage->frame_state != FRAME_WANTED || !stage->beat.serial || !has_news) {
            stage_wait(stage, STAGE_FOREVER);
            continue;
        }
        Beat beat = stage->beat;
        int scale = stage->settings.options[OPTION_SCALE];
        stage_unlock(stage);
        bool is_painted = paint(painter, &stage->frame, beat, scale);
        if (!is_painted && !painter->has_failed)
            stage_fault(stage, colonnade_error(painter->session)->formatted);
        painter->has_failed = !is_painted;
        stage->frame.serial = beat.serial;
        stage_lock(stage);
        stage->frame_state = FRAME_READY;
        stage_announce(stage);
        stage_lock(stage);
    }
    stage_unlock(stage);
    return NULL;
}

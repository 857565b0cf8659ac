-- The frame's settings, and the geometry that follows from its size. docs/frame.md is the guide to this folder.

CREATE SCHEMA render;

CREATE FUNCTION render.setting(stated TEXT, fallback INTEGER) RETURNS INTEGER
RETURN coalesce(nullif(stated, '')::INTEGER, fallback);

-- One row. The view is the part above the status bar. `zoom` is the pixels for each one on Doom's page of 320 by
-- 200, in fixed point, and `shrink` the reverse.
CREATE VIEW render.screen WITH (shared) AS
SELECT clamp(render.setting(current_setting('render.width', true), 320), 160, 1920) AS width,
       clamp(render.setting(current_setting('render.height', true), 200), width / 4, 1200) - width / 10 AS view_height,
       fixed(width) / 320 AS zoom,
       fixed(320) / width AS shrink,
       fixed_div(fixed(width >> 1), tangent(deg(45))) AS focal_length;

-- One row: how much of the last tic is still to be shown.
CREATE VIEW render.moment WITH (shared) AS
SELECT fixed(1) - clamp(render.setting(current_setting('render.fraction', true), fixed(1)), 0, fixed(1)) AS lag;

CREATE FUNCTION render.viewer() RETURNS INTEGER RETURN render.setting(current_setting('render.player', true), 0);

CREATE FUNCTION render.width() RETURNS INTEGER RETURN (SELECT width FROM render.screen);
CREATE FUNCTION render.view_height() RETURNS INTEGER RETURN (SELECT view_height FROM render.screen);
CREATE FUNCTION render.zoom() RETURNS INTEGER RETURN (SELECT zoom FROM render.screen);
CREATE FUNCTION render.shrink() RETURNS INTEGER RETURN (SELECT shrink FROM render.screen);
CREATE FUNCTION render.last_row() RETURNS INTEGER RETURN render.view_height() - 1;
CREATE FUNCTION render.middle_row() RETURNS INTEGER RETURN render.view_height() >> 1;
CREATE FUNCTION render.half_width() RETURNS INTEGER RETURN render.width() >> 1;

-- A length on Doom's page, in pixels of this frame.
CREATE FUNCTION render.magnified(length INTEGER) RETURNS INTEGER RETURN length * render.width() / 320;

-- What a value that changed during the last tic is at the moment that is drawn.
CREATE FUNCTION render.tween(previous BIGINT, latest BIGINT) RETURNS INTEGER
RETURN plus(latest, fixed_mul(minus(previous, latest), (SELECT lag FROM render.moment)));

-- The pixels of the view are numbered row by row.
CREATE FUNCTION render.pixel(x INTEGER, y INTEGER) RETURNS INTEGER RETURN plus(y::BIGINT * render.width(), x);

-- The first column to the right of a direction, which is measured to the left of the view's axis. Doom: `viewangletox`
-- in R_InitTextureMapping.
CREATE FUNCTION render.column_at(direction BIGINT) RETURNS INTEGER
RETURN clamp(minus(fixed(render.half_width()) + 65535,
                   fixed_mul(tangent(direction), (SELECT focal_length FROM render.screen))) >> 16,
             0, render.width());

-- Each column's direction: the rightmost of the tables' angles that falls in it. Doom: `xtoviewangle`.
CREATE VIEW render.rays WITH (shared) AS
SELECT x, min(slot << 19) AS direction
FROM generate_series(-1100, 1100) AS slots (slot),
     generate_series(render.column_at(slot << 19),
                     least(render.column_at((slot - 1) << 19), render.width() - 1)) AS places (x)
GROUP BY x;

CREATE FUNCTION render.ray(at_x INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT direction FROM render.rays WHERE x = at_x), 0);

-- Half the field of view, which Doom's tables make a little over 45 degrees.
CREATE FUNCTION render.half_view() RETURNS INTEGER RETURN (SELECT coalesce(max(direction), 0) FROM render.rays);

-- Light falls in 16 levels, and each is four shades darker than the next. Nearness brightens.
CREATE FUNCTION render.shade(brightness INTEGER, nearness INTEGER) RETURNS INTEGER
RETURN clamp(4 * (15 - clamp(brightness, 0, 15)) - nearness, 0, 31);

-- A scale is pixels for each unit of the map, in fixed point. Doom: `scalelight`.
CREATE FUNCTION render.shade_at_scale(brightness INTEGER, scale INTEGER) RETURNS INTEGER
RETURN render.shade(brightness, least(fixed_mul(scale, render.shrink()) >> 13, 23));

-- Doom: `zlight` in R_InitLightTables.
CREATE FUNCTION render.shade_at_distance(brightness INTEGER, distance INTEGER) RETURNS INTEGER
RETURN render.shade(brightness, 80 / (clamp(distance >> 20, 0, 127) + 1));

-- Ink is a layer and a tone in one integer, so that the greatest ink on a pixel is the one in front. The tone has the
-- low 14 bits, which leaves 17 for the layer. Solid walls, floors and ceilings are on layer 0.
CREATE FUNCTION render.ink(layer INTEGER, shade INTEGER) RETURNS INTEGER RETURN (layer << 14) | art.tone(shade, 0);
CREATE FUNCTION render.tone_of(ink INTEGER) RETURNS INTEGER RETURN ink & ((1 << 14) - 1);
CREATE FUNCTION render.weapon_layer() RETURNS INTEGER RETURN (1 << 17) - 4; -- and its flash on the next
CREATE FUNCTION render.message_layer() RETURNS INTEGER RETURN (1 << 17) - 2;

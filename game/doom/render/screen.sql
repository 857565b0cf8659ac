-- The frame's settings, and the geometry that follows from its size. docs/frame.md is the guide to this folder.

CREATE SCHEMA render;

CREATE FUNCTION render.setting(stated TEXT, fallback INTEGER) RETURNS INTEGER
RETURN coalesce(nullif(stated, '')::INTEGER, fallback);

-- One row. Doom's page of 320 by 200 is made as large as fits, and a wider frame sees more to either side of it. The page
-- was shown at 4:3, so that is its shape in square pixels. The view is the part of the frame above the status bar.
CREATE VIEW render.screen WITH (shared) AS
SELECT clamp(render.setting(current_setting('render.width', true), 320), 64, 3840) AS width,
       clamp(render.setting(current_setting('render.height', true), 200), greatest(width / 4, 40), 2400) AS height,
       render.setting(current_setting('render.square_pixels', true), (width * 5 <> height * 8)::INTEGER) > 0 AS is_square,
       least(width, CASE WHEN is_square THEN height * 4 / 3 ELSE height * 8 / 5 END) AS page_width,
       CASE WHEN is_square THEN page_width * 3 / 4 ELSE page_width * 5 / 8 END AS page_height,
       render.setting(current_setting('render.status_bar', true), 1) > 0 AS has_bar,
       height - has_bar::INTEGER * page_height * 32 / 200 AS view_height,
       fixed_div(fixed(page_width >> 1), tangent(deg(45))) AS focal_length;

-- One row: how much of the last tic is still to be shown.
CREATE VIEW render.moment WITH (shared) AS
SELECT fixed(1) - clamp(render.setting(current_setting('render.fraction', true), fixed(1)), 0, fixed(1)) AS lag;

CREATE FUNCTION render.viewer() RETURNS INTEGER RETURN render.setting(current_setting('render.player', true), 0);

CREATE FUNCTION render.width() RETURNS INTEGER RETURN (SELECT width FROM render.screen);
CREATE FUNCTION render.view_height() RETURNS INTEGER RETURN (SELECT view_height FROM render.screen);
CREATE FUNCTION render.page_width() RETURNS INTEGER RETURN (SELECT page_width FROM render.screen);
CREATE FUNCTION render.page_height() RETURNS INTEGER RETURN (SELECT page_height FROM render.screen);
CREATE FUNCTION render.page_left() RETURNS INTEGER RETURN (render.width() - render.page_width()) >> 1;
CREATE FUNCTION render.last_row() RETURNS INTEGER RETURN render.view_height() - 1;
CREATE FUNCTION render.middle_row() RETURNS INTEGER RETURN render.view_height() >> 1;
CREATE FUNCTION render.half_width() RETURNS INTEGER RETURN render.width() >> 1;

-- The pixels for each one on the page, in fixed point, and the reverse: downward, and across.
CREATE FUNCTION render.zoom() RETURNS INTEGER RETURN fixed(render.page_height()) / 200;
CREATE FUNCTION render.shrink() RETURNS INTEGER RETURN fixed(200) / render.page_height();
CREATE FUNCTION render.x_zoom() RETURNS INTEGER RETURN fixed(render.page_width()) / 320;
CREATE FUNCTION render.x_shrink() RETURNS INTEGER RETURN fixed(320) / render.page_width();

-- The columns and the rows that a unit of the map covers when it is one unit away. On the page, both are 160.
CREATE FUNCTION render.x_focus() RETURNS INTEGER RETURN render.page_width() >> 1;
CREATE FUNCTION render.y_focus() RETURNS INTEGER RETURN render.page_height() * 160 / 200;

-- The first column of the frame that shows a column of the page.
CREATE FUNCTION render.page_column(page_x INTEGER) RETURNS INTEGER
RETURN render.page_left() + page_x * render.page_width() / 320;

-- What a value that changed during the last tic is at the moment that is drawn.
CREATE FUNCTION render.tween(previous BIGINT, latest BIGINT) RETURNS INTEGER
RETURN plus(latest, fixed_mul(minus(previous, latest), (SELECT lag FROM render.moment)));

-- The pixels of the view are numbered row by row.
CREATE FUNCTION render.pixel(x INTEGER, y INTEGER) RETURNS INTEGER RETURN plus(y::BIGINT * render.width(), x);

-- A pixel as one number that sorts by its column, or by its row if they are given the other way round.
CREATE FUNCTION render.pair(major INTEGER, minor INTEGER) RETURNS INTEGER RETURN plus(major::BIGINT * 4096, minor);

-- The first column to the right of a direction, which is measured to the left of the view's axis. Doom: `viewangletox`
-- in R_InitTextureMapping.
CREATE FUNCTION render.column_at(direction BIGINT) RETURNS INTEGER
RETURN clamp(minus(fixed(render.half_width()) + 65535,
                   fixed_mul(tangent(direction), (SELECT focal_length FROM render.screen))) >> 16,
             0, render.width());

-- Each column's direction: the rightmost of the tables' angles that falls in it. The widest frame sees 72 degrees
-- to either side, which is under 1,700 of them. Doom: `xtoviewangle`.
CREATE VIEW render.rays WITH (shared) AS
SELECT x, min(slot << 19) AS direction
FROM generate_series(-1700, 1700) AS slots (slot),
     generate_series(render.column_at(slot << 19),
                     least(render.column_at((slot - 1) << 19), render.width() - 1)) AS places (x)
GROUP BY x;

CREATE FUNCTION render.ray(at_x INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT direction FROM render.rays WHERE x = at_x), 0);

-- Half the field of view. Across the page, Doom's tables make it a little over 45 degrees.
CREATE FUNCTION render.half_view() RETURNS INTEGER RETURN (SELECT coalesce(max(direction), 0) FROM render.rays);

-- Light falls in 16 levels, and each is four shades darker than the next. Nearness brightens.
CREATE FUNCTION render.shade(brightness INTEGER, nearness INTEGER) RETURNS INTEGER
RETURN clamp(4 * (15 - clamp(brightness, 0, 15)) - nearness, 0, 31);

-- A scale is rows for each unit of the map, in fixed point. Doom: `scalelight`.
CREATE FUNCTION render.shade_at_scale(brightness INTEGER, scale INTEGER) RETURNS INTEGER
RETURN render.shade(brightness, least(fixed_mul(scale, render.shrink()) >> 13, 23));

-- Doom: `zlight` in R_InitLightTables.
CREATE FUNCTION render.shade_at_distance(brightness INTEGER, distance INTEGER) RETURNS INTEGER
RETURN render.shade(brightness, 80 / (clamp(distance >> 20, 0, 127) + 1));

-- Ink is a layer and a tone in one integer, so that the greatest ink on a pixel is the one in front. The tone has the
-- low 14 bits, which leaves 17 for the layer. Solid walls, floors and ceilings are on layer 0.
CREATE FUNCTION render.ink(layer INTEGER, shade INTEGER) RETURNS INTEGER RETURN (layer << 14) | art.tone(shade, 0);
CREATE FUNCTION render.tone_of(ink INTEGER) RETURNS INTEGER RETURN ink & ((1 << 14) - 1);
CREATE FUNCTION render.weapon_layer() RETURNS INTEGER RETURN (1 << 17) - 66; -- and its flash on the next
CREATE FUNCTION render.overlay_layer() RETURNS INTEGER RETURN (1 << 17) - 64; -- and the next sixty

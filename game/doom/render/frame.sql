-- Stage 7: strips and spans become pixels.
--
-- Solid strips and spans cover each pixel of the view exactly once. All that lies over them is flattened into an
-- overlay, which their pixels look up.

-- The texel that a strip shows in a row.
CREATE FUNCTION render.v(v_origin INTEGER, v_step INTEGER, y INTEGER) RETURNS INTEGER
RETURN wrap_signed(minus(v_origin, render.middle_row()::BIGINT * v_step) + y::BIGINT * v_step) >> 16;

-- The sixteen colours from 0x70 are the green of a player's uniform.
CREATE VIEW render.masked_fragments AS
SELECT x, y, is_shadow, minus(plus(ink, colour), CASE WHEN colour >> 4 = 7 THEN uniform ELSE 0 END) AS ink
FROM wad.texels,
     render.masked_strips,
     generate_series(y1, y2) AS places (y),
     LATERAL (SELECT get_byte(bytes, plus(first_texel, clamp(render.v(v_origin, v_step, y), 0, length))) AS colour)
         AS texel;

CREATE VIEW render.overlay WITH (shared) AS
SELECT render.pixel(x, y) AS pixel, max(ink) AS ink
FROM (SELECT x, y, ink FROM render.masked_fragments WHERE NOT is_shadow
      UNION ALL
      SELECT x, y, ink FROM render.message_fragments) AS fragments
GROUP BY pixel;

CREATE FUNCTION render.overlaid(x INTEGER, y INTEGER, beneath INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT ink FROM render.overlay WHERE pixel = render.pixel(x, y)), beneath);

-- The rows of each column outside which the overlay has nothing.
CREATE VIEW render.overlay_extents WITH (shared) AS
SELECT x, min(y1) AS y1, max(y2) AS y2
FROM (SELECT x, y1, y2 FROM render.masked_strips UNION ALL SELECT x, y1, y2 FROM render.message_extents) AS strips
GROUP BY x;

-- Most rows of a strip are plain: they need no look at the overlay, and the texture's height is a power of two.
-- The others run from first_fancy to last_fancy.
CREATE VIEW render.solid_strips WITH (shared) AS
SELECT s.*,
       CASE WHEN is_odd THEN s.y1 ELSE clamp(e.y1, s.y1, s.y2 + 1) END AS first_fancy,
       CASE WHEN is_odd THEN s.y2 ELSE clamp(e.y2, first_fancy - 1, s.y2) END AS last_fancy
FROM (SELECT *, height & (height - 1) <> 0 AS is_odd
      FROM (SELECT * FROM render.wall_strips
            UNION ALL SELECT * FROM render.sky_strips
            UNION ALL SELECT * FROM render.void_strips) AS strips) AS s
LEFT JOIN render.overlay_extents AS e ON e.x = s.x;

CREATE FUNCTION render.surface_tone(shade INTEGER, first_texel INTEGER, texel INTEGER) RETURNS INTEGER
RETURN art.tone(shade, get_byte(coalesce((SELECT texels FROM art.surfaces), ''), plus(first_texel, texel)));

CREATE VIEW render.view_pixels AS
SELECT x, y, render.surface_tone(shade, first_texel, render.v(v_origin, v_step, y) & (height - 1)) AS ink
FROM render.solid_strips, generate_series(y1, first_fancy - 1) AS above (y)
UNION ALL
SELECT x, y, render.surface_tone(shade, first_texel, render.v(v_origin, v_step, y) & (height - 1))
FROM render.solid_strips, generate_series(last_fancy + 1, y2) AS below (y)
UNION ALL
SELECT x, y,
       render.overlaid(x, y, render.surface_tone(shade, first_texel, art.wrapped(render.v(v_origin, v_step, y), height)))
FROM render.solid_strips, generate_series(first_fancy, last_fancy) AS fancy (y)
UNION ALL
SELECT plus(x, steps), y,
       render.overlaid(plus(x, steps), y,
                       render.surface_tone(shade, first_texel, render.flat_texel(plus(uv, steps::BIGINT * uv_step))))
FROM render.spans, generate_series(0, width - 1) AS places (steps);

CREATE FUNCTION render.has_shadows() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM render.masked_strips WHERE is_shadow);

-- A shadow needs the rest of the view to be finished first.
CREATE VIEW render.painting WITH (shared) AS
SELECT render.pixel(x, y) AS pixel, max(ink) AS ink FROM render.view_pixels GROUP BY pixel;

-- A spectre shows what lies a row above or below, darkened by an amount that flickers.
CREATE VIEW render.blur AS
SELECT shadow.pixel, shadow.ink AS depth,
       art.tone(6 + 5 * greatest((noise & 3) - 1, 0), art.shaded(render.tone_of(seen.ink) >> 8, seen.ink & 255)) AS tone
FROM (SELECT render.pixel(x, y) AS pixel, max(ink) AS ink
      FROM render.masked_fragments
      WHERE is_shadow
      GROUP BY pixel) AS shadow
CROSS JOIN LATERAL (SELECT (scramble(scramble(wrap(shadow.pixel + level_time()::BIGINT * 1000003))) >> 29)::INTEGER
                               AS noise) AS flicker
JOIN render.painting AS seen ON seen.pixel = shadow.pixel + ((noise >> 2) * 2 - 1) * render.width();

-- What one player sees: every pixel once, in no particular order. `rgb` is 0xRRGGBB.
CREATE VIEW frame AS
SELECT x, y, art.rgb(render.palette(), render.tone_of(ink)) AS rgb FROM render.view_pixels WHERE NOT render.has_shadows()
UNION ALL
SELECT p.pixel % render.width(), p.pixel / render.width(),
       art.rgb(render.palette(), coalesce(CASE WHEN b.depth > p.ink THEN b.tone END, render.tone_of(p.ink)))
FROM render.painting AS p
LEFT JOIN (SELECT pixel, max(depth) AS depth, max(tone) AS tone FROM render.blur GROUP BY pixel) AS b ON b.pixel = p.pixel
WHERE render.has_shadows()
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

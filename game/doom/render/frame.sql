-- Stage 8: strips and spans become pixels. Between them they cover each pixel of the view exactly once.
--
-- Most pixels are plain: the overlay cannot reach them, and their texture repeats at a power of two. Each strip
-- and span is cut in three, so that only the part from first_fancy to last_fancy pays for more.

CREATE VIEW render.cut_strips WITH (shared) AS
SELECT s.*,
       CASE WHEN is_odd THEN s.y1 ELSE clamp(c.y1, s.y1, s.y2 + 1) END AS first_fancy,
       CASE WHEN is_odd THEN s.y2 ELSE clamp(c.y2, first_fancy - 1, s.y2) END AS last_fancy
FROM (SELECT *, period & (period - 1) <> 0 AS is_odd
      FROM (SELECT * FROM render.wall_strips
            UNION ALL SELECT * FROM render.sky_strips
            UNION ALL SELECT * FROM render.void_strips) AS strips) AS s
LEFT JOIN render.overlay_columns AS c ON c.x = s.x;

CREATE VIEW render.cut_spans WITH (shared) AS
SELECT s.*, clamp(b.x1, s.x1, s.x2 + 1) AS first_fancy, clamp(b.x2, first_fancy - 1, s.x2) AS last_fancy
FROM render.spans AS s
LEFT JOIN render.overlay_bands AS b ON b.band = render.band(s.y);

CREATE FUNCTION render.surface_tone(shade INTEGER, first_texel INTEGER, texel INTEGER) RETURNS INTEGER
RETURN art.tone(shade, get_byte(coalesce((SELECT texels FROM art.surfaces), ''), plus(first_texel, texel)));

CREATE FUNCTION render.span_tone(shade INTEGER, first_texel INTEGER, uv INTEGER, uv_step INTEGER, steps INTEGER)
RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel, render.flat_texel(plus(uv, steps::BIGINT * uv_step)));

CREATE VIEW render.view_pixels AS
SELECT x, y, render.surface_tone(shade, first_texel, render.v(v_origin, v_step, y) & (period - 1)) AS ink
FROM render.cut_strips, generate_series(y1, first_fancy - 1) AS above (y)
UNION ALL
SELECT x, y, render.surface_tone(shade, first_texel, render.v(v_origin, v_step, y) & (period - 1))
FROM render.cut_strips, generate_series(last_fancy + 1, y2) AS below (y)
UNION ALL
SELECT x, y, coalesce(render.overlay_ink(x, y),
                      render.surface_tone(shade, first_texel, art.wrapped(render.v(v_origin, v_step, y), period)))
FROM render.cut_strips, generate_series(first_fancy, last_fancy) AS fancy (y)
UNION ALL
SELECT x, y, render.span_tone(shade, first_texel, uv, uv_step, minus(x, x1))
FROM render.cut_spans, generate_series(x1, first_fancy - 1) AS leftward (x)
UNION ALL
SELECT x, y, render.span_tone(shade, first_texel, uv, uv_step, minus(x, x1))
FROM render.cut_spans, generate_series(last_fancy + 1, x2) AS rightward (x)
UNION ALL
SELECT x, y, coalesce(render.overlay_ink(x, y), render.span_tone(shade, first_texel, uv, uv_step, minus(x, x1)))
FROM render.cut_spans, generate_series(first_fancy, last_fancy) AS fancy (x);

CREATE FUNCTION render.has_shadows() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM render.masked_strips WHERE is_shadow);

-- A shadow needs the rest of the view to be finished first.
CREATE VIEW render.painting WITH (shared) AS
SELECT render.pixel(x, y) AS pixel, max(ink) AS ink FROM render.view_pixels GROUP BY pixel;

-- A spectre shows what lies a row above or below, darkened by an amount that flickers. Doom: R_DrawFuzzColumn.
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

-- What one player sees: every pixel once, in no particular order. `rgb` is 0xRRGGBB. Doom: R_RenderPlayerView.
CREATE VIEW frame AS
SELECT x, y, art.rgb(render.palette(), render.tone_of(ink)) AS rgb
FROM render.view_pixels
WHERE NOT render.has_shadows()
UNION ALL
SELECT p.pixel % render.width(), p.pixel / render.width(),
       art.rgb(render.palette(), coalesce(CASE WHEN b.depth > p.ink THEN b.tone END, render.tone_of(p.ink)))
FROM render.painting AS p
LEFT JOIN (SELECT pixel, max(depth) AS depth, max(tone) AS tone FROM render.blur GROUP BY pixel) AS b
  ON b.pixel = p.pixel
WHERE render.has_shadows()
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

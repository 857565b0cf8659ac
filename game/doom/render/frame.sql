-- Stage 7: strips and spans become pixels. A fragment is ink on a pixel.

-- The texel that a strip shows in a row.
CREATE FUNCTION render.v(v_origin INTEGER, v_step INTEGER, y INTEGER) RETURNS INTEGER
RETURN wrap_signed(minus(v_origin, render.middle_row()::BIGINT * v_step) + y::BIGINT * v_step) >> 16;

CREATE VIEW render.solid_strips WITH (shared) AS
SELECT * FROM render.wall_strips UNION ALL SELECT * FROM render.sky_strips;

-- A texture repeats downwards. Most heights are powers of two, which need no division.
CREATE VIEW render.strip_fragments AS
SELECT render.pixel(x, y) AS pixel,
       plus(ink, get_byte(texels, plus(first_texel, render.v(v_origin, v_step, y) & (height - 1)))) AS ink
FROM art.surfaces, render.solid_strips, generate_series(y1, y2) AS places (y)
WHERE height & (height - 1) = 0
UNION ALL
SELECT render.pixel(x, y),
       plus(ink, get_byte(texels, plus(first_texel, art.wrapped(render.v(v_origin, v_step, y), height))))
FROM art.surfaces, render.solid_strips, generate_series(y1, y2) AS places (y)
WHERE height & (height - 1) <> 0;

CREATE VIEW render.span_fragments AS
SELECT render.pixel(plus(x, steps), y) AS pixel,
       plus(ink, get_byte(texels, plus(first_texel, render.flat_texel(plus(uv, steps::BIGINT * uv_step))))) AS ink
FROM art.surfaces, render.spans, generate_series(0, width - 1) AS places (steps);

-- The sixteen colours from 0x70 are the green of a player's uniform.
CREATE VIEW render.masked_fragments AS
SELECT render.pixel(x, y) AS pixel, minus(plus(ink, colour), CASE WHEN colour >> 4 = 7 THEN uniform ELSE 0 END) AS ink,
       is_shadow
FROM wad.texels,
     render.masked_strips,
     generate_series(y1, y2) AS places (y),
     LATERAL (SELECT get_byte(bytes, plus(first_texel, clamp(render.v(v_origin, v_step, y), 0, length))) AS colour) AS texel;

-- The ink in front wins each pixel.
CREATE VIEW render.painting WITH (shared) AS
SELECT pixel, max(ink) AS ink
FROM (SELECT pixel, ink FROM render.span_fragments
      UNION ALL SELECT pixel, ink FROM render.strip_fragments
      UNION ALL SELECT pixel, ink FROM render.masked_fragments WHERE NOT is_shadow
      UNION ALL SELECT pixel, ink FROM render.message_fragments) AS fragments
GROUP BY pixel;

-- Most paintings are finished as they are. The others have a shadow to blur, or pixels that nothing covers.
CREATE FUNCTION render.is_finished() RETURNS BOOLEAN
RETURN (SELECT count(*) FROM render.painting) = render.width() * render.view_height()
   AND NOT EXISTS (SELECT FROM render.masked_strips WHERE is_shadow);

CREATE VIEW render.backed_painting WITH (shared) AS
SELECT pixel, max(ink) AS ink
FROM (SELECT pixel, ink FROM render.painting
      UNION ALL
      SELECT pixel, 0 FROM generate_series(0, render.width() * render.view_height() - 1) AS pixels (pixel)) AS inks
GROUP BY pixel;

-- A spectre shows what lies a row above or below, darkened by an amount that flickers.
CREATE VIEW render.blur WITH (shared) AS
SELECT shadow.pixel, shadow.ink AS depth,
       art.tone(6 + 5 * greatest((noise & 3) - 1, 0), art.shaded(render.tone_of(seen.ink) >> 8, seen.ink & 255)) AS tone
FROM (SELECT pixel, max(ink) AS ink FROM render.masked_fragments WHERE is_shadow GROUP BY pixel) AS shadow
CROSS JOIN LATERAL (SELECT (scramble(scramble(wrap(shadow.pixel + level_time()::BIGINT * 1000003))) >> 29)::INTEGER
                               AS noise) AS flicker
JOIN render.backed_painting AS seen ON seen.pixel = shadow.pixel + ((noise >> 2) * 2 - 1) * render.width();

CREATE FUNCTION render.shown(pixel INTEGER, tone INTEGER) RETURNS TABLE (x INTEGER, y INTEGER, rgb INTEGER)
LANGUAGE sql AS $$
    SELECT minus(pixel, render.pixel(0, pixel / render.width())), pixel / render.width(), art.rgb(render.palette(), tone)
$$;

-- What one player sees: every pixel once, in no particular order. `rgb` is 0xRRGGBB.
CREATE VIEW frame AS
SELECT shown.*
FROM render.painting AS p, render.shown(p.pixel, render.tone_of(p.ink)) AS shown
WHERE render.is_finished()
UNION ALL
SELECT shown.*
FROM render.backed_painting AS p
LEFT JOIN render.blur AS blur ON blur.pixel = p.pixel,
     render.shown(p.pixel, coalesce(CASE WHEN blur.depth > p.ink THEN blur.tone END, render.tone_of(p.ink))) AS shown
WHERE NOT render.is_finished()
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

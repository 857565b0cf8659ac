-- Stage 7: all that lies over the solid surfaces is flattened into one overlay, with the ink in front for each pixel.

-- The texel that a strip shows in a row. Doom: R_DrawColumn.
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

CREATE VIEW render.overlay_strips WITH (shared) AS
SELECT x, y1, y2 FROM render.masked_strips UNION ALL SELECT x, y1, y2 FROM render.message_extents;

-- The rows of each column outside which the overlay has nothing.
CREATE VIEW render.overlay_extents AS
SELECT x, min(y1) AS y1, max(y2) AS y2
FROM render.overlay_strips
GROUP BY x;

-- Those rows are numbered without gaps, column after column, so that the overlay is a short array: row y of a
-- column is spot `origin` + y.
CREATE VIEW render.overlay_columns WITH (shared) AS
SELECT x, min(y1) AS y1, max(y2) AS y2, max(origin) AS origin
FROM (SELECT *, minus(sum(y2 - y1 + 1) OVER (ORDER BY x), y2) AS origin FROM render.overlay_extents) AS stacked
GROUP BY x;

CREATE FUNCTION render.spot(at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN plus(coalesce((SELECT origin FROM render.overlay_columns WHERE x = at_x), 0), at_y);

CREATE VIEW render.overlay WITH (shared) AS
SELECT render.spot(x, y) AS spot, max(ink) AS ink
FROM (SELECT x, y, ink FROM render.masked_fragments WHERE NOT is_shadow
      UNION ALL
      SELECT x, y, ink FROM render.message_fragments) AS fragments
GROUP BY spot;

-- The overlay's ink at a pixel, or NULL.
CREATE FUNCTION render.overlay_ink(at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN (SELECT o.ink
        FROM render.overlay_columns AS c
        JOIN render.overlay AS o ON o.spot = plus(c.origin, at_y)
        WHERE c.x = at_x AND at_y BETWEEN c.y1 AND c.y2);

-- A band is eight rows. These are the columns of each outside which the overlay has nothing.
CREATE FUNCTION render.band(y INTEGER) RETURNS INTEGER RETURN y >> 3;

CREATE VIEW render.overlay_bands WITH (shared) AS
SELECT band, min(x) AS x1, max(x) AS x2
FROM render.overlay_strips,
     generate_series(render.band(y1), render.band(y2)) AS bands (band)
GROUP BY band;

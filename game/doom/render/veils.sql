-- Stage 8: the pixels under the veils, which depend on what lies behind them and so are settled one by one.

-- A band is eight rows. These are the columns of each outside which there is no veil.
CREATE VIEW render.veil_bands AS
SELECT band, min(x) AS x1, max(x) AS x2
FROM render.veils, generate_series(y1 >> 3, y2 >> 3) AS bands (band)
GROUP BY band;

CREATE VIEW render.tinted_shades WITH (shared) AS
SELECT tone, art.shaded((SELECT shades FROM art.colormaps WHERE id = (SELECT colormap FROM render.tint)), tone >> 8, tone & 255)
           AS colour
FROM generate_series(0, art.tone_count() - 1) AS tones (tone);

CREATE FUNCTION render.colour_of(ink INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT colour FROM render.tinted_shades WHERE tone = render.tone_of(ink)), 0);

-- The ink in front at each spot, of all that is opaque.
CREATE VIEW render.backdrop WITH (shared) AS
SELECT spot, max(ink) AS ink
FROM (SELECT plus(veil.origin, y) AS spot,
             render.plain_tone(shade, first_texel, period, render.v(v_origin, v_step, y)) AS ink
      FROM render.solid_strips AS s
      JOIN render.veils AS veil USING (x),
           generate_series(greatest(s.y1, veil.y1), least(s.y2, veil.y2)) AS lines (y)
      WHERE render.is_plain(first_texel, period)
      UNION ALL
      SELECT plus(veil.origin, y), render.odd_tone(shade, first_texel, period, render.v(v_origin, v_step, y))
      FROM render.solid_strips AS s
      JOIN render.veils AS veil USING (x),
           generate_series(greatest(s.y1, veil.y1), least(s.y2, veil.y2)) AS lines (y)
      WHERE NOT render.is_plain(first_texel, period)
      UNION ALL
      SELECT plus(veil.origin, y), render.span_tone(shade, first_texel, u, u_step, v, v_step, places.x)
      FROM render.spans AS s
      JOIN render.veil_bands AS b ON b.band = s.y >> 3
      CROSS JOIN generate_series(greatest(s.x1, b.x1), least(s.x2, b.x2)) AS places (x)
      JOIN render.veils AS veil ON veil.x = places.x
      WHERE s.y BETWEEN veil.y1 AND veil.y2
      UNION ALL
      SELECT plus(veil.origin, y),
             plus(ink, render.mask_colour(first_texel, last_v, uniform, render.v(v_origin, v_step, y)))
      FROM render.masked_strips AS s
      JOIN render.veils AS veil USING (x),
           generate_series(greatest(s.y1, veil.y1), least(s.y2, veil.y2)) AS lines (y)
      WHERE render.is_opaque(is_shadow, blend)) AS fragments
GROUP BY spot;

CREATE FUNCTION render.backdrop_ink(wanted INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT ink FROM render.backdrop WHERE spot = wanted), 0);

CREATE FUNCTION render.may_have_glass() RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM render.panes) OR EXISTS (SELECT FROM thing_defs WHERE is_translucent);

CREATE FUNCTION render.has_glass() RETURNS BOOLEAN
RETURN render.may_have_glass() AND EXISTS (SELECT FROM render.masked_strips WHERE blend >= 0);

-- The nearest and the farthest pane in front of the backdrop, each as its ink and its blend. Any between them are left
-- out, as they would make at most a fifth of the colour.
CREATE VIEW render.glass AS
SELECT own.spot, max(pane) AS near, min(pane) AS far
FROM render.masked_strips AS s
JOIN render.veils AS veil USING (x)
CROSS JOIN generate_series(s.y1, s.y2) AS lines (y)
JOIN render.backdrop AS own ON own.spot = plus(veil.origin, y),
     LATERAL (SELECT plus(s.ink, render.mask_colour(first_texel, last_v, uniform, render.v(v_origin, v_step, y)))::BIGINT
                         * 65536 + blend AS pane) AS panes
WHERE blend >= 0 AND s.ink > own.ink
GROUP BY own.spot;

CREATE FUNCTION render.seen_through(pane BIGINT, behind INTEGER) RETURNS INTEGER
RETURN art.blended((pane & 65535)::INTEGER, behind, render.colour_of(wrap_signed(pane >> 16)));

-- The backdrop as it is seen through the panes. Boom: R_DrawTLColumn.
CREATE VIEW render.glazed WITH (shared) AS
SELECT g.spot,
       max(art.tone(art.unlit(), CASE WHEN g.near = g.far THEN inner_colour ELSE render.seen_through(g.near, inner_colour) END))
           AS tone
FROM render.glass AS g
JOIN render.backdrop AS own ON own.spot = g.spot,
     LATERAL (SELECT render.seen_through(g.far, render.colour_of(own.ink)) AS inner_colour) AS inner_pane
WHERE render.has_glass()
GROUP BY g.spot;

-- The pieces of the veils, and whether a spectre is in front on each.
CREATE VIEW render.veiled_pieces WITH (shared) AS
SELECT p.x, p.y1, p.y2, veil.origin, coalesce(s.is_shadow, FALSE) AS is_shadow
FROM render.pieces AS p
JOIN render.veils AS veil ON veil.x = p.x AND p.y1 BETWEEN veil.y1 AND veil.y2
LEFT JOIN render.fronts AS f ON f.piece = p.piece
LEFT JOIN render.masked_strips AS s ON s.strip = f.strip
WHERE p.y1 <= p.y2;

-- A spectre shows what lies a row above or below, darkened by an amount that flickers. Doom: R_DrawFuzzColumn.
CREATE VIEW render.veiled_pixels AS
SELECT x, y, CASE WHEN seen_y = y THEN render.tone_of(ink)
                  ELSE art.tone(6 + 5 * greatest((noise & 3) - 1, 0), render.colour_of(ink)) END AS tone
FROM render.veiled_pieces,
     generate_series(y1, y2) AS lines (y),
     LATERAL (SELECT (scramble(scramble(wrap(render.pixel(x, y) + level_time()::BIGINT * 1000003))) >> 29)::INTEGER AS noise,
                     clamp(plus(y, (noise >> 2) * 2 - 1), 0, render.last_row()) AS seen_y,
                     render.backdrop_ink(plus(origin, seen_y)) AS ink) AS flicker
WHERE is_shadow
UNION ALL
SELECT x, y, coalesce(pane.tone, render.tone_of(render.backdrop_ink(plus(origin, y))))
FROM render.veiled_pieces
CROSS JOIN generate_series(y1, y2) AS lines (y)
LEFT JOIN render.glazed AS pane ON pane.spot = plus(origin, y) AND render.may_have_glass()
WHERE NOT is_shadow;

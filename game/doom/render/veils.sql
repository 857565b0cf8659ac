-- Stage 8: the pixels under the veils, which depend on what lies behind them and so are settled one by one.

-- A band is eight rows. These are the columns of each outside which there is no veil.
CREATE VIEW render.veil_bands AS
SELECT band, min(x) AS x1, max(x) AS x2
FROM render.veils, generate_series(y1 >> 3, y2 >> 3) AS bands (band)
GROUP BY band;

CREATE FUNCTION render.colour_of(ink INTEGER) RETURNS INTEGER RETURN art.shaded(render.tone_of(ink) >> 8, ink & 255);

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
      WHERE NOT is_shadow) AS fragments
GROUP BY spot;

CREATE VIEW render.shadows AS
SELECT plus(veil.origin, y) AS spot, max(ink) AS ink
FROM render.masked_strips AS s
JOIN render.veils AS veil USING (x),
     generate_series(s.y1, s.y2) AS lines (y)
WHERE is_shadow
GROUP BY spot;

-- A spectre shows what lies a row above or below, darkened by an amount that flickers. Doom: R_DrawFuzzColumn.
CREATE VIEW render.veiled_pixels AS
SELECT veil.x, y,
       CASE WHEN shadow.ink > own.ink AND y + shift BETWEEN veil.y1 AND veil.y2
            THEN art.tone(6 + 5 * greatest((noise & 3) - 1, 0), render.colour_of(coalesce(seen.ink, 0)))
            ELSE render.tone_of(own.ink) END AS tone
FROM render.veils AS veil
CROSS JOIN generate_series(veil.y1, veil.y2) AS lines (y)
CROSS JOIN LATERAL (SELECT (scramble(scramble(wrap(render.pixel(veil.x, y) + level_time()::BIGINT * 1000003))) >> 29)::INTEGER
                               AS noise, (noise >> 2) * 2 - 1 AS shift) AS flicker
JOIN render.backdrop AS own ON own.spot = plus(veil.origin, y)
LEFT JOIN render.backdrop AS seen ON seen.spot = plus(veil.origin, y + shift)
LEFT JOIN render.shadows AS shadow ON shadow.spot = plus(veil.origin, y);

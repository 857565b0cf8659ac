-- Stage 9: the clipped runs become pixels. Between them and the veils, they cover each pixel of the view exactly once.

CREATE VIEW render.view_pixels AS
SELECT x, y, render.plain_tone(shade, first_texel, period, render.v(v_origin, v_step, y)) AS tone
FROM render.clipped_strips, generate_series(y1, y2) AS lines (y)
WHERE render.is_plain(first_texel, period)
UNION ALL
SELECT x, y, render.odd_tone(shade, first_texel, period, render.v(v_origin, v_step, y))
FROM render.clipped_strips, generate_series(y1, y2) AS lines (y)
WHERE NOT render.is_plain(first_texel, period)
UNION ALL
SELECT x, y, render.span_tone(shade, first_texel, u, u_step, v, v_step, x)
FROM render.clipped_spans, generate_series(x1, x2) AS places (x)
UNION ALL
SELECT x, y, first_tone + render.mask_texel(first_texel, last_v, render.v(v_origin, v_step, y))
FROM render.clipped_masks, generate_series(y1, y2) AS lines (y)
WHERE uniform = 0
UNION ALL
SELECT x, y, first_tone + render.mask_colour(first_texel, last_v, uniform, render.v(v_origin, v_step, y))
FROM render.clipped_masks, generate_series(y1, y2) AS lines (y)
WHERE uniform <> 0 AND EXISTS (SELECT FROM render.masked_strips WHERE uniform <> 0)
UNION ALL
SELECT x, y, tone FROM render.veiled_pixels WHERE EXISTS (SELECT FROM render.veils);

-- What one player sees: every pixel once, in no particular order. `rgb` is 0xRRGGBB. Doom: R_RenderPlayerView.
CREATE VIEW frame AS
SELECT x, y, art.rgb(render.palette(), tone) AS rgb FROM render.view_pixels
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

-- Stage 4: floors, ceilings and the sky.
--
-- A flat is drawn in horizontal spans, and where a span starts decides how its texels round. Doom starts one at
-- the edge of each sheet (its "visplane"). Equal surfaces share a sheet, until a leaf would show its surface in
-- a column that has shown it already: from that wall on, the leaf has a sheet of its own.

-- The open rows below and above each wall column. There may be none. A plane is the floor or the ceiling in front
-- of one wall. The sky is surface -1.
CREATE VIEW render.plane_columns WITH (shared) AS
SELECT x, floor_start AS y1, floor_end - 1 AS y2, 2 * wall AS plane, 2 * leaf AS leaf_side,
       CASE WHEN floor_flat = sky_flat() THEN -1 ELSE floor_surface END AS surface
FROM render.wall_columns
WHERE shows_floor
UNION ALL
SELECT x, ceiling_start, upper_start - 1, 2 * wall + 1, 2 * leaf + 1,
       CASE WHEN ceiling_flat = sky_flat() THEN -1 ELSE ceiling_surface END
FROM render.wall_columns
WHERE shows_ceiling;

CREATE FUNCTION render.plane_look(plane INTEGER)
RETURNS TABLE (z INTEGER, flat INTEGER, light_level INTEGER, source INTEGER) LANGUAGE sql AS $$
    SELECT CASE WHEN plane & 1 = 0 THEN front_floor ELSE front_ceiling END,
           CASE WHEN plane & 1 = 0 THEN floor_flat ELSE ceiling_flat END,
           CASE WHEN plane & 1 = 0 THEN floor_light ELSE ceiling_light END,
           CASE WHEN plane & 1 = 0 THEN floor_plane ELSE ceiling_plane END
    FROM render.walls
    WHERE wall = plane >> 1
$$;

-- The sky is a texture wrapped four times around the camera, at full brightness. A side that lends one also turns and
-- lifts it by its offsets. It has 100 rows above the eye, which a tall view stretches. Doom: R_DrawPlanes.
CREATE VIEW render.sky_strips AS
SELECT p.x, p.y1, p.y2, 0 AS shade, t.id AS texture, t.period,
       least(render.shrink(), fixed(100) / render.middle_row()) AS v_step,
       t.first_texel + (wrap(heading # -coalesce(lent.is_sky_flipped::INTEGER, 0)) >> 22)::INTEGER % t.width * t.stride
           AS first_texel,
       render.lent(minus(d.y_offset, fixed(28)), fixed(100)) AS v_origin
FROM render.camera AS c
CROSS JOIN render.sky AS sky
CROSS JOIN render.plane_columns AS p
LEFT JOIN render.transfers AS lent ON lent.sector = (SELECT source FROM render.plane_look(p.plane)) >> 1
LEFT JOIN sides AS d ON d.id = lent.sky_side
JOIN art.textures AS t ON t.id = render.lent(CASE WHEN d.id IS NOT NULL THEN render.shown_texture(d.upper_texture) END,
                                             sky.texture),
     LATERAL (SELECT c.angle::BIGINT + render.ray(p.x) + render.lent(d.x_offset, 0) AS heading) AS sighting
WHERE p.surface < 0 AND p.y1 <= p.y2;

-- A column of a surface or a sheet as one number. Columns of different sheets are never adjacent.
CREATE FUNCTION render.place(sheet INTEGER, x INTEGER) RETURNS INTEGER
RETURN plus(sheet::BIGINT * (render.width() + 1), x);

-- The first plane of each leaf that comes to a column in which a nearer one has shown the same surface.
-- Doom: R_FindPlane and R_CheckPlane, nearly.
CREATE VIEW render.clashes AS
SELECT p.leaf_side, min(p.plane) AS plane
FROM render.plane_columns AS p
JOIN (SELECT render.place(surface, x) AS place, min(plane) AS plane
      FROM render.plane_columns
      WHERE y1 <= y2 AND surface >= 0
      GROUP BY place) AS claim ON claim.place = render.place(p.surface, p.x)
WHERE claim.plane < p.plane
GROUP BY p.leaf_side;

-- Each column with the rows of its sheet one column to either side. A first row past the last stands for none.
CREATE VIEW render.sheet_columns WITH (shared) AS
SELECT x, plane, extent >> 12 AS y1, extent & 4095 AS y2,
       CASE WHEN lag(place, 1, 0) OVER across = place - 1 THEN lag(extent, 1, 0) OVER across >> 12 ELSE y2 + 1 END AS left_y1,
       CASE WHEN lead(place, 1, 0) OVER across = place + 1 THEN lead(extent, 1, 0) OVER across >> 12 ELSE y2 + 1 END AS right_y1,
       lag(extent, 1, 0) OVER across & 4095 AS left_y2,
       lead(extent, 1, 0) OVER across & 4095 AS right_y2
FROM (SELECT p.x, p.plane, render.pair(p.y1, p.y2) AS extent,
             render.place(coalesce(CASE WHEN p.plane >= clash.plane THEN clash.plane END, p.surface), p.x + 2) AS place
      FROM render.plane_columns AS p
      LEFT JOIN render.clashes AS clash ON clash.leaf_side = p.leaf_side
      WHERE p.y1 <= p.y2 AND p.surface >= 0) AS placed
WINDOW across AS (ORDER BY place);

-- Rows that stick out past the left neighbour open a span, and those past the right neighbour close one. A border is
-- twice its pixel, and one more if it opens. Doom: R_MakeSpans.
CREATE VIEW render.span_borders AS
SELECT render.pair(2 * y, 2 * x + 1) AS border, plane
FROM render.sheet_columns, generate_series(y1, least(y2, left_y1 - 1)) AS above (y)
UNION ALL
SELECT render.pair(2 * y, 2 * x + 1), plane
FROM render.sheet_columns, generate_series(greatest(y1, left_y1, left_y2 + 1), y2) AS below (y)
UNION ALL
SELECT render.pair(2 * y, 2 * x + 2), plane
FROM render.sheet_columns, generate_series(y1, least(y2, right_y1 - 1)) AS above (y)
UNION ALL
SELECT render.pair(2 * y, 2 * x + 2), plane
FROM render.sheet_columns, generate_series(greatest(y1, right_y1, right_y2 + 1), y2) AS below (y);

-- A span runs from its opening to the next border, which is in its row.
CREATE VIEW render.span_extents AS
SELECT plane, border >> 13 AS y, border >> 1 & 4095 AS x, (lead(border, 1, 0) OVER (ORDER BY border) >> 1 & 4095) - 1 AS x2
FROM render.span_borders
QUALIFY border & 1 = 1;

-- Doom keeps both coordinates on a flat in one word, with 6.10 bits each, so that v carries into u.
CREATE FUNCTION render.pack_uv(u INTEGER, v INTEGER) RETURNS INTEGER
RETURN wrap_signed(((u >> 6) & 65535)::BIGINT * 65536 + ((v >> 6) & 65535));

-- A flat is 64 by 64, and the top six bits of each coordinate pick the texel. Doom: R_DrawSpan.
CREATE FUNCTION render.flat_texel(u INTEGER, v INTEGER) RETURNS INTEGER
RETURN ((v >> 20) & (63 * 64)) + ((u >> 26) & 63);

CREATE VIEW render.placed_spans AS
SELECT s.x AS x1, s.x2, s.y, c.angle, distance,
       plus(c.x, render.lent(scroll.x, 0)) AS eye_u, render.lent(scroll.y, 0)::BIGINT - c.y AS eye_v,
       coalesce((SELECT first_texel FROM art.flats WHERE id = render.shown_flat(look.flat)), 0) AS first_texel,
       render.lit(c.fixed_shade, render.shade_at_distance((look.light_level >> 4) + c.extra_light, distance)) AS shade
FROM render.camera AS c
CROSS JOIN render.span_extents AS s
CROSS JOIN render.plane_look(s.plane) AS look
LEFT JOIN flat_offsets AS scroll ON scroll.plane = look.source,
     LATERAL (SELECT fixed_mul(abs(look.z), fixed(2 * render.y_focus()) / abs(2 * (s.y - render.middle_row()) + 1))
                         AS distance) AS depth;

-- Where on its flat each span would be in column 0, and how it moves. Up to Doom's size this rounds as Doom does, which
-- a larger frame would show as seams. Doom: R_MapPlane.
CREATE VIEW render.spans WITH (shared) AS
SELECT x1, x2, y, first_texel, shade, minus(uv, x1::BIGINT * uv_step) AS u, uv_step AS u_step,
       wrap_signed(u::BIGINT << 16) AS v, wrap_signed(uv_step::BIGINT << 16) AS v_step
FROM render.placed_spans,
     LATERAL (SELECT fixed_mul(distance, fixed_div(fixed(1), abs(cosine(render.ray(x1))))) AS reach,
                     angle::BIGINT + render.ray(x1) AS heading) AS sighting,
     LATERAL (SELECT render.pack_uv(plus(eye_u, along_x(reach, heading)), minus(eye_v, along_y(reach, heading))) AS uv,
                     render.pack_uv(fixed_mul(distance, cosine(angle - deg(90)) / render.x_focus()),
                                    fixed_mul(distance, -sine(angle - deg(90)) / render.x_focus())) AS uv_step) AS packed
WHERE render.width() <= 320
UNION ALL
SELECT x1, x2, y, first_texel, shade,
       minus((eye_u::BIGINT + along_x(distance, angle)) << 10, render.half_width()::BIGINT * u_step), u_step,
       minus((eye_v - along_y(distance, angle)) << 10, render.half_width()::BIGINT * v_step), v_step
FROM render.placed_spans,
     LATERAL (SELECT fixed_mul(distance, (sine(angle) << 10) / render.x_focus()) AS u_step,
                     fixed_mul(distance, (cosine(angle) << 10) / render.x_focus()) AS v_step) AS steps
WHERE render.width() > 320;

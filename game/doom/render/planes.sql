-- Stage 4: floors, ceilings and the sky.
--
-- A flat is drawn in horizontal spans, and where a span starts decides how its texels round. Doom starts one at
-- the edge of each sheet (its "visplane"). Equal surfaces share a sheet, until a leaf would show its surface in
-- a column that has shown it already: from that wall on, the leaf has a sheet of its own.

-- The floor and the ceiling in front of each wall. `surface` is the same for those that look the same.
CREATE VIEW render.planes WITH (shared) AS
SELECT *, min(plane) OVER (PARTITION BY z, flat, light_level) AS surface
FROM (SELECT 2 * wall AS plane, 2 * leaf AS leaf_side, front_floor AS z, floor_flat AS flat, light_level
      FROM render.walls
      WHERE shows_floor
      UNION ALL
      SELECT 2 * wall + 1, 2 * leaf + 1, front_ceiling, ceiling_flat, light_level
      FROM render.walls
      WHERE shows_ceiling) AS shown;

-- The open rows below and above each wall column. There may be none.
CREATE VIEW render.plane_columns AS
SELECT x, y1, y2, p.*
FROM (SELECT 2 * wall AS plane, x, greatest(bottom_row + 1, open_top) AS y1, open_bottom AS y2
      FROM render.wall_columns
      UNION ALL
      SELECT 2 * wall + 1, x, open_top, least(top_row - 1, open_bottom)
      FROM render.wall_columns) AS extents
JOIN render.planes AS p ON p.plane = extents.plane;

-- The sky is a texture wrapped four times around the camera, at full brightness.
CREATE VIEW render.sky_strips AS
SELECT p.x, p.y1, p.y2, render.ink(render.plane_layer(), 0) AS ink, sky.height,
       fixed(320) / render.width() AS v_step,
       sky.first_texel + (wrap(c.angle::BIGINT + ray.direction) >> 22)::INTEGER % sky.width * sky.height AS first_texel,
       fixed(100) AS v_origin
FROM render.camera AS c
CROSS JOIN render.sky AS sky
CROSS JOIN render.plane_columns AS p
JOIN render.rays AS ray ON ray.x = p.x
WHERE p.y1 <= p.y2 AND p.flat = sky_flat();

-- A column of a surface or a sheet as one number. Columns of different sheets are never adjacent.
CREATE FUNCTION render.place(sheet INTEGER, x INTEGER) RETURNS INTEGER RETURN sheet * (render.width() + 1) + x;

CREATE VIEW render.flat_columns WITH (shared) AS
SELECT plane, x, y1, y2, render.place(surface, x) AS place FROM render.plane_columns WHERE flat <> sky_flat();

CREATE VIEW render.sheets WITH (shared) AS
WITH claims AS (
    SELECT place, min(plane) AS plane FROM render.flat_columns WHERE y1 <= y2 GROUP BY place
),
clashes AS (
    SELECT p.leaf_side, min(c.plane) AS plane
    FROM render.flat_columns AS c
    JOIN claims ON claims.place = c.place AND claims.plane < c.plane
    JOIN render.planes AS p ON p.plane = c.plane
    GROUP BY p.leaf_side
)
SELECT p.plane, CASE WHEN p.plane >= clash.plane THEN clash.plane ELSE p.surface END AS sheet
FROM render.planes AS p
LEFT JOIN clashes AS clash ON clash.leaf_side = p.leaf_side;

-- Each column with the rows of its sheet one column to either side. A first row past the last stands for none.
CREATE VIEW render.sheet_columns WITH (shared) AS
SELECT plane, x, y1, y2,
       CASE WHEN lag(place, 1, -2) OVER across = place - 1 THEN lag(y1, 1, 0) OVER across ELSE y2 + 1 END AS left_y1,
       CASE WHEN lead(place, 1, -2) OVER across = place + 1 THEN lead(y1, 1, 0) OVER across ELSE y2 + 1 END AS right_y1,
       lag(y2, 1, 0) OVER across AS left_y2,
       lead(y2, 1, 0) OVER across AS right_y2
FROM (SELECT c.plane, c.x, c.y1, c.y2, render.place(s.sheet, c.x) AS place
      FROM render.flat_columns AS c
      JOIN render.sheets AS s ON s.plane = c.plane
      WHERE c.y1 <= c.y2) AS placed
WINDOW across AS (ORDER BY place);

-- Rows that stick out past the left neighbour open a span, and those past the right neighbour close one.
CREATE VIEW render.span_borders AS
SELECT plane, x, y, opens
FROM (SELECT plane, x, TRUE AS opens, y1, least(y2, left_y1 - 1) AS y2 FROM render.sheet_columns
      UNION ALL
      SELECT plane, x, TRUE, greatest(y1, left_y1, left_y2 + 1), y2 FROM render.sheet_columns
      UNION ALL
      SELECT plane, x + 1, FALSE, y1, least(y2, right_y1 - 1) FROM render.sheet_columns
      UNION ALL
      SELECT plane, x + 1, FALSE, greatest(y1, right_y1, right_y2 + 1), y2 FROM render.sheet_columns) AS borders,
     generate_series(borders.y1, borders.y2) AS places (y);

-- A span runs from its opening to the next border in its row.
CREATE VIEW render.span_extents AS
SELECT plane, x, y, lead(x, 1, 0) OVER (PARTITION BY y ORDER BY x, opens) - x AS width
FROM render.span_borders
QUALIFY opens;

-- Both coordinates on a flat share one word, with 6.10 bits each, so that v carries into u.
CREATE FUNCTION render.pack_uv(u INTEGER, v INTEGER) RETURNS INTEGER
RETURN wrap_signed(((u >> 6) & 65535)::BIGINT * 65536 + ((v >> 6) & 65535));

CREATE FUNCTION render.flat_texel(uv INTEGER) RETURNS INTEGER RETURN ((uv >> 4) & 4032) + ((uv >> 26) & 63);

-- How far one pixel moves on a flat. Doom divides first, which wider frames would show as seams.
CREATE FUNCTION render.flat_step(distance INTEGER, heading INTEGER) RETURNS INTEGER
RETURN CASE WHEN render.width() <= 320 THEN fixed_mul(distance, heading / render.half_width())
            ELSE fixed_mul(distance, heading) / render.half_width() + 32 END;

-- Where on its flat each span starts, and how it moves.
CREATE VIEW render.spans AS
SELECT s.x, s.y, s.width, f.first_texel,
       render.ink(render.plane_layer(),
                  render.lit(c.fixed_shade, render.shade_at_distance((p.light_level >> 4) + c.extra_light, distance)))
           AS ink,
       render.pack_uv(plus(c.x, along_x(reach, heading)), minus(-c.y::BIGINT, along_y(reach, heading))) AS uv,
       render.pack_uv(render.flat_step(distance, cosine(c.angle - deg(90))),
                      render.flat_step(distance, -sine(c.angle - deg(90)))) AS uv_step
FROM render.camera AS c
CROSS JOIN render.span_extents AS s
JOIN render.planes AS p ON p.plane = s.plane
JOIN art.flats AS f ON f.id = render.shown_flat(p.flat)
JOIN render.rays AS ray ON ray.x = s.x,
     LATERAL (SELECT fixed_mul(abs(p.z), fixed(2 * render.half_width()) / abs(2 * (s.y - render.middle_row()) + 1))
                         AS distance) AS depth,
     LATERAL (SELECT fixed_mul(distance, ray.stretch) AS reach, c.angle::BIGINT + ray.direction AS heading) AS sighting;

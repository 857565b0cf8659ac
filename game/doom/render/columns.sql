-- Stage 3: each wall in each of its columns, clipped by the walls in front of it.

-- Where height z meets a wall, some columns from its left end, in 4,096ths of a row.
CREATE FUNCTION render.edge(z INTEGER, first_scale INTEGER, scale_step INTEGER, steps INTEGER) RETURNS INTEGER
RETURN wrap_signed(render.view_height()::BIGINT / 2 * 4096 - fixed_mul(z >> 4, first_scale)
                   + steps::BIGINT * minus(0, fixed_mul(z >> 4, scale_step)));

CREATE FUNCTION render.row_above(edge INTEGER) RETURNS INTEGER RETURN edge >> 12;
CREATE FUNCTION render.row_below(edge INTEGER) RETURNS INTEGER RETURN plus(edge, 4095) >> 12;

-- The rows that a wall stands on, and the gap that it leaves to look through.
CREATE VIEW render.wall_edges AS
SELECT wall, first_x + steps AS x,
       wrap_signed(first_scale + steps::BIGINT * scale_step) AS scale,
       render.row_below(render.edge(top, first_scale, scale_step, steps)) AS top_row,
       render.row_above(render.edge(front_floor, first_scale, scale_step, steps)) AS bottom_row,
       CASE WHEN upper_texture <> 0
            THEN greatest(top_row, render.row_above(render.edge(back_ceiling, first_scale, scale_step, steps)) + 1)
            WHEN shows_ceiling THEN top_row
            ELSE 0 END AS gap_top,
       CASE WHEN lower_texture <> 0
            THEN least(bottom_row, render.row_below(render.edge(back_floor, first_scale, scale_step, steps)) - 1)
            WHEN shows_floor THEN bottom_row
            ELSE render.last_row() END AS gap_bottom
FROM render.walls, generate_series(0, last_x - first_x) AS places (steps);

-- Nearer walls leave the rows from open_top to open_bottom open. There may be none.
CREATE VIEW render.wall_columns WITH (shared) AS
SELECT *,
       greatest(max(gap_top) OVER nearer, 0) AS open_top,
       least(min(gap_bottom) OVER nearer, render.last_row()) AS open_bottom
FROM render.wall_edges
WINDOW nearer AS (PARTITION BY x ORDER BY wall ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- The same with all that is known of the wall. `u` is the texel along it, and `v_step` texels for each row.
CREATE VIEW render.dressed_columns AS
SELECT wc.*, w.* EXCLUDE (wall),
       greatest(wc.open_top, wc.gap_top) AS beyond_top,
       least(wc.open_bottom, wc.gap_bottom) AS beyond_bottom,
       minus(w.x_offset, fixed_mul(tangent(w.twist::BIGINT + ray.direction), w.distance)) >> 16 AS u,
       wrap_signed(4294967295 / wc.scale) AS v_step,
       render.lit(c.fixed_shade, render.shade_at_scale(w.brightness, wc.scale)) AS shade
FROM render.camera AS c
CROSS JOIN render.wall_columns AS wc
JOIN render.walls AS w ON w.wall = wc.wall
JOIN render.rays AS ray ON ray.x = wc.x;

-- The textured parts above and below the gap. `v_origin` is the row of the texture that is level with the eye.
CREATE VIEW render.wall_strips AS
SELECT w.x, y1, y2, render.ink(render.wall_layer(), w.shade) AS ink, t.height, w.v_step,
       t.first_texel + art.wrapped(w.u, t.width) * t.height AS first_texel,
       plus(w.y_offset, CASE WHEN w.is_upper_unpegged THEN w.top ELSE plus(w.back_ceiling, fixed(t.height)) END)
           AS v_origin
FROM render.dressed_columns AS w
JOIN art.textures AS t ON t.id = w.upper_texture,
     LATERAL (SELECT greatest(w.top_row, w.open_top) AS y1, least(w.gap_top - 1, w.open_bottom) AS y2) AS extent
WHERE y1 <= y2
UNION ALL
SELECT w.x, y1, y2, render.ink(render.wall_layer(), w.shade), t.height, w.v_step,
       t.first_texel + art.wrapped(w.u, t.width) * t.height,
       plus(w.y_offset, CASE WHEN w.is_lower_unpegged THEN w.top ELSE w.back_floor END)
FROM render.dressed_columns AS w
JOIN art.textures AS t ON t.id = w.lower_texture,
     LATERAL (SELECT greatest(w.gap_bottom + 1, w.beyond_top) AS y1, least(w.bottom_row, w.open_bottom) AS y2) AS extent
WHERE y1 <= y2;

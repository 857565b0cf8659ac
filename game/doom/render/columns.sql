-- Stage 3: each wall in each of its columns, clipped by the walls in front of it.

-- Where height z meets a wall, some columns from its left end, in 4,096ths of a row.
CREATE FUNCTION render.edge(z INTEGER, first_scale INTEGER, scale_step INTEGER, steps INTEGER) RETURNS INTEGER
RETURN wrap_signed(render.view_height()::BIGINT / 2 * 4096 - fixed_mul(z >> 4, first_scale)
                   + steps::BIGINT * minus(0, fixed_mul(z >> 4, scale_step)));

CREATE FUNCTION render.row_above(edge INTEGER) RETURNS INTEGER RETURN edge >> 12;
CREATE FUNCTION render.row_below(edge INTEGER) RETURNS INTEGER RETURN plus(edge, 4095) >> 12;

-- The rows that a wall stands on, and the gap that it leaves to look through.
CREATE VIEW render.wall_edges AS
SELECT *, plus(first_x, steps) AS x,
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
CREATE VIEW render.open_columns WITH (shared) AS
SELECT *, max(gap_top) OVER nearer AS nearer_top, min(gap_bottom) OVER nearer AS nearer_bottom
FROM render.wall_edges
WINDOW nearer AS (PARTITION BY x ORDER BY wall ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- `u` is the texel along the wall, and `v_step` the texels down it for each row.
CREATE VIEW render.wall_columns AS
SELECT *,
       greatest(nearer_top, 0) AS open_top,
       least(nearer_bottom, render.last_row()) AS open_bottom,
       greatest(open_top, gap_top) AS beyond_top,
       least(open_bottom, gap_bottom) AS beyond_bottom,
       minus(x_offset, fixed_mul(tangent(twist::BIGINT + render.ray(x)), distance)) >> 16 AS u,
       wrap_signed(4294967295 / greatest(scale, 1)) AS v_step,
       render.lit(fixed_shade, render.shade_at_scale(brightness, scale)) AS shade
FROM render.open_columns;

-- The textured parts above and below the gap. `v_origin` is the row of the texture that is level with the eye.
CREATE VIEW render.wall_strips AS
SELECT w.x, y1, y2, render.ink(render.wall_layer(), w.shade) AS ink, t.height, w.v_step,
       t.first_texel + art.wrapped(w.u, t.width) * t.height AS first_texel,
       plus(w.y_offset, CASE WHEN w.is_upper_unpegged THEN w.top ELSE plus(w.back_ceiling, fixed(t.height)) END)
           AS v_origin
FROM render.wall_columns AS w
JOIN art.textures AS t ON t.id = w.upper_texture,
     LATERAL (SELECT greatest(w.top_row, w.open_top) AS y1, least(w.gap_top - 1, w.open_bottom) AS y2) AS extent
WHERE y1 <= y2
UNION ALL
SELECT w.x, y1, y2, render.ink(render.wall_layer(), w.shade), t.height, w.v_step,
       t.first_texel + art.wrapped(w.u, t.width) * t.height,
       plus(w.y_offset, CASE WHEN w.is_lower_unpegged THEN w.top ELSE w.back_floor END)
FROM render.wall_columns AS w
JOIN art.textures AS t ON t.id = w.lower_texture,
     LATERAL (SELECT greatest(w.gap_bottom + 1, w.beyond_top) AS y1, least(w.bottom_row, w.open_bottom) AS y2) AS extent
WHERE y1 <= y2;

-- Stage 3: each wall in each of its columns, clipped by the walls in front of it.

-- Where height z meets a wall, some columns from its left end, in 4,096ths of a row.
CREATE FUNCTION render.edge(z INTEGER, first_scale INTEGER, scale_step INTEGER, steps INTEGER) RETURNS INTEGER
RETURN wrap_signed(render.view_height()::BIGINT / 2 * 4096 - fixed_mul(z >> 4, first_scale)
                   + steps::BIGINT * minus(0, fixed_mul(z >> 4, scale_step)));

CREATE FUNCTION render.row_above(edge INTEGER) RETURNS INTEGER RETURN edge >> 12;
CREATE FUNCTION render.row_below(edge INTEGER) RETURNS INTEGER RETURN plus(edge, 4095) >> 12;

-- The rows that a wall stands on, and the gap that it leaves to look through.
CREATE VIEW render.wall_edges AS
SELECT wall, plus(first_x, steps) AS x,
       render.row_below(render.edge(top, first_scale, scale_step, steps)) AS top_row,
       render.row_above(render.edge(front_floor, first_scale, scale_step, steps)) AS bottom_row,
       CASE WHEN shows_ceiling THEN top_row ELSE 0 END AS ceiling_end,
       CASE WHEN shows_floor THEN bottom_row + 1 ELSE render.view_height() END AS floor_row,
       CASE WHEN upper_texture <> 0
            THEN greatest(top_row, render.row_above(render.edge(back_ceiling, first_scale, scale_step, steps)) + 1)
            WHEN shows_ceiling THEN top_row
            ELSE 0 END AS gap_top,
       CASE WHEN lower_texture <> 0
            THEN least(bottom_row, render.row_below(render.edge(back_floor, first_scale, scale_step, steps)) - 1)
            WHEN shows_floor THEN bottom_row
            ELSE render.last_row() END AS gap_bottom
FROM render.walls, generate_series(0, last_x - first_x) AS places (steps);

-- Adds the rows that all nearer walls in the column leave open. Doom: `ceilingclip` and `floorclip`.
CREATE VIEW render.stacked_edges AS
SELECT *, max(gap_top) OVER nearer AS nearer_top, min(gap_bottom) OVER nearer AS nearer_bottom
FROM render.wall_edges
WINDOW nearer AS (PARTITION BY x ORDER BY wall ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- The rows that nearer walls leave open are shared out, from the top, to the ceiling, the upper texture, the gap, the
-- lower texture and the floor. Each part starts at the row that is named after it, and may be empty.
-- Doom: R_RenderSegLoop.
CREATE VIEW render.column_parts WITH (shared) AS
SELECT wall, x,
       greatest(nearer_top, 0) AS ceiling_start,
       greatest(least(nearer_bottom, render.last_row()) + 1, ceiling_start) AS floor_end,
       clamp(floor_row, ceiling_start, floor_end) AS floor_start,
       clamp(ceiling_end, ceiling_start, floor_start) AS upper_start,
       clamp(gap_top, upper_start, floor_start) AS gap_start,
       clamp(gap_bottom + 1, gap_start, floor_start) AS lower_start
FROM render.stacked_edges;

-- `u` is the texel along the wall.
CREATE VIEW render.wall_columns AS
SELECT *, wrap_signed(first_scale + minus(x, first_x)::BIGINT * scale_step) AS scale,
       minus(x_offset, fixed_mul(tangent(twist::BIGINT + render.ray(x)), distance)) >> 16 AS u,
       render.lit(fixed_shade, render.shade_at_scale(brightness, scale)) AS shade
FROM render.column_parts
JOIN render.walls USING (wall);

-- Texels for each row: one over the scale, in fixed point, with 2^32 - 1 standing in for 2^32. Doom: `dc_iscale`.
CREATE FUNCTION render.wall_step(scale INTEGER) RETURNS INTEGER RETURN wrap_signed(4294967295 / greatest(scale, 1));

-- A strip is the rows y1 to y2 of a column, textured from a column of texels that repeats after `period`.
-- `v_origin` is the texel that is level with the eye.
CREATE VIEW render.wall_strips AS
SELECT w.x, w.upper_start AS y1, w.gap_start - 1 AS y2, w.shade, t.id AS texture, t.period, render.wall_step(w.scale) AS v_step,
       plus(t.first_texel, art.wrapped(w.u, t.width) * t.stride) AS first_texel,
       plus(w.y_offset, CASE WHEN w.is_upper_unpegged THEN w.top ELSE plus(w.back_ceiling, fixed(t.height)) END)
           AS v_origin
FROM render.wall_columns AS w
JOIN art.textures AS t ON t.id = w.upper_texture
WHERE w.upper_start < w.gap_start
UNION ALL
SELECT w.x, w.lower_start, w.floor_start - 1, w.shade, t.id, t.period, render.wall_step(w.scale),
       plus(t.first_texel, art.wrapped(w.u, t.width) * t.stride),
       plus(w.y_offset, CASE WHEN w.is_lower_unpegged THEN w.top ELSE w.back_floor END)
FROM render.wall_columns AS w
JOIN art.textures AS t ON t.id = w.lower_texture
WHERE w.lower_start < w.floor_start;

-- For each column: the rows that no wall closes, and the scale at or below which a thing is behind a solid wall.
CREATE VIEW render.far_ends WITH (shared) AS
SELECT x, max(gap_start) AS y1, min(gap_end) AS y2, max(scale) AS scale
FROM (SELECT x, gap_start, lower_start - 1 AS gap_end, CASE WHEN is_solid THEN far_scale ELSE 0 END AS scale
      FROM render.wall_columns
      UNION ALL
      SELECT x, 0, render.last_row(), 0 FROM generate_series(0, render.width() - 1) AS places (x)) AS ends
GROUP BY x;

CREATE VIEW render.void_strips AS
SELECT x, y1, y2, art.unlit() AS shade, 0 AS texture, 1 AS period, 0 AS v_step,
       art.black_texel() AS first_texel, 0 AS v_origin
FROM render.far_ends
WHERE y1 <= y2;

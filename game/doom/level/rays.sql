-- What a ray meets, for shots, the use key and sliding. A ray runs from (from_x, from_y) by (run_x, run_y), and
-- a `fraction` of it is from 0 to fixed(1).

-- Whether the point (dx, dy) lies left of a ray from the origin. It rounds differently from is_left().
-- Doom: P_PointOnDivlineSide.
CREATE FUNCTION is_left_of_ray(dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN run_x = 0 THEN (dx <= 0) = (run_y > 0)
            WHEN run_y = 0 THEN (dy <= 0) = (run_x < 0)
            WHEN (run_x # run_y # dx # dy) < 0 THEN (run_y # dx) < 0
            ELSE fixed_mul(dy >> 8, run_x >> 8) >= fixed_mul(dx >> 8, run_y >> 8) END;

-- Whether a segment that starts at (x, y) has its ends on both sides of a ray from the origin.
CREATE FUNCTION straddles_ray(x INTEGER, y INTEGER, dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS BOOLEAN
RETURN is_left_of_ray(x, y, run_x, run_y) <> is_left_of_ray(plus(x, dx), plus(y, dy), run_x, run_y);

-- Where along that ray the segment's line crosses it. Doom drops bits so as to stay within 32, and MBF21 does not.
-- Doom: P_InterceptVector.
CREATE FUNCTION crossing(x INTEGER, y INTEGER, dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_mbf()
                THEN coalesce(wrap_signed((x::BIGINT * dy - y::BIGINT * dx)
                                          / nullif((dy::BIGINT * run_x - dx::BIGINT * run_y) >> 16, 0)), 0)
            WHEN fixed_mul(dy >> 8, run_x) = fixed_mul(dx >> 8, run_y) THEN 0
            ELSE fixed_div(plus(fixed_mul(x >> 8, dy), fixed_mul(minus(0, y) >> 8, dx)),
                           minus(fixed_mul(dy >> 8, run_x), fixed_mul(dx >> 8, run_y))) END;

-- A quirk kept on purpose: a ray that starts on the border of a cell starts one unit further east or north.
-- Doom: P_PathTraverse.
CREATE FUNCTION nudged_ray(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, dx INTEGER, dy INTEGER) LANGUAGE sql AS $$
    SELECT plus(from_x, nudge_x), plus(from_y, nudge_y), minus(run_x, nudge_x), minus(run_y, nudge_y)
    FROM (SELECT CASE WHEN from_x = column_start(column_at(from_x)) THEN fixed(1) ELSE 0 END AS nudge_x,
                 CASE WHEN from_y = row_start(row_at(from_y)) THEN fixed(1) ELSE 0 END AS nudge_y) AS nudges
$$;

-- Where a ray crosses a line, if it does. For a short ray, the line counts as endless. Doom: PIT_AddLineIntercepts.
CREATE FUNCTION line_crossing(line_id INTEGER, from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (fraction INTEGER) LANGUAGE sql AS $$
    SELECT fraction
    FROM (SELECT crossing(minus(x, from_x), minus(y, from_y), dx, dy, run_x, run_y) AS fraction
          FROM lines
          WHERE id = line_id
            AND CASE WHEN greatest(abs(run_x), abs(run_y)) > fixed(16)
                     THEN straddles_ray(minus(x, from_x), minus(y, from_y), dx, dy, run_x, run_y)
                     ELSE is_behind(from_x, from_y, id) <> is_behind(plus(from_x, run_x), plus(from_y, run_y), id) END
         ) AS crossings
    WHERE fraction BETWEEN 0 AND fixed(1)
$$;

-- One axis of Doom's walk along a ray from (a, b) to (to_a, to_b), measured from the grid's corner: which way it goes
-- from cell to cell, how far b moves meanwhile, and b at the first border. The last two are in cells, in fixed point.
CREATE FUNCTION ray_axis(a INTEGER, b INTEGER, to_a INTEGER, to_b INTEGER)
RETURNS TABLE (way INTEGER, slope INTEGER, border INTEGER) LANGUAGE sql AS $$
    SELECT clamp((to_a >> 23) - (a >> 23), -1, 1) AS way,
           CASE WHEN way = 0 THEN fixed(256) ELSE fixed_div(minus(to_b, b), abs(minus(to_a, a)::BIGINT)) END AS slope,
           plus(b >> 7, fixed_mul(CASE way WHEN 1 THEN fixed(1) - ((a >> 7) & 0xFFFF)
                                           WHEN -1 THEN (a >> 7) & 0xFFFF
                                           ELSE fixed(1) END, slope))
$$;

-- A fault kept in Doom's order: where rounding leads the walk off the ray, as at a corner of cells, it gets stuck or
-- strays for up to 64 cells, and misses what lies further on. Doom: P_PathTraverse.
CREATE FUNCTION cells_walked(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (cell INTEGER, step INTEGER) LANGUAGE sql AS $$
    WITH RECURSIVE walk (step, i, j, last_i, last_j, way_i, way_j, slope_j, slope_i, border_j, border_i) AS (
        SELECT 0, e.x >> 23, e.y >> 23, e.to_x >> 23, e.to_y >> 23, h.way, v.way, h.slope, v.slope, h.border, v.border
        FROM (SELECT minus(from_x, column_start(0)) AS x, minus(from_y, row_start(0)) AS y,
                     plus(x, run_x) AS to_x, plus(y, run_y) AS to_y) AS e,
             ray_axis(e.x, e.y, e.to_x, e.to_y) AS h, ray_axis(e.y, e.x, e.to_y, e.to_x) AS v
        UNION ALL
        SELECT step + 1, i + way_i * across, j + way_j * (1 - across), last_i, last_j, way_i, way_j, slope_j, slope_i,
               plus(border_j, slope_j * across), plus(border_i, slope_i * (1 - across))
        FROM (SELECT *, (border_j >> 16 = j)::INTEGER AS across FROM walk) AS w
        WHERE step < 63 AND (i <> last_i OR j <> last_j) AND (across = 1 OR border_i >> 16 = i)
    )
    SELECT i * grid_height() + j, step
    FROM walk
    WHERE i BETWEEN 0 AND grid_width() - 1 AND j BETWEEN 0 AND grid_height() - 1
$$;

CREATE FUNCTION cells_on_ray(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (cell INTEGER, step INTEGER) LANGUAGE sql AS $$
    SELECT cell, 0 FROM cells_along(from_x, from_y, run_x, run_y, 0) WHERE NOT in_doom_order()
    UNION ALL
    SELECT cell, step FROM cells_walked(from_x, from_y, run_x, run_y) WHERE in_doom_order()
$$;

-- The order in which a ray meets things and lines. Of two at one fraction, Doom takes the one that its walk `found`
-- first: by cell, and there the lines before the things.
CREATE FUNCTION ray_rank(fraction INTEGER, found BIGINT) RETURNS BIGINT
RETURN CASE WHEN in_doom_order() THEN (fraction::BIGINT << 40) + found ELSE fraction END;

-- The lines in the cells of a ray, some of them twice.
CREATE FUNCTION lines_along(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (line INTEGER, found BIGINT) LANGUAGE sql AS $$
    SELECT k.line, (c.step::BIGINT << 32) + k.place
    FROM cells_on_ray(from_x, from_y, run_x, run_y) AS c
    JOIN cell_lines AS k ON k.cell = c.cell
$$;

-- Those that it crosses.
CREATE FUNCTION line_crossings(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (line INTEGER, fraction INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT l.line, c.fraction, ray_rank(c.fraction, l.found)
    FROM nudged_ray(from_x, from_y, run_x, run_y) AS r,
         lines_along(r.x, r.y, r.dx, r.dy) AS l,
         line_crossing(l.line, r.x, r.y, r.dx, r.dy) AS c
$$;

-- The things in a ray's cells whose diagonal it crosses: those that can be shot, or all. Doom: PIT_AddThingIntercepts.
CREATE FUNCTION things_on_ray(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER,
                              wants_all BOOLEAN DEFAULT FALSE)
RETURNS TABLE (entity INTEGER, fraction INTEGER, rank BIGINT) LANGUAGE sql AS $$
    WITH diagonals AS (
        SELECT t.entity, r.dx AS ray_x, r.dy AS ray_y, (c.step::BIGINT << 32) + highest_fixed() - t.link AS found,
               CASE WHEN (r.dx # r.dy) > 0 THEN -t.radius ELSE t.radius END AS lean,
               minus(minus(t.x, t.radius), r.x) AS corner_x,
               minus(minus(t.y, lean), r.y) AS corner_y,
               plus(t.radius, t.radius) AS span_x,
               plus(lean, lean) AS span_y
        FROM nudged_ray(from_x, from_y, run_x, run_y) AS r,
             cells_on_ray(r.x, r.y, r.dx, r.dy) AS c
        JOIN things AS t ON t.cell = c.cell
        WHERE t.is_shootable OR wants_all
    ), crossings AS (
        SELECT entity, found, crossing(corner_x, corner_y, span_x, span_y, ray_x, ray_y) AS fraction
        FROM diagonals
        WHERE straddles_ray(corner_x, corner_y, span_x, span_y, ray_x, ray_y)
    )
    SELECT entity, fraction, ray_rank(fraction, found) FROM crossings WHERE fraction BETWEEN 0 AND fixed(1)
$$;

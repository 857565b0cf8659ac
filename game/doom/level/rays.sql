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

-- Where along that ray the segment's line crosses it. Doom: P_InterceptVector.
CREATE FUNCTION crossing(x INTEGER, y INTEGER, dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER) RETURNS INTEGER
RETURN CASE WHEN fixed_mul(dy >> 8, run_x) = fixed_mul(dx >> 8, run_y) THEN 0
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

-- The lines in the cells of a ray, some of them twice.
CREATE FUNCTION lines_along(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER) RETURNS TABLE (line INTEGER)
LANGUAGE sql AS $$
    SELECT k.line FROM cells_along(from_x, from_y, run_x, run_y, 0) AS c JOIN cell_lines AS k ON k.cell = c.cell
$$;

-- Those that it crosses.
CREATE FUNCTION line_crossings(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (line INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    SELECT l.line, c.fraction
    FROM nudged_ray(from_x, from_y, run_x, run_y) AS r,
         lines_along(r.x, r.y, r.dx, r.dy) AS l,
         line_crossing(l.line, r.x, r.y, r.dx, r.dy) AS c
$$;

-- The shootable things in a ray's cells whose diagonal it crosses. Doom: PIT_AddThingIntercepts.
CREATE FUNCTION things_on_ray(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (entity INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    WITH diagonals AS (
        SELECT t.entity, r.dx AS ray_x, r.dy AS ray_y,
               CASE WHEN (r.dx # r.dy) > 0 THEN -t.radius ELSE t.radius END AS lean,
               minus(minus(t.x, t.radius), r.x) AS corner_x,
               minus(minus(t.y, lean), r.y) AS corner_y,
               plus(t.radius, t.radius) AS span_x,
               plus(lean, lean) AS span_y
        FROM nudged_ray(from_x, from_y, run_x, run_y) AS r,
             cells_along(r.x, r.y, r.dx, r.dy, 0) AS c
        JOIN things AS t ON t.cell = c.cell
        WHERE t.is_shootable
    ), crossings AS (
        SELECT entity, crossing(corner_x, corner_y, span_x, span_y, ray_x, ray_y) AS fraction
        FROM diagonals
        WHERE straddles_ray(corner_x, corner_y, span_x, span_y, ray_x, ray_y)
    )
    SELECT entity, fraction FROM crossings WHERE fraction BETWEEN 0 AND fixed(1)
$$;

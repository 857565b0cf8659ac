-- Whether one thing can see another.

-- The map's REJECT table has a bit for each pair of sectors that can never see each other.
CREATE FUNCTION is_rejected(from_sector INTEGER, to_sector INTEGER) RETURNS BOOLEAN
RETURN (SELECT CASE WHEN length(m.reject) = 0 THEN FALSE
                    ELSE ((get_byte(m.reject, pair >> 3) >> (pair & 7)) & 1) = 1 END
        FROM (SELECT coalesce((SELECT reject FROM wad.map LIMIT 1), '') AS reject) AS m,
             (SELECT wrap_signed(from_sector * (SELECT count(*) FROM wad.sectors) + to_sector) AS pair) AS pairs);

-- On which side of a ray from the origin the point (dx, dy) lies, in whole units: 1 left, -1 right, 0 on it.
-- Doom: P_DivlineSide.
CREATE FUNCTION side_of(dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER) RETURNS INTEGER
RETURN clamp(minus((dy >> 16) * (run_x >> 16), (dx >> 16) * (run_y >> 16)), -1, 1);

-- The lines between two points, some of them twice.
CREATE FUNCTION lines_between(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (line INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    SELECT id, crossing(start_x, start_y, dx, dy, run_x, run_y)
    FROM (SELECT l.id, l.dx, l.dy, minus(l.x, from_x) AS start_x, minus(l.y, from_y) AS start_y
          FROM cells_along(from_x, from_y, run_x, run_y, fixed(1)) AS c
          JOIN cell_lines AS k ON k.cell = c.cell
          JOIN lines AS l ON l.id = k.line) AS nearby
    WHERE side_of(start_x, start_y, run_x, run_y) <> side_of(plus(start_x, dx), plus(start_y, dy), run_x, run_y)
      AND side_of(minus(0, start_x), minus(0, start_y), dx, dy)
          <> side_of(minus(run_x, start_x), minus(run_y, start_y), dx, dy)
$$;

-- The eye is at three quarters of the looker's height. Each sill on the way hides what lies below it and each lintel
-- what lies above, and some of the target must be left. To compare them, all heights are projected from the eye to the
-- target's distance. Doom: P_CheckSight and P_CrossSubsector.
CREATE FUNCTION can_see(looker INTEGER, seen INTEGER) RETURNS BOOLEAN
RETURN EXISTS (
    SELECT
    FROM things AS a, things AS b,
    LATERAL (SELECT plus(a.z, a.height - (a.height >> 2)) AS z) AS eye,
    LATERAL (SELECT count(*) FILTER (WHERE NOT o.is_two_sided
                                        OR (o.sill >= o.lintel AND (o.has_step OR o.has_overhang))) AS walls,
                    max(fixed_div(minus(o.sill, eye.z), c.fraction)) FILTER (WHERE o.has_step) AS bottom,
                    min(fixed_div(minus(o.lintel, eye.z), c.fraction)) FILTER (WHERE o.has_overhang) AS top
             FROM lines_between(a.x, a.y, minus(b.x, a.x), minus(b.y, a.y)) AS c
             JOIN openings AS o ON o.id = c.line) AS gap
    WHERE a.entity = looker AND b.entity = seen
      AND NOT is_rejected(a.sector, b.sector)
      AND gap.walls = 0
      AND greatest(minus(b.z, eye.z), gap.bottom) < least(minus(plus(b.z, b.height), eye.z), gap.top));

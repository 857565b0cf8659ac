-- Whether one thing can see another.

SET origin = 'derived';

-- The bits that Doom finds set past the end of a short REJECT lump: see turns/overruns.sql.
CREATE TABLE stray_rejects (pair INTEGER PRIMARY KEY);

SET origin = 'built_in';

-- The map's REJECT table has a bit for each pair of sectors that can never see each other. An empty one is read
-- as a zero byte for all pairs.
CREATE FUNCTION is_rejected(from_sector INTEGER, to_sector INTEGER) RETURNS BOOLEAN
RETURN (SELECT ((get_byte(m.reject, least(pair >> 3, length(m.reject) - 1)) >> (pair & 7)) & 1) = 1
               OR (in_doom_order() AND EXISTS (SELECT FROM stray_rejects AS s WHERE s.pair = pairs.pair))
        FROM (SELECT coalesce((SELECT reject FROM wad.map WHERE length(reject) > 0 LIMIT 1), '\x00') AS reject) AS m,
             (SELECT plus(from_sector::BIGINT * (SELECT count(*)::INTEGER FROM wad.sectors), to_sector) AS pair)
                 AS pairs);

-- On which side of a ray from the origin the point (dx, dy) lies, in whole units: 1 left, -1 right, 0 on it.
-- Doom: P_DivlineSide.
CREATE FUNCTION side_of(dx INTEGER, dy INTEGER, run_x INTEGER, run_y INTEGER) RETURNS INTEGER
RETURN clamp(minus((dy >> 16) * (run_x >> 16), (dx >> 16) * (run_y >> 16)), -1, 1);

-- The same for a line that starts at (x, y). Doom treats one that runs along an axis more finely, and for an east-west
-- line it compares a point's x with the line's y by mistake. Both are kept in Doom's order, the mistake
-- up to Boom.
CREATE FUNCTION sight_side(at_x INTEGER, at_y INTEGER, x INTEGER, y INTEGER, dx INTEGER, dy INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_doom_order() AND dx = 0
                THEN CASE WHEN at_x = x THEN 0 WHEN CASE WHEN at_x < x THEN dy > 0 ELSE dy < 0 END THEN 1 ELSE -1 END
            WHEN in_doom_order() AND dy = 0
                THEN CASE WHEN CASE WHEN in_mbf() THEN at_y ELSE at_x END = y THEN 0
                          WHEN CASE WHEN at_y <= y THEN dx < 0 ELSE dx > 0 END THEN 1
                          ELSE -1 END
            ELSE side_of(minus(at_x, x), minus(at_y, y), dx, dy) END;

-- The lines of the subsectors that a line of sight is led to by the partition tree. It goes down the side on which it
-- starts, and down the other too if it ends elsewhere. Doom: P_CrossBSPNode.
CREATE FUNCTION lines_by_tree(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER) RETURNS TABLE (line INTEGER)
LANGUAGE sql AS $$
    WITH RECURSIVE descent (child) AS (
        SELECT coalesce((SELECT max(id) FROM wad.nodes), -1)
        UNION ALL
        SELECT CASE WHEN (f.near = 1) = (beyond = 0) THEN f.left_child ELSE f.right_child END
        FROM (SELECT n.left_child, n.right_child,
                     CASE WHEN sight_side(from_x, from_y, fixed(n.x), fixed(n.y), n.dx << 16, n.dy << 16) = 1 THEN 1
                          ELSE -1 END AS near,
                     sight_side(to_x, to_y, fixed(n.x), fixed(n.y), n.dx << 16, n.dy << 16) AS far
              FROM descent AS d
              JOIN wad.nodes AS n ON n.id = d.child) AS f,
             generate_series(0, (f.near <> f.far)::INTEGER) AS sides (beyond)
    )
    SELECT seg.linedef
    FROM descent AS d
    JOIN wad.subsectors AS leaf ON leaf.id = -1 - d.child,
    generate_series(leaf.first_seg, leaf.first_seg + leaf.seg_count - 1) AS members (id)
    JOIN wad.segs AS seg ON seg.id = members.id
$$;

-- The lines between two points, some of them twice. Boom first rules out those that lie outside the points' box.
CREATE FUNCTION lines_between(from_x INTEGER, from_y INTEGER, run_x INTEGER, run_y INTEGER)
RETURNS TABLE (line INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    SELECT l.id, crossing(minus(l.x, from_x), minus(l.y, from_y), l.dx, l.dy, run_x, run_y)
    FROM (SELECT k.line
          FROM cells_along(from_x, from_y, run_x, run_y, fixed(1)) AS c
          JOIN cell_lines AS k ON k.cell = c.cell
          WHERE NOT in_doom_order()
          UNION ALL
          SELECT line FROM lines_by_tree(from_x, from_y, plus(from_x, run_x), plus(from_y, run_y))
          WHERE in_doom_order()) AS nearby
    JOIN lines AS l ON l.id = nearby.line
    WHERE (NOT in_boom() OR (l.west <= plus(from_x, greatest(run_x, 0)) AND l.east >= plus(from_x, least(run_x, 0))
                             AND l.south <= plus(from_y, greatest(run_y, 0))
                             AND l.north >= plus(from_y, least(run_y, 0))))
      AND sight_side(l.x, l.y, from_x, from_y, run_x, run_y)
          <> sight_side(plus(l.x, l.dx), plus(l.y, l.dy), from_x, from_y, run_x, run_y)
      AND sight_side(from_x, from_y, l.x, l.y, l.dx, l.dy)
          <> sight_side(plus(from_x, run_x), plus(from_y, run_y), l.x, l.y, l.dx, l.dy)
$$;

-- Boom's false floor and ceiling hide a thing that is wholly beyond one from whatever is on the other side. For the
-- ceiling it takes the height of the wrong thing.
CREATE FUNCTION is_screened(here INTEGER, own_z INTEGER, own_height INTEGER, other_z INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM false_floors AS f JOIN sectors AS s ON s.id = f.control
               WHERE f.sector = here
                 AND ((plus(own_z, own_height) <= s.floor_height AND other_z >= s.floor_height)
                      OR (own_z >= s.ceiling_height AND plus(other_z, own_height) <= s.ceiling_height)));

-- The eye is at three quarters of the looker's height. Each sill on the way hides what lies below it and each lintel
-- what lies above, and some of the target must be left. To compare them, all heights are projected from the eye to the
-- target's distance. A ghost has no height, and shows only across level ground. Doom: P_CheckSight and P_CrossSubsector.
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
      AND NOT (in_boom() AND (is_screened(a.sector, a.z, a.height, b.z) OR is_screened(b.sector, b.z, b.height, a.z)))
      AND gap.walls = 0
      AND (greatest(minus(b.z, eye.z), gap.bottom) < least(minus(plus(b.z, b.height), eye.z), gap.top)
           OR (in_doom_order() AND gap.bottom IS NULL AND gap.top IS NULL)));

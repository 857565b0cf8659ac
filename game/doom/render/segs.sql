-- Stage 1: which segs can be seen, in which columns, and in what order.

-- Doom walks the BSP tree and takes the camera's side of each fork first. So the segs that it reaches before the end of
-- a route are those on the other side of each fork where the camera is on that other side. This counts them without
-- walking. Doom: the order of R_RenderBSPNode.
CREATE FUNCTION render.segs_before(wanted_route INTEGER, eye_x INTEGER, eye_y INTEGER) RETURNS INTEGER
RETURN (SELECT wrap_signed(coalesce(sum(CASE WHEN eye_y::BIGINT * f.dx - eye_x::BIGINT * f.dy > f.threshold
                                             THEN f.other_segs ELSE 0 END), 0))
        FROM render.forks AS f
        WHERE f.route = wanted_route);

-- The clumps within this many units are projected first, and their walls hide most of the others.
CREATE FUNCTION render.near_distance() RETURNS INTEGER RETURN 512;

-- A distance to one side, as it would be in a field of view of 90 degrees.
CREATE FUNCTION render.narrowed(aside INTEGER) RETURNS INTEGER
RETURN fixed_mul(aside, fixed(render.x_focus()) / render.half_width());

-- The clumps whose circle reaches into the field of view. `aside` is to the right. Both that test and `reach`
-- have a margin for the tables' rounding.
CREATE VIEW render.clumps_ahead WITH (shared) AS
SELECT k.first_seg, k.last_seg, render.segs_before(-1 - k.id, c.x, c.y) AS segs_before,
       ahead, aside, k.radius + 4 + (abs(ahead) >> 7) AS reach, ahead - k.radius < render.near_distance() AS is_near
FROM render.camera AS c,
     render.clumps AS k,
     LATERAL (SELECT k.x - (c.x >> 16) AS dx, k.y - (c.y >> 16) AS dy) AS offsets,
     LATERAL (SELECT along_x(dx, c.angle) + along_y(dy, c.angle) AS ahead,
                     along_y(dx, c.angle) - along_x(dy, c.angle) AS aside) AS seen
WHERE render.narrowed(abs(aside) - (abs(aside) >> 6)) <= ahead + k.radius + (k.radius >> 1) + 8;

-- Those of a clump's segs that face the camera and make a difference to the picture, with the columns that each covers.
-- Each end's direction is clipped to the view. Doom: R_AddLine.
CREATE FUNCTION render.projection(first_seg INTEGER, last_seg INTEGER)
RETURNS TABLE (seg INTEGER, leaf INTEGER, place INTEGER, start_bearing INTEGER, first_x INTEGER, last_x INTEGER,
               is_solid BOOLEAN) LANGUAGE sql AS $$
    WITH facing_segs AS (
        SELECT s.*, wrap_signed(start_bearing) AS start_bearing,
               render.column_at(least(start_from_right, field) - render.half_view()) AS first_x,
               render.column_at(render.half_view() - least(end_from_left, field)) - 1 AS last_x
        FROM render.camera AS c
        CROSS JOIN generate_series(first_seg, last_seg) AS ids (seg)
        JOIN render.segs AS s ON s.id = seg,
             LATERAL (SELECT bearing(c.x, c.y, s.x1, s.y1) AS start_bearing,
                             bearing(c.x, c.y, s.x2, s.y2) AS end_bearing) AS bearings,
             LATERAL (SELECT 2 * render.half_view() AS field,
                             wrap(start_bearing - end_bearing) AS sweep,
                             wrap(render.half_view() + start_bearing - c.angle) AS start_from_right,
                             wrap(render.half_view() - end_bearing + c.angle) AS end_from_left) AS arcs
        WHERE sweep < deg(180) AND greatest(start_from_right, end_from_left) < field + sweep
    )
    SELECT s.id, s.leaf, s.place, s.start_bearing, s.first_x, s.last_x, is_solid
    FROM facing_segs AS s
    JOIN render.sectors AS f ON f.id = s.front_sector
    JOIN render.sectors AS b ON b.id = s.back_sector
    JOIN sides AS d ON d.id = s.side,
         LATERAL (SELECT NOT s.has_back OR b.ceiling_z <= f.floor_z OR b.floor_z >= f.ceiling_z AS is_solid) AS opening
    WHERE s.first_x <= s.last_x
      AND (is_solid OR d.middle_texture <> 0 OR b.light_level <> f.light_level
           OR b.floor_z <> f.floor_z OR b.floor_flat <> f.floor_flat OR b.floor_plane <> f.floor_plane
           OR b.ceiling_z <> f.ceiling_z OR b.ceiling_flat <> f.ceiling_flat)
$$;

CREATE VIEW render.near_segs WITH (shared) AS
SELECT k.segs_before, s.*
FROM render.clumps_ahead AS k, render.projection(k.first_seg, k.last_seg) AS s
WHERE k.is_near;

-- In each column that the near clumps close, the first of those that do.
CREATE VIEW render.near_horizon WITH (shared) AS
SELECT x, min(segs_before) AS segs_before
FROM render.near_segs, generate_series(first_x, last_x) AS places (x)
WHERE is_solid
GROUP BY x;

-- The column of a point that lies `aside` to the right, at whichever of two depths takes it further to the `side`.
CREATE FUNCTION render.outermost_column(side INTEGER, aside INTEGER, nearest INTEGER, farthest INTEGER) RETURNS INTEGER
RETURN render.half_width() + side
       + render.x_focus() * aside / greatest(CASE WHEN aside * side > 0 THEN nearest ELSE farthest END, 1);

-- A far clump is projected only if the near ones leave open some column that its circle may cover.
CREATE VIEW render.far_clumps WITH (shared) AS
SELECT k.first_seg, k.last_seg, k.segs_before
FROM render.clumps_ahead AS k,
     LATERAL (SELECT render.outermost_column(-1, aside - reach, ahead - reach, ahead + reach) AS first_x,
                     render.outermost_column(1, aside + reach, ahead - reach, ahead + reach) AS last_x) AS extent
WHERE NOT k.is_near
  AND EXISTS (SELECT
              FROM generate_series(greatest(first_x, 0), least(last_x, render.width() - 1)) AS places (x)
              LEFT JOIN render.near_horizon AS h ON h.x = places.x
              WHERE h.x IS NULL OR h.segs_before >= k.segs_before);

-- A seg's `turn` is its place in Doom's order, from the front.
CREATE VIEW render.projected_segs WITH (shared) AS
SELECT s.seg, s.start_bearing, s.first_x, s.last_x, s.is_solid,
       s.segs_before + render.segs_before(s.leaf, c.x, c.y) + s.place AS turn
FROM (SELECT * FROM render.near_segs
      UNION ALL
      SELECT k.segs_before, s.* FROM render.far_clumps AS k, render.projection(k.first_seg, k.last_seg) AS s) AS s,
     render.camera AS c;

-- In each column, the turn of the first solid seg, which hides all that come later. Doom: R_ClipSolidWallSegment.
CREATE VIEW render.horizon WITH (shared) AS
SELECT x, min(turn) AS turn
FROM (SELECT x, turn FROM render.projected_segs, generate_series(first_x, last_x) AS places (x) WHERE is_solid
      UNION ALL
      SELECT x, highest_fixed() FROM generate_series(0, render.width() - 1) AS places (x)) AS blockers
GROUP BY x;

CREATE FUNCTION render.is_hidden(seg_turn INTEGER, at_x INTEGER) RETURNS BOOLEAN
RETURN seg_turn > coalesce((SELECT turn FROM render.horizon WHERE x = at_x), -1);

-- A wall is a run of columns in which a seg is not hidden. Walls are numbered from the front, from 0.
-- Doom: R_ClipPassWallSegment.
CREATE VIEW render.wall_runs AS
SELECT (row_number() OVER (ORDER BY s.turn, x) - 1)::INTEGER AS wall, s.seg, s.start_bearing, s.is_solid,
       x AS first_x,
       (SELECT coalesce(min(later) - 1, s.last_x)
        FROM generate_series(x + 1, s.last_x) AS places (later)
        WHERE render.is_hidden(s.turn, later)) AS last_x
FROM render.projected_segs AS s, generate_series(s.first_x, s.last_x) AS places (x)
WHERE NOT render.is_hidden(s.turn, x) AND (x = s.first_x OR render.is_hidden(s.turn, x - 1));

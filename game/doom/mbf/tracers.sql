-- Seeking missiles. What MBF21 calls a thing's tracer is the `quarry` of its projectile.

-- Whether one thing lies within an angle around the way that another faces. An angle of 0 takes in everything.
-- MBF21: P_CheckFov.
CREATE FUNCTION is_in_view(looker INTEGER, seen INTEGER, degrees INTEGER) RETURNS BOOLEAN
RETURN (SELECT width = 0 OR wrap(bearing(a.x, a.y, b.x, b.y) - a.angle + width / 2) <= width / 2 * 2
        FROM position AS a, position AS b, LATERAL (SELECT rough_angle(degrees) AS width) AS field
        WHERE a.entity = looker AND b.entity = seen);

-- MBF21: A_ClearTracer. A seeker also gives up a quarry that has died.
CREATE SYSTEM lose_quarries IN mbf_acting WHEN (anyone_does('clear_tracer') OR anyone_does('seek_tracer')) AS
UPDATE projectile AS shot
SET quarry = NULL
FROM actions AS a
WHERE shot.entity = a.entity
  AND (a.action = 'clear_tracer'
       OR (a.action = 'seek_tracer' AND NOT EXISTS (SELECT FROM body WHERE entity = shot.quarry AND is_shootable)));

-- A seeker turns all the way if that is within its first argument, and otherwise half of it, up to its second. It
-- climbs toward its quarry's middle. MBF21: A_SeekTracer and P_SeekerMissile.
CREATE VIEW seekers AS
SELECT c.entity, missile_speed(t.type) AS speed, t.angle,
       bearing(t.x, t.y, goal.x, goal.y) - t.angle AS gap,
       abs(gap) > deg(180) AS goes_round,
       CASE WHEN goes_round THEN deg(360) - 1 - abs(gap) ELSE abs(gap) END AS miss,
       CASE WHEN miss > rough_angle(c.arg1) THEN least(miss >> 1, rough_angle(c.arg2)) ELSE miss END AS turn,
       wrap(t.angle + CASE WHEN (gap > 0) <> goes_round THEN turn ELSE -turn END) AS new_angle,
       climb_rate(minus(plus(goal.z, goal.height / 2), t.z), rough_distance(t.x, t.y, goal.x, goal.y), speed) AS climb
FROM calls AS c
JOIN things AS t ON t.entity = c.entity
JOIN projectile AS shot ON shot.entity = c.entity
JOIN things AS goal ON goal.entity = shot.quarry
WHERE c.action = 'seek_tracer';

CREATE PROCEDURE steer_seekers() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE momentum AS m
    SET x = along_x(s.speed, s.new_angle), y = along_y(s.speed, s.new_angle), z = s.climb
    FROM seekers AS s
    WHERE m.entity = s.entity;

    UPDATE position AS p SET angle = s.new_angle FROM seekers AS s WHERE p.entity = s.entity;
END $$;

CREATE SYSTEM steer_seekers IN mbf_acting WHEN (anyone_does('seek_tracer')) AS CALL steer_seekers();

-- One row: how many cells of the blockmap lie from one point to another, and on which ring around the first.
CREATE FUNCTION cell_gap(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER)
RETURNS TABLE (east INTEGER, north INTEGER, ring INTEGER) LANGUAGE sql AS $$
    SELECT column_at(to_x) - column_at(from_x) AS east, row_at(to_y) - row_at(from_y) AS north,
           greatest(abs(east), abs(north))
$$;

-- The order of a search that goes through cells in order of `place`.
CREATE FUNCTION search_rank(place INTEGER, link INTEGER, thing INTEGER) RETURNS BIGINT
RETURN (place::BIGINT << 32) - CASE WHEN in_doom_order() THEN link ELSE thing END;

-- The first that a thing can see, ring by ring and counterclockwise from the south-west. It passes over its shooter's
-- side, except for the shooter's own target and rivals in a deathmatch. MBF21: P_RoughTargetSearch.
CREATE FUNCTION nearby_quarry(seeker INTEGER, degrees INTEGER, rings INTEGER) RETURNS INTEGER
RETURN (SELECT arg_min(t.entity,
                       search_rank(g.ring * 4096 + CASE WHEN g.north = -g.ring THEN g.ring + g.east
                                                        WHEN g.east = g.ring THEN 3 * g.ring + g.north
                                                        WHEN g.north = g.ring THEN 5 * g.ring - g.east
                                                        ELSE 7 * g.ring - g.north END, t.link, t.entity))
        FROM position AS p
        LEFT JOIN body AS owner ON owner.entity = target_of(seeker),
        things AS t, cell_gap(p.x, p.y, t.x, t.y) AS g
        WHERE p.entity = seeker AND t.is_shootable AND t.cell >= 0 AND g.ring <= greatest(rings, 0)
          AND coalesce(t.entity <> owner.entity
                       AND (t.is_friend <> owner.is_friend OR t.entity = coalesce(target_of(owner.entity), 0)
                            OR (t.is_player AND owner.is_player AND (SELECT deathmatch > 0 FROM game))), TRUE)
          AND is_in_view(seeker, t.entity, degrees) AND can_see(seeker, t.entity));

-- MBF21: A_FindTracer.
CREATE SYSTEM find_quarries IN mbf_acting WHEN (anyone_does('find_tracer')) AS
INSERT INTO projectile (entity, shooter, quarry, fuse)
SELECT c.entity, 0, nearby_quarry(c.entity, c.arg1, c.arg2), 0
FROM calls AS c
WHERE c.action = 'find_tracer' AND NOT EXISTS (SELECT FROM projectile WHERE entity = c.entity AND quarry IS NOT NULL)
ON CONFLICT (entity) DO UPDATE SET quarry = excluded.quarry;

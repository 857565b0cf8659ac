-- The one collision test: what a thing would meet if it stood at (at_x, at_y).

CREATE FUNCTION highest_step() RETURNS INTEGER RETURN fixed(24);
CREATE FUNCTION last_rank() RETURNS BIGINT RETURN 9223372036854775807;

-- Whether a player steers this body, which is not so for a voodoo doll.
CREATE FUNCTION is_steered(thing INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM avatar AS a JOIN players AS pl ON pl.player = a.player
               WHERE a.entity = thing AND pl.entity = thing);

CREATE FUNCTION is_touching(thing INTEGER, line_id INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM things AS t, lines_touching(t.x, t.y, t.radius) AS l
               WHERE t.entity = thing AND l.line = line_id);

-- MBF lets a player out of a wall that he is stuck in, and out of a one-sided wall only by its front.
CREATE FUNCTION escapes(thing INTEGER, wall INTEGER, to_x INTEGER, to_y INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM position AS p, lines AS l
               WHERE p.entity = thing AND l.id = wall AND is_steered(thing) AND is_touching(thing, wall)
                 AND (l.has_back OR fixed_mul(minus(to_x, p.x), l.dy) > fixed_mul(minus(to_y, p.y), l.dx)));

-- The lines that the thing would touch, and whether each stops it whatever the heights. Doom: PIT_CheckLine.
CREATE FUNCTION lines_met(thing INTEGER, at_x INTEGER, at_y INTEGER)
RETURNS TABLE (line INTEGER, rank BIGINT, is_wall BOOLEAN) LANGUAGE sql AS $$
    SELECT t.line, t.rank,
           NOT l.has_back
               OR (NOT (b.is_missile OR (in_mbf() AND b.bounces))
                   AND (l.is_impassable OR CASE WHEN b.is_player THEN l.blocks_players
                                                WHEN in_mbf() AND b.is_friend THEN FALSE
                                                ELSE l.blocks_monsters OR (l.blocks_walkers AND NOT b.floats) END))
               AS is_wall
    FROM body AS b, lines_touching(at_x, at_y, b.radius) AS t
    JOIN lines AS l ON l.id = t.line
    WHERE b.entity = thing AND NOT b.is_ghost
      AND CASE WHEN in_mbf() AND b.is_player AND is_wall THEN NOT escapes(thing, t.line, at_x, at_y) ELSE TRUE END
$$;

-- The sectors other than `own` that a square reaches into.
CREATE FUNCTION sectors_reached(at_x INTEGER, at_y INTEGER, reach INTEGER, own INTEGER) RETURNS TABLE (sector INTEGER)
LANGUAGE sql AS $$
    SELECT DISTINCT CASE WHEN side = 0 THEN l.front_sector ELSE l.back_sector END AS sector
    FROM lines_touching(at_x, at_y, reach) AS t
    JOIN lines AS l ON l.id = t.line,
    generate_series(0, 1) AS faces (side)
    WHERE sector <> own
$$;

-- Boom: P_CreateSecNodeList.
CREATE FUNCTION sectors_touched(thing INTEGER) RETURNS TABLE (sector INTEGER) LANGUAGE sql AS $$
    SELECT sector FROM position WHERE entity = thing
    UNION ALL
    SELECT r.sector FROM things AS t, sectors_reached(t.x, t.y, t.radius, t.sector) AS r WHERE t.entity = thing
$$;

CREATE FUNCTION first_wall(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS BIGINT
RETURN (SELECT coalesce(min(rank), last_rank()) FROM lines_met(thing, at_x, at_y) WHERE is_wall);

-- The special lines among them. Doom notes only those that it meets before a wall. Doom: `spechit`.
CREATE FUNCTION specials_met(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS TABLE (line INTEGER) LANGUAGE sql AS $$
    SELECT m.line
    FROM lines_met(thing, at_x, at_y) AS m
    JOIN special_lines AS s ON s.line = m.line
    WHERE NOT in_doom_order() OR m.rank < first_wall(thing, at_x, at_y)
$$;

-- One row: among the lines before the first wall, those that would give the thing its ceiling and its floor, and the
-- last line to have hindered it. Any may be NULL. MBF: `ceilingline`, `floorline` and `blockline`.
CREATE FUNCTION limiting_lines(thing INTEGER, at_x INTEGER, at_y INTEGER)
RETURNS TABLE (ceiling_line INTEGER, floor_line INTEGER, block_line INTEGER) LANGUAGE sql AS $$
    SELECT arg_min(line, rank) FILTER (WHERE is_lowest), arg_min(line, rank) FILTER (WHERE is_highest),
           coalesce(min(line) FILTER (WHERE is_wall AND NOT has_back),
                    arg_max(line, rank) FILTER (WHERE is_lowest OR is_highest))
    FROM (SELECT m.line, m.rank, m.is_wall, o.has_back,
                 NOT m.is_wall AND o.lintel < s.ceiling_height
                     AND row_number() OVER (ORDER BY m.is_wall, o.lintel, m.rank) = 1 AS is_lowest,
                 NOT m.is_wall AND o.sill > s.floor_height
                     AND row_number() OVER (ORDER BY m.is_wall, o.sill DESC, m.rank) = 1 AS is_highest
          FROM sectors AS s, lines_met(thing, at_x, at_y) AS m
          JOIN openings AS o ON o.id = m.line
          WHERE s.id = sector_at(at_x, at_y) AND m.rank <= first_wall(thing, at_x, at_y)) AS met
$$;

-- Whether a missile that is stopped at a line with the sky behind it vanishes. Under Boom it must be in that sky.
CREATE FUNCTION is_in_sky(thing INTEGER, sky_height INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN in_boom() THEN (SELECT z FROM position WHERE entity = thing) > sky_height ELSE TRUE END;

-- Whether the lowest lintel before the first wall has the sky behind it, so that a missile which is stopped there
-- vanishes. Doom: `ceilingline`.
CREATE FUNCTION is_under_sky(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS BOOLEAN
RETURN coalesce((SELECT o.has_sky_behind AND is_in_sky(thing, o.back_ceiling)
                 FROM lines_met(thing, at_x, at_y) AS m
                 JOIN openings AS o ON o.id = m.line
                 WHERE m.rank < first_wall(thing, at_x, at_y)
                   AND o.lintel < (SELECT ceiling_height FROM sectors WHERE id = sector_at(at_x, at_y))
                 ORDER BY o.lintel, m.rank
                 LIMIT 1), FALSE);

-- One row: the floor and ceiling that the thing would have there. Doom stops looking at the first line that blocks, so
-- only the lines that it meets before `rank_limit` count. Doom: P_CheckPosition.
CREATE FUNCTION footing(thing INTEGER, at_x INTEGER, at_y INTEGER, rank_limit BIGINT)
RETURNS TABLE (sector INTEGER, floor_z INTEGER, ceiling_z INTEGER, lowest_floor INTEGER,
               is_walled BOOLEAN, meets_special BOOLEAN, meets_sky BOOLEAN) LANGUAGE sql AS $$
    SELECT s.id, greatest(s.floor_height, edges.sill), least(s.ceiling_height, edges.lintel),
           least(s.floor_height, edges.lower_floor), edges.walls > 0, edges.specials > 0,
           coalesce(edges.sky_lintel = edges.lintel AND edges.lintel < s.ceiling_height, FALSE)
    FROM (SELECT sector_at(at_x, at_y) AS id) AS centre
    JOIN sectors AS s ON s.id = centre.id,
    LATERAL (SELECT max(o.sill) AS sill, min(o.lintel) AS lintel, min(o.lower_floor) AS lower_floor,
                    min(o.lintel) FILTER (WHERE o.has_sky_behind AND is_in_sky(thing, o.back_ceiling)) AS sky_lintel,
                    count(*) FILTER (WHERE m.is_wall) AS walls,
                    count(x.line) AS specials
             FROM lines_met(thing, at_x, at_y) AS m
             JOIN openings AS o ON o.id = m.line
             LEFT JOIN special_lines AS x ON x.line = m.line
             WHERE m.rank < rank_limit) AS edges
$$;

-- One row: whether there is room for it there at some height, and whether it can get there from its own.
-- Doom: P_TryMove.
CREATE FUNCTION passage(thing INTEGER, at_x INTEGER, at_y INTEGER, may_drop BOOLEAN DEFAULT FALSE)
RETURNS TABLE (sector INTEGER, floor_z INTEGER, ceiling_z INTEGER, meets_special BOOLEAN, meets_sky BOOLEAN,
               has_room BOOLEAN, is_open BOOLEAN, lowest_floor INTEGER) LANGUAGE sql AS $$
    SELECT f.sector, f.floor_z, f.ceiling_z, f.meets_special, f.meets_sky,
           NOT f.is_walled AND minus(f.ceiling_z, f.floor_z) >= t.height AS has_room,
           t.is_ghost OR (has_room
                          AND minus(f.ceiling_z, t.z) >= t.height
                          AND minus(f.floor_z, t.z) <= CASE WHEN in_mbf() AND f.floor_z > t.z THEN highest_climb(thing)
                                                            ELSE highest_step() END
                          AND (t.drops_off OR t.floats OR may_drop
                               OR minus(f.floor_z, f.lowest_floor) <= highest_step())),
           f.lowest_floor
    FROM things AS t, footing(thing, at_x, at_y, last_rank()) AS f
    WHERE t.entity = thing
$$;

-- One row: the first thing in its way, or NULLs. Only a missile or a grenade can pass over or under another thing.
-- Under Boom, ghosts are in nobody's way, and nobody is in the way of a thing that is not solid. Doom: PIT_CheckThing.
CREATE FUNCTION obstacle_at(thing INTEGER, at_x INTEGER, at_y INTEGER, as_if_solid BOOLEAN DEFAULT FALSE)
RETURNS TABLE (entity INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT arg_min(other.entity, near.rank), min(near.rank)
    FROM things AS mover
    LEFT JOIN projectile AS shot ON shot.entity = mover.entity,
    things_touching(thing, at_x, at_y, mover.radius) AS near
    JOIN things AS other ON other.entity = near.entity
    WHERE mover.entity = thing AND NOT mover.is_ghost
      AND CASE WHEN mover.is_charging THEN other.is_solid OR other.is_shootable OR other.is_pickup
               WHEN mover.is_missile OR (in_mbf() AND mover.bounces AND NOT mover.is_solid)
                   THEN (other.is_solid OR (other.is_shootable AND mover.is_missile))
                        AND other.entity <> coalesce(shot.shooter, 0)
                        AND mover.z <= plus(other.z, other.height) AND plus(mover.z, mover.height) >= other.z
               ELSE other.is_solid
                    AND (NOT in_boom() OR other.is_pickup OR ((mover.is_solid OR as_if_solid) AND NOT other.is_ghost)) END
      AND CASE WHEN in_mbf() AND (mover.rips OR other.is_touchy)
               THEN NOT (rips_through(thing, other.entity) OR sets_off(thing, other.entity)) ELSE TRUE END
$$;

-- Whether no solid thing overlaps a square.
CREATE FUNCTION is_vacant(at_x INTEGER, at_y INTEGER, reach INTEGER) RETURNS BOOLEAN
RETURN NOT EXISTS (SELECT FROM things_touching(0, at_x, at_y, reach) AS near
                   JOIN body AS b ON b.entity = near.entity
                   WHERE b.is_solid);

-- Whether it would overlap neither a thing nor a wall, for the dead who are about to rise.
CREATE FUNCTION is_unobstructed(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS BOOLEAN
RETURN (SELECT entity IS NULL FROM obstacle_at(thing, at_x, at_y, TRUE))
   AND NOT EXISTS (SELECT FROM lines_met(thing, at_x, at_y) WHERE is_wall);

-- What a living player's body would pick up on its way to the obstacle of rank `rank_limit`. Doom: PIT_CheckThing, and
-- the reach in P_TouchSpecialThing.
CREATE FUNCTION pickups_met(thing INTEGER, at_x INTEGER, at_y INTEGER, rank_limit BIGINT)
RETURNS TABLE (item INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT item.entity, near.rank
    FROM things AS toucher
    JOIN health AS h ON h.entity = toucher.entity,
    things_touching(thing, at_x, at_y, toucher.radius) AS near
    JOIN things AS item ON item.entity = near.entity
    WHERE toucher.entity = thing AND toucher.is_player AND NOT toucher.is_ghost AND h.points > 0
      AND item.is_pickup
      AND near.rank <= coalesce(rank_limit, last_rank())
      AND minus(item.z, toucher.z) BETWEEN fixed(-8) AND toucher.height
$$;

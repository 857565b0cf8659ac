-- Aiming up and down, which Doom does for players and monsters alike. A slope is a rise for each unit of distance.

CREATE FUNCTION melee_range() RETURNS INTEGER RETURN fixed(64);
CREATE FUNCTION auto_aim_range() RETURNS INTEGER RETURN fixed(1024);
CREATE FUNCTION bullet_range() RETURNS INTEGER RETURN fixed(2048);

-- Of a player's blow that reaches so far in Doom.
CREATE FUNCTION arm_reach(usual INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_mbf()
            THEN (SELECT greatest(plus(minus(usual, melee_range()), d.melee_range), 0)
                  FROM thing_defs AS d WHERE id = player_type())
            ELSE usual END;

-- For each point of spread(), so that a monster's shot strays by less than a sixteenth of a turn.
CREATE FUNCTION stray_angle() RETURNS INTEGER RETURN deg(90) / 4 / 256;

-- How far a monster turns amiss when it faces a shadow.
CREATE FUNCTION blur(thing INTEGER) RETURNS INTEGER RETURN spread(thing, 'blurred_aim', 0) * (2 * stray_angle());

-- The slope to the top of Doom's screen, which is 100 rows up at a distance of 160.
CREATE FUNCTION steepest_aim() RETURNS INTEGER RETURN fixed(100) / 160;

-- One row: the ray of a shot.
CREATE FUNCTION line_of_fire(shooter INTEGER, direction BIGINT, reach INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, z INTEGER, dx INTEGER, dy INTEGER) LANGUAGE sql AS $$
    SELECT x, y, plus(z, (height >> 1) + fixed(8)),
           along_x(reach & ~0xFFFF, direction), along_y(reach & ~0xFFFF, direction)
    FROM things
    WHERE entity = shooter
$$;

CREATE FUNCTION slope_to(z INTEGER, muzzle_z INTEGER, reach INTEGER, fraction INTEGER) RETURNS INTEGER
RETURN fixed_div(minus(z, muzzle_z), fixed_mul(reach, fraction));

-- The lines in a line of fire, each with the slopes that get through it. A fault kept in Doom's order: a shot can pass
-- under a shut door.
CREATE FUNCTION lines_in_fire(shooter INTEGER, direction BIGINT, reach INTEGER)
RETURNS TABLE (line INTEGER, fraction INTEGER, rank BIGINT, is_shut BOOLEAN, bottom INTEGER, top INTEGER)
LANGUAGE sql AS $$
    SELECT c.line, c.fraction, c.rank, o.sill >= o.lintel AS is_shut,
           CASE WHEN NOT o.is_two_sided OR (is_shut AND NOT in_doom_order()) THEN highest_fixed()
                WHEN o.has_step THEN slope_to(o.sill, r.z, reach, c.fraction)
                ELSE lowest_fixed() END,
           CASE WHEN o.has_overhang THEN slope_to(o.lintel, r.z, reach, c.fraction) ELSE highest_fixed() END
    FROM line_of_fire(shooter, direction, reach) AS r, line_crossings(r.x, r.y, r.dx, r.dy) AS c
    JOIN openings AS o ON o.id = c.line
$$;

-- The things in it, each with the slopes that hit it.
CREATE FUNCTION things_in_fire(shooter INTEGER, direction BIGINT, reach INTEGER)
RETURNS TABLE (entity INTEGER, fraction INTEGER, rank BIGINT, bottom INTEGER, top INTEGER) LANGUAGE sql AS $$
    SELECT t.entity, c.fraction, c.rank,
           slope_to(t.z, r.z, reach, c.fraction), slope_to(plus(t.z, t.height), r.z, reach, c.fraction)
    FROM line_of_fire(shooter, direction, reach) AS r, things_on_ray(r.x, r.y, r.dx, r.dy) AS c
    JOIN things AS t ON t.entity = c.entity
    WHERE t.entity <> shooter
$$;

-- The nearest thing that shows between the sills and lintels, and the slope to the middle of what shows. No row if
-- there is none. Doom: P_AimLineAttack and PTR_AimTraverse.
CREATE FUNCTION aim(shooter INTEGER, direction BIGINT, reach INTEGER, spares_friends BOOLEAN DEFAULT FALSE)
RETURNS TABLE (target INTEGER, slope INTEGER) LANGUAGE sql AS $$
    WITH meetings AS (
        SELECT 0 AS entity, rank, CASE WHEN is_shut THEN highest_fixed() ELSE bottom END AS bottom, top
        FROM lines_in_fire(shooter, direction, reach)
        UNION ALL
        SELECT entity, rank, bottom, top FROM things_in_fire(shooter, direction, reach) AS t
        WHERE NOT (spares_friends AND are_friends(shooter, t.entity)
                   AND NOT EXISTS (SELECT FROM avatar WHERE entity = t.entity))
    ), gaps AS (
        SELECT entity, rank, bottom, top,
               greatest(max(bottom) FILTER (WHERE entity = 0) OVER (ORDER BY rank, entity), -steepest_aim()) AS low,
               least(min(top) FILTER (WHERE entity = 0) OVER (ORDER BY rank, entity), steepest_aim()) AS high
        FROM meetings
    )
    SELECT arg_min(entity, rank), arg_min(plus(greatest(bottom, low), least(top, high)) / 2, rank)
    FROM gaps
    WHERE entity <> 0 AND low < high AND top >= low AND bottom <= high
    HAVING count(*) > 0
$$;

-- A player aims past friends, and at one only if there is nothing else.
CREATE VIEW aiming_passes AS
SELECT pass, in_mbf() AND pass = 0 AS spares_friends
FROM generate_series(1 - any_friends()::INTEGER, 1) AS passes (pass);

CREATE FUNCTION aim_at_foes(shooter INTEGER, direction BIGINT, reach INTEGER)
RETURNS TABLE (target INTEGER, slope INTEGER) LANGUAGE sql AS $$
    SELECT arg_min(a.target, p.pass), arg_min(a.slope, p.pass)
    FROM aiming_passes AS p, aim(shooter, direction, reach, p.spares_friends) AS a
    HAVING count(*) > 0
$$;

CREATE FUNCTION aim_turn() RETURNS INTEGER RETURN deg(90) / 16;

-- One row: a player's aim, which tries straight ahead, a little to the left, and a little to the right. A fault
-- kept: for bullets, MBF's second pass starts where the first ended, so it lies further right. Doom: P_BulletSlope.
CREATE FUNCTION auto_aim(shooter INTEGER, is_for_missile BOOLEAN DEFAULT FALSE)
RETURNS TABLE (angle BIGINT, slope INTEGER, target INTEGER) LANGUAGE sql AS $$
    SELECT coalesce(best.angle, p.angle), coalesce(best.slope, 0), best.target
    FROM position AS p,
    LATERAL (SELECT arg_min(wrap(p.angle + tries.turn), 3 * pass + nth) AS angle,
                    arg_min(a.slope, 3 * pass + nth) AS slope, arg_min(a.target, 3 * pass + nth) AS target
             FROM (SELECT pass, spares_friends, nth,
                          turn - (any_friends() AND pass = 1 AND NOT is_for_missile)::INTEGER * aim_turn() AS turn
                   FROM aiming_passes, (VALUES (1, 0), (2, aim_turn()), (3, -aim_turn())) AS ways (nth, turn)
                   UNION ALL
                   SELECT 2, FALSE, 1, -2 * aim_turn() WHERE in_mbf() AND NOT is_for_missile) AS tries,
                  aim(shooter, wrap(p.angle + tries.turn), auto_aim_range(), spares_friends) AS a) AS best
    WHERE p.entity = shooter
$$;

-- What Boom and MBF add to a monster's step: luck at doors, care on ledges, lifts and under crushers, and ice.

SET origin = 'derived';

-- The lines that can work the sectors with their tag as a lift.
CREATE TABLE lift_lines (tag INTEGER NOT NULL, line INTEGER NOT NULL);
CREATE INDEX ON lift_lines (tag);

SET origin = 'state';

-- The walkers that stand on a lift with their target's tag, or are about to step under a moving ceiling.
CREATE TABLE wary_walkers (entity INTEGER NOT NULL, is_on_lift BOOLEAN NOT NULL, hazard INTEGER NOT NULL);

-- Where each walker on ice stood, and the push that it gets in place of its step.
CREATE TABLE skaters (
    entity INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    push_x INTEGER NOT NULL,
    push_y INTEGER NOT NULL
);

SET origin = 'built_in';

CREATE FUNCTION nth_luck(walker INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT place + 1 FROM balks WHERE entity = walker), 0);

-- So that it does not stick to a door's frame, a monster that has used a line sometimes tries another heading all the
-- same: in Boom one time in four. In MBF it is one in ten if that line is what barred its way, and otherwise nine.
-- Boom: P_Move.
CREATE VIEW balking_steps AS
SELECT s.entity, s.x, s.y
FROM steps AS s
WHERE s.stride = 'to_door'
  AND CASE WHEN NOT in_mbf() THEN roll(s.entity, 'door_luck', nth_luck(s.entity)) & 3 = 0
           ELSE (roll(s.entity, 'door_luck', nth_luck(s.entity)) >= 230)
                = EXISTS (SELECT FROM limiting_lines(s.entity, s.x, s.y) AS l, doors_met(s.entity, s.x, s.y) AS d
                          WHERE d.line = l.block_line) END;

CREATE PROCEDURE try_luck_at_doors() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws
    SELECT entity, 'door_luck', nth_luck(entity) FROM steps WHERE stride = 'to_door' AND in_doom_order();

    INSERT INTO line_triggers (line, entity, kind)
    SELECT DISTINCT d.line, s.entity, 'use'::trigger_kind
    FROM balking_steps AS s, doors_met(s.entity, s.x, s.y) AS d
    ORDER BY 2, 1;

    UPDATE steps SET stride = 'balked' WHERE entity IN (SELECT entity FROM balking_steps);

    INSERT INTO balks
    SELECT s.entity,
           CASE WHEN s.keeps_course THEN 0
                ELSE (SELECT min(o.place) FROM heading_order(c.entity, c.old_heading, c.dx, c.dy) AS o
                      WHERE o.heading = s.heading AND o.place >= nth_luck(s.entity)) END
    FROM steps AS s
    JOIN courses AS c ON c.entity = s.entity
    WHERE s.stride = 'balked'
    ON CONFLICT (entity) DO UPDATE SET place = excluded.place;
END $$;

CREATE SYSTEM try_luck_at_doors IN stepping
WHEN (NOT keeps_fault((SELECT comp_doorstuck FROM ruleset)) AND EXISTS (SELECT FROM steps WHERE stride = 'to_door')) AS
CALL try_luck_at_doors();

CREATE PROCEDURE retry_balked() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO walkers (entity, old_heading, steps_left, keeps_course, free, draws_made)
    SELECT entity, CASE WHEN keeps_course THEN no_heading() ELSE old_heading END, steps_left, FALSE, free, draws_made
    FROM steps
    WHERE stride = 'balked';
    DELETE FROM steps WHERE stride = 'balked';
    DELETE FROM balks WHERE entity NOT IN (SELECT entity FROM walkers);
END $$;

CREATE SYSTEM retry_balked IN stepping WHEN (in_boom() AND EXISTS (SELECT FROM balks)) AS CALL retry_balked();

CREATE PROCEDURE list_lift_lines() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE lift_lines;
    INSERT INTO lift_lines
    SELECT tag, id
    FROM wad.linedefs
    WHERE tag <> 0 AND special IN (10, 14, 15, 20, 21, 22, 47, 53, 62, 66, 67, 68, 87, 88, 95, 120, 121, 122, 123, 143,
                                   144, 148, 149, 162, 163, 181, 182, 211, 227, 228, 231, 232, 235, 236);
END $$;

CREATE SYSTEM list_lift_lines IN level_loading WHEN (in_mbf()) AS CALL list_lift_lines();

-- MBF: P_IsOnLift.
CREATE FUNCTION is_lift(here INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM motions
               WHERE sector = here AND lane = lane_of('lift') AND family = 'lift' AND NOT is_stopped)
    OR EXISTS (SELECT FROM sectors AS s JOIN lift_lines AS l ON l.tag = s.tag JOIN special_lines AS x ON x.line = l.line
               WHERE s.id = here);

CREATE VIEW moving_ceilings AS SELECT sector, direction FROM motions WHERE family = 'ceiling' AND NOT is_stopped;

-- -1 if a ceiling over part of a square is coming down, else 1 if one is rising, else 0. MBF: P_IsUnderDamage.
CREATE FUNCTION hazard_at(at_x INTEGER, at_y INTEGER, size INTEGER, here INTEGER) RETURNS INTEGER
RETURN (SELECT coalesce(min(c.direction), 0)
        FROM (SELECT here AS sector UNION ALL SELECT sector FROM sectors_reached(at_x, at_y, size, here)) AS touched
        JOIN moving_ceilings AS c ON c.sector = touched.sector);

-- One row: the way off the ledges that a thing hangs over, at right angles to each. MBF: P_AvoidDropoff.
CREATE FUNCTION way_off_ledges(thing INTEGER) RETURNS TABLE (dx INTEGER, dy INTEGER) LANGUAGE sql AS $$
    SELECT wrap_signed(coalesce(sum(-32 * sine(direction)), 0)), wrap_signed(coalesce(sum(32 * cosine(direction)), 0))
    FROM (SELECT DISTINCT o.id, CASE WHEN front.floor_height < t.z THEN bearing(o.dx, o.dy)
                                     ELSE bearing(-o.dx::BIGINT, -o.dy::BIGINT) END AS direction
          FROM things AS t, lines_touching(t.x, t.y, t.radius) AS near
          JOIN openings AS o ON o.id = near.line
          JOIN sectors AS front ON front.id = o.front_sector
          WHERE t.entity = thing AND o.sill = t.z AND minus(t.z, o.lower_floor) > highest_step()) AS ledges
$$;

-- A walker heads off a ledge before anything else, and a friend keeps its distance from the one that it follows.
-- MBF: P_NewChaseDir.
CREATE PROCEDURE plan_detours() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO detours (entity, dx, dy, is_brief)
    SELECT t.entity, way.dx, way.dy, TRUE
    FROM walkers AS w
    JOIN things AS t ON t.entity = w.entity,
    way_off_ledges(t.entity) AS way
    WHERE t.floor_z::BIGINT - t.dropoff_z > highest_step() AND t.z <= t.floor_z AND NOT (t.drops_off OR t.floats)
      AND (way.dx | way.dy) <> 0 AND (SELECT NOT comp_dropoff FROM ruleset)
    ON CONFLICT DO NOTHING;

    IF any_friends() THEN
        INSERT INTO detours (entity, dx, dy, is_brief)
        SELECT t.entity, minus(t.x, goal.x), minus(t.y, goal.y), FALSE
        FROM walkers AS w
        JOIN things AS t ON t.entity = w.entity
        JOIN mind AS k ON k.entity = w.entity
        JOIN things AS goal ON goal.entity = k.target
        WHERE t.is_friend AND goal.is_friend
          AND rough_distance(t.x, t.y, goal.x, goal.y) >> 16 < (SELECT friend_distance FROM ruleset)
          AND NOT is_lift(goal.sector) AND hazard_at(t.x, t.y, t.radius, t.sector) = 0
        ON CONFLICT DO NOTHING;
    END IF;
END $$;

CREATE SYSTEM plan_detours IN walking WHEN (in_mbf()) AS CALL plan_detours();

CREATE PROCEDURE end_detours() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mind AS k
    SET steps_left = 1
    FROM steps AS s
    JOIN detours AS d ON d.entity = s.entity
    WHERE k.entity = s.entity AND d.is_brief AND NOT s.keeps_course;
    TRUNCATE detours;
END $$;

CREATE SYSTEM end_detours IN walking WHEN (in_mbf() AND EXISTS (SELECT FROM detours)) AS CALL end_detours();

CREATE SYSTEM note_dangers IN walking WHEN (in_mbf()) AS
INSERT INTO wary_walkers
SELECT s.entity,
       CASE WHEN (SELECT NOT comp_staylift FROM ruleset) AND is_lift(t.sector)
            THEN EXISTS (SELECT FROM mind AS k
                         JOIN health AS h ON h.entity = k.target
                         JOIN position AS goal ON goal.entity = k.target
                         JOIN sectors AS there ON there.id = goal.sector
                         WHERE k.entity = s.entity AND h.points > 0
                           AND there.tag = (SELECT tag FROM sectors WHERE id = t.sector))
            ELSE FALSE END AS is_on_lift,
       CASE WHEN NOT ((SELECT monster_avoid_hazards FROM ruleset) AND EXISTS (SELECT FROM moving_ceilings)) THEN 0
            WHEN s.stride <> 'forward' OR hazard_at(s.x, s.y, t.radius, s.sector) = 0 THEN 0
            WHEN hazard_at(t.x, t.y, t.radius, t.sector) <> 0 THEN 0
            ELSE hazard_at(s.x, s.y, t.radius, s.sector) END AS hazard
FROM steps AS s
JOIN things AS t ON t.entity = s.entity
WHERE s.stride <> 'none' AND (is_on_lift OR hazard <> 0);

CREATE VIEW second_thoughts AS
SELECT w.*, w.is_on_lift AND roll(w.entity, 'lift_caution') < 230 AND NOT is_lift(p.sector) AS misses_lift
FROM wary_walkers AS w
JOIN position AS p ON p.entity = w.entity;

-- One that has stepped off such a lift or under such a ceiling mostly gives up its heading. MBF: P_SmartMove.
CREATE PROCEDURE think_twice() LANGUAGE plpgsql AS $$
BEGIN
    IF in_doom_order() THEN
        INSERT INTO draws SELECT entity, 'lift_caution' FROM wary_walkers WHERE is_on_lift;
        INSERT INTO draws SELECT entity, 'crusher_caution' FROM second_thoughts WHERE hazard > 0 AND NOT misses_lift;
    END IF;
    UPDATE steps AS s
    SET heading = no_heading()
    FROM second_thoughts AS w
    WHERE s.entity = w.entity
      AND (w.misses_lift OR w.hazard < 0 OR (w.hazard > 0 AND roll(w.entity, 'crusher_caution') < 200));
    TRUNCATE wary_walkers;
END $$;

CREATE SYSTEM think_twice IN walking WHEN (in_mbf() AND EXISTS (SELECT FROM wary_walkers)) AS CALL think_twice();

-- On ice a walker stays where it is, and its step becomes momentum: a quarter of it with the usual thrust.
-- MBF: P_Move.
CREATE SYSTEM find_skaters IN walking WHEN (walkers_feel_friction()) AS
INSERT INTO skaters
SELECT o.entity, p.x, p.y, fixed_mul(minus(o.x, p.x), g.thrust * (fixed(1) / usual_thrust() / 4)),
       fixed_mul(minus(o.y, p.y), g.thrust * (fixed(1) / usual_thrust() / 4))
FROM outcomes AS o
JOIN position AS p ON p.entity = o.entity,
grip_of(o.entity) AS g
WHERE g.friction > friction();

CREATE PROCEDURE skate() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM skaters WHERE entity IN (SELECT entity FROM outcomes WHERE NOT is_allowed);
    UPDATE position AS p SET x = s.x, y = s.y, known_x = s.x, known_y = s.y FROM skaters AS s WHERE p.entity = s.entity;
    UPDATE momentum AS m SET x = plus(m.x, s.push_x), y = plus(m.y, s.push_y)
    FROM skaters AS s WHERE m.entity = s.entity;
    TRUNCATE skaters;
END $$;

CREATE SYSTEM skate IN walking WHEN (in_mbf() AND EXISTS (SELECT FROM skaters)) AS CALL skate();

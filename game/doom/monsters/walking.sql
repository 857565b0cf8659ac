-- A monster walks in one of eight headings. When its way is barred, or after some steps, it chooses another.
-- A set of headings is a byte, with bit 0 for east and the others counterclockwise from there.

-- How far a step goes along an axis. A diagonal of the same length would be 65536 / sqrt(2) = 46341, but Doom has
-- 47000. Doom: `xspeed` and `yspeed`.
CREATE FUNCTION straight_step(speed BIGINT) RETURNS INTEGER RETURN wrap_signed(speed * 65536);
CREATE FUNCTION diagonal_step(speed BIGINT) RETURNS INTEGER RETURN wrap_signed(speed * 47000);

-- Only MBF21 lets a walker have a speed for when monsters are fast.
CREATE FUNCTION walking_speed(usual INTEGER, fast INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_mbf() AND monsters_are_fast() THEN coalesce(fast, usual) ELSE usual END;

-- A step for each unit of a monster's speed.
CREATE TABLE headings (heading INTEGER PRIMARY KEY, dx INTEGER NOT NULL, dy INTEGER NOT NULL);
INSERT INTO headings
SELECT heading, east * length, north * length
FROM (VALUES (0, 1, 0), (1, 1, 1), (2, 0, 1), (3, -1, 1), (4, -1, 0), (5, -1, -1), (6, 0, -1), (7, 1, -1), (8, 0, 0))
         AS compass (heading, east, north),
     LATERAL (SELECT CASE WHEN heading % 2 = 0 THEN straight_step(1) ELSE diagonal_step(1) END AS length) AS steps;

CREATE FUNCTION includes(set_of INTEGER, heading INTEGER) RETURNS BOOLEAN RETURN ((set_of >> heading) & 1) = 1;

CREATE TABLE heading_sets (members INTEGER PRIMARY KEY, lowest INTEGER NOT NULL, highest INTEGER NOT NULL);
INSERT INTO heading_sets
SELECT members, min(heading), max(heading)
FROM generate_series(1, 255) AS sets (members), generate_series(0, 7) AS compass (heading)
WHERE includes(members, heading)
GROUP BY members
ORDER BY members;

-- The headings whose step ends less than `reach` east or west of a point that lies `gap` to the east. The five masks
-- are the headings that go equally far east: E; NE and SE; N and S; NW and SW; W.
CREATE FUNCTION headings_abreast(gap INTEGER, reach INTEGER, speed INTEGER) RETURNS INTEGER
RETURN CASE WHEN are_within(gap, straight_step(speed), reach) THEN 0x01 ELSE 0 END
     | CASE WHEN are_within(gap, diagonal_step(speed), reach) THEN 0x82 ELSE 0 END
     | CASE WHEN are_within(gap, 0, reach) THEN 0x44 ELSE 0 END
     | CASE WHEN are_within(gap, minus(0, diagonal_step(speed)), reach) THEN 0x28 ELSE 0 END
     | CASE WHEN are_within(gap, minus(0, straight_step(speed)), reach) THEN 0x10 ELSE 0 END;

-- Turns a set of headings by a quarter, so that headings_abreast() serves for north and south too.
CREATE FUNCTION turned_left(set_of INTEGER) RETURNS INTEGER RETURN ((set_of << 2) | (set_of >> 6)) & 255;

CREATE FUNCTION walkers_feel_friction() RETURNS BOOLEAN
RETURN in_mbf() AND has_variable_friction() AND (SELECT monster_friction FROM ruleset);

-- Under MBF21, mud slows a walker by half as much as it weakens a player's thrust.
CREATE FUNCTION pace_of(walker INTEGER, pace INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT walkers_feel_friction() THEN pace
            ELSE (SELECT CASE WHEN friction >= friction() THEN pace
                              ELSE coalesce(nullif(wrap_signed((usual_thrust() - (usual_thrust() - thrust) / 2)
                                                               * pace::BIGINT) / usual_thrust(), 0), 1) END
                  FROM grip_of(walker)) END;

-- The headings in which no solid thing stands in the way, from one look at the neighbours. Doom's order
-- leaves wide neighbours, and all those of a charging soul, to blocker_at().
CREATE FUNCTION free_headings(walker INTEGER) RETURNS INTEGER
RETURN (SELECT 255 & ~coalesce(bit_or(headings_abreast(minus(other.x, t.x), plus(t.radius, other.radius), pace)
                                      & turned_left(headings_abreast(minus(other.y, t.y),
                                                                     plus(t.radius, other.radius), pace))), 0)
        FROM things AS t
        JOIN thing_defs AS d ON d.id = t.type,
        LATERAL (SELECT walking_speed(d.speed, d.fast_speed) AS fastest, pace_of(walker, fastest) AS pace) AS paces,
        things_touching(walker, t.x, t.y, plus(t.radius, straight_step(greatest(fastest, 1)))) AS near
        JOIN things AS other ON other.entity = near.entity
        WHERE t.entity = walker AND NOT t.is_ghost AND other.is_solid
          AND (NOT in_boom() OR (t.is_solid AND NOT other.is_ghost))
          AND CASE WHEN in_mbf() AND other.is_touchy THEN NOT sets_off(walker, other.entity) ELSE TRUE END
          AND NOT (in_doom_order() AND (t.is_charging OR other.radius > usual_radius())));

CREATE FUNCTION blocker_at(walker INTEGER, is_charging BOOLEAN, at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_doom_order() AND (is_charging OR widest_radius() > usual_radius())
            THEN (SELECT entity FROM obstacle_at(walker, at_x, at_y)) END;

-- One row: the headings in `free` but the way back, and those that lead toward a target at (dx, dy).
CREATE FUNCTION heading_options(free INTEGER, old INTEGER, dx INTEGER, dy INTEGER)
RETURNS TABLE (onward INTEGER, east_west INTEGER, north_south INTEGER, diagonal INTEGER) LANGUAGE sql AS $$
    SELECT free & ~(1 << (old # 4)),
           CASE WHEN dx > fixed(10) THEN 0 WHEN dx < fixed(-10) THEN 4 ELSE no_heading() END AS east_west,
           CASE WHEN dy > fixed(10) THEN 2 WHEN dy < fixed(-10) THEN 6 ELSE no_heading() END AS north_south,
           CASE WHEN east_west = no_heading() OR north_south = no_heading() THEN no_heading()
                WHEN dy > 0 THEN 1 + (east_west >> 1)
                ELSE 7 - (east_west >> 1) END
$$;

-- How many of its two draws Doom has made by the time that it comes to a heading in `free`.
CREATE FUNCTION heading_draws(free INTEGER, old INTEGER, dx INTEGER, dy INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN includes(onward, diagonal) THEN 0
                    WHEN includes(onward, north_south) OR includes(onward, east_west) OR includes(onward, old) THEN 1
                    ELSE 2 END
        FROM heading_options(free, old, dx, dy));

CREATE FUNCTION prefers_north_south(walker INTEGER, dx INTEGER, dy INTEGER) RETURNS BOOLEAN
RETURN roll(walker, 'axis_order') > 200 OR abs(dy::BIGINT) > abs(dx::BIGINT);

-- Doom's order of choice among the headings in `free`, for a target at (dx, dy): straight at it, along either axis
-- toward it, as before, any other way, and last of all back. Doom: P_NewChaseDir.
CREATE FUNCTION new_heading(walker INTEGER, free INTEGER, old INTEGER, dx INTEGER, dy INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN includes(onward, diagonal) THEN diagonal
                    WHEN includes(onward, north_south) AND (prefers_north_south OR NOT includes(onward, east_west))
                        THEN north_south
                    WHEN includes(onward, east_west) THEN east_west
                    WHEN includes(onward, old) THEN old
                    WHEN onward <> 0 AND (roll(walker, 'search_order') & 1) = 1 THEN s.lowest
                    WHEN onward <> 0 THEN s.highest
                    WHEN free <> 0 THEN old # 4
                    ELSE no_heading() END
        FROM (SELECT *, prefers_north_south(walker, dx, dy) AS prefers_north_south
              FROM heading_options(free, old, dx, dy)) AS options
        LEFT JOIN heading_sets AS s ON s.members = onward);

-- The same order as a list, in which a heading comes up to three times, with the draws that are made before each.
CREATE FUNCTION heading_order(walker INTEGER, old INTEGER, dx INTEGER, dy INTEGER)
RETURNS TABLE (place INTEGER, heading INTEGER, draws INTEGER) LANGUAGE sql AS $$
    SELECT place,
           CASE WHEN place = 1 THEN diagonal
                WHEN place <= 3 AND (place = 2) = prefers_north_south(walker, dx, dy) THEN north_south
                WHEN place <= 3 THEN east_west
                WHEN place = 4 THEN old
                WHEN place = 13 THEN old # 4
                WHEN (roll(walker, 'search_order') & 1) = 1 THEN place - 5
                ELSE 12 - place END AS way,
           (place > 1)::INTEGER + (place > 4)::INTEGER
    FROM heading_options(255, old, dx, dy), generate_series(1, 13) AS places (place)
    WHERE includes(CASE WHEN place = 13 THEN 255 ELSE onward END, way)
$$;

CREATE TYPE stride AS ENUM (
    'forward',
    'vertical', -- a floater rises or sinks toward an opening
    'to_door',
    'barred',   -- it tries another heading
    'balked',   -- from Boom on it may do so at a door too, and come back to this one
    'none',     -- there is none left
    'collision' -- in Doom's order, a soul that walks as it charges has run into something
);

SET origin = 'state';

-- The monsters that have yet to find their step. `free` is the set of headings that have not failed.
CREATE TABLE walkers (
    entity INTEGER NOT NULL,
    old_heading INTEGER NOT NULL,
    steps_left INTEGER NOT NULL,
    keeps_course BOOLEAN NOT NULL,
    free INTEGER NOT NULL DEFAULT 0,
    draws_made INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE steps (
    entity INTEGER NOT NULL,
    old_heading INTEGER NOT NULL,
    steps_left INTEGER NOT NULL,
    keeps_course BOOLEAN NOT NULL,
    free INTEGER NOT NULL,
    heading INTEGER NOT NULL,
    stride stride NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    sector INTEGER NOT NULL,
    floor_z INTEGER NOT NULL,
    ceiling_z INTEGER NOT NULL,
    meets_special BOOLEAN NOT NULL,
    draws_made INTEGER NOT NULL DEFAULT 0,
    has_room BOOLEAN NOT NULL DEFAULT FALSE,
    dropoff_z INTEGER
);

-- Under MBF21, the walkers that would head by (dx, dy) and not for their target: see mbf/steps.sql.
CREATE TABLE detours (entity INTEGER PRIMARY KEY, dx INTEGER NOT NULL, dy INTEGER NOT NULL, is_brief BOOLEAN NOT NULL);

-- The walkers that have balked in this step, and at which place of heading_order(). Their old course is 0.
CREATE TABLE balks (entity INTEGER PRIMARY KEY, place INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION doors_met(walker INTEGER, at_x INTEGER, at_y INTEGER) RETURNS TABLE (line INTEGER) LANGUAGE sql AS $$
    SELECT line FROM specials_met(walker, at_x, at_y) AS m WHERE monster_can_use(m.line)
$$;

CREATE SYSTEM survey_neighbours IN walking AS UPDATE walkers SET free = free_headings(entity);

CREATE FUNCTION has_balked(walker INTEGER) RETURNS BOOLEAN
RETURN in_boom() AND EXISTS (SELECT FROM balks WHERE entity = walker);

-- One row: what a walker tries next if it has balked.
CREATE FUNCTION next_try(walker INTEGER, free INTEGER, old INTEGER, dx INTEGER, dy INTEGER)
RETURNS TABLE (heading INTEGER, draws INTEGER) LANGUAGE sql AS $$
    SELECT coalesce(arg_min(o.heading, o.place), no_heading()), coalesce(min(o.draws), 2)
    FROM balks AS b, heading_order(walker, old, dx, dy) AS o
    WHERE b.entity = walker AND o.place > b.place AND includes(free, o.heading)
$$;

CREATE VIEW courses AS
SELECT w.*, t.x, t.y, t.floats, t.is_charging, pace_of(w.entity, walking_speed(d.speed, d.fast_speed)) AS speed,
       coalesce(CASE WHEN in_mbf() THEN (SELECT dx FROM detours WHERE entity = w.entity) END, minus(goal.x, t.x)) AS dx,
       coalesce(CASE WHEN in_mbf() THEN (SELECT dy FROM detours WHERE entity = w.entity) END, minus(goal.y, t.y)) AS dy,
       w.keeps_course AND includes(w.free, w.old_heading) AS stays_on_course,
       CASE WHEN stays_on_course OR NOT in_doom_order() THEN 0
            WHEN has_balked(w.entity) THEN (SELECT draws FROM next_try(w.entity, w.free, w.old_heading, dx, dy))
            ELSE heading_draws(w.free, w.old_heading, dx, dy) END AS draws_needed
FROM walkers AS w
JOIN things AS t ON t.entity = w.entity
JOIN thing_defs AS d ON d.id = t.type
JOIN mind AS k ON k.entity = w.entity
JOIN position AS goal ON goal.entity = k.target;

CREATE SYSTEM draw_for_headings IN stepping WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT entity, CASE WHEN place = 1 THEN 'axis_order'::draw ELSE 'search_order' END
FROM courses, generate_series(draws_made + 1, draws_needed) AS places (place);

-- Doom: P_Move.
CREATE SYSTEM try_headings IN stepping AS
INSERT INTO steps (entity, old_heading, steps_left, keeps_course, free, heading, stride, x, y, sector, floor_z,
                   ceiling_z, meets_special, draws_made, has_room, dropoff_z)
WITH choices AS (
    SELECT *, CASE WHEN stays_on_course THEN old_heading
                   WHEN has_balked(entity) THEN (SELECT n.heading FROM next_try(entity, free, old_heading, dx, dy) AS n)
                   ELSE new_heading(entity, free, old_heading, dx, dy) END AS heading
    FROM courses
), aims AS (
    SELECT c.*, plus(c.x, c.speed::BIGINT * h.dx) AS to_x, plus(c.y, c.speed::BIGINT * h.dy) AS to_y,
           blocker_at(c.entity, c.is_charging, to_x, to_y) IS NOT NULL AS is_blocked
    FROM choices AS c
    JOIN headings AS h ON h.heading = c.heading
)
SELECT a.entity, a.old_heading, a.steps_left, a.stays_on_course, a.free, a.heading,
       CASE WHEN a.heading = no_heading() THEN 'none'::stride
            WHEN a.is_blocked AND a.is_charging THEN 'collision'
            WHEN a.is_blocked THEN 'barred'
            WHEN p.is_open THEN 'forward'
            WHEN a.floats AND p.has_room THEN 'vertical'
            WHEN p.meets_special AND EXISTS (SELECT FROM doors_met(a.entity, a.to_x, a.to_y)) THEN 'to_door'
            ELSE 'barred' END,
       a.to_x, a.to_y, p.sector, p.floor_z, p.ceiling_z, p.meets_special AND NOT a.is_blocked, a.draws_needed,
       p.has_room AND NOT a.is_blocked AND a.heading <> no_heading(), CASE WHEN in_mbf() THEN p.lowest_floor END
FROM aims AS a, passage(a.entity, a.to_x, a.to_y) AS p;

CREATE SYSTEM forget_walkers IN stepping AS TRUNCATE walkers;

-- A monster that is stopped at a special line forgets which way it came.
CREATE SYSTEM retry_barred IN stepping AS
INSERT INTO walkers (entity, old_heading, steps_left, keeps_course, free, draws_made)
SELECT entity,
       CASE WHEN NOT (keeps_course AND meets_special) THEN old_heading
            WHEN in_doom_order() AND NOT EXISTS (SELECT FROM specials_met(entity, x, y)) THEN old_heading
            ELSE no_heading() END,
       steps_left, FALSE, free & ~(1 << heading), draws_made
FROM steps
WHERE stride = 'barred';

CREATE SYSTEM forget_barred IN stepping AS DELETE FROM steps WHERE stride = 'barred';

CREATE PROCEDURE find_steps() LANGUAGE plpgsql AS $$
BEGIN
    WHILE EXISTS (SELECT FROM walkers) LOOP
        RUN SCHEDULE stepping;
    END LOOP;
END $$;

CREATE SYSTEM choose_steps IN walking AS CALL find_steps();

CREATE SYSTEM propose_steps IN walking AS
INSERT INTO outcomes (entity, x, y, sector, floor_z, ceiling_z, is_allowed, is_step, meets_special, dropoff_z)
SELECT s.entity, s.x, s.y, s.sector, s.floor_z, s.ceiling_z, TRUE, NOT b.floats, s.meets_special, s.dropoff_z
FROM steps AS s
JOIN body AS b ON b.entity = s.entity
WHERE s.stride = 'forward';

CREATE SYSTEM make_steps IN walking AS RUN SCHEDULE moving;

CREATE SYSTEM retry_clashes IN walking WHEN (NOT in_doom_order()) AS
INSERT INTO walkers (entity, old_heading, steps_left, keeps_course)
SELECT s.entity, s.old_heading, s.steps_left, s.keeps_course
FROM steps AS s
WHERE s.entity IN (SELECT entity FROM outcomes WHERE NOT is_allowed);

CREATE SYSTEM forget_step_outcomes IN walking AS TRUNCATE outcomes;

CREATE SYSTEM draw_for_step_counts IN walking WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'step_count' FROM steps WHERE NOT keeps_course AND stride <> 'none';

-- Doom: P_TryWalk.
CREATE SYSTEM set_headings IN walking AS
UPDATE mind AS k
SET heading = CASE WHEN s.stride = 'to_door' THEN no_heading() ELSE s.heading END,
    steps_left = CASE WHEN s.keeps_course OR s.stride = 'none' THEN s.steps_left
                      ELSE roll(s.entity, 'step_count') & 15 END
FROM steps AS s
WHERE k.entity = s.entity;

CREATE SYSTEM float_to_openings IN walking AS
UPDATE position AS p
SET z = plus(p.z, CASE WHEN p.z < s.floor_z THEN float_speed() ELSE -float_speed() END)
FROM steps AS s
WHERE p.entity = s.entity AND s.stride = 'vertical';

CREATE SYSTEM note_climbers IN walking AS
UPDATE body AS b
SET is_climbing = NOT b.is_climbing
FROM steps AS s
WHERE b.entity = s.entity AND s.stride = CASE WHEN b.is_climbing THEN 'forward'::stride ELSE 'vertical' END;

CREATE SYSTEM open_doors IN walking WHEN (EXISTS (SELECT FROM steps WHERE stride = 'to_door')) AS
INSERT INTO line_triggers (line, entity, kind)
SELECT DISTINCT d.line, s.entity, 'use'::trigger_kind
FROM steps AS s, doors_met(s.entity, s.x, s.y) AS d
WHERE s.stride = 'to_door'
ORDER BY 2, 1;

CREATE SYSTEM forget_steps IN walking AS TRUNCATE steps;

-- A monster that loses a place to another gets a second try, among the new positions. If it loses again, it stands
-- still for this step.
CREATE PROCEDURE walk() LANGUAGE plpgsql AS $$
BEGIN
    FOR attempt IN 1..2 LOOP
        EXIT WHEN NOT EXISTS (SELECT FROM walkers);
        RUN SCHEDULE walking;
    END LOOP;
    TRUNCATE walkers;
END $$;

-- At each step an awake monster attacks its target, walks toward it, or looks for another.

CREATE TYPE tactic AS ENUM (
    'seek',    -- its target is dead or gone
    'recover', -- it has just shot, and takes a step before it may again
    'strike',
    'shoot',
    'walk',
    'switch'   -- it has found another player
);

SET origin = 'state';

CREATE TABLE chasers (entity INTEGER NOT NULL, tactic tactic NOT NULL, target INTEGER);

SET origin = 'built_in';

CREATE FUNCTION is_chase(deed action) RETURNS BOOLEAN
RETURN deed IN ('chase', 'vile_chase', 'hoof', 'metal', 'baby_metal') OR (in_mbf() AND deed = 'heal_chase');

-- Only MBF21 heeds a reach of the attacker's own. Doom: P_CheckMeleeRange, without its test of sight.
CREATE FUNCTION is_in_melee_range(thing INTEGER, target INTEGER, reach INTEGER) RETURNS BOOLEAN
RETURN (SELECT rough_distance(a.x, a.y, b.x, b.y)
               < plus(CASE WHEN in_mbf() THEN reach ELSE melee_range() END, minus(d.radius, fixed(20)))
        FROM position AS a, things AS b
        JOIN thing_defs AS d ON d.id = b.type
        WHERE a.entity = thing AND b.entity = target);

-- How far a target counts as being. One that cannot strike takes it to be nearer.
CREATE FUNCTION shooting_gap(its_type INTEGER, distance INTEGER) RETURNS INTEGER
RETURN (SELECT (distance >> 16) - CASE WHEN melee_state = 0 THEN 64 + 128 ELSE 64 END
        FROM thing_defs WHERE id = its_type);

-- The further its target, the less often a monster shoots. Doom: P_CheckMissileRange.
CREATE FUNCTION feels_like_shooting(thing INTEGER, its_type INTEGER, distance INTEGER) RETURNS BOOLEAN
RETURN (SELECT roll(thing, 'missile_urge')
               >= least(shooting_gap(id, distance) >> has_flag(thing, 'rangehalf', is_eager)::INTEGER, most_reluctance)
        FROM thing_defs
        WHERE id = its_type);

-- Doom: A_Chase, with the systems of `chasing`.
CREATE SYSTEM choose_tactics IN acting AS
INSERT INTO chasers (entity, target, tactic)
SELECT a.entity, k.target,
       CASE WHEN NOT coalesce(goal.is_shootable, FALSE) THEN 'seek'::tactic
            WHEN k.just_attacked THEN 'recover'
            WHEN d.melee_state <> 0 AND is_in_melee_range(a.entity, k.target, d.melee_range)
                 AND NOT (in_mbf() AND t.is_friend AND goal.is_friend)
                THEN 'strike'
            WHEN d.missile_state = 0 OR (k.steps_left <> 0 AND NOT monsters_are_fast()) THEN 'walk'
            WHEN k.was_just_hit THEN 'shoot'
            WHEN k.reaction_time <= 1 AND NOT (in_mbf() AND t.is_friend AND goal.is_friend)
                 AND shooting_gap(t.type, rough_distance(t.x, t.y, aim.x, aim.y))
                     BETWEEN d.shortest_shot AND d.longest_shot
                 AND (in_doom_order() OR feels_like_shooting(a.entity, t.type, rough_distance(t.x, t.y, aim.x, aim.y)))
                THEN 'shoot'
            ELSE 'walk' END
FROM actions AS a
JOIN mind AS k ON k.entity = a.entity
JOIN things AS t ON t.entity = a.entity
JOIN thing_defs AS d ON d.id = t.type
LEFT JOIN body AS goal ON goal.entity = k.target
LEFT JOIN position AS aim ON aim.entity = k.target
WHERE is_chase(a.action);

CREATE SYSTEM chase IN acting WHEN (EXISTS (SELECT FROM chasers)) AS RUN SCHEDULE chasing;

CREATE SYSTEM count_steps IN chasing AS
UPDATE mind AS k
SET reaction_time = greatest(k.reaction_time - 1, 0),
    grudge = CASE WHEN c.tactic = 'seek' THEN 0 ELSE greatest(k.grudge - 1, 0) END
FROM chasers AS c
WHERE k.entity = c.entity AND (k.reaction_time | k.grudge) <> 0;

-- An eighth of a turn at each step.
CREATE SYSTEM turn_to_headings IN chasing AS
UPDATE position AS p
SET angle = wrap((p.angle & deg(315))
                 - deg(45) * clamp(wrap_signed((p.angle & deg(315)) - deg(45) * k.heading), -1, 1))
FROM chasers AS c
JOIN mind AS k ON k.entity = c.entity
WHERE p.entity = c.entity AND k.heading <> no_heading() AND p.angle <> deg(45) * k.heading;

-- Sight costs most, so it is tested last.
CREATE SYSTEM check_sight IN chasing WHEN (EXISTS (SELECT FROM chasers WHERE tactic IN ('strike', 'shoot'))) AS
UPDATE chasers SET tactic = 'walk' WHERE tactic IN ('strike', 'shoot') AND NOT can_see(entity, target);

-- Doom draws only for a target in sight, so there the urge to shoot comes after all.
CREATE PROCEDURE weigh_urges() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws
    SELECT c.entity, 'missile_urge' FROM chasers AS c JOIN mind AS k ON k.entity = c.entity WHERE NOT k.was_just_hit;

    UPDATE chasers AS c
    SET tactic = 'walk'
    FROM things AS t, mind AS k, position AS aim
    WHERE t.entity = c.entity AND k.entity = c.entity AND aim.entity = c.target AND NOT k.was_just_hit
      AND NOT feels_like_shooting(c.entity, t.type, rough_distance(t.x, t.y, aim.x, aim.y));
END $$;

CREATE SYSTEM draw_for_urges IN chasing
WHEN (in_doom_order() AND EXISTS (SELECT FROM chasers WHERE tactic = 'shoot')) AS
CALL weigh_urges();

-- In company, a monster wants another target if its own is out of sight. Under MBF21 it also does if that is on its own
-- side, but only when its pursuit has run out.
CREATE FUNCTION wants_other_target(thing INTEGER, target INTEGER, pursuit INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN NOT (SELECT is_multiplayer FROM game) AND NOT pursues_briefly() THEN FALSE
            WHEN in_mbf() AND pursuit > 0 THEN FALSE
            WHEN in_mbf() AND is_friendly(thing) = is_friendly(target)
                 AND (is_friendly(thing) OR (SELECT NOT monster_infighting FROM ruleset)) THEN TRUE
            ELSE NOT can_see(thing, target) END;

-- Those who look all round for a player: one whose target is dead, and one without a grudge who wants another.
CREATE PROCEDURE seek_players() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO alerts (entity, target, wakes, last_look)
    SELECT c.entity, s.target, FALSE, s.last_look
    FROM (SELECT c.entity
          FROM chasers AS c
          JOIN mind AS k ON k.entity = c.entity
          WHERE CASE WHEN c.tactic = 'walk' AND k.grudge = 0 THEN wants_other_target(c.entity, c.target, k.pursuit)
                     ELSE c.tactic = 'seek' END) AS c,
         player_search(c.entity, TRUE, FALSE) AS s;
    IF in_boom() THEN
        CALL seek_further();
    END IF;

    UPDATE chasers AS c SET tactic = 'switch', target = a.target
    FROM alerts AS a WHERE c.entity = a.entity AND a.target IS NOT NULL;

    UPDATE mind AS k SET last_look = a.last_look FROM alerts AS a WHERE k.entity = a.entity AND in_doom_order();
    TRUNCATE alerts;
END $$;

CREATE SYSTEM seek_players IN chasing
WHEN (EXISTS (SELECT FROM chasers WHERE tactic = 'seek') OR (SELECT is_multiplayer FROM game) OR counts_pursuit()) AS
CALL seek_players();

CREATE VIEW chase_steps AS
SELECT c.*, d.spawn_state, d.melee_state, d.missile_state, d.attack_sound, d.active_sound
FROM chasers AS c
JOIN body AS b ON b.entity = c.entity
JOIN thing_defs AS d ON d.id = b.type;

CREATE SYSTEM follow_tactics IN chasing AS
INSERT INTO state_changes (entity, state)
SELECT entity, CASE tactic WHEN 'strike' THEN melee_state WHEN 'shoot' THEN missile_state ELSE spawn_state END
FROM chase_steps
WHERE tactic IN ('strike', 'shoot', 'seek');

CREATE SYSTEM remember_tactics IN chasing AS
UPDATE mind AS k
SET target = c.target,
    just_attacked = c.tactic = 'shoot' OR (k.just_attacked AND c.tactic = 'switch'),
    was_just_hit = k.was_just_hit AND c.tactic <> 'shoot'
FROM chasers AS c
WHERE k.entity = c.entity AND c.tactic IN ('shoot', 'recover', 'switch');

CREATE SYSTEM draw_for_growls IN chasing WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'growl' FROM chase_steps WHERE tactic = 'walk' AND active_sound <> 'none';

CREATE SYSTEM growl IN chasing AS
INSERT INTO sounds (sound, entity)
SELECT CASE WHEN tactic = 'strike' THEN attack_sound ELSE active_sound END, entity
FROM chase_steps
WHERE tactic = 'strike' OR (tactic = 'walk' AND roll(entity, 'growl') < 3);

CREATE SYSTEM set_out IN chasing AS
INSERT INTO walkers (entity, old_heading, steps_left, keeps_course)
SELECT c.entity, k.heading,
       CASE WHEN c.tactic <> 'walk' THEN k.steps_left
            ELSE greatest(k.steps_left - 1, CASE WHEN in_doom_order() THEN -largest_count() ELSE -1 END) END,
       c.tactic = 'walk' AND k.steps_left > 0
FROM chasers AS c
JOIN mind AS k ON k.entity = c.entity
WHERE c.tactic = 'walk' OR (c.tactic = 'recover' AND NOT monsters_are_fast());

CREATE SYSTEM forget_chasers IN chasing AS TRUNCATE chasers;

CREATE SYSTEM walk IN chasing AS CALL walk();

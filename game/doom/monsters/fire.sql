-- The arch-vile's attack: a fire stays before its target's face for as long as it sees it, and then explodes.

CREATE FUNCTION fire_distance() RETURNS INTEGER RETURN fixed(24);

-- A quirk kept on purpose: the fire moves without finding a new floor or ceiling. Doom: A_Fire.
CREATE PROCEDURE follow_with_fire() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE position AS p
    SET x = f.x, y = f.y, known_x = f.x, known_y = f.y, z = f.z, sector = sector_at(f.x, f.y)
    FROM (SELECT a.entity, goal.z,
                 plus(goal.x, along_x(fire_distance(), goal.angle)) AS x,
                 plus(goal.y, along_y(fire_distance(), goal.angle)) AS y
          FROM actions AS a
          JOIN projectile AS fire ON fire.entity = a.entity
          JOIN position AS goal ON goal.entity = fire.quarry
          WHERE a.action IN ('start_fire', 'fire', 'fire_crackle') AND can_see(fire.shooter, fire.quarry)) AS f
    WHERE p.entity = f.entity;
END $$;

CREATE SYSTEM move_fires IN special_acting
WHEN (EXISTS (SELECT FROM actions WHERE action IN ('start_fire', 'fire', 'fire_crackle'))) AS
CALL follow_with_fire();

CREATE SYSTEM conjure IN attacking
WHEN (EXISTS (SELECT FROM attacks WHERE action IN ('vile_target', 'vile_attack'))) AS
RUN SCHEDULE conjuring;

-- A fault kept in Doom's order up to Boom: the fire is made with its target's x for a y, takes its floor and ceiling
-- from that place, and only then moves to the target. Doom: A_VileTarget.
CREATE SYSTEM light_fires IN conjuring AS
INSERT INTO spawns (cause, shooter, quarry, type, x, y, z)
SELECT a.entity, a.entity, a.target, vile_fire_type(),
       CASE WHEN in_doom_order() THEN goal.x ELSE plus(goal.x, along_x(fire_distance(), goal.angle)) END,
       CASE WHEN NOT in_doom_order() THEN plus(goal.y, along_y(fire_distance(), goal.angle))
            WHEN in_mbf() THEN goal.y
            ELSE goal.x END,
       goal.z
FROM attacks AS a
JOIN position AS goal ON goal.entity = a.target
WHERE a.action = 'vile_target';

CREATE SYSTEM send_fires IN spawning WHEN (in_doom_order()) AS
INSERT INTO actions (entity, action)
SELECT entity, 'fire' FROM spawns WHERE type = vile_fire_type() AND quarry IS NOT NULL;

CREATE SYSTEM lose_sight_of_prey IN conjuring AS
DELETE FROM attacks WHERE action = 'vile_attack' AND NOT can_see(entity, target);

-- Each arch-vile that finishes its attack, with its newest fire. Doom: A_VileAttack.
CREATE VIEW immolations AS
SELECT a.entity, a.target, fires.fire
FROM attacks AS a
LEFT JOIN (SELECT f.shooter, max(f.entity) AS fire
           FROM projectile AS f
           JOIN body AS b ON b.entity = f.entity
           WHERE b.type = vile_fire_type()
           GROUP BY f.shooter) AS fires ON fires.shooter = a.entity
WHERE a.action = 'vile_attack';

CREATE SYSTEM burn_prey IN conjuring AS
INSERT INTO hits (victim, amount, inflictor, attacker) SELECT target, 20, entity, entity FROM immolations;

CREATE SYSTEM sound_immolations IN conjuring AS
INSERT INTO sounds (sound, entity) SELECT 'barexp', entity FROM immolations;

CREATE SYSTEM toss_prey IN conjuring AS
UPDATE momentum AS m
SET z = fixed(1000) / greatest(d.mass, 1)
FROM immolations AS i
JOIN body AS b ON b.entity = i.target
JOIN thing_defs AS d ON d.id = b.type
WHERE m.entity = i.target;

CREATE SYSTEM place_fires IN conjuring AS
UPDATE position AS p
SET x = f.x, y = f.y, known_x = f.x, known_y = f.y
FROM immolations AS i
JOIN position AS vile ON vile.entity = i.entity
JOIN position AS goal ON goal.entity = i.target,
LATERAL (SELECT minus(goal.x, along_x(fire_distance(), vile.angle)) AS x,
                minus(goal.y, along_y(fire_distance(), vile.angle)) AS y) AS f
WHERE p.entity = i.fire;

CREATE SYSTEM explode_fires IN conjuring AS
INSERT INTO blasts (origin, attacker, strength) SELECT fire, entity, 70 FROM immolations WHERE fire IS NOT NULL;

-- The dead come back: raised by an arch-vile, or by themselves when monsters respawn.

CREATE FUNCTION healing_state() RETURNS INTEGER RETURN 266;

SET origin = 'state';

CREATE TABLE raisings (healer INTEGER NOT NULL, corpse INTEGER NOT NULL);
CREATE TABLE respawns (corpse INTEGER NOT NULL, map_thing INTEGER NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM raise_dead IN special_acting WHEN (anyone_does('vile_chase')) AS RUN SCHEDULE raising;

-- The first corpse that its next step would touch, if that lies still and has room to stand. Doom: A_VileChase and
-- PIT_VileCheck.
CREATE SYSTEM find_corpses IN raising AS
INSERT INTO raisings (healer, corpse)
SELECT a.entity, arg_min(c.entity, near.rank)
FROM actions AS a
JOIN things AS t ON t.entity = a.entity
JOIN thing_defs AS d ON d.id = t.type
JOIN mind AS k ON k.entity = a.entity
JOIN headings AS h ON h.heading = k.heading,
LATERAL (SELECT plus(t.x, d.speed::BIGINT * h.dx) AS x, plus(t.y, d.speed::BIGINT * h.dy) AS y) AS step,
things_touching(a.entity, step.x, step.y, plus(d.radius, widest_radius() + 1)) AS near
JOIN things AS c ON c.entity = near.entity
JOIN thing_defs AS was ON was.id = c.type
JOIN animation AS rest ON rest.entity = c.entity
WHERE a.action = 'vile_chase' AND k.heading <> no_heading()
  AND c.is_corpse AND rest.last_tic = never() AND was.raise_state <> 0
  AND square_distance(c.x, c.y, step.x, step.y) <= d.radius + was.radius
  AND is_vacant(c.x, c.y, was.radius) AND is_unobstructed(c.entity, c.x, c.y)
GROUP BY a.entity;

-- Of two corpses that would stand in one place, or one with two healers, the lower healer's rises.
CREATE SYSTEM share_corpses IN raising AS
DELETE FROM raisings AS r
WHERE EXISTS (SELECT FROM raisings AS rival
              JOIN things AS a ON a.entity = rival.corpse
              JOIN thing_defs AS da ON da.id = a.type,
              things AS b
              JOIN thing_defs AS db ON db.id = b.type
              WHERE b.entity = r.corpse AND rival.healer < r.healer
                AND square_distance(a.x, a.y, b.x, b.y) < da.radius + db.radius);

CREATE VIEW rising_corpses AS
SELECT r.*, d.* EXCLUDE (id)
FROM raisings AS r
JOIN body AS b ON b.entity = r.corpse
JOIN thing_defs AS d ON d.id = b.type;

CREATE SYSTEM interrupt_chases IN raising AS
DELETE FROM actions AS a USING raisings AS r WHERE a.entity = r.healer;

CREATE SYSTEM face_corpses IN raising AS
UPDATE position AS p
SET angle = bearing(p.x, p.y, c.x, c.y)
FROM raisings AS r
JOIN position AS c ON c.entity = r.corpse
WHERE p.entity = r.healer;

CREATE SYSTEM start_rising IN raising AS
INSERT INTO state_changes (entity, state)
SELECT healer, healing_state() FROM raisings
UNION ALL
SELECT corpse, raise_state FROM rising_corpses;

CREATE SYSTEM sound_rising IN raising AS INSERT INTO sounds (sound, entity) SELECT 'slop', corpse FROM raisings;

CREATE SYSTEM restore_bodies IN raising AS
UPDATE body AS b
SET radius = least(r.radius, largest_radius()), height = r.height, is_solid = r.is_solid, is_shootable = r.is_shootable,
    is_weightless = r.is_weightless, drops_off = r.drops_off, floats = r.floats, is_corpse = FALSE, is_climbing = FALSE
FROM rising_corpses AS r
WHERE b.entity = r.corpse;

CREATE SYSTEM heal_corpses IN raising AS
UPDATE health AS h SET points = r.health FROM rising_corpses AS r WHERE h.entity = r.corpse;

CREATE SYSTEM restore_minds IN raising AS
UPDATE mind AS k
SET target = NULL, is_ambusher = FALSE, was_just_hit = FALSE, just_attacked = FALSE
FROM raisings AS r
WHERE k.entity = r.corpse;

CREATE SYSTEM halt_corpses IN raising AS
UPDATE momentum AS m SET x = 0, y = 0 FROM raisings AS r WHERE m.entity = r.corpse;

CREATE SYSTEM forget_raisings IN raising AS TRUNCATE raisings;

CREATE SYSTEM respawn IN ageing WHEN (monsters_respawn()) AS RUN SCHEDULE respawning;

CREATE VIEW resting_corpses AS
SELECT a.entity
FROM animation AS a
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE a.last_tic = never() AND in_wave(a.entity) AND b.is_corpse AND d.counts_as_kill;

-- A corpse counts its tics of rest in `steps_left`.
CREATE SYSTEM count_rest IN respawning AS
UPDATE mind AS k SET steps_left = k.steps_left + 1 FROM resting_corpses AS c WHERE k.entity = c.entity;

-- After twelve seconds it has a small chance, about once a second, to start again where the map put it.
-- Doom: P_MobjThinker.
CREATE SYSTEM find_respawns IN respawning WHEN ((level_time() & 31) = 0) AS
INSERT INTO respawns (corpse, map_thing)
SELECT min(c.entity), t.id
FROM resting_corpses AS c
JOIN mind AS k ON k.entity = c.entity
JOIN placement AS p ON p.entity = c.entity
JOIN map_things AS t ON t.id = p.map_thing
WHERE k.steps_left >= seconds_as_tics(12) AND roll(c.entity, 'respawn') <= 4 AND is_unobstructed(c.entity, t.x, t.y)
GROUP BY t.id;

-- Doom: P_NightmareRespawn.
CREATE SYSTEM spawn_again IN respawning AS
INSERT INTO spawns (cause, type, x, y, angle, map_thing, is_ambusher, reaction_time)
SELECT r.corpse, b.type, t.x, t.y, t.angle, t.id, t.is_ambusher, teleport_daze()
FROM respawns AS r
JOIN body AS b ON b.entity = r.corpse
JOIN map_things AS t ON t.id = r.map_thing;

CREATE SYSTEM fog_respawns IN respawning AS
INSERT INTO spawns (cause, type, x, y, sound)
SELECT r.corpse, teleport_fog_type(), CASE WHEN there = 0 THEN p.x ELSE t.x END,
       CASE WHEN there = 0 THEN p.y ELSE t.y END, 'telept'
FROM respawns AS r
JOIN position AS p ON p.entity = r.corpse
JOIN map_things AS t ON t.id = r.map_thing,
generate_series(0, 1) AS ends (there);

CREATE SYSTEM remove_respawned IN respawning AS
DELETE FROM entities AS e USING respawns AS r WHERE e.entity = r.corpse;

CREATE SYSTEM forget_respawns IN respawning AS TRUNCATE respawns;

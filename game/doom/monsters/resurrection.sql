-- The dead come back: raised by an arch-vile, or by themselves when monsters respawn.

CREATE FUNCTION healing_state() RETURNS INTEGER RETURN 266;

SET origin = 'state';

CREATE TABLE raisings (
    healer INTEGER NOT NULL,
    corpse INTEGER NOT NULL,
    pose INTEGER NOT NULL DEFAULT healing_state(),
    sound sound NOT NULL DEFAULT 'slop'
);
CREATE TABLE respawns (corpse INTEGER NOT NULL, map_thing INTEGER);

SET origin = 'built_in';

CREATE FUNCTION is_healing(deed action) RETURNS BOOLEAN
RETURN deed = 'vile_chase' OR (in_mbf() AND deed = 'heal_chase');

-- A fault kept in Doom's order, up to Boom: a corpse that was crushed rises without a size, as a ghost that passes
-- through walls.
CREATE FUNCTION raises_ghosts() RETURNS BOOLEAN RETURN in_doom_order() AND keeps_fault((SELECT comp_vile FROM ruleset));

-- Boom tries a corpse's place with the size that it will have.
CREATE FUNCTION has_room_to_rise(corpse INTEGER, at_x INTEGER, at_y INTEGER, size INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN keeps_fault((SELECT comp_vile FROM ruleset))
            THEN (in_doom_order() OR is_vacant(at_x, at_y, size)) AND is_unobstructed(corpse, at_x, at_y)
            ELSE NOT EXISTS (SELECT FROM things_touching(corpse, at_x, at_y, size) AS near
                             JOIN body AS b ON b.entity = near.entity
                             WHERE b.is_solid AND NOT b.is_ghost)
                 AND NOT EXISTS (SELECT FROM lines_touching(at_x, at_y, size) AS near
                                 JOIN lines AS l ON l.id = near.line
                                 WHERE NOT l.has_back OR l.is_impassable
                                    OR (l.blocks_monsters AND NOT is_friendly(corpse))) END;

CREATE SYSTEM raise_dead IN special_acting WHEN (EXISTS (SELECT FROM actions WHERE is_healing(action))) AS
RUN SCHEDULE raising;

-- The corpses that each healer's next step would touch, if they have finished dying. Doom: PIT_VileCheck.
CREATE VIEW corpses_in_reach AS
SELECT a.entity AS healer, c.entity AS corpse, near.rank, c.x, c.y, was.radius
FROM actions AS a
JOIN things AS t ON t.entity = a.entity
JOIN thing_defs AS d ON d.id = t.type
JOIN mind AS k ON k.entity = a.entity
JOIN headings AS h ON h.heading = k.heading,
LATERAL (SELECT walking_speed(d.speed, d.fast_speed)::BIGINT AS speed) AS pace,
LATERAL (SELECT plus(t.x, pace.speed * h.dx) AS x, plus(t.y, pace.speed * h.dy) AS y) AS step,
LATERAL (SELECT plus(d.radius, widest_radius() + 1) AS reach) AS arm,
things_found(a.entity, step.x, step.y, arm.reach,
             CASE WHEN in_doom_order() THEN 2 * usual_radius() ELSE plus(arm.reach, widest_radius()) END) AS near
JOIN things AS c ON c.entity = near.entity
JOIN thing_defs AS was ON was.id = c.type
JOIN animation AS rest ON rest.entity = c.entity
WHERE is_healing(a.action) AND k.heading <> no_heading()
  AND c.is_corpse AND rest.last_tic = never() AND was.raise_state <> 0
  AND square_distance(c.x, c.y, step.x, step.y) <= d.radius + was.radius;

-- The first of them that has room to stand. Doom: A_VileChase.
CREATE SYSTEM find_corpses IN raising AS
INSERT INTO raisings (healer, corpse)
SELECT healer, arg_min(corpse, rank) FROM corpses_in_reach WHERE has_room_to_rise(corpse, x, y, radius) GROUP BY healer;

-- A fault kept in Doom's order: a corpse that was tried before that one stops sliding too.
CREATE SYSTEM halt_tried_corpses IN raising WHEN (in_doom_order()) AS
UPDATE momentum AS m
SET x = 0, y = 0
FROM corpses_in_reach AS c
WHERE m.entity = c.corpse AND (m.x | m.y) <> 0
  AND NOT EXISTS (SELECT FROM raisings AS r JOIN position AS p ON p.entity = r.corpse
                  WHERE thing_rank(p.cell, p.link, FALSE, p.entity) < c.rank);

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

CREATE SYSTEM draw_for_corpses IN raising WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT d.entity, d.reason, d.nth
FROM raisings AS r JOIN body AS c ON c.entity = r.corpse, draws_of('blurred_aim', r.healer, 0) AS d
WHERE c.is_shadow
ORDER BY d.place;

CREATE SYSTEM face_corpses IN raising AS
UPDATE position AS p
SET angle = wrap(bearing(p.x, p.y, c.x, c.y) + CASE WHEN c.is_shadow AND in_doom_order() THEN blur(r.healer) ELSE 0 END)
FROM raisings AS r
JOIN things AS c ON c.entity = r.corpse
WHERE p.entity = r.healer;

CREATE SYSTEM start_rising IN raising AS
INSERT INTO state_changes (entity, state)
SELECT healer, pose FROM raisings
UNION ALL
SELECT corpse, raise_state FROM rising_corpses;

CREATE SYSTEM sound_rising IN raising AS INSERT INTO sounds (sound, entity) SELECT sound, corpse FROM raisings;

CREATE SYSTEM restore_bodies IN raising AS
UPDATE body AS b
SET radius = CASE WHEN raises_ghosts() THEN b.radius ELSE least(r.radius, largest_radius()) END,
    height = CASE WHEN raises_ghosts() THEN wrap_signed(b.height::BIGINT << 2) ELSE r.height END,
    is_solid = r.is_solid, is_shootable = r.is_shootable,
    is_weightless = r.is_weightless, drops_off = r.drops_off, floats = r.floats, is_corpse = FALSE, is_climbing = FALSE
FROM rising_corpses AS r
WHERE b.entity = r.corpse;

CREATE SYSTEM heal_corpses IN raising AS
UPDATE health AS h SET points = r.health FROM rising_corpses AS r WHERE h.entity = r.corpse;

CREATE SYSTEM restore_minds IN raising AS
UPDATE mind AS k
SET target = NULL, is_ambusher = FALSE, was_just_hit = FALSE, just_attacked = FALSE,
    last_enemy = CASE WHEN NOT in_mbf() THEN k.last_enemy END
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

CREATE VIEW rested_corpses AS
SELECT c.entity
FROM resting_corpses AS c
JOIN mind AS k ON k.entity = c.entity
WHERE k.steps_left >= seconds_as_tics(12) AND (level_time() & 31) = 0;

-- Where the map put each thing. A fault kept in Doom's order: any other thing's home is the map's origin. MBF21
-- has it rise where it lies.
CREATE VIEW homes AS
SELECT b.entity, b.type, b.is_friend, t.id AS map_thing, coalesce(t.angle, 0) AS angle,
       in_mbf() AND (SELECT NOT comp_respawn FROM ruleset) AS stays,
       coalesce(t.x, b.x * stays::INTEGER) AS x, coalesce(t.y, b.y * stays::INTEGER) AS y,
       coalesce(t.is_ambusher, FALSE) AS is_ambusher
FROM things AS b
LEFT JOIN placement AS p ON p.entity = b.entity
LEFT JOIN map_things AS t ON t.id = p.map_thing
WHERE t.id IS NOT NULL OR in_doom_order() OR stays;

CREATE SYSTEM draw_for_respawns IN respawning WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'respawn' FROM rested_corpses;

-- After twelve seconds it has a small chance, about once a second, to start again at home. Doom: P_MobjThinker.
CREATE SYSTEM find_respawns IN respawning WHEN ((level_time() & 31) = 0) AS
INSERT INTO respawns (corpse, map_thing)
SELECT min(c.entity), h.map_thing
FROM rested_corpses AS c
JOIN homes AS h ON h.entity = c.entity
WHERE roll(c.entity, 'respawn') <= 4 AND is_unobstructed(c.entity, h.x, h.y)
GROUP BY h.map_thing;

-- Doom makes the monster after its fog. Doom: P_NightmareRespawn.
CREATE SYSTEM spawn_again IN respawning AS
INSERT INTO spawns (cause, type, x, y, angle, map_thing, is_ambusher, reaction_time, is_friend)
SELECT r.corpse + in_doom_order()::INTEGER, h.type, h.x, h.y, h.angle, h.map_thing, h.is_ambusher, teleport_daze(),
       h.is_friend
FROM respawns AS r
JOIN homes AS h ON h.entity = r.corpse;

CREATE SYSTEM fog_respawns IN respawning AS
INSERT INTO spawns (cause, type, x, y, sound)
SELECT r.corpse, teleport_fog_type(), CASE WHEN there = 0 THEN p.x ELSE h.x END,
       CASE WHEN there = 0 THEN p.y ELSE h.y END, 'telept'
FROM respawns AS r
JOIN position AS p ON p.entity = r.corpse
JOIN homes AS h ON h.entity = r.corpse,
generate_series(0, 1) AS ends (there);

CREATE SYSTEM remove_respawned IN respawning AS
DELETE FROM entities AS e USING respawns AS r WHERE e.entity = r.corpse;

CREATE SYSTEM forget_respawns IN respawning AS TRUNCATE respawns;

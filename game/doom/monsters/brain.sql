-- The last boss: a shooter spits cubes at each target in turn, the cubes become monsters, and the brain explodes.

CREATE FUNCTION brain_blast_state() RETURNS INTEGER RETURN 799;

-- A cube summons the first type whose `below` exceeds a random byte.
CREATE TABLE summons (below INTEGER PRIMARY KEY, type INTEGER NOT NULL REFERENCES thing_defs);
INSERT INTO summons
SELECT below, type_named(monster)
FROM (VALUES (50, 'imp'), (90, 'demon'), (120, 'spectre'), (130, 'pain elemental'), (160, 'cacodemon'),
             (162, 'arch-vile'), (172, 'revenant'), (192, 'arachnotron'), (222, 'mancubus'), (246, 'hell knight'),
             (256, 'baron of hell')) AS odds (below, monster);

CREATE SYSTEM work_brain IN special_acting
WHEN (EXISTS (SELECT FROM actions
              WHERE action IN ('brain_spit', 'spawn_sound', 'spawn_fly', 'brain_scream', 'brain_explode'))) AS
RUN SCHEDULE brain;

-- On the two easiest skills every other turn is skipped.
CREATE VIEW cube_flights AS
WITH turns AS (
    SELECT entity, (SELECT spit_turns FROM level) + row_number() OVER (ORDER BY entity) - 1 AS turn
    FROM actions
    WHERE action = 'brain_spit'
), targets AS (
    SELECT entity, x, y, row_number() OVER (ORDER BY entity) - 1 AS nth, count(*) OVER () AS total
    FROM things
    WHERE type = cube_target_type()
), pace AS (
    SELECT CASE WHEN skill <= 2 THEN 2 ELSE 1 END AS turns_a_cube FROM game
)
SELECT s.entity, t.entity AS target, t.x, t.y
FROM turns AS s, pace, targets AS t
WHERE s.turn % pace.turns_a_cube = 0 AND t.nth = (s.turn / pace.turns_a_cube) % t.total;

CREATE SYSTEM draw_for_cubes IN brain WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT d.entity, d.reason, d.nth FROM cube_flights AS f, draws_of('missile', f.entity, 0) AS d ORDER BY d.place;

-- The fuse counts the cube's states until it arrives, going by its way north or south. Waves go by the other leg if
-- that one is too short to tell. Doom: A_BrainSpit.
CREATE SYSTEM spit_cubes IN brain AS
INSERT INTO spawns (cause, shooter, quarry, type, arrival, is_drawn, is_friend, fuse,
                    x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste)
SELECT f.entity, f.entity, f.target, d.id, 'launched', TRUE, is_friendly(f.entity),
       CASE WHEN abs(m.momentum_y) >= CASE WHEN in_doom_order() THEN 2 ELSE fixed(1) END
                THEN minus(f.y, m.y) / m.momentum_y
            WHEN m.momentum_x <> 0 THEN minus(f.x, m.x) / m.momentum_x
            ELSE 0 END / greatest(state_tics(d.spawn_state), 1),
       m.*
FROM cube_flights AS f, thing_defs AS d, aimed_missile(f.entity, f.target, d.id, 0, 0) AS m
WHERE d.id = cube_type();

CREATE SYSTEM count_spit_turns IN brain AS
UPDATE level SET spit_turns = spit_turns + (SELECT count(*) FROM actions WHERE action = 'brain_spit');

CREATE SYSTEM sound_spitting IN brain AS
INSERT INTO sounds (sound) SELECT 'bospit' FROM spawns WHERE type = cube_type();

CREATE SYSTEM burn_fuses IN brain AS
UPDATE projectile AS c
SET fuse = c.fuse - 1
FROM actions AS a
WHERE c.entity = a.entity AND a.action IN ('spawn_sound', 'spawn_fly');

CREATE VIEW landed_cubes AS
SELECT c.entity, p.x, p.y, p.z
FROM actions AS a
JOIN projectile AS c ON c.entity = a.entity
JOIN position AS p ON p.entity = c.quarry
WHERE a.action IN ('spawn_sound', 'spawn_fly') AND (c.fuse = 0 OR (c.fuse < 0 AND NOT in_doom_order()));

CREATE SYSTEM draw_for_summons IN brain WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT d.entity, d.reason, d.nth FROM landed_cubes AS c, draws_of('summons', c.entity, 0) AS d ORDER BY d.place;

CREATE SYSTEM kindle_cubes IN brain AS
INSERT INTO spawns (cause, type, x, y, z, sound, is_drawn)
SELECT entity, cube_fire_type(), x, y, z, 'telept', TRUE FROM landed_cubes;

-- Doom: A_SpawnFly.
CREATE SYSTEM summon IN brain AS
INSERT INTO spawns (cause, type, x, y, z, arrival, is_friend)
SELECT c.entity, (SELECT arg_min(type, below) FROM summons WHERE below > roll(c.entity, 'summoned_type')),
       c.x, c.y, c.z, 'summoned', is_friendly(c.entity)
FROM landed_cubes AS c;

CREATE SYSTEM remove_cubes IN brain AS DELETE FROM entities AS e USING landed_cubes AS c WHERE e.entity = c.entity;

CREATE SYSTEM draw_for_bursting IN brain WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, nth, stream)
SELECT d.entity, d.reason, d.nth, d.stream
FROM actions AS a, generate_series(0, CASE WHEN a.action = 'brain_scream' THEN 64 ELSE 0 END) AS sparks (spark),
     draws_of(CASE WHEN a.action = 'brain_scream' THEN 'brain_scream'::occasion ELSE 'brain_explode' END,
              a.entity, spark, stream_of(a.action)) AS d
WHERE a.action IN ('brain_scream', 'brain_explode')
ORDER BY spark, d.place;

-- A row of explosions crosses the wall in front of the dying brain, and each sets off another nearby.
-- Doom: A_BrainScream and A_BrainExplode.
CREATE SYSTEM burst_brain IN brain AS
INSERT INTO spawns (cause, type, state, x, y, z, momentum_z, haste, is_drawn)
WITH sparks AS (
    SELECT a.entity, nth, plus(p.x, fixed(8 * nth - 196)) AS x, minus(p.y, fixed(320)) AS y
    FROM actions AS a
    JOIN position AS p ON p.entity = a.entity,
    generate_series(0, 64) AS row_of (nth)
    WHERE a.action = 'brain_scream'
    UNION ALL
    SELECT a.entity, 0, plus(p.x, spread(a.entity, 'brain_blast_place', 0) * (fixed(8) / 256)), p.y
    FROM actions AS a
    JOIN position AS p ON p.entity = a.entity
    WHERE a.action = 'brain_explode'
)
SELECT entity, rocket_type(), brain_blast_state(), x, y, 128 + fixed(2 * roll(entity, 'brain_blast_height', nth)),
       roll(entity, 'brain_blast_rise', nth) * (fixed(2) / 256), roll(entity, 'haste', nth) & 7, TRUE
FROM sparks;

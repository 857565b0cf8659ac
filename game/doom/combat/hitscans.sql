-- Shots that land at once: bullets, fists, the chainsaw and the BFG's rays.

SET origin = 'state';

-- Where each hitscan ends: in a victim, else on a line, else nowhere.
CREATE TABLE impacts (
    hitscan INTEGER PRIMARY KEY,
    fraction INTEGER NOT NULL,
    victim INTEGER,
    line INTEGER,
    is_too_late BOOLEAN NOT NULL DEFAULT FALSE
);

SET origin = 'built_in';

-- A puff or a splash of blood appears up to 4 units above or below its place.
CREATE FUNCTION splat_offset(thing INTEGER, nth INTEGER) RETURNS INTEGER
RETURN spread(thing, 'splat_height', nth) * (fixed(4) / 256);

-- Doom: P_LineAttack and PTR_ShootTraverse.
CREATE SYSTEM trace_bullets IN shooting AS
INSERT INTO impacts (hitscan, fraction, victim, line)
SELECT h.id, coalesce(least(wall.fraction, prey.fraction), fixed(1)),
       CASE WHEN prey.rank < coalesce(wall.rank, last_rank()) THEN prey.entity END, wall.line
FROM hitscans AS h,
LATERAL (SELECT arg_min(line, rank) AS line, min(rank) AS rank, min(fraction) AS fraction
         FROM lines_in_fire(h.shooter, h.angle, h.reach)
         WHERE h.slope NOT BETWEEN bottom AND top) AS wall,
LATERAL (SELECT arg_min(entity, rank) AS entity, min(rank) AS rank, min(fraction) AS fraction
         FROM things_in_fire(h.shooter, h.angle, h.reach)
         WHERE h.slope BETWEEN bottom AND top) AS prey
WHERE h.slope IS NOT NULL;

CREATE SYSTEM trace_bfg_rays IN shooting WHEN (EXISTS (SELECT FROM hitscans WHERE slope IS NULL)) AS
INSERT INTO impacts (hitscan, fraction, victim)
SELECT h.id, 0, a.target FROM hitscans AS h, aim_at_foes(h.shooter, h.angle, h.reach) AS a WHERE h.slope IS NULL;

-- A pellet that comes after enough damage to kill is traced again once the damage is done.
CREATE SYSTEM hold_back_pellets IN shooting WHEN (NOT in_doom_order()) AS
UPDATE impacts AS i
SET is_too_late = TRUE
FROM (SELECT i.hitscan, k.points,
             sum(h.damage) OVER (PARTITION BY i.victim ORDER BY h.shooter, h.pellet, h.id) - h.damage AS earlier
      FROM impacts AS i
      JOIN hitscans AS h ON h.id = i.hitscan
      JOIN health AS k ON k.entity = i.victim) AS queue
WHERE i.hitscan = queue.hitscan AND queue.earlier >= greatest(queue.points, 1);

CREATE VIEW landed_shots AS
SELECT h.*, i.fraction, i.victim, i.line
FROM hitscans AS h
JOIN impacts AS i ON i.hitscan = h.id
WHERE NOT i.is_too_late;

-- Doom: P_ShootSpecialLine.
CREATE SYSTEM shoot_lines IN shooting WHEN (EXISTS (SELECT FROM special_lines)) AS
INSERT INTO line_triggers (line, entity, kind)
SELECT l.line, s.shooter, 'shoot'
FROM landed_shots AS s, line_of_fire(s.shooter, s.angle, s.reach) AS r, nudged_ray(r.x, r.y, r.dx, r.dy) AS n,
     lines_along(n.x, n.y, n.dx, n.dy) AS l
JOIN special_lines AS x ON x.line = l.line,
     line_crossing(x.line, n.x, n.y, n.dx, n.dy) AS c
WHERE s.slope IS NOT NULL AND c.fraction <= s.fraction
GROUP BY s.shooter, s.pellet, c.fraction, l.line
ORDER BY s.shooter, s.pellet, c.fraction, l.line;

CREATE SYSTEM wound_victims IN shooting AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT victim, damage, shooter, shooter
FROM landed_shots
WHERE victim IS NOT NULL AND damage <> 0
ORDER BY shooter, pellet, id;

CREATE FUNCTION skipped_blood(damage INTEGER) RETURNS INTEGER RETURN (damage <= 12)::INTEGER + (damage < 9)::INTEGER;

-- One row: a puff or a splash of blood that begins after `skipped` of its states. Doom: P_SpawnPuff and P_SpawnBlood.
CREATE FUNCTION splat(cause INTEGER, nth INTEGER, at_z INTEGER, bleeds BOOLEAN, skipped INTEGER)
RETURNS TABLE (type INTEGER, z INTEGER, momentum_z INTEGER, state INTEGER, haste INTEGER) LANGUAGE sql AS $$
    SELECT id, plus(at_z, splat_offset(cause, nth)), CASE WHEN bleeds THEN fixed(2) ELSE fixed(1) END,
           spawn_state + skipped, CASE WHEN skipped = 0 THEN random_haste(cause, nth) ELSE 0 END
    FROM thing_defs
    WHERE id = CASE WHEN bleeds THEN blood_type() ELSE puff_type() END
$$;

-- The mark is left a little short of what was hit. A small wound, and a fist on a wall, skip its first states. The sky
-- shows none, and in Doom nor does any wall between two skies.
CREATE VIEW shot_marks AS
WITH marks AS (
    SELECT s.shooter, s.pellet, s.victim, s.line,
           s.fraction - fixed_div(CASE WHEN s.victim IS NULL THEN fixed(4) ELSE fixed(10) END, s.reach) AS part,
           plus(n.x, fixed_mul(n.dx, part)) AS mark_x,
           plus(n.y, fixed_mul(n.dy, part)) AS mark_y,
           plus(r.z, fixed_mul(s.slope, fixed_mul(part, s.reach))) AS mark_z,
           coalesce(NOT has_flag(s.victim, 'noblood', d.is_bloodless), FALSE) AS bleeds,
           CASE WHEN NOT bleeds THEN 2 * (s.reach = melee_range())::INTEGER
                ELSE skipped_blood(s.damage) END AS skipped
    FROM landed_shots AS s
    LEFT JOIN body AS b ON b.entity = s.victim
    LEFT JOIN thing_defs AS d ON d.id = b.type,
    line_of_fire(s.shooter, s.angle, s.reach) AS r,
    nudged_ray(r.x, r.y, r.dx, r.dy) AS n
    WHERE s.slope IS NOT NULL AND (s.victim IS NOT NULL OR s.line IS NOT NULL)
)
SELECT m.*
FROM marks AS m
LEFT JOIN openings AS o ON o.id = m.line
WHERE m.victim IS NOT NULL
   OR NOT (o.has_sky_in_front
           AND (m.mark_z > o.front_ceiling OR (o.has_sky_behind AND (NOT in_boom() OR m.mark_z > o.lintel))));

CREATE SYSTEM draw_for_marks IN shooting WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, nth, stream)
SELECT d.entity, d.reason, d.nth, d.stream
FROM shot_marks AS m,
     draws_of('splat', m.shooter, m.pellet, CASE WHEN m.bleeds THEN 'blood'::stream ELSE 'puff' END) AS d
ORDER BY m.pellet, d.place;

CREATE SYSTEM mark_impacts IN shooting AS
INSERT INTO spawns (cause, type, x, y, z, momentum_z, state, haste, is_drawn)
SELECT m.shooter, s.type, m.mark_x, m.mark_y, s.z, s.momentum_z, s.state, s.haste, TRUE
FROM shot_marks AS m, splat(m.shooter, m.pellet, m.mark_z, m.bleeds, m.skipped) AS s;

CREATE SYSTEM note_reach IN shooting WHEN (in_doom_order()) AS
UPDATE level SET last_reach = h.reach FROM hitscans AS h;

CREATE SYSTEM mark_bfg_rays IN shooting AS
INSERT INTO spawns (cause, type, x, y, z, is_drawn)
SELECT s.shooter, bfg_flash_type(), t.x, t.y, plus(t.z, t.height >> 2), TRUE
FROM landed_shots AS s
JOIN things AS t ON t.entity = s.victim
WHERE s.slope IS NULL;

CREATE SYSTEM keep_late_pellets IN shooting AS
DELETE FROM hitscans AS h WHERE NOT EXISTS (SELECT FROM impacts WHERE hitscan = h.id AND is_too_late);

CREATE SYSTEM renumber_hitscans IN shooting WHEN (NOT EXISTS (SELECT FROM hitscans)) AS
TRUNCATE hitscans RESTART IDENTITY;

CREATE SYSTEM forget_impacts IN shooting AS TRUNCATE impacts;

-- Forty rays fan out over a quarter turn from the shooter, in the direction that the ball flew. Doom: A_BFGSpray.
CREATE FUNCTION bfg_rays(ball INTEGER)
RETURNS TABLE (shooter INTEGER, pellet INTEGER, angle BIGINT, reach INTEGER, damage INTEGER) LANGUAGE sql AS $$
    SELECT shot.shooter, ray, wrap(p.angle - deg(45) + deg(90) / 40 * ray), auto_aim_range(),
           (SELECT sum((roll(ball, 'spray_damage', ray * 15 + die) & 7) + 1)::INTEGER
            FROM generate_series(0, 14) AS throws (die))
    FROM projectile AS shot
    JOIN position AS p ON p.entity = shot.entity,
    generate_series(0, 39) AS rays (ray)
    WHERE shot.entity = ball
$$;

CREATE SYSTEM spray_bfg_rays IN special_acting WHEN (NOT in_doom_order() AND anyone_does('bfg_spray')) AS
INSERT INTO hitscans (shooter, pellet, angle, reach, damage)
SELECT r.* FROM actions AS a, bfg_rays(a.entity) AS r WHERE a.action = 'bfg_spray';

-- Launching missiles, and steering those that home. They fly, hit and explode in movement/.

CREATE FUNCTION muzzle_height() RETURNS INTEGER RETURN fixed(32);

CREATE FUNCTION missile_speed(missile_type INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN monsters_are_fast() THEN coalesce(fast_speed, speed) ELSE speed END
        FROM thing_defs WHERE id = missile_type);

-- One row: the momentum of a missile that has turned to `angle`.
CREATE FUNCTION veered(missile_type INTEGER, angle BIGINT) RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT along_x(missile_speed(missile_type), angle), along_y(missile_speed(missile_type), angle)
$$;

-- The vertical speed that covers `rise` by the time that `distance` is flown.
CREATE FUNCTION climb_rate(rise INTEGER, distance INTEGER, speed INTEGER) RETURNS INTEGER
RETURN rise / greatest(distance / greatest(speed, 1), 1);

-- One row: a missile on its way from a thing to a point, which is hard to aim at if a shadow stands there.
-- Doom: P_SpawnMissile.
CREATE FUNCTION missile_toward(shooter INTEGER, to_x INTEGER, to_y INTEGER, to_z INTEGER, is_blurred BOOLEAN,
                               missile_type INTEGER, lift INTEGER, nth INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, z INTEGER, angle BIGINT, momentum_x INTEGER, momentum_y INTEGER,
               momentum_z INTEGER, sound sound, haste INTEGER) LANGUAGE sql AS $$
    SELECT a.x, a.y, plus(a.z, muzzle_height() + lift),
           wrap(bearing(a.x, a.y, to_x, to_y)
                + CASE WHEN is_blurred THEN spread(shooter, 'blurred_aim', nth) * stray_angle()
                       ELSE 0 END) AS direction,
           along_x(missile_speed(d.id), direction), along_y(missile_speed(d.id), direction),
           climb_rate(minus(to_z, plus(a.z, lift)), rough_distance(a.x, a.y, to_x, to_y), missile_speed(d.id)),
           d.see_sound, random_haste(shooter, nth)
    FROM position AS a, thing_defs AS d
    WHERE a.entity = shooter AND d.id = missile_type
$$;

CREATE FUNCTION aimed_missile(shooter INTEGER, target INTEGER, missile_type INTEGER, lift INTEGER, nth INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, z INTEGER, angle BIGINT, momentum_x INTEGER, momentum_y INTEGER,
               momentum_z INTEGER, sound sound, haste INTEGER) LANGUAGE sql AS $$
    SELECT m.*
    FROM things AS b, missile_toward(shooter, b.x, b.y, b.z, b.is_shadow, missile_type, lift, nth) AS m
    WHERE b.entity = target
$$;

CREATE PROCEDURE draw_for_missile(shooter INTEGER, target INTEGER, number INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL draw_for(CASE WHEN (SELECT is_shadow FROM body WHERE entity = target) THEN 'blurred_missile'::occasion
                       ELSE 'missile' END, shooter, number, 'shadow');
END $$;

CREATE SYSTEM draw_for_player_missiles IN launching WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT d.entity, d.reason, d.nth FROM player_missiles AS m, draws_of('missile', m.shooter, 0) AS d ORDER BY d.place;

CREATE SYSTEM note_aim IN launching WHEN (in_doom_order()) AS UPDATE level SET last_reach = auto_aim_range();

-- Doom: P_SpawnPlayerMissile.
CREATE SYSTEM aim_player_missiles IN launching AS
INSERT INTO spawns (cause, shooter, type, arrival, x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste,
                    is_drawn, swerve, quarry)
SELECT m.shooter, m.shooter, m.type, 'launched', p.x, p.y, plus(p.z, muzzle_height()), a.angle,
       along_x(missile_speed(m.type), a.angle), along_y(missile_speed(m.type), a.angle),
       fixed_mul(missile_speed(m.type), a.slope), d.see_sound, random_haste(m.shooter, 0), TRUE,
       m.swerve, CASE WHEN m.swerve IS NOT NULL THEN a.target END
FROM player_missiles AS m
JOIN position AS p ON p.entity = m.shooter
JOIN thing_defs AS d ON d.id = m.type,
auto_aim(m.shooter, TRUE) AS a;

CREATE SYSTEM forget_player_missiles IN launching AS TRUNCATE player_missiles;

-- A revenant's missile smokes and steers only on every fourth tic, so those that act on other tics fly straight.
-- Doom counts these tics from the start of the game. Doom: A_Tracer.
CREATE SYSTEM guide_missiles IN special_acting
WHEN (anyone_does('tracer')
      AND (SELECT CASE WHEN in_doom_order() THEN game_tics - 1 ELSE tics END & 3 = 0 FROM level)) AS
RUN SCHEDULE homing;

-- About 17 degrees. Doom: TRACEANGLE.
CREATE FUNCTION homing_turn() RETURNS INTEGER RETURN deg(90) / 16 * 3;

CREATE SYSTEM draw_for_smoke IN homing WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, nth, stream)
SELECT d.entity, d.reason, d.nth, d.stream
FROM actions AS a,
     (VALUES (0, 'splat'::occasion, 'puff'::stream), (1, 'smoke', 'tracer')) AS trail (behind, event, source),
     draws_of(event, a.entity, behind, source) AS d
WHERE a.action = 'tracer'
ORDER BY behind, d.place;

-- A fault kept in Doom's order: after a punch, the puffs are as brief as a fist's until something else shoots.
CREATE SYSTEM trail_smoke IN homing AS
INSERT INTO spawns (cause, type, x, y, z, momentum_z, state, haste, is_drawn)
SELECT a.entity, CASE WHEN behind = 0 THEN puff_type() ELSE smoke_type() END,
       minus(p.x, m.x * behind), minus(p.y, m.y * behind),
       plus(p.z, splat_offset(a.entity, 0) * (1 - behind)), fixed(1),
       CASE WHEN behind = 0 AND (SELECT last_reach = melee_range() FROM level)
            THEN (SELECT spawn_state + 2 FROM thing_defs WHERE id = puff_type()) END AS brief_state,
       CASE WHEN brief_state IS NULL THEN random_haste(a.entity, behind) ELSE 0 END, TRUE
FROM actions AS a
JOIN position AS p ON p.entity = a.entity
JOIN momentum AS m ON m.entity = a.entity,
generate_series(0, 1) AS tics (behind)
WHERE a.action = 'tracer';

CREATE VIEW homing_missiles AS
SELECT a.entity, missile_speed(t.type) AS speed, t.angle,
       wrap(t.angle + clamp(wrap_signed(bearing(t.x, t.y, goal.x, goal.y) - t.angle),
                            -homing_turn(), homing_turn())) AS new_angle,
       climb_rate(minus(plus(goal.z, fixed(40)), t.z), rough_distance(t.x, t.y, goal.x, goal.y), speed) AS wanted_climb
FROM actions AS a
JOIN things AS t ON t.entity = a.entity
JOIN projectile AS shot ON shot.entity = a.entity
JOIN position AS goal ON goal.entity = shot.quarry
JOIN health AS h ON h.entity = shot.quarry
WHERE a.action = 'tracer' AND h.points > 0;

CREATE SYSTEM steer_missiles IN homing AS
UPDATE momentum AS m
SET x = along_x(h.speed, h.new_angle), y = along_y(h.speed, h.new_angle),
    z = plus(m.z, CASE WHEN h.wanted_climb < m.z THEN -fixed(1) / 8 ELSE fixed(1) / 8 END)
FROM homing_missiles AS h
WHERE m.entity = h.entity;

CREATE SYSTEM turn_missiles IN homing AS
UPDATE position AS p SET angle = h.new_angle FROM homing_missiles AS h WHERE p.entity = h.entity;

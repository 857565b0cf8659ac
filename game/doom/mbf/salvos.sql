-- The bullets and missiles of MBF's actions, for monsters and weapons alike. A salvo has rounds, counted from 0. Waves
-- loose them all at once, and in Doom's order each has all its effects before the next.

CREATE FUNCTION most_rounds() RETURNS INTEGER RETURN 10000;

CREATE PROCEDURE loose_salvos() LANGUAGE plpgsql AS $$
DECLARE
    salvo INTEGER;
BEGIN
    IF NOT in_doom_order() THEN
        UPDATE salvos SET first_round = 0, last_round = least(rounds, most_rounds()) - 1;
        RUN SCHEDULE loosing;
        TRUNCATE salvos RESTART IDENTITY;
        RETURN;
    END IF;

    salvo := (SELECT min(id) FROM salvos WHERE first_round IS NULL);
    FOR round IN 0..(SELECT least(greatest(rounds, 1), most_rounds()) - 1 FROM salvos WHERE id = salvo) LOOP
        UPDATE salvos SET first_round = round, last_round = least(round, greatest(rounds, 0) - 1) WHERE id = salvo;
        RUN SCHEDULE loosing;
        UPDATE salvos SET last_round = NULL WHERE id = salvo;
        CALL settle();
        RUN SCHEDULE swerving;
    END LOOP;
    DELETE FROM salvos WHERE id = salvo;
END $$;

CREATE VIEW loosed_rounds AS
SELECT s.shooter, s.action, s.target, s.facing, s.slope, round, s.first_nth + round AS nth, x.*
FROM salvos AS s
JOIN arguments AS x ON x.state = s.state,
generate_series(s.first_round, s.last_round) AS numbers (round);

CREATE FUNCTION any_salvo_is(wanted action) RETURNS BOOLEAN RETURN EXISTS (SELECT FROM salvos WHERE action = wanted);

-- A mushroom's first round is its blast, and its fireballs take the mushroom itself for their target.
CREATE SYSTEM draw_for_rounds IN loosing WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT d.entity, d.reason, d.nth
FROM loosed_rounds AS r
LEFT JOIN body AS goal ON goal.entity = r.target,
draws_of(CASE WHEN r.action IN ('monster_bullet_attack', 'weapon_bullet_attack') THEN 'tilted_pellet'::occasion
              WHEN r.action = 'fire_old_bfg' THEN 'stray_missile'
              WHEN goal.is_shadow THEN 'blurred_missile'
              ELSE 'missile' END, r.shooter, r.nth) AS d
WHERE CASE r.action WHEN 'mushroom' THEN r.round > 0 ELSE r.action <> 'weapon_projectile' END
ORDER BY d.place;

CREATE FUNCTION thrown_damage(thing INTEGER, nth INTEGER, damage INTEGER, die INTEGER) RETURNS INTEGER
RETURN wrap_signed((roll(thing, 'pellet_damage', nth) % greatest(abs(die::BIGINT), 1) + 1) * damage);

-- Up to `degrees` either way. MBF21: P_RandomHitscanAngle.
CREATE FUNCTION stray(thing INTEGER, reason draw, nth INTEGER, degrees INTEGER) RETURNS INTEGER
RETURN wrap_signed(rough_angle(abs(degrees::BIGINT)) * spread(thing, reason, nth) / 255);

-- MBF21: A_MonsterBulletAttack and A_WeaponBulletAttack.
CREATE SYSTEM loose_bullets IN loosing
WHEN (any_salvo_is('monster_bullet_attack') OR any_salvo_is('weapon_bullet_attack')) AS
INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
SELECT shooter, nth, wrap(facing + stray(shooter, 'pellet_spread', nth, arg1)),
       plus(slope, slope_of(stray(shooter, 'pellet_slope', nth, arg2))), bullet_range(),
       thrown_damage(shooter, nth, arg4, arg5)
FROM loosed_rounds
WHERE action IN ('monster_bullet_attack', 'weapon_bullet_attack');

-- MBF21: A_MonsterProjectile.
CREATE SYSTEM loose_missiles IN loosing WHEN (any_salvo_is('monster_projectile')) AS
INSERT INTO spawns (cause, shooter, quarry, type, arrival, is_drawn, swerve,
                    x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste)
SELECT r.shooter, r.shooter, r.target, r.arg1 - 1, 'launched', TRUE, r.state, m.*
FROM loosed_rounds AS r, aimed_missile(r.shooter, r.target, minus(r.arg1, 1), 0, r.nth) AS m
WHERE r.action = 'monster_projectile';

-- MBF21: A_WeaponProjectile.
CREATE SYSTEM loose_player_missiles IN loosing WHEN (any_salvo_is('weapon_projectile')) AS
INSERT INTO player_missiles (shooter, type, swerve)
SELECT r.shooter, d.id, r.state
FROM loosed_rounds AS r
JOIN thing_defs AS d ON d.id = minus(r.arg1, 1)
WHERE r.action = 'weapon_projectile';

-- A green bolt and a red one, which stray by up to 7.5 degrees sideways and 9 up or down. MBF: A_FireOldBFG.
CREATE SYSTEM loose_bolts IN loosing WHEN (any_salvo_is('fire_old_bfg')) AS
INSERT INTO spawns (cause, shooter, type, arrival, is_drawn, x, y, z, angle, momentum_x, momentum_y, momentum_z, haste)
SELECT r.shooter, r.shooter, d.id, 'launched', TRUE, p.x, p.y, plus(p.z, minus(fixed(62), h.y)),
       wrap(p.angle + ((roll(r.shooter, 'pellet_spread', r.nth) & 127) - 64) * (deg(90) / 768)) AS direction,
       25 * cosine(direction), 25 * sine(direction),
       25 * tangent(((roll(r.shooter, 'pellet_slope', r.nth) & 127) - 64) * (deg(90) / 640)),
       random_haste(r.shooter, r.nth)
FROM loosed_rounds AS r
JOIN position AS p ON p.entity = r.shooter
JOIN avatar AS a ON a.entity = r.shooter
JOIN hands AS h ON h.player = a.player
JOIN thing_defs AS d ON d.name = CASE r.round WHEN 0 THEN 'green plasma bolt' ELSE 'red plasma bolt' END
WHERE r.action = 'fire_old_bfg';

-- A mushroom aims a fireball at every point of a grid, 8 units apart, that reaches as far as its type's damage. The
-- further the point, the higher. MBF: A_Mushroom.
CREATE FUNCTION mushroom_width(damage INTEGER) RETURNS INTEGER
RETURN CASE WHEN damage < 0 THEN 0 ELSE least(damage / 4 + 1, 99) END;

CREATE SYSTEM grow_mushrooms IN mbf_acting WHEN (anyone_does('mushroom')) AS
INSERT INTO salvos (shooter, action, state, target, rounds, first_nth)
SELECT c.entity, c.action, c.state, c.entity, 1 + mushroom_width(d.damage) * mushroom_width(d.damage), first_nth()
FROM calls AS c
JOIN body AS b ON b.entity = c.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE c.action = 'mushroom';

CREATE PROCEDURE loose_mushrooms() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO blasts (origin, attacker, strength)
    SELECT shooter, target_of(shooter), usual_blast() FROM loosed_rounds WHERE action = 'mushroom' AND round = 0;

    INSERT INTO spawns (cause, shooter, type, arrival, is_drawn, swerve,
                        x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste)
    SELECT r.shooter, r.shooter, ball.id, 'launched', TRUE, r.state, m.*
    FROM loosed_rounds AS r
    JOIN things AS t ON t.entity = r.shooter
    JOIN thing_defs AS d ON d.id = t.type
    JOIN thing_defs AS ball ON ball.name = 'mancubus fireball',
    LATERAL (SELECT (r.round - 1) / greatest(mushroom_width(d.damage), 1) * 8::BIGINT - d.damage AS east,
                    (r.round - 1) % greatest(mushroom_width(d.damage), 1) * 8::BIGINT - d.damage AS north,
                    rough_distance(east, north)::BIGINT * coalesce(nullif(r.unknown1, 0), fixed(4)) AS rise) AS goal,
    missile_toward(r.shooter, plus(t.x, goal.east << 16), plus(t.y, goal.north << 16), plus(t.z, goal.rise),
                   t.is_shadow, ball.id, 0, r.nth) AS m
    WHERE r.action = 'mushroom' AND r.round > 0
    ORDER BY r.shooter, r.round;
END $$;

CREATE SYSTEM loose_mushrooms IN loosing WHEN (any_salvo_is('mushroom')) AS CALL loose_mushrooms();

-- A missile is launched as usual, and altered only when its first move has had its effects. So one that bursts at the
-- muzzle drifts as it explodes.
CREATE SYSTEM note_swerves IN arriving WHEN (in_mbf()) AS
INSERT INTO swerves (entity, state) SELECT entity, swerve FROM spawns WHERE swerve IS NOT NULL;

-- A projectile's arguments turn it, pitch it, and shift it to its shooter's right and upward.
CREATE VIEW swerving_missiles AS
SELECT w.entity, s.action = 'mushroom' AS is_debris, coalesce(nullif(x.unknown2, 0), fixed(1) / 2) AS slowing,
       missile_speed(t.type) AS speed, wrap(t.angle + exact_angle(x.arg2)) AS angle,
       slope_of(sign(x.arg3)::BIGINT * wrap_signed(rough_angle(abs(x.arg3::BIGINT)))) AS slope,
       x.arg4 AS shift, coalesce(source.angle, 0) - deg(90) AS shift_angle, x.arg5 AS lift
FROM swerves AS w
JOIN arguments AS x ON x.state = w.state
JOIN state_defs AS s ON s.id = w.state
JOIN things AS t ON t.entity = w.entity
JOIN projectile AS shot ON shot.entity = w.entity
LEFT JOIN position AS source ON source.entity = shot.shooter;

CREATE SYSTEM alter_momenta IN swerving AS
UPDATE momentum AS m
SET x = CASE WHEN w.is_debris THEN fixed_mul(m.x, w.slowing) ELSE along_x(w.speed, w.angle) END,
    y = CASE WHEN w.is_debris THEN fixed_mul(m.y, w.slowing) ELSE along_y(w.speed, w.angle) END,
    z = CASE WHEN w.is_debris THEN fixed_mul(m.z, w.slowing) ELSE plus(m.z, fixed_mul(w.speed, w.slope)) END
FROM swerving_missiles AS w
WHERE m.entity = w.entity;

CREATE SYSTEM shift_missiles IN swerving AS
UPDATE position AS p
SET angle = w.angle, z = plus(p.z, w.lift),
    x = plus(p.x, along_x(w.shift, w.shift_angle)), known_x = plus(p.x, along_x(w.shift, w.shift_angle)),
    y = plus(p.y, along_y(w.shift, w.shift_angle)), known_y = plus(p.y, along_y(w.shift, w.shift_angle))
FROM swerving_missiles AS w
WHERE p.entity = w.entity AND NOT w.is_debris;

CREATE SYSTEM weigh_debris IN swerving AS
UPDATE body AS b SET is_weightless = FALSE FROM swerving_missiles AS w WHERE b.entity = w.entity AND w.is_debris;

CREATE SYSTEM forget_swerves IN swerving AS TRUNCATE swerves;

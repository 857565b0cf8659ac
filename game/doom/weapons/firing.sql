-- Shots. The action of the state says what is fired, and the weapon in hand supplies the ammunition and the flash.
-- The two differ only when a patch has moved the actions about. Then the first weapon that has the action says it.

CREATE FUNCTION bullet_reach() RETURNS INTEGER RETURN fixed(2048);

CREATE VIEW first_firers AS SELECT fire_action, min(id) AS id FROM weapon_defs GROUP BY fire_action;

CREATE VIEW attempted_shots AS
SELECT h.player, h.entity, h.state, h.is_repeating, h.ammo, h.flash_state, h.attack_state, h.kick,
       shot_cost(CASE WHEN d.melee_reach IS NULL THEN h.own_cost END, d.ammo_per_shot) AS cost,
       d.* EXCLUDE (ammo, flash_state, attack_state, kick)
FROM handlings AS h
JOIN weapon_defs AS d ON d.fire_action = h.action
WHERE d.id = CASE WHEN h.fire_action = h.action THEN h.weapon
                  ELSE (SELECT id FROM first_firers WHERE fire_action = h.action) END;

-- A weapon that fires several times for one pull of the trigger may run out on the way.
CREATE VIEW shots AS
SELECT * FROM attempted_shots WHERE flash <> 'matching' OR ammo IS NULL OR ammo_left(player, ammo) > 0;

CREATE SYSTEM fire_weapons IN handling
WHEN (EXISTS (SELECT FROM hand_actions AS a JOIN weapon_defs AS d ON d.fire_action = a.action)) AS
RUN SCHEDULE firing;

CREATE VIEW muzzle_flashes AS
SELECT player, entity, kick, missile_type IS NULL AS lights_body,
       flash_state + CASE flash WHEN 'either' THEN roll(entity, 'muzzle_flash') & 1
                                WHEN 'matching' THEN state - attack_state
                                ELSE 0 END AS state
FROM shots
WHERE flash <> 'none'
UNION ALL
SELECT player, entity, kick, TRUE, flash_state FROM handlings WHERE action = 'gun_flash';

CREATE PROCEDURE start_flashes() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hand_layers AS l
    SET entering = s.id
    FROM muzzle_flashes AS f
    JOIN state_defs AS s ON s.id = f.state
    WHERE l.player = f.player AND l.layer = flash_layer();

    INSERT INTO poses SELECT DISTINCT player, firing_pose() FROM muzzle_flashes WHERE lights_body
    ON CONFLICT (player) DO UPDATE SET state = excluded.state;

    -- Boom: A_FireSomething.
    IF in_boom() AND (SELECT weapon_recoil FROM ruleset) THEN
        UPDATE momentum AS m
        SET x = plus(m.x, along_x(f.kick * usual_thrust(), t.angle + deg(180))),
            y = plus(m.y, along_y(f.kick * usual_thrust(), t.angle + deg(180)))
        FROM muzzle_flashes AS f
        JOIN things AS t ON t.entity = f.entity
        WHERE m.entity = f.entity AND NOT t.is_ghost;
    END IF;
END $$;

-- Doom: A_GunFlash.
CREATE SYSTEM flash_before_firing IN handling WHEN (any_hand_does('gun_flash')) AS CALL start_flashes();

CREATE SYSTEM draw_for_flashes IN firing WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'muzzle_flash' FROM shots WHERE flash = 'either';

CREATE SYSTEM flash_muzzles IN firing AS CALL start_flashes();

-- Doom: A_FireMissile, A_FirePlasma and A_FireBFG.
CREATE SYSTEM launch_player_missiles IN firing AS
INSERT INTO player_missiles (shooter, type) SELECT entity, missile_type FROM shots WHERE missile_type IS NOT NULL;

-- Doom: P_GunShot and A_FireShotgun2.
CREATE VIEW pellets AS
SELECT s.entity, pellet, s.melee_reach, s.recoil, p.angle AS facing,
       CASE WHEN s.is_steady AND NOT s.is_repeating THEN 'steady_pellet'::occasion
            WHEN s.slope_scatter = 0 THEN 'pellet'
            ELSE 'tilted_pellet' END AS occasion,
       wrap(p.angle + CASE WHEN occasion = 'steady_pellet' THEN 0
                           ELSE s.scatter::BIGINT * spread(s.entity, 'pellet_spread', pellet) END) AS angle,
       s.slope_scatter::BIGINT * spread(s.entity, 'pellet_slope', pellet) AS tilt,
       s.damage * (1 + roll(s.entity, 'pellet_damage', pellet) % s.die_sides)
           * CASE WHEN has_power(s.player, 'strength') THEN s.berserk_factor ELSE 1 END AS damage
FROM shots AS s
JOIN position AS p ON p.entity = s.entity
CROSS JOIN generate_series(0, s.pellet_count - 1) AS numbers (pellet);

CREATE VIEW gun_slopes AS
SELECT s.entity, a.slope
FROM shots AS s, LATERAL auto_aim(s.entity) AS a WHERE s.melee_reach IS NULL AND s.pellet_count > 0;

CREATE SYSTEM shoot_pellets IN firing WHEN (NOT in_doom_order()) AS
INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
SELECT p.entity, p.pellet, p.angle, plus(g.slope, p.tilt), bullet_reach(), p.damage
FROM gun_slopes AS g
JOIN pellets AS p ON p.entity = g.entity;

SET origin = 'state';

-- Each blow of a fist or saw is aimed by itself.
CREATE TABLE blows (
    entity INTEGER NOT NULL,
    pellet INTEGER NOT NULL,
    angle BIGINT NOT NULL,
    slope INTEGER NOT NULL,
    reach INTEGER NOT NULL,
    damage INTEGER NOT NULL,
    recoil recoil NOT NULL,
    target INTEGER
);

SET origin = 'built_in';

CREATE SYSTEM draw_for_blows IN firing WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, nth, stream)
SELECT d.entity, d.reason, d.nth, d.stream
FROM pellets AS p,
     draws_of(p.occasion, p.entity, p.pellet, CASE WHEN p.recoil = 'drag' THEN 'saw'::stream ELSE 'punch' END) AS d
WHERE p.melee_reach IS NOT NULL
ORDER BY p.pellet, d.place;

-- Doom: A_Punch and A_Saw.
CREATE SYSTEM aim_blows IN firing WHEN (EXISTS (SELECT FROM shots WHERE melee_reach IS NOT NULL)) AS
INSERT INTO blows
SELECT p.entity, p.pellet, p.angle, coalesce(a.slope, 0), arm_reach(p.melee_reach), p.damage, p.recoil, a.target
FROM pellets AS p
LEFT JOIN LATERAL aim_at_foes(p.entity, p.angle, arm_reach(p.melee_reach)) AS a ON TRUE
WHERE p.melee_reach IS NOT NULL;

CREATE SYSTEM strike_blows IN firing AS
INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
SELECT entity, pellet, angle, slope, reach, damage FROM blows;

-- The saw jerks its holder from one side of the target to the other.
CREATE FUNCTION saw_jerk() RETURNS BIGINT RETURN deg(90) / 20;
CREATE FUNCTION saw_miss() RETURNS BIGINT RETURN deg(90) / 21;

CREATE FUNCTION dragged_angle(facing BIGINT, wanted BIGINT) RETURNS BIGINT
RETURN wrap(CASE WHEN wrap(wanted - facing) > deg(180)
                 THEN CASE WHEN wrap(facing - wanted) > saw_jerk() THEN wanted + saw_miss() ELSE facing - saw_jerk() END
                 ELSE CASE WHEN wrap(wanted - facing) > saw_jerk() THEN wanted - saw_miss() ELSE facing + saw_jerk() END
            END);

CREATE SYSTEM turn_to_targets IN firing AS
UPDATE position AS p
SET angle = CASE b.recoil WHEN 'face' THEN bearing(p.x, p.y, t.x, t.y)
                          ELSE dragged_angle(p.angle, bearing(p.x, p.y, t.x, t.y)) END
FROM blows AS b
JOIN position AS t ON t.entity = b.target
WHERE b.pellet = 0 AND b.recoil <> 'none' AND p.entity = b.entity;

CREATE SYSTEM drag_holders IN firing AS
UPDATE mind AS m
SET just_attacked = TRUE
FROM blows AS b
WHERE b.recoil = 'drag' AND b.target IS NOT NULL AND m.entity = b.entity;

CREATE SYSTEM sound_shots IN firing AS
INSERT INTO sounds (sound, entity)
SELECT CASE WHEN EXISTS (SELECT FROM blows AS b WHERE b.entity = s.entity AND b.target IS NOT NULL) THEN s.hit_sound
            ELSE s.fire_sound END,
       s.entity
FROM attempted_shots AS s;

CREATE SYSTEM forget_blows IN firing AS TRUNCATE blows;

CREATE SYSTEM spend_ammunition IN firing AS
UPDATE ammunition AS a
SET amount = greatest(a.amount - s.cost, 0)
FROM shots AS s
WHERE a.player = s.player AND a.kind = s.ammo;

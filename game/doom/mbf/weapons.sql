-- The actions of MBF and MBF21 for weapons. They belong to no weapon in particular.

CREATE SYSTEM handle_as_told IN handling
WHEN (in_mbf() AND EXISTS (SELECT FROM hand_actions WHERE is_mbf_action(action))) AS
RUN SCHEDULE mbf_handling;

CREATE VIEW hand_calls AS
SELECT h.*, x.* EXCLUDE (state) FROM handlings AS h JOIN arguments AS x ON x.state = h.state;

CREATE SYSTEM count_handling_round IN mbf_handling AS CALL count_mbf_round();

CREATE SYSTEM draw_for_hand_jumps IN mbf_handling WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'jump', first_nth() + layer FROM handlings WHERE action = 'weapon_jump';

-- MBF21: A_WeaponJump, A_CheckAmmo and A_RefireTo.
CREATE SYSTEM jump_hands IN mbf_handling AS
UPDATE hand_layers AS l
SET entering = s.id
FROM hand_calls AS c
JOIN state_defs AS s ON s.id = c.arg1
WHERE l.player = c.player AND l.layer = c.layer
  AND CASE c.action WHEN 'weapon_jump' THEN roll(c.entity, 'jump', first_nth() + c.layer) < c.arg2
                    WHEN 'check_ammo' THEN c.ammo IS NOT NULL
                                           AND ammo_left(c.player, c.ammo) < coalesce(nullif(c.arg2, 0), c.cost)
                    WHEN 'refire_to' THEN (c.arg2 <> 0 OR c.is_loaded) AND c.wants_fire AND NOT c.must_lower END;

-- MBF21: A_GunFlashTo.
CREATE PROCEDURE flash_as_told() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hand_layers AS l
    SET entering = s.id
    FROM hand_calls AS c
    JOIN state_defs AS s ON s.id = c.arg1
    WHERE c.action = 'gun_flash_to' AND l.player = c.player AND l.layer = flash_layer();

    INSERT INTO poses SELECT DISTINCT player, firing_pose() FROM hand_calls WHERE action = 'gun_flash_to' AND arg2 = 0
    ON CONFLICT (player) DO UPDATE SET state = excluded.state;
END $$;

CREATE SYSTEM flash_as_told IN mbf_handling WHEN (any_hand_does('gun_flash_to')) AS CALL flash_as_told();

-- MBF21: A_ConsumeAmmo. The old BFG spends its own.
CREATE SYSTEM consume_ammunition IN mbf_handling AS
UPDATE ammunition AS a
SET amount = clamp(a.amount - c.rounds, 0, highest_fixed())
FROM (SELECT player, ammo,
             sum(CASE action WHEN 'fire_old_bfg' THEN coalesce(own_cost, 1)
                             ELSE coalesce(nullif(arg1, 0), cost) END) AS rounds
      FROM hand_calls
      WHERE action IN ('consume_ammo', 'fire_old_bfg')
      GROUP BY player, ammo) AS c
WHERE a.player = c.player AND a.kind = c.ammo;

-- MBF21: A_WeaponSound.
CREATE SYSTEM sound_as_told IN mbf_handling WHEN (any_hand_does('weapon_sound')) AS
INSERT INTO sounds (sound, entity)
SELECT sound_numbered(arg1), CASE WHEN arg2 = 0 THEN entity END FROM hand_calls WHERE action = 'weapon_sound';

-- MBF21: A_WeaponAlert.
CREATE SYSTEM alert_as_told IN mbf_handling WHEN (any_hand_does('weapon_alert')) AS
INSERT INTO noises (maker) SELECT entity FROM handlings WHERE action = 'weapon_alert';

CREATE PROCEDURE order_player_salvos() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO salvos (shooter, action, state, facing, slope, rounds, first_nth)
    SELECT c.entity, c.action, c.state, p.angle,
           CASE c.action WHEN 'weapon_bullet_attack' THEN (SELECT slope FROM auto_aim(c.entity)) END,
           CASE c.action WHEN 'weapon_bullet_attack' THEN c.arg3 WHEN 'fire_old_bfg' THEN 2 ELSE 1 END, first_nth()
    FROM hand_calls AS c
    JOIN position AS p ON p.entity = c.entity
    WHERE c.action BETWEEN 'fire_old_bfg' AND 'weapon_bullet_attack';
    IF in_doom_order() THEN
        CALL settle();
    END IF;
END $$;

CREATE SYSTEM order_player_salvos IN mbf_handling
WHEN (EXISTS (SELECT FROM hand_actions WHERE action BETWEEN 'fire_old_bfg' AND 'weapon_bullet_attack')) AS
CALL order_player_salvos();

-- MBF21: A_WeaponMeleeAttack.
CREATE PROCEDURE strike_as_told() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws
    SELECT d.entity, d.reason, d.nth
    FROM handlings AS h, draws_of('pellet', h.entity, first_nth()) AS d
    WHERE h.action = 'weapon_melee_attack' AND in_doom_order()
    ORDER BY d.place;

    INSERT INTO blows (entity, pellet, angle, slope, reach, damage, recoil, target)
    SELECT s.entity, first_nth(), s.angle, coalesce(a.slope, 0), s.reach, s.damage, 'face', a.target
    FROM (SELECT c.entity, wrap(p.angle + spread(c.entity, 'pellet_spread', first_nth()) * (deg(90) / 4096)) AS angle,
                 greatest(coalesce(nullif(c.arg5, 0), arm_reach(melee_range())), 0) AS reach,
                 fixed_mul(thrown_damage(c.entity, first_nth(), c.arg1, c.arg2),
                           CASE WHEN has_power(c.player, 'strength') THEN c.arg3 ELSE fixed(1) END) AS damage
          FROM hand_calls AS c
          JOIN position AS p ON p.entity = c.entity
          WHERE c.action = 'weapon_melee_attack') AS s
    LEFT JOIN LATERAL aim_at_foes(s.entity, s.angle, s.reach) AS a ON TRUE;

    INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
    SELECT entity, pellet, angle, slope, reach, damage FROM blows;

    INSERT INTO sounds (sound, entity)
    SELECT sound_numbered(c.arg4), c.entity
    FROM hand_calls AS c
    JOIN blows AS b ON b.entity = c.entity
    WHERE c.action = 'weapon_melee_attack' AND b.target IS NOT NULL;

    IF in_doom_order() THEN
        CALL settle();
    END IF;
    UPDATE position AS p
    SET angle = bearing(p.x, p.y, t.x, t.y)
    FROM blows AS b
    JOIN position AS t ON t.entity = b.target
    WHERE p.entity = b.entity;
    TRUNCATE blows;
END $$;

CREATE SYSTEM strike_as_told IN mbf_handling WHEN (any_hand_does('weapon_melee_attack')) AS CALL strike_as_told();

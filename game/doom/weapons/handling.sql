-- The actions that raise, lower and sway a weapon, and that pull its trigger.

CREATE FUNCTION resting_pose() RETURNS INTEGER RETURN 149;
CREATE FUNCTION aiming_pose() RETURNS INTEGER RETURN 154;
CREATE FUNCTION firing_pose() RETURNS INTEGER RETURN 155;

-- The actions that look at the trigger and the ammunition, with what each decides. A command that names weapons
-- leaves an empty one in hand, and MBF21 then only cuts its reloading short. Doom: A_WeaponReady, A_ReFire and
-- A_CheckReload.
CREATE VIEW decisions AS
SELECT h.*,
       h.action = 'weapon_ready' AS is_ready,
       h.action <> 'check_reload' AND h.wants_fire AND NOT h.must_lower
           AND (NOT is_ready OR h.is_automatic OR NOT h.is_firing) AS pulls,
       pulls AND h.is_loaded AS attacks,
       (pulls OR NOT is_ready) AND NOT h.is_loaded AND NOT h.names_weapons AS runs_dry,
       runs_dry OR (is_ready AND h.must_lower)
           OR (in_mbf() AND h.action = 'check_reload' AND NOT h.is_loaded) AS lowers,
       is_ready AND NOT pulls AND NOT h.must_lower AS idles
FROM handlings AS h
WHERE h.action IN ('weapon_ready', 'refire', 'close_shotgun2', 'check_reload');

-- A state may put the weapon at a place on the screen. Doom: P_SetPsprite.
CREATE SYSTEM place_weapons IN handling AS
UPDATE hands AS h
SET x = wrap_signed(s.unknown1::BIGINT << 16), y = fixed(clamp(coalesce(s.unknown2, 0), -1000, 1000))
FROM hand_actions AS a
JOIN state_arguments AS s ON s.state = a.state
WHERE h.player = a.player AND a.layer = weapon_layer() AND s.unknown1 <> 0;

CREATE SYSTEM relax_bodies IN handling AS
INSERT INTO poses
SELECT h.player, resting_pose()
FROM handlings AS h
JOIN animation AS a ON a.entity = h.entity
WHERE h.action = 'weapon_ready' AND a.state IN (aiming_pose(), firing_pose())
ON CONFLICT (player) DO UPDATE SET state = excluded.state;

CREATE SYSTEM sound_handling IN handling AS
INSERT INTO sounds (sound, entity)
SELECT CASE WHEN h.action = 'weapon_ready' AND h.state = h.ready_state THEN h.idle_sound ELSE s.sound END AS heard,
       h.entity
FROM handlings AS h
LEFT JOIN handling_sounds AS s ON s.action = h.action
WHERE heard <> 'none';

-- The weapon swings from side to side in 64 tics, and dips twice meanwhile.
CREATE SYSTEM sway_weapons IN handling AS
UPDATE hands AS h
SET x = fixed(1) + along_x(d.bob, (level_time() & 63)::BIGINT << 26),
    y = weapon_top() + along_y(d.bob, (level_time() & 31)::BIGINT << 26),
    is_firing = d.wants_fire
FROM decisions AS d
WHERE d.idles AND h.player = d.player;

-- Doom: P_CheckAmmo.
CREATE FUNCTION best_weapon(who INTEGER) RETURNS INTEGER
RETURN (SELECT arg_max(id, preference)
        FROM usable_weapons
        WHERE player = who AND (ammo IS NULL OR ammo_left(who, ammo) >= least_ammo));

-- Doom: P_FireWeapon.
CREATE PROCEDURE follow_decisions() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hand_layers AS l
    SET entering = CASE WHEN d.attacks THEN d.attack_state ELSE d.lower_state END
    FROM decisions AS d
    WHERE (d.attacks OR d.lowers) AND l.player = d.player AND l.layer = weapon_layer();

    INSERT INTO poses SELECT player, aiming_pose() FROM decisions WHERE attacks
    ON CONFLICT (player) DO UPDATE SET state = excluded.state;

    INSERT INTO noises (maker) SELECT entity FROM decisions WHERE attacks AND NOT is_silent;

    UPDATE hands AS h
    SET is_firing = h.is_firing OR (d.is_ready AND d.pulls),
        is_repeating = CASE WHEN d.action IN ('refire', 'close_shotgun2') THEN d.pulls ELSE h.is_repeating END,
        next_weapon = CASE WHEN d.runs_dry THEN best_weapon(d.player) ELSE h.next_weapon END
    FROM decisions AS d
    WHERE NOT d.idles AND h.player = d.player;
END $$;

CREATE SYSTEM pull_triggers IN handling WHEN (EXISTS (SELECT FROM decisions WHERE NOT idles)) AS
CALL follow_decisions();

CREATE VIEW weapons_put_away AS
SELECT h.player, h.entity, w.id AS weapon, w.raise_state, w.raise_sound
FROM handlings AS h
JOIN weapon_defs AS w ON w.id = coalesce(h.next_weapon, h.weapon)
WHERE h.action = 'lower' AND h.y = weapon_bottom() AND h.life = 'alive';

-- Doom: P_BringUpWeapon.
CREATE PROCEDURE swap_weapons() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hand_layers AS l
    SET entering = n.raise_state
    FROM weapons_put_away AS n
    WHERE l.player = n.player AND l.layer = weapon_layer();
    IF FOUND THEN
        INSERT INTO sounds (sound, entity) SELECT raise_sound, entity FROM weapons_put_away;
        UPDATE players AS pl SET weapon = n.weapon FROM weapons_put_away AS n WHERE pl.player = n.player;
        UPDATE hands AS h SET next_weapon = NULL, y = lowest_hold()
        FROM weapons_put_away AS n WHERE h.player = n.player;
    END IF;
END $$;

-- Doom: A_Lower and A_Raise.
CREATE PROCEDURE slide_weapons() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hands AS h
    SET y = CASE WHEN a.action = 'lower' THEN least(h.y + weapon_speed(), weapon_bottom())
                 ELSE greatest(h.y - weapon_speed(), weapon_top()) END
    FROM hand_actions AS a
    WHERE a.action IN ('lower', 'raise') AND h.player = a.player;

    UPDATE hand_layers AS l
    SET entering = h.ready_state
    FROM handlings AS h
    WHERE h.action = 'raise' AND h.y = weapon_top() AND l.player = h.player AND l.layer = weapon_layer();

    CALL swap_weapons();
END $$;

CREATE SYSTEM raise_and_lower_weapons IN handling
WHEN (EXISTS (SELECT FROM hand_actions WHERE action IN ('lower', 'raise'))) AS
CALL slide_weapons();

-- Doom: A_Light0 to A_Light2.
CREATE SYSTEM light_surroundings IN handling AS
UPDATE hands AS h
SET extra_light = CASE a.action WHEN 'light0' THEN 0 WHEN 'light1' THEN 1 ELSE 2 END
FROM hand_actions AS a
WHERE a.action IN ('light0', 'light1', 'light2') AND h.player = a.player;

-- The weapon in a player's hands and its flash are two layers, each running through states as a thing does.
-- Entering a state emits its action, and the systems of `handling` may send a layer on to another state at once.

SET origin = 'state';

CREATE TABLE hand_layers (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    layer INTEGER NOT NULL,
    state INTEGER NOT NULL DEFAULT 0, -- 0 shows nothing
    tics INTEGER NOT NULL DEFAULT -1,
    entering INTEGER,                 -- for change_hands()
    PRIMARY KEY (player, layer)
);

CREATE TABLE hand_actions (
    player INTEGER NOT NULL,
    state INTEGER NOT NULL,
    action action NOT NULL,
    layer INTEGER NOT NULL DEFAULT 0
);

-- The last state that each player's weapon has asked of the player's body in this tic.
CREATE TABLE poses (player INTEGER PRIMARY KEY, state INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION weapon_layer() RETURNS INTEGER RETURN 0;
CREATE FUNCTION flash_layer() RETURNS INTEGER RETURN 1;

CREATE FUNCTION weapon_top() RETURNS INTEGER RETURN fixed(32);
CREATE FUNCTION weapon_bottom() RETURNS INTEGER RETURN fixed(128);
CREATE FUNCTION weapon_speed() RETURNS INTEGER RETURN fixed(6);

-- Where a weapon starts to rise.
CREATE FUNCTION lowest_hold() RETURNS INTEGER RETURN weapon_bottom() + CASE WHEN in_mbf() THEN fixed(2) ELSE 0 END;

CREATE VIEW held_sprites AS
SELECT l.player, l.layer, l.state, h.x, h.y, h.previous_x, h.previous_y
FROM hand_layers AS l
JOIN hands AS h ON h.player = l.player
WHERE l.state <> 0;

CREATE FUNCTION shot_cost(own INTEGER, usual INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_mbf() THEN coalesce(own, usual) ELSE usual END;

-- Each action with its player, and the weapon that the player holds.
CREATE VIEW handlings AS
SELECT a.player, a.layer, a.state, a.action, pl.entity, pl.health, pl.life, pl.bob, pl.weapon, c.fire AS wants_fire,
       c.names_weapons, h.next_weapon, h.y, h.is_firing, h.is_repeating, w.* EXCLUDE (id),
       h.next_weapon IS NOT NULL OR pl.health = 0 AS must_lower,
       shot_cost(w.own_cost, w.ammo_per_shot) AS cost,
       w.ammo IS NULL OR ammo_left(a.player, w.ammo) >= cost AS is_loaded
FROM hand_actions AS a
JOIN players AS pl ON pl.player = a.player
JOIN commands AS c ON c.player = a.player
JOIN hands AS h ON h.player = a.player
JOIN weapon_defs AS w ON w.id = pl.weapon;

CREATE FUNCTION any_hand_does(wanted action) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM hand_actions WHERE action = wanted);

-- Doom: P_SetPsprite.
CREATE PROCEDURE change_hands() LANGUAGE plpgsql AS $$
BEGIN
    FOR round IN 1..1000 LOOP
        INSERT INTO hand_actions
        SELECT l.player, l.entering, s.action, l.layer FROM hand_layers AS l JOIN state_defs AS s ON s.id = l.entering;
        IF NOT FOUND THEN
            RETURN;
        END IF;

        UPDATE hand_layers AS l
        SET state = s.id, tics = s.tics, entering = CASE WHEN s.tics = 0 AND s.id <> 0 THEN s.next_state END
        FROM state_defs AS s
        WHERE s.id = l.entering;

        RUN SCHEDULE handling;
        TRUNCATE hand_actions;
    END LOOP;
    RAISE EXCEPTION 'a weapon passed through 1000 states in one tic'
        USING HINT = 'Look for a loop of states that last 0 tics.';
END $$;

-- A flash that the weapon starts has its first tic counted at once. Doom: P_MovePsprites.
CREATE PROCEDURE advance_hands() LANGUAGE plpgsql AS $$
BEGIN
    FOR turn IN weapon_layer()..flash_layer() LOOP
        UPDATE hand_layers AS l
        SET tics = l.tics - 1, entering = CASE WHEN l.tics = 1 THEN s.next_state END
        FROM state_defs AS s
        WHERE l.layer = turn AND l.tics > 0 AND s.id = l.state AND is_thinking(l.player);
        IF FOUND THEN
            CALL change_hands();
        END IF;
    END LOOP;

    INSERT INTO state_changes (entity, state)
    SELECT pl.entity, p.state FROM poses AS p JOIN players AS pl ON pl.player = p.player WHERE pl.life = 'alive';
    TRUNCATE poses;
END $$;

CREATE SYSTEM remember_hands IN tic_start AS
UPDATE hands SET previous_x = x, previous_y = y WHERE previous_x <> x OR previous_y <> y;

CREATE VIEW usable_weapons AS
SELECT a.player, w.* FROM arsenals AS a JOIN weapon_defs AS w ON w.id = a.weapon WHERE w.edition <= game_edition();

-- A weapon key gives the better of its two weapons first, such as the chainsaw for the fist, and then swaps between
-- them. It goes back to bare fists only for a player who is berserk. Doom: P_PlayerThink.
CREATE FUNCTION usual_weapon_for_key(who INTEGER, key INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN better.id IS NULL THEN w.id
                    WHEN pl.weapon = better.id AND (w.berserk_factor = 1 OR has_power(who, 'strength')) THEN w.id
                    ELSE better.id END
        FROM players AS pl, weapon_defs AS w
        LEFT JOIN usable_weapons AS better ON better.player = who AND better.id = w.upgrade
        WHERE pl.player = who AND w.id = (SELECT min(id) FROM weapon_defs WHERE slot = key));

-- Further weapons on the same key take their turns after those.
CREATE FUNCTION weapon_for_key(who INTEGER, key INTEGER) RETURNS INTEGER
RETURN (SELECT coalesce((
            SELECT u.id
            FROM usable_weapons AS u
            WHERE u.player = who AND u.slot = key AND u.id > (SELECT min(id) FROM weapon_defs WHERE slot = key)
              AND ((held.slot = key AND u.id > held.id) OR usual = held.id
                   OR NOT EXISTS (SELECT FROM arsenals WHERE player = who AND weapon = usual))
            ORDER BY (held.slot = key AND u.id <= held.id) IS TRUE, u.id
            LIMIT 1), usual)
        FROM players AS pl
        JOIN weapon_defs AS held ON held.id = pl.weapon,
        LATERAL (SELECT usual_weapon_for_key(who, key)) AS first (usual)
        WHERE pl.player = who);

CREATE SYSTEM choose_weapons IN player_actions
WHEN (EXISTS (SELECT FROM commands WHERE coalesce(slot, weapon) IS NOT NULL)) AS
UPDATE hands AS h
SET next_weapon = choices.weapon
FROM (SELECT c.player, pl.weapon AS held, coalesce(weapon_for_key(c.player, c.slot), c.weapon) AS weapon
      FROM commands AS c
      JOIN living_players AS pl ON pl.player = c.player) AS choices
WHERE h.player = choices.player AND choices.weapon <> choices.held
  AND EXISTS (SELECT FROM usable_weapons AS u WHERE u.player = choices.player AND u.id = choices.weapon);

CREATE SYSTEM move_weapons IN player_actions AS CALL advance_hands();

CREATE SYSTEM fade_effects IN player_actions AS RUN SCHEDULE fading;

-- Doom: P_SetupPsprites.
CREATE PROCEDURE raise_first_weapons() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM hands AS h USING entrances AS e WHERE e.is_reborn AND h.player = e.player;

    INSERT INTO hands (player, y, previous_y) SELECT player, lowest_hold(), lowest_hold() FROM entrances
    ON CONFLICT (player) DO UPDATE SET next_weapon = NULL, y = excluded.y, previous_y = excluded.y, extra_light = 0;

    INSERT INTO hand_layers (player, layer, entering)
    SELECT e.player, layer, CASE WHEN layer = weapon_layer() THEN w.raise_state END
    FROM entrances AS e
    JOIN players AS pl ON pl.player = e.player
    JOIN weapon_defs AS w ON w.id = pl.weapon
    CROSS JOIN generate_series(weapon_layer(), flash_layer()) AS layers (layer)
    ON CONFLICT (player, layer) DO UPDATE SET state = 0, tics = -1, entering = excluded.entering;

    CALL change_hands();
END $$;

CREATE SYSTEM arm_players IN player_entry AS CALL raise_first_weapons();

-- Doom: P_DropWeapon.
CREATE PROCEDURE drop_weapons() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hand_layers AS l
    SET entering = w.lower_state
    FROM deaths AS d
    JOIN avatar AS a ON a.entity = d.entity
    JOIN players AS pl ON pl.player = a.player
    JOIN weapon_defs AS w ON w.id = pl.weapon
    WHERE l.player = a.player AND l.layer = weapon_layer();
    -- In Doom's order a shot kills while change_hands() is at work, and its next round takes this up.
    IF FOUND AND NOT EXISTS (SELECT FROM hand_actions) THEN
        CALL change_hands();
    END IF;
END $$;

CREATE SYSTEM disarm_players IN dying AS CALL drop_weapons();

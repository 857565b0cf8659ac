-- Players who send what they hold, through api.hold, and leave it to the server to make a command of that.

CREATE FUNCTION match.presses(held TEXT, held_before TEXT, word TEXT) RETURNS INTEGER
RETURN match.holds(held, word) * (1 - match.holds(held_before, word));

-- A command of the player's own ends their grip.
CREATE PROCEDURE match.take_grips() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE match.members SET last_seen = match.now(), keeps_turning = FALSE WHERE role IN (SELECT role FROM inbox.input);
    CALL match.take_devices();
    DELETE FROM match.devices WHERE role IN (SELECT role FROM inbox.commands);
    DELETE FROM match.grips WHERE role IN (SELECT role FROM inbox.commands);
    UPDATE match.grips SET held = '';
    INSERT INTO match.grips (role, held)
    SELECT role, concat_ws(' ', controls, tapped_controls, buttons, tapped_buttons)
    FROM match.devices JOIN match.members USING (role)
    ON CONFLICT (role) DO UPDATE SET held = excluded.held;
END $$;

CREATE SYSTEM take_grips IN reception
WHEN (EXISTS (SELECT FROM inbox.input) OR EXISTS (SELECT FROM match.devices) OR EXISTS (SELECT FROM match.grips)) AS
CALL match.take_grips();

-- Speeds are for walking or running, and a key turns finely for its first five tics. Doom: G_BuildTiccmd.
CREATE VIEW match.wishes AS
SELECT m.player, g.held,
       match.holds(held, 'run') <> match.holds(held, 'always_run') AS runs,
       match.holds(held, 'strafe') AS sidles,
       match.holds(held, 'turn_right') - match.holds(held, 'turn_left') AS rightward,
       coalesce(dx, 0) AS mouse, coalesce(left_x, 0) AS tilt_x, coalesce(left_y, 0) AS tilt_y,
       coalesce(right_x, 0) AS twist,
       CASE WHEN runs THEN 50 ELSE 25 END
           * (1000 * (match.holds(held, 'forward') - match.holds(held, 'back')) - tilt_y) / 1000 AS forward,
       CASE WHEN runs THEN 40 ELSE 24 END
           * (1000 * (match.holds(held, 'strafe_right') - match.holds(held, 'strafe_left') + sidles * rightward) + tilt_x)
           / 1000 + 2 * sidles * mouse AS strafe,
       -1600 * twist * abs(twist) / 1000000
           - (1 - sidles) * (CASE WHEN turning_tics < 5 THEN 320 WHEN runs THEN 1280 ELSE 640 END * rightward + 8 * mouse)
           AS turn,
       match.presses(held, held_before, 'next_weapon') - match.presses(held, held_before, 'previous_weapon') AS step,
       ascii(substr(held, nullif(strpos(' ' || held, ' weapon_'), 0) + length('weapon_'))) - ascii('0') AS slot
FROM match.grips AS g
JOIN match.members AS m USING (role)
LEFT JOIN match.devices USING (role);

CREATE SYSTEM steer_by_grips IN reception WHEN (EXISTS (SELECT FROM match.grips)) AS
UPDATE commands AS c
SET forward = match.within(w.forward, match.top_speed()),
    strafe = match.within(w.strafe, match.top_speed()),
    turn = match.within(w.turn, match.top_turn()),
    fire = match.holds(w.held, 'fire') = 1,
    use = match.holds(w.held, 'use') = 1,
    slot = CASE WHEN w.slot BETWEEN 1 AND 8 THEN w.slot END
FROM match.wishes AS w
WHERE c.player = w.player;

CREATE SYSTEM cycle_weapons IN reception WHEN (EXISTS (SELECT FROM match.grips WHERE held <> held_before)) AS
UPDATE commands AS c SET slot = next_slot(c.player, w.step) FROM match.wishes AS w WHERE c.player = w.player AND w.step <> 0;

CREATE VIEW match.map_switchers AS
SELECT player
FROM match.grips JOIN match.members USING (role)
WHERE match.presses(held, held_before, 'm') + match.presses(held, held_before, 'pad_x') > 0 AND player IS NOT NULL;

-- A server does not keep track of what each player has seen, so the map has every line. It shows nobody else.
CREATE PROCEDURE match.switch_maps() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO screen.automap (player) SELECT player FROM match.map_switchers EXCEPT SELECT player FROM screen.automap;
    UPDATE screen.automap SET is_shown = NOT is_shown, revealed = 1, zoom = 2.5, shows_company = FALSE
    WHERE player IN (SELECT player FROM match.map_switchers);
END $$;

CREATE SYSTEM switch_maps IN reception WHEN (EXISTS (SELECT FROM match.map_switchers)) AS CALL match.switch_maps();

CREATE SYSTEM remember_grips IN reception AS
UPDATE match.grips
SET held_before = held,
    turning_tics = (turning_tics + 1) * (match.holds(held, 'turn_right') # match.holds(held, 'turn_left'));

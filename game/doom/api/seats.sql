-- Joining, waiting, leaving and steering, all before the game's own tic.

CREATE SYSTEM advance_match_clock IN reception AS UPDATE match.clock SET tics = tics + 1;

CREATE PROCEDURE match.enrol() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO match.members (role, last_seen)
    SELECT role, match.now() FROM inbox.wishes WHERE wants_seat ORDER BY role
    ON CONFLICT (role) DO UPDATE SET last_seen = excluded.last_seen;
END $$;

CREATE SYSTEM enrol_members IN reception AS CALL match.enrol();

CREATE SYSTEM note_activity IN reception AS
UPDATE match.members AS m
SET last_seen = match.now(), keeps_turning = c.keeps_turning
FROM inbox.commands AS c
WHERE m.role = c.role;

CREATE VIEW match.leavers AS
SELECT m.role, m.player
FROM match.members AS m
LEFT JOIN inbox.wishes AS w ON w.role = m.role, match.rules AS r
WHERE NOT w.wants_seat OR match.now() - m.last_seen > r.idle_seconds * match.tics_per_second();

-- A player's corpses go with them, since each still names its player.
CREATE PROCEDURE match.see_off() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM entities WHERE entity IN (SELECT entity FROM avatar WHERE player IN (SELECT player FROM match.leavers));
    UPDATE screen.automap SET is_shown = FALSE WHERE player IN (SELECT player FROM match.leavers);
    DELETE FROM players WHERE player IN (SELECT player FROM match.leavers);
    DELETE FROM match.members WHERE role IN (SELECT role FROM match.leavers);
END $$;

CREATE SYSTEM see_off_leavers IN reception WHEN (EXISTS (SELECT FROM match.leavers)) AS CALL match.see_off();

CREATE VIEW match.queue AS
SELECT role, row_number() OVER (ORDER BY ticket)::INTEGER AS place FROM match.members WHERE player IS NULL;

CREATE VIEW match.free_seats AS
SELECT seat, row_number() OVER (ORDER BY seat) AS place
FROM generate_series(0, (SELECT seats FROM match.rules) - 1) AS seats (seat)
WHERE seat NOT IN (SELECT player FROM match.members WHERE player IS NOT NULL);

-- A seat may have a player whom nobody steers, as in a game that was begun alone.
CREATE PROCEDURE match.seat() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO players (player) SELECT seat FROM match.queue JOIN match.free_seats USING (place) ON CONFLICT DO NOTHING;
    INSERT INTO commands (player) SELECT player FROM players ON CONFLICT DO NOTHING;
    UPDATE match.members AS m
    SET player = s.seat
    FROM match.queue AS q
    JOIN match.free_seats AS s USING (place)
    WHERE m.role = q.role;
    UPDATE game SET is_multiplayer = TRUE;
END $$;

CREATE SYSTEM seat_the_queue IN reception WHEN (EXISTS (SELECT FROM match.members WHERE player IS NULL)) AS
CALL match.seat();

CREATE SYSTEM finish_turns IN reception AS
UPDATE commands AS c SET turn = 0 FROM match.members AS m WHERE c.player = m.player AND NOT m.keeps_turning;

-- The fastest that keys can ask for, and the fastest turn that a demo can hold.
CREATE FUNCTION match.top_speed() RETURNS INTEGER RETURN 50;
CREATE FUNCTION match.top_turn() RETURNS INTEGER RETURN 127 * 256;

CREATE SYSTEM take_commands IN reception AS
UPDATE commands AS c
SET forward = clamp(given.forward, -match.top_speed(), match.top_speed()),
    strafe = clamp(given.strafe, -match.top_speed(), match.top_speed()),
    turn = clamp(given.turn, -match.top_turn(), match.top_turn()),
    fire = given.fire,
    use = given.use,
    slot = CASE WHEN given.slot BETWEEN 1 AND 8 THEN given.slot END
FROM inbox.commands AS given
JOIN match.members AS m ON m.role = given.role
WHERE c.player = m.player;

CREATE SYSTEM empty_inbox IN reception AS TRUNCATE inbox.wishes, inbox.commands;

-- For game/host/lockstep.sql, which seats players and starts episodes between tics.

CREATE VIEW match.heard_from AS SELECT role FROM inbox.commands UNION SELECT role FROM inbox.input;

CREATE PROCEDURE match.admit() LANGUAGE plpgsql AS $$
BEGIN
    CALL match.enrol();
    CALL match.see_off();
    CALL match.seat();
END $$;

CREATE PROCEDURE match.restart(new_seed INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE game SET seed = new_seed;
    UPDATE level SET game_tics = 0, past_draws = 0;
    UPDATE match.clock SET rested = 0;
    UPDATE players SET life = 'reborn';
    TRUNCATE inbox.commands, inbox.input, inbox.taps, inbox.motions, match.devices, match.grips,
             draws, faces, moods RESTART IDENTITY;
    CALL go_to_map((SELECT episode FROM game), (SELECT map FROM game));
END $$;

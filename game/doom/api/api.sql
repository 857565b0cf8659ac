-- All that a player can reach. The views and routines here run with the owner's rights.

-- In the units of a demo, where a full turn is 256. It holds until the next input.
CREATE FUNCTION api.input(forward INTEGER, strafe INTEGER, turn INTEGER, fire BOOLEAN, use BOOLEAN, weapon INTEGER)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    INSERT INTO inbox.commands
    VALUES (session_user, coalesce(forward, 0), coalesce(strafe, 0), clamp(coalesce(turn, 0), -128, 127) * 256, TRUE,
            fire IS TRUE, use IS TRUE, weapon);
END $$;

-- For a mouse: a full turn is 65,536, and is made only once. `buttons` are those of a demo.
CREATE FUNCTION api.steer(forward INTEGER, strafe INTEGER, turn INTEGER, buttons INTEGER)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    INSERT INTO inbox.commands
    VALUES (session_user, forward, strafe, turn, FALSE, presses_fire(buttons), presses_use(buttons), pressed_slot(buttons));
END $$;

-- `keys` are hints for a client to show.
CREATE VIEW api.game AS
SELECT title, width, height, tics_per_second, pixel_height, captures_mouse, is_scalable, 't' AS chat_key,
       'WASD move, Click fire, E use, Wheel weapons, M map' AS keys
FROM host.game;

CREATE VIEW api.me AS SELECT * FROM player_state WHERE player = match.own_seat();

CREATE VIEW api.frame AS SELECT x, y, rgb FROM frame WHERE match.own_seat() IS NOT NULL;

-- The same as one value: rows from the top, with three bytes for each pixel.
CREATE VIEW api.picture AS
SELECT width, height, (SELECT string_agg(substring(int4send(rgb) FROM 2), '' ORDER BY y * 4096 + x) FROM api.frame) AS rgb
FROM render.screen;

-- An origin only tells sounds apart, so that a new one can cut off the last. It does not say where it is.
CREATE VIEW api.sounds AS SELECT tic, sound, origin, volume, pan FROM match.echoes WHERE player = match.own_seat();

CREATE VIEW api.scoreboard AS
SELECT m.player, m.role AS name, pl.frags, pl.kills, pl.items, pl.secrets
FROM match.members AS m
JOIN players AS pl ON pl.player = m.player;

-- One row.
CREATE VIEW api.status AS
SELECT match.own_seat() AS player,
       (SELECT place FROM match.queue WHERE role = session_user) AS place_in_queue,
       match.now() AS clock, current_map() AS map,
       CASE WHEN EXISTS (SELECT FROM level_exit) THEN screen.intermission_music()
            ELSE screen.music_of(current_map()) END AS music,
       level_time() AS level_time,
       EXISTS (SELECT FROM level_exit) AS is_over, g.deathmatch, r.seats, r.frag_limit, r.minutes,
       match.is_paused() AS is_paused
FROM game AS g, match.rules AS r;

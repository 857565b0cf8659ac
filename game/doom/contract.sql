-- Doom's side of the host's contract, which is in game/host/contract.sql.

UPDATE host.game SET pixel_height = 1.2, captures_mouse = TRUE, is_scalable = TRUE;

CREATE OR REPLACE FUNCTION host.now() RETURNS INTEGER RETURN level_time();
CREATE OR REPLACE FUNCTION host.clock_table() RETURNS TEXT RETURN 'level';

-- A new game reaches the host as a skill and the name of a map.
CREATE PROCEDURE screen.pass_requests() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO host.requests (verb, number, words)
    SELECT CASE verb WHEN 'warp' THEN 'new_game' ELSE verb END,
           CASE verb WHEN 'new_game' THEN number % 10 WHEN 'warp' THEN (SELECT max(skill) FROM game) ELSE number END,
           CASE verb WHEN 'new_game' THEN map_name(number / 10, coalesce(nullif(words, '')::INTEGER, 1))
                     WHEN 'warp' THEN map_name(number / 100, number % 100)
                     ELSE words END
    FROM screen.requests
    ORDER BY id;
    DELETE FROM screen.requests;
END $$;

CREATE OR REPLACE FUNCTION host.press(pressed TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
DECLARE
    is_taken BOOLEAN;
BEGIN
    is_taken := screen.press(pressed);
    CALL screen.pass_requests();
    RETURN is_taken;
END $$;

CREATE OR REPLACE PROCEDURE host.release(released TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.release(released);
END $$;

CREATE OR REPLACE PROCEDURE host.point(x INTEGER, y INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.point(x, y);
    CALL screen.pass_requests();
END $$;

CREATE OR REPLACE PROCEDURE host.idle() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.settings AS s SET value = h.value
    FROM host.settings AS h WHERE h.name = s.name AND h.value <> s.value;
    CALL screen.tic();
    CALL screen.pass_requests();
END $$;

CREATE OR REPLACE PROCEDURE host.idle_view() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE view_tic;
END $$;

CREATE OR REPLACE PROCEDURE host.notify(event TEXT, news TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF event = 'title' THEN
        CALL screen.show_title();
    ELSIF event = 'game' THEN
        CALL screen.show_game();
        CALL screen.set_company(news = 'in company');
    ELSIF event = 'demo_over' THEN
        CALL screen.advance_title();
    ELSIF event = 'slots' THEN
        DELETE FROM screen.slots;
        INSERT INTO screen.slots SELECT slot, description FROM host.slots;
    ELSIF event = 'last_save' THEN
        UPDATE screen.state SET quick_slot = news::INTEGER, saved_map = current_map();
    ELSIF event = 'bindings' THEN
        UPDATE screen.state SET question = NULL, on_yes = NULL WHERE on_yes = 'wait for key';
    ELSIF event = 'dropped' AND screen.is_playing() THEN
        CALL screen.ask('DROPPED', 'play_dropped');
    ELSIF event = 'dropped' THEN
        CALL screen.request('play_dropped', 0, '');
    ELSIF event = 'message' THEN
        CALL screen.say(news);
    ELSIF event = 'failure' THEN
        news := screen.wrapped(news);
        CALL screen.ask(news || E'\n\nPress a key.', NULL);
    END IF;
    CALL screen.pass_requests();
END $$;

CREATE OR REPLACE PROCEDURE host.wipe(picture BYTEA, width INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.begin_wipe(picture, width);
END $$;

CREATE OR REPLACE VIEW host.status AS
SELECT runs_game, takes_input, shows_level AS shows_frame, has_page, music, music_loops, is_paused FROM screen.status;

CREATE OR REPLACE VIEW host.layers AS SELECT place, relation, is_in_view FROM screen.layers;
CREATE OR REPLACE VIEW host.page AS SELECT x, y, rgb FROM screen.page;
CREATE OR REPLACE VIEW host.gamma AS SELECT level, shown FROM screen.gamma;

CREATE OR REPLACE VIEW host.heard AS SELECT player, sound::TEXT AS sound, origin, volume, pan FROM audible_sounds;

CREATE OR REPLACE FUNCTION host.hearing(who INTEGER, origin INTEGER) RETURNS TABLE (volume INTEGER, pan INTEGER)
LANGUAGE sql AS $$ SELECT volume, pan FROM public.hearing(who, origin) $$;

REVOKE EXECUTE ON PROCEDURE screen.pass_requests FROM PUBLIC;

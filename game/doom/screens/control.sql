-- What the host calls: keys, the screens' own clock, and what it should run, show and play.

-- Going from one of these to another melts the picture.
CREATE FUNCTION screen.current_look() RETURNS TEXT
RETURN coalesce((SELECT 'title' FROM screen.state WHERE scene = 'title'),
                (SELECT greatest(stage, 'leaving')::TEXT FROM screen.interlude),
                'level');

CREATE PROCEDURE screen.show(new_scene screen.scene) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.close_menu();
    TRUNCATE screen.held_keys;
    UPDATE screen.state SET scene = new_scene, title_step = 0, title_tics = 0, is_paused = FALSE, quick_slot = NULL;
    UPDATE screen.state SET look = screen.current_look();
END $$;

CREATE PROCEDURE screen.show_title() LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.show('title');
END $$;

CREATE PROCEDURE screen.show_game() LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.show('game');
END $$;

CREATE SYSTEM forget_look IN level_reset AS UPDATE screen.state SET look = '', chosen_music = NULL;

CREATE PROCEDURE screen.tic() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.state SET clock = (clock + 1) & 0xFFFFFF;
    RUN SCHEDULE view_tic;
    RUN SCHEDULE screen_tic;
    IF (SELECT look FROM screen.state) <> screen.current_look() THEN
        UPDATE screen.state SET look = screen.current_look();
        IF NOT screen.is_wiping() AND NOT EXISTS (SELECT FROM screen.requests WHERE verb = 'wipe') THEN
            CALL screen.request('wipe', 0, '');
        END IF;
    END IF;
END $$;

CREATE SYSTEM hide_messages IN screen_tic WHEN (screen.setting('messages') = 0) AS
DELETE FROM messages WHERE text <> game_text('MSGOFF');

-- Whether the screens took the key, so that it must not steer the player too.
CREATE FUNCTION screen.press(pressed TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
BEGIN
    IF pressed = 'f12' THEN
        CALL screen.obey('screenshot', NULL);
    ELSIF (SELECT question IS NOT NULL FROM screen.state) THEN
        CALL screen.answer(pressed);
    ELSIF (SELECT draft IS NOT NULL FROM screen.state) THEN
        CALL screen.type_name(pressed);
    ELSIF (SELECT menu IS NOT NULL FROM screen.state) THEN
        CALL screen.steer_menu(pressed);
    ELSIF EXISTS (SELECT FROM screen.shortcuts WHERE key_name = pressed) THEN
        CALL screen.play('swtchn');
        CALL screen.obey((SELECT command FROM screen.shortcuts WHERE key_name = pressed),
                         (SELECT subject FROM screen.shortcuts WHERE key_name = pressed));
    ELSIF NOT screen.is_playing() OR screen.is_at('ending') THEN
        CALL screen.play('swtchn');
        CALL screen.open_menu('main');
    ELSIF pressed = 'pause' THEN
        UPDATE screen.state SET is_paused = NOT is_paused;
    ELSIF screen.is_in_level() THEN
        IF length(pressed) = 1 THEN
            CALL screen.watch_for_cheats(pressed);
        END IF;
        RETURN screen.steer_picture(pressed);
    ELSE
        RETURN FALSE;
    END IF;
    RETURN TRUE;
END $$;

-- A menu stops a game, but not a demo.
CREATE VIEW screen.status AS
SELECT s.scene <> 'title' AND NOT s.is_paused AND NOT screen.is_wiping()
       AND NOT (s.scene = 'game' AND has_menu) AS runs_game,
       s.scene = 'game' AND NOT has_menu AS takes_input,
       s.scene <> 'title' AND NOT EXISTS (SELECT FROM screen.interlude) AS shows_level,
       NOT shows_level OR has_menu OR screen.shows_pause() AS has_page,
       m.lump AS music, m.loops AS music_loops, s.is_paused
FROM screen.state AS s, screen.music AS m,
     LATERAL (SELECT s.menu IS NOT NULL OR s.question IS NOT NULL AS has_menu) AS overlay;

-- What the menus' commands do, and which keys give them.

CREATE PROCEDURE screen.close_menu() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.state SET menu = NULL, question = NULL, on_yes = NULL, draft = NULL;
END $$;

CREATE PROCEDURE screen.open_menu(wanted TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF wanted = 'save' AND NOT screen.is_in_level() THEN
        CALL screen.ask('SAVEDEAD', NULL);
    ELSE
        UPDATE screen.state SET menu = wanted;
    END IF;
END $$;

-- For what replaces the game on show.
CREATE PROCEDURE screen.leave_for(new_verb TEXT, new_number INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.close_menu();
    CALL screen.request('wipe', 0, '');
    CALL screen.request(new_verb, new_number, '');
END $$;

-- The request's words are the number of the first map, if that is not 1.
CREATE PROCEDURE screen.start_game(skill INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    chosen INTEGER := (SELECT episode - 1 FROM screen.state);
BEGIN
    CALL screen.close_menu();
    CALL screen.request('wipe', 0, '');
    CALL screen.request('new_game',
                        coalesce((SELECT episode FROM screen.episodes WHERE place = chosen), 1) * 10 + skill,
                        coalesce((SELECT nullif(map, 1)::TEXT FROM screen.episodes WHERE place = chosen), ''));
END $$;

CREATE PROCEDURE screen.save(to_slot INTEGER, title TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.close_menu();
    INSERT INTO screen.slots VALUES (to_slot, title)
    ON CONFLICT (slot) DO UPDATE SET description = excluded.description;
    UPDATE screen.state SET quick_slot = to_slot;
    CALL screen.request('save', to_slot, title);
END $$;

-- The questions that come before something is lost.
CREATE PROCEDURE screen.confirm(command TEXT) LANGUAGE plpgsql AS $$
DECLARE
    quick TEXT := screen.slot_name((SELECT quick_slot FROM screen.state));
BEGIN
    IF command = 'ask to quit' THEN
        CALL screen.ask(game_text('QUITMSG') || E'\n\n' || game_text('DOSY'), 'quit');
    ELSIF command = 'ask to start' THEN
        CALL screen.ask('NIGHTMARE', 'start');
    ELSIF command = 'ask to end' AND screen.is_playing() THEN
        CALL screen.ask('ENDGAME', 'end');
    ELSIF command = 'ask to quicksave' AND (quick IS NULL OR NOT screen.is_in_level()) THEN
        CALL screen.open_menu('save');
    ELSIF command = 'ask to quicksave' THEN
        CALL screen.ask(replace(game_text('QSPROMPT'), '%s', quick), 'quicksave');
    ELSIF command = 'ask to quickload' AND quick IS NULL THEN
        CALL screen.ask('QSAVESPOT', NULL);
    ELSIF command = 'ask to quickload' THEN
        CALL screen.ask(replace(game_text('QLPROMPT'), '%s', quick), 'quickload');
    END IF;
END $$;

CREATE PROCEDURE screen.obey(command TEXT, subject TEXT) LANGUAGE plpgsql AS $$
DECLARE
    chosen INTEGER := (SELECT c.place FROM screen.state AS s JOIN screen.cursors AS c ON c.menu = s.menu);
    quick INTEGER := (SELECT quick_slot FROM screen.state);
BEGIN
    IF command = 'open' THEN
        CALL screen.open_menu(subject);
    ELSIF command = 'new game' THEN
        CALL screen.open_menu(CASE WHEN (SELECT count(*) FROM screen.episodes) > 1 THEN 'episodes' ELSE 'skills' END);
    ELSIF command = 'episode' AND NOT (SELECT has_map(map_name(episode, map)) FROM screen.episodes WHERE place = chosen)
    THEN
        CALL screen.ask('SWSTRING', NULL);
    ELSIF command = 'episode' THEN
        UPDATE screen.state SET episode = chosen + 1, menu = 'skills';
    ELSIF command = 'start' THEN
        CALL screen.start_game(chosen + 1);
    ELSIF command = 'load' AND screen.slot_name(chosen) IS NOT NULL THEN
        CALL screen.leave_for('load', chosen);
    ELSIF command = 'quickload' THEN
        CALL screen.leave_for('load', quick);
    ELSIF command = 'name save' THEN
        UPDATE screen.state SET draft = coalesce(screen.slot_name(chosen), '');
    ELSIF command = 'quicksave' THEN
        CALL screen.save(quick, screen.slot_name(quick));
    ELSIF command = 'read on' AND NOT is_commercial() AND screen.order_picture() = 'HELP2' THEN
        CALL screen.open_menu('more help');
    ELSIF command = 'read on' THEN
        CALL screen.close_menu();
    ELSIF command = 'end' THEN
        CALL screen.leave_for('stop_demo', 0);
        CALL screen.start_title_step(0);
    ELSIF command IN ('switch', 'slide') THEN
        CALL screen.adjust(subject, 1, command = 'switch');
    ELSIF command = 'announce' THEN
        CALL screen.adjust(subject, 1, TRUE);
        CALL screen.say(CASE WHEN subject = 'gamma' THEN 'GAMMALVL' || screen.setting(subject)::TEXT
                             WHEN screen.setting(subject) = 1 THEN 'MSGON'
                             ELSE 'MSGOFF' END);
    ELSIF command IN ('quit', 'screenshot') THEN
        CALL screen.request(command, 0, '');
    ELSE
        CALL screen.confirm(command);
    END IF;
END $$;

CREATE PROCEDURE screen.answer(pressed TEXT) LANGUAGE plpgsql AS $$
DECLARE
    command TEXT := (SELECT on_yes FROM screen.state);
BEGIN
    IF command IS NULL OR pressed IN ('y', 'enter', 'n', ' ', 'escape', 'backspace') THEN
        CALL screen.play('swtchx');
        UPDATE screen.state SET question = NULL, on_yes = NULL;
        IF command IS NOT NULL AND pressed IN ('y', 'enter') THEN
            CALL screen.obey(command, NULL);
        END IF;
    END IF;
END $$;

-- A save that is given no name takes its map's.
CREATE PROCEDURE screen.type_name(pressed TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF pressed = 'enter' THEN
        CALL screen.save((SELECT place FROM screen.cursors WHERE menu = 'save'),
                         (SELECT coalesce(nullif(btrim(draft), ''), current_map()) FROM screen.state));
    ELSE
        UPDATE screen.state
        SET draft = CASE WHEN pressed = 'escape' THEN NULL
                         WHEN pressed = 'backspace' THEN left(draft, -1)
                         WHEN length(pressed) = 1 AND ascii(upper(pressed)) BETWEEN ascii(' ') AND ascii('_')
                              AND length(draft) < 22 THEN draft || upper(pressed)
                         ELSE draft END;
    END IF;
END $$;

-- The item that a key leads to, going round from the chosen one.
CREATE FUNCTION screen.item_for(pressed TEXT) RETURNS INTEGER
RETURN (SELECT other.place
        FROM screen.items AS chosen, screen.items AS other
        WHERE chosen.is_chosen AND (pressed IN ('up', 'down') OR other.hotkey = pressed)
        ORDER BY CASE WHEN pressed = 'up' THEN other.place >= chosen.place ELSE other.place <= chosen.place END,
                 CASE WHEN pressed = 'up' THEN -other.place ELSE other.place END
        LIMIT 1);

CREATE PROCEDURE screen.steer_menu(pressed TEXT) LANGUAGE plpgsql AS $$
DECLARE
    destination INTEGER := screen.item_for(pressed);
    its_command TEXT := (SELECT command FROM screen.items WHERE is_chosen);
    its_subject TEXT := (SELECT subject FROM screen.items WHERE is_chosen);
BEGIN
    IF destination IS NOT NULL THEN
        CALL screen.play('pstop');
        UPDATE screen.cursors SET place = destination WHERE menu = (SELECT menu FROM screen.state);
    ELSIF pressed IN ('left', 'right') AND its_command IN ('switch', 'slide') THEN
        CALL screen.play('stnmov');
        CALL screen.adjust(its_subject, CASE WHEN pressed = 'left' THEN -1 ELSE 1 END, its_command = 'switch');
    ELSIF pressed = 'enter' THEN
        CALL screen.play('pistol');
        CALL screen.obey(its_command, its_subject);
    ELSIF pressed = 'backspace' THEN
        CALL screen.play('swtchn');
        UPDATE screen.state AS s SET menu = (SELECT parent FROM screen.menu_defs WHERE name = s.menu);
    ELSIF pressed = 'escape' THEN
        CALL screen.play('swtchx');
        CALL screen.close_menu();
    END IF;
END $$;

-- The keys that give a command while no menu is open.
CREATE TABLE screen.shortcuts (key_name TEXT PRIMARY KEY, command TEXT NOT NULL, subject TEXT);
INSERT INTO screen.shortcuts VALUES
    ('escape', 'open', 'main'),
    ('f1', 'open', 'help'),
    ('f2', 'open', 'save'),
    ('f3', 'open', 'load'),
    ('f4', 'open', 'sound'),
    ('f5', 'switch', 'resolution'),
    ('f6', 'ask to quicksave', NULL),
    ('f7', 'ask to end', NULL),
    ('f8', 'announce', 'messages'),
    ('f9', 'ask to quickload', NULL),
    ('f10', 'ask to quit', NULL),
    ('f11', 'announce', 'gamma'),
    ('f12', 'screenshot', NULL);

-- What the menus' commands do, and which keys give them.

CREATE PROCEDURE screen.close_menu() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.state SET menu = NULL, question = NULL, on_yes = NULL, draft = NULL;
END $$;

-- Whoever died after a save of their death would come back to it.
CREATE FUNCTION screen.can_save() RETURNS BOOLEAN
RETURN screen.is_in_level() AND EXISTS (SELECT FROM players WHERE life = 'alive');

-- A save may be older than the menu, and have no cursor for it.
CREATE PROCEDURE screen.open_menu(wanted TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF wanted = 'save' AND NOT screen.can_save() THEN
        CALL screen.ask('SAVEDEAD', NULL);
    ELSE
        INSERT INTO screen.cursors (menu, place) VALUES (wanted, 0) ON CONFLICT DO NOTHING;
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

-- The menu stays open until the host has loaded the save, so that it can say why it cannot.
CREATE PROCEDURE screen.load(from_slot INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.request('load', from_slot, '');
END $$;

CREATE PROCEDURE screen.save(to_slot INTEGER, title TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.close_menu();
    INSERT INTO screen.slots VALUES (to_slot, title)
    ON CONFLICT (slot) DO UPDATE SET description = excluded.description;
    CALL screen.request('save', to_slot, title);
END $$;

-- The questions that come before something is lost.
CREATE PROCEDURE screen.confirm(command TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF command = 'ask to quit' THEN
        CALL screen.ask(game_text('QUITMSG') || E'\n\n' || game_text('DOSY'), 'quit');
    ELSIF command = 'ask to start' THEN
        CALL screen.ask('NIGHTMARE', 'start');
    ELSIF command = 'ask to end' AND screen.is_playing() THEN
        CALL screen.ask('ENDGAME', 'end');
    ELSIF command = 'ask to reset' THEN
        CALL screen.ask('RESETKEYS', 'reset_bindings');
    END IF;
END $$;

-- The two menus of saves turn together. The cursor leaves a place that the new page lacks.
CREATE PROCEDURE screen.turn_page(step INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.cursors AS c
    SET page = (i.page + step + i.pages) % i.pages
    FROM screen.items AS i
    WHERE i.is_chosen AND (c.menu = i.menu OR (c.menu IN ('load', 'save') AND i.menu IN ('load', 'save')));
    UPDATE screen.cursors SET place = 0
    WHERE menu = (SELECT menu FROM screen.state) AND NOT EXISTS (SELECT FROM screen.items WHERE is_chosen);
END $$;

CREATE PROCEDURE screen.obey(command TEXT, subject TEXT) LANGUAGE plpgsql AS $$
DECLARE
    chosen INTEGER := (SELECT c.place FROM screen.state AS s JOIN screen.cursors AS c ON c.menu = s.menu);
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
    ELSIF command = 'load' AND screen.slot_name(screen.chosen_slot()) IS NOT NULL THEN
        CALL screen.load(screen.chosen_slot());
    ELSIF command = 'quickload' THEN
        CALL screen.load(screen.quick_slot());
    ELSIF command = 'load last' THEN
        CALL screen.load((SELECT quick_slot FROM screen.state));
    ELSIF command = 'name save' THEN
        UPDATE screen.state SET draft = coalesce(screen.slot_name(screen.chosen_slot()), '');
    ELSIF command = 'quicksave' AND screen.can_save() THEN
        CALL screen.save(screen.quick_slot(), 'Quicksave: ' || current_map());
    ELSIF command = 'quicksave' THEN
        CALL screen.ask('SAVEDEAD', NULL);
    ELSIF command = 'turn page' THEN
        CALL screen.turn_page(1);
    ELSIF command = 'bind' THEN
        CALL screen.ask(replace(game_text('BINDPROMPT'), '%s', (SELECT words FROM screen.items WHERE is_chosen)),
                        'wait for key');
        CALL screen.request('bind', subject::INTEGER, '');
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
    ELSIF command IN ('quit', 'screenshot', 'reset_bindings', 'play_dropped') THEN
        CALL screen.request(command, 0, '');
    ELSE
        CALL screen.confirm(command);
    END IF;
END $$;

-- A lone player who dies goes back to the last save. If that would undo whole levels, they are asked.
CREATE PROCEDURE screen.return_to_save() LANGUAGE plpgsql AS $$
DECLARE
    last INTEGER := (SELECT quick_slot FROM screen.state);
BEGIN
    IF (SELECT saved_map = current_map() FROM screen.state) THEN
        CALL screen.obey('load last', NULL);
    ELSIF screen.slot_name(last) IS NOT NULL THEN
        CALL screen.ask(replace(game_text('QLPROMPT'), '%s', screen.slot_name(last)), 'load last');
    END IF;
END $$;

CREATE SYSTEM return_to_save IN level_reset
WHEN (EXISTS (SELECT FROM players WHERE life = 'reborn' AND entity <> 0)
      AND (SELECT scene = 'game' AND quick_slot IS NOT NULL AND NOT has_company AND NOT is_multiplayer
           FROM screen.state, game)) AS
CALL screen.return_to_save();

CREATE PROCEDURE screen.answer(pressed TEXT) LANGUAGE plpgsql AS $$
DECLARE
    command TEXT := (SELECT on_yes FROM screen.state);
BEGIN
    IF command IS NULL OR pressed IN ('y', 'enter', 'click', 'n', ' ', 'escape', 'backspace') THEN
        CALL screen.play('swtchx');
        UPDATE screen.state SET question = NULL, on_yes = NULL;
        IF command IS NOT NULL AND pressed IN ('y', 'enter', 'click') THEN
            CALL screen.obey(command, NULL);
        END IF;
    END IF;
END $$;

-- A save that is given no name takes its map's.
CREATE PROCEDURE screen.type_name(pressed TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF pressed IN ('enter', 'click') THEN
        CALL screen.save(screen.chosen_slot(),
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

-- The item under the pointer. A page of help is one item, and a slider's bar is part of its own.
CREATE FUNCTION screen.pointed_item() RETURNS INTEGER
RETURN (SELECT min(i.place)
        FROM screen.items AS i, screen.state AS s
        WHERE i.menu IN ('about', 'help', 'more help')
           OR (s.pointer_x >= i.x - 32 AND s.pointer_x < 320 - least(i.x, 60) + 32
               AND s.pointer_y - i.y + CASE WHEN i.command IN ('load', 'name save') THEN 4 ELSE 0 END
                   BETWEEN 0 AND i.spacing * CASE WHEN i.command = 'slide' THEN 2 ELSE 1 END - 1));

CREATE PROCEDURE screen.point(at_x INTEGER, at_y INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.state SET pointer_x = at_x, pointer_y = at_y;
    UPDATE screen.cursors SET place = screen.pointed_item()
    WHERE menu = (SELECT menu FROM screen.state WHERE draft IS NULL) AND place <> screen.pointed_item();
    IF FOUND THEN
        CALL screen.play('pstop');
    END IF;
END $$;

-- A click on a slider's bar moves its knob there, and one on the left arrow of a page's number turns back.
CREATE PROCEDURE screen.click(command TEXT, subject TEXT) LANGUAGE plpgsql AS $$
DECLARE
    across INTEGER := (SELECT s.pointer_x - i.x FROM screen.state AS s, screen.items AS i WHERE i.is_chosen);
BEGIN
    IF command = 'slide' THEN
        CALL screen.adjust(subject, coalesce((SELECT across / 8 - 1 - b.notch
                                              FROM screen.sliders AS b, screen.state AS s
                                              WHERE s.pointer_y - b.y BETWEEN 0 AND 15), 0), FALSE);
    ELSIF command = 'turn page' AND across < 16 THEN
        CALL screen.turn_page(-1);
    ELSE
        CALL screen.obey(command, subject);
    END IF;
END $$;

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
    ELSIF pressed IN ('left', 'right', 'pageup', 'pagedown') AND EXISTS (SELECT FROM screen.items WHERE pages > 1) THEN
        CALL screen.play('pstop');
        CALL screen.turn_page(CASE WHEN pressed IN ('left', 'pageup') THEN -1 ELSE 1 END);
    ELSIF pressed = 'delete' AND its_command = 'bind' THEN
        CALL screen.request('unbind', its_subject::INTEGER, '');
    ELSIF pressed = 'click' AND screen.pointed_item() IS NOT NULL THEN
        CALL screen.play('pistol');
        CALL screen.click(its_command, its_subject);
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
    ('f1', 'open', 'about'),
    ('f2', 'open', 'save'),
    ('f3', 'open', 'load'),
    ('f4', 'open', 'sound'),
    ('f5', 'switch', 'resolution'),
    ('f6', 'quicksave', NULL),
    ('f7', 'ask to end', NULL),
    ('f8', 'announce', 'messages'),
    ('f9', 'quickload', NULL),
    ('f10', 'ask to quit', NULL),
    ('f11', 'announce', 'gamma'),
    ('f12', 'screenshot', NULL);

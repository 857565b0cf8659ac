-- The menus as rows, and how they look. menu_keys.sql says what their commands do.

-- The items start at (x, y). A menu without a parent closes on Backspace.
CREATE TABLE screen.menu_defs (
    name TEXT PRIMARY KEY,
    parent TEXT,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    spacing INTEGER NOT NULL DEFAULT 16,
    pages INTEGER NOT NULL DEFAULT 1 CHECK (pages > 0)
);
INSERT INTO screen.menu_defs VALUES
    ('load', 'main', 80, 38, 16, 10), ('save', 'main', 80, 38, 16, 10), ('keys', 'options', 36, 8, 10, 8);
INSERT INTO screen.menu_defs VALUES
    ('main', NULL, 97, 64), ('episodes', 'main', 48, 63), ('skills', 'main', 48, 63), ('options', 'main', 60, 22),
    ('sound', 'options', 80, 64), ('about', 'main', 400, 0), ('help', 'about', 400, 0), ('more help', 'help', 400, 0);

CREATE TABLE screen.menu_titles (
    menu TEXT NOT NULL REFERENCES screen.menu_defs,
    picture TEXT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL
);
INSERT INTO screen.menu_titles VALUES
    ('main', 'M_DOOM', 94, 2), ('episodes', 'M_EPISOD', 54, 38), ('skills', 'M_NEWG', 96, 14),
    ('skills', 'M_SKILL', 54, 38), ('options', 'M_OPTTTL', 108, 4), ('sound', 'M_SVOL', 60, 38),
    ('load', 'M_LOADG', 72, 12), ('save', 'M_SAVEG', 72, 12);

-- An item shows a picture or words. A slider takes the line below it too.
CREATE TABLE screen.item_defs (
    menu TEXT NOT NULL REFERENCES screen.menu_defs,
    place INTEGER NOT NULL,
    picture TEXT,
    words TEXT,
    hotkey TEXT,
    command TEXT NOT NULL,
    subject TEXT, -- the menu that it opens, or the setting that it changes
    PRIMARY KEY (menu, place)
);
INSERT INTO screen.item_defs VALUES
    ('main', 0, 'M_NGAME', NULL, 'n', 'new game', NULL),
    ('main', 1, 'M_OPTION', NULL, 'o', 'open', 'options'),
    ('main', 2, 'M_LOADG', NULL, 'l', 'open', 'load'),
    ('main', 3, 'M_SAVEG', NULL, 's', 'open', 'save'),
    ('main', 4, 'M_RDTHIS', NULL, 'r', 'open', 'about'),
    ('main', 5, 'M_QUITG', NULL, 'q', 'ask to quit', NULL),
    ('episodes', 0, 'M_EPI1', NULL, '1', 'episode', NULL),
    ('episodes', 1, 'M_EPI2', NULL, '2', 'episode', NULL),
    ('episodes', 2, 'M_EPI3', NULL, '3', 'episode', NULL),
    ('episodes', 3, 'M_EPI4', NULL, '4', 'episode', NULL),
    ('skills', 0, 'M_JKILL', NULL, '1', 'start', NULL),
    ('skills', 1, 'M_ROUGH', NULL, '2', 'start', NULL),
    ('skills', 2, 'M_HURT', NULL, '3', 'start', NULL),
    ('skills', 3, 'M_ULTRA', NULL, '4', 'start', NULL),
    ('skills', 4, 'M_NMARE', NULL, '5', 'ask to start', NULL),
    ('options', 0, 'M_ENDGAM', NULL, 'e', 'ask to end', NULL),
    ('options', 1, 'M_MESSG', NULL, 'm', 'switch', 'messages'),
    ('options', 2, 'M_MSENS', NULL, 'm', 'slide', 'mouse_speed'),
    ('options', 3, 'M_SVOL', NULL, 's', 'open', 'sound'),
    ('options', 4, NULL, 'Always run', 'a', 'switch', 'always_run'),
    ('options', 5, NULL, 'Picture', 'p', 'open', 'picture'),
    ('options', 20, NULL, 'Keys and buttons', 'k', 'open', 'keys'),
    ('load', 6, NULL, NULL, 'q', 'load', NULL),
    ('load', 7, NULL, NULL, 'p', 'turn page', NULL),
    ('save', 7, NULL, NULL, 'p', 'turn page', NULL),
    ('keys', 12, NULL, NULL, 'p', 'turn page', NULL),
    ('keys', 13, NULL, 'Back to the usual keys', NULL, 'ask to reset', NULL),
    ('sound', 0, 'M_SFXVOL', NULL, 's', 'slide', 'sound_volume'),
    ('sound', 1, 'M_MUSVOL', NULL, 'm', 'slide', 'music_volume'),
    ('about', 0, NULL, NULL, NULL, 'open', 'help'),
    ('help', 0, NULL, NULL, NULL, 'read on', NULL),
    ('more help', 0, NULL, NULL, NULL, 'open', 'main');
INSERT INTO screen.item_defs (menu, place, hotkey, command)
SELECT menu, slot, (slot + 1)::TEXT, command
FROM (VALUES ('load', 'load'), ('save', 'name save')) AS menus (menu, command), generate_series(0, 5) AS slots (slot);

SET origin = 'state';

-- The item that the skull points at in each menu.
CREATE TABLE screen.cursors (menu TEXT PRIMARY KEY, place INTEGER NOT NULL, page INTEGER NOT NULL DEFAULT 0);
INSERT INTO screen.cursors SELECT name, CASE WHEN name = 'skills' THEN 2 ELSE 0 END FROM screen.menu_defs;

SET origin = 'built_in';

-- Doom's episodes, any more that the files have, and then those of UMAPINFO. One without a picture shows its words.
CREATE VIEW screen.episodes WITH (shared) AS
SELECT (row_number() OVER (ORDER BY rank) - 1)::INTEGER AS place, episode, map, hotkey,
       CASE WHEN screen.has_lump(picture) THEN picture END AS picture,
       CASE WHEN screen.has_lump(e.picture) THEN NULL ELSE words END AS words
FROM (SELECT number - 10 AS rank, number AS episode, 1 AS map, coalesce(i.picture, 'M_EPI' || number::TEXT) AS picture,
             coalesce(i.words, 'Episode ' || number::TEXT) AS words, coalesce(i.hotkey, number::TEXT) AS hotkey
      FROM generate_series(1, 9) AS numbers (number)
      LEFT JOIN screen.item_defs AS i ON i.menu = 'episodes' AND i.place = number - 1
      WHERE NOT is_commercial() AND (number <= 3 OR has_map(map_name(number, 1)))
        AND NOT EXISTS (SELECT FROM episode_defs AS d WHERE d.map IS NULL OR (number > 4 AND d.episode = number))
      UNION ALL
      SELECT id, episode, map, picture, words, hotkey FROM episode_defs WHERE map IS NOT NULL) AS e
QUALIFY row_number() OVER (ORDER BY rank) <= 8;

-- Each player's controls take two pages.
CREATE VIEW screen.key_items AS
SELECT id, 2 * player + nth / 12 AS page, nth % 12 AS place, replace(control, '_', ' ') AS words,
       replace(replace(replace(buttons, ' ', ' or '), '_', ' '), '`', 'under Esc') AS buttons
FROM (SELECT *, (row_number() OVER (PARTITION BY player ORDER BY id) - 1)::INTEGER AS nth FROM host.bindings) AS b;

-- The items of the open menu. Doom II's main menu has no help, and stands half a line lower.
CREATE VIEW screen.items WITH (shared) AS
SELECT i.*, i.place = c.place AS is_chosen, c.page, m.pages, m.spacing, m.x,
       m.y + CASE WHEN m.name = 'main' AND is_commercial() THEN 8 ELSE 0 END
           + m.spacing * (sum(1 + (i.command = 'slide')::INTEGER) OVER (ORDER BY i.place)::INTEGER
                          - 1 - (i.command = 'slide')::INTEGER) AS y
FROM screen.state AS s
JOIN screen.menu_defs AS m ON m.name = s.menu
JOIN screen.cursors AS c ON c.menu = m.name
JOIN (SELECT * FROM screen.item_defs WHERE menu <> 'episodes'
      UNION ALL
      SELECT 'episodes', place, picture, words, hotkey, 'episode', NULL FROM screen.episodes
      UNION ALL
      SELECT 'keys', k.place, NULL, words, NULL, 'bind', id::TEXT
      FROM screen.key_items AS k JOIN screen.cursors AS shown ON shown.menu = 'keys' AND shown.page = k.page) AS i ON i.menu = m.name
WHERE s.question IS NULL
  AND NOT (i.picture IS NOT DISTINCT FROM 'M_RDTHIS' AND is_commercial());

-- Ten pages have six slots each. The quicksave has the next one, which every page of the load menu shows.
CREATE FUNCTION screen.quick_slot() RETURNS INTEGER RETURN 60;
CREATE FUNCTION screen.slot_at(page INTEGER, place INTEGER) RETURNS INTEGER
RETURN CASE WHEN place = 6 THEN screen.quick_slot() ELSE 6 * page + place END;
CREATE FUNCTION screen.chosen_slot() RETURNS INTEGER
RETURN (SELECT screen.slot_at(c.page, c.place) FROM screen.state AS s JOIN screen.cursors AS c ON c.menu = s.menu);

-- A demo can hold a pause of its own.
CREATE FUNCTION screen.shows_pause() RETURNS BOOLEAN
RETURN (SELECT s.is_paused OR (l.is_paused AND s.scene <> 'title') FROM screen.state AS s, level AS l);

CREATE FUNCTION screen.slot_name(wanted INTEGER) RETURNS TEXT
RETURN (SELECT description FROM screen.slots WHERE slot = wanted);

CREATE VIEW screen.sliders AS
SELECT i.x, i.y + 16 AS y, s.high - s.low + 1 AS notches, screen.setting(s.name) - s.low AS notch
FROM screen.items AS i
JOIN screen.settings AS s ON s.name = i.subject
WHERE i.command = 'slide';

CREATE VIEW screen.menu_pictures AS
SELECT screen.menu_layer() AS layer, t.picture, t.x, t.y
FROM screen.items AS i JOIN screen.menu_titles AS t ON t.menu = i.menu
WHERE i.is_chosen
UNION ALL
SELECT screen.menu_layer(), page, screen.centred(page), 0
FROM (SELECT CASE WHEN menu = 'more help' THEN 'HELP2' WHEN is_commercial() THEN 'HELP' ELSE 'HELP1' END AS page
      FROM screen.items WHERE menu IN ('help', 'more help')) AS pages
UNION ALL SELECT screen.menu_layer() + 1, picture, x, y FROM screen.items
UNION ALL
SELECT screen.menu_layer() + 1, CASE WHEN screen.setting(subject) = 1 THEN 'M_MSGON' ELSE 'M_MSGOFF' END, x + 120, y
FROM screen.items WHERE subject = 'messages'
UNION ALL
SELECT screen.menu_layer() + 1,
       CASE WHEN piece = 0 THEN 'M_THERML' WHEN piece > notches THEN 'M_THERMR' ELSE 'M_THERMM' END,
       x + 8 * piece, y
FROM screen.sliders, generate_series(0, notches + 1) AS pieces (piece)
UNION ALL SELECT screen.menu_layer() + 2, 'M_THERMO', x + 8 + 8 * notch, y FROM screen.sliders
UNION ALL
SELECT screen.menu_layer() + 1, CASE piece WHEN -1 THEN 'M_LSLEFT' WHEN 24 THEN 'M_LSRGHT' ELSE 'M_LSCNTR' END,
       x + 8 * piece, y + 7
FROM screen.items, generate_series(-1, 24) AS pieces (piece)
WHERE command IN ('load', 'name save')
UNION ALL
SELECT screen.menu_layer() + 3, 'M_SKULL' || (1 + s.clock / 8 % 2)::TEXT, i.x - 32, i.y - 5
FROM screen.items AS i, screen.state AS s
WHERE i.is_chosen
UNION ALL SELECT screen.label_layer() + 5, 'M_PAUSE', 126, 4 WHERE screen.shows_pause();

CREATE FUNCTION screen.setting_words(name TEXT) RETURNS TEXT
RETURN CASE WHEN name = 'resolution' THEN split_part('Window,Classic,640 x 400,960 x 600', ',', screen.setting(name) + 1)
            WHEN name = 'screen_size' THEN split_part('Bar,Figures,None', ',', screen.setting(name) + 1)
            WHEN name = 'gamma' THEN screen.setting(name)::TEXT
            WHEN screen.setting(name) = 1 THEN 'On'
            ELSE 'Off' END;

-- The title and the first page of help say how to reach the database.
CREATE VIEW screen.hint AS
SELECT screen.label_layer() AS layer, host.hint() AS words, 181 AS y, 179 AS top
FROM screen.state
WHERE question IS NULL AND menu IS NULL AND scene = 'title' AND host.hint() <> ''
UNION ALL
SELECT screen.menu_layer(), replace(game_text('ABOUT'), '%s', host.hint()), 24, 0
FROM screen.items
WHERE menu = 'about';

CREATE VIEW screen.menu_texts AS
SELECT screen.menu_layer() + 2 AS layer, words, x, y + spacing / 2 - 4 AS y, 0 AS spacing FROM screen.items
WHERE words IS NOT NULL
UNION ALL
SELECT screen.menu_layer() + 2,
       concat('< Page ', page + 1, ' of ', pages,
              CASE WHEN menu = 'keys' THEN concat(': player ', page / 2 + 1) END, ' >'),
       x, y + spacing / 2 - 4, 0
FROM screen.items
WHERE command = 'turn page'
UNION ALL
SELECT screen.menu_layer() + 2,
       CASE WHEN length(k.buttons) > 20 THEN split_part(k.buttons, ' or ', 1) || ' or ...' ELSE k.buttons END,
       i.x + 128, i.y + 1, 0
FROM screen.items AS i JOIN screen.key_items AS k ON k.id::TEXT = i.subject
WHERE i.command = 'bind'
UNION ALL
SELECT screen.menu_layer() + 2, split_part(k.buttons, ' or ', nth + 1), 20 + 150 * (nth / 3), 166 + 9 * (nth % 3), 0
FROM screen.items AS i JOIN screen.key_items AS k ON k.id::TEXT = i.subject, generate_series(0, 5) AS buttons (nth)
WHERE i.command = 'bind' AND i.is_chosen
UNION ALL
SELECT screen.menu_layer() + 2, game_text('BINDHELP'), NULL, 150, 0 FROM screen.items WHERE is_chosen AND menu = 'keys'
UNION ALL SELECT layer + 2, words, NULL, y, 9 FROM screen.hint
UNION ALL
SELECT screen.menu_layer() + 2, screen.setting_words(subject), x + 120, y + 4, 0 FROM screen.items
WHERE words IS NOT NULL AND command = 'switch'
UNION ALL
SELECT screen.menu_layer() + 2,
       coalesce(CASE WHEN i.is_chosen THEN s.draft || '_' END, screen.slot_name(screen.slot_at(i.page, i.place)),
                game_text(CASE WHEN i.place = 6 THEN 'NOQUICKSAVE' ELSE 'EMPTYSTRING' END)),
       i.x, i.y, 0
FROM screen.items AS i, screen.state AS s
WHERE i.command IN ('load', 'name save')
UNION ALL SELECT screen.menu_layer() + 2, question, NULL, NULL, 8 FROM screen.state WHERE question IS NOT NULL;

-- Small letters are hard to read on a picture, so they get a black ground.
CREATE VIEW screen.menu_dots AS
SELECT screen.menu_layer() AS layer, i.x + across AS x, i.y + down AS y, 0 AS colour
FROM screen.items AS i, generate_series(0, 15) AS lines (down), generate_series(-3, 199) AS places (across)
WHERE (i.words IS NOT NULL OR i.command = 'turn page') AND i.menu <> 'keys'
UNION ALL
SELECT layer, x, y, 0
FROM (SELECT layer, top, 199 AS bottom FROM screen.hint
      UNION ALL
      SELECT screen.menu_layer(), 0, 199 FROM screen.items WHERE is_chosen AND menu = 'keys'
      UNION ALL
      SELECT screen.menu_layer(), 92 - 4 * breaks, 106 + 4 * breaks
      FROM (SELECT least(length(question) - length(replace(question, E'\n', '')), 24) AS breaks
            FROM screen.state WHERE question IS NOT NULL) AS questions) AS bands,
     generate_series(top, bottom) AS lines (y), generate_series(0, 319) AS places (x);

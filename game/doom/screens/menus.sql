-- The menus as rows, and how they look. menu_keys.sql says what their commands do.

-- The items start at (x, y), and are 16 rows apart. A menu without a parent closes on Backspace.
CREATE TABLE screen.menu_defs (name TEXT PRIMARY KEY, parent TEXT, x INTEGER NOT NULL, y INTEGER NOT NULL);
INSERT INTO screen.menu_defs VALUES
    ('main', NULL, 97, 64), ('episodes', 'main', 48, 63), ('skills', 'main', 48, 63), ('options', 'main', 60, 37),
    ('sound', 'options', 80, 64), ('load', 'main', 80, 54), ('save', 'main', 80, 54),
    ('help', 'main', 400, 0), ('more help', 'help', 400, 0);

CREATE TABLE screen.menu_titles (
    menu TEXT NOT NULL REFERENCES screen.menu_defs,
    picture TEXT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL
);
INSERT INTO screen.menu_titles VALUES
    ('main', 'M_DOOM', 94, 2), ('episodes', 'M_EPISOD', 54, 38), ('skills', 'M_NEWG', 96, 14),
    ('skills', 'M_SKILL', 54, 38), ('options', 'M_OPTTTL', 108, 15), ('sound', 'M_SVOL', 60, 38),
    ('load', 'M_LOADG', 72, 28), ('save', 'M_SAVEG', 72, 28);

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
    ('main', 4, 'M_RDTHIS', NULL, 'r', 'open', 'help'),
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
    ('options', 5, NULL, 'Resolution', 'r', 'switch', 'resolution'),
    ('options', 6, NULL, 'Full screen', 'f', 'switch', 'fullscreen'),
    ('options', 7, NULL, 'Vertical sync', 'v', 'switch', 'vsync'),
    ('options', 8, NULL, 'Gamma', 'g', 'switch', 'gamma'),
    ('sound', 0, 'M_SFXVOL', NULL, 's', 'slide', 'sound_volume'),
    ('sound', 1, 'M_MUSVOL', NULL, 'm', 'slide', 'music_volume'),
    ('help', 0, NULL, NULL, NULL, 'read on', NULL),
    ('more help', 0, NULL, NULL, NULL, 'open', 'main');
INSERT INTO screen.item_defs (menu, place, hotkey, command)
SELECT menu, slot, (slot + 1)::TEXT, command
FROM (VALUES ('load', 'load'), ('save', 'name save')) AS menus (menu, command), generate_series(0, 5) AS slots (slot);

SET origin = 'state';

-- The item that the skull points at in each menu.
CREATE TABLE screen.cursors (menu TEXT PRIMARY KEY, place INTEGER NOT NULL);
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

-- The items of the open menu. Doom II's main menu has no help, and stands half a line lower.
CREATE VIEW screen.items WITH (shared) AS
SELECT i.*, i.place = c.place AS is_chosen, m.x,
       m.y + CASE WHEN m.name = 'main' AND is_commercial() THEN 8 ELSE 0 END
           + 16 * (sum(1 + (i.command = 'slide')::INTEGER) OVER (ORDER BY i.place)::INTEGER
                   - 1 - (i.command = 'slide')::INTEGER) AS y
FROM screen.state AS s
JOIN screen.menu_defs AS m ON m.name = s.menu
JOIN screen.cursors AS c ON c.menu = m.name
JOIN (SELECT * FROM screen.item_defs WHERE menu <> 'episodes'
      UNION ALL
      SELECT 'episodes', place, picture, words, hotkey, 'episode', NULL FROM screen.episodes) AS i ON i.menu = m.name
WHERE s.question IS NULL
  AND NOT (i.picture IS NOT DISTINCT FROM 'M_RDTHIS' AND is_commercial());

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
WHERE menu IN ('load', 'save')
UNION ALL
SELECT screen.menu_layer() + 3, 'M_SKULL' || (1 + s.clock / 8 % 2)::TEXT, i.x - 32, i.y - 5
FROM screen.items AS i, screen.state AS s
WHERE i.is_chosen
UNION ALL SELECT screen.label_layer() + 5, 'M_PAUSE', 126, 4 FROM screen.state WHERE is_paused;

CREATE FUNCTION screen.setting_words(name TEXT) RETURNS TEXT
RETURN CASE WHEN name = 'resolution' THEN concat(320 * screen.setting(name), ' x ', 200 * screen.setting(name))
            WHEN name = 'gamma' THEN screen.setting(name)::TEXT
            WHEN screen.setting(name) = 1 THEN 'On'
            ELSE 'Off' END;

CREATE VIEW screen.menu_texts AS
SELECT screen.menu_layer() + 2 AS layer, words, x, y + 4 AS y, 0 AS spacing FROM screen.items WHERE words IS NOT NULL
UNION ALL
SELECT screen.menu_layer() + 2, screen.setting_words(subject), x + 120, y + 4, 0 FROM screen.items
WHERE words IS NOT NULL AND menu <> 'episodes'
UNION ALL
SELECT screen.menu_layer() + 2,
       coalesce(CASE WHEN i.is_chosen THEN s.draft || '_' END, screen.slot_name(i.place), game_text('EMPTYSTRING')),
       i.x, i.y, 0
FROM screen.items AS i, screen.state AS s
WHERE i.menu IN ('load', 'save')
UNION ALL SELECT screen.menu_layer(), question, NULL, NULL, 8 FROM screen.state WHERE question IS NOT NULL;

-- Small letters are hard to read on a picture, so they get a black ground.
CREATE VIEW screen.menu_dots AS
SELECT screen.menu_layer() AS layer, i.x + across AS x, i.y + down AS y, 0 AS colour
FROM screen.items AS i, generate_series(0, 15) AS lines (down), generate_series(-3, 199) AS places (across)
WHERE i.words IS NOT NULL;

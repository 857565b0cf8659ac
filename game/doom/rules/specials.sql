-- What the special numbers of lines and sectors mean. generalized.sql adds those that Boom reads from
-- their bits. Any other number does nothing.

CREATE TYPE line_effect AS ENUM (
    'move', 'build_stairs', 'donut', 'stop_lifts', 'stop_ceilings',
    'light', 'light_to_brightest', 'light_to_darkest', 'strobe',
    'teleport', 'exit', 'secret_exit', 'scroll',
    'elevate', 'copy_front', 'copy_neighbour', 'silent_teleport', 'line_teleport', 'reversed_teleport');

-- The first three mean a key of the lock's colour.
CREATE TYPE key_rule AS ENUM ('card_or_skull', 'card', 'skull', 'any_key', 'three_colours', 'six_keys');

CREATE TABLE line_special_defs (
    id INTEGER PRIMARY KEY CHECK (id > 0),
    kind trigger_kind,
    repeats BOOLEAN NOT NULL DEFAULT TRUE,
    effect line_effect NOT NULL,
    motion TEXT REFERENCES motion_defs,
    light_level INTEGER CHECK (light_level BETWEEN 0 AND 255),
    is_manual BOOLEAN NOT NULL DEFAULT FALSE, -- acts on the sector behind the line, not on those with its tag
    lock key_colour,
    lock_message TEXT,
    for_players BOOLEAN NOT NULL DEFAULT TRUE,
    for_monsters BOOLEAN NOT NULL DEFAULT FALSE,
    since INTEGER NOT NULL DEFAULT 2,         -- the first complevel that knows it
    opened_by key_rule NOT NULL DEFAULT 'card_or_skull',
    second_motion TEXT REFERENCES motion_defs, -- of the other plane
    is_generalized BOOLEAN NOT NULL DEFAULT FALSE,
    CHECK ((motion IS NOT NULL) = (effect IN ('move', 'build_stairs', 'elevate'))),
    CHECK ((light_level IS NOT NULL) = (effect = 'light')),
    CHECK ((lock IS NULL AND opened_by < 'any_key') = (lock_message IS NULL)),
    CHECK ((kind IS NULL) = (effect = 'scroll'))
);

-- Each effect, with its numbers for a line that is crossed, used or shot, once or repeatedly.
INSERT INTO line_special_defs (id, kind, repeats, effect, motion, light_level)
SELECT CASE way WHEN 1 THEN cross_once WHEN 2 THEN cross_again WHEN 3 THEN use_once WHEN 4 THEN use_again
                WHEN 5 THEN shoot_once ELSE shoot_again END AS number,
       kind::trigger_kind, repeats, effect::line_effect, motion, light_level
FROM (VALUES
    ('move',               'door',                          4,    90,   29,   63,   NULL, NULL, NULL),
    ('move',               'open door',                     2,    86,   103,  61,   NULL, 46,   NULL),
    ('move',               'close door',                    3,    75,   50,   42,   NULL, NULL, NULL),
    ('move',               'fast door',                     108,  105,  111,  114,  NULL, NULL, NULL),
    ('move',               'open door fast',                109,  106,  112,  115,  NULL, NULL, NULL),
    ('move',               'close door fast',               110,  107,  113,  116,  NULL, NULL, NULL),
    ('move',               'close door for a while',        16,   76,   175,  196,  NULL, NULL, NULL),
    ('move',               'raise ceiling',                 40,   151,  166,  186,  NULL, NULL, NULL),
    ('move',               'lower ceiling to floor',        145,  152,  41,   43,   NULL, NULL, NULL),
    ('move',               'lower ceiling',                 44,   72,   167,  187,  NULL, NULL, NULL),
    ('move',               'ceiling down to lowest',        199,  201,  203,  205,  NULL, NULL, NULL),
    ('move',               'ceiling down to highest floor', 200,  202,  204,  206,  NULL, NULL, NULL),
    ('move',               'crusher',                       25,   73,   49,   184,  NULL, NULL, NULL),
    ('move',               'silent crusher',                141,  150,  165,  185,  NULL, NULL, NULL),
    ('move',               'fast crusher',                  6,    77,   164,  183,  NULL, NULL, NULL),
    ('move',               'lift',                          10,   88,   21,   62,   NULL, NULL, NULL),
    ('move',               'fast lift',                     121,  120,  122,  123,  NULL, NULL, NULL),
    ('move',               'endless lift',                  53,   87,   162,  181,  NULL, NULL, NULL),
    ('move',               'toggle floor',                  NULL, 212,  NULL, 211,  NULL, NULL, NULL),
    ('move',               'platform up 24',                143,  148,  15,   66,   NULL, NULL, NULL),
    ('move',               'platform up 32',                144,  149,  14,   67,   NULL, NULL, NULL),
    ('move',               'platform up a step',            22,   95,   20,   68,   47,   NULL, NULL),
    ('move',               'floor down to highest',         19,   83,   102,  45,   NULL, NULL, NULL),
    ('move',               'floor down to lowest',          38,   82,   23,   60,   NULL, NULL, NULL),
    ('move',               'floor down and change',         37,   84,   159,  177,  NULL, NULL, NULL),
    ('move',               'floor down a step',             219,  220,  221,  222,  NULL, NULL, NULL),
    ('move',               'floor down fast',               36,   98,   71,   70,   NULL, NULL, NULL),
    ('move',               'floor up to ceiling',           5,    91,   101,  64,   24,   NULL, NULL),
    ('move',               'floor up to crush',             56,   94,   55,   65,   NULL, NULL, NULL),
    ('move',               'floor up a step',               119,  128,  18,   69,   NULL, NULL, NULL),
    ('move',               'floor up a step fast',          130,  129,  131,  132,  NULL, NULL, NULL),
    ('move',               'floor up by texture',           30,   96,   158,  176,  NULL, NULL, NULL),
    ('move',               'floor up 24',                   58,   92,   161,  180,  NULL, NULL, NULL),
    ('move',               'floor up 24 and change',        59,   93,   160,  179,  NULL, NULL, NULL),
    ('move',               'floor up 512',                  142,  147,  140,  178,  NULL, NULL, NULL),
    ('build_stairs',       'stairs',                        8,    256,  7,    258,  NULL, NULL, NULL),
    ('build_stairs',       'fast stairs',                   100,  257,  127,  259,  NULL, NULL, NULL),
    ('elevate',            'elevator up',                   227,  228,  229,  230,  NULL, NULL, NULL),
    ('elevate',            'elevator down',                 231,  232,  233,  234,  NULL, NULL, NULL),
    ('elevate',            'elevator here',                 235,  236,  237,  238,  NULL, NULL, NULL),
    ('donut',              NULL,                            146,  155,  9,    191,  NULL, NULL, NULL),
    ('copy_front',         NULL,                            153,  154,  189,  190,  NULL, NULL, NULL),
    ('copy_neighbour',     NULL,                            239,  240,  241,  78,   NULL, NULL, NULL),
    ('stop_lifts',         NULL,                            54,   89,   163,  182,  NULL, NULL, NULL),
    ('stop_ceilings',      NULL,                            57,   74,   168,  188,  NULL, NULL, NULL),
    ('light_to_brightest', NULL,                            12,   80,   169,  192,  NULL, NULL, NULL),
    ('light_to_darkest',   NULL,                            104,  157,  173,  194,  NULL, NULL, NULL),
    ('strobe',             NULL,                            17,   156,  172,  193,  NULL, NULL, NULL),
    ('teleport',           NULL,                            39,   97,   174,  195,  NULL, NULL, NULL),
    ('silent_teleport',    NULL,                            207,  208,  209,  210,  NULL, NULL, NULL),
    ('line_teleport',      NULL,                            243,  244,  NULL, NULL, NULL, NULL, NULL),
    ('reversed_teleport',  NULL,                            262,  263,  NULL, NULL, NULL, NULL, NULL),
    ('exit',               NULL,                            52,   NULL, 11,   NULL, 197,  NULL, NULL),
    ('secret_exit',        NULL,                            124,  NULL, 51,   NULL, 198,  NULL, NULL),
    ('light',              NULL,                            13,   81,   171,  138,  NULL, NULL, 255),
    ('light',              NULL,                            35,   79,   170,  139,  NULL, NULL, 35)
) AS effects (effect, motion, cross_once, cross_again, use_once, use_again, shoot_once, shoot_again, light_level),
(VALUES (1, 'cross', FALSE), (2, 'cross', TRUE),
        (3, 'use', FALSE), (4, 'use', TRUE),
        (5, 'shoot', FALSE), (6, 'shoot', TRUE))
    AS ways (way, kind, repeats)
WHERE number IS NOT NULL
ORDER BY 1;

-- Doors that are opened by hand, and locks.
INSERT INTO line_special_defs (id, kind, repeats, effect, motion, is_manual, lock, lock_message) VALUES
    (1,   'use', TRUE,  'move', 'door',           TRUE,  NULL,     NULL),
    (26,  'use', TRUE,  'move', 'door',           TRUE,  'blue',   'PD_BLUEK'),
    (27,  'use', TRUE,  'move', 'door',           TRUE,  'yellow', 'PD_YELLOWK'),
    (28,  'use', TRUE,  'move', 'door',           TRUE,  'red',    'PD_REDK'),
    (31,  'use', FALSE, 'move', 'open door',      TRUE,  NULL,     NULL),
    (32,  'use', FALSE, 'move', 'open door',      TRUE,  'blue',   'PD_BLUEK'),
    (34,  'use', FALSE, 'move', 'open door',      TRUE,  'yellow', 'PD_YELLOWK'),
    (33,  'use', FALSE, 'move', 'open door',      TRUE,  'red',    'PD_REDK'),
    (117, 'use', TRUE,  'move', 'fast door',      TRUE,  NULL,     NULL),
    (118, 'use', FALSE, 'move', 'open door fast', TRUE,  NULL,     NULL),
    (133, 'use', FALSE, 'move', 'open door fast', FALSE, 'blue',   'PD_BLUEO'),
    (137, 'use', FALSE, 'move', 'open door fast', FALSE, 'yellow', 'PD_YELLOWO'),
    (135, 'use', FALSE, 'move', 'open door fast', FALSE, 'red',    'PD_REDO'),
    (99,  'use', TRUE,  'move', 'open door fast', FALSE, 'blue',   'PD_BLUEO'),
    (136, 'use', TRUE,  'move', 'open door fast', FALSE, 'yellow', 'PD_YELLOWO'),
    (134, 'use', TRUE,  'move', 'open door fast', FALSE, 'red',    'PD_REDO');

INSERT INTO line_special_defs (id, kind, repeats, effect, for_players, for_monsters) VALUES
    (48,  NULL,    TRUE,  'scroll',            FALSE, FALSE),
    (125, 'cross', FALSE, 'teleport',          FALSE, TRUE),
    (126, 'cross', TRUE,  'teleport',          FALSE, TRUE),
    (264, 'cross', FALSE, 'reversed_teleport', FALSE, TRUE),
    (265, 'cross', TRUE,  'reversed_teleport', FALSE, TRUE),
    (266, 'cross', FALSE, 'line_teleport',     FALSE, TRUE),
    (267, 'cross', TRUE,  'line_teleport',     FALSE, TRUE),
    (268, 'cross', FALSE, 'silent_teleport',   FALSE, TRUE),
    (269, 'cross', TRUE,  'silent_teleport',   FALSE, TRUE);

UPDATE line_special_defs SET since = 9 WHERE id = 78 OR id > 141;
UPDATE line_special_defs SET second_motion = 'floor down to lowest' WHERE id IN (151, 166, 186);

CREATE FUNCTION is_teleport(effect line_effect) RETURNS BOOLEAN
RETURN effect IN ('teleport', 'silent_teleport', 'line_teleport', 'reversed_teleport');

-- Monsters try three of the locked doors too, and keep pushing at them in vain.
UPDATE line_special_defs SET for_monsters = TRUE WHERE id IN (1, 4, 10, 32, 33, 34, 46, 88) OR is_teleport(effect);

-- The specials that the rules in force know. A door's handle takes over a door that is moving already.
-- Boom: P_CheckTag.
CREATE VIEW line_rules AS
SELECT d.*,
       d.is_manual AND NOT d.is_generalized AS is_handle,
       CASE WHEN d.is_generalized THEN d.id BETWEEN 0x3C00 AND 0x3FFF ELSE d.kind = 'use' END AS keeps_secrets,
       NOT d.is_manual AND (d.is_generalized OR NOT (SELECT comp_zerotags FROM compatibility))
           AND d.effect NOT BETWEEN 'light' AND 'secret_exit'
           AND NOT (d.effect = 'silent_teleport' AND d.for_players) AS needs_tag
FROM line_special_defs AS d
WHERE d.since <= complevel();

CREATE FUNCTION monster_can_use(tried INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM special_lines AS s
               JOIN line_rules AS d ON d.id = s.special
               JOIN lines AS l ON l.id = s.line
               WHERE s.line = tried AND d.kind = 'use' AND d.for_monsters AND NOT (l.is_secret AND d.keeps_secrets)
                 AND NOT (d.needs_tag AND l.tag = 0));

CREATE TYPE light_pattern AS ENUM ('flash', 'strobe', 'glow', 'flicker');

CREATE TABLE sector_special_defs (
    id INTEGER PRIMARY KEY CHECK (id > 0),
    light light_pattern,
    dark_tics INTEGER NOT NULL DEFAULT 0,                    -- of a strobe
    is_in_step BOOLEAN NOT NULL DEFAULT FALSE,               -- with all other such strobes
    motion TEXT REFERENCES motion_defs,                      -- starts with the level
    damage INTEGER NOT NULL DEFAULT 0 CHECK (damage >= 0),   -- every 32 tics, to a player on the floor
    leak INTEGER NOT NULL DEFAULT 0 CHECK (leak BETWEEN 0 AND 256), -- of 256: the odds that a suit is no help
    is_secret BOOLEAN NOT NULL DEFAULT FALSE,
    is_last_stand BOOLEAN NOT NULL DEFAULT FALSE,            -- the level ends when the player is nearly dead
    CHECK (light <> 'strobe' OR dark_tics > 0)
);

INSERT INTO sector_special_defs (id, light, dark_tics, is_in_step) VALUES
    (1,  'flash',   0,  FALSE),
    (2,  'strobe',  15, FALSE),
    (3,  'strobe',  35, FALSE),
    (8,  'glow',    0,  FALSE),
    (12, 'strobe',  35, TRUE),
    (13, 'strobe',  15, TRUE),
    (17, 'flicker', 0,  FALSE);

INSERT INTO sector_special_defs (id, damage, leak, light, dark_tics, is_last_stand) VALUES
    (7,  5,  0,   NULL,     0,  FALSE),
    (5,  10, 0,   NULL,     0,  FALSE),
    (16, 20, 5,   NULL,     0,  FALSE),
    (4,  20, 5,   'strobe', 15, FALSE),
    (11, 20, 256, NULL,     0,  TRUE);

INSERT INTO sector_special_defs (id, motion) VALUES (10, 'close door later'), (14, 'door much later');
INSERT INTO sector_special_defs (id, is_secret) VALUES (9, TRUE);

-- The special that a line's 'strobe' imitates.
CREATE FUNCTION slow_strobe() RETURNS INTEGER RETURN 3;

-- The things that can be shot, what they throw, and passing effects.

INSERT INTO thing_defs (id, name, editor_number, health, speed, radius, height, mass, pain_chance) VALUES
    (0,  'player',            NULL, 100,  0,  fixed(16),  fixed(56),  100,      255),
    (1,  'zombieman',         3004, 20,   8,  fixed(20),  fixed(56),  100,      200),
    (2,  'shotgun guy',       9,    30,   8,  fixed(20),  fixed(56),  100,      170),
    (3,  'arch-vile',         64,   700,  15, fixed(20),  fixed(56),  500,      10),
    (5,  'revenant',          66,   300,  10, fixed(20),  fixed(56),  500,      100),
    (8,  'mancubus',          67,   600,  8,  fixed(48),  fixed(64),  1000,     80),
    (10, 'chaingunner',       65,   70,   8,  fixed(20),  fixed(56),  100,      170),
    (11, 'imp',               3001, 60,   8,  fixed(20),  fixed(56),  100,      200),
    (12, 'demon',             3002, 150,  10, fixed(30),  fixed(56),  400,      180),
    (13, 'spectre',           58,   150,  10, fixed(30),  fixed(56),  400,      180),
    (14, 'cacodemon',         3005, 400,  8,  fixed(31),  fixed(56),  400,      128),
    (15, 'baron of hell',     3003, 1000, 8,  fixed(24),  fixed(64),  1000,     50),
    (17, 'hell knight',       69,   500,  8,  fixed(24),  fixed(64),  1000,     50),
    (18, 'lost soul',         3006, 100,  8,  fixed(16),  fixed(56),  50,       256),
    (19, 'spider mastermind', 7,    3000, 12, fixed(128), fixed(100), 1000,     40),
    (20, 'arachnotron',       68,   500,  12, fixed(64),  fixed(64),  600,      128),
    (21, 'cyberdemon',        16,   4000, 16, fixed(40),  fixed(110), 1000,     20),
    (22, 'pain elemental',    71,   400,  8,  fixed(31),  fixed(56),  400,      128),
    (23, 'ss guard',          84,   50,   8,  fixed(20),  fixed(56),  100,      170),
    (24, 'commander keen',    72,   100,  0,  fixed(16),  fixed(72),  10000000, 256),
    (25, 'boss brain',        88,   250,  0,  fixed(16),  fixed(16),  10000000, 255),
    (30, 'barrel',            2035, 20,   0,  fixed(10),  fixed(42),  100,      0);

UPDATE thing_defs AS t SET spawn_state = v.spawn_state, see_state = v.see_state, pain_state = v.pain_state,
    melee_state = v.melee_state, missile_state = v.missile_state, death_state = v.death_state,
    gib_state = v.gib_state, raise_state = v.raise_state
FROM (VALUES
    ('player',            149, 150, 156, 0,   154, 158, 165, 0),
    ('zombieman',         174, 176, 187, 0,   184, 189, 194, 203),
    ('shotgun guy',       207, 209, 220, 0,   217, 222, 227, 236),
    ('arch-vile',         241, 243, 269, 0,   255, 271, 0,   0),
    ('revenant',          321, 323, 343, 335, 339, 345, 0,   351),
    ('mancubus',          362, 364, 386, 0,   376, 388, 0,   398),
    ('chaingunner',       406, 408, 420, 0,   416, 422, 429, 435),
    ('imp',               442, 444, 455, 452, 452, 457, 462, 470),
    ('demon',             475, 477, 488, 485, 0,   490, 0,   496),
    ('spectre',           475, 477, 488, 485, 0,   490, 0,   496),
    ('cacodemon',         502, 503, 507, 0,   504, 510, 0,   516),
    ('baron of hell',     527, 529, 540, 537, 537, 542, 0,   549),
    ('hell knight',       556, 558, 569, 566, 566, 571, 0,   578),
    ('lost soul',         585, 587, 593, 0,   589, 595, 0,   0),
    ('spider mastermind', 601, 603, 619, 0,   615, 621, 0,   0),
    ('arachnotron',       632, 634, 651, 0,   647, 653, 0,   660),
    ('cyberdemon',        674, 676, 690, 0,   684, 691, 0,   0),
    ('pain elemental',    701, 702, 712, 0,   708, 714, 0,   720),
    ('ss guard',          726, 728, 742, 0,   736, 744, 749, 758),
    ('commander keen',    763, 0,   776, 0,   0,   764, 0,   0),
    ('boss brain',        778, 0,   779, 0,   0,   780, 0,   0),
    ('barrel',            806, 0,   0,   0,   0,   808, 0,   0)
) AS v (name, spawn_state, see_state, pain_state, melee_state, missile_state, death_state, gib_state, raise_state)
WHERE t.name = v.name;

UPDATE thing_defs AS t SET see_sound = v.see_sound::sound, attack_sound = v.attack_sound::sound,
    pain_sound = v.pain_sound::sound, death_sound = v.death_sound::sound, active_sound = v.active_sound::sound
FROM (VALUES
    ('player',            'none',   'none',   'plpain', 'pldeth', 'none'),
    ('zombieman',         'posit1', 'pistol', 'popain', 'podth1', 'posact'),
    ('shotgun guy',       'posit2', 'none',   'popain', 'podth2', 'posact'),
    ('arch-vile',         'vilsit', 'none',   'vipain', 'vildth', 'vilact'),
    ('revenant',          'skesit', 'none',   'popain', 'skedth', 'skeact'),
    ('mancubus',          'mansit', 'none',   'mnpain', 'mandth', 'posact'),
    ('chaingunner',       'posit2', 'none',   'popain', 'podth2', 'posact'),
    ('imp',               'bgsit1', 'none',   'popain', 'bgdth1', 'bgact'),
    ('demon',             'sgtsit', 'sgtatk', 'dmpain', 'sgtdth', 'dmact'),
    ('spectre',           'sgtsit', 'sgtatk', 'dmpain', 'sgtdth', 'dmact'),
    ('cacodemon',         'cacsit', 'none',   'dmpain', 'cacdth', 'dmact'),
    ('baron of hell',     'brssit', 'none',   'dmpain', 'brsdth', 'dmact'),
    ('hell knight',       'kntsit', 'none',   'dmpain', 'kntdth', 'dmact'),
    ('lost soul',         'none',   'sklatk', 'dmpain', 'firxpl', 'dmact'),
    ('spider mastermind', 'spisit', 'shotgn', 'dmpain', 'spidth', 'dmact'),
    ('arachnotron',       'bspsit', 'none',   'dmpain', 'bspdth', 'bspact'),
    ('cyberdemon',        'cybsit', 'none',   'dmpain', 'cybdth', 'dmact'),
    ('pain elemental',    'pesit',  'none',   'pepain', 'pedth',  'dmact'),
    ('ss guard',          'sssit',  'none',   'popain', 'ssdth',  'posact'),
    ('commander keen',    'none',   'none',   'keenpn', 'keendt', 'none'),
    ('boss brain',        'none',   'none',   'bospn',  'bosdth', 'none'),
    ('barrel',            'none',   'none',   'none',   'barexp', 'none')
) AS v (name, see_sound, attack_sound, pain_sound, death_sound, active_sound)
WHERE t.name = v.name;

UPDATE thing_defs SET reaction_time = 0, drops_off = TRUE, picks_up = TRUE, not_in_deathmatch = TRUE
WHERE name = 'player';
UPDATE thing_defs SET damage = 3 WHERE name = 'lost soul';
UPDATE thing_defs SET is_solid = TRUE, is_shootable = TRUE WHERE death_state <> 0;
UPDATE thing_defs SET hangs = TRUE WHERE name = 'commander keen';
UPDATE thing_defs SET is_weightless = TRUE
WHERE name IN ('cacodemon', 'lost soul', 'pain elemental', 'commander keen');
UPDATE thing_defs SET floats = TRUE WHERE name IN ('cacodemon', 'lost soul', 'pain elemental');
UPDATE thing_defs SET is_shadow = TRUE WHERE name = 'spectre';
UPDATE thing_defs SET is_bloodless = TRUE WHERE name = 'barrel';
UPDATE thing_defs SET counts_as_kill = TRUE
WHERE is_shootable AND name NOT IN ('player', 'lost soul', 'boss brain', 'barrel');

-- Missiles. A hit does 1 to 8 times `damage`.
INSERT INTO thing_defs (id, name, speed, radius, height, damage, spawn_state, death_state, see_sound, death_sound)
    VALUES
    (6,  'revenant missile',   fixed(10), fixed(11), fixed(8),  10,  316, 318, 'skeatk', 'barexp'),
    (9,  'mancubus fireball',  fixed(20), fixed(6),  fixed(8),  8,   357, 359, 'firsht', 'firxpl'),
    (16, 'baron fireball',     fixed(15), fixed(6),  fixed(8),  8,   522, 524, 'firsht', 'firxpl'),
    (28, 'cube',               fixed(10), fixed(6),  fixed(32), 3,   787, 0,   'bospit', 'firxpl'),
    (31, 'imp fireball',       fixed(10), fixed(6),  fixed(8),  3,   97,  99,  'firsht', 'firxpl'),
    (32, 'cacodemon fireball', fixed(10), fixed(6),  fixed(8),  5,   102, 104, 'firsht', 'firxpl'),
    (33, 'rocket',             fixed(20), fixed(11), fixed(8),  20,  114, 127, 'rlaunc', 'barexp'),
    (34, 'plasma bolt',        fixed(25), fixed(13), fixed(8),  5,   107, 109, 'plasma', 'firxpl'),
    (35, 'bfg ball',           fixed(25), fixed(13), fixed(8),  100, 115, 117, 'none',   'rxplod'),
    (36, 'arachnotron bolt',   fixed(25), fixed(13), fixed(8),  5,   667, 669, 'plasma', 'firxpl');

UPDATE thing_defs SET is_intangible = TRUE, is_weightless = TRUE, drops_off = TRUE, is_missile = TRUE
WHERE damage > 0 AND NOT is_shootable;
UPDATE thing_defs SET is_ghost = TRUE WHERE name = 'cube';

-- Effects and markers.
INSERT INTO thing_defs (id, name, editor_number, spawn_state) VALUES
    (4,  'arch-vile fire', NULL, 281),
    (7,  'smoke',          NULL, 311),
    (26, 'cube shooter',   89,   784),
    (27, 'cube target',    87,   0),
    (29, 'cube fire',      NULL, 791),
    (37, 'puff',           NULL, 93),
    (38, 'blood',          NULL, 90),
    (39, 'teleport fog',   NULL, 130),
    (40, 'item fog',       NULL, 142),
    (41, 'teleport exit',  14,   0),
    (42, 'bfg flash',      NULL, 123);

UPDATE thing_defs SET see_state = 785 WHERE name = 'cube shooter';
UPDATE thing_defs SET height = fixed(32) WHERE name IN ('cube shooter', 'cube target');
UPDATE thing_defs SET is_invisible = TRUE WHERE name IN ('cube shooter', 'cube target', 'teleport exit');
UPDATE thing_defs SET is_intangible = TRUE WHERE NOT is_shootable;
UPDATE thing_defs SET is_weightless = TRUE
WHERE name IN ('arch-vile fire', 'smoke', 'cube fire', 'puff', 'teleport fog', 'item fog', 'bfg flash');

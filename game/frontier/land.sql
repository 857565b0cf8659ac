-- The rules of the land, and the land that has been made so far.

CREATE SCHEMA land;

-- `base_chance` is a weight, and the other two are the odds that a new tile holds a creature.
CREATE TABLE land.types (
    name TEXT PRIMARY KEY,
    symbol TEXT NOT NULL UNIQUE CHECK (length(symbol) = 1),
    is_passable BOOLEAN NOT NULL,
    base_chance DOUBLE PRECISION NOT NULL CHECK (base_chance BETWEEN 0 AND 1e6),
    encounter_chance DOUBLE PRECISION NOT NULL CHECK (encounter_chance >= 0),
    special_chance DOUBLE PRECISION NOT NULL CHECK (special_chance >= 0),
    description TEXT NOT NULL,
    CHECK (encounter_chance + special_chance <= 1)
);
INSERT INTO land.types VALUES
    ('plain',    '.', TRUE,  30,  0.03, 0.002, 'an open plain'),
    ('forest',   '&', TRUE,  18,  0.06, 0.004, 'a dim forest'),
    ('hills',    'n', TRUE,  10,  0.05, 0.004, 'rolling hills'),
    ('mountain', '^', TRUE,  6,   0.06, 0.010, 'a bare mountain'),
    ('swamp',    '"', TRUE,  4,   0.09, 0.008, 'a reeking swamp'),
    ('sand',     ':', TRUE,  6,   0.03, 0.003, 'a stretch of sand'),
    ('ocean',    '~', FALSE, 14,  0,    0,     'the ocean'),
    ('town',     'O', TRUE,  2.5, 0,    0,     'the road before a town'),
    -- These occur only within towns.
    ('street',   ',', TRUE,  0,   0,    0,     'a cobbled street'),
    ('wall',     '#', FALSE, 0,   0,    0,     'a wall'),
    ('inn',      'I', TRUE,  0,   0,    0,     'the inn'),
    ('gate',     '+', TRUE,  0,   0,    0,     'the town gate');

-- Each of a new tile's four neighbours multiplies the chance of each type. No row means a factor of 1.
CREATE TABLE land.modifiers (
    neighbour TEXT NOT NULL REFERENCES land.types,
    land TEXT NOT NULL REFERENCES land.types,
    factor DOUBLE PRECISION NOT NULL CHECK (factor BETWEEN 0 AND 1e6),
    PRIMARY KEY (neighbour, land)
);
INSERT INTO land.modifiers VALUES
    ('plain', 'plain', 3.5), ('forest', 'forest', 7), ('hills', 'hills', 8), ('mountain', 'mountain', 14),
    ('swamp', 'swamp', 16), ('sand', 'sand', 7), ('ocean', 'ocean', 7), ('town', 'town', 0);

-- These hold both ways round.
INSERT INTO land.modifiers
SELECT CASE WHEN is_mirrored THEN b ELSE a END, CASE WHEN is_mirrored THEN a ELSE b END, factor
FROM (VALUES
    ('ocean', 'plain', 0), ('ocean', 'forest', 0), ('ocean', 'hills', 0), ('ocean', 'mountain', 0),
    ('ocean', 'town', 0),
    ('ocean', 'sand', 4), ('ocean', 'swamp', 1.5), ('mountain', 'hills', 4), ('mountain', 'plain', 0.2),
    ('mountain', 'swamp', 0), ('swamp', 'forest', 2), ('sand', 'forest', 0.3)
) AS pairs (a, b, factor), (VALUES (FALSE), (TRUE)) AS ways (is_mirrored);

-- What an item gives, for good, to whoever takes it.
CREATE TABLE land.items (
    name TEXT PRIMARY KEY,
    gold INTEGER NOT NULL CHECK (gold >= 0),
    strength INTEGER NOT NULL CHECK (strength >= 0),
    health INTEGER NOT NULL CHECK (health >= 0)
);
INSERT INTO land.items VALUES
    ('pelt', 3, 0, 0), ('purse', 10, 0, 0), ('pearl', 25, 0, 0), ('whetstone', 0, 1, 0), ('tonic', 0, 0, 2),
    ('rune blade', 0, 3, 0), ('troll hide', 0, 0, 8), ('crown', 100, 0, 0);

CREATE TABLE land.creatures (
    name TEXT PRIMARY KEY,
    symbol TEXT NOT NULL CHECK (length(symbol) = 1),
    habitat TEXT NOT NULL REFERENCES land.types,
    is_special BOOLEAN NOT NULL,
    health INTEGER NOT NULL CHECK (health > 0),
    strength INTEGER NOT NULL CHECK (strength > 0),
    loot TEXT NOT NULL REFERENCES land.items
);
INSERT INTO land.creatures VALUES
    ('jackal',       'j', 'plain',    FALSE, 4,  2,  'pelt'),
    ('bandit',       'b', 'plain',    FALSE, 8,  3,  'purse'),
    ('black knight', 'K', 'plain',    TRUE,  30, 7,  'rune blade'),
    ('wolf',         'w', 'forest',   FALSE, 7,  3,  'pelt'),
    ('spider',       's', 'forest',   FALSE, 6,  4,  'tonic'),
    ('great bear',   'B', 'forest',   TRUE,  28, 6,  'troll hide'),
    ('goblin',       'g', 'hills',    FALSE, 9,  4,  'whetstone'),
    ('giant',        'G', 'hills',    TRUE,  40, 8,  'crown'),
    ('harpy',        'h', 'mountain', FALSE, 12, 5,  'whetstone'),
    ('dragon',       'D', 'mountain', TRUE,  60, 12, 'crown'),
    ('leech',        'l', 'swamp',    FALSE, 5,  3,  'tonic'),
    ('troll',        'T', 'swamp',    TRUE,  35, 7,  'troll hide'),
    ('crab',         'c', 'sand',     FALSE, 10, 2,  'pearl'),
    ('sand worm',    'W', 'sand',     TRUE,  32, 8,  'rune blade');

-- Every town has this plan, with its gate at (0, 0).
CREATE VIEW land.town_plan AS
SELECT place - 4 AS x, y, t.name AS land
FROM (VALUES (5, '#######'),
             (4, '#,,I,,#'),
             (3, '#,,,,,#'),
             (2, '#,#,#,#'),
             (1, '#,,,,,#'),
             (0, '###+###')) AS lines (y, symbols)
CROSS JOIN generate_series(1, 7) AS places (place)
JOIN land.types AS t ON t.symbol = substr(symbols, place, 1);

SET origin = 'state';

-- One row.
CREATE TABLE land.world (seed INTEGER NOT NULL, last_map INTEGER NOT NULL, last_entity INTEGER NOT NULL);
INSERT INTO land.world VALUES (1, 0, 0);

-- Map 0 is the open land. Each of the others is a town, which stands on it at (x, y).
CREATE TABLE land.maps (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    x INTEGER,
    y INTEGER,
    UNIQUE (x, y),
    CHECK ((id = 0) = (x IS NULL) AND (id = 0) = (y IS NULL))
);
INSERT INTO land.maps (id, name) VALUES (0, 'the open land');

-- x runs east, y north and z up. So far, all land lies at z = 0.
CREATE TABLE land.map (
    map INTEGER NOT NULL REFERENCES land.maps,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    z INTEGER NOT NULL DEFAULT 0,
    land TEXT NOT NULL REFERENCES land.types,
    PRIMARY KEY (map, x, y, z)
);
INSERT INTO land.map (map, x, y, land) VALUES (0, 0, 0, 'plain');

-- Each town's inn tells of a reward that lies at (x, y) on the open land.
CREATE TABLE land.stories (
    town INTEGER PRIMARY KEY REFERENCES land.maps,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    reward TEXT NOT NULL REFERENCES land.items
);

SET origin = 'built_in';

-- NULL where nothing has been made yet.
CREATE FUNCTION land.at(at_map INTEGER, at_x INTEGER, at_y INTEGER) RETURNS TEXT
RETURN (SELECT land FROM land.map WHERE map = at_map AND x = at_x AND y = at_y AND z = 0);

CREATE FUNCTION land.scramble(bits BIGINT) RETURNS BIGINT
RETURN (((bits # (bits >> 15)) & 0xFFFFFFFF) * 0x2C1B3C6D + 0x297A2D39) & 0xFFFFFFFF;

CREATE FUNCTION land.stir(bits BIGINT, more INTEGER) RETURNS BIGINT
RETURN land.scramble(land.scramble(land.scramble(bits + more)));

-- The only source of chance: a number between 0 and 1 that follows from the seed and the arguments.
CREATE FUNCTION land.chance(a INTEGER, b INTEGER, salt INTEGER) RETURNS DOUBLE PRECISION
RETURN (land.stir(land.stir(land.stir(land.stir(0, (SELECT seed FROM land.world)), a), b), salt) + 0.5::DOUBLE PRECISION)
       / 4294967296;

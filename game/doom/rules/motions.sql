-- The ways in which a floor or a ceiling can move. Each travels between a bottom and a top, which are
-- measured from the sector's surroundings when it starts (world/surroundings.sql).

CREATE TYPE motion_family AS ENUM ('door', 'ceiling', 'lift', 'floor', 'elevator_floor', 'elevator_ceiling');

CREATE TYPE height_mark AS ENUM (
    'own_floor', 'own_ceiling',
    'lowest_floor',      -- of the sector and its neighbours
    'highest_floor',     -- of its neighbours
    'peak_floor',        -- of the sector and its neighbours
    'lip',               -- 8 above the highest neighbouring floor, unless it is level with that already
    'next_floor',        -- the lowest neighbouring floor above its own
    'lowest_ceiling',    -- of its neighbours
    'headroom',          -- the lowest ceiling of the sector and its neighbours
    'highest_ceiling',   -- of its neighbours
    'shortest_texture',  -- its floor plus the shortest lower texture around it
    -- Boom's.
    'next_floor_down', 'next_ceiling', 'next_ceiling_down',
    'sunken_ceiling',    -- the lowest neighbouring ceiling, if that is below its floor
    'shortest_texture_down', 'shortest_upper_texture', 'shortest_upper_texture_down');

CREATE TYPE obstruction AS ENUM ('persist', 'reverse', 'slow_down');

-- Where the moving plane's flat and the sector's special come from. The model is the sector in front of the line.
CREATE TYPE makeover AS ENUM (
    'none',
    'model_flat',
    'model_flat_made_safe', -- and no special
    'model_flat_and_special',
    'destination');         -- on arrival, from the neighbour whose floor is at that height

-- The model of a makeover that waits for the plane's arrival: the sector in front of the line, or the neighbour whose
-- floor or ceiling is at the height where it arrives.
CREATE TYPE arrival_model AS ENUM ('front', 'floor', 'ceiling');

CREATE TABLE motion_defs (
    name TEXT PRIMARY KEY,
    family motion_family NOT NULL,
    direction INTEGER CHECK (direction IN (-1, 1)),   -- at first; NULL leaves it to chance
    speed INTEGER NOT NULL CHECK (speed > 0),
    delay INTEGER NOT NULL DEFAULT 0 CHECK (delay >= 0),
    bottom height_mark NOT NULL DEFAULT 'own_floor',
    above_bottom INTEGER NOT NULL DEFAULT 0,          -- whole units
    top height_mark NOT NULL DEFAULT 'own_floor',
    above_top INTEGER NOT NULL DEFAULT 0,
    bottom_wait INTEGER CHECK (bottom_wait >= 0),     -- tics before it turns round; NULL: it ends there
    top_wait INTEGER CHECK (top_wait >= 0),
    when_blocked obstruction NOT NULL DEFAULT 'persist',
    crushes BOOLEAN NOT NULL DEFAULT FALSE,           -- hurts what does not fit
    is_relentless BOOLEAN NOT NULL DEFAULT FALSE,     -- closes in on it all the same
    makeover makeover NOT NULL DEFAULT 'none',
    up_sound sound NOT NULL DEFAULT 'none',
    down_sound sound NOT NULL DEFAULT 'none',
    travel_sound sound NOT NULL DEFAULT 'none',
    stop_sound sound NOT NULL DEFAULT 'none',
    arrival_model arrival_model,
    slow_speed INTEGER CHECK (slow_speed > 0),        -- when it slows down; NULL: an eighth of `speed`
    pauses BOOLEAN NOT NULL DEFAULT FALSE,            -- at each end, until it is set off again
    ignores_flats BOOLEAN NOT NULL DEFAULT FALSE      -- stairs go on over floors of any flat
);

INSERT INTO motion_defs (name, family, direction, speed, delay, top, above_top, bottom_wait, top_wait, when_blocked)
VALUES
    ('door',                   'door', 1,  fixed(2), 0,     'lowest_ceiling', -4, NULL, 150,  'reverse'),
    ('open door',              'door', 1,  fixed(2), 0,     'lowest_ceiling', -4, NULL, NULL, 'reverse'),
    ('close door',             'door', -1, fixed(2), 0,     'lowest_ceiling', -4, NULL, NULL, 'persist'),
    ('fast door',              'door', 1,  fixed(8), 0,     'lowest_ceiling', -4, NULL, 150,  'reverse'),
    ('open door fast',         'door', 1,  fixed(8), 0,     'lowest_ceiling', -4, NULL, NULL, 'reverse'),
    ('close door fast',        'door', -1, fixed(8), 0,     'lowest_ceiling', -4, NULL, NULL, 'persist'),
    ('close door for a while', 'door', -1, fixed(2), 0,     'own_ceiling',    0,  1050, NULL, 'reverse'),
    ('close door later',       'door', -1, fixed(2), 1050,  'own_ceiling',    0,  NULL, 150,  'reverse'),
    ('door much later',        'door', 1,  fixed(2), 10500, 'lowest_ceiling', -4, NULL, 150,  'reverse');

UPDATE motion_defs SET up_sound = 'doropn', down_sound = 'dorcls' WHERE family = 'door' AND speed = fixed(2);
UPDATE motion_defs SET up_sound = 'bdopn', down_sound = 'bdcls' WHERE family = 'door' AND speed = fixed(8);

INSERT INTO motion_defs (name, family, direction, speed, above_bottom, top, bottom_wait, top_wait, when_blocked) VALUES
    ('raise ceiling',          'ceiling', 1,  fixed(1), 0, 'highest_ceiling', NULL, NULL, 'persist'),
    ('lower ceiling to floor', 'ceiling', -1, fixed(1), 0, 'own_ceiling',     NULL, NULL, 'persist'),
    ('lower ceiling',          'ceiling', -1, fixed(1), 8, 'own_ceiling',     NULL, NULL, 'slow_down'),
    ('crusher',                'ceiling', -1, fixed(1), 8, 'own_ceiling',     0,    0,    'slow_down'),
    ('silent crusher',         'ceiling', -1, fixed(1), 8, 'own_ceiling',     0,    0,    'slow_down'),
    ('fast crusher',           'ceiling', -1, fixed(2), 8, 'own_ceiling',     0,    0,    'persist');

INSERT INTO motion_defs (name, family, direction, speed, bottom) VALUES
    ('ceiling down to lowest',        'ceiling', -1, fixed(1), 'lowest_ceiling'),
    ('ceiling down to highest floor', 'ceiling', -1, fixed(1), 'highest_floor');

UPDATE motion_defs SET travel_sound = 'stnmov' WHERE family = 'ceiling' AND name <> 'silent crusher';
UPDATE motion_defs SET stop_sound = 'pstop' WHERE name = 'silent crusher';

INSERT INTO motion_defs (name, family, direction, speed, bottom, top, above_top, bottom_wait, top_wait, makeover) VALUES
    ('lift',               'lift', -1,   fixed(4),     'lowest_floor', 'own_floor',  0,  105, NULL, 'none'),
    ('fast lift',          'lift', -1,   fixed(8),     'lowest_floor', 'own_floor',  0,  105, NULL, 'none'),
    ('endless lift',       'lift', NULL, fixed(1),     'lowest_floor', 'peak_floor', 0,  105, 105,  'none'),
    ('platform up 24',     'lift', 1,    fixed(1) / 2, 'own_floor',    'own_floor',  24, 1,   NULL, 'model_flat'),
    ('platform up 32',     'lift', 1,    fixed(1) / 2, 'own_floor',    'own_floor',  32, 1,   NULL, 'model_flat'),
    ('platform up a step', 'lift', 1,    fixed(1) / 2, 'own_floor',    'next_floor', 0,  1,   NULL, 'model_flat_made_safe');

UPDATE motion_defs SET when_blocked = 'reverse', up_sound = 'pstart', down_sound = 'pstart', stop_sound = 'pstop'
WHERE family = 'lift';
UPDATE motion_defs SET up_sound = 'stnmov', travel_sound = 'stnmov' WHERE family = 'lift' AND makeover <> 'none';

-- Its bottom lies above its top, so each way takes a single tic.
INSERT INTO motion_defs (name, family, direction, speed, bottom, bottom_wait, top_wait, crushes, pauses)
VALUES ('toggle floor', 'lift', -1, fixed(1), 'own_ceiling', 0, 0, TRUE, TRUE);

INSERT INTO motion_defs (name, family, direction, speed, bottom, makeover) VALUES
    ('floor down to highest', 'floor', -1, fixed(1),     'highest_floor',   'none'),
    ('floor down to lowest',  'floor', -1, fixed(1),     'lowest_floor',    'none'),
    ('floor down and change', 'floor', -1, fixed(1),     'lowest_floor',    'destination'),
    ('floor down a step',     'floor', -1, fixed(1),     'next_floor_down', 'none'),
    ('floor down fast',       'floor', -1, fixed(4),     'lip',             'none'),
    ('donut hole',            'floor', -1, fixed(1) / 2, 'own_floor',       'none');

-- For stairs, `above_top` is the height of each step.
INSERT INTO motion_defs (name, family, direction, speed, top, above_top, makeover) VALUES
    ('floor up to ceiling',    'floor', 1, fixed(1),     'headroom',         0,   'none'),
    ('floor up to crush',      'floor', 1, fixed(1),     'headroom',         -8,  'none'),
    ('floor up a step',        'floor', 1, fixed(1),     'next_floor',       0,   'none'),
    ('floor up a step fast',   'floor', 1, fixed(4),     'next_floor',       0,   'none'),
    ('floor up by texture',    'floor', 1, fixed(1),     'shortest_texture', 0,   'none'),
    ('floor up 24',            'floor', 1, fixed(1),     'own_floor',        24,  'none'),
    ('floor up 24 and change', 'floor', 1, fixed(1),     'own_floor',        24,  'model_flat_and_special'),
    ('floor up 512',           'floor', 1, fixed(1),     'own_floor',        512, 'none'),
    ('stairs',                 'floor', 1, fixed(1) / 4, 'own_floor',        8,   'none'),
    ('fast stairs',            'floor', 1, fixed(4),     'own_floor',        16,  'none'),
    ('donut ring',             'floor', 1, fixed(1) / 2, 'own_floor',        0,   'none');

-- An elevator's floor goes to `top`, or with no direction to the floor in front of the line. Its ceiling goes as far.
INSERT INTO motion_defs (name, family, direction, speed, top) VALUES
    ('elevator up',      'elevator_floor',   1,    fixed(4), 'next_floor'),
    ('elevator down',    'elevator_floor',   -1,   fixed(4), 'next_floor_down'),
    ('elevator here',    'elevator_floor',   NULL, fixed(4), 'own_floor'),
    ('elevator ceiling', 'elevator_ceiling', NULL, fixed(4), 'own_ceiling');

UPDATE motion_defs SET travel_sound = 'stnmov', stop_sound = 'pstop' WHERE family IN ('floor', 'elevator_floor');

UPDATE motion_defs SET crushes = TRUE, is_relentless = TRUE
WHERE name IN ('crusher', 'silent crusher', 'fast crusher', 'floor up to crush');

CREATE FUNCTION moves_floor(kind motion_family) RETURNS BOOLEAN RETURN kind BETWEEN 'lift' AND 'elevator_floor';

-- Ammunition and weapons.

CREATE TABLE ammo_defs (
    kind ammo PRIMARY KEY,
    clip INTEGER NOT NULL CHECK (clip >= 0),         -- rounds in the smallest pickup
    capacity INTEGER NOT NULL CHECK (capacity >= 0), -- without a backpack
    at_start INTEGER NOT NULL CHECK (at_start >= 0)
);

INSERT INTO ammo_defs
VALUES ('bullets', 10, 200, 50), ('shells', 4, 50, 0), ('cells', 20, 300, 0), ('rockets', 1, 50, 0);

-- Each edition has all that those before it have.
CREATE TYPE edition AS ENUM ('shareware', 'registered', 'commercial');

CREATE FUNCTION game_edition() RETURNS edition
RETURN CASE WHEN is_commercial() THEN 'commercial' WHEN has_map('E2M1') THEN 'registered' ELSE 'shareware' END::edition;

-- How a weapon turns its holder towards what it has hit.
CREATE TYPE recoil AS ENUM ('none', 'face', 'drag');

-- Which state of its flash a weapon starts with: the first, one of two by chance, or one for each state of its attack.
CREATE TYPE flash_choice AS ENUM ('none', 'first', 'either', 'matching');

CREATE TABLE weapon_defs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    edition edition NOT NULL DEFAULT 'shareware',
    is_issued BOOLEAN NOT NULL DEFAULT FALSE,      -- every player starts with it
    ammo ammo,
    ammo_per_shot INTEGER NOT NULL DEFAULT 1 CHECK (ammo_per_shot >= 0),

    -- Choosing it.
    slot INTEGER,                                  -- its key, which it may share
    upgrade INTEGER,                               -- the weapon that its key gives first
    preference INTEGER NOT NULL DEFAULT 0,         -- the highest is drawn when another runs dry
    least_ammo INTEGER NOT NULL DEFAULT 1,         -- for that
    replaces_up_to INTEGER,                        -- drawn when its first ammunition is found, instead of these weapons

    -- Holding it.
    raise_state INTEGER NOT NULL REFERENCES state_defs,
    lower_state INTEGER NOT NULL REFERENCES state_defs,
    ready_state INTEGER NOT NULL REFERENCES state_defs,
    attack_state INTEGER NOT NULL REFERENCES state_defs,
    flash_state INTEGER NOT NULL REFERENCES state_defs,
    is_automatic BOOLEAN NOT NULL DEFAULT TRUE,    -- fires as soon as it is up, if the trigger is still held
    raise_sound sound NOT NULL DEFAULT 'none',
    idle_sound sound NOT NULL DEFAULT 'none',

    -- What happens in a state that has `fire_action`. A pellet does `damage` times a throw of a die.
    fire_action action,
    flash flash_choice NOT NULL DEFAULT 'none',
    missile_type INTEGER REFERENCES thing_defs,
    pellet_count INTEGER NOT NULL DEFAULT 0 CHECK (pellet_count BETWEEN 0 AND 10000),
    damage INTEGER NOT NULL DEFAULT 5 CHECK (damage BETWEEN 0 AND 100000),
    die_sides INTEGER NOT NULL DEFAULT 3 CHECK (die_sides BETWEEN 1 AND 256),
    berserk_factor INTEGER NOT NULL DEFAULT 1 CHECK (berserk_factor BETWEEN 1 AND 50),
    scatter INTEGER NOT NULL DEFAULT 262144,       -- in angle, for each of up to 255 steps either way
    slope_scatter INTEGER NOT NULL DEFAULT 0,
    is_steady BOOLEAN NOT NULL DEFAULT FALSE,      -- the first shot of a burst does not scatter
    melee_reach INTEGER CHECK (melee_reach > 0),
    recoil recoil NOT NULL DEFAULT 'none',
    fire_sound sound NOT NULL DEFAULT 'none',
    hit_sound sound NOT NULL DEFAULT 'none',       -- instead, when a melee attack finds a target

    -- While it is held.
    pushes BOOLEAN NOT NULL DEFAULT TRUE,          -- whatever its holder hurts is pushed away
    is_silent BOOLEAN NOT NULL DEFAULT FALSE,      -- its shots wake nobody
    kick INTEGER NOT NULL DEFAULT 0,               -- backward, as a command, with Boom's option weapon_recoil

    -- These count under MBF21's rules alone.
    own_cost INTEGER CHECK (own_cost >= 0),        -- replaces ammo_per_shot, whichever action fires
    gives_way BOOLEAN NOT NULL DEFAULT FALSE,      -- to a later weapon for which ammunition is found,
    takes_over BOOLEAN NOT NULL DEFAULT TRUE       -- if that has this
);

CREATE INDEX weapons_by_action ON weapon_defs (fire_action);

INSERT INTO weapon_defs (id, name, slot, ammo, ammo_per_shot, preference, least_ammo, replaces_up_to,
                         ready_state, lower_state, raise_state, attack_state, flash_state) VALUES
    (0, 'fist',            1,    NULL,      0,  0, 0,  NULL, 2,  3,  4,  5,  0),
    (1, 'pistol',          2,    'bullets', 1,  4, 1,  0,    10, 11, 12, 13, 17),
    (2, 'shotgun',         3,    'shells',  1,  5, 1,  1,    18, 19, 20, 21, 30),
    (3, 'chaingun',        4,    'bullets', 1,  6, 1,  0,    49, 50, 51, 52, 55),
    (4, 'rocket launcher', 5,    'rockets', 1,  2, 1,  0,    57, 58, 59, 60, 63),
    (5, 'plasma rifle',    6,    'cells',   1,  8, 1,  1,    74, 75, 76, 77, 79),
    (6, 'bfg',             7,    'cells',   40, 1, 41, NULL, 81, 82, 83, 84, 88),
    (7, 'chainsaw',        8,    NULL,      0,  3, 0,  NULL, 67, 69, 70, 71, 0),
    (8, 'super shotgun',   NULL, 'shells',  2,  7, 3,  NULL, 32, 33, 34, 35, 47);

UPDATE weapon_defs AS w
SET fire_action = v.fire_action::action, flash = v.flash::flash_choice, pellet_count = v.pellet_count,
    missile_type = v.missile_type, fire_sound = v.fire_sound::sound
FROM (VALUES
    ('fist',            'punch',         'none',     1,  NULL, 'none'),
    ('pistol',          'fire_pistol',   'first',    1,  NULL, 'pistol'),
    ('shotgun',         'fire_shotgun',  'first',    7,  NULL, 'shotgn'),
    ('chaingun',        'fire_cgun',     'matching', 1,  NULL, 'pistol'),
    ('rocket launcher', 'fire_missile',  'none',     0,  33,   'none'),
    ('plasma rifle',    'fire_plasma',   'either',   0,  34,   'none'),
    ('bfg',             'fire_bfg',      'none',     0,  35,   'none'),
    ('chainsaw',        'saw',           'none',     1,  NULL, 'sawful'),
    ('super shotgun',   'fire_shotgun2', 'first',    20, NULL, 'dshtgn')
) AS v (name, fire_action, flash, pellet_count, missile_type, fire_sound)
WHERE w.name = v.name;

UPDATE weapon_defs
SET damage = 2, die_sides = 10, berserk_factor = 10, melee_reach = fixed(64), recoil = 'face', hit_sound = 'punch',
    upgrade = 7
WHERE name = 'fist';

-- The saw reaches a hair further, so that its puffs show a spark.
UPDATE weapon_defs
SET damage = 2, die_sides = 10, melee_reach = fixed(64) + 1, recoil = 'drag', hit_sound = 'sawhit',
    raise_sound = 'sawup', idle_sound = 'sawidl'
WHERE name = 'chainsaw';

UPDATE weapon_defs SET is_issued = TRUE WHERE name IN ('fist', 'pistol');
UPDATE weapon_defs SET is_steady = TRUE WHERE name IN ('pistol', 'chaingun');
UPDATE weapon_defs SET upgrade = 8 WHERE name = 'shotgun';
UPDATE weapon_defs SET is_automatic = FALSE WHERE name IN ('rocket launcher', 'bfg');
UPDATE weapon_defs SET edition = 'registered' WHERE name IN ('plasma rifle', 'bfg');
UPDATE weapon_defs SET edition = 'commercial', scatter = 524288, slope_scatter = 32 WHERE name = 'super shotgun';

UPDATE weapon_defs
SET pushes = name <> 'chainsaw', gives_way = name IN ('fist', 'pistol'), takes_over = name NOT IN ('fist', 'chainsaw'),
    kick = CASE name WHEN 'chainsaw' THEN 0 WHEN 'plasma rifle' THEN 20 WHEN 'shotgun' THEN 30
                     WHEN 'super shotgun' THEN 80 WHEN 'rocket launcher' THEN 100 WHEN 'bfg' THEN 100 ELSE 10 END;

ALTER TABLE weapon_defs ADD FOREIGN KEY (upgrade) REFERENCES weapon_defs;

-- The actions of a weapon that make a sound of their own.
CREATE TABLE handling_sounds (action action PRIMARY KEY, sound sound NOT NULL);
INSERT INTO handling_sounds VALUES
    ('open_shotgun2', 'dbopn'), ('load_shotgun2', 'dbload'), ('close_shotgun2', 'dbcls'), ('bfg_sound', 'bfg');

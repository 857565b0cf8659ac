-- What pickups give.

CREATE TABLE power_defs (
    power power PRIMARY KEY,
    tics INTEGER CHECK (tics > 0), -- NULL: until the level ends
    shade INTEGER                  -- the row of COLORMAP through which its holder sees
);

INSERT INTO power_defs VALUES
    ('invulnerability', 1050, 32),
    ('strength',        NULL, NULL),
    ('invisibility',    2100, NULL),
    ('radiation_suit',  2100, NULL),
    ('map',             NULL, NULL),
    ('light_amplifier', 4200, 1);

-- A pickup is known by the sprite that it shows, as DeHackEd patches expect. It is left lying if it would give
-- nothing, unless it is always taken.
CREATE TABLE pickup_defs (
    sprite TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    sound sound NOT NULL DEFAULT 'itemup',
    edition edition NOT NULL DEFAULT 'shareware',
    is_always_taken BOOLEAN NOT NULL DEFAULT FALSE,
    returns_in_deathmatch BOOLEAN NOT NULL DEFAULT TRUE,
    health INTEGER NOT NULL DEFAULT 0 CHECK (health >= 0),
    health_limit INTEGER NOT NULL DEFAULT 0,
    armor INTEGER NOT NULL DEFAULT 0 CHECK (armor >= 0),
    armor_limit INTEGER NOT NULL DEFAULT 0,
    armor_class INTEGER,                        -- NULL: the player's own, or 1
    ammo ammo,                                  -- for a weapon, NULL means the weapon's
    clips INTEGER NOT NULL DEFAULT 0 CHECK (clips >= 0),
    is_backpack BOOLEAN NOT NULL DEFAULT FALSE, -- doubles every capacity, and holds clips of every kind
    weapon INTEGER REFERENCES weapon_defs,
    draws INTEGER REFERENCES weapon_defs,       -- a weapon that the player changes to
    power power,
    colour key_colour,
    is_skull BOOLEAN NOT NULL DEFAULT FALSE
);

INSERT INTO pickup_defs (sprite, message, sound, is_always_taken, health, health_limit, armor, armor_limit, armor_class)
VALUES
    ('BON1', 'GOTHTHBONUS', 'itemup', TRUE,  1,   200, 0,   0,   NULL),
    ('STIM', 'GOTSTIM',     'itemup', FALSE, 10,  100, 0,   0,   NULL),
    ('MEDI', 'GOTMEDIKIT',  'itemup', FALSE, 25,  100, 0,   0,   NULL),
    ('SOUL', 'GOTSUPER',    'getpow', TRUE,  100, 200, 0,   0,   NULL),
    ('MEGA', 'GOTMSPHERE',  'getpow', TRUE,  200, 200, 200, 200, 2),
    ('BON2', 'GOTARMBONUS', 'itemup', TRUE,  0,   0,   1,   200, NULL),
    ('ARM1', 'GOTARMOR',    'itemup', FALSE, 0,   0,   100, 100, 1),
    ('ARM2', 'GOTMEGA',     'itemup', FALSE, 0,   0,   200, 200, 2);

INSERT INTO pickup_defs (sprite, message, ammo, clips) VALUES
    ('CLIP', 'GOTCLIP',     'bullets', 1),
    ('AMMO', 'GOTCLIPBOX',  'bullets', 5),
    ('SHEL', 'GOTSHELLS',   'shells',  1),
    ('SBOX', 'GOTSHELLBOX', 'shells',  5),
    ('CELL', 'GOTCELL',     'cells',   1),
    ('CELP', 'GOTCELLBOX',  'cells',   5),
    ('ROCK', 'GOTROCKET',   'rockets', 1),
    ('BROK', 'GOTROCKBOX',  'rockets', 5);

INSERT INTO pickup_defs (sprite, message, is_always_taken, is_backpack, clips)
VALUES ('BPAK', 'GOTBACKPACK', TRUE, TRUE, 1);

INSERT INTO pickup_defs (sprite, message, sound, weapon, clips) VALUES
    ('SHOT', 'GOTSHOTGUN',  'wpnup', 2, 2),
    ('MGUN', 'GOTCHAINGUN', 'wpnup', 3, 2),
    ('LAUN', 'GOTLAUNCHER', 'wpnup', 4, 2),
    ('PLAS', 'GOTPLASMA',   'wpnup', 5, 2),
    ('BFUG', 'GOTBFG9000',  'wpnup', 6, 2),
    ('CSAW', 'GOTCHAINSAW', 'wpnup', 7, 2),
    ('SGN2', 'GOTSHOTGUN2', 'wpnup', 8, 2);

INSERT INTO pickup_defs (sprite, message, sound, power, is_always_taken, returns_in_deathmatch) VALUES
    ('PINV', 'GOTINVUL',   'getpow', 'invulnerability', TRUE,  FALSE),
    ('PSTR', 'GOTBERSERK', 'getpow', 'strength',        TRUE,  TRUE),
    ('PINS', 'GOTINVIS',   'getpow', 'invisibility',    TRUE,  FALSE),
    ('SUIT', 'GOTSUIT',    'getpow', 'radiation_suit',  TRUE,  TRUE),
    ('PMAP', 'GOTMAP',     'getpow', 'map',             FALSE, TRUE),
    ('PVIS', 'GOTVISOR',   'getpow', 'light_amplifier', TRUE,  TRUE);

INSERT INTO pickup_defs (sprite, message, is_always_taken, colour, is_skull) VALUES
    ('BKEY', 'GOTBLUECARD', TRUE, 'blue',   FALSE),
    ('YKEY', 'GOTYELWCARD', TRUE, 'yellow', FALSE),
    ('RKEY', 'GOTREDCARD',  TRUE, 'red',    FALSE),
    ('BSKU', 'GOTBLUESKUL', TRUE, 'blue',   TRUE),
    ('YSKU', 'GOTYELWSKUL', TRUE, 'yellow', TRUE),
    ('RSKU', 'GOTREDSKULL', TRUE, 'red',    TRUE);

UPDATE pickup_defs SET health = 100, health_limit = 100, draws = 0 WHERE sprite = 'PSTR';
UPDATE pickup_defs SET edition = 'commercial' WHERE sprite = 'MEGA';

-- One row: what a new player has besides the issued weapons, and what the cheats give.
CREATE TABLE player_defs (
    health INTEGER NOT NULL CHECK (health > 0),
    weapon INTEGER NOT NULL REFERENCES weapon_defs,
    god_health INTEGER NOT NULL CHECK (god_health > 0)
);
INSERT INTO player_defs VALUES (100, 1, 100);

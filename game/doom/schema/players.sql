-- The players: what they ask for, what they carry, and how they are doing.

-- A player who is 'reborn' gets a fresh inventory with the next body.
CREATE TYPE life AS ENUM ('alive', 'dead', 'reborn');
CREATE TYPE ammo AS ENUM ('bullets', 'shells', 'cells', 'rockets');
CREATE TYPE power AS ENUM ('invulnerability', 'strength', 'invisibility', 'radiation_suit', 'map', 'light_amplifier');

CREATE FUNCTION eye_height() RETURNS INTEGER RETURN fixed(41);

SET origin = 'state';

CREATE TABLE players (
    player INTEGER PRIMARY KEY CHECK (player >= 0),
    entity INTEGER NOT NULL DEFAULT 0,          -- the body that the player steers, or 0 before the first
    life life NOT NULL DEFAULT 'reborn',

    view_z INTEGER NOT NULL DEFAULT 0,
    previous_view_z INTEGER NOT NULL DEFAULT 0, -- when the tic began
    previous_angle BIGINT NOT NULL DEFAULT 0,
    view_height INTEGER NOT NULL DEFAULT 0,     -- above the feet; it dips after a fall or a step up
    view_rise INTEGER NOT NULL DEFAULT 0,       -- the speed at which it recovers
    bob INTEGER NOT NULL DEFAULT 0,
    is_on_ground BOOLEAN NOT NULL DEFAULT TRUE,
    is_walking BOOLEAN NOT NULL DEFAULT FALSE,  -- asks to move in this tic
    holds_use BOOLEAN NOT NULL DEFAULT TRUE,    -- the use key must be let go before it works again

    health INTEGER NOT NULL DEFAULT 100,        -- never below 0, unlike the body's
    armor INTEGER NOT NULL DEFAULT 0,
    armor_class INTEGER NOT NULL DEFAULT 0,     -- 1 absorbs a third of each hit, and 2 half
    weapon INTEGER NOT NULL DEFAULT 1,
    is_god BOOLEAN NOT NULL DEFAULT FALSE,
    attacker INTEGER,
    damage_flash INTEGER NOT NULL DEFAULT 0,    -- tics of red

    kills INTEGER NOT NULL DEFAULT 0,
    items INTEGER NOT NULL DEFAULT 0,
    secrets INTEGER NOT NULL DEFAULT 0,
    frags INTEGER NOT NULL DEFAULT 0,

    known_entity INTEGER NOT NULL DEFAULT 0,    -- what the game last wrote: see flow/edits.sql
    known_health INTEGER,
    known_points INTEGER                        -- of the body
);

-- What each player asks for, in the units of a demo. It holds until it is replaced.
CREATE TABLE commands (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    forward INTEGER NOT NULL DEFAULT 0 CHECK (forward BETWEEN -128 AND 127),
    strafe INTEGER NOT NULL DEFAULT 0 CHECK (strafe BETWEEN -128 AND 127),
    turn INTEGER NOT NULL DEFAULT 0, -- 65,536 a turn, to the left
    fire BOOLEAN NOT NULL DEFAULT FALSE,
    use BOOLEAN NOT NULL DEFAULT FALSE,
    slot INTEGER,                    -- the weapon key, from 1
    special INTEGER,                 -- a demo's buttons, when they ask to pause or save

    -- From Boom on, a demo names the weapon itself, even when the one in hand has run dry.
    names_weapons BOOLEAN NOT NULL DEFAULT FALSE,
    weapon INTEGER
);

CREATE TABLE ammunition (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    kind ammo NOT NULL,
    amount INTEGER NOT NULL,
    capacity INTEGER NOT NULL,
    PRIMARY KEY (player, kind)
);

-- The powers in force.
CREATE TABLE powers (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    power power NOT NULL,
    tics INTEGER NOT NULL,
    PRIMARY KEY (player, power)
);

SET origin = 'built_in';

CREATE FUNCTION has_power(who INTEGER, wanted power) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM powers WHERE player = who AND power = wanted);

CREATE FUNCTION ammo_left(who INTEGER, wanted ammo) RETURNS INTEGER
RETURN coalesce((SELECT amount FROM ammunition WHERE player = who AND kind = wanted), 0);

-- The buttons of a demo: 1 is fire, 2 is use, and 4 asks for the weapon in the next three bits, or from Boom on four.
-- With 128 set, they mean pause or save instead, so each mask includes that bit.
CREATE FUNCTION presses_fire(buttons INTEGER) RETURNS BOOLEAN RETURN (buttons & 129) = 1;
CREATE FUNCTION presses_use(buttons INTEGER) RETURNS BOOLEAN RETURN (buttons & 130) = 2;
CREATE FUNCTION pressed_slot(buttons INTEGER) RETURNS INTEGER
RETURN CASE WHEN (buttons & 132) = 4 THEN ((buttons >> 3) & 7) + 1 END;

-- Takes a command as a demo holds it.
CREATE PROCEDURE give_command(who INTEGER, new_forward INTEGER, new_strafe INTEGER, new_turn INTEGER, buttons INTEGER,
                              is_from_demo BOOLEAN DEFAULT FALSE) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE commands
    SET forward = new_forward,
        strafe = new_strafe,
        turn = new_turn,
        fire = presses_fire(buttons),
        use = presses_use(buttons),
        slot = CASE WHEN NOT (is_from_demo AND in_boom()) THEN pressed_slot(buttons) END,
        names_weapons = is_from_demo AND in_boom(),
        weapon = CASE WHEN is_from_demo AND in_boom() AND pressed_slot(buttons) IS NOT NULL
                      THEN (buttons >> 3) & 15 END,
        special = CASE WHEN buttons >= 128 THEN buttons END
    WHERE player = who;
END $$;

-- For whatever has just changed health by Doom's own rules.
CREATE PROCEDURE note_health() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players AS pl
    SET known_health = pl.health, known_points = h.points
    FROM health AS h
    WHERE h.entity = pl.entity;
END $$;

-- An update of a player's health or of the body's points shows in both at once, before a tic has copied it.
CREATE VIEW player_health AS
SELECT pl.player, pl.entity,
       greatest(CASE WHEN pl.health = pl.known_health AND h.points <> pl.known_points THEN h.points
                     ELSE pl.health END, 0) AS health,
       CASE WHEN pl.health <> pl.known_health AND pl.life = 'alive' THEN pl.health ELSE h.points END AS points
FROM players AS pl
LEFT JOIN health AS h ON h.entity = pl.entity;

CREATE VIEW thing_state AS
SELECT p.entity, b.type, p.x, p.y, p.z, p.angle,
       CASE WHEN b.is_player THEN coalesce((SELECT min(points) FROM player_health WHERE entity = p.entity), h.points)
            ELSE h.points END AS health,
       a.state
FROM position AS p
JOIN body AS b ON b.entity = p.entity
JOIN health AS h ON h.entity = p.entity
JOIN animation AS a ON a.entity = p.entity;

CREATE VIEW player_state AS
SELECT pl.player, p.x, p.y, p.z, p.angle, m.x AS momx, m.y AS momy, pl.view_z AS viewz,
       h.health, pl.armor, pl.weapon,
       ammo_left(pl.player, 'bullets') AS bullets,
       ammo_left(pl.player, 'shells') AS shells,
       ammo_left(pl.player, 'cells') AS cells,
       ammo_left(pl.player, 'rockets') AS rockets,
       pl.kills, pl.items, pl.secrets
FROM players AS pl
JOIN player_health AS h ON h.player = pl.player
JOIN position AS p ON p.entity = pl.entity
JOIN momentum AS m ON m.entity = pl.entity;

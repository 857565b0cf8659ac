-- What things are made of. Players, monsters, missiles and items all have the first five components.
-- A thing is made by a row in `spawns`, and removed by deleting it from `entities`. Entity numbers only
-- grow within a level, so a column that names a removed thing simply joins with nothing.

SET origin = 'state';

CREATE COMPONENT position (
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    z INTEGER NOT NULL,
    angle BIGINT NOT NULL,
    floor_z INTEGER NOT NULL,   -- the highest floor and the lowest ceiling that the thing overlaps
    ceiling_z INTEGER NOT NULL,
    sector INTEGER NOT NULL,
    cell INTEGER NOT NULL,      -- -1 off the map, or no_cell() for a thing that nothing can touch
    previous_x INTEGER NOT NULL, -- when the tic began, or on arrival, for drawing between tics
    previous_y INTEGER NOT NULL,
    previous_z INTEGER NOT NULL,
    known_x INTEGER NOT NULL DEFAULT 2147483647, -- where the game last put it: see flow/edits.sql
    known_y INTEGER NOT NULL DEFAULT 2147483647,
    link INTEGER NOT NULL DEFAULT 0, -- in Doom's order, higher for a thing that came to its place in the cell later
    dropoff_z INTEGER NOT NULL DEFAULT 2147483647 -- under MBF21, the lowest floor that it overlaps, once it has moved
);
CREATE INDEX blockmap ON position (cell);

CREATE COMPONENT momentum (
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    z INTEGER NOT NULL,
    drift_tic INTEGER NOT NULL DEFAULT -1 -- the tic in which it moves by the latest push of a conveyor or of the wind
);

-- The size and flags that start as in thing_defs, and can change.
CREATE COMPONENT body (
    type INTEGER NOT NULL,
    radius INTEGER NOT NULL CHECK (radius BETWEEN 0 AND largest_radius()),
    height INTEGER NOT NULL,
    is_solid BOOLEAN NOT NULL,
    is_shootable BOOLEAN NOT NULL,
    is_pickup BOOLEAN NOT NULL,
    is_missile BOOLEAN NOT NULL,
    is_weightless BOOLEAN NOT NULL,
    drops_off BOOLEAN NOT NULL,
    floats BOOLEAN NOT NULL,
    is_ghost BOOLEAN NOT NULL,
    is_shadow BOOLEAN NOT NULL,
    is_dropped BOOLEAN NOT NULL,
    is_player BOOLEAN NOT NULL,                 -- it has an avatar
    is_corpse BOOLEAN NOT NULL DEFAULT FALSE,
    is_charging BOOLEAN NOT NULL DEFAULT FALSE, -- a lost soul in flight
    is_climbing BOOLEAN NOT NULL DEFAULT FALSE, -- a floater that is rising or sinking to pass a ledge

    -- Set only under MBF21's rules.
    is_friend BOOLEAN NOT NULL DEFAULT FALSE,   -- players are too
    is_touchy BOOLEAN NOT NULL DEFAULT FALSE,
    is_armed BOOLEAN NOT NULL DEFAULT FALSE,    -- a touchy thing that has come to rest
    bounces BOOLEAN NOT NULL DEFAULT FALSE,
    rips BOOLEAN NOT NULL DEFAULT FALSE,
    has_low_gravity BOOLEAN NOT NULL DEFAULT FALSE
);

-- `last_tic` is the level time at which the state ends, or never().
CREATE COMPONENT animation (state INTEGER NOT NULL, last_tic INTEGER NOT NULL);

CREATE COMPONENT health (points INTEGER NOT NULL);

-- For everything that can be shot or can wake, players included.
CREATE COMPONENT mind (
    target INTEGER,
    heading INTEGER NOT NULL DEFAULT 0,           -- eighths of a turn from east, or no_heading()
    steps_left INTEGER NOT NULL DEFAULT 0,        -- before it chooses a new heading
    reaction_time INTEGER NOT NULL,               -- steps before a monster may shoot, or tics before a player may move
    grudge INTEGER NOT NULL DEFAULT 0,            -- steps for which it keeps its target whoever hurts it
    is_ambusher BOOLEAN NOT NULL,
    is_distracted BOOLEAN NOT NULL,               -- in waves: its next look for players finds none
    was_just_hit BOOLEAN NOT NULL DEFAULT FALSE,
    just_attacked BOOLEAN NOT NULL DEFAULT FALSE, -- for a player: the chainsaw pulls forward next tic
    last_look INTEGER NOT NULL DEFAULT 0,         -- in Doom's order: the player whom it looks for first
    last_enemy INTEGER,                           -- from Boom on: whom it goes back to when it finds no player
    pursuit INTEGER NOT NULL DEFAULT 0            -- under MBF21: steps before it thinks of another target
);

-- For what was fired or conjured by another thing. `quarry` is what it follows.
CREATE COMPONENT projectile (shooter INTEGER NOT NULL, quarry INTEGER, fuse INTEGER NOT NULL);

-- For a player's body. A player has several if the map has extra starts, or after dying in company.
CREATE COMPONENT avatar (player INTEGER NOT NULL);

-- For what the map placed: its row of wad.things.
CREATE COMPONENT placement (map_thing INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION no_cell() RETURNS INTEGER RETURN -2;
CREATE FUNCTION never() RETURNS INTEGER RETURN 2147483647;
CREATE FUNCTION no_heading() RETURNS INTEGER RETURN 8;

CREATE VIEW things AS
SELECT p.* EXCLUDE (known_x, known_y), b.* EXCLUDE (entity)
FROM position AS p
JOIN body AS b ON b.entity = p.entity;

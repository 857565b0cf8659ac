-- The game being played, and its clock.

-- Half of what an integer holds, so that the game can add to a counter without overflow. In tics it is nearly a year.
CREATE FUNCTION largest_count() RETURNS INTEGER RETURN 1 << 30;

-- Small enough that the box around two things that touch does not wrap around.
CREATE FUNCTION largest_radius() RETURNS INTEGER RETURN fixed(8191);

SET origin = 'state';

-- Has a row except while a save of version 0.1.0 is loading. single_rows.sql explains.
CREATE TABLE row_guard (is_on BOOLEAN);

SET origin = 'built_in';

CREATE FUNCTION is_only_row(mark BOOLEAN) RETURNS BOOLEAN RETURN coalesce(mark, NOT EXISTS (SELECT FROM row_guard));

-- Only a row from a save of version 0.1.0 has no mark, and its counters are taken as they are.
CREATE FUNCTION is_safe_count(counter INTEGER, mark BOOLEAN) RETURNS BOOLEAN
RETURN counter BETWEEN -largest_count() AND largest_count() OR mark IS NULL;

SET origin = 'state';

-- One row: see single_rows.sql. Skills run from 1 to 5, and `deathmatch` is 2 for the rules in which items return.
CREATE TABLE game (
    skill INTEGER NOT NULL DEFAULT 3 CHECK (skill BETWEEN 1 AND 5),
    episode INTEGER NOT NULL DEFAULT 1,
    map INTEGER NOT NULL DEFAULT 1,
    is_multiplayer BOOLEAN NOT NULL DEFAULT FALSE,
    deathmatch INTEGER NOT NULL DEFAULT 0 CHECK (deathmatch BETWEEN 0 AND 2),
    no_monsters BOOLEAN NOT NULL DEFAULT FALSE,
    fast_monsters BOOLEAN NOT NULL DEFAULT FALSE,
    respawn_monsters BOOLEAN NOT NULL DEFAULT FALSE,
    seed INTEGER NOT NULL DEFAULT 0,
    only_row BOOLEAN UNIQUE CONSTRAINT game_has_one_row CHECK (is_only_row(only_row))
);
INSERT INTO game (only_row) VALUES (TRUE);

-- One row, about the level being played.
CREATE TABLE level (
    tics INTEGER NOT NULL DEFAULT 0 CHECK (is_safe_count(tics, only_row)),
    total_kills INTEGER NOT NULL DEFAULT 0,
    total_items INTEGER NOT NULL DEFAULT 0,
    total_secrets INTEGER NOT NULL DEFAULT 0,
    last_placed INTEGER NOT NULL DEFAULT 0,  -- the last entity that the map placed
    last_entity INTEGER NOT NULL DEFAULT 0 CHECK (is_safe_count(last_entity, only_row)),
    wave_first INTEGER NOT NULL DEFAULT 0,   -- the entities whose turn it is
    wave_last INTEGER NOT NULL DEFAULT 0,
    last_aged INTEGER NOT NULL DEFAULT 0,    -- the entities whose states have had this tic
    luck BIGINT NOT NULL DEFAULT 0,          -- from the map's things, so that no two maps roll the same dice
    spit_turns INTEGER NOT NULL DEFAULT 0    -- how often the last boss could have spat a cube
        CHECK (is_safe_count(spit_turns, only_row)),
    widest_radius INTEGER NOT NULL DEFAULT 0 -- of the things in the blockmap
        CHECK (is_safe_count(widest_radius, only_row)),

    -- For Doom's order. The first two count from the start of the game.
    game_tics BIGINT NOT NULL DEFAULT 0,     -- begun so far, with pauses and tallies; Boom counts from the level's start
    past_draws BIGINT NOT NULL DEFAULT 0,    -- before those in `draws`
    is_paused BOOLEAN NOT NULL DEFAULT FALSE,
    thinking_player INTEGER,                 -- whose turn it is, if there are several
    last_reach INTEGER NOT NULL DEFAULT 0,   -- of the latest shot or aim

    mbf_rounds INTEGER NOT NULL DEFAULT 0,   -- of MBF's actions so far, to tell their dice apart
    only_row BOOLEAN UNIQUE CONSTRAINT level_has_one_row CHECK (is_only_row(only_row))
);
INSERT INTO level (only_row) VALUES (TRUE);

SET origin = 'derived';

-- One row: `ruleset` as it was when the map was loaded. Plans take a derived table for a constant, so a rule that asks
-- which order is in force costs nothing.
CREATE TABLE level_rules (is_doom_order BOOLEAN NOT NULL, complevel INTEGER NOT NULL);
INSERT INTO level_rules VALUES (FALSE, 2);

SET origin = 'built_in';

CREATE FUNCTION in_doom_order() RETURNS BOOLEAN RETURN (SELECT is_doom_order FROM level_rules);
CREATE FUNCTION complevel() RETURNS INTEGER RETURN (SELECT complevel FROM level_rules);

CREATE FUNCTION level_time() RETURNS INTEGER RETURN (SELECT tics FROM level);

CREATE FUNCTION is_easiest_skill() RETURNS BOOLEAN RETURN (SELECT skill = 1 FROM game);
CREATE FUNCTION is_nightmare() RETURNS BOOLEAN RETURN (SELECT skill = 5 FROM game);
CREATE FUNCTION monsters_are_fast() RETURNS BOOLEAN RETURN (SELECT fast_monsters OR skill = 5 FROM game);
CREATE FUNCTION monsters_respawn() RETURNS BOOLEAN RETURN (SELECT respawn_monsters OR skill = 5 FROM game);

CREATE FUNCTION map_name(episode INTEGER, map INTEGER) RETURNS TEXT
RETURN CASE WHEN is_commercial() THEN 'MAP' || (map / 10)::TEXT || (map % 10)::TEXT
            ELSE 'E' || episode::TEXT || 'M' || map::TEXT END;

CREATE FUNCTION in_wave(thing INTEGER) RETURNS BOOLEAN
RETURN thing BETWEEN (SELECT wave_first FROM level) AND (SELECT wave_last FROM level);

-- In waves all movers and lights take their turn together, and so do all players.
CREATE FUNCTION has_turn(thinker INTEGER) RETURNS BOOLEAN RETURN NOT in_doom_order() OR in_wave(thinker);

CREATE FUNCTION is_thinking(who INTEGER) RETURNS BOOLEAN
RETURN NOT in_doom_order() OR who = coalesce((SELECT thinking_player FROM level), who);

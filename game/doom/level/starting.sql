-- Beginning a game, and putting a level in its first state.

-- Bit n of `player_bits` is set if player n takes part. Doom: G_InitNew.
CREATE PROCEDURE new_game(new_skill INTEGER, new_episode INTEGER, new_map INTEGER, player_bits INTEGER,
                          new_deathmatch INTEGER, without_monsters BOOLEAN, with_fast BOOLEAN, with_respawn BOOLEAN)
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE game
    SET skill = new_skill, episode = new_episode, map = new_map, deathmatch = new_deathmatch,
        -- Doom plays a deathmatch of one by the rules for a lone player.
        is_multiplayer = player_bits <> 1
                         OR (SELECT solo_net OR (new_deathmatch > 0 AND scheduler = 'waves') FROM ruleset),
        no_monsters = without_monsters, fast_monsters = with_fast, respawn_monsters = with_respawn;

    UPDATE level SET game_tics = 0, past_draws = 0;
    TRUNCATE draws, stream_draws, level_tallies, level_frags RESTART IDENTITY;

    DELETE FROM players;
    INSERT INTO players (player) SELECT n FROM generate_series(0, 30) AS bits (n) WHERE ((player_bits >> n) & 1) = 1;
    INSERT INTO commands (player) SELECT player FROM players;

    RUN SCHEDULE game_start;
    INSERT INTO wad.map_request (name) VALUES (map_name(new_episode, new_map));
END $$;

-- Doom: P_SetupLevel.
CREATE PROCEDURE start_level() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE level_reset;
    RUN SCHEDULE level_start;

    RUN SCHEDULE populating;
    CALL settle();
    RUN SCHEDULE level_ready;
    CALL settle();
    UPDATE level SET last_placed = last_entity;
END $$;

-- An entity that has no place in the level is a user's own, and stays.
CREATE SYSTEM remove_things IN level_reset AS DELETE FROM entities WHERE entity IN (SELECT entity FROM position);

CREATE SYSTEM empty_level IN level_reset AS TRUNCATE sectors, sides, special_lines, sounds;

CREATE SYSTEM reset_level IN level_reset AS
UPDATE level
SET tics = 0, total_kills = 0, total_items = 0, total_secrets = 0,
    last_placed = 0, last_entity = 0, wave_first = 0, wave_last = 0, last_aged = 0, spit_turns = 0, widest_radius = 0,
    is_paused = FALSE, mbf_rounds = 0, game_tics = CASE WHEN complevel() = 9 THEN 0 ELSE game_tics END;

CREATE SYSTEM shuffle_dice IN level_reset AS
UPDATE level
SET luck = (SELECT wrap(coalesce(sum(scramble(scramble(wrap(x::BIGINT * 65536 + y)) # id))::BIGINT, 0)) FROM wad.things);

CREATE SYSTEM reset_players IN level_reset AS
UPDATE players
SET entity = 0, known_entity = 0, kills = 0, items = 0, secrets = 0, frags = 0,
    life = CASE WHEN life = 'dead' OR (SELECT pistol_start FROM ruleset) THEN 'reborn' ELSE life END;

CREATE SYSTEM reset_sectors IN level_reset AS
INSERT INTO sectors (id, floor_height, ceiling_height, floor_flat, ceiling_flat, light_level, special, tag,
                     previous_floor_height, previous_ceiling_height, known_floor_height, known_ceiling_height)
SELECT id, fixed(floor_height), fixed(ceiling_height), flat_id(floor_flat), flat_id(ceiling_flat), light_level,
       special, tag, fixed(floor_height), fixed(ceiling_height), fixed(floor_height), fixed(ceiling_height)
FROM wad.sectors;

CREATE SYSTEM reset_sides IN level_reset AS
INSERT INTO sides (id, x_offset, y_offset, upper_texture, lower_texture, middle_texture)
SELECT id, fixed(x_offset), fixed(y_offset),
       texture_id(upper_texture), texture_id(lower_texture), texture_id(middle_texture)
FROM wad.sidedefs;

CREATE SYSTEM reset_special_lines IN level_reset AS
INSERT INTO special_lines (line, special) SELECT id, special FROM wad.linedefs WHERE special <> 0;

-- The map's things in the game's units. Editor numbers 1 to 4 are the players' starts. Some editors set every
-- flag that Doom does not use, which MBF tells by the one that it keeps free, 256.
CREATE VIEW map_things AS
SELECT id, type AS editor_number, fixed(x) AS x, fixed(y) AS y, wrap(deg(45) * (angle / 45)) AS angle,
       CASE WHEN type BETWEEN 1 AND 4 THEN type - 1 END AS player,
       (flags & (SELECT CASE WHEN skill <= 2 THEN 1 WHEN skill = 3 THEN 2 ELSE 4 END FROM game)) <> 0 AS suits_skill,
       (flags & 8) <> 0 AS is_ambusher,
       (flags & 16) <> 0 AS needs_company,
       (later_flags & 32) <> 0 AS shuns_deathmatch, (later_flags & 64) <> 0 AS shuns_cooperation,
       (later_flags & 128) <> 0 AS is_friend
FROM wad.things,
     LATERAL (SELECT CASE WHEN in_boom() AND NOT (in_mbf() AND (flags & 256) <> 0) THEN flags ELSE 0 END AS later_flags)
         AS boom;

-- Doom: P_SpawnMapThing.
CREATE SYSTEM place_things IN populating AS
INSERT INTO spawns (cause, type, x, y, angle, arrival, map_thing, is_ambusher, is_friend)
SELECT t.id, d.id, t.x, t.y, t.angle, 'placed', t.id, t.is_ambusher, in_mbf() AND (t.is_friend OR d.is_friend)
FROM map_things AS t
JOIN (SELECT editor_number, min(id) AS id FROM thing_defs WHERE editor_number > 0 GROUP BY editor_number) AS known
    ON known.editor_number = t.editor_number
JOIN thing_defs AS d ON d.id = known.id, game AS g
WHERE t.player IS NULL
  AND t.suits_skill
  AND (g.is_multiplayer OR NOT t.needs_company)
  AND NOT (g.is_multiplayer AND CASE WHEN g.deathmatch > 0 THEN t.shuns_deathmatch ELSE t.shuns_cooperation END)
  AND NOT (g.deathmatch > 0 AND d.not_in_deathmatch)
  AND NOT (g.no_monsters AND (d.counts_as_kill OR d.is_monster));

CREATE SYSTEM count_placed IN populating AS
UPDATE level
SET total_kills = n.kills, total_items = n.items
FROM (SELECT count(*) FILTER (WHERE d.counts_as_kill AND s.is_friend IS NOT TRUE) AS kills,
             count(*) FILTER (WHERE d.counts_as_item) AS items
      FROM spawns AS s
      JOIN thing_defs AS d ON d.id = s.type) AS n;

CREATE SYSTEM place_players IN populating WHEN ((SELECT deathmatch = 0 FROM game)) AS
INSERT INTO spawns (cause, type, x, y, angle, player)
SELECT t.id, player_type(), t.x, t.y, t.angle, t.player
FROM map_things AS t
JOIN players AS pl ON pl.player = t.player;

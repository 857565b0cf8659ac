-- What a player has on entering a level. Keys and powers never carry over; the rest does, unless the player died.

-- Doom: G_PlayerFinishLevel.
CREATE SYSTEM take_away_keys IN player_entry AS DELETE FROM keys AS k USING entrances AS e WHERE k.player = e.player;

CREATE SYSTEM take_away_powers IN player_entry AS
DELETE FROM powers AS p USING entrances AS e WHERE p.player = e.player;

CREATE SYSTEM take_away_weapons IN player_entry AS
DELETE FROM arsenals AS a USING entrances AS e WHERE e.is_reborn AND a.player = e.player;

CREATE SYSTEM clear_visions IN player_entry AS
INSERT INTO visions (player) SELECT player FROM entrances
ON CONFLICT (player) DO UPDATE SET pickup_flash = 0, fixed_shade = NULL;

-- Doom: G_PlayerReborn.
CREATE SYSTEM restore_health IN player_entry AS
UPDATE players AS pl
SET health = d.health, armor = 0, armor_class = 0, weapon = d.weapon, is_god = FALSE, holds_use = TRUE
FROM entrances AS e, player_defs AS d
WHERE e.is_reborn AND pl.player = e.player;

CREATE SYSTEM issue_weapons IN player_entry AS
INSERT INTO arsenals SELECT e.player, w.id FROM entrances AS e, weapon_defs AS w WHERE e.is_reborn AND w.is_issued;

CREATE SYSTEM issue_ammunition IN player_entry AS
INSERT INTO ammunition (player, kind, amount, capacity)
SELECT e.player, d.kind, d.at_start, d.capacity FROM entrances AS e, ammo_defs AS d WHERE e.is_reborn
ON CONFLICT (player, kind) DO UPDATE SET amount = excluded.amount, capacity = excluded.capacity;

CREATE VIEW all_keys AS
SELECT DISTINCT colour, is_skull FROM pickup_defs WHERE colour IS NOT NULL;

CREATE SYSTEM issue_keys IN player_entry WHEN ((SELECT deathmatch > 0 FROM game)) AS
INSERT INTO keys SELECT e.player, k.colour, k.is_skull FROM entrances AS e, all_keys AS k;

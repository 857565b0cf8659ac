-- Special sectors: secrets, floors that hurt, and doors that move by the clock.

CREATE VIEW special_sectors AS
SELECT s.id AS sector, d.* EXCLUDE (id) FROM sectors AS s JOIN sector_special_defs AS d ON d.id = s.special;

CREATE SYSTEM count_secrets IN level_start AS
UPDATE level SET total_secrets = (SELECT count(*) FROM special_sectors WHERE is_secret);

-- Doom: P_SpawnDoorCloseIn30 and P_SpawnDoorRaiseIn5Mins.
CREATE SYSTEM order_timed_doors IN level_ready AS
INSERT INTO motion_orders (sector, motion) SELECT sector, motion FROM special_sectors WHERE motion IS NOT NULL;

CREATE SYSTEM start_timed_doors IN level_ready AS CALL start_motions();

-- The living players who stand on the floor of a special sector.
CREATE VIEW footings AS
SELECT pl.player, pl.entity, pl.health, s.id AS sector, d.damage, d.leak, d.is_secret, d.is_last_stand
FROM players AS pl
JOIN position AS p ON p.entity = pl.entity
JOIN sectors AS s ON s.id = p.sector
JOIN sector_special_defs AS d ON d.id = s.special
WHERE pl.life = 'alive' AND p.z = s.floor_height AND is_thinking(pl.player);

-- Doom: P_PlayerInSpecialSector.
CREATE SYSTEM feel_sectors IN player_motion WHEN (EXISTS (SELECT FROM footings WHERE damage > 0 OR is_secret)) AS
RUN SCHEDULE treading;

CREATE SYSTEM credit_secrets IN treading AS
UPDATE players AS pl
SET secrets = secrets + 1
FROM (SELECT min(player) AS player FROM footings WHERE is_secret GROUP BY sector) AS finders
WHERE pl.player = finders.player;

CREATE SYSTEM reveal_secrets IN treading AS
UPDATE sectors AS s SET special = 0 FROM footings AS f WHERE f.is_secret AND s.id = f.sector;

CREATE SYSTEM draw_for_leaks IN treading WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'suit_leak' FROM footings
WHERE leak BETWEEN 1 AND 255 AND has_power(player, 'radiation_suit');

CREATE SYSTEM burn_feet IN treading WHEN (level_time() % 32 = 0) AS
INSERT INTO hits (victim, amount)
SELECT entity, damage
FROM footings
WHERE damage > 0 AND (NOT has_power(player, 'radiation_suit') OR roll(entity, 'suit_leak') < leak);

CREATE SYSTEM humble_gods IN treading AS
UPDATE players AS pl SET is_god = FALSE FROM footings AS f WHERE f.is_last_stand AND pl.player = f.player;

CREATE SYSTEM end_last_stands IN player_actions WHEN (EXISTS (SELECT FROM players WHERE health <= 10)) AS
INSERT INTO level_exit SELECT FALSE FROM footings WHERE is_last_stand AND health <= 10;

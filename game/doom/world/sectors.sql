-- Special sectors: secrets, floors that hurt or kill, and doors that move by the clock.

CREATE VIEW special_sectors AS
SELECT s.id AS sector, s.special, s.floor_height, base.light, base.dark_tics, base.is_in_step, base.motion,
       coalesce(floor.damage, 0) AS damage, coalesce(floor.leak, 0) AS leak,
       coalesce(floor.is_last_stand, FALSE) AS is_last_stand,
       coalesce(floor.is_secret, FALSE) OR (in_boom() AND any_bit(s.special, secret_bit())) AS is_secret,
       in_mbf() AND any_bit(s.special, player_death_bit()) AS is_deadly
FROM sectors AS s
LEFT JOIN sector_special_defs AS base ON base.id = base_special(s.special)
LEFT JOIN sector_special_defs AS floor ON floor.id = floor_special(s.special)
WHERE s.special <> 0;

CREATE SYSTEM count_secrets IN level_start AS
UPDATE level SET total_secrets = (SELECT count(*) FROM special_sectors WHERE is_secret);

-- Doom: P_SpawnDoorCloseIn30 and P_SpawnDoorRaiseIn5Mins.
CREATE SYSTEM order_timed_doors IN level_ready AS
INSERT INTO motion_orders (sector, motion) SELECT sector, motion FROM special_sectors WHERE motion IS NOT NULL;

CREATE SYSTEM start_timed_doors IN level_ready AS CALL start_motions();

-- The living players who stand on the floor of a special sector.
CREATE VIEW footings AS
SELECT pl.player, pl.entity, pl.health, s.sector, s.special, s.damage, s.leak, s.is_secret, s.is_last_stand, s.is_deadly
FROM players AS pl
JOIN position AS p ON p.entity = pl.entity
JOIN special_sectors AS s ON s.sector = p.sector
WHERE pl.life = 'alive' AND p.z = s.floor_height AND is_thinking(pl.player);

-- Doom: P_PlayerInSpecialSector.
CREATE SYSTEM feel_sectors IN player_motion
WHEN (EXISTS (SELECT FROM footings WHERE damage > 0 OR is_secret OR is_deadly)) AS
RUN SCHEDULE treading;

CREATE SYSTEM credit_secrets IN treading AS
UPDATE players AS pl
SET secrets = secrets + 1
FROM (SELECT min(player) AS player FROM footings WHERE is_secret GROUP BY sector) AS finders
WHERE pl.player = finders.player;

CREATE SYSTEM reveal_secrets IN treading AS
UPDATE sectors AS s
SET special = special_without(s.special, secret_bit())
FROM footings AS f
WHERE f.is_secret AND s.id = f.sector;

CREATE SYSTEM draw_for_leaks IN treading WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'suit_leak' FROM footings
WHERE leak BETWEEN 1 AND 255 AND has_power(player, 'radiation_suit');

CREATE SYSTEM burn_feet IN treading WHEN (level_time() % 32 = 0) AS
INSERT INTO hits (victim, amount)
SELECT entity, damage
FROM footings
WHERE damage > 0 AND (NOT has_power(player, 'radiation_suit') OR roll(entity, 'suit_leak') < leak);

CREATE SYSTEM humble_gods IN treading WHEN ((SELECT comp_god FROM compatibility)) AS
UPDATE players AS pl SET is_god = FALSE FROM footings AS f WHERE f.is_last_stand AND pl.player = f.player;

CREATE SYSTEM end_last_stands IN player_actions WHEN (EXISTS (SELECT FROM players WHERE health <= 10)) AS
INSERT INTO level_exit SELECT FALSE FROM footings WHERE is_last_stand AND health <= 10;

-- MBF21's deadly floors. By their harm bits they kill a player who has no protection, or any player, or all players
-- and then take the exit, or the secret exit.
CREATE VIEW deadly_footings AS
SELECT player, entity, field(special, harm_bits()) AS kind FROM footings WHERE is_deadly;

CREATE PROCEDURE obey_deadly_floors() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hits (victim, amount)
    SELECT DISTINCT pl.entity, certain_death()
    FROM deadly_footings AS f
    JOIN players AS pl ON pl.player = f.player OR f.kind >= 2
    WHERE f.kind > 0 OR NOT (has_power(f.player, 'invulnerability') OR has_power(f.player, 'radiation_suit'))
    ORDER BY 1;

    INSERT INTO level_exit SELECT kind = 3 FROM deadly_footings WHERE kind >= 2;
END $$;

CREATE SYSTEM kill_trespassers IN treading WHEN (in_mbf()) AS CALL obey_deadly_floors();

CREATE FUNCTION has_monster_traps() RETURNS BOOLEAN
RETURN in_mbf() AND EXISTS (SELECT FROM sectors WHERE any_bit(special, monster_death_bit()));

CREATE VIEW trapped_monsters AS
SELECT t.entity
FROM things AS t
JOIN sectors AS s ON s.id = t.sector
WHERE any_bit(s.special, monster_death_bit()) AND t.z = t.floor_z AND t.is_shootable AND NOT (t.is_player OR t.floats);

CREATE SYSTEM kill_trapped_monsters IN falling WHEN (has_monster_traps()) AS
INSERT INTO hits (victim, amount) SELECT entity, certain_death() FROM trapped_monsters WHERE in_wave(entity);

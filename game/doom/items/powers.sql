-- Powers run out and flashes fade while a player lives. A lasting power counts the tics since it was found.

CREATE VIEW living_players AS SELECT * FROM players WHERE life = 'alive' AND is_thinking(player);

-- In its last seconds a power blinks.
CREATE FUNCTION power_shows(tics_left INTEGER) RETURNS BOOLEAN RETURN tics_left > 4 * 32 OR (tics_left & 8) <> 0;

-- Doom: the end of P_PlayerThink.
CREATE SYSTEM age_powers IN fading AS
UPDATE powers AS p
SET tics = CASE WHEN d.tics IS NULL THEN least(p.tics, never() - 1) + 1 ELSE greatest(p.tics, 0) - 1 END
FROM power_defs AS d, living_players AS pl
WHERE d.power = p.power AND pl.player = p.player;

CREATE SYSTEM reveal_bodies IN fading AS
UPDATE body AS b
SET is_shadow = FALSE
FROM powers AS p
JOIN players AS pl ON pl.player = p.player
WHERE p.tics <= 0 AND p.power = 'invisibility' AND b.entity = pl.entity;

-- Invulnerability, which has the higher shade, hides light amplification even when it blinks.
CREATE SYSTEM shade_visions IN fading AS
UPDATE visions AS v
SET fixed_shade = strongest.shade
FROM (SELECT p.player,
             max(d.shade) FILTER (WHERE p.tics > 0) AS in_force,
             CASE WHEN max(d.shade) FILTER (WHERE power_shows(p.tics)) = in_force THEN in_force END AS shade
      FROM powers AS p
      JOIN power_defs AS d ON d.power = p.power
      WHERE d.shade IS NOT NULL
      GROUP BY p.player) AS strongest
WHERE v.player = strongest.player AND v.fixed_shade IS DISTINCT FROM strongest.shade;

CREATE SYSTEM end_powers IN fading AS DELETE FROM powers WHERE tics <= 0;

CREATE SYSTEM fade_damage_flashes IN fading AS
UPDATE players SET damage_flash = damage_flash - 1 WHERE damage_flash > 0 AND life = 'alive' AND is_thinking(player);

CREATE SYSTEM fade_pickup_flashes IN fading AS
UPDATE visions AS v
SET pickup_flash = pickup_flash - 1
FROM living_players AS pl
WHERE v.pickup_flash > 0 AND pl.player = v.player;

-- The palettes are 1 to 8 for wounds and berserk, 9 to 12 for pickups, and 13 for the radiation suit.
-- Doom: ST_doPaletteStuff.
CREATE VIEW player_tints AS
WITH causes AS (
    SELECT pl.player, v.pickup_flash, v.fixed_shade,
           greatest(pl.damage_flash, 12 - (strength.tics >> 6)) AS redness,
           coalesce(power_shows(suit.tics), FALSE) AS is_suited,
           coalesce(power_shows(invisibility.tics), FALSE) AS is_shadow
    FROM players AS pl
    JOIN visions AS v ON v.player = pl.player
    LEFT JOIN powers AS strength ON strength.player = pl.player AND strength.power = 'strength'
    LEFT JOIN powers AS suit ON suit.player = pl.player AND suit.power = 'radiation_suit'
    LEFT JOIN powers AS invisibility ON invisibility.player = pl.player AND invisibility.power = 'invisibility'
)
SELECT player,
       CASE WHEN redness > 0 THEN 1 + least((redness + 7) >> 3, 7)
            WHEN pickup_flash > 0 THEN 9 + least((pickup_flash + 7) >> 3, 3)
            WHEN is_suited THEN 13
            ELSE 0 END AS palette,
       fixed_shade, is_shadow
FROM causes;

-- Giving things to players. Pickups, cheats and mods write gifts, at most one for a player, and call hand_over_gifts().

SET origin = 'state';

CREATE TABLE gifts (
    player INTEGER NOT NULL,
    sprite TEXT NOT NULL,                   -- the row of pickup_defs
    item INTEGER,
    half_clips INTEGER NOT NULL DEFAULT 0,  -- of its ammunition
    stays BOOLEAN NOT NULL DEFAULT FALSE,   -- the item is left for other players
    is_news BOOLEAN NOT NULL DEFAULT TRUE   -- the player is told of it
);

SET origin = 'built_in';

-- Each pickup with the ammunition that it holds.
CREATE VIEW pickups AS
SELECT d.* EXCLUDE (ammo), coalesce(d.ammo, w.ammo) AS ammo
FROM pickup_defs AS d
LEFT JOIN weapon_defs AS w ON w.id = d.weapon;

CREATE VIEW unwrapped_gifts AS
SELECT g.player, g.item, g.half_clips, g.stays, g.is_news, p.* FROM gifts AS g JOIN pickups AS p ON p.sprite = g.sprite;

-- The easiest and the hardest skill give twice as much.
CREATE VIEW ammo_gifts AS
SELECT g.player, d.kind,
       d.clip::BIGINT * g.half_clips / 2 * CASE WHEN is_easiest_skill() OR is_nightmare() THEN 2 ELSE 1 END AS rounds,
       CASE WHEN g.is_backpack THEN 2 * d.capacity ELSE 0 END AS capacity
FROM unwrapped_gifts AS g
JOIN ammo_defs AS d ON d.kind = g.ammo OR g.is_backpack;

CREATE FUNCTION pickup_flash_tics() RETURNS INTEGER RETURN 6;

-- Doom: P_GiveBody and P_GiveArmor.
CREATE SYSTEM give_health_and_armor IN giving AS
UPDATE players AS pl
SET health = greatest(pl.health, least(pl.health::BIGINT + g.health, g.health_limit)),
    armor = greatest(pl.armor, least(pl.armor::BIGINT + g.armor, g.armor_limit)),
    armor_class = CASE WHEN g.armor = 0 THEN pl.armor_class
                       WHEN g.armor_class IS NOT NULL AND pl.armor < g.armor_limit THEN g.armor_class
                       ELSE greatest(pl.armor_class, 1) END
FROM unwrapped_gifts AS g
WHERE pl.player = g.player AND (g.health > 0 OR g.armor > 0);

CREATE SYSTEM heal_bodies IN giving AS
UPDATE health AS h
SET points = pl.health
FROM unwrapped_gifts AS g
JOIN players AS pl ON pl.player = g.player
WHERE g.health > 0 AND h.entity = pl.entity;

CREATE SYSTEM note_given_health IN giving AS CALL note_health();

-- Ammunition of a kind that the player had run out of brings out a better weapon. Under MBF21 that is a later one which
-- could not fire before and now can.
CREATE SYSTEM draw_reloaded_weapons IN giving AS
UPDATE hands AS h
SET next_weapon = best.weapon
FROM (SELECT g.player, w.id AS weapon
      FROM ammo_gifts AS g
      JOIN players AS pl ON pl.player = g.player
      JOIN weapon_defs AS w ON w.ammo = g.kind
      JOIN weapon_defs AS held ON held.id = pl.weapon
      JOIN ammunition AS a ON a.player = g.player AND a.kind = g.kind
      WHERE owns(g.player, w.id)
        AND CASE WHEN in_mbf()
                 THEN held.gives_way AND w.takes_over AND w.id > held.id AND held.ammo IS DISTINCT FROM g.kind
                      AND coalesce(w.own_cost, w.ammo_per_shot) BETWEEN a.amount + 1::BIGINT AND a.amount + g.rounds
                 ELSE a.amount = 0 AND pl.weapon <= w.replaces_up_to END
      QUALIFY row_number() OVER (PARTITION BY g.player ORDER BY g.kind DESC, w.id DESC) = 1) AS best
WHERE h.player = best.player;

-- Doom: P_GiveAmmo.
CREATE SYSTEM give_ammunition IN giving AS
UPDATE ammunition AS a
SET amount = least(a.amount + g.rounds, greatest(a.capacity, g.capacity))
FROM ammo_gifts AS g
WHERE a.player = g.player AND a.kind = g.kind;

CREATE SYSTEM give_backpacks IN giving AS
UPDATE ammunition AS a
SET capacity = g.capacity
FROM ammo_gifts AS g
WHERE a.player = g.player AND a.kind = g.kind AND a.capacity < g.capacity;

CREATE SYSTEM draw_new_weapons IN giving AS
UPDATE hands AS h
SET next_weapon = coalesce(g.draws, g.weapon), has_new_weapon = h.has_new_weapon OR g.weapon IS NOT NULL
FROM unwrapped_gifts AS g
JOIN players AS pl ON pl.player = g.player
WHERE h.player = g.player AND (g.draws <> pl.weapon OR (g.weapon IS NOT NULL AND NOT owns(g.player, g.weapon)));

-- Doom: P_GiveWeapon.
CREATE SYSTEM give_weapons IN giving AS
INSERT INTO arsenals SELECT player, weapon FROM unwrapped_gifts WHERE weapon IS NOT NULL
ON CONFLICT DO NOTHING;

-- A new key sets the flash going by itself.
CREATE SYSTEM flash_gold IN giving AS
UPDATE visions AS v
SET pickup_flash = CASE WHEN g.colour IS NULL OR NOT g.is_news THEN v.pickup_flash + pickup_flash_tics()
                        WHEN g.stays THEN pickup_flash_tics()
                        ELSE 2 * pickup_flash_tics() END
FROM unwrapped_gifts AS g
WHERE v.player = g.player AND g.item IS NOT NULL;

-- Doom: P_GiveCard.
CREATE SYSTEM give_keys IN giving AS
INSERT INTO keys SELECT player, colour, is_skull FROM unwrapped_gifts WHERE colour IS NOT NULL
ON CONFLICT DO NOTHING;

-- Doom: P_GivePower.
CREATE SYSTEM give_powers IN giving AS
INSERT INTO powers (player, power, tics)
SELECT g.player, g.power, coalesce(d.tics, 1) FROM unwrapped_gifts AS g JOIN power_defs AS d ON d.power = g.power
ON CONFLICT (player, power) DO UPDATE SET tics = excluded.tics;

CREATE SYSTEM blur_bodies IN giving AS
UPDATE body AS b
SET is_shadow = TRUE
FROM unwrapped_gifts AS g
JOIN players AS pl ON pl.player = g.player
WHERE g.power = 'invisibility' AND b.entity = pl.entity;

CREATE PROCEDURE hand_over_gifts() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE giving;
    TRUNCATE gifts;
END $$;

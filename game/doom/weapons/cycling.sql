-- The key of the next weapon that a player can use, going up (step 1) or down (step -1) and round. NULL if there
-- is no other.
CREATE FUNCTION next_slot(who INTEGER, step INTEGER) RETURNS INTEGER LANGUAGE sql AS $$
    WITH keyed AS (
        SELECT w.id, w.ammo, shot_cost(w.own_cost, w.ammo_per_shot) AS cost, coalesce(w.slot, base.slot) AS slot
        FROM weapon_defs AS w
        LEFT JOIN weapon_defs AS base ON base.upgrade = w.id
    )
    SELECT other.slot
    FROM players AS pl
    JOIN hands AS h ON h.player = pl.player
    JOIN keyed AS held ON held.id = coalesce(h.next_weapon, pl.weapon)
    JOIN arsenals AS a ON a.player = pl.player
    JOIN keyed AS other ON other.id = a.weapon
    WHERE pl.player = who
      AND other.slot <> held.slot
      AND (other.ammo IS NULL OR ammo_left(who, other.ammo) >= other.cost)
    ORDER BY other.slot * step < held.slot * step, other.slot * step
    LIMIT 1
$$;

-- A player's buttons as a demo must hold them. From Boom on, a weapon's key becomes the weapon that it gives, and one
-- who fires an empty weapon asks for the best that is left. Boom: G_BuildTiccmd.
CREATE FUNCTION demo_buttons(who INTEGER, buttons INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT in_boom() OR buttons >= 128 THEN buttons
            ELSE (buttons & 3) | coalesce((
                SELECT 4 | (wanted << 3)
                FROM players AS pl
                JOIN hands AS h ON h.player = pl.player
                JOIN weapon_defs AS w ON w.id = pl.weapon,
                LATERAL (SELECT h.is_firing AND h.next_weapon IS NULL AND w.ammo IS NOT NULL
                                    AND ammo_left(who, w.ammo) < shot_cost(w.own_cost, w.ammo_per_shot) AS is_dry,
                                coalesce(weapon_for_key(who, pressed_slot(buttons)),
                                         CASE WHEN is_dry THEN best_weapon(who) END) AS wanted) AS choice
                WHERE pl.player = who AND wanted BETWEEN 0 AND 15), 0) END;

-- The key of the next weapon that a player can use, going up (step 1) or down (step -1) and round. NULL if there
-- is no other.
CREATE FUNCTION next_slot(who INTEGER, step INTEGER) RETURNS INTEGER LANGUAGE sql AS $$
    WITH keyed AS (
        SELECT w.id, w.ammo, w.ammo_per_shot, coalesce(w.slot, base.slot) AS slot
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
      AND (other.ammo IS NULL OR ammo_left(who, other.ammo) >= other.ammo_per_shot)
    ORDER BY other.slot * step < held.slot * step, other.slot * step
    LIMIT 1
$$;

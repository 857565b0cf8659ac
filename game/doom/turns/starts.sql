-- Where a player gets a new body in Doom's order. Doom: G_DoReborn, G_DeathMatchSpawnPlayer and G_CheckSpot.

-- Doom keeps the first ten.
CREATE VIEW deathmatch_starts AS
SELECT id, row_number() OVER (ORDER BY id) - 1 AS nth
FROM map_things
WHERE editor_number = deathmatch_start_number()
QUALIFY nth < 10;

CREATE VIEW own_starts AS SELECT player, max(id) AS id FROM map_things WHERE player IS NOT NULL GROUP BY player;

-- A start is free if the player's corpse would fit there. For a first body, only another player's rules it out.
CREATE FUNCTION is_free_start(spot INTEGER, corpse INTEGER) RETURNS BOOLEAN
RETURN (SELECT CASE WHEN corpse <> 0 THEN is_unobstructed(corpse, t.x, t.y)
                    ELSE NOT EXISTS (SELECT FROM players AS pl JOIN position AS p ON p.entity = pl.entity
                                     WHERE p.x = t.x AND p.y = t.y) END
        FROM map_things AS t
        WHERE t.id = spot);

-- One row: the direction of a start's fog. A fault kept on purpose: from west round to south-east Doom's index into its
-- sines is negative, and so it reads the tangents that lie before them, and at a full turn it reads an angle.
CREATE FUNCTION fog_direction(eighths INTEGER) RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT CASE WHEN eighths IN (4, 5) THEN (SELECT entry FROM tangents WHERE slot = (eighths - 2) * 1024)
                WHEN eighths = 8 THEN 0
                WHEN eighths IN (6, 7) THEN sine(deg(45) * (eighths - 6))
                ELSE cosine(deg(45) * eighths) END,
           CASE WHEN eighths BETWEEN 4 AND 7 THEN (SELECT entry FROM tangents WHERE slot = (eighths - 4) * 1024)
                ELSE sine(deg(45) * eighths) END
$$;

CREATE PROCEDURE give_body_in_turn(who INTEGER, corpse INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    spot INTEGER;
BEGIN
    UPDATE body SET is_player = FALSE WHERE entity = corpse;
    IF (SELECT deathmatch = 0 FROM game) THEN
        spot := (SELECT arg_min(id, CASE WHEN player = who THEN -1 ELSE player END)
                 FROM own_starts WHERE is_free_start(id, corpse));
    ELSIF EXISTS (SELECT FROM deathmatch_starts) THEN
        FOR attempt IN 1..20 LOOP
            INSERT INTO draws VALUES (who, 'start_spot');
            spot := (SELECT id FROM deathmatch_starts
                     WHERE nth = roll(who, 'start_spot') % (SELECT count(*) FROM deathmatch_starts)
                       AND is_free_start(id, corpse));
            EXIT WHEN spot IS NOT NULL;
        END LOOP;
    END IF;

    INSERT INTO spawns (cause, type, x, y, z, sound)
    SELECT who, teleport_fog_type(), plus(fixed(t.x), 20::BIGINT * f.x), plus(fixed(t.y), 20::BIGINT * f.y),
           (SELECT floor_height FROM sectors WHERE id = sector_at(fixed(t.x), fixed(t.y))), 'telept'
    FROM wad.things AS t, fog_direction(t.angle / 45) AS f
    WHERE t.id = spot AND corpse <> 0;

    INSERT INTO spawns (cause, type, x, y, angle, player)
    SELECT who, player_type(), x, y, angle, who
    FROM map_things
    WHERE id = coalesce(spot, (SELECT id FROM own_starts WHERE player = who));
    CALL settle();
END $$;

-- A player for whom Doom would find no start is left to the rule of waves.
CREATE PROCEDURE give_bodies_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    who INTEGER := (SELECT min(player) FROM bodiless_players);
BEGIN
    CALL list_look_rounds();
    WHILE who IS NOT NULL LOOP
        CALL give_body_in_turn(who, (SELECT entity FROM players WHERE player = who));
        who := (SELECT min(player) FROM bodiless_players WHERE player > who);
    END LOOP;
END $$;

-- Taking what a player touches. What one item gives decides whether the next is wanted, so each round takes one
-- item for each player.

-- The touched items that their player has a use for. In a game of several players keys stay where they are, and so do
-- the map's weapons unless items return. Doom: P_TouchSpecialThing.
CREATE VIEW wanted_touches AS
WITH offers AS (
    SELECT t.item, t.rank, pl.player, pl.health AS own_health, pl.armor AS own_armor, b.is_dropped, p.*,
           g.is_multiplayer
               AND (p.colour IS NOT NULL OR (p.weapon IS NOT NULL AND g.deathmatch < 2 AND NOT b.is_dropped)) AS stays,
           p.weapon IS NOT NULL AND NOT owns(pl.player, p.weapon) AS is_new_weapon,
           p.colour IS NOT NULL AND NOT EXISTS (
               SELECT FROM keys AS k WHERE k.player = pl.player AND k.colour = p.colour AND k.is_skull = p.is_skull)
               AS is_new_key,
           g.deathmatch > 0 AS is_deathmatch
    FROM touches AS t
    JOIN avatar AS a ON a.entity = t.toucher
    JOIN players AS pl ON pl.player = a.player
    JOIN body AS b ON b.entity = t.item
    JOIN animation AS n ON n.entity = t.item
    JOIN state_defs AS s ON s.id = n.state
    JOIN pickups AS p ON p.sprite = s.sprite
    CROSS JOIN game AS g
    WHERE p.edition <= game_edition()
)
SELECT o.player, o.sprite, o.item, o.rank, o.stays,
       CASE WHEN o.is_dropped THEN o.clips WHEN o.stays AND o.is_deathmatch THEN 10 ELSE 2 * o.clips END AS half_clips,
       CASE WHEN o.colour IS NULL THEN NOT o.stays ELSE o.is_new_key END AS is_news
FROM offers AS o
WHERE o.is_new_weapon OR o.is_new_key
   OR (NOT o.stays AND (
          o.is_always_taken
       OR (o.health > 0 AND o.own_health < o.health_limit)
       OR (o.armor > 0 AND o.own_armor < o.armor_limit)
       OR (o.power IS NOT NULL AND NOT has_power(o.player, o.power))
       OR EXISTS (SELECT FROM ammunition AS a WHERE a.player = o.player AND a.kind = o.ammo
                                               AND a.amount < a.capacity)));

CREATE PROCEDURE take_items() LANGUAGE plpgsql AS $$
BEGIN
    LOOP
        INSERT INTO gifts (player, sprite, item, half_clips, stays, is_news)
        WITH firsts AS (
            SELECT * FROM wanted_touches QUALIFY row_number() OVER (PARTITION BY player ORDER BY rank, item) = 1
        )
        SELECT player, sprite, item, half_clips, stays, is_news
        FROM firsts
        QUALIFY row_number() OVER (PARTITION BY item ORDER BY player) = 1;
        EXIT WHEN NOT FOUND;

        -- Doom does not go back to an item that it has passed over, even if a backpack then makes room for it.
        DELETE FROM touches AS t
        USING gifts AS g, touches AS taken
        WHERE in_doom_order() AND taken.item = g.item AND t.toucher = taken.toucher AND t.rank < taken.rank;

        DELETE FROM touches AS t
        USING gifts AS g, avatar AS a
        WHERE t.item = g.item AND a.entity = t.toucher AND a.player = g.player;

        RUN SCHEDULE taking;
        CALL hand_over_gifts();
    END LOOP;
END $$;

CREATE SYSTEM pick_up_items IN touching AS CALL take_items();

CREATE SYSTEM announce_pickups IN taking AS
INSERT INTO announcements (player, name) SELECT player, message FROM unwrapped_gifts WHERE is_news;

CREATE SYSTEM sound_pickups IN taking AS
INSERT INTO sounds (sound, listener) SELECT sound, player FROM unwrapped_gifts WHERE NOT (stays AND colour IS NOT NULL);

CREATE SYSTEM count_items IN taking AS
UPDATE players AS pl
SET items = items + 1
FROM gifts AS g
JOIN body AS b ON b.entity = g.item
JOIN thing_defs AS d ON d.id = b.type
WHERE pl.player = g.player AND d.counts_as_item AND NOT g.stays;

SET origin = 'state';

-- The items that will come back under the second set of deathmatch rules.
CREATE TABLE absent_items (
    map_thing INTEGER PRIMARY KEY,
    type INTEGER NOT NULL,
    due INTEGER NOT NULL,
    place INTEGER NOT NULL DEFAULT 0 -- in the queue
);

SET origin = 'built_in';

CREATE FUNCTION item_absence() RETURNS INTEGER RETURN seconds_as_tics(30);

CREATE SYSTEM note_absences IN taking WHEN ((SELECT deathmatch = 2 FROM game)) AS
INSERT INTO absent_items
SELECT p.map_thing, b.type, level_time() + item_absence(), (SELECT coalesce(max(place), 0) + 1 FROM absent_items)
FROM unwrapped_gifts AS g
JOIN placement AS p ON p.entity = g.item
JOIN body AS b ON b.entity = g.item
WHERE g.returns_in_deathmatch AND NOT g.stays
ON CONFLICT DO NOTHING;

CREATE SYSTEM remove_items IN taking AS
DELETE FROM entities AS e USING gifts AS g WHERE e.entity = g.item AND NOT g.stays;

-- Doom brings back one item in a tic.
CREATE VIEW returning_items AS
SELECT * FROM absent_items
WHERE due <= level_time() AND (NOT in_doom_order() OR place = (SELECT min(place) FROM absent_items));

-- Doom: P_RespawnSpecials.
CREATE PROCEDURE bring_back_items() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spawns (cause, type, x, y, angle, sound, map_thing)
    SELECT t.id, item_fog_type(), t.x, t.y, 0, 'itmbk'::sound, NULL
    FROM returning_items AS a
    JOIN map_things AS t ON t.id = a.map_thing
    UNION ALL
    SELECT t.id, a.type, t.x, t.y, t.angle, 'none'::sound, t.id
    FROM returning_items AS a
    JOIN map_things AS t ON t.id = a.map_thing;

    DELETE FROM absent_items WHERE map_thing IN (SELECT map_thing FROM returning_items);
END $$;

CREATE SYSTEM return_items IN tic_end WHEN (EXISTS (SELECT FROM absent_items WHERE due <= level_time())) AS
CALL bring_back_items();

CREATE SYSTEM forget_absences IN level_start AS TRUNCATE absent_items;

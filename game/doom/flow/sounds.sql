-- What each player hears of the tic's sounds. An origin makes one sound at a time, so a new one cuts off its last.

-- An origin is an entity, a sector s as -1 - s, or 0 for none. A sector sounds from its middle.
CREATE FUNCTION origin_place(origin INTEGER) RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT x, y FROM position WHERE entity = origin
    UNION ALL
    SELECT west / 2 + east / 2, south / 2 + north / 2 FROM sector_bounds WHERE id = -1 - origin
$$;

-- Volume runs from 0 to 127: full within 200 units, and nothing beyond 1,200, except that on a boss map all is faintly
-- heard. Pan runs from 0 on the left to 255 on the right. Doom: S_AdjustSoundParams.
CREATE FUNCTION hearing(who INTEGER, origin INTEGER) RETURNS TABLE (volume INTEGER, pan INTEGER) LANGUAGE sql AS $$
    SELECT faintest + (127 - faintest) * clamp(1200 - (distance >> 16), 0, 1000) / 1000,
           CASE WHEN distance > 0 THEN 128 - along_y(96, direction) ELSE 128 END
    FROM (SELECT CASE WHEN origin = 0 THEN 0 ELSE rough_distance(ear.x, ear.y, place.x, place.y) END AS distance,
                 bearing(ear.x, ear.y, place.x, place.y) - ear.angle AS direction,
                 (SELECT CASE WHEN map = 8 THEN 15 ELSE 0 END FROM game) AS faintest
          FROM players AS pl
          JOIN position AS ear ON ear.entity = pl.entity
          LEFT JOIN LATERAL origin_place(origin) AS place ON TRUE
          WHERE pl.player = who AND (origin = 0 OR place.x IS NOT NULL)) AS heard
$$;

-- The sounds that are played in the place of others. Doom's chaingun has none of its own, and patches add more.
CREATE TABLE sound_links (sound sound PRIMARY KEY, played sound NOT NULL);
INSERT INTO sound_links VALUES ('chgun', 'pistol');

CREATE FUNCTION played_for(asked sound) RETURNS sound
RETURN coalesce((SELECT played FROM sound_links WHERE sound = asked), asked);

CREATE VIEW audible_sounds AS
SELECT pl.player, played_for(s.sound) AS sound, s.origin, h.volume, h.pan
FROM (SELECT sound, listener, coalesce(entity, -1 - sector, 0) AS origin FROM sounds WHERE sound <> 'none') AS s
JOIN players AS pl ON pl.player = coalesce(s.listener, pl.player),
LATERAL hearing(pl.player, s.origin) AS h
WHERE h.volume > 0;

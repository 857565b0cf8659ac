-- Questions to ask a running game.

-- A bird's-eye map around the player (@), with walls (#), monsters (M) and pickups (*). A letter covers 32 by 64 units.
WITH marks AS (
    SELECT (x >> 16) + (dx >> 16) * step / steps AS x, (y >> 16) + (dy >> 16) * step / steps AS y, '#' AS mark, 0 AS rank
    FROM lines,
         LATERAL (SELECT 1 + (rough_distance(dx, dy) >> 20) AS steps) AS length,
         generate_series(0, steps) AS walk (step)
    WHERE NOT has_back
    UNION ALL
    SELECT t.x >> 16, t.y >> 16, CASE WHEN t.is_player THEN '@' WHEN t.is_pickup THEN '*' ELSE 'M' END,
           CASE WHEN t.is_player THEN 3 WHEN t.is_pickup THEN 1 ELSE 2 END
    FROM things AS t
    JOIN thing_defs AS d ON d.id = t.type
    WHERE t.is_player OR t.is_pickup OR (d.counts_as_kill AND NOT t.is_corpse)
), letters AS (
    SELECT (m.x - (me.x >> 16)) >> 5 AS across, (m.y - (me.y >> 16)) >> 6 AS up, arg_max(mark, rank) AS mark
    FROM marks AS m, player_state AS me
    WHERE me.player = 0
    GROUP BY across, up
)
SELECT string_agg(coalesce(mark, ' '), '' ORDER BY across) AS map
FROM generate_series(-12, 12) AS ups (up)
CROSS JOIN generate_series(-38, 38) AS acrosses (across)
LEFT JOIN letters USING (across, up)
GROUP BY up
ORDER BY up DESC;

-- The monsters that are left.
SELECT d.name, count(*) AS alive, sum(t.health) AS health
FROM thing_state AS t
JOIN thing_defs AS d ON d.id = t.type
WHERE d.counts_as_kill AND t.health > 0
GROUP BY d.name
ORDER BY health DESC;

-- The five nearest, and whether they can see you.
SELECT t.entity, d.name, rough_distance(me.x, me.y, t.x, t.y) >> 16 AS distance, can_see(t.entity, me.entity) AS sees_you
FROM players AS pl
JOIN position AS me ON me.entity = pl.entity,
thing_state AS t
JOIN thing_defs AS d ON d.id = t.type
WHERE pl.player = 0 AND d.counts_as_kill AND t.health > 0
ORDER BY distance
LIMIT 5;

-- The secrets that nobody has found.
SELECT s.id AS sector, ((b.west >> 16) + (b.east >> 16)) / 2 AS x, ((b.south >> 16) + (b.north >> 16)) / 2 AS y
FROM sectors AS s
JOIN sector_bounds AS b USING (id)
WHERE s.special = 9;

-- All that the player is made of.
SELECT component, fields FROM catalog.components WHERE entity = (SELECT entity FROM players WHERE player = 0);

-- Where the memory goes.
SELECT coalesce(schema || '.' || table_name, part) AS holder, sum(bytes)::BIGINT / 1024 AS kilobytes
FROM catalog.memory
GROUP BY holder
ORDER BY kilobytes DESC
LIMIT 5;

-- From one level to the next.

-- A fault kept in Doom's order: a secret exit on the wrong map of Doom II leads where the last exit did, which is back
-- to this map, or to the first if there has been none.
CREATE FUNCTION map_astray() RETURNS INTEGER
RETURN (SELECT CASE WHEN EXISTS (SELECT FROM level_tallies WHERE map <> g.map) THEN g.map ELSE 1 END
        FROM game AS g
        WHERE in_doom_order() AND is_commercial() AND has_map('MAP31')
          AND EXISTS (SELECT FROM level_exit WHERE is_secret)
          AND NOT EXISTS (SELECT FROM route_defs WHERE map = current_map()));

-- One row once the level is over. `next_map` is NULL if the game is over too. A secret exit with nowhere to lead is an
-- ordinary one. Doom: G_DoCompleted.
CREATE VIEW departure AS
WITH routes AS (
    SELECT r.is_secret, coalesce(r.next_episode, g.episode) AS next_episode, r.next_map
    FROM route_defs AS r, game AS g
    WHERE r.map = current_map()
      AND (NOT r.is_secret
           OR (EXISTS (SELECT FROM level_exit WHERE is_secret)
               AND (r.next_map IS NULL OR has_map(map_name(coalesce(r.next_episode, g.episode), r.next_map)))))
    UNION ALL
    SELECT NULL, episode, coalesce(map_astray(), map + 1) FROM game
), chosen AS (
    SELECT * FROM routes ORDER BY is_secret DESC NULLS LAST LIMIT 1
)
SELECT g.episode, g.map, coalesce(c.is_secret, FALSE) AS is_secret,
       CASE WHEN has_map(map_name(c.next_episode, c.next_map)) THEN c.next_map END AS next_map,
       CASE WHEN has_map(map_name(c.next_episode, c.next_map)) THEN c.next_episode ELSE g.episode END AS next_episode
FROM chosen AS c, game AS g
WHERE EXISTS (SELECT FROM level_exit);

-- The map is loaded before the next tic, and the living keep their inventory.
CREATE PROCEDURE go_to_map(new_episode INTEGER, new_map INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    IF NOT coalesce(has_map(map_name(new_episode, new_map)), FALSE) THEN
        RAISE EXCEPTION 'there is no map "%"', map_name(new_episode, new_map);
    END IF;
    UPDATE game SET episode = new_episode, map = new_map;
    TRUNCATE level_exit, wad.map_request;
    INSERT INTO wad.map_request (name) VALUES (current_map());
END $$;

-- After the last map, everyone starts afresh on the first.
CREATE PROCEDURE advance_level() LANGUAGE plpgsql AS $$
DECLARE
    this_episode INTEGER;
    following INTEGER;
BEGIN
    SELECT next_episode, next_map INTO this_episode, following FROM departure;
    IF NOT FOUND THEN
        RETURN;
    ELSIF following IS NULL THEN
        UPDATE players SET life = 'reborn';
        SELECT min(number) INTO following
        FROM generate_series(1, 99) AS numbers (number)
        WHERE has_map(map_name(this_episode, number));
    END IF;
    CALL go_to_map(this_episode, following);
END $$;

CREATE SYSTEM forget_exit IN level_start AS TRUNCATE level_exit;

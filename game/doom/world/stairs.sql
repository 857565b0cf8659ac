-- Stairs and donuts, which move sectors beyond those with the line's tag.

SET origin = 'state';

-- Each activation builds one step a round. `sector` is its latest, and `top` is where that rises to.
CREATE TABLE stair_builders (
    id INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    motion TEXT NOT NULL,
    rise INTEGER NOT NULL,
    sector INTEGER NOT NULL DEFAULT -1,
    top INTEGER NOT NULL DEFAULT 0
);

SET origin = 'built_in';

-- A flight goes on through the first line that faces its latest step and has an idle sector with the same flat
-- behind it. Doom counts a step for each busy sector that it passes over.
CREATE VIEW following_steps AS
WITH candidates AS (
    SELECT b.id, l.id AS line, l.back_sector AS sector,
           plus(b.top, b.rise * row_number() OVER (PARTITION BY b.id ORDER BY l.id)) AS top
    FROM stair_builders AS b
    JOIN lines AS l ON l.front_sector = b.sector
    JOIN sectors AS here ON here.id = b.sector
    JOIN sectors AS behind ON behind.id = l.back_sector
    WHERE l.is_two_sided AND behind.floor_flat = here.floor_flat
)
SELECT id, arg_min(sector, line) AS sector, arg_min(top, line) AS top
FROM candidates
WHERE NOT is_moving(sector)
GROUP BY id;

-- The next flight starts at the first idle sector with the tag, counting on from the last step built.
CREATE VIEW following_flights AS
SELECT b.id, min(s.id) AS sector, arg_min(plus(s.floor_height, b.rise), s.id) AS top
FROM stair_builders AS b
JOIN sectors AS s ON s.tag = b.tag
WHERE s.id > b.sector AND NOT is_moving(s.id)
GROUP BY b.id;

-- Doom: EV_BuildStairs.
CREATE PROCEDURE raise_stairs() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stair_builders (id, tag, motion, rise)
    SELECT a.id, a.tag, m.name, fixed(m.above_top)
    FROM activations AS a
    JOIN line_special_defs AS d ON d.id = a.special
    JOIN motion_defs AS m ON m.name = d.motion
    WHERE a.effect = 'build_stairs'
    QUALIFY row_number() OVER (PARTITION BY a.tag ORDER BY a.id) = 1;

    WHILE EXISTS (SELECT FROM stair_builders) LOOP
        UPDATE stair_builders AS b
        SET sector = coalesce(step.sector, flight.sector, -1), top = coalesce(step.top, flight.top, 0)
        FROM stair_builders AS same
        LEFT JOIN following_steps AS step ON step.id = same.id
        LEFT JOIN following_flights AS flight ON flight.id = same.id
        WHERE b.id = same.id;

        DELETE FROM stair_builders WHERE sector < 0;

        INSERT INTO movers (sector, motion, direction, bottom, top)
        SELECT sector, motion, 1, top, top FROM stair_builders ORDER BY id
        ON CONFLICT DO NOTHING;
        CALL number_thinkers();
    END LOOP;
END $$;

CREATE SYSTEM build_stairs IN activating WHEN (is_activated('build_stairs')) AS CALL raise_stairs();

-- The tagged sector is the hole, and the ring lies across its first line. Both move to the height of the sector behind
-- the ring's first line that does not lead to the hole, and the ring takes that sector's flat. Doom: EV_DoDonut.
CREATE SYSTEM make_donuts IN activating WHEN (is_activated('donut')) AS
INSERT INTO movers (sector, motion, direction, bottom, top, final_flat, final_special)
WITH rings AS (
    SELECT a.sector AS hole, b.across AS ring
    FROM activated_sectors AS a
    JOIN borders AS b ON b.sector = a.sector
    WHERE a.effect = 'donut' AND NOT is_moving(a.sector)
    QUALIFY row_number() OVER (PARTITION BY a.sector ORDER BY b.line) = 1
), donuts AS (
    SELECT r.hole, r.ring, outside.floor_height AS height, outside.floor_flat AS flat
    FROM rings AS r
    JOIN borders AS b ON b.sector = r.ring
    JOIN lines AS l ON l.id = b.line
    JOIN sectors AS outside ON outside.id = l.back_sector
    WHERE l.has_back AND outside.id <> r.hole
    QUALIFY row_number() OVER (PARTITION BY r.hole ORDER BY b.line) = 1
)
SELECT ring, 'donut ring', 1, height, height, flat, 0 FROM donuts
UNION ALL
SELECT hole, 'donut hole', -1, height, height, NULL, NULL FROM donuts
ON CONFLICT DO NOTHING;

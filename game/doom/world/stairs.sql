-- Stairs and donuts, which move sectors beyond those with the line's tag.

SET origin = 'state';

-- Each activation builds one step a round. `sector` is its latest, `top` is where that moves to, and `flight` is the
-- step that it leads up from.
CREATE TABLE stair_builders (
    id INTEGER NOT NULL,
    motion TEXT NOT NULL,
    rise INTEGER NOT NULL,
    is_generalized BOOLEAN NOT NULL DEFAULT FALSE,
    flight INTEGER NOT NULL DEFAULT -1,
    sector INTEGER NOT NULL DEFAULT -1,
    top INTEGER NOT NULL DEFAULT 0,
    tag INTEGER NOT NULL DEFAULT 0
);

-- The steps of generalized stairs, which cannot be built again until their whole flight is at rest. Boom: `stairlock`.
CREATE TABLE stair_locks (sector INTEGER PRIMARY KEY, flight INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION has_doom_stairs(is_generalized BOOLEAN) RETURNS BOOLEAN
RETURN (SELECT comp_stairs FROM compatibility) AND NOT is_generalized;

CREATE FUNCTION can_be_step(here INTEGER, is_generalized BOOLEAN) RETURNS BOOLEAN
RETURN NOT is_moving(here)
   AND NOT (in_boom() AND is_generalized
            AND EXISTS (SELECT FROM stair_locks AS k JOIN movers AS m ON m.flight = k.flight WHERE k.sector = here));

-- A flight goes on through the first line that faces its latest step and has an idle sector with the same flat
-- behind it. Doom counts a step for each busy sector that it passes over.
CREATE VIEW following_steps AS
WITH candidates AS (
    SELECT b.id, b.is_generalized, l.id AS line, l.back_sector AS sector,
           plus(b.top, b.rise * CASE WHEN has_doom_stairs(b.is_generalized)
                                     THEN row_number() OVER (PARTITION BY b.id ORDER BY l.id) ELSE 1 END) AS top
    FROM stair_builders AS b
    JOIN motion_defs AS d ON d.name = b.motion
    JOIN lines AS l ON l.front_sector = b.sector
    JOIN sectors AS here ON here.id = b.sector
    JOIN sectors AS behind ON behind.id = l.back_sector
    WHERE (l.is_two_sided OR (l.has_back AND b.is_generalized))
      AND (behind.floor_flat = here.floor_flat OR d.ignores_flats)
)
SELECT id, arg_min(sector, line) AS sector, arg_min(top, line) AS top
FROM candidates
WHERE can_be_step(sector, is_generalized)
GROUP BY id;

-- The next flight starts at the next idle sector with the tag. Doom counts on from the last step built.
CREATE VIEW following_flights AS
SELECT b.id, min(s.id) AS sector, arg_min(plus(s.floor_height, b.rise), s.id) AS top
FROM stair_builders AS b
JOIN activated_sectors AS a ON a.id = b.id
JOIN sectors AS s ON s.id = a.sector
WHERE s.id > CASE WHEN has_doom_stairs(b.is_generalized) THEN b.sector ELSE b.flight END
  AND can_be_step(s.id, b.is_generalized)
GROUP BY b.id;

-- Doom: EV_BuildStairs. Boom: EV_DoGenStairs.
CREATE PROCEDURE raise_stairs() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM stair_locks AS k WHERE NOT EXISTS (SELECT FROM movers WHERE flight = k.flight);

    INSERT INTO stair_builders (id, tag, motion, rise, is_generalized)
    SELECT a.id, a.tag, m.name, fixed(m.above_top), d.is_generalized
    FROM activations AS a
    JOIN line_special_defs AS d ON d.id = a.special
    JOIN motion_defs AS m ON m.name = d.motion
    WHERE a.effect = 'build_stairs'
    QUALIFY row_number() OVER (PARTITION BY a.tag, CASE WHEN d.is_manual THEN a.line END ORDER BY a.id) = 1;

    WHILE EXISTS (SELECT FROM stair_builders) LOOP
        UPDATE stair_builders AS b
        SET sector = coalesce(step.sector, next.sector, -1), top = coalesce(step.top, next.top, 0),
            flight = CASE WHEN step.sector IS NULL THEN coalesce(next.sector, -1) ELSE b.flight END
        FROM stair_builders AS same
        LEFT JOIN following_steps AS step ON step.id = same.id
        LEFT JOIN following_flights AS next ON next.id = same.id
        WHERE b.id = same.id;

        DELETE FROM stair_builders WHERE sector < 0;

        INSERT INTO movers (sector, motion, direction, bottom, top, flight)
        SELECT b.sector, b.motion, coalesce(d.direction, 1), b.top, b.top, CASE WHEN b.is_generalized THEN b.flight END
        FROM stair_builders AS b
        JOIN motion_defs AS d ON d.name = b.motion
        ORDER BY b.id
        ON CONFLICT DO NOTHING;
        CALL number_thinkers();

        INSERT INTO stair_locks SELECT sector, flight FROM stair_builders WHERE is_generalized ON CONFLICT DO NOTHING;
    END LOOP;

    UPDATE special_lines AS s
    SET special = s.special # stairs_up_bit()
    FROM spent_activations AS a
    WHERE s.line = a.line AND a.effect = 'build_stairs' AND a.is_generalized AND NOT a.is_manual;
END $$;

CREATE SYSTEM build_stairs IN activating WHEN (is_activated('build_stairs')) AS CALL raise_stairs();

-- The tagged sector is the hole, and the ring lies across its first line. Both move to the height of the sector behind
-- the ring's first line that does not lead to the hole, and the ring takes that sector's flat. Boom needs the ring to
-- be idle too. Doom: EV_DoDonut.
CREATE VIEW donuts AS
WITH rings AS (
    SELECT a.sector AS hole, b.across AS ring
    FROM activated_sectors AS a
    JOIN borders AS b ON b.sector = a.sector
    WHERE a.effect = 'donut' AND NOT is_moving(a.sector)
    QUALIFY row_number() OVER (PARTITION BY a.sector ORDER BY b.line) = 1
)
SELECT r.hole, r.ring, outside.floor_height AS height, outside.floor_flat AS flat
FROM rings AS r
JOIN borders AS b ON b.sector = r.ring
JOIN lines AS l ON l.id = b.line
JOIN sectors AS outside ON outside.id = l.back_sector
WHERE l.has_back AND outside.id <> r.hole AND (has_doom_floors() OR NOT is_moving(r.ring))
QUALIFY row_number() OVER (PARTITION BY r.hole ORDER BY b.line) = 1;

CREATE SYSTEM make_donuts IN activating WHEN (is_activated('donut')) AS
INSERT INTO movers (sector, motion, direction, bottom, top, final_flat, final_special)
SELECT ring, 'donut ring', 1, height, height, flat, 0 FROM donuts
UNION ALL
SELECT hole, 'donut hole', -1, height, height, NULL, NULL FROM donuts
ON CONFLICT DO NOTHING;

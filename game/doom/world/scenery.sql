-- Boom's scrollers. They move the pictures on walls and flats, and give world/forces.sql the speed of each conveyor.

SET origin = 'state';

CREATE TYPE scrolled AS ENUM ('side', 'floor', 'ceiling', 'things');

-- `target` is a side or a sector. `height` is the sum of the control sector's floor and ceiling when it was last seen.
CREATE TABLE scrolls (
    kind scrolled NOT NULL,
    target INTEGER NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    control INTEGER,
    accelerates BOOLEAN NOT NULL,
    height INTEGER NOT NULL,
    x_speed INTEGER NOT NULL,
    y_speed INTEGER NOT NULL
);

-- How far the flats of a sector have scrolled. Its floor is plane 2 * id, and its ceiling the next.
CREATE TABLE flat_offsets (plane INTEGER PRIMARY KEY, x INTEGER NOT NULL, y INTEGER NOT NULL);

SET origin = 'built_in';

-- A line's length and direction give a speed of a 32nd of that. A wall takes the parts of it that run along and across
-- itself. Things gain what friction takes from that speed in a tic. Boom: P_SpawnScrollers
-- and Add_WallScroller.
CREATE VIEW wanted_scrolls AS
SELECT drive, front_sector, 'side' AS kind, front_side AS target, -fixed(1) AS dx, 0 AS dy
FROM scenery_lines
WHERE effect = 'scroll_right'
UNION ALL
SELECT drive, front_sector, 'side', front_side, minus(0, x_offset), y_offset
FROM scenery_lines
WHERE effect = 'scroll_by_offsets'
UNION ALL
SELECT c.drive, c.front_sector, CASE WHEN c.effect = 'scroll_floors' THEN 'floor' ELSE 'ceiling' END, s.id,
       -(c.dx >> 5), c.dy >> 5
FROM scenery_lines AS c
JOIN wad.sectors AS s ON s.tag = c.tag
WHERE c.effect IN ('scroll_floors', 'scroll_ceilings')
UNION ALL
SELECT c.drive, c.front_sector, 'things', s.id,
       fixed_mul(c.dx >> 5, fixed(1) - friction()), fixed_mul(c.dy >> 5, fixed(1) - friction())
FROM scenery_lines AS c
JOIN wad.sectors AS s ON s.tag = c.tag
WHERE c.carries
UNION ALL
SELECT c.drive, c.front_sector, 'side', l.front_side,
       minus(0, ((c.dx::DOUBLE PRECISION / 32 * l.dx + c.dy::DOUBLE PRECISION / 32 * l.dy) / length)::BIGINT),
       minus(0, ((c.dx::DOUBLE PRECISION / 32 * l.dy - c.dy::DOUBLE PRECISION / 32 * l.dx) / length)::BIGINT)
FROM scenery_lines AS c
JOIN lines AS l ON l.tag = c.tag AND l.id <> c.id,
     LATERAL (SELECT greatest(sqrt(power(l.dx, 2) + power(l.dy, 2)), 1) AS length) AS lengths
WHERE c.effect = 'scroll_walls'
UNION ALL
SELECT c.drive, c.front_sector, 'side', l.front_side, -(c.x_offset / 8), c.y_offset / 8
FROM scenery_lines AS c
JOIN lines AS l ON l.tag = c.tag AND l.id <> c.id
WHERE c.effect = 'scroll_walls_by_offsets' AND c.tag <> 0;

CREATE VIEW scroll_steps AS
SELECT kind, target, 2 * target + (kind = 'ceiling')::INTEGER AS plane, sum(x_speed) AS x, sum(y_speed) AS y
FROM scrolls
GROUP BY kind, target;

-- The names on these lines' sides that are colormaps or blends are not textures.
CREATE PROCEDURE list_scrolls() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE scrolls, flat_offsets;
    IF has_scenery() AND EXISTS (SELECT FROM scenery_lines) THEN
        INSERT INTO scrolls
        SELECT w.kind::scrolled, w.target, w.dx, w.dy, CASE WHEN w.drive <> 'steady' THEN s.id END, w.drive = 'accelerated',
               plus(s.floor_height, s.ceiling_height),
               w.dx * (w.drive = 'steady')::INTEGER, w.dy * (w.drive = 'steady')::INTEGER
        FROM wanted_scrolls AS w
        JOIN sectors AS s ON s.id = w.front_sector;
        INSERT INTO flat_offsets SELECT plane, 0, 0 FROM scroll_steps WHERE kind IN ('floor', 'ceiling');

        UPDATE sides AS s
        SET upper_texture = CASE WHEN s.upper_texture <> texture_id('missing') THEN s.upper_texture ELSE 0 END,
            middle_texture = CASE WHEN s.middle_texture <> texture_id('missing') THEN s.middle_texture ELSE 0 END,
            lower_texture = CASE WHEN s.lower_texture <> texture_id('missing') THEN s.lower_texture ELSE 0 END
        WHERE s.id IN (SELECT front_side FROM scenery_lines WHERE effect IN ('heights', 'translucency'));
    END IF;
END $$;

CREATE SYSTEM find_scrolls IN level_start AS CALL list_scrolls();

-- Boom: T_Scroll.
CREATE PROCEDURE advance_scrolls() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE scrolls AS c
    SET height = s.height,
        x_speed = plus(c.x_speed * c.accelerates::INTEGER, fixed_mul(c.dx, minus(s.height, c.height))),
        y_speed = plus(c.y_speed * c.accelerates::INTEGER, fixed_mul(c.dy, minus(s.height, c.height)))
    FROM (SELECT id, plus(floor_height, ceiling_height) AS height FROM sectors) AS s
    WHERE s.id = c.control;

    UPDATE sides AS s SET x_offset = plus(s.x_offset, step.x), y_offset = plus(s.y_offset, step.y)
    FROM scroll_steps AS step
    WHERE step.kind = 'side' AND s.id = step.target;

    UPDATE flat_offsets AS f SET x = plus(f.x, step.x), y = plus(f.y, step.y)
    FROM scroll_steps AS step
    WHERE step.kind IN ('floor', 'ceiling') AND f.plane = step.plane;
END $$;

CREATE SYSTEM scroll_scenery IN drifting WHEN (EXISTS (SELECT FROM scrolls)) AS CALL advance_scrolls();

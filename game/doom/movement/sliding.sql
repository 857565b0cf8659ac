-- A player whose move is refused goes up to the wall, and spends the rest of the move along it.

SET origin = 'state';

CREATE TABLE slides (
    entity INTEGER NOT NULL,
    line INTEGER,                             -- the wall, and the fraction of the move that reaches it
    fraction INTEGER,
    is_cornered BOOLEAN NOT NULL DEFAULT FALSE -- sliding has failed, so it tries one axis at a time
);

SET origin = 'built_in';

-- The part of a move that is given up so as to stay clear of the wall.
CREATE FUNCTION slide_margin() RETURNS INTEGER RETURN fixed(1) / 32;

-- One row: the first wall that one of the thing's three leading corners would meet, or NULLs. A quirk kept on purpose:
-- a BLOCKMAP lump has line 0 in every cell. Doom: PTR_SlideTraverse.
CREATE FUNCTION wall_ahead(thing INTEGER) RETURNS TABLE (line INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    SELECT arg_min(l.line, ray_rank(c.fraction * 4 + corner.nth, l.found)), min(c.fraction)
    FROM things AS t
    JOIN momentum AS m ON m.entity = t.entity,
    generate_series(0, 2) AS corner (nth),
    nudged_ray(plus(t.x, CASE WHEN (m.x > 0) <> (corner.nth = 1) THEN t.radius ELSE -t.radius END),
               plus(t.y, CASE WHEN (m.y > 0) <> (corner.nth = 2) THEN t.radius ELSE -t.radius END), m.x, m.y) AS r,
    LATERAL (SELECT 0 AS line, 0::BIGINT AS found WHERE NOT in_doom_order()
             UNION ALL
             SELECT line, found FROM lines_along(r.x, r.y, r.dx, r.dy)) AS l
    JOIN openings AS o ON o.id = l.line,
    line_crossing(l.line, r.x, r.y, r.dx, r.dy) AS c
    WHERE t.entity = thing
      AND CASE WHEN o.is_two_sided THEN minus(o.lintel, greatest(o.sill, t.z)) < t.height
                                        OR minus(o.sill, t.z) > highest_step()
               ELSE NOT is_behind(t.x, t.y, o.id) END
$$;

-- What is left of the move (dx, dy) when it is turned along a line, for a thing at (at_x, at_y). Doom: P_HitSlideLine.
CREATE FUNCTION deflection(at_x INTEGER, at_y INTEGER, move_x INTEGER, move_y INTEGER, wall INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT CASE WHEN dy = 0 THEN move_x WHEN dx = 0 THEN 0 ELSE along_x(length, direction) END,
           CASE WHEN dy = 0 THEN 0 WHEN dx = 0 THEN move_y ELSE along_y(length, direction) END
    FROM (SELECT dx, dy,
                 bearing(dx, dy) + CASE WHEN is_behind(at_x, at_y, wall) THEN deg(180) ELSE 0 END AS direction,
                 wrap(bearing(move_x, move_y) - direction) AS incidence,
                 along_x(rough_distance(move_x, move_y),
                         CASE WHEN incidence > deg(180) THEN incidence + deg(180) ELSE incidence END) AS length
          FROM lines
          WHERE id = wall) AS along
$$;

CREATE PROCEDURE approach_walls() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE slides AS s
    SET line = w.line, fraction = w.fraction, is_cornered = w.line IS NULL
    FROM (SELECT s.entity, w.line, w.fraction FROM slides AS s, wall_ahead(s.entity) AS w WHERE NOT s.is_cornered) AS w
    WHERE w.entity = s.entity;

    INSERT INTO moves (entity, x, y)
    SELECT s.entity, plus(p.x, fixed_mul(m.x, s.fraction - slide_margin())),
           plus(p.y, fixed_mul(m.y, s.fraction - slide_margin()))
    FROM slides AS s
    JOIN position AS p ON p.entity = s.entity
    JOIN momentum AS m ON m.entity = s.entity
    WHERE NOT s.is_cornered AND s.fraction > slide_margin();
    IF FOUND THEN
        RUN SCHEDULE colliding;
        UPDATE slides AS s SET is_cornered = TRUE FROM outcomes AS o WHERE o.entity = s.entity AND NOT o.is_allowed;
        CALL end_round();
    END IF;

    DELETE FROM slides WHERE NOT is_cornered AND fraction = fixed(1);
END $$;

-- Those whose move is allowed have finished sliding.
CREATE PROCEDURE slide_round() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE colliding;
    DELETE FROM slides AS s USING outcomes AS o WHERE o.entity = s.entity AND o.is_allowed;
    CALL end_round();
END $$;

CREATE PROCEDURE follow_walls() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE momentum AS m
    SET x = d.x, y = d.y
    FROM slides AS s
    JOIN position AS p ON p.entity = s.entity
    JOIN momentum AS old ON old.entity = s.entity,
    deflection(p.x, p.y, fixed_mul(old.x, fixed(1) - s.fraction), fixed_mul(old.y, fixed(1) - s.fraction), s.line) AS d
    WHERE m.entity = s.entity AND NOT s.is_cornered;

    INSERT INTO moves (entity, x, y)
    SELECT s.entity, plus(p.x, m.x), plus(p.y, m.y)
    FROM slides AS s
    JOIN position AS p ON p.entity = s.entity
    JOIN momentum AS m ON m.entity = s.entity
    WHERE NOT s.is_cornered;
    IF FOUND THEN
        CALL slide_round();
    END IF;
END $$;

-- Doom tries twice to follow a wall, and then falls back on one axis at a time. Doom: P_SlideMove.
CREATE PROCEDURE slide() LANGUAGE plpgsql AS $$
BEGIN
    FOR attempt IN 1..2 LOOP
        CALL approach_walls();
        CALL follow_walls();
        EXIT WHEN NOT EXISTS (SELECT FROM slides WHERE NOT is_cornered);
    END LOOP;

    -- North or south first, then east or west.
    FOR eastward IN 0..1 LOOP
        INSERT INTO moves (entity, x, y)
        SELECT s.entity, plus(p.x, m.x * eastward), plus(p.y, m.y * (1 - eastward))
        FROM slides AS s
        JOIN position AS p ON p.entity = s.entity
        JOIN momentum AS m ON m.entity = s.entity;
        EXIT WHEN NOT FOUND;
        CALL slide_round();
    END LOOP;
    TRUNCATE slides;
END $$;

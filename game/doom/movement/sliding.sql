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
-- a BLOCKMAP lump has line 0 in every cell, which only Boom skips. Doom: PTR_SlideTraverse.
CREATE FUNCTION wall_ahead(thing INTEGER) RETURNS TABLE (line INTEGER, fraction INTEGER) LANGUAGE sql AS $$
    SELECT arg_min(l.line, ray_rank(c.fraction * 4 + corner.nth, l.found)), min(c.fraction)
    FROM things AS t
    JOIN momentum AS m ON m.entity = t.entity,
    generate_series(0, 2) AS corner (nth),
    nudged_ray(plus(t.x, CASE WHEN (m.x > 0) <> (corner.nth = 1) THEN t.radius ELSE -t.radius END),
               plus(t.y, CASE WHEN (m.y > 0) <> (corner.nth = 2) THEN t.radius ELSE -t.radius END), m.x, m.y) AS r,
    LATERAL (SELECT 0 AS line, 0::BIGINT AS found WHERE NOT in_doom_order() AND NOT in_boom()
             UNION ALL
             SELECT line, found FROM lines_along(r.x, r.y, r.dx, r.dy)) AS l
    JOIN openings AS o ON o.id = l.line,
    line_crossing(l.line, r.x, r.y, r.dx, r.dy) AS c
    WHERE t.entity = thing
      AND CASE WHEN o.is_two_sided THEN minus(o.lintel, greatest(o.sill, t.z)) < t.height
                                        OR minus(o.sill, t.z) > highest_step()
               ELSE NOT is_behind(t.x, t.y, o.id) END
$$;

-- Whether a player on the ground can bounce off a wall. In MBF that takes some speed.
CREATE FUNCTION is_skating(thing INTEGER, move_x INTEGER, move_y INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN NOT has_variable_friction() THEN FALSE
            WHEN NOT is_on_ice(thing) THEN FALSE
            WHEN in_mbf() THEN rough_distance(move_x, move_y) > fixed(4)
                               AND (SELECT z <= floor_z FROM position WHERE entity = thing)
            ELSE (SELECT pl.is_on_ground FROM avatar AS a JOIN players AS pl ON pl.player = a.player
                  WHERE a.entity = thing) END;

-- What is left of a thing's move when it is turned along a line. A skater who meets it steeply bounces off at half the
-- speed. Boom adds a trifle to the move's angle, lest rounding turn it back. Doom: P_HitSlideLine.
CREATE FUNCTION deflection(thing INTEGER, move_x INTEGER, move_y INTEGER, wall INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, bounces BOOLEAN) LANGUAGE sql AS $$
    SELECT CASE WHEN dy = 0 THEN CASE WHEN bounces THEN move_x / 2 ELSE move_x END
                WHEN dx = 0 THEN CASE WHEN bounces THEN -(move_x / 2) ELSE 0 END
                ELSE along_x(length, heading) END,
           CASE WHEN dy = 0 THEN CASE WHEN bounces THEN -(move_y / 2) ELSE 0 END
                WHEN dx = 0 THEN CASE WHEN bounces THEN move_y / 2 ELSE move_y END
                ELSE along_y(length, heading) END,
           bounces
    FROM (SELECT l.dx, l.dy,
                 bearing(l.dx, l.dy) + CASE WHEN is_behind(p.x, p.y, wall) THEN deg(180) ELSE 0 END AS direction,
                 wrap(bearing(move_x, move_y) + 10 * in_boom()::INTEGER - direction) AS incidence,
                 is_skating(thing, move_x, move_y)
                     AND CASE WHEN l.dy = 0 THEN abs(move_y::BIGINT) > abs(move_x::BIGINT)
                              WHEN l.dx = 0 THEN abs(move_x::BIGINT) > abs(move_y::BIGINT)
                              ELSE incidence > deg(45) AND incidence < deg(135) END AS bounces,
                 CASE WHEN bounces THEN direction - incidence ELSE direction END AS heading,
                 CASE WHEN bounces THEN rough_distance(move_x, move_y) / 2
                      ELSE along_x(rough_distance(move_x, move_y),
                                   CASE WHEN incidence > deg(180) THEN incidence + deg(180) ELSE incidence END)
                 END AS length
          FROM position AS p, lines AS l
          WHERE p.entity = thing AND l.id = wall) AS along
$$;

CREATE VIEW deflections AS
SELECT s.entity, d.*
FROM slides AS s
JOIN momentum AS m ON m.entity = s.entity,
deflection(s.entity, fixed_mul(m.x, fixed(1) - s.fraction), fixed_mul(m.y, fixed(1) - s.fraction), s.line) AS d
WHERE NOT s.is_cornered;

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
    IF has_variable_friction() THEN
        INSERT INTO sounds (sound, entity) SELECT 'oof', entity FROM deflections WHERE bounces;
    END IF;
    UPDATE momentum AS m SET x = d.x, y = d.y FROM deflections AS d WHERE m.entity = d.entity;

    UPDATE gait AS g
    SET x = CASE WHEN abs(g.x::BIGINT) > abs(m.x::BIGINT) THEN m.x ELSE g.x END,
        y = CASE WHEN abs(g.y::BIGINT) > abs(m.y::BIGINT) THEN m.y ELSE g.y END
    FROM slides AS s
    JOIN momentum AS m ON m.entity = s.entity
    WHERE g.entity = s.entity AND NOT s.is_cornered;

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

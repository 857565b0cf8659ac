-- Things glide by their momentum, in two halves if they are fast, and friction slows them.

-- Doom: MAXMOVE and STOPSPEED.
CREATE FUNCTION top_speed() RETURNS INTEGER RETURN fixed(30);
CREATE FUNCTION stopping_speed() RETURNS INTEGER RETURN fixed(1) / 16;

CREATE FUNCTION limited(speed INTEGER) RETURNS INTEGER RETURN clamp(speed, -top_speed(), top_speed());

-- A quirk kept on purpose: before MBF21, only speed to the east or north makes a glide take two rounds.
CREATE FUNCTION needs_two_rounds(dx INTEGER, dy INTEGER) RETURNS BOOLEAN
RETURN greatest(dx, dy) > top_speed() / 2 OR (in_mbf() AND least(dx, dy) < -top_speed() / 2);

SET origin = 'state';

-- The things under way, with the momentum that they set out with.
CREATE TABLE gliders (entity INTEGER NOT NULL, dx INTEGER NOT NULL, dy INTEGER NOT NULL);

SET origin = 'built_in';

-- Players go first, as they mostly do in Doom. Doom: P_XYMovement.
CREATE PROCEDURE move_by_momentum() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO gliders (entity, dx, dy)
    SELECT m.entity, limited(m.x), limited(m.y)
    FROM avatar AS a
    JOIN momentum AS m ON m.entity = a.entity
    JOIN body AS b ON b.entity = a.entity
    WHERE (m.x | m.y) <> 0 AND in_wave(m.entity) AND b.is_player;
    IF FOUND THEN
        RUN SCHEDULE movement;
    END IF;

    INSERT INTO stops (entity, ends_charge)
    SELECT b.entity, TRUE
    FROM body AS b
    JOIN momentum AS m ON m.entity = b.entity
    WHERE b.is_charging AND (m.x | m.y) = 0 AND in_wave(b.entity);
    IF FOUND THEN
        CALL settle();
    END IF;

    INSERT INTO gliders (entity, dx, dy)
    SELECT m.entity, limited(m.x), limited(m.y)
    FROM momentum AS m
    JOIN body AS b ON b.entity = m.entity
    WHERE (m.x | m.y) <> 0 AND in_wave(m.entity) AND NOT b.is_player;
    IF FOUND THEN
        RUN SCHEDULE movement;
    END IF;
END $$;

CREATE SYSTEM limit_speed IN movement AS
UPDATE momentum AS m
SET x = g.dx, y = g.dy
FROM gliders AS g
WHERE greatest(abs(g.dx), abs(g.dy)) = top_speed() AND m.entity = g.entity;

-- A player who is refused slides along the wall, and anything else stops.
CREATE PROCEDURE glide_round() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE colliding;
    IF EXISTS (SELECT FROM outcomes WHERE NOT is_allowed) THEN
        IF in_mbf() THEN
            CALL rebound();
        END IF;
        INSERT INTO stops (entity, ends_charge, meets_sky)
        SELECT o.entity, o.obstacle IS NOT NULL AND b.is_charging,
               CASE WHEN in_doom_order() THEN b.is_missile AND o.obstacle IS NULL AND is_under_sky(o.entity, o.x, o.y)
                    ELSE o.meets_sky END
        FROM outcomes AS o
        JOIN body AS b ON b.entity = o.entity
        WHERE NOT o.is_allowed AND NOT b.is_player;

        INSERT INTO slides (entity)
        SELECT o.entity FROM outcomes AS o JOIN body AS b ON b.entity = o.entity
        WHERE NOT o.is_allowed AND b.is_player;
    END IF;
    CALL end_round();
    IF EXISTS (SELECT FROM slides) THEN
        CALL slide();
    END IF;
END $$;

-- Makes each glider's move, in two halves if it is fast. The first half rounds toward zero and the second downward.
-- Doom: the loop in P_XYMovement.
CREATE PROCEDURE glide() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO moves (entity, x, y)
    SELECT g.entity,
           plus(p.x, CASE WHEN needs_two_rounds(g.dx, g.dy) THEN g.dx / 2 ELSE g.dx END),
           plus(p.y, CASE WHEN needs_two_rounds(g.dx, g.dy) THEN g.dy / 2 ELSE g.dy END)
    FROM gliders AS g
    JOIN position AS p ON p.entity = g.entity;
    CALL glide_round();

    INSERT INTO moves (entity, x, y)
    SELECT g.entity, plus(p.x, g.dx >> 1), plus(p.y, g.dy >> 1)
    FROM gliders AS g
    JOIN position AS p ON p.entity = g.entity
    WHERE needs_two_rounds(g.dx, g.dy);
    IF FOUND THEN
        CALL glide_round();
    END IF;
END $$;

CREATE SYSTEM apply_momentum IN movement AS CALL glide();

-- The gliders that rest on the floor. A corpse that hangs over a ledge keeps sliding until it falls. A voodoo doll
-- does not come to rest while its player walks, but under MBF21 that holds only on a conveyor.
CREATE VIEW grounded_gliders AS
SELECT g.entity,
       greatest(abs(m.x), abs(m.y)) < stopping_speed()
           AND NOT coalesce(pl.is_walking AND (NOT in_mbf() OR pl.entity = g.entity
                                               OR (m.drift_tic = level_time()
                                                   AND NOT (SELECT comp_voodooscroller FROM compatibility))),
                            FALSE) AS comes_to_rest
FROM gliders AS g
JOIN things AS t ON t.entity = g.entity
JOIN momentum AS m ON m.entity = g.entity
JOIN sectors AS s ON s.id = t.sector
LEFT JOIN avatar AS a ON a.entity = g.entity AND t.is_player
LEFT JOIN players AS pl ON pl.player = a.player
WHERE t.z <= t.floor_z
  AND NOT (t.is_missile OR t.is_charging)
  AND NOT (t.floor_z <> s.floor_height AND greatest(abs(m.x), abs(m.y)) > fixed(1) / 4
           AND (t.is_corpse OR (in_mbf() AND ((t.bounces AND t.z > t.dropoff_z) OR is_falling(g.entity)))));

-- A player's walk is the four states from the see state on.
CREATE SYSTEM stop_walking IN movement AS
INSERT INTO state_changes (entity, state)
SELECT g.entity, d.spawn_state
FROM grounded_gliders AS g
JOIN players AS pl ON pl.entity = g.entity
JOIN animation AS a ON a.entity = g.entity
JOIN thing_defs AS d ON d.id = player_type()
WHERE g.comes_to_rest AND a.state BETWEEN d.see_state AND d.see_state + 3;

-- Doom: the end of P_XYMovement.
CREATE SYSTEM apply_friction IN movement AS
UPDATE momentum AS m
SET x = CASE WHEN g.comes_to_rest THEN 0 ELSE fixed_mul(m.x, drag_of(m.entity)) END,
    y = CASE WHEN g.comes_to_rest THEN 0 ELSE fixed_mul(m.y, drag_of(m.entity)) END
FROM grounded_gliders AS g
WHERE m.entity = g.entity;

CREATE SYSTEM forget_gliders IN movement AS TRUNCATE gliders;

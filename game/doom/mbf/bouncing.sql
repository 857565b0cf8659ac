-- Things that bounce, such as grenades: off floors, ceilings and walls. Their mass says how fast they fall.

-- The bouncers that are rising or falling, with where that takes them and their speed there. On the floor one that has
-- weight keeps 45% of its speed, or a floater 70% or 85%, and rests once that is under four tics of its fall. One that
-- meets a floor or ceiling while it moves away from it is `spent`. MBF: P_ZMovement.
CREATE VIEW bounces AS
SELECT f.entity, t.is_missile, t.floats, f.speed, plus(t.z, f.speed) AS flown_z,
       flown_z <= t.floor_z AS meets_floor,
       NOT meets_floor AND flown_z >= minus(t.ceiling_z, t.height) AS meets_ceiling,
       meets_ceiling AND s.ceiling_flat = sky_flat() AS meets_sky,
       (meets_floor AND f.speed > 0) OR (meets_ceiling AND f.speed < 0) AS is_spent,
       CASE WHEN meets_floor THEN t.floor_z WHEN meets_ceiling THEN minus(t.ceiling_z, t.height) ELSE flown_z END AS z,
       d.mass::BIGINT * (gravity() / 256) AS pull,
       fixed_mul(-f.speed::BIGINT,
                 fixed(CASE WHEN NOT t.floats THEN 45 WHEN t.drops_off THEN 85 ELSE 70 END) / 100) AS rebound,
       CASE WHEN is_spent THEN 0
            WHEN meets_floor AND NOT t.is_weightless THEN CASE WHEN rebound > 4 * pull THEN rebound ELSE 0 END
            WHEN meets_sky AND NOT t.is_weightless THEN f.speed
            WHEN meets_floor OR meets_ceiling THEN minus(0, f.speed)
            WHEN t.is_weightless THEN f.speed
            ELSE minus(f.speed, pull) END AS new_speed
FROM falls AS f
JOIN things AS t ON t.entity = f.entity
JOIN thing_defs AS d ON d.id = t.type
JOIN sectors AS s ON s.id = t.sector
WHERE t.bounces AND f.speed <> 0;

-- A floating monster goes on to drift toward its target, and then falls like any other thing.
CREATE PROCEDURE bounce() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stops (entity, meets_sky)
    SELECT entity, NOT is_spent FROM bounces WHERE is_missile AND (is_spent OR meets_sky);

    UPDATE momentum AS m SET z = b.new_speed FROM bounces AS b WHERE m.entity = b.entity;
    UPDATE position AS p SET z = b.z FROM bounces AS b WHERE p.entity = b.entity;

    DELETE FROM falls AS f USING bounces AS b WHERE f.entity = b.entity AND NOT (b.floats AND is_sentient(b.entity));

    UPDATE falls AS f
    SET speed = m.z,
        z = plus(t.z, coalesce(CASE WHEN NOT (t.is_charging OR t.is_climbing) AND goal.entity IS NOT NULL
                                    THEN drift(rough_distance(t.x, t.y, goal.x, goal.y),
                                               minus(plus(goal.z, t.height >> 1), t.z)) END, 0))
    FROM things AS t
    JOIN momentum AS m ON m.entity = t.entity
    LEFT JOIN position AS goal ON goal.entity = target_of(t.entity)
    WHERE t.entity = f.entity AND t.bounces AND f.speed <> 0;
END $$;

CREATE SYSTEM bounce IN falling WHEN (in_mbf() AND EXISTS (SELECT FROM falls JOIN body USING (entity) WHERE bounces)) AS
CALL bounce();

-- The refused moves that are reflected by the line that hindered them: those of bouncers, and of anything but a player
-- on ice. `along` is the part of the momentum that runs along the line.
CREATE VIEW rebounds AS
SELECT o.entity, t.is_weightless,
       plus((l.dx >> 16)::BIGINT * m.x, (l.dy >> 16)::BIGINT * m.y)
           / greatest((l.dx >> 16)::BIGINT * (l.dx >> 16) + (l.dy >> 16)::BIGINT * (l.dy >> 16), 1) AS share,
       fixed_mul(share, l.dx) AS along_x, fixed_mul(share, l.dy) AS along_y
FROM outcomes AS o
JOIN things AS t ON t.entity = o.entity
JOIN momentum AS m ON m.entity = o.entity,
limiting_lines(o.entity, o.x, o.y) AS limits
JOIN lines AS l ON l.id = limits.block_line
WHERE NOT o.is_allowed AND o.obstacle IS NULL AND NOT (t.is_missile OR t.is_player)
  AND (t.bounces OR (t.z <= t.floor_z AND is_on_ice(o.entity)));

-- A thing that has weight loses half of its speed across the line.
CREATE FUNCTION reflected(speed INTEGER, along BIGINT, is_weightless BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN is_weightless THEN minus(2 * along, speed) ELSE minus(3 * along, speed) / 2 END;

-- The outcome is dropped, so that the thing is not stopped. MBF: P_XYMovement.
CREATE PROCEDURE rebound() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE momentum AS m
    SET x = reflected(m.x, r.along_x, r.is_weightless), y = reflected(m.y, r.along_y, r.is_weightless)
    FROM rebounds AS r
    WHERE m.entity = r.entity;
    IF FOUND THEN
        DELETE FROM outcomes WHERE entity IN (SELECT entity FROM rebounds);
    END IF;
END $$;

-- Rising and falling: gravity, floating toward a target, and meeting the floor or the ceiling.

CREATE FUNCTION gravity() RETURNS INTEGER RETURN fixed(1);
CREATE FUNCTION float_speed() RETURNS INTEGER RETURN fixed(4);

SET origin = 'state';

-- The things that are off their floor or leaving it, with the height that they would reach.
CREATE TABLE falls (entity INTEGER NOT NULL, z INTEGER NOT NULL, speed INTEGER NOT NULL);

SET origin = 'built_in';

-- A floater heads for its target's height once the way there is steeper than one in three.
CREATE FUNCTION drift(distance INTEGER, rise INTEGER) RETURNS INTEGER
RETURN CASE WHEN distance >= abs(rise::BIGINT) * 3 THEN 0 WHEN rise < 0 THEN -float_speed() ELSE float_speed() END;

-- Doom: P_ZMovement, with the systems of `landing`.
CREATE SYSTEM find_falls IN falling AS
INSERT INTO falls (entity, z, speed)
SELECT entity, new_z, speed
FROM (SELECT p.entity, p.z, p.floor_z, p.ceiling_z, b.height, m.z AS speed,
             b.is_weightless AND NOT (in_mbf() AND b.has_low_gravity) AS is_weightless,
             plus(p.z, m.z) AS flown_z,
             plus(flown_z, CASE WHEN b.floats AND NOT b.is_charging AND NOT b.is_climbing AND goal.entity IS NOT NULL
                                THEN drift(rough_distance(p.x, p.y, goal.x, goal.y),
                                           minus(plus(goal.z, b.height >> 1), flown_z))
                                ELSE 0 END) AS new_z
      FROM position AS p
      JOIN momentum AS m ON m.entity = p.entity
      JOIN body AS b ON b.entity = p.entity
      LEFT JOIN mind AS k ON k.entity = p.entity
      LEFT JOIN position AS goal ON goal.entity = k.target
      WHERE (p.z <> p.floor_z OR m.z <> 0) AND in_wave(p.entity)) AS aloft
WHERE NOT is_weightless OR speed <> 0 OR new_z <> z OR z < floor_z OR plus(z, height) > ceiling_z;

CREATE SYSTEM apply_falls IN falling WHEN (EXISTS (SELECT FROM falls)) AS RUN SCHEDULE landing;

CREATE VIEW fall_ends AS
SELECT f.entity, f.speed, t.z AS old_z, t.floor_z, t.is_charging, t.is_player,
       CASE WHEN in_mbf() AND t.has_low_gravity THEN gravity() / 8
            WHEN t.is_weightless THEN 0
            ELSE gravity() END AS pull,
       t.is_missile AND NOT t.is_ghost AS is_fragile,
       f.z <= t.floor_z AS meets_floor,
       plus(greatest(f.z, t.floor_z), t.height) > t.ceiling_z AS meets_ceiling,
       CASE WHEN meets_ceiling THEN minus(t.ceiling_z, t.height) ELSE greatest(f.z, t.floor_z) END AS new_z,
       meets_floor AND f.speed < -8 * gravity() AS lands_hard
FROM falls AS f
JOIN things AS t ON t.entity = f.entity;

-- The eyes lag behind a step up, and dip after a hard landing. In Doom they do so for a voodoo doll's too.
CREATE SYSTEM jolt_views IN landing AS
UPDATE players AS pl
SET view_height = minus(pl.view_height, greatest(minus(f.floor_z, f.old_z), 0)),
    view_rise = CASE WHEN f.lands_hard THEN f.speed >> 3
                     ELSE plus(minus(eye_height(), pl.view_height), minus(f.floor_z, f.old_z)) >> 3 END
FROM fall_ends AS f
JOIN avatar AS a ON a.entity = f.entity
WHERE pl.player = a.player AND f.is_player AND (f.old_z < f.floor_z OR f.lands_hard)
  AND (NOT in_boom() OR pl.entity = f.entity);

CREATE SYSTEM grunt_on_landing IN landing AS
INSERT INTO sounds (sound, entity)
SELECT 'oof', f.entity FROM fall_ends AS f JOIN avatar AS a ON a.entity = f.entity
WHERE f.lands_hard AND (NOT in_boom() OR is_steered(f.entity));

CREATE SYSTEM burst_on_landing IN landing AS
INSERT INTO stops (entity) SELECT entity FROM fall_ends WHERE is_fragile AND (meets_floor OR meets_ceiling);

-- A quirk kept on purpose: a charging lost soul bounces off the floor only from Ultimate Doom on. Waves take every
-- Doom II for version 1.9.
CREATE FUNCTION speed_off_floor(speed INTEGER, is_charging BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN NOT is_charging THEN greatest(speed, 0)
            WHEN CASE WHEN in_doom_order() OR in_boom() THEN complevel() = 2 ELSE is_commercial() END
                THEN -greatest(speed, 0)
            ELSE greatest(-speed, 0) END;

-- Off the ceiling it bounces only under MBF21.
CREATE FUNCTION speed_off_ceiling(speed INTEGER, is_charging BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN NOT is_charging THEN least(speed, 0)
            WHEN (SELECT comp_soul FROM compatibility) THEN -least(speed, 0)
            ELSE least(-speed, 0) END;

CREATE SYSTEM apply_gravity IN landing AS
UPDATE momentum AS m
SET z = CASE WHEN f.meets_ceiling THEN speed_off_ceiling(f.new_speed, f.is_charging) ELSE f.new_speed END
FROM (SELECT entity, meets_ceiling, is_charging,
             CASE WHEN meets_floor THEN speed_off_floor(speed, is_charging)
                  WHEN speed = 0 THEN -2 * pull
                  ELSE minus(speed, pull) END AS new_speed
      FROM fall_ends) AS f
WHERE m.entity = f.entity;

CREATE SYSTEM move_vertically IN landing AS
UPDATE position AS p SET z = f.new_z FROM fall_ends AS f WHERE p.entity = f.entity;

CREATE SYSTEM forget_falls IN landing AS TRUNCATE falls;

-- Boom's control lines, which nobody sets off. Each gives a lasting property to the sectors or lines with its tag.
-- world/scenery.sql scrolls, world/forces.sql pushes, and render/transfers.sql lends light, skies and translucency.

-- A scroll is steady, or follows the heights of its line's front sector: their change gives its step if it is
-- displaced, and adds to its speed if it is accelerated.
CREATE TABLE scenery_defs (
    special INTEGER PRIMARY KEY,
    effect TEXT NOT NULL,
    drive TEXT NOT NULL DEFAULT 'steady' CHECK (drive IN ('steady', 'displaced', 'accelerated')),
    carries BOOLEAN NOT NULL DEFAULT FALSE -- the things on the floor
);

INSERT INTO scenery_defs (special, effect) VALUES
    (85, 'scroll_right'), (255, 'scroll_by_offsets'), (213, 'floor_light'), (261, 'ceiling_light'), (242, 'heights'),
    (260, 'translucency'), (271, 'flipped_sky'), (272, 'sky'),
    (223, 'friction'), (224, 'wind'), (225, 'current'), (226, 'point_force');

INSERT INTO scenery_defs (special, effect, drive) VALUES
    (250, 'scroll_ceilings', 'steady'), (245, 'scroll_ceilings', 'displaced'), (214, 'scroll_ceilings', 'accelerated'),
    (251, 'scroll_floors', 'steady'), (246, 'scroll_floors', 'displaced'), (215, 'scroll_floors', 'accelerated'),
    (252, 'carry', 'steady'), (247, 'carry', 'displaced'), (216, 'carry', 'accelerated'),
    (253, 'scroll_floors', 'steady'), (248, 'scroll_floors', 'displaced'), (217, 'scroll_floors', 'accelerated'),
    (254, 'scroll_walls', 'steady'), (249, 'scroll_walls', 'displaced'), (218, 'scroll_walls', 'accelerated'),
    (1024, 'scroll_walls_by_offsets', 'steady'), (1025, 'scroll_walls_by_offsets', 'displaced'),
    (1026, 'scroll_walls_by_offsets', 'accelerated');

UPDATE scenery_defs SET carries = TRUE WHERE special IN (216, 217, 247, 248, 252, 253);

CREATE FUNCTION has_scenery() RETURNS BOOLEAN RETURN coalesce((SELECT complevel >= 9 FROM ruleset), FALSE);

-- Shared, so that it is computed before any join on a tag, which most lines and sectors have as 0.
CREATE VIEW scenery_lines WITH (shared) AS
SELECT l.id, l.tag, l.dx, l.dy, l.front_side, l.front_sector, d.effect, d.drive, d.carries,
       fixed(side.x_offset) AS x_offset, fixed(side.y_offset) AS y_offset,
       side.upper_texture, side.middle_texture, side.lower_texture
FROM wad.linedefs AS raw
JOIN scenery_defs AS d ON d.special = raw.special
JOIN lines AS l ON l.id = raw.id
JOIN wad.sidedefs AS side ON side.id = l.front_side;

SET origin = 'derived';

-- The sectors that show another's floor and ceiling, most often as the surface of deep water.
CREATE TABLE false_floors (sector INTEGER PRIMARY KEY, control INTEGER NOT NULL);

-- Ice and mud, which count while the sector's special has friction_bit(). `friction` is the share of its speed that a
-- thing keeps in each tic, and `thrust` what a player gains for each unit of a command.
CREATE TABLE sector_friction (sector INTEGER PRIMARY KEY, friction INTEGER NOT NULL, thrust INTEGER NOT NULL);

SET origin = 'built_in';

-- Doom: FRICTION, and the 2048 in P_MovePlayer. A command of 32 adds one unit a tic to the speed.
CREATE FUNCTION friction() RETURNS INTEGER RETURN fixed(29) / 32;
CREATE FUNCTION usual_thrust() RETURNS INTEGER RETURN fixed(1) / 32;

-- The height of a sector's false floor, or NULL.
CREATE FUNCTION water_level(here INTEGER) RETURNS INTEGER
RETURN (SELECT s.floor_height FROM false_floors AS f JOIN sectors AS s ON s.id = f.control WHERE f.sector = here);

-- A line shorter than 100 units makes mud, and a longer one ice. The constants are Boom's, and were tuned by feel. Of
-- several lines, Boom obeys the muddiest and MBF the last. Boom: P_SpawnFriction.
CREATE VIEW wanted_friction AS
SELECT sector, CASE WHEN in_mbf() THEN clamp(kept, 0, fixed(1)) ELSE kept END AS friction,
       CASE WHEN in_mbf() THEN greatest(gained, 32) ELSE gained END AS thrust
FROM (SELECT s.id AS sector, l.id AS line, 0x1EB8 * (rough_distance(l.dx, l.dy) >> 16) / 0x80 + 0xD000 AS kept,
             CASE WHEN kept > friction() THEN (0x10092 - kept) * 0x70 / 0x158
                  ELSE (kept - 0xDB34) * 0xA / 0x80 END AS gained
      FROM scenery_lines AS l
      JOIN wad.sectors AS s ON s.tag = l.tag
      WHERE l.effect = 'friction') AS settings
QUALIFY row_number() OVER (PARTITION BY sector ORDER BY CASE WHEN in_mbf() THEN -line ELSE kept END) = 1;

CREATE PROCEDURE list_controls() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE false_floors, sector_friction;
    IF in_boom() THEN
        INSERT INTO false_floors
        SELECT s.id, arg_max(l.front_sector, l.id)
        FROM scenery_lines AS l
        JOIN wad.sectors AS s ON s.tag = l.tag
        WHERE l.effect = 'heights'
        GROUP BY s.id;
        INSERT INTO sector_friction SELECT * FROM wanted_friction;
    END IF;
END $$;

CREATE SYSTEM derive_controls IN level_loading AS CALL list_controls();

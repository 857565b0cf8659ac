-- After floors or ceilings have moved, the things near them ride along, are squeezed, or are crushed.

CREATE FUNCTION gibs_state() RETURNS INTEGER RETURN 895;
CREATE FUNCTION crush_damage() RETURNS INTEGER RETURN 10;

SET origin = 'state';

-- Each moved sector with the things in the cells around it; in the end, only those that do not fit.
CREATE TABLE refits (entity INTEGER NOT NULL, sector INTEGER NOT NULL, crushes BOOLEAN NOT NULL);

SET origin = 'built_in';

-- Finds the things within 32 units (MAXRADIUS) of each moved sector's box, by whole cells. Doom: P_ChangeSector.
CREATE PROCEDURE refit_things() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO refits (entity, sector, crushes)
    SELECT p.entity, m.sector, m.crushes
    FROM moved_sectors AS m
    JOIN sector_bounds AS b ON b.id = m.sector,
    cells_in_box(minus(b.west, fixed(32)), plus(b.east, fixed(32)),
                 minus(b.south, fixed(32)), plus(b.north, fixed(32))) AS c
    JOIN position AS p ON p.cell = c.cell;
    IF FOUND THEN
        RUN SCHEDULE refitting;
    END IF;
END $$;

CREATE VIEW refitted_things AS
SELECT t.*, o.rank AS obstacle_rank
FROM (SELECT DISTINCT entity FROM refits) AS r
JOIN things AS t ON t.entity = r.entity,
obstacle_at(t.entity, t.x, t.y) AS o;

CREATE SYSTEM touch_while_riding IN refitting AS
INSERT INTO touches (toucher, item, rank)
SELECT t.entity, p.item, p.rank
FROM refitted_things AS t, pickups_met(t.entity, t.x, t.y, t.obstacle_rank) AS p
WHERE t.is_player;

CREATE SYSTEM take_while_riding IN refitting WHEN (EXISTS (SELECT FROM touches)) AS CALL take_pickups();

-- A quirk kept on purpose: a thing that overlaps another heeds no lines, and one in a wall none after that wall.
-- Doom: P_ThingHeightClip.
CREATE SYSTEM follow_heights IN refitting AS
UPDATE position AS p
SET floor_z = f.floor_z, ceiling_z = f.ceiling_z,
    z = CASE WHEN t.z = t.floor_z THEN f.floor_z ELSE least(t.z, minus(f.ceiling_z, t.height)) END
FROM refitted_things AS t,
LATERAL (SELECT min(rank) AS rank FROM lines_met(t.entity, t.x, t.y) WHERE is_wall) AS wall,
footing(t.entity, t.x, t.y, CASE WHEN t.obstacle_rank IS NULL THEN coalesce(wall.rank, last_rank()) ELSE 0 END) AS f
WHERE p.entity = t.entity;

CREATE SYSTEM spare_fitting IN refitting AS
DELETE FROM refits AS r
WHERE NOT EXISTS (SELECT FROM things AS t WHERE t.entity = r.entity AND minus(t.ceiling_z, t.floor_z) < t.height);

-- Doom: PIT_ChangeSector.
CREATE VIEW squeezed_things AS
SELECT r.entity, r.sector, r.crushes, t.x, t.y, t.z, t.height, t.is_dropped, h.points, h.points <= 0 AS is_dead,
       h.points > 0 AND t.is_shootable AND NOT t.is_dropped AS resists,
       resists AND r.crushes AND (level_time() & 3) = 0 AS is_hurt
FROM refits AS r
JOIN things AS t ON t.entity = r.entity
JOIN health AS h ON h.entity = r.entity;

CREATE SYSTEM block_sectors IN refitting AS
UPDATE moved_sectors AS m SET is_blocked = TRUE FROM squeezed_things AS s WHERE m.sector = s.sector AND s.resists;

CREATE SYSTEM crush_living IN refitting AS
INSERT INTO hits (victim, amount) SELECT entity, crush_damage() FROM squeezed_things WHERE is_hurt;

-- Blood sprays from the middle of the body, at up to 16 units a tic. A corpse is a quarter as high. Doom hurts first
-- and then looks; this foresees the death from health alone, so it is wrong when armor saves a player.
CREATE SYSTEM spray_crushed IN refitting AS
INSERT INTO spawns (cause, type, x, y, z, momentum_x, momentum_y)
SELECT entity, blood_type(), x, y, plus(z, CASE WHEN points <= crush_damage() THEN height >> 2 ELSE height END / 2),
       spread(entity, 'crush_spray_x', 0) * (fixed(16) / 256), spread(entity, 'crush_spray_y', 0) * (fixed(16) / 256)
FROM squeezed_things
WHERE is_hurt;

CREATE SYSTEM mash_corpses IN refitting AS
INSERT INTO state_changes (entity, state) SELECT DISTINCT entity, gibs_state() FROM squeezed_things WHERE is_dead;

CREATE SYSTEM flatten_corpses IN refitting AS
UPDATE body AS b
SET is_solid = FALSE, radius = 0, height = 0
FROM squeezed_things AS s
WHERE b.entity = s.entity AND s.is_dead;

CREATE SYSTEM crush_dropped IN refitting AS
DELETE FROM entities AS e USING squeezed_things AS s WHERE e.entity = s.entity AND s.is_dropped;

CREATE SYSTEM forget_refits IN refitting AS TRUNCATE refits;

-- After floors or ceilings have moved, the things near them ride along, are squeezed, or are crushed.

CREATE FUNCTION gibs_state() RETURNS INTEGER RETURN 895;
CREATE FUNCTION crush_damage() RETURNS INTEGER RETURN 10;

SET origin = 'state';

-- Each moved sector with the things in the cells around it; in the end, only those that do not fit.
CREATE TABLE refits (entity INTEGER NOT NULL, sector INTEGER NOT NULL, crushes BOOLEAN NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION has_doom_floors() RETURNS BOOLEAN RETURN (SELECT comp_floors FROM compatibility);

-- Doom takes all things within 32 units of a moved sector's box, by whole cells, and Boom those that touch the sector.
-- Doom: P_ChangeSector. Boom: P_CheckSector.
CREATE PROCEDURE refit_things() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO refits (entity, sector, crushes)
    SELECT p.entity, m.sector, m.crushes
    FROM moved_sectors AS m
    JOIN sector_bounds AS b ON b.id = m.sector,
    LATERAL (SELECT CASE WHEN has_doom_floors() THEN usual_radius() ELSE widest_radius() END AS reach) AS margin,
    cells_in_box(minus(b.west, reach), plus(b.east, reach), minus(b.south, reach), plus(b.north, reach)) AS c
    JOIN position AS p ON p.cell = c.cell
    WHERE CASE WHEN has_doom_floors() OR p.sector = m.sector THEN TRUE
               ELSE EXISTS (SELECT FROM sectors_touched(p.entity) WHERE sector = m.sector) END;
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
    dropoff_z = CASE WHEN in_mbf() THEN f.lowest_floor ELSE p.dropoff_z END,
    z = CASE WHEN t.z = t.floor_z THEN f.floor_z ELSE least(t.z, minus(f.ceiling_z, t.height)) END
FROM refitted_things AS t,
LATERAL (SELECT first_wall(t.entity, t.x, t.y) AS rank) AS wall,
footing(t.entity, t.x, t.y, CASE WHEN t.obstacle_rank IS NULL THEN wall.rank ELSE 0 END) AS f
WHERE p.entity = t.entity;

CREATE SYSTEM spare_fitting IN refitting AS
DELETE FROM refits AS r
WHERE NOT EXISTS (SELECT FROM things AS t WHERE t.entity = r.entity AND minus(t.ceiling_z, t.floor_z) < t.height);

-- Doom: PIT_ChangeSector.
CREATE VIEW squeezed_things AS
SELECT r.entity, r.sector, r.crushes, t.x, t.y, t.z, t.height, t.is_dropped, h.points, h.points <= 0 AS is_dead,
       thing_rank(t.cell, t.link, FALSE, t.entity) AS rank,
       h.points > 0 AND t.is_shootable AND NOT t.is_dropped AS resists,
       resists AND r.crushes AND (level_time() & 3) = 0 AS is_hurt
FROM refits AS r
JOIN things AS t ON t.entity = r.entity
JOIN health AS h ON h.entity = r.entity;

CREATE SYSTEM block_sectors IN refitting AS
UPDATE moved_sectors AS m SET is_blocked = TRUE FROM squeezed_things AS s WHERE m.sector = s.sector AND s.resists;

CREATE SYSTEM crush_living IN refitting WHEN (NOT in_doom_order() AND NOT in_boom()) AS
INSERT INTO hits (victim, amount) SELECT entity, crush_damage() FROM squeezed_things WHERE is_hurt;

-- One row: blood sprays from the middle of a body that is `tall`, at up to 16 units a tic.
CREATE FUNCTION crush_spray(victim INTEGER, tall INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, z INTEGER, momentum_x INTEGER, momentum_y INTEGER) LANGUAGE sql AS $$
    SELECT x, y, plus(z, tall / 2), spread(victim, 'crush_spray_x', 0) * (fixed(16) / 256),
           spread(victim, 'crush_spray_y', 0) * (fixed(16) / 256)
    FROM position
    WHERE entity = victim
$$;

-- A corpse is a quarter as high. Doom hurts first and then looks; waves foresee the death from health alone, so they
-- are wrong when armor saves a player.
CREATE SYSTEM spray_crushed IN refitting WHEN (NOT in_doom_order() AND NOT in_boom()) AS
INSERT INTO spawns (cause, type, x, y, z, momentum_x, momentum_y)
SELECT s.entity, blood_type(), b.*
FROM squeezed_things AS s,
     crush_spray(s.entity, CASE WHEN s.points <= crush_damage() THEN s.height >> 2 ELSE s.height END) AS b
WHERE s.is_hurt;

CREATE SYSTEM mash_corpses IN refitting AS
INSERT INTO state_changes (entity, state) SELECT DISTINCT entity, gibs_state() FROM squeezed_things WHERE is_dead;

CREATE SYSTEM flatten_corpses IN refitting AS
UPDATE body AS b
SET is_solid = FALSE, radius = 0, height = 0
FROM squeezed_things AS s
WHERE b.entity = s.entity AND s.is_dead;

CREATE SYSTEM crush_dropped IN refitting AS
DELETE FROM entities AS e USING squeezed_things AS s WHERE e.entity = s.entity AND s.is_dropped;

-- Boom takes back a floor's stroke even if it crushes, so its victims must bleed and die at once.
CREATE PROCEDURE crush_at_once() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM refits WHERE (entity, sector) NOT IN (SELECT entity, sector FROM squeezed_things WHERE is_hurt);
    INSERT INTO hits (victim, amount) SELECT entity, crush_damage() FROM refits;
    CALL settle();

    INSERT INTO spawns (cause, type, x, y, z, momentum_x, momentum_y)
    SELECT r.entity, blood_type(), s.*
    FROM refits AS r JOIN body AS b USING (entity), crush_spray(r.entity, b.height) AS s;
    CALL settle();
END $$;

CREATE SYSTEM crush_at_once IN refitting
WHEN (in_boom() AND NOT in_doom_order() AND EXISTS (SELECT FROM squeezed_things WHERE is_hurt)) AS
CALL crush_at_once();

CREATE SYSTEM forget_refits IN refitting AS TRUNCATE refits;

-- Some facts follow from others: a thing's cell, sector and floor from its place, and a body's points from its
-- player's health. A console or a mod may update just the one. The game cannot simply work the rest out again, since
-- Doom lets them drift apart: a voodoo doll's wounds cost its player health, but not the body that the player steers.
-- So each `known_` column holds what the game itself last wrote, and only a difference from that is followed.

CREATE VIEW health_edits AS
SELECT pl.player, pl.entity, pl.life,
       CASE WHEN pl.health <> pl.known_health THEN pl.health ELSE h.points END AS points
FROM players AS pl
JOIN health AS h ON h.entity = pl.entity
WHERE pl.health <> pl.known_health OR h.points <> pl.known_points;

-- Health that is taken away kills, but health that is given does not raise the dead.
CREATE PROCEDURE follow_health_edits() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deaths (entity) SELECT entity FROM health_edits WHERE life = 'alive' AND points <= 0;
    UPDATE health AS h SET points = e.points FROM health_edits AS e WHERE h.entity = e.entity AND e.life = 'alive';
    UPDATE players AS pl SET health = greatest(e.points, 0) FROM health_edits AS e WHERE pl.player = e.player;
    CALL note_health();
    IF EXISTS (SELECT FROM deaths) THEN
        CALL bury();
    END IF;
END $$;

-- A mod may change health in the middle of a tic, so hits and gifts look for edits first.
CREATE SYSTEM follow_health_before_hits IN hurting WHEN (EXISTS (SELECT FROM health_edits)) AS
CALL follow_health_edits();

CREATE SYSTEM follow_health_before_gifts IN giving
WHEN (EXISTS (SELECT FROM health_edits)) AS
CALL follow_health_edits();

CREATE VIEW displaced_things AS SELECT * FROM position WHERE x <> known_x OR y <> known_y;

CREATE VIEW reshaped_sectors AS
SELECT id FROM sectors WHERE floor_height <> known_floor_height OR ceiling_height <> known_ceiling_height;

CREATE VIEW changed_bodies AS SELECT player, entity FROM players WHERE entity <> known_entity;

CREATE SYSTEM follow_edits IN tic_start
WHEN (EXISTS (SELECT FROM players AS pl
              LEFT JOIN health AS h ON h.entity = pl.entity
              WHERE pl.health <> pl.known_health OR h.points <> pl.known_points OR pl.entity <> pl.known_entity)
      OR EXISTS (SELECT FROM displaced_things) OR EXISTS (SELECT FROM reshaped_sectors)) AS
RUN SCHEDULE following_edits;

CREATE SYSTEM adopt_bodies IN following_edits AS
INSERT INTO avatar (entity, player)
SELECT entity, min(c.player) FROM changed_bodies AS c JOIN body USING (entity) GROUP BY entity
ON CONFLICT (entity) DO UPDATE SET player = excluded.player;

CREATE SYSTEM mark_adopted_bodies IN following_edits AS
UPDATE body AS b SET is_player = TRUE FROM changed_bodies AS c WHERE b.entity = c.entity;

CREATE SYSTEM note_bodies IN following_edits AS UPDATE players SET known_entity = entity WHERE entity <> known_entity;

CREATE SYSTEM follow_health IN following_edits AS CALL follow_health_edits();

-- What stood on the floor does so in its new place, and the rest keeps its height as far as there is room.
CREATE SYSTEM follow_places IN following_edits AS
UPDATE position AS p
SET known_x = p.x, known_y = p.y, cell = new_cell(p.cell, p.x, p.y),
    sector = f.sector, floor_z = f.floor_z, ceiling_z = f.ceiling_z,
    z = CASE WHEN p.z = p.floor_z THEN f.floor_z ELSE greatest(least(p.z, minus(f.ceiling_z, b.height)), f.floor_z) END
FROM displaced_things AS t
JOIN body AS b ON b.entity = t.entity,
footing(t.entity, t.x, t.y, last_rank()) AS f
WHERE p.entity = t.entity;

CREATE PROCEDURE follow_height_edits() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO moved_sectors (sector, crushes) SELECT id, FALSE FROM reshaped_sectors;
    CALL refit_things();
    TRUNCATE moved_sectors;
    UPDATE sectors SET known_floor_height = floor_height, known_ceiling_height = ceiling_height;
END $$;

CREATE SYSTEM follow_sector_heights IN following_edits WHEN (EXISTS (SELECT FROM reshaped_sectors)) AS
CALL follow_height_edits();

-- A save of version 0.1.0 lacks these columns, and all that it holds counts as the game's own.
CREATE PROCEDURE note_everything() LANGUAGE plpgsql AS $$
BEGIN
    CALL note_health();
    UPDATE players SET known_entity = entity;
    UPDATE position SET known_x = x, known_y = y;
    UPDATE sectors SET known_floor_height = floor_height, known_ceiling_height = ceiling_height;
END $$;

CREATE SYSTEM note_old_saves IN save_loaded
WHEN (EXISTS (SELECT FROM sectors WHERE known_floor_height = never())) AS
CALL note_everything();

-- What Boom's lines lend to other sectors and walls: light, false floors and ceilings, skies and translucency.
--
-- The two tables are empty for a map without such lines. Plans rely on that, and then leave out all that reads them.

SET origin = 'derived';

-- The sectors that are not drawn as they are, with those that lend to them. `heights` gives the false floor and ceiling,
-- and the sky is the upper texture of `sky_side`. A colormap tints the whole view while the eye is in that part of the
-- sector.
CREATE TABLE render.transfers (
    sector INTEGER PRIMARY KEY,
    floor_light INTEGER NOT NULL,
    ceiling_light INTEGER NOT NULL,
    heights INTEGER,
    colormap_below INTEGER NOT NULL,
    colormap_between INTEGER NOT NULL,
    colormap_above INTEGER NOT NULL,
    sky_side INTEGER,
    is_sky_flipped BOOLEAN NOT NULL
);

-- The sides whose middle texture is translucent.
CREATE TABLE render.panes (side INTEGER PRIMARY KEY, blend INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION render.has_transfers() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM render.transfers) AND has_scenery();

-- Of several lines that lend the same thing, the last wins. A scrolling flat needs a row too. Boom: P_SpawnSpecials.
CREATE VIEW render.wanted_transfers AS
SELECT s.id, coalesce(floor_lamp.front_sector, s.id) AS floor_lamp, coalesce(ceiling_lamp.front_sector, s.id) AS ceiling_lamp,
       water.front_sector,
       art.colormap_id(water.lower_texture) AS below, art.colormap_id(water.middle_texture) AS between_planes,
       art.colormap_id(water.upper_texture) AS above,
       sky.front_side, coalesce(sky.effect = 'flipped_sky', FALSE)
FROM (SELECT s.id,
             max(l.id) FILTER (WHERE l.effect = 'floor_light') AS floor_line,
             max(l.id) FILTER (WHERE l.effect = 'ceiling_light') AS ceiling_line,
             max(l.id) FILTER (WHERE l.effect = 'heights') AS water_line,
             max(l.id) FILTER (WHERE l.effect IN ('sky', 'flipped_sky')) AS sky_line
      FROM scenery_lines AS l
      JOIN wad.sectors AS s ON s.tag = l.tag
      WHERE l.effect IN ('floor_light', 'ceiling_light', 'heights', 'sky', 'flipped_sky', 'scroll_floors', 'scroll_ceilings')
      GROUP BY s.id) AS s
LEFT JOIN lines AS floor_lamp ON floor_lamp.id = s.floor_line
LEFT JOIN lines AS ceiling_lamp ON ceiling_lamp.id = s.ceiling_line
LEFT JOIN scenery_lines AS water ON water.id = s.water_line
LEFT JOIN scenery_lines AS sky ON sky.id = s.sky_line;

-- A line without a tag is itself the pane.
CREATE VIEW render.wanted_panes AS
SELECT side, arg_max(art.blend_id(c.middle_texture), c.id)
FROM scenery_lines AS c
JOIN (SELECT id, tag, front_side AS side FROM lines UNION ALL SELECT id, tag, back_side FROM lines) AS l
  ON CASE WHEN l.tag = 0 THEN -1 - l.id ELSE l.tag END = CASE WHEN c.tag = 0 THEN -1 - c.id ELSE c.tag END
WHERE c.effect = 'translucency' AND side IS NOT NULL
GROUP BY side;

CREATE PROCEDURE render.list_transfers() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE render.transfers, render.panes;
    IF EXISTS (SELECT FROM scenery_lines) THEN
        INSERT INTO render.transfers SELECT * FROM render.wanted_transfers;
        INSERT INTO render.panes SELECT * FROM render.wanted_panes;
    END IF;
END $$;

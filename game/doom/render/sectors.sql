-- Each sector as it is drawn.

CREATE VIEW render.true_sectors AS
SELECT id, floor_flat, ceiling_flat, light_level,
       render.tween(previous_floor_height, floor_height) AS floor_z,
       render.tween(previous_ceiling_height, ceiling_height) AS ceiling_z
FROM sectors;

-- One row if the camera's sector has a false floor and ceiling: how far the eye is above each.
CREATE VIEW render.immersion WITH (shared) AS
SELECT minus(c.z, h.floor_z) AS over_floor, minus(c.z, h.ceiling_z) AS over_ceiling,
       CASE WHEN over_floor < 0 THEN t.colormap_below
            WHEN over_ceiling > 0 THEN t.colormap_above
            ELSE t.colormap_between END AS colormap
FROM render.camera AS c
JOIN render.transfers AS t ON t.sector = c.sector
JOIN render.true_sectors AS h ON h.id = t.heights
LIMIT 1;

CREATE FUNCTION render.is_under_water() RETURNS BOOLEAN
RETURN coalesce((SELECT over_floor <= 0 FROM render.immersion), FALSE);

CREATE FUNCTION render.is_over_roof() RETURNS BOOLEAN
RETURN coalesce((SELECT over_ceiling >= 0 FROM render.immersion), FALSE);

CREATE FUNCTION render.colormap() RETURNS INTEGER
RETURN CASE WHEN render.has_transfers() THEN coalesce((SELECT colormap FROM render.immersion), 0) ELSE 0 END;

-- False heights cut a sector in three, and only the part that the eye is in is drawn. The outer parts have the flats and
-- light of the sector that lends the heights. If that has a sky on their far side, they close up against the false
-- plane. `floor_plane` and `ceiling_plane` say whose offsets and sky a flat has. Boom: R_FakeFlat.
CREATE VIEW render.false_sectors WITH (shared) AS
SELECT s.id,
       CASE WHEN is_below THEN CASE WHEN is_closed THEN h.floor_z ELSE s.floor_z END
            WHEN is_above THEN plus(h.ceiling_z, 1)
            ELSE h.floor_z END AS floor_z,
       CASE WHEN is_below THEN minus(h.floor_z, 1)
            WHEN is_above AND NOT is_closed THEN s.ceiling_z
            ELSE h.ceiling_z END AS ceiling_z,
       2 * lender.id + (is_above AND is_closed)::INTEGER AS floor_plane,
       2 * lender.id + 1 - (is_below AND is_closed)::INTEGER AS ceiling_plane,
       CASE WHEN floor_plane & 1 = 0 THEN lender.floor_flat ELSE lender.ceiling_flat END AS floor_flat,
       CASE WHEN ceiling_plane & 1 = 0 THEN lender.floor_flat ELSE lender.ceiling_flat END AS ceiling_flat,
       lender.light_level, floor_lamp.light_level AS floor_light, ceiling_lamp.light_level AS ceiling_light
FROM render.transfers AS t
JOIN render.true_sectors AS s ON s.id = t.sector
JOIN render.true_sectors AS h ON h.id = coalesce(t.heights, t.sector)
CROSS JOIN LATERAL (SELECT t.heights IS NOT NULL AND render.is_under_water() AS is_below,
                           NOT is_below AND render.is_over_roof() AND s.ceiling_z > h.ceiling_z AS is_above,
                           CASE WHEN is_below THEN h.ceiling_flat ELSE h.floor_flat END = sky_flat() AS is_closed) AS part
JOIN sectors AS lender ON lender.id = CASE WHEN is_below OR is_above THEN h.id ELSE s.id END
LEFT JOIN render.transfers AS lent ON lent.sector = lender.id
JOIN sectors AS floor_lamp ON floor_lamp.id = coalesce(lent.floor_light, lender.id)
JOIN sectors AS ceiling_lamp ON ceiling_lamp.id = coalesce(lent.ceiling_light, lender.id);

CREATE FUNCTION render.lent(false_value INTEGER, true_value INTEGER) RETURNS INTEGER
RETURN CASE WHEN render.has_transfers() THEN coalesce(false_value, true_value) ELSE true_value END;

CREATE VIEW render.sectors AS
SELECT s.id, render.lent(f.floor_z, s.floor_z) AS floor_z, render.lent(f.ceiling_z, s.ceiling_z) AS ceiling_z,
       render.lent(f.floor_flat, s.floor_flat) AS floor_flat, render.lent(f.ceiling_flat, s.ceiling_flat) AS ceiling_flat,
       render.lent(f.floor_plane, -1) AS floor_plane, render.lent(f.ceiling_plane, -1) AS ceiling_plane,
       render.lent(f.light_level, s.light_level) AS light_level,
       render.lent(f.floor_light, s.light_level) AS floor_light, render.lent(f.ceiling_light, s.light_level) AS ceiling_light
FROM render.true_sectors AS s
LEFT JOIN render.false_sectors AS f ON f.id = s.id;

-- The light on the things in a sector. Since MBF it is half-way between that of the floor and that of the ceiling.
CREATE FUNCTION render.thing_light(sector INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN render.has_transfers() AND (SELECT complevel > 9 FROM ruleset)
                    THEN (floor_light >> 1) + (ceiling_light >> 1) ELSE own.light_level END
        FROM render.sectors AS s
        JOIN sectors AS own USING (id)
        WHERE id = sector);

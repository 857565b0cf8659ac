-- The world at the moment that is drawn, which may lie between two tics.

-- One row, or none if there is no such player. `fixed_shade` is -1 unless a power overrides all light.
-- Doom: R_SetupFrame.
CREATE VIEW render.camera WITH (shared) AS
SELECT p.sector,
       render.tween(p.previous_x, p.x) AS x,
       render.tween(p.previous_y, p.y) AS y,
       render.tween(pl.previous_view_z, pl.view_z) AS z,
       render.tween(pl.previous_angle, p.angle) AS angle,
       clamp(coalesce(h.extra_light, 0), -16, 16) AS extra_light,
       clamp(coalesce(t.fixed_shade, -1), -1, 32) AS fixed_shade,
       coalesce(t.is_shadow, FALSE) AS is_shadow
FROM players AS pl
JOIN position AS p ON p.entity = pl.entity
LEFT JOIN hands AS h ON h.player = pl.player
LEFT JOIN player_tints AS t ON t.player = pl.player
WHERE pl.player = render.viewer()
LIMIT 1;

CREATE FUNCTION render.lit(fixed_shade INTEGER, shade INTEGER) RETURNS INTEGER
RETURN CASE WHEN fixed_shade < 0 THEN shade ELSE greatest(fixed_shade, 0) END;

CREATE FUNCTION render.shown_texture(texture INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT shown FROM texture_frames WHERE id = texture), texture_id('missing'));

CREATE FUNCTION render.shown_flat(flat INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT shown FROM flat_frames WHERE id = flat), flat_id('missing'));

CREATE VIEW render.sky WITH (shared) AS SELECT texture_id(sky_name()) AS texture;

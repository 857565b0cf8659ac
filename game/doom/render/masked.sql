-- Stage 6: what has holes in it, and so is laid over the rest: sprites, see-through walls, the weapon and the
-- overlays.

-- The layers go down from the weapon's. After each sprite there is room for every see-through wall.
CREATE VIEW render.layer_room WITH (shared) AS
SELECT coalesce(max(masked_rank), 0) + 1 AS count FROM render.walls;

CREATE FUNCTION render.layer_behind(sprite INTEGER, wall_rank INTEGER) RETURNS INTEGER
RETURN greatest(render.weapon_layer() - 1 - sprite::BIGINT * (SELECT count FROM render.layer_room) - wall_rank, 1);

-- The posts in one column of a sprite, `steps` columns from its left edge. Doom: R_DrawVisSprite.
CREATE FUNCTION render.sprite_posts(
    first_column INTEGER, width INTEGER, is_mirrored BOOLEAN, steps INTEGER, step INTEGER
) RETURNS TABLE (top INTEGER, length INTEGER, first_texel INTEGER) LANGUAGE sql AS $$
    SELECT post.top, post.length, post.first_texel
    FROM (SELECT least(fixed_mul(steps, step), width - 1) AS u) AS along
    JOIN wad.columns AS c ON c.id = first_column + CASE WHEN is_mirrored THEN width - 1 - u ELSE u END
    CROSS JOIN generate_series(c.first_post, c.last_post) AS posts (post_id)
    JOIN wad.posts AS post ON post.id = post_id
$$;

CREATE VIEW render.thing_posts AS
SELECT s.x, s.clip_top, s.clip_bottom, s.scale, s.v_origin, s.v_step, s.uniform, s.is_shadow, s.blend,
       render.ink(render.layer_behind(s.sprite, 0), s.shade) AS ink, post.*
FROM render.sprite_columns AS s,
     render.sprite_posts(s.first_column, s.width, s.is_mirrored, s.x - s.first_x, s.u_step) AS post
WHERE s.clip_top <= s.clip_bottom;

CREATE VIEW render.weapon_posts AS
SELECT x, 0 AS clip_top, render.last_row() AS clip_bottom, render.zoom() AS scale, s.v_origin,
       render.shrink() AS v_step, 0 AS uniform, s.is_shadow, -1 AS blend,
       render.ink(s.layer, s.shade) AS ink, post.*
FROM render.weapon_sprites AS s,
     generate_series(greatest(s.first_x, 0), least(s.last_x, render.width() - 1)) AS places (x),
     render.sprite_posts(s.first_column, s.width, s.is_mirrored, x - s.first_x, render.x_shrink()) AS post;

CREATE VIEW render.overlay_posts WITH (shared) AS
SELECT places.x, 0 AS clip_top, render.last_row() AS clip_bottom, render.zoom() AS scale,
       fixed_div(fixed(render.middle_row()), render.zoom()) + fixed(p.top_offset - o.y) AS v_origin,
       render.shrink() AS v_step, 0 AS uniform, FALSE AS is_shadow, -1 AS blend,
       render.ink(render.overlay_layer() + o.layer, art.unlit()) AS ink, post.*
FROM render.overlay_pictures AS o
JOIN wad.pictures AS p ON p.id = o.picture,
     LATERAL (SELECT o.left_edge + (o.x - p.left_offset) * render.page_width() / 320 AS first_x,
                     o.left_edge + (o.x - p.left_offset + p.width) * render.page_width() / 320 AS end_x) AS extent,
     generate_series(greatest(first_x, 0), least(end_x, render.width()) - 1) AS places (x),
     render.sprite_posts(p.first_column, p.width, FALSE, places.x - first_x, render.x_shrink()) AS post;

-- A column of a see-through wall lies just behind the farthest sprite that stands in front of it. It hangs from
-- the true heights of its sectors. Doom: R_RenderMaskedSegRange.
CREATE VIEW render.wall_posts AS
SELECT w.x, w.gap_start AS clip_top, w.lower_start - 1 AS clip_bottom, w.scale,
       plus(w.y_offset, CASE WHEN w.is_lower_unpegged THEN plus(sill, fixed(t.height)) ELSE lintel END) AS v_origin,
       render.wall_step(w.scale) AS v_step, 0 AS uniform, FALSE AS is_shadow,
       coalesce((SELECT blend FROM render.panes WHERE side = w.side AND has_scenery()), -1) AS blend,
       render.ink(render.layer_behind(cover.sprite, w.masked_rank), w.shade) AS ink, stroke.top,
       stroke.bottom - stroke.top AS length, stroke.origin + stroke.top AS first_texel
FROM render.wall_columns AS w
JOIN art.textures AS t ON t.id = w.masked_texture
LEFT JOIN render.true_sectors AS f ON f.id = w.front_sector
LEFT JOIN render.true_sectors AS b ON b.id = w.back_sector
CROSS JOIN render.camera AS c
CROSS JOIN LATERAL (SELECT render.lent(minus(greatest(f.floor_z, b.floor_z), c.z), greatest(w.front_floor, w.back_floor))
                               AS sill,
                           render.lent(minus(least(f.ceiling_z, b.ceiling_z), c.z), least(w.front_ceiling, w.back_ceiling))
                               AS lintel) AS gap
CROSS JOIN LATERAL (SELECT coalesce(max(s.sprite), 0) AS sprite
                    FROM render.sprite_columns AS s
                    WHERE s.x = w.x
                      AND NOT render.is_behind(s.scale, w.near_scale, w.far_scale, minus(s.map_x, w.line_x),
                                               minus(s.map_y, w.line_y), w.line_dx, w.line_dy)) AS cover
CROSS JOIN art.strokes(t.id, art.wrapped(w.u, t.width), t.stride) AS stroke
WHERE w.masked_texture <> 0 AND w.gap_start < w.lower_start AND stroke.top < stroke.bottom;

CREATE FUNCTION render.is_opaque(is_shadow BOOLEAN, blend INTEGER) RETURNS BOOLEAN RETURN NOT is_shadow AND blend < 0;

-- The rows that each post covers. Rounding may reach a texel past either end, as it does in Doom, but a larger frame
-- would show that texel as a line. Doom: R_DrawMaskedColumn.
CREATE VIEW render.masked_strips WITH (shared) AS
SELECT row_number() OVER ()::INTEGER AS strip, x, y1, y2, ink, uniform, is_shadow, blend, first_texel, v_step,
       minus(v_origin, fixed(top)) AS v_origin, length - (render.width() > 320)::INTEGER AS last_v
FROM (SELECT * FROM render.thing_posts
      UNION ALL SELECT * FROM render.wall_posts
      UNION ALL SELECT * FROM render.weapon_posts
      UNION ALL SELECT * FROM render.overlay_posts) AS posts,
     LATERAL (SELECT scale::BIGINT * top - ((v_origin::BIGINT * scale) >> 16) AS top_edge) AS edges,
     LATERAL (SELECT greatest(render.middle_row() + wrap_signed((top_edge + 65535) >> 16), clip_top, 0) AS y1,
                     least(render.middle_row() + wrap_signed((top_edge + scale::BIGINT * length - 1) >> 16), clip_bottom,
                           render.last_row()) AS y2) AS extent
WHERE y1 <= y2;

-- Stage 5: things and the weapon, and the rows of each of their columns that walls leave open.

-- The things in front of the camera, with their places along and across its axis. `direction` is the eighth of a turn
-- from which the thing is seen: half of 405 degrees turns it round, and rounds to the nearest. Doom: R_ProjectSprite.
CREATE VIEW render.things_ahead AS
SELECT p.entity, p.sector, map_x, map_y, ahead, aside, c.fixed_shade, c.extra_light, c.z AS eye_z,
       minus(render.tween(p.previous_z, p.z), c.z) AS foot,
       (wrap(bearing(dx, dy) - p.angle + deg(405) / 2) >> 29)::INTEGER AS direction,
       (fixed(render.y_focus())::BIGINT * 65536 / ahead)::INTEGER AS scale,
       (fixed(render.x_focus())::BIGINT * 65536 / ahead)::INTEGER AS x_scale
FROM render.camera AS c,
     position AS p,
     LATERAL (SELECT render.tween(p.previous_x, p.x) AS map_x, render.tween(p.previous_y, p.y) AS map_y) AS places,
     LATERAL (SELECT minus(map_x, c.x) AS dx, minus(map_y, c.y) AS dy) AS offsets,
     LATERAL (SELECT plus(along_x(dx, c.angle), along_y(dy, c.angle)) AS ahead,
                     minus(along_y(dx, c.angle), along_x(dy, c.angle)) AS aside) AS seen
WHERE ahead >= fixed(4) AND abs(aside >> 2) <= ahead AND render.narrowed(abs(aside >> 16)) <= (ahead >> 16) + 512;

CREATE FUNCTION render.column_aside(aside BIGINT, scale INTEGER) RETURNS INTEGER
RETURN render.half_width() + ((wrap_signed(aside)::BIGINT * scale) >> 32)::INTEGER;

-- The first player wears green. The others' uniforms lie this much lower in the palette: grey, brown and red.
CREATE FUNCTION render.uniform(player INTEGER) RETURNS INTEGER
RETURN CASE player & 3 WHEN 1 THEN 0x10 WHEN 2 THEN 0x30 WHEN 3 THEN 0x50 ELSE 0 END;

CREATE FUNCTION render.row_at(z INTEGER, scale INTEGER) RETURNS INTEGER
RETURN render.middle_row() + wrap_signed((-z::BIGINT * scale) >> 32);

-- A thing shows only on the eye's side of its sector's false floor (`water`) and ceiling (`roof`), which are NULL if it
-- has none. All heights are measured from the eye. Boom: R_ProjectSprite and R_DrawSprite.
CREATE FUNCTION render.first_clear_row(water INTEGER, roof INTEGER, head INTEGER, scale INTEGER) RETURNS INTEGER
RETURN CASE WHEN render.is_under_water() AND water > 0 THEN render.row_at(water, scale) + 1
            WHEN NOT render.is_over_roof() AND roof < head THEN render.row_at(roof, scale) + 1 END;

CREATE FUNCTION render.last_clear_row(water INTEGER, roof INTEGER, foot INTEGER, scale INTEGER) RETURNS INTEGER
RETURN CASE WHEN render.is_over_roof() AND roof > foot THEN render.row_at(roof, scale) - 1
            WHEN water > foot AND (water <= 0 OR NOT render.is_under_water()) THEN render.row_at(water, scale) - 1 END;

-- The things that reach the screen, numbered from the front, from 1. Doom: R_SortVisSprites.
CREATE VIEW render.sprites WITH (shared) AS
SELECT row_number() OVER (ORDER BY t.scale DESC, t.entity)::INTEGER AS sprite,
       t.scale, t.map_x, t.map_y, t.foot, first_x, last_x, v.first_column, v.width, v.is_mirrored, b.is_shadow,
       plus(t.foot, fixed(v.top_offset)) AS v_origin,
       fixed_div(fixed(1), t.x_scale) AS u_step, fixed_div(fixed(1), t.scale) AS v_step,
       render.lent(render.first_clear_row(water, roof, v_origin, t.scale), 0) AS first_row,
       render.lent(render.last_clear_row(water, roof, t.foot, t.scale), render.last_row()) AS last_row,
       render.uniform(coalesce((SELECT player FROM avatar WHERE entity = t.entity), def.uniform)) AS uniform,
       CASE WHEN def.is_translucent AND NOT b.is_shadow THEN 0 ELSE -1 END AS blend,
       render.lit(t.fixed_shade,
                  CASE WHEN f.is_bright THEN 0
                       ELSE render.shade_at_scale((render.thing_light(t.sector) >> 4) + t.extra_light, t.scale) END) AS shade
FROM render.things_ahead AS t
JOIN animation AS a ON a.entity = t.entity
JOIN body AS b ON b.entity = t.entity
JOIN thing_defs AS def ON def.id = b.type
JOIN art.state_frames AS f ON f.state = a.state
JOIN art.sprite_views AS v ON v.id = f.sprite_frame * 8 + t.direction
LEFT JOIN render.transfers AS lent ON lent.sector = t.sector
LEFT JOIN render.true_sectors AS h ON h.id = lent.heights,
     LATERAL (SELECT render.column_aside(t.aside::BIGINT - fixed(v.left_offset), t.x_scale) AS first_x,
                     render.column_aside(t.aside::BIGINT - fixed(v.left_offset) + fixed(v.width), t.x_scale) - 1
                         AS last_x) AS extent,
     LATERAL (SELECT minus(h.floor_z, t.eye_z) AS water, minus(h.ceiling_z, t.eye_z) AS roof) AS false_planes
WHERE NOT def.is_invisible AND greatest(first_x, 0) <= least(last_x, render.width() - 1);

-- The wall columns that can cut a sprite behind them. A ledge that drops away from the camera cuts only a sprite
-- whose head is above `head_room`, or whose foot is below `foot_room`.
CREATE VIEW render.silhouettes WITH (shared) AS
SELECT x, near_scale, far_scale, line_x, line_y, line_dx, line_dy, is_solid,
       CASE WHEN is_solid THEN render.view_height() ELSE gap_start END AS clip_top,
       lower_start - 1 AS clip_bottom,
       CASE WHEN is_solid THEN lowest_fixed()
            WHEN front_ceiling < back_ceiling THEN front_ceiling
            WHEN back_ceiling < 0 OR masked_texture <> 0 THEN lowest_fixed()
            ELSE highest_fixed() END AS head_room,
       CASE WHEN front_floor > back_floor THEN front_floor
            WHEN back_floor > 0 OR masked_texture <> 0 THEN highest_fixed()
            ELSE lowest_fixed() END AS foot_room
FROM render.wall_columns
WHERE is_solid OR masked_texture <> 0
   OR front_ceiling < back_ceiling OR back_ceiling < 0 OR front_floor > back_floor OR back_floor > 0;

-- Whether a wall stands in front of a thing. If their depths overlap, the side of the wall's line decides.
CREATE FUNCTION render.is_behind(
    scale INTEGER, near_scale INTEGER, far_scale INTEGER, dx INTEGER, dy INTEGER, line_dx INTEGER, line_dy INTEGER
) RETURNS BOOLEAN
RETURN scale <= far_scale OR (scale <= near_scale AND is_left(dx, dy, line_dx, line_dy));

-- Doom: R_DrawSprite.
CREATE VIEW render.sprite_columns WITH (shared) AS
SELECT s.*, places.x, greatest(clip.top, s.first_row) AS clip_top, least(clip.bottom, s.last_row) AS clip_bottom
FROM render.sprites AS s,
     generate_series(greatest(s.first_x, 0), least(s.last_x, render.width() - 1)) AS places (x),
     LATERAL (SELECT max(CASE WHEN s.v_origin > w.head_room THEN w.clip_top ELSE 0 END) AS top,
                     min(CASE WHEN s.foot < w.foot_room THEN w.clip_bottom ELSE render.last_row() END) AS bottom
              FROM render.silhouettes AS w
              WHERE w.x = places.x
                AND render.is_behind(s.scale, w.near_scale, w.far_scale, minus(s.map_x, w.line_x),
                                     minus(s.map_y, w.line_y), w.line_dx, w.line_dy)) AS clip
WHERE s.scale > coalesce((SELECT scale FROM render.far_ends AS e WHERE e.x = places.x), 0);

-- The weapon and its flash, which are placed on Doom's page and keep to the bottom of the view. Doom: R_DrawPSprite.
CREATE VIEW render.weapon_sprites WITH (shared) AS
SELECT render.weapon_layer() + h.layer AS layer, v.first_column, v.width, v.is_mirrored, c.is_shadow,
       render.column_aside(left_edge, render.x_zoom()) AS first_x,
       render.column_aside(left_edge + fixed(v.width), render.x_zoom()) - 1 AS last_x,
       fixed(201) / 2 - render.tween(h.previous_y, h.y) + fixed(v.top_offset)
           + fixed(CASE WHEN (SELECT has_bar FROM render.screen) THEN 84 ELSE 100 END)
           - fixed_div(fixed(render.view_height() - render.middle_row()), render.zoom()) AS v_origin,
       render.lit(c.fixed_shade,
                  CASE WHEN f.is_bright THEN 0 ELSE render.shade(((s.floor_light + s.ceiling_light) >> 5) + c.extra_light, 23) END) AS shade
FROM render.camera AS c
JOIN held_sprites AS h ON h.player = render.viewer()
JOIN art.state_frames AS f ON f.state = h.state
JOIN art.sprite_views AS v ON v.id = f.sprite_frame * 8
JOIN render.sectors AS s ON s.id = c.sector,
     LATERAL (SELECT render.tween(h.previous_x, h.x) - fixed(160 + v.left_offset) AS left_edge) AS place
WHERE h.state <> 0;

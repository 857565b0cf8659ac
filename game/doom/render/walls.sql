-- Stage 2: how far away each wall is, and what it shows.

-- The length of a vector, from its longer leg and its angle. Doom: R_PointToDist.
CREATE FUNCTION render.hypotenuse(longer BIGINT, shorter BIGINT) RETURNS INTEGER
RETURN fixed_div(longer, cosine(octant_angle(0, least(shorter * 2048 / greatest(longer, 1), 2048))));

-- The scale where a ray meets a wall. These are sines of shifted angles, since cosine() rounds a few differently.
-- The limit grows with the frame, so that it is not reached from where a player can stand.
-- Doom: R_ScaleFromGlobalAngle.
CREATE FUNCTION render.wall_scale(ray INTEGER, distance INTEGER, twist INTEGER) RETURNS INTEGER
RETURN clamp(fixed_div(render.y_focus() * sine(deg(90) + ray + twist),
                       greatest(fixed_mul(distance, sine(deg(90) + ray)), 1)),
             256, fixed(greatest(render.y_focus() / 8, 64)));

-- The perpendicular from the camera to each wall's line: its length, how far along the seg it lands, and the angle from
-- it to the view's axis (twist). The scale is exact at a wall's two ends, and linear between them. Doom: the first half
-- of R_StoreWallRange.
CREATE VIEW render.wall_geometry AS
SELECT w.wall, w.first_x, w.last_x, w.is_solid, s.* EXCLUDE (id), c.z AS eye_z, c.extra_light, c.fixed_shade,
       twist, distance,
       fixed_mul(reach, sine(abs(skew))) * CASE WHEN skew < 0 THEN 1 ELSE -1 END AS along,
       render.wall_scale(render.ray(w.first_x), distance, twist) AS first_scale,
       render.wall_scale(render.ray(w.last_x), distance, twist) AS last_scale
FROM render.camera AS c
CROSS JOIN render.wall_runs AS w
JOIN render.segs AS s ON s.id = w.seg,
     LATERAL (SELECT abs(minus(s.x1, c.x)::BIGINT) AS dx, abs(minus(s.y1, c.y)::BIGINT) AS dy) AS offsets,
     LATERAL (SELECT render.hypotenuse(greatest(dx, dy), least(dx, dy)) AS reach,
                     minus(c.angle, s.angle + deg(90)) AS twist,
                     clamp(minus(s.angle + deg(90), w.start_bearing)::BIGINT, -deg(90), deg(90)) AS skew) AS sighting,
     LATERAL (SELECT fixed_mul(reach, sine(deg(90) - abs(skew))) AS distance) AS perpendicular;

-- Heights are measured from the eye. A one-sided wall is an upper texture that comes down to the floor. Between two
-- skies, the top of a wall is the ceiling behind it. Walls that run north are lighter than those that run east.
-- Doom: the second half of R_StoreWallRange.
CREATE VIEW render.wall_faces AS
SELECT w.wall, w.leaf, w.first_x, w.last_x, w.is_solid, w.twist, w.distance, w.first_scale,
       (w.last_scale - w.first_scale) / greatest(w.last_x - w.first_x, 1) AS scale_step,
       least(w.first_scale, w.last_scale) AS far_scale,
       greatest(w.first_scale, w.last_scale) AS near_scale,
       w.x1 AS line_x, w.y1 AS line_y, minus(w.x2, w.x1) >> 16 AS line_dx, minus(w.y2, w.y1) >> 16 AS line_dy,
       f.floor_flat, f.ceiling_flat, f.floor_light, f.ceiling_light, f.floor_plane, f.ceiling_plane, w.side,
       w.front_sector, w.back_sector,
       (f.light_level >> 4) + w.extra_light + CASE WHEN w.y1 = w.y2 THEN -1 WHEN w.x1 = w.x2 THEN 1 ELSE 0 END
           AS brightness,
       w.fixed_shade,
       front_floor, front_ceiling, back_floor, back_ceiling, top,
       front_floor < 0
           AND (w.is_solid OR back_floor <> front_floor OR b.floor_flat <> f.floor_flat
                OR b.light_level <> f.light_level OR b.floor_plane <> f.floor_plane) AS shows_floor,
       (front_ceiling > 0 OR has_sky)
           AND (w.is_solid OR back_ceiling <> top OR b.ceiling_flat <> f.ceiling_flat
                OR b.light_level <> f.light_level OR b.ceiling_plane <> f.ceiling_plane) AS shows_ceiling,
       render.shown_texture(CASE WHEN NOT w.has_back THEN d.middle_texture
                                 WHEN back_ceiling < top THEN d.upper_texture
                                 ELSE 0 END) AS upper_texture,
       render.shown_texture(CASE WHEN back_floor > front_floor THEN d.lower_texture ELSE 0 END) AS lower_texture,
       render.shown_texture(CASE WHEN w.is_solid THEN 0 ELSE d.middle_texture END) AS masked_texture,
       CASE WHEN w.has_back THEN w.is_upper_unpegged ELSE NOT w.is_lower_unpegged END AS is_upper_unpegged,
       w.is_lower_unpegged,
       plus(w.along, plus(w.x_offset, d.x_offset)) AS x_offset, d.y_offset
FROM render.wall_geometry AS w
JOIN render.sectors AS f ON f.id = w.front_sector
JOIN render.sectors AS b ON b.id = w.back_sector
JOIN sides AS d ON d.id = w.side,
     LATERAL (SELECT minus(f.floor_z, w.eye_z) AS front_floor,
                     minus(f.ceiling_z, w.eye_z) AS front_ceiling,
                     minus(b.floor_z, w.eye_z) AS back_floor,
                     minus(CASE WHEN w.has_back THEN b.ceiling_z ELSE f.floor_z END, w.eye_z) AS back_ceiling,
                     f.ceiling_flat = sky_flat() AS has_sky) AS heights,
     LATERAL (SELECT CASE WHEN w.has_back AND has_sky AND b.ceiling_flat = sky_flat() THEN back_ceiling
                          ELSE front_ceiling END AS top) AS tops;

-- Floors that look the same get the same number, and so do ceilings. See-through walls are counted from 1.
-- Later stages have a row for each column or span, and fetch the rest from here by `wall`.
CREATE VIEW render.walls WITH (shared) AS
SELECT (row_number() OVER (ORDER BY f.wall) - 1)::INTEGER AS wall, f.* EXCLUDE (wall),
       2 * min(f.wall) OVER (PARTITION BY front_floor, floor_flat, floor_light, floor_plane) AS floor_surface,
       2 * min(f.wall) OVER (PARTITION BY front_ceiling, ceiling_flat, ceiling_light, ceiling_plane) + 1 AS ceiling_surface,
       sum((masked_texture <> 0)::INTEGER) OVER (ORDER BY f.wall)::INTEGER AS masked_rank
FROM render.wall_faces AS f;

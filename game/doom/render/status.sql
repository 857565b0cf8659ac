-- The status bar. It is laid out on Doom's page, and kept until what it shows changes.

CREATE VIEW render.status WITH (shared) AS
SELECT pl.player, h.health, pl.armor, pl.frags, g.is_multiplayer, g.deathmatch > 0 AS shows_frags,
       (SELECT amount FROM ammunition AS a WHERE a.player = pl.player AND a.kind = w.ammo) AS ammo
FROM players AS pl
JOIN player_health AS h ON h.player = pl.player
JOIN weapon_defs AS w ON w.id = pl.weapon
CROSS JOIN game AS g
WHERE pl.player = render.viewer();

CREATE VIEW render.ammunition WITH (shared) AS
SELECT a.amount, a.capacity, 173 + 6 * line AS y
FROM (VALUES ('bullets'::ammo, 0), ('shells'::ammo, 1), ('rockets'::ammo, 2), ('cells'::ammo, 3)) AS lines (kind, line)
JOIN ammunition AS a ON a.player = render.viewer() AND a.kind = lines.kind;

-- Each number, with the place at which it ends.
CREATE VIEW render.status_numbers AS
SELECT ammo AS amount, 'STTNUM' AS font, 3 AS most_digits, 44 AS x, 171 AS y FROM render.status
UNION ALL SELECT health, 'STTNUM', 3, 90, 171 FROM render.status
UNION ALL SELECT greatest(frags, -9), 'STTNUM', 2, 138, 171 FROM render.status WHERE shows_frags
UNION ALL SELECT armor, 'STTNUM', 3, 221, 171 FROM render.status
UNION ALL SELECT amount, 'STYSNUM', 3, 288, y FROM render.ammunition
UNION ALL SELECT capacity, 'STYSNUM', 3, 314, y FROM render.ammunition;

CREATE VIEW render.key_pictures AS
SELECT 'STKEYS' || (colour::INTEGER + 3 * max(is_skull::INTEGER))::TEXT AS picture, colour::INTEGER AS place
FROM keys
WHERE player = render.viewer()
GROUP BY colour;

-- Doom: ST_drawWidgets.
CREATE VIEW render.status_pictures AS
SELECT 0 AS layer, 'STBAR' AS picture, (320 - art.picture_width('STBAR')) / 2 AS x, 168 AS y
UNION ALL SELECT 1, 'STARMS', 104, 168 FROM render.status WHERE NOT shows_frags
UNION ALL SELECT 1, 'STFB' || (player & 3)::TEXT, 143, 168 FROM render.status WHERE is_multiplayer
UNION ALL SELECT 2, 'STTPRCNT', 90, 171 FROM render.status
UNION ALL SELECT 2, 'STTPRCNT', 221, 171 FROM render.status
UNION ALL
SELECT 3, digit.picture, n.x + digit.x, n.y
FROM render.status_numbers AS n, art.digits(n.amount, n.font, n.most_digits) AS digit
WHERE n.amount IS NOT NULL
UNION ALL
SELECT 2,
       CASE WHEN EXISTS (SELECT FROM arsenals AS a WHERE a.player = s.player AND a.weapon = box + 1) THEN 'STYSNUM'
            ELSE 'STGNUM' END || (box + 2)::TEXT,
       111 + box % 3 * 12, 172 + box / 3 * 10
FROM render.status AS s, generate_series(0, 5) AS boxes (box)
WHERE NOT s.shows_frags
UNION ALL
SELECT 2, picture, 239, 171 + 10 * place FROM render.key_pictures;

-- The page's columns that a wide frame has room for on either side.
CREATE FUNCTION render.margin() RETURNS INTEGER
RETURN ((render.width() - render.page_width()) * 160 + 2 * render.page_width() - 1) / render.page_width();

CREATE FUNCTION render.page_place(x INTEGER, y INTEGER) RETURNS INTEGER
RETURN plus((y::BIGINT - 168) * (320 + 2 * render.margin()), x::BIGINT + render.margin());

-- Beside the bar lies the flat with which Doom surrounds a small view.
CREATE VIEW render.bar_ground WITH (shared) AS
SELECT render.page_place(x, y) AS place,
       CASE WHEN x BETWEEN 0 AND 319 THEN 0
            ELSE art.shaded(8, get_byte(t.bytes, coalesce(f.first_texel + (y & 63) * 64 + (x & 63), 0))) END
           + art.tone(art.unlit(), 0) AS ink
FROM wad.texels AS t
LEFT JOIN wad.flats AS f ON f.name = CASE WHEN is_commercial() THEN 'GRNROCK' ELSE 'FLOOR7_2' END,
     generate_series(168, 199) AS lines (y),
     generate_series(-render.margin(), 319 + render.margin()) AS places (x);

CREATE VIEW render.status_page WITH (shared) AS
SELECT place, max(ink) AS ink
FROM (SELECT render.page_place(dot.x, dot.y) AS place, render.ink(p.layer, art.unlit()) + dot.colour AS ink
      FROM render.status_pictures AS p, art.picture_pixels(p.picture, p.x, p.y) AS dot
      WHERE dot.x BETWEEN -render.margin() AND 319 + render.margin() AND dot.y BETWEEN 168 AND 199
      UNION ALL
      SELECT place, ink FROM render.bar_ground) AS dots
GROUP BY place;

CREATE VIEW render.tint WITH (shared) AS
SELECT coalesce((SELECT palette FROM player_tints WHERE player = render.viewer()), 0) AS palette,
       render.colormap() AS colormap;

CREATE FUNCTION render.palette() RETURNS INTEGER
RETURN clamp(coalesce((SELECT palette FROM render.tint), 0), 0, 13)
       + 14 * clamp(coalesce((SELECT colormap FROM render.tint), 0), 0, coalesce((SELECT max(id) + 1 FROM wad.colormaps), 0));

-- The first row of the frame that shows a line of the bar, of which there are 32.
CREATE FUNCTION render.bar_row(line INTEGER) RETURNS INTEGER
RETURN render.view_height() + (line * ((SELECT height FROM render.screen) - render.view_height()) + 31) / 32;

-- The page's column that each of the frame's shows.
CREATE VIEW render.bar_columns WITH (shared) AS
SELECT x, ((x - render.page_left()) * 320 + render.margin() * render.page_width()) / render.page_width() - render.margin()
              AS page_x
FROM generate_series(0, render.width() - 1) AS places (x);

-- Each line of the bar at the frame's width. It is repeated in the rows from `y` to just before `end_y`.
CREATE VIEW render.bar_lines AS
SELECT c.x, c.page_x, render.bar_row(line) AS y, render.bar_row(line + 1) AS end_y, dot.place,
       render.tone_of(dot.ink) AS tone
FROM generate_series(0, 31) AS lines (line)
CROSS JOIN render.bar_columns AS c
JOIN render.status_page AS dot ON dot.place = render.page_place(c.page_x, 168 + line);

-- The face changes far more often than the rest, so the columns around it are kept apart.
CREATE VIEW render.bar_sides WITH (shared) AS
SELECT x, y, end_y, art.rgb(render.palette(), tone) AS rgb FROM render.bar_lines WHERE page_x NOT BETWEEN 140 AND 181;

CREATE VIEW render.face WITH (shared) AS SELECT picture FROM faces WHERE player = render.viewer();

CREATE VIEW render.bar_middle WITH (shared) AS
SELECT b.x, b.y, b.end_y, art.rgb(render.palette(), coalesce(art.tone(art.unlit(), face.colour), b.tone)) AS rgb
FROM render.bar_lines AS b
LEFT JOIN (SELECT render.page_place(dot.x, dot.y) AS place, max(dot.colour) AS colour
           FROM render.face AS f, art.picture_pixels(f.picture, 143, 168) AS dot
           GROUP BY place) AS face ON face.place = b.place
WHERE b.page_x BETWEEN 140 AND 181;

-- All lines have this many rows, and some have one more.
CREATE FUNCTION render.bar_repeats() RETURNS INTEGER RETURN (render.bar_row(32) - render.view_height()) / 32;

CREATE VIEW render.bar_remainder WITH (shared) AS
SELECT x, end_y - 1 AS y, rgb FROM render.bar_sides WHERE end_y - y > render.bar_repeats();

CREATE VIEW render.status_bar AS
SELECT x, y + down AS y, rgb FROM generate_series(0, render.bar_repeats() - 1) AS repeats (down), render.bar_sides
UNION ALL
SELECT x, y, rgb FROM render.bar_remainder WHERE render.bar_row(32) > render.view_height()
UNION ALL
SELECT x, y + down, rgb
FROM generate_series(0, render.bar_row(1) - render.bar_row(0) - 1) AS repeats (down), render.bar_middle
WHERE y + down < end_y;

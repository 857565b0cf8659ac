-- The status bar and the message. Both are laid out on Doom's page, and are kept until what they show changes.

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
SELECT 2, 'STKEYS' || (colour::INTEGER + 3 * max(is_skull::INTEGER))::TEXT, 239, 171 + 10 * colour::INTEGER
FROM keys
WHERE player = render.viewer()
GROUP BY colour;

CREATE FUNCTION render.page_place(x INTEGER, y INTEGER) RETURNS INTEGER RETURN y * 320 + x;

CREATE VIEW render.status_page WITH (shared) AS
SELECT place, max(ink) AS ink
FROM (SELECT render.page_place(dot.x, dot.y) AS place, render.ink(p.layer, art.unlit()) + dot.colour AS ink
      FROM render.status_pictures AS p, art.picture_pixels(p.picture, p.x, p.y) AS dot
      WHERE dot.x BETWEEN 0 AND 319 AND dot.y BETWEEN 168 AND 199
      UNION ALL
      SELECT place, 0
      FROM generate_series(render.page_place(0, 168), render.page_place(319, 199)) AS places (place)) AS dots
GROUP BY place;

CREATE VIEW render.tint WITH (shared) AS SELECT palette FROM player_tints WHERE player = render.viewer();

CREATE FUNCTION render.palette() RETURNS INTEGER RETURN clamp(coalesce((SELECT palette FROM render.tint), 0), 0, 13);

-- The bar's pixels that show the page's columns from `first_x` to just before `end_x`.
CREATE FUNCTION render.bar_pixels(first_x INTEGER, end_x INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, place INTEGER, tone INTEGER) LANGUAGE sql AS $$
    SELECT across, render.view_height() + down, dot.place, render.tone_of(dot.ink)
    FROM generate_series(0, render.magnified(32) - 1) AS lines (down)
    CROSS JOIN generate_series(render.magnified(first_x), render.magnified(end_x) - 1) AS places (across)
    JOIN render.status_page AS dot
      ON dot.place = render.page_place(across * 320 / render.width(), 168 + down * 320 / render.width())
$$;

-- The face changes far more often than the rest, so the columns around it are kept apart.
CREATE VIEW render.bar_sides WITH (shared) AS
SELECT x, y, art.rgb(render.palette(), tone) AS rgb FROM render.bar_pixels(0, 140)
UNION ALL
SELECT x, y, art.rgb(render.palette(), tone) FROM render.bar_pixels(182, 320);

CREATE VIEW render.face WITH (shared) AS SELECT picture FROM faces WHERE player = render.viewer();

CREATE VIEW render.bar_middle WITH (shared) AS
SELECT b.x, b.y, art.rgb(render.palette(), coalesce(art.tone(art.unlit(), face.colour), b.tone)) AS rgb
FROM render.bar_pixels(140, 182) AS b
LEFT JOIN (SELECT render.page_place(dot.x, dot.y) AS place, max(dot.colour) AS colour
           FROM render.face AS f, art.picture_pixels(f.picture, 143, 168) AS dot
           GROUP BY place) AS face ON face.place = b.place;

CREATE VIEW render.status_bar AS SELECT * FROM render.bar_sides UNION ALL SELECT * FROM render.bar_middle;

CREATE VIEW render.message WITH (shared) AS SELECT text FROM messages WHERE player = render.viewer();

CREATE VIEW render.message_fragments WITH (shared) AS
SELECT places.x, y, render.ink(render.message_layer(), art.unlit()) + dot.colour AS ink
FROM render.message AS m,
     art.letters(m.text) AS letter,
     art.picture_pixels(letter.picture, letter.x, 0) AS dot (page_x, page_y, colour),
     generate_series(render.magnified(page_y), render.magnified(page_y + 1) - 1) AS lines (y),
     generate_series(render.magnified(page_x), render.magnified(page_x + 1) - 1) AS places (x)
WHERE letter.x + letter.width <= 320 AND page_x BETWEEN 0 AND 319 AND y BETWEEN 0 AND render.last_row();

CREATE VIEW render.message_extents WITH (shared) AS
SELECT x, min(y) AS y1, max(y) AS y2 FROM render.message_fragments GROUP BY x;

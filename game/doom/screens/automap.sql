-- The automap: the lines that the players have seen, from above. Its places are in whole map units.

SET origin = 'state';

-- A row for each player who has opened it.
CREATE TABLE screen.automap (
    player INTEGER NOT NULL DEFAULT 0,
    is_shown BOOLEAN NOT NULL DEFAULT FALSE,
    follows BOOLEAN NOT NULL DEFAULT TRUE,
    has_grid BOOLEAN NOT NULL DEFAULT FALSE,
    shows_whole BOOLEAN NOT NULL DEFAULT FALSE,
    revealed INTEGER NOT NULL DEFAULT 0,         -- by a cheat: 1 for all lines, and 2 for things too
    x DOUBLE PRECISION NOT NULL DEFAULT 0,       -- its middle, unless it follows
    y DOUBLE PRECISION NOT NULL DEFAULT 0,
    zoom DOUBLE PRECISION NOT NULL DEFAULT 1.43, -- 1 fits the whole level
    shows_company BOOLEAN NOT NULL DEFAULT TRUE
);
INSERT INTO screen.automap DEFAULT VALUES;

CREATE TABLE screen.seen_lines (line INTEGER PRIMARY KEY);
CREATE TABLE screen.marks (number INTEGER PRIMARY KEY, x DOUBLE PRECISION NOT NULL, y DOUBLE PRECISION NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM forget_map IN level_reset AS TRUNCATE screen.seen_lines, screen.marks;
CREATE SYSTEM put_map_away IN level_reset AS UPDATE screen.automap SET is_shown = FALSE, zoom = DEFAULT;

-- Looking around costs a part of a frame, so it is done every fourth tic.
CREATE SYSTEM discover_lines IN view_tic WHEN (screen.is_in_level() AND (SELECT clock & 3 = 0 FROM screen.state)) AS
INSERT INTO screen.seen_lines
SELECT DISTINCT raw.linedef
FROM render.wall_runs AS w
JOIN render.segs AS s ON s.id = w.seg
JOIN wad.subsectors AS leaf ON leaf.id = s.leaf
JOIN wad.segs AS raw ON raw.id = leaf.first_seg + s.place
ON CONFLICT DO NOTHING;

CREATE FUNCTION screen.shows_automap() RETURNS BOOLEAN
RETURN screen.is_in_level() AND EXISTS (SELECT FROM screen.automap WHERE is_shown AND player = render.viewer());

CREATE FUNCTION screen.shows_any_automap() RETURNS BOOLEAN
RETURN screen.is_in_level() AND EXISTS (SELECT FROM screen.automap WHERE is_shown);

CREATE FUNCTION screen.units(length BIGINT) RETURNS DOUBLE PRECISION RETURN length::DOUBLE PRECISION / 65536;

CREATE VIEW screen.level_box WITH (shared) AS
SELECT screen.units(min(x)) AS west, screen.units(max(x)) AS east,
       screen.units(min(y)) AS south, screen.units(max(y)) AS north,
       least(320 / (east - west + 1), 168 / (north - south + 1)) AS scale
FROM wad.vertexes;

-- Each map that is shown: the place in its middle, and the pixels of Doom's page for each unit.
CREATE VIEW screen.map_views AS
SELECT m.player,
       CASE WHEN m.shows_whole THEN (b.west + b.east) / 2
            WHEN m.follows THEN screen.units(render.tween(p.previous_x, p.x))
            ELSE m.x END AS x,
       CASE WHEN m.shows_whole THEN (b.south + b.north) / 2
            WHEN m.follows THEN screen.units(render.tween(p.previous_y, p.y))
            ELSE m.y END AS y,
       b.scale * CASE WHEN m.shows_whole THEN 1 ELSE m.zoom END AS scale, m.has_grid, m.revealed,
       m.shows_company
FROM screen.level_box AS b, screen.automap AS m
JOIN players AS pl ON pl.player = m.player
JOIN position AS p ON p.entity = pl.entity
WHERE m.is_shown;

-- The viewer's, with the frame's pixels for each unit, and the units from its middle to its edges.
CREATE VIEW screen.map_view WITH (shared) AS
SELECT *, scale * render.page_width() / 320 AS pixels, render.half_width() / pixels AS x_reach,
       render.middle_row() / pixels AS y_reach
FROM screen.map_views
WHERE player = render.viewer()
LIMIT 1;

-- Walls are red, steps brown and changes of ceiling yellow. What only the computer map knows is grey.
CREATE VIEW screen.wall_strokes AS
SELECT screen.units(l.x) AS x1, screen.units(l.y) AS y1, x1 + screen.units(l.dx) AS x2, y1 + screen.units(l.dy) AS y2,
       CASE WHEN v.revealed = 0 AND raw.flags & 128 <> 0 THEN NULL
            WHEN v.revealed = 0 AND raw.flags & 256 = 0 AND NOT EXISTS (SELECT FROM screen.seen_lines WHERE line = l.id)
                THEN CASE WHEN has_power(v.player, 'map') THEN 99 END
            WHEN NOT l.has_back THEN 176
            WHEN raw.special = 39 THEN 184
            WHEN l.is_secret THEN 176
            WHEN l.has_step THEN 64
            WHEN l.has_overhang THEN 231
            WHEN v.revealed > 0 THEN 96 END AS colour
FROM screen.map_view AS v, openings AS l
JOIN wad.linedefs AS raw ON raw.id = l.id;

-- The blockmap's cells.
CREATE VIEW screen.grid_strokes AS
SELECT g.x + 128::DOUBLE PRECISION * n AS x1, v.y - v.y_reach AS y1, x1 AS x2, v.y + v.y_reach AS y2
FROM screen.map_view AS v, grid AS g,
     generate_series(((v.x - v.x_reach - g.x) / 128)::INTEGER,
                     ((v.x + v.x_reach - g.x) / 128)::INTEGER) AS cells (n)
WHERE v.has_grid
UNION ALL
SELECT v.x - v.x_reach, g.y + 128::DOUBLE PRECISION * n, v.x + v.x_reach, g.y + 128::DOUBLE PRECISION * n
FROM screen.map_view AS v, grid AS g,
     generate_series(((v.y - v.y_reach - g.y) / 128)::INTEGER,
                     ((v.y + v.y_reach - g.y) / 128)::INTEGER) AS cells (n)
WHERE v.has_grid;

-- Shapes that face east.
CREATE TABLE screen.symbols (
    name TEXT NOT NULL,
    x1 INTEGER NOT NULL,
    y1 INTEGER NOT NULL,
    x2 INTEGER NOT NULL,
    y2 INTEGER NOT NULL
);
INSERT INTO screen.symbols VALUES
    ('arrow', -16, 0, 18, 0), ('arrow', 18, 0, 9, 5), ('arrow', 18, 0, 9, -5), ('arrow', -16, 0, -21, 5),
    ('arrow', -16, 0, -21, -5), ('arrow', -11, 0, -16, 5), ('arrow', -11, 0, -16, -5),
    ('wedge', -8, -11, 16, 0), ('wedge', 16, 0, -8, 11), ('wedge', -8, 11, -8, -11);

-- In company, players show in the colours of their uniforms, though not to their enemies.
CREATE VIEW screen.map_figures AS
SELECT 'arrow' AS symbol, pl.entity,
       CASE WHEN g.is_multiplayer THEN get_byte('\x706040b0'::BYTEA, pl.player & 3) ELSE 209 END AS colour
FROM screen.map_view AS v, players AS pl, game AS g
WHERE pl.player = v.player OR (g.deathmatch = 0 AND v.shows_company)
UNION ALL
SELECT 'wedge', entity, 112 FROM screen.map_view, position WHERE revealed = 2;

CREATE VIEW screen.figure_strokes AS
SELECT at_x + s.x1 * east - s.y1 * north AS x1, at_y + s.x1 * north + s.y1 * east AS y1,
       at_x + s.x2 * east - s.y2 * north AS x2, at_y + s.x2 * north + s.y2 * east AS y2, f.colour
FROM screen.map_figures AS f
JOIN position AS p ON p.entity = f.entity
JOIN screen.symbols AS s ON s.name = f.symbol,
     LATERAL (SELECT screen.units(render.tween(p.previous_x, p.x)) AS at_x,
                     screen.units(render.tween(p.previous_y, p.y)) AS at_y,
                     screen.units(cosine(p.angle)) AS east, screen.units(sine(p.angle)) AS north) AS stance;

CREATE FUNCTION screen.map_column(at_x DOUBLE PRECISION) RETURNS INTEGER
RETURN (SELECT render.half_width() + floor((at_x - v.x) * v.pixels)::INTEGER FROM screen.map_view AS v);
CREATE FUNCTION screen.map_row(at_y DOUBLE PRECISION) RETURNS INTEGER
RETURN (SELECT render.middle_row() - floor((at_y - v.y) * v.pixels)::INTEGER FROM screen.map_view AS v);

-- Every stroke that may cross the view, in pixels.
CREATE VIEW screen.strokes AS
SELECT *
FROM (SELECT depth, colour,
             screen.map_column(s.x1) AS x1, screen.map_row(s.y1) AS y1,
             screen.map_column(s.x2) AS x2, screen.map_row(s.y2) AS y2
      FROM (SELECT 0 AS depth, *, 104 AS colour FROM screen.grid_strokes
            UNION ALL SELECT 1, * FROM screen.wall_strokes WHERE colour IS NOT NULL
            UNION ALL SELECT 2, * FROM screen.figure_strokes) AS s) AS placed
WHERE greatest(x1, x2) >= 0 AND least(x1, x2) < render.width()
  AND greatest(y1, y2) >= 0 AND least(y1, y2) < render.view_height();

-- The dots of a stroke: a few across, for each step along its longer axis up to `last_step`.
CREATE FUNCTION screen.stroke_dots(long1 INTEGER, short1 INTEGER, long2 INTEGER, short2 INTEGER, last_step INTEGER)
RETURNS TABLE (along INTEGER, across INTEGER) LANGUAGE sql AS $$
    SELECT step, short1 + aside + round((step - long1) * slope)::INTEGER
    FROM (SELECT coalesce((short2 - short1)::DOUBLE PRECISION / nullif(long2 - long1, 0), 0) AS slope) AS stroke,
         generate_series(0, (screen.grain() - 1) >> 1) AS widths (aside),
         generate_series(greatest(least(long1, long2), 0), least(greatest(long1, long2), last_step)) AS steps (step)
$$;

CREATE VIEW screen.map_dots AS
SELECT depth, along AS x, across AS y, colour
FROM screen.strokes, screen.stroke_dots(x1, y1, x2, y2, render.width() - 1) AS dot
WHERE abs(x2 - x1) >= abs(y2 - y1)
UNION ALL
SELECT depth, across, along, colour
FROM screen.strokes, screen.stroke_dots(y1, x1, y2, x2, render.last_row()) AS dot
WHERE abs(x2 - x1) < abs(y2 - y1)
UNION ALL
SELECT 3, render.half_width(), render.middle_row(), 96 FROM screen.map_view;

-- The map is three layers, which take the place of `frame`.
CREATE VIEW screen.map_ground AS
SELECT x, y, 0 AS rgb
FROM generate_series(0, render.last_row()) AS lines (y), generate_series(0, render.width() - 1) AS places (x)
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

CREATE VIEW screen.map_lines AS
SELECT place & 4095 AS x, place >> 12 AS y, art.rgb(0, art.tone(art.unlit(), max(depth * 256 + colour) & 255)) AS rgb
FROM (SELECT render.pair(y, x) AS place, depth, colour
      FROM screen.map_dots
      WHERE x BETWEEN 0 AND render.width() - 1 AND y BETWEEN 0 AND render.last_row()) AS dots
GROUP BY place;

-- Each is placed (x, y) texels from the pixel (at_x, at_y). The title stands above the figures, if there is no bar.
CREATE VIEW screen.map_pictures AS
WITH foot AS (SELECT render.view_height() AS at_y, CASE WHEN screen.setting('screen_size') = 1 THEN -30 ELSE 0 END AS y)
SELECT 'AMMNUM' || (m.number % 10)::TEXT AS picture, screen.map_column(m.x) AS at_x, screen.map_row(m.y) AS at_y,
       0 AS x, 0 AS y
FROM screen.marks AS m
UNION ALL
SELECT letter.picture, 0, foot.at_y, letter.x, foot.y - 8 FROM foot, art.letters(screen.map_title()) AS letter
WHERE screen.map_title_picture() IS NULL
UNION ALL
SELECT screen.map_title_picture(), 0, foot.at_y, 0, foot.y - 1 - screen.picture_height(screen.map_title_picture())
FROM foot
WHERE screen.map_title_picture() IS NOT NULL
UNION ALL SELECT letter.picture, 0, 0, letter.x, 0 FROM render.message AS m, art.letters(m.text) AS letter;

CREATE VIEW screen.map_labels AS
SELECT dot.*
FROM screen.map_view, screen.map_pictures AS p, screen.placed(p.picture, p.at_x, p.at_y, p.x, p.y) AS dot
WHERE dot.y < render.view_height();

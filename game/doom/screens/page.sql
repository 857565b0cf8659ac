-- The page: all the screens' texts, pictures and dots as pixels, to be laid over the frame.

CREATE VIEW screen.texts AS
SELECT * FROM screen.menu_texts
UNION ALL SELECT * FROM screen.story_texts
UNION ALL SELECT * FROM screen.heading_texts
UNION ALL SELECT * FROM screen.cast_texts;

-- A text without an x or a y is centred that way, and is cut into lines that fit.
CREATE VIEW screen.text_lines AS
SELECT layer, x, CASE WHEN x IS NULL THEN substr(whole, 1 + 44 * cut, 44) ELSE whole END AS words,
       coalesce(y, 100 - spacing * count(*) OVER block / 2)::INTEGER
           + spacing * (row_number() OVER (block ORDER BY line, cut) - 1)::INTEGER AS y
FROM (SELECT t.layer, t.x, t.y, t.spacing, line, split_part(t.words, E'\n', line) AS whole
      FROM screen.texts AS t,
           LATERAL (SELECT length(t.words) - length(replace(t.words, E'\n', '')) AS breaks) AS counted,
           generate_series(1, least(breaks + 1, 24)) AS lines (line)) AS l,
     generate_series(0, CASE WHEN x IS NULL THEN least((length(whole) - 1) / 44, 24) ELSE 0 END) AS cuts (cut)
WINDOW block AS (PARTITION BY l.layer, l.x, l.y);

CREATE VIEW screen.pictures AS
SELECT * FROM screen.title_pictures
UNION ALL SELECT * FROM screen.intermission_pictures
UNION ALL SELECT * FROM screen.ending_pictures
UNION ALL SELECT * FROM screen.cast_pictures
UNION ALL SELECT * FROM screen.menu_pictures
UNION ALL
SELECT t.layer, letter.picture,
       coalesce(t.x, 160 - sum(letter.width) OVER (PARTITION BY t.layer, t.x, t.y) / 2)::INTEGER + letter.x, t.y
FROM screen.text_lines AS t, art.letters(t.words) AS letter;

CREATE VIEW screen.dots AS
SELECT p.layer, dot.x, dot.y, dot.colour
FROM screen.pictures AS p, art.picture_pixels(renamed(p.picture), p.x, p.y) AS dot
UNION ALL SELECT * FROM screen.menu_dots
UNION ALL SELECT * FROM screen.story_dots
UNION ALL SELECT * FROM screen.cast_dots;

-- Always 320 by 200. It has a row for each pixel that is covered, and the top layer wins.
CREATE VIEW screen.page AS
SELECT pixel % 320 AS x, pixel / 320 AS y, max(ink) & 0xFFFFFF AS rgb
FROM (SELECT y * 320 + x AS pixel, (layer << 24) + art.rgb(0, art.tone(art.unlit(), colour)) AS ink
      FROM screen.dots
      WHERE x BETWEEN 0 AND 319 AND y BETWEEN 0 AND 199) AS inks
GROUP BY pixel;

-- The intermission's backdrop and heading: where the players have been, and where they go.

-- Where each map lies on its episode's picture.
CREATE TABLE screen.map_places (episode INTEGER NOT NULL, map INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL);
INSERT INTO screen.map_places VALUES
    (1, 1, 185, 164), (1, 2, 148, 143), (1, 3, 69, 122), (1, 4, 209, 102), (1, 5, 116, 89), (1, 6, 166, 55),
    (1, 7, 71, 56), (1, 8, 135, 29), (1, 9, 71, 24),
    (2, 1, 254, 25), (2, 2, 97, 50), (2, 3, 188, 64), (2, 4, 128, 78), (2, 5, 214, 92), (2, 6, 133, 130),
    (2, 7, 208, 136), (2, 8, 148, 140), (2, 9, 235, 158),
    (3, 1, 156, 168), (3, 2, 48, 154), (3, 3, 174, 95), (3, 4, 265, 75), (3, 5, 130, 48), (3, 6, 279, 23),
    (3, 7, 198, 48), (3, 8, 140, 25), (3, 9, 281, 136);

-- What moves on those pictures. Some of it shows only on the way to one map.
CREATE TABLE screen.flickers (
    episode INTEGER NOT NULL,
    number INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    frames INTEGER NOT NULL DEFAULT 3,
    before_map INTEGER
);
INSERT INTO screen.flickers (episode, number, x, y) VALUES
    (1, 0, 224, 104), (1, 1, 184, 160), (1, 2, 112, 136), (1, 3, 72, 112), (1, 4, 88, 96), (1, 5, 64, 48),
    (1, 6, 192, 40), (1, 7, 136, 16), (1, 8, 80, 16), (1, 9, 64, 24),
    (3, 0, 104, 168), (3, 1, 40, 136), (3, 2, 160, 96), (3, 3, 104, 80), (3, 4, 120, 32), (3, 5, 40, 0);
INSERT INTO screen.flickers SELECT 2, map - 2, 128, 136, 1, map FROM generate_series(2, 8) AS maps (map);
INSERT INTO screen.flickers VALUES (2, 7, 192, 144, 3, 9), (2, 4, 128, 136, 1, 9);

CREATE FUNCTION screen.name_picture(episode INTEGER, map INTEGER) RETURNS TEXT
RETURN CASE WHEN is_commercial() THEN 'CWILV' || screen.two_digits(map - 1)
            ELSE 'WILV' || (episode - 1)::TEXT || (map - 1)::TEXT END;

-- id's IWADs have their maps' names only as pictures. NULL if a text names the map, or if the picture is that of
-- a map which a later file has replaced.
CREATE FUNCTION screen.map_title_picture() RETURNS TEXT
RETURN (SELECT picture.name
        FROM game AS g, wad.lumps AS picture, wad.lumps AS map
        WHERE screen.map_title() = current_map()
          AND picture.section = 'global' AND picture.name = screen.name_picture(g.episode, g.map)
          AND map.section = 'maps' AND map.name = current_map() AND picture.file >= map.file);

-- The named map is the one that was finished, and after the tally the next. A map that UMAPINFO gives a title has no
-- picture of its name unless it says so.
CREATE VIEW screen.intermission WITH (shared) AS
SELECT i.*,
       coalesce(CASE WHEN i.stage > 'tally' THEN named.enter_picture END, finished.exit_picture) AS backdrop,
       backdrop IS NULL AND NOT is_commercial() AND i.episode <= 3 AND named_episode = i.episode AS has_chart,
       CASE WHEN named.title IS NULL OR named.title_picture IS NOT NULL
            THEN coalesce(named.title_picture, screen.name_picture(named_episode, named_map)) END AS map_picture
FROM (SELECT *, CASE WHEN stage = 'tally' THEN map ELSE next_map END AS named_map,
             coalesce(CASE WHEN stage > 'tally' THEN (SELECT next_episode FROM departure) END, episode) AS named_episode
      FROM screen.shown_stage WHERE stage <= 'leaving') AS i
LEFT JOIN map_defs AS finished ON finished.map = map_name(i.episode, i.map)
LEFT JOIN map_defs AS named ON named.map = map_name(named_episode, named_map);

CREATE FUNCTION screen.fits(picture_name TEXT, at_x INTEGER, at_y INTEGER) RETURNS BOOLEAN
RETURN (SELECT at_x - left_offset BETWEEN 0 AND 319 - width AND at_y - top_offset BETWEEN 0 AND 199 - height
        FROM wad.pictures WHERE NOT is_sprite AND name = picture_name);

-- The picture behind, with a splat on each map that is done and a pointer that blinks at the next.
CREATE VIEW screen.chart_pictures AS
SELECT screen.backdrop_layer() AS layer,
       CASE WHEN has_chart THEN 'WIMAP' || (episode - 1)::TEXT ELSE coalesce(backdrop, 'INTERPIC') END AS picture,
       screen.centred(picture) AS x, 0 AS y
FROM screen.intermission
UNION ALL
SELECT screen.scenery_layer(),
       'WIA' || (f.episode - 1)::TEXT || screen.two_digits(f.number)
           || screen.two_digits((i.tics + 7 * f.number) / 11 % f.frames),
       f.x, f.y
FROM screen.intermission AS i
JOIN screen.flickers AS f ON f.episode = i.episode
WHERE i.has_chart AND coalesce(f.before_map = i.next_map, TRUE)
UNION ALL
SELECT screen.scenery_layer() + 1, 'WISPLAT', p.x, p.y
FROM screen.intermission AS i
JOIN screen.map_places AS p ON p.episode = i.episode
WHERE i.has_chart AND i.stage > 'tally'
  AND (p.map = i.map OR p.map < CASE WHEN i.map = 9 THEN i.next_map ELSE i.map END)
UNION ALL
SELECT screen.scenery_layer() + 2, CASE WHEN screen.fits('WIURH0', p.x, p.y) THEN 'WIURH0' ELSE 'WIURH1' END, p.x, p.y
FROM screen.intermission AS i
JOIN screen.map_places AS p ON p.episode = i.episode AND p.map = i.next_map
WHERE i.has_chart AND (i.stage = 'leaving' OR (i.stage = 'route' AND (140 - i.tics) & 31 < 20));

-- "The map / finished", and then "entering / the next".
CREATE VIEW screen.heading_pictures AS
SELECT CASE WHEN line = 0 THEN above ELSE below END AS picture, screen.centred(picture) AS x,
       2 + line * 5 * coalesce(screen.picture_height(map_picture), 12) / 4 AS y
FROM (SELECT map_picture,
             CASE WHEN stage = 'tally' THEN map_picture ELSE 'WIENTER' END AS above,
             CASE WHEN stage = 'tally' THEN 'WIF' ELSE map_picture END AS below
      FROM screen.intermission
      WHERE named_map IS NOT NULL) AS headings,
     generate_series(0, 1) AS lines (line);

-- A name that has no picture is spelt out.
CREATE VIEW screen.heading_texts AS
SELECT screen.label_layer() AS layer, screen.title_of(named_episode, named_map) AS words, NULL::INTEGER AS x,
       CASE WHEN stage = 'tally' THEN 5 ELSE 20 END AS y, 8 AS spacing
FROM screen.intermission
WHERE named_map IS NOT NULL AND screen.picture_height(map_picture) IS NULL;

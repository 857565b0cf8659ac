-- How the tallies are laid out: for one player, for a team, or as a table of who killed whom.

-- Each tally with what it has reached, and the place where its figures end.
CREATE VIEW screen.placed_tallies WITH (shared) AS
SELECT t.score, t.seat, t.player, g.is_multiplayer, g.deathmatch > 0 AS is_deathmatch,
       CASE WHEN i.tics > t.first_tic OR g.is_multiplayer
            THEN least(t.goal, t.pace * clamp(i.tics - t.first_tic, 0, t.last_tic)) END AS amount,
       CASE WHEN is_deathmatch THEN 280
            WHEN g.is_multiplayer THEN 108 + 64 * t.score::INTEGER
                                       - CASE WHEN t.score = 'frags' THEN 0 ELSE art.picture_width('WIPCNT') END
            WHEN t.score = 'time' THEN 144
            WHEN t.score = 'par' THEN 304
            ELSE 270 END AS x,
       CASE WHEN g.is_multiplayer THEN 78 + 33 * t.seat
            WHEN t.score >= 'time' THEN 168
            ELSE 50 + t.score::INTEGER * (3 * screen.picture_height('WINUM0') / 2) END AS y
FROM screen.intermission AS i, screen.tallies AS t, game AS g
WHERE i.stage = 'tally';

CREATE VIEW screen.fighters AS
SELECT seat, player, 82 + 40 * seat AS x, y FROM screen.placed_tallies WHERE is_deathmatch;

-- Every number on the page. After an hour, time is not told.
CREATE VIEW screen.figures AS
SELECT x, y,
       CASE WHEN score < 'time' THEN amount::TEXT
            WHEN amount >= 3600 THEN '!'
            ELSE CASE WHEN amount >= 60 THEN screen.two_digits(amount / 60) ELSE '' END
                 || ':' || screen.two_digits(amount % 60) END AS written
FROM screen.placed_tallies
UNION ALL
SELECT victim.x + art.picture_width('WINUM0'), killer.y, least(coalesce(f.frags, 0), 99)::TEXT
FROM screen.fighters AS killer
CROSS JOIN screen.fighters AS victim
LEFT JOIN frag_counts AS f ON f.killer = killer.player AND f.victim = victim.player;

-- Each sign is a picture that ends where the next one starts.
CREATE VIEW screen.figure_pictures AS
SELECT picture,
       (f.x - sum(art.picture_width(picture)) OVER (PARTITION BY f.x, f.y ORDER BY place DESC))::INTEGER AS x, y
FROM screen.figures AS f,
     generate_series(1, length(written)) AS places (place),
     LATERAL (SELECT CASE substr(written, place, 1)
                          WHEN ':' THEN 'WICOLON' WHEN '-' THEN 'WIMINUS' WHEN '!' THEN 'WISUCKS'
                          ELSE 'WINUM' || substr(written, place, 1) END AS picture) AS signs;

CREATE TABLE screen.score_labels (score screen.score PRIMARY KEY, alone TEXT, x INTEGER, in_company TEXT);
INSERT INTO screen.score_labels VALUES
    ('kills', 'WIOSTK', 50, 'WIOSTK'), ('items', 'WIOSTI', 50, 'WIOSTI'), ('secrets', 'WISCRT2', 50, 'WIOSTS'),
    ('frags', NULL, NULL, 'WIFRGS'), ('time', 'WITIME', 16, NULL), ('par', 'WIPAR', 176, NULL);

CREATE VIEW screen.label_pictures AS
SELECT l.alone AS picture, l.x, t.y
FROM screen.placed_tallies AS t JOIN screen.score_labels AS l ON l.score = t.score
WHERE NOT t.is_multiplayer
UNION ALL
SELECT l.in_company, 108 + 64 * t.score::INTEGER - art.picture_width(l.in_company), 50
FROM screen.placed_tallies AS t JOIN screen.score_labels AS l ON l.score = t.score
WHERE t.is_multiplayer AND NOT t.is_deathmatch AND t.seat = 0
UNION ALL
SELECT l.*
FROM screen.fighters AS f,
     (VALUES ('WIKILRS', 10, 100), ('WIVCTMS', 5, 50), ('WIMSTT', 269 - art.picture_width('WIMSTT') / 2, 45)) AS l
WHERE f.seat = 0
UNION ALL SELECT 'WIPCNT', x, y FROM screen.placed_tallies WHERE score < 'frags' AND amount IS NOT NULL;

-- A patch in each player's colour heads a row, and in deathmatch a column too. The viewer's has a face on it.
CREATE VIEW screen.badges AS
SELECT player, CASE WHEN is_deathmatch THEN 25 ELSE 8 END AS x, y - 10 AS y
FROM screen.placed_tallies WHERE score = 'frags'
UNION ALL SELECT player, x - 17, 35 FROM screen.fighters;

CREATE VIEW screen.intermission_pictures AS
SELECT * FROM screen.chart_pictures
UNION ALL SELECT screen.label_layer(), * FROM screen.heading_pictures
UNION ALL SELECT screen.label_layer(), * FROM screen.label_pictures
UNION ALL SELECT screen.label_layer(), * FROM screen.figure_pictures
UNION ALL SELECT screen.label_layer(), 'STPB' || (player & 3)::TEXT, x, y FROM screen.badges
UNION ALL SELECT screen.label_layer() + 1, 'STFST01', x, y FROM screen.badges WHERE player = render.viewer();

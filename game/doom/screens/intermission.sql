-- The intermission: the tallies, which count up one kind at a time, and then the way to the next map.

CREATE TYPE screen.score AS ENUM ('kills', 'items', 'secrets', 'frags', 'time', 'par');

SET origin = 'state';

-- A tally climbs from 0 by `pace` each tic after `first_tic`. The seat is a row of the table of players.
CREATE TABLE screen.tallies (
    score screen.score NOT NULL,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL,
    goal INTEGER NOT NULL,
    pace INTEGER NOT NULL,
    first_tic INTEGER NOT NULL,
    last_tic INTEGER NOT NULL
);

SET origin = 'built_in';

CREATE FUNCTION screen.percent(part INTEGER, whole INTEGER) RETURNS INTEGER RETURN part * 100 / greatest(whole, 1);
CREATE FUNCTION screen.tally_pause() RETURNS INTEGER RETURN 35;

CREATE VIEW screen.seats AS
SELECT (row_number() OVER (ORDER BY player) - 1)::INTEGER AS seat, player, kills, items, secrets, frags
FROM players
QUALIFY row_number() OVER (ORDER BY player) <= 4;

-- The tallies of one round count together.
CREATE VIEW screen.goals AS
SELECT 0 AS round, 'kills'::screen.score AS score, seat, player, screen.percent(kills, total_kills) AS goal, 2 AS pace
FROM screen.seats, level
UNION ALL SELECT 1, 'items'::screen.score, seat, player, screen.percent(items, total_items), 2 FROM screen.seats, level
UNION ALL SELECT 2, 'secrets'::screen.score, seat, player, screen.percent(secrets, total_secrets), 2 FROM screen.seats, level
UNION ALL SELECT 3, 'frags'::screen.score, seat, player, frags, 1 FROM screen.seats, game WHERE is_multiplayer
UNION ALL SELECT 3, 'time'::screen.score, 0, 0, level_time() / 35, 3 FROM game WHERE NOT is_multiplayer
UNION ALL SELECT 3, 'par'::screen.score, 0, 0, seconds, 3 FROM game, par_times AS p WHERE NOT is_multiplayer AND p.map = current_map();

CREATE PROCEDURE screen.begin_tally() LANGUAGE plpgsql AS $$
BEGIN
    WITH lengths AS (
        SELECT round, greatest(max((goal + pace - 1) / pace), 1) AS tics FROM screen.goals GROUP BY round
    ),
    rounds AS (
        SELECT round, tics, sum(tics + screen.tally_pause()) OVER (ORDER BY round) AS last_tic FROM lengths
    )
    INSERT INTO screen.tallies
    SELECT g.score, g.seat, g.player, g.goal, g.pace, r.last_tic - r.tics, r.last_tic
    FROM screen.goals AS g
    JOIN rounds AS r ON r.round = g.round;
END $$;

CREATE FUNCTION screen.tally_length() RETURNS INTEGER
RETURN (SELECT max(last_tic) + screen.tally_pause() FROM screen.tallies);

-- A press finishes the count, and another moves on.
CREATE PROCEDURE screen.count_tallies() LANGUAGE plpgsql AS $$
BEGIN
    IF NOT screen.is_hurried() THEN
        INSERT INTO sounds (sound)
        SELECT DISTINCT CASE WHEN i.tics = t.last_tic THEN 'barexp'::sound ELSE 'pistol' END
        FROM screen.interlude AS i, screen.tallies AS t
        WHERE i.tics = t.last_tic OR (i.tics & 3 = 0 AND i.tics > t.first_tic AND i.tics < t.last_tic);
    ELSIF screen.stage_tics() <= screen.tally_length() THEN
        INSERT INTO sounds (sound) VALUES ('barexp');
        UPDATE screen.interlude SET tics = screen.tally_length();
    ELSE
        INSERT INTO sounds (sound) VALUES ('sgcock');
        CALL screen.enter_stage(CASE WHEN is_commercial() THEN 'leaving'::screen.stage ELSE 'route' END);
    END IF;
END $$;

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

CREATE VIEW screen.intermission AS
SELECT *, NOT is_commercial() AND episode <= 3 AS has_chart FROM screen.shown_stage WHERE stage <= 'leaving';

CREATE FUNCTION screen.name_picture(episode INTEGER, map INTEGER) RETURNS TEXT
RETURN CASE WHEN is_commercial() THEN 'CWILV' || screen.two_digits(map - 1)
            ELSE 'WILV' || (episode - 1)::TEXT || (map - 1)::TEXT END;

CREATE FUNCTION screen.fits(picture_name TEXT, at_x INTEGER, at_y INTEGER) RETURNS BOOLEAN
RETURN (SELECT at_x - left_offset BETWEEN 0 AND 319 - width AND at_y - top_offset BETWEEN 0 AND 199 - height
        FROM wad.pictures WHERE NOT is_sprite AND name = picture_name);

-- The picture behind, with a splat on each map that is done and a pointer that blinks at the next.
CREATE VIEW screen.chart_pictures AS
SELECT screen.backdrop_layer() AS layer,
       CASE WHEN has_chart THEN 'WIMAP' || (episode - 1)::TEXT ELSE 'INTERPIC' END AS picture,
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
WHERE i.has_chart AND i.stage > 'tally' AND (p.map = i.map OR p.map < CASE WHEN i.map = 9 THEN i.next_map ELSE i.map END)
UNION ALL
SELECT screen.scenery_layer() + 2, CASE WHEN screen.fits('WIURH0', p.x, p.y) THEN 'WIURH0' ELSE 'WIURH1' END, p.x, p.y
FROM screen.intermission AS i
JOIN screen.map_places AS p ON p.episode = i.episode AND p.map = i.next_map
WHERE i.has_chart AND (i.stage = 'leaving' OR (i.stage = 'route' AND (140 - i.tics) & 31 < 20));

-- "The map / finished", and then "entering / the next".
CREATE VIEW screen.heading_pictures AS
SELECT CASE WHEN line = 0 THEN above ELSE below END AS picture, screen.centred(picture) AS x,
       2 + line * 5 * coalesce(screen.picture_height(map_picture), 12) / 4 AS y
FROM (SELECT screen.name_picture(episode, CASE WHEN stage = 'tally' THEN map ELSE next_map END) AS map_picture,
             CASE WHEN stage = 'tally' THEN map_picture ELSE 'WIENTER' END AS above,
             CASE WHEN stage = 'tally' THEN 'WIF' ELSE map_picture END AS below
      FROM screen.intermission
      WHERE stage = 'tally' OR next_map IS NOT NULL) AS headings,
     generate_series(0, 1) AS lines (line);

-- Each tally with what it has reached, and the place where its figures end.
CREATE VIEW screen.placed_tallies AS
SELECT t.score, t.seat, t.player, g.is_multiplayer,
       CASE WHEN i.tics > t.first_tic OR g.is_multiplayer
            THEN least(t.goal, t.pace * clamp(i.tics - t.first_tic, 0, t.last_tic)) END AS amount,
       CASE WHEN g.is_multiplayer THEN 96 + art.picture_width('STFST01') / 2 + 64 * t.score::INTEGER
                                       - CASE WHEN t.score = 'frags' THEN 0 ELSE art.picture_width('WIPCNT') END
            WHEN t.score = 'time' THEN 144
            WHEN t.score = 'par' THEN 304
            ELSE 270 END AS x,
       CASE WHEN g.is_multiplayer THEN 60 + screen.picture_height('WIOSTK') + 33 * t.seat
            WHEN t.score >= 'time' THEN 168
            ELSE 50 + t.score::INTEGER * (3 * screen.picture_height('WINUM0') / 2) END AS y
FROM screen.intermission AS i, screen.tallies AS t, game AS g
WHERE i.stage = 'tally';

CREATE TABLE screen.score_labels (score screen.score PRIMARY KEY, alone TEXT, x INTEGER, in_company TEXT);
INSERT INTO screen.score_labels VALUES
    ('kills', 'WIOSTK', 50, 'WIOSTK'), ('items', 'WIOSTI', 50, 'WIOSTI'), ('secrets', 'WISCRT2', 50, 'WIOSTS'),
    ('frags', NULL, NULL, 'WIFRGS'), ('time', 'WITIME', 16, NULL), ('par', 'WIPAR', 176, NULL);

-- Each sign of a tally's figures, as a picture that ends where the next one starts. After an hour, time is not told.
CREATE VIEW screen.figure_pictures AS
SELECT picture, (x - sum(art.picture_width(picture)) OVER (PARTITION BY score, seat ORDER BY place DESC))::INTEGER AS x, y
FROM (SELECT t.score, t.seat, t.x, t.y, place,
             CASE substr(written, place, 1) WHEN ':' THEN 'WICOLON' WHEN '-' THEN 'WIMINUS' WHEN '!' THEN 'WISUCKS'
                  ELSE 'WINUM' || substr(written, place, 1) END AS picture
      FROM screen.placed_tallies AS t,
           LATERAL (SELECT CASE WHEN t.score < 'time' THEN t.amount::TEXT
                                WHEN t.amount >= 3600 THEN '!'
                                ELSE CASE WHEN t.amount >= 60 THEN screen.two_digits(t.amount / 60) ELSE '' END
                                     || ':' || screen.two_digits(t.amount % 60) END AS written) AS figures,
           generate_series(1, length(written)) AS places (place)) AS signs;

CREATE VIEW screen.tally_pictures AS
SELECT l.alone AS picture, l.x, t.y
FROM screen.placed_tallies AS t JOIN screen.score_labels AS l ON l.score = t.score
WHERE NOT t.is_multiplayer
UNION ALL
SELECT l.in_company, least(t.x + art.picture_width('WIPCNT'), 316) - art.picture_width(l.in_company), 50
FROM screen.placed_tallies AS t JOIN screen.score_labels AS l ON l.score = t.score
WHERE t.is_multiplayer AND t.seat = 0
UNION ALL SELECT 'WIPCNT', x, y FROM screen.placed_tallies WHERE score < 'frags' AND amount IS NOT NULL
UNION ALL SELECT picture, x, y FROM screen.figure_pictures;

CREATE VIEW screen.intermission_pictures AS
SELECT * FROM screen.chart_pictures
UNION ALL SELECT screen.label_layer(), * FROM screen.heading_pictures
UNION ALL SELECT screen.label_layer(), * FROM screen.tally_pictures
UNION ALL
SELECT screen.label_layer() + part, CASE WHEN part = 0 THEN 'STPB' || (player & 3)::TEXT ELSE 'STFST01' END, 8, y - 10
FROM screen.placed_tallies, generate_series(0, 1) AS parts (part)
WHERE is_multiplayer AND score = 'kills' AND (part = 0 OR player = render.viewer());

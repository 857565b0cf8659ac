-- Snakes, on a board of 40 by 30 cells: steer with the arrows, and click to drop an apple. Any number can play.

UPDATE host.game SET title = 'Snakes', width = 160, height = 120, tics_per_second = 10;

CREATE TABLE headings (button TEXT PRIMARY KEY, dx INTEGER, dy INTEGER);
INSERT INTO headings VALUES ('up', 0, -1), ('down', 0, 1), ('left', -1, 0), ('right', 1, 0);

CREATE TABLE snakes (
    player INTEGER PRIMARY KEY REFERENCES host.players ON DELETE CASCADE,
    x INTEGER DEFAULT 5,
    y INTEGER,
    dx INTEGER DEFAULT 1,
    dy INTEGER DEFAULT 0,
    size INTEGER DEFAULT 3
);
CREATE TABLE tails (player INTEGER REFERENCES snakes ON DELETE CASCADE, x INTEGER, y INTEGER, born INTEGER);
CREATE TABLE apples (x INTEGER, y INTEGER);

CREATE SYSTEM hatch IN play AS
INSERT INTO snakes (player, y) SELECT player, 5 + player FROM host.players ON CONFLICT DO NOTHING;

CREATE SYSTEM steer IN play AS
UPDATE snakes AS s
SET dx = h.dx, dy = h.dy
FROM host.presses AS p JOIN headings AS h USING (button)
WHERE p.player = s.player AND (h.dx, h.dy) <> (-s.dx, -s.dy);

CREATE SYSTEM drop_apples IN play AS
INSERT INTO apples
SELECT x / 4, y / 4 FROM host.pointer JOIN host.presses USING (player) WHERE button = 'mouse_left' AND x IS NOT NULL
UNION ALL
SELECT floor(40 * random()), floor(30 * random()) WHERE NOT EXISTS (SELECT FROM apples);

CREATE SYSTEM trail IN play AS INSERT INTO tails SELECT player, x, y, host.now() FROM snakes;
CREATE SYSTEM crawl IN play AS UPDATE snakes SET x = (x + dx + 40) % 40, y = (y + dy + 30) % 30;
CREATE SYSTEM shed IN play AS
DELETE FROM tails AS t USING snakes AS s WHERE s.player = t.player AND born <= host.now() - size;

CREATE SYSTEM grow IN play AS UPDATE snakes SET size = size + 1 WHERE (x, y) IN (SELECT x, y FROM apples);
CREATE SYSTEM eat IN play AS DELETE FROM apples WHERE (x, y) IN (SELECT x, y FROM snakes);
CREATE SYSTEM crash IN play AS DELETE FROM snakes WHERE (x, y) IN (SELECT x, y FROM tails);

CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE play; END $$;

CREATE VIEW frame AS
SELECT 4 * x + across AS x, 4 * y + down AS y,
       CASE WHEN player IS NULL THEN 0xFF4030 WHEN player = host.viewer() THEN 0x40FF40 ELSE 0x4080FF END AS rgb
FROM (SELECT player, x, y FROM snakes
      UNION ALL SELECT player, x, y FROM tails
      UNION ALL SELECT NULL, x, y FROM apples) AS cells,
     generate_series(0, 2) AS across, generate_series(0, 2) AS down;

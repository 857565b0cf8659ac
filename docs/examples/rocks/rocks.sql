-- Rocks: turn with the arrows, thrust with up, and fire with space. Any number can play.

UPDATE host.game SET title = 'Rocks', width = 320, height = 200, tics_per_second = 60;

-- Components

CREATE COMPONENT body (x FLOAT NOT NULL, y FLOAT NOT NULL, dx FLOAT NOT NULL, dy FLOAT NOT NULL, radius INTEGER NOT NULL);
CREATE COMPONENT ship (player INTEGER NOT NULL, angle FLOAT NOT NULL DEFAULT 0, score INTEGER NOT NULL DEFAULT 0);
CREATE COMPONENT shot (owner INTEGER NOT NULL, tics_left INTEGER NOT NULL DEFAULT 50);
CREATE COMPONENT rock ();

-- What is about to be made, and what has met a rock in this tic.
CREATE TABLE births (entity SERIAL, kind TEXT, player INTEGER, x FLOAT, y FLOAT, dx FLOAT, dy FLOAT, radius INTEGER);
CREATE TABLE hits (rock INTEGER, other INTEGER);

CREATE FUNCTION holds(who INTEGER, wanted TEXT) RETURNS INTEGER
RETURN (SELECT count(*) FROM host.controls WHERE player = who AND control = wanted);

CREATE FUNCTION wrap(place FLOAT, size INTEGER) RETURNS FLOAT RETURN place - size * floor(place / size);

-- Systems

CREATE SYSTEM welcome IN play AS
INSERT INTO births (kind, player, x, y, dx, dy, radius)
SELECT 'ship', player, 160 + 20 * player, 100, 0, 0, 4 FROM host.players WHERE player NOT IN (SELECT player FROM ship);

CREATE SYSTEM see_off IN play AS
DELETE FROM entities
WHERE entity IN (SELECT entity FROM ship WHERE player NOT IN (SELECT player FROM host.players));

CREATE SYSTEM new_wave IN play WHEN (NOT EXISTS (SELECT FROM rock)) AS
INSERT INTO births (kind, x, y, dx, dy, radius)
SELECT 'rock', 320 * random(), 0, random() - 0.5, random() - 0.5, 16 FROM generate_series(1, 5);

CREATE SYSTEM turn IN play AS
UPDATE ship SET angle = angle + 0.08 * (holds(player, 'turn_right') - holds(player, 'turn_left'));

CREATE SYSTEM thrust IN play AS
UPDATE body AS b
SET dx = 0.99 * dx + 0.05 * sin(angle) * holds(player, 'forward'),
    dy = 0.99 * dy - 0.05 * cos(angle) * holds(player, 'forward')
FROM ship AS s
WHERE s.entity = b.entity;

CREATE SYSTEM fire IN play WHEN (host.now() % 8 = 0) AS
INSERT INTO births (kind, player, x, y, dx, dy, radius)
SELECT 'shot', player, x, y, dx + 3 * sin(angle), dy - 3 * cos(angle), 1
FROM ship JOIN body USING (entity)
WHERE holds(player, 'use') + holds(player, 'fire') > 0;

CREATE SYSTEM move IN play AS UPDATE body SET x = wrap(x + dx, 320), y = wrap(y + dy, 200);

CREATE SYSTEM age IN play AS UPDATE shot SET tics_left = tics_left - 1;

CREATE SYSTEM collide IN play AS
INSERT INTO hits
SELECT r.entity, b.entity
FROM rock JOIN body AS r USING (entity), body AS b
WHERE b.entity NOT IN (SELECT entity FROM rock) AND (r.x - b.x) ^ 2 + (r.y - b.y) ^ 2 < (r.radius + b.radius) ^ 2;

CREATE SYSTEM score IN play AS
UPDATE ship AS s
SET score = CASE WHEN entity IN (SELECT other FROM hits) THEN 0
                 ELSE score + 10 * (SELECT count(*) FROM hits JOIN shot ON shot.entity = other WHERE owner = s.player) END;

CREATE SYSTEM split IN play AS
INSERT INTO births (kind, x, y, dx, dy, radius)
SELECT 'rock', x, y, dx + random() - 0.5, dy + random() - 0.5, radius / 2
FROM body, generate_series(1, 2)
WHERE entity IN (SELECT rock FROM hits) AND radius > 4;

CREATE SYSTEM bang IN play AS INSERT INTO host.sounds (sound) SELECT DISTINCT 'bang' FROM hits;

CREATE SYSTEM clear_away IN play AS
DELETE FROM entities
WHERE entity IN (SELECT rock FROM hits)
   OR entity IN (SELECT entity FROM shot WHERE tics_left <= 0 OR entity IN (SELECT other FROM hits));

CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE play;
    INSERT INTO entities SELECT entity FROM births;
    INSERT INTO body SELECT entity, x, y, dx, dy, radius FROM births;
    INSERT INTO ship (entity, player) SELECT entity, player FROM births WHERE kind = 'ship';
    INSERT INTO shot (entity, owner) SELECT entity, player FROM births WHERE kind = 'shot';
    INSERT INTO rock SELECT entity FROM births WHERE kind = 'rock';
    TRUNCATE births, hits;
END $$;

-- The picture

CREATE VIEW dots (layer, x, y, rgb) AS
-- A rock is rock.png, scaled to its size.
SELECT 1, b.x + (p.x - 16) * radius / 16, b.y + (p.y - 16) * radius / 16, p.rgb
FROM rock JOIN body AS b USING (entity), host.pixels AS p
WHERE p.picture = 'rock'
UNION ALL
SELECT 2, x, y, 0xFFE060 FROM shot JOIN body USING (entity)
UNION ALL
-- A ship is a triangle, and your own is green.
SELECT 3, x + along * sin(angle) + across * cos(angle), y - along * cos(angle) + across * sin(angle),
       CASE WHEN player = host.viewer() THEN 0x60FF90 ELSE 0xFF7060 END
FROM (SELECT a::FLOAT / 2 AS along, b::FLOAT / 2 AS across
      FROM generate_series(-8, 12) AS a, generate_series(-8, 8) AS b) AS grid,
     ship JOIN body USING (entity)
WHERE abs(across) <= (6 - along) * 0.4
UNION ALL
SELECT 4, 4 + t.x, 4 + 12 * player + t.y, 0xFFFFFF
FROM ship JOIN host.players USING (player), host.text(name || ': ' || score::TEXT, 2) AS t;

CREATE VIEW frame AS
SELECT x, y, arg_max(rgb, layer) AS rgb
FROM (SELECT layer, wrap(round(x), 320)::INTEGER AS x, wrap(round(y), 200)::INTEGER AS y, rgb FROM dots) AS pixels
GROUP BY x, y;

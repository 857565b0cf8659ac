-- What the explorer's page asks of a game: the world from above, where y runs downward, and queries to begin with.

CREATE SCHEMA explorer;

CREATE VIEW explorer.walls AS
SELECT x >> 16 AS x1, -(y >> 16) AS y1, x1 + (dx >> 16) AS x2, y1 - (dy >> 16) AS y2,
       CASE WHEN NOT has_back THEN 0xB9B4C4
            WHEN lintel <= sill THEN 0xFFD34D -- a shut door
            WHEN has_step THEN 0x575363
            ELSE 0x2E2C36 END AS rgb
FROM openings;

CREATE VIEW explorer.things AS
SELECT p.entity, p.x >> 16 AS x, -(p.y >> 16) AS y, least(b.radius >> 16, CASE WHEN b.is_shootable THEN 128 ELSE 8 END) AS radius,
       CASE WHEN b.is_shootable AND (b.is_player OR d.counts_as_kill) THEN -(p.angle >> 24) * pi()::REAL / 128 END AS angle,
       CASE WHEN b.is_corpse THEN 0x6B3A42
            WHEN b.is_player THEN 0x8BD450
            WHEN b.is_missile THEN 0xFFD34D
            WHEN d.counts_as_kill THEN 0xFF6B5E
            WHEN b.is_pickup THEN 0x5CC8FF
            ELSE 0x6D6977 END AS rgb,
       coalesce(m.role, d.name) AS name
FROM position AS p
JOIN body AS b ON b.entity = p.entity
JOIN thing_defs AS d ON d.id = b.type
LEFT JOIN players AS pl ON pl.entity = p.entity
LEFT JOIN match.members AS m ON m.player = pl.player
ORDER BY b.is_player, b.is_shootable, p.entity;

-- `form` is how the rows are first shown.
CREATE VIEW explorer.examples AS
SELECT * FROM (VALUES
    (1, 'What is in the level', 'chart', TRUE,
     E'SELECT d.name, count(*)\nFROM thing_state AS t\nJOIN thing_defs AS d ON d.id = t.type\nGROUP BY d.name\nORDER BY 2 DESC, 1'),
    (2, 'The players', 'table', TRUE,
     E'SELECT name, x >> 16 AS x, y >> 16 AS y, health, armor, bullets, shells\nFROM player_state\nJOIN api.scoreboard USING (player)'),
    (3, 'A frame is a query', 'picture', TRUE, 'SELECT x, y, rgb FROM frame'),
    (4, 'Night vision', 'picture', TRUE,
     E'-- The red of each pixel, doubled, becomes its green.\nSELECT x, y, least(2 * (rgb >> 16), 255) << 8 AS rgb\nFROM frame'),
    (5, 'Speed over time', 'chart', TRUE,
     E'SELECT coalesce(max(sqrt((momx / 65536.0) ^ 2 + (momy / 65536.0) ^ 2)), 0) AS fastest_player\nFROM player_state'),
    (6, 'Flickering lights', 'chart', TRUE, 'SELECT id AS sector, light_level FROM sectors ORDER BY id'),
    (7, 'The weapons', 'table', FALSE, 'SELECT * FROM weapon_defs ORDER BY id')
) AS examples (place, title, form, is_watched, query);

-- For a player, who reaches only `api`.
CREATE VIEW api.examples AS
SELECT * FROM (VALUES
    (1, 'Me', 'table', TRUE, 'SELECT * FROM api.me'),
    (2, 'The scores', 'chart', TRUE, 'SELECT name, frags FROM api.standings ORDER BY place'),
    (3, 'My view, in negative', 'picture', TRUE, 'SELECT x, y, 0xFFFFFF - rgb AS rgb FROM api.frame'),
    (4, 'Shoot with SQL', 'table', FALSE, E'-- This holds for three seconds.\nSELECT api.hold('''', ''fire turn_left'')')
) AS examples (place, title, form, is_watched, query);

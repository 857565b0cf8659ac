-- A journal of play. Hits and deaths are gone by the end of their tic, so these systems copy them as they pass.
-- journal_queries.sql asks questions of it.

CREATE SCHEMA journal;

-- A row for each level that is entered. The others name it by its `visit`.
CREATE TABLE journal.visits (visit INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, map TEXT NOT NULL);
CREATE FUNCTION journal.visit() RETURNS INTEGER RETURN (SELECT max(visit) FROM journal.visits);

-- `attacker` and `inflictor` are kinds of things, and NULL for a floor or a crusher. `amount` is before armor.
CREATE TABLE journal.damage (visit INTEGER, tic INTEGER, victim TEXT, attacker TEXT, inflictor TEXT, amount INTEGER);
-- `weapon` is the one that fired the missile, or else the one in the killer's hands.
CREATE TABLE journal.kills (visit INTEGER, tic INTEGER, victim TEXT, killer TEXT, weapon TEXT, x INTEGER, y INTEGER);
CREATE TABLE journal.pickups (visit INTEGER, tic INTEGER, player INTEGER, item TEXT);
-- In map units.
CREATE TABLE journal.path (visit INTEGER, tic INTEGER, player INTEGER, x INTEGER, y INTEGER, health INTEGER);

CREATE FUNCTION journal.kind_of(thing INTEGER) RETURNS TEXT
RETURN (SELECT d.name FROM body AS b JOIN thing_defs AS d ON d.id = b.type WHERE b.entity = thing);

CREATE FUNCTION journal.weapon_of(shooter INTEGER, missile INTEGER) RETURNS TEXT
RETURN (SELECT coalesce((SELECT min(w.name) FROM body AS b JOIN weapon_defs AS w ON w.missile_type = b.type
                         WHERE b.entity = missile), held.name)
        FROM avatar AS a
        JOIN players AS pl ON pl.player = a.player
        JOIN weapon_defs AS held ON held.id = pl.weapon
        WHERE a.entity = shooter);

-- A mod that is loaded in the middle of a level starts its first visit there.
INSERT INTO journal.visits (map) SELECT current_map() WHERE EXISTS (SELECT FROM position);
CREATE SYSTEM note_visit IN level_ready AS INSERT INTO journal.visits (map) VALUES (current_map());

CREATE SYSTEM note_damage IN hurting BEFORE forget_hits AS
INSERT INTO journal.damage
SELECT journal.visit(), level_time(), journal.kind_of(victim), journal.kind_of(attacker), journal.kind_of(inflictor), harm
FROM landed_blows
WHERE harm > 0;

CREATE SYSTEM note_kills IN hurting BEFORE forget_hits AS
INSERT INTO journal.kills
SELECT journal.visit(), level_time(), journal.kind_of(b.victim), journal.kind_of(b.attacker),
       journal.weapon_of(b.attacker, b.inflictor), p.x >> 16, p.y >> 16
FROM landed_blows AS b
JOIN position AS p ON p.entity = b.victim
WHERE b.is_felt AND b.loss >= b.points;

CREATE SYSTEM note_pickups IN taking BEFORE remove_items AS
INSERT INTO journal.pickups SELECT journal.visit(), level_time(), player, journal.kind_of(item) FROM gifts;

CREATE SYSTEM note_path IN tic_end AS
INSERT INTO journal.path SELECT journal.visit(), level_time(), player, x >> 16, y >> 16, health FROM player_state;

-- The map that is loaded, at most 640 pixels on a side. Its walls are grey, and the longer a player stayed near a spot,
-- the hotter it is.
CREATE VIEW journal.heat_map AS
WITH extent AS (
    SELECT min(x) - 64 AS left_edge, max(y) + 64 AS top_edge, greatest(max(x) - min(x), max(y) - min(y)) / 600 + 1 AS unit
    FROM (SELECT x >> 16 AS x, y >> 16 AS y FROM lines) AS corners
), walls AS (
    SELECT DISTINCT ((l.x >> 16) + (l.dx >> 16) * step / steps - left_edge) / unit AS x,
                    (top_edge - (l.y >> 16) - (l.dy >> 16) * step / steps) / unit AS y
    FROM extent, lines AS l,
         LATERAL (SELECT 1 + (rough_distance(l.dx, l.dy) >> 16) / unit AS steps) AS length,
         generate_series(0, steps) AS walk (step)
    WHERE NOT l.has_back
), warmth AS (
    SELECT (p.x - left_edge) / unit + across AS x, (top_edge - p.y) / unit + down AS y,
           sum(37 - across * across - down * down) AS amount
    FROM extent, journal.path AS p, generate_series(-6, 6) AS columns (across), generate_series(-6, 6) AS lines (down)
    WHERE p.visit = journal.visit() AND across * across + down * down <= 36
    GROUP BY 1, 2
), heat AS (
    SELECT x, y, (765 * sqrt(amount::DOUBLE PRECISION / max(amount) OVER ()))::INTEGER AS degree FROM warmth
)
SELECT x, y, CASE WHEN degree IS NULL THEN 0x808890
                  ELSE (least(degree + 48, 255) << 16) | (clamp(degree - 255, 0, 255) << 8) | clamp(degree - 510, 0, 255)
             END AS rgb
FROM walls FULL JOIN heat USING (x, y)
WHERE x >= 0 AND y >= 0;

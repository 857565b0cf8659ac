-- A teleporter leads to the first exit in the first sector that has its tag. It does not work from behind, so
-- that one can step off it.

SET origin = 'state';
CREATE TABLE teleport_exits (tag INTEGER PRIMARY KEY, x INTEGER NOT NULL, y INTEGER NOT NULL, angle BIGINT NOT NULL);
SET origin = 'built_in';

CREATE SYSTEM forget_teleport_exits IN level_start AS TRUNCATE teleport_exits;

CREATE SYSTEM find_teleport_exits IN level_ready AS
INSERT INTO teleport_exits
SELECT s.tag, t.x, t.y, t.angle
FROM things AS t
JOIN sectors AS s ON s.id = t.sector
WHERE t.type = teleport_exit_type()
QUALIFY row_number() OVER (PARTITION BY s.tag ORDER BY s.id, t.entity) = 1;

-- Those who may leave, and how far above the ground they will arrive if they leave silently. A walker ends its step on
-- the floor in any case.
CREATE VIEW travellers AS
SELECT a.id, a.entity, a.effect, a.tag, a.line, t.x, t.y, t.angle, minus(t.z, t.floor_z) AS altitude,
       NOT (t.is_player OR t.floats OR a.entity IN (SELECT entity FROM gliders)) AS is_walking
FROM activations AS a
JOIN things AS t ON t.entity = a.entity
WHERE is_teleport(a.effect) AND NOT a.from_back AND NOT t.is_missile;

CREATE FUNCTION floor_at(at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN (SELECT floor_height FROM sectors WHERE id = sector_at(at_x, at_y));

-- A silent teleporter turns a thing by the angle between its line and the exit. A fault kept on purpose: it turns it
-- the wrong way round. Boom: EV_SilentTeleport.
CREATE VIEW silent_teleportations AS
SELECT t.id, t.entity, e.x, e.y, wrap(t.angle + bearing(l.dx, l.dy) - e.angle + deg(90)) AS angle,
       plus(floor_at(e.x, e.y), CASE WHEN t.is_walking THEN 0 ELSE t.altitude END) AS silent_z
FROM travellers AS t
JOIN teleport_exits AS e ON e.tag = t.tag
JOIN lines AS l ON l.id = t.line
WHERE t.effect = 'silent_teleport';

-- One row: a point on a line, moved by at most 10 of the smallest steps until it lies on the wanted side.
CREATE FUNCTION beside_line(line INTEGER, on_x INTEGER, on_y INTEGER, at_back BOOLEAN)
RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT arg_min(x, steps), arg_min(y, steps)
    FROM (SELECT steps, abs(l.dx::BIGINT) > abs(l.dy::BIGINT) AS is_flat,
                 plus(on_x, CASE WHEN is_flat THEN 0 WHEN (l.dy < 0) <> at_back THEN -steps ELSE steps END) AS x,
                 plus(on_y, CASE WHEN NOT is_flat THEN 0 WHEN (l.dx < 0) <> at_back THEN steps ELSE -steps END) AS y
          FROM (SELECT dx, dy FROM lines WHERE id = line) AS l, generate_series(0, 10) AS nudges (steps)) AS places
    WHERE steps = 10 OR is_behind(x, y, line) = at_back
$$;

-- A line teleporter leads to the first other line with its tag and two sides. A thing comes out of that line's front,
-- or its back if the teleporter is reversed, as far along it as it went in. Boom: EV_SilentLineTeleport.
CREATE VIEW line_teleportations AS
SELECT t.id, t.entity, place.x, place.y,
       wrap(t.angle + bearing(exit.dx, exit.dy) - bearing(entry.dx, entry.dy)
            + CASE WHEN way.is_reversed THEN 0 ELSE deg(180) END) AS angle,
       CASE WHEN t.is_walking THEN floor_at(place.x, place.y) ELSE plus(exit.sill, t.altitude) END AS silent_z
FROM travellers AS t
JOIN lines AS entry ON entry.id = t.line
JOIN openings AS exit ON exit.id = (SELECT min(id) FROM lines WHERE tag = t.tag AND id <> t.line AND has_back)
JOIN sectors AS front ON front.id = exit.front_sector,
LATERAL (SELECT t.effect = 'reversed_teleport' AS is_reversed,
                CASE WHEN abs(entry.dx::BIGINT) > abs(entry.dy::BIGINT) THEN fixed_div(minus(t.x, entry.x), entry.dx)
                     ELSE fixed_div(minus(t.y, entry.y), entry.dy) END AS along,
                CASE WHEN is_reversed THEN minus(fixed(1), along) ELSE along END AS from_end) AS way,
beside_line(exit.id, minus(plus(exit.x, exit.dx), fixed_mul(way.from_end, exit.dx)),
            minus(plus(exit.y, exit.dy), fixed_mul(way.from_end, exit.dy)),
            way.is_reversed OR (front.floor_height < exit.sill AND is_steered(t.entity))) AS place
WHERE t.effect IN ('line_teleport', 'reversed_teleport');

-- Doom: EV_Teleport.
CREATE VIEW teleportations AS
SELECT t.id, t.entity, e.x, e.y, e.angle, NULL::INTEGER AS silent_z
FROM travellers AS t
JOIN teleport_exits AS e ON e.tag = t.tag
WHERE t.effect = 'teleport'
UNION ALL
SELECT * FROM silent_teleportations WHERE in_boom()
UNION ALL
SELECT * FROM line_teleportations WHERE in_boom();

CREATE FUNCTION anyone_teleports() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM activations WHERE is_teleport(effect));

-- A thing that is taken away never reaches the other lines of its step.
CREATE SYSTEM cut_steps_short IN triggering WHEN (NOT in_boom() AND anyone_teleports()) AS
DELETE FROM activations AS a USING teleportations AS t WHERE a.entity = t.entity AND a.id > t.id;

CREATE SYSTEM use_teleporters IN activating WHEN (anyone_teleports()) AS
INSERT INTO teleports (entity, x, y, angle, silent_z) SELECT entity, x, y, angle, silent_z FROM teleportations;

-- Under Boom those other lines are still waiting, and a teleporter that takes nobody is not used up.
CREATE PROCEDURE judge_teleporters() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM line_triggers WHERE kind = 'cross' AND entity IN (SELECT entity FROM teleports);
    CALL hold_back_travellers();
    UPDATE activations SET is_futile = TRUE WHERE is_teleport(effect) AND entity NOT IN (SELECT entity FROM teleports);
END $$;

CREATE SYSTEM judge_teleporters IN activating WHEN (in_boom() AND anyone_teleports()) AS CALL judge_teleporters();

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

-- Doom: EV_Teleport.
CREATE VIEW teleportations AS
SELECT a.id, a.entity, e.x, e.y, e.angle
FROM activations AS a
JOIN teleport_exits AS e ON e.tag = a.tag
JOIN body AS b ON b.entity = a.entity
WHERE a.effect = 'teleport' AND NOT a.from_back AND NOT b.is_missile;

-- A thing that is taken away never reaches the other lines of its step.
CREATE SYSTEM cut_steps_short IN triggering
WHEN (is_activated('teleport')) AS
DELETE FROM activations AS a USING teleportations AS t WHERE a.entity = t.entity AND a.id > t.id;

CREATE SYSTEM use_teleporters IN activating WHEN (is_activated('teleport')) AS
INSERT INTO teleports (entity, x, y, angle) SELECT entity, x, y, angle FROM teleportations;

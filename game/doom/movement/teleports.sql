-- Teleporting: a player kills what stands at the exit, and a monster waits for it to leave.

CREATE FUNCTION teleport_daze() RETURNS INTEGER RETURN 18;

-- Whether a thing kills what stands where it arrives. Players do, and so do monsters on map 30, where cubes summon
-- them. MBF21 goes by the cube instead of the map. Doom: PIT_StompThing.
CREATE FUNCTION may_stomp(thing INTEGER, is_summoned BOOLEAN DEFAULT FALSE) RETURNS BOOLEAN
RETURN (SELECT is_player FROM body WHERE entity = thing)
    OR CASE WHEN (SELECT comp_telefrag FROM compatibility) THEN (SELECT map = 30 FROM game) ELSE is_summoned END;

CREATE FUNCTION stomped_by(thing INTEGER, at_x INTEGER, at_y INTEGER)
RETURNS TABLE (entity INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT other.entity, near.rank
    FROM body AS b, things_touching(thing, at_x, at_y, b.radius) AS near
    JOIN body AS other ON other.entity = near.entity
    WHERE b.entity = thing AND other.is_shootable
$$;

-- A monster stays where it is if something stands at the exit, or if a lower entity is bound for it.
CREATE PROCEDURE hold_back_travellers() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM teleports AS t
    WHERE NOT may_stomp(t.entity) AND EXISTS (SELECT FROM stomped_by(t.entity, t.x, t.y));

    DELETE FROM teleports AS t
    USING body AS b
    WHERE b.entity = t.entity AND NOT may_stomp(t.entity)
      AND EXISTS (SELECT FROM teleports AS rival
                  JOIN body AS r ON r.entity = rival.entity
                  WHERE rival.entity < t.entity
                    AND square_distance(rival.x, rival.y, t.x, t.y) < plus(r.radius, b.radius));
END $$;

CREATE SYSTEM wait_for_exits IN teleporting AS CALL hold_back_travellers();

-- A fault kept in Doom's order: Final Doom leaves a thing at its old height.
CREATE VIEW teleport_ends AS
SELECT t.*, s.id AS sector, s.floor_height, s.ceiling_height,
       CASE WHEN in_doom_order() AND complevel() = 4
            THEN (SELECT z FROM position WHERE entity = t.entity) END AS kept_z,
       coalesce(t.silent_z, kept_z, s.floor_height) AS z
FROM teleports AS t
JOIN sectors AS s ON s.id = sector_at(t.x, t.y);

CREATE SYSTEM raise_fog IN teleporting AS
INSERT INTO spawns (cause, type, x, y, z, sound)
SELECT t.entity, teleport_fog_type(), p.x, p.y, p.z, 'telept'::sound
FROM teleports AS t
JOIN position AS p ON p.entity = t.entity
WHERE t.silent_z IS NULL
UNION ALL
SELECT entity, teleport_fog_type(), plus(x, along_x(fixed(20), angle)), plus(y, along_y(fixed(20), angle)),
       z, 'telept'::sound
FROM teleport_ends
WHERE silent_z IS NULL;

-- Doom: EV_Teleport and P_TeleportMove.
CREATE SYSTEM teleport IN teleporting AS
UPDATE position AS p
SET x = t.x, y = t.y, z = t.z, angle = t.angle, floor_z = t.floor_height, ceiling_z = t.ceiling_height,
    dropoff_z = t.floor_height, sector = t.sector, cell = new_cell(p.cell, t.x, t.y),
    known_x = t.x, known_y = t.y, previous_x = t.x, previous_y = t.y, previous_z = t.z,
    link = CASE WHEN in_doom_order() THEN next_link(cell_at(t.x, t.y)) ELSE 0 END
FROM teleport_ends AS t
WHERE p.entity = t.entity;

-- Of two who arrive together, the higher entity comes last, and survives.
CREATE SYSTEM telefrag IN teleporting WHEN (NOT in_doom_order()) AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT v.entity, certain_death(), t.entity, t.entity
FROM teleports AS t, stomped_by(t.entity, t.x, t.y) AS v
WHERE NOT EXISTS (SELECT FROM teleports AS later WHERE later.entity = v.entity AND later.entity > t.entity);

CREATE SYSTEM halt_teleported IN teleporting AS
UPDATE momentum AS m SET x = 0, y = 0, z = 0 FROM teleports AS t WHERE m.entity = t.entity AND t.silent_z IS NULL;

CREATE SYSTEM halt_gaits IN teleporting AS
DELETE FROM gait AS g USING teleports AS t WHERE g.entity = t.entity AND t.silent_z IS NULL;

-- After a silent teleport the momentum turns as far as the thing does.
CREATE SYSTEM turn_momenta IN teleporting WHEN (in_boom()) AS
UPDATE momentum AS m
SET x = minus(along_x(m.x, t.angle - p.angle), along_y(m.y, t.angle - p.angle)),
    y = plus(along_x(m.y, t.angle - p.angle), along_y(m.x, t.angle - p.angle))
FROM teleports AS t
JOIN position AS p ON p.entity = t.entity
WHERE m.entity = t.entity AND t.silent_z IS NOT NULL;

CREATE SYSTEM daze_teleported IN teleporting AS
UPDATE mind AS k
SET reaction_time = teleport_daze()
FROM teleports AS t
JOIN avatar AS a ON a.entity = t.entity
WHERE k.entity = t.entity AND t.silent_z IS NULL;

CREATE SYSTEM teleport_views IN teleporting AS
UPDATE players AS pl
SET view_z = v.z, previous_view_z = v.z, previous_angle = v.angle, bob = v.new_bob
FROM (SELECT old.player, p.angle,
             CASE WHEN t.silent_z IS NULL THEN old.bob ELSE bob_of(t.entity) END AS new_bob,
             CASE WHEN t.silent_z IS NULL THEN plus(p.z, old.view_height)
                  ELSE eye_level(p.z, p.ceiling_z, old.view_height, new_bob, old.is_on_ground) END AS z
      FROM teleports AS t
      JOIN players AS old ON old.entity = t.entity
      JOIN position AS p ON p.entity = t.entity) AS v
WHERE pl.player = v.player;

CREATE SYSTEM forget_teleports IN teleporting AS TRUNCATE teleports;

-- Ice and mud. MBF reads them from the floor whenever it needs them. Boom has only players feel them, and hands them
-- over once a tic, after the players have moved.

SET origin = 'state';

-- Under Boom: the friction and thrust that a player's body has been handed, and keeps until it uses them.
CREATE COMPONENT traction (
    friction INTEGER NOT NULL,
    thrust INTEGER NOT NULL,
    from_x INTEGER NOT NULL DEFAULT 0, -- where its latest glide began
    from_y INTEGER NOT NULL DEFAULT 0,
    drag INTEGER NOT NULL DEFAULT 0    -- the friction for the end of that glide
);

SET origin = 'built_in';

CREATE FUNCTION has_variable_friction() RETURNS BOOLEAN RETURN (SELECT variable_friction FROM compatibility);

-- One row: the muddiest of the floors that a thing stands on, or NULLs. In MBF, wading counts too. MBF: P_GetFriction.
CREATE FUNCTION floor_grip(thing INTEGER) RETURNS TABLE (friction INTEGER, thrust INTEGER) LANGUAGE sql AS $$
    SELECT min(f.friction), arg_min(f.thrust, f.friction)
    FROM things AS t, sectors_touched(thing) AS touched
    JOIN sector_friction AS f ON f.sector = touched.sector
    JOIN sectors AS s ON s.id = touched.sector
    WHERE t.entity = thing AND NOT (t.is_weightless OR t.is_ghost) AND any_bit(s.special, friction_bit())
      AND (t.z <= s.floor_height OR (in_mbf() AND t.z <= water_level(s.id)))
$$;

-- One row. In mud the footing gets better with speed: the thrust doubles at each of three. Boom: P_GetMoveFactor.
CREATE FUNCTION grip_of(thing INTEGER) RETURNS TABLE (friction INTEGER, thrust INTEGER) LANGUAGE sql AS $$
    SELECT friction(), usual_thrust() WHERE NOT has_variable_friction()
    UNION ALL
    SELECT coalesce(g.friction, friction()),
           CASE WHEN g.friction > friction() THEN g.thrust
                WHEN g.friction < friction()
                    THEN g.thrust << ((speed > 15000)::INTEGER + (speed > 30000)::INTEGER + (speed > 60000)::INTEGER)
                ELSE usual_thrust() END
    FROM (SELECT rough_distance(x, y) AS speed FROM momentum WHERE entity = thing) AS m
    LEFT JOIN LATERAL (SELECT friction, thrust FROM floor_grip(thing) WHERE in_mbf()
                       UNION ALL
                       SELECT friction, thrust FROM traction WHERE entity = thing AND NOT in_mbf()) AS g ON TRUE
    WHERE has_variable_friction()
$$;

CREATE FUNCTION is_on_ice(thing INTEGER) RETURNS BOOLEAN RETURN (SELECT friction > friction() FROM grip_of(thing));

-- The share of its speed that a thing keeps at the end of a glide.
CREATE FUNCTION drag_of(thing INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT has_variable_friction() THEN friction()
            WHEN in_mbf() THEN (SELECT friction FROM grip_of(thing))
            ELSE coalesce((SELECT drag FROM traction WHERE entity = thing), friction()) END;

-- Boom: T_Friction.
CREATE SYSTEM hand_over_traction IN drifting WHEN (has_variable_friction() AND NOT in_mbf()) AS
INSERT INTO traction (entity, friction, thrust)
SELECT a.entity, g.friction, g.thrust
FROM avatar AS a
JOIN body AS b ON b.entity = a.entity
LEFT JOIN traction AS old ON old.entity = a.entity,
floor_grip(a.entity) AS g
WHERE b.is_player AND g.friction < coalesce(nullif(old.friction, friction()), highest_fixed())
ON CONFLICT (entity) DO UPDATE SET friction = excluded.friction, thrust = excluded.thrust;

CREATE SYSTEM spend_thrust IN player_motion AS
UPDATE traction AS t SET thrust = usual_thrust() FROM steering AS s
WHERE t.entity = s.entity AND s.can_move AND s.touches_ground;

CREATE SYSTEM note_glide_starts IN movement AS
UPDATE traction AS t SET from_x = p.x, from_y = p.y FROM position AS p WHERE p.entity = t.entity;

-- A body that got nowhere has the usual friction, so that it does not go on bobbing against a wall.
CREATE SYSTEM spend_friction IN movement AS
UPDATE traction AS t
SET drag = CASE WHEN p.x = t.from_x AND p.y = t.from_y THEN friction() ELSE t.friction END, friction = friction()
FROM grounded_gliders AS g
JOIN position AS p ON p.entity = g.entity
WHERE t.entity = g.entity AND NOT g.comes_to_rest;

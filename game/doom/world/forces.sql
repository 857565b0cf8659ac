-- Boom's conveyors, wind, currents and point forces. Each adds to the momentum of the things in its reach, once a tic.

SET origin = 'derived';

-- The cells from which a thing of the usual size can reach the edge of a conveyor.
CREATE TABLE conveyor_edges (cell INTEGER PRIMARY KEY);

SET origin = 'state';

-- Each works while its sector's special has push_bit(). The force is its line's length and direction, in whole units.
-- A point force has a source, and stays where that began.
CREATE TABLE pushers (
    sector INTEGER NOT NULL,
    is_wind BOOLEAN NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    source INTEGER,
    x INTEGER,
    y INTEGER
);

SET origin = 'built_in';

CREATE FUNCTION pusher_type() RETURNS INTEGER RETURN 137;
CREATE FUNCTION puller_type() RETURNS INTEGER RETURN 138;

-- The map's own things have had their turn by now, so they move by a push in the next tic, and the others in this one.
CREATE FUNCTION next_move_tic(thing INTEGER) RETURNS INTEGER
RETURN level_time() + (thing <= (SELECT last_placed FROM level))::INTEGER;

CREATE PROCEDURE list_conveyor_edges() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE conveyor_edges;
    IF in_boom() THEN
        INSERT INTO conveyor_edges
        SELECT DISTINCT c.cell
        FROM (SELECT DISTINCT tag FROM scenery_lines WHERE carries) AS control
        JOIN wad.sectors AS s ON s.tag = control.tag
        JOIN line_faces AS l ON l.sector = s.id,
        cells_along(l.x, l.y, l.dx, l.dy, usual_radius() + fixed(1)) AS c;
    END IF;
END $$;

CREATE SYSTEM derive_conveyor_edges IN level_loading AS CALL list_conveyor_edges();

CREATE VIEW conveyors WITH (shared) AS
SELECT s.id AS sector, wrap_signed(step.x) AS x, wrap_signed(step.y) AS y, s.floor_height,
       CASE WHEN water_level(s.id) > s.floor_height THEN water_level(s.id) ELSE lowest_fixed() END AS surface
FROM scroll_steps AS step
JOIN sectors AS s ON s.id = step.target
WHERE step.kind = 'things' AND (step.x <> 0 OR step.y <> 0);

CREATE VIEW cargo AS
SELECT t.* FROM things AS t JOIN thing_defs AS d ON d.id = t.type WHERE NOT t.is_ghost AND NOT d.is_invisible;

-- A conveyor takes what rests on it, and under water also what floats. Boom: T_Scroll.
CREATE FUNCTION is_carried(z INTEGER, is_weightless BOOLEAN, floor_height INTEGER, surface INTEGER) RETURNS BOOLEAN
RETURN (z <= floor_height AND NOT is_weightless) OR z < surface;

CREATE SYSTEM carry_things IN drifting WHEN (EXISTS (SELECT FROM conveyor_edges) AND EXISTS (SELECT FROM conveyors)) AS
UPDATE momentum AS m
SET x = plus(m.x, c.x), y = plus(m.y, c.y), drift_tic = next_move_tic(m.entity)
FROM cargo AS t
JOIN conveyors AS c ON c.sector = t.sector
WHERE m.entity = t.entity AND is_carried(t.z, t.is_weightless, c.floor_height, c.surface);

-- Those whose centre is in another sector. Finding them takes a look at the lines, which few things need.
CREATE SYSTEM carry_straddlers IN drifting
WHEN (EXISTS (SELECT FROM conveyor_edges) AND EXISTS (SELECT FROM conveyors)) AS
UPDATE momentum AS m
SET x = plus(m.x, push.x), y = plus(m.y, push.y), drift_tic = next_move_tic(m.entity)
FROM (SELECT t.entity, sum(c.x) AS x, sum(c.y) AS y
      FROM cargo AS t, sectors_reached(t.x, t.y, t.radius, t.sector) AS r
      JOIN conveyors AS c ON c.sector = r.sector
      WHERE (t.radius > usual_radius() OR cell_at(t.x, t.y) IN (SELECT cell FROM conveyor_edges))
        AND is_carried(t.z, t.is_weightless, c.floor_height, c.surface)
      GROUP BY t.entity) AS push
WHERE m.entity = push.entity;

-- Boom: P_SpawnPushers.
CREATE PROCEDURE list_pushers() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE pushers;
    IF (SELECT allow_pushers FROM compatibility) THEN
        INSERT INTO pushers (sector, is_wind, dx, dy, source, x, y)
        SELECT s.id, l.effect = 'wind', l.dx >> 16, l.dy >> 16, p.entity, p.x, p.y
        FROM scenery_lines AS l
        JOIN sectors AS s ON s.tag = l.tag
        LEFT JOIN (SELECT sector, max(entity) AS entity FROM things
                   WHERE type IN (pusher_type(), puller_type()) GROUP BY sector) AS sources
               ON sources.sector = s.id AND l.effect = 'point_force'
        LEFT JOIN position AS p ON p.entity = sources.entity
        WHERE l.effect IN ('wind', 'current') OR p.entity IS NOT NULL;
    END IF;
END $$;

CREATE SYSTEM find_pushers IN level_ready AS CALL list_pushers();

CREATE VIEW working_pushers AS
SELECT p.*, s.floor_height FROM pushers AS p JOIN sectors AS s ON s.id = p.sector WHERE any_bit(s.special, push_bit());

-- Only players feel these. Wind has half its force on the ground or in water, and none under it; a current needs the
-- ground or water. Each unit of the line's length gives a 128th of a unit a tic. Boom: T_Pusher.
CREATE VIEW gusts AS
SELECT entity, CASE WHEN is_still THEN 0 ELSE (dx >> is_halved::INTEGER) * (fixed(1) / 128) END AS x,
       CASE WHEN is_still THEN 0 ELSE (dy >> is_halved::INTEGER) * (fixed(1) / 128) END AS y
FROM (SELECT t.entity, p.dx, p.dy, water_level(p.sector) AS surface,
             t.z > coalesce(surface, CASE WHEN p.is_wind THEN t.floor_z ELSE p.floor_height END) AS is_aloft,
             p.is_wind AND NOT is_aloft AS is_halved,
             CASE WHEN p.is_wind THEN is_halved AND coalesce(pl.view_z < surface, FALSE) ELSE is_aloft END AS is_still
      FROM avatar AS a
      JOIN players AS pl ON pl.player = a.player
      JOIN things AS t ON t.entity = a.entity,
      sectors_touched(a.entity) AS touched
      JOIN working_pushers AS p ON p.sector = touched.sector
      WHERE p.source IS NULL AND t.is_player AND NOT (t.is_weightless OR t.is_ghost)) AS exposed;

-- A point force reaches twice its line's length, on what can see its source. In Boom it fades evenly and moves only
-- players. In MBF it fades with the square of the distance, and moves whatever lives. Boom: PIT_PushThing.
CREATE VIEW attractions AS
SELECT entity, along_x(speed, direction) AS x, along_y(speed, direction) AS y
FROM (SELECT t.entity, p.source, minus(t.x, p.x) AS east, minus(t.y, p.y) AS north,
             p.strength - (rough_distance(east, north) >> 17) AS left_over,
             CASE WHEN in_mbf() THEN wrap_signed((p.strength::BIGINT << 23)
                                                 / ((east >> 16)::BIGINT * (east >> 16)
                                                    + (north >> 16)::BIGINT * (north >> 16) + 1))
                  ELSE left_over * (fixed(1) / 256) END AS speed,
             bearing(t.x, t.y, p.x, p.y) + CASE WHEN origin.type = pusher_type() THEN deg(180) ELSE 0 END AS direction
      FROM (SELECT *, rough_distance(dx, dy) AS strength FROM working_pushers) AS p
      JOIN body AS origin ON origin.entity = p.source,
      cells_around(p.x, p.y, fixed(least(2 * p.strength, 16383))) AS c
      JOIN things AS t ON t.cell = c.cell
      WHERE NOT t.is_ghost
        AND CASE WHEN in_mbf() THEN t.is_shootable OR is_sentient(t.entity) ELSE t.is_player AND NOT t.is_weightless END
     ) AS nearby
WHERE left_over > 0 AND speed > 0 AND can_see(entity, source);

CREATE SYSTEM push_things IN drifting WHEN (EXISTS (SELECT FROM pushers)) AS
UPDATE momentum AS m
SET x = plus(m.x, push.x), y = plus(m.y, push.y), drift_tic = next_move_tic(m.entity)
FROM (SELECT entity, sum(x) AS x, sum(y) AS y
      FROM (SELECT * FROM gusts UNION ALL SELECT * FROM attractions) AS pushes
      GROUP BY entity) AS push
WHERE m.entity = push.entity;

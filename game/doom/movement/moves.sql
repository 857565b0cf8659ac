-- A round of moves. Each is judged against the positions from before the round, and those that pass are made.

SET origin = 'state';

-- Where things want to go, at most one row for each. The schedule `colliding` turns them into outcomes.
CREATE TABLE moves (entity INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL);

-- The schedule `moving` makes those that are allowed. Whoever began the round reads them, then empties the table.
CREATE TABLE outcomes (
    entity INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    sector INTEGER NOT NULL,
    floor_z INTEGER NOT NULL,
    ceiling_z INTEGER NOT NULL,
    is_allowed BOOLEAN NOT NULL,
    is_step BOOLEAN NOT NULL DEFAULT FALSE, -- a walker's feet follow the floor at once
    meets_special BOOLEAN NOT NULL,
    meets_sky BOOLEAN NOT NULL DEFAULT FALSE,
    obstacle INTEGER,
    obstacle_rank BIGINT,
    dropoff_z INTEGER
);

SET origin = 'built_in';

-- Doom: P_TryMove.
CREATE SYSTEM judge_moves IN colliding AS
INSERT INTO outcomes (entity, x, y, sector, floor_z, ceiling_z, is_allowed, meets_special, meets_sky,
                      obstacle, obstacle_rank, dropoff_z)
SELECT m.entity, m.x, m.y, p.sector, p.floor_z, p.ceiling_z, p.is_open AND o.entity IS NULL, p.meets_special,
       p.meets_sky AND o.entity IS NULL, o.entity, o.rank, p.lowest_floor
FROM moves AS m, passage(m.entity, m.x, m.y, may_glide_off(m.entity)) AS p, obstacle_at(m.entity, m.x, m.y) AS o;

CREATE SYSTEM forget_moves IN colliding AS TRUNCATE moves;

-- Even a move that is refused picks things up.
CREATE SYSTEM touch_pickups IN colliding AS
INSERT INTO touches (toucher, item, rank)
SELECT o.entity, p.item, p.rank
FROM outcomes AS o
JOIN avatar AS a ON a.entity = o.entity,
pickups_met(o.entity, o.x, o.y, o.obstacle_rank) AS p;

CREATE PROCEDURE take_pickups() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE touching;
    TRUNCATE touches;
END $$;

CREATE SYSTEM take_touched IN colliding WHEN (EXISTS (SELECT FROM touches)) AS CALL take_pickups();

CREATE SYSTEM make_moves IN colliding AS RUN SCHEDULE moving;

-- A fault kept on purpose: if only heights bar a player's way, at lines that he touches already, MBF leaves him where
-- he is but counts the move as made. So he does not slide.
CREATE SYSTEM excuse_stuck_players IN colliding WHEN (in_mbf()) AS
UPDATE outcomes AS o
SET is_allowed = TRUE
FROM players AS pl
WHERE o.entity = pl.entity AND NOT o.is_allowed AND o.obstacle IS NULL
  AND EXISTS (SELECT FROM limiting_lines(o.entity, o.x, o.y) AS l
              WHERE first_wall(o.entity, o.x, o.y) = last_rank()
                AND (l.ceiling_line IS NULL OR is_touching(o.entity, l.ceiling_line))
                AND (l.floor_line IS NULL OR is_touching(o.entity, l.floor_line)));

-- The way that the first conveyor runs, as -1, 0 or 1 on each axis, while things glide. NULLs if none runs along
-- an axis.
CREATE VIEW traffic WITH (shared) AS
SELECT arg_min(clamp(x, -1, 1), sector) AS x, arg_min(clamp(y, -1, 1), sector) AS y
FROM conveyors
WHERE (x = 0 OR y = 0) AND EXISTS (SELECT FROM gliders);

-- Moves are judged against the old positions, so two solid things may be bound for one place. The lower entity gets it.
-- To find each pair once, only the thing in the lower cell looks for the other. Two that go the same way along an axis
-- cannot meet, since the one behind has kept clear of where the other was. So those in a conveyor's traffic do not
-- look at all, and the rest look all round.
CREATE SYSTEM refuse_clashes IN moving WHEN (NOT in_doom_order() AND (SELECT count(*) > 1 FROM outcomes)) AS
WITH solid_moves AS MATERIALIZED (
    SELECT o.entity, o.x, o.y, b.radius, cell_at(o.x, o.y) AS cell,
           in_boom() AND coalesce(clamp(minus(o.x, p.x), -1, 1) = (SELECT x FROM traffic)
                                  AND clamp(minus(o.y, p.y), -1, 1) = (SELECT y FROM traffic)
                                  AND square_distance(p.x, p.y, o.x, o.y) <= b.radius, FALSE) AS is_in_traffic
    FROM outcomes AS o
    JOIN body AS b ON b.entity = o.entity
    LEFT JOIN position AS p ON p.entity = o.entity
    WHERE o.is_allowed AND b.is_solid AND NOT b.is_ghost
), losers AS MATERIALIZED (
    SELECT greatest(mover.entity, rival.entity) AS entity
    FROM solid_moves AS mover, cells_around(mover.x, mover.y, plus(mover.radius, widest_radius())) AS c
    JOIN solid_moves AS rival ON rival.cell = c.cell
    WHERE NOT (in_boom() AND mover.is_in_traffic) AND rival.entity <> mover.entity
      AND (c.cell >= mover.cell OR (in_boom() AND (SELECT x IS NOT NULL FROM traffic)))
      AND square_distance(rival.x, rival.y, mover.x, mover.y) < plus(rival.radius, mover.radius)
)
UPDATE outcomes SET is_allowed = FALSE WHERE entity IN (SELECT entity FROM losers);

-- Doom: the end of P_TryMove, which calls P_CrossSpecialLine.
CREATE SYSTEM cross_lines IN moving WHEN (EXISTS (SELECT FROM outcomes WHERE meets_special)) AS
INSERT INTO line_triggers (line, entity, kind, from_back)
SELECT m.line, o.entity, 'cross', is_behind(p.x, p.y, m.line) AS from_back
FROM outcomes AS o
JOIN position AS p ON p.entity = o.entity,
lines_met(o.entity, o.x, o.y) AS m
JOIN special_lines AS s ON s.line = m.line
WHERE o.is_allowed AND o.meets_special
  AND is_behind(p.x, p.y, m.line) <> is_behind(o.x, o.y, m.line)
GROUP BY o.entity, m.line, is_behind(p.x, p.y, m.line)
ORDER BY o.entity, min(m.rank) DESC;

CREATE FUNCTION new_cell(old_cell INTEGER, at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN CASE WHEN old_cell = no_cell() THEN old_cell ELSE cell_at(at_x, at_y) END;

-- Doom: P_SetThingPosition.
CREATE SYSTEM move_horizontally IN moving AS
UPDATE position AS p
SET x = o.x, y = o.y, known_x = o.x, known_y = o.y,
    z = CASE WHEN o.is_step AND NOT (in_doom_order() AND EXISTS (SELECT FROM line_triggers)) THEN o.floor_z
             ELSE p.z END,
    floor_z = o.floor_z, ceiling_z = o.ceiling_z, sector = o.sector, cell = new_cell(p.cell, o.x, o.y)
FROM outcomes AS o
WHERE p.entity = o.entity AND o.is_allowed;

CREATE SYSTEM link_moved IN moving WHEN (in_doom_order()) AS
UPDATE position AS p
SET link = next_link(p.cell)
FROM outcomes AS o
WHERE p.entity = o.entity AND o.is_allowed AND p.cell >= 0;

CREATE PROCEDURE end_round() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE outcomes;
    CALL settle();
END $$;

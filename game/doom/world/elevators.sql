-- Boom's elevators, whose floor and ceiling move as one, and its lines that change a floor without moving it.

-- Both planes of each elevator that is called. Boom: EV_DoElevator.
CREATE VIEW elevator_planes AS
WITH calls AS (
    SELECT a.sector, a.motion, s.floor_height, s.ceiling_height,
           CASE WHEN d.direction IS NULL THEN front.floor_height
                ELSE height_of(s.id, d.top, s.floor_height, s.ceiling_height) END AS goal,
           coalesce(d.direction, CASE WHEN goal > s.floor_height THEN 1 ELSE -1 END) AS way
    FROM activated_sectors AS a
    JOIN motion_defs AS d ON d.name = a.motion
    JOIN sectors AS s ON s.id = a.sector
    JOIN sectors AS front ON front.id = a.front_sector
    WHERE a.effect = 'elevate'
    QUALIFY row_number() OVER (PARTITION BY a.sector ORDER BY a.id) = 1
)
SELECT sector, lane, CASE WHEN lane = 0 THEN motion ELSE 'elevator ceiling' END AS motion, way,
       CASE WHEN lane = 0 THEN goal ELSE plus(goal, minus(ceiling_height, floor_height)) END AS goal
FROM calls, generate_series(0, 1) AS lanes (lane);

CREATE SYSTEM call_elevators IN activating WHEN (is_activated('elevate')) AS
INSERT INTO movers (sector, lane, motion, direction, bottom, top)
SELECT sector, lane, motion, way, goal, goal
FROM elevator_planes
WHERE NOT is_moving(sector, 'floor') AND NOT is_moving(sector, 'ceiling');

-- Boom: EV_DoChange.
CREATE SYSTEM copy_floors IN activating WHEN (is_activated('copy_front') OR is_activated('copy_neighbour')) AS
UPDATE sectors AS s
SET floor_flat = model.floor_flat, special = model.special
FROM activated_sectors AS a
JOIN sectors AS own ON own.id = a.sector
JOIN sectors AS model
  ON model.id = CASE WHEN a.effect = 'copy_front' THEN a.front_sector
                     ELSE neighbour_at(a.sector, own.floor_height, FALSE) END
WHERE s.id = a.sector AND a.effect IN ('copy_front', 'copy_neighbour');

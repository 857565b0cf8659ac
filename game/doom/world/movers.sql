-- Doors, lifts, floors, ceilings and crushers are one machine, which rules/motions.sql tells how to behave.

SET origin = 'state';

-- A sector has at most one mover, and ignores further orders until that has finished.
CREATE TABLE movers (
    sector INTEGER PRIMARY KEY,
    motion TEXT NOT NULL,
    direction INTEGER NOT NULL,
    bottom INTEGER NOT NULL,
    top INTEGER NOT NULL,
    wait INTEGER NOT NULL DEFAULT 0, -- tics before it sets off in `direction`
    is_stopped BOOLEAN NOT NULL DEFAULT FALSE,
    is_slowed BOOLEAN NOT NULL DEFAULT FALSE,
    final_flat INTEGER,              -- given to the sector on arrival
    final_special INTEGER,
    turn INTEGER                     -- its place among the entities, in Doom's order
);

-- For start_motions(). Of the orders for one sector, that of the lowest rank is obeyed.
CREATE TABLE motion_orders (
    sector INTEGER NOT NULL,
    motion TEXT NOT NULL,
    rank INTEGER NOT NULL DEFAULT 0,
    model INTEGER -- the sector that a makeover copies
);

-- This tic's travel of each mover that is under way.
CREATE TABLE strokes (
    sector INTEGER NOT NULL,
    is_floor BOOLEAN NOT NULL,
    old_height INTEGER NOT NULL,
    new_height INTEGER NOT NULL,
    arrives BOOLEAN NOT NULL,
    squeezes BOOLEAN NOT NULL,  -- floor and ceiling come closer
    crushes BOOLEAN NOT NULL,
    gives_way BOOLEAN NOT NULL, -- it is taken back if something does not fit
    is_blocked BOOLEAN NOT NULL DEFAULT FALSE
);

SET origin = 'built_in';

CREATE FUNCTION is_moving(here INTEGER) RETURNS BOOLEAN RETURN EXISTS (SELECT FROM movers WHERE sector = here);

CREATE VIEW motions AS
SELECT m.*, d.family, d.speed, d.when_blocked, d.crushes, d.is_relentless, d.travel_sound, d.stop_sound,
       CASE WHEN m.direction > 0 THEN m.top ELSE m.bottom END AS goal,
       CASE WHEN m.direction > 0 THEN d.top_wait ELSE d.bottom_wait END AS wait_at_goal,
       CASE WHEN m.direction > 0 THEN d.up_sound ELSE d.down_sound END AS start_sound,
       CASE WHEN m.direction > 0 THEN d.down_sound ELSE d.up_sound END AS return_sound,
       d.top_wait IS NULL AND d.bottom_wait IS NULL AND m.direction <> d.direction AS is_astray
FROM movers AS m
JOIN motion_defs AS d ON d.name = m.motion;

-- Doom: EV_DoDoor, EV_DoPlat, EV_DoFloor and EV_DoCeiling.
CREATE PROCEDURE start_motions() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM motion_orders AS o
    WHERE is_moving(o.sector) OR o.rank > (SELECT min(rank) FROM motion_orders WHERE sector = o.sector);

    IF in_doom_order() THEN
        INSERT INTO draws
        SELECT o.sector, 'lift_direction' FROM motion_orders AS o JOIN motion_defs AS d ON d.name = o.motion
        WHERE d.direction IS NULL
        ORDER BY o.rank, o.sector;
    END IF;

    INSERT INTO movers (sector, motion, direction, bottom, top, wait)
    SELECT o.sector, o.motion,
           coalesce(d.direction, 1 - 2 * (roll(o.sector, 'lift_direction') & 1)),
           plus(height_of(s.id, d.bottom, s.floor_height, s.ceiling_height), fixed(d.above_bottom)),
           plus(height_of(s.id, d.top, s.floor_height, s.ceiling_height), fixed(d.above_top)),
           d.delay
    FROM motion_orders AS o
    JOIN motion_defs AS d ON d.name = o.motion
    JOIN sectors AS s ON s.id = o.sector
    ON CONFLICT DO NOTHING;
    CALL number_thinkers();

    IF EXISTS (SELECT FROM motion_orders AS o JOIN motion_defs AS d ON d.name = o.motion
               WHERE d.makeover <> 'none') THEN
        CALL arrange_makeovers();
    END IF;

    INSERT INTO sounds (sound, sector)
    SELECT m.start_sound, m.sector
    FROM motion_orders AS o
    JOIN motions AS m ON m.sector = o.sector
    JOIN sectors AS s ON s.id = o.sector
    WHERE m.wait = 0 AND NOT (m.family = 'door' AND m.direction > 0 AND s.ceiling_height = m.top);

    TRUNCATE motion_orders;
END $$;

-- A makeover gives a moving floor another sector's flat, and perhaps its special, either at once or on arrival.
CREATE PROCEDURE arrange_makeovers() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sectors AS s
    SET floor_flat = model.floor_flat,
        special = CASE d.makeover WHEN 'model_flat' THEN s.special WHEN 'model_flat_made_safe' THEN 0
                                  ELSE model.special END
    FROM motion_orders AS o
    JOIN motion_defs AS d ON d.name = o.motion
    JOIN sectors AS model ON model.id = o.model
    WHERE s.id = o.sector AND d.makeover IN ('model_flat', 'model_flat_made_safe', 'model_flat_and_special');

    UPDATE movers AS m
    SET final_flat = destinations.floor_flat, final_special = destinations.special
    FROM (SELECT o.sector, n.floor_flat, n.special
          FROM motion_orders AS o
          JOIN motion_defs AS d ON d.name = o.motion
          JOIN motions AS started ON started.sector = o.sector
          JOIN borders AS b ON b.sector = o.sector
          JOIN sectors AS n ON n.id = b.across
          WHERE d.makeover = 'destination' AND n.floor_height = started.goal
          QUALIFY row_number() OVER (PARTITION BY o.sector ORDER BY b.line) = 1) AS destinations
    WHERE m.sector = destinations.sector;
END $$;

-- A fault kept in Doom's order: stairs never set their flag for crushing, and what it holds hurts but does not persist.
CREATE FUNCTION crushes_by_oversight(motion TEXT) RETURNS BOOLEAN
RETURN in_doom_order() AND complevel() < 9 AND motion IN ('stairs', 'fast stairs');

-- A mover arrives on the tic when it would pass its goal, not when it reaches it. Doom: T_MovePlane.
CREATE SYSTEM plan_strokes IN sector_motion AS
INSERT INTO strokes (sector, is_floor, old_height, new_height, arrives, squeezes, crushes, gives_way)
WITH attempts AS (
    SELECT m.*,
           moves_floor(m.family) AS is_floor,
           CASE WHEN is_floor THEN s.floor_height ELSE s.ceiling_height END AS height,
           clamp(m.direction, -1, 1) AS way,
           height::BIGINT + way * CASE WHEN m.is_slowed THEN m.speed >> 3 ELSE m.speed END AS reached,
           (reached - m.goal) * way > 0 AS arrives,
           is_floor = (m.direction > 0) AS squeezes
    FROM motions AS m
    JOIN sectors AS s ON s.id = m.sector
    WHERE m.wait = 0 AND NOT m.is_stopped AND has_turn(m.turn)
)
SELECT sector, is_floor, height, CASE WHEN arrives THEN goal ELSE reached END, arrives, squeezes,
       (crushes OR crushes_by_oversight(motion)) AND squeezes,
       arrives OR CASE WHEN squeezes THEN NOT is_relentless ELSE is_floor END
FROM attempts;

CREATE SYSTEM announce_departures IN sector_motion AS
INSERT INTO sounds (sound, sector)
SELECT start_sound, sector FROM motions WHERE wait = 1 AND NOT is_stopped AND has_turn(turn);

CREATE SYSTEM count_down_waits IN sector_motion AS
UPDATE movers SET wait = wait - 1 WHERE wait > 0 AND NOT is_stopped AND has_turn(turn);

-- Puts the planes where the strokes lead, or the blocked ones back where they were, and finds what does not fit.
CREATE PROCEDURE shift_planes(is_retreat BOOLEAN) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sectors AS s
    SET floor_height = CASE WHEN k.is_floor THEN k.height ELSE s.floor_height END,
        ceiling_height = CASE WHEN k.is_floor THEN s.ceiling_height ELSE k.height END,
        known_floor_height = CASE WHEN k.is_floor THEN k.height ELSE s.known_floor_height END,
        known_ceiling_height = CASE WHEN k.is_floor THEN s.known_ceiling_height ELSE k.height END
    FROM (SELECT sector, is_floor, CASE WHEN is_blocked AND gives_way THEN old_height ELSE new_height END AS height
          FROM strokes) AS k
    WHERE s.id = k.sector;

    INSERT INTO moved_sectors (sector, crushes)
    SELECT sector, crushes FROM strokes WHERE NOT is_retreat OR (is_blocked AND gives_way);

    CALL refit_things();

    UPDATE strokes AS k SET is_blocked = TRUE FROM moved_sectors AS m WHERE m.is_blocked AND k.sector = m.sector;
    TRUNCATE moved_sectors;
END $$;

CREATE PROCEDURE meet_obstructions() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM strokes WHERE is_blocked AND gives_way) THEN
        CALL shift_planes(TRUE);
    END IF;

    DELETE FROM strokes WHERE NOT (arrives OR (is_blocked AND squeezes));

    INSERT INTO sounds (sound, sector)
    SELECT m.return_sound, m.sector
    FROM strokes AS k
    JOIN motions AS m ON m.sector = k.sector
    WHERE NOT k.arrives AND m.when_blocked = 'reverse';

    UPDATE movers AS m
    SET direction = CASE WHEN d.when_blocked = 'reverse' THEN -m.direction ELSE m.direction END,
        is_slowed = d.when_blocked = 'slow_down'
    FROM strokes AS k, motion_defs AS d
    WHERE NOT k.arrives AND m.sector = k.sector AND d.name = m.motion;
END $$;

-- A quirk kept on purpose: a one-way door that was turned round by hand never finishes, until it is turned again.
CREATE VIEW arrived_motions AS
SELECT m.* FROM strokes AS k JOIN motions AS m ON m.sector = k.sector WHERE k.arrives AND NOT m.is_astray;

CREATE PROCEDURE end_journeys() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sounds (sound, sector) SELECT stop_sound, sector FROM arrived_motions;

    UPDATE sectors AS s
    SET floor_flat = a.final_flat, special = a.final_special
    FROM arrived_motions AS a
    WHERE s.id = a.sector AND a.final_flat IS NOT NULL;

    DELETE FROM movers AS m USING arrived_motions AS a WHERE m.sector = a.sector AND a.wait_at_goal IS NULL;

    UPDATE movers AS m
    SET direction = -m.direction, wait = a.wait_at_goal, is_slowed = FALSE
    FROM arrived_motions AS a
    WHERE m.sector = a.sector;
END $$;

-- Doom: T_VerticalDoor, T_PlatRaise, T_MoveFloor and T_MoveCeiling.
CREATE PROCEDURE make_strokes() LANGUAGE plpgsql AS $$
BEGIN
    CALL shift_planes(FALSE);
    IF level_time() % 8 = 0 THEN
        INSERT INTO sounds (sound, sector)
        SELECT m.travel_sound, m.sector FROM strokes AS k JOIN motions AS m ON m.sector = k.sector;
    END IF;
    IF EXISTS (SELECT FROM strokes WHERE is_blocked) THEN
        CALL meet_obstructions();
    END IF;
    IF EXISTS (SELECT FROM strokes WHERE arrives) THEN
        CALL end_journeys();
    END IF;
    TRUNCATE strokes;
END $$;

CREATE SYSTEM move_sectors IN sector_motion WHEN (EXISTS (SELECT FROM strokes)) AS
CALL make_strokes();

CREATE SYSTEM forget_movers IN level_start AS TRUNCATE movers;

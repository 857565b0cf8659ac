-- Doors, lifts, floors, ceilings and crushers are one machine, which rules/motions.sql tells how to behave.

SET origin = 'state';

-- A sector has at most one mover in each lane, and ignores further orders until that has finished. Doom has only lane
-- 0. Boom gives ceilings lane 1, so that they can move at the same time as floors. For lanes below 0, see
-- turns/doubles.sql.
CREATE TABLE movers (
    sector INTEGER NOT NULL,
    motion TEXT NOT NULL,
    direction INTEGER NOT NULL,
    bottom INTEGER NOT NULL,
    top INTEGER NOT NULL,
    wait INTEGER NOT NULL DEFAULT 0, -- tics before it sets off in `direction`
    is_stopped BOOLEAN NOT NULL DEFAULT FALSE,
    is_slowed BOOLEAN NOT NULL DEFAULT FALSE,
    final_flat INTEGER,              -- given to the sector on arrival
    final_special INTEGER,
    turn INTEGER,                    -- its place among the entities, in Doom's order
    lane INTEGER NOT NULL DEFAULT 0,
    is_later BOOLEAN,                -- in waves, it moves after the other lane's; NULL until that is decided
    light_tag INTEGER,               -- of the sectors whose light follows a door
    flight INTEGER,                  -- the first step of its generalized stairs
    PRIMARY KEY (sector, lane)
);

-- For start_motions(). Of the orders for one lane of a sector, that of the lowest rank is obeyed.
CREATE TABLE motion_orders (
    sector INTEGER NOT NULL,
    motion TEXT NOT NULL,
    rank INTEGER NOT NULL DEFAULT 0,
    model INTEGER, -- the sector that a makeover copies
    light_tag INTEGER
);

-- This tic's travel of each mover that is under way, and never of two in one sector.
CREATE TABLE strokes (
    sector INTEGER NOT NULL,
    is_floor BOOLEAN NOT NULL,
    old_height INTEGER NOT NULL,
    new_height INTEGER NOT NULL,
    arrives BOOLEAN NOT NULL,
    squeezes BOOLEAN NOT NULL,  -- floor and ceiling come closer
    crushes BOOLEAN NOT NULL,
    gives_way BOOLEAN NOT NULL, -- it is taken back if something does not fit
    is_blocked BOOLEAN NOT NULL DEFAULT FALSE,
    lane INTEGER NOT NULL DEFAULT 0
);

SET origin = 'built_in';

CREATE FUNCTION lane_of(kind motion_family) RETURNS INTEGER RETURN (in_boom() AND NOT moves_floor(kind))::INTEGER;

-- Whether a sector is too busy for a motion of that family. Boom: P_SectorActive.
CREATE FUNCTION is_moving(here INTEGER, kind motion_family DEFAULT 'floor') RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM movers WHERE sector = here AND lane = lane_of(kind));

-- A fault kept in Doom's order: stairs never set their flag for crushing, and what it holds hurts but does not persist.
-- Boom sets it for the fast ones.
CREATE FUNCTION crushes_by_oversight(motion TEXT) RETURNS BOOLEAN
RETURN CASE WHEN in_boom() THEN motion = 'fast stairs' ELSE in_doom_order() AND motion IN ('stairs', 'fast stairs') END;

-- Under Boom, a rising platform that was turned back ends at the bottom.
CREATE VIEW motions AS
SELECT m.*, d.family, d.when_blocked, d.is_relentless, d.pauses, d.travel_sound, d.stop_sound,
       CASE WHEN m.is_slowed THEN coalesce(d.slow_speed, d.speed >> 3) ELSE d.speed END AS speed,
       d.crushes OR crushes_by_oversight(m.motion) AS crushes,
       CASE WHEN m.direction > 0 THEN m.top ELSE m.bottom END AS goal,
       CASE WHEN m.direction > 0 THEN d.top_wait
            WHEN has_doom_floors() OR NOT (d.family = 'lift' AND d.direction IS NOT DISTINCT FROM 1) THEN d.bottom_wait
       END AS wait_at_goal,
       CASE WHEN m.direction > 0 THEN d.up_sound ELSE d.down_sound END AS start_sound,
       CASE WHEN m.direction > 0 THEN d.down_sound ELSE d.up_sound END AS return_sound,
       d.top_wait IS NULL AND d.bottom_wait IS NULL AND coalesce(m.direction <> d.direction, FALSE) AS is_astray
FROM movers AS m
JOIN motion_defs AS d ON d.name = m.motion;

CREATE VIEW ordered_motions AS
SELECT o.*, lane_of(d.family) AS lane, d.* EXCLUDE (name)
FROM motion_orders AS o
JOIN motion_defs AS d ON d.name = o.motion;

-- Doom: EV_DoDoor, EV_DoPlat, EV_DoFloor and EV_DoCeiling.
CREATE PROCEDURE start_motions() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM motion_orders AS o
    USING motion_defs AS d
    WHERE d.name = o.motion
      AND (is_moving(o.sector, d.family)
           OR o.rank > (SELECT min(rank) FROM ordered_motions WHERE sector = o.sector AND lane = lane_of(d.family)));

    IF in_doom_order() THEN
        INSERT INTO draws (entity, reason, stream)
        SELECT sector, 'lift_direction',
               CASE WHEN motion = 'endless lift' THEN 'lift'::stream ELSE 'generalized_lift' END
        FROM ordered_motions WHERE direction IS NULL ORDER BY rank, sector;
    END IF;

    INSERT INTO movers (sector, lane, motion, direction, bottom, top, wait, light_tag)
    SELECT o.sector, o.lane, o.motion,
           coalesce(o.direction, 1 - 2 * (roll(o.sector, 'lift_direction') & 1)),
           plus(height_of(s.id, o.bottom, s.floor_height, s.ceiling_height), fixed(o.above_bottom)),
           plus(height_of(s.id, o.top, s.floor_height, s.ceiling_height), fixed(o.above_top)),
           o.delay, o.light_tag
    FROM ordered_motions AS o
    JOIN sectors AS s ON s.id = o.sector
    ON CONFLICT DO NOTHING;
    CALL number_thinkers();

    IF EXISTS (SELECT FROM ordered_motions WHERE makeover <> 'none') THEN
        CALL arrange_makeovers();
    END IF;

    INSERT INTO sounds (sound, sector)
    SELECT m.start_sound, m.sector
    FROM ordered_motions AS o
    JOIN motions AS m ON m.sector = o.sector AND m.lane = o.lane
    JOIN sectors AS s ON s.id = o.sector
    WHERE m.wait = 0 AND NOT (m.family = 'door' AND m.direction > 0 AND s.ceiling_height = m.top);

    TRUNCATE motion_orders;
END $$;

-- The special that a makeover gives, or NULL if it leaves the sector's own.
CREATE FUNCTION made_over(kind makeover, model_special INTEGER) RETURNS INTEGER
RETURN CASE kind WHEN 'model_flat' THEN NULL WHEN 'model_flat_made_safe' THEN 0 ELSE model_special END;

-- A makeover gives a moving plane another sector's flat, and perhaps its special, either at once or on arrival.
CREATE PROCEDURE arrange_makeovers() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sectors AS s
    SET floor_flat = model.floor_flat, special = coalesce(made_over(o.makeover, model.special), s.special)
    FROM ordered_motions AS o
    JOIN sectors AS model ON model.id = o.model
    WHERE s.id = o.sector AND o.makeover NOT IN ('none', 'destination') AND o.arrival_model IS NULL;

    UPDATE movers AS m
    SET final_flat = CASE WHEN moves_floor(o.family) THEN model.floor_flat ELSE model.ceiling_flat END,
        final_special = made_over(o.makeover, model.special)
    FROM ordered_motions AS o
    JOIN motions AS started ON started.sector = o.sector AND started.lane = o.lane
    JOIN sectors AS model
      ON model.id = CASE WHEN o.arrival_model = 'front' THEN o.model
                         ELSE neighbour_at(o.sector, started.goal, coalesce(o.arrival_model = 'ceiling', FALSE)) END
    WHERE m.sector = o.sector AND m.lane = o.lane
      AND (o.makeover = 'destination' OR (o.makeover <> 'none' AND o.arrival_model IS NOT NULL));
END $$;

-- Of two movers that start at once in a sector, the one that closes in on the other goes first, as in an elevator, and
-- otherwise the ceiling.
CREATE FUNCTION lane_rank(lane INTEGER, direction INTEGER) RETURNS INTEGER
RETURN 2 * ((lane = 0) <> (direction > 0))::INTEGER + (lane = 0)::INTEGER;

-- Two movers of one sector go in the order in which they started.
CREATE SYSTEM order_lanes IN sector_motion
WHEN (in_boom() AND NOT in_doom_order() AND EXISTS (SELECT FROM movers WHERE is_later IS NULL)) AS
UPDATE movers AS m
SET is_later = queue.place > 1
FROM (SELECT sector, lane,
             row_number() OVER (PARTITION BY sector ORDER BY is_later NULLS LAST, lane_rank(lane, direction)) AS place
      FROM movers) AS queue
WHERE m.sector = queue.sector AND m.lane = queue.lane;

CREATE FUNCTION is_due(turn INTEGER, is_later BOOLEAN, in_later_round BOOLEAN) RETURNS BOOLEAN
RETURN CASE WHEN in_doom_order() THEN in_wave(turn) ELSE coalesce(is_later, FALSE) = in_later_round END;

-- A mover arrives on the tic when it would pass its goal, not when it reaches it. Under Boom neither plane passes the
-- other, a door shuts on the floor wherever that has got to, and a floor never closes in on what it crushes.
-- Doom: T_MovePlane.
CREATE FUNCTION next_strokes(in_later_round BOOLEAN)
RETURNS TABLE (sector INTEGER, lane INTEGER, is_floor BOOLEAN, old_height INTEGER, new_height INTEGER, arrives BOOLEAN,
               squeezes BOOLEAN, crushes BOOLEAN, gives_way BOOLEAN) LANGUAGE sql AS $$
    WITH attempts AS (
        SELECT m.*,
               moves_floor(m.family) AS is_floor,
               CASE WHEN is_floor THEN s.floor_height ELSE s.ceiling_height END AS height,
               clamp(m.direction, -1, 1) AS way,
               is_floor = (m.direction > 0) AS squeezes,
               CASE WHEN in_boom() AND squeezes AND m.family = 'door' THEN s.floor_height
                    WHEN has_doom_floors() OR NOT squeezes THEN m.goal
                    WHEN is_floor THEN least(m.goal, s.ceiling_height)
                    ELSE greatest(m.goal, s.floor_height) END AS stop,
               height::BIGINT + way * m.speed AS reached,
               (reached - stop) * way > 0 AS arrives
        FROM motions AS m
        JOIN sectors AS s ON s.id = m.sector
        WHERE m.wait = 0 AND NOT m.is_stopped AND is_due(m.turn, m.is_later, in_later_round)
    )
    SELECT sector, lane, is_floor, height, CASE WHEN arrives THEN stop ELSE reached END, arrives, squeezes,
           crushes AND (squeezes OR (in_boom() AND family = 'floor')),
           arrives OR CASE WHEN is_floor AND NOT has_doom_floors() THEN squeezes
                           WHEN squeezes THEN NOT is_relentless
                           ELSE is_floor END
    FROM attempts
$$;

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

CREATE VIEW stroke_motions AS
SELECT m.*, k.arrives FROM strokes AS k JOIN motions AS m ON m.sector = k.sector AND m.lane = k.lane;

CREATE PROCEDURE meet_obstructions() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM strokes WHERE is_blocked AND gives_way) THEN
        CALL shift_planes(TRUE);
    END IF;

    DELETE FROM strokes WHERE NOT (arrives OR (is_blocked AND squeezes));

    INSERT INTO sounds (sound, sector)
    SELECT return_sound, sector FROM stroke_motions WHERE NOT arrives AND when_blocked = 'reverse';

    UPDATE movers AS m
    SET direction = CASE WHEN k.when_blocked = 'reverse' THEN -m.direction ELSE m.direction END,
        is_slowed = k.when_blocked = 'slow_down'
    FROM stroke_motions AS k
    WHERE NOT k.arrives AND m.sector = k.sector AND m.lane = k.lane;

    -- The other half of an elevator, whose turn comes next, sits this tic out.
    IF in_boom() THEN
        UPDATE movers AS m
        SET wait = 1
        FROM stroke_motions AS k
        WHERE NOT k.arrives AND k.family >= 'elevator_floor' AND m.sector = k.sector AND m.lane <> k.lane;
    END IF;
END $$;

-- A quirk kept on purpose: a one-way door that was turned round by hand never finishes, until it is turned again.
CREATE VIEW arrived_motions AS SELECT * FROM stroke_motions WHERE arrives AND NOT is_astray;

-- Under Boom, a lift that was kept from reaching the bottom tries again after its wait.
CREATE PROCEDURE end_journeys() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sounds (sound, sector) SELECT stop_sound, sector FROM arrived_motions;

    UPDATE sectors AS s
    SET floor_flat = CASE WHEN moves_floor(a.family) THEN a.final_flat ELSE s.floor_flat END,
        ceiling_flat = CASE WHEN moves_floor(a.family) THEN s.ceiling_flat ELSE a.final_flat END,
        special = coalesce(a.final_special, s.special)
    FROM arrived_motions AS a
    WHERE s.id = a.sector AND a.final_flat IS NOT NULL;

    IF in_doom_order() THEN
        CALL disown_movers();
    END IF;
    DELETE FROM movers AS m
    USING arrived_motions AS a
    WHERE m.sector = a.sector AND m.lane = a.lane AND a.wait_at_goal IS NULL;

    UPDATE movers AS m
    SET direction = CASE WHEN NOT in_boom() OR a.family <> 'lift' OR a.pauses THEN -m.direction
                         WHEN (SELECT floor_height FROM sectors WHERE id = m.sector) = m.bottom THEN 1
                         ELSE -1 END,
        wait = a.wait_at_goal, is_slowed = FALSE, is_stopped = a.pauses
    FROM arrived_motions AS a
    WHERE m.sector = a.sector AND m.lane = a.lane;
END $$;

-- Doom: T_VerticalDoor, T_PlatRaise, T_MoveFloor and T_MoveCeiling.
CREATE PROCEDURE make_strokes() LANGUAGE plpgsql AS $$
BEGIN
    CALL shift_planes(FALSE);
    IF level_time() % 8 = 0 THEN
        INSERT INTO sounds (sound, sector) SELECT travel_sound, sector FROM stroke_motions;
    END IF;
    IF EXISTS (SELECT FROM strokes WHERE is_blocked) THEN
        CALL meet_obstructions();
    END IF;
    IF in_boom() AND EXISTS (SELECT FROM movers WHERE light_tag IS NOT NULL) THEN
        CALL light_doorways();
    END IF;
    IF EXISTS (SELECT FROM strokes WHERE arrives) THEN
        CALL end_journeys();
    END IF;
    TRUNCATE strokes;
END $$;

-- Strokes are planned before waits count down, so a mover sets off in the tic after its wait ends.
CREATE PROCEDURE work_movers(in_later_round BOOLEAN) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO strokes (sector, lane, is_floor, old_height, new_height, arrives, squeezes, crushes, gives_way)
    SELECT * FROM next_strokes(in_later_round);

    INSERT INTO sounds (sound, sector)
    SELECT start_sound, sector FROM motions
    WHERE wait = 1 AND NOT is_stopped AND is_due(turn, is_later, in_later_round);

    UPDATE movers SET wait = wait - 1 WHERE wait > 0 AND NOT is_stopped AND is_due(turn, is_later, in_later_round);

    IF EXISTS (SELECT FROM strokes) THEN
        CALL make_strokes();
    END IF;
END $$;

CREATE SYSTEM move_sectors IN sector_motion WHEN (EXISTS (SELECT FROM movers)) AS CALL work_movers(FALSE);

CREATE SYSTEM move_later_lanes IN sector_motion
WHEN (in_boom() AND NOT in_doom_order() AND EXISTS (SELECT FROM movers WHERE is_later)) AS
CALL work_movers(TRUE);

CREATE SYSTEM forget_movers IN level_start AS TRUNCATE movers;

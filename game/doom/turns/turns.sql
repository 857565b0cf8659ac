-- Doom's order: things, movers and lights are all thinkers, and take their turns in the order in which they were made.
-- A turn is a wave of one, made by the same systems as any wave. Most thinkers have nothing to do in a tic, or only go
-- on to their next picture, so the turns are planned first, and those in between are passed all at once.

CREATE TYPE turn_kind AS ENUM (
    'quiet',   -- a thing enters a state that does nothing
    'looking', -- or one whose look finds nothing
    'acting',
    'moving',
    'mover',
    'light',
    'end'      -- of the plan
);

SET origin = 'state';

-- The plan. It is emptied, and then made anew, when something happens that may give another thinker work.
CREATE TABLE turns (thinker INTEGER NOT NULL, kind turn_kind NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM upset_turns_by_hits IN hurting WHEN (in_doom_order()) AS TRUNCATE turns;
CREATE SYSTEM upset_turns_by_heights IN refitting WHEN (in_doom_order()) AS TRUNCATE turns;
CREATE SYSTEM upset_turns_by_raising IN raising WHEN (EXISTS (SELECT FROM raisings)) AS TRUNCATE turns;

-- New movers and lights take numbers as new things do. Doom: P_AddThinker.
CREATE PROCEDURE number_thinkers() LANGUAGE plpgsql AS $$
DECLARE
    total INTEGER;
BEGIN
    IF NOT in_doom_order() THEN
        RETURN;
    END IF;
    UPDATE movers AS m
    SET turn = (SELECT last_entity FROM level) + n.nth
    FROM (SELECT sector, lane,
                 row_number() OVER (ORDER BY (SELECT min(rank) FROM motion_orders WHERE sector = new.sector),
                                             motion = 'donut hole', sector, lane_rank(lane, direction)) AS nth
          FROM movers AS new
          WHERE turn IS NULL) AS n
    WHERE m.sector = n.sector AND m.lane = n.lane;
    GET DIAGNOSTICS total = ROW_COUNT;
    UPDATE level SET last_entity = last_entity + total;

    UPDATE lights AS l
    SET turn = (SELECT last_entity FROM level) + n.nth
    FROM (SELECT sector, row_number() OVER (ORDER BY sector) AS nth FROM lights WHERE turn IS NULL) AS n
    WHERE l.sector = n.sector AND l.turn IS NULL;
    GET DIAGNOSTICS total = ROW_COUNT;
    UPDATE level SET last_entity = last_entity + total;
END $$;

CREATE SYSTEM number_activated IN activating AS CALL number_thinkers();

-- For those that a user has made, or that were made in waves.
CREATE SYSTEM number_strays IN tic_start
WHEN (in_doom_order()
      AND (EXISTS (SELECT FROM movers WHERE turn IS NULL) OR EXISTS (SELECT FROM lights WHERE turn IS NULL))) AS
CALL number_thinkers();

-- Under MBF21 a thing at rest has work if it hangs over a ledge, or stands on a floor that kills it.
CREATE VIEW restless_things AS
SELECT entity FROM teetering_things WHERE things_topple()
UNION
SELECT entity FROM trapped_monsters WHERE has_monster_traps();

CREATE PROCEDURE plan_restless_turns(done INTEGER, horizon INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM restless_things WHERE entity > done AND entity <= horizon) THEN
        DELETE FROM turns WHERE thinker <= horizon AND thinker IN (SELECT entity FROM restless_things);
        INSERT INTO turns SELECT entity, 'moving' FROM restless_things WHERE entity > done AND entity <= horizon;
    END IF;
END $$;

-- Lists the thinkers after `done` that have work, up to `horizon`.
CREATE PROCEDURE plan_turns(done INTEGER, horizon INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO turns
    SELECT entity,
           CASE WHEN moves THEN 'moving'::turn_kind
                WHEN rests OR next_state = 0 OR state_tics(next_state) = 0 THEN 'acting'
                ELSE (SELECT CASE action WHEN 'none' THEN 'quiet'::turn_kind WHEN 'look' THEN 'looking'
                                         ELSE 'acting' END
                      FROM state_defs WHERE id = thing.next_state) END
    FROM (SELECT t.entity, a.last_tic, (SELECT next_state FROM state_defs WHERE id = a.state) AS next_state,
                 (m.x | m.y | m.z) <> 0 OR t.is_charging
                     OR (t.z <> t.floor_z AND (t.floats OR NOT t.is_weightless OR t.z < t.floor_z
                                               OR plus(t.z, t.height) > t.ceiling_z)) AS moves,
                 a.last_tic = never() AND t.is_corpse AND monsters_respawn() AS rests
          FROM things AS t
          JOIN momentum AS m ON m.entity = t.entity
          JOIN animation AS a ON a.entity = t.entity
          WHERE t.entity > done AND t.entity <= horizon) AS thing
    WHERE moves OR rests OR last_tic <= level_time()
    UNION ALL
    SELECT turn, 'mover'::turn_kind FROM movers WHERE turn > done AND turn <= horizon AND NOT is_stopped
    UNION ALL
    SELECT turn, CASE WHEN lane = 0 THEN 'light'::turn_kind ELSE 'mover' END
    FROM lights
    WHERE turn > done AND turn <= horizon AND due <= level_time()
    UNION ALL
    SELECT horizon + 1, 'end'::turn_kind;

    IF in_mbf() THEN
        CALL plan_restless_turns(done, horizon);
    END IF;
    IF EXISTS (SELECT FROM turns WHERE kind = 'looking') THEN
        UPDATE turns SET kind = 'acting'
        WHERE kind = 'looking' AND (SELECT wakes OR changes_mind FROM prospect(thinker));
    END IF;
END $$;

-- Doom: P_RunThinkers.
CREATE PROCEDURE run_thinkers() LANGUAGE plpgsql AS $$
DECLARE
    done INTEGER := 0;
    horizon INTEGER;
    next_up INTEGER;
    work turn_kind;
    newest INTEGER := 0;
    generations INTEGER := 0;
    has_drifted BOOLEAN := FALSE;
BEGIN
    TRUNCATE turns;
    LOOP
        IF EXISTS (SELECT FROM turns) THEN
            SELECT min(thinker), arg_min(kind, thinker) INTO next_up, work
            FROM turns WHERE thinker > done AND kind > 'looking';
        ELSE
            IF in_boom() AND NOT has_drifted AND done >= (SELECT last_placed FROM level) THEN
                RUN SCHEDULE drifting;
                has_drifted := TRUE;
            END IF;
            IF done >= newest THEN
                newest := (SELECT last_entity FROM level);
                EXIT WHEN done >= newest;
                generations := generations + 1;
                IF generations > 1000 THEN
                    RAISE EXCEPTION 'things were still spawning others after 1000 waves of one tic'
                        USING HINT = 'Look for a thing that spawns another in its first turn.';
                END IF;
            END IF;
            -- What a look finds changes when a player moves, so a plan ends at the next player's body. One also ends
            -- where Boom's conveyors and pushers have their turn, after all that the map placed.
            horizon := least(newest, (SELECT min(entity) FROM players WHERE entity > done),
                             (SELECT last_placed FROM level WHERE in_boom() AND last_placed > done));
            CALL plan_turns(done, horizon);
            CONTINUE;
        END IF;

        UPDATE level
        SET wave_first = next_up, wave_last = CASE WHEN work = 'moving' THEN next_up - 1 ELSE next_up END,
            last_aged = CASE WHEN work = 'acting' THEN next_up ELSE next_up - 1 END;

        UPDATE animation AS a
        SET state = s.next_state, last_tic = last_tic_of(a.entity, state_tics(s.next_state), 0)
        FROM turns AS t, state_defs AS s
        WHERE t.thinker > done AND t.thinker < next_up AND a.entity = t.thinker AND s.id = a.state;

        done := next_up;
        IF work = 'acting' THEN
            RUN SCHEDULE ageing;
            CALL settle();
        ELSIF work = 'moving' THEN
            CALL run_wave(next_up);
        ELSIF work = 'end' THEN
            done := horizon;
            TRUNCATE turns;
        ELSE
            -- Lights that follow each other share a wave.
            IF work = 'light' THEN
                done := (SELECT min(thinker) - 1 FROM turns WHERE thinker > next_up AND kind <> 'light');
                UPDATE level SET wave_last = done;
            END IF;
            RUN SCHEDULE sector_motion;
            CALL settle();
        END IF;
    END LOOP;
END $$;

CREATE PROCEDURE run_turns() LANGUAGE plpgsql AS $$
DECLARE
    who INTEGER := (SELECT min(player) FROM players);
BEGIN
    WHILE who IS NOT NULL LOOP
        UPDATE level SET thinking_player = who;
        CALL let_players_think();
        who := (SELECT min(player) FROM players WHERE player > who);
    END LOOP;
    UPDATE level SET thinking_player = NULL;
    CALL run_thinkers();
    UPDATE level SET last_aged = highest_fixed(); -- what is spawned from here on waits for the next tic
END $$;

-- The low two bits of the special buttons are 1 for the pause key. Each press stops or restarts the level, but not an
-- intermission. Doom: G_Ticker.
CREATE SYSTEM obey_pause_keys IN tic_start
WHEN (in_doom_order() AND EXISTS (SELECT FROM commands WHERE special & 3 = 1)) AS
UPDATE level SET is_paused = is_paused <> (SELECT count(*) % 2 = 1 FROM commands WHERE special & 3 = 1);

-- The order in which a tic runs its schedules. ../order.sql lists the systems of each.

-- Applies intents until none is left. Applying one kind often writes others, so each pass starts again from the top,
-- with the kind that Doom would have dealt with soonest. The procedures `_in_turn` are in turns/nesting.sql.
CREATE PROCEDURE settle() LANGUAGE plpgsql AS $$
BEGIN
    FOR pass IN 1..100000 LOOP
        IF EXISTS (SELECT FROM actions) THEN
            CALL act();
        ELSIF in_doom_order() AND EXISTS (SELECT FROM state_changes WHERE is_end) THEN
            CALL end_in_turn();
        ELSIF EXISTS (SELECT FROM state_changes) THEN
            RUN SCHEDULE changing;
        ELSIF EXISTS (SELECT FROM line_triggers) THEN
            CALL trigger_lines();
        ELSIF EXISTS (SELECT FROM teleports) THEN
            IF in_doom_order() THEN CALL teleport_in_turn(); ELSE RUN SCHEDULE teleporting; END IF;
        ELSIF EXISTS (SELECT FROM noises) THEN
            RUN SCHEDULE hearing;
        ELSIF EXISTS (SELECT FROM hits) THEN
            IF in_doom_order() THEN CALL hurt_in_turn(); ELSE RUN SCHEDULE hurting; END IF;
        ELSIF in_mbf() AND EXISTS (SELECT FROM rips) THEN
            CALL rip();
        ELSIF EXISTS (SELECT FROM stops) THEN
            RUN SCHEDULE stopping;
        ELSIF EXISTS (SELECT FROM blasts) THEN
            IF in_doom_order() THEN CALL blast_in_turn(); ELSE RUN SCHEDULE blasting; END IF;
        ELSIF in_mbf() AND EXISTS (SELECT FROM salvos WHERE first_round IS NULL) THEN
            CALL loose_salvos();
        ELSIF EXISTS (SELECT FROM hitscans) THEN
            RUN SCHEDULE shooting;
        ELSIF EXISTS (SELECT FROM player_missiles) THEN
            RUN SCHEDULE launching;
        ELSIF EXISTS (SELECT FROM spawns) THEN
            IF in_doom_order() THEN CALL spawn_in_turn(); ELSE RUN SCHEDULE spawning; END IF;
        ELSIF in_mbf() AND NOT in_doom_order() AND EXISTS (SELECT FROM swerves) THEN
            RUN SCHEDULE swerving;
        ELSIF EXISTS (SELECT FROM volleys) THEN
            CALL loose_volley();
        ELSIF EXISTS (SELECT FROM sequels) THEN
            RUN SCHEDULE passing;
        ELSIF EXISTS (SELECT FROM entrances) THEN
            CALL admit_players();
        ELSE
            RETURN;
        END IF;
    END LOOP;
    RAISE EXCEPTION 'the tic did not settle in 100000 passes'
        USING HINT = 'Look for a loop of states that last 0 tics.';
END $$;

-- Under Boom a thing sets off one line in each pass, and its others stay for the next.
CREATE PROCEDURE trigger_lines() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE triggering;
    IF NOT in_boom() OR NOT EXISTS (SELECT FROM line_triggers) THEN
        TRUNCATE line_triggers RESTART IDENTITY;
    END IF;
END $$;

-- A wave is a range of entities that take their turn together: those after the last wave, up to `last_in_wave`. They
-- all move, then all rise or fall, and then all age and act. Doom: P_MobjThinker, for many things at once.
CREATE PROCEDURE run_wave(last_in_wave INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE level SET wave_first = plus(wave_last, 1), wave_last = last_in_wave;
    CALL move_by_momentum();
    RUN SCHEDULE falling;
    CALL settle();
    UPDATE level SET last_aged = wave_last;
    RUN SCHEDULE ageing;
    CALL settle();
END $$;

-- Gives a turn to every thing that has not had one in this tic, and then to whatever those spawn. A pain elemental's
-- souls keep running into each other, so each of them ends a wave, and they meet in Doom's order. Doom: P_RunThinkers,
-- as it reaches the end of its list.
CREATE PROCEDURE run_late_waves() LANGUAGE plpgsql AS $$
BEGIN
    FOR wave IN 1..1000 LOOP
        IF (SELECT wave_last >= last_entity FROM level) THEN
            RETURN;
        END IF;
        CALL run_wave(coalesce(CASE WHEN wave <= most_souls() THEN next_spat_soul() END,
                               (SELECT last_entity FROM level)));
    END LOOP;
    RAISE EXCEPTION 'things were still spawning others after 1000 waves of one tic'
        USING HINT = 'Look for a thing that spawns another in its first turn.';
END $$;

-- Doom: P_PlayerThink.
CREATE PROCEDURE let_players_think() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE player_motion;
    CALL settle();
    RUN SCHEDULE player_actions;
    CALL settle();
END $$;

CREATE PROCEDURE run_waves() LANGUAGE plpgsql AS $$
BEGIN
    CALL let_players_think();
    CALL run_wave((SELECT last_placed FROM level));
    RUN SCHEDULE drifting;
    CALL run_late_waves();

    RUN SCHEDULE sector_motion;
    CALL settle();
    CALL run_late_waves();
END $$;

-- There are two schedulers: run_waves(), and run_turns() in turns/turns.sql for Doom's order. Doom: P_Ticker.
CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE tic_start;
    IF EXISTS (SELECT FROM level_exit) THEN
        RUN SCHEDULE between_levels;
        RETURN;
    ELSIF NOT in_doom_order() THEN
        CALL run_waves();
    ELSIF (SELECT is_paused FROM level) THEN
        RETURN;
    ELSE
        CALL run_turns();
    END IF;

    RUN SCHEDULE tic_end;
    CALL settle();
    UPDATE level SET tics = tics + 1, wave_last = 0, last_aged = 0;
END $$;

CREATE SYSTEM forget_sounds IN tic_start AS TRUNCATE sounds;

CREATE SYSTEM remember_positions IN tic_start AS
UPDATE position SET previous_x = x, previous_y = y, previous_z = z;

CREATE SYSTEM remember_heights IN tic_start AS
UPDATE sectors
SET previous_floor_height = floor_height, previous_ceiling_height = ceiling_height
WHERE previous_floor_height <> floor_height OR previous_ceiling_height <> ceiling_height;

CREATE SYSTEM remember_views IN tic_start AS
UPDATE players AS pl
SET previous_view_z = pl.view_z, previous_angle = p.angle
FROM position AS p
WHERE p.entity = pl.entity;

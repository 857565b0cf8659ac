-- Doom's calls nest: a blow wakes its victim, who takes a step, before the missile that dealt it explodes. Since every
-- draw moves the dice on, Doom's order must settle intents in the same way, depth first. Each procedure here keeps what
-- is left to do in its variables, out of the sight of the settle() that it calls.

SET origin = 'state';

CREATE TABLE waiting_hits (
    id INTEGER NOT NULL,
    victim INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    inflictor INTEGER,
    attacker INTEGER
);

-- While a charging soul deals its blow: who last tried to move, and what that found. Doom: `tmthing` and `floatok`.
CREATE TABLE last_try (entity INTEGER NOT NULL, has_room BOOLEAN NOT NULL, floor_z INTEGER NOT NULL);

SET origin = 'built_in';

-- A state of no tics is left when all that its action caused has happened. Doom: P_SetMobjState.
CREATE PROCEDURE act_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    actor INTEGER;
    sequel INTEGER;
BEGIN
    SELECT entity, next_state INTO actor, sequel FROM actions WHERE next_state IS NOT NULL ORDER BY entity LIMIT 1;
    UPDATE actions SET next_state = NULL WHERE entity = actor;
    CALL settle();
    INSERT INTO sequels (entity, state) VALUES (actor, sequel);
END $$;

-- The first state of a death or an explosion acts, then is cut short, and then an item drops. Doom: P_KillMobj and
-- P_ExplodeMissile.
CREATE PROCEDURE end_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    thing INTEGER := (SELECT min(entity) FROM state_changes WHERE is_end);
BEGIN
    UPDATE state_changes SET is_end = FALSE WHERE entity = thing;
    CALL settle();
    INSERT INTO draws (entity, reason, stream)
    VALUES (thing, 'haste',
            CASE WHEN (SELECT is_corpse FROM body WHERE entity = thing) THEN 'death'::stream ELSE 'explosion' END);
    UPDATE animation SET last_tic = last_tic_of(thing, greatest(state_tics(state), 1), random_haste(thing, 0))
    WHERE entity = thing;
    INSERT INTO spawns (cause, type, x, y, is_dropped) SELECT * FROM dropped_item(thing);
END $$;

CREATE SYSTEM note_last_try IN stepping WHEN (EXISTS (SELECT FROM last_try)) AS
UPDATE last_try SET entity = s.entity, has_room = s.has_room, floor_z = s.floor_z FROM steps AS s;

-- Boom notes which sectors a new thing touches, and that counts as a try.
CREATE SYSTEM note_last_spawn IN spawning WHEN (in_boom() AND NOT in_mbf() AND EXISTS (SELECT FROM last_try)) AS
UPDATE last_try SET entity = (SELECT last_entity FROM level);

CREATE SYSTEM forget_last_try IN tic_end AS TRUNCATE last_try;

CREATE PROCEDURE hurt_one_by_one() LANGUAGE plpgsql AS $$
DECLARE
    earlier INTEGER := (SELECT coalesce(max(id), 0) FROM waiting_hits);
    next_hit INTEGER;
BEGIN
    INSERT INTO waiting_hits
    SELECT earlier + row_number() OVER (ORDER BY id), victim, amount, inflictor, attacker FROM hits;
    TRUNCATE hits RESTART IDENTITY;
    LOOP
        next_hit := (SELECT min(id) FROM waiting_hits WHERE id > earlier);
        EXIT WHEN next_hit IS NULL;
        INSERT INTO hits (victim, amount, inflictor, attacker)
        SELECT victim, amount, inflictor, attacker FROM waiting_hits WHERE id = next_hit;
        DELETE FROM waiting_hits WHERE id = next_hit;
        CALL settle();
    END LOOP;
END $$;

-- A hit has all its effects before the stop of the thing that dealt it, or an arch-vile's blast. A fault kept on
-- purpose: if a soul's victim wakes and tries a step, it is the victim that is stopped and sent back to its first
-- state, and the soul goes on charging. Doom: PIT_CheckThing.
CREATE PROCEDURE hurt_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    striker INTEGER;
    was_charging BOOLEAN;
    fire INTEGER;
    burner INTEGER;
    heat INTEGER;
BEGIN
    SELECT entity, ends_charge INTO striker, was_charging FROM stops ORDER BY entity LIMIT 1;
    SELECT origin, attacker, strength INTO fire, burner, heat FROM blasts ORDER BY origin LIMIT 1;
    DELETE FROM stops WHERE entity = striker;
    DELETE FROM blasts WHERE origin = fire;
    IF was_charging THEN
        TRUNCATE last_try;
        INSERT INTO last_try VALUES (striker, FALSE, 0);
    END IF;

    IF (SELECT count(*) > 1 FROM hits) THEN
        CALL hurt_one_by_one();
    ELSE
        RUN SCHEDULE hurting;
        CALL settle();
    END IF;

    IF was_charging THEN
        INSERT INTO stops (entity, ends_charge) SELECT entity, TRUE FROM last_try;
        CALL settle();
        INSERT INTO stops (entity) SELECT entity FROM gliders WHERE entity = striker;
    ELSIF striker IS NOT NULL THEN
        INSERT INTO stops (entity) VALUES (striker);
    END IF;
    INSERT INTO blasts (origin, attacker, strength) SELECT fire, burner, heat WHERE fire IS NOT NULL;
END $$;

-- A blast goes through its cells row by row, and through each from the thing that moved last. A fault kept on purpose:
-- a victim that wakes and steps is first in its cell again, and the blast goes on from there, so it hurts some things
-- twice and misses others. Doom: P_RadiusAttack.
CREATE PROCEDURE blast_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    source INTEGER;
    blamed INTEGER;
    force INTEGER;
    span INTEGER;
    block INTEGER := -1; -- the cell that the blast has come to, counted row by row
    here INTEGER;
    below INTEGER;
    prey INTEGER;
    harm INTEGER;
BEGIN
    SELECT origin, attacker, strength, coalesce(reach, strength) INTO source, blamed, force, span
    FROM blasts ORDER BY origin LIMIT 1;
    DELETE FROM blasts WHERE origin = source;
    LOOP
        SELECT c.nth, v.victim, v.amount INTO block, prey, harm
        FROM (SELECT cell % grid_height() * grid_width() + cell / grid_height() AS nth, cell, never() AS bound
              FROM blast_cells(source, span)
              WHERE nth > block
              UNION ALL
              SELECT block, here, below WHERE here >= 0) AS c,
             blast_victims(source, force, span, c.cell) AS v
        WHERE v.link < c.bound
        ORDER BY c.nth, v.link DESC
        LIMIT 1;
        EXIT WHEN NOT FOUND;

        INSERT INTO hits (victim, amount, inflictor, attacker) VALUES (prey, harm, source, blamed);
        SELECT cell, link INTO here, below FROM position WHERE entity = prey;
        CALL settle();
        IF EXISTS (SELECT FROM position WHERE entity = prey) THEN
            SELECT cell, link INTO here, below FROM position WHERE entity = prey;
        END IF;
    END LOOP;
END $$;

-- Doom: PIT_StompThing.
CREATE PROCEDURE stomp(thing INTEGER, at_x INTEGER, at_y INTEGER, is_summoned BOOLEAN) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hits (victim, amount, inflictor, attacker)
    SELECT entity, certain_death(), thing, thing FROM stomped_by(thing, at_x, at_y) WHERE may_stomp(thing, is_summoned)
    ORDER BY rank;
    CALL settle();
END $$;

-- What stands at the exit dies before the traveller leaves its old place.
CREATE PROCEDURE teleport_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    traveller INTEGER;
    to_x INTEGER;
    to_y INTEGER;
    facing BIGINT;
    to_z INTEGER;
BEGIN
    SELECT entity, x, y, angle, silent_z INTO traveller, to_x, to_y, facing, to_z
    FROM teleports ORDER BY entity LIMIT 1;
    DELETE FROM teleports WHERE entity = traveller;
    CALL stomp(traveller, to_x, to_y, FALSE);
    INSERT INTO teleports (entity, x, y, angle, silent_z) VALUES (traveller, to_x, to_y, facing, to_z);
    RUN SCHEDULE teleporting;
END $$;

-- A summoned monster takes its first step before it kills what stands in its place. Doom: A_SpawnFly.
CREATE PROCEDURE spawn_in_turn() LANGUAGE plpgsql AS $$
DECLARE
    summoned INTEGER;
BEGIN
    IF NOT EXISTS (SELECT FROM spawns WHERE arrival = 'summoned') THEN
        RUN SCHEDULE spawning;
        RETURN;
    END IF;
    RUN SCHEDULE spawning;
    summoned := (SELECT last_entity FROM level);
    CALL settle();
    CALL stomp(summoned, (SELECT x FROM position WHERE entity = summoned),
               (SELECT y FROM position WHERE entity = summoned), TRUE);
    UPDATE position AS p
    SET floor_z = s.floor_height, ceiling_z = s.ceiling_height, link = next_link(p.cell)
    FROM sectors AS s
    WHERE p.entity = summoned AND s.id = p.sector AND NOT EXISTS (SELECT FROM stomped_by(summoned, p.x, p.y));
END $$;

-- Each thing that a crusher hurts bleeds before the next is hurt. Doom: PIT_ChangeSector.
CREATE PROCEDURE crush_one_by_one() LANGUAGE plpgsql AS $$
DECLARE
    prey INTEGER;
BEGIN
    LOOP
        prey := (SELECT arg_min(entity, rank) FROM squeezed_things WHERE is_hurt);
        EXIT WHEN prey IS NULL;
        DELETE FROM refits WHERE entity = prey;
        INSERT INTO hits (victim, amount) VALUES (prey, crush_damage());
        CALL settle();

        CALL draw_for('crush_spray', prey, 0);
        INSERT INTO spawns (cause, type, is_drawn, x, y, z, momentum_x, momentum_y)
        SELECT prey, blood_type(), TRUE, s.* FROM body AS b, crush_spray(prey, b.height) AS s WHERE b.entity = prey;
        CALL settle();
    END LOOP;
END $$;

CREATE SYSTEM crush_in_turn IN refitting WHEN (in_doom_order() AND EXISTS (SELECT FROM refits WHERE crushes)) AS
CALL crush_one_by_one();

-- A fault kept on purpose: a floor that moves near a charging soul makes it strike whatever it overlaps.
-- Doom: P_ThingHeightClip.
CREATE PROCEDURE end_charges() LANGUAGE plpgsql AS $$
DECLARE
    soul INTEGER;
    prey INTEGER;
BEGIN
    FOR soul IN SELECT t.entity FROM refits AS r JOIN things AS t ON t.entity = r.entity WHERE t.is_charging
                ORDER BY thing_rank(t.cell, t.link, FALSE, t.entity) LOOP
        prey := (SELECT o.entity FROM things AS t, obstacle_at(soul, t.x, t.y) AS o
                 WHERE t.entity = soul AND t.is_charging);
        CONTINUE WHEN prey IS NULL;
        INSERT INTO draws (entity, reason, stream) VALUES (soul, 'impact_damage', 'charge');
        INSERT INTO hits (victim, amount, inflictor, attacker) VALUES (prey, impact_damage(soul), soul, soul);
        INSERT INTO stops (entity, ends_charge) VALUES (soul, TRUE);
        CALL settle();
    END LOOP;
END $$;

CREATE SYSTEM end_charges_in_turn IN refitting
WHEN (in_doom_order() AND EXISTS (SELECT FROM refits JOIN body USING (entity) WHERE is_charging)) AS
CALL end_charges();

-- Settles in the middle of a monster's step.
CREATE PROCEDURE interrupt_chase() LANGUAGE plpgsql AS $$
DECLARE
    chaser INTEGER;
    its_tactic tactic;
    its_target INTEGER;
BEGIN
    SELECT entity, tactic, target INTO chaser, its_tactic, its_target FROM chasers;
    TRUNCATE chasers, actions;
    CALL settle();
    INSERT INTO chasers (entity, tactic, target) SELECT chaser, its_tactic, its_target WHERE chaser IS NOT NULL;
END $$;

-- A walker crosses lines at its old height, which shows in a teleporter's fog, and only then takes to its new floor.
CREATE PROCEDURE finish_crossing() LANGUAGE plpgsql AS $$
DECLARE
    walker INTEGER := (SELECT min(entity) FROM steps JOIN body USING (entity) WHERE NOT floats);
BEGIN
    CALL interrupt_chase();
    UPDATE position SET z = floor_z WHERE entity = walker;
END $$;

CREATE SYSTEM cross_in_turn IN walking WHEN (in_doom_order() AND EXISTS (SELECT FROM line_triggers)) AS
CALL finish_crossing();

-- A spat soul wakes while it still charges, so its steps deal blows. That sends it back to look, and it may take a
-- whole step within this one. A fault kept on purpose: if the inner step had room, the outer counts as a floater's rise
-- or fall. Doom: P_Move.
CREATE PROCEDURE collide() LANGUAGE plpgsql AS $$
DECLARE
    soul INTEGER;
    former INTEGER;
    was_on_course BOOLEAN;
    untried INTEGER;
    made INTEGER;
BEGIN
    SELECT entity, old_heading, keeps_course, free & ~(1 << heading), draws_made
    INTO soul, former, was_on_course, untried, made
    FROM steps;
    UPDATE mind AS k SET heading = s.heading, steps_left = s.steps_left FROM steps AS s WHERE k.entity = s.entity;

    INSERT INTO draws (entity, reason, stream) VALUES (soul, 'impact_damage', 'charge');
    INSERT INTO hits (victim, amount, inflictor, attacker)
    SELECT blocker_at(soul, TRUE, x, y), impact_damage(soul), soul, soul FROM steps;
    INSERT INTO stops (entity, ends_charge) VALUES (soul, TRUE);
    TRUNCATE steps;
    CALL interrupt_chase();

    INSERT INTO steps (entity, old_heading, steps_left, keeps_course, free, heading, stride, x, y, sector, floor_z,
                       ceiling_z, meets_special)
    SELECT soul, former, k.steps_left, was_on_course, 0, k.heading, 'vertical', t.x, t.y, t.sector, l.floor_z,
           t.ceiling_z, FALSE
    FROM last_try AS l, things AS t
    JOIN mind AS k ON k.entity = t.entity
    WHERE t.entity = soul AND t.floats AND l.has_room;
    IF NOT FOUND THEN
        INSERT INTO walkers (entity, old_heading, steps_left, keeps_course, free, draws_made)
        SELECT soul, CASE WHEN was_on_course THEN heading ELSE former END, steps_left, FALSE,
               free_headings(soul) & CASE WHEN was_on_course THEN 255 ELSE untried END, made
        FROM mind
        WHERE entity = soul;
    END IF;
END $$;

CREATE SYSTEM collide_in_turn IN stepping
WHEN (in_doom_order() AND EXISTS (SELECT FROM steps WHERE stride = 'collision')) AS
CALL collide();

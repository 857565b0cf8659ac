-- More for the corridor of ../world/corridor.sql and ../things/helpers.sql, which must come first. The cases in the
-- other files are procedures, so that both schedulers can be held to the same results.

CREATE TABLE lab.findings (what TEXT NOT NULL, got TEXT, wanted TEXT NOT NULL);

CREATE PROCEDURE lab.expect(what TEXT, got TEXT, wanted TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO lab.findings VALUES (what, got, wanted);
END $$;

CREATE VIEW lab.faults AS SELECT * FROM lab.findings WHERE got IS DISTINCT FROM wanted;

-- Every throw gives the same, except one that Doom's order has not listed, which spoils the case.
CREATE TABLE lab.die AS SELECT 2 AS face, NULL::INTEGER AS odd_salt; -- the throw with that salt is one higher
CREATE OR REPLACE FUNCTION random_byte(entity INTEGER, salt INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_doom_order() AND drawn_byte(entity, salt) IS NULL THEN 253
            ELSE (SELECT face + (salt IS NOT DISTINCT FROM odd_salt)::INTEGER FROM lab.die) END;

-- The empty corridor, under the usual options of a complevel.
CREATE PROCEDURE lab.afresh(rules INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    kept TEXT := (SELECT scheduler FROM ruleset);
BEGIN
    DELETE FROM ruleset;
    INSERT INTO ruleset (scheduler, complevel) VALUES (kept, rules);
    UPDATE lab.die SET face = 2, odd_salt = NULL;
    UPDATE game SET fast_monsters = FALSE;
    CALL give_command(0, 0, 0, 0, 0);
    CALL lab.plan();
    TRUNCATE wad.blockmap;
END $$;

CREATE PROCEDURE lab.wait(tics INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..tics LOOP
        CALL tic();
    END LOOP;
END $$;

-- Defines a state. Its first two numbers are also MBF's arguments.
CREATE PROCEDURE lab.define(number INTEGER, length INTEGER, sequel INTEGER, deed action, numbers TEXT)
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_defs (id, sprite, frame, tics, action, next_state) VALUES (number, 'TROO', 0, length, deed, sequel)
    ON CONFLICT (id) DO UPDATE SET tics = excluded.tics, action = excluded.action, next_state = excluded.next_state;
    DELETE FROM state_arguments WHERE state = number;
    INSERT INTO state_arguments
    SELECT number, min(n) FILTER (WHERE i = 1), min(n) FILTER (WHERE i = 2), min(n) FILTER (WHERE i = 1),
           min(n) FILTER (WHERE i = 2), min(n) FILTER (WHERE i = 3), min(n) FILTER (WHERE i = 4),
           min(n) FILTER (WHERE i = 5), min(n) FILTER (WHERE i = 6), min(n) FILTER (WHERE i = 7),
           min(n) FILTER (WHERE i = 8)
    FROM (SELECT i, split_part(numbers, ' ', i) AS word,
                 nullif(rtrim(word, '.'), '')::INTEGER * CASE WHEN word LIKE '%.' THEN 65536 ELSE 1 END AS n
          FROM generate_series(1, 8) AS places (i)) AS words;
END $$;

CREATE PROCEDURE lab.enter(thing INTEGER, number INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_changes (entity, state) VALUES (thing, number);
    CALL settle();
END $$;

-- The first thing of a type enters state 2000, which has this action. A number that ends in a point is fixed point.
CREATE PROCEDURE lab.tell(what TEXT, deed action, numbers TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.define(2000, -1, 2000, deed, numbers);
    CALL lab.enter(lab.first(what), 2000);
END $$;

-- The same for the weapon in hand.
CREATE PROCEDURE lab.wield(deed action, numbers TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.define(2000, -1, 2000, deed, numbers);
    UPDATE hand_layers SET entering = 2000 WHERE layer = weapon_layer();
    CALL change_hands();
    CALL settle();
END $$;

-- An imp stands so far east of the player, faces him, and has him for its target.
CREATE PROCEDURE lab.duel(gap INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.afresh(21);
    CALL lab.put('imp', 128 + gap, 128, 180, 0);
    CALL lab.start();
    UPDATE mind SET target = lab.hero() WHERE entity = lab.first('imp');
END $$;

CREATE PROCEDURE lab.launch(what TEXT, shooter INTEGER, at_x INTEGER, at_z INTEGER, speed INTEGER, climb INTEGER)
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spawns (type, shooter, x, y, z, momentum_x, momentum_z)
    VALUES (type_named(what), shooter, fixed(at_x), fixed(128), fixed(at_z), fixed(speed), fixed(climb));
    CALL settle();
END $$;

CREATE FUNCTION lab.points(what TEXT) RETURNS TEXT
RETURN (SELECT string_agg(points::TEXT, ' ' ORDER BY entity) FROM lab.things WHERE name = what);
CREATE FUNCTION lab.state(what TEXT) RETURNS TEXT RETURN (SELECT state::TEXT FROM animation WHERE entity = lab.first(what));
CREATE FUNCTION lab.place(what TEXT) RETURNS TEXT
RETURN (SELECT concat_ws(' ', x, y, z) FROM lab.things WHERE entity = lab.first(what));
CREATE FUNCTION lab.speed(what TEXT) RETURNS TEXT
RETURN (SELECT concat_ws(' ', round(momx / 65536.0)::INTEGER, round(momy / 65536.0)::INTEGER,
                         round(momz / 65536.0)::INTEGER)
        FROM lab.things WHERE entity = lab.first(what));
CREATE FUNCTION lab.facing(what TEXT) RETURNS TEXT
RETURN (SELECT (round(angle * 360.0 / deg(360))::INTEGER % 360)::TEXT FROM position WHERE entity = lab.first(what));
CREATE FUNCTION lab.target(what TEXT) RETURNS TEXT
RETURN coalesce((SELECT goal.name FROM lab.things AS t JOIN lab.things AS goal ON goal.entity = t.target
                 WHERE t.entity = lab.first(what)), 'none');
CREATE FUNCTION lab.heard(what sound) RETURNS TEXT
RETURN (SELECT string_agg(CASE WHEN entity IS NULL THEN 'everywhere' ELSE 'here' END, ' ') FROM sounds WHERE sound = what);

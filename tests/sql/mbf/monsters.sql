-- What Boom and MBF change in Doom's own monsters.

CREATE FUNCTION lab.heading() RETURNS TEXT RETURN (SELECT heading::TEXT FROM mind WHERE entity = lab.first('imp'));

-- The imp takes one step on a heading.
CREATE PROCEDURE lab.step(way INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mind SET target = lab.hero(), heading = way, steps_left = 5 WHERE entity = lab.first('imp');
    CALL lab.enter(lab.first('imp'), 444);
END $$;

CREATE PROCEDURE lab.boom_monsters(rules INTEGER, wanted TEXT) LANGUAGE plpgsql AS $$
DECLARE
    seen TEXT;
BEGIN
    -- It loses sight of the player while it feuds.
    CALL lab.afresh(rules);
    CALL lab.put('imp', 600);
    CALL lab.put('zombieman', 800);
    CALL lab.start();
    UPDATE wad.map SET reject = '\xffffffffffffffff';
    UPDATE mind SET target = lab.hero();
    CALL lab.hit(lab.first('imp'), 1, lab.first('zombieman'));
    CALL lab.hit(lab.first('zombieman'), 20, NULL);
    CALL lab.enter(lab.first('imp'), 444);
    seen := lab.target('imp');

    -- A soul that would be spat through a wall, and one too many.
    CALL lab.afresh(rules);
    CALL lab.put('pain elemental', 600, 40, 0, 0);
    CALL lab.start();
    CALL lab.act('pain elemental', 'pain_die');
    seen := concat_ws(' ', seen, lab.count('lost soul'), room_for_souls() > 100);

    -- A god and a telefrag.
    UPDATE players SET is_god = TRUE;
    CALL lab.hit(lab.hero(), 10000, NULL);
    seen := concat_ws(' ', seen, lab.points('player'));

    -- At a door, with a throw that makes it balk.
    CALL lab.afresh(rules);
    CALL lab.room(1, 0, 0, 0);
    UPDATE wad.linedefs SET special = 1, tag = 0 WHERE id = 0;
    CALL lab.put('imp', 232);
    CALL lab.start();
    UPDATE lab.die SET face = 240;
    CALL lab.step(0);
    CALL lab.expect('monsters under complevel ' || rules::TEXT,
                    concat_ws(' ', seen, lab.heading(), (SELECT count(*) FROM movers)), wanted);
END $$;

CREATE PROCEDURE lab.careful_monsters() LANGUAGE plpgsql AS $$
BEGIN
    -- The imp balks at a door, tries it again since the player is behind it, and this time waits for it.
    CALL lab.afresh(9);
    CALL lab.room(1, 0, 0, 0);
    UPDATE wad.linedefs SET special = 1, tag = 0 WHERE id = 0;
    CALL lab.put('imp', 232);
    CALL lab.start();
    UPDATE position SET x = fixed(600) WHERE entity = lab.hero();
    UPDATE lab.die SET face = 240, odd_salt = salt_of('door_luck', 1);
    CALL lab.step(0);
    CALL lab.expect('a second try at a door', lab.heading() || (SELECT count(*)::TEXT FROM balks), '80');

    -- Room 0 is a lift, and the imp would leave the player on it.
    CALL lab.afresh(21);
    CALL lab.room(0, 0, 128, 1);
    UPDATE wad.linedefs SET special = 62 WHERE id = 0;
    CALL lab.put('imp', 244);
    CALL lab.start();
    CALL lab.step(0);
    CALL lab.expect('on a lift', lab.heading(), '0');
    CALL lab.step(0);
    CALL lab.expect('off a lift', lab.heading(), '8');

    CALL lab.afresh(21);
    CALL lab.room(1, 0, 128, 1);
    CALL lab.put('imp', 230);
    CALL lab.start();
    CALL lab.trip(6);
    CALL lab.step(0);
    CALL lab.expect('under a crusher', lab.heading(), '8');
    CALL lab.step(0);
    CALL lab.expect('further under it', lab.heading(), '0');

    -- It hangs over the edge of room 1, with the player below.
    CALL lab.afresh(21);
    CALL lab.room(1, 64, 200, 0);
    CALL lab.put('imp', 272);
    CALL lab.start();
    UPDATE position SET dropoff_z = 0 WHERE entity = lab.first('imp');
    CALL lab.step(8);
    CALL lab.expect('off a ledge', concat_ws(' ', lab.heading(), (SELECT max(steps_left) FROM mind)), '0 1');

    -- A line of 256 units makes ice, and one of 64 mud.
    CALL lab.afresh(21);
    UPDATE wad.sectors SET special = 256, tag = 1 WHERE id = 2;
    UPDATE wad.linedefs SET special = 223 WHERE id = 0;
    UPDATE wad.vertexes SET y = fixed(160) WHERE id = 3;
    CALL lab.put('imp', 640, 60, 0, 0);
    CALL lab.start();
    CALL lab.step(4);
    CALL lab.expect('on ice', lab.place('imp') || ' ' || (SELECT (momx < 0)::TEXT FROM lab.things WHERE name = 'imp'),
                    '640 60 0 true');
    UPDATE wad.vertexes SET y = fixed(64) WHERE id = 3;
    CALL lab.start();
    CALL lab.step(4);
    CALL lab.expect('in mud', lab.place('imp'), '636 60 0');

    -- Room 2 shows the floor of room 0, which lies over the imp's head.
    CALL lab.afresh(9);
    CALL lab.room(2, -56, 128, 1);
    UPDATE wad.linedefs SET special = 242 WHERE id = 0;
    CALL lab.put('imp', 700);
    CALL lab.start();
    UPDATE position SET z = fixed(60) WHERE entity = lab.hero();
    CALL lab.expect('under water', can_see(lab.hero(), lab.first('imp'))::TEXT, 'false');
    UPDATE position SET z = z + 1 WHERE entity = lab.first('imp');
    CALL lab.expect('just out of it', can_see(lab.hero(), lab.first('imp'))::TEXT, 'true');
END $$;

CREATE PROCEDURE lab.oddities() LANGUAGE plpgsql AS $$
BEGIN
    -- The imp stands two turns of the aim to the right, with its back to the player.
    CALL lab.afresh(21);
    CALL lab.put('imp', 618, 31, 0, 0);
    CALL lab.start();
    CALL lab.expect('bullets are aimed further right than missiles',
                    concat_ws(' ', (SELECT count(target) FROM auto_aim(lab.hero())),
                              (SELECT count(target) FROM auto_aim(lab.hero(), TRUE))), '1 0');

    CALL lab.hit(lab.hero(), 51, NULL);
    TRUNCATE draws;
    CALL lab.tell('imp', 'look', '');
    CALL lab.expect('a wounded player makes a search draw',
                    (SELECT count(*)::TEXT FROM draws WHERE reason = 'far_search'), in_doom_order()::INTEGER::TEXT);
    CALL lab.hit(lab.hero(), 51, NULL);
    CALL lab.expect('a dead one does not', any_queued_players()::TEXT, 'false');

    UPDATE game SET is_multiplayer = TRUE;
    CALL lab.hit(lab.first('imp'), 100, NULL);
    CALL lab.expect('a stray kill in co-operation', (SELECT sum(kills)::TEXT FROM players), '1');
    UPDATE game SET is_multiplayer = FALSE;
END $$;

CREATE PROCEDURE lab.try_everything(chosen TEXT) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE lab.findings;
    UPDATE ruleset SET scheduler = chosen;
    CALL lab.simple_actions();
    CALL lab.attacks();
    CALL lab.jumps_and_tracers();
    CALL lab.weapon_actions();
    CALL lab.weapon_rules();
    CALL lab.contacts();
    CALL lab.groups();
    CALL lab.friends();
    CALL lab.careful_monsters();
    CALL lab.oddities();
    CALL lab.boom_monsters(21, 'player 2 t 100 4 1');
    CALL lab.boom_monsters(9, 'player 2 t 100 4 1');
    CALL lab.boom_monsters(2, 'zombieman 3 f -9900 8 1');
END $$;

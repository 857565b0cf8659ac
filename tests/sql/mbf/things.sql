-- The flags and groups of MBF and MBF21.

CREATE PROCEDURE lab.contacts() LANGUAGE plpgsql AS $$
BEGIN
    -- The bolt makes six half moves within the imp, and each does 4 times its damage of 1.
    UPDATE thing_defs SET rips = TRUE, rip_sound = 'slop', damage = 1 WHERE name = 'plasma bolt';
    CALL lab.duel(200);
    CALL lab.enter(lab.first('imp'), 967);
    CALL lab.launch('plasma bolt', lab.hero(), 280, 20, 24, 0);
    CALL lab.wait(4);
    CALL lab.expect('a ripper', concat_ws(', ', lab.points('imp'), lab.count('blood'), lab.place('plasma bolt')),
                    '36, 6, 376 128 20');

    UPDATE thing_defs SET is_touchy = TRUE WHERE name = 'barrel';
    CALL lab.afresh(21);
    CALL lab.put('barrel', 170);
    CALL lab.start();
    CALL lab.wait(2);
    CALL lab.expect('a mine at rest', lab.points('barrel'), '20');
    CALL give_command(0, 50, 0, 0, 0);
    CALL lab.wait(6);
    CALL lab.expect('a mine that is touched', lab.points('barrel'), '0');
    UPDATE thing_defs SET is_touchy = FALSE WHERE name = 'barrel';

    -- A grenade of mass 256 falls as other things do.
    UPDATE thing_defs SET bounces = TRUE, is_missile = FALSE, is_weightless = FALSE, mass = 256
    WHERE name = 'arachnotron bolt';
    CALL lab.afresh(21);
    CALL lab.start();
    CALL lab.launch('arachnotron bolt', lab.hero(), 2020, 60, 12, -20);
    CALL lab.wait(2);
    CALL lab.expect('off a wall', lab.speed('arachnotron bolt'), '-6 0 -22');
    CALL lab.wait(1);
    CALL lab.expect('off the floor', lab.speed('arachnotron bolt'), '-6 0 10');

    UPDATE thing_defs SET has_low_gravity = TRUE WHERE name = 'clip';
    CALL lab.launch('clip', NULL, 500, 100, 0, 0);
    CALL lab.wait(7);
    CALL lab.expect('low gravity', lab.speed('clip'), '0 0 -1');
    UPDATE thing_defs SET has_low_gravity = FALSE WHERE name = 'clip';
END $$;

CREATE PROCEDURE lab.groups() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE thing_defs SET infighting_group = 1, projectile_group = 1, splash_group = 1 WHERE name IN ('imp', 'demon');
    UPDATE thing_defs SET projectile_group = -1 WHERE name = 'baron of hell';
    UPDATE thing_defs SET is_never_blamed = TRUE, pierces_blast_proof = TRUE WHERE name = 'zombieman';
    UPDATE thing_defs SET bears_no_grudge = TRUE WHERE name = 'demon';
    CALL lab.afresh(21);
    CALL lab.put('imp', 600);
    CALL lab.put('demon', 680);
    CALL lab.put('zombieman', 1200);
    CALL lab.put('cyberdemon', 1300);
    CALL lab.put('baron of hell', 1800);
    CALL lab.start();
    CALL lab.expect('projectile groups',
                    concat(are_kin(11, 12), are_kin(15, 15), are_kin(15, 17), are_kin(17, 17), are_kin(11, 1)), 'tfftf');
    CALL lab.hit(lab.first('demon'), 1, lab.first('imp'));
    CALL lab.hit(lab.first('demon'), 1, lab.first('zombieman'));
    CALL lab.expect('no feud', lab.target('demon'), 'none');
    CALL lab.hit(lab.first('demon'), 1, lab.first('cyberdemon'));
    CALL lab.hit(lab.first('demon'), 1, lab.hero());
    CALL lab.expect('no grudge', lab.target('demon'), 'player');
    CALL lab.tell('imp', 'radius_damage', '10 200');
    CALL lab.expect('a splash group', lab.points('imp') || ' ' || lab.points('demon'), '60 146');
    CALL lab.tell('baron of hell', 'radius_damage', '10 500');
    CALL lab.expect('blast proof', lab.points('cyberdemon'), '4000');
    CALL lab.tell('zombieman', 'radius_damage', '10 120');
    CALL lab.expect('a blast that pierces', lab.points('cyberdemon'), '3994');

    UPDATE thing_defs SET infighting_group = NULL, projectile_group = NULL, splash_group = NULL, is_never_blamed = FALSE,
        pierces_blast_proof = FALSE, bears_no_grudge = FALSE;

    UPDATE thing_defs SET melee_range = fixed(160), fast_speed = 20 WHERE name = 'imp';
    CALL lab.duel(150);
    CALL lab.enter(lab.first('imp'), 444);
    CALL lab.expect('melee range', lab.state('imp'), '452');
    CALL lab.duel(300);
    UPDATE game SET fast_monsters = TRUE;
    UPDATE mind SET heading = 4;
    CALL lab.enter(lab.first('imp'), 444);
    CALL lab.expect('fast speed', lab.place('imp'), '408 128 0');
    UPDATE thing_defs SET melee_range = fixed(64), fast_speed = NULL WHERE name = 'imp';
END $$;

-- The flag 128 makes a friend.
CREATE PROCEDURE lab.friends() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.afresh(21);
    CALL lab.put('cacodemon', 300, 60, 0, 128);
    CALL lab.put('imp', 700, 200, 0, 0);
    CALL lab.put('zombieman', 1900, 128, 180, 0);
    CALL lab.start();
    CALL lab.expect('a friend is no kill', (SELECT total_kills::TEXT FROM level), '2');
    CALL lab.tell('cacodemon', 'look', '');
    CALL lab.expect('a near foe', lab.target('cacodemon'), 'imp');
    CALL lab.tell('imp', 'die', '');
    CALL lab.enter(lab.first('cacodemon'), 503);
    CALL lab.expect('a far foe', lab.target('cacodemon'), 'zombieman');
    UPDATE players SET health = 0;
    UPDATE health SET points = 0 WHERE entity = lab.hero();
    CALL lab.tell('zombieman', 'look', '');
    CALL lab.expect('a monster hunts a friend', lab.target('zombieman'), 'cacodemon');

    CALL lab.afresh(21);
    CALL lab.put('dog', 300, 60, 0, 128);
    CALL lab.put('imp', 700, 200, 0, 0);
    CALL lab.start();
    CALL lab.tell('dog', 'look', '');
    CALL lab.expect('a friend without missiles that has not fought comes back', lab.target('dog'), 'player');

    CALL lab.afresh(21);
    CALL lab.put('imp', 180, 128, 180, 128);
    CALL lab.start();
    UPDATE mind SET heading = no_heading(), reaction_time = 0;
    CALL lab.tell('imp', 'look', '');
    CALL lab.expect('a friend follows a player, keeps its distance, and steps twice as it wakes',
                    lab.target('imp') || ' ' || lab.place('imp'), 'player 196 128 0');

    CALL lab.afresh(21);
    CALL lab.put('chaingunner', 300, 128, 0, 128);
    CALL lab.put('dog', 500, 128, 0, 128);
    CALL lab.put('baron of hell', 700, 128, 0, 0);
    CALL lab.start();
    CALL lab.expect('a player aims past friends', (SELECT target::TEXT FROM auto_aim(lab.hero())), '4');
    UPDATE mind SET target = 4, reaction_time = 0 WHERE entity = 2;
    CALL lab.tell('chaingunner', 'cpos_refire', '');
    CALL lab.expect('a burst breaks off', lab.state('chaingunner'), '408');
    UPDATE lab.die SET face = 250;
    UPDATE mind SET steps_left = 0;
    UPDATE position SET x = fixed(300), y = fixed(128) WHERE entity = 2;
    CALL lab.enter(2, 408);
    CALL lab.expect('a friend holds its fire', lab.state('chaingunner'), '408');
    DELETE FROM entities WHERE entity = 3;
    UPDATE mind SET steps_left = 0;
    CALL lab.enter(2, 408);
    CALL lab.expect('until the way is clear', lab.state('chaingunner'), '416');

    CALL lab.afresh(21);
    UPDATE ruleset SET dogs = 1;
    INSERT INTO wad.things VALUES (1, 300, 128, 0, 2, 7), (2, 400, 128, 0, 3, 7);
    CALL lab.start();
    CALL lab.expect('the option dogs', lab.place('dog') || ', ' || lab.count('dog')::TEXT, '300 128 0, 1');
END $$;

-- The actions of MBF and MBF21 for things. DeHackEd's number 64 is a clip, 32 an imp's fireball, and sound 31 'slop'.

CREATE PROCEDURE lab.simple_actions() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.duel(200);
    CALL lab.tell('imp', 'turn', '100');
    CALL lab.expect('turn', lab.facing('imp'), '280');
    CALL lab.tell('imp', 'face', '-10');
    CALL lab.expect('a negative angle gains 256 degrees', lab.facing('imp'), '246');
    CALL lab.tell('imp', 'face', '90');
    CALL lab.tell('imp', 'spawn', '64 40');
    CALL lab.expect('spawn', lab.place('clip'), '328 128 40');
    CALL lab.tell('imp', 'spawn', '99999');
    CALL lab.tell('imp', 'spawn_object', '32 90. 40. 10. 8. 5. 0 2.');
    CALL lab.expect('spawn_object', lab.place('imp fireball') || ', ' || lab.speed('imp fireball'), '288 117 8, -5 0 2');
    CALL lab.expect('its shooter and quarry', (SELECT concat(shooter, quarry) FROM projectile), '21');
    CALL lab.tell('imp fireball', 'stop', '');
    CALL lab.expect('stop', lab.speed('imp fireball'), '0 0 0');
    CALL lab.tell('imp', 'play_sound', '31 1');
    CALL lab.expect('play_sound', lab.heard('slop'), 'everywhere');
    CALL lab.tell('imp', 'noise_alert', '');
    CALL lab.expect('noise_alert', (SELECT count(*)::TEXT FROM sectors WHERE noise_maker = lab.hero()), '8');
    CALL lab.tell('imp', 'radius_damage', '20 368');
    CALL lab.expect('radius_damage', lab.points('player') || ' ' || lab.points('imp'), '89 39');
    CALL lab.tell('imp', 'die', '');
    CALL lab.expect('die', lab.points('imp'), '0');

    CALL lab.duel(100);
    CALL lab.launch('bfg ball', lab.hero(), 228, 32, 0, 0);
    CALL lab.tell('bfg ball', 'detonate', '');
    CALL lab.expect('detonate', lab.points('player') || ' ' || lab.points('imp'), '84 -40');
    CALL lab.launch('rocket', lab.hero(), 1000, 0, 0, 0);
    CALL lab.tell('rocket', 'mushroom', '');
    CALL lab.expect('mushroom', (SELECT count(*)::TEXT FROM lab.things WHERE name = 'mancubus fireball'
                                                                       AND NOT is_weightless), '36');

    -- Special 23 lowers a floor once.
    CALL lab.afresh(21);
    CALL lab.room(3, 20, 128, 5);
    CALL lab.put('imp', 400);
    CALL lab.start();
    CALL lab.tell('imp', 'line_effect', '23 5');
    CALL lab.expect('line_effect', (SELECT min(sector)::TEXT FROM movers), '3');
    TRUNCATE movers;
    CALL lab.enter(lab.first('imp'), 2000);
    CALL lab.expect('a spent line_effect', (SELECT count(*)::TEXT FROM movers), '0');

    CALL lab.afresh(9);
    CALL lab.put('imp', 170);
    CALL lab.start();
    UPDATE mind SET target = lab.hero();
    CALL lab.tell('imp', 'die', '');
    CALL lab.tell('imp', 'scratch', '7');
    CALL lab.expect('Boom knows none of them', concat_ws(' ', lab.points('imp'), lab.facing('imp')), '60 0');
END $$;

CREATE PROCEDURE lab.attacks() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.duel(100);
    CALL lab.tell('imp', 'scratch', '7');
    CALL lab.tell('imp', 'monster_melee_attack', '');
    CALL lab.expect('blows from too far', lab.points('player'), '100');
    CALL lab.tell('imp', 'monster_melee_attack', '2 6 31 120.');
    CALL lab.expect('monster_melee_attack', lab.points('player') || lab.heard('slop'), '94here');
    CALL lab.tell('imp', 'monster_bullet_attack', '');
    CALL lab.expect('one bullet of 3 times 3', lab.points('player'), '85');
    CALL lab.tell('imp', 'monster_bullet_attack', '5. 2. 4 2 2');
    CALL lab.expect('four bullets of 2', lab.points('player'), '77');
    CALL lab.tell('imp', 'monster_bullet_attack', '0 0 -1 2 0');
    CALL lab.tell('imp', 'monster_projectile', '32 -90. -45. 20. 8.');
    CALL lab.expect('monster_projectile', lab.place('imp fireball') || ', ' || lab.speed('imp fireball'),
                    '223 148 40, 0 10 10');

    CALL lab.duel(50);
    CALL lab.tell('imp', 'scratch', '7');
    CALL lab.tell('imp', 'monster_melee_attack', '');
    CALL lab.expect('scratch, and a blow of 3 times 3', lab.points('player'), '84');

    CALL lab.afresh(21);
    CALL lab.put('lost soul', 900);
    CALL lab.start();
    UPDATE mind SET target = lab.hero();
    CALL lab.tell('lost soul', 'beta_skull_attack', '');
    CALL lab.expect('beta_skull_attack', lab.points('player'), '91');

    CALL lab.afresh(21);
    CALL lab.put('imp', 400);
    CALL lab.put('zombieman', 445);
    CALL lab.start();
    CALL lab.hit(lab.first('zombieman'), 20, NULL);
    CALL lab.enter(lab.first('zombieman'), 193);
    UPDATE body SET is_solid = FALSE WHERE is_corpse;
    UPDATE body SET is_friend = TRUE WHERE entity = lab.first('imp');
    CALL lab.tell('imp', 'heal_chase', '452 1');
    CALL lab.expect('heal_chase', concat_ws(' ', lab.state('imp'), lab.points('zombieman'), lab.heard('pistol'),
                                            is_friendly(lab.first('zombieman'))), '452 20 here t');
END $$;

CREATE PROCEDURE lab.jumps(deed action, numbers TEXT, wanted TEXT) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.tell('imp', deed, numbers);
    CALL lab.expect(deed::TEXT || ' ' || numbers, lab.state('imp'), wanted);
END $$;

CREATE PROCEDURE lab.jumps_and_tracers() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.duel(200);
    CALL lab.jumps('random_jump', '455 3', '455');
    CALL lab.jumps('random_jump', '455 2', '2000');
    CALL lab.jumps('random_jump', '99999 256', '2000');
    CALL lab.jumps('jump_if_health_below', '455 61', '455');
    CALL lab.jumps('jump_if_health_below', '455 60', '2000');
    CALL lab.jumps('jump_if_target_closer', '455 201.', '455');
    CALL lab.jumps('jump_if_target_closer', '455 200.', '2000');
    CALL lab.jumps('jump_if_tracer_closer', '455 900.', '2000');
    CALL lab.tell('imp', 'face', '150');
    CALL lab.jumps('jump_if_target_in_sight', '455 62.', '455');
    CALL lab.jumps('jump_if_target_in_sight', '455 58.', '2000');
    CALL lab.jumps('jump_if_target_in_sight', '455', '455');

    -- Solid and counting as a kill; then low gravity and a boss's flag, which serves as a mark.
    CALL lab.jumps('jump_if_flags_set', '455 4194306', '455');
    CALL lab.jumps('jump_if_flags_set', '455 2 4097', '2000');
    CALL lab.tell('imp', 'add_flags', '16 4097');
    CALL lab.jumps('jump_if_flags_set', '455 2 4097', '455');
    CALL lab.tell('imp', 'remove_flags', '4194306 1');
    CALL lab.jumps('jump_if_flags_set', '455 4 4096', '455');
    CALL lab.jumps('jump_if_flags_set', '455 4194304', '2000');
    CALL lab.expect('flags reach the columns', (SELECT concat(is_solid, has_low_gravity, cell) FROM things
                                                WHERE entity = lab.first('imp')), 'ff-2');
    CALL lab.tell('imp', 'die', '');
    CALL lab.expect('one that no longer counts', (SELECT kills::TEXT FROM players), '0');

    -- A jump from one state of no tics to another leaves the first one's sequel out.
    CALL lab.duel(200);
    CALL lab.define(2002, 0, 455, 'none', '');
    CALL lab.define(2001, 0, 452, 'random_jump', '2002 256');
    CALL lab.enter(lab.first('imp'), 2001);
    CALL lab.expect('a chain of jumps', lab.state('imp'), '455');

    CALL lab.afresh(21);
    CALL lab.put('imp', 500, 228, 0, 0);
    CALL lab.put('zombieman', 388, 136, 0, 0);
    CALL lab.start();
    CALL lab.launch('rocket', lab.hero(), 400, 32, 20, 0);
    CALL lab.tell('rocket', 'find_tracer', '60. 2');
    CALL lab.expect('nothing in view', (SELECT count(quarry)::TEXT FROM projectile), '0');
    CALL lab.tell('rocket', 'find_tracer', '120.');
    CALL lab.tell('rocket', 'find_tracer', '');
    CALL lab.expect('find_tracer', (SELECT quarry::TEXT FROM projectile), lab.first('imp')::TEXT);
    CALL lab.tell('rocket', 'seek_tracer', '10. 15.');
    CALL lab.expect('the most turn', lab.facing('rocket'), '15');
    CALL lab.tell('rocket', 'seek_tracer', '10. 20.');
    CALL lab.expect('half the turn', lab.facing('rocket'), '30');
    CALL lab.tell('rocket', 'seek_tracer', '20. 5.');
    CALL lab.expect('the whole turn', lab.facing('rocket') || ', ' || lab.speed('rocket'), '45, 14 14 -1');
    CALL lab.tell('rocket', 'jump_if_tracer_in_sight', '114 10.');
    CALL lab.expect('jump_if_tracer_in_sight', lab.state('rocket'), '114');
    CALL lab.tell('rocket', 'clear_tracer', '');
    CALL lab.tell('rocket', 'find_tracer', '');
    CALL lab.expect('the nearest ring', (SELECT quarry::TEXT FROM projectile), lab.first('zombieman')::TEXT);
END $$;

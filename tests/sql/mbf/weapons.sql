-- Weapons under Boom and MBF21. DeHackEd's number 35 is a plasma bolt.

CREATE FUNCTION lab.held() RETURNS TEXT
RETURN (SELECT string_agg(state::TEXT, ' ' ORDER BY layer) FROM hand_layers);
CREATE FUNCTION lab.next_weapon() RETURNS TEXT
RETURN coalesce((SELECT name FROM hands JOIN weapon_defs ON id = next_weapon), 'none');

CREATE PROCEDURE lab.weapon_actions() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.duel(100);
    CALL lab.expect('a weapon starts lower', (SELECT (y >> 16)::TEXT FROM hands), '124');
    CALL lab.wield('weapon_bullet_attack', '');
    CALL lab.wield('weapon_bullet_attack', '1. 1. 3 2 2');
    CALL lab.wield('weapon_melee_attack', '');
    CALL lab.expect('bullets, and a blow from too far', lab.points('imp'), '39');
    INSERT INTO powers VALUES (0, 'strength', 1);
    CALL lab.wield('weapon_melee_attack', '1 4 3. 31 120.');
    CALL lab.expect('weapon_melee_attack', lab.points('imp') || lab.heard('slop'), '30here');
    CALL lab.wield('weapon_projectile', '35 90. 0 10. -8.');
    CALL lab.expect('weapon_projectile', lab.place('plasma bolt') || ', ' || lab.speed('plasma bolt'),
                    '140 118 23, 0 25 -2');
    CALL lab.expect('it follows what was aimed at', (SELECT quarry::TEXT FROM projectile), lab.first('imp')::TEXT);
    CALL lab.expect('none of those spends or alerts', concat(ammo_left(0, 'bullets'), (SELECT max(noise_maker) FROM sectors)),
                    '50');
    CALL lab.wield('weapon_alert', '');
    CALL lab.wield('weapon_sound', '1 1');
    CALL lab.expect('alert and sound', concat(lab.heard('pistol'), (SELECT max(noise_maker) FROM sectors)), 'everywhere1');

    CALL lab.wield('consume_ammo', '');
    CALL lab.wield('consume_ammo', '9');
    CALL lab.wield('check_ammo', '15 40');
    CALL lab.expect('enough', ammo_left(0, 'bullets')::TEXT || ' ' || lab.held(), '40 2000 0');
    CALL lab.wield('check_ammo', '15 41');
    CALL lab.expect('too little', lab.held(), '15 0');
    CALL lab.wield('weapon_jump', '13 3');
    CALL lab.expect('weapon_jump', lab.held(), '13 0');
    CALL lab.wield('refire_to', '13');
    CALL lab.expect('the trigger is not held', lab.held(), '2000 0');
    UPDATE commands SET fire = TRUE;
    CALL lab.wield('refire_to', '13');
    CALL lab.expect('refire_to', lab.held(), '13 0');
    CALL lab.wield('gun_flash_to', '30');
    CALL lab.expect('gun_flash_to', lab.held(), '2000 30');
    CALL lab.wield('fire_old_bfg', '');
    CALL lab.expect('fire_old_bfg', concat(lab.count('green plasma bolt'), lab.count('red plasma bolt')), '11');
    CALL lab.wield('consume_ammo', '100');
    CALL lab.wield('refire_to', '13');
    CALL lab.expect('empty', ammo_left(0, 'bullets')::TEXT || ' ' || lab.held(), '0 2000 30');
END $$;

CREATE PROCEDURE lab.weapon_rules() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE weapon_defs SET own_cost = 4, is_silent = TRUE, pushes = FALSE WHERE name = 'pistol';
    CALL lab.duel(100);
    CALL give_command(0, 0, 0, 0, 1);
    CALL lab.enter(lab.first('imp'), 967);
    CALL lab.wait(22);
    CALL lab.expect('cost, silence and no push',
                    concat_ws(', ', ammo_left(0, 'bullets'), lab.points('imp'), lab.place('imp'),
                              (SELECT max(noise_maker) FROM sectors)), '46, 45, 228 128 0');
    UPDATE weapon_defs SET own_cost = NULL, is_silent = FALSE, pushes = TRUE WHERE name = 'pistol';

    -- With shells for one barrel only, a single shotgun is drawn; with more, the double one.
    INSERT INTO arsenals VALUES (0, 2), (0, 8);
    UPDATE ammunition SET amount = 1 WHERE kind = 'shells';
    CALL lab.offer('shells');
    CALL lab.expect('a weapon that can fire again takes over', lab.next_weapon(), 'super shotgun');

    -- A demo names its weapons, and live play does not.
    CALL lab.afresh(9);
    CALL lab.start();
    INSERT INTO arsenals VALUES (0, 2), (0, 8);
    CALL give_command(0, 0, 0, 0, 4 | (2 << 3), TRUE);
    CALL lab.wait(1);
    CALL lab.expect('a demo', lab.next_weapon(), 'shotgun');
    CALL give_command(0, 0, 0, 0, 4 | (2 << 3));
    CALL lab.wait(1);
    CALL lab.expect('a key', lab.next_weapon(), 'super shotgun');
    CALL lab.expect('a key for a demo', demo_buttons(0, 5 | (2 << 3))::TEXT, (5 | (8 << 3))::TEXT);

    CALL lab.start();
    UPDATE ammunition SET amount = 0;
    CALL give_command(0, 0, 0, 0, 1, TRUE);
    CALL lab.wait(20);
    CALL lab.expect('an empty weapon stays, and a recording asks for the fist',
                    lab.next_weapon() || ' ' || demo_buttons(0, 1)::TEXT, 'none 5');
    CALL give_command(0, 0, 0, 0, 1);
    CALL lab.wait(1);
    CALL lab.expect('live play puts it away', lab.next_weapon(), 'fist');

    UPDATE ruleset SET weapon_recoil = TRUE;
    CALL lab.start();
    CALL lab.wield('gun_flash', '');
    CALL lab.expect('recoil', (SELECT x::TEXT FROM momentum), '-20480');
END $$;

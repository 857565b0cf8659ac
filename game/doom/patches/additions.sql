-- The things and states beyond Doom's 137 and 967. They exist only once a patch or the rules in force call for them.

-- MBF's own, with Boom's pushers among them. It does nothing the second time.
CREATE PROCEDURE add_mbf_rules() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM state_defs WHERE id = 967) THEN
        RETURN;
    END IF;
    INSERT INTO state_sequences VALUES
        (967,  'TNT1', 'A -1', 967),
        (968,  'MISL', 'A* 1000 die', 968),
        (969,  'MISL', 'B* 4 scream, C* 6 detonate, D* 10', 0),
        (972,  'DOGS', 'AB 10 look', 972),
        (974,  'DOGS', 'AABBCCDD 2 chase', 974),
        (982,  'DOGS', 'EF 8 face_target, G 8 sarg_attack', 974),
        (985,  'DOGS', 'H 2, H 2 pain', 974),
        (987,  'DOGS', 'I 8, J 8 scream, K 4, L 4 fall, M 4, N -1', 0),
        (993,  'DOGS', 'NMLKJI 5', 974),
        (999,  'BFGG', 'A 10 bfg_sound, ' || repeat('B', 40) || ' 1 fire_old_bfg, B 0 light0, B 20 refire', 81),
        (1042, 'PLS1', 'AB* 6', 1042),
        (1044, 'PLS1', 'CDEFG* 4', 0),
        (1049, 'PLS2', 'AB* 4', 1049),
        (1051, 'PLS2', 'CDE* 6', 0),
        (1054, 'BON3', 'A 6', 1054),
        (1055, 'BON4', 'A 6', 1055),
        (1056, 'SKUL', 'A 10 look', 1056),
        (1057, 'SKUL', 'BCDA 5 chase', 1057),
        (1061, 'SKUL', 'E 4 face_target, F 5 beta_skull_attack, F 4', 1057),
        (1064, 'SKUL', 'G 4, H 2 pain', 1057),
        (1066, 'SKUL', 'I 4', 1057),
        (1067, 'SKUL', 'JKLM 5, N 5 scream, O 5, P 5 fall, Q 5 stop', 1074),
        (1075, 'MISL', 'B* 8 mushroom', 128);
    CALL define_states();

    INSERT INTO thing_defs (id, name, editor_number, spawn_state, radius, height, mass, is_intangible) VALUES
        (137, 'point pusher', 5001, 967, 8, 8, 10, TRUE),
        (138, 'point puller', 5002, 967, 8, 8, 10, TRUE),
        (144, 'music changer', 14164, 967, 16, 16, 100, TRUE);
    INSERT INTO thing_defs (id, name, editor_number, health, speed, radius, height, pain_chance, spawn_state, see_state,
                            pain_state, melee_state, death_state, raise_state, see_sound, attack_sound, pain_sound,
                            death_sound, active_sound, is_solid, is_shootable, counts_as_kill)
    VALUES (139, 'dog', 888, 500, 10, fixed(12), fixed(28), 180, 972, 974, 985, 982, 987, 993,
            'dgsit', 'dgatk', 'dgpain', 'dgdth', 'dgact', TRUE, TRUE, TRUE);
    INSERT INTO thing_defs (id, name, spawn_state, death_state, speed, radius, height, damage, see_sound, death_sound,
                            is_intangible, is_weightless, drops_off, is_missile, trips_lines, bounces) VALUES
        (140, 'green plasma bolt', 1042, 1044, fixed(25), fixed(13), fixed(8), 4, 'plasma', 'firxpl',
         TRUE, TRUE, TRUE, TRUE, FALSE, TRUE),
        (141, 'red plasma bolt', 1049, 1051, fixed(25), fixed(6), fixed(8), 4, 'plasma', 'firxpl',
         TRUE, TRUE, TRUE, TRUE, FALSE, TRUE);
    INSERT INTO thing_defs (id, name, editor_number, spawn_state, radius, height, is_pickup, counts_as_item) VALUES
        (142, 'evil sceptre', 2016, 1054, fixed(10), fixed(16), TRUE, TRUE),
        (143, 'unholy bible', 2017, 1055, fixed(20), fixed(10), TRUE, TRUE);

    -- A patch may have made all monsters infight.
    UPDATE thing_defs SET spares_kin = FALSE WHERE NOT (SELECT bool_or(spares_kin) FROM thing_defs WHERE id < 137);
END $$;

CREATE SYSTEM add_later_things IN level_loading WHEN (in_boom()) AS CALL add_mbf_rules();

-- The numbers past Doom's that patches set or refer to. DeHackEd counts things from 1.
CREATE VIEW patch.additions AS
SELECT DISTINCT kind, number
FROM (SELECT CASE WHEN section = 'pointer' THEN 'frame' ELSE section END AS kind, number FROM patch.numbers
      UNION ALL SELECT refers_to, amount FROM patch.numbers
      UNION ALL SELECT 'frame', state FROM patch.pointers) AS mentions
WHERE number > CASE kind WHEN 'frame' THEN 966 WHEN 'thing' THEN 137 END;

-- A new state shows nothing for ever, and a new thing is all zeros. DSDHacked.
CREATE PROCEDURE patch.make_additions() LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM patch.additions) THEN
        RETURN;
    END IF;
    CALL add_mbf_rules();
    INSERT INTO state_defs (id, sprite, frame, tics, next_state)
    SELECT number, 'TNT1', 0, -1, number FROM patch.additions WHERE kind = 'frame' ORDER BY number
    ON CONFLICT DO NOTHING;
    INSERT INTO thing_defs (id, name, health, radius, height, mass, reaction_time)
    SELECT number - 1, 'thing ' || number::TEXT, 0, 0, 0, 0, 0 FROM patch.additions WHERE kind = 'thing' ORDER BY number
    ON CONFLICT DO NOTHING;
END $$;

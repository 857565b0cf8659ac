-- Boom's generalized lines and sectors, whose numbers are fields of bits. There are 20,608 such lines, so only those
-- that a map uses are given rows in line_special_defs and motion_defs.

-- A line's class is the range that its number lies in. Bits 0 to 2 are always its trigger, and 3 and 4 its speed.
CREATE TABLE generalized_classes (
    name TEXT PRIMARY KEY,
    first_number INTEGER NOT NULL,
    last_number INTEGER NOT NULL,
    monster_bit INTEGER NOT NULL
);
INSERT INTO generalized_classes VALUES
    ('crusher',     0x2F80, 0x2FFF, 0x20),
    ('stairs',      0x3000, 0x33FF, 0x20),
    ('lift',        0x3400, 0x37FF, 0x20),
    ('locked door', 0x3800, 0x3BFF, 0),
    ('door',        0x3C00, 0x3FFF, 0x80),
    ('ceiling',     0x4000, 0x5FFF, 0x20),
    ('floor',       0x6000, 0x7FFF, 0x20);

-- The value of the bits of `mask`, counted from the lowest of them.
CREATE FUNCTION field(number INTEGER, mask INTEGER) RETURNS INTEGER RETURN (number & mask) / (mask & -mask);
CREATE FUNCTION any_bit(number INTEGER, mask INTEGER) RETURNS BOOLEAN RETURN (number & mask) <> 0;

-- One of four values, by two bits.
CREATE FUNCTION one_of(choice INTEGER, a INTEGER, b INTEGER, c INTEGER, d INTEGER) RETURNS INTEGER
RETURN CASE choice WHEN 0 THEN a WHEN 1 THEN b WHEN 2 THEN c ELSE d END;

-- Stairs that have been built go the other way next time, unless they are worked by hand.
CREATE FUNCTION stairs_up_bit() RETURNS INTEGER RETURN 0x100;

-- The numbers in use that have no row yet. The eight triggers of one motion share its row.
CREATE VIEW undefined_lines AS
SELECT DISTINCT n.special # (turn * stairs_up_bit()) AS number, c.name AS class, c.monster_bit,
       c.name || ' 0x' || upper(to_hex(number & ~7)) AS motion, field(number, 0x18) AS pace
FROM (SELECT special FROM wad.linedefs
      UNION SELECT special FROM special_lines
      UNION SELECT special FROM line_triggers
      UNION SELECT a.unknown1 & 0xFFFF FROM state_arguments AS a JOIN state_defs AS s ON s.id = a.state
            WHERE s.action = 'line_effect') AS n
JOIN generalized_classes AS c ON n.special BETWEEN c.first_number AND c.last_number,
generate_series(0, (c.name = 'stairs')::INTEGER) AS turns (turn)
WHERE number NOT IN (SELECT id FROM line_special_defs);

-- Boom: EV_DoGenFloor and EV_DoGenCeiling. A target is measured from the plane itself, or from the `opposite` kind.
CREATE VIEW generalized_planes AS
SELECT motion, class::motion_family AS family, any_bit(number, 0x40) AS rises, fixed(1) << pace AS speed,
       field(number, 0x380) AS target,
       (CASE WHEN class = 'floor' THEN
            CASE target WHEN 0 THEN 'highest_floor'
                        WHEN 1 THEN 'lowest_floor'
                        WHEN 2 THEN 'next_floor'
                        WHEN 3 THEN 'lowest_ceiling'
                        WHEN 4 THEN 'own_ceiling'
                        WHEN 5 THEN 'shortest_texture'
                        ELSE 'own_floor' END
        ELSE
            CASE target WHEN 0 THEN 'highest_ceiling'
                        WHEN 1 THEN 'lowest_ceiling'
                        WHEN 2 THEN 'next_ceiling'
                        WHEN 3 THEN 'highest_floor'
                        WHEN 4 THEN 'own_floor'
                        WHEN 5 THEN 'shortest_upper_texture'
                        ELSE 'own_ceiling' END
        END || CASE WHEN target IN (2, 5) AND NOT rises THEN '_down' ELSE '' END)::height_mark AS mark,
       CASE target WHEN 6 THEN 24 WHEN 7 THEN 32 ELSE 0 END * CASE WHEN rises THEN 1 ELSE -1 END AS beyond,
       target IN (3, 4) AS opposite,
       CASE field(number, 0xC00) WHEN 0 THEN 'none'::makeover
                                 WHEN 1 THEN 'model_flat_made_safe'
                                 WHEN 2 THEN 'model_flat'
                                 ELSE 'model_flat_and_special' END AS makeover,
       CASE WHEN NOT any_bit(number, 0x20) THEN 'front'::arrival_model
            WHEN (class = 'floor') <> opposite THEN 'floor'
            ELSE 'ceiling' END AS model,
       any_bit(number, 0x1000) AS crushes
FROM undefined_lines
WHERE class IN ('floor', 'ceiling');

-- Boom: EV_DoGenDoor and EV_DoGenLockedDoor.
CREATE VIEW generalized_doors AS
SELECT motion, fixed(2) << pace AS speed, pace >= 2 AS is_fast,
       class = 'door' AND any_bit(number, 0x40) AS closes,
       NOT any_bit(number, 0x20) AS returns,
       CASE WHEN class = 'door' THEN one_of(field(number, 0x300), 35, 150, 300, 1050) ELSE 150 END AS wait
FROM undefined_lines
WHERE class IN ('door', 'locked door');

CREATE PROCEDURE define_generalized_motions() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO motion_defs (name, family, direction, speed, bottom, above_bottom, top, above_top, crushes,
                             is_relentless, makeover, arrival_model, travel_sound, stop_sound)
    SELECT motion, family, CASE WHEN rises THEN 1 ELSE -1 END, speed, mark, beyond, mark, beyond, crushes, crushes,
           makeover, model, 'stnmov', CASE WHEN family = 'floor' THEN 'pstop'::sound ELSE 'none' END
    FROM generalized_planes
    ON CONFLICT DO NOTHING;

    INSERT INTO motion_defs (name, family, direction, speed, top, above_top, bottom_wait, top_wait, when_blocked,
                             up_sound, down_sound)
    SELECT motion, 'door', CASE WHEN closes THEN -1 ELSE 1 END, speed,
           CASE WHEN closes AND returns THEN 'own_ceiling'::height_mark ELSE 'lowest_ceiling' END,
           CASE WHEN closes AND returns THEN 0 ELSE -4 END,
           CASE WHEN closes AND returns THEN wait END, CASE WHEN returns AND NOT closes THEN wait END,
           CASE WHEN closes AND NOT returns THEN 'persist'::obstruction ELSE 'reverse' END,
           CASE WHEN is_fast THEN 'bdopn'::sound ELSE 'doropn' END,
           CASE WHEN is_fast THEN 'bdcls'::sound ELSE 'dorcls' END
    FROM generalized_doors
    ON CONFLICT DO NOTHING;

    -- Boom: EV_DoGenLift.
    INSERT INTO motion_defs (name, family, direction, speed, bottom, top, bottom_wait, top_wait, when_blocked,
                             up_sound, down_sound, stop_sound)
    SELECT motion, 'lift', CASE WHEN NOT is_endless THEN -1 END, fixed(2) << pace,
           CASE target WHEN 1 THEN 'next_floor_down'::height_mark WHEN 2 THEN 'sunken_ceiling' ELSE 'lowest_floor' END,
           CASE WHEN is_endless THEN 'peak_floor'::height_mark ELSE 'own_floor' END,
           wait, CASE WHEN is_endless THEN wait END, 'reverse', 'pstart', 'pstart', 'pstop'
    FROM (SELECT motion, pace, field(number, 0x300) AS target, target = 3 AS is_endless,
                 seconds_as_tics(one_of(field(number, 0xC0), 1, 3, 5, 10)) AS wait
          FROM undefined_lines WHERE class = 'lift') AS lifts
    ON CONFLICT DO NOTHING;

    -- Boom: EV_DoGenStairs.
    INSERT INTO motion_defs (name, family, direction, speed, above_top, ignores_flats, travel_sound, stop_sound)
    SELECT motion, 'floor', CASE WHEN any_bit(number, stairs_up_bit()) THEN 1 ELSE -1 END AS way,
           fixed(one_of(pace, 1, 2, 8, 16)) / 4, way * one_of(field(number, 0xC0), 4, 8, 16, 24),
           any_bit(number, 0x200), 'stnmov', 'pstop'
    FROM undefined_lines
    WHERE class = 'stairs'
    ON CONFLICT DO NOTHING;

    -- Boom: EV_DoGenCrusher.
    INSERT INTO motion_defs (name, family, direction, speed, slow_speed, above_bottom, top, bottom_wait, top_wait,
                             when_blocked, crushes, is_relentless, travel_sound)
    SELECT motion, 'ceiling', -1, fixed(1) << pace, fixed(1) / 8, 8, 'own_ceiling', 0, 0,
           CASE WHEN pace < 2 THEN 'slow_down'::obstruction ELSE 'persist' END, TRUE, TRUE,
           CASE WHEN any_bit(number, 0x40) THEN 'none'::sound ELSE 'stnmov' END
    FROM undefined_lines
    WHERE class = 'crusher'
    ON CONFLICT DO NOTHING;
END $$;

-- One row. The field counts any key, three cards, three skulls and all keys; with 0x200 set, card and skull are alike.
-- Boom: P_CanUnlockGenDoor.
CREATE FUNCTION generalized_lock(number INTEGER) RETURNS TABLE (colour key_colour, rule key_rule, message TEXT)
LANGUAGE sql AS $$
    SELECT CASE WHEN key IN (1, 4) THEN 'red'::key_colour WHEN key IN (2, 5) THEN 'blue'
                WHEN key IN (3, 6) THEN 'yellow' END AS colour,
           CASE WHEN key = 0 THEN 'any_key'::key_rule
                WHEN key = 7 THEN CASE WHEN are_alike THEN 'three_colours'::key_rule ELSE 'six_keys' END
                WHEN are_alike THEN 'card_or_skull'
                WHEN key <= 3 THEN 'card'
                ELSE 'skull' END AS rule,
           'PD_' || coalesce(upper(colour::TEXT), '')
                 || CASE rule WHEN 'card_or_skull' THEN 'K' WHEN 'card' THEN 'C' WHEN 'skull' THEN 'S'
                              WHEN 'any_key' THEN 'ANY' WHEN 'three_colours' THEN 'ALL3' ELSE 'ALL6' END
    FROM (SELECT field(number, 0x1C0) AS key, any_bit(number, 0x200) AS are_alike) AS fields
$$;

-- A plane that changes its flat uses the monsters' bit to choose the model. A fault kept on purpose: before MBF21,
-- walking over a crusher's line does nothing.
CREATE PROCEDURE define_generalized_lines() LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM undefined_lines) THEN
        RETURN;
    END IF;
    CALL define_generalized_motions();

    INSERT INTO line_special_defs (id, kind, repeats, effect, motion, is_manual, lock, opened_by, lock_message,
                                   for_monsters, since, is_generalized)
    SELECT number,
           CASE field(number, 6) WHEN 0 THEN 'cross'::trigger_kind WHEN 2 THEN 'shoot' ELSE 'use' END AS kind,
           any_bit(number, 1), CASE WHEN class = 'stairs' THEN 'build_stairs'::line_effect ELSE 'move' END, motion,
           field(number, 6) = 3, k.colour, coalesce(k.rule, 'card_or_skull'), k.message,
           any_bit(number, monster_bit) AND NOT (class IN ('floor', 'ceiling') AND any_bit(number, 0xC00)),
           CASE WHEN class = 'crusher' AND kind = 'cross' THEN 21 ELSE 9 END, TRUE
    FROM undefined_lines
    LEFT JOIN LATERAL generalized_lock(number) AS k ON class = 'locked door'
    ORDER BY number;
END $$;

CREATE SYSTEM define_map_lines IN level_loading WHEN (in_boom()) AS CALL define_generalized_lines();

-- For a number that a patch or a user has brought.
CREATE SYSTEM define_triggered_lines IN triggering
WHEN (in_boom() AND EXISTS (SELECT FROM line_triggers AS t
                            LEFT JOIN special_lines AS s ON s.line = t.line
                            WHERE coalesce(t.special, s.special) BETWEEN 0x2F80 AND 0x7FFF
                              AND coalesce(t.special, s.special) NOT IN (SELECT id FROM line_special_defs))) AS
CALL define_generalized_lines();

-- A generalized sector keeps one of Doom's lights or doors in its low five bits, and has these above them.
CREATE FUNCTION harm_bits() RETURNS INTEGER RETURN 0x60;
CREATE FUNCTION secret_bit() RETURNS INTEGER RETURN 0x80;
CREATE FUNCTION friction_bit() RETURNS INTEGER RETURN 0x100;
CREATE FUNCTION push_bit() RETURNS INTEGER RETURN 0x200;
CREATE FUNCTION player_death_bit() RETURNS INTEGER RETURN 0x1000;  -- MBF21: the harm bits then say who dies
CREATE FUNCTION monster_death_bit() RETURNS INTEGER RETURN 0x2000; -- MBF21

-- The row of sector_special_defs that gives a sector its light or door.
CREATE FUNCTION base_special(special INTEGER) RETURNS INTEGER
RETURN CASE WHEN in_boom() THEN special & 31 ELSE special END;

-- And the row that says what its floor does to a player. The strobe that hurts always does.
-- Boom: P_PlayerInSpecialSector.
CREATE FUNCTION floor_special(special INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT in_boom() OR special < 32 THEN special
            WHEN in_mbf() AND any_bit(special, player_death_bit()) THEN 0
            WHEN base_special(special) = 4 THEN 4
            ELSE one_of(field(special, harm_bits()), 0, 7, 5, 16) END;

-- What is left of a special that has lost some bits. Low bits alone would take on Doom's meaning, so they go too.
CREATE FUNCTION special_without(special INTEGER, bits INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT in_boom() THEN 0
            WHEN base_special(special) = 4 THEN (special | harm_bits()) & ~(bits | 31)
            ELSE special & ~(bits | 31) END;

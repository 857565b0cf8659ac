-- The flags of things, frames and weapons become columns. A line of flags replaces all those of its field.

CREATE FUNCTION patch.has_flag(bits INTEGER, flag TEXT) RETURNS BOOLEAN
RETURN (bits >> (SELECT bit FROM patch.flags WHERE name = flag)) & 1 = 1;

-- As bits of the type thing_flag.
CREATE VIEW patch.thing_flags AS
SELECT number - 1 AS type, key, wrap(amount) << CASE key WHEN 'bits' THEN 0 ELSE 32 END AS bits
FROM patch.assignments
WHERE section = 'thing' AND key IN ('bits', 'mbf21 bits');

-- MBF21's flag for the boss of a map, such as E1M8BOSS. MAP07 has two, for the tags 666 and 667.
CREATE FUNCTION patch.boss_flag(map TEXT, tag INTEGER) RETURNS TEXT
RETURN map || 'BOSS' || CASE WHEN map = 'MAP07' THEN (tag - 665)::TEXT ELSE '' END;

CREATE PROCEDURE patch.change_flags() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE thing_defs AS t
    SET is_pickup = has_bit(bits, 'special'), is_solid = has_bit(bits, 'solid'),
        is_shootable = has_bit(bits, 'shootable'), is_invisible = has_bit(bits, 'nosector'),
        is_intangible = has_bit(bits, 'noblockmap'), hangs = has_bit(bits, 'spawnceiling'),
        is_weightless = has_bit(bits, 'nogravity'), drops_off = has_bit(bits, 'dropoff'),
        picks_up = has_bit(bits, 'pickup'), is_ghost = has_bit(bits, 'noclip'), floats = has_bit(bits, 'float'),
        is_missile = has_bit(bits, 'missile'), is_shadow = has_bit(bits, 'shadow'),
        is_bloodless = has_bit(bits, 'noblood'), counts_as_kill = has_bit(bits, 'countkill'),
        counts_as_item = has_bit(bits, 'countitem'), not_in_deathmatch = has_bit(bits, 'notdmatch'),
        uniform = (bits >> 'translation1'::thing_flag::INTEGER) & 3, is_touchy = has_bit(bits, 'touchy'),
        bounces = has_bit(bits, 'bounces'), is_friend = has_bit(bits, 'friend'),
        is_translucent = has_bit(bits, 'translucent')
    FROM patch.thing_flags AS f
    WHERE f.type = t.id AND f.key = 'bits';

    -- Most of MBF21's flags hand out what Doom decides by a thing's type.
    UPDATE thing_defs AS t
    SET longest_shot = longest_shot_if(has_bit(bits, 'shortmrange')),
        shortest_shot = shortest_shot_if(has_bit(bits, 'longmelee')),
        most_reluctance = most_reluctance_if(has_bit(bits, 'highermprob')), is_eager = has_bit(bits, 'rangehalf'),
        is_above_feuds = has_bit(bits, 'dmgignored') AND has_bit(bits, 'nothreshold'),
        is_never_blamed = has_bit(bits, 'dmgignored'), bears_no_grudge = has_bit(bits, 'nothreshold'),
        is_blast_proof = has_bit(bits, 'noradiusdmg') OR has_bit(bits, 'boss'),
        is_loud = has_bit(bits, 'fullvolsounds') OR has_bit(bits, 'boss'),
        pierces_blast_proof = has_bit(bits, 'forceradiusdmg'), rips = has_bit(bits, 'rip'),
        has_low_gravity = has_bit(bits, 'lograv')
    FROM patch.thing_flags AS f
    WHERE f.type = t.id AND f.key = 'mbf21 bits';

    UPDATE thing_defs AS t
    SET other_flags = f.bits & (SELECT bit_or(bit_if(TRUE, lower(name)::thing_flag)) FROM patch.flags
                                WHERE name IN ('AMBUSH', 'JUSTHIT', 'JUSTATTACKED', 'DROPPED', 'CORPSE', 'SKULLFLY')
                                   OR name LIKE '%BOSS%')
    FROM (SELECT type, bit_or(bits) AS bits FROM patch.thing_flags GROUP BY type) AS f
    WHERE f.type = t.id;

    INSERT INTO boss_defs (action, map, type, motion, tag, needs_survivor)
    SELECT b.action, b.map, a.number - 1, b.motion, b.tag, b.needs_survivor
    FROM boss_defs AS b, patch.assignments AS a
    WHERE a.section = 'thing' AND a.key = 'mbf21 bits' AND a.number - 1 <> b.type
      AND patch.has_flag(a.amount, patch.boss_flag(b.map, b.tag));

    DELETE FROM boss_defs AS b
    WHERE NOT patch.has_flag(patch.value('thing', b.type + 1, 'mbf21 bits'), patch.boss_flag(b.map, b.tag));

    UPDATE state_defs AS s SET is_hurried = patch.has_flag(a.amount, 'SKILL5FAST')
    FROM patch.assignments AS a
    WHERE a.section = 'frame' AND a.key = 'mbf21 bits' AND s.id = a.number;

    UPDATE weapon_defs AS w
    SET pushes = NOT patch.has_flag(a.amount, 'NOTHRUST'), is_silent = patch.has_flag(a.amount, 'SILENT'),
        is_automatic = NOT patch.has_flag(a.amount, 'NOAUTOFIRE'),
        gives_way = patch.has_flag(a.amount, 'AUTOSWITCHFROM'),
        takes_over = NOT patch.has_flag(a.amount, 'NOAUTOSWITCHTO')
    FROM patch.assignments AS a
    WHERE a.section = 'weapon' AND a.key = 'mbf21 bits' AND w.id = a.number;
END $$;

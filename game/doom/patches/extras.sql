-- What MBF and MBF21 add to things, states and weapons. A missing row, or NULL, means that no patch has set it.

CREATE TABLE thing_extras (
    type INTEGER PRIMARY KEY REFERENCES thing_defs ON DELETE CASCADE,
    bits INTEGER, -- all 32 of Doom's and MBF's flags; patch.flags names these and the next
    mbf21_bits INTEGER,
    infighting_group INTEGER,
    projectile_group INTEGER, -- a negative one spares nothing
    splash_group INTEGER,
    melee_range INTEGER,
    rip_sound sound
);

-- `pointer` is the name of the state's code pointer in lower case, such as 'spawnobject'. The state does the action of
-- that name, underscores apart, if the game has one. MBF's pointers read the first two numbers and MBF21's the others.
CREATE TABLE state_extras (
    state INTEGER PRIMARY KEY REFERENCES state_defs ON DELETE CASCADE,
    pointer TEXT,
    unknown1 INTEGER, unknown2 INTEGER,
    arg1 INTEGER, arg2 INTEGER, arg3 INTEGER, arg4 INTEGER, arg5 INTEGER, arg6 INTEGER, arg7 INTEGER, arg8 INTEGER
);

CREATE TABLE weapon_extras (weapon INTEGER PRIMARY KEY REFERENCES weapon_defs ON DELETE CASCADE, mbf21_bits INTEGER);

CREATE VIEW patch.actions AS
SELECT replace(label, '_', '') AS pointer, label::action AS action
FROM catalog.enums WHERE schema = 'public' AND name = 'action';

-- [CODEPTR] has lines such as 'Frame 443 = Chase'. 'Codep Frame' copies the pointer that a state had before any patch.
CREATE VIEW patch.pointers AS
SELECT id, state::INTEGER AS state, CASE WHEN name = 'null' THEN 'none' ELSE name END AS pointer
FROM (SELECT id, patch.whole_number(trim(replace(key, 'frame', ''))) AS state,
             lower(substr(value, CASE WHEN starts_with(lower(value), 'a_') THEN 3 ELSE 1 END)) AS name
      FROM wad.patch_entries WHERE section = 'codeptr') AS named
WHERE state BETWEEN 0 AND 2147483646
UNION ALL
SELECT n.entry, n.number, coalesce(x.pointer, replace(s.action::TEXT, '_', ''), 'none')
FROM patch.numbers AS n
LEFT JOIN state_defs AS s ON s.id = n.amount
LEFT JOIN state_extras AS x ON x.state = n.amount
WHERE n.key = 'codep frame';

CREATE PROCEDURE patch.link_pointers() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE state_defs AS s
    SET action = coalesce(a.action, 'none')
    FROM state_extras AS x LEFT JOIN patch.actions AS a ON a.pointer = x.pointer
    WHERE x.state = s.id AND x.pointer IS NOT NULL;
END $$;

CREATE PROCEDURE patch.change_pointers() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM patch.applied WHERE entry IN (SELECT id FROM patch.pointers);
    INSERT INTO patch.applied SELECT id FROM patch.pointers WHERE pointer IN (SELECT pointer FROM patch.actions);

    INSERT INTO state_extras (state, pointer)
    SELECT state, arg_max(pointer, id) FROM patch.pointers GROUP BY state
    ON CONFLICT (state) DO UPDATE SET pointer = excluded.pointer;
    CALL patch.link_pointers();
END $$;

CREATE PROCEDURE patch.change_state_extras() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_extras (state)
    SELECT DISTINCT number FROM patch.assignments WHERE key LIKE 'unknown _' OR key LIKE 'args_'
    ON CONFLICT DO NOTHING;

    UPDATE state_extras
    SET unknown1 = patch.value('frame', state, 'unknown 1'), unknown2 = patch.value('frame', state, 'unknown 2'),
        arg1 = patch.value('frame', state, 'args1'), arg2 = patch.value('frame', state, 'args2'),
        arg3 = patch.value('frame', state, 'args3'), arg4 = patch.value('frame', state, 'args4'),
        arg5 = patch.value('frame', state, 'args5'), arg6 = patch.value('frame', state, 'args6'),
        arg7 = patch.value('frame', state, 'args7'), arg8 = patch.value('frame', state, 'args8');

    UPDATE state_defs AS s SET is_hurried = patch.has_flag(a.amount, 'SKILL5FAST')
    FROM patch.assignments AS a
    WHERE a.section = 'frame' AND a.key = 'mbf21 bits' AND s.id = a.number;
END $$;

-- MBF21's flag for the boss of a map, such as E1M8BOSS. MAP07 has two, for the tags 666 and 667.
CREATE FUNCTION patch.boss_flag(map TEXT, tag INTEGER) RETURNS TEXT
RETURN map || 'BOSS' || CASE WHEN map = 'MAP07' THEN (tag - 665)::TEXT ELSE '' END;

-- Most of MBF21's flags hand out what Doom decides by a thing's type, which thing_defs has columns for.
CREATE PROCEDURE patch.change_thing_extras() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO thing_extras
    SELECT number - 1, patch.value('thing', number, 'bits'), patch.value('thing', number, 'mbf21 bits'),
           patch.value('thing', number, 'infighting group'), patch.value('thing', number, 'projectile group'),
           patch.value('thing', number, 'splash group'), patch.value('thing', number, 'melee range'),
           sound_numbered(patch.value('thing', number, 'rip sound'))
    FROM (SELECT DISTINCT number FROM patch.assignments WHERE section = 'thing') AS things;

    UPDATE thing_defs AS t
    SET longest_shot = CASE WHEN patch.has_flag(x.mbf21_bits, 'SHORTMRANGE') THEN 14 * 64 ELSE 32767 END,
        shortest_shot = CASE WHEN patch.has_flag(x.mbf21_bits, 'LONGMELEE') THEN 196 ELSE -32768 END,
        most_reluctance = CASE WHEN patch.has_flag(x.mbf21_bits, 'HIGHERMPROB') THEN 160 ELSE 200 END,
        is_eager = patch.has_flag(x.mbf21_bits, 'RANGEHALF'),
        is_above_feuds = patch.has_flag(x.mbf21_bits, 'DMGIGNORED') AND patch.has_flag(x.mbf21_bits, 'NOTHRESHOLD'),
        is_blast_proof = patch.has_flag(x.mbf21_bits, 'NORADIUSDMG') OR patch.has_flag(x.mbf21_bits, 'BOSS'),
        is_loud = patch.has_flag(x.mbf21_bits, 'FULLVOLSOUNDS') OR patch.has_flag(x.mbf21_bits, 'BOSS')
    FROM thing_extras AS x
    WHERE x.type = t.id AND x.mbf21_bits IS NOT NULL;

    INSERT INTO boss_defs (action, map, type, motion, tag, needs_survivor)
    SELECT b.action, b.map, x.type, b.motion, b.tag, b.needs_survivor
    FROM boss_defs AS b, thing_extras AS x
    WHERE x.type <> b.type AND patch.has_flag(x.mbf21_bits, patch.boss_flag(b.map, b.tag));

    DELETE FROM boss_defs AS b USING thing_extras AS x
    WHERE x.type = b.type AND NOT patch.has_flag(x.mbf21_bits, patch.boss_flag(b.map, b.tag));
END $$;

CREATE PROCEDURE patch.change_weapon_extras() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO weapon_extras
    SELECT number, amount FROM patch.assignments WHERE section = 'weapon' AND key = 'mbf21 bits';
    UPDATE weapon_defs AS w SET is_automatic = NOT patch.has_flag(x.mbf21_bits, 'NOAUTOFIRE')
    FROM weapon_extras AS x WHERE x.weapon = w.id;

    UPDATE weapon_defs AS w SET ammo_per_shot = a.amount, least_ammo = a.amount
    FROM patch.assignments AS a WHERE a.section = 'weapon' AND a.key = 'ammo per shot' AND a.number = w.id;
END $$;

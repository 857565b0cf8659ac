-- What the lines of DeHackEd patches mean, and which of them can be applied.

CREATE SCHEMA patch;

-- The number that a text starts with, as Doom's atoi reads it.
CREATE FUNCTION patch.leading_digits(written TEXT) RETURNS TEXT
RETURN left(written, length(written) - length(ltrim(written, '0123456789')));
CREATE FUNCTION patch.whole_number(written TEXT) RETURNS BIGINT
RETURN nullif(patch.leading_digits(left(ltrim(written, '+-'), 18)), '')::BIGINT
       * CASE WHEN starts_with(written, '-') THEN -1 ELSE 1 END;

-- The flags of each field that has them. A patch may name them, as in 'SOLID + SHOOTABLE'. A line with one that is not
-- obeyed is applied all the same, but counts as left out.
CREATE TABLE patch.flags (name TEXT PRIMARY KEY, bit INTEGER NOT NULL, field TEXT NOT NULL, is_obeyed BOOLEAN NOT NULL);

-- They are listed only for a patch that has flags, which spares every other start.
CREATE PROCEDURE patch.list_flags() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO patch.flags
    SELECT upper(label), number % 32, CASE WHEN number < 32 THEN 'thing bits' ELSE 'thing mbf21 bits' END,
           label <> 'teleport'
    FROM catalog.enums
    WHERE schema = 'public' AND name = 'thing_flag';

    INSERT INTO patch.flags
    SELECT *, TRUE
    FROM (VALUES ('TRANSLATION', 26, 'thing bits'), ('UNUSED1', 27, 'thing bits'), ('UNUSED2', 28, 'thing bits'),
                 ('UNUSED3', 29, 'thing bits'), ('UNUSED4', 30, 'thing bits'), ('SKILL5FAST', 0, 'frame mbf21 bits'))
             AS others
    UNION ALL
    SELECT split_part('NOTHRUST SILENT NOAUTOFIRE FLEEMELEE AUTOSWITCHFROM NOAUTOSWITCHTO', ' ', bit + 1), bit,
           'weapon mbf21 bits', TRUE
    FROM generate_series(0, 5) AS bits (bit);
END $$;

-- Each word of each line of flags, with its value, or NULL if it has none.
CREATE VIEW patch.flag_words AS
SELECT e.id AS entry, e.section || ' ' || e.key AS of_field, upper(split_part(words, ' ', place)) AS word,
       coalesce(wrap(patch.whole_number(word)),
                (SELECT 1::BIGINT << bit FROM patch.flags WHERE name = word AND field = of_field)) AS bits
FROM wad.patch_entries AS e,
     LATERAL (SELECT translate(substr(e.value, 1, 1000), '+|,' || chr(9), '    ') AS words) AS spaced,
     generate_series(1, 1 + length(words) - length(replace(words, ' ', ''))) AS places (place)
WHERE e.key IN ('bits', 'mbf21 bits') AND split_part(words, ' ', place) <> '';

-- The numbers that may follow each kind of heading, as in 'Thing 12'.
CREATE TABLE patch.sections (section TEXT PRIMARY KEY, low INTEGER NOT NULL, high INTEGER NOT NULL);
INSERT INTO patch.sections VALUES
    ('thing', 1, 2147483646), ('frame', 0, 2147483646), ('pointer', 0, 2147483646), ('weapon', 0, 8), ('ammo', 0, 3),
    ('misc', 0, 0), ('sound', 0, 2147483646);

-- The fields that take a number, and its range. One that refers to a frame or a thing brings that into being.
CREATE TABLE patch.fields (
    section TEXT NOT NULL,
    key TEXT NOT NULL,
    low BIGINT NOT NULL,
    high BIGINT NOT NULL,
    refers_to TEXT,
    PRIMARY KEY (section, key)
);

INSERT INTO patch.fields
SELECT section, split_part(keys, ', ', place), low, high, nullif(refers_to, '')
FROM (VALUES
    ('thing', 'initial frame, first moving frame, injury frame, close attack frame, far attack frame, death frame, '
              || 'exploding frame, respawn frame', 0, 2147483646, 'frame'),
    ('thing', 'alert sound, attack sound, pain sound, death sound, action sound', 0, 2147483647, ''),
    ('thing', 'id #, hit points, reaction time, pain chance, speed, mass, missile damage', -2147483647, 2147483647, ''),
    ('thing', 'width, height', 0, 2147483647, ''),
    ('thing', 'bits, mbf21 bits', 0, 4294967295, ''),
    ('thing', 'dropped item', 0, 2147483646, 'thing'),
    ('thing', 'infighting group, splash group, melee range, rip sound', 0, 2147483647, ''),
    ('thing', 'projectile group, fast speed', -2147483647, 2147483647, ''),
    ('frame', 'sprite number', 0, 2147483647, ''),
    ('frame', 'sprite subnumber', 0, 65535, ''),
    ('frame', 'duration', -2147483647, 2147483647, ''),
    ('frame', 'next frame', 0, 2147483646, 'frame'),
    ('frame', 'mbf21 bits', 0, 4294967295, ''),
    ('frame', 'unknown 1, unknown 2', -2147483648, 4294967295, ''),
    ('frame', 'args1, args2, args3, args4, args5, args6, args7, args8', -2147483648, 4294967295, ''),
    ('pointer', 'codep frame', 0, 2147483646, 'frame'),
    ('weapon', 'ammo type', 0, 5, ''),
    ('weapon', 'ammo per shot', 0, 1000000, ''),
    ('weapon', 'mbf21 bits', 0, 4294967295, ''),
    ('weapon', 'deselect frame, select frame, bobbing frame, shooting frame, firing frame', 0, 2147483646, 'frame'),
    ('ammo', 'max ammo, per ammo', 0, 1000000, ''),
    -- Of a sound's fields only 'value', its priority, has an effect in Doom.
    ('sound', 'zero/one, zero 2, zero 3, zero 4, neg. one 1, neg. one 2', -2147483648, 4294967295, ''),
    ('misc', 'initial health, god mode health', 1, 1000000, ''),
    ('misc', 'initial bullets, max health, max armor, max soulsphere, soulsphere health, megasphere health, '
             || 'bfg cells/shot', 0, 1000000, ''),
    ('misc', 'green armor class, blue armor class, idfa armor class, idkfa armor class', 0, 2, ''),
    ('misc', 'idfa armor, idkfa armor', 0, 1000000, ''),
    ('misc', 'monsters infight', 202, 221, '')
) AS lists (section, keys, low, high, refers_to),
     generate_series(1, 8) AS places (place)
WHERE split_part(keys, ', ', place) <> '';

CREATE FUNCTION patch.later_words(words TEXT) RETURNS TEXT RETURN ltrim(ltrim(words, '+-0123456789'));

-- [PARS] has lines such as 'par 1 2 120', or without the episode for Doom II.
CREATE VIEW patch.pars AS
WITH lines AS (
    SELECT id, CASE WHEN third IS NOT NULL THEN first END AS episode,
           CASE WHEN third IS NULL THEN first ELSE second END AS map, coalesce(third, second) AS seconds
    FROM (SELECT id, replace(value, chr(9), ' ') AS words, patch.later_words(words) AS rest,
                 patch.whole_number(words) AS first, patch.whole_number(rest) AS second,
                 patch.whole_number(patch.later_words(rest)) AS third
          FROM wad.patch_entries WHERE section = 'pars' AND key = 'par') AS numbers
)
SELECT id, coalesce('E' || episode::TEXT || 'M' || map::TEXT, 'MAP' || lpad(map::TEXT, 2, '0')) AS map, seconds
FROM lines
WHERE map BETWEEN 0 AND 99 AND seconds BETWEEN 0 AND 1000000;

SET origin = 'derived';

-- The value of each line of flags, and whether the game has them all.
CREATE TABLE patch.flag_lines (entry INTEGER PRIMARY KEY, bits BIGINT, is_obeyed BOOLEAN NOT NULL);

-- The entries that set a field to a number in its range.
CREATE TABLE patch.numbers (
    entry INTEGER NOT NULL,
    section TEXT NOT NULL,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,
    amount INTEGER NOT NULL,
    refers_to TEXT,
    is_obeyed BOOLEAN NOT NULL
);

-- For each field that patches set, the last value.
CREATE TABLE patch.assignments (
    section TEXT NOT NULL,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (section, number, key)
);

-- The entries that were applied in full.
CREATE TABLE patch.applied (entry INTEGER NOT NULL);

-- A row for each lump format of which lines were left out.
CREATE TABLE patch.losses (format TEXT PRIMARY KEY, may_block BOOLEAN NOT NULL);

SET origin = 'built_in';

-- NULL if no patch sets the field.
CREATE FUNCTION patch.value(in_section TEXT, of_number INTEGER, field TEXT) RETURNS INTEGER
RETURN (SELECT amount FROM patch.assignments WHERE section = in_section AND number = of_number AND key = field);

CREATE PROCEDURE patch.read_numbers() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM wad.patch_entries WHERE key IN ('bits', 'mbf21 bits')) THEN
        CALL patch.list_flags();
        INSERT INTO patch.flag_lines
        SELECT w.entry, bit_or(w.bits), bool_and(coalesce(w.bits & ~known.bits = 0, FALSE))
        FROM patch.flag_words AS w
        JOIN (SELECT field, bit_or(1::BIGINT << bit) AS bits FROM patch.flags WHERE is_obeyed GROUP BY field) AS known
          ON known.field = w.of_field
        GROUP BY w.entry;
    END IF;

    INSERT INTO patch.numbers
    SELECT e.id, e.section, e.number, e.key, wrap_signed(amount), f.refers_to, coalesce(flags.is_obeyed, TRUE)
    FROM wad.patch_entries AS e
    JOIN patch.fields AS f ON f.section = e.section AND f.key = e.key
    JOIN patch.sections AS s ON s.section = e.section
    LEFT JOIN patch.flag_lines AS flags ON flags.entry = e.id,
         LATERAL (SELECT coalesce(flags.bits, patch.whole_number(e.value)) AS amount) AS parsed
    WHERE e.number BETWEEN s.low AND s.high AND amount BETWEEN f.low AND f.high;

    INSERT INTO patch.assignments
    SELECT section, number, key, arg_max(amount, entry) FROM patch.numbers GROUP BY section, number, key;
    INSERT INTO patch.applied SELECT entry FROM patch.numbers WHERE is_obeyed;
END $$;

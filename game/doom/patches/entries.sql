-- What the lines of DeHackEd patches mean, and which of them can be applied.

CREATE SCHEMA patch;

-- The number that a text starts with, as Doom's atoi reads it.
CREATE FUNCTION patch.leading_digits(written TEXT) RETURNS TEXT
RETURN left(written, length(written) - length(ltrim(written, '0123456789')));
CREATE FUNCTION patch.whole_number(written TEXT) RETURNS BIGINT
RETURN nullif(patch.leading_digits(left(ltrim(written, '+-'), 18)), '')::BIGINT
       * CASE WHEN starts_with(written, '-') THEN -1 ELSE 1 END;

-- The flags of a thing that the game has. A patch may name them, as in 'SOLID + SHOOTABLE'.
CREATE TABLE patch.flags (name TEXT PRIMARY KEY, bit INTEGER NOT NULL);
INSERT INTO patch.flags VALUES
    ('SPECIAL', 0), ('SOLID', 1), ('SHOOTABLE', 2), ('NOSECTOR', 3), ('NOBLOCKMAP', 4), ('SPAWNCEILING', 8),
    ('NOGRAVITY', 9), ('DROPOFF', 10), ('PICKUP', 11), ('NOCLIP', 12), ('SLIDE', 13), ('FLOAT', 14), ('MISSILE', 16),
    ('SHADOW', 18), ('NOBLOOD', 19), ('COUNTKILL', 22), ('COUNTITEM', 23), ('NOTDMATCH', 25);

-- Each word of each 'Bits' line, with its value, or NULL if it has none.
CREATE VIEW patch.flag_words AS
SELECT e.id AS entry, upper(split_part(words, ' ', place)) AS word,
       coalesce(wrap(patch.whole_number(word)), (SELECT 1::BIGINT << bit FROM patch.flags WHERE name = word)) AS bits
FROM wad.patch_entries AS e,
     LATERAL (SELECT translate(substr(e.value, 1, 1000), '+|,' || chr(9), '    ') AS words) AS spaced,
     generate_series(1, 1 + length(words) - length(replace(words, ' ', ''))) AS places (place)
WHERE e.section = 'thing' AND e.key = 'bits' AND split_part(words, ' ', place) <> '';

-- The numbers that may follow each kind of heading, as in 'Thing 12'.
CREATE TABLE patch.sections (section TEXT PRIMARY KEY, low INTEGER NOT NULL, high INTEGER NOT NULL);
INSERT INTO patch.sections VALUES
    ('thing', 1, 137), ('frame', 0, 966), ('pointer', 0, 966), ('weapon', 0, 8), ('ammo', 0, 3), ('misc', 0, 0);

-- The fields that take a number, and its range.
CREATE TABLE patch.fields (
    section TEXT NOT NULL,
    key TEXT NOT NULL,
    low BIGINT NOT NULL,
    high BIGINT NOT NULL,
    PRIMARY KEY (section, key)
);

INSERT INTO patch.fields
SELECT section, split_part(keys, ', ', place), low, high
FROM (VALUES
    ('thing', 'initial frame, first moving frame, injury frame, close attack frame, far attack frame, death frame, '
              || 'exploding frame, respawn frame', 0, 966),
    ('thing', 'alert sound, attack sound, pain sound, death sound, action sound', 0, 108),
    ('thing', 'id #, hit points, reaction time, pain chance, speed, mass, missile damage', -2147483647, 2147483647),
    ('thing', 'width, height', 0, 2147483647),
    ('thing', 'bits', 0, 4294967295),
    ('frame', 'sprite number', 0, 137),
    ('frame', 'sprite subnumber', 0, 65535),
    ('frame', 'duration', -1, 2147483647),
    ('frame', 'next frame', 0, 966),
    ('frame', 'unknown 1, unknown 2', 0, 0),
    ('pointer', 'codep frame', 0, 966),
    ('weapon', 'ammo type', 0, 5),
    ('weapon', 'deselect frame, select frame, bobbing frame, shooting frame, firing frame', 0, 966),
    ('ammo', 'max ammo, per ammo', 0, 1000000),
    ('misc', 'initial health, god mode health', 1, 1000000),
    ('misc', 'initial bullets, max health, max armor, max soulsphere, soulsphere health, megasphere health, '
             || 'bfg cells/shot', 0, 1000000),
    ('misc', 'green armor class, blue armor class', 0, 2),
    ('misc', 'idfa armor, idkfa armor', 0, 1000000),
    ('misc', 'idfa armor class, idkfa armor class', 0, 2),
    ('misc', 'monsters infight', 202, 221)
) AS lists (section, keys, low, high),
     generate_series(1, 8) AS places (place)
WHERE split_part(keys, ', ', place) <> '';

CREATE VIEW patch.numeric_entries AS
SELECT e.id, e.section, e.number, e.key, amount
FROM wad.patch_entries AS e
JOIN patch.fields AS f ON f.section = e.section AND f.key = e.key
JOIN patch.sections AS s ON s.section = e.section
LEFT JOIN (SELECT entry, bit_or(bits) AS bits FROM patch.flag_words GROUP BY entry) AS flags ON flags.entry = e.id,
     LATERAL (SELECT coalesce(flags.bits, patch.whole_number(e.value)) AS amount) AS parsed
WHERE e.number BETWEEN s.low AND s.high AND amount BETWEEN f.low AND f.high;

-- [CODEPTR] has lines such as 'Frame 443 = Chase'.
CREATE VIEW patch.named_pointers AS
SELECT e.id, s.id AS state, a.action
FROM wad.patch_entries AS e
JOIN state_defs AS s ON s.id = patch.whole_number(trim(replace(e.key, 'frame', '')))
JOIN (SELECT DISTINCT action FROM state_defs) AS a
  ON replace(a.action::TEXT, '_', '')
     = CASE WHEN lower(e.value) = 'null' THEN 'none'
            WHEN starts_with(lower(e.value), 'a_') THEN lower(substr(e.value, 3))
            ELSE lower(e.value) END
WHERE e.section = 'codeptr';

-- [PARS] has lines such as 'par 1 2 120', or without the episode for Doom II.
CREATE VIEW patch.pars AS
WITH numbers AS (
    SELECT e.id, place, patch.whole_number(split_part(words, ' ', place)) AS amount
    FROM wad.patch_entries AS e,
         LATERAL (SELECT replace(e.value, chr(9), ' ') AS words) AS spaced,
         generate_series(1, least(length(words), 100)) AS places (place)
    WHERE e.section = 'pars' AND e.key = 'par' AND split_part(words, ' ', place) <> ''
),
lines AS (
    SELECT id, lag(amount, 2) OVER in_line AS episode, lag(amount) OVER in_line AS map, amount AS seconds
    FROM numbers
    WINDOW in_line AS (PARTITION BY id ORDER BY place)
    QUALIFY lead(place) OVER in_line IS NULL
)
SELECT id, coalesce('E' || episode::TEXT || 'M' || map::TEXT, 'MAP' || lpad(map::TEXT, 2, '0')) AS map, seconds
FROM lines
WHERE map BETWEEN 1 AND 99 AND seconds BETWEEN 0 AND 1000000;

SET origin = 'derived';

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

-- The names of sprites, sounds, music and pictures, which patches change and add to.

-- The sounds that patches know by numbers past those of the type `sound`, which has a label for each DS lump.
CREATE TABLE sound_defs (number INTEGER PRIMARY KEY, sound sound NOT NULL);

CREATE FUNCTION sound_numbered(wanted INTEGER) RETURNS sound
RETURN CASE WHEN wanted BETWEEN 0 AND 'secret'::sound::INTEGER THEN wanted::sound
            WHEN wanted IS NOT NULL THEN coalesce((SELECT sound FROM sound_defs WHERE number = wanted), 'none') END;

CREATE VIEW patch.sounds AS
SELECT number, label AS name, label::sound AS sound
FROM catalog.enums AS e WHERE schema = 'public' AND e.name = 'sound';

-- The entries that can give a name: a short text, or a line such as 'TROO = IMPS' or '245 = IMPS' under [SPRITES].
CREATE VIEW patch.namings AS
SELECT id, section, upper(key) AS old_name, upper(value) AS new_name,
       CASE WHEN section <> 'text' THEN patch.whole_number(key) END AS number
FROM wad.patch_entries
WHERE section IN ('text', 'sprites', 'sounds', 'music') AND length(key) <= 10 AND length(value) BETWEEN 1 AND 8;

-- A name that has no lump is silence.
CREATE VIEW patch.sound_namings AS
SELECT n.id, coalesce(n.number, old.number) AS number, coalesce(given.sound, 'none') AS sound
FROM patch.namings AS n
LEFT JOIN patch.sounds AS old ON upper(old.name) = n.old_name AND old.sound <= 'secret'
LEFT JOIN patch.sounds AS given ON upper(given.name) = n.new_name
WHERE n.section IN ('text', 'sounds') AND coalesce(n.number, old.number) BETWEEN 1 AND 2147483647;

-- DEHEXTRA's sounds 500 to 699 are the lumps DSFRE000 to DSFRE199.
CREATE PROCEDURE patch.name_sounds() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO patch.applied SELECT id FROM patch.sound_namings;
    INSERT INTO sound_defs
    SELECT number, arg_max(sound, id)
    FROM (SELECT id, number, sound FROM patch.sound_namings WHERE number > 'secret'::sound::INTEGER
          UNION ALL
          SELECT -1, 500 + nth, s.sound
          FROM generate_series(0, 199) AS extras (nth)
          JOIN patch.sounds AS s ON s.name = 'fre' || lpad(nth::TEXT, 3, '0')) AS named
    GROUP BY number;

    INSERT INTO sound_links
    SELECT sound_numbered(number::INTEGER), arg_max(sound, id)
    FROM patch.sound_namings WHERE number <= 'secret'::sound::INTEGER GROUP BY number
    ON CONFLICT (sound) DO UPDATE SET played = excluded.played;
    UPDATE sound_links SET played = played_for('pistol') WHERE sound = 'chgun' AND played = 'pistol';
END $$;

-- The game asks by name for music, skies and the pictures of its screens.
CREATE VIEW patch.lump_namings AS
SELECT id, 'D_' || old_name AS name, 'D_' || new_name AS new_name
FROM patch.namings
WHERE section IN ('text', 'music') AND 'D_' || old_name IN (SELECT name FROM wad.lumps WHERE section = 'global')
UNION ALL
SELECT id, old_name, new_name
FROM patch.namings
WHERE section = 'text'
  AND (old_name LIKE 'SKY_' OR starts_with(old_name, 'M_') OR starts_with(old_name, 'WI')
       OR starts_with(old_name, 'HELP')
       OR old_name IN ('TITLEPIC', 'CREDIT', 'INTERPIC', 'BOSSBACK', 'VICTORY2', 'ENDPIC', 'PFUB1', 'PFUB2'));

SET origin = 'derived';
-- Each sprite's name before any patch, if it had one, and after.
CREATE TABLE patch.sprites (number INTEGER PRIMARY KEY, old_name TEXT, sprite TEXT NOT NULL);
SET origin = 'built_in';

-- A 'Sprite' section points to another sprite's name in Doom's program, where they lie 8 bytes apart.
CREATE VIEW patch.sprite_namings AS
SELECT n.id, coalesce(n.number, s.number) AS number, n.new_name
FROM patch.namings AS n
LEFT JOIN patch.sprites AS s ON s.old_name = n.old_name
WHERE n.section IN ('text', 'sprites') AND length(n.new_name) = 4
  AND coalesce(n.number, s.number) BETWEEN 0 AND 2147483647
UNION ALL
SELECT e.id, e.number, s.old_name
FROM wad.patch_entries AS e
LEFT JOIN (SELECT source, min(value) AS version FROM wad.patch_entries WHERE key = 'doom version' GROUP BY source) AS v
  ON v.source = e.source
JOIN patch.sprites AS s
  ON s.old_name IS NOT NULL
 AND 8 * s.number::BIGINT
     = patch.whole_number(e.value) - CASE v.version WHEN '19' THEN 151328 WHEN '21' THEN 151424 ELSE 151088 END
WHERE e.section = 'sprite' AND e.key = 'offset';

-- Doom numbers its sprites in the order of the first state that shows each. Then come MBF's, and DEHEXTRA's
-- SP00 to SP99.
CREATE PROCEDURE patch.name_sprites() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO patch.sprites
    SELECT row_number() OVER (ORDER BY min(id)) - 1, sprite, sprite FROM state_defs WHERE id <= 966 GROUP BY sprite;
    INSERT INTO patch.sprites
    SELECT 138 + nth, name, name
    FROM (SELECT nth, CASE WHEN nth < 7 THEN substr('TNT1DOGSPLS1PLS2BON3BON4BLD2', 1 + 4 * nth, 4)
                           ELSE 'SP' || lpad((nth - 7)::TEXT, 2, '0') END AS name
          FROM generate_series(0, 106) AS extras (nth)) AS named;

    INSERT INTO patch.sprites (number, sprite)
    SELECT number, arg_max(new_name, id) FROM patch.sprite_namings GROUP BY number
    ON CONFLICT (number) DO UPDATE SET sprite = excluded.sprite;
    INSERT INTO patch.applied SELECT id FROM patch.sprite_namings;

    UPDATE pickup_defs AS p
    SET sprite = n.sprite
    FROM (SELECT min(old_name) AS old_name, sprite FROM patch.sprites
          WHERE old_name IN (SELECT sprite FROM pickup_defs) GROUP BY sprite) AS n
    WHERE p.sprite = n.old_name AND n.sprite NOT IN (SELECT sprite FROM pickup_defs);

    UPDATE state_defs AS s SET sprite = n.sprite
    FROM patch.sprites AS n WHERE s.sprite = n.old_name AND n.sprite <> n.old_name;

    -- A number without a name shows nothing.
    UPDATE state_defs AS s
    SET sprite = coalesce((SELECT sprite FROM patch.sprites WHERE number = a.amount), 'TNT1')
    FROM patch.assignments AS a
    WHERE a.key = 'sprite number' AND s.id = a.number;
END $$;

CREATE PROCEDURE patch.change_names() LANGUAGE plpgsql AS $$
BEGIN
    CALL patch.name_sounds();
    INSERT INTO patch.applied SELECT id FROM patch.lump_namings;
    INSERT INTO renames SELECT name, arg_max(new_name, id) FROM patch.lump_namings GROUP BY name;
    CALL patch.name_sprites();
END $$;

-- Applies all patches once the files are loaded, and names the lines that were left out.

CREATE FUNCTION patch.touches(wanted TEXT) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM wad.patch_entries WHERE section = wanted);

CREATE VIEW patch.left_out AS
SELECT e.*
FROM wad.patch_entries AS e
WHERE e.section NOT IN ('header', 'strings') AND NOT EXISTS (SELECT FROM patch.applied WHERE entry = e.id);

-- The 'Bits' lines that ask for a flag that the game lacks. Their other flags still apply.
CREATE VIEW patch.strange_flags AS
SELECT entry FROM patch.flag_words WHERE bits IS NULL OR bits & ~(SELECT bit_or(1 << bit) FROM patch.flags) <> 0;

CREATE PROCEDURE patch.apply() LANGUAGE plpgsql AS $$
DECLARE
    lost_count INTEGER;
    first_lost TEXT;
BEGIN
    INSERT INTO patch.assignments
    SELECT section, number, key, wrap_signed(arg_max(amount, id))
    FROM patch.numeric_entries
    GROUP BY section, number, key;

    INSERT INTO patch.applied
    SELECT id FROM patch.numeric_entries WHERE id NOT IN (SELECT entry FROM patch.strange_flags)
    UNION ALL SELECT id FROM patch.named_pointers
    UNION ALL SELECT id FROM patch.pars;

    CALL patch.change_states();
    INSERT INTO par_times
    SELECT map, arg_max(seconds, id) FROM patch.pars GROUP BY map
    ON CONFLICT (map) DO UPDATE SET seconds = excluded.seconds;
    IF patch.touches('thing') THEN
        CALL patch.change_things();
    END IF;
    IF patch.touches('weapon') OR patch.touches('ammo') THEN
        CALL patch.change_weapons();
    END IF;
    IF patch.touches('misc') THEN
        CALL patch.change_misc();
    END IF;
    IF patch.touches('text') THEN
        CALL patch.change_texts();
    END IF;

    SELECT count(*),
           arg_min(format('line %s of "%s" (%s)', line, source, split_part(substr(key, 1, 40), chr(10), 1)), id)
    INTO lost_count, first_lost
    FROM patch.left_out;
    IF lost_count > 0 THEN
        RAISE WARNING 'DeHackEd lines that cannot be applied in full: %, such as %', lost_count, first_lost
            USING HINT = 'SELECT * FROM patch.left_out lists them.';
    END IF;
END $$;

CREATE PROCEDURE patch.apply_all() LANGUAGE plpgsql AS $$
BEGIN
    CALL patch.change_surfaces();
    IF EXISTS (SELECT FROM wad.patch_entries) THEN
        CALL patch.apply();
    END IF;
    IF EXISTS (SELECT FROM wad.map_entries) THEN
        CALL patch.change_maps();
    END IF;
END $$;

CREATE SYSTEM apply_patches IN files_loaded AS CALL patch.apply_all();

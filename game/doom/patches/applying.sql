-- Applies all patches once the files are loaded, and names the lines that were left out.

CREATE FUNCTION patch.touches(wanted TEXT) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM wad.patch_entries WHERE section = wanted);

-- Texts, sounds and cheats cannot stand in a player's way, nor can a thing's flags.
CREATE VIEW patch.left_out AS
SELECT e.*,
       e.section IN ('thing', 'frame', 'pointer', 'codeptr', 'weapon') AND e.key <> 'bits' AS may_block
FROM wad.patch_entries AS e
WHERE e.section NOT IN ('header', 'strings') AND NOT EXISTS (SELECT FROM patch.applied WHERE entry = e.id);

-- Everything but the durations and letters of Doom's own frames, and par times.
CREATE PROCEDURE patch.change_rules() LANGUAGE plpgsql AS $$
BEGIN
    CALL patch.make_additions();
    CALL patch.change_pointers();
    CALL patch.change_arguments();
    CALL patch.change_names();
    IF patch.touches('thing') THEN
        CALL patch.change_things();
    END IF;
    IF patch.touches('weapon') OR patch.touches('ammo') THEN
        CALL patch.change_weapons();
    END IF;
    IF patch.touches('misc') THEN
        CALL patch.change_misc();
    END IF;
    IF EXISTS (SELECT FROM patch.flag_lines) THEN
        CALL patch.change_flags();
    END IF;
    IF patch.touches('text') THEN
        CALL patch.change_texts();
    END IF;
END $$;

CREATE PROCEDURE patch.apply() LANGUAGE plpgsql AS $$
BEGIN
    CALL patch.read_numbers();
    -- Freedoom's own patch has nothing else, and most starts have no other.
    IF EXISTS (SELECT FROM wad.patch_entries
               WHERE section NOT IN ('header', 'strings', 'pars')
                 AND NOT (key IN ('sprite subnumber', 'duration') AND number <= 966)) THEN
        CALL patch.change_rules();
    END IF;
    CALL patch.change_states();

    INSERT INTO patch.applied SELECT id FROM patch.pars;
    INSERT INTO par_times
    SELECT map, arg_max(seconds, id) FROM patch.pars GROUP BY map
    ON CONFLICT (map) DO UPDATE SET seconds = excluded.seconds;

    INSERT INTO patch.losses SELECT 'DeHackEd', bool_or(may_block) FROM patch.left_out HAVING count(*) > 0;
    IF FOUND THEN
        RAISE WARNING 'DeHackEd lines that cannot be applied in full: %', (
            SELECT format('%s, such as line %s of "%s" (%s); %s', count(*), arg_min(line, id), arg_min(source, id),
                          split_part(left(arg_min(key, id), 40), chr(10), 1), blocking_words(bool_or(may_block)))
            FROM patch.left_out)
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

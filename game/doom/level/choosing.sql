-- Choosing the rules for a new game.

SET origin = 'derived';

-- Each number that some map of a PWAD uses, as a 'line special', 'line flags', 'sector special' or 'thing type'.
CREATE TABLE wad.used_numbers (kind TEXT NOT NULL, number INTEGER NOT NULL);

-- The text of the lump COMPLVL, if there is one.
CREATE TABLE wad.stated_rules (name TEXT NOT NULL);

SET origin = 'built_in';

-- The program that came with the IWAD.
CREATE FUNCTION vanilla_complevel() RETURNS INTEGER
RETURN CASE WHEN NOT is_commercial() AND has_map('E4M1') THEN 3
            WHEN final_doom() IS NOT NULL THEN 4
            ELSE 2 END;

-- What the files use that only Boom or a later engine knows. Numbers that no engine knows are an editor's litter, as
-- are all of a line's flags if the reserved one, 0x800, is set. Most of MBF21's code pointers show by
-- their arguments.
CREATE VIEW later_features AS
SELECT kind, number::TEXT AS name
FROM wad.used_numbers
WHERE CASE kind
    WHEN 'line special' THEN number IN (78, 85) OR number BETWEEN 142 AND 272 OR number BETWEEN 1024 AND 1026
                             OR number BETWEEN 0x2F80 AND 0x7FFF
    WHEN 'line flags' THEN (number & 0x3200) <> 0 AND (number & 0x800) = 0
    WHEN 'sector special' THEN number BETWEEN 32 AND 0x3FFF
    ELSE number IN (888, 5001, 5002)
END
UNION ALL
SELECT 'boss action', special::TEXT FROM boss_defs WHERE special = 78 OR special > 141
UNION ALL
SELECT 'lump', name FROM wad.lumps WHERE file > 0 AND name IN ('ANIMATED', 'SWITCHES', 'TRANMAP')
UNION ALL
SELECT 'patch', concat(source, ':', line)
FROM wad.patch_entries
WHERE (section = 'thing' AND number > 137) OR (section = 'frame' AND number > 966)
   OR key IN ('mbf21 bits', 'infighting group', 'projectile group', 'splash group', 'fast speed', 'melee range',
              'ammo per shot')
   OR key LIKE 'args_'
   OR (section = 'codeptr' AND replace(lower(value), 'a_', '') IN (
       'detonate', 'mushroom', 'die', 'spawn', 'turn', 'face', 'scratch', 'playsound', 'randomjump', 'lineeffect',
       'fireoldbfg', 'betaskullattack', 'stop', 'cleartracer', 'weaponalert'));

CREATE FUNCTION usual_complevel() RETURNS INTEGER
RETURN coalesce((SELECT CASE lower(name) WHEN 'vanilla' THEN vanilla_complevel() WHEN 'boom' THEN 9
                                         WHEN 'mbf' THEN 21 WHEN 'mbf21' THEN 21 END
                 FROM wad.stated_rules),
                CASE WHEN EXISTS (SELECT FROM later_features) THEN 21 ELSE vanilla_complevel() END);

-- `wanted` is 0 if neither a demo nor a flag has named the rules.
CREATE PROCEDURE choose_rules(in_dooms_order BOOLEAN, wanted INTEGER, must_be_vanilla BOOLEAN,
                              with_pistol_start BOOLEAN DEFAULT FALSE, as_solo_net BOOLEAN DEFAULT FALSE)
LANGUAGE plpgsql AS $$
BEGIN
    IF must_be_vanilla AND wanted NOT IN (2, 3, 4) THEN
        wanted := vanilla_complevel();
    ELSIF wanted = 0 THEN
        wanted := usual_complevel();
    END IF;
    DELETE FROM ruleset;
    INSERT INTO ruleset (scheduler, complevel, pistol_start, solo_net)
    VALUES (CASE WHEN in_dooms_order THEN 'doom' ELSE 'waves' END, wanted, with_pistol_start, as_solo_net);
END $$;

-- The files all of whose maps are named for the other game, so that none can be reached.
CREATE VIEW wad.unsuited_files AS
SELECT f.name, min(l.name) AS map
FROM wad.lumps AS l
JOIN wad.files AS f ON f.id = l.file
WHERE l.section = 'maps' AND l.file > 0 AND (l.name LIKE 'MAP__' OR l.name LIKE 'E_M_')
GROUP BY f.id, f.name
HAVING bool_and((l.name LIKE 'MAP__') <> is_commercial());

CREATE PROCEDURE report_unsuited_files() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM wad.unsuited_files) THEN
        RAISE WARNING '% cannot be played with "%", whose maps are named otherwise',
            (SELECT format('%s of "%s"', map, name) FROM wad.unsuited_files ORDER BY name LIMIT 1),
            (SELECT name FROM wad.files WHERE id = 0)
            USING HINT = CASE WHEN is_commercial() THEN 'It needs an IWAD such as doom.wad or freedoom1.wad.'
                              ELSE 'It needs an IWAD such as doom2.wad or freedoom2.wad.' END;
    END IF;
END $$;

CREATE SYSTEM check_map_names IN files_loaded AS CALL report_unsuited_files();

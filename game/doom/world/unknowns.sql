-- What a map holds that the rules do not know, such as the specials of later engines. All of it is ignored.

CREATE VIEW unknown_features AS
SELECT 'line special' AS kind, special AS number, id
FROM wad.linedefs
WHERE special <> 0 AND special NOT IN (SELECT id FROM line_special_defs)
UNION ALL
SELECT 'sector special', special, id
FROM wad.sectors
WHERE special <> 0 AND special NOT IN (SELECT id FROM sector_special_defs)
UNION ALL
SELECT 'thing type', editor_number, id
FROM map_things
WHERE player IS NULL AND editor_number <> deathmatch_start_number()
  AND editor_number NOT IN (SELECT editor_number FROM thing_defs WHERE editor_number > 0);

CREATE PROCEDURE report_unknown_features() LANGUAGE plpgsql AS $$
DECLARE
    total INTEGER;
    example TEXT;
BEGIN
    SELECT count(*), min(kind || ' ' || number::TEXT) INTO total, example FROM unknown_features;
    IF total > 0 THEN
        RAISE WARNING '% has specials or things that Doom does not know, which are ignored: %, such as %',
            (SELECT name FROM wad.map), total, example
            USING HINT = 'SELECT * FROM unknown_features lists them.';
    END IF;
END $$;

CREATE SYSTEM check_features IN level_loading AS CALL report_unknown_features();

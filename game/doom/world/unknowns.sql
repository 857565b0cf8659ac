-- What a map holds that the rules do not know, such as the specials of later engines. All of it is ignored.

-- A line may block the map unless it only changes the picture or the footing, as Boom's scrolling walls, transfers of
-- light, heights and skies, translucency and friction do. Floors that carry things can work a map's machinery.
-- Thing 32000 is where an editor's camera stood.
CREATE VIEW unknown_features AS
SELECT 'line special' AS kind, special AS number, id,
       special NOT IN (85, 213, 214, 215, 218, 223, 242, 245, 246, 249, 250, 251, 254, 255, 260, 261, 271, 272,
                       1024, 1025, 1026) AS may_block
FROM wad.linedefs
WHERE special <> 0 AND special NOT IN (SELECT id FROM line_special_defs)
  AND NOT (has_scenery() AND special IN (SELECT special FROM scenery_defs WHERE special NOT IN (217, 248, 253)))
UNION ALL
SELECT 'sector special', special, id, special >= 4096 -- MBF21's deadly sectors, which may be the exit
FROM wad.sectors
WHERE special <> 0 AND special NOT IN (SELECT id FROM sector_special_defs)
UNION ALL
SELECT 'thing type', editor_number, id, FALSE
FROM map_things
WHERE player IS NULL AND editor_number NOT IN (deathmatch_start_number(), 32000)
  AND editor_number NOT IN (SELECT editor_number FROM thing_defs WHERE editor_number > 0);

CREATE FUNCTION blocking_words(may_block BOOLEAN) RETURNS TEXT
RETURN CASE WHEN may_block THEN 'this may block the way' ELSE 'this should not block the way' END;

CREATE PROCEDURE report_unknown_features() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM unknown_features) THEN
        RAISE WARNING '% has specials or things that Doom does not know, which are ignored: %',
            (SELECT name FROM wad.map),
            (SELECT format('%s, such as %s; %s', count(*), arg_max(kind || ' ' || number::TEXT, may_block::INTEGER),
                           blocking_words(bool_or(may_block)))
             FROM unknown_features)
            USING HINT = 'SELECT * FROM unknown_features lists them.';
    END IF;
END $$;

CREATE SYSTEM check_features IN level_loading AS CALL report_unknown_features();

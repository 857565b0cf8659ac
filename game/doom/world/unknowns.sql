-- What a map holds that the rules in force do not know, such as the specials of later engines. All of it is ignored.

-- A line may block the map unless it only changes the picture or the footing, as Boom's scrolling walls, transfers of
-- light, heights and skies, translucency and friction do. What carries or pushes things can work a map's machinery.
-- Thing 32000 is where an editor's camera stood.
CREATE VIEW unknown_features AS
SELECT 'line special' AS kind, l.special AS number, l.id,
       coalesce(d.carries OR d.effect IN ('wind', 'current', 'point_force'), TRUE) AS may_block
FROM wad.linedefs AS l
LEFT JOIN scenery_defs AS d ON d.special = l.special
WHERE l.special <> 0 AND l.special NOT IN (SELECT id FROM line_rules) AND NOT (in_boom() AND d.special IS NOT NULL)
UNION ALL
SELECT 'sector special', special, id, special >= player_death_bit() -- MBF21's deadly sectors, which may be the exit
FROM wad.sectors
WHERE special <> 0 AND special NOT IN (SELECT id FROM sector_special_defs)
  AND NOT (in_boom() AND special >= 32 AND (special & ~CASE WHEN in_mbf() THEN 0x33FF ELSE 0x3FF END) = 0)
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

-- What the game ignores in a map or its patches is said in the window, the first time that the map is played.

SET origin = 'state';
CREATE TABLE screen.noticed_maps (map TEXT PRIMARY KEY);
SET origin = 'built_in';

CREATE VIEW screen.ignored AS
SELECT may_block FROM unknown_features
UNION ALL SELECT may_block FROM patch.losses WHERE NOT EXISTS (SELECT FROM screen.noticed_maps);

CREATE PROCEDURE screen.mention_ignored() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM wad.unsuited_files) AND NOT EXISTS (SELECT FROM screen.noticed_maps) THEN
        CALL screen.say(replace(game_text('OTHERIWAD'), '%s', (SELECT min(name) FROM wad.unsuited_files)));
    ELSIF EXISTS (SELECT FROM screen.ignored) THEN
        CALL screen.say(CASE WHEN EXISTS (SELECT FROM screen.ignored WHERE may_block) THEN 'IGNOREDBLOCKS'
                             ELSE 'IGNOREDHARMLESS' END);
    END IF;
    INSERT INTO screen.noticed_maps VALUES (current_map());
END $$;

-- It waits a second, until the picture has melted.
CREATE SYSTEM mention_ignored IN screen_tic
WHEN (level_time() BETWEEN 35 AND 70 AND screen.is_in_level()
      AND NOT EXISTS (SELECT FROM screen.noticed_maps WHERE map = current_map())) AS
CALL screen.mention_ignored();

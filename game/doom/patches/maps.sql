-- UMAPINFO becomes rows of the tables in rules/maps.sql.

-- The numbers in 'E2M3' or 'MAP07', or NULL if the game's maps are not named like that.
CREATE FUNCTION patch.episode_of(name TEXT) RETURNS INTEGER
RETURN CASE WHEN is_commercial() THEN 1 ELSE patch.whole_number(substr(name, 2, 4)) END;
CREATE FUNCTION patch.map_of(name TEXT) RETURNS INTEGER
RETURN CASE WHEN starts_with(name, CASE WHEN is_commercial() THEN 'MAP' ELSE 'E' END)
            THEN patch.whole_number(left(ltrim(split_part(name, 'M', 2), 'AP'), 4)) END;

-- A map's last block replaces its earlier ones.
CREATE VIEW patch.map_entries AS
SELECT *
FROM (SELECT id, source, line, lower(key) AS key, value, upper(value) AS name,
             NOT is_quoted AND lower(value) = 'clear' AS is_clear,
             patch.episode_of(upper(map)) AS episode, patch.map_of(upper(map)) AS number
      FROM wad.map_entries) AS e,
     LATERAL (SELECT map_name(episode, number) AS map) AS named
QUALIFY key = 'episode' OR id >= max(CASE WHEN key = 'map' THEN id END) OVER (PARTITION BY map);

-- The types of thing by UMAPINFO's names, in the order of their numbers. Later ones are 'Deh_Actor_145' and so on.
CREATE FUNCTION patch.class_names() RETURNS TEXT
RETURN 'DoomPlayer ZombieMan ShotgunGuy Archvile ArchvileFire Revenant RevenantTracer RevenantTracerSmoke Fatso '
    || 'FatShot ChaingunGuy DoomImp Demon Spectre Cacodemon BaronOfHell BaronBall HellKnight LostSoul '
    || 'SpiderMastermind Arachnotron Cyberdemon PainElemental WolfensteinSS CommanderKeen BossBrain BossEye '
    || 'BossTarget SpawnShot SpawnFire ExplosiveBarrel DoomImpBall CacodemonBall Rocket PlasmaBall BFGBall '
    || 'ArachnotronPlasma BulletPuff Blood TeleportFog ItemFog TeleportDest BFGExtra GreenArmor BlueArmor '
    || 'HealthBonus ArmorBonus BlueCard RedCard YellowCard YellowSkull RedSkull BlueSkull Stimpack Medikit '
    || 'Soulsphere InvulnerabilitySphere Berserk BlurSphere RadSuit Allmap Infrared Megasphere Clip ClipBox '
    || 'RocketAmmo RocketBox Cell CellPack Shell ShellBox Backpack BFG9000 Chaingun Chainsaw RocketLauncher '
    || 'PlasmaRifle Shotgun SuperShotgun TechLamp TechLamp2 Column TallGreenColumn ShortGreenColumn TallRedColumn '
    || 'ShortRedColumn SkullColumn HeartColumn EvilEye FloatingSkull TorchTree BlueTorch GreenTorch RedTorch '
    || 'ShortBlueTorch ShortGreenTorch ShortRedTorch Stalagtite TechPillar CandleStick Candelabra BloodyTwitch Meat2 '
    || 'Meat3 Meat4 Meat5 NonsolidMeat2 NonsolidMeat4 NonsolidMeat3 NonsolidMeat5 NonsolidTwitch DeadCacodemon '
    || 'DeadMarine DeadZombieMan DeadDemon DeadLostSoul DeadDoomImp DeadShotgunGuy GibbedMarine GibbedMarineExtra '
    || 'HeadsOnAStick Gibs HeadOnAStick HeadCandles DeadStick LiveStick BigTree BurningBarrel HangNoGuts '
    || 'HangBNoBrain HangTLookingDown HangTSkull HangTLookingUp HangTNoBrain ColonGibs SmallBloodPool BrainStem '
    || 'PointPusher PointPuller MBFHelperDog PlasmaBall1 PlasmaBall2 EvilSceptre UnholyBible MusicChanger ';

CREATE VIEW patch.boss_actions AS
SELECT e.id, e.map, t.id AS type, special, tag
FROM (SELECT id, map, split_part(name, E'\n', 1) AS class,
             patch.whole_number(split_part(value, E'\n', 2)) AS special,
             patch.whole_number(split_part(value, E'\n', 3)) AS tag
      FROM patch.map_entries WHERE key = 'bossaction' AND map IS NOT NULL) AS e
CROSS JOIN LATERAL (SELECT nullif(strpos(' ' || upper(patch.class_names()), ' ' || class || ' '), 0) AS start) AS found
CROSS JOIN LATERAL (SELECT left(patch.class_names(), start - 1) AS earlier) AS listed
JOIN thing_defs AS t
  ON t.id = CASE WHEN starts_with(class, 'DEH_ACTOR_') THEN patch.whole_number(substr(class, 11))
                 ELSE length(earlier) - length(replace(earlier, ' ', '')) END
WHERE special BETWEEN 1 AND 65535 AND tag BETWEEN 0 AND 65535
  AND (tag > 0 OR special IN (SELECT id FROM line_special_defs WHERE effect IN ('exit', 'secret_exit')));

CREATE VIEW patch.map_entries_left_out AS
SELECT id, source, line, map, key, value, key IN ('bossaction', 'next', 'nextsecret') AS may_block
FROM patch.map_entries
WHERE NOT coalesce(map IS NOT NULL AND CASE
    WHEN key = 'bossaction'
        THEN is_clear OR id IN (SELECT id FROM patch.boss_actions WHERE is_boss_special(special))
    WHEN key IN ('next', 'nextsecret') THEN has_map(map_name(patch.episode_of(name), patch.map_of(name)))
    WHEN key = 'partime' THEN patch.whole_number(value) BETWEEN 0 AND 1000000
    WHEN key IN ('endgame', 'endbunny', 'endcast', 'nointermission') THEN name IN ('TRUE', 'FALSE')
    ELSE key IN ('map', 'levelname', 'label', 'author', 'levelpic', 'skytexture', 'music', 'exitpic', 'enterpic',
                 'endpic', 'intertext', 'intertextsecret', 'interbackdrop', 'intermusic', 'episode') END, FALSE);

SET origin = 'derived';
-- For each key of each map, the last value. `name` is that in upper case, and 'clear' is an empty one.
CREATE TABLE patch.map_values (
    map TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (map, key));
SET origin = 'built_in';

CREATE FUNCTION patch.map_text(of_map TEXT, wanted TEXT) RETURNS TEXT
RETURN (SELECT value FROM patch.map_values WHERE map = of_map AND key = wanted);
CREATE FUNCTION patch.map_word(of_map TEXT, wanted TEXT) RETURNS TEXT
RETURN (SELECT nullif(name, '') FROM patch.map_values WHERE map = of_map AND key = wanted);

CREATE PROCEDURE patch.describe_maps() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO map_defs
    SELECT map, patch.map_text(map, 'levelname'), patch.map_text(map, 'label'), patch.map_text(map, 'author'),
           patch.map_word(map, 'levelpic'), patch.map_word(map, 'skytexture'), patch.map_word(map, 'music'),
           patch.map_word(map, 'exitpic'), patch.map_word(map, 'enterpic'),
           patch.map_word(map, 'nointermission') = 'TRUE',
           patch.map_text(map, 'intertext'), patch.map_text(map, 'intertextsecret'),
           patch.map_word(map, 'interbackdrop'), patch.map_word(map, 'intermusic'),
           CASE WHEN patch.map_word(map, 'endcast') = 'TRUE' THEN 'cast'
                WHEN patch.map_word(map, 'endbunny') = 'TRUE' THEN 'panorama'
                WHEN patch.map_word(map, 'endpic') IS NOT NULL THEN 'picture' END,
           patch.map_word(map, 'endpic')
    FROM patch.map_values
    WHERE key = 'map';

    INSERT INTO par_times
    SELECT map, patch.whole_number(value) FROM patch.map_values
    WHERE key = 'partime' AND patch.whole_number(value) BETWEEN 0 AND 1000000
    ON CONFLICT (map) DO UPDATE SET seconds = excluded.seconds;
END $$;

-- A map that names its next one, and no secret one, sends both exits there. One that ends the game does so by both.
CREATE PROCEDURE patch.change_routes() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM route_defs WHERE next_map IS NULL AND patch.map_word(map, 'endgame') = 'FALSE';

    INSERT INTO route_defs
    SELECT map, is_secret, patch.map_of(destination), patch.episode_of(destination)
    FROM map_defs, (VALUES (FALSE), (TRUE)) AS exits (is_secret),
         LATERAL (SELECT coalesce(CASE WHEN is_secret THEN patch.map_word(map, 'nextsecret') END,
                                  patch.map_word(map, 'next')) AS destination) AS named
    WHERE patch.map_of(destination) >= 0
    ON CONFLICT (map, is_secret) DO UPDATE SET next_map = excluded.next_map, next_episode = excluded.next_episode;

    INSERT INTO route_defs
    SELECT map, is_secret, NULL
    FROM map_defs, (VALUES (FALSE), (TRUE)) AS exits (is_secret)
    WHERE (ending IS NOT NULL OR patch.map_word(map, 'endgame') = 'TRUE')
      AND NOT (is_secret AND patch.map_word(map, 'nextsecret') IS NOT NULL)
    ON CONFLICT (map, is_secret) DO UPDATE SET next_map = NULL;
END $$;

CREATE PROCEDURE patch.change_maps() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO patch.map_values
    SELECT map, key, arg_max(CASE WHEN is_clear THEN '' ELSE value END, id),
           arg_max(CASE WHEN is_clear THEN '' ELSE name END, id)
    FROM patch.map_entries WHERE map IS NOT NULL GROUP BY map, key;
    CALL patch.describe_maps();
    CALL patch.change_routes();

    DELETE FROM boss_defs WHERE patch.map_text(map, 'bossaction') IS NOT NULL;
    INSERT INTO boss_defs (action, map, type, special, tag, needs_survivor)
    SELECT 'boss_death', map, type, special, tag, TRUE
    FROM patch.boss_actions AS a
    WHERE NOT EXISTS (SELECT FROM patch.map_entries
                      WHERE key = 'bossaction' AND is_clear AND map = a.map AND id > a.id);

    INSERT INTO episode_defs
    SELECT id, episode, CASE WHEN NOT is_clear THEN number END, split_part(name, E'\n', 1), split_part(value, E'\n', 2),
           lower(split_part(value, E'\n', 3))
    FROM patch.map_entries
    WHERE key = 'episode' AND map IS NOT NULL
    QUALIFY id >= max(CASE WHEN is_clear THEN id ELSE 0 END) OVER ();

    INSERT INTO patch.losses SELECT 'UMAPINFO', bool_or(may_block) FROM patch.map_entries_left_out HAVING count(*) > 0;
    IF FOUND THEN
        RAISE WARNING 'UMAPINFO lines that are ignored: %', (
            SELECT format('%s, such as line %s of "%s" (%s); %s', count(*), arg_min(line, id), arg_min(source, id),
                          left(arg_min(key, id), 40), blocking_words(bool_or(may_block)))
            FROM patch.map_entries_left_out)
            USING HINT = 'SELECT * FROM patch.map_entries_left_out lists them.';
    END IF;
END $$;

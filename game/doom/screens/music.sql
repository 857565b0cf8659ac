-- Which music plays.

CREATE TABLE screen.map_music (map TEXT PRIMARY KEY, lump TEXT NOT NULL);

INSERT INTO screen.map_music
SELECT prefix || CASE WHEN prefix = 'MAP' THEN screen.two_digits(map) ELSE map::TEXT END,
       'D_' || split_part(tunes, ' ', map)
FROM (VALUES
    ('E4M', 9, 'E3M4 E3M2 E3M3 E1M5 E2M7 E2M4 E2M6 E2M5 E1M9'),
    ('MAP', 32, 'RUNNIN STALKS COUNTD BETWEE DOOM THE_DA SHAWN DDTBLU IN_CIT DEAD STLKS2 '
             || 'THEDA2 DOOM2 DDTBL2 RUNNI2 DEAD2 STLKS3 ROMERO SHAWN2 MESSAG COUNT2 DDTBL3 '
             || 'AMPIE THEDA3 ADRIAN MESSG2 ROMER2 TENSE SHAWN3 OPENIN EVIL ULTIMA')
) AS episodes (prefix, map_count, tunes),
generate_series(1, map_count) AS maps (map);

-- A map past the end of Doom's lists starts them again.
CREATE FUNCTION screen.listed_map(wanted TEXT) RETURNS TEXT
RETURN CASE WHEN is_commercial() THEN map_name(1, (patch.map_of(wanted) + 31) % 32 + 1)
            ELSE map_name((patch.episode_of(wanted) + 2) % 3 + 1, (patch.map_of(wanted) + 8) % 9 + 1) END;

-- A lump that is named after the map comes before the list.
CREATE FUNCTION screen.music_of(wanted TEXT) RETURNS TEXT
RETURN coalesce((SELECT music FROM map_defs WHERE map = wanted),
                (SELECT name FROM wad.lumps WHERE section = 'global' AND name = renamed('D_' || wanted)),
                (SELECT renamed(lump) FROM screen.map_music WHERE map = wanted),
                CASE WHEN has_map(wanted)
                     THEN renamed(coalesce((SELECT lump FROM screen.map_music WHERE map = screen.listed_map(wanted)),
                                           'D_' || screen.listed_map(wanted))) END);

CREATE FUNCTION screen.intermission_music() RETURNS TEXT
RETURN renamed(CASE WHEN is_commercial() THEN 'D_DM2INT' ELSE 'D_INTER' END);

CREATE VIEW screen.music AS
SELECT CASE WHEN s.scene = 'title' THEN renamed(CASE WHEN is_commercial() THEN 'D_DM2TTL' ELSE 'D_INTRO' END)
            WHEN i.stage IS NULL THEN coalesce(s.chosen_music, screen.music_of(current_map()))
            WHEN i.stage <= 'leaving' THEN screen.intermission_music()
            WHEN i.stage = 'cast' THEN renamed('D_EVIL')
            WHEN EXISTS (SELECT FROM screen.panorama) THEN renamed('D_BUNNY')
            ELSE coalesce((SELECT story_music FROM map_defs WHERE map = current_map()),
                          renamed(CASE WHEN is_commercial() THEN 'D_READ_M' ELSE 'D_VICTOR' END)) END AS lump,
       s.scene <> 'title' AND NOT EXISTS (SELECT FROM screen.panorama) AS loops
FROM screen.state AS s
LEFT JOIN screen.interlude AS i ON TRUE;

-- The rules that belong to particular maps.

-- Where an exit leads, if not to the next number. A NULL `next_map` ends the game, and a NULL `next_episode` is the
-- same one.
CREATE TABLE route_defs (
    map TEXT NOT NULL,
    is_secret BOOLEAN NOT NULL,
    next_map INTEGER CHECK (next_map >= 0),
    next_episode INTEGER,
    PRIMARY KEY (map, is_secret)
);

INSERT INTO route_defs VALUES
    ('MAP30', FALSE, NULL),
    ('E1M9', FALSE, 4), ('E2M9', FALSE, 6), ('E3M9', FALSE, 7), ('E4M9', FALSE, 3),
    ('E5M9', FALSE, 7), ('E6M9', FALSE, 4),
    ('MAP15', TRUE, 31), ('MAP31', TRUE, 32), ('MAP31', FALSE, 16), ('MAP32', FALSE, 16);

-- Any secret exit of an episode's first seven maps leads to its ninth, and its eighth is its last.
INSERT INTO route_defs
SELECT 'E' || episode::TEXT || 'M' || map::TEXT, map < 8, CASE WHEN map < 8 THEN 9 END
FROM generate_series(1, 9) AS episodes (episode), generate_series(1, 8) AS maps (map);

-- What happens when the last thing of a type has died and does `action`: the sectors with a tag move, or, with
-- no motion, the level ends. A NULL map or type stands for any. A line's `special` may stand in for the motion.
CREATE TABLE boss_defs (
    action action NOT NULL,
    map TEXT,
    type INTEGER REFERENCES thing_defs,
    motion TEXT REFERENCES motion_defs,
    tag INTEGER,
    needs_survivor BOOLEAN NOT NULL,
    special INTEGER,
    CHECK ((motion IS NULL AND special IS NULL) = (tag IS NULL))
);

INSERT INTO boss_defs
SELECT 'boss_death', v.map, t.id, v.motion, v.tag, TRUE
FROM (VALUES
    ('E1M8',  'baron of hell',     'floor down to lowest', 666),
    ('E2M8',  'cyberdemon',        NULL,                   NULL),
    ('E3M8',  'spider mastermind', NULL,                   NULL),
    ('E4M6',  'cyberdemon',        'open door fast',       666),
    ('E4M8',  'spider mastermind', 'floor down to lowest', 666),
    ('MAP07', 'mancubus',          'floor down to lowest', 666),
    ('MAP07', 'arachnotron',       'floor up by texture',  667)
) AS v (map, boss, motion, tag)
JOIN thing_defs AS t ON t.name = v.boss;

INSERT INTO boss_defs VALUES ('keen_die', NULL, NULL, 'open door', 666, FALSE);

-- The time to beat, in seconds.
CREATE TABLE par_times (map TEXT PRIMARY KEY, seconds INTEGER NOT NULL CHECK (seconds >= 0));

INSERT INTO par_times
SELECT CASE WHEN prefix = 'MAP' THEN prefix || (map / 10)::TEXT || (map % 10)::TEXT ELSE prefix || map::TEXT END,
       split_part(times, ' ', map)::INTEGER
FROM (VALUES
    ('E1M', 9, '30 75 120 90 165 180 180 30 165'),
    ('E2M', 9, '90 90 90 120 90 360 240 30 170'),
    ('E3M', 9, '90 45 90 150 90 90 165 30 135'),
    ('MAP', 32, '30 90 120 120 90 150 120 120 270 90 210 150 150 150 210 150 420 150 210 150 '
             || '240 150 180 150 150 300 330 420 300 180 120 30')
) AS episodes (prefix, map_count, times),
generate_series(1, map_count) AS maps (map);

-- The same, but out of the reach of patches.
CREATE TABLE original_par_times AS SELECT * FROM par_times;

-- The editor number of the places where players appear in deathmatch.
CREATE FUNCTION deathmatch_start_number() RETURNS INTEGER RETURN 11;

CREATE FUNCTION current_map() RETURNS TEXT RETURN (SELECT map_name(episode, map) FROM game);

-- What sets a map apart, as UMAPINFO tells it. NULL stands for what Doom would do, and an empty text for none.
CREATE TABLE map_defs (
    map TEXT PRIMARY KEY,
    title TEXT,
    label TEXT, -- comes before the title
    author TEXT,
    title_picture TEXT,
    sky TEXT,
    music TEXT,
    exit_picture TEXT,
    enter_picture TEXT,
    skips_tally BOOLEAN, -- if the game ends here
    story TEXT,
    secret_story TEXT,
    story_backdrop TEXT, -- a flat or a picture
    story_music TEXT,
    ending TEXT CHECK (ending IN ('picture', 'panorama', 'cast')),
    end_picture TEXT
);

-- Each episode has its sky, or else the first one's, and so has each third of Doom II.
CREATE FUNCTION sky_name() RETURNS TEXT
RETURN (SELECT coalesce((SELECT sky FROM map_defs WHERE map = current_map()),
                        (SELECT name FROM wad.textures WHERE name = renamed('SKY' || number::TEXT)),
                        renamed('SKY1'))
        FROM (SELECT CASE WHEN NOT is_commercial() THEN episode WHEN map < 12 THEN 1 WHEN map < 21 THEN 2 ELSE 3 END
                  AS number
              FROM game) AS skies);

-- The episodes that UMAPINFO adds to the menu, with the map that each starts on. A row without a map hides Doom's own.
CREATE TABLE episode_defs (id INTEGER PRIMARY KEY, episode INTEGER, map INTEGER, picture TEXT, words TEXT, hotkey TEXT);

-- What a client shows besides the view: who killed whom, the scores between two maps, and the sounds' files.

SET origin = 'state';
-- The texts of the page between two maps.
CREATE TABLE match.results (words TEXT NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL);

SET origin = 'built_in';

CREATE OR REPLACE VIEW host.sound_lumps AS
SELECT DISTINCT name AS lump, left(name, 2) = 'DS' AS is_effect,
       CASE WHEN is_effect THEN lower(substr(name, 3)) ELSE name END AS sound
FROM wad.lumps
WHERE section = 'global' AND (left(name, 2) IN ('DS', 'D_') OR name IN (SELECT music FROM map_defs));

CREATE VIEW api.sound_files AS SELECT sound, bytes FROM host.sound_files;

CREATE SYSTEM report_deaths IN dying WHEN (EXISTS (SELECT FROM match.members)) AS
INSERT INTO match.news (line)
SELECT CASE WHEN killer.role <> victim.role THEN rtrim(killer.role) || ' fragged ' || rtrim(victim.role)
            WHEN killer.role = victim.role THEN rtrim(victim.role) || ' was careless'
            ELSE rtrim(victim.role) || coalesce(' fell to the ' || replace(d.name, '_', ' '), ' died') END
FROM casualties AS c
JOIN match.members AS victim ON victim.player = c.player
LEFT JOIN match.members AS killer ON killer.player = c.killing_player
LEFT JOIN body AS b ON b.entity = c.killer
LEFT JOIN thing_defs AS d ON d.id = b.type;

CREATE VIEW api.standings AS
SELECT row_number() OVER (ORDER BY frags DESC, kills DESC, player)::INTEGER AS place, name, frags, kills, items, secrets
FROM api.scoreboard;

-- The intermission. Doom's own has room for four players, so a match has a plain table, with room for sixteen.

CREATE SYSTEM chalk_results IN reception
WHEN (EXISTS (SELECT FROM level_exit) AND NOT EXISTS (SELECT FROM match.results)) AS
INSERT INTO match.results
SELECT left(screen.map_title(), 26) || ' finished', 16, 10
UNION ALL
SELECT CASE part WHEN 0 THEN name WHEN 1 THEN frags WHEN 2 THEN kills ELSE items END,
       CASE part WHEN 0 THEN 16 ELSE 128 + 46 * part END, 30 + 10 * place
FROM (SELECT 0 AS place, '' AS name, 'frags' AS frags, 'kills' AS kills, 'items' AS items
      UNION ALL SELECT place, left(name, 19), frags::TEXT, kills::TEXT, items::TEXT FROM api.standings) AS lines,
     generate_series(0, 3) AS parts (part);

CREATE SYSTEM wipe_results IN reception WHEN (EXISTS (SELECT FROM match.results) AND NOT EXISTS (SELECT FROM level_exit))
AS TRUNCATE match.results;

-- The letters lie over a backdrop that is dimmed.
CREATE VIEW match.intermission WITH (shared) AS
SELECT x, y, max(ink) & 0xFFFFFF AS rgb
FROM (SELECT x, y, art.rgb(0, art.tone(20, colour)) AS ink
      FROM (SELECT FROM match.results LIMIT 1) AS shown,
           art.picture_pixels(renamed(CASE WHEN is_commercial() THEN 'INTERPIC' ELSE 'WIMAP0' END), 0, 0)
      UNION ALL
      SELECT dot.x, dot.y, (1 << 24) + art.rgb(0, art.tone(art.unlit(), dot.colour))
      FROM match.results AS r, art.letters(r.words) AS letter,
           art.picture_pixels(letter.picture, r.x + letter.x, r.y) AS dot) AS inks
WHERE x BETWEEN 0 AND 319 AND y BETWEEN 0 AND 199
GROUP BY x, y;

CREATE FUNCTION match.own_scene() RETURNS TEXT
RETURN CASE WHEN EXISTS (SELECT FROM match.results) THEN 'intermission'
            WHEN match.own_seat() IS NULL THEN 'nothing'
            WHEN EXISTS (SELECT FROM screen.automap WHERE is_shown AND player = match.own_seat()) THEN 'map'
            ELSE 'view' END;

-- All that a player's screen shows.
CREATE VIEW api.screen AS
SELECT x, y, rgb FROM frame WHERE match.own_scene() = 'view'
UNION ALL
SELECT x, y, rgb
FROM (TABLE screen.map_lines UNION ALL TABLE screen.map_labels UNION ALL SELECT x, y, rgb FROM render.status_bar) AS map
WHERE match.own_scene() = 'map'
UNION ALL
SELECT across, down, rgb
FROM match.intermission,
     generate_series(render.page_column(x), render.page_column(x + 1) - 1) AS columns (across),
     generate_series(y * render.page_height() / 200, (y + 1) * render.page_height() / 200 - 1) AS lines (down)
WHERE match.own_scene() = 'intermission';

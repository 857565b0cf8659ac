-- What a player may choose to see over the view: figures in place of the status bar, a crosshair, and the level's tallies.

CREATE FUNCTION screen.shows_hud() RETURNS BOOLEAN RETURN screen.setting('screen_size') = 1;

-- Each figure ends `x` texels from the left edge of the view, or from the right edge if that is negative.
CREATE VIEW screen.hud_figures AS
SELECT 'Health' AS caption, health AS amount, 48 AS x FROM render.status
UNION ALL SELECT 'Armor', armor, 100 FROM render.status
UNION ALL SELECT 'Frags', frags, -72 FROM render.status WHERE shows_frags
UNION ALL SELECT 'Ammo', ammo, -18 FROM render.status WHERE ammo IS NOT NULL;

CREATE VIEW screen.hud_pictures AS
SELECT digit.picture, f.x + digit.x AS x, -18 AS y, f.x < 0 AS is_right
FROM screen.hud_figures AS f, art.digits(f.amount, 'STTNUM', 3) AS digit
UNION ALL
SELECT letter.picture, f.x - sum(letter.width) OVER (PARTITION BY f.x)::INTEGER + letter.x, -27, f.x < 0
FROM screen.hud_figures AS f, art.letters(f.caption) AS letter
UNION ALL
SELECT picture, -12, 9 * place - 27, TRUE FROM render.key_pictures;

CREATE VIEW screen.hud WITH (shared) AS
SELECT dot.*
FROM screen.hud_pictures AS p,
     screen.placed(p.picture, p.is_right::INTEGER * render.width(), render.view_height(), p.x, p.y) AS dot;

-- Four arms around the point at which shots go.
CREATE VIEW screen.crosshair WITH (shared) AS
SELECT render.half_width() + CASE WHEN is_level THEN along ELSE across END - (screen.grain() >> 1) AS x,
       render.middle_row() + CASE WHEN is_level THEN across ELSE along END - (screen.grain() >> 1) AS y,
       0x60FF60 AS rgb
FROM (VALUES (TRUE), (FALSE)) AS bars (is_level),
     generate_series(0, screen.grain() - 1) AS widths (across),
     generate_series(-4 * screen.grain(), 5 * screen.grain() - 1) AS lengths (along)
WHERE along < -screen.grain() OR along >= 2 * screen.grain();

-- They stand above the figures, and above the automap's title.
CREATE VIEW screen.level_tallies WITH (shared) AS
SELECT format('Kills %s/%s   Secrets %s/%s', sum(p.kills), l.total_kills, sum(p.secrets), l.total_secrets) AS counts,
       format('Time %s:%s', l.tics / 35 / 60, screen.two_digits(l.tics / 35 % 60)) AS clock,
       render.view_height() - screen.line_height()
           - fixed_mul(30 * screen.shows_hud()::INTEGER + 18 * screen.shows_automap()::INTEGER, render.zoom()) AS y
FROM level AS l, players AS p
GROUP BY l.total_kills, l.total_secrets, l.tics;

-- Few enough rows to be compared with the last frame's, which spares drawing them again.
CREATE VIEW screen.tally_lines WITH (shared) AS
SELECT words, y
FROM (SELECT counts AS words, y - screen.line_height() AS y FROM screen.level_tallies
      UNION ALL
      SELECT clock, y FROM screen.level_tallies) AS lines;

CREATE VIEW screen.level_stats WITH (shared) AS
SELECT dot.* FROM screen.tally_lines AS line, screen.small_print(line.words, 2 * screen.grain(), line.y) AS dot;

-- The frame stage by stage, to show how it is made.

CREATE TABLE render.stages (stage INTEGER PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL);
INSERT INTO render.stages VALUES
    (1, 'render.walls', 'Each colour is a wall that is in view.'),
    (2, 'render.spans', 'Floors and ceilings are cut into spans.'),
    (3, 'render.solid_strips', 'Strips and spans fetch their texels.'),
    (4, 'art.tones', 'Light and distance pick a shade.'),
    (5, 'render.pieces', 'Sprites cut runs out of each column.');

SET origin = 'state';
CREATE TABLE render.chosen_stage (stage INTEGER NOT NULL); -- by a key, in the window
SET origin = 'built_in';

CREATE FUNCTION render.stage() RETURNS INTEGER
RETURN render.setting(current_setting('render.stage', true), (SELECT max(stage) FROM render.chosen_stage));

-- A colour that tells a number from its neighbours.
CREATE FUNCTION render.swatch(number BIGINT) RETURNS INTEGER
RETURN (scramble(scramble(wrap(number + 1))) & 0x7F7F7F)::INTEGER + 0x303030;

CREATE VIEW render.bare_walls AS
SELECT x, y, CASE WHEN render.stage() = 1 THEN render.swatch(wall) ELSE (40 - shade) * 0x020202 END AS rgb
FROM (SELECT x, wall, shade, upper_start AS y1, gap_start - 1 AS y2 FROM render.wall_columns
      UNION ALL
      SELECT x, wall, shade, lower_start, floor_start - 1 FROM render.wall_columns) AS parts,
     generate_series(y1, y2) AS lines (y);

CREATE FUNCTION render.stage_shade(shade INTEGER) RETURNS INTEGER RETURN CASE WHEN render.stage() = 3 THEN 0 ELSE shade END;

CREATE VIEW render.bare_surfaces AS
SELECT x, y, render.odd_tone(render.stage_shade(shade), first_texel, period, render.v(v_origin, v_step, y)) AS tone
FROM render.solid_strips, generate_series(y1, y2) AS lines (y)
UNION ALL
SELECT x, y, render.span_tone(render.stage_shade(shade), first_texel, u, u_step, v, v_step, x)
FROM render.spans, generate_series(x1, x2) AS places (x);

-- Like `frame`, for the stage that render.stage names. It leaves out the pixels that have nothing yet.
CREATE VIEW render.stage_frame AS
SELECT x, y, rgb FROM render.bare_walls WHERE render.stage() <= 2
UNION ALL
SELECT x, y, render.swatch(render.pair(y, x1)) FROM render.spans, generate_series(x1, x2) AS places (x) WHERE render.stage() = 2
UNION ALL
SELECT x, y, art.rgb(0, tone)
FROM render.bare_surfaces AS s
WHERE render.stage() >= 3
  AND (render.stage() < 5 OR EXISTS (SELECT FROM render.openings AS o WHERE o.x = s.x AND s.y BETWEEN o.y1 AND o.y2))
UNION ALL
SELECT x, y, render.swatch(piece)
FROM render.pieces, generate_series(y1, y2) AS lines (y)
WHERE render.stage() = 5 AND depth > 0
UNION ALL
SELECT x, y, rgb FROM render.status_bar;

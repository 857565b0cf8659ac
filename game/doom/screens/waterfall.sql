-- Two looks behind the picture: where the time of the last tic and frame went, and the frame stage by stage.

SET origin = 'state';

-- One row while the waterfall is shown.
CREATE TABLE screen.timing (since INTEGER NOT NULL);

-- A sample of host.waterfall: the dearest rows of each part, on lines from 1, and its total on line 0.
CREATE TABLE screen.falls (
    is_frame BOOLEAN NOT NULL,
    line INTEGER NOT NULL,
    words TEXT NOT NULL,
    ms DOUBLE PRECISION NOT NULL,
    first_share DOUBLE PRECISION NOT NULL,
    last_share DOUBLE PRECISION NOT NULL
);

SET origin = 'built_in';

CREATE PROCEDURE screen.switch_waterfall() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM screen.timing;
    IF FOUND THEN
        TRUNCATE screen.falls;
        SET time_systems = off;
    ELSE
        INSERT INTO screen.timing SELECT clock FROM screen.state;
        SET time_systems = on;
    END IF;
END $$;

-- A save or a rewind may bring the waterfall back, so the timing is switched on again here.
CREATE PROCEDURE screen.sample_waterfall() LANGUAGE plpgsql AS $$
BEGIN
    SET time_systems = on;
    TRUNCATE screen.falls;
    INSERT INTO screen.falls
    WITH parts AS MATERIALIZED (
        SELECT *, greatest(sum(ms) OVER (PARTITION BY part), 1e-9) AS total,
               row_number() OVER (PARTITION BY part ORDER BY ms DESC) AS rank
        FROM host.waterfall
    )
    SELECT part = 'frame', row_number() OVER (PARTITION BY part ORDER BY place), left(replace(name, '_', ' '), 19), ms,
           start_ms / total, (start_ms + ms) / total
    FROM parts
    WHERE rank <= 12
    UNION ALL
    SELECT part = 'frame', 0, format('%s: %s %s, ms', part, count(*), CASE part WHEN 'frame' THEN 'stages' ELSE 'systems' END),
           sum(ms), 0, 1
    FROM parts
    GROUP BY part;
END $$;

-- Figures that changed with every tic could not be read.
CREATE SYSTEM sample_waterfall IN screen_tic
WHEN (EXISTS (SELECT FROM screen.timing AS t, screen.state AS s WHERE (s.clock - t.since) & 7 = 2)) AS
CALL screen.sample_waterfall();

CREATE FUNCTION screen.panel_width() RETURNS INTEGER RETURN least(200 * screen.grain(), render.width() / 2 - 1);

-- The tic is in the left corner and the frame in the right, below the line of messages.
CREATE VIEW screen.waterfall_lines AS
SELECT *, is_frame::INTEGER * (render.width() - screen.panel_width()) AS x,
       fixed_mul(10, render.zoom()) + line * screen.line_height() AS y
FROM screen.falls;

CREATE VIEW screen.waterfall_bars WITH (shared) AS
SELECT l.x + across AS x, l.y + down AS y,
       CASE WHEN across NOT BETWEEN (first_share * screen.panel_width())::INTEGER AND (last_share * screen.panel_width())::INTEGER
                THEN 0x101018
            WHEN line = 0 THEN 0x802820
            ELSE 0x2860B0 END AS rgb
FROM screen.waterfall_lines AS l,
     generate_series(0, screen.line_height() - 1) AS lines (down),
     generate_series(0, screen.panel_width() - 1) AS places (across);

CREATE VIEW screen.waterfall_words WITH (shared) AS
SELECT dot.*
FROM (SELECT words, x + 2 * screen.grain() AS x, y FROM screen.waterfall_lines
      UNION ALL
      SELECT format('%s.%s', micros / 1000, lpad((micros % 1000)::TEXT, 3, '0')),
             x + screen.panel_width() - (40 + 8 * (micros >= 10000)::INTEGER) * screen.grain(), y
      FROM screen.waterfall_lines, LATERAL (SELECT least(1000 * ms, 99999)::INTEGER AS micros) AS rounded) AS t,
     screen.small_print(t.words, t.x, t.y + screen.grain()) AS dot;

-- After the last stage the picture is whole again.
CREATE PROCEDURE screen.next_stage() LANGUAGE plpgsql AS $$
DECLARE
    wanted INTEGER := (SELECT coalesce(max(stage), 0) + 1 FROM render.chosen_stage);
BEGIN
    TRUNCATE render.chosen_stage;
    INSERT INTO render.chosen_stage SELECT stage FROM render.stages WHERE stage = wanted;
END $$;

CREATE VIEW screen.stage_caption WITH (shared) AS
SELECT dot.*
FROM render.stages AS s,
     LATERAL (SELECT format('%s of %s: %s', s.stage, (SELECT count(*) FROM render.stages), s.name) AS words, 0 AS line
              UNION ALL
              SELECT s.description, 1) AS t,
     screen.small_print(t.words, 2 * screen.grain(), 2 * screen.grain() + t.line * screen.line_height()) AS dot
WHERE s.stage = render.stage();

-- The loop of pictures and demos that runs while nobody plays.

CREATE FUNCTION screen.order_picture() RETURNS TEXT
RETURN CASE WHEN has_map('E4M1') OR NOT screen.has_lump('HELP2') THEN 'CREDIT' ELSE 'HELP2' END;

-- The BFG Edition's Doom II has no TITLEPIC.
CREATE FUNCTION screen.title_picture() RETURNS TEXT
RETURN CASE WHEN screen.has_lump(renamed('TITLEPIC')) THEN 'TITLEPIC'
            WHEN screen.has_lump('DMENUPIC') THEN 'DMENUPIC'
            ELSE 'INTERPIC' END;

-- A step without a length is a demo. One whose lump is missing is passed over. Doom: D_DoAdvanceDemo.
CREATE VIEW screen.title_steps AS
SELECT *
FROM (VALUES
    (0, screen.title_picture(), CASE WHEN is_commercial() THEN 385 ELSE 170 END),
    (1, 'DEMO1', NULL),
    (2, 'CREDIT', 200),
    (3, 'DEMO2', NULL),
    (4, CASE WHEN is_commercial() THEN screen.title_picture() ELSE screen.order_picture() END, 200),
    (5, 'DEMO3', NULL),
    (6, 'DEMO4', NULL)
) AS steps (step, lump, tics)
WHERE step = 0 OR screen.has_lump(lump);

CREATE PROCEDURE screen.start_title_step(earliest INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    chosen INTEGER := coalesce((SELECT min(step) FROM screen.title_steps WHERE step >= earliest), 0);
    demo TEXT := (SELECT lump FROM screen.title_steps WHERE step = chosen AND tics IS NULL);
BEGIN
    UPDATE screen.state
    SET scene = CASE WHEN demo IS NULL THEN 'title'::screen.scene ELSE 'demo' END,
        title_step = chosen, title_tics = 0, is_paused = FALSE;
    IF demo IS NOT NULL THEN
        CALL screen.request('wipe', 0, '');
        CALL screen.request('demo', 0, demo);
    END IF;
END $$;

CREATE PROCEDURE screen.advance_title() LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.start_title_step((SELECT title_step + 1 FROM screen.state));
END $$;

CREATE SYSTEM turn_title_page IN screen_tic WHEN ((SELECT scene = 'title' FROM screen.state)) AS
UPDATE screen.state SET title_tics = title_tics + 1;

CREATE SYSTEM leave_title_page IN screen_tic
WHEN ((SELECT scene = 'title' AND title_tics > (SELECT tics FROM screen.title_steps WHERE step = title_step)
       FROM screen.state)) AS
CALL screen.advance_title();

CREATE VIEW screen.title_pictures AS
SELECT screen.backdrop_layer() AS layer, t.lump AS picture, screen.centred(t.lump) AS x, 0 AS y
FROM screen.state AS s
JOIN screen.title_steps AS t ON t.step = s.title_step
WHERE s.scene = 'title';

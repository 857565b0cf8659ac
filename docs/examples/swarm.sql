-- 100,000 motes fall towards the pointer, or else the middle. Holding the left button pushes them away.

UPDATE host.game SET title = 'Swarm', width = 640, height = 400, tics_per_second = 60;

CREATE COMPONENT mote (x FLOAT NOT NULL, y FLOAT NOT NULL, dx FLOAT NOT NULL, dy FLOAT NOT NULL);

CREATE PROCEDURE scatter() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO entities SELECT generate_series(1, 100000);
    INSERT INTO mote
    SELECT entity, 320 + reach * cos(entity), 200 + reach * sin(entity), -1.5 * sin(entity), 1.5 * cos(entity)
    FROM (SELECT entity, 30 + 150 * random() AS reach FROM entities) AS rings;
END $$;

CREATE VIEW magnet AS
SELECT coalesce(avg(x), 320) AS x, coalesce(avg(y), 200) AS y,
       CASE WHEN EXISTS (SELECT FROM host.buttons WHERE button = 'mouse_left') THEN -6 ELSE 3 END AS pull
FROM host.pointer;

CREATE SYSTEM begin_swarm IN play WHEN (NOT EXISTS (SELECT FROM mote)) AS CALL scatter();

CREATE SYSTEM attract IN play AS
UPDATE mote AS m
SET dx = 0.9995 * dx + pull * (g.x - m.x) / ((g.x - m.x) * (g.x - m.x) + (g.y - m.y) * (g.y - m.y) + 400),
    dy = 0.9995 * dy + pull * (g.y - m.y) / ((g.x - m.x) * (g.x - m.x) + (g.y - m.y) * (g.y - m.y) + 400)
FROM magnet AS g;

CREATE SYSTEM move IN play AS UPDATE mote SET x = x + dx, y = y + dy;

CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE play; END $$;

-- Slow motes are blue, and fast ones white.
CREATE VIEW frame AS
SELECT x::INTEGER AS x, y::INTEGER AS y, 0x2040FF + 0x010100 * least(20 * (dx * dx + dy * dy), 190)::INTEGER AS rgb
FROM mote;

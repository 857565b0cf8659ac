-- More for the corridor of ../world/corridor.sql, which must come first.

-- Adds a thing that faces `facing` degrees. The flag 8 puts it in ambush.
CREATE PROCEDURE lab.put(what TEXT, at_x INTEGER, at_y INTEGER, facing INTEGER, extra_flags INTEGER)
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO wad.things
    SELECT (SELECT count(*) FROM wad.things), at_x, at_y, facing, editor_number, 7 | extra_flags
    FROM thing_defs
    WHERE name = what;
END $$;

CREATE VIEW lab.things AS
SELECT d.name, t.* EXCLUDE (x, y, z), t.x >> 16 AS x, t.y >> 16 AS y, t.z >> 16 AS z,
       m.x AS momx, m.y AS momy, m.z AS momz, h.points, a.state, k.target, k.heading
FROM things AS t
JOIN thing_defs AS d ON d.id = t.type
JOIN momentum AS m ON m.entity = t.entity
JOIN health AS h ON h.entity = t.entity
JOIN animation AS a ON a.entity = t.entity
LEFT JOIN mind AS k ON k.entity = t.entity;

CREATE PROCEDURE lab.hit(whom INTEGER, harm INTEGER, by_whom INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hits (victim, amount, inflictor, attacker) VALUES (whom, harm, by_whom, by_whom);
    CALL settle();
END $$;

-- The first thing of a type does something at once, with player 0 as its target.
CREATE PROCEDURE lab.act(what TEXT, deed action) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mind SET target = lab.hero() WHERE entity = lab.first(what);
    INSERT INTO actions (entity, action) VALUES (lab.first(what), deed);
    CALL settle();
END $$;

CREATE PROCEDURE lab.shoot(pellets INTEGER, harm INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
    SELECT lab.hero(), n, 0, a.slope, bullet_range(), harm
    FROM auto_aim(lab.hero()) AS a, generate_series(1, pellets) AS s (n);
    CALL settle();
END $$;

CREATE PROCEDURE lab.shout() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO noises VALUES (lab.hero());
    CALL settle();
END $$;

-- Starts the level with every monster awake and heading west, since one never turns straight round by choice.
CREATE PROCEDURE lab.unleash() LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.start();
    UPDATE mind SET heading = 4;
    UPDATE sectors SET noise_maker = lab.hero();
END $$;

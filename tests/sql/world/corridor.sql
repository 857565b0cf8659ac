-- A mod for tests: a corridor of eight rooms, each 256 units square and 128 high, running east from the origin.
-- Line n is the gate from room n to room n + 1 and faces west. Gate 0 has tag 1, and player 0 starts in the
-- middle of room 0, facing it. A test calls lab.plan(), edits the schema `wad`, and calls lab.start().

CREATE SCHEMA lab;

CREATE PROCEDURE lab.plan() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE wad.things, wad.vertexes, wad.linedefs, wad.sidedefs, wad.sectors, wad.segs, wad.subsectors, wad.nodes,
             wad.blockmap;
    UPDATE wad.map SET grid_x = NULL, grid_y = NULL, reject = ''::BYTEA, reject_size = NULL;

    INSERT INTO wad.vertexes SELECT n, fixed(256 * (n / 2)), fixed(256 * (n % 2)) FROM generate_series(0, 17) AS v (n);
    INSERT INTO wad.sectors SELECT n, 0, 128, 'FLOOR4_8', 'FLAT1', 160, 0, 0 FROM generate_series(0, 7) AS v (n);
    INSERT INTO wad.sidedefs
    SELECT n, 0, 0, 'STARTAN2', 'STARTAN2', CASE WHEN n < 8 THEN '-' ELSE 'STARTAN2' END, n % 8
    FROM generate_series(0, 15) AS v (n);

    INSERT INTO wad.linedefs (id, v1, v2, flags, special, tag, front_side, back_side)
    SELECT n, 2 * n + 3, 2 * n + 2, 4, 0, (n = 0)::INTEGER, n, n + 1 FROM generate_series(0, 6) AS v (n)
    UNION ALL SELECT 7 + n, 2 * n + 2, 2 * n, 1, 0, 0, 8 + n, NULL FROM generate_series(0, 7) AS v (n)
    UNION ALL SELECT 15 + n, 2 * n + 1, 2 * n + 3, 1, 0, 0, 8 + n, NULL FROM generate_series(0, 7) AS v (n)
    UNION ALL SELECT 23, 0, 1, 1, 0, 0, 8, NULL
    UNION ALL SELECT 24, 17, 16, 1, 0, 0, 15, NULL;

    INSERT INTO wad.segs (id, v1, v2, linedef, is_back, side)
    SELECT n, 2 * n + 2, 2 * n, 7 + n, FALSE, 8 + n FROM generate_series(0, 7) AS v (n);
    INSERT INTO wad.subsectors SELECT n, n, 1 FROM generate_series(0, 7) AS v (n);
    INSERT INTO wad.nodes SELECT n, 256 * (n + 1), 0, 0, 256, -2 - n, n - 1 FROM generate_series(0, 6) AS v (n);

    INSERT INTO wad.things VALUES (0, 128, 128, 0, 1, 7);
END $$;

CREATE PROCEDURE lab.room(room INTEGER, new_floor INTEGER, new_ceiling INTEGER, new_tag INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE wad.sectors SET floor_height = new_floor, ceiling_height = new_ceiling, tag = new_tag WHERE id = room;
END $$;

CREATE PROCEDURE lab.put(what TEXT, at_x INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO wad.things
    SELECT (SELECT count(*) FROM wad.things), at_x, 128, 0, editor_number, 7 FROM thing_defs WHERE name = what;
END $$;

CREATE PROCEDURE lab.start() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE wad.map_request;
    UPDATE players SET life = 'reborn';
    CALL load_level();
    CALL start_level();
END $$;

CREATE FUNCTION lab.hero() RETURNS INTEGER RETURN (SELECT entity FROM players WHERE player = 0);
CREATE FUNCTION lab.first(what TEXT) RETURNS INTEGER
RETURN (SELECT min(b.entity) FROM body AS b JOIN thing_defs AS d ON d.id = b.type WHERE d.name = what);

-- Gives gate 0 a special, and has a thing set it off in the way that it wants.
CREATE PROCEDURE lab.trip(new_special INTEGER, who INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO special_lines VALUES (0, new_special) ON CONFLICT (line) DO UPDATE SET special = excluded.special;
    INSERT INTO line_triggers (line, entity, kind) SELECT 0, who, kind FROM line_special_defs
    WHERE id = new_special AND kind IS NOT NULL;
    CALL settle();
END $$;

CREATE PROCEDURE lab.trip(new_special INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.trip(new_special, lab.hero());
END $$;

-- Makes a pickup appear under player 0, who touches it.
CREATE PROCEDURE lab.offer(what TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spawns (type, x, y)
    SELECT d.id, p.x, p.y FROM thing_defs AS d, position AS p WHERE d.name = what AND p.entity = lab.hero();
    CALL settle();
    INSERT INTO touches (toucher, item, rank) SELECT lab.hero(), last_entity, 0 FROM level;
    RUN SCHEDULE touching;
    TRUNCATE touches;
END $$;

CREATE FUNCTION lab.floor(room INTEGER) RETURNS INTEGER RETURN (SELECT floor_height >> 16 FROM sectors WHERE id = room);
CREATE FUNCTION lab.ceiling(room INTEGER) RETURNS INTEGER RETURN (SELECT ceiling_height >> 16 FROM sectors WHERE id = room);
CREATE FUNCTION lab.light(room INTEGER) RETURNS INTEGER RETURN (SELECT light_level FROM sectors WHERE id = room);
CREATE FUNCTION lab.count(what TEXT) RETURNS BIGINT
RETURN (SELECT count(*) FROM body AS b JOIN thing_defs AS d ON d.id = b.type WHERE d.name = what);

-- Every throw of the dice gives 2.
CREATE OR REPLACE FUNCTION random_byte(entity INTEGER, salt INTEGER) RETURNS INTEGER RETURN 2;

-- More for the corridor of ../world/corridor.sql and ../things/helpers.sql, which must come first.

-- Plans the corridor under a complevel, with that level's usual options, and in waves.
CREATE PROCEDURE lab.plan(level INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL choose_rules(FALSE, level, FALSE);
    CALL lab.plan();
    TRUNCATE wad.blockmap;
END $$;

CREATE PROCEDURE lab.line(line INTEGER, new_special INTEGER, new_tag INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE wad.linedefs SET special = new_special, tag = new_tag WHERE id = line;
END $$;

-- Adds a control line for the sectors with tag 1. It starts far off the map, and has room 7 in front.
CREATE PROCEDURE lab.control(new_special INTEGER, dx INTEGER, dy INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    vertex INTEGER := (SELECT count(*) FROM wad.vertexes);
BEGIN
    INSERT INTO wad.vertexes VALUES (vertex, 0, fixed(1024)), (vertex + 1, fixed(dx), fixed(1024 + dy));
    INSERT INTO wad.linedefs SELECT count(*), vertex, vertex + 1, 1, new_special, 1, 15, NULL FROM wad.linedefs;
END $$;

CREATE PROCEDURE lab.special(room INTEGER, new_special INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE wad.sectors SET special = new_special WHERE id = room;
END $$;

-- Has a thing set off a line, in the way that its special wants.
CREATE PROCEDURE lab.work(line INTEGER, who INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO line_triggers (line, entity, kind)
    SELECT s.line, who, d.kind FROM special_lines AS s JOIN line_special_defs AS d ON d.id = s.special
    WHERE s.line = work.line;
    CALL settle();
END $$;

CREATE PROCEDURE lab.work(line INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    CALL lab.work(line, lab.hero());
END $$;

CREATE FUNCTION lab.special_of(wanted INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT special FROM special_lines WHERE line = wanted), 0);

-- All that a player can reach. The procedures run with their owner's rights, and so do views.

CREATE SCHEMA play;

CREATE TABLE land.directions (name TEXT PRIMARY KEY, east INTEGER NOT NULL, north INTEGER NOT NULL);
INSERT INTO land.directions VALUES ('north', 0, 1), ('east', 1, 0), ('south', 0, -1), ('west', -1, 0);

CREATE PROCEDURE land.require_world() LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT count(*) <> 1 FROM land.world) THEN
        RAISE EXCEPTION 'table "land.world" must have exactly one row';
    END IF;
END $$;

CREATE PROCEDURE beings.require_hero() LANGUAGE plpgsql AS $$
BEGIN
    CALL land.require_world();
    IF beings.my_entity() IS NULL THEN
        RAISE EXCEPTION 'you have no character yet' USING HINT = 'Make one with CALL play.begin(''your name'').';
    END IF;
END $$;

CREATE PROCEDURE beings.require_foe(is_wanted BOOLEAN) LANGUAGE plpgsql AS $$
DECLARE
    foe TEXT := (SELECT min(name) FROM beings.foes);
BEGIN
    CALL beings.require_hero();
    IF is_wanted AND foe IS NULL THEN
        RAISE EXCEPTION 'there is no enemy here';
    ELSIF NOT is_wanted AND foe IS NOT NULL THEN
        RAISE EXCEPTION 'the % will not let you', foe USING HINT = 'CALL play.fight() or CALL play.flee().';
    END IF;
END $$;

CREATE PROCEDURE play.begin(character_name TEXT) LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    self INTEGER;
BEGIN
    CALL land.require_world();
    IF beings.my_entity() IS NOT NULL THEN
        RAISE EXCEPTION 'you already play "%"', (SELECT name FROM beings.me);
    ELSIF coalesce(length(character_name) > 30 OR btrim(character_name) = '', TRUE)
          OR EXISTS (SELECT FROM generate_series(1, 30) AS places (place)
                     WHERE ascii(substr(character_name, place, 1)) BETWEEN 1 AND 31) THEN
        RAISE EXCEPTION 'a name must have 1 to 30 printable characters';
    ELSIF EXISTS (SELECT FROM beings.hero WHERE name = character_name) THEN
        RAISE EXCEPTION 'the name "%" is taken', character_name;
    END IF;
    self := beings.add_entities(1);
    INSERT INTO beings.hero (entity, login, name) VALUES (self, session_user, character_name);
    INSERT INTO beings.looks VALUES (self, character_name, '@');
    INSERT INTO beings.vitals VALUES (self, 20, 20, 5);
    INSERT INTO beings.place (entity, map, x, y) VALUES (self, 0, 0, 0);
    INSERT INTO beings.news (words)
    VALUES ('Welcome, ' || character_name || '. SELECT * FROM play.help tells you how to play.');
    RUN SCHEDULE arriving;
    CALL beings.end_turn('begin', character_name);
END $$;

-- A step onto a town leads in through its gate, and a step onto the gate leads out.
CREATE PROCEDURE beings.step_to(to_x INTEGER, to_y INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    this_map INTEGER := (SELECT map FROM beings.me);
    town INTEGER := (SELECT id FROM land.maps WHERE this_map = 0 AND x = to_x AND y = to_y);
BEGIN
    UPDATE beings.hero AS h SET from_x = me.x, from_y = me.y FROM beings.me AS me WHERE h.entity = me.entity;
    IF town IS NOT NULL THEN
        UPDATE beings.place SET map = town, x = 0, y = 1 WHERE entity = beings.my_entity();
    ELSIF this_map <> 0 AND land.at(this_map, to_x, to_y) = 'gate' THEN
        UPDATE beings.place AS p SET map = 0, x = m.x, y = m.y
        FROM land.maps AS m WHERE m.id = this_map AND p.entity = beings.my_entity();
    ELSE
        UPDATE beings.place SET x = to_x, y = to_y WHERE entity = beings.my_entity();
    END IF;
    RUN SCHEDULE arriving;
END $$;

CREATE PROCEDURE play.go(direction TEXT) LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    to_x INTEGER;
    to_y INTEGER;
    obstacle TEXT;
BEGIN
    CALL beings.require_foe(FALSE);
    SELECT me.x + d.east, me.y + d.north, CASE WHEN NOT t.is_passable THEN t.description END INTO to_x, to_y, obstacle
    FROM beings.me AS me
    JOIN land.directions AS d ON d.name = lower(direction)
    LEFT JOIN land.types AS t ON t.name = land.at(me.map, me.x + d.east, me.y + d.north);
    IF NOT FOUND THEN
        RAISE EXCEPTION '"%" is not a direction', left(direction, 30) USING HINT = 'Go north, east, south or west.';
    ELSIF obstacle IS NOT NULL THEN
        RAISE EXCEPTION 'you cannot go %: % is in the way', lower(direction), obstacle;
    END IF;
    CALL beings.step_to(to_x, to_y);
    CALL beings.end_turn('go', lower(direction));
END $$;

CREATE PROCEDURE play.fight() LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    CALL beings.require_foe(TRUE);
    RUN SCHEDULE fighting;
    RUN SCHEDULE retaliating;
    CALL beings.end_turn('fight', NULL);
END $$;

-- Half the time, the foe gets a parting blow.
CREATE PROCEDURE play.flee() LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    CALL beings.require_foe(TRUE);
    IF (SELECT land.chance(entity, turns, 7) < 0.5 FROM beings.me) THEN
        RUN SCHEDULE retaliating;
    END IF;
    IF (SELECT health > 0 FROM beings.me) THEN
        INSERT INTO beings.news (words) VALUES ('You run back the way you came.');
        CALL beings.step_to((SELECT from_x FROM beings.me), (SELECT from_y FROM beings.me));
    END IF;
    CALL beings.end_turn('flee', NULL);
END $$;

CREATE PROCEDURE play.take() LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    find INTEGER;
    its_name TEXT;
BEGIN
    CALL beings.require_foe(FALSE);
    SELECT entity, name INTO find, its_name FROM beings.finds ORDER BY entity LIMIT 1;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'there is nothing here to take';
    END IF;
    DELETE FROM entities WHERE entity = find;
    CALL beings.receive(its_name, 'You take');
    CALL beings.end_turn('take', its_name);
END $$;

-- A hero hides whatever else is on a tile.
CREATE VIEW beings.symbols AS
SELECT s.east, s.north,
       coalesce((SELECT arg_max(l.symbol, (l.symbol = '@')::INTEGER)
                 FROM beings.place AS p JOIN beings.looks AS l USING (entity)
                 WHERE p.map = s.map AND p.x = s.x AND p.y = s.y),
                (SELECT symbol FROM land.types WHERE name = land.at(s.map, s.x, s.y)),
                ' ') AS symbol
FROM beings.in_sight AS s;

CREATE VIEW play.map AS
SELECT max(symbol) FILTER (WHERE east = -4) AS a, max(symbol) FILTER (WHERE east = -3) AS b,
       max(symbol) FILTER (WHERE east = -2) AS c, max(symbol) FILTER (WHERE east = -1) AS d,
       max(symbol) FILTER (WHERE east = 0) AS e,
       max(symbol) FILTER (WHERE east = 1) AS f, max(symbol) FILTER (WHERE east = 2) AS g,
       max(symbol) FILTER (WHERE east = 3) AS h, max(symbol) FILTER (WHERE east = 4) AS i
FROM beings.symbols
GROUP BY north
ORDER BY north DESC;

CREATE VIEW play.legend AS
SELECT '@' AS symbol, 'a player' AS meaning
UNION ALL SELECT '*', 'something to take'
UNION ALL SELECT symbol, name FROM land.types
UNION ALL SELECT symbol, name FROM land.creatures;

CREATE VIEW play.look AS SELECT words AS you_see FROM beings.surroundings ORDER BY place;

CREATE VIEW play.me AS
SELECT me.name, m.name AS place, me.x, me.y, me.health, me.full_health, me.strength, me.gold, me.turns
FROM beings.me AS me JOIN land.maps AS m ON m.id = me.map;

CREATE VIEW play.pack AS SELECT item, amount FROM beings.packs WHERE hero = beings.my_entity() ORDER BY item;

CREATE VIEW play.journal AS SELECT turn, entry FROM beings.journals WHERE hero = beings.my_entity() ORDER BY turn;

CREATE VIEW play.quests AS
SELECT m.name AS heard_in, s.reward, s.x, s.y, q.is_done
FROM beings.quests AS q
JOIN land.stories AS s ON s.town = q.town
JOIN land.maps AS m ON m.id = q.town
WHERE q.hero = beings.my_entity();

CREATE VIEW play.help (command, purpose) AS VALUES
    ('CALL play.begin(''name'')', 'make your character'),
    ('CALL play.go(''north'')', 'or east, south, west; step onto an O to enter a town, and find its inn'),
    ('CALL play.fight()', 'strike what bars your way'),
    ('CALL play.flee()', 'or run from it'),
    ('CALL play.take()', 'pick up what lies here'),
    ('SELECT * FROM play.map', 'the land around you, with north at the top; play.legend explains it'),
    ('SELECT * FROM play.look', 'what is here'),
    ('SELECT * FROM play.me', 'how you are; see also play.pack, play.quests and play.journal');

UPDATE host.game SET title = 'Frontier', greeting = 'To learn to play: SELECT * FROM play.help;';

CREATE ROLE player;
ALTER ROLE player SET statement_timeout = '5s';
ALTER ROLE player SET memory_limit = '256MB';
ALTER ROLE player SET autocommit = on; -- a move that could be rolled back would scout the land for free
GRANT USAGE ON SCHEMA play TO player;
GRANT SELECT ON ALL TABLES IN SCHEMA play TO player;
GRANT EXECUTE ON PROCEDURE play.begin, play.go, play.fight, play.flee, play.take TO player;

-- The buttons of the console in a browser. The first runs at once.
CREATE SCHEMA api;
CREATE VIEW api.examples AS
SELECT 1 AS place, 'Help' AS title, 'SELECT * FROM play.help' AS query
UNION ALL SELECT 2, 'Begin', E'CALL play.begin(session_user);\nSELECT * FROM play.map'
UNION ALL SELECT 2 + place, title, 'CALL play.' || move || E';\nSELECT * FROM play.map'
FROM (VALUES (1, 'North', 'go(''north'')'), (2, 'East', 'go(''east'')'), (3, 'South', 'go(''south'')'),
             (4, 'West', 'go(''west'')'), (5, 'Fight', 'fight()'), (6, 'Flee', 'flee()'), (7, 'Take', 'take()'))
    AS moves (place, title, move)
UNION ALL SELECT 10, 'Me', E'SELECT * FROM play.me;\nSELECT * FROM play.pack;\nSELECT * FROM play.quests'
UNION ALL SELECT 11, 'Legend', 'SELECT * FROM play.legend';
GRANT USAGE ON SCHEMA api TO player;
GRANT SELECT ON api.examples TO player;

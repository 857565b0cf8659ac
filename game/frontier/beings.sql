-- Heroes, monsters and items are entities, each made of a few components.

CREATE SCHEMA beings;

SET origin = 'state';

CREATE COMPONENT beings.place (
    map INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    z INTEGER NOT NULL DEFAULT 0,
    FOREIGN KEY (map, x, y, z) REFERENCES land.map
);
CREATE INDEX ON beings.place (map, x, y);

CREATE COMPONENT beings.looks (name TEXT NOT NULL, symbol TEXT NOT NULL);

CREATE COMPONENT beings.vitals (
    health INTEGER NOT NULL,
    full_health INTEGER NOT NULL,
    strength INTEGER NOT NULL,
    CHECK (health <= full_health)
);

-- (from_x, from_y) is where the last step began, and where the hero flees to.
CREATE COMPONENT beings.hero (
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    gold INTEGER NOT NULL DEFAULT 0 CHECK (gold >= 0),
    turns INTEGER NOT NULL DEFAULT 0,
    from_x INTEGER NOT NULL DEFAULT 0,
    from_y INTEGER NOT NULL DEFAULT 0
);

CREATE COMPONENT beings.monster (loot TEXT NOT NULL REFERENCES land.items);

CREATE TABLE beings.packs (
    hero INTEGER NOT NULL REFERENCES beings.hero ON DELETE CASCADE,
    item TEXT NOT NULL REFERENCES land.items,
    amount INTEGER NOT NULL CHECK (amount > 0),
    PRIMARY KEY (hero, item)
);

-- The stories that each hero has heard.
CREATE TABLE beings.quests (
    hero INTEGER NOT NULL REFERENCES beings.hero ON DELETE CASCADE,
    town INTEGER NOT NULL REFERENCES land.stories,
    is_done BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (hero, town)
);
CREATE INDEX ON beings.quests (hero);

CREATE TABLE beings.journals (
    hero INTEGER NOT NULL REFERENCES beings.hero ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    entry TEXT NOT NULL
);
CREATE INDEX ON beings.journals (hero);

-- What has happened in this turn. It is empty between turns.
CREATE TABLE beings.news (id INTEGER GENERATED ALWAYS AS IDENTITY, words TEXT NOT NULL);

SET origin = 'built_in';

-- The hero of whoever is logged in. Every rule starts from here, so nobody can act for another.
CREATE VIEW beings.me AS
SELECT h.*, p.map, p.x, p.y, v.health, v.full_health, v.strength
FROM beings.hero AS h
JOIN beings.place AS p USING (entity)
JOIN beings.vitals AS v USING (entity)
WHERE h.login = session_user;

CREATE FUNCTION beings.my_entity() RETURNS INTEGER RETURN (SELECT entity FROM beings.hero WHERE login = session_user);

-- All else on the hero's tile. What has no vitals is an item.
CREATE VIEW beings.here AS
SELECT p.entity, l.name, v.health, v.strength, m.loot
FROM beings.me AS me
JOIN beings.place AS p ON p.map = me.map AND p.x = me.x AND p.y = me.y AND p.entity <> me.entity
JOIN beings.looks AS l ON l.entity = p.entity
LEFT JOIN beings.vitals AS v ON v.entity = p.entity
LEFT JOIN beings.monster AS m ON m.entity = p.entity;

CREATE VIEW beings.foes AS SELECT * FROM beings.here WHERE loot IS NOT NULL;
CREATE VIEW beings.finds AS SELECT entity, name FROM beings.here WHERE health IS NULL;

-- Adds so many entities, and returns the number of the first.
CREATE FUNCTION beings.add_entities(amount INTEGER) RETURNS INTEGER LANGUAGE plpgsql AS $$
DECLARE
    latest INTEGER := (SELECT last_entity FROM land.world);
BEGIN
    UPDATE land.world SET last_entity = latest + amount;
    INSERT INTO entities SELECT latest + n FROM generate_series(1, amount) AS numbers (n);
    CALL metadata.debug('beings', concat('adding ', amount, ' entities'));
    RETURN latest + 1;
END $$;

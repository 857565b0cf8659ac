-- What follows from a hero's move. Each rule is a system, and says what it did by adding to the news.

CREATE FUNCTION beings.sight() RETURNS INTEGER RETURN 4;

CREATE VIEW beings.in_sight AS
SELECT east, north, me.map, me.x + east AS x, me.y + north AS y
FROM beings.me AS me,
     generate_series(-beings.sight(), beings.sight()) AS up (north),
     generate_series(-beings.sight(), beings.sight()) AS across (east);

-- Land comes in blocks of 8 by 8.
CREATE SYSTEM explore IN arriving
WHEN (EXISTS (SELECT FROM beings.in_sight WHERE map = 0 AND land.at(map, x, y) IS NULL)) AS
CALL land.grow((SELECT min(x) & -8 FROM beings.in_sight), (SELECT min(y) & -8 FROM beings.in_sight),
               (SELECT max(x) | 7 FROM beings.in_sight), (SELECT max(y) | 7 FROM beings.in_sight));

CREATE VIEW beings.surroundings AS
SELECT 0 AS place, concat('You are at ', t.description, ' in ', m.name, ', at ', me.x, ', ', me.y, '.') AS words
FROM beings.me AS me
JOIN land.types AS t ON t.name = land.at(me.map, me.x, me.y)
JOIN land.maps AS m ON m.id = me.map
UNION ALL
SELECT entity,
       CASE WHEN loot IS NOT NULL
                THEN concat('A ', name, ' bars your way (health ', health, ', strength ', strength, ').')
            WHEN health IS NOT NULL THEN name || ' is here.'
            ELSE 'A ' || name || ' lies here.' END
FROM beings.here;

CREATE SYSTEM describe_tile IN arriving AS
INSERT INTO beings.news (words) SELECT words FROM beings.surroundings ORDER BY place;

CREATE FUNCTION beings.is_at_inn() RETURNS BOOLEAN RETURN (SELECT land.at(map, x, y) = 'inn' FROM beings.me);

-- Wounds close a little on the road, and all at once at an inn.
CREATE SYSTEM recover IN arriving AS
UPDATE beings.vitals AS v
SET health = CASE WHEN beings.is_at_inn() THEN me.full_health ELSE me.health + (me.turns % 3 = 0)::INTEGER END
FROM beings.me AS me
WHERE v.entity = me.entity AND me.health < me.full_health;

CREATE SYSTEM tell_rumour IN arriving WHEN (beings.is_at_inn()) AS
INSERT INTO beings.news (words)
SELECT concat('You rest until you are whole.',
              ' They say that a ' || s.reward || concat(' lies hidden at ', s.x, ', ', s.y, '.'))
FROM beings.me AS me
LEFT JOIN land.stories AS s
  ON s.town = me.map AND NOT EXISTS (SELECT FROM beings.quests WHERE hero = me.entity AND town = me.map AND is_done);

CREATE SYSTEM hear_rumour IN arriving WHEN (beings.is_at_inn()) AS
INSERT INTO beings.quests (hero, town)
SELECT me.entity, s.town FROM beings.me AS me JOIN land.stories AS s ON s.town = me.map
ON CONFLICT DO NOTHING;

CREATE PROCEDURE beings.receive(gift TEXT, how TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO beings.packs VALUES (beings.my_entity(), gift, 1)
    ON CONFLICT (hero, item) DO UPDATE SET amount = packs.amount + 1;
    UPDATE beings.hero AS h SET gold = h.gold + i.gold
    FROM land.items AS i WHERE i.name = gift AND h.entity = beings.my_entity();
    UPDATE beings.vitals AS v
    SET strength = v.strength + i.strength, full_health = v.full_health + i.health, health = v.health + i.health
    FROM land.items AS i WHERE i.name = gift AND v.entity = beings.my_entity();
    INSERT INTO beings.news (words)
    SELECT concat(how, ' the ', name, ':', ' +' || nullif(gold, 0)::TEXT || ' gold',
                  ' +' || nullif(strength, 0)::TEXT || ' strength', ' +' || nullif(health, 0)::TEXT || ' health', '.')
    FROM land.items WHERE name = gift;
END $$;

-- The first story that ends where the hero stands, once nothing guards the place.
CREATE VIEW beings.story_here AS
SELECT s.town, s.reward
FROM beings.me AS me
JOIN beings.quests AS q ON q.hero = me.entity AND NOT q.is_done
JOIN land.stories AS s ON s.town = q.town
WHERE me.map = 0 AND s.x = me.x AND s.y = me.y AND NOT EXISTS (SELECT FROM beings.foes)
ORDER BY s.town
LIMIT 1;

CREATE PROCEDURE beings.finish_story() LANGUAGE plpgsql AS $$
BEGIN
    CALL beings.receive((SELECT reward FROM beings.story_here), 'The rumour was true! You dig up');
    UPDATE beings.quests SET is_done = TRUE
    WHERE hero = beings.my_entity() AND town = (SELECT town FROM beings.story_here);
END $$;

-- From 1 to the striker's strength.
CREATE FUNCTION beings.blow(striker INTEGER, strength INTEGER) RETURNS INTEGER
RETURN 1 + floor(strength * land.chance(striker, (SELECT turns FROM beings.me), 6))::INTEGER;

CREATE SYSTEM tell_of_blow IN fighting AS
INSERT INTO beings.news (words)
SELECT concat('You hit the ', f.name, ' for ', beings.blow(me.entity, me.strength),
              CASE WHEN beings.blow(me.entity, me.strength) >= f.health
                   THEN ', and it dies, leaving a ' || f.loot END, '.')
FROM beings.me AS me, beings.foes AS f;

CREATE SYSTEM wound_foes IN fighting AS
UPDATE beings.vitals AS v SET health = v.health - beings.blow(me.entity, me.strength)
FROM beings.me AS me, beings.foes AS f
WHERE v.entity = f.entity;

-- A dead monster turns into its loot, by losing the components that made it a monster.
CREATE SYSTEM drop_loot IN fighting AS
UPDATE beings.looks AS l SET name = f.loot, symbol = '*' FROM beings.foes AS f
WHERE l.entity = f.entity AND f.health <= 0;

CREATE SYSTEM end_monsters IN fighting AS
DELETE FROM beings.monster AS m USING beings.foes AS f WHERE m.entity = f.entity AND f.health <= 0;

CREATE SYSTEM end_lives IN fighting AS
DELETE FROM beings.vitals AS v USING beings.here AS h WHERE v.entity = h.entity AND h.health <= 0;

CREATE SYSTEM tell_of_wounds IN retaliating AS
INSERT INTO beings.news (words)
SELECT concat('The ', f.name, ' hits you for ', beings.blow(f.entity, f.strength), ', which leaves you ',
              greatest(me.health - beings.blow(f.entity, f.strength), 0), '.')
FROM beings.me AS me, beings.foes AS f;

CREATE SYSTEM wound_hero IN retaliating AS
UPDATE beings.vitals
SET health = health - (SELECT coalesce(sum(beings.blow(f.entity, f.strength)), 0) FROM beings.foes AS f)
WHERE entity = beings.my_entity();

CREATE PROCEDURE beings.revive() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO beings.news (words) VALUES ('All goes dark. You wake where you began, with half your gold.');
    UPDATE beings.hero SET gold = gold / 2, from_x = 0, from_y = 0 WHERE entity = beings.my_entity();
    UPDATE beings.vitals SET health = full_health WHERE entity = beings.my_entity();
    UPDATE beings.place SET map = 0, x = 0, y = 0 WHERE entity = beings.my_entity();
END $$;

CREATE SYSTEM revive IN turn_end WHEN ((SELECT health <= 0 FROM beings.me)) AS CALL beings.revive();

CREATE SYSTEM finish_story IN turn_end WHEN (EXISTS (SELECT FROM beings.story_here)) AS
CALL beings.finish_story();

-- The news goes to the journal, and to the player as a notice.
CREATE PROCEDURE beings.end_turn(action TEXT, detail TEXT) LANGUAGE plpgsql AS $$
DECLARE
    report TEXT;
BEGIN
    RUN SCHEDULE turn_end;
    SELECT string_agg(words, ' ' ORDER BY id) INTO report FROM beings.news;
    TRUNCATE beings.news RESTART IDENTITY;
    INSERT INTO beings.journals SELECT entity, turns, report FROM beings.me;
    UPDATE beings.hero SET turns = turns + 1 WHERE entity = beings.my_entity();
    CALL metadata.record(action, detail);
    RAISE NOTICE '%', report;
END $$;

-- How new land is made, with its creatures, towns and stories.

SET origin = 'state';

-- The tiles of the batch that is being made. It is empty otherwise.
CREATE TABLE land.fresh (x INTEGER NOT NULL, y INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION land.factor(beside TEXT, candidate TEXT) RETURNS DOUBLE PRECISION
RETURN coalesce((SELECT factor FROM land.modifiers WHERE neighbour = beside AND land = candidate), 1);

-- The type of a tile whose neighbours are a to d. Each type runs a race, at a speed that is its weight, and so wins in
-- proportion to it. If the neighbours forbid every type, the base chances decide.
CREATE FUNCTION land.choose(at_x INTEGER, at_y INTEGER, a TEXT, b TEXT, c TEXT, d TEXT) RETURNS TEXT
RETURN (SELECT arg_min(name, -ln(land.chance(at_x, at_y, ascii(symbol))) / (base_chance * greatest(pull, 1e-100)))
        FROM land.types,
             LATERAL (SELECT land.factor(a, name) * land.factor(b, name)
                           * land.factor(c, name) * land.factor(d, name) AS pull) AS neighbours
        WHERE base_chance > 0);

-- The creatures of the new land, numbered from 0.
CREATE VIEW land.fresh_encounters WITH (shared) AS
SELECT row_number() OVER (ORDER BY x, y) - 1 AS number, *
FROM (SELECT f.x, f.y, c.*
      FROM land.fresh AS f
      JOIN land.types AS t ON t.name = land.at(0, f.x, f.y)
      JOIN land.creatures AS c ON c.habitat = t.name AND c.is_special = (land.chance(f.x, f.y, 1) < t.special_chance)
      WHERE land.chance(f.x, f.y, 1) < t.special_chance + t.encounter_chance
      QUALIFY row_number() OVER (PARTITION BY f.x, f.y ORDER BY land.chance(f.x, f.y, -ascii(c.symbol))) = 1) AS met;

CREATE PROCEDURE land.place_creatures() LANGUAGE plpgsql AS $$
DECLARE
    first_entity INTEGER := beings.add_entities((SELECT count(*)::INTEGER FROM land.fresh_encounters));
BEGIN
    INSERT INTO beings.place (entity, map, x, y) SELECT first_entity + number, 0, x, y FROM land.fresh_encounters;
    INSERT INTO beings.looks SELECT first_entity + number, name, symbol FROM land.fresh_encounters;
    INSERT INTO beings.vitals SELECT first_entity + number, health, health, strength FROM land.fresh_encounters;
    INSERT INTO beings.monster SELECT first_entity + number, loot FROM land.fresh_encounters;
END $$;

CREATE SYSTEM place_creatures IN settling AS CALL land.place_creatures();

CREATE FUNCTION land.pick(words TEXT, luck DOUBLE PRECISION) RETURNS TEXT
RETURN split_part(words, ',', 1 + floor(luck * (1 + length(words) - length(replace(words, ',', ''))))::INTEGER);

CREATE SYSTEM found_towns IN settling AS
INSERT INTO land.maps
SELECT w.last_map + row_number() OVER (ORDER BY x, y),
       land.pick('Ash,Bram,Cold,Dun,Elder,Fen,Grey,Hart,Long,Mill,Oak,Thorn', land.chance(x, y, 2))
           || land.pick('bridge,by,combe,ford,gate,haven,mere,stead,ton,wick', land.chance(x, y, 3)),
       x, y
FROM land.fresh, land.world AS w
WHERE land.at(0, x, y) = 'town';

CREATE VIEW land.fresh_towns AS SELECT m.* FROM land.fresh AS f JOIN land.maps AS m ON m.x = f.x AND m.y = f.y;

CREATE SYSTEM count_towns IN settling AS
UPDATE land.world SET last_map = last_map + (SELECT count(*) FROM land.fresh_towns);

CREATE SYSTEM build_towns IN settling AS
INSERT INTO land.map (map, x, y, land) SELECT t.id, p.x, p.y, p.land FROM land.fresh_towns AS t, land.town_plan AS p;

-- The reward lies on dry land that is known, some way from the town.
CREATE SYSTEM spin_stories IN settling AS
INSERT INTO land.stories
SELECT t.id, t.x + east, t.y + north, land.pick('rune blade,troll hide,crown', land.chance(t.x, t.y, 4))
FROM land.fresh_towns AS t
CROSS JOIN generate_series(-12, 12, 3) AS across (east)
CROSS JOIN generate_series(-12, 12, 3) AS up (north)
JOIN land.types AS ground ON ground.name = land.at(0, t.x + east, t.y + north)
WHERE ground.is_passable AND ground.name <> 'town' AND abs(east) + abs(north) >= 6
QUALIFY row_number() OVER (PARTITION BY t.id ORDER BY land.chance(t.x + east, t.y + north, 5), east, north) = 1;

-- Makes what is missing in a box of the open land, a diagonal at a time. No two tiles of a diagonal are
-- neighbours, so each is chosen knowing all that lies beside it.
CREATE PROCEDURE land.grow(west INTEGER, south INTEGER, east INTEGER, north INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO land.fresh
    SELECT x, y FROM generate_series(west, east) AS across (x), generate_series(south, north) AS up (y)
    WHERE land.at(0, x, y) IS NULL;

    FOR diagonal IN west + south .. east + north LOOP
        WITH gaps AS MATERIALIZED (
            SELECT x, y, land.at(0, x - 1, y) AS a, land.at(0, x + 1, y) AS b,
                   land.at(0, x, y - 1) AS c, land.at(0, x, y + 1) AS d
            FROM generate_series(greatest(west, diagonal - north), least(east, diagonal - south)) AS places (x),
                 LATERAL (SELECT diagonal - x AS y) AS across
            WHERE land.at(0, x, y) IS NULL
        )
        INSERT INTO land.map (map, x, y, land) SELECT 0, x, y, land.choose(x, y, a, b, c, d) FROM gaps;
    END LOOP;

    RUN SCHEDULE settling;
    CALL metadata.debug('land', concat('made ', (SELECT count(*) FROM land.fresh), ' tiles from ', west, ', ', south));
    TRUNCATE land.fresh;
END $$;

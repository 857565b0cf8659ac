-- What a sector's neighbours measure. Doom starts two of these searches from -500 and 0, and maps rely on it.

SET origin = 'derived';

-- Boom's neighbours: a line's back counts even without the flag for two sides, and no sector is its own neighbour.
CREATE TABLE sector_pairs (sector INTEGER NOT NULL, neighbour INTEGER NOT NULL);
CREATE INDEX ON sector_pairs (sector);

SET origin = 'built_in';

CREATE FUNCTION has_doom_model() RETURNS BOOLEAN RETURN (SELECT comp_model FROM compatibility);

-- Boom: getNextSector.
CREATE PROCEDURE pair_sectors() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE sector_pairs;
    IF NOT has_doom_model() THEN
        INSERT INTO sector_pairs
        SELECT DISTINCT sector, neighbour FROM line_faces WHERE sector <> neighbour ORDER BY 1, 2;
    END IF;
END $$;

CREATE SYSTEM derive_sector_pairs IN level_loading AS CALL pair_sectors();

CREATE VIEW neighbours AS
SELECT k.sector, n.id, n.floor_height, n.ceiling_height, n.light_level, n.tag
FROM (SELECT sector, neighbour FROM sector_links WHERE has_doom_model()
      UNION ALL
      SELECT sector, neighbour FROM sector_pairs WHERE NOT has_doom_model()) AS k
JOIN sectors AS n ON n.id = k.neighbour;

-- Each sector's lines, with the sector across each one that is two-sided.
CREATE VIEW borders AS
SELECT sector, id AS line, CASE WHEN is_two_sided OR (has_back AND NOT has_doom_model()) THEN neighbour END AS across
FROM line_faces;

-- Doom: P_FindMinSurroundingLight.
CREATE FUNCTION darkest_around(here INTEGER, own_light INTEGER) RETURNS INTEGER
RETURN least(own_light, (SELECT min(light_level) FROM neighbours WHERE sector = here));

-- Where Boom starts its searches, in whole units. It leaves room to add a step without overflow.
CREATE FUNCTION farthest_height() RETURNS INTEGER RETURN 32000;

-- In Doom, a side without a texture counts as having the WAD's first. Doom: `raiseToTexture` in EV_DoFloor.
CREATE FUNCTION shortest_texture(here INTEGER, is_upper BOOLEAN) RETURNS INTEGER
RETURN (SELECT min(t.height)
        FROM sector_bounds AS b, cells_in_box(b.west, b.east, b.south, b.north) AS c
        JOIN cell_lines AS k ON k.cell = c.cell
        JOIN lines AS l ON l.id = k.line
        CROSS JOIN generate_series(0, 1) AS faces (side)
        JOIN sides AS s ON s.id = CASE WHEN side = 0 THEN l.front_side ELSE l.back_side END
        JOIN wad.textures AS t ON t.id = CASE WHEN is_upper THEN s.upper_texture ELSE s.lower_texture END
        WHERE b.id = here AND here IN (l.front_sector, l.back_sector)
          AND CASE WHEN has_doom_model() THEN l.is_two_sided ELSE l.has_back AND t.id <> 0 END);

CREATE FUNCTION height_by_texture(here INTEGER, height INTEGER, is_upper BOOLEAN, way INTEGER) RETURNS INTEGER
RETURN CASE WHEN has_doom_model() THEN plus(height, fixed(way * coalesce(shortest_texture(here, is_upper), 0)))
            ELSE fixed(clamp((height >> 16) + way * coalesce(shortest_texture(here, is_upper), farthest_height()),
                             -farthest_height(), farthest_height())) END;

-- Doom: P_FindLowestFloorSurrounding, P_FindNextHighestFloor and their kind.
CREATE FUNCTION height_of(here INTEGER, mark height_mark, own_floor INTEGER, own_ceiling INTEGER) RETURNS INTEGER
RETURN (WITH around AS (
            SELECT min(floor_height) AS lowest_floor,
                   greatest(max(floor_height),
                            fixed(CASE WHEN has_doom_model() THEN -500 ELSE -farthest_height() END)) AS highest_floor,
                   min(floor_height) FILTER (WHERE floor_height > own_floor) AS next_floor,
                   max(floor_height) FILTER (WHERE floor_height < own_floor) AS next_floor_down,
                   least(min(ceiling_height),
                         CASE WHEN has_doom_model() THEN highest_fixed() ELSE fixed(farthest_height()) END)
                       AS lowest_ceiling,
                   greatest(max(ceiling_height),
                            fixed(CASE WHEN has_doom_model() THEN 0 ELSE -farthest_height() END)) AS highest_ceiling,
                   min(ceiling_height) FILTER (WHERE ceiling_height > own_ceiling) AS next_ceiling,
                   max(ceiling_height) FILTER (WHERE ceiling_height < own_ceiling) AS next_ceiling_down
            FROM neighbours
            WHERE sector = here
        )
        SELECT CASE mark
                   WHEN 'own_floor' THEN own_floor
                   WHEN 'own_ceiling' THEN own_ceiling
                   WHEN 'lowest_floor' THEN least(lowest_floor, own_floor)
                   WHEN 'highest_floor' THEN highest_floor
                   WHEN 'peak_floor' THEN greatest(highest_floor, own_floor)
                   WHEN 'lip' THEN CASE WHEN highest_floor = own_floor THEN own_floor
                                        ELSE plus(highest_floor, fixed(8)) END
                   WHEN 'next_floor' THEN coalesce(next_floor, own_floor)
                   WHEN 'next_floor_down' THEN coalesce(next_floor_down, own_floor)
                   WHEN 'lowest_ceiling' THEN lowest_ceiling
                   WHEN 'headroom' THEN least(lowest_ceiling, own_ceiling)
                   WHEN 'sunken_ceiling' THEN least(lowest_ceiling, own_floor)
                   WHEN 'highest_ceiling' THEN highest_ceiling
                   WHEN 'next_ceiling' THEN coalesce(next_ceiling, own_ceiling)
                   WHEN 'next_ceiling_down' THEN coalesce(next_ceiling_down, own_ceiling)
                   ELSE height_by_texture(here, CASE WHEN is_upper THEN own_ceiling ELSE own_floor END, is_upper, way)
               END
        FROM around,
             (SELECT mark IN ('shortest_upper_texture', 'shortest_upper_texture_down') AS is_upper,
                     CASE WHEN mark IN ('shortest_texture', 'shortest_upper_texture') THEN 1 ELSE -1 END AS way
             ) AS textures);

-- The neighbour across a sector's first line whose floor, or ceiling, is at a height. Boom: P_FindModelFloorSector.
CREATE FUNCTION neighbour_at(here INTEGER, height INTEGER, by_ceiling BOOLEAN) RETURNS INTEGER
RETURN (SELECT arg_min(n.id, b.line)
        FROM borders AS b
        JOIN sectors AS n ON n.id = b.across
        WHERE b.sector = here AND height = CASE WHEN by_ceiling THEN n.ceiling_height ELSE n.floor_height END);

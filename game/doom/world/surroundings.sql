-- What a sector's neighbours measure. Doom starts two of these searches from -500 and 0, and maps rely on it.

CREATE VIEW neighbours AS
SELECT k.sector, n.id, n.floor_height, n.ceiling_height, n.light_level, n.tag
FROM sector_links AS k
JOIN sectors AS n ON n.id = k.neighbour;

-- Each sector's lines, with the sector across each one that is two-sided.
CREATE VIEW borders AS
SELECT sector, id AS line, CASE WHEN is_two_sided THEN neighbour END AS across FROM line_faces;

-- Doom: P_FindMinSurroundingLight.
CREATE FUNCTION darkest_around(here INTEGER, own_light INTEGER) RETURNS INTEGER
RETURN least(own_light, (SELECT min(light_level) FROM neighbours WHERE sector = here));

-- A side without a lower texture counts as having the WAD's first. Doom: `raiseToTexture` in EV_DoFloor.
CREATE FUNCTION shortest_lower_texture(here INTEGER) RETURNS INTEGER
RETURN (SELECT min(least(front_texture.height, back_texture.height))
        FROM sector_bounds AS b, cells_in_box(b.west, b.east, b.south, b.north) AS c
        JOIN cell_lines AS k ON k.cell = c.cell
        JOIN lines AS l ON l.id = k.line
        JOIN sides AS front ON front.id = l.front_side
        JOIN sides AS back ON back.id = l.back_side
        JOIN wad.textures AS front_texture ON front_texture.id = front.lower_texture
        JOIN wad.textures AS back_texture ON back_texture.id = back.lower_texture
        WHERE b.id = here AND l.is_two_sided AND here IN (l.front_sector, l.back_sector));

-- Doom: P_FindLowestFloorSurrounding, P_FindNextHighestFloor and their kind.
CREATE FUNCTION height_of(here INTEGER, mark height_mark, own_floor INTEGER, own_ceiling INTEGER) RETURNS INTEGER
RETURN (WITH around AS (
            SELECT min(floor_height) AS lowest_floor,
                   greatest(max(floor_height), fixed(-500)) AS highest_floor,
                   min(floor_height) FILTER (WHERE floor_height > own_floor) AS next_floor,
                   coalesce(min(ceiling_height), highest_fixed()) AS lowest_ceiling,
                   greatest(max(ceiling_height), 0) AS highest_ceiling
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
                   WHEN 'lowest_ceiling' THEN lowest_ceiling
                   WHEN 'headroom' THEN least(lowest_ceiling, own_ceiling)
                   WHEN 'highest_ceiling' THEN highest_ceiling
                   ELSE plus(own_floor, fixed(coalesce(shortest_lower_texture(here), 0)))
               END
        FROM around);

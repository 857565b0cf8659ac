-- Derives the geometry that never changes from the map in the schema `wad`.

CREATE PROCEDURE load_level() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE single_rows SET grid = NULL;
    TRUNCATE lines, sector_links, sector_bounds, grid, cells, cell_lines, partitions, stray_rejects;
    RUN SCHEDULE level_loading;
    UPDATE single_rows SET grid = TRUE;
END $$;

CREATE SYSTEM fix_rules IN level_loading AS
UPDATE level_rules AS l
SET is_doom_order = r.scheduler = 'doom', complevel = r.complevel
FROM ruleset AS r
WHERE l.is_doom_order <> (r.scheduler = 'doom') OR l.complevel <> r.complevel;

-- In Doom's order a work table seldom has a second row, and a plan for one row is quicker.
CREATE PROCEDURE expect_work() LANGUAGE plpgsql AS $$
BEGIN
    IF in_doom_order() THEN SET expected_rows = 1; ELSE RESET expected_rows; END IF;
END $$;

CREATE SYSTEM expect_work IN level_loading AS CALL expect_work();

-- A line's flags are 1 for impassable, 2 for blocking monsters, 4 for two-sided, 32 for secret and 64 for blocking
-- sound. Boom adds 0x200, and MBF21 0x1000 and 0x2000. Some editors set all the high bits, which 0x800 gives away.
-- Doom: P_LoadLineDefs.
CREATE SYSTEM derive_lines IN level_loading AS
INSERT INTO lines (id, x, y, dx, dy, west, east, south, north, front_side, back_side, front_sector, back_sector, tag,
                   has_back, is_two_sided, is_impassable, blocks_monsters, is_secret, blocks_sound,
                   passes_use, blocks_walkers, blocks_players)
SELECT l.id, a.x, a.y, minus(b.x, a.x), minus(b.y, a.y),
       least(a.x, b.x), greatest(a.x, b.x), least(a.y, b.y), greatest(a.y, b.y),
       l.front_side, l.back_side, front.sector, coalesce(back.sector, front.sector), l.tag,
       l.back_side IS NOT NULL, l.back_side IS NOT NULL AND (l.flags & 4) <> 0,
       (l.flags & 1) <> 0, (l.flags & 2) <> 0, (l.flags & 32) <> 0, (l.flags & 64) <> 0,
       (later.flags & 0x200) <> 0, (later.flags & 0x1000) <> 0, (later.flags & 0x2000) <> 0
FROM wad.linedefs AS l
CROSS JOIN LATERAL (SELECT CASE WHEN comp_reservedlineflag AND (l.flags & 0x800) <> 0 THEN 0
                                WHEN is_mbf THEN l.flags WHEN is_boom THEN l.flags & 0x200 ELSE 0 END AS flags
                    FROM compatibility) AS later
JOIN wad.vertexes AS a ON a.id = l.v1
JOIN wad.vertexes AS b ON b.id = l.v2
JOIN wad.sidedefs AS front ON front.id = l.front_side
LEFT JOIN wad.sidedefs AS back ON back.id = l.back_side;

-- Each line as it is seen from either side.
CREATE VIEW line_faces AS
SELECT l.*,
       CASE WHEN side = 0 THEN l.front_sector ELSE l.back_sector END AS sector,
       CASE WHEN side = 0 THEN l.back_sector ELSE l.front_sector END AS neighbour
FROM lines AS l, generate_series(0, 1) AS faces (side);

CREATE SYSTEM derive_sector_links IN level_loading AS
INSERT INTO sector_links (sector, neighbour, blocks_sound)
SELECT sector, neighbour, bool_and(blocks_sound)
FROM line_faces
WHERE is_two_sided
GROUP BY sector, neighbour
ORDER BY sector, neighbour;

-- Doom: P_GroupLines.
CREATE SYSTEM derive_sector_bounds IN level_loading AS
INSERT INTO sector_bounds (id, west, east, south, north)
SELECT sector, min(west), max(east), min(south), max(north) FROM line_faces GROUP BY sector ORDER BY sector;

CREATE FUNCTION branch_of(child INTEGER) RETURNS INTEGER
RETURN CASE WHEN child >= 0 THEN child
            ELSE (SELECT -1 - side.sector
                  FROM wad.subsectors AS leaf
                  JOIN wad.segs AS seg ON seg.id = leaf.first_seg
                  JOIN wad.sidedefs AS side ON side.id = seg.side
                  WHERE leaf.id = -1 - child) END;

CREATE SYSTEM derive_partitions IN level_loading AS
INSERT INTO partitions (id, x, y, dx, dy, right_branch, left_branch)
SELECT id, fixed(x), fixed(y), dx, dy, branch_of(right_child), branch_of(left_child) FROM wad.nodes;

CREATE FUNCTION blockmap_word(nth INTEGER) RETURNS INTEGER RETURN (SELECT word FROM wad.blockmap WHERE id = nth);

-- Where each cell's list lies in the BLOCKMAP lump, which has its cells row by row.
CREATE VIEW blockmap_lists AS
WITH words AS (
    SELECT id, word, min(id) FILTER (WHERE word = 0xFFFF) OVER (ORDER BY id DESC) AS list_end FROM wad.blockmap
), size AS (
    SELECT nullif(blockmap_word(2), 0) AS width, blockmap_word(3) AS height
)
SELECT (c.id - 4) % s.width * s.height::BIGINT + (c.id - 4) / s.width AS cell, c.word AS list_start, w.list_end
FROM size AS s, wad.blockmap AS c
JOIN words AS w ON w.id = c.word
WHERE c.id BETWEEN 4 AND 3 + s.width::BIGINT * s.height AND c.word > 3 + s.width::BIGINT * s.height;

-- Doom's order goes by the lump's own lists, with whatever they lack or have in excess, if every cell has one. A sound
-- lump has far fewer entries than this limit.
CREATE FUNCTION follows_blockmap_lump() RETURNS BOOLEAN
RETURN in_doom_order() AND coalesce(
    (SELECT count(list_end) = blockmap_word(2)::BIGINT * blockmap_word(3) AND sum(list_end - list_start) < 1 << 22
     FROM blockmap_lists), FALSE);

-- Most node builders start every list with a 0, which Doom takes for a line.
CREATE FUNCTION skips_list_heads() RETURNS BOOLEAN
RETURN in_boom() AND NOT EXISTS (SELECT FROM blockmap_lists WHERE blockmap_word(list_start) <> 0);

CREATE PROCEDURE read_blockmap_lump() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE grid SET x = m.grid_x, y = m.grid_y, width = blockmap_word(2), height = blockmap_word(3) FROM wad.map AS m;

    INSERT INTO cell_lines (cell, line, place)
    SELECT k.cell, l.id, w.id
    FROM blockmap_lists AS k,
         generate_series(k.list_start + skips_list_heads()::INTEGER, k.list_end - 1) AS entries (id)
    JOIN wad.blockmap AS w ON w.id = entries.id
    JOIN lines AS l ON l.id = w.word
    ORDER BY k.cell, w.id;
END $$;

-- For a map whose BLOCKMAP lump is missing or too large, Boom makes a grid that starts at the map's very corner, and
-- lists each cell's lines from the last to the first. Boom: P_CreateBlockMap.
CREATE FUNCTION has_booms_grid() RETURNS BOOLEAN
RETURN in_boom() AND NOT EXISTS (SELECT FROM wad.blockmap WHERE id = 3);

-- Otherwise the lump's origin is used unless it leaves part of the map out.
CREATE SYSTEM derive_grid IN level_loading AS
INSERT INTO grid (x, y, width, height, root_branch, only_row)
WITH extent AS (
    SELECT min(west) >> 16 AS west, max(east) >> 16 AS east, min(south) >> 16 AS south, max(north) >> 16 AS north
    FROM lines
), corner AS (
    SELECT CASE WHEN has_booms_grid() THEN e.west
                WHEN m.grid_x <= e.west THEN m.grid_x ELSE greatest(e.west - 8, -32768) END AS x,
           CASE WHEN has_booms_grid() THEN e.south
                WHEN m.grid_y <= e.south THEN m.grid_y ELSE greatest(e.south - 8, -32768) END AS y,
           e.east, e.north
    FROM extent AS e, wad.map AS m
)
SELECT x, y, ((east - x) >> 7) + 1, ((north - y) >> 7) + 1, branch_of(coalesce((SELECT max(id) FROM wad.nodes), -1)),
       TRUE
FROM corner;

CREATE PROCEDURE list_cell_lines() LANGUAGE plpgsql AS $$
BEGIN
    IF follows_blockmap_lump() THEN
        CALL read_blockmap_lump();
    ELSE
        INSERT INTO cell_lines (cell, line, place)
        SELECT c.cell, l.id, CASE WHEN has_booms_grid() THEN (SELECT max(id) FROM lines) - l.id ELSE l.id END AS place
        FROM lines AS l, cells_along(l.x, l.y, l.dx, l.dy, 0) AS c
        ORDER BY c.cell, place;
    END IF;
END $$;

CREATE SYSTEM derive_cell_lines IN level_loading AS CALL list_cell_lines();

-- A cell goes down the tree for as long as its four corners agree. One without lines has a single sector,
-- so it counts as a point, except in Doom's order, which must agree with Doom outside the walls too.
CREATE SYSTEM derive_cells IN level_loading AS
INSERT INTO cells (id, branch)
WITH RECURSIVE descent (cell, x, y, size, depth, branch) AS (
    SELECT cell, column_start(cell / grid_height()), row_start(cell % grid_height()),
           CASE WHEN in_doom_order() OR EXISTS (SELECT FROM cell_lines AS k WHERE k.cell = numbers.cell) THEN fixed(128)
                ELSE 0 END,
           0, root_branch()
    FROM generate_series(0, grid_width() * grid_height() - 1) AS numbers (cell)
    UNION ALL
    SELECT cell, x, y, size, depth + 1, CASE WHEN left_corners = 4 THEN left_branch ELSE right_branch END
    FROM (SELECT d.*, p.left_branch, p.right_branch,
                 minus(d.x, p.x) AS west, minus(d.y, p.y) AS south,
                 is_left(west, south, p.dx, p.dy)::INTEGER
                 + is_left(plus(west, d.size), south, p.dx, p.dy)::INTEGER
                 + is_left(west, plus(south, d.size), p.dx, p.dy)::INTEGER
                 + is_left(plus(west, d.size), plus(south, d.size), p.dx, p.dy)::INTEGER AS left_corners
          FROM descent AS d
          JOIN partitions AS p ON p.id = d.branch) AS forks
    WHERE left_corners IN (0, 4)
)
SELECT cell, arg_max(branch, depth) FROM descent GROUP BY cell ORDER BY cell;

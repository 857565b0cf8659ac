-- Finding what is at a place: the blockmap's cells, and the partition tree.

CREATE FUNCTION grid_width() RETURNS INTEGER RETURN (SELECT width FROM grid);
CREATE FUNCTION grid_height() RETURNS INTEGER RETURN (SELECT height FROM grid);

-- These may lie outside the grid.
CREATE FUNCTION column_at(at_x INTEGER) RETURNS INTEGER RETURN ((at_x >> 16) - (SELECT x FROM grid)) >> 7;
CREATE FUNCTION row_at(at_y INTEGER) RETURNS INTEGER RETURN ((at_y >> 16) - (SELECT y FROM grid)) >> 7;

CREATE FUNCTION column_start(grid_column INTEGER) RETURNS INTEGER
RETURN wrap_signed(((SELECT x FROM grid) + grid_column * 128)::BIGINT << 16);
CREATE FUNCTION row_start(grid_row INTEGER) RETURNS INTEGER
RETURN wrap_signed(((SELECT y FROM grid) + grid_row * 128)::BIGINT << 16);

CREATE FUNCTION cell_at(at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN CASE WHEN column_at(at_x) BETWEEN 0 AND grid_width() - 1 AND row_at(at_y) BETWEEN 0 AND grid_height() - 1
            THEN column_at(at_x) * grid_height() + row_at(at_y)
            ELSE -1 END;

CREATE FUNCTION columns_between(west INTEGER, east INTEGER) RETURNS TABLE (grid_column INTEGER) LANGUAGE sql AS $$
    SELECT n FROM generate_series(greatest(column_at(west), 0), least(column_at(east), grid_width() - 1)) AS s (n)
$$;

CREATE FUNCTION cells_in_column(grid_column INTEGER, south INTEGER, north INTEGER) RETURNS TABLE (cell INTEGER)
LANGUAGE sql AS $$
    SELECT n
    FROM generate_series(grid_column * grid_height() + greatest(row_at(south), 0),
                         grid_column * grid_height() + least(row_at(north), grid_height() - 1)) AS s (n)
$$;

CREATE FUNCTION cells_in_box(west INTEGER, east INTEGER, south INTEGER, north INTEGER) RETURNS TABLE (cell INTEGER)
LANGUAGE sql AS $$
    SELECT c.cell FROM columns_between(west, east) AS k, cells_in_column(k.grid_column, south, north) AS c
$$;

CREATE FUNCTION cells_around(at_x INTEGER, at_y INTEGER, reach INTEGER) RETURNS TABLE (cell INTEGER) LANGUAGE sql AS $$
    SELECT cell FROM cells_in_box(minus(at_x, reach), plus(at_x, reach), minus(at_y, reach), plus(at_y, reach))
$$;

-- The cells that the segment from (from_x, from_y) to (from_x + dx, from_y + dy) passes within `margin` of.
CREATE FUNCTION cells_along(from_x INTEGER, from_y INTEGER, dx INTEGER, dy INTEGER, margin INTEGER)
RETURNS TABLE (cell INTEGER) LANGUAGE sql AS $$
    WITH segment AS (
        SELECT plus(from_x, least(dx, 0)) AS west,
               plus(from_x, greatest(dx, 0)) AS east,
               CASE WHEN dx < 0 THEN plus(from_y, dy) ELSE from_y END AS west_y,
               CASE WHEN dx < 0 THEN from_y ELSE plus(from_y, dy) END AS east_y,
               CASE WHEN dx = 0 THEN 0 ELSE dy::BIGINT * 65536 / dx END AS gradient
    ), strips AS (
        SELECT k.grid_column,
               greatest(minus(column_start(k.grid_column), margin), s.west) AS strip_west,
               least(plus(column_start(k.grid_column + 1), margin), s.east) AS strip_east,
               plus(s.west_y, (minus(strip_west, s.west) * s.gradient) >> 16) AS entry_y,
               plus(s.east_y, (minus(strip_east, s.east) * s.gradient) >> 16) AS exit_y
        FROM segment AS s, columns_between(minus(s.west, margin), plus(s.east, margin)) AS k
    )
    SELECT c.cell
    FROM strips AS s,
         cells_in_column(s.grid_column, minus(least(s.entry_y, s.exit_y), margin),
                         plus(greatest(s.entry_y, s.exit_y), margin)) AS c
$$;

-- As is_left(), but where the signs alone decide, Doom goes by them even for a point on the line. Doom: R_PointOnSide.
CREATE FUNCTION is_left_of_partition(dx INTEGER, dy INTEGER, line_dx INTEGER, line_dy INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN line_dx <> 0 AND line_dy <> 0 AND (line_dx # line_dy # dx # dy) < 0 THEN (line_dy # dx) < 0
            ELSE is_left(dx, dy, line_dx, line_dy) END;

-- The sector at a point, which lies in the given branch of the partition tree. Doom: R_PointInSubsector.
CREATE FUNCTION sector_in_branch(first_branch INTEGER, at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN (
    WITH RECURSIVE descent (branch) AS (
        SELECT first_branch
        UNION ALL
        SELECT CASE WHEN is_left_of_partition(minus(at_x, p.x), minus(at_y, p.y), p.dx, p.dy)
                    THEN p.left_branch ELSE p.right_branch END
        FROM descent AS d
        JOIN partitions AS p ON p.id = d.branch
    )
    SELECT -1 - min(branch) FROM descent);

CREATE FUNCTION root_branch() RETURNS INTEGER RETURN (SELECT root_branch FROM grid);

CREATE FUNCTION sector_at(at_x INTEGER, at_y INTEGER) RETURNS INTEGER
RETURN sector_in_branch(coalesce((SELECT branch FROM cells WHERE id = cell_at(at_x, at_y)), root_branch()), at_x, at_y);

CREATE FUNCTION is_behind(at_x INTEGER, at_y INTEGER, line_id INTEGER) RETURNS BOOLEAN
RETURN (SELECT is_left(minus(at_x, x), minus(at_y, y), dx >> 16, dy >> 16) FROM lines WHERE id = line_id);

-- The lines that pass through a square, some of them twice. Doom meets them in order of `rank`.
-- Doom: P_BlockLinesIterator and P_BoxOnLineSide.
CREATE FUNCTION lines_touching(at_x INTEGER, at_y INTEGER, reach INTEGER) RETURNS TABLE (line INTEGER, rank BIGINT)
LANGUAGE sql AS $$
    SELECT l.id, (c.cell::BIGINT << 32) + CASE WHEN in_doom_order() OR in_boom() THEN k.place ELSE l.id END
    FROM cells_around(at_x, at_y, reach) AS c
    JOIN cell_lines AS k ON k.cell = c.cell
    JOIN lines AS l ON l.id = k.line,
    LATERAL (SELECT CASE WHEN (l.dx # l.dy) < 0 THEN -reach ELSE reach END AS lean) AS diagonal
    WHERE plus(at_x, reach) > l.west AND minus(at_x, reach) < l.east
      AND plus(at_y, reach) > l.south AND minus(at_y, reach) < l.north
      AND (l.dx = 0 OR l.dy = 0
           OR is_behind(minus(at_x, lean), plus(at_y, reach), l.id)
              <> is_behind(plus(at_x, lean), minus(at_y, reach), l.id))
$$;

CREATE FUNCTION widest_radius() RETURNS INTEGER RETURN (SELECT widest_radius FROM level);

-- How far beyond a square Doom looks for the centres of things. Doom: MAXRADIUS.
CREATE FUNCTION usual_radius() RETURNS INTEGER RETURN fixed(32);

-- Things are met by cell, and there the last to have moved first. Waves know only who has moved in this tic.
CREATE FUNCTION thing_rank(cell INTEGER, link INTEGER, has_moved BOOLEAN, thing INTEGER) RETURNS BIGINT
RETURN CASE WHEN in_doom_order() THEN (cell::BIGINT << 32) + highest_fixed() - link
            ELSE ((cell::BIGINT * 2 - has_moved::INTEGER) << 32) - thing END;

-- The `link` that puts a thing first in a cell. Doom: P_SetThingPosition.
CREATE FUNCTION next_link(here INTEGER) RETURNS INTEGER
RETURN CASE WHEN here >= 0
            THEN (SELECT least(coalesce(max(link), 0), largest_count()) + 1 FROM position WHERE cell = here)
            ELSE 0 END;

-- The things that overlap a square, other than `thing`, among those in the cells within `search` of its centre. They
-- are met in order of `rank`. Doom: P_BlockThingsIterator.
CREATE FUNCTION things_found(thing INTEGER, at_x INTEGER, at_y INTEGER, reach INTEGER, search INTEGER)
RETURNS TABLE (entity INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT p.entity, thing_rank(c.cell, p.link, p.x <> p.previous_x OR p.y <> p.previous_y, p.entity)
    FROM cells_around(at_x, at_y, search) AS c
    JOIN position AS p ON p.cell = c.cell
    JOIN body AS b ON b.entity = p.entity
    WHERE square_distance(p.x, p.y, at_x, at_y) < plus(reach, widest_radius())
      AND square_distance(p.x, p.y, at_x, at_y) < plus(reach, b.radius) AND b.entity <> thing
$$;

-- A fault kept in Doom's order: the search is too short for a wide thing, so others can walk into a spider.
CREATE FUNCTION things_touching(thing INTEGER, at_x INTEGER, at_y INTEGER, reach INTEGER)
RETURNS TABLE (entity INTEGER, rank BIGINT) LANGUAGE sql AS $$
    SELECT entity, rank
    FROM things_found(thing, at_x, at_y, reach,
                      plus(reach, CASE WHEN in_doom_order() THEN usual_radius() ELSE widest_radius() END))
$$;

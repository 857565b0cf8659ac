-- What the renderer derives from a map, once.
--
-- A clump is a part of the BSP tree with a few dozen segs: the unit in which the map is culled. A route is the
-- nodes on the way from the root to a clump, or from a clump to one of its leaves.

SET origin = 'derived';

-- A circle around each clump, in whole units. Its segs have consecutive ids, and its route is -1 - id.
CREATE TABLE render.clumps (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    radius INTEGER NOT NULL,
    first_seg INTEGER NOT NULL,
    last_seg INTEGER NOT NULL
);

-- A node on a route, and how many segs lie on the side that the route does not take. A point (x, y) is on that
-- other side if y * dx - x * dy > threshold.
CREATE TABLE render.forks (
    route INTEGER NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    threshold BIGINT NOT NULL,
    other_segs INTEGER NOT NULL
);
CREATE INDEX ON render.forks (route);

-- `leaf` is the subsector and its route, and `place` counts its segs. A seg without a back has its front twice.
CREATE TABLE render.segs (
    id INTEGER PRIMARY KEY,
    clump INTEGER NOT NULL,
    leaf INTEGER NOT NULL,
    place INTEGER NOT NULL,
    x1 INTEGER NOT NULL,
    y1 INTEGER NOT NULL,
    x2 INTEGER NOT NULL,
    y2 INTEGER NOT NULL,
    angle INTEGER NOT NULL,
    x_offset INTEGER NOT NULL,
    side INTEGER NOT NULL,
    front_sector INTEGER NOT NULL,
    back_sector INTEGER NOT NULL,
    has_back BOOLEAN NOT NULL,
    is_upper_unpegged BOOLEAN NOT NULL,
    is_lower_unpegged BOOLEAN NOT NULL
);

SET origin = 'built_in';

CREATE FUNCTION render.clump_size() RETURNS INTEGER RETURN 40;

-- Each leaf with itself and every node above it. As in wad.nodes, branch b < 0 is leaf -1 - b.
CREATE VIEW render.lineage WITH (shared) AS
WITH RECURSIVE parents AS (
    SELECT right_child AS branch, id AS parent FROM wad.nodes
    UNION ALL
    SELECT left_child, id FROM wad.nodes
),
climb (leaf, seg_count, branch, child, height) AS (
    SELECT id, seg_count, -1 - id, -1 - id, 0 FROM wad.subsectors
    UNION ALL
    SELECT c.leaf, c.seg_count, p.parent, c.branch, c.height + 1
    FROM climb AS c
    JOIN parents AS p ON p.branch = c.branch
)
SELECT * FROM climb;

CREATE VIEW render.branch_sizes WITH (shared) AS
SELECT branch, sum(seg_count)::INTEGER AS seg_count FROM render.lineage GROUP BY branch;

-- The leaves that hang from the root, each with its clump: the highest branch above it that is small enough.
CREATE VIEW render.leaves WITH (shared) AS
SELECT leaf, height, (dense_rank() OVER (ORDER BY branch) - 1)::INTEGER AS clump,
       leaf = min(leaf) OVER (PARTITION BY branch) AS is_first
FROM (SELECT l.leaf,
             arg_max(l.branch, l.height) FILTER (WHERE l.height = 0 OR s.seg_count <= render.clump_size()) AS branch,
             max(l.height) FILTER (WHERE l.height = 0 OR s.seg_count <= render.clump_size()) AS height
      FROM render.lineage AS l
      JOIN render.branch_sizes AS s ON s.branch = l.branch
      GROUP BY l.leaf
      HAVING bool_or(l.branch = (SELECT count(*) - 1 FROM wad.nodes))) AS tops;

CREATE SYSTEM clear_drawing IN drawing_set_up AS TRUNCATE render.clumps, render.forks, render.segs;

CREATE SYSTEM list_forks IN drawing_set_up AS
INSERT INTO render.forks
SELECT CASE WHEN l.height > leaf.height THEN -1 - leaf.clump ELSE l.leaf END,
       sense * n.dx, sense * n.dy,
       sense * (fixed(n.y)::BIGINT * n.dx - fixed(n.x)::BIGINT * n.dy) - (ties_go_left = (sense = 1))::INTEGER,
       other.seg_count
FROM render.lineage AS l
JOIN render.leaves AS leaf ON leaf.leaf = l.leaf
JOIN wad.nodes AS n ON n.id = l.branch
JOIN render.branch_sizes AS other ON other.branch = n.left_child + n.right_child - l.child,
     LATERAL (SELECT CASE WHEN l.child = n.right_child THEN 1 ELSE -1 END AS sense,
                     is_left(0, 0, n.dx, n.dy) AS ties_go_left) AS sides
WHERE l.height <= leaf.height OR leaf.is_first
ORDER BY 1;

-- Extended nodes leave a seg's angle and offset to be worked out from its line. As in Doom, a seg faces the sector
-- of its leaf, even where its own side names another.
CREATE SYSTEM list_segs IN drawing_set_up AS
INSERT INTO render.segs
SELECT row_number() OVER (ORDER BY leaf.clump, s.id) - 1, leaf.clump, leaf.leaf, place, a.x, a.y, b.x, b.y,
       wrap_signed(coalesce(s.angle::BIGINT << 16,
                            (atan2(finish.y::BIGINT - start.y, finish.x::BIGINT - start.x) / pi() * deg(180))::BIGINT)),
       wrap_signed(coalesce(s.x_offset::BIGINT << 16,
                            sqrt(power(a.x::BIGINT - start.x, 2) + power(a.y::BIGINT - start.y, 2))::BIGINT)),
       s.side,
       -1 - branch_of(-1 - leaf.leaf),
       CASE WHEN s.is_back = (l.has_back AND l.is_two_sided) THEN l.front_sector ELSE l.back_sector END,
       l.has_back AND l.is_two_sided, raw.flags & 8 <> 0, raw.flags & 16 <> 0
FROM render.leaves AS leaf
JOIN wad.subsectors AS sub ON sub.id = leaf.leaf
CROSS JOIN generate_series(0, sub.seg_count - 1) AS places (place)
JOIN wad.segs AS s ON s.id = sub.first_seg + place
JOIN wad.vertexes AS a ON a.id = s.v1
JOIN wad.vertexes AS b ON b.id = s.v2
JOIN lines AS l ON l.id = s.linedef
JOIN wad.linedefs AS raw ON raw.id = s.linedef
JOIN wad.vertexes AS start ON start.id = CASE WHEN s.is_back THEN raw.v2 ELSE raw.v1 END
JOIN wad.vertexes AS finish ON finish.id = CASE WHEN s.is_back THEN raw.v1 ELSE raw.v2 END
ORDER BY 1;

CREATE SYSTEM list_clumps IN drawing_set_up AS
INSERT INTO render.clumps
SELECT clump, (west + east) >> 1, (south + north) >> 1,
       (sqrt(power(east - west, 2) + power(north - south, 2)) / 2)::INTEGER + 3, first_seg, last_seg
FROM (SELECT clump, min(id) AS first_seg, max(id) AS last_seg,
             min(least(x1, x2)) >> 16 AS west, max(greatest(x1, x2)) >> 16 AS east,
             min(least(y1, y2)) >> 16 AS south, max(greatest(y1, y2)) >> 16 AS north
      FROM render.segs
      GROUP BY clump) AS boxes
ORDER BY clump;

CREATE VIEW render.missing_surfaces AS
SELECT name
FROM (SELECT upper_texture AS name FROM wad.sidedefs
      UNION SELECT lower_texture FROM wad.sidedefs
      UNION SELECT middle_texture FROM wad.sidedefs) AS named
WHERE texture_id(name) = texture_id('missing') AND art.colormap_id(name) = 0 AND art.blend_id(name) = 0
  AND name NOT IN ('COLORMAP', 'TRANMAP', 'WATERMAP')
UNION
SELECT name
FROM (SELECT floor_flat AS name FROM wad.sectors UNION SELECT ceiling_flat FROM wad.sectors) AS named
WHERE flat_id(name) = flat_id('missing');

-- The importer calls this after load_level().
CREATE PROCEDURE render.load_level() LANGUAGE plpgsql AS $$
DECLARE
    missing_count INTEGER;
    example TEXT;
BEGIN
    RUN SCHEDULE drawing_set_up;
    CALL render.list_transfers();
    CALL art.compose_level();
    SELECT count(*), min(name) INTO missing_count, example FROM render.missing_surfaces;
    IF missing_count > 0 THEN
        RAISE WARNING '% names textures or flats that the files lack: %, such as %',
            (SELECT name FROM wad.map), missing_count, example;
    END IF;
END $$;

-- The records of the current map, as its lumps hold them, in whole map units unless a comment says otherwise.
-- The importer has checked that every reference leads to a row, and that the nodes form a tree.

-- The game asks for a map, such as 'E1M1', by inserting its name. Before the next tic the importer empties
-- this table, fills those below, and calls start_level().
SET origin = 'state';
CREATE TABLE wad.map_request (name TEXT NOT NULL);

-- The map that the tables below hold. A save keeps only this name, and loading it imports the map again.
CREATE TABLE wad.current_map (name TEXT NOT NULL);

SET origin = 'derived';

-- One row. The grid's origin is the one in the BLOCKMAP lump's header, or NULL if there is none.
-- `reject` is padded with zeros to a bit for each pair of sectors, or is empty if it rejects nothing.
CREATE TABLE wad.map (
    name TEXT NOT NULL,
    grid_x INTEGER,
    grid_y INTEGER,
    reject BYTEA NOT NULL,
    reject_size INTEGER -- of the lump itself
);

-- The BLOCKMAP lump as 16-bit words without a sign, if it is small enough for them to address: the origin, the width
-- and height, where each cell's list of lines starts, and the lists, which end in 0xFFFF.
CREATE TABLE wad.blockmap (id INTEGER PRIMARY KEY, word INTEGER NOT NULL);

-- `angle` is in degrees, and `type` is the editor's number.
CREATE TABLE wad.things (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    angle INTEGER NOT NULL,
    type INTEGER NOT NULL,
    flags INTEGER NOT NULL
);

-- In 16.16 fixed point, since extended nodes add vertexes between whole units.
CREATE TABLE wad.vertexes (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL
);

CREATE TABLE wad.linedefs (
    id INTEGER PRIMARY KEY,
    v1 INTEGER NOT NULL,
    v2 INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    special INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    front_side INTEGER NOT NULL,
    back_side INTEGER
);

CREATE TABLE wad.sidedefs (
    id INTEGER PRIMARY KEY,
    x_offset INTEGER NOT NULL,
    y_offset INTEGER NOT NULL,
    upper_texture TEXT NOT NULL,
    lower_texture TEXT NOT NULL,
    middle_texture TEXT NOT NULL,
    sector INTEGER NOT NULL
);

CREATE TABLE wad.sectors (
    id INTEGER PRIMARY KEY,
    floor_height INTEGER NOT NULL,
    ceiling_height INTEGER NOT NULL,
    floor_flat TEXT NOT NULL,
    ceiling_flat TEXT NOT NULL,
    light_level INTEGER NOT NULL,
    special INTEGER NOT NULL,
    tag INTEGER NOT NULL
);

-- `side` is the sidedef that the seg shows, and `angle` has 65,536 steps a turn.
-- Extended nodes give neither an angle nor an offset.
CREATE TABLE wad.segs (
    id INTEGER PRIMARY KEY,
    v1 INTEGER NOT NULL,
    v2 INTEGER NOT NULL,
    linedef INTEGER NOT NULL,
    is_back BOOLEAN NOT NULL,
    side INTEGER NOT NULL,
    angle INTEGER,
    x_offset INTEGER
);

-- Each has at least one seg.
CREATE TABLE wad.subsectors (
    id INTEGER PRIMARY KEY,
    first_seg INTEGER NOT NULL,
    seg_count INTEGER NOT NULL
);

-- The last node is the root; a map of one subsector has none. A negative child c is subsector -1 - c.
CREATE TABLE wad.nodes (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    right_child INTEGER NOT NULL,
    left_child INTEGER NOT NULL
);

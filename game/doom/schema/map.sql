-- The level's geometry. What never changes is derived from the WAD by load_level(); the rest is state.

SET origin = 'derived';

-- A line without a back has its front sector on both sides. One with a back stops shots and sight
-- all the same, unless it is marked as two-sided.
CREATE TABLE lines (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    west INTEGER NOT NULL,
    east INTEGER NOT NULL,
    south INTEGER NOT NULL,
    north INTEGER NOT NULL,
    front_side INTEGER NOT NULL,
    back_side INTEGER,
    front_sector INTEGER NOT NULL,
    back_sector INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    has_back BOOLEAN NOT NULL,
    is_two_sided BOOLEAN NOT NULL,
    is_impassable BOOLEAN NOT NULL,
    blocks_monsters BOOLEAN NOT NULL,
    blocks_sound BOOLEAN NOT NULL,
    is_secret BOOLEAN NOT NULL,
    passes_use BOOLEAN NOT NULL DEFAULT FALSE,     -- Boom: the use key goes on to the next line
    blocks_walkers BOOLEAN NOT NULL DEFAULT FALSE, -- MBF21: monsters that do not float
    blocks_players BOOLEAN NOT NULL DEFAULT FALSE
);

-- The pairs of sectors that share a two-sided line, both ways round. A sector may be its own neighbour.
CREATE TABLE sector_links (
    sector INTEGER NOT NULL,
    neighbour INTEGER NOT NULL,
    blocks_sound BOOLEAN NOT NULL -- all the lines between them do
);
CREATE INDEX ON sector_links (sector);

-- The box around each sector's lines.
CREATE TABLE sector_bounds (
    id INTEGER PRIMARY KEY,
    west INTEGER NOT NULL,
    east INTEGER NOT NULL,
    south INTEGER NOT NULL,
    north INTEGER NOT NULL
);

-- One row: the blockmap's grid of 128-unit cells, with its south-west corner in whole units.
CREATE TABLE grid (
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    root_branch INTEGER NOT NULL, -- the whole partition tree
    only_row BOOLEAN UNIQUE CONSTRAINT grid_has_one_row CHECK (is_only_row(only_row))
);

-- A cell's id is column * height + row, the order in which Doom searches them. `branch` is the smallest part of
-- the partition tree that holds all of it.
CREATE TABLE cells (id INTEGER PRIMARY KEY, branch INTEGER NOT NULL);

-- A cell's lines are met in order of `place`.
CREATE TABLE cell_lines (cell INTEGER NOT NULL, line INTEGER NOT NULL, place INTEGER NOT NULL DEFAULT 0);
CREATE INDEX ON cell_lines (cell);

-- The map's BSP tree, with sectors for leaves: a negative branch b is sector -1 - b. (dx, dy) is in whole units.
CREATE TABLE partitions (
    id INTEGER PRIMARY KEY,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    dx INTEGER NOT NULL,
    dy INTEGER NOT NULL,
    right_branch INTEGER NOT NULL,
    left_branch INTEGER NOT NULL
);

SET origin = 'state';

CREATE TABLE sectors (
    id INTEGER PRIMARY KEY,
    floor_height INTEGER NOT NULL,
    ceiling_height INTEGER NOT NULL,
    floor_flat INTEGER NOT NULL,
    ceiling_flat INTEGER NOT NULL,
    light_level INTEGER NOT NULL,
    special INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    previous_floor_height INTEGER NOT NULL, -- when the tic began
    previous_ceiling_height INTEGER NOT NULL,
    noise_maker INTEGER,                    -- the last entity heard here
    known_floor_height INTEGER NOT NULL DEFAULT 2147483647, -- what the game last made them: see flow/edits.sql
    known_ceiling_height INTEGER NOT NULL DEFAULT 2147483647
);
CREATE INDEX ON sectors (tag);

-- Texture 0 is none.
CREATE TABLE sides (
    id INTEGER PRIMARY KEY,
    x_offset INTEGER NOT NULL,
    y_offset INTEGER NOT NULL,
    upper_texture INTEGER NOT NULL,
    lower_texture INTEGER NOT NULL,
    middle_texture INTEGER NOT NULL
);

-- The lines that have a special. One that works only once loses its row.
CREATE TABLE special_lines (line INTEGER PRIMARY KEY, special INTEGER NOT NULL);

SET origin = 'built_in';

-- Each line with the gap between its two sectors.
CREATE VIEW openings AS
SELECT l.*,
       greatest(front.floor_height, back.floor_height) AS sill,
       least(front.ceiling_height, back.ceiling_height) AS lintel,
       least(front.floor_height, back.floor_height) AS lower_floor,
       front.floor_height <> back.floor_height AS has_step,
       front.ceiling_height <> back.ceiling_height AS has_overhang,
       front.ceiling_height AS front_ceiling,
       back.ceiling_height AS back_ceiling,
       front.ceiling_flat = sky_flat() AS has_sky_in_front,
       l.has_back AND back.ceiling_flat = sky_flat() AS has_sky_behind
FROM lines AS l
JOIN sectors AS front ON front.id = l.front_sector
JOIN sectors AS back ON back.id = l.back_sector;

-- What the importer decodes once, from the files that the game was started with.
-- Names are in upper case, and every `id` counts from 0.

CREATE SCHEMA wad;

SET origin = 'derived';

-- The IWAD, then each PWAD.
CREATE TABLE wad.files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '' -- without its folder, as it was given
);

-- The lumps in force: of those that share a section and a name, the last.
CREATE TYPE wad.section AS ENUM ('global', 'flats', 'sprites', 'maps', 'colormaps');
CREATE TABLE wad.lumps (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    section wad.section NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    UNIQUE (section, name)
);

CREATE FUNCTION has_map(map_name TEXT) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM wad.lumps WHERE section = 'maps' AND name = map_name);

-- Doom II's layout, with maps MAP01 onwards, as opposed to Doom's episodes.
CREATE FUNCTION is_commercial() RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM wad.lumps WHERE section = 'maps' AND name = 'MAP01' AND file = 0)
    OR (has_map('MAP01') AND NOT has_map('E1M1'));

-- Which of Final Doom's two games the IWAD is, or NULL: by its name, or else by a wall patch that only one of them has.
-- Freedoom has both patches.
CREATE FUNCTION final_doom() RETURNS TEXT
RETURN (SELECT CASE WHEN name ILIKE '%plutonia%' THEN 'plutonia'
                    WHEN name ILIKE '%tnt%' THEN 'tnt'
                    ELSE (SELECT max(CASE l.name WHEN 'CAMO1' THEN 'plutonia' ELSE 'tnt' END) FROM wad.lumps AS l
                          WHERE l.file = 0 AND l.name IN ('CAMO1', 'REDTNT2') HAVING count(*) = 1) END
        FROM wad.files
        WHERE id = 0 AND is_commercial());

-- DeHackEd patches, from DEHACKED lumps and then from -deh files, one row for each assignment, in order.
-- 'Thing 12 (Imp)' followed by 'Hit points = 80' is ('thing', 12, 'hit points', '80'). A line of
-- [STRINGS], [PARS] or [CODEPTR] has that word as its section, and a 'text' has the old text as its key.
-- All other keys are in lower case.
CREATE TABLE wad.patch_entries (
    id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source TEXT NOT NULL,
    line INTEGER NOT NULL,
    section TEXT NOT NULL,
    number INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL
);

-- UMAPINFO lumps, one row for each assignment, in order and as written. Several values are one to a line. Each map's
-- block starts with a row whose key is 'map'.
CREATE TABLE wad.map_entries (
    id INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source TEXT NOT NULL,
    line INTEGER NOT NULL,
    map TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    is_quoted BOOLEAN NOT NULL
);

-- The texts that patches give, by mnemonic, such as 'GOTARMOR'.
CREATE TABLE wad.strings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

SET origin = 'built_in';

-- The lumps and textures that patches put in the place of those that the game asks for.
CREATE TABLE renames (name TEXT PRIMARY KEY, new_name TEXT NOT NULL);

CREATE FUNCTION renamed(asked TEXT) RETURNS TEXT
RETURN coalesce((SELECT new_name FROM renames WHERE name = asked), asked);

-- The importer runs this schedule once, when the tables above and the pictures are filled.
CREATE SYSTEM read_strings IN files_loaded AS
INSERT INTO wad.strings
SELECT upper(key), arg_max(value, id) FROM wad.patch_entries WHERE section = 'strings' GROUP BY key;

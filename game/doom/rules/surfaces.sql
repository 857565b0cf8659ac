-- The textures that are switches, and the textures and flats that are animated. Those that a WAD lacks are ignored.

-- When a side shows several switches, the one with the lowest id is thrown.
CREATE TABLE switch_defs (id INTEGER PRIMARY KEY, off_texture TEXT NOT NULL, on_texture TEXT NOT NULL);

INSERT INTO switch_defs
SELECT id, 'SW1' || stem, 'SW2' || stem
FROM (VALUES
    (0, 'BRCOM'), (1, 'BRN1'), (2, 'BRN2'), (3, 'BRNGN'), (4, 'BROWN'), (5, 'COMM'), (6, 'COMP'), (7, 'DIRT'),
    (8, 'EXIT'), (9, 'GRAY'), (10, 'GRAY1'), (11, 'METAL'), (12, 'PIPE'), (13, 'SLAD'), (14, 'STARG'),
    (15, 'STON1'), (16, 'STON2'), (17, 'STONE'), (18, 'STRTN'), (19, 'BLUE'), (20, 'CMT'), (21, 'GARG'),
    (22, 'GSTON'), (23, 'HOT'), (24, 'LION'), (25, 'SATYR'), (26, 'SKIN'), (27, 'VINE'), (28, 'WOOD'),
    (29, 'PANEL'), (30, 'ROCK'), (31, 'MET2'), (32, 'WDMET'), (33, 'BRIK'), (34, 'MOD1'), (35, 'ZIM'),
    (36, 'STON6'), (37, 'TEK'), (38, 'MARB'), (39, 'SKULL')
) AS stems (id, stem);

-- An animation runs through all that the WAD holds from its first name to its last.
CREATE TABLE animation_defs (
    is_flat BOOLEAN NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    tics INTEGER NOT NULL DEFAULT 8 CHECK (tics > 0),
    PRIMARY KEY (is_flat, first_name)
);

INSERT INTO animation_defs (is_flat, first_name, last_name) VALUES
    (TRUE, 'NUKAGE1', 'NUKAGE3'),
    (TRUE, 'FWATER1', 'FWATER4'),
    (TRUE, 'SWATER1', 'SWATER4'),
    (TRUE, 'LAVA1', 'LAVA4'),
    (TRUE, 'BLOOD1', 'BLOOD3'),
    (TRUE, 'RROCK05', 'RROCK08'),
    (TRUE, 'SLIME01', 'SLIME04'),
    (TRUE, 'SLIME05', 'SLIME08'),
    (TRUE, 'SLIME09', 'SLIME12'),
    (FALSE, 'BLODGR1', 'BLODGR4'),
    (FALSE, 'SLADRIP1', 'SLADRIP3'),
    (FALSE, 'BLODRIP1', 'BLODRIP4'),
    (FALSE, 'FIREWALA', 'FIREWALL'),
    (FALSE, 'GSTFONT1', 'GSTFONT3'),
    (FALSE, 'FIRELAV3', 'FIRELAVA'),
    (FALSE, 'FIREMAG1', 'FIREMAG3'),
    (FALSE, 'FIREBLU1', 'FIREBLU2'),
    (FALSE, 'ROCKRED1', 'ROCKRED3'),
    (FALSE, 'BFALL1', 'BFALL4'),
    (FALSE, 'SFALL1', 'SFALL4'),
    (FALSE, 'WFALL1', 'WFALL4'),
    (FALSE, 'DBRAIN1', 'DBRAIN4');

-- What `ruleset` comes to for lines, sectors and movement. Each `comp_` option keeps a fault of Doom's while it is on.
-- Only MBF21 lets a demo choose them: Doom has every fault, and Boom mended a fixed set.

SET origin = 'derived';

-- One row, fixed when the map is loaded. Plans take it for a constant, and leave out the rules that it switches off.
CREATE TABLE compatibility (
    is_boom BOOLEAN NOT NULL DEFAULT FALSE,              -- Boom or MBF21
    is_mbf BOOLEAN NOT NULL DEFAULT FALSE,
    player_bobbing BOOLEAN NOT NULL DEFAULT TRUE,
    variable_friction BOOLEAN NOT NULL DEFAULT FALSE,    -- and the map has a line that sets some
    allow_pushers BOOLEAN NOT NULL DEFAULT FALSE,
    demo_insurance BOOLEAN NOT NULL DEFAULT FALSE,       -- see streams.sql
    comp_floors BOOLEAN NOT NULL DEFAULT TRUE,           -- planes pass each other, and are stopped by things far off
    comp_model BOOLEAN NOT NULL DEFAULT TRUE,            -- searches among a sector's neighbours start from odd values
    comp_stairs BOOLEAN NOT NULL DEFAULT TRUE,           -- busy sectors count as steps, and flights are passed over
    comp_doorlight BOOLEAN NOT NULL DEFAULT TRUE,        -- the tag of a door that is opened by hand means nothing
    comp_zerotags BOOLEAN NOT NULL DEFAULT TRUE,         -- a line without a tag works on all sectors without one
    comp_god BOOLEAN NOT NULL DEFAULT TRUE,              -- the floor that ends an episode takes away god mode
    comp_ledgeblock BOOLEAN NOT NULL DEFAULT TRUE,       -- a monster cannot be pushed over a ledge
    comp_zombie BOOLEAN NOT NULL DEFAULT TRUE,           -- a dead player can end the level
    comp_telefrag BOOLEAN NOT NULL DEFAULT TRUE,         -- all monsters telefrag on map 30, and none elsewhere
    comp_falloff BOOLEAN NOT NULL DEFAULT TRUE,          -- objects hang over ledges for good
    comp_soul BOOLEAN NOT NULL DEFAULT TRUE,             -- a charging lost soul does not bounce off ceilings
    comp_voodooscroller BOOLEAN NOT NULL DEFAULT FALSE,  -- a slow conveyor never moves a voodoo doll
    comp_reservedlineflag BOOLEAN NOT NULL DEFAULT FALSE -- the flag 0x800 voids those of a line that Doom lacks
);
INSERT INTO compatibility DEFAULT VALUES;

SET origin = 'built_in';

CREATE FUNCTION in_boom() RETURNS BOOLEAN RETURN (SELECT is_boom FROM compatibility);
CREATE FUNCTION in_mbf() RETURNS BOOLEAN RETURN (SELECT is_mbf FROM compatibility);

CREATE VIEW wanted_compatibility AS
SELECT complevel >= 9 AS is_boom, complevel = 21 AS is_mbf,
       NOT is_boom OR player_bobbing AS player_bobbing,
       is_boom AND variable_friction AND EXISTS (SELECT FROM wad.linedefs WHERE special = 223) AS variable_friction,
       is_boom AND allow_pushers AS allow_pushers,
       complevel = 9 AND scheduler = 'doom' AND demo_insurance AS demo_insurance,
       NOT is_boom OR (is_mbf AND comp_floors) AS comp_floors,
       NOT is_boom OR (is_mbf AND comp_model) AS comp_model,
       NOT is_boom OR (is_mbf AND comp_stairs) AS comp_stairs,
       NOT is_boom OR (is_mbf AND comp_doorlight) AS comp_doorlight,
       NOT is_boom OR (is_mbf AND comp_zerotags) AS comp_zerotags,
       NOT is_boom OR (is_mbf AND comp_god) AS comp_god,
       NOT is_boom OR (is_mbf AND comp_ledgeblock) AS comp_ledgeblock,
       NOT is_mbf OR comp_zombie AS comp_zombie,
       NOT is_mbf OR comp_telefrag AS comp_telefrag,
       NOT is_mbf OR comp_falloff AS comp_falloff,
       NOT is_mbf OR comp_soul AS comp_soul,
       is_mbf AND comp_voodooscroller AS comp_voodooscroller,
       is_mbf AND comp_reservedlineflag AS comp_reservedlineflag
FROM ruleset;

-- Boom: G_Compatibility.
CREATE PROCEDURE resolve_options() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE compatibility;
    INSERT INTO compatibility SELECT * FROM wanted_compatibility LIMIT 1;
END $$;

-- A write would have every plan that reads the row made again.
CREATE SYSTEM fix_compatibility IN level_loading
WHEN (EXISTS (SELECT * FROM wanted_compatibility EXCEPT SELECT * FROM compatibility)) AS
CALL resolve_options();

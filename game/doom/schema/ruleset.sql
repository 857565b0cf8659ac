-- Which rules are in force, and the record of finished levels.

SET origin = 'state';

-- One row, which choose_rules() sets before new_game().
CREATE TABLE ruleset (
    scheduler TEXT NOT NULL DEFAULT 'waves' CHECK (scheduler IN ('waves', 'doom')),
    -- 2 is Doom 1.9, 3 Ultimate Doom, 4 Final Doom, 9 Boom and 21 MBF21.
    complevel INTEGER NOT NULL DEFAULT 2 CHECK (complevel IN (2, 3, 4, 9, 21)),
    pistol_start BOOLEAN NOT NULL DEFAULT FALSE, -- each level is begun with nothing from the last
    solo_net BOOLEAN NOT NULL DEFAULT FALSE,     -- one player plays by the rules for several

    -- The rest come from the header of a Boom or MBF21 demo, and mean nothing to an engine that lacked them.
    random_seed BIGINT NOT NULL DEFAULT 1993,
    monsters_remember BOOLEAN NOT NULL DEFAULT TRUE,
    weapon_recoil BOOLEAN NOT NULL DEFAULT FALSE,
    player_bobbing BOOLEAN NOT NULL DEFAULT TRUE,
    -- Boom only.
    variable_friction BOOLEAN NOT NULL DEFAULT TRUE,
    allow_pushers BOOLEAN NOT NULL DEFAULT TRUE,
    demo_insurance BOOLEAN NOT NULL DEFAULT FALSE,
    -- MBF21 only.
    monster_infighting BOOLEAN NOT NULL DEFAULT TRUE,
    dogs INTEGER NOT NULL DEFAULT 0,
    friend_distance INTEGER NOT NULL DEFAULT 128,
    monster_backing BOOLEAN NOT NULL DEFAULT FALSE,
    monster_avoid_hazards BOOLEAN NOT NULL DEFAULT TRUE,
    monster_friction BOOLEAN NOT NULL DEFAULT TRUE,
    help_friends BOOLEAN NOT NULL DEFAULT FALSE,
    dog_jumping BOOLEAN NOT NULL DEFAULT TRUE,
    monkeys BOOLEAN NOT NULL DEFAULT FALSE,
    comp_telefrag BOOLEAN NOT NULL DEFAULT FALSE,
    comp_dropoff BOOLEAN NOT NULL DEFAULT FALSE,
    comp_vile BOOLEAN NOT NULL DEFAULT FALSE,
    comp_pain BOOLEAN NOT NULL DEFAULT FALSE,
    comp_skull BOOLEAN NOT NULL DEFAULT FALSE,
    comp_blazing BOOLEAN NOT NULL DEFAULT FALSE,
    comp_doorlight BOOLEAN NOT NULL DEFAULT FALSE,
    comp_model BOOLEAN NOT NULL DEFAULT FALSE,
    comp_god BOOLEAN NOT NULL DEFAULT FALSE,
    comp_falloff BOOLEAN NOT NULL DEFAULT FALSE,
    comp_floors BOOLEAN NOT NULL DEFAULT FALSE,
    comp_skymap BOOLEAN NOT NULL DEFAULT FALSE,
    comp_pursuit BOOLEAN NOT NULL DEFAULT TRUE,
    comp_doorstuck BOOLEAN NOT NULL DEFAULT FALSE,
    comp_staylift BOOLEAN NOT NULL DEFAULT FALSE,
    comp_zombie BOOLEAN NOT NULL DEFAULT TRUE,
    comp_stairs BOOLEAN NOT NULL DEFAULT FALSE,
    comp_infcheat BOOLEAN NOT NULL DEFAULT FALSE,
    comp_zerotags BOOLEAN NOT NULL DEFAULT FALSE,
    comp_respawn BOOLEAN NOT NULL DEFAULT FALSE,
    comp_soul BOOLEAN NOT NULL DEFAULT FALSE,
    comp_ledgeblock BOOLEAN NOT NULL DEFAULT TRUE,
    comp_friendlyspawn BOOLEAN NOT NULL DEFAULT TRUE,
    comp_voodooscroller BOOLEAN NOT NULL DEFAULT FALSE,
    comp_reservedlineflag BOOLEAN NOT NULL DEFAULT TRUE
);
INSERT INTO ruleset DEFAULT VALUES;

-- A row for each player of each finished level of this game. Doom: wbstartstruct_t.
CREATE TABLE level_tallies (
    visit INTEGER NOT NULL, -- 1 for the first level that was finished, 2 for the next
    episode INTEGER NOT NULL,
    map INTEGER NOT NULL,
    tics INTEGER NOT NULL,
    par_seconds INTEGER NOT NULL,
    total_kills INTEGER NOT NULL,
    total_items INTEGER NOT NULL,
    total_secrets INTEGER NOT NULL,
    player INTEGER NOT NULL,
    kills INTEGER NOT NULL,
    items INTEGER NOT NULL,
    secrets INTEGER NOT NULL,
    PRIMARY KEY (visit, player)
);

-- How often a player killed another in such a level. A pair without a row has no frags.
CREATE TABLE level_frags (
    visit INTEGER NOT NULL,
    killer INTEGER NOT NULL,
    victim INTEGER NOT NULL,
    frags INTEGER NOT NULL,
    PRIMARY KEY (visit, killer, victim)
);

SET origin = 'built_in';

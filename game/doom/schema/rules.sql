-- The shape of the rules for things and states. The rows are in rules/, under Doom's numbers.

-- In Doom's order, counted from 0.
CREATE TYPE sound AS ENUM (
    'none', 'pistol', 'shotgn', 'sgcock', 'dshtgn', 'dbopn', 'dbcls', 'dbload', 'plasma', 'bfg', 'sawup', 'sawidl',
    'sawful', 'sawhit', 'rlaunc', 'rxplod', 'firsht', 'firxpl', 'pstart', 'pstop', 'doropn', 'dorcls', 'stnmov',
    'swtchn', 'swtchx', 'plpain', 'dmpain', 'popain', 'vipain', 'mnpain', 'pepain', 'slop', 'itemup', 'wpnup', 'oof',
    'telept', 'posit1', 'posit2', 'posit3', 'bgsit1', 'bgsit2', 'sgtsit', 'cacsit', 'brssit', 'cybsit', 'spisit',
    'bspsit', 'kntsit', 'vilsit', 'mansit', 'pesit', 'sklatk', 'sgtatk', 'skepch', 'vilatk', 'claw', 'skeswg',
    'pldeth', 'pdiehi', 'podth1', 'podth2', 'podth3', 'bgdth1', 'bgdth2', 'sgtdth', 'cacdth', 'skldth', 'brsdth',
    'cybdth', 'spidth', 'bspdth', 'vildth', 'kntdth', 'pedth', 'skedth', 'posact', 'bgact', 'dmact', 'bspact',
    'bspwlk', 'vilact', 'noway', 'barexp', 'punch', 'hoof', 'metal', 'chgun', 'tink', 'bdopn', 'bdcls', 'itmbk',
    'flame', 'flamst', 'getpow', 'bospit', 'boscub', 'bossit', 'bospn', 'bosdth', 'manatk', 'mandth', 'sssit',
    'ssdth', 'keenpn', 'keendt', 'skeact', 'skesit', 'skeatk', 'radio',
    -- MBF's dog, and the chime that later engines have for a secret.
    'dgsit', 'dgatk', 'dgact', 'dgdth', 'dgpain', 'secret');

-- What entering a state does: Doom's code pointers, in the order of the first state that uses each.
CREATE TYPE action AS ENUM (
    'none',
    -- Weapons.
    'light0', 'weapon_ready', 'lower', 'raise', 'punch', 'refire', 'fire_pistol', 'light1', 'fire_shotgun', 'light2',
    'fire_shotgun2', 'check_reload', 'open_shotgun2', 'load_shotgun2', 'close_shotgun2', 'fire_cgun', 'gun_flash',
    'fire_missile', 'saw', 'fire_plasma', 'bfg_sound', 'fire_bfg',
    -- Things.
    'bfg_spray', 'explode', 'pain', 'player_scream', 'fall', 'xscream', 'look', 'chase', 'face_target', 'pos_attack',
    'scream', 'spos_attack', 'vile_chase', 'vile_start', 'vile_target', 'vile_attack', 'start_fire', 'fire',
    'fire_crackle', 'tracer', 'skel_whoosh', 'skel_fist', 'skel_missile', 'fat_raise', 'fat_attack1', 'fat_attack2',
    'fat_attack3', 'boss_death', 'cpos_attack', 'cpos_refire', 'troop_attack', 'sarg_attack', 'head_attack',
    'bruis_attack', 'skull_attack', 'metal', 'spid_refire', 'baby_metal', 'bspi_attack', 'hoof', 'cyber_attack',
    'pain_attack', 'pain_die', 'keen_die', 'brain_pain', 'brain_scream', 'brain_die', 'brain_awake', 'brain_spit',
    'spawn_sound', 'spawn_fly', 'brain_explode',
    -- MBF's and MBF21's, which do nothing under older rules. They are in mbf/.
    'detonate', 'mushroom', 'die', 'spawn', 'turn', 'face', 'scratch', 'play_sound', 'random_jump', 'line_effect',
    'beta_skull_attack', 'stop', 'spawn_object', 'monster_projectile', 'monster_bullet_attack', 'monster_melee_attack',
    'radius_damage', 'noise_alert', 'heal_chase', 'seek_tracer', 'find_tracer', 'clear_tracer', 'jump_if_health_below',
    'jump_if_target_in_sight', 'jump_if_target_closer', 'jump_if_tracer_in_sight', 'jump_if_tracer_closer',
    'jump_if_flags_set', 'add_flags', 'remove_flags',
    -- And theirs for weapons.
    'fire_old_bfg', 'weapon_projectile', 'weapon_bullet_attack', 'weapon_melee_attack', 'weapon_sound', 'weapon_alert',
    'weapon_jump', 'consume_ammo', 'check_ammo', 'refire_to', 'gun_flash_to');

-- A thing that enters state 0 is removed. `frame` is 0 for A, and a state of -1 tics lasts for ever.
CREATE TABLE state_defs (
    id INTEGER PRIMARY KEY,
    sprite TEXT NOT NULL,
    frame INTEGER NOT NULL CHECK (frame >= 0),
    is_bright BOOLEAN NOT NULL DEFAULT FALSE,
    tics INTEGER NOT NULL CHECK (tics >= -1),
    action action NOT NULL DEFAULT 'none',
    next_state INTEGER NOT NULL,
    is_hurried BOOLEAN NOT NULL DEFAULT FALSE -- lasts half as long when monsters are fast
);

-- The arguments of a state's action: MBF's actions read the first two, and MBF21's the others. A missing row, or NULL,
-- stands for the default, which is mostly 0.
CREATE TABLE state_arguments (
    state INTEGER PRIMARY KEY REFERENCES state_defs ON DELETE CASCADE,
    unknown1 INTEGER, unknown2 INTEGER,
    arg1 INTEGER, arg2 INTEGER, arg3 INTEGER, arg4 INTEGER, arg5 INTEGER, arg6 INTEGER, arg7 INTEGER, arg8 INTEGER
);

-- A state of 0 means that the thing has no such state.
CREATE TABLE thing_defs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    editor_number INTEGER,
    health INTEGER NOT NULL DEFAULT 1000,
    speed INTEGER NOT NULL DEFAULT 0, -- whole units a step for walkers, fixed point a tic for missiles
    radius INTEGER NOT NULL DEFAULT fixed(20) CHECK (radius >= 0),
    height INTEGER NOT NULL DEFAULT fixed(16) CHECK (height >= 0),
    mass INTEGER NOT NULL DEFAULT 100,
    damage INTEGER NOT NULL DEFAULT 0,
    reaction_time INTEGER NOT NULL DEFAULT 8,
    pain_chance INTEGER NOT NULL DEFAULT 0,

    spawn_state INTEGER NOT NULL DEFAULT 0,
    see_state INTEGER NOT NULL DEFAULT 0,
    pain_state INTEGER NOT NULL DEFAULT 0,
    melee_state INTEGER NOT NULL DEFAULT 0,
    missile_state INTEGER NOT NULL DEFAULT 0,
    death_state INTEGER NOT NULL DEFAULT 0,
    gib_state INTEGER NOT NULL DEFAULT 0,
    raise_state INTEGER NOT NULL DEFAULT 0,

    see_sound sound NOT NULL DEFAULT 'none',
    attack_sound sound NOT NULL DEFAULT 'none',
    pain_sound sound NOT NULL DEFAULT 'none',
    death_sound sound NOT NULL DEFAULT 'none',
    active_sound sound NOT NULL DEFAULT 'none',

    -- Doom's flags, with the bit that DeHackEd gives each.
    is_pickup BOOLEAN NOT NULL DEFAULT FALSE,         -- 0
    is_solid BOOLEAN NOT NULL DEFAULT FALSE,          -- 1
    is_shootable BOOLEAN NOT NULL DEFAULT FALSE,      -- 2
    is_invisible BOOLEAN NOT NULL DEFAULT FALSE,      -- 3
    is_intangible BOOLEAN NOT NULL DEFAULT FALSE,     -- 4: not in the blockmap
    hangs BOOLEAN NOT NULL DEFAULT FALSE,             -- 8
    is_weightless BOOLEAN NOT NULL DEFAULT FALSE,     -- 9
    drops_off BOOLEAN NOT NULL DEFAULT FALSE,         -- 10: may go over a ledge
    picks_up BOOLEAN NOT NULL DEFAULT FALSE,          -- 11
    is_ghost BOOLEAN NOT NULL DEFAULT FALSE,          -- 12: passes through walls and things
    floats BOOLEAN NOT NULL DEFAULT FALSE,            -- 14
    is_missile BOOLEAN NOT NULL DEFAULT FALSE,        -- 16
    is_shadow BOOLEAN NOT NULL DEFAULT FALSE,         -- 18
    is_bloodless BOOLEAN NOT NULL DEFAULT FALSE,      -- 19
    counts_as_kill BOOLEAN NOT NULL DEFAULT FALSE,    -- 22
    counts_as_item BOOLEAN NOT NULL DEFAULT FALSE,    -- 23
    not_in_deathmatch BOOLEAN NOT NULL DEFAULT FALSE, -- 25

    -- What Doom decides by a thing's type. monsters/traits.sql sets these.
    kin INTEGER,                                      -- another type that its missiles do not hurt
    spares_kin BOOLEAN NOT NULL DEFAULT TRUE, -- its missiles burst harmlessly on its own type and on `kin`
    dropped_type INTEGER,
    fast_speed INTEGER,                               -- replaces `speed` when monsters are fast
    is_monster BOOLEAN NOT NULL DEFAULT FALSE,        -- left out of a game without monsters
    is_loud BOOLEAN NOT NULL DEFAULT FALSE,           -- heard everywhere when it wakes or dies
    is_blast_proof BOOLEAN NOT NULL DEFAULT FALSE,
    is_above_feuds BOOLEAN NOT NULL DEFAULT FALSE,    -- never fought back, and turns on any attacker at once
    dies_aloft BOOLEAN NOT NULL DEFAULT FALSE,
    trips_lines BOOLEAN NOT NULL DEFAULT TRUE,
    is_eager BOOLEAN NOT NULL DEFAULT FALSE,          -- shoots as if its target were half as far
    most_reluctance INTEGER NOT NULL DEFAULT 200,     -- of 256: the odds of holding fire at long range
    shortest_shot INTEGER NOT NULL DEFAULT -32768,
    longest_shot INTEGER NOT NULL DEFAULT 32767,

    -- What only patches and mods set.
    uniform INTEGER NOT NULL DEFAULT 0 CHECK (uniform BETWEEN 0 AND 3), -- its greens are drawn in this player's colour
    is_translucent BOOLEAN NOT NULL DEFAULT FALSE,
    other_flags BIGINT NOT NULL DEFAULT 0,            -- those without a column, as bits of the type thing_flag

    -- These count under MBF21's rules alone.
    is_friend BOOLEAN NOT NULL DEFAULT FALSE,         -- it fights for the players
    is_touchy BOOLEAN NOT NULL DEFAULT FALSE,         -- it dies when something solid touches it
    bounces BOOLEAN NOT NULL DEFAULT FALSE,
    rips BOOLEAN NOT NULL DEFAULT FALSE,              -- as a missile it flies on through its victims
    rip_sound sound NOT NULL DEFAULT 'none',
    has_low_gravity BOOLEAN NOT NULL DEFAULT FALSE,
    is_never_blamed BOOLEAN NOT NULL DEFAULT FALSE,   -- the two halves of is_above_feuds
    bears_no_grudge BOOLEAN NOT NULL DEFAULT FALSE,
    pierces_blast_proof BOOLEAN NOT NULL DEFAULT FALSE,
    melee_range INTEGER NOT NULL DEFAULT fixed(64),
    infighting_group INTEGER,                         -- the types of a group do not turn on each other,
    projectile_group INTEGER,                         -- nor take each other's missiles, unless it is negative,
    splash_group INTEGER                              -- nor each other's blasts
);

CREATE FUNCTION state_tics(state INTEGER) RETURNS INTEGER
RETURN (SELECT CASE WHEN is_hurried AND monsters_are_fast() AND (tics <> 1 OR complevel() < 9) THEN tics >> 1
                    ELSE tics END
        FROM state_defs WHERE id = state);

-- The types that the rules name.
CREATE FUNCTION player_type() RETURNS INTEGER RETURN 0;
CREATE FUNCTION vile_fire_type() RETURNS INTEGER RETURN 4;
CREATE FUNCTION smoke_type() RETURNS INTEGER RETURN 7;
CREATE FUNCTION lost_soul_type() RETURNS INTEGER RETURN 18;
CREATE FUNCTION pain_elemental_type() RETURNS INTEGER RETURN 22;
CREATE FUNCTION cube_target_type() RETURNS INTEGER RETURN 27;
CREATE FUNCTION cube_type() RETURNS INTEGER RETURN 28;
CREATE FUNCTION cube_fire_type() RETURNS INTEGER RETURN 29;
CREATE FUNCTION rocket_type() RETURNS INTEGER RETURN 33;
CREATE FUNCTION puff_type() RETURNS INTEGER RETURN 37;
CREATE FUNCTION blood_type() RETURNS INTEGER RETURN 38;
CREATE FUNCTION teleport_fog_type() RETURNS INTEGER RETURN 39;
CREATE FUNCTION item_fog_type() RETURNS INTEGER RETURN 40;
CREATE FUNCTION teleport_exit_type() RETURNS INTEGER RETURN 41;
CREATE FUNCTION bfg_flash_type() RETURNS INTEGER RETURN 42;

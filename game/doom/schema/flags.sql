-- What Boom's and MBF21's rules ask about a thing: its flags, its side, and the arguments of its state's action.

-- Whether a fault that Boom mended is in force. Under MBF21 an option of `ruleset` may ask for it.
CREATE FUNCTION keeps_fault(is_asked_for BOOLEAN) RETURNS BOOLEAN RETURN NOT in_boom() OR (in_mbf() AND is_asked_for);

-- DeHackEd's names for the bits of 'Bits', and from the 33rd on for those of 'MBF21 Bits'.
CREATE TYPE thing_flag AS ENUM (
    'special', 'solid', 'shootable', 'nosector', 'noblockmap', 'ambush', 'justhit', 'justattacked', 'spawnceiling',
    'nogravity', 'dropoff', 'pickup', 'noclip', 'slide', 'float', 'teleport', 'missile', 'dropped', 'shadow', 'noblood',
    'corpse', 'infloat', 'countkill', 'countitem', 'skullfly', 'notdmatch', 'translation1', 'translation2', 'touchy',
    'bounces', 'friend', 'translucent',
    'lograv', 'shortmrange', 'dmgignored', 'noradiusdmg', 'forceradiusdmg', 'highermprob', 'rangehalf', 'nothreshold',
    'longmelee', 'boss', 'map07boss1', 'map07boss2', 'e1m8boss', 'e2m8boss', 'e3m8boss', 'e4m6boss', 'e4m8boss', 'rip',
    'fullvolsounds');

CREATE FUNCTION has_bit(bits BIGINT, flag thing_flag) RETURNS BOOLEAN RETURN (bits >> flag::INTEGER) & 1 = 1;

SET origin = 'state';

-- For a thing whose flags an action has changed: those that no other component has a column for.
CREATE COMPONENT own_flags (bits BIGINT NOT NULL);

-- MBF moves whatever is hurt below half its health to the head of its side's queue, even a player. No monster finds a
-- foe in that entry, but each search now costs a draw. So this is kept in Doom's order alone.
CREATE TABLE queued_players (entity INTEGER PRIMARY KEY);

SET origin = 'built_in';

CREATE FUNCTION any_queued_players() RETURNS BOOLEAN RETURN in_mbf() AND EXISTS (SELECT FROM queued_players);

-- `usual` is the flag as the thing's type has it.
CREATE FUNCTION has_flag(thing INTEGER, flag thing_flag, usual BOOLEAN) RETURNS BOOLEAN
RETURN CASE WHEN in_mbf() THEN coalesce((SELECT has_bit(bits, flag) FROM own_flags WHERE entity = thing), usual)
            ELSE usual END;

CREATE FUNCTION is_friendly(thing INTEGER) RETURNS BOOLEAN
RETURN in_mbf() AND coalesce((SELECT is_friend FROM body WHERE entity = thing), FALSE);

CREATE FUNCTION are_friends(a INTEGER, b INTEGER) RETURNS BOOLEAN RETURN is_friendly(a) AND is_friendly(b);

-- Besides the players.
CREATE FUNCTION any_friends() RETURNS BOOLEAN
RETURN in_mbf() AND EXISTS (SELECT FROM body WHERE is_friend AND type <> player_type());

-- MBF tells monsters from mines and grenades by this.
CREATE FUNCTION is_sentient(thing INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM body AS b JOIN thing_defs AS d ON d.id = b.type JOIN health AS h ON h.entity = b.entity
               WHERE b.entity = thing AND d.see_state <> 0 AND h.points > 0);

-- To an action, the target of a missile is its shooter.
CREATE FUNCTION target_of(thing INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT target FROM mind WHERE entity = thing),
                (SELECT nullif(shooter, 0) FROM projectile WHERE entity = thing));

CREATE FUNCTION is_mbf_action(deed action) RETURNS BOOLEAN RETURN deed BETWEEN 'detonate' AND 'gun_flash_to';

-- What three of MBF21's flags mean for the columns of thing_defs.
CREATE FUNCTION longest_shot_if(has_short_range BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN has_short_range THEN 14 * 64 ELSE 32767 END;
CREATE FUNCTION shortest_shot_if(has_long_melee BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN has_long_melee THEN 196 ELSE -32768 END;
CREATE FUNCTION most_reluctance_if(shoots_often BOOLEAN) RETURNS INTEGER
RETURN CASE WHEN shoots_often THEN 160 ELSE 200 END;

CREATE FUNCTION bit_if(is_set BOOLEAN, flag thing_flag) RETURNS BIGINT
RETURN CASE WHEN is_set THEN 1::BIGINT << flag::INTEGER ELSE 0 END;

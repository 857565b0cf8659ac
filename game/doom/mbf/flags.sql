-- The actions that change a thing's flags. Each flag is kept in the component that has a column for it, and otherwise
-- in `own_flags`.

-- Each type's flags, but for those that a component has a column for.
CREATE VIEW type_flags AS
SELECT id AS type,
       (other_flags & ~0xFFFFFFFF) | (uniform::BIGINT << 'translation1'::thing_flag::INTEGER)
       | bit_if(is_invisible, 'nosector')
       | bit_if(hangs, 'spawnceiling') | bit_if(picks_up, 'pickup') | bit_if(is_bloodless, 'noblood')
       | bit_if(counts_as_kill, 'countkill') | bit_if(counts_as_item, 'countitem')
       | bit_if(not_in_deathmatch, 'notdmatch') | bit_if(is_translucent, 'translucent')
       | bit_if(longest_shot = longest_shot_if(TRUE), 'shortmrange')
       | bit_if(shortest_shot = shortest_shot_if(TRUE), 'longmelee')
       | bit_if(most_reluctance = most_reluctance_if(TRUE), 'highermprob') | bit_if(is_eager, 'rangehalf')
       | bit_if(is_above_feuds OR is_never_blamed, 'dmgignored')
       | bit_if(is_above_feuds OR bears_no_grudge, 'nothreshold') | bit_if(pierces_blast_proof, 'forceradiusdmg')
       | bit_if(is_blast_proof, 'noradiusdmg') | bit_if(is_loud, 'fullvolsounds') AS bits
FROM thing_defs;

CREATE VIEW component_flags AS
SELECT t.entity, t.type,
       bit_if(t.is_pickup, 'special') | bit_if(t.is_solid, 'solid') | bit_if(t.is_shootable, 'shootable')
       | bit_if(t.cell = no_cell(), 'noblockmap') | bit_if(t.is_weightless, 'nogravity')
       | bit_if(t.drops_off, 'dropoff') | bit_if(t.is_ghost, 'noclip') | bit_if(t.floats, 'float')
       | bit_if(t.is_missile, 'missile') | bit_if(t.is_dropped, 'dropped') | bit_if(t.is_shadow, 'shadow')
       | bit_if(t.is_corpse, 'corpse') | bit_if(t.is_climbing, 'infloat') | bit_if(t.is_charging, 'skullfly')
       | bit_if(t.is_touchy, 'touchy') | bit_if(t.bounces, 'bounces') | bit_if(t.is_friend, 'friend')
       | bit_if(t.has_low_gravity, 'lograv') | bit_if(t.rips, 'rip') | bit_if(k.is_ambusher, 'ambush')
       | bit_if(k.was_just_hit, 'justhit') | bit_if(k.just_attacked, 'justattacked') AS bits
FROM things AS t
LEFT JOIN mind AS k ON k.entity = t.entity;

CREATE FUNCTION flags_of(thing INTEGER) RETURNS BIGINT
RETURN (SELECT c.bits | coalesce(own.bits, usual.bits)
        FROM component_flags AS c
        JOIN type_flags AS usual ON usual.type = c.type
        LEFT JOIN own_flags AS own ON own.entity = c.entity
        WHERE c.entity = thing);

-- Two arguments hold Doom's flags and MBF21's.
CREATE FUNCTION named_flags(dooms INTEGER, mbf21s INTEGER) RETURNS BIGINT
RETURN wrap(dooms) | ((mbf21s & 0x7FFFFFFF)::BIGINT << 32);

-- `own_flags` first takes all the flags, and in the end gives up those that other components hold.
-- MBF21: A_AddFlags and A_RemoveFlags.
CREATE SYSTEM change_flags IN mbf_acting WHEN (anyone_does('add_flags') OR anyone_does('remove_flags')) AS
RUN SCHEDULE flagging;

CREATE SYSTEM work_out_flags IN flagging AS
INSERT INTO own_flags (entity, bits)
SELECT entity, CASE action WHEN 'add_flags' THEN flags_of(entity) | named_flags(arg1, arg2)
                           ELSE flags_of(entity) & ~named_flags(arg1, arg2) END
FROM calls
WHERE action IN ('add_flags', 'remove_flags')
ON CONFLICT (entity) DO UPDATE SET bits = excluded.bits;

CREATE VIEW new_flags AS
SELECT f.* FROM actions AS a JOIN own_flags AS f ON f.entity = a.entity WHERE a.action IN ('add_flags', 'remove_flags');

CREATE SYSTEM flag_bodies IN flagging AS
UPDATE body AS b
SET is_pickup = has_bit(bits, 'special'), is_solid = has_bit(bits, 'solid'), is_shootable = has_bit(bits, 'shootable'),
    is_weightless = has_bit(bits, 'nogravity'), drops_off = has_bit(bits, 'dropoff'),
    is_ghost = has_bit(bits, 'noclip'), floats = has_bit(bits, 'float'), is_missile = has_bit(bits, 'missile'),
    is_dropped = has_bit(bits, 'dropped'), is_shadow = has_bit(bits, 'shadow'), is_corpse = has_bit(bits, 'corpse'),
    is_climbing = has_bit(bits, 'infloat'), is_charging = has_bit(bits, 'skullfly'),
    is_touchy = has_bit(bits, 'touchy'), bounces = has_bit(bits, 'bounces'), is_friend = has_bit(bits, 'friend'),
    has_low_gravity = has_bit(bits, 'lograv'), rips = has_bit(bits, 'rip')
FROM new_flags AS f
WHERE b.entity = f.entity;

CREATE SYSTEM flag_minds IN flagging AS
UPDATE mind AS k
SET is_ambusher = has_bit(bits, 'ambush'), was_just_hit = has_bit(bits, 'justhit'),
    just_attacked = has_bit(bits, 'justattacked')
FROM new_flags AS f
WHERE k.entity = f.entity;

CREATE SYSTEM flag_positions IN flagging AS
UPDATE position AS p
SET cell = CASE WHEN p.cell = no_cell() THEN cell_at(p.x, p.y) ELSE no_cell() END
FROM new_flags AS f
WHERE p.entity = f.entity AND has_bit(f.bits, 'noblockmap') <> (p.cell = no_cell());

CREATE SYSTEM note_flagged_radii IN flagging AS
UPDATE level
SET widest_radius = greatest(widest_radius, (SELECT max(t.radius) FROM new_flags JOIN things AS t USING (entity)
                                             WHERE t.cell <> no_cell()));

CREATE SYSTEM trim_own_flags IN flagging AS
UPDATE own_flags AS f
SET bits = f.bits & ~c.bits
FROM actions AS a
JOIN component_flags AS c ON c.entity = a.entity
WHERE f.entity = a.entity;

CREATE SYSTEM upset_turns_by_flags IN flagging WHEN (in_doom_order()) AS TRUNCATE turns;

-- The dead rise with their type's flags, on their healer's side. MBF: P_HealCorpse.
CREATE PROCEDURE restore_flags() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM own_flags AS f USING raisings AS r WHERE f.entity = r.corpse;

    UPDATE body AS b
    SET is_friend = is_friendly(r.healer), is_pickup = r.is_pickup, is_missile = r.is_missile, is_ghost = r.is_ghost,
        is_shadow = r.is_shadow, is_touchy = r.is_touchy, bounces = r.bounces
    FROM rising_corpses AS r
    WHERE b.entity = r.corpse;
END $$;

CREATE SYSTEM restore_flags IN raising WHEN (in_mbf() AND EXISTS (SELECT FROM raisings)) AS CALL restore_flags();

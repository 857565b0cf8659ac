-- Patches become updates of the rule tables. Each statement reads the rules as they were before it.

CREATE FUNCTION patch.thing(type INTEGER, field TEXT, unchanged INTEGER) RETURNS INTEGER
RETURN coalesce(patch.value('thing', type + 1, field), unchanged);

CREATE FUNCTION patch.thing_sound(type INTEGER, field TEXT, unchanged sound) RETURNS sound
RETURN coalesce(sound_numbered(patch.value('thing', type + 1, field)), unchanged);

CREATE PROCEDURE patch.change_things() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE thing_defs
    SET editor_number = nullif(patch.thing(id, 'id #', editor_number), -1),
        health = patch.thing(id, 'hit points', health),
        speed = patch.thing(id, 'speed', speed),
        radius = patch.thing(id, 'width', radius),
        height = patch.thing(id, 'height', height),
        mass = patch.thing(id, 'mass', mass),
        damage = patch.thing(id, 'missile damage', damage),
        reaction_time = patch.thing(id, 'reaction time', reaction_time),
        pain_chance = patch.thing(id, 'pain chance', pain_chance),
        spawn_state = patch.thing(id, 'initial frame', spawn_state),
        see_state = patch.thing(id, 'first moving frame', see_state),
        pain_state = patch.thing(id, 'injury frame', pain_state),
        melee_state = patch.thing(id, 'close attack frame', melee_state),
        missile_state = patch.thing(id, 'far attack frame', missile_state),
        death_state = patch.thing(id, 'death frame', death_state),
        gib_state = patch.thing(id, 'exploding frame', gib_state),
        raise_state = patch.thing(id, 'respawn frame', raise_state),
        fast_speed = patch.thing(id, 'fast speed', fast_speed),
        melee_range = patch.thing(id, 'melee range', melee_range),
        infighting_group = patch.thing(id, 'infighting group', infighting_group),
        projectile_group = patch.thing(id, 'projectile group', projectile_group),
        splash_group = patch.thing(id, 'splash group', splash_group),
        rip_sound = patch.thing_sound(id, 'rip sound', rip_sound),
        dropped_type = nullif(patch.thing(id, 'dropped item', dropped_type + 1), 0) - 1,
        see_sound = patch.thing_sound(id, 'alert sound', see_sound),
        attack_sound = patch.thing_sound(id, 'attack sound', attack_sound),
        pain_sound = patch.thing_sound(id, 'pain sound', pain_sound),
        death_sound = patch.thing_sound(id, 'death sound', death_sound),
        active_sound = patch.thing_sound(id, 'action sound', active_sound)
    WHERE id + 1 IN (SELECT number FROM patch.assignments WHERE section = 'thing');
END $$;

CREATE FUNCTION patch.full_bright() RETURNS INTEGER RETURN 32768;

-- Any negative duration lasts for ever.
CREATE PROCEDURE patch.change_states() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE state_defs AS s
    SET frame = coalesce(patch.value('frame', s.id, 'sprite subnumber') % patch.full_bright(), s.frame),
        is_bright = coalesce(patch.value('frame', s.id, 'sprite subnumber') >= patch.full_bright(), s.is_bright),
        tics = greatest(coalesce(patch.value('frame', s.id, 'duration'), s.tics), -1),
        next_state = coalesce(patch.value('frame', s.id, 'next frame'), s.next_state)
    WHERE s.id IN (SELECT number FROM patch.assignments WHERE section = 'frame');
END $$;

-- DeHackEd has the names of the frames that select and deselect a weapon the wrong way round.
CREATE PROCEDURE patch.change_weapons() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE weapon_defs
    SET ammo = CASE WHEN patch.value('weapon', id, 'ammo type') IS NULL THEN ammo
                    ELSE (SELECT kind FROM ammo_defs WHERE kind::INTEGER = patch.value('weapon', id, 'ammo type')) END,
        ammo_per_shot = CASE WHEN patch.value('weapon', id, 'ammo type') < 4 THEN greatest(ammo_per_shot, 1)
                             ELSE ammo_per_shot END,
        own_cost = coalesce(patch.value('weapon', id, 'ammo per shot'), own_cost),
        least_ammo = coalesce(patch.value('weapon', id, 'ammo per shot'), least_ammo),
        raise_state = coalesce(patch.value('weapon', id, 'deselect frame'), raise_state),
        lower_state = coalesce(patch.value('weapon', id, 'select frame'), lower_state),
        ready_state = coalesce(patch.value('weapon', id, 'bobbing frame'), ready_state),
        attack_state = coalesce(patch.value('weapon', id, 'shooting frame'), attack_state),
        flash_state = coalesce(patch.value('weapon', id, 'firing frame'), flash_state);

    UPDATE ammo_defs
    SET capacity = coalesce(patch.value('ammo', kind::INTEGER, 'max ammo'), capacity),
        clip = coalesce(patch.value('ammo', kind::INTEGER, 'per ammo'), clip);
END $$;

CREATE FUNCTION patch.misc(field TEXT, unchanged INTEGER) RETURNS INTEGER
RETURN coalesce(patch.value('misc', 0, field), unchanged);

CREATE PROCEDURE patch.change_misc() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE player_defs
    SET health = patch.misc('initial health', health), god_health = patch.misc('god mode health', god_health);
    UPDATE ammo_defs SET at_start = patch.misc('initial bullets', at_start) WHERE kind = 'bullets';
    UPDATE weapon_defs SET ammo_per_shot = patch.misc('bfg cells/shot', ammo_per_shot) WHERE name = 'bfg';
    UPDATE pickup_defs SET health_limit = patch.misc('max health', health_limit) WHERE sprite = 'BON1';
    UPDATE pickup_defs SET armor_limit = patch.misc('max armor', armor_limit) WHERE sprite = 'BON2';
    -- The value is a byte of Doom's machine code, which is 202 unpatched.
    UPDATE thing_defs SET spares_kin = FALSE WHERE patch.misc('monsters infight', 202) = 221;

    UPDATE pickup_defs
    SET health = patch.misc('soulsphere health', health), health_limit = patch.misc('max soulsphere', health_limit)
    WHERE sprite = 'SOUL';

    UPDATE pickup_defs
    SET health = patch.misc('megasphere health', health), health_limit = patch.misc('megasphere health', health_limit)
    WHERE sprite = 'MEGA';

    -- A suit of armor gives 100 points for each class.
    UPDATE pickup_defs AS p
    SET armor_class = a.amount, armor = 100 * a.amount, armor_limit = 100 * a.amount
    FROM (VALUES ('green armor class', 'ARM1'), ('blue armor class', 'ARM2')) AS suits (key, sprite)
    JOIN patch.assignments AS a ON a.section = 'misc' AND a.key = suits.key
    WHERE p.sprite = suits.sprite;
END $$;

-- In Doom's order each pellet, ray, missile and spat soul has all its effects before the next one draws its dice.

CREATE PROCEDURE shoot_one_by_one() LANGUAGE plpgsql AS $$
DECLARE
    aimed INTEGER := (SELECT min(slope) FROM gun_slopes);
BEGIN
    FOR number IN 0..(SELECT coalesce(max(pellet_count), 0) - 1 FROM shots WHERE melee_reach IS NULL) LOOP
        INSERT INTO draws (entity, reason, nth, stream)
        SELECT d.entity, d.reason, d.nth, d.stream
        FROM pellets AS p,
             draws_of(p.occasion, p.entity, number,
                      CASE WHEN p.occasion = 'tilted_pellet' THEN 'super_shotgun'::stream END) AS d
        WHERE p.pellet = number
        ORDER BY d.place;

        INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
        SELECT entity, pellet, angle, plus(aimed, tilt), bullet_reach(), damage FROM pellets WHERE pellet = number;
        CALL settle();
    END LOOP;

    -- A blow lands before its holder turns to the victim, who may have stepped aside.
    IF EXISTS (SELECT FROM hitscans) THEN
        CALL settle();
    END IF;
END $$;

CREATE SYSTEM shoot_in_turn IN firing WHEN (in_doom_order()) AS CALL shoot_one_by_one();

CREATE SYSTEM queue_volleys IN attacking WHEN (in_doom_order()) AS
INSERT INTO volleys (entity, action, target)
SELECT a.entity, a.action, a.target
FROM attacks AS a
JOIN attack_defs AS d ON d.action = a.action
WHERE d.bullets > 0 OR (NOT a.lands_blow AND EXISTS (SELECT FROM attack_missiles WHERE action = a.action));

CREATE SYSTEM queue_sprays IN special_acting WHEN (in_doom_order()) AS
INSERT INTO volleys (entity, action)
SELECT entity, action FROM actions WHERE action IN ('bfg_spray', 'pain_attack', 'pain_die');

CREATE PROCEDURE fire_one_by_one(gunner INTEGER, deed action) LANGUAGE plpgsql AS $$
DECLARE
    facing BIGINT;
    aimed INTEGER;
BEGIN
    SELECT angle, monster_slope(gunner, angle) INTO facing, aimed FROM position WHERE entity = gunner;
    FOR number IN 1..(SELECT bullets FROM attack_defs WHERE action = deed) LOOP
        CALL draw_for('monster_bullet', gunner, number, stream_of(deed));
        INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
        SELECT * FROM monster_bullet(gunner, deed, number, facing, aimed);
        CALL settle();
    END LOOP;
END $$;

-- A fault kept on purpose: a missile veers even if it has just burst, and then drifts as it explodes.
CREATE PROCEDURE throw_one_by_one(thrower INTEGER, deed action, foe INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    missile INTEGER;
BEGIN
    FOR number IN 1..(SELECT coalesce(max(nth), 0) FROM attack_missiles WHERE action = deed) LOOP
        CALL draw_for_missile(thrower, foe, number);
        INSERT INTO spawns (cause, shooter, quarry, type, arrival, has_head_start, is_drawn,
                            x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste)
        SELECT thrower, thrower, foe, v.type, 'launched', v.has_head_start, TRUE, m.*
        FROM attack_missiles AS v, aimed_missile(thrower, foe, v.type, v.lift, v.nth) AS m
        WHERE v.action = deed AND v.nth = number;
        CONTINUE WHEN NOT FOUND;
        RUN SCHEDULE spawning;
        missile := (SELECT last_entity FROM level);
        CALL settle();

        UPDATE position AS p
        SET angle = wrap(p.angle + v.veer)
        FROM attack_missiles AS v
        WHERE p.entity = missile AND v.action = deed AND v.nth = number AND v.veer <> 0;
        CONTINUE WHEN NOT FOUND;
        UPDATE momentum AS m SET x = v.x, y = v.y
        FROM things AS t, veered(t.type, t.angle) AS v WHERE m.entity = missile AND t.entity = missile;
    END LOOP;
END $$;

CREATE PROCEDURE spray_one_by_one(ball INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE level SET last_reach = auto_aim_range();
    FOR number IN 0..39 LOOP
        CONTINUE WHEN NOT EXISTS (SELECT FROM bfg_rays(ball) AS r, aim(r.shooter, r.angle, r.reach) AS a
                                  WHERE r.pellet = number);
        INSERT INTO draws VALUES (ball, 'first_look');
        INSERT INTO draws SELECT ball, 'spray_damage', number * 15 + die FROM generate_series(0, 14) AS throws (die);
        INSERT INTO hitscans (shooter, pellet, angle, reach, damage) SELECT * FROM bfg_rays(ball) WHERE pellet = number;
        CALL settle();
    END LOOP;
END $$;

CREATE PROCEDURE spit_one_by_one(spitter INTEGER, deed action) LANGUAGE plpgsql AS $$
BEGIN
    FOR number IN 0..3 LOOP
        INSERT INTO spawns (cause, shooter, quarry, type, arrival, x, y, z, is_friend)
        SELECT spitter, spitter, target, lost_soul_type(), 'spat', x, y, z, is_friendly(spitter)
        FROM spat_souls(spitter, deed)
        WHERE quarter = number AND room_for_souls() > 0;
        CALL settle();
    END LOOP;
END $$;

CREATE PROCEDURE loose_volley() LANGUAGE plpgsql AS $$
DECLARE
    thing INTEGER;
    deed action;
    foe INTEGER;
BEGIN
    SELECT entity, action, target INTO thing, deed, foe FROM volleys ORDER BY entity LIMIT 1;
    DELETE FROM volleys WHERE entity = thing;
    IF deed = 'bfg_spray' THEN
        CALL spray_one_by_one(thing);
    ELSIF deed = 'look' THEN
        CALL wake_friend(thing);
    ELSIF deed IN ('pain_attack', 'pain_die') THEN
        CALL spit_one_by_one(thing, deed);
    ELSE
        IF (SELECT bullets > 0 FROM attack_defs WHERE action = deed) THEN
            CALL fire_one_by_one(thing, deed);
        END IF;
        CALL throw_one_by_one(thing, deed, foe);
    END IF;
END $$;

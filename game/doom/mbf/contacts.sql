-- What a move does to the things that it passes: a ripper wounds them, and anything solid sets off touchy ones.

-- The things that each move overlaps, before the one that stops it.
CREATE VIEW brushes AS
SELECT o.entity, mover.x, mover.y, mover.z, other.entity AS victim, near.rank
FROM outcomes AS o
JOIN things AS mover ON mover.entity = o.entity,
things_touching(o.entity, o.x, o.y, mover.radius) AS near
JOIN things AS other ON other.entity = near.entity
WHERE NOT mover.is_ghost AND near.rank < coalesce(o.obstacle_rank, last_rank());

CREATE SYSTEM find_rips IN colliding
WHEN (in_mbf() AND EXISTS (SELECT FROM outcomes JOIN body USING (entity) WHERE rips)) AS
INSERT INTO rips (missile, victim, rank, x, y, z)
SELECT entity, victim, rank, x, y, z FROM brushes WHERE rips_through(entity, victim);

CREATE VIEW rips_at_hand AS
SELECT r.*, d.rip_sound,
       wrap_signed(((roll(r.missile, 'impact_damage', r.victim) & 3) + 2)::BIGINT * d.damage) AS damage,
       NOT has_flag(r.victim, 'noblood', own.is_bloodless) AS bleeds
FROM rips AS r
JOIN body AS b ON b.entity = r.missile
JOIN thing_defs AS d ON d.id = b.type
JOIN body AS prey ON prey.entity = r.victim
JOIN thing_defs AS own ON own.id = prey.type
WHERE NOT in_doom_order() OR r.rank = (SELECT min(rank) FROM rips);

-- A ripper does 2 to 5 times its damage at each move, from where the move began. MBF21: PIT_CheckThing.
CREATE PROCEDURE rip() LANGUAGE plpgsql AS $$
BEGIN
    IF in_doom_order() THEN
        INSERT INTO draws SELECT missile, 'impact_damage', victim FROM rips_at_hand;
        INSERT INTO draws
        SELECT d.entity, d.reason, d.nth FROM rips_at_hand AS r, draws_of('splat', r.missile, r.victim) AS d
        WHERE r.bleeds
        ORDER BY d.place;
    END IF;

    INSERT INTO spawns (cause, type, x, y, z, momentum_z, state, haste, is_drawn)
    SELECT r.missile, m.type, r.x, r.y, m.z, m.momentum_z, m.state, m.haste, TRUE
    FROM rips_at_hand AS r, splat(r.missile, r.victim, r.z, TRUE, skipped_blood(r.damage)) AS m
    WHERE r.bleeds
    ORDER BY r.missile, r.rank;

    INSERT INTO sounds (sound, entity) SELECT rip_sound, missile FROM rips_at_hand;
    INSERT INTO hits (victim, amount, inflictor, attacker, from_x, from_y)
    SELECT victim, damage, missile, target_of(missile), x, y FROM rips_at_hand;

    DELETE FROM rips WHERE NOT in_doom_order() OR rank = (SELECT min(rank) FROM rips);
    IF in_doom_order() THEN
        RUN SCHEDULE spawning;
        RUN SCHEDULE hurting;
    END IF;
END $$;

CREATE FUNCTION any_touchy() RETURNS BOOLEAN RETURN in_mbf() AND EXISTS (SELECT FROM body WHERE is_touchy);

CREATE SYSTEM set_off_touchy IN moving WHEN (any_touchy()) AS
INSERT INTO hits (victim, amount)
SELECT entity, points FROM health WHERE entity IN (SELECT victim FROM brushes WHERE sets_off(entity, victim));

-- MBF: P_MobjThinker.
CREATE SYSTEM arm_mines IN tic_end WHEN (any_touchy()) AS
UPDATE body AS b
SET is_armed = TRUE
FROM position AS p
JOIN momentum AS m ON m.entity = p.entity
WHERE p.entity = b.entity AND b.is_touchy AND NOT b.is_armed AND p.z = p.floor_z AND p.z = p.previous_z
  AND (m.x | m.y | m.z) = 0 AND NOT is_sentient(b.entity);

-- MBF: P_ZMovement.
CREATE SYSTEM set_off_fallen IN falling WHEN (any_touchy()) AS
INSERT INTO hits (victim, amount)
SELECT f.entity, h.points
FROM falls AS f
JOIN things AS t ON t.entity = f.entity
JOIN health AS h ON h.entity = f.entity
WHERE t.is_touchy AND t.is_armed AND f.speed < 0 AND f.z <= t.floor_z;

-- A touchy thing that does not fit dies, and does not hold up its sector. MBF: PIT_ChangeSector.
CREATE VIEW squeezed_touchy AS
SELECT DISTINCT r.entity, h.points
FROM refits AS r
JOIN body AS b ON b.entity = r.entity
JOIN health AS h ON h.entity = r.entity
WHERE b.is_touchy AND h.points > 0 AND NOT b.is_dropped AND (b.is_armed OR is_sentient(r.entity));

CREATE PROCEDURE set_off_squeezed() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hits (victim, amount) SELECT entity, points FROM squeezed_touchy;
    DELETE FROM refits WHERE entity IN (SELECT entity FROM squeezed_touchy);
END $$;

CREATE SYSTEM set_off_squeezed IN refitting WHEN (any_touchy()) AS CALL set_off_squeezed();

-- What may go over a ledge. Under MBF21, a lifeless thing whose centre hangs over one is tipped off it.

SET origin = 'state';

-- For what is being tipped. Each gear halves the push, so that a thing that rocks to and fro comes to rest.
CREATE COMPONENT toppling (
    gear INTEGER NOT NULL CHECK (gear BETWEEN 0 AND 22),
    is_falling BOOLEAN NOT NULL,
    push_x INTEGER NOT NULL,
    push_y INTEGER NOT NULL
);

SET origin = 'built_in';

CREATE FUNCTION top_gear() RETURNS INTEGER RETURN 22;
CREATE FUNCTION things_topple() RETURNS BOOLEAN RETURN NOT (SELECT comp_falloff FROM compatibility);

-- Boom lets momentum take a monster over a ledge. MBF21 leaves that to conveyors, wind and their kind.
CREATE FUNCTION may_glide_off(thing INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN NOT (SELECT comp_ledgeblock FROM compatibility) THEN TRUE
            WHEN in_mbf() THEN (SELECT drift_tic = level_time() FROM momentum WHERE entity = thing)
            ELSE FALSE END;

CREATE FUNCTION is_falling(thing INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN things_topple() THEN EXISTS (SELECT FROM toppling WHERE entity = thing AND is_falling) ELSE FALSE END;

-- A grenade goes up only a low step, and a thing that has been tipped only as far as its speed takes it.
CREATE FUNCTION highest_climb(thing INTEGER) RETURNS INTEGER
RETURN (SELECT least(CASE WHEN b.bounces AND NOT (b.is_missile OR b.is_weightless OR is_sentient(thing)) THEN fixed(16)
                          ELSE highest_step() END,
                     CASE WHEN is_falling(thing) THEN plus(fixed_mul(m.x, m.x), fixed_mul(m.y, m.y)) END)
        FROM body AS b
        JOIN momentum AS m ON m.entity = b.entity
        WHERE b.entity = thing);

-- The lines that a thing rests on with its centre over the drop. `lever` is how far, times the line's length.
CREATE FUNCTION pivots(thing INTEGER) RETURNS TABLE (rank BIGINT, dx INTEGER, dy INTEGER, lever INTEGER)
LANGUAGE sql AS $$
    SELECT min(rank), dx, dy, lever
    FROM (SELECT c.rank, l.id, l.dx, l.dy, front.floor_height < t.z AS drops_in_front,
                 minus((l.dx >> 16)::BIGINT * ((t.y >> 16) - (l.y >> 16)),
                       (l.dy >> 16)::BIGINT * ((t.x >> 16) - (l.x >> 16))) AS lever
          FROM things AS t, lines_touching(t.x, t.y, t.radius) AS c
          JOIN lines AS l ON l.id = c.line
          JOIN sectors AS front ON front.id = l.front_sector
          JOIN sectors AS back ON back.id = l.back_sector
          WHERE t.entity = thing AND (front.floor_height < t.z) <> (back.floor_height < t.z)) AS ledges
    WHERE (lever < 0) = drops_in_front
    GROUP BY id, dx, dy, lever
$$;

-- One row: the push away from one pivot, and the gear that keeps it below two units a tic. The cosine over the longer
-- leg divides by the line's length, and gear 6 is the neutral one. MBF: PIT_ApplyTorque.
CREATE FUNCTION leverage(dx INTEGER, dy INTEGER, lever INTEGER, old_gear INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, gear INTEGER) LANGUAGE sql AS $$
    SELECT minus(0, across >> shifts), along >> shifts, old_gear + shifts
    FROM (SELECT greatest(abs(dx::BIGINT), abs(dy::BIGINT)) AS longer,
                 cosine(octant_angle(0, least(fixed_div(least(abs(dx::BIGINT), abs(dy::BIGINT)), longer) >> 5, 2048)))
                     AS straightness,
                 fixed_div(fixed_mul(lever, (straightness << 6) >> old_gear), longer) AS share,
                 fixed_mul(dy, share) AS across, fixed_mul(dx, share) AS along,
                 plus(fixed_mul(across, across), fixed_mul(along, along)) AS energy) AS push,
         LATERAL (SELECT count(*)::INTEGER AS shifts FROM generate_series(0, top_gear() - old_gear - 1) AS gears (n)
                  WHERE (energy >> n) > fixed(4)) AS gearing
$$;

-- One row: all the pivots push in turn, each in the gear that the last one left.
CREATE FUNCTION torque(thing INTEGER, old_gear INTEGER) RETURNS TABLE (x INTEGER, y INTEGER, gear INTEGER)
LANGUAGE sql AS $$
    WITH RECURSIVE pushes (rank, x, y, gear) AS (
        SELECT -1::BIGINT, 0, 0, old_gear
        UNION ALL
        SELECT p.rank, l.x, l.y, l.gear
        FROM pushes AS last,
             LATERAL (SELECT * FROM pivots(thing) WHERE rank > last.rank ORDER BY rank LIMIT 1) AS p,
             leverage(p.dx, p.dy, p.lever, last.gear) AS l
    )
    SELECT wrap_signed(sum(x)), wrap_signed(sum(y)), max(gear) FROM pushes
$$;

-- The lifeless things at rest that hang over a ledge, or did so when they last rested.
CREATE VIEW teetering_things AS
SELECT t.entity, coalesce(old.gear, 0) AS gear, coalesce(old.is_falling, FALSE) AS was_falling,
       t.z > t.dropoff_z AND NOT t.is_weightless AS overhangs
FROM things AS t
JOIN momentum AS m ON m.entity = t.entity
LEFT JOIN toppling AS old ON old.entity = t.entity
WHERE (overhangs OR old.entity IS NOT NULL) AND t.z = t.floor_z AND (m.x | m.y | m.z) = 0 AND NOT is_sentient(t.entity)
  AND (old.entity IS NOT NULL OR EXISTS (SELECT FROM pivots(t.entity)));

-- MBF: P_ApplyTorque.
CREATE PROCEDURE apply_torque() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO toppling (entity, is_falling, gear, push_x, push_y)
    SELECT t.entity, t.overhangs AND (q.x | q.y) <> 0 AS falls,
           CASE WHEN t.overhangs AND (falls OR t.was_falling) THEN least(q.gear + 1, top_gear()) ELSE 0 END,
           q.x * falls::INTEGER, q.y * falls::INTEGER
    FROM teetering_things AS t, torque(t.entity, t.gear) AS q
    WHERE in_wave(t.entity)
    ON CONFLICT (entity) DO UPDATE
    SET is_falling = excluded.is_falling, gear = excluded.gear, push_x = excluded.push_x, push_y = excluded.push_y;
    IF FOUND THEN
        UPDATE momentum AS m SET x = t.push_x, y = t.push_y FROM toppling AS t
        WHERE m.entity = t.entity AND (t.push_x | t.push_y) <> 0;
        UPDATE toppling SET push_x = 0, push_y = 0;
        DELETE FROM toppling WHERE NOT is_falling AND gear = 0;
    END IF;
END $$;

CREATE SYSTEM tip_over_ledges IN falling WHEN (things_topple()) AS CALL apply_torque();

-- A floor that moves upsets a balance. MBF: P_ThingHeightClip.
CREATE SYSTEM upset_balances IN refitting AS
UPDATE toppling AS t
SET gear = 0
FROM position AS p
WHERE p.entity = t.entity AND t.is_falling AND t.gear = top_gear() AND p.z = p.floor_z
  AND t.entity IN (SELECT entity FROM refits);

CREATE SYSTEM note_dropoffs IN moving WHEN (in_mbf()) AS
UPDATE position AS p
SET dropoff_z = coalesce(o.dropoff_z, o.floor_z)
FROM outcomes AS o
WHERE p.entity = o.entity AND o.is_allowed AND p.dropoff_z <> coalesce(o.dropoff_z, o.floor_z);

-- Doom has lists of fixed size, and writes or reads past their ends. What happens then depends on what lies there. One
-- such fault is followed, a REJECT lump that is too short. For the others, Doom's order says when they happen.

CREATE FUNCTION can_overrun() RETURNS BOOLEAN RETURN in_doom_order() AND NOT in_boom();

-- After the lump lies the header of Doom's next block of memory: its size, no owner, its purpose and a signature. That
-- block lists the lines of each sector. Chocolate Doom: PadRejectArray.
CREATE SYSTEM read_past_reject IN level_loading WHEN (can_overrun()) AS
INSERT INTO stray_rejects (pair)
SELECT (m.reject_size + 4 * header.nth) * 8 + place
FROM wad.map AS m,
     (VALUES (0, (SELECT (4 * sum(1 + (back_sector <> front_sector)::INTEGER) + 24)::INTEGER FROM lines)),
             (2, 50), (3, 0x1D4A11)) AS header (nth, word),
     generate_series(0, 30) AS bits (place)
WHERE m.reject_size < 1 << 27 AND (header.word >> place) & 1 = 1
  AND m.reject_size * 8::BIGINT < (SELECT count(*) * count(*) FROM wad.sectors);

SET origin = 'state';

-- The first of each kind in this level. Tics count from 1.
CREATE TABLE overruns (cause TEXT PRIMARY KEY, tic INTEGER NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM forget_overruns IN level_start AS TRUNCATE overruns;

CREATE PROCEDURE note_overrun(reason TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO overruns VALUES (reason, level_time() + 1) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        RAISE WARNING 'in tic % of %, Doom would overrun its memory, because %', level_time() + 1, current_map(), reason
            USING HINT = 'Colonnade does not, so a demo may go out of sync from here.';
    END IF;
END $$;

-- Doom: MAXSPECIALCROSS.
CREATE FUNCTION meets_too_many_specials(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS BOOLEAN
RETURN (SELECT count(DISTINCT line) > 8 FROM specials_met(thing, at_x, at_y));

CREATE SYSTEM watch_moves IN colliding
WHEN (can_overrun()
      AND EXISTS (SELECT FROM outcomes
                  WHERE meets_special AND obstacle IS NULL AND meets_too_many_specials(entity, x, y))) AS
CALL note_overrun('a move touches more than 8 special lines');

CREATE SYSTEM watch_steps IN stepping
WHEN (can_overrun() AND EXISTS (SELECT FROM steps WHERE meets_special AND meets_too_many_specials(entity, x, y))) AS
CALL note_overrun('a move touches more than 8 special lines');

-- Doom lists all that the whole ray crosses, corpses and items too, before it looks for the first. Counting what is in
-- the ray's cells is quicker, and mostly settles it. Doom: MAXINTERCEPTS.
CREATE FUNCTION crosses_too_much(shooter INTEGER, direction BIGINT, reach INTEGER) RETURNS BOOLEAN
RETURN (SELECT CASE WHEN (SELECT sum((SELECT count(*) FROM cell_lines WHERE cell = c.cell)
                                     + (SELECT count(*) FROM position WHERE cell = c.cell))::BIGINT
                          FROM cells_along(r.x, r.y, r.dx, r.dy, 0) AS c) > 128
                    THEN (SELECT count(DISTINCT line) FROM line_crossings(r.x, r.y, r.dx, r.dy))
                         + (SELECT count(*) FROM things_on_ray(r.x, r.y, r.dx, r.dy, TRUE)) > 128 END
        FROM line_of_fire(shooter, direction, reach) AS r);

CREATE SYSTEM watch_shots IN shooting
WHEN (can_overrun() AND EXISTS (SELECT FROM hitscans WHERE crosses_too_much(shooter, angle, reach))) AS
CALL note_overrun('a shot crosses more than 128 lines and things');

CREATE SYSTEM watch_aims IN launching
WHEN (can_overrun() AND EXISTS (SELECT FROM player_missiles AS m JOIN position AS p ON p.entity = m.shooter
                                WHERE crosses_too_much(m.shooter, p.angle, auto_aim_range()))) AS
CALL note_overrun('a shot crosses more than 128 lines and things');

CREATE SYSTEM watch_impacts IN shooting
WHEN (can_overrun() AND EXISTS (SELECT FROM impacts AS i JOIN wad.linedefs AS l ON l.id = i.line
                                WHERE i.victim IS NULL AND l.back_side IS NULL AND (l.flags & 4) <> 0)) AS
CALL note_overrun('a shot hits a two-sided line that has no back');

CREATE SYSTEM watch_cubes IN brain
WHEN (can_overrun() AND (SELECT count(*) > 32 FROM body WHERE type = cube_target_type())) AS
CALL note_overrun('the last boss has more than 32 targets');

-- Doom: EV_VerticalDoor, EV_DoDonut and P_FindNextHighestFloor.
CREATE VIEW overrunning_lines AS
SELECT 'a door''s handle takes a lift, floor or ceiling for a door' AS cause
FROM handled_doors AS h
JOIN motions AS m ON m.sector = h.sector
WHERE h.repeats AND h.player IS NOT NULL AND m.lane = 0 AND m.family <> 'door'
UNION ALL
SELECT 'a donut''s ring has a line with nothing behind it'
FROM activated_sectors AS a, LATERAL (SELECT arg_min(across, line) AS id FROM borders WHERE sector = a.sector) AS ring
WHERE a.effect = 'donut' AND NOT is_moving(a.sector)
  AND (SELECT NOT arg_min(l.has_back, l.id) FROM borders AS b JOIN lines AS l ON l.id = b.line
       WHERE b.sector = ring.id AND (l.back_sector <> a.sector OR NOT l.has_back))
UNION ALL
SELECT 'a floor that rises to the next has more than 21 lines to higher ones'
FROM activated_sectors AS a
JOIN motion_defs AS d ON d.name = a.motion
JOIN sectors AS s ON s.id = a.sector
WHERE d.top = 'next_floor' AND NOT is_moving(a.sector)
  AND (SELECT count(*) > 21 FROM borders AS b JOIN sectors AS n ON n.id = b.across
       WHERE b.sector = a.sector AND n.floor_height > s.floor_height);

CREATE PROCEDURE watch_lines() LANGUAGE plpgsql AS $$
DECLARE
    reason TEXT;
BEGIN
    FOR reason IN SELECT DISTINCT cause FROM overrunning_lines ORDER BY cause LOOP
        CALL note_overrun(reason);
    END LOOP;
END $$;

CREATE SYSTEM watch_lines IN activating WHEN (can_overrun()) AS CALL watch_lines();

-- Doom: MAXPLATS and MAXCEILINGS.
CREATE SYSTEM watch_movers IN activating
WHEN (can_overrun()
      AND EXISTS (SELECT FROM motions WHERE family IN ('lift', 'ceiling') GROUP BY family HAVING count(*) > 30)) AS
CALL note_overrun('more than 30 lifts or 30 ceilings move at once');

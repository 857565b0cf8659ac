-- A mod that plays at random among woken monsters, and fails the tic that breaks a law of movement.

CREATE SYSTEM play_at_random IN tic_end AS
UPDATE commands
SET forward = (random_byte(0, -1) % 4 - 1) * 25, strafe = (random_byte(0, -2) % 3 - 1) * 40,
    turn = (random_byte(0, -3) - 128) * 8, fire = random_byte(0, -4) < 100, use = random_byte(0, -5) < 128,
    slot = CASE WHEN random_byte(0, -6) < 64 THEN random_byte(0, -7) % 7 + 1 END
WHERE level_time() % 10 = 0;

-- Now and then the player jumps to some pickup, so as to meet more of the map.
CREATE SYSTEM roam IN tic_end WHEN (level_time() % 150 = 149) AS
INSERT INTO teleports (entity, x, y, angle)
SELECT pl.entity, t.x, t.y, 0
FROM players AS pl, things AS t
WHERE t.is_pickup
ORDER BY random_byte(t.entity, -8), t.entity
LIMIT 1;

CREATE VIEW moved_solids AS
SELECT * FROM things WHERE is_solid AND NOT is_ghost AND (x <> previous_x OR y <> previous_y);

-- A thing that has just teleported may land on anything, and a lost soul that is spat into something dies there.
-- `newest` is the last thing that there was before the tic.
CREATE PROCEDURE check_laws(newest INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    culprit INTEGER;
    other INTEGER;
BEGIN
    SELECT a.entity, b.entity INTO culprit, other
    FROM moved_solids AS a, things_touching(a.entity, a.x, a.y, a.radius) AS near
    JOIN things AS b ON b.entity = near.entity
    WHERE b.is_solid AND square_distance(a.previous_x, a.previous_y, b.previous_x, b.previous_y) >= a.radius + b.radius
      AND NOT (b.entity > newest AND b.is_corpse)
      AND NOT EXISTS (SELECT FROM things AS fog
                      WHERE fog.type = teleport_fog_type() AND square_distance(fog.x, fog.y, b.x, b.y) <= fixed(20));
    IF FOUND THEN
        RAISE EXCEPTION 'things % and % came to overlap in tic %', culprit, other, level_time();
    END IF;

    SELECT t.entity, l.id INTO culprit, other
    FROM moved_solids AS t,
    lines_between(t.previous_x, t.previous_y, t.x - t.previous_x, t.y - t.previous_y) AS c
    JOIN lines AS l ON l.id = c.line
    WHERE NOT l.has_back AND NOT is_behind(t.previous_x, t.previous_y, l.id) AND is_behind(t.x, t.y, l.id);
    IF FOUND THEN
        RAISE EXCEPTION 'thing % passed through wall % in tic %', culprit, other, level_time();
    END IF;
END $$;

CREATE PROCEDURE soak(tics INTEGER) LANGUAGE plpgsql AS $$
DECLARE
    newest INTEGER;
BEGIN
    DELETE FROM special_lines WHERE special IN (11, 51, 52, 124);
    UPDATE sectors SET noise_maker = (SELECT entity FROM players), special = special * (special <> 11)::INTEGER;
    UPDATE mind SET is_ambusher = FALSE;
    UPDATE players SET is_god = TRUE;
    FOR n IN 1..tics LOOP
        EXIT WHEN EXISTS (SELECT FROM level_exit) OR EXISTS (SELECT FROM wad.map_request);
        SELECT last_entity INTO newest FROM level;
        CALL tic();
        CALL check_laws(newest);
    END LOOP;
END $$;

CREATE VIEW world_hash AS
SELECT md5(string_agg(concat_ws(' ', entity, type, x, y, z, angle, health, state), ',' ORDER BY entity)
           || (SELECT sum(floor_height::BIGINT + ceiling_height + light_level) FROM sectors)::TEXT) AS hash
FROM thing_state;

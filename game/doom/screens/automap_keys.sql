-- Moving the automap. Each player opens their own, and the other keys act on all that are open.

-- The keys that act for as long as they are held: pixels to move, and a factor of zoom, for each tic.
CREATE TABLE screen.map_motions (
    key_name TEXT PRIMARY KEY,
    east INTEGER NOT NULL,
    north INTEGER NOT NULL,
    zoom DOUBLE PRECISION NOT NULL
);
INSERT INTO screen.map_motions VALUES
    ('left', -4, 0, 1), ('right', 4, 0, 1), ('up', 0, 4, 1), ('down', 0, -4, 1),
    ('=', 0, 0, 1.02), ('+', 0, 0, 1.02), ('-', 0, 0, 0.98);

SET origin = 'state';
CREATE TABLE screen.held_keys (key_name TEXT PRIMARY KEY);
SET origin = 'built_in';

CREATE PROCEDURE screen.release(released TEXT) LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM screen.held_keys WHERE key_name = released;
END $$;

-- At its closest, the map is one player high.
CREATE SYSTEM move_automap IN screen_tic WHEN (EXISTS (SELECT FROM screen.held_keys) AND screen.shows_any_automap()) AS
UPDATE screen.automap AS m
SET x = least(greatest(v.x + motion.east / v.scale, b.west), b.east),
    y = least(greatest(v.y + motion.north / v.scale, b.south), b.north),
    zoom = greatest(least(v.scale * motion.zoom, 168 / 32.0) / b.scale, 1),
    shows_whole = FALSE
FROM screen.map_views AS v, screen.level_box AS b,
     (SELECT sum(east) AS east, sum(north) AS north, 1 + sum(zoom - 1) AS zoom
      FROM screen.held_keys JOIN screen.map_motions USING (key_name)) AS motion
WHERE v.player = m.player;

-- The ten latest marks are kept.
CREATE PROCEDURE screen.mark_map() LANGUAGE plpgsql AS $$
DECLARE
    newest INTEGER := (SELECT coalesce(max(number) + 1, 0) FROM screen.marks);
BEGIN
    INSERT INTO screen.marks SELECT newest, x, y FROM screen.map_views ORDER BY player LIMIT 1;
    DELETE FROM screen.marks WHERE number <= newest - 10;
    CALL screen.say(game_text('AMSTR_MARKEDSPOT') || ' ' || (newest % 10)::TEXT);
END $$;

-- Whether the automap took the key. While it follows the player, the arrow keys stay the player's.
CREATE FUNCTION screen.steer_automap(pressed TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
BEGIN
    IF pressed = 'tab' THEN
        UPDATE screen.automap SET is_shown = NOT is_shown WHERE player = render.viewer();
        IF NOT FOUND THEN
            INSERT INTO screen.automap (player, is_shown) VALUES (render.viewer(), TRUE);
        END IF;
    ELSIF NOT screen.shows_any_automap() THEN
        RETURN FALSE;
    ELSIF EXISTS (SELECT FROM screen.map_motions AS k, screen.automap AS m
                  WHERE k.key_name = pressed AND m.is_shown AND (k.zoom <> 1 OR NOT m.follows)) THEN
        INSERT INTO screen.held_keys VALUES (pressed) ON CONFLICT DO NOTHING;
    ELSIF pressed = 'f' THEN
        UPDATE screen.automap AS m SET follows = NOT m.follows, x = v.x, y = v.y
        FROM screen.map_views AS v
        WHERE v.player = m.player;
        CALL screen.say((SELECT CASE WHEN bool_or(follows) THEN 'AMSTR_FOLLOWON' ELSE 'AMSTR_FOLLOWOFF' END
                         FROM screen.automap WHERE is_shown));
    ELSIF pressed = 'g' THEN
        UPDATE screen.automap SET has_grid = NOT has_grid WHERE is_shown;
        CALL screen.say((SELECT CASE WHEN bool_or(has_grid) THEN 'AMSTR_GRIDON' ELSE 'AMSTR_GRIDOFF' END
                         FROM screen.automap WHERE is_shown));
    ELSIF pressed = '0' THEN
        UPDATE screen.automap SET shows_whole = NOT shows_whole WHERE is_shown;
    ELSIF pressed = 'm' THEN
        CALL screen.mark_map();
    ELSIF pressed = 'c' THEN
        TRUNCATE screen.marks;
        CALL screen.say('AMSTR_MARKSCLEARED');
    ELSE
        RETURN FALSE;
    END IF;
    RETURN TRUE;
END $$;

-- What the window draws, layer by layer, and the settings and keys that choose among the layers.

CREATE VIEW screen.picture_settings AS
SELECT *
FROM (VALUES ('resolution', 0, 3), ('adaptive_size', 1, 1), ('screen_size', 0, 2), ('crosshair', 0, 1),
             ('level_stats', 0, 1)) AS settings (name, usual, high);

INSERT INTO screen.menu_defs VALUES ('picture', 'options', 60, 37);
INSERT INTO screen.menu_titles VALUES ('picture', 'M_OPTTTL', 108, 15);
INSERT INTO screen.item_defs VALUES
    ('picture', 0, NULL, 'Resolution', 'r', 'switch', 'resolution'),
    ('picture', 1, NULL, 'Lower if slow', 'l', 'switch', 'adaptive_size'),
    ('picture', 2, NULL, 'Status', 's', 'switch', 'screen_size'),
    ('picture', 3, NULL, 'Crosshair', 'c', 'switch', 'crosshair'),
    ('picture', 4, NULL, 'Kills and time', 'k', 'switch', 'level_stats'),
    ('picture', 5, NULL, 'Full screen', 'f', 'switch', 'fullscreen'),
    ('picture', 6, NULL, 'Vertical sync', 'v', 'switch', 'vsync'),
    ('picture', 7, NULL, 'Gamma', 'g', 'switch', 'gamma');

-- A save brings the rows of the version that made it.
CREATE PROCEDURE screen.list_picture_settings() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO screen.settings SELECT name, usual, 0, high FROM screen.picture_settings
    ON CONFLICT (name) DO UPDATE SET low = excluded.low, high = excluded.high;
END $$;

CALL screen.list_picture_settings();
CREATE SYSTEM list_picture_settings IN save_loaded AS CALL screen.list_picture_settings();

-- Whether the key was taken.
CREATE FUNCTION screen.steer_picture(pressed TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
BEGIN
    IF pressed = 'home' THEN
        CALL screen.switch_waterfall();
    ELSIF pressed = 'end' THEN
        CALL screen.next_stage();
    ELSIF pressed IN ('-', '=', '+') AND NOT screen.shows_any_automap() THEN
        CALL screen.play('stnmov');
        CALL screen.adjust('screen_size', CASE WHEN pressed = '-' THEN -1 ELSE 1 END, FALSE);
    ELSE
        RETURN screen.steer_automap(pressed);
    END IF;
    RETURN TRUE;
END $$;

CREATE VIEW screen.layers AS
SELECT place, relation, place < 20 AS is_in_view
FROM (SELECT screen.shows_automap() AS has_map, NOT has_map AND render.stage() IS NOT NULL AS has_stage,
             NOT has_map AND NOT has_stage AS has_frame,
             EXISTS (SELECT FROM screen.falls) AND screen.is_in_level() AS has_waterfall) AS choices,
     LATERAL (VALUES (1, 'frame', has_frame),
                     (2, 'render.stage_frame', has_stage),
                     (3, 'screen.stage_caption', has_stage),
                     (4, 'screen.map_ground', has_map),
                     (5, 'screen.map_lines', has_map),
                     (6, 'screen.map_labels', has_map),
                     (7, 'screen.crosshair', has_frame AND screen.setting('crosshair') = 1),
                     (8, 'screen.hud', screen.shows_hud()),
                     (9, 'screen.level_stats', screen.setting('level_stats') = 1),
                     (20, 'screen.waterfall_bars', has_waterfall),
                     (21, 'screen.waterfall_words', has_waterfall),
                     (22, 'screen.wipe', screen.is_wiping())) AS layers (place, relation, is_shown)
WHERE is_shown;

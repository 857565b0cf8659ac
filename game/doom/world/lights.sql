-- Lights that flash, strobe, glow and flicker, and lines that switch them.

SET origin = 'state';

CREATE TABLE lights (
    sector INTEGER NOT NULL,
    pattern light_pattern NOT NULL,
    darkest INTEGER NOT NULL,
    brightest INTEGER NOT NULL,
    dark_tics INTEGER NOT NULL,
    due INTEGER NOT NULL,              -- the tic of its next change
    glow INTEGER NOT NULL DEFAULT -8,  -- the change of a glowing light in a tic
    changed INTEGER NOT NULL DEFAULT -1, -- the tic of its last change, and the level that it chose then
    light_level INTEGER NOT NULL DEFAULT 0,
    turn INTEGER,                      -- its place among the entities, in Doom's order
    lane INTEGER NOT NULL DEFAULT 0,   -- see turns/doubles.sql
    PRIMARY KEY (sector, lane)
);

SET origin = 'built_in';

-- The light that a special would start in a sector now. A strobe with no darker neighbour goes black.
-- Doom: P_SpawnLightFlash, P_SpawnStrobeFlash, P_SpawnGlowingLight and P_SpawnFireFlicker.
CREATE FUNCTION new_light(here INTEGER, kind INTEGER)
RETURNS TABLE (sector INTEGER, pattern light_pattern, darkest INTEGER, brightest INTEGER,
               dark_tics INTEGER, due INTEGER)
LANGUAGE sql AS $$
    SELECT s.id, d.light,
           CASE WHEN d.light = 'flicker' THEN around + 16
                WHEN d.light = 'strobe' AND around = s.light_level THEN 0
                ELSE around END,
           s.light_level, d.dark_tics,
           level_time() + CASE WHEN d.light = 'flicker' THEN 3
                               WHEN d.light = 'flash' THEN chance & 64
                               WHEN d.light = 'strobe' AND NOT d.is_in_step THEN chance & 7
                               ELSE 0 END
    FROM (SELECT id, light_level, darkest_around(id, light_level) AS around, roll(id, 'light_phase') AS chance
          FROM sectors WHERE id = here) AS s,
         sector_special_defs AS d
    WHERE d.id = kind AND d.light IS NOT NULL
$$;

CREATE SYSTEM forget_lights IN level_start AS TRUNCATE lights;

CREATE PROCEDURE start_lights() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws
    SELECT s.id, 'light_phase'
    FROM sectors AS s
    JOIN sector_special_defs AS d ON d.id = base_special(s.special)
    WHERE in_doom_order() AND (d.light = 'flash' OR (d.light = 'strobe' AND NOT d.is_in_step))
    ORDER BY s.id;

    INSERT INTO lights (sector, pattern, darkest, brightest, dark_tics, due)
    SELECT l.* FROM sectors AS s, LATERAL new_light(s.id, base_special(s.special)) AS l WHERE s.special <> 0;
    CALL number_thinkers();
END $$;

CREATE SYSTEM start_lights IN level_ready AS CALL start_lights();

CREATE SYSTEM draw_for_lights IN sector_motion WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT sector, 'light_level' FROM lights
WHERE due <= level_time() AND in_wave(turn) AND pattern IN ('flash', 'flicker')
ORDER BY turn;

-- Doom: T_LightFlash, T_StrobeFlash, T_Glow and T_FireFlicker.
CREATE SYSTEM choose_light_levels IN sector_motion AS
UPDATE lights AS l
SET light_level = c.chosen, glow = c.glow, changed = level_time(), due = level_time() + c.tics
FROM (SELECT l.sector, l.lane,
             roll(l.sector, 'light_level') AS chance,
             (chance & 3) * 16 AS dip,
             plus(s.light_level, l.glow) AS glowed,
             CASE WHEN l.glow < 0 THEN glowed <= l.darkest ELSE glowed >= l.brightest END AS turns,
             CASE WHEN turns THEN minus(0, l.glow) ELSE l.glow END AS glow,
             CASE WHEN l.pattern = 'flash' THEN s.light_level = l.brightest ELSE s.light_level <> l.darkest END AS dims,
             CASE l.pattern
                 WHEN 'glow' THEN CASE WHEN turns THEN s.light_level ELSE glowed END
                 WHEN 'flicker' THEN CASE WHEN minus(s.light_level, dip) < l.darkest THEN l.darkest
                                          ELSE minus(l.brightest, dip) END
                 ELSE CASE WHEN dims THEN l.darkest ELSE l.brightest END
             END AS chosen,
             CASE l.pattern
                 WHEN 'glow' THEN 1
                 WHEN 'flicker' THEN 4
                 WHEN 'flash' THEN 1 + (chance & CASE WHEN dims THEN 7 ELSE 64 END)
                 ELSE CASE WHEN dims THEN least(l.dark_tics, largest_count() - 1) ELSE 5 END
             END AS tics
      FROM lights AS l
      JOIN sectors AS s ON s.id = l.sector
      WHERE l.due <= level_time() AND has_turn(l.turn)) AS c
WHERE l.sector = c.sector AND l.lane = c.lane;

CREATE SYSTEM change_lights IN sector_motion AS
UPDATE sectors AS s
SET light_level = l.light_level
FROM lights AS l
WHERE l.changed = level_time() AND has_turn(l.turn) AND s.id = l.sector;

-- Doom: EV_LightTurnOn.
CREATE SYSTEM set_lights IN activating WHEN (is_activated('light')) AS
UPDATE sectors AS s
SET light_level = chosen.light_level
FROM (SELECT sector, arg_max(light_level, id) AS light_level
      FROM activated_sectors WHERE effect = 'light' GROUP BY sector) AS chosen
WHERE s.id = chosen.sector;

-- In Doom, all the tagged sectors take the level of the first one's brightest neighbour.
CREATE SYSTEM brighten_lights IN activating WHEN (has_doom_model() AND is_activated('light_to_brightest')) AS
UPDATE sectors AS s
SET light_level = brightest.light_level
FROM (SELECT a.tag, n.light_level
      FROM activated_sectors AS a
      JOIN neighbours AS n ON n.sector = a.sector
      WHERE a.effect = 'light_to_brightest'
      QUALIFY row_number() OVER (PARTITION BY a.tag ORDER BY n.light_level <= 0, a.sector, n.light_level DESC) = 1
     ) AS brightest
WHERE s.tag = brightest.tag;

-- The light of the darkest or brightest neighbour of each sector with a tag; the darkest may be its own. The sectors
-- change in order, so a level spreads from each to those with higher numbers. Doom: EV_TurnTagLightsOff.
CREATE FUNCTION darkest_lights(wanted INTEGER) RETURNS TABLE (sector INTEGER, light_level INTEGER) LANGUAGE sql AS $$
    WITH RECURSIVE darkness (sector, light_level) AS (
        SELECT id, darkest_around(id, light_level) FROM sectors WHERE tag = wanted
        UNION
        SELECT n.id, d.light_level
        FROM darkness AS d
        JOIN neighbours AS n ON n.sector = d.sector
        WHERE n.tag = wanted AND n.id > d.sector
    )
    SELECT sector, min(light_level) FROM darkness GROUP BY sector
$$;

-- Boom: EV_LightTurnOn.
CREATE FUNCTION brightest_lights(wanted INTEGER) RETURNS TABLE (sector INTEGER, light_level INTEGER) LANGUAGE sql AS $$
    WITH RECURSIVE glare (sector, light_level) AS (
        SELECT s.id, greatest(0, (SELECT max(light_level) FROM neighbours
                                  WHERE sector = s.id AND NOT (tag = wanted AND id < s.id)))
        FROM sectors AS s
        WHERE s.tag = wanted
        UNION
        SELECT n.id, g.light_level
        FROM glare AS g
        JOIN neighbours AS n ON n.sector = g.sector
        WHERE n.tag = wanted AND n.id > g.sector
    )
    SELECT sector, max(light_level) FROM glare GROUP BY sector
$$;

CREATE SYSTEM brighten_each_light IN activating WHEN (NOT has_doom_model() AND is_activated('light_to_brightest')) AS
UPDATE sectors AS s
SET light_level = l.light_level
FROM (SELECT DISTINCT tag FROM activations WHERE effect = 'light_to_brightest') AS a, brightest_lights(a.tag) AS l
WHERE s.id = l.sector;

CREATE SYSTEM darken_lights IN activating WHEN (is_activated('light_to_darkest')) AS
UPDATE sectors AS s
SET light_level = l.light_level
FROM (SELECT DISTINCT tag FROM activations WHERE effect = 'light_to_darkest') AS a, darkest_lights(a.tag) AS l
WHERE s.id = l.sector;

-- A door that was opened by hand lets light into the sectors with its line's tag. Boom switches that when the door
-- arrives, and MBF follows its height. Boom: EV_LightTurnOnPartway.
CREATE PROCEDURE light_doorways() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sectors AS s
    SET light_level = (door.openness * bright.light_level + (fixed(1) - door.openness) * dark.light_level) >> 16
    FROM (SELECT m.light_tag AS tag,
                 CASE WHEN in_mbf() THEN clamp(fixed_div(minus(s.ceiling_height, s.floor_height),
                                                         minus(m.top, s.floor_height)), 0, fixed(1))
                      ELSE fixed((m.direction > 0)::INTEGER) END::BIGINT AS openness
          FROM stroke_motions AS m
          JOIN sectors AS s ON s.id = m.sector
          WHERE m.light_tag IS NOT NULL AND m.top <> s.floor_height AND (m.arrives OR in_mbf())
          QUALIFY row_number() OVER (PARTITION BY m.light_tag ORDER BY m.sector DESC) = 1) AS door,
         brightest_lights(door.tag) AS bright,
         darkest_lights(door.tag) AS dark
    WHERE dark.sector = bright.sector AND s.id = bright.sector;
END $$;

CREATE VIEW strobed_sectors AS
SELECT DISTINCT sector FROM activated_sectors WHERE effect = 'strobe' AND (in_boom() OR NOT is_moving(sector));

-- Doom: EV_StartLightStrobing.
CREATE PROCEDURE light_strobes() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM lights AS l USING strobed_sectors AS a WHERE l.sector = a.sector AND l.lane = 0;
    INSERT INTO draws SELECT sector, 'light_phase' FROM strobed_sectors WHERE in_doom_order() ORDER BY sector;

    INSERT INTO lights (sector, pattern, darkest, brightest, dark_tics, due)
    SELECT l.* FROM strobed_sectors AS a, LATERAL new_light(a.sector, slow_strobe()) AS l;

    UPDATE sectors AS s SET special = special_without(s.special, 0) FROM strobed_sectors AS a WHERE s.id = a.sector;
END $$;

CREATE SYSTEM start_strobes IN activating WHEN (is_activated('strobe')) AS CALL light_strobes();

-- Lines that are crossed, used or shot. Those that respond become activations, and each effect is a system in
-- the schedule `activating`.

SET origin = 'state';

CREATE TABLE activations (
    id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    player INTEGER,
    special INTEGER NOT NULL,
    effect line_effect NOT NULL,
    tag INTEGER NOT NULL,
    from_back BOOLEAN NOT NULL,
    is_futile BOOLEAN NOT NULL DEFAULT FALSE,  -- it can do nothing, as when every sector that it would move is busy
    is_scripted BOOLEAN NOT NULL DEFAULT FALSE -- the special is not the line's own
);

SET origin = 'built_in';

CREATE FUNCTION is_activated(wanted line_effect) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM activations WHERE effect = wanted);

CREATE FUNCTION can_unlock(who INTEGER, lock key_colour, rule key_rule) RETURNS BOOLEAN
RETURN (SELECT CASE rule WHEN 'any_key' THEN count(*) > 0
                         WHEN 'three_colours' THEN bit_or(1 << colour::INTEGER) IS NOT DISTINCT FROM 7
                         WHEN 'six_keys' THEN count(*) = 6
                         ELSE count(*) FILTER (WHERE colour = lock
                                                 AND (rule = 'card_or_skull' OR is_skull = (rule = 'skull'))) > 0 END
        FROM keys
        WHERE player = who);

-- The triggers that suit their line's special. Doom: P_CrossSpecialLine, P_UseSpecialLine and P_ShootSpecialLine.
CREATE VIEW fitting_triggers AS
SELECT t.id, t.line, t.entity, t.from_back, a.player, coalesce(t.tag, l.tag) AS tag, d.id AS special, d.* EXCLUDE (id),
       t.special IS NOT NULL AS is_scripted,
       d.lock_message IS NOT NULL AND NOT can_unlock(a.player, d.lock, d.opened_by) AS is_locked
FROM line_triggers AS t
LEFT JOIN special_lines AS s ON s.line = t.line
JOIN line_rules AS d ON d.id = coalesce(t.special, s.special)
JOIN lines AS l ON l.id = t.line
JOIN body AS b ON b.entity = t.entity
JOIN thing_defs AS def ON def.id = b.type
LEFT JOIN avatar AS a ON a.entity = t.entity AND b.is_player AND t.special IS NULL
WHERE CASE WHEN t.special IS NOT NULL THEN d.for_players AND d.kind <> 'shoot'
           WHEN d.kind <> t.kind OR d.kind IS NULL OR (t.kind = 'use' AND t.from_back) THEN FALSE
           WHEN a.player IS NULL THEN d.for_monsters AND def.trips_lines AND NOT (l.is_secret AND d.keeps_secrets)
           ELSE d.for_players END
  AND NOT (d.needs_tag AND coalesce(t.tag, l.tag) = 0)
  AND ((SELECT comp_zombie FROM compatibility) OR d.effect NOT IN ('exit', 'secret_exit')
       OR NOT EXISTS (SELECT FROM players WHERE player = a.player AND health <= 0));

-- A line that works once obeys the first to set it off. Boom does not use up a line that fails, so there a crossing
-- from the front comes first, which is what a teleporter needs.
CREATE SYSTEM accept_triggers IN triggering AS
INSERT INTO activations (id, line, entity, player, special, effect, tag, from_back, is_scripted)
SELECT id, line, entity, player, special, effect, tag, from_back, is_scripted
FROM fitting_triggers
WHERE NOT is_locked
QUALIFY repeats OR is_scripted
        OR row_number() OVER (PARTITION BY line, is_scripted ORDER BY in_boom() AND from_back, id) = 1;

-- Whether a line is used up under Boom depends on what the lines before it did, so each thing's take turns.
CREATE PROCEDURE queue_triggers() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM activations WHERE id NOT IN (SELECT min(id) FROM activations GROUP BY entity);
    DELETE FROM line_triggers AS t
    WHERE NOT EXISTS (SELECT FROM activations AS a WHERE a.entity = t.entity AND a.id < t.id);
END $$;

CREATE SYSTEM queue_triggers IN triggering WHEN (in_boom()) AS CALL queue_triggers();

-- Doom: EV_DoLockedDoor.
CREATE PROCEDURE rattle_locks() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO announcements (player, name)
    SELECT player, lock_message FROM fitting_triggers WHERE is_locked AND player IS NOT NULL;
    IF FOUND THEN
        INSERT INTO sounds (sound, listener)
        SELECT 'oof', player FROM fitting_triggers WHERE is_locked AND player IS NOT NULL;
    END IF;
END $$;

CREATE SYSTEM refuse_keyless IN triggering
WHEN (EXISTS (SELECT FROM line_triggers WHERE kind = 'use')) AS
CALL rattle_locks();

CREATE SYSTEM activate_lines IN triggering WHEN (EXISTS (SELECT FROM activations)) AS
RUN SCHEDULE activating;

CREATE SYSTEM forget_activations IN triggering AS TRUNCATE activations;

-- Boom has endless lifts that are shot, and those draw their direction before the bullet lands.
CREATE PROCEDURE trigger_all_lines() LANGUAGE plpgsql AS $$
BEGIN
    WHILE EXISTS (SELECT FROM line_triggers) LOOP
        CALL trigger_lines();
    END LOOP;
END $$;

CREATE SYSTEM trigger_in_turn IN shooting WHEN (in_boom() AND in_doom_order()) AS CALL trigger_all_lines();

-- The sectors that each activation acts on: those with its tag, or the one behind a line that is worked by hand.
CREATE VIEW activated_sectors AS
SELECT a.id, a.line, a.effect, a.tag, l.front_sector, d.kind, d.motion, d.second_motion, d.light_level,
       d.is_generalized, d.is_manual, s.sector
FROM activations AS a
JOIN line_rules AS d ON d.id = a.special
JOIN lines AS l ON l.id = a.line,
LATERAL (SELECT id AS sector FROM sectors WHERE tag = a.tag AND NOT d.is_manual
         UNION ALL
         SELECT l.back_sector WHERE d.is_manual AND l.has_back) AS s
WHERE NOT d.is_handle;

-- The stopped movers that are set off again by an endless motion of their family. Doom: P_ActivateInStasis.
CREATE VIEW revivals AS
SELECT a.id, m.sector, m.lane, m.family
FROM activated_sectors AS a
JOIN motion_defs AS asked ON asked.name = a.motion
JOIN motions AS m ON m.sector = a.sector AND m.lane = lane_of(asked.family)
WHERE m.is_stopped AND m.family = asked.family AND asked.top_wait IS NOT NULL AND asked.bottom_wait IS NOT NULL;

-- The activations that can do something to one of their sectors. Doom: the results of EV_DoDoor and its kind.
CREATE VIEW useful_activations AS
SELECT a.id
FROM activated_sectors AS a
LEFT JOIN motion_defs AS d ON d.name = a.motion
WHERE CASE a.effect
          WHEN 'move' THEN NOT is_moving(a.sector, d.family) OR d.pauses
                           OR (a.second_motion IS NOT NULL AND NOT is_moving(a.sector))
                           OR (in_boom() AND d.family = 'ceiling' AND a.id IN (SELECT id FROM revivals))
          WHEN 'build_stairs' THEN can_be_step(a.sector, a.is_generalized)
          WHEN 'donut' THEN NOT is_moving(a.sector) AND (NOT in_boom() OR a.sector IN (SELECT hole FROM donuts))
          WHEN 'elevate' THEN NOT is_moving(a.sector, 'floor') AND NOT is_moving(a.sector, 'ceiling')
          WHEN 'stop_ceilings' THEN EXISTS (SELECT FROM motions
                                            WHERE sector = a.sector AND family = 'ceiling' AND NOT is_stopped)
          ELSE TRUE END;

-- Teleporters are judged when they have been tried, and the effects not named here cannot fail.
CREATE SYSTEM find_futile IN activating AS
UPDATE activations AS a
SET is_futile = TRUE
FROM line_rules AS d
WHERE d.id = a.special AND NOT d.is_handle AND (in_boom() OR d.kind = 'use')
  AND a.effect IN ('move', 'build_stairs', 'donut', 'elevate', 'stop_ceilings', 'copy_front', 'copy_neighbour')
  AND a.id NOT IN (SELECT id FROM useful_activations);

-- A switch that could do nothing stays as it was. In Doom, a line that is crossed or shot is spent all the same.
CREATE VIEW spent_activations AS
SELECT a.line, a.effect, d.kind, d.repeats, d.is_manual, d.is_generalized
FROM activations AS a
JOIN line_special_defs AS d ON d.id = a.special
WHERE NOT a.is_futile AND NOT a.is_scripted;

CREATE SYSTEM spend_lines IN activating AS
DELETE FROM special_lines AS s USING spent_activations AS a WHERE s.line = a.line AND NOT a.repeats;

-- The doors that are opened by their handle, which lie behind their line and need no tag. Doom: EV_VerticalDoor.
CREATE VIEW handled_doors AS
SELECT a.id, a.player, a.tag, d.repeats, d.motion, l.back_sector AS sector
FROM activations AS a
JOIN line_rules AS d ON d.id = a.special
JOIN lines AS l ON l.id = a.line
WHERE d.is_handle AND l.has_back;

CREATE FUNCTION door_light_tag(tag INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT (SELECT comp_doorlight FROM compatibility) THEN nullif(tag, 0) END;

CREATE PROCEDURE obey_lines() LANGUAGE plpgsql AS $$
BEGIN
    -- Anyone reopens a closing door, but only a player closes one.
    UPDATE movers AS m
    SET direction = CASE WHEN m.direction < 0 AND m.wait = 0 THEN 1 ELSE -1 END, wait = 0
    FROM handled_doors AS h, motion_defs AS d
    WHERE m.sector = h.sector AND d.name = m.motion AND d.family = 'door' AND h.repeats AND m.lane >= 0
      AND (h.player IS NOT NULL OR (m.direction < 0 AND m.wait = 0));

    -- A door that is opened for good forgets what it was doing.
    DELETE FROM movers AS m
    USING handled_doors AS h, motion_defs AS d
    WHERE m.sector = h.sector AND d.name = m.motion AND d.family = 'door' AND NOT h.repeats AND m.lane >= 0;

    UPDATE movers AS m SET is_stopped = FALSE FROM revivals AS r WHERE m.sector = r.sector AND m.lane = r.lane;

    INSERT INTO motion_orders (sector, motion, rank, model, light_tag)
    SELECT a.sector, a.motion, a.id, a.front_sector,
           CASE WHEN a.is_manual AND d.family = 'door' THEN door_light_tag(a.tag) END
    FROM activated_sectors AS a
    JOIN motion_defs AS d ON d.name = a.motion
    WHERE a.effect = 'move'
    UNION ALL
    SELECT sector, motion, id, NULL, door_light_tag(tag) FROM handled_doors;

    -- A fault kept on purpose: a switch starts its second motion only if it cannot start the first anywhere.
    IF in_boom() THEN
        INSERT INTO motion_orders (sector, motion, rank)
        SELECT a.sector, a.second_motion, a.id
        FROM activated_sectors AS a
        WHERE a.second_motion IS NOT NULL
          AND (a.kind = 'cross'
               OR NOT EXISTS (SELECT FROM ordered_motions WHERE rank = a.id AND NOT is_moving(sector, family)));
    END IF;

    CALL start_motions();
END $$;

CREATE SYSTEM start_movers IN activating WHEN (is_activated('move')) AS CALL obey_lines();

-- Doom: EV_StopPlat and EV_CeilingCrushStop.
CREATE SYSTEM stop_movers IN activating
WHEN (is_activated('stop_lifts') OR is_activated('stop_ceilings')) AS
UPDATE movers AS m
SET is_stopped = TRUE
FROM activated_sectors AS a, motion_defs AS d
WHERE m.sector = a.sector AND d.name = m.motion
  AND ((a.effect = 'stop_lifts' AND d.family = 'lift') OR (a.effect = 'stop_ceilings' AND d.family = 'ceiling'));

-- Doom: G_ExitLevel and G_SecretExitLevel.
CREATE SYSTEM take_exits IN activating WHEN (is_activated('exit') OR is_activated('secret_exit')) AS
INSERT INTO level_exit SELECT effect = 'secret_exit' FROM activations WHERE effect IN ('exit', 'secret_exit');

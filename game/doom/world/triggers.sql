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
    is_futile BOOLEAN NOT NULL -- every sector that it would move is busy
);

SET origin = 'built_in';

CREATE FUNCTION is_activated(wanted line_effect) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM activations WHERE effect = wanted);

-- The triggers that suit their line's special. Doom: P_CrossSpecialLine, P_UseSpecialLine and P_ShootSpecialLine.
CREATE VIEW fitting_triggers AS
SELECT t.id, t.line, t.entity, t.from_back, a.player, l.tag, d.id AS special, d.* EXCLUDE (id),
       d.lock IS NOT NULL AND NOT has_key(a.player, d.lock) AS is_locked
FROM line_triggers AS t
JOIN special_lines AS s ON s.line = t.line
JOIN line_special_defs AS d ON d.id = s.special AND d.kind = t.kind
JOIN lines AS l ON l.id = t.line
JOIN body AS b ON b.entity = t.entity
JOIN thing_defs AS def ON def.id = b.type
LEFT JOIN avatar AS a ON a.entity = t.entity AND b.is_player
WHERE CASE WHEN a.player IS NULL THEN d.for_monsters AND def.trips_lines ELSE d.for_players END
  AND NOT (t.kind = 'use' AND (t.from_back OR (a.player IS NULL AND l.is_secret)));

CREATE SYSTEM accept_triggers IN triggering AS
INSERT INTO activations
SELECT t.id, t.line, t.entity, t.player, t.special, t.effect, t.tag, t.from_back,
       t.effect IN ('move', 'build_stairs', 'donut') AND NOT t.is_manual
           AND NOT EXISTS (SELECT FROM sectors AS s WHERE s.tag = t.tag AND NOT is_moving(s.id))
FROM fitting_triggers AS t
WHERE NOT t.is_locked
QUALIFY t.repeats OR row_number() OVER (PARTITION BY t.line ORDER BY t.id) = 1;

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

-- A switch that could do nothing stays as it was. A line that is crossed or shot is spent all the same.
CREATE VIEW spent_activations AS
SELECT a.line, d.kind, d.repeats, d.is_manual
FROM activations AS a
JOIN line_special_defs AS d ON d.id = a.special
WHERE NOT (a.is_futile AND d.kind = 'use');

CREATE SYSTEM spend_lines IN activating AS
DELETE FROM special_lines AS s USING spent_activations AS a WHERE s.line = a.line AND NOT a.repeats;

-- The sectors that each activation acts on.
CREATE VIEW activated_sectors AS
SELECT a.id, a.line, a.effect, a.tag, d.motion, d.light_level, s.id AS sector
FROM activations AS a
JOIN line_special_defs AS d ON d.id = a.special
JOIN sectors AS s ON s.tag = a.tag
WHERE NOT d.is_manual;

-- The doors that are opened by hand, which lie behind their line and need no tag. Doom: EV_VerticalDoor.
CREATE VIEW handled_doors AS
SELECT a.id, a.player, d.repeats, d.motion, l.back_sector AS sector
FROM activations AS a
JOIN line_special_defs AS d ON d.id = a.special
JOIN lines AS l ON l.id = a.line
WHERE d.is_manual AND l.has_back;

CREATE PROCEDURE obey_lines() LANGUAGE plpgsql AS $$
BEGIN
    -- Anyone reopens a closing door, but only a player closes one.
    UPDATE movers AS m
    SET direction = CASE WHEN m.direction < 0 AND m.wait = 0 THEN 1 ELSE -1 END, wait = 0
    FROM handled_doors AS h, motion_defs AS d
    WHERE m.sector = h.sector AND d.name = m.motion AND d.family = 'door' AND h.repeats
      AND (h.player IS NOT NULL OR (m.direction < 0 AND m.wait = 0));

    -- A door that is opened for good forgets what it was doing.
    DELETE FROM movers AS m
    USING handled_doors AS h, motion_defs AS d
    WHERE m.sector = h.sector AND d.name = m.motion AND d.family = 'door' AND NOT h.repeats;

    -- An endless motion restarts the stopped movers of its family.
    UPDATE movers AS m
    SET is_stopped = FALSE
    FROM activated_sectors AS a, motion_defs AS asked, motion_defs AS d
    WHERE m.sector = a.sector AND asked.name = a.motion AND d.name = m.motion AND m.is_stopped
      AND d.family = asked.family AND asked.top_wait IS NOT NULL AND asked.bottom_wait IS NOT NULL;

    INSERT INTO motion_orders (sector, motion, rank, model)
    SELECT a.sector, a.motion, a.id, l.front_sector
    FROM activated_sectors AS a
    JOIN lines AS l ON l.id = a.line
    WHERE a.effect = 'move'
    UNION ALL
    SELECT sector, motion, id, NULL FROM handled_doors;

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
